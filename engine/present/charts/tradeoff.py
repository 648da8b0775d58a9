"""Precision against recall, and the ROC plot."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.matrix import Array, Counts
from engine.present.charts import many_classes, parts
from engine.present.charts.scene import Area, Chart, Limits, Line, Projection, Scene, lacks_positive
from engine.present.charts.target_lines import target_lines
from engine.present.charts.undecided import undecided_points
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.plot_lines import iso_f, reachable
from engine.stats.metrics.records import MatrixMetric
from engine.stats.metrics.scores import AVERAGE_PRECISION, ROC_AUC
from engine.stats.metrics.two_class import F1, FBETA, PRECISION, RECALL
from engine.stats.thresholds.search import Aim, Goal
from engine.text import Figure, Text, msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FPR, PREVALENCE = MATRIX_METRICS["fpr"], MATRIX_METRICS["prevalence"]
GUESSING = msg("Guessing")
_LEVELS = (0.4, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)
_CLOSE_UPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_ESTIMATED = msg("The dashed curve is an estimate that assumes bell-shaped scores of equal spread.")


def _roc_point(counts: Counts) -> tuple[Array, Array]:
    return parts.values(FPR, counts), parts.values(RECALL, counts)


def _iso_lines(axes: "Axes", scene: Scene) -> list[Line]:
    """Each is named where it meets the right edge."""
    beta, palette = scene.evaluation.project.error_costs.beta, scene.palette
    low, high = axes.get_ylim()
    lines: list[Line] = []
    height = low - 0.17 * (high - low)
    for level in _LEVELS:
        recall, precision = iso_f(level, beta)
        if height + 0.2 * (high - low) < precision[0] < high and len(lines) < 3:
            height = precision[0]
            lines.append(
                Line("iso_f", recall, precision, color=palette.muted, alpha=0.3, linewidth=0.8)
            )
            name, edge = f"F{beta:g} = {level:g}", axes.get_yaxis_transform()
            axes.annotate(
                name,
                (1, height),
                (2, 0),
                edge,
                "offset points",
                va="center",
                color=palette.muted,
                size="small",
                annotation_clip=True,
            )
    return lines


def _tradeoff_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    if scene.evaluation.positive is None:
        parts.label_axes(axes, scene, RECALL.name, PRECISION.name)
        lines = []
    else:
        parts.label_axes(axes, scene, RECALL, PRECISION)
        lines = parts.curves(scene, parts.recall_precision, drawstyle="steps-pre")
        lines += parts.other_points(scene, parts.recall_precision)
        lines += [*_best_on_curve(scene), *target_lines(scene, RECALL, PRECISION)]
    across, up = _tradeoff_frame(scene)
    axes.set(xlim=across, ylim=up)
    return lines + (_iso_lines(axes, scene) if "iso_f" in scene.layers else [])


def _best_mark(scene: Scene, counts: Counts) -> Line:
    label = msg("Best F{beta}", beta=Figure(scene.evaluation.project.error_costs.beta, "exact"))
    place = parts.recall_precision(counts)
    return parts.dot("best", *place, label, scene.palette.ink, "D", 11, markerfacecolor="none")


def _best_on_curve(scene: Scene) -> list[Line]:
    curve = scene.evaluation.curve
    if curve is None or not curve.positives or "best" not in scene.layers:
        return []
    drawn = parts.outline(scene, curve)
    best = np.nanargmax(parts.values(FBETA, drawn, scene.evaluation.project.error_costs.beta))
    return [_best_mark(scene, Counts(*(column[best] for column in drawn)))]


def _likely_marks(scene: Scene, project: Projection) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    if (binormal_curve := evaluation.binormal_curve) is None:
        return []
    dashed: dict[str, Any] = {
        "color": palette.main,
        "linestyle": (0, (4, 2)),
        "linewidth": 2,
        "zorder": 3,
    }
    is_own = evaluation.counts == binormal_curve.own
    label = msg("Estimate for other thresholds")
    marks = [Line("likely", *project(binormal_curve.whole_line()), label, along=0.3, **dashed)]
    if "uncertainty" in scene.layers and not evaluation.is_clustered:
        reach = evaluation.project.intervals.z * binormal_curve.error
        upper, lower = (
            np.array(project(binormal_curve.whole_line(shift))) for shift in (reach, -reach)
        )
        x, y = np.hstack([upper, lower[:, ::-1]])
        marks.append(Area("band", x, y, color=palette.vivid[0], alpha=0.12, linewidth=0, zorder=2))
        level = Figure(evaluation.project.intervals.level, "percent")
        label = msg("How far off it may be ({level})", level=level)
        marks.append(
            Line("edge", lower[0], lower[1], label, color=palette.muted, alpha=0.3, linewidth=0.5)
        )
    if not is_own:
        marks.append(parts.dot("own", *project(binormal_curve.own), scene.own_counts, palette.mark))
    return marks


def _point_marks(
    scene: Scene, project: Projection, across: MatrixMetric, up: MatrixMetric
) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    if evaluation.band or evaluation.has_undecided:
        return undecided_points(scene, project)
    marks = [parts.current_point(scene, project), *_likely_marks(scene, project)]
    if "uncertainty" in scene.layers and evaluation.binormal_curve is None:
        x, y = evaluation.estimate(across), evaluation.estimate(up)
        xs = np.array([x.low, x.high, None, x.value, x.value], dtype=float)
        ys = np.array([y.value, y.value, None, y.low, y.high], dtype=float)
        marks.append(Line("uncertainty", xs, ys, color=palette.mark, linewidth=1.3, zorder=4))
    if "reach" in scene.layers:
        label, place = msg("If some calls were changed at random"), project(reachable(scene.counts))
        marks.append(Line("reach", *place, label, color=palette.mark, linestyle=(0, (1, 1))))
    return marks


def _tradeoff_marks(scene: Scene) -> list[Line]:
    evaluation = scene.evaluation
    if evaluation.positive is None:
        return many_classes.class_points(scene)
    marks = _point_marks(scene, parts.recall_precision, RECALL, PRECISION)
    if evaluation.binormal_curve and "best" in scene.layers:
        best = evaluation.binormal_curve.best(evaluation.search(Goal(Aim.FBETA)), most=200)
        marks.append(_best_mark(scene, evaluation.binormal_curve.at(best or 0)))
    if "no_skill" in scene.layers:
        level = float(parts.values(PREVALENCE, scene.counts))
        marks.append(parts.guide("no_skill", scene, [0, 1], [level, level], GUESSING, along=0))
    return marks


def _anchors(scene: Scene) -> list[Counts]:
    """Returns the points that the plot is about. None of them moves in a drag."""
    evaluation = scene.evaluation
    anchors = [
        each.matrix.against_rest(each.positive)
        for each in scene.overlays
        if each.matrix and each.positive is not None
    ]
    for curve in (evaluation.curve, *(curve for _, curve in scene.rivals())):
        if curve is not None and curve.positives:
            drawn = curve.counts(curve.outline(50))
            balanced = np.nanargmax(parts.values(F1, drawn))
            anchors.append(Counts(*(column[balanced] for column in drawn)))
    if evaluation.curve is None:
        anchors.append(evaluation.binormal_curve.own if evaluation.binormal_curve else scene.counts)
    return anchors


def _close_up(scene: Scene, first: MatrixMetric, second: MatrixMetric) -> float | None:
    """Returns how much of the best corner to show, where all that matters lies in it."""

    def gap(counts: Counts) -> float:
        worst = min(float(parts.values(metric, counts)) for metric in (first, second))
        return 1 if math.isnan(worst) else 1 - worst

    # With few cases the next mistake would be far away.
    needed = 3.5 * max([*map(gap, _anchors(scene)), 2 / max(scene.counts.tp + scene.counts.fn, 1)])
    span = next((span for span in _CLOSE_UPS if span >= needed), None)
    return span if span and gap(scene.evaluation.zones.as_wrong()) < span else None


def _tradeoff_frame(scene: Scene) -> Limits:
    if scene.evaluation.positive is None:
        return many_classes.frame(scene)
    if span := _close_up(scene, RECALL, PRECISION):
        return parts.padded(1 - span, 1), parts.padded(1 - span, 1)
    points = scene.counts, *_anchors(scene), scene.evaluation.zones.as_wrong()
    heights = [
        parts.values(PREVALENCE, scene.counts),
        *(parts.values(PRECISION, c) for c in points),
    ]
    lowest = float(np.fmin.reduce(heights)) if sum(scene.counts) else 0
    if (
        binormal_curve := scene.evaluation.binormal_curve
    ) and binormal_curve.separation < 2 * binormal_curve.error:
        lowest = 0  # Its band may lie under the level of guessing.
    return parts.padded(0, 1), parts.padded(min(max(math.floor(5 * lowest - 0.1) / 5, 0), 0.6), 1)


def _roc_frame(scene: Scene) -> Limits:
    span = _close_up(scene, RECALL, MATRIX_METRICS["specificity"]) or 1
    return parts.padded(0, span), parts.padded(1 - span, 1)


def _tradeoff_caption(scene: Scene) -> Text:
    if scene.evaluation.positive is None:
        if scene.evaluation.matrix.size <= many_classes.NAMED_CLASSES:
            return msg("Each point is one class against the rest.")
        return msg("Each point is one class against the rest. The weakest are named.")
    return (
        _ESTIMATED
        if scene.evaluation.binormal_curve
        else parts.area_caption(scene, AVERAGE_PRECISION)
    )


def _roc_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, FPR, RECALL)
    across, up = _roc_frame(scene)
    axes.set(xlim=across, ylim=up)
    lines = [*parts.curves(scene, _roc_point), *parts.other_points(scene, _roc_point)]
    lines += target_lines(scene, FPR, RECALL)
    if "no_skill" in scene.layers:
        lines.append(parts.guide("no_skill", scene, [0, 1], [0, 1], GUESSING))
    return lines


TRADEOFF = Chart(
    id="tradeoff",
    title=msg("Precision and recall"),
    lacks=lambda _: None,
    backdrop=_tradeoff_backdrop,
    marks=_tradeoff_marks,
    frame=_tradeoff_frame,
    caption=_tradeoff_caption,
    projection=parts.recall_precision,
)
ROC = Chart(
    id="roc",
    title=msg("ROC"),
    lacks=lacks_positive,
    backdrop=_roc_backdrop,
    marks=lambda scene: _point_marks(scene, _roc_point, FPR, RECALL),
    frame=_roc_frame,
    caption=lambda s: _ESTIMATED if s.evaluation.binormal_curve else parts.area_caption(s, ROC_AUC),
    projection=_roc_point,
)
