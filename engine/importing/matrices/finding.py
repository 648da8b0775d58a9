"""Weighs the ways to read a grid: as one of its blocks, or as rows of cases.

A block is the reading only if it is the one block of counts and accounts for the sheet.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from engine.data.matrix import MAX_CLASSES
from engine.data.spelling import is_fraction, is_number, squeezed
from engine.importing.choices import Question
from engine.importing.formats.area import CellRange
from engine.importing.formats.grid import Grid, Row
from engine.importing.matrices import axes
from engine.importing.matrices.accounting import HEADER_ROWS, accounts_for, holds_cases
from engine.importing.matrices.bare import bare_matrices
from engine.importing.matrices.cells import FoundMatrix, Matched, is_amount, too_many_classes
from engine.importing.matrices.labelled import matrix_at
from engine.importing.matrices.named_counts import named_counts
from engine.importing.matrices.printed import layouts
from engine.importing.matrices.sheet import Sheet
from engine.importing.words import tools
from engine.importing.words.names import count_columns, names_roles
from engine.text import Listing, msg
from engine.text.errors import InputError

_SEARCHED_COLUMNS = 60
_LARGE_BLOCK = 40  # Rows.
_OTHER_ROWS = 150  # Of notes and further matrices.
_MOST_CORNERS = 3000


@dataclass(frozen=True)
class Survey:
    grid: Grid  # As it was laid out for the search. Ranges refer to this.
    matrices: list[FoundMatrix] = field(default_factory=list)
    chosen: FoundMatrix | None = None  # With no problem either, the grid holds cases.
    problem: InputError | None = None


def survey(grid: Grid, area: CellRange | None = None, is_matrix: bool = False) -> Survey:
    """`area` is where the user pointed, and `is_matrix` that they said what it is."""
    may_hold_one = _is_short(grid) and (is_matrix or not _is_a_wide_table(grid))
    whole = _search(grid, False, is_matrix and not area) if may_hold_one else Survey(grid)
    if area is None:
        return whole if whole.matrices else replace(whole, problem=_other_problem(grid))
    part = whole.grid.within(area)
    if not _is_short(part):
        return Survey(whole.grid, whole.matrices)
    found = _pointed_at(whole.grid, area)
    pointed = (
        Survey(part, [found], _with_notes(found, whole.grid))
        if found
        else _search(part, True, is_matrix)
    )
    return replace(pointed, grid=whole.grid, matrices=whole.matrices)


def _is_short(grid: Grid) -> bool:
    """A grid with far more rows than columns is a table, and searching it would only take time."""
    filled = [row for row in grid.head if any(row)]
    is_printed = grid.delimiter == " " or tools.KEYED_HEADER in grid.text
    most = 2 * max(map(len, filled), default=0) + _OTHER_ROWS * (3 if is_printed else 1)
    return grid.complete and len(filled) <= most


def _is_a_wide_table(grid: Grid) -> bool:
    """Whether a header of cases stands over far more columns than rows, all of them filled alike."""
    header, *rows = [row for row in grid.head if any(row)] or [[]]
    if len(header) <= 2 * len(rows) + _OTHER_ROWS or any(len(row) != len(header) for row in rows):
        return False
    return len(rows) > 2 and any(map(is_fraction, rows[0][1:])) and names_roles(header)


def _search(grid: Grid, is_pointed_at: bool, is_matrix: bool) -> Survey:
    is_sure = is_pointed_at or is_matrix
    sheets = [(layout, Sheet.of(layout)) for layout in layouts(grid)]
    labelled = [(layout, sheet, _labelled(sheet, is_sure)) for layout, sheet in sheets]
    layout, sheet, found = max(labelled, key=lambda each: max(map(_proof, each[2]), default=()))
    if all(each.matched < Matched.SENSE for each in found):
        found = named_counts(sheet) or found
    if not found and (is_matrix or not any(map(names_roles, sheet.rows[:HEADER_ROWS]))):
        found = bare_matrices(sheet)
    if not found:
        return Survey(grid if layout.delimiter else layout)
    # The same matrix again as shares, most likely.
    counted = [each for each in found if not each.holds_shares] or found[:1]
    if not is_matrix and holds_cases(sheet, found):
        return Survey(
            grid, [each for each in counted if not each.problem and each.matched is Matched.NAMES]
        )
    if len(counted) > 1:
        message = msg(
            "The file holds more than one matrix: {ranges}. Choose one.",
            ranges=Listing(tuple(each.area.name for each in counted[:12])),
        )
        return Survey(layout, counted, problem=Question(message, "range"))
    if not ((is_matrix and is_pointed_at) or accounts_for(sheet, found, counted[0])):
        message = msg(
            "The block {range} looks like a matrix, but as many numbers or more lie outside it. Choose the range to read.",
            range=counted[0].area.name,
        )
        return Survey(layout, counted, problem=Question(message, "range"))
    return Survey(layout, counted, _with_notes(counted[0], grid))


def _proof(found: FoundMatrix) -> tuple[int, ...]:
    return found.matched, _is_clean(found), len(found.block), bool(found.rows)


def _is_clean(found: FoundMatrix) -> bool:
    return not (found.problem or found.holds_words or found.holds_shares)


def _is_settled(found: FoundMatrix) -> bool:
    """Whether no block inside it is worth a look."""
    return found.matched is Matched.NAMES and (_is_clean(found) or len(found.block) > _LARGE_BLOCK)


def _labelled(sheet: Sheet, is_sure: bool) -> list[FoundMatrix]:
    """Returns blocks that do not overlap. Of those that do, the better proved one stays."""
    found: list[FoundMatrix] = []
    tried = 0
    for top, side in _corners(sheet):
        around = [each for each in found if sheet.is_within(each.area, top + 1, side + 1)]
        if any(map(_is_settled, around)):
            continue
        # A corner that follows a number lies among counts, unless another matrix ends there.
        follows_block = any(sheet.is_within(each.area, top, side - 1) for each in found)
        if side and is_number(sheet.rows[top][side - 1]) and (around or not follows_block):
            continue
        block = matrix_at(sheet, top, side, is_sure)
        if block and all(_proof(block) > _proof(each) for each in around):
            found = [each for each in found if each not in around] + [block]
        if (tried := tried + 1) > _MOST_CORNERS:
            break
    # Any square of numbers under words matches by position, so one with more proof outweighs it.
    laid_out = [each for each in found if _is_clean(each) and not each.is_only_square]
    return [each for each in found if each.is_proved or each in laid_out] or found


def _corners(sheet: Sheet) -> Iterator[tuple[int, int]]:
    """Returns cells that are no count, with a name below them and a count diagonally under that."""
    for top, row in enumerate(sheet.rows[:-1]):
        below = sheet.rows[top + 1 : top + 3]
        for side, corner in enumerate(row[: min(_SEARCHED_COLUMNS, sheet.width - 1)]):
            if corner.isdigit():
                continue
            beside = (other[side + 1 : side + 12] for other in below if other[side])
            if any(cell and is_amount(cell) for cells in beside for cell in cells):
                yield top, side


def _pointed_at(grid: Grid, area: CellRange) -> FoundMatrix | None:
    """Returns a matrix that fills the area, read with the titles and any class names just outside it."""
    sheet = Sheet.of(grid.within(CellRange(0, 0, area.bottom, area.right)))
    inside = [place for place, line in enumerate(sheet.lines) if line >= area.top]
    left = max(area.left - sheet.left, 0)
    cells = [sheet.rows[place][left:] for place in inside]
    if not cells or not cells[0]:
        return None
    top = inside[0]
    if not names_roles(cells[0]) or names_roles(cells[0][:1]) or len(cells) <= len(cells[0]) + 1:
        found = matrix_at(sheet, top, left, is_sure=True)
        if found and not holds_cases(Sheet.of(grid.within(area)), [found]):
            return found
    if top and left and all(is_amount(cell) for row in cells for cell in row):
        found = matrix_at(sheet, top - 1, left - 1, is_sure=True)
        if found and (found.block == cells or found.totals_dropped):
            return found
    return None


def _with_notes(found: FoundMatrix, grid: Grid) -> FoundMatrix:
    """Returns the matrix with what sentences in the file say of its axes and its positive class."""
    lines = grid.text.split("\n")[:200] + [" ".join(row[:20]) for row in grid.head]
    stated = next(filter(None, map(axes.rows_stated_in, lines)), None)
    after = "\n".join(grid.text.split("\n")[found.area.top :])
    positive = tools.NAMED_POSITIVE.search(after)
    named = positive[1] if positive and positive[1] in (found.row_labels or ()) else None
    return replace(found, rows=found.rows or stated, positive=found.positive or named)


def _other_problem(grid: Grid) -> InputError | None:
    """Returns why a grid with no matrix in it is no table of cases either."""
    rows: list[Row] = [row for row in grid.head if any(row)]
    if not rows or any(map(names_roles, rows[:HEADER_ROWS])):
        return None
    if not grid.complete and len(rows[-1]) > MAX_CLASSES and all(map(is_number, rows[-1][1:])):
        return too_many_classes(len(rows[-1]))
    report = {"precision", "recall", "support"}
    if any(report <= set(map(squeezed, row[:9])) for row in rows[:HEADER_ROWS]) and not any(
        map(count_columns, rows[:HEADER_ROWS])
    ):
        return InputError(
            msg(
                "This is a table of metrics, and holds no counts. Save the confusion matrix, or the actual and predicted class of each case."
            )
        )
    return None
