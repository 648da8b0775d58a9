"""Accuracy against the share of cases that the model answers, among many classes."""

from typing import TYPE_CHECKING

import numpy as np

from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.charts.target_lines import target_lines
from engine.present.model_colours import model_colour
from engine.stats.metrics.catalogue import METRICS
from engine.stats.thresholds.confidence import answered_and_right
from engine.text import Message, msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _lacks(scene: Scene) -> Message | None:
    if scene.evaluation.confidence_curve is None:
        return msg("This plot needs more than two classes, and a confidence in each prediction.")
    return None


def _backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    titles = msg("Share of the cases that are answered"), msg("Accuracy of the answers")
    parts.label_axes(axes, scene, *titles)
    x, y = answered_and_right(parts.outline(scene, scene.curve))
    # The first few answers swing widely, and would flatten the rest.
    lowest = float(np.nanmin(y[x >= min(0.05, x[-1])]))
    axes.set_ylim(*parts.padded(max(np.floor(lowest * 20 - 0.5) / 20, 0), 1))
    colour = model_colour(scene.palette, scene.evaluation)
    curve = Line("curve", x, y, color=colour, linewidth=2, zorder=3)
    return [curve, *target_lines(scene, up=METRICS["accuracy"])]


def _marks(scene: Scene) -> list[Line]:
    least = scene.evaluation.threshold_shown
    x, y = answered_and_right(scene.curve.counts_at(-np.inf if least is None else least))
    name = msg("Threshold") if scene.evaluation.confident else msg("Every case answered")
    return [parts.dot("point", x, y, name, scene.palette.mark)]


ANSWERED = Chart(
    id="answered",
    title=msg("Answering automatically"),
    lacks=_lacks,
    backdrop=_backdrop,
    marks=_marks,
    caption=lambda _: msg("Drag the point to send the less confident cases to a person."),
    projection=answered_and_right,
)
