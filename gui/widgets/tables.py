"""Table views: a plain one, and one that shows, sorts and copies a report's table."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QMenu, QTableView

from engine.data.limits import MAX_STYLED_CELLS
from engine.data.spelling import natural_order
from engine.present.blocks import Cell, Table, full_text, text_width
from engine.text import Text, Wording
from gui import theme
from gui.clipboard import TABLE_COPIES, copy_table
from gui.widgets.controls import add_item, tooltip

Index: TypeAlias = QModelIndex | QPersistentModelIndex

ROOT = QModelIndex()
# Plain numbers: a model is asked for every role of every cell at each keystroke.
DISPLAY, TIP, ALIGNMENT, BACKGROUND, FOREGROUND = (
    role.value
    for role in (
        Qt.ItemDataRole.DisplayRole,
        Qt.ItemDataRole.ToolTipRole,
        Qt.ItemDataRole.TextAlignmentRole,
        Qt.ItemDataRole.BackgroundRole,
        Qt.ItemDataRole.ForegroundRole,
    )
)
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
ACROSS = Qt.Orientation.Horizontal

_WIDEST_COLUMN, _CELL_MARGINS = 260, 18


class SizedModel(QAbstractTableModel):
    shape = (0, 0)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.shape[1]

    def reshape(self, rows: int, columns: int) -> bool:
        if (rows, columns) == self.shape:
            return False
        self.beginResetModel()
        self.shape = rows, columns
        self.endResetModel()
        return True


class TableView(QTableView):
    """`copied` gives the table as it goes to the clipboard."""

    def __init__(self, words: Wording, name: Text, copied: Callable[[], Table]) -> None:
        super().__init__()
        self.words, self.copied = words, copied
        self._needed: list[int] = []
        self.setAccessibleName(words(name))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setMinimumHeight(60)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(theme.CONTROL - 2)
        columns.setHighlightSections(False)
        columns.setResizeContentsPrecision(40)

    def redraw(self) -> None:
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def fit_columns(self) -> None:
        places = range(self.model().columnCount())
        self._needed = [
            min(max(self.sizeHintForColumn(p), self._title_width(p)) + 4, _WIDEST_COLUMN)
            for p in places
        ]
        self._share_width()

    def whole_width(self) -> int:
        return sum(self._needed) + self.verticalScrollBar().sizeHint().width()

    def whole_height(self) -> int:
        return self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 2

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _title_width(self, place: int) -> int:
        return (
            self.fontMetrics().horizontalAdvance(self.model().headerData(place, ACROSS) or "") + 8
        )

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._needed), 0) // max(len(self._needed), 1)
        for place, width in enumerate(self._needed):
            self.setColumnWidth(place, width + spare)

    def fill_menu(self, menu: QMenu) -> None:
        is_small = self.model().columnCount() ** 2 <= MAX_STYLED_CELLS  # Only a matrix is so wide.
        for text, copy in TABLE_COPIES:
            item = add_item(menu, self.words(text), partial(self._copy, copy))
            item.setEnabled(is_small or copy is copy_table)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy(copy_table)
        else:
            super().keyPressEvent(event)

    def _copy(self, copy: Callable[[Table], object]) -> None:
        copy(self.copied())


class _BlockModel(SizedModel):
    table = Table((), ())
    is_brief = False  # Intervals are left to the tips, as the table would not fit otherwise.

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        cell = self.table.rows[index.row()][index.column()]
        if role == DISPLAY:
            is_brief = self.is_brief and cell.limits is not None
            return self._indent(index.column()) + (cell.text if is_brief else full_text(cell))
        if role == ALIGNMENT:
            return self.headerData(index.column(), ACROSS, role)
        if role == BACKGROUND and cell.shade:
            colours = theme.current()
            ink = {"correct": colours.main, "error": colours.mark, "total": colours.muted}
            return theme.tint(ink[cell.shade], 0.12)
        return (
            tooltip(full_text(cell))
            if role == TIP and (cell.detail or len(cell.text) > 20)
            else None
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != ACROSS or section >= len(self.table.columns):
            return None
        heading = self.table.columns[section]
        if role == ALIGNMENT:
            return LEFT if heading.kind == "text" else RIGHT
        return self._indent(section) + heading.title if role == DISPLAY else None

    def _indent(self, place: int) -> str:
        """Text that follows a figure would otherwise touch it."""
        kinds = [column.kind for column in self.table.columns[max(place - 1, 0) : place + 1]]
        return "    " if kinds[-1] == "text" != kinds[0] else ""


class BlockTable(TableView):
    """Its signals name a row by its place in the table given, however it is sorted."""

    picked = Signal(int)
    opened = Signal(int)

    def __init__(
        self,
        words: Wording,
        name: Text,
        sortable: bool = True,
        for_copying: Callable[[Table], Table] = lambda table: table,
        copied: Callable[[], Table] | None = None,
    ) -> None:
        """Unless `copied` gives another, the table is copied as it is shown."""
        super().__init__(words, name, copied or (lambda: for_copying(self._model.table)))
        self._model = _BlockModel(self)
        self._given = Table((), ())
        self._order: list[int] = []
        self.setModel(self._model)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicatorClearable(True)
        header.setSectionsClickable(sortable)
        header.sortIndicatorChanged.connect(self._sort)
        self.clicked.connect(lambda index: self.picked.emit(self._order[index.row()]))
        self.activated.connect(lambda index: self.opened.emit(self._order[index.row()]))

    @property
    def selected(self) -> int | None:
        rows = self.selectionModel().selectedRows()
        return self._order[rows[0].row()] if rows else None

    def select(self, place: int) -> None:
        self.selectRow(self._order.index(place))

    def show_table(self, table: Table) -> None:
        if table != self._given:
            self._given = table
            self._sort()
            self._fit()

    def width_for(self, table: Table) -> int:
        """Returns about what it would need, with every interval."""
        advance, needed = self.fontMetrics().horizontalAdvance, 0
        for place, heading in enumerate(table.columns):
            longest = max((full_text(row[place]) for row in table.rows), key=text_width, default="")
            indent = advance("    ") if place and heading.kind == "text" else 0
            widest = max(advance(longest), advance(heading.title)) + indent
            needed += min(widest + _CELL_MARGINS, _WIDEST_COLUMN)
        return needed + self.verticalScrollBar().sizeHint().width()

    def height_within(self, most: int) -> int:
        """Returns that of as many whole rows as fit."""
        step = self.verticalHeader().defaultSectionSize()
        return self.whole_height() - max(-((most - self.whole_height()) // step), 0) * step

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        for is_brief in (False, True):
            self._model.is_brief = is_brief
            self.fit_columns()
            if sum(self._needed) <= self.viewport().width():
                break

    def _sort(self) -> None:
        rows, header, selected = self._given.rows, self.horizontalHeader(), self.selected
        order, by = list(range(len(rows))), header.sortIndicatorSection()
        if 0 <= by < len(self._given.columns):
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            order.sort(key=lambda place: _sort_key(rows[place][by]), reverse=descending)
            # Averages and totals stay at the foot, in their own order.
            order.sort(key=lambda place: place if rows[place][0].shade == "total" else -1)
        self._order = order
        self._model.table = Table(self._given.columns, tuple(rows[place] for place in order))
        if not self._model.reshape(len(rows), len(self._given.columns)) and selected is not None:
            self.select(selected)
        self.redraw()


def _sort_key(cell: Cell) -> tuple[Any, ...]:
    return (0, natural_order(cell.text)) if cell.value is None else (1, cell.value)
