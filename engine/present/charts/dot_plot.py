"""Each case's score as a dot, in a row for its actual class, on a plain or a log axis."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.present.charts import parts
from engine.present.charts.by_score import score_span, threshold_marks
from engine.present.charts.scene import Chart, Line, Scene, lacks_scores
from engine.present.model_colours import model_colour
from engine.text import Listing, Message, Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DOTS = 500
_COLUMNS, _HALF_ROW, _WIDEST_STEP = 60, 0.4, 0.06


@dataclass(frozen=True)
class _Axis:
    """A log axis is drawn in powers of ten, so that it zooms and drags as any other does."""

    is_log: bool
    low: float
    high: float
    zero: float | None = None  # Where the scores that have no log stand.

    @classmethod
    def of(cls, curve: Curve, is_log: bool) -> "_Axis":
        if not is_log:
            return cls(False, *score_span(curve))
        ascending = curve.scores if curve.below else curve.scores[::-1]
        first = int(np.searchsorted(ascending, 0, "right"))
        low, high = math.log10(ascending[first]), math.log10(ascending[-1])
        low, high = (low, high) if high > low else (low - 0.5, high + 0.5)
        return cls(True, low, high, low - (high - low) / 7 if first else None)

    @property
    def left(self) -> float:
        return self.low if self.zero is None else self.zero

    def place(self, scores: ArrayLike) -> Array:
        if not self.is_log:
            return np.asarray(scores)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.fmax(np.log10(scores), self.left))

    def ticks(self) -> dict[float, str]:
        span, powers = self.high - self.low, range(math.floor(self.low), math.ceil(self.high) + 1)
        digits = (1,) if span > 2.5 else (1, 2, 5)
        values = [digit * 10.0**power for power in powers[:: 1 + int(span / 7)] for digit in digits]
        if span < 0.8:
            shown = 2 if span > 0.15 else 4
            values = [float(f"{each:.{shown}g}") for each in np.logspace(self.low, self.high, 5)]
        places = {math.log10(value): f"{value:,g}" for value in values}
        ticks = {at: text for at, text in places.items() if self.low - span / 30 <= at}
        return ticks if self.zero is None else {self.zero: "≤ 0"} | ticks


def _scores_at(curve: Curve, running: Array, ranks: Array) -> Array:
    """Returns those of one class, by their rank from 0 along the curve."""
    return np.asarray(
        curve.scores[np.searchsorted(running, ranks.astype(running.dtype), "right") - 1]
    )


def _heights(places: Array, axis: _Axis) -> Array:
    """Dots that would hide each other go to either side in turn. `places` are in order."""
    columns = np.floor((places - axis.left) / (axis.high - axis.left) * _COLUMNS)
    _, starts, column, sizes = np.unique(columns, True, True, True)
    turn = np.arange(len(places)) - starts[column]
    steps = np.where(turn % 2, 1, -1) * ((turn + 1) // 2)
    return np.asarray(steps * min(_HALF_ROW / max(sizes.max() // 2, 1), _WIDEST_STEP))


def _backdrop(axes: "Axes", scene: Scene, axis: _Axis) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    curve = evaluation.seen.curve or scene.curve  # Each dot is a case that was seen.
    name: Text = shorten(evaluation.model_title, 2 * parts.LABEL_LENGTH) or msg("Score")
    parts.label_axes(
        axes, scene, msg("{name} (log axis)", name=name) if axis.is_log else name, "", ""
    )
    rows = (
        (1, curve.tp, evaluation.positive_label, model_colour(palette, evaluation)),
        (0, curve.fp, evaluation.negative_label, palette.muted),
    )
    lines, names = [], []
    for row, running, label, colour in rows:
        cases = int(running[-1])
        ranks = np.linspace(0, cases - 1, min(cases, MOST_DOTS)).round()
        places = axis.place(_scores_at(curve, running, ranks))
        middle = _scores_at(curve, running, np.array([(cases - 1) // 2, cases // 2])).mean()
        dots = parts.dot("cases", places, row + _heights(places, axis), None, colour, size=4)
        dots.style |= {"alpha": 0.7, "markeredgewidth": 0, "zorder": 2}
        across = np.repeat(axis.place(middle), 2)
        lines += [
            dots,
            Line(
                "median",
                across,
                [row - 0.3, row + 0.3],
                (msg("Median of the cases seen") if evaluation.is_weighted else msg("Median"))
                if row
                else None,
                0,
                color=palette.ink,
                zorder=3,
            ),
        ]
        names.append(f"{scene.words(shorten(label, 12))}\nn = {cases:,}")
    axes.set_yticks([1, 0], names)
    axes.grid(False, axis="y")
    if axis.is_log:
        ticks = axis.ticks()
        axes.set_xticks(list(ticks), list(ticks.values()))
    margin = axis.high / 30 - axis.left / 30
    axes.set(xlim=(axis.left - margin, axis.high + margin), ylim=(-0.5, 1.65))
    return lines


def _caption(scene: Scene) -> Text:
    if max(scene.curve.positives, scene.curve.negatives) <= MOST_DOTS:
        dots = msg("Each dot is a case.")
    else:
        dots = msg("A class of over {n} cases is shown by {n} evenly spaced ranks.", n=MOST_DOTS)
    return Listing((dots, msg("The short line is the median.")), " ")


def _dot_plot(chart_id: str, title: Message, is_log: bool) -> Chart:
    def lacks(scene: Scene) -> Message | None:
        if (lack := lacks_scores(scene)) or not is_log or scene.curve.score_range[1] > 0:
            return lack
        return msg("A log axis needs scores above 0.")

    def marks(scene: Scene) -> list[Line]:
        axis = _Axis.of(scene.curve, is_log)
        lines = threshold_marks(scene, lambda score: min(float(axis.place(score)), axis.high))
        lines[-1].along = 0.97
        return lines

    return Chart(
        id=chart_id,
        title=title,
        lacks=lacks,
        backdrop=lambda axes, scene: _backdrop(axes, scene, _Axis.of(scene.curve, is_log)),
        marks=marks,
        caption=_caption,
        score_at=lambda _, x: float(f"{10.0**x:.3g}") if is_log else x,
    )


DOT_PLOT = _dot_plot("dots", msg("Dot plot"), is_log=False)
LOG_DOT_PLOT = _dot_plot("dots_log", msg("Dot plot, log axis"), is_log=True)
