"""The mark of a change for the better or the worse. Its shape says what its colour does."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gui import theme

MARK_WIDTH = 14


def merit_colour(merit: int | None) -> QColor:
    colours = theme.current()
    return QColor({1: colours.main, -1: colours.mark}.get(merit or 0, colours.muted))


def draw_merit(painter: QPainter, left: float, middle: float, merit: int, rises: bool) -> None:
    """Draws a triangle that points the way the figure went. It is hollow if that is for the worse."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(merit_colour(merit), 1.4))
    painter.setBrush(merit_colour(merit) if merit > 0 else Qt.BrushStyle.NoBrush)
    base, tip = (middle + 4, middle - 4) if rises else (middle - 4, middle + 4)
    painter.drawPolygon([QPointF(left, base), QPointF(left + 5, tip), QPointF(left + 10, base)])
    painter.restore()
