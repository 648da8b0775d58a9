"""What lies under the pointer on a plot."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from engine.data.matrix import Array, Counts, amount
from engine.present.charts import parts
from engine.present.charts.by_score import tidy_score
from engine.present.charts.scene import Chart, Scene
from engine.present.layout import Arrangement
from engine.stats.metrics.two_class import PRECISION, RECALL
from engine.stats.thresholds.binormal import BinormalCurve
from engine.stats.thresholds.confidence import answered_and_right
from engine.text import Figure, Message, Text, msg

_REACH_PIXELS, _BINORMAL_POINTS, _DETAIL = 12, 1500, 400


@dataclass(frozen=True)
class Pointed:
    readout: Message
    threshold: float | None = None
    found: int | None = None  # On the likely curve.
    studied: int | None = None
    cell: tuple[int, int] | None = None


class Pointer:
    """It serves one drawing of one chart, and keeps that drawing's points."""

    def __init__(self, chart: Chart, scene: Scene, axes: Axes) -> None:
        self._chart, self._scene, self._axes = chart, scene, axes
        self._outline: tuple[Array, tuple[Array, Array]] | None = None

    def target(self, x: float, y: float) -> Pointed | None:
        """Returns what stands at a place in the plot's own units."""
        chart, scene = self._chart, self._scene
        if chart.id == "heat_map":
            return self._cell(round(y), round(x))
        is_confidence = scene.evaluation.confidence_curve and chart.id in (
            "answered",
            "calibration",
        )
        if scene.evaluation.positive is None and not is_confidence:
            return self._class(x, y) if chart.id == "tradeoff" else None
        if scene.evaluation.rule_curve is None:
            binormal_curve = (
                None if scene.evaluation.against_rest else scene.evaluation.binormal_curve
            )
            return self._along(binormal_curve, x, y) if binormal_curve else None
        if chart.score_at:
            left, right = self._axes.get_xlim()
            return self._at_threshold(tidy_score(chart.score_at(scene, x), right - left))
        if chart.projection is None:
            return None
        if self._outline is None:
            points = scene.curve.outline(_DETAIL)
            self._outline = points, chart.projection(scene.curve.counts(points))
        points, places = self._outline
        nearest = int(points[self._distances(*places, x, y).argmin()])
        return self._at_threshold(scene.curve.shortest_threshold(nearest))

    def _along(self, binormal_curve: BinormalCurve, x: float, y: float) -> Pointed | None:
        if self._chart.score_at:
            found = binormal_curve.found_at(float(binormal_curve.places[-1]) * (1 - 2 * x))
        elif self._chart.projection:
            if self._outline is None:
                points = binormal_curve.candidates(_BINORMAL_POINTS)
                self._outline = points, self._chart.projection(binormal_curve.expected(points))
            points, places = self._outline
            found = int(points[self._distances(*places, x, y).argmin()])
        else:
            return None
        return Pointed(_readout(msg("Estimated here"), binormal_curve.at(found)), found=found)

    def _distances(self, xs: Array, ys: Array, x: float, y: float) -> Array:
        """They are squared, in pixels."""
        axes = self._axes
        across, up = axes.bbox.width / axes.viewLim.width, axes.bbox.height / axes.viewLim.height
        return np.asarray(np.fmin(((xs - x) * across) ** 2 + ((ys - y) * up) ** 2, np.inf))

    def _at_threshold(self, threshold: float) -> Pointed:
        curve = self._scene.curve
        place = msg("Threshold {threshold}", threshold=Figure(threshold, "exact"))
        if self._scene.evaluation.positive is None:
            answered, right = map(float, answered_and_right(curve.counts_at(threshold)))
            said = msg("{answered} of the cases would be answered, at an accuracy of {accuracy}.")
            accuracy = Figure(None if np.isnan(right) else right, "answered")
            return Pointed(
                said.fill(answered=Figure(answered, "answered"), accuracy=accuracy), threshold
            )
        return Pointed(_readout(place, curve.counts_at(threshold)), threshold)

    def _class(self, x: float, y: float) -> Pointed | None:
        evaluation = self._scene.evaluation
        recall, precision = map(evaluation.class_values, (RECALL, PRECISION))
        distances = self._distances(recall, precision, x, y)
        index = int(distances.argmin())
        if distances[index] > _REACH_PIXELS**2:
            return None
        matrix = evaluation.matrix
        return Pointed(_readout(matrix.labels[index], matrix.against_rest(index)), studied=index)

    def _cell(self, down: int, across: int) -> Pointed | None:
        evaluation = self._scene.evaluation
        matrix = evaluation.all_classes
        if not (0 <= down < matrix.size and 0 <= across < matrix.size):
            return None
        positive = evaluation.positive if matrix.size == 2 else None
        actual, predicted = Arrangement.of(matrix, positive, self._scene.layout).cell(down, across)
        readout = msg(
            "{actual}→{predicted} ({n} {n:case|cases})",
            actual=matrix.labels[actual],
            predicted=matrix.labels[predicted],
            n=amount(matrix.counts[actual, predicted]),
        )
        return Pointed(readout, cell=None if evaluation.against_rest else (actual, predicted))


def _readout(place: Text, counts: Counts) -> Message:
    precision, recall = (float(parts.values(metric, counts)) for metric in (PRECISION, RECALL))
    return msg(
        "{place}: precision {precision}, recall {recall}",
        place=place,
        precision=Figure(None if np.isnan(precision) else precision),
        recall=Figure(None if np.isnan(recall) else recall),
    )
