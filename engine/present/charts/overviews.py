"""The heat map of the classes and the forest plot of the groups."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.layout import Arrangement
from engine.stats.confusions import top_confusions
from engine.stats.records import MatrixMetric
from engine.studies.groups import Group
from engine.text import Figure, Message, Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELLED_CLASSES = 25
_COUNTED_CLASSES = 12
_VISIBLE_CELLS, _MARKED_CELLS = 80, 200
_FOREST_ROWS = 20


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _heat_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    matrix = evaluation.all_classes
    view = Arrangement.of(matrix, evaluation.positive if matrix.size == 2 else None, scene.layout)
    shares = matrix.counts / np.maximum(matrix.row_totals, 1)[:, None]
    shares = (shares.T if view.transposed else shares)[np.ix_(view.order, view.order)]
    ink = np.where(
        np.eye(matrix.size, dtype=bool)[..., None], _rgb(palette.main), _rgb(palette.mark)
    )
    # The root keeps a few errors in a large class visible.
    strength = 0.85 * np.sqrt(shares, dtype=np.float32)[..., None]
    image = (strength * ink + (1 - strength) * _rgb(palette.paper)).astype(np.uint8)
    axes.imshow(
        image, aspect="auto", interpolation="nearest" if matrix.size <= 200 else "antialiased"
    )
    rows, columns = view.titles
    parts.label_axes(axes, scene, columns, rows, "")
    axes.set(xlim=(-0.5, matrix.size - 0.5), ylim=(matrix.size - 0.5, -0.5))
    axes.grid(False)
    ticks = range(0, matrix.size, -(-matrix.size // _LABELLED_CLASSES))
    labels = [shorten(view.labels[place], 14) for place in ticks]
    slanted = max(map(len, labels)) * len(labels) > 50
    size = 8 if len(labels) <= 15 else 6.5
    axes.set_xticks(
        ticks,
        labels,
        fontsize=size,
        rotation=45 * slanted,
        ha="right" if slanted else "center",
        rotation_mode="anchor",
    )
    axes.set_yticks(ticks, labels, fontsize=size)
    if matrix.size <= _COUNTED_CLASSES:
        for row, column in zip(*np.nonzero(shares), strict=True):
            count = view.count(row, column)
            colour = palette.paper if shares[row, column] > 0.6 else palette.ink
            text = f"{count:,}" if count < 10**6 else f"{count:.1e}"
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                fontsize=7.5,
                color=colour,
                clip_on=True,
            )
    if matrix.size <= _VISIBLE_CELLS:
        return []
    # Cells this small vanish, so the worst confusions get a mark that does not.
    worst = np.array([each[:2] for each in top_confusions(matrix, _MARKED_CELLS)]).reshape(-1, 2)
    down, across = worst.T[::-1] if view.transposed else worst.T
    return [parts.dot("worst", across, down, msg("Top confusions"), palette.mark, "s", 3)]


def _lacks_groups(scene: Scene) -> Message | None:
    if scene.groups is None:
        return msg("This plot needs groups. Choose a column on the Groups tab.")
    return None


def _forest_metric(scene: Scene) -> MatrixMetric:
    assert scene.groups
    by_id = {metric.id: metric for metric in scene.groups.metrics}
    return by_id.get(scene.group_metric, scene.groups.metrics[0])


def _forest_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    assert scene.groups
    metric, palette = _forest_metric(scene), scene.palette

    def value(group: Group) -> float:
        found = group.estimates[metric.id].value
        return np.nan if found is None else found

    groups = list(scene.groups.groups)
    if len(groups) > _FOREST_ROWS:
        groups = sorted(groups, key=lambda group: np.nan_to_num(value(group), nan=2))[:_FOREST_ROWS]
    estimates = [group.estimates[metric.id] for group in groups]
    limits = np.array([[e.low, e.high] for e in estimates], dtype=float)
    axes.hlines(range(len(groups)), limits[:, 0], limits[:, 1], color=palette.main, linewidth=1.3)
    parts.label_axes(axes, scene, metric.name, shorten(scene.groups.column, 30), "x")
    axes.set_yticks(range(len(groups)), [shorten(group.name, 18) for group in groups])
    axes.set_ylim(len(groups) - 0.5, -0.5)
    lowest = np.fmin.reduce([*limits[:, 0], *map(value, groups)], initial=0.95)
    axes.set_xlim(lowest - (1 - lowest) / 20, 1 + (1 - lowest) / 50)
    kinds: tuple[tuple[Message, str, str, Callable[[Group], bool]], ...] = (
        (msg("Does significantly worse"), palette.mark, "X", lambda g: g.does_worse),
        (msg("Small group"), palette.muted, "v", lambda g: g.small and not g.does_worse),
        (msg("Group"), palette.main, "o", lambda g: not (g.small or g.does_worse)),
    )
    lines = [
        parts.dot("groups", [value(groups[row]) for row in rows], rows, label, colour, marker, 7)
        for label, colour, marker, is_kind in kinds
        if (rows := [row for row, group in enumerate(groups) if is_kind(group)])
    ]
    evaluation = scene.evaluation
    if evaluation.project.group is None and metric in evaluation.metrics:
        overall, ends = evaluation.estimator.value(metric), [-0.5, len(groups)]
        lines.append(
            parts.guide("overall", scene, np.full(2, overall, float), ends, msg("All groups"))
        )
    return lines


def _forest_caption(scene: Scene) -> Text:
    assert scene.groups
    if len(scene.groups.groups) > _FOREST_ROWS:
        return msg("The {n} lowest of {all} groups.", n=_FOREST_ROWS, all=len(scene.groups.groups))
    return msg(
        "{level} interval", level=Figure(scene.evaluation.project.intervals.level, "percent")
    )


HEAT_MAP = Chart(
    id="heat_map",
    title=msg("Heat map"),
    lacks=lambda _: None,
    backdrop=_heat_backdrop,
    depends_on=lambda scene: scene.evaluation.all_classes.counts.tobytes(),
    caption=lambda _: msg(
        "The shade is a cell’s share of its actual class; the diagonal is correct."
    ),
)
FOREST = Chart(
    id="groups",
    title=msg("Groups"),
    lacks=_lacks_groups,
    backdrop=_forest_backdrop,
    depends_on=lambda scene: (scene.groups and scene.groups.groups, scene.group_metric),
    caption=_forest_caption,
)
