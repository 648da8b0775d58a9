"""The card of metrics, with β and the interval's settings behind one button."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from engine.present.blocks import Table
from engine.present.tables import interval_title
from engine.stats.metrics.many_class import ORDERED
from engine.text import Listing, msg
from gui import theme
from gui.cards.metric_model import MetricModel
from gui.cards.metric_painter import MetricPainter
from gui.cards.metric_settings import MetricSettings
from gui.panel import Panel
from gui.widgets.controls import Label, column, row, set_colour
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.widgets.tables import TableView
from gui.work.session import Session

_LINE_HEIGHTS = 22, 54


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
        view.selectionModel().currentRowChanged.connect(self._choose)
        title = Label(words(msg("Metrics")))
        title.setFont(theme.font(theme.TITLE, strong=True))
        title.setIndent(theme.GAP)
        self.legend = Sentence(theme.SMALL, "muted", align=Qt.AlignmentFlag.AlignRight)
        self.copy = Pill(icon="copy", tip=words(msg("Copy"))).opening(view.fill_menu)
        self.settings = Pill(
            "", self._show_settings, icon="sliders-horizontal", tip=words(msg("β and the interval"))
        )
        self.more = Pill("", self._toggle_more, "link")
        self.classes = Pill(
            words(msg("Each class")),
            lambda: session.look_at(page="classes", classes_view="table"),
            "link",
        )
        self.order = Pill(words(msg("Order the classes…")), self._order_classes, "link")
        layout = column(
            row(title, self.legend, self.copy, self.settings),
            view,
            row(self.more, None, self.order, self.classes),
            spacing=0,
        )
        layout.setContentsMargins(theme.GAP, theme.TIGHT, theme.GAP, 2)
        self.setLayout(layout)
        self._is_following = False

    def refresh(self) -> None:
        session, words, model = self.session, self.words, self.model
        model.follow()
        has_moved = model.opened != self.list.currentIndex().row()
        self._fit()
        if has_moved and model.opened >= 0:
            self._is_following, flags = True, QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.list.selectionModel().setCurrentIndex(model.index(model.opened, 0), flags)
            self._is_following = False
        self.list.viewport().update()
        legend = [interval_title(session.evaluation)]
        if model.pinned:
            legend.append(msg("change since “{name}”", name=model.pinned.title(14)))
        self.legend.say(words(Listing(tuple(legend))))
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
        opened = sum(self.painter.remark_heights(view.viewport().width())) + 6
        line = (view.viewport().height() - opened) // max(rows, 1)
        self.painter.line_height = line = min(max(line, _LINE_HEIGHTS[0]), _LINE_HEIGHTS[1])
        for place in range(rows):
            if view.rowHeight(place) != (height := line + opened * (place == self.model.opened)):
                view.setRowHeight(place, height)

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
        MetricSettings(self.session).pop_up(self.settings)

    def _copied(self) -> Table:
        """Returns the selected rows, where there are several."""
        rows = sorted(index.row() for index in self.list.selectionModel().selectedRows())
        metrics = [self.model.metrics[r] for r in rows] if len(rows) > 1 else self.model.metrics
        return self.session.for_copying(self.session.tables.metrics(metrics, methods=False))
