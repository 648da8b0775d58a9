"""Each class against the rest: as points, and as curves."""

from typing import TYPE_CHECKING

import numpy as np

from engine.data.matrix import Array, Matrix
from engine.present.charts import parts
from engine.present.charts.scene import Chart, Limits, Line, Scene
from engine.project.evaluation import Evaluation
from engine.stats.metrics.two_class import F1, PRECISION, RECALL
from engine.text import Message, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NAMED_CLASSES = 12


def _others(scene: Scene) -> list[tuple[str, Matrix]]:
    return [
        (scene.words(each.name), each.matrix)
        for each in scene.overlays
        if each.matrix and each.positive is None
    ]


def frame(scene: Scene) -> Limits:
    """A good model's classes would otherwise be one blot in the corner."""
    matrices = [scene.evaluation.matrix, *(matrix for _, matrix in _others(scene))]
    values = [parts.values(m, each.per_class) for each in matrices for m in (RECALL, PRECISION)]
    lowest = float(np.fmin.reduce(np.concatenate(values), initial=1))
    span = next((span for span in (0.025, 0.05, 0.1, 0.2, 0.3, 0.5) if 1 - lowest < 0.9 * span), 1)
    return parts.padded(1 - span, 1), parts.padded(1 - span, 1)


def class_points(scene: Scene) -> list[Line]:
    evaluation, palette, others = scene.evaluation, scene.palette, _others(scene)
    recall, precision = evaluation.class_values(RECALL), evaluation.class_values(PRECISION)
    size = 8 if evaluation.matrix.size <= 20 else 4
    is_known = np.isfinite(recall + precision)
    weakest = [i for i in np.argsort(evaluation.class_values(F1)) if is_known[i]][:NAMED_CLASSES]
    # In the order of the classes, the labels stay the same from one keystroke to the next.
    lines = [
        parts.dot("name", recall[i], precision[i], _name(evaluation, i), palette.ink, size=0)
        for i in sorted(weakest)
    ]
    own = scene.name(parts.LABEL_LENGTH) if others else None
    lines.append(parts.dot("classes", recall, precision, own, palette.main, size=size))
    for index, (name, matrix) in enumerate(others):
        places: list[Array] = [parts.values(m, matrix.per_class) for m in (RECALL, PRECISION)]
        label, shape = shorten(name, parts.LABEL_LENGTH), "Ds^v"[index % 4]
        colour, hollow = palette.other(index), {"markerfacecolor": "none"}
        lines.append(
            parts.dot("other", places[0], places[1], label, colour, shape, size - 2, **hollow)
        )
    return lines


def _name(evaluation: Evaluation, index: int) -> str:
    return shorten(evaluation.all_classes.labels[index], 16)


def _lacks_curves(scene: Scene) -> Message | None:
    if scene.class_curves:
        return None
    predictions = scene.evaluation.predictions
    if scene.class_curves is None and predictions and predictions.model.scores:
        return msg("Calculating…")
    return msg("This plot needs a score for each class, for every case.")


def _curves_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    """The curves come weakest first. Those get a colour and a name."""
    parts.label_axes(axes, scene, RECALL.name, PRECISION.name)
    palette, lines = scene.palette, []
    colours = palette.mark, *palette.others
    for rank, (index, counts) in enumerate(scene.class_curves or ()):
        x, y = parts.recall_precision(counts)
        if rank < len(colours):
            look = {"color": colours[rank], "linestyle": ("-", *parts.DASHES)[rank], "zorder": 3}
            name = _name(
                scene.evaluation.without_what_if, index
            )  # A what-if may have other classes.
            lines.append(Line("curve", x, y, name, along=0.3 + 0.1 * rank, **look))
        else:
            lines.append(Line("curve", x, y, color=palette.main, alpha=0.45, linewidth=1))
    worst = min(np.fmax.reduce(np.minimum(line.x, line.y)) for line in lines)
    limits = parts.padded(next((1 - s for s in (0.05, 0.1, 0.2, 0.5) if 3 * (1 - worst) < s), 0), 1)
    axes.set(xlim=limits, ylim=limits)
    return lines


CLASS_CURVES = Chart(
    id="class_curves",
    title=msg("Each class’s curve"),
    lacks=_lacks_curves,
    backdrop=_curves_backdrop,
    depends_on=lambda scene: id(scene.class_curves),
    caption=lambda _: msg(
        "Each line is one class against the rest, at every threshold. The weakest are named."
    ),
)
