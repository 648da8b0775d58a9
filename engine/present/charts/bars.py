"""One metric for a few months or groups, as bars that are each named and carry their figure."""

from typing import TYPE_CHECKING

import numpy as np

from engine.present.blocks import text_width
from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.charts.target_lines import target_lines
from engine.text import Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BARS = 8
_LETTERS_AN_INCH = 12


def _backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    assert scene.forest
    rows, metric, palette = scene.forest.rows, scene.forest.metric, scene.palette
    values = np.nan_to_num(np.array([row.estimate.value for row in rows], float), posinf=0)
    names, places = [shorten(row.name, 18) for row in rows], np.arange(len(rows))
    room = axes.figure.bbox.width / axes.figure.dpi * _LETTERS_AN_INCH / len(rows)
    is_upright = max(6, *map(text_width, names)) + 1 <= room
    colours = [palette.mark if row.does_worse else palette.tint(palette.main, 0.5) for row in rows]
    parts.label_axes(axes, scene, "", "", "")
    axes.grid(False)
    span = -0.6, len(rows) - 0.4
    across, up = (None, metric) if is_upright else (metric, None)
    goals = target_lines(scene, across, up, span)
    levels = [np.asarray(line.y if is_upright else line.x)[0] for line in goals]
    ends = (
        min(values.min(), 0) * 1.3,
        max([*values, *levels, 1e-3]) * (1.12 if is_upright else 1.25),
    )
    if is_upright:
        bars = axes.bar(places, values, 0.62, color=colours)
        axes.set(xlim=span, ylim=ends, yticks=[])
        axes.set_xticks(places, names)
    else:
        bars = axes.barh(places, values, 0.62, color=colours)
        axes.set(xlim=ends, ylim=span[::-1], xticks=[])
        axes.set_yticks(places, names)
    axes.spines["left" if is_upright else "bottom"].set_visible(False)
    axes.tick_params(labelcolor=palette.ink)
    figures = [scene.words(row.estimate.figure) for row in rows]
    backing = {"facecolor": palette.paper, "edgecolor": "none", "pad": 0.6}
    axes.bar_label(bars, figures, padding=3, color=palette.ink, bbox=backing, zorder=5)
    for line in goals:
        line.label = None  # The caption names it, as the bars leave no room.
    return goals


def _caption(scene: Scene) -> Text:
    assert scene.forest
    goals = [line.label for line in target_lines(scene, up=scene.forest.metric) if line.label]
    return msg("{goal} (dashed line)", goal=goals[0]) if goals else ""


BARS = Chart(
    id="bars", title=msg("Groups"), lacks=lambda _: None, backdrop=_backdrop, caption=_caption
)
