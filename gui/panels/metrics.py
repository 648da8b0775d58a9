"""The table of metrics, with β and the interval's settings."""

import math
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from engine.present.blocks import Table
from engine.present.tables import interval_title, metric_name
from engine.stats.intervals import METHOD_NAMES
from engine.stats.records import Metric
from engine.studies.pins import Pins
from engine.text import Figure, msg
from engine.text.typed_settings import as_percentage, parse_beta, parse_level
from gui import theme
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets import tables
from gui.widgets.controls import Choice, captioned, column, row, tooltip
from gui.widgets.tables import Index, SizedModel, TableView

NAME, VALUE, INTERVAL, BAR = range(4)
_BETAS = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 5, 10)


class _Model(SizedModel):
    """A row is worked out when first painted, so one that is scrolled away costs nothing."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = session
        self.metrics: tuple[Metric, ...] = ()
        self._rows: dict[int, list[str]] = {}

    def follow(self) -> bool:
        self.evaluation = evaluation = self.session.evaluation
        self.pinned = self.session.results[Pins].pinned
        self.metrics, self._rows = evaluation.headline(self.session.words.clinical), {}
        if self.session.preferences.more_metrics:
            shown = {metric.id for metric in self.metrics}
            self.metrics += tuple(m for m in evaluation.metrics if m.id not in shown)
        return self.reshape(len(self.metrics), BAR + 1 + len(self.pinned))

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY:
            return self._row(index.row())[index.column()]
        if role == tables.ALIGNMENT:
            return tables.RIGHT if index.column() else tables.LEFT
        if role == tables.TIP:
            estimate = self.evaluation.estimate(self.metrics[index.row()])
            remark = estimate.undefined or estimate.note or METHOD_NAMES.get(estimate.method or "")
            text = remark if index.column() else metric_name(self.evaluation, estimate.metric)
            return tooltip(self.session.words(text or ""))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY
    ) -> Any:
        if role == tables.ALIGNMENT:
            return tables.RIGHT if section else tables.LEFT
        if orientation != tables.ACROSS or role not in (tables.DISPLAY, tables.TIP):
            return None
        words = self.session.words
        if section > BAR:
            name = words(self.pinned[section - BAR - 1].title())
            change = words(msg("The change since “{name}”", name=name))
            return tooltip(change) if role == tables.TIP else f"Δ {name}"
        titles = msg("Metric"), msg("Value"), interval_title(self.evaluation), ""
        return words(titles[section]) if role == tables.DISPLAY else None

    def _row(self, place: int) -> list[str]:
        if place not in self._rows:
            evaluation, words, metric = self.evaluation, self.session.words, self.metrics[place]
            estimate = evaluation.estimate(metric)
            changes = (pinned.change(metric) for pinned in self.pinned)
            self._rows[place] = [
                words(metric_name(evaluation, metric)),
                words(estimate.figure),
                words(estimate.undefined or estimate.interval or "—"),
                "",
                *("" if c is None else words(Figure(c, metric.scale, True)) for c in changes),
            ]
        return self._rows[place]


class _IntervalBar(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model
        colours = theme.current()
        self._track, self._ink = QPen(QColor(colours.faint), 1), QColor(colours.main)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        estimate = self._model.evaluation.estimate(self._model.metrics[index.row()])
        least, most = estimate.metric.bounds
        if estimate.value is None or math.isinf(most - least):
            return
        area = option.rect.adjusted(12, 0, -8, 0)

        def at(value: float) -> QPointF:
            across = (value - least) / (most - least) * area.width()
            return QPointF(area.left() + across, area.center().y() + 0.5)

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._track)
        painter.drawLine(at(least), at(most))
        painter.setPen(QPen(self._ink, 2))
        if estimate.low is not None and estimate.high is not None:
            painter.drawLine(at(estimate.low), at(estimate.high))
        painter.setBrush(self._ink)
        painter.drawEllipse(at(estimate.value), 2, 2)
        painter.restore()


class MetricsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        words = self.words
        self.model = _Model(session, self)
        self.table = TableView(words, msg("Metrics"), self._copied)
        self.table.setModel(self.model)
        self.table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.table.setItemDelegateForColumn(BAR, _IntervalBar(self.model))
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.table.clicked.connect(lambda: session.look_at(detail="explanation"))
        self.table.activated.connect(lambda: session.look_at(detail="explanation"))
        self.more = QCheckBox(words(msg("More metrics")))
        self.more.clicked.connect(lambda on: session.prefer(more_metrics=on))
        self.beta = self.field(
            msg("β, the weight of recall in Fβ"),
            lambda text, how: session.set_stakes(how, beta=parse_beta(text)),
            self._step_beta,
            5,
        )
        self.level = self.field(
            msg("Interval level"),
            lambda text, how: session.set_intervals(
                how, level=parse_level(as_percentage(text, above=1))
            ),
            None,
            6,
        )
        self.method = Choice(
            words(msg("Interval method for proportions")),
            lambda method: session.set_intervals(method=method),
            8,
        )
        controls = row(
            self.more,
            None,
            captioned("β", self.beta),
            captioned(words(msg("Interval")), self.level),
            self.method,
            margin=4,
        )
        self.setLayout(column(self.table, controls, spacing=0))
        self._fitted: object = None
        self._is_following = False

    def refresh(self) -> None:
        session, words = self.session, self.words
        project = session.project
        self.model.follow()
        if self._fitted != (fitted := (self.model.metrics, len(project.pins))):
            self._fitted = fitted
            self._fit()
        if session.metric in self.model.metrics:
            place = self.model.metrics.index(session.metric)
            if place != self.table.currentIndex().row():
                self._is_following = True
                flags = QItemSelectionModel.SelectionFlag
                self.table.selectionModel().setCurrentIndex(
                    self.model.index(place, NAME), flags.ClearAndSelect | flags.Rows
                )
                self._is_following = False
        self.table.redraw()
        self.more.setChecked(session.preferences.more_metrics)
        self.beta.show_value(words(Figure(project.stakes.beta, "exact")))
        self.level.show_value(words(Figure(project.intervals.level, "percent")))
        self.method.offer(
            ((method, words(METHOD_NAMES[method])) for method in ("wilson", "exact")),
            project.intervals.method,
        )

    def _fit(self) -> None:
        """From the widest text a column can hold, so that columns stand still while typing."""
        words, width = self.words, self.fontMetrics().horizontalAdvance
        figure = words(Figure(-0.888888))
        header = self.table.horizontalHeader()
        header.setMinimumSectionSize(30)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        names = (words(metric_name(self.session.evaluation, m)) for m in self.model.metrics)
        header.resizeSection(NAME, min(max(map(width, names)) + 16, 215))
        header.resizeSection(VALUE, max(width(words(Figure(None))), width(figure)) + 14)
        header.resizeSection(INTERVAL, width(f"[{figure}, {figure}]") + 10)
        header.setSectionResizeMode(BAR, QHeaderView.ResizeMode.Stretch)
        for place in range(BAR + 1, self.model.shape[1]):
            header.resizeSection(place, width(figure) + 30)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self.session.look_at(metric=self.model.metrics[index.row()].id)

    def _step_beta(self, by: int, gesture: object) -> None:
        beta = self.session.project.stakes.beta
        further = [each for each in _BETAS if (each - beta) * by > 0]
        if further:
            nearest = min(further, key=lambda each: abs(each - beta))
            self.session.set_stakes(gesture, beta=float(nearest))

    def _copied(self) -> Table:
        """The selected rows, where there are several."""
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        metrics = [self.model.metrics[r] for r in rows] if len(rows) > 1 else self.model.metrics
        return self.session.for_copying(self.session.tables.metrics(metrics, methods=False))
