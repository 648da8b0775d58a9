"""The inside of the main window. It is built anew when the words or the colours change."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QSplitter, QWidget

from gui import theme
from gui.cards.matrix import MatrixPanel
from gui.cards.metrics import MetricsPanel
from gui.commands import Commands
from gui.notice import Notice
from gui.pages.book import Book
from gui.panel import Panel
from gui.top_bar import TopBar
from gui.widgets.card import Card
from gui.widgets.controls import column
from gui.work.saving import Saver
from gui.work.session import Session

_MANY_CLASSES = 5
_MATRIX_SHARE = {False: 0.4, True: 0.53}  # Of the height, by whether there are many.
_LEFT_SHARE = 0.345


class Workbench(Panel):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session)
        self.top, self.notice = TopBar(session, commands), Notice(session, commands)
        self.matrix, self.metrics = MatrixPanel(session, commands), MetricsPanel(session)
        self.book = Book(session, commands, saver)
        commands.wanted.connect(self._go_to)
        self._has_many_classes = False
        self._left = _splitter(
            "cards",
            Qt.Orientation.Vertical,
            Card(self.matrix),
            Card(self.metrics),
            _MATRIX_SHARE[False],
        )
        self._sides = _splitter(
            "page", Qt.Orientation.Horizontal, self._left, Card(self.book), _LEFT_SHARE
        )
        self._body = column(self._sides, margin=theme.GAP)
        layout = column(self.top, self.notice, self._body, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.top.setBackgroundRole(QPalette.ColorRole.Base)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.setAutoFillBackground(True)
        self.notice.hide()

    def refresh(self) -> None:
        evaluation, gap = self.session.evaluation, theme.GAP
        if self.notice.isHidden() == (has_data := evaluation.dataset is not None):
            self.notice.setVisible(has_data)
            self._body.setContentsMargins(gap, 0 if has_data else gap, gap, gap)
        if self._has_many_classes != (many := evaluation.matrix.size > _MANY_CLASSES):
            self._has_many_classes = many
            _share(self._left, _MATRIX_SHARE[many])

    def save_layout(self) -> None:
        for splitter in (self._left, self._sides)[self._has_many_classes :]:
            QSettings().setValue(f"splitters/{splitter.objectName()}", splitter.saveState())

    def _go_to(self, name: str) -> None:
        if name == "matrix":
            self.matrix.focus_grid()
        elif name == "metrics":
            self.metrics.list.setFocus(Qt.FocusReason.ShortcutFocusReason)
        else:
            self.session.look_at(page=name)
            if first := self.book.current.first_field():
                first.setFocus(Qt.FocusReason.ShortcutFocusReason)
            else:
                self.book.tabs.setFocus()
                self.focusNextChild()


def _splitter(
    name: str, way: Qt.Orientation, first: QWidget, second: QWidget, share: float
) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=theme.GAP)
    splitter.setObjectName(name)
    splitter.addWidget(first)
    splitter.addWidget(second)
    _share(splitter, share)
    if isinstance(state := QSettings().value(f"splitters/{name}"), QByteArray):
        splitter.restoreState(state)
    return splitter


def _share(splitter: QSplitter, share: float) -> None:
    # Far above any real size, so that they count as proportions.
    splitter.setSizes([int(20_000 * share), int(20_000 * (1 - share))])
