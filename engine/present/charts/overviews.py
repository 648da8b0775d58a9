"""The heat map of the classes and the forest plot of the groups."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.present.charts import parts
from engine.present.charts.scene import Chart, Forest, ForestRow, Line, Scene
from engine.present.charts.target_lines import target_lines
from engine.present.charts.trend import (
    Series,
    figures_of,
    interval_caption,
    trend_backdrop,
    value_limits,
)
from engine.present.fields_of_work import field_of_work
from engine.present.layout import Arrangement
from engine.present.palette import contrast
from engine.present.raters import axis_names, raters
from engine.stats.metrics.confusions import top_confusions
from engine.text import Message, Text, msg
from engine.text.figures import format_count
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CLASSES_AN_INCH = 7.5
_COUNTED_CLASSES = 15
_VISIBLE_CELLS, _MARKED_CELLS = 80, 200
_FOREST_ROWS, _NAMES_AN_INCH = 12, 7.5


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _heat_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    matrix = evaluation.all_classes
    positive = evaluation.positive if matrix.size == 2 else None
    view = Arrangement.of(
        matrix, positive, scene.layout, axis_names(evaluation, field_of_work(scene.words))
    )
    shares = matrix.counts / np.maximum(matrix.row_totals, 1)[:, None]
    shares = (shares.T if view.transposed else shares)[np.ix_(view.order, view.order)]
    # The root keeps a few errors in a large class visible.
    strength = np.sqrt(shares, dtype=np.float32)[..., None] * (1 if matrix.size > 3 else 0.4)
    is_right = np.eye(matrix.size, dtype=bool)[..., None]
    pale, full = (
        np.where(is_right, _rgb(right), _rgb(wrong)).astype(np.float32)
        for right, wrong in (palette.vivid, (palette.main, palette.mark))
    )
    ink = pale + strength * (full - pale)
    image = (strength * ink + (1 - strength) * _rgb(palette.paper)).astype(np.uint8)
    axes.imshow(
        image, aspect="auto", interpolation="nearest" if matrix.size <= 200 else "antialiased"
    )
    rows, columns = view.titles
    parts.label_axes(axes, scene, columns, rows, "")
    axes.set(xlim=(-0.5, matrix.size - 0.5), ylim=(matrix.size - 0.5, -0.5))
    axes.grid(False)
    named = max(int(_CLASSES_AN_INCH * axes.figure.bbox.height / axes.figure.dpi), 12)
    ticks = range(0, matrix.size, -(-matrix.size // named))
    room = max(int(3 * axes.figure.bbox.width / axes.figure.dpi), 14)
    labels = [shorten(view.labels[place], room) for place in ticks]
    slanted = max(map(len, labels)) * len(labels) > 8 * axes.figure.bbox.width / axes.figure.dpi
    size = "medium" if len(labels) <= 15 else "small"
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
            colour = max(
                ("#000000", "#ffffff"), key=partial(contrast, f"#{bytes(image[row, column]).hex()}")
            )
            text = format_count(count) if count < 10**6 else f"{count:.1e}"
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                fontsize="xx-large" if matrix.size <= 3 else "medium",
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
    if scene.forest is None:
        return msg("This plot needs groups. Choose a column on the Groups page.")
    return None


def _forest_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    assert scene.forest
    forest, palette = scene.forest, scene.palette
    if isinstance(forest, Series):
        return trend_backdrop(axes, scene)
    rows, (low, value, high) = forest.rows[:_FOREST_ROWS], figures_of(forest, _FOREST_ROWS)
    axes.hlines(range(len(rows)), low, high, color=palette.main, linewidth=2)
    title, shares = shorten(scene.words(forest.title), 30), "x" * (forest.metric.scale == "share")
    parts.label_axes(axes, scene, forest.metric.name, title, shares)
    # Names that would overlap are thinned: the table has them all.
    room = max(int((axes.figure.bbox.height / axes.figure.dpi - 0.6) * _NAMES_AN_INCH), 1)
    named = range(0, len(rows), -(-len(rows) // room))
    axes.set_yticks(named, [shorten(rows[place].name, 18) for place in named])
    ends = (len(rows) - 0.5, -0.6 - len(rows) / 12)  # With room above for the lines' labels.
    axes.set_ylim(*ends)
    kinds: tuple[tuple[Message | None, str, str, Callable[[ForestRow], bool]], ...] = (
        (msg("Does significantly worse"), palette.mark, "X", lambda r: r.does_worse),
        (msg("Small group"), palette.muted, "v", lambda r: r.is_small and not r.does_worse),
        (None, palette.main, "o", lambda r: not (r.is_small or r.does_worse)),
    )
    lines = [
        parts.dot("groups", value[where], where, label, colour, marker, 7)
        for label, colour, marker, is_kind in kinds
        if (where := [place for place, row in enumerate(rows) if is_kind(row)])
    ]
    if forest.overall is not None:
        across = [forest.overall] * 2
        lines.append(parts.guide("overall", scene, across, ends, msg("All groups"), 0.96))
    lines += target_lines(scene, across=forest.metric, span=(ends[1], ends[0]))
    axes.set_xlim(value_limits(forest, low, high, *(np.asarray(line.x, float) for line in lines)))
    return lines


def forest_excerpt(forest: Forest) -> Message | None:
    if len(forest.rows) <= _FOREST_ROWS or isinstance(forest, Series):
        return None
    return msg(
        "The plot has the {n} weakest of {all} groups.", n=_FOREST_ROWS, all=len(forest.rows)
    )


def _forest_caption(scene: Scene) -> Text:
    assert scene.forest
    return forest_excerpt(scene.forest) or interval_caption(scene)


HEAT_MAP = Chart(
    id="heat_map",
    title=msg("Heat map"),
    lacks=lambda _: None,
    backdrop=_heat_backdrop,
    depends_on=lambda scene: scene.evaluation.all_classes.counts.tobytes(),
    waits_for_pause=True,
    caption=lambda scene: msg(
        "The shade is a cell’s share of its actual class; the diagonal is correct.",
        **raters(scene.evaluation),
    ),
)
FOREST = Chart(
    id="groups",
    title=msg("Plot of the groups"),
    lacks=_lacks_groups,
    backdrop=_forest_backdrop,
    depends_on=lambda scene: scene.forest,
    caption=_forest_caption,
)
