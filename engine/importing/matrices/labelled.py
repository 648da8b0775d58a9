"""Reads the block under one corner as a matrix with class names on both sides."""

import re
from dataclasses import replace

import numpy as np

from engine.data.spelling import UNCALCULATED, is_missing, is_number, loose_key
from engine.importing.choices import Question
from engine.importing.formats.grid import Row
from engine.importing.matrices import axes
from engine.importing.matrices.cells import (
    ZERO_MARKS,
    FoundMatrix,
    Matched,
    is_amount,
    is_share,
)
from engine.importing.matrices.margins import COLUMNS, MOST_MARGINS, ROWS, Margins, follows_from
from engine.importing.matrices.pairing import Pairing, is_of_a_kind, pair
from engine.importing.matrices.sheet import Sheet
from engine.importing.words import tools
from engine.importing.words.names import EXACT, is_no_answer, is_total, name_of, names_roles
from engine.text import msg
from engine.text.errors import InputError

_TITLE_ROWS = 3
_TP = re.compile(r"(?<![A-Z])TP(?![A-Z])|true ?positive|真陽性", re.IGNORECASE)
_FN = re.compile(r"(?<![A-Z])FN(?![A-Z])|false ?negative|偽陰性", re.IGNORECASE)


def matrix_at(sheet: Sheet, top: int, side: int, is_sure: bool) -> FoundMatrix | None:
    """The columns' names are in row `top`, and the rows' names in column `side`.

    With `is_sure` the user has said that this is a matrix, so its shape is proof enough.
    """
    corner = sheet.rows[top][side]
    if top + 2 > len(sheet.rows) or is_number(corner) or (corner and is_missing(corner)):
        return None
    if corner and any(map(is_share, sheet.rows[top][side + 1 : side + 3])):
        return None
    return _Block(sheet, top, side, is_sure).read()


