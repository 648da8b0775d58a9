"""Breaks a worksheet into printed pages, so that none cuts through a plot."""

import math
from typing import Any

# Heights are in points, and a column's width in characters.
_PAPERS = {"a4": (9, 595, 842), "us-letter": (1, 612, 792)}
_MARGIN, _ROW, _POINTS_A_CHARACTER = 43, 17, 5.4
_FIRST_WIDTH, _UPRIGHT_COLUMNS, _LEAST_SCALE = 38, 8, 0.55
_SAFELY = 0.93  # Programs and printers differ a little in what fits.


class Pages:
    """It sets the scale itself, since "fit to one page wide" makes Excel ignore page breaks."""

    def __init__(self, sheet: Any, paper: str, column_width: int) -> None:
        self._sheet, self._paper, self._column_width = sheet, paper, column_width
        self._columns = 1
        self._heights: dict[int, float] = {}
        self._ends: dict[int, int] = {}  # Of the rows that stay together, by the first of them.
        sheet.set_column(0, 0, _FIRST_WIDTH)
        sheet.set_column(1, 30, column_width)
        sheet.set_default_row(_ROW)

    def width_of(self, column: int) -> int:
        return self._column_width if column else _FIRST_WIDTH

    def rows_for(self, inches: float) -> int:
        return math.ceil(72 * inches / _ROW)

    def use(self, columns: int) -> None:
        self._columns = max(self._columns, columns)

    def set_height(self, row: int, points: float) -> None:
        if points > self._heights.get(row, _ROW):
            self._heights[row] = points
            self._sheet.set_row(row, points)

    def keep_together(self, first: int, end: int) -> None:
        self._ends[first] = end

    def finish(self, rows: int) -> None:
        code, width, height = _PAPERS[self._paper]
        if self._columns > _UPRIGHT_COLUMNS:
            width, height = height, width
            self._sheet.set_landscape()
            self._sheet.repeat_columns(0)
        needed = _POINTS_A_CHARACTER * sum(map(self.width_of, range(self._columns)))
        # A table that is wider still goes on over further pages, and stays large enough to read.
        scale = min(max(_SAFELY * (width - 2 * _MARGIN) / needed, _LEAST_SCALE), 1)
        self._sheet.set_paper(code)
        self._sheet.set_margins(*[_MARGIN / 72] * 4)
        self._sheet.set_print_scale(int(100 * scale))
        if self._ends:
            room = _SAFELY * (height - 2 * _MARGIN) / scale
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
