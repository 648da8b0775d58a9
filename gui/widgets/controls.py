"""Small controls, set up so that Qt never takes the user's text for markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gui import theme
from gui.widgets.icons import draw_icon


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def literal(text: str) -> str:
    """Escapes the text for a menu or a button, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def set_colour(widget: QWidget, role: QPalette.ColorRole, colour: QColor | str) -> None:
    palette = widget.palette()
    if palette.color(role) != QColor(colour):
        palette.setColor(role, QColor(colour))
        widget.setPalette(palette)


def scale_font(widget: QWidget, factor: float = 1.0, bold: bool = False) -> None:
    widget.setFont(theme.font(round(theme.BODY * factor), bold))


class Label(QLabel):
    def __init__(self, text: str = "", muted: bool = False, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setText(text)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)


class Choice(QComboBox):
    """`chosen` hears only what the user picks."""

    def __init__(
        self, name: str, chosen: Callable[[Any], object], length: int = 10, chip: bool = False
    ) -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self._is_chip = chip
        self.setAccessibleName(name)
        if chip:
            self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
            self.currentTextChanged.connect(self.updateGeometry)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(length)
        self.activated.connect(lambda place: chosen(self._options[place][0]))

    def offer(self, options: Iterable[tuple[Any, str]], current: Any) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])
        values = [value for value, _ in options]
        self.setCurrentIndex(values.index(current) if current in values else -1)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def sizeHint(self) -> QSize:
        fitted = min(self.fontMetrics().horizontalAdvance(self.currentText()) + 44, 260)
        return QSize(fitted if self._is_chip else super().sizeHint().width() + 10, theme.CONTROL)

    def minimumSizeHint(self) -> QSize:
        return (
            self.sizeHint().boundedTo(QSize(90, theme.CONTROL))
            if self._is_chip
            else self.sizeHint()
        )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 40, 600))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        muted, box = theme.current().muted, self.rect()
        radius = box.height() / 2 if self._is_chip else theme.RADIUS - 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(muted, 0.1 if self._is_chip else 0.4))
            painter.setBrush(theme.tint(muted, 0.1 * self._is_chip))
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
            painter.setPen(self.palette().color(QPalette.ColorRole.ButtonText))
            box.adjust(12 if self._is_chip else 8, 0, -28, 0)
            text = self.fontMetrics().elidedText(
                self.currentText() or self.placeholderText(),
                Qt.TextElideMode.ElideMiddle,
                box.width(),
            )
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
            draw_icon(painter, QRect(box.right() + 4, 1, 14, box.height()), "caret-down", 13)


def button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: pressed())
    return made


def filled_when_shown(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def add_item(
    menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None
) -> QAction:
    action = menu.addAction(literal(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: chosen())
    return action


def captioned(text: str, control: QWidget) -> QHBoxLayout:
    label = Label(text, muted=True)
    label.setBuddy(control)
    return row(label, control)


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, margin, spacing)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 4) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin, spacing)
    return layout


def _fill(
    layout: QBoxLayout, items: Iterable[QWidget | QLayout | None], margin: int, spacing: int
) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def follow_in_tab_order(first: QWidget, container: QWidget) -> None:
    """A part that is built late would otherwise come last when Tab is pressed."""
    for child in container.findChildren(QWidget):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and child.window() is first.window():
            QWidget.setTabOrder(first, child)
            first = child
