"""Rows that are not cases: totals, and the header again where files were joined end to end."""

import math
import re
from collections import Counter

from engine.data.number_cells import number_sql
from engine.data.spelling import is_missing, is_number, score_in, squeezed
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.profile import Profile
from engine.importing.words.conventions import counterpart
from engine.importing.words.names import SUMMARIES, is_result, name_of
from engine.system.progress import Progress

Mark = tuple[int, str]  # A column, and a word in it that makes its row a summary.

_FOOTER_ROWS = 20
_FEW_ROWS = 8
_MARKED_COLUMNS = 3  # A summary's word stands at one end of its row.
_COMPARED_COLUMNS = 50


class SummaryRows:
    def __init__(self, table: DataTable, progress: Progress) -> None:
        self._names = list(table.names) if table.has_header else None
        self._repeats_header = any(map(self._is_header, table.sample))
        self._marks = _by_word(table.sample) | _footer(table.sample)
        if not self._marks:
            self._marks = _by_sum(table, progress)

    def __contains__(self, row: list[str]) -> bool:
        return any(row[column] == word for column, word in self._marks) or self._is_header(row)

    def condition(self, named: int) -> str | None:
        """Returns SQL that is true of these rows, if the sample had any.

        `named` is any column in use.
        """
        marks = list(self._marks)
        if self._names and self._repeats_header:
            marks.append((named, self._names[named]))
        tests = [f"coalesce(c{column} = {literal(word)}, false)" for column, word in marks]
        return " OR ".join(tests) or None

    def _is_header(self, row: list[str]) -> bool:
        return (
            self._names is not None
            and all(
                cell.strip() == name or name.startswith("#")
                for cell, name in zip(row, self._names, strict=True)
            )
            and any(cell.strip() == name for cell, name in zip(row, self._names, strict=True))
        )


def _by_word(sample: list[list[str]]) -> set[Mark]:
    """A word such as Total may also be a class or a group, so its rows must bear it out."""
    width = len(sample[0]) if sample else 0
    ends = [c for c in range(width) if c < _MARKED_COLUMNS or c >= width - _MARKED_COLUMNS]
    marks = {
        (c, cell) for c in ends for cell in {row[c] for row in sample} if _is_summary_word(cell)
    }
    places = {m: [i for i, row in enumerate(sample) if row[m[0]] == m[1]] for m in marks}
    marked = {place for each in places.values() for place in each}
    plain = [place for place in range(len(sample)) if place not in marked]
    times = Counter(word for _, word in marks)

    def is_summary(column: int, word: str) -> bool:
        own = places[column, word]
        if times[word] > 1:
            return False
        if len(own) == 1 and (own[0] > max(plain, default=len(sample)) - 3 or own[0] == 0):
            return _only_figures(sample, own[0], word)
        # In a long file the sample lacks rows that the last of them sums up.
        starts = [0, *(place + 1 for place in own)]
        proved = sum(
            _sums_up(
                [row for i in range(start, place) if i not in marked for row in sample[i : i + 1]],
                sample[place],
            )
            for start, place in zip(starts, own, strict=False)
        )
        return proved > len(own) / 2

    return {mark for mark in marks if is_summary(*mark)}


def _sums_up(rows: list[list[str]], last: list[str]) -> bool:
    """Whether the last row has nothing but their sums, means or number, and words of its own."""
    if len(rows) < 2:
        return False
    for column, cell in enumerate(last[:_COMPARED_COLUMNS]):
        above = [row[column] for row in rows]
        if not cell.strip() or _is_summary_word(cell):
            continue
        if (stated := score_in(cell)) is None:
            # The name of the group that it closes.
            if cell in above and len(set(above)) > 1:
                return False
            continue
        numbers = [number for each in above if (number := score_in(each)) is not None]
        results = (sum(numbers), sum(numbers) / max(len(numbers), 1), len(rows))
        if numbers and not any(_agrees(stated, result, cell) for result in results):
            return False
    # With only words in it, a class of that name would pass.
    return any(not cell.strip() or is_number(cell) for cell in last[:_COMPARED_COLUMNS])


def _agrees(stated: float, result: float, cell: str) -> bool:
    """Compares to the digits that the cell shows."""
    digits = len(re.split("[.,]", cell.strip() + ".")[1])
    return math.isclose(stated, result, abs_tol=0.51 * 10**-digits if digits else 1e-9)


def _by_sum(table: DataTable, progress: Progress) -> set[Mark]:
    """Finds a last row in any language: a word of its own, beside the sums of the columns above."""
    if len(table.sample) < 4:
        return set()
    *above, last = (row[:_COMPARED_COLUMNS] for row in table.sample)
    filled = [column for column, cell in enumerate(last) if not is_missing(cell)]
    figures = [column for column in filled if is_number(last[column])]
    words = [column for column in filled if column not in figures]
    if len(words) != 1 or not figures or any(last[words[0]] in row for row in above):
        return set()
    columns = [Profile(c, table.names[c], table.sample) for c in figures]
    # 0 + 1 + 2 is 3 in any index, and the other class of a pair is no word for a total.
    summed = [c.index for c in columns if len(c.finite) > 1 and not (c.is_row_number or c.is_id)]
    if counterpart(last[words[0]]) in {row[words[0]] for row in above}:
        return set()
    # A sum is larger than its parts, which spares nearly every file the pass over it.
    largest = [
        all((score_in(row[c]) or 0) < (score_in(last[c]) or 0) for row in above) for c in summed
    ]
    if not any(largest):
        return set()
    sums = ", ".join(f"sum(nullif({number_sql(table, c)}, 'NaN'::DOUBLE))" for c in summed)
    with table.workspace.cursor(progress) as cursor:
        [totals] = cursor.execute(f"SELECT {sums} FROM {table.source}").fetchall()
    stated = [score_in(last[column]) or 0 for column in summed]
    agree = [
        _agrees(own, (total or 0) - own, last[column])
        for own, total, column in zip(stated, totals, summed, strict=True)
    ]
    # A 1 under a single 1 and some zeros is their sum too, and shows nothing.
    is_shown = any(both == (True, True) for both in zip(agree, largest, strict=True))
    is_like_a_case = all(column in filled for row in above for column, x in enumerate(row) if x)
    if is_like_a_case and sum(agree) == 1 and len(above) < _FEW_ROWS:
        # Among a few rows one sum may be chance, unless it is that of the counts.
        is_shown &= name_of(table.names[summed[agree.index(True)]]).role == "count"
    return {(words[0], last[words[0]])} if is_shown and 2 * sum(agree) >= len(agree) else set()


def _footer(sample: list[list[str]]) -> set[Mark]:
    """Results worked out under the data, such as `Accuracy, 0.9` or `NG数, 22, 25`."""
    times = Counter(cell for row in sample for cell in row[:_COMPARED_COLUMNS])
    marks: set[Mark] = set()
    for place in reversed(range(len(sample))[-_FOOTER_ROWS:]):
        words = [
            (column, cell)
            for column, cell in enumerate(sample[place][:_COMPARED_COLUMNS])
            if is_result(cell)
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
    others = {
        cell
        for index, row in enumerate(sample)
        if index != place
        for cell in row[:_COMPARED_COLUMNS]
    }
    return all(
        is_number(c) or c.strip() in ("", "-") or c == word or c not in others
        for c in sample[place][:_COMPARED_COLUMNS]
    )
