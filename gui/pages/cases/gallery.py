"""The cases as pictures. A table underneath, as a list view would lay out every case."""

from typing import Any

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from engine.studies.cases.rows import CaseRows
from engine.text import Listing, Text, msg
from gui import theme
from gui.pages.cases.model import CaseModel
from gui.pages.cases.pictures import PictureStore, draw_picture
from gui.widgets import tables
from gui.widgets.controls import tooltip
from gui.widgets.tables import Index, SizedModel

_TILE, _LINE, _THUMBNAILS_KEPT = 120, 17, 400
_MOST_ROWS = 1_000_000
_ACCESSIBLE = Qt.ItemDataRole.AccessibleTextRole.value
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class _Tiles(SizedModel):
    def __init__(self, cases: CaseModel, parent: "Gallery") -> None:
        super().__init__(parent)
        self._cases = cases

    def place(self, index: Index) -> int | None:
        place = index.row() * self.shape[1] + index.column()
        return place if index.isValid() and place < self._cases.shape[0] else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if self.place(index) is None else super().flags(index)

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        rows, place, words = self._cases.rows, self.place(index), self._cases.words
        if rows is None or place is None or role not in (_ACCESSIBLE, tables.TIP):
            return None
        named = zip(rows.titles, rows.known(place), strict=False)
        text = words(Listing(tuple(Listing(pair, " ") for pair in named if pair[1])))
        return text if role == _ACCESSIBLE else tooltip(text)


class _TilePainter(QStyledItemDelegate):
    def __init__(self, gallery: "Gallery", cases: CaseModel) -> None:
        super().__init__(gallery)
        self._gallery, self._cases = gallery, cases

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, place = self._cases.rows, self._gallery.tiles.place(index)
        if rows is None or place is None:
            return
        colours, tile = theme.current(), self._gallery.visualRect(index).adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if place == self._cases.selected:
            painter.setPen(QPen(QColor(colours.main), 2))
            painter.setBrush(theme.tint(colours.main, 0.1))
            painter.drawRoundedRect(tile, theme.RADIUS, theme.RADIUS)
        box = tile.adjusted(5, 5, -5, -3 * _LINE - 6)
        draw_picture(painter, box, self._gallery.thumbnails.of_case(place))
        painter.setFont(theme.font(theme.SMALL))
        self._write_facts(painter, box, rows, place)
        if verdict := rows.verdict(place):
            band = QRect(box.left(), box.top(), box.width(), _LINE + 3)
            painter.fillRect(band, QColor(colours.mark if verdict.is_wrong else colours.main))
            self._write(painter, band.adjusted(4, 0, -4, 0), verdict.text, colours.paper)
        painter.restore()

    def _write_facts(self, painter: QPainter, box: QRect, rows: CaseRows, place: int) -> None:
        facts, colours = rows.facts, theme.current()
        lines = [facts.actual, facts.called, facts.rival or facts.score or facts.outcome]
        titles = (self._cases.words(fact.title) for fact in lines)
        indent = min(max(map(painter.fontMetrics().horizontalAdvance, titles)), box.width() // 2)
        for number, fact in enumerate(lines):
            line = QRect(box.left(), box.bottom() + 4 + number * _LINE, box.width(), _LINE)
            is_wrong = fact is facts.called and facts.is_mistake(place)
            self._write(
                painter, line.adjusted(0, 0, indent + 1 - box.width(), 0), fact.title, colours.muted
            )
            ink = colours.mark if is_wrong else colours.ink
            self._write(painter, line.adjusted(indent + 5, 0, 0, 0), fact.at(place), ink)

    def _write(self, painter: QPainter, box: QRect, text: Text, ink: str) -> None:
        words = self._cases.words(text)
        painter.setPen(QColor(ink))
        elided = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, box.width())
        painter.drawText(box, tables.LEFT, elided)


class Gallery(QTableView):
    def __init__(self, cases: CaseModel) -> None:
        super().__init__()
        self._cases, self.tiles = cases, _Tiles(cases, self)
        self.thumbnails = PictureStore(cases, 3 * _TILE, _THUMBNAILS_KEPT, self)
        self.setAccessibleName(cases.words(msg("Gallery")))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setModel(self.tiles)
        self.setItemDelegate(_TilePainter(self, cases))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.selectionModel().currentChanged.connect(self._move)
        self.thumbnails.arrived.connect(self.viewport().update)
        cases.shown.connect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:  # On from the end of one row to the next.
            self._cases.step(_STEPS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def _move(self, index: QModelIndex) -> None:
        if (place := self.tiles.place(index)) is not None:
            self._cases.select(place)

    def _follow(self) -> None:
        cases, room = self._cases, self.viewport().width()
        across = max(room // _TILE, 1)
        shown = cases.shape[0] if cases.pictures else 0
        self.horizontalHeader().setDefaultSectionSize(room // across)
        self.verticalHeader().setDefaultSectionSize(room // across * 3 // 4 + 3 * _LINE + 13)
        self.tiles.reshape(min(-(-shown // across), _MOST_ROWS), across)
        if cases.selected is not None and cases.selected != self.tiles.place(self.currentIndex()):
            self.setCurrentIndex(self.tiles.index(*divmod(cases.selected, across)))
        self.viewport().update()
