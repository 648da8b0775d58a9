"""Fagan's nomogram: a straight line from the probability before a test to that after it.

Heights are log odds, rising on the right scale and falling on the left, so a line crosses the
middle at half the log of the likelihood ratio.
"""

import math
from typing import TYPE_CHECKING, Literal

import numpy as np

from engine.present.charts import parts
from engine.present.charts.scene import Area, Chart, Line, Scene, lacks_both_classes
from engine.stats.planning.post_test import PostTest, post_test
from engine.text import Figure, msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LOW_SHARES = 1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.05, 0.2
_SHARES = *_LOW_SHARES, 0.5, *(1 - share for share in _LOW_SHARES)
_RATIOS = tuple(10.0**power for power in range(-3, 4))
_TICK = 0.012


def _found(scene: Scene) -> PostTest:
    found = post_test(scene.evaluation.undecided_figures, scene.prevalence_in_use)
    assert found
    return found


def _log_odds(share: float) -> float:
    return math.log(share / (1 - share)) if 0 < share < 1 else math.copysign(math.inf, share - 0.5)


def _reach(scene: Scene) -> float:
    """Reaches to 0.1%, or to as many more powers of ten as the lines need."""
    found = _found(scene)
    shares = found.before, found.positive.probability, found.negative.probability
    gap = min([1e-3, *(min(share, 1 - share) for share in shares if share and share < 1)])
    return -_log_odds(max(10.0 ** math.floor(math.log10(gap) + 1e-9), _LOW_SHARES[0]))


def _backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    reach, words, muted = _reach(scene), scene.words, scene.palette.muted
    axes.set(xlim=(-0.2, 1.2), ylim=(-1.04 * reach, 1.04 * reach), yticks=[])
    titles = msg("Before the test"), msg("Likelihood ratio"), msg("After the test")
    axes.set_xticks([0, 0.5, 1], list(map(words, titles)))
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.grid(False)
    axes.spines[:].set_visible(False)

    def scale(x: float, side: Literal["left", "right"], ticks: dict[float, str]) -> Line:
        ticks = {height: text for height, text in ticks.items() if abs(height) < reach + 1e-6}
        out = _TICK if side == "right" else -_TICK
        axes.hlines(list(ticks), x, x + out, color=muted, linewidth=0.9)
        for height, text in ticks.items():
            align = "left" if side == "right" else "right"
            axes.text(x + 2 * out, height, text, color=muted, ha=align, va="center", clip_on=True)
        return Line("scale", [x, x], [min(ticks), max(ticks)], color=muted, linewidth=0.9)

    shares = {_log_odds(share): words(Figure(share, "typed")) for share in _SHARES}
    return [
        scale(0, "left", {-height: text for height, text in shares.items()}),
        scale(0.5, "left", {math.log(ratio) / 2: f"{ratio:g}" for ratio in _RATIOS}),
        scale(1, "right", shares),
    ]


def _marks(scene: Scene) -> list[Line]:
    found, palette, reach = _found(scene), scene.palette, _reach(scene)

    def height(share: float) -> float:
        return float(np.clip(_log_odds(share), -reach, reach))

    start, marks = -height(found.before), list[Line]()
    for after, label, colour, dashes in (
        (found.positive, msg("Positive result"), palette.mark, "-"),
        (found.negative, msg("Negative result"), palette.main, "--"),
        (found.undecided, msg("Undecided"), palette.muted, ":"),
    ):
        if after is None or after.probability is None:
            continue
        end = height(after.probability)
        if after.limits:
            corners = [start, *map(height, after.limits)]
            marks.append(Area("band", [0, 1, 1], corners, color=colour, alpha=0.14, linewidth=0))
        marks += [
            Line("result", [0, 1], [start, end], label, 0.78, color=colour, linestyle=dashes),
            parts.dot("after", 1, end, None, colour, size=6),
        ]
    return [*marks, parts.dot("point", 0, start, None, palette.ink, size=6)]


NOMOGRAM = Chart(
    id="fagan",
    title=msg("Fagan nomogram"),
    lacks=lacks_both_classes,
    backdrop=_backdrop,
    marks=_marks,
    depends_on=_reach,
    caption=lambda _: msg(
        "Each line runs from the probability before the test, through a result’s likelihood ratio, to the probability after it. The shade is its interval."
    ),
)
