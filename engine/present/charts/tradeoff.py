"""Precision against recall, and the ROC plot."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from engine.data.matrix import Array, Counts, Matrix
from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Projection, Scene, lacks_positive
from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.plot_lines import iso_f, reachable
from engine.stats.records import MatrixMetric
from engine.stats.score_metrics import AVERAGE_PRECISION, ROC_AUC
from engine.stats.two_class import F1, PRECISION, RECALL
from engine.text import Figure, Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FPR = MATRIX_METRICS["fpr"]
_LEVELS = (0.2, 0.4, 0.6, 0.8, 0.9)
_NAMED_CLASSES = 5


def _recall_precision(counts: Counts) -> tuple[Array, Array]:
    recall, precision = parts.values(RECALL, counts), parts.values(PRECISION, counts)
    if precision.ndim and len(precision) > 1 and np.isnan(precision[0]):
        precision[0] = precision[1]  # The first step reaches back to recall 0.
    return recall, precision


def _roc_point(counts: Counts) -> tuple[Array, Array]:
    return parts.values(FPR, counts), parts.values(RECALL, counts)


def _iso_lines(axes: "Axes", scene: Scene) -> list[Line]:
    beta = scene.evaluation.project.stakes.beta
    lines: list[Line] = []
    low, high = axes.get_ylim()
    span = (high - low) / 1.05
    for level in (1 - span * (1 - each) for each in _LEVELS):
        label = None if lines else msg("Equal F{beta}", beta=Figure(beta, "exact"))
        recall, precision = iso_f(level, beta)
        lines.append(
            Line(
                "iso_f",
                recall,
                precision,
                label,
                color=scene.palette.muted,
                alpha=0.35,
                linewidth=0.8,
                zorder=1,
            )
        )
        # Each is named over the end at which the lines lie furthest apart.
        is_above = beta >= 1
        axes.annotate(
            f"{level:.4g}",
            (recall[-1], 1.0) if is_above else (1.0, precision[0]),
            (0, 2),
            textcoords="offset points",
            ha="center" if is_above else "right",
            va="bottom",
            color=scene.palette.muted,
            fontsize=7,
        )
    return lines


def _frame_classes(axes: "Axes", matrices: list[Matrix]) -> float:
    """A good model's classes would otherwise be one blot in the corner. Returns the span shown."""
    values = [parts.values(m, each.per_class) for each in matrices for m in (RECALL, PRECISION)]
    lowest = float(np.fmin.reduce(np.concatenate(values), initial=1))
    span = next(
        (span for span in (0.025, 0.05, 0.1, 0.2, 0.3, 0.5) if 1 - lowest < 0.9 * span), 1.0
    )
    limits = 1 - 1.02 * span, 1 + 0.03 * span
    axes.set(xlim=limits, ylim=limits)
    return span


def _name_weakest(axes: "Axes", scene: Scene, recall: Array, precision: Array, span: float) -> None:
    """Each name has a line of its own, clear of the points, with a leader to its class."""
    evaluation, gap = scene.evaluation, 0.075 * span
    is_drawn = np.isfinite(recall + precision)
    weakest = [index for index in np.argsort(evaluation.class_values(F1)) if is_drawn[index]]
    named = sorted(weakest[:_NAMED_CLASSES], key=lambda index: -precision[index])
    height = np.inf
    for above, index in enumerate(named):
        x, y = float(recall[index]), float(precision[index])
        height = max(min(y, height - gap), 1 - span + gap * (len(named) - above - 1))
        name = shorten(evaluation.matrix.labels[index], 16)
        room = (0.08 + 0.025 * (len(name) if name.isascii() else 2 * len(name))) * span
        side = -1 if x > room + 0.2 * span else 1
        is_near = (abs(precision - height) < gap) & (abs(recall - x) < 0.2 * span)
        edge = side * (side * np.append(recall[is_near], x)).max()
        if side < 0:
            axes.set_xlim(left=min(axes.get_xlim()[0], edge - room))
        axes.annotate(
            name,
            (x, y),
            (edge + side * 0.05 * span, height),
            ha="right" if side < 0 else "left",
            va="center",
            color=scene.palette.ink,
            bbox={"color": scene.palette.paper, "alpha": 0.85, "pad": 1},
            arrowprops={"arrowstyle": "-", "color": scene.palette.muted, "linewidth": 0.6},
            in_layout=False,
            zorder=6,
        )


