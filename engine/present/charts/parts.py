"""Pieces that several charts share."""

from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts
from engine.present.blocks import text_width
from engine.present.charts.scene import Line, Projection, Scene
from engine.present.fields_of_work import field_of_work
from engine.present.model_colours import model_colour, model_place
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.stats.metrics.two_class import PRECISION, RECALL
from engine.text import Figure, Listing, Text, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABEL_LENGTH = 22
DASHES = ("--", "-.", (0, (1, 1)), (0, (5, 1, 1, 1, 1, 1)))

_MEANINGS = {
    "recall": msg("{name}: the share of “{positive}” that is caught"),
    "precision": msg("{name}: the share of alarms that are “{positive}”"),
    "fpr": msg("{name}: the share of “{negative}” called “{positive}”"),
}
_INCHES_A_LETTER, _INCHES_A_KANJI, _INCHES_OF_MARGIN = 0.058, 0.135, 0.55


def padded(low: float, high: float) -> tuple[float, float]:
    return low - (high - low) / 100, high + (high - low) / 50


def label_axes(
    axes: "Axes", scene: Scene, x: Text | Metric, y: Text | Metric, shares: str = "xy"
) -> None:
    """`shares` names the axes that run from 0 to 1."""
    width, height = (side / axes.figure.dpi for side in axes.figure.bbox.size)
    axes.set_xlabel(_axis_title(scene, x, width - _INCHES_OF_MARGIN))
    axes.set_ylabel(_axis_title(scene, y, height))
    for name, axis, set_limits in (
        ("x", axes.xaxis, axes.set_xlim),
        ("y", axes.yaxis, axes.set_ylim),
    ):
        if name in shares:
            set_limits(*padded(0, 1))
            axis.set_major_formatter(lambda value, _: f"{value * 100:.6g}%".replace("-", "−"))


def _axis_title(scene: Scene, title: Text | Metric, inches: float) -> str:
    """A metric comes with its meaning, where there is room."""
    if not isinstance(title, Metric):
        return scene.words(title)
    evaluation, name = scene.evaluation, title.name
    if title.id == "fpr" and field_of_work(scene.words).is_clinical:
        name = msg("1 − specificity")
    meaning = _MEANINGS[title.id].fill(
        name=name,
        positive=shorten(evaluation.positive_label, 14),
        negative=shorten(evaluation.negative_label, 14),
    )
    text = scene.words(meaning)
    wide = text_width(text) - len(text)
    needed = wide * _INCHES_A_KANJI + (len(text) - wide) * _INCHES_A_LETTER
    fits = needed < inches - _INCHES_OF_MARGIN
    return text if fits else scene.words(name)


def recall_precision(counts: Counts) -> tuple[Array, Array]:
    recall, precision = values(RECALL, counts), values(PRECISION, counts)
    if precision.ndim and len(precision) > 1 and np.isnan(precision[0]):
        precision[0] = precision[1]  # The first step reaches back to recall 0.
    return recall, precision


def values(metric: MatrixMetric, counts: Counts, beta: float = 1.0) -> Array:
    assert metric.formula
    return metric.formula.evaluate(counts, beta)


def outline(scene: Scene, curve: Curve) -> Counts:
    return curve.counts(curve.outline(scene.detail))


def curves(scene: Scene, project: Projection, **style: Any) -> list[Line]:
    """Returns the data's curve and its rivals', if there are scores."""
    evaluation, palette, lines = scene.evaluation, scene.palette, []
    rivals = scene.rivals()
    if evaluation.curve is not None:
        label = shorten(evaluation.model_title, LABEL_LENGTH)
        x, y = project(outline(scene, evaluation.curve))
        colour = model_colour(palette, evaluation)
        lines.append(Line("curve", x, y, label, color=colour, linewidth=2, zorder=3, **style))
    for name, curve in rivals:
        x, y = project(outline(scene, curve))
        dashes = DASHES[(model_place(evaluation, name) - 1) % len(DASHES)]
        lines.append(
            Line(
                "rival",
                x,
                y,
                shorten(name, LABEL_LENGTH),
                color=model_colour(palette, evaluation, name),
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
    size: float = 9,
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
        name = msg("Estimate") if scene.evaluation.is_estimated else msg("What-if")
        hollow: dict[str, Any] = {"markerfacecolor": scene.palette.paper, "markeredgewidth": 2}
        return dot("point", x, y, name, scene.palette.mark, **hollow)
    return dot("point", x, y, point_name(scene), scene.palette.mark)


def point_name(scene: Scene) -> Text:
    evaluation = scene.evaluation
    if evaluation.by_group:
        return msg("A threshold for each group")
    if evaluation.cut:
        return msg("Threshold")
    return scene.name(LABEL_LENGTH) if evaluation.curve is None else msg("As in the file")


def other_points(scene: Scene, project: Projection) -> list[Line]:
    """Returns pinned matrices, and rivals that have predictions but no scores."""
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
            model_colour(scene.palette, scene.evaluation, name)
            if kind == "rival"
            else scene.palette.other(first + index),
            "Ds^vP"[index % 5],
            7,
        )
        for index, (kind, name, counts) in enumerate(named)
    ]


def guide(name: str, scene: Scene, x: Any, y: Any, label: Text | None, along: float = 0.5) -> Line:
    return Line(name, x, y, label, along, color=scene.palette.muted, linestyle=":", linewidth=1.1)


def upright(scene: Scene, x: float | None, label: Text | None) -> list[Line]:
    """Returns a line across the whole height."""
    place = np.nan if x is None else x
    return [
        Line(
            "upright",
            [place, place],
            [0, 1],
            label,
            along=0.9,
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
    areas = Listing(tuple(parts))
    if estimates and scene.rivals():
        return Listing((shorten(scene.evaluation.model_title, LABEL_LENGTH), areas), ": ")
    return areas
