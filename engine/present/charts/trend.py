"""One metric on one data set after another."""

from typing import TYPE_CHECKING

import numpy as np

from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.charts.target_lines import target_lines
from engine.text import Figure, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED = 12


def _backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    assert scene.forest
    rows, metric, colour = scene.forest.rows, scene.forest.metric, scene.palette.main
    figures = [(row.estimate.low, row.estimate.value, row.estimate.high) for row in rows]
    low, value, high = np.array(figures, dtype=float).T
    places, ends = np.arange(len(rows)), (-0.5, len(rows) - 0.5)
    parts.label_axes(axes, scene, "", metric.name, "y" if metric.scale == "share" else "")
    named = places[:: -(-len(rows) // _NAMED)]
    axes.set_xticks(named, [shorten(rows[place].name, 90 // len(named)) for place in named])
    axes.vlines(places, low, high, color=colour, linewidth=2, alpha=0.5)
    targets = target_lines(scene, up=metric, span=ends)
    heights = np.concatenate([low, value, high, *(np.asarray(line.y) for line in targets)])
    least, most = np.fmin.reduce(heights, initial=1), np.fmax.reduce(heights, initial=0)
    margin = max(abs(most - least) / 6, 0.002)
    axes.set(xlim=ends, ylim=sorted((least - margin, min(most + margin, 1 + margin / 4))))
    return [
        Line("trend", places, value, color=colour, marker="o", markersize=7, zorder=4),
        *targets,
    ]


TREND = Chart(
    id="history",
    title=msg("History"),
    lacks=lambda _: None,
    backdrop=_backdrop,
    depends_on=lambda scene: scene.forest,
    caption=lambda scene: msg(
        "{level} interval", level=Figure(scene.evaluation.project.intervals.level, "percent")
    ),
)
