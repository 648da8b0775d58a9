"""Rows that are not cases: totals, and the header again where files were joined end to end."""

import re
from collections import Counter

from engine.data.spelling import is_number, squeezed
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.words.names import SUMMARIES

_SUBTOTALS = {"subtotal", "小計"}
_RESULT = re.compile(
    r"[tf][pn]|[真偽][陽陰]性|accuracy|precision|recall|sensitivity|specificity|f1(?:score)?|mcc|auc"
    r"|errorrate|count|(?:正解|正答|適合|再現|検出|誤答|見逃し|一致|不良)[率数]|感度|特異度|f値|件数|精度"
)
_FOOTER_ROWS = 20
_MARKED_COLUMNS = 3  # A summary's word stands at one end of its row.


class SummaryRows:
    def __init__(self, table: DataTable) -> None:
        self._names = list(table.names) if table.has_header else None
        self._marks = _marks(table.sample) | _footer_marks(table.sample)
        self._repeats_header = any(map(self._is_header, table.sample))

    def __contains__(self, row: list[str]) -> bool:
        return any(row[column] == word for column, word in self._marks) or self._is_header(row)

    def condition(self, actual: int) -> str | None:
        """SQL that is true of these rows, if the sample had any."""
        marks = list(self._marks)
        if self._names and self._repeats_header:
            marks.append((actual, self._names[actual]))
        tests = [f"coalesce(c{column} = {literal(word)}, false)" for column, word in marks]
        return " OR ".join(tests) or None

    def _is_header(self, row: list[str]) -> bool:
        return (
            self._names is not None
            and all(
                cell.strip() == name or name.startswith("#")
                for cell, name in zip(row, self._names, strict=True)
            )
            and any(row)
        )


def _marks(sample: list[list[str]]) -> set[tuple[int, str]]:
    """(column, word) pairs that mark a summary. Such a word may also be a class or a group."""
    width = len(sample[0]) if sample else 0
    ends = [
        column
        for column in range(width)
        if column < _MARKED_COLUMNS or column >= width - _MARKED_COLUMNS
    ]
    words = {
        cell
        for column in ends
        for cell in {row[column] for row in sample}
        if _is_summary_word(cell)
    }
    marked = [
        (place, column, row[column])
        for place, row in enumerate(sample)
        for column in ends
        if row[column] in words
    ]
    times = Counter(word for _, _, word in marked)
    last_plain = max(
        set(range(len(sample))) - {place for place, _, _ in marked}, default=len(sample)
    )
    return {
        (column, word)
        for place, column, word in marked
        if squeezed(word) in _SUBTOTALS
        or (
            times[word] == 1
            and (place > last_plain - 3 or place == 0)
            and _only_figures(sample, place, word)
        )
    }


def _footer_marks(sample: list[list[str]]) -> set[tuple[int, str]]:
    """Results worked out under the data, such as `Accuracy, 0.9` or `NG数, 22, 25`."""
    times = Counter(cell for row in sample for cell in row[:50])
    marks: set[tuple[int, str]] = set()
    for place in reversed(range(len(sample))[-_FOOTER_ROWS:]):
        words = [
            (column, cell)
            for column, cell in enumerate(sample[place][:50])
            if _RESULT.fullmatch(squeezed(cell))
            or _is_summary_word(cell)
            or (cell.endswith("数") and re.sub("の?件?数$", "", cell) in times)
        ]
        if not words:
            return marks
        if times[words[0][1]] > 1 or not _only_figures(sample, place, words[0][1]):
            break
        marks.add(words[0])
    return set()  # The words are values of the data, as in a column of TP, FN, FP and TN.


def _is_summary_word(cell: str) -> bool:
    return (
        0 < len(cell) < 16
        and not cell[0].isdigit()
        and squeezed(cell.partition("(")[0]) in SUMMARIES
    )


def _only_figures(sample: list[list[str]], place: int, word: str) -> bool:
    """Whether the row holds no label that the other rows have."""
    others = {cell for index, row in enumerate(sample) if index != place for cell in row[:50]}
    return all(
        is_number(c) or c.strip() in ("", "-") or c == word or c not in others
        for c in sample[place][:50]
    )
