"""The window's buttons and chips. Their text is never taken for markup or a shortcut."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from gui import theme
from gui.widgets.controls import filled_when_shown, literal, tooltip
from gui.widgets.icons import draw_icon

Look: TypeAlias = Literal[
    "plain", "chip", "chosen", "detour", "outline", "primary", "link", "quiet"
]

_ICON, _TRAILER, _WIDEST_TEXT, _NARROWEST_TEXT = 22, 18, 260, 48
_ROUND: tuple[Look, ...] = ("chip", "chosen", "detour")


class Pill(QPushButton):
    """With an `icon` and no text, `tip` is its name. A `trailer` is a small icon after the text."""

    def __init__(
        self,
        text: str = "",
        pressed: Callable[[], object] | None = None,
        look: Look = "plain",
        icon: str = "",
        tip: str = "",
        trailer: str = "",
    ) -> None:
        super().__init__(autoDefault=False)
        self.whole, self.look, self._icon, self._tip, self._trailer = text, look, icon, tip, trailer
        self._size, self._height = theme.BODY, theme.CONTROL
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard in the matrix.
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._name()
        if pressed:
            self.clicked.connect(lambda: pressed())

    @classmethod
    def of_action(
        cls, action: QAction, icon: str, text: str = "", look: Look = "plain", trailer: str = ""
    ) -> "Pill":
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        name = action.text().removesuffix("…")
        made = cls(text, action.trigger, look, icon, f"{name} ({keys})" if keys else name, trailer)
        made.setEnabled(action.isEnabled())
        action.enabledChanged.connect(made.setEnabled)
        return made

    def small(self) -> "Pill":
        """Makes it fit a line of small text."""
        self._size, self._height = theme.SMALL, theme.SMALL + 6
        return self

    def opening(self, fill: Callable[[QMenu], object]) -> "Pill":
        self.setMenu(filled_when_shown(QMenu(self), fill))
        self._trailer = "" if self._icon and not self.whole else "caret-down"
        return self

    def change(self, text: str | None = None, look: Look | None = None, icon: str = "") -> None:
        wanted = self.whole if text is None else text, look or self.look, icon or self._icon
        if wanted != (self.whole, self.look, self._icon):
            self.whole, self.look, self._icon = wanted
            self._name()
            self.updateGeometry()
            self.update()

    @property
    def is_clipped(self) -> bool:
        return self.width() < self._trimmings() + self._metrics().horizontalAdvance(self.whole)

    def sizeHint(self) -> QSize:
        text = min(self._metrics().horizontalAdvance(self.whole) + 1, _WIDEST_TEXT)
        return QSize(self._trimmings() + text, self._height + 2 * (self.look == "primary"))

    def minimumSizeHint(self) -> QSize:
        """Only a chip, which holds the user's words, gives way."""
        least = QSize(self._trimmings() + _NARROWEST_TEXT, theme.CONTROL)
        return self.sizeHint().boundedTo(least) if self.look in _ROUND else self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        fill, ink = self._colours()
        box = self.rect().adjusted(self._padding(), 0, -self._padding(), 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            has_edge = self.look == "outline"
            painter.setPen(
                theme.tint(theme.current().muted, 0.4) if has_edge else Qt.PenStyle.NoPen
            )
            painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
            radius = self.height() / 2 if self.look in _ROUND else theme.RADIUS
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius
            )
            painter.setPen(QColor(ink))
            if self._icon:
                draw_icon(painter, QRect(box.left(), 0, _ICON - 2, box.height()), self._icon)
                box.setLeft(box.left() + _ICON)
            if self._trailer:
                box.setRight(box.right() - _TRAILER)
                draw_icon(painter, QRect(box.right() + 5, 1, 14, box.height()), self._trailer, 13)
            painter.setFont(theme.font(self._size, self._is_strong))
            text = self._metrics().elidedText(self.whole, Qt.TextElideMode.ElideMiddle, box.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)

    @property
    def _is_strong(self) -> bool:
        return self.look in ("primary", "detour")

    def _metrics(self) -> QFontMetrics:
        return QFontMetrics(theme.font(self._size, self._is_strong))

    def _padding(self) -> int:
        if self._size == theme.SMALL:
            return 2
        return 12 if self.whole and self.look not in ("plain", "link") else 5

    def _trimmings(self) -> int:
        return 2 * self._padding() + _ICON * bool(self._icon) + _TRAILER * bool(self._trailer)

    def _name(self) -> None:
        self.setText(literal(self.whole))
        self.setAccessibleName(self.whole or self._tip)
        self.setToolTip(tooltip(self._tip or (self.whole if self.look in _ROUND else "")))

    def _colours(self) -> tuple[str, str]:
        c = theme.current()
        if not self.isEnabled():
            return "", c.tint(c.muted, 0.45)
        more = 0.05 * (self.underMouse() or self.isDown())
        hovered = c.tint(c.muted, 2 * more) if more else ""
        return {
            "plain": (hovered, c.ink if self.whole else c.muted),
            "link": (hovered, c.main),
            "quiet": (hovered, c.muted),
            "outline": (hovered, c.ink),
            "chip": (c.tint(c.muted, 0.1 + more), c.ink),
            "chosen": (c.tint(c.main, 0.12 + more), c.main),
            "detour": (c.tint(c.mark, 0.1 + more), c.mark),
            "primary": (c.tint(c.main, 1 - 2 * more), c.paper),
        }[self.look]
