"""Breaks a worksheet into printed pages, so that none cuts through a plot."""

import math
from typing import Any

# Heights are in points, and a column's width in characters.
_PAPERS = {"a4": (9, 595, 842), "us-letter": (1, 612, 792)}
_MARGIN, _ROW, _POINTS_A_CHARACTER = 43, 17, 5.25
_FIRST_WIDTH, _UPRIGHT_COLUMNS, _COLUMNS_A_PAGE = 38, 8, 24
_SAFELY = 0.93  # Programs and printers differ a little in what fits.


class Pages:
    """The program fits the width to the paper. Where each page ends is worked out here."""

    def __init__(self, sheet: Any, paper: str, columns: int, has_formulas: bool) -> None:
        self._sheet, self._columns = sheet, columns
        self._heights: dict[int, float] = {}
        self._ends: dict[int, int] = {}  # Of the rows that stay together, by the first of them.
        self._column_width = 52 if has_formulas else 19
        code, self._width, self._height = _PAPERS[paper]
        if columns > _UPRIGHT_COLUMNS:
            self._width, self._height, self._column_width = self._height, self._width, 14
            sheet.set_landscape()
        sheet.set_paper(code)
        sheet.set_margins(*[_MARGIN / 72] * 4)
        sheet.set_column(0, 0, _FIRST_WIDTH)
        sheet.set_column(1, max(columns, 30), self._column_width)
        sheet.set_default_row(_ROW)

    def width_of(self, *columns: int) -> int:
        return sum(self._column_width if column else _FIRST_WIDTH for column in columns)

    def rows_for(self, inches: float) -> int:
        return math.ceil(72 * inches / _ROW)

    def set_height(self, row: int, points: float) -> None:
        if points > self._heights.get(row, _ROW):
            self._heights[row] = points
            self._sheet.set_row(row, points)

    def keep_together(self, first: int, end: int) -> None:
        self._ends[first] = end

    def finish(self, rows: int, is_one_page: bool = False) -> None:
        if is_one_page:
            self._sheet.fit_to_pages(1, 1)
            return
        across = math.ceil(self._columns / _COLUMNS_A_PAGE)
        self._sheet.fit_to_pages(across, 0)
        if not self._ends:
            self._sheet.repeat_columns(0)  # Not with plots, of which it would repeat a strip.
            return
        needed = _POINTS_A_CHARACTER * self.width_of(*range(self._columns)) / across
        scale = min((self._width - 2 * _MARGIN) / needed, 1)
        room = _SAFELY * (self._height - 2 * _MARGIN) / scale
        self._sheet.set_h_pagebreaks(self._breaks(rows, room))

    def _breaks(self, rows: int, room: float) -> list[int]:
        breaks, used, row = [], 0.0, 0
        while row < rows:
            end = self._ends.get(row, row + 1)
            needed = sum(self._heights.get(each, _ROW) for each in range(row, end))
            if used and used + needed > room:
                breaks.append(row)
                used = 0
            used, row = used + needed, end
        return breaks
