"""The matplotlib canvas. The backdrop is drawn seldom; marks are blitted over it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import Event, MouseButton, MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from engine.present.charts import drawing
from engine.present.charts.scene import Chart, Limits, Scene
from gui.plots.pointing import Pointed, Pointer

_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_PAN_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_DEEPEST_ZOOM = 1e-4
_SETTLING_MS = 300
_NOTCH = 120  # Of a mouse wheel, in eighths of a degree.


class Canvas(FigureCanvasQTAgg):
    hovered = Signal(object)  # A target, or None.
    pointed = Signal(object, object)  # A target, and the drag that it is part of.
    zoomed = Signal()
    _is_stale = _is_laid_out = _is_behind = False

    def __init__(self) -> None:
        super().__init__(drawing.new_figure())  # type: ignore[no-untyped-call]
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.axes: Axes | None = None
        self.zoom_limits: Limits | None = None
        self._whole: Limits = ((0, 1), (0, 1))
        self._shown: tuple[Chart, Scene] | None = None
        self._drawing: drawing.Drawing | None = None
        self._drawn_size = self.size()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._settle)
        self._laying_out = QTimer(self, singleShot=True, interval=0)
        self._laying_out.timeout.connect(self._lay_out)
        self._drawn: tuple[object, ...] = (None,)
        self._backdrop: Any = None
        self._pointer: Pointer | None = None
        self._drag: object = None
        self._grip: tuple[float, float] | None = None
        self.mpl_connect("resize_event", lambda _: self._settling.start())
        self.mpl_connect("draw_event", self._keep_backdrop)
        self.mpl_connect("button_press_event", self._press)
        self.mpl_connect("motion_notify_event", self._move)
        self.mpl_connect("button_release_event", self._release)
        self.mpl_connect("figure_leave_event", lambda _: self.hovered.emit(None))

    def show_chart(self, chart: Chart, scene: Scene) -> None:
        self._shown = chart, scene
        subject = chart.id, scene.evaluation.dataset, scene.evaluation.positive
        drawn = subject, chart.backdrop_key(scene)
        if drawn != self._drawn or self._drawing is None:
            if subject != self._drawn[0]:
                self.zoom_limits = None
            self._is_behind = chart.waits_for_pause and subject == self._drawn[0]
            self._drawn = drawn
            if self._is_behind:
                self._settling.start()
            else:
                self._redraw()
            return
        self._drawing.set_marks(chart.marks(scene))
        if not self._drag:  # The curve itself stays as it is throughout a drag.
            self._pointer = None
        self._settling.start()
        self._blit(is_hurried=True)

    def zoom(self, steps: float, x: float | None = None, y: float | None = None) -> None:
        """Zooms about a place, or else about the current point."""
        limits = self.zoom_limits or self._whole
        centre = self._point(limits) if x is None or y is None else (x, y)
        factor = 0.7**steps
        if abs(_span(limits[0]) * factor / _span(self._whole[0])) >= _DEEPEST_ZOOM:
            across, up = (
                (at + (low - at) * factor, at + (high - at) * factor)
                for (low, high), at in zip(limits, centre, strict=True)
            )
            self.set_limits((across, up))

    def set_limits(self, limits: Limits | None) -> None:
        if limits and abs(_span(limits[0])) >= 0.999 * abs(_span(self._whole[0])):
            limits = None
        self.zoom_limits = limits
        self._apply_limits()
        self.draw_idle()
        self.zoomed.emit()

    def draw(self) -> None:
        self._laying_out.stop()
        engine = self.figure.get_layout_engine()
        if self._is_laid_out:
            self.figure.set_layout_engine("none")
        self._is_stale = self._is_laid_out = False
        try:
            super().draw()  # type: ignore[no-untyped-call]
        finally:
            self.figure.set_layout_engine(engine)

    def draw_idle(self) -> None:
        """matplotlib's own hides errors, and draws again even when a draw has come between."""
        self._laying_out.stop()
        self._is_stale, self._is_laid_out = True, False
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paints straight from Agg's pixels: matplotlib's own copies and blends them first."""
        if self._backdrop is None or (self._is_stale and not self._laying_out.isActive()):
            self.draw()
        pixels = self.renderer.buffer_rgba()
        image = QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
        image.setDevicePixelRatio(self.device_pixel_ratio)
        with QPainter(self) as painter:
            # At a fractional scale the picture can be a pixel short of the widget.
            painter.fillRect(event.rect(), self.palette().base())
            painter.drawImage(0, 0, image)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key])
        elif key in _PAN_KEYS and self.zoom_limits:
            across, up = _PAN_KEYS[key]
            self._pan(across * _span(self.zoom_limits[0]) / 5, up * _span(self.zoom_limits[1]) / 5)
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Escape):
            self.set_limits(None)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms by the angle: outside X11, matplotlib takes each pixel of a trackpad for a whole notch."""
        x, y = self.mouseEventCoords(event)  # type: ignore[no-untyped-call]
        if self.axes and self.axes.bbox.contains(x, y):
            notches = event.angleDelta().y() / _NOTCH
            self.zoom(max(min(notches, 2), -2), *self.axes.transData.inverted().transform((x, y)))

    def _redraw(self) -> None:
        self._is_behind = False
        if self._shown:
            is_same_size = self.isVisible() and self.size() == self._drawn_size
            self._drawing = drawing.Drawing(self.figure, *self._shown, is_live=True)
            self.axes, self._pointer, self._drawn_size = self._drawing.axes, None, self.size()
            self._whole = self.axes.get_xlim(), self.axes.get_ylim()
            self._apply_limits()
            self.draw_idle()
            # Building, laying out and drawing each get a turn, so that keys can come between.
            if is_same_size:
                self._laying_out.start()

    def _lay_out(self) -> None:
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)
        self._is_laid_out = True
        self.update()

    def _settle(self) -> None:
        """Finds the labels room and redoes the frame, once the typing or the drag has paused."""
        if self._shown is None:
            return
        chart, scene = self._shown
        is_outgrown = chart.frame is not None and chart.frame(scene) != self._whole
        if (is_outgrown or self._is_behind or self.size() != self._drawn_size) and not self._drag:
            self._redraw()
        else:
            self._blit()

    def _apply_limits(self) -> None:
        assert self.axes
        across, up = self.zoom_limits or self._whole
        self.axes.set(xlim=across, ylim=up)

    def _keep_backdrop(self, _: Event) -> None:
        self._backdrop = self.copy_from_bbox(self.figure.bbox)  # type: ignore[no-untyped-call]
        if self._drawing:
            self._drawing.draw_marks(self.renderer)

    def _blit(self, is_hurried: bool = False) -> None:
        if self._drawing and self._backdrop is not None and not self._is_stale:
            self.restore_region(self._backdrop)  # type: ignore[no-untyped-call]
            self._drawing.draw_marks(self.renderer, is_hurried)
            self.update()

    def _point(self, limits: Limits) -> tuple[float, float]:
        (left, right), (bottom, top) = limits
        marks = self.axes.lines if self.axes else ()
        for x, y in (np.asarray(m.get_xydata())[0] for m in marks if m.get_gid() == "point"):
            if left <= x <= right and bottom <= y <= top:
                return float(x), float(y)
        return (left + right) / 2, (bottom + top) / 2

    def _pan(self, across: float, up: float) -> None:
        if self.zoom_limits:
            (left, right), (bottom, top) = self.zoom_limits
            self.set_limits(((left + across, right + across), (bottom + up, top + up)))

    def _place(self, event: MouseEvent) -> tuple[float, float]:
        """The place is held to the plot's edge, so that a drag may stray outside."""
        assert self.axes
        box = self.axes.bbox
        pixel = min(max(event.x, box.x0), box.x1), min(max(event.y, box.y0), box.y1)
        x, y = self.axes.transData.inverted().transform(pixel)
        return float(x), float(y)

    def _target(self, event: MouseEvent) -> Pointed | None:
        if self._shown is None or self.axes is None:
            return None
        self._pointer = self._pointer or Pointer(*self._shown, self.axes)
        return self._pointer.target(*self._place(event))

    def _press(self, event: Event) -> None:
        assert isinstance(event, MouseEvent)
        if event.inaxes is not self.axes or self.axes is None:
            return
        if event.button == MouseButton.MIDDLE or "shift" in event.modifiers:
            self._grip = self._place(event)
        elif event.button == MouseButton.LEFT and (target := self._target(event)):
            # A click on a class changes the plot, so only a threshold can be dragged on.
            self._drag = None if target.threshold is None and target.found is None else object()
            self.pointed.emit(target, self._drag)

    def _move(self, event: Event) -> None:
        assert isinstance(event, MouseEvent)
        if self._grip:
            x, y = self._place(event)
            self._pan(self._grip[0] - x, self._grip[1] - y)
            return
        target = self._target(event) if self._drag or event.inaxes else None
        if target and self._drag:
            self.pointed.emit(target, self._drag)
        self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(target)

    def _release(self, _: Event) -> None:
        self._drag = self._grip = None
        self._settling.start()


def _span(limits: tuple[float, float]) -> float:
    return limits[1] - limits[0]
