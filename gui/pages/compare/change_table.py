"""Each metric before and after, with its change drawn against no change and marked."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.present.blocks import Table
from engine.stats.metrics.records import change_figure
from engine.studies.compare.changes import MERITS, Change
from engine.text import Wording, msg
from engine.text.messages import shorten
from gui import theme
from gui.widgets import tables
from gui.widgets.merit import MARK_WIDTH, draw_merit, merit_colour
from gui.widgets.tables import Index, SizedModel, TableView

_INTERVAL, _BAR, _MERIT = 4, 5, 6  # Places among the columns.
_NARROWEST_BAR = 70


class _Changes(SizedModel):
    changes: tuple[Change, ...] = ()
    titles: tuple[str, ...] = ()
    texts: tuple[tuple[str, ...], ...] = ()

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        if role == tables.FOREGROUND and index.column() == _INTERVAL:
            return QColor(theme.current().muted)
        if role == tables.ALIGNMENT:
            return self.headerData(index.column(), tables.ACROSS, role)
        return self.texts[index.row()][index.column()] if role == tables.DISPLAY else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY
    ) -> Any:
        if orientation != tables.ACROSS or section >= len(self.titles):
            return None
        if role == tables.ALIGNMENT:
            return tables.RIGHT if 0 < section <= _INTERVAL else tables.LEFT
        return self.titles[section] if role == tables.DISPLAY else None


class _Marks(QStyledItemDelegate):
    def __init__(self, table: "ChangeTable", model: _Changes) -> None:
        super().__init__(table)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        change, box = self._model.changes[index.row()], option.rect
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colour, middle = merit_colour(change.merit), box.center().y() + 1
        if index.column() == _MERIT:
            painter.setPen(colour)
            painter.drawText(
                box.adjusted(MARK_WIDTH * bool(change.merit), 0, 0, 0), tables.LEFT, index.data()
            )
            if change.merit and change.difference:
                draw_merit(painter, box.left(), middle, change.merit, change.difference.value > 0)
        elif ends := _ends(change):
            reach = max(abs(end) for each in self._model.changes for end in _ends(each)) or 1
            low, value, high = (
                box.center().x() + end / reach * (box.width() / 2 - 10) for end in ends
            )
            painter.setPen(theme.tint(theme.current().muted, 0.4))
            painter.drawLine(box.center().x(), box.top(), box.center().x(), box.bottom())
            painter.setPen(QPen(colour, 2))
            painter.drawLine(QLineF(low, middle, high, middle))
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(value, middle), 3, 3)


class ChangeTable(TableView):
    def __init__(self, words: Wording, copied: Callable[[], Table]) -> None:
        super().__init__(words, msg("Changes"), copied)
        self._changes = _Changes(self)
        self.setModel(self._changes)
        self.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.horizontalHeader().setSectionsClickable(False)
        self._marks = _Marks(self, self._changes)
        for place in (_BAR, _MERIT):
            self.setItemDelegateForColumn(place, self._marks)

    def show_changes(self, names: tuple[str, str], changes: list[Change], interval: str) -> None:
        words, model = self.words, self._changes
        title = msg("Change, in points") if words.percent else msg("Change")
        model.titles = (
            words(msg("Metric")),
            *(shorten(name, 14) for name in names),
            words(title),
            interval,
            "",
            "",
        )
        model.changes, model.texts = tuple(changes), tuple(map(self._texts, changes))
        model.reshape(len(changes), len(model.titles))
        self.fit_columns()
        self.setMaximumHeight(self.whole_height())
        self.redraw()

    def _texts(self, change: Change) -> tuple[str, ...]:
        words, found = self.words, change.difference
        size = words(change_figure(found.metric, found.value)) if found else ""
        interval = words(found.interval) if found else ""
        merit = "" if change.merit is None else words(MERITS[change.merit])
        return words(change.name), change.before.text, change.after.text, size, interval, "", merit

    def _share_width(self) -> None:
        """The bars take what the figures leave, and go where that is too little."""
        spare = self.viewport().width() - sum(self._needed) - 2 * _NARROWEST_BAR
        if widths := [width + min(max(spare // 7, 0), theme.WIDE) for width in self._needed]:
            widths[_MERIT] += MARK_WIDTH
            widths[_BAR] = 0
            widths[_BAR] = self.viewport().width() - sum(widths)
            self.setColumnHidden(_BAR, widths[_BAR] < _NARROWEST_BAR)
            for place, width in enumerate(widths):
                self.setColumnWidth(place, max(width, 0))


def _ends(change: Change) -> tuple[float, ...]:
    """Returns the interval and the change, if they are on the scale that the bars share."""
    found = change.difference
    if found is None or found.low is None or found.high is None or found.metric.scale == "ratio":
        return ()
    return found.low, found.value, found.high
