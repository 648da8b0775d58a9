"""Charts with the score along the x axis."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts
from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Scene, lacks_scores
from engine.present.money import cases_priced
from engine.project.pricing import NEEDS_BOTH_CLASSES, Pricing
from engine.stats.metrics.many_class import MCC
from engine.stats.metrics.plot_lines import histogram
from engine.stats.metrics.two_class import FBETA, PRECISION, RECALL
from engine.text import Message, Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

THRESHOLD = msg("Threshold")


def score_span(curve: Curve) -> tuple[float, float]:
    low, high = curve.possible_range
    return (low, high) if high > low else (low - 1, high + 1)


def tidy_score(score: float, span: float) -> float:
    """Writes a score with no more digits than a pointer can mean on an axis this long."""
    return round(score, 3 - math.floor(math.log10(span))) + 0.0


def ascending(scene: Scene) -> tuple[Array, Counts]:
    """Returns thresholds from low to high.

    Each point holds from the threshold before it up to its own.
    """
    curve, points = scene.curve, _ascending_points(scene)
    low, high = score_span(curve)
    thresholds = np.append(low, np.minimum(curve.thresholds[points[1:]], high))
    return thresholds, curve.counts(points)


def _ascending_points(scene: Scene) -> Array:
    points = scene.curve.outline(scene.detail)
    points = points if scene.curve.below else points[::-1]
    return np.append(points[0], points)


def score_axis(axes: "Axes", scene: Scene, x: Text, y: Text, shares: str) -> None:
    parts.label_axes(axes, scene, x, y, shares)
    low, high = score_span(scene.curve)
    margin = high / 50 - low / 50
    axes.set_xlim(low - margin, high + margin)


def threshold_marks(scene: Scene, place: Callable[[float], float]) -> list[Line]:
    """Returns the threshold, or both ends of a grey zone. `place` puts a score on the x axis."""
    band, shown = scene.evaluation.band, scene.evaluation.threshold_shown
    if band:
        return [
            *parts.upright(scene, place(band.low), None),
            *parts.upright(scene, place(band.high), msg("Grey zone")),
        ]
    return parts.upright(scene, None if shown is None else place(shown), THRESHOLD)


def threshold_mark(scene: Scene) -> list[Line]:
    return threshold_marks(scene, lambda score: min(score, score_span(scene.curve)[1]))


def _metrics_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    score_axis(axes, scene, THRESHOLD, msg("Value"), "y")
    error_costs, palette = scene.evaluation.project.error_costs, scene.palette
    thresholds, counts = ascending(scene)
    series: list[tuple[str, Text, Array]] = [
        (metric.id, name, parts.values(metric, counts, error_costs.beta))
        for metric, name in (
            (PRECISION, PRECISION.name),
            (RECALL, RECALL.name),
            (FBETA, f"F{error_costs.beta:g}"),
            (MCC, "MCC"),
        )
    ]
    if error_costs.has_costs and Pricing(scene.evaluation).has_curve:
        cost = _costs(scene)
        series.append(("cost", msg("Cost, as a share\nof its highest"), cost / (cost.max() or 1)))
    axes.set_ylim(bottom=np.fmin.reduce(series[3][2], initial=0) - 0.02)
    colours = (palette.main, *palette.others[:3], palette.muted)
    return [
        Line(name, thresholds, values, label, color=colour, linestyle=dashes, drawstyle="steps-pre")
        for (name, label, values), colour, dashes in zip(
            series, colours, ("-", *parts.DASHES), strict=False
        )
    ]


def _costs(scene: Scene) -> Array:
    return Pricing(scene.evaluation).at(scene.curve.thresholds[_ascending_points(scene)])


def _cost_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    from matplotlib.ticker import FuncFormatter

    pricing, palette = Pricing(scene.evaluation), scene.palette
    assert pricing.curve is not None
    score_axis(axes, scene, THRESHOLD, msg("Total cost"), "")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: scene.words(pricing.costs.money(y))))
    (thresholds, _), cost = ascending(scene), _costs(scene)
    yardsticks = {
        "call_none": (pricing.curve.positives, msg("All negative")),
        "call_all": (pricing.curve.negatives, msg("All positive")),
    }
    # The dearer of the two is often so dear that it would flatten all that matters.
    cheaper = min(size for size, _ in yardsticks.values())
    top = 1.2 * (min(float(cost.max()), max(2 * cheaper, pricing.total or 0)) or cost.max() or 1)
    axes.set_ylim(0, top)
    lines = [
        Line("cost", thresholds, cost, msg("Total cost"), color=palette.main, drawstyle="steps-pre")
    ]
    for name, (size, said) in yardsticks.items():
        if size <= top:
            ends = thresholds[[0, -1]]
            lines.append(
                Line(name, ends, [size] * 2, said, color=palette.muted, linestyle=":", linewidth=1)
            )
    return lines


def _lacks_costs(scene: Scene) -> Message | None:
    if lack := lacks_scores(scene):
        return lack
    pricing = Pricing(scene.evaluation)
    return None if pricing.has_curve else pricing.problem or NEEDS_BOTH_CLASSES


def _cost_caption(scene: Scene) -> Text:
    pricing = Pricing(scene.evaluation)
    where = msg("The cost is {where}.", where=cases_priced(pricing))
    return msg("{first} {second}", first=pricing.costs.sentence, second=where)


def _distribution_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    score_axis(axes, scene, msg("Score"), msg("Share of the class"), "")
    curve, evaluation, palette = scene.curve, scene.evaluation, scene.palette
    edges, positives, negatives = histogram(
        curve, 20 if curve.positives + curve.negatives < 1000 else 50
    )
    lines, tallest = [], 0.0
    for name, cases, label, colour, dashes in (
        ("positives", positives, evaluation.positive_label, palette.main, "-"),
        ("negatives", negatives, evaluation.negative_label, palette.other(1), "--"),
    ):
        shares = cases / cases.sum()
        tallest = max(tallest, shares.max())
        axes.stairs(shares, edges, fill=True, color=colour, alpha=0.25)
        label = shorten(label, parts.LABEL_LENGTH)
        lines.append(
            Line(
                name,
                edges,
                np.append(shares[0], shares),
                label,
                color=colour,
                linestyle=dashes,
                drawstyle="steps-pre",
            )
        )
    axes.set_ylim(0, 1.05 * tallest)
    return lines


def _by_score(
    chart_id: str, title: Message, backdrop: "Callable[[Axes, Scene], list[Line]]"
) -> Chart:
    return Chart(
        id=chart_id,
        title=title,
        lacks=_lacks_costs if backdrop is _cost_backdrop else lacks_scores,
        backdrop=backdrop,
        marks=threshold_mark,
        caption=_cost_caption if backdrop is _cost_backdrop else lambda _: "",
        depends_on=lambda scene: scene.evaluation.use,
        score_at=lambda _, x: x,
    )


METRICS_BY_THRESHOLD = _by_score("threshold", msg("Metrics by threshold"), _metrics_backdrop)
COST = _by_score("cost", msg("Cost"), _cost_backdrop)
DISTRIBUTION = _by_score("distribution", msg("Score distribution"), _distribution_backdrop)
