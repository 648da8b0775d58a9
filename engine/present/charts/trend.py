"""One metric on one period, data set or range after another."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.data.matrix import Array
from engine.present.blocks import text_width
from engine.present.charts import parts
from engine.present.charts.scene import Chart, Forest, Line, Scene
from engine.present.charts.target_lines import target_lines
from engine.text import Figure, Message, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED, _SEPARATE_POINTS, _LETTERS_AN_INCH = 12, 40, 11


@dataclass(frozen=True)
class Series(Forest):
    """Holds groups that have an order."""

    places: tuple[int, ...]  # A period with no case leaves a gap.


def figures_of(forest: Forest, most: int | None = None) -> Array:
    """Returns the lower limits, the values and the upper limits, with NaN for what cannot be drawn."""
    estimates = (row.estimate for row in forest.rows[:most])
    figures = np.array([(each.low, each.value, each.high) for each in estimates], dtype=float).T
    return np.where(np.isfinite(figures), figures, np.nan)


def value_limits(forest: Forest, *values: Array) -> tuple[float, float]:
    """Fits the axis close around the values, and hardly beyond what the metric can be."""
    known, (floor, ceiling) = np.concatenate(values, axis=None), forest.metric.bounds
    known = known[np.isfinite(known)]
    least, most = (known.min(), known.max()) if len(known) else (0.0, 1.0)
    margin = max((most - least) / 8, 0.002)
    return max(least - margin, floor - margin / 3), min(most + margin, ceiling + margin / 3)


def interval_caption(scene: Scene) -> Message:
    return msg(
        "{level} interval", level=Figure(scene.evaluation.project.intervals.level, "percent")
    )


def trend_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    assert scene.forest
    forest, palette = scene.forest, scene.palette
    rows, metric, (low, value, high) = forest.rows, forest.metric, figures_of(forest)
    is_series = isinstance(forest, Series)
    places = np.array(forest.places) if isinstance(forest, Series) else np.arange(len(rows))
    margin = max(0.5, places[-1] / 40)
    # With room on the right for the labels of the level lines.
    ends = -margin, places[-1] + max(margin, places[-1] / 6)
    title = scene.words(forest.title) if is_series else ""
    parts.label_axes(axes, scene, shorten(title, 40), metric.name, "y" * (metric.scale == "share"))
    _name_places(axes, places, [row.name for row in rows])
    are_few, is_known = len(rows) <= _SEPARATE_POINTS, ~np.isnan(value)
    if are_few:
        axes.vlines(places, low, high, color=palette.main, linewidth=2, alpha=0.45)
    else:
        limits = places[is_known], low[is_known], high[is_known]
        axes.fill_between(*limits, color=palette.main, linewidth=0, alpha=0.16)
    size = 7 if len(rows) <= _NAMED else 4 * are_few
    style = {"color": palette.main, "marker": "o", "markersize": size, "zorder": 4}
    lines = [Line("trend", places[is_known], value[is_known], None, 0.5, **style)]
    if (is_worse := is_known & [row.does_worse for row in rows]).any():
        label = msg("Does significantly worse")
        lines.append(
            parts.dot("worse", places[is_worse], value[is_worse], label, palette.mark, "X")
        )
    if forest.overall is not None:
        lines.append(
            parts.guide("overall", scene, ends, [forest.overall] * 2, msg("All groups"), 0.97)
        )
    for line in target_lines(scene, up=metric, span=ends):
        line.along = 0.97
        lines.append(line)
    heights = (np.asarray(line.y, float) for line in lines)
    axes.set(xlim=ends, ylim=value_limits(forest, low, high, *heights))
    return lines


def _name_places(axes: "Axes", places: Array, names: list[str]) -> None:
    """Names as many as have room side by side."""
    letters = (axes.figure.bbox.width / axes.figure.dpi - 0.8) * _LETTERS_AN_INCH
    names = [shorten(name, max(int(letters) // len(names) - 2, 16)) for name in names]
    gap = (max(map(text_width, names)) + 2) / letters * (places[-1] + 1)
    named = [0]
    for index, place in enumerate(places):
        if place - places[named[-1]] >= gap:
            named.append(index)
    axes.set_xticks(places[named], [names[index] for index in named])


TREND = Chart(
    id="history",
    title=msg("History"),
    lacks=lambda _: None,
    backdrop=trend_backdrop,
    depends_on=lambda scene: scene.forest,
    caption=interval_caption,
)
