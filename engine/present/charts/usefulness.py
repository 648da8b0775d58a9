"""Charts of what acting on the model is worth: calibration, net benefit, gain, lift, prevalence."""

from typing import TYPE_CHECKING

import numpy as np

from engine.present.charts import parts
from engine.present.charts.by_score import threshold_marks
from engine.present.charts.scene import (
    Chart,
    Line,
    Scene,
    lacks_both_classes,
    lacks_probabilities,
    lacks_scores,
)
from engine.present.charts.undecided import point_marks
from engine.present.model_colours import model_colour
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.plot_lines import calibration, decision_curve, gain, lift, net_benefit
from engine.stats.metrics.scores import BRIER, CALIBRATION_INTERCEPT, CALIBRATION_SLOPE, ECE
from engine.stats.metrics.two_class import NPV_METRIC, PRECISION
from engine.stats.planning.forecast import at_prevalence
from engine.text import Message, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PREVALENCE_METRIC = MATRIX_METRICS["prevalence"]
_FLAGGED = msg("Share of all cases called positive")


def _probability_of_positive(scene: Scene, score: float) -> float:
    """It is its own inverse, so it also gives the score at a place on the axis."""
    return 1 - score if scene.curve.below else score


def _probability_mark(scene: Scene) -> list[Line]:
    return threshold_marks(scene, lambda score: _probability_of_positive(scene, min(score, 1.0)))


def _lacks_calibration(scene: Scene) -> Message | None:
    confidence = scene.evaluation.confidence_curve
    return None if confidence and confidence.is_probability else lacks_probabilities(scene)


def _calibration_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    label = shorten(scene.evaluation.positive_label, parts.LABEL_LENGTH)
    parts.label_axes(
        axes,
        scene,
        *(
            (msg("Stated confidence"), msg("Share that was right"))
            if scene.evaluation.positive is None
            else (msg("Stated probability of “{positive}”", positive=label), msg("Observed share"))
        ),
    )
    bins = calibration(scene.curve)
    low, high = scene.evaluation.project.intervals.proportion(bins.positives, bins.cases)
    colour = model_colour(scene.palette, scene.evaluation)
    if not scene.evaluation.why_inexact:
        axes.vlines(bins.stated, low, high, color=colour, linewidth=1)
    lines = [
        Line(
            "calibration",
            bins.stated,
            bins.observed,
            msg("Confidence")
            if scene.evaluation.positive is None
            else shorten(scene.evaluation.model_title, parts.LABEL_LENGTH),
            color=colour,
            marker="o",
            markersize=5,
        )
    ]
    for name, curve in scene.rivals():
        if curve.is_probability:
            bins, label = calibration(curve), shorten(name, parts.LABEL_LENGTH)
            lines.append(
                Line(
                    "rival",
                    bins.stated,
                    bins.observed,
                    label,
                    color=model_colour(scene.palette, scene.evaluation, name),
                    linestyle="--",
                    marker="s",
                    markersize=4,
                )
            )
    return [*lines, parts.guide("perfect", scene, [0, 1], [0, 1], msg("Perfectly calibrated"))]


def _decision_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    from matplotlib.lines import Line2D

    parts.label_axes(
        axes, scene, msg("Probability at which one would act"), msg("Net benefit"), "x"
    )
    curve, palette, risks = scene.curve, scene.palette, np.linspace(0, 0.99, 397)
    everyone = net_benefit(curve.counts(len(curve) - 1), risks)
    axes.set_ylim(-0.25 * everyone[0], 1.1 * everyone[0])
    rivals = [
        Line(
            "rival",
            risks,
            decision_curve(rival, risks),
            shorten(name, parts.LABEL_LENGTH),
            color=model_colour(palette, scene.evaluation, name),
            linestyle="-.",
        )
        for name, rival in scene.rivals()
        if rival.is_probability
    ]
    lines = [
        Line(
            "curve",
            risks,
            decision_curve(curve, risks),
            msg("Act on the model"),
            color=model_colour(palette, scene.evaluation),
            linewidth=1.8,
        ),
        *rivals,
        Line(
            "all",
            risks,
            everyone,
            msg("Act on every case"),
            color=palette.muted,
            linestyle="--",
        ),
        parts.guide("none", scene, [0, 1], [0, 0], msg("Act on no case")),
    ]
    # The lines cross and run together, where a name beside one could pass for another's.
    handles = [
        Line2D([], [], label=f" {scene.words(each.label or '')}", **each.style) for each in lines
    ]
    axes.legend(
        handles=handles,
        loc="upper right",
        edgecolor="none",
        facecolor=palette.paper,
        labelcolor=palette.ink,
    )
    for line in lines:
        line.label = None
    return lines


