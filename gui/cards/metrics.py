"""The card of metrics, each with its interval or its change from the baseline."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, QRect
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from engine.present.blocks import Table
from engine.present.tables import interval_title
from engine.stats.metrics.many_class import ORDERED
from engine.stats.metrics.two_class import FBETA
from engine.text import Figure, Text, msg
from engine.text.typed_settings import parse_beta
from gui import theme
from gui.cards.interval_settings import IntervalSettings
from gui.cards.metric_model import MetricModel
from gui.cards.metric_painter import MetricPainter
from gui.panel import Panel
from gui.widgets.controls import Label, column, row, set_colour
from gui.widgets.pills import Pill
from gui.widgets.tables import TableView
from gui.work.session import Session

_LINE_HEIGHTS = 22, 54
_BETAS = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 5, 10)


class MetricsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        words = self.words
        self.list = view = TableView(words, msg("Metrics"), self._copied)
        self.model = MetricModel(session, view)
        self.painter = MetricPainter(self.model, view)
        view.setModel(self.model)
        set_colour(view, QPalette.ColorRole.Highlight, theme.current().paper)
        view.setItemDelegate(self.painter)
        view.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        view.setVerticalScrollMode(TableView.ScrollMode.ScrollPerPixel)
        view.horizontalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().sectionResized.connect(self._fit)
        view.verticalScrollBar().rangeChanged.connect(self._place_controls)
        view.selectionModel().currentRowChanged.connect(self._choose)
        title = Label(words(msg("Metrics")))
        title.setFont(theme.font(theme.TITLE, strong=True))
        title.setIndent(theme.GAP)
        self.legend = Pill(
            "", self._show_settings, "quiet", tip=words(msg("Change the intervals"))
        ).small()
        self.advice = Pill("", self._toggle_advice, "link").small()
        self.beta = self.field(
            msg("β, the weight of recall in Fβ"),
            lambda text, how: session.set_stakes(how, beta=parse_beta(text)),
            self._step_beta,
            4,
        )
        self.beta.setToolTip(self.beta.accessibleName())
        self.beta.setFixedHeight(_LINE_HEIGHTS[0])
        self.beta.restyle("padding: 0 3px")
        self._beta_row = QWidget(view.viewport())
        self._beta_row.setLayout(row(Label("β =", muted=True), self.beta, spacing=theme.TIGHT))
        self.advice.setParent(view.viewport())
        self.more = Pill("", self._toggle_more, "link")
        self.classes = Pill(
            words(msg("Each class")),
            lambda: session.look_at(page="classes", classes_view="table"),
            "link",
        )
        self.order = Pill(words(msg("Order the classes…")), self._order_classes, "link")
        layout = column(
            row(title, None, self.legend),
            view,
            row(self.more, None, self.order, self.classes),
            spacing=0,
        )
        layout.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, 2)
        self.setLayout(layout)
        self._is_following = False

    def refresh(self) -> None:
        session, words, model = self.session, self.words, self.model
        model.follow()
        has_moved = model.opened != self.list.currentIndex().row()
        self.advice.change(
            words(msg("Less") if session.focus.shows_advice else msg("When to use it"))
        )
        self._fit()
        if has_moved and model.opened >= 0:
            self._is_following, flags = True, QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.list.selectionModel().setCurrentIndex(model.index(model.opened, 0), flags)
            self._is_following = False
        self.list.viewport().update()
        self.legend.change(words(self._legend()))
        self.legend.setVisible(bool(self.legend.whole))
        self.beta.show_value(words(Figure(session.project.error_costs.beta, "exact")))
        is_weighted = any(metric is ORDERED[0] for metric in model.metrics)
        self.order.setVisible(is_weighted and session.evaluation.classes.order is None)
        has_more = session.preferences.more_metrics
        self.more.change(words(msg("Fewer metrics") if has_more else msg("All metrics")))

    @property
    def is_clipped(self) -> bool:
        rows, width = map(self.model.row, range(self.model.shape[0])), self.list.viewport().width()
        return any(self.painter.is_cut(row, width) for row in rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The rows share the height that the open one leaves."""
        view, rows = self.list, self.model.shape[0]
        self.painter.link_width = self.advice.sizeHint().width()
        opened = sum(self.painter.remark_heights(view.viewport().width())) + 6
        line = (view.viewport().height() - opened) // max(rows, 1)
        self.painter.line_height = line = min(max(line, _LINE_HEIGHTS[0]), _LINE_HEIGHTS[1])
        for place in range(rows):
            if view.rowHeight(place) != (height := line + opened * (place == self.model.opened)):
                view.setRowHeight(place, height)
        self._place_controls()

    def _place_controls(self) -> None:
        """They stand in their metrics' rows, and scroll with them."""
        view, model, painter = self.list, self.model, self.painter
        self.advice.setVisible(model.opened >= 0)
        if model.opened >= 0:
            corner = painter.link_place(view.viewport().width())
            corner += QPoint(0, view.rowViewportPosition(model.opened))
            self.advice.setGeometry(QRect(corner, self.advice.sizeHint()))
        place = next((p for p, metric in enumerate(model.metrics) if metric is FBETA), None)
        self._beta_row.setVisible(place is not None)
        if place is not None:
            top = view.rowViewportPosition(place) + (painter.line_height - self.beta.height()) // 2
            corner = QPoint(painter.name_end(model.row(place)) + theme.GAP, top)
            self._beta_row.setGeometry(QRect(corner, self._beta_row.sizeHint()))

    def _legend(self) -> Text:
        evaluation, pinned = self.session.evaluation, self.model.pinned
        if self.model.is_blank:
            return ""
        if pinned:
            return msg("change from {name}", name=pinned.title(14))
        return "" if evaluation.is_estimated else interval_title(evaluation)

    def _step_beta(self, by: int, gesture: object) -> None:
        beta = self.session.project.error_costs.beta
        further = [each for each in _BETAS if (each - beta) * by > 0]
        if further:
            nearest = min(further, key=lambda each: abs(each - beta))
            self.session.set_stakes(gesture, beta=float(nearest))

    def _toggle_advice(self) -> None:
        self.session.look_at(shows_advice=not self.session.focus.shows_advice)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self.session.look_at(metric=self.model.metrics[index.row()].id)
            self.list.scrollTo(index)

    def _toggle_more(self) -> None:
        self.session.prefer(more_metrics=not self.session.preferences.more_metrics)

    def _order_classes(self) -> None:
        from gui.dialogs.classes import ClassesDialog

        ClassesDialog(self.window(), self.session).open()

    def _show_settings(self) -> None:
        IntervalSettings(self.session).pop_up(self.legend)

    def _copied(self) -> Table:
        """Returns the selected rows, where there are several."""
        rows = sorted(index.row() for index in self.list.selectionModel().selectedRows())
        metrics = [self.model.metrics[r] for r in rows] if len(rows) > 1 else self.model.metrics
        return self.session.for_copying(self.session.tables.metrics(metrics, methods=False))
