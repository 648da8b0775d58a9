"""Pieces that several charts share."""

from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts
from engine.present.charts.scene import Line, Projection, Scene
from engine.stats.records import MatrixMetric, Metric
from engine.text import Figure, Listing, Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

UNIT = (-0.02, 1.03)
LABEL_LENGTH = 22
DASHES = ("--", "-.", (0, (1, 1)), (0, (5, 1, 1, 1, 1, 1)))


def label_axes(axes: "Axes", scene: Scene, x: Text, y: Text, shares: str = "xy") -> None:
    """`shares` names the axes that run from 0 to 1."""
    axes.set_xlabel(scene.words(x))
    axes.set_ylabel(scene.words(y))
    for name, axis, set_limits in (
        ("x", axes.xaxis, axes.set_xlim),
        ("y", axes.yaxis, axes.set_ylim),
    ):
        if name in shares:
            set_limits(*UNIT)
            if scene.words.percent:
                axis.set_major_formatter(lambda value, _: f"{value * 100:.6g}%")


def values(metric: MatrixMetric, counts: Counts, beta: float = 1.0) -> Array:
    assert metric.formula
    return metric.formula.evaluate(counts, beta)


def outline(scene: Scene, curve: Curve) -> Counts:
    return curve.counts(curve.outline(scene.detail))


def curves(scene: Scene, project: Projection, **style: Any) -> list[Line]:
    """The data's curve and its rivals', if there are scores."""
    evaluation, palette, lines = scene.evaluation, scene.palette, []
    rivals = scene.rivals()
    if evaluation.curve is not None:
        label: Text = msg("Measured curve")
        if rivals:
            label = shorten(evaluation.model_name, LABEL_LENGTH)
        x, y = project(outline(scene, evaluation.curve))
        lines.append(
            Line("curve", x, y, label, color=palette.main, linewidth=1.8, zorder=3, **style)
        )
    for index, (name, curve) in enumerate(rivals):
        x, y = project(outline(scene, curve))
        dashes = DASHES[index % len(DASHES)]
        lines.append(
            Line(
                "rival",
                x,
                y,
                shorten(name, LABEL_LENGTH),
                color=palette.other(index),
                linestyle=dashes,
                **style,
            )
        )
    return lines


def dot(
    name: str,
    x: Any,
    y: Any,
    label: Text | None,
    colour: str,
    marker: str = "o",
    size: float = 8,
    **style: Any,
) -> Line:
    return Line(
        name,
        np.atleast_1d(x),
        np.atleast_1d(y),
        label,
        color=colour,
        marker=marker,
        markersize=size,
        linestyle="none",
        zorder=5,
        **style,
    )


def current_point(scene: Scene, project: Projection) -> Line:
    x, y = project(scene.counts)
    if scene.evaluation.is_what_if:
        hollow: dict[str, Any] = {"markerfacecolor": scene.palette.paper, "markeredgewidth": 2}
        return dot("point", x, y, msg("What-if"), scene.palette.mark, **hollow)
    return dot("point", x, y, msg("This matrix"), scene.palette.mark)


def other_points(scene: Scene, project: Projection) -> list[Line]:
    """Pinned matrices, and rivals that have predictions but no scores."""
    named = [
        (each.kind, scene.words(each.name), each.matrix.against_rest(each.positive))
        for each in scene.overlays
        if each.matrix and each.positive is not None
    ]
    first = len(scene.rivals())
    return [
        dot(
            kind,
            *project(counts),
            shorten(name, LABEL_LENGTH),
            scene.palette.other(first + index),
            "Ds^vP"[index % 5],
            7,
        )
        for index, (kind, name, counts) in enumerate(named)
    ]


def guide(name: str, scene: Scene, x: Any, y: Any, label: Text | None) -> Line:
    return Line(name, x, y, label, color=scene.palette.muted, linestyle=":", linewidth=1.1)


def upright(scene: Scene, x: float | None, label: Text) -> list[Line]:
    """A line across the whole height."""
    place = np.nan if x is None else x
    return [
        Line(
            "upright",
            [place, place],
            [0, 1],
            label,
            color=scene.palette.mark,
            linewidth=1.6,
            zorder=5,
        )
    ]


def area_caption(scene: Scene, *metrics: Metric) -> Text:
    estimates = [e for m in metrics if (e := scene.evaluation.score_estimates.get(m.id))]
    level = Figure(scene.evaluation.project.intervals.level, "percent")
    parts = (
        msg(
            "{name} {value} ({level} interval {interval})",
            name=e.metric.name,
            value=e.figure,
            level=level,
            interval=e.interval,
        )
        if e.method
        else Listing((e.metric.name, e.figure), " ")
        for e in estimates
    )
    return Listing(tuple(parts))