def _class_points(axes: "Axes", scene: Scene) -> list[Line]:
    evaluation = scene.evaluation
    recall, precision = evaluation.class_values(RECALL), evaluation.class_values(PRECISION)
    others = [
        (scene.words(each.name), each.matrix)
        for each in scene.overlays
        if each.matrix and each.positive is None
    ]
    span = _frame_classes(axes, [evaluation.matrix, *(matrix for _, matrix in others)])
    _name_weakest(axes, scene, recall, precision, span)
    size = 7 if evaluation.matrix.size <= 20 else 4
    lines = [
        parts.dot(
            "classes",
            recall,
            precision,
            shorten(evaluation.model_name, parts.LABEL_LENGTH)
            if evaluation.rivals
            else msg("Each class"),
            scene.palette.main,
            size=size,
            alpha=0.8,
        )
    ]
    for index, (name, matrix) in enumerate(others):
        recall, precision = (parts.values(m, matrix.per_class) for m in (RECALL, PRECISION))
        lines.append(
            parts.dot(
                "other",
                recall,
                precision,
                shorten(name, parts.LABEL_LENGTH),
                scene.palette.other(index),
                "Ds^v"[index % 4],
                size - 1,
                markerfacecolor="none",
            )
        )
    return lines


def _tradeoff_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, RECALL.name, PRECISION.name)
    if scene.evaluation.positive is None:
        lines = _class_points(axes, scene)
    else:
        lines = parts.curves(scene, _recall_precision, drawstyle="steps-pre")
        lines += parts.other_points(scene, _recall_precision)
    return lines + (_iso_lines(axes, scene) if "iso_f" in scene.layers else [])


def _point_marks(
    scene: Scene, project: Projection, across: MatrixMetric, up: MatrixMetric
) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    marks = [parts.current_point(scene, project)]
    if "uncertainty" in scene.layers:
        x, y = evaluation.estimate(across), evaluation.estimate(up)
        xs = np.array([x.low, x.high, None, x.value, x.value], dtype=float)
        ys = np.array([y.value, y.value, None, y.low, y.high], dtype=float)
        level = Figure(evaluation.project.intervals.level, "percent")
        label = msg("{level} interval", level=level)
        marks.append(
            Line("uncertainty", xs, ys, label, color=palette.mark, linewidth=1.3, zorder=4)
        )
    if evaluation.curve is None or "reach" in scene.layers:
        colour = palette.main if evaluation.curve is None else palette.mark
        label = msg("If some predictions\nwere changed at random")
        marks.append(
            Line(
                "reach",
                *project(reachable(scene.counts)),
                label,
                color=colour,
                linestyle="--",
                linewidth=1.4,
            )
        )
    return marks


def _tradeoff_marks(scene: Scene) -> list[Line]:
    if scene.evaluation.positive is None:
        return []
    marks = _point_marks(scene, _recall_precision, RECALL, PRECISION)
    if "no_skill" in scene.layers:
        level = float(parts.values(MATRIX_METRICS["prevalence"], scene.counts))
        marks.append(parts.guide("no_skill", scene, [0, 1], [level, level], msg("No skill")))
    return marks


def _tradeoff_caption(scene: Scene) -> Text:
    if scene.evaluation.positive is None:
        return msg("One point a class, each against the rest. The weakest are named.")
    if scene.evaluation.curve is None:
        return msg("One matrix is one point. A real curve needs a score for each case.")
    return parts.area_caption(scene, AVERAGE_PRECISION)


def _classes_shown(scene: Scene) -> Hashable:
    return scene.evaluation.matrix.counts.tobytes() if scene.evaluation.positive is None else None


def _roc_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, FPR.name, RECALL.name)
    lines = [*parts.curves(scene, _roc_point), *parts.other_points(scene, _roc_point)]
    if "no_skill" in scene.layers:
        lines.append(parts.guide("no_skill", scene, [0, 1], [0, 1], msg("No skill")))
    return lines


TRADEOFF = Chart(
    id="tradeoff",
    title=msg("Trade-off"),
    lacks=lambda _: None,
    backdrop=_tradeoff_backdrop,
    marks=_tradeoff_marks,
    depends_on=_classes_shown,
    caption=_tradeoff_caption,
    projection=_recall_precision,
)
ROC = Chart(
    id="roc",
    title=msg("ROC"),
    lacks=lacks_positive,
    backdrop=_roc_backdrop,
    marks=lambda scene: _point_marks(scene, _roc_point, FPR, RECALL),
    caption=lambda scene: parts.area_caption(scene, ROC_AUC),
    projection=_roc_point,
)