class _Block:
    def __init__(self, sheet: Sheet, top: int, side: int, is_sure: bool) -> None:
        self.sheet, self.top, self.side, self.is_sure = sheet, top, side, is_sure
        self.header = sheet.rows[top]
        self.columns = self._headed_columns()
        self.keys = {loose_key(self.header[place]) for place in self.columns}
        below = sheet.rows[top + 1]
        # pandas gives the rows' title a line of its own.
        self.has_title_row = not any(below[side + 1 :]) and loose_key(below[side]) not in self.keys

    def read(self) -> FoundMatrix | None:
        body = self._body() if self.columns else []
        if not body:
            return None
        rows = [self.sheet.rows[place] for place in body]
        names = [row[self.side] for row in rows]
        # Where every line begins "name:", the corner too speaks of what follows on its line.
        is_listing = all(name.endswith(":") for name in (self.header[self.side], *names))
        names = [name.removesuffix(":") for name in names] if is_listing else names
        columns = self._with_amounts(rows, names)
        # A corner like the names below it is one of them: S001 over S002.
        if not columns or _pattern(self.header[self.side]) in map(_pattern, names):
            return None
        headings = [self.header[place] for place in columns]
        margins = Margins(names, headings, [[row[place] for place in columns] for row in rows])
        on_rows, on_columns = margins.sides
        if not (on_rows.kept and on_columns.kept):
            return None
        if (pairing := pair(on_rows.labels, on_columns.labels)) is None:
            margins.drop_derived()
            pairing = pair(on_rows.labels, on_columns.labels, self.is_sure)
        if pairing is None or max(len(on_rows.kept), len(on_columns.kept)) < 2:
            return None
        doubt = None
        if pairing.partners is None:
            pairing, doubt = self._without_strays(margins, pairing, body)
        block = margins.block
        written = [cell for row in block for cell in row if cell not in ZERO_MARKS]
        words = sum(not is_amount(cell) for cell in written)
        # With a few words among the counts it is still a matrix, and reading it names them.
        if not written or words > (len(written) - 1) / 3:
            return None
        if pairing.partners and _is_a_table(margins):
            return None
        # Small numbers match each other by chance, so all of them must.
        is_partial = all(map(is_number, names[:2])) and set(pairing.rows) != set(pairing.columns)
        if (pairing.partners or is_partial) and self._lies_in_a_table(margins, rows):
            return None

        oriented = self._orientation(margins, rows, is_listing) or _rows_by_marks(block)
        last_figures = max(
            (i for i, row in enumerate(rows) if all(is_amount(row[c]) for c in columns)), default=0
        )
        has_totals = on_rows.has_total or on_columns.has_total
        is_laid_out = oriented or has_totals or not self.header[self.side]
        found = FoundMatrix(
            self.sheet.area(
                self.top, self.side, body[max(on_rows.kept[-1], last_figures)], columns[-1]
            ),
            block,
            *pairing,
            rows=oriented,
            positive=_marked_positive(block, pairing.rows),
            totals_dropped=has_totals,
            holds_shares=any(map(is_share, set(written))),
            holds_words=bool(words),
            corner=self.header[self.side],
            is_only_square=pairing.matched is Matched.POSITION and not is_laid_out,
            problem=margins.problem or doubt,
        )
        if self._is_captioned_as_shares(margins):
            message = msg(
                "By its title, the matrix in {range} holds shares, and they add up to 100. Intervals and most metrics need whole counts. If these are counts, choose that range.",
                range=found.area.name,
            )
            return replace(found, holds_shares=True, problem=Question(message, "range"))
        return found

    def _headed_columns(self) -> list[int]:
        """Takes columns as far as a name comes again, which is where a second matrix has begun."""
        places: dict[str, int] = {}
        for place in range(self.side + 1, len(self.header)):
            name = self.header[place]
            if name in places or (not places and place > self.side + 3):
                break
            if name:
                places[name] = place
        return list(places.values())

    def _body(self) -> list[int]:
        """Returns the named rows of amounts below.

        None if they go on, or a name comes again, as in a table.
        """
        body: dict[str, int] = {}
        for place in range(self.top + 1 + self.has_title_row, len(self.sheet.rows)):
            row = self.sheet.rows[place]
            name, cells = row[self.side], [row[column] for column in self.columns]
            is_class = loose_key(name) in self.keys or is_of_a_kind(name, list(body)[:2])
            is_too_long = len(body) > 2 * len(self.columns) + 2 * MOST_MARGINS
            if is_too_long or (name in body and not is_total(name)):
                return []
            if name in body or self._ends_the_block(row, cells, is_class):
                break
            if name:
                body[name] = place
            elif not body:
                break
        return list(body.values())

    def _ends_the_block(self, row: Row, cells: Row, is_class: bool) -> bool:
        # Spaces do not show which cell a shorter or longer line lacks or adds.
        if self.sheet.is_printed and _extent(row) != _extent(self.header):
            return True
        if is_class:
            return any(cells) and not _has_amounts(cells)
        is_header = cells[:2] == [self.header[column] for column in self.columns[:2]]
        return is_header or not _has_amounts(cells) or not any(map(_may_be_a_count, cells[:2]))

    def _with_amounts(self, rows: list[Row], names: list[str]) -> list[int]:
        """Returns the columns without those of notes, up to the row names of a matrix to the right."""
        keys, kept = set(map(loose_key, names)), []
        for place in range(self.side + 1, self.columns[-1] + 1):
            cells = [row[place] for row in rows]
            if loose_key(self.header[place]) in keys and self.header[place]:
                kept.append(place)
                continue
            is_words = not _has_amounts(cells)
            is_set_off = not (self.header[place] and self.header[place - 1]) and any(cells)
            if len(kept) > 1 and (cells[:2] == names[:2] or is_words) and is_set_off:
                break
            if self.header[place] and not is_words:
                kept.append(place)
        return kept

    def _without_strays(
        self, margins: Margins, pairing: Pairing, body: list[int]
    ) -> tuple[Pairing, InputError | None]:
        """A name on one axis only may be a class that never occurs there, or no class at all."""
        labels = [pairing.rows, pairing.columns]
        keys = [list(map(loose_key, side)) for side in labels]
        both = set(keys[ROWS]) & set(keys[COLUMNS])
        # In a square, the names that are left over may be two spellings of one class.
        is_square = len(keys[ROWS]) == len(keys[COLUMNS])
        doubt = None
        if len(keys[COLUMNS]) > len(keys[ROWS]) and self._goes_on(body[-1]):
            doubt = _stray_question(next(n for n in pairing.columns if loose_key(n) not in both))
        for axis, side in enumerate(margins.sides):
            if len(both) == len(keys[axis]):
                continue
            lines = margins.lines(axis)
            across = [place for place, key in enumerate(keys[1 - axis]) if key in both]
            own = [keys[axis].index(keys[1 - axis][place]) for place in across]
            square, classes = lines[np.ix_(own, across)], [side.labels[place] for place in own]
            strays = []
            for place, name in enumerate(side.labels):
                if keys[axis][place] in both or side.has_total or is_square:
                    continue
                line = lines[place, across]
                if follows_from(line, square) or line[line != 0].tolist() == [square.sum()]:
                    strays.append(place)
                elif not (
                    self.is_sure or _may_be_a_class(name, classes) or min(own) < place < max(own)
                ):
                    is_plain = axis == ROWS and self._is_plain_row(margins, place, body)
                    doubt = doubt if is_plain else _stray_question(name)
            for place in reversed(strays):
                del side.kept[place], labels[axis][place], keys[axis][place]
        return pairing, doubt

    def _goes_on(self, last: int) -> bool:
        """Whether more rows of counts follow closely, which the block may have broken off from."""
        return not self.is_sure and any(
            row[self.side] and all(row[column].isdigit() for column in self.columns[:2])
            for row in self.sheet.rows[last + 1 : last + 3]
        )

    def _lies_in_a_table(self, margins: Margins, rows: list[Row]) -> bool:
        """Whether more goes on beside or below the block than titles and a few margins."""
        on_rows, on_columns = margins.sides
        before = zip(*(row[max(self.side - 4, 0) : self.side] for row in rows[:2]), strict=True)
        has_names_before = any(all(cells) and len(set(cells)) > 1 for cells in before)
        has_roles = names_roles(self.header) and not axes.strip_axis(on_columns.labels)[1]
        is_long = len(rows) > len(on_rows.kept) + 4
        above = self.sheet.rows[self.top - 1] if self.top else []
        is_first_case = names_roles(above) and all(
            self.header[p] for p, cell in enumerate(above) if cell
        )
        return not self.is_sure and (has_names_before or has_roles or is_long or is_first_case)

    def _is_plain_row(self, margins: Margins, place: int, body: list[int]) -> bool:
        """Whether it is full, and follows the row before it with no gap."""
        row = body[margins.sides[ROWS].kept[place]]
        return all(margins.block[place]) and self.sheet.lines[row] == self.sheet.lines[row - 1] + 1

    def _is_captioned_as_shares(self, margins: Margins) -> bool:
        above = self.sheet.rows[max(self.top - _TITLE_ROWS, 0) : self.top]
        # Further right stand the titles of the margins, such as Percentage Correct.
        end = None if self.sheet.is_printed else self.columns[-1] + 1
        titles = [self.header[self.side], *(cell for row in above for cell in row[:end])]
        if self.is_sure or not tools.SHARES_CAPTION.search(" ".join(titles)):
            return False
        table = margins.lines(ROWS)
        sums = table.sum(axis=0), table.sum(axis=1), table.sum()
        return any((np.abs(each - 100) <= len(table) / 2).all() for each in sums)

    def _orientation(self, margins: Margins, rows: list[Row], is_listing: bool) -> str | None:
        on_columns = margins.sides[COLUMNS]
        row_axis, column_axis = (
            axes.strip_axis([name for name in side.labels if not is_no_answer(name)])[1]
            for side in margins.sides
        )
        if is_listing:
            column_axis = axes.axis_named([self.header[self.side]])
        else:
            row_axis = row_axis or self._row_title(rows)
        column_axis = column_axis or self._column_title()
        if row_axis != column_axis:
            return row_axis or axes.other_axis(column_axis or "")
        ends = [name for place, name in enumerate(on_columns.names) if place not in on_columns.kept]
        return axes.rows_implied_by_rates(ends)

    def _row_title(self, rows: list[Row]) -> str | None:
        beside = [cell for row in rows for cell in row[max(self.side - 2, 0) : self.side]]
        if self.has_title_row:
            return axes.axis_named(beside + self.sheet.rows[self.top + 1])
        return (
            axes.axis_named(beside)
            or axes.rows_named_by_corner(self.header[self.side])
            or axes.axis_named(self.header[max(self.side - 2, 0) : self.side])
            or self._titles_above()[0]
        )

    def _column_title(self) -> str | None:
        # pandas prints the columns' name in the corner, and the rows' name on a line below it.
        if self.has_title_row and (axis := axes.axis_named([self.header[self.side]])):
            return axis
        if self.sheet.is_printed and self.top:
            return axes.axis_named([" ".join(filter(None, self.sheet.rows[self.top - 1]))])
        return self._titles_above()[1]

    def _titles_above(self) -> tuple[str | None, str | None]:
        """Returns the axes named over the rows' names and over the counts, in one row of titles."""
        for row in self.sheet.rows[max(self.top - _TITLE_ROWS, 0) : self.top][::-1]:
            over = row[self.side + 1 : self.columns[-1] + 1]
            if self.sheet.is_printed or not any(over) or any(map(is_number, over)):
                break
            named = (
                axes.axis_named(row[max(self.side - 2, 0) : self.side + 1]),
                axes.axis_named(over),
            )
            if any(named):
                return named
        return None, None


