"""The two classes along the score, with the threshold between them. It can be dragged.

Real scores are two histograms, one above the other. Counts alone get two overlapping bells.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.data.curve import Curve
from engine.data.matrix import CELLS, Array
from engine.present.charts.by_score import tidy_score
from engine.present.dots import captions_of
from engine.present.explanation import cells_used
from engine.stats.metrics.plot_lines import cases_between, histogram
from engine.stats.thresholds.binormal import BinormalCurve
from engine.text import Figure, msg
from gui import theme
from gui.plots.moving import is_upper_nearer, move_along, move_threshold, push_end
from gui.work.session import Session

_Align = Qt.AlignmentFlag
_NAMES, _CAPTION, _AXIS, _BINS, _TAILS = 44, 46, 20, 25, 3.2


@dataclass(frozen=True)
class Outlines:
    x: Array
    heights: tuple[Array, Array]  # Of the positives and the negatives, up to 1.

    @classmethod
    def of_scores(cls, curve: Curve, thresholds: Sequence[float]) -> "Outlines":
        """The bar that a threshold falls in is split, so that no case is on the wrong side."""
        edges, *whole = histogram(curve, _BINS)
        edges = np.sort([*edges, *{each for each in thresholds if edges[0] < each < edges[-1]}])
        # Roots, or the few cases on the wrong side could not be seen.
        first, second = (
            np.sqrt(cases / max(bars.max(), 1)).repeat(2)
            for cases, bars in zip(cases_between(curve, edges), whole, strict=True)
        )
        return cls(edges.repeat(2)[1:-1], (first, second))

    @classmethod
    def of_bells(cls, binormal_curve: BinormalCurve) -> "Outlines":
        """Draws the bells with the positives' mean at 0."""
        means = 0, -binormal_curve.separation
        reach = max(_TAILS, binormal_curve.place_of(binormal_curve.positives))
        x = np.linspace(min(means) - reach, max(means) + reach, 90)
        first, second = (np.exp(-((x - mean) ** 2) / 2) for mean in means)
        return cls(x, (first, second))