def _gain_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, _FLAGGED, msg("Share of positives found"))
    return [
        *parts.curves(scene, gain),
        parts.guide("no_skill", scene, [0, 1], [0, 1], msg("Guessing")),
    ]


def _lift_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, _FLAGGED, msg("Lift"), "x")
    lines = parts.curves(scene, lift)
    axes.set_ylim(0, 1.08 * max(np.fmax.reduce(line.y, initial=1) for line in lines))
    return [*lines, parts.guide("no_skill", scene, [0, 1], [1, 1], msg("Guessing"))]


def _prevalence_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, PREVALENCE_METRIC.name, msg("Value"))
    return []


def _prevalence_marks(scene: Scene) -> list[Line]:
    zones = scene.evaluation.zones
    shares = (1 - np.cos(np.linspace(0.001, np.pi - 0.001, 150))) / 2  # Closer near both ends.
    moved, palette = at_prevalence(zones, shares), scene.palette
    here = [float(parts.values(metric, scene.counts)) for metric in (PRECISION, NPV_METRIC)]
    marks = [
        Line(
            "precision", shares, parts.values(PRECISION, moved), PRECISION.name, color=palette.main
        ),
        Line(
            "npv",
            shares,
            parts.values(NPV_METRIC, moved),
            msg("NPV"),
            color=palette.others[0],
            linestyle="--",
        ),
        parts.dot(
            "point",
            [zones.positives / (zones.positives + zones.negatives)] * 2,
            here,
            scene.name(parts.LABEL_LENGTH),
            palette.mark,
        ),
    ]
    in_use = scene.prevalence_in_use
    return marks if in_use is None else marks + parts.upright(scene, in_use, msg("In use"))


CALIBRATION = Chart(
    id="calibration",
    title=msg("Calibration"),
    lacks=_lacks_calibration,
    backdrop=_calibration_backdrop,
    marks=_probability_mark,
    caption=lambda scene: parts.area_caption(
        scene, CALIBRATION_SLOPE, CALIBRATION_INTERCEPT, BRIER, ECE
    ),
    score_at=_probability_of_positive,
)
DECISION = Chart(
    id="decision",
    title=msg("Decision curve"),
    lacks=lacks_probabilities,
    backdrop=_decision_backdrop,
    marks=_probability_mark,
    caption=lambda _: msg("The model is worth using where its line is the highest."),
    score_at=_probability_of_positive,
)
GAIN = Chart(
    id="gain",
    title=msg("Cumulative gain"),
    lacks=lacks_scores,
    backdrop=_gain_backdrop,
    marks=lambda scene: point_marks(scene, gain),
    projection=gain,
)
LIFT = Chart(
    id="lift",
    title=msg("Lift"),
    lacks=lacks_scores,
    backdrop=_lift_backdrop,
    marks=lambda scene: point_marks(scene, lift),
    caption=lambda _: msg(
        "Lift is how many times as many positives are found as by picking at random."
    ),
    projection=lift,
)
PREVALENCE = Chart(
    id="prevalence",
    title=msg("Prevalence"),
    lacks=lacks_both_classes,
    backdrop=_prevalence_backdrop,
    marks=_prevalence_marks,
    caption=lambda _: msg(
        "This is what would happen if positives were rarer or commoner, with the same recall and specificity."
    ),
)
