"""What the words around a finished matrix say about its axes."""

import re
import unicodedata
from collections.abc import Iterable

from engine.data.spelling import squeezed
from engine.importing.words import tools
from engine.importing.words.names import EXACT, WEAK, is_pivot_caption, name_of, words_of

_AXIS_WORDS = {
    "actual": "actually|actual|real|truth|true|reference|observed|gold standard|condition|disease"
    "|(?:histo)?pathology|histology|biopsy|実際|正解|実測|真値|確定診断|疾患|疾病|病理(?:診断|検査)?|目視(?:判定|検査)?",
    "predicted": "predicted|prediction|predict|pred|classified as|test result|test"
    "|map(?:ped)?(?![a-z])|classified|classification|予測|判定|推論|検査結果|検査|分類結果|地図",
}
_NEUTRAL = re.compile(
    r"class(?!if)|label|categor|kind|type|matri|name|index|count|result|^n\b|^#|クラス|ラベル|行列|区分|種類|件数|結果",
    re.IGNORECASE,
)
_GAP = r"(?:[\s:=_.(\-](?=.)|が|は|の)*"
_AFFIXED = {
    axis: re.compile(
        rf"(?:{words})(?:[ _](?:class|label))?(?:(?<![a-z])|(?![a-z]))(?P<gap>{_GAP})(?P<after>.+)"
        rf"|(?P<before>.+?)[\s_(と]+(?:{words})\)?",
        re.IGNORECASE,
    )
    for axis, words in _AXIS_WORDS.items()
}
# "Rows: actual", "(vertical: actual; across: predicted)", 縦軸は予測
_STATED = {
    axis: re.compile(
        rf"(?:\b(?:rows?(?: labels)?|vertical|y(?:[ _-]?axis)?) ?(?:[:=]|are|is)|(?<![一-龥])(?:行|縦軸?) ?[:=はが]) ?(?:the )?(?:{words})",
        re.IGNORECASE,
    )
    for axis, words in _AXIS_WORDS.items()
}


def other_axis(axis: str) -> str:
    return "predicted" if axis == "actual" else "actual"


def axis_named(cells: Iterable[str]) -> str | None:
    """Returns the axis that these titles name, if they name just one."""
    axes = set()
    for cell in cells:
        name = name_of(cell)
        # A pivot table's caption names the field that was counted, which may be on either axis.
        if is_pivot_caption(cell) or _names_both(cell):
            continue
        if name.role in _AXIS_WORDS and name.rank > WEAK and (name.rank == EXACT or len(cell) < 20):
            axes.add(name.role)
        axes |= {
            a
            for a, words in _AXIS_WORDS.items()
            if re.fullmatch(words, cell.strip(), re.IGNORECASE)
        }
    return axes.pop() if len(axes) == 1 else None


def _names_both(cell: str) -> bool:
    names = map(name_of, words_of(cell))
    return {name.role for name in names if name.rank > WEAK} >= _AXIS_WORDS.keys()


def rows_stated_in(line: str) -> str | None:
    text = unicodedata.normalize("NFKC", line)
    return next((axis for axis, pattern in _STATED.items() if pattern.search(text)), None)


def rows_named_by_corner(corner: str) -> str | None:
    """`actual \\ predicted` names the rows first, unless arrows say otherwise."""
    if is_pivot_caption(corner):
        return None
    parts = [
        part for part in re.split(r"[\\＼/／|]| vs\.? |(?<=[↓→])\s|\s{2,}", corner) if part.strip()
    ]
    if len(parts) == 2 and ("↓" in parts[1] or "→" in parts[0]):
        parts.reverse()
    if len(parts) == 1 and len(lines := corner.split("\n")) == 2 and _names_both(corner):
        parts = lines[::-1]  # A diagonal rule puts the columns' title above the rows'.
    if len(parts) == 1 and "→" in corner:
        return (axis := axis_named(parts)) and other_axis(axis)
    return axis_named(parts[:1]) or ((axis := axis_named(parts[1:2])) and other_axis(axis))


def may_name_an_axis(corner: str) -> bool:
    """Whether the corner says more than that this is a matrix of classes."""
    return not (is_pivot_caption(corner) or _NEUTRAL.search(corner) or not words_of(corner))


def rows_implied_by_rates(row_ends: list[str]) -> str | None:
    """Recall stands at the end of an actual class's line, and precision at a predicted one's."""
    names = " ".join(map(squeezed, row_ends))
    implied = [axis for axis, rate in tools.RATE_OF_A_ROW.items() if rate.search(names)]
    return implied[0] if len(implied) == 1 else None


def strip_axis(labels: list[str]) -> tuple[list[str], str | None]:
    """`actual: cat`, `actual: dog` are `cat` and `dog` on the actual axis."""
    texts = [unicodedata.normalize("NFKC", label).strip() for label in labels]
    for axis, pattern in _AFFIXED.items():
        found = [pattern.fullmatch(text) for text in texts]
        if texts and all(found):
            return [_label_in(match) for match in found if match], axis
    for axis, pattern in tools.NUMBERED_AXES.items():
        found = [pattern.fullmatch(text) for text in texts]
        if texts and all(found):
            return [match[1] for match in found if match], axis
    return labels, None


def _label_in(match: re.Match[str]) -> str:
    if match["before"]:
        return str(match["before"])
    label = match["after"].removesuffix(")") if "(" in match["gap"] else match["after"]
    return f"-{label}" if match["gap"].endswith(" -") else str(label)