class SpreadPicture(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._words = session, session.words
        self._gesture = object()
        self._holds_upper: bool | None = None  # Which end of a grey zone is being dragged.
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def outlines(self) -> Outlines | None:
        evaluation = self._session.evaluation
        if evaluation.curve is not None:
            return Outlines.of_scores(evaluation.curve, self.cuts())
        return Outlines.of_bells(evaluation.binormal_curve) if evaluation.binormal_curve else None

    def cuts(self) -> list[float]:
        """Returns where the lines stand, from left to right."""
        evaluation = self._session.evaluation
        if evaluation.binormal_curve and evaluation.counts:
            return [-evaluation.binormal_curve.place_of(evaluation.counts.tp)]
        if evaluation.band:
            return [evaluation.band.low, evaluation.band.high]
        return [] if evaluation.threshold_shown is None else [evaluation.threshold_shown]

    def paintEvent(self, event: QPaintEvent) -> None:
        evaluation, outlines, colours = self._session.evaluation, self.outlines, theme.current()
        if outlines is None or evaluation.counts is None:
            return
        low, high, width = outlines.x[0], outlines.x[-1], self.width()
        lines = [
            float(np.clip((c - low) / (high - low) * width, 1, width - 1)) for c in self.cuts()
        ]
        texts = list(map(self._words, captions_of(evaluation)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(theme.SMALL))
            boxes, across = self._boxes(), (outlines.x - low) / (high - low) * width
            shapes = [
                _shape(box, across, heights)
                for (box, _), heights in zip(boxes, outlines.heights, strict=True)
            ]
            self._fill(painter, shapes, lines)
            if evaluation.binormal_curve:
                self._name_bells(painter, across, outlines, boxes[0][0].top())
            for side, (box, caption_box) in enumerate(boxes):
                is_dashed = side and evaluation.binormal_curve
                painter.setPen(
                    QPen(
                        QColor(colours.muted),
                        1,
                        Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine,
                    )
                )
                painter.drawPolyline(shapes[side])
                painter.setPen(QPen(QColor(colours.ink), 2))
                painter.drawText(
                    caption_box,
                    _Align.AlignBottom.value | Qt.TextFlag.TextWordWrap.value,
                    texts[side],
                )
                for at in lines:
                    painter.drawLine(QPointF(at, box.top()), QPointF(at, box.bottom() + 3))
            painter.setPen(QColor(colours.muted))
            foot = QRectF(0, box.bottom() + 3, width, _AXIS)
            for end, align in zip(
                self._ends(low, high), (_Align.AlignLeft, _Align.AlignRight), strict=True
            ):
                painter.drawText(foot, align, end)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture, self._holds_upper = object(), None
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        session, outlines = self._session, self.outlines
        if outlines is None or event.buttons() != Qt.MouseButton.LeftButton:
            return
        low, span = float(outlines.x[0]), float(outlines.x[-1] - outlines.x[0])
        place = low + span * min(max(event.position().x() / self.width(), 0), 1)
        if binormal_curve := session.evaluation.binormal_curve:
            move_along(session, binormal_curve.found_at(-place), self._gesture)
        elif band := session.evaluation.band:
            if self._holds_upper is None or band.low == band.high:
                self._holds_upper = is_upper_nearer(band, place)
            push_end(session, self._holds_upper, place, self._gesture)
        else:
            move_threshold(session, tidy_score(place, span), self._gesture)

    def _boxes(self) -> list[tuple[QRectF, QRectF]]:
        """Returns of each class's outline and its caption."""
        width, room = self.width(), self.height() - 2 * _CAPTION - _AXIS - 4
        if self._session.evaluation.binormal_curve:
            shared = QRectF(0, _NAMES, width, min(room - _NAMES, 0.9 * width))
            top = shared.bottom() + _AXIS
            return [
                (shared, QRectF(0, top + side * (_CAPTION - 8), width, _CAPTION - 8))
                for side in (0, 1)
            ]
        tops = 0, _CAPTION + room / 2
        return [
            (QRectF(0, top + _CAPTION, width, room / 2), QRectF(0, top, width, _CAPTION - 4))
            for top in tops
        ]

    def _ends(self, low: float, high: float) -> list[str]:
        if self._session.evaluation.binormal_curve:
            return [self._words(msg("low score")), self._words(msg("high score"))]
        return [self._words(Figure(float(f"{end:.4g}"), "exact")) for end in (low, high)]

    def _name_bells(self, painter: QPainter, across: Array, outlines: Outlines, top: float) -> None:
        """Each name runs outwards from its peak, so that the two never meet."""
        evaluation, peaks = self._session.evaluation, [across[h.argmax()] for h in outlines.heights]
        middle = (peaks[0] + peaks[1]) / 2
        painter.setPen(QColor(theme.current().ink))
        for side, label in enumerate((evaluation.positive_label, evaluation.negative_label)):
            is_right = (peaks[0] >= peaks[1]) != side
            left, right = (middle + 6, self.width()) if is_right else (0, middle - 6)
            name = painter.fontMetrics().elidedText(
                label, Qt.TextElideMode.ElideMiddle, int(right - left)
            )
            align = _Align.AlignLeft if is_right else _Align.AlignRight
            painter.drawText(QRectF(left, top - _AXIS, right - left, _AXIS), align, name)

    def _fill(self, painter: QPainter, shapes: list[QPolygonF], lines: list[float]) -> None:
        """The mistakes come last, so that they show where the bells overlap."""
        colours, curve = theme.current(), self._session.evaluation.curve
        lit = cells_used(self._session.metric) or CELLS
        first, last = min(lines, default=0), max(lines, default=0)
        left, right = (
            QRectF(0, 0, first, self.height()),
            QRectF(last, 0, self.width(), self.height()),
        )
        called, not_called = (left, right) if curve is not None and curve.below else (right, left)
        painter.setPen(Qt.PenStyle.NoPen)
        counts = dict(zip(CELLS, self._session.evaluation.counts or (), strict=True))
        for cell in (cell for cell in ("TN", "TP", "FN", "FP") if counts[cell] or not lines):
            ink, strength = (colours.main, 0.5) if cell[0] == "T" else (colours.mark, 1)
            strength *= 1 if cell in lit else 0.4
            painter.setBrush(
                theme.tint(colours.muted, 0.3) if not lines else theme.tint(ink, strength)
            )
            painter.setClipRect(called if cell[1] == "P" else not_called)
            painter.drawPolygon(shapes[cell in ("FP", "TN")])
        painter.setBrush(theme.tint(colours.muted, 0.45))
        painter.setClipRect(QRectF(first, 0, last - first, self.height()))
        for shape in shapes if last > first else ():
            painter.drawPolygon(shape)
        painter.setClipping(False)


def _shape(box: QRectF, across: Array, heights: Array) -> QPolygonF:
    top = map(QPointF, across.tolist(), (box.bottom() - heights * box.height()).tolist())
    return QPolygonF([box.bottomLeft(), *top, box.bottomRight()])