def _may_be_a_count(cell: str) -> bool:
    return is_amount(cell) or cell == UNCALCULATED


def _has_amounts(cells: Row) -> bool:
    return any(cell and _may_be_a_count(cell) for cell in cells)


def _pattern(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _extent(row: Row) -> int:
    return max(place for place, cell in enumerate(row) if cell)


def _is_a_table(margins: Margins) -> bool:
    """Whether the columns are a short table's, each with a role of its own or holding labels."""
    on_rows, on_columns = (side.labels for side in margins.sides)
    names = [name_of(label) for label in on_columns if loose_key(label) not in ("0", "1")]
    is_named = any(name.rank == EXACT or name.role in ("score", "actual") for name in names)
    has_roles = len({name.role for name in names} - {None}) > 1
    holds_labels = {cell for row in margins.block for cell in row} <= {*on_rows, "0", "1"}
    return holds_labels or has_roles or (is_named and not axes.strip_axis(on_columns)[1])


def _may_be_a_class(name: str, classes: list[str]) -> bool:
    return is_no_answer(name) or is_of_a_kind(name, classes)


def _stray_question(name: str) -> Question:
    message = msg(
        "“{name}” is on one side of the matrix only, so it may be a class or a note. Choose the range of the matrix, with it or without it.",
        name=name,
    )
    return Question(message, "range")


def _marked(block: list[Row], mark: re.Pattern[str]) -> tuple[int, int] | None:
    if len(block) != 2:
        return None
    places = [
        (r, c) for r, row in enumerate(block) for c, cell in enumerate(row) if mark.search(cell)
    ]
    return places[0] if len(places) == 1 else None


def _marked_positive(block: list[Row], rows: list[str]) -> str | None:
    return rows[hit[0]] if (hit := _marked(block, _TP)) else None


def _rows_by_marks(block: list[Row]) -> str | None:
    """TP and FN are the same actual class."""
    hit, miss = _marked(block, _TP), _marked(block, _FN)
    if hit is None or miss is None:
        return None
    return "actual" if hit[0] == miss[0] else "predicted"
