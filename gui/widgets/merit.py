"""The mark of a change for the better or the worse. Its shape says what its colour does."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from gui import theme

MARK_WIDTH = 14


def merit_colour(merit: int | None) -> QColor:
    colours = theme.current()
    return QColor({1: colours.main, -1: colours.mark}.get(merit or 0, colours.muted))


def draw_merit(painter: QPainter, left: float, middle: float, merit: int) -> None:
    """Draws a triangle that points up for better and down for worse."""
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(merit_colour(merit))
    base, tip = middle + 4.5 * merit, middle - 4.5 * merit
    painter.drawPolygon([QPointF(left, base), QPointF(left + 5, tip), QPointF(left + 10, base)])
    painter.restore()
