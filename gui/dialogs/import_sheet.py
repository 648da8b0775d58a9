"""The file's own cells, in which the user points at a block, a header row or a column's role."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QMenu, QTableView

from engine.data.record import ROLE_NAMES
from engine.importing.choices import NO_COLUMN
from engine.importing.formats.area import TO_THE_END, CellRange, column_letters
from engine.importing.reading import Reading
from engine.present.blocks import Cell, Column, Table
from engine.text import Wording, msg
from engine.text.messages import shorten
from gui import theme
from gui.widgets.controls import add_item, tooltip
from gui.widgets.tables import (
    ACROSS,
    BACKGROUND,
    DISPLAY,
    FOREGROUND,
    TIP,
    Index,
    SizedModel,
    TableView,
)

_LONGEST_CELL = 60
_FITTED_COLUMNS = 60
_WIDEST_COLUMN = 200


class _Cells(SizedModel):
    """Shows the sheet where the file has one. Otherwise the table's rows, under its column names."""

    def __init__(self, words: Wording, parent: QTableView) -> None:
        super().__init__(parent)
        self._words = words
        self.rows: list[list[str]] = []
        self.left = 0  # The column of each row's first cell.
        self.is_sheet = False
        self.names: dict[int, str] = {}  # Of the table's columns, by their places here.
        self.roles: dict[int, str] = {}
        self.read: CellRange | None = None

    def take(self, reading: Reading) -> bool:
        """Returns whether the cells are others than before."""
        grid, table, before = reading.grid, reading.table, self.rows
        self.is_sheet = grid is not None and not reading.truth_columns
        if grid and self.is_sheet:
            self.rows, self.left = grid.head, grid.left
        else:
            self.rows, self.left = table.sample if table else [], 0
        width = self.left + max(map(len, self.rows), default=0)
        is_offered = reading.asked == "range" and not reading.choices.range
        self.read = reading.area if self.is_sheet and not is_offered else None
        first = max(self.read.left if self.read else 0, self.left)
        self.names, self.roles = {}, {}
        if table and not reading.is_unfolded:
            self.names = dict(enumerate(table.names, first))
            by_role = reading.roles.by_role().items()
            self.roles = {first + place: role for role, places in by_role for place in places}
        if table and self.is_sheet:
            area = self.read or CellRange(0, 0, TO_THE_END, width)
            self.read = area._replace(top=max(area.top, table.first_line - 1 - table.has_header))
        return self.reshape(len(self.rows), width) or self.rows != before

    def text(self, row: int, column: int) -> str:
        place = column - self.left
        return self.rows[row][place] if 0 <= place < len(self.rows[row]) else ""

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        row, column = index.row(), index.column()
        is_read = self.read is None or self.read.holds(row, column)
        if role == DISPLAY:
            return shorten(" ".join(self.text(row, column)[:1000].split()), _LONGEST_CELL)
        if role == TIP and len(text := self.text(row, column)) > 20:
            return tooltip(shorten(text, 400))
        if role == FOREGROUND and not is_read:
            return QColor(theme.current().muted)
        if (
            role == BACKGROUND
            and is_read
            and (column in self.roles or (self.read and not self.names))
        ):
            return theme.tint(theme.current().main, 0.1)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation != ACROSS:
            return str(section + 1)
        name = column_letters(section) if self.is_sheet else self.names.get(section, "")
        if section in self.roles:
            return f"{shorten(name, 30)}: {self._words(ROLE_NAMES[self.roles[section]])} ▼"
        return f"{shorten(name, 30)} ▼" if section in self.names else name


class ImportSheet(TableView):
    """`choose` takes fields of the choices."""

    def __init__(self, words: Wording, choose: Callable[..., object]) -> None:
        super().__init__(words, msg("The file’s cells"), self._as_table)
        self._choose = choose
        self.blocks: tuple[CellRange, ...] = ()
        self.cells = _Cells(words, self)
        self.setModel(self.cells)
        self.setShowGrid(True)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.verticalHeader().sectionClicked.connect(self.take_header_row)
        self.horizontalHeader().sectionClicked.connect(self._offer_roles)

    def show_reading(self, reading: Reading) -> None:
        is_new = self.cells.take(reading)
        self.blocks = reading.blocks if self.cells.is_sheet else ()
        self.verticalHeader().setVisible(self.cells.is_sheet)
        for place in range(min(self.cells.shape[1], _FITTED_COLUMNS)):
            wanted = max(
                self.horizontalHeader().sectionSizeHint(place), self.sizeHintForColumn(place)
            )
            wanted = min(wanted + 10, _WIDEST_COLUMN)
            self.setColumnWidth(place, wanted if is_new else max(wanted, self.columnWidth(place)))
        if is_new and (first := self.cells.read or next(iter(self.blocks), None)):
            self.scrollTo(self.cells.index(first.top, first.left))
        if (read := self.cells.read) in self.blocks and read:
            self.scrollTo(self.cells.index(read.bottom, read.right))
            self.scrollTo(self.cells.index(read.top, read.left))
        self.clearSelection()
        self.redraw()

    def take_header_row(self, row: int) -> None:
        if self.cells.is_sheet:
            area = CellRange(row, self.cells.left, TO_THE_END, self.cells.shape[1] - 1)
            self._choose(range=area.name, header=True)

    def fill_menu(self, menu: QMenu) -> None:
        """Offers the same choices for the keyboard, which cannot click a heading."""
        current, area = self.currentIndex(), self._selected_area()
        if self.cells.is_sheet and area:
            text = msg("Read {range}", range=area.name)
            add_item(menu, self.words(text), partial(self._choose, range=area.name))
        if self.cells.is_sheet and current.isValid():
            text = msg("The column names are in row {row}", row=str(current.row() + 1))
            add_item(menu, self.words(text), partial(self.take_header_row, current.row()))
        menu.addSeparator()
        self.fill_roles(menu, current.column())

    def fill_roles(self, menu: QMenu, column: int) -> None:
        if (name := self.cells.names.get(column)) is None:
            return
        own = self.cells.roles.get(column)
        for role, title in ROLE_NAMES.items():
            add_item(menu, self.words(title), partial(self._choose, **{role: name}), role == own)
        if own and own != "actual":
            add_item(menu, self.words(msg("Not used")), partial(self._choose, **{own: NO_COLUMN}))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._take_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and self._take_selection()):
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, read = theme.current(), self.cells.read
        painter = QPainter(self.viewport())
        for block in self.blocks:
            if block != read:
                painter.setPen(QPen(QColor(colours.mark), 2, Qt.PenStyle.DashLine))
                painter.drawRect(self._rectangle(block))
        if read:
            painter.setPen(QPen(QColor(colours.main), 2))
            painter.drawRect(self._rectangle(read))
        painter.end()

    def _rectangle(self, area: CellRange) -> QRect:
        rows, columns = self.cells.shape
        top, bottom = (min(row, rows - 1) for row in (area.top, area.bottom))
        left, right = (min(column, columns - 1) for column in (area.left, area.right))
        corners = self.cells.index(top, left), self.cells.index(bottom, right)
        return self.visualRect(corners[0]).united(self.visualRect(corners[1])).adjusted(1, 1, 0, 0)

    def _selected_area(self) -> CellRange | None:
        """Returns a block of at least two rows and two columns, or the outlined one that holds the cell."""
        selection = self.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            if min(span.height(), span.width()) > 1:
                # A table that is taken to its last row may have more rows, now or on reloading.
                is_last = (
                    span.bottom() == self.cells.shape[0] - 1 and span.height() > span.width() + 2
                )
                bottom = TO_THE_END if is_last else span.bottom()
                return CellRange(span.top(), span.left(), bottom, span.right())
            if span.height() == span.width() == 1:
                around = (block for block in self.blocks if block.holds(span.top(), span.left()))
                return next((block for block in around if block != self.cells.read), None)
        return None

    def _take_selection(self) -> bool:
        area = self._selected_area() if self.cells.is_sheet else None
        if area:
            self._choose(range=area.name)
        return area is not None

    def _offer_roles(self, column: int) -> None:
        menu, header = QMenu(self), self.horizontalHeader()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_roles(menu, column)
        self.clearSelection()
        if menu.isEmpty():
            menu.deleteLater()
        else:
            under = QPoint(header.sectionViewportPosition(column), header.height())
            menu.popup(header.viewport().mapToGlobal(under))

    def _as_table(self) -> Table:
        rows, columns = map(range, self.cells.shape)
        return Table(
            tuple(Column(self.cells.headerData(c, ACROSS).rstrip(" ▼"), "text") for c in columns),
            tuple(tuple(Cell(self.cells.text(row, column)) for column in columns) for row in rows),
        )
