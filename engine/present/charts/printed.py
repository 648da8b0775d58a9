"""Charts for reports and journals: the matrix, the metrics' intervals, and ROC with a legend."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.present.charts import parts
from engine.present.charts.overviews import HEAT_MAP
from engine.present.charts.scene import Area, Chart, Line, Scene, lacks_probabilities
from engine.present.charts.tradeoff import FPR, ROC
from engine.present.fields_of_work import field_of_work
from engine.present.layout import Arrangement
from engine.present.raters import axis_names
from engine.present.tables import Tables, interval_title, short_name
from engine.stats.intervals.estimates import NO_CASES
from engine.stats.metrics.records import Metric
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.spread import equal_groups, smooth_calibration
from engine.stats.metrics.two_class import RECALL
from engine.text import Figure, Message, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# They say little beside accuracy, F1 and balanced accuracy.
REPEATING = frozenset({"error_rate", "fbeta", "macro_recall"})
_MOST_BARS, _MOST_INSIDE_LEGEND = 7, 5
_CARD = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]).T * 0.48


def _matrix_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    evaluation, palette = scene.evaluation, scene.palette
    if evaluation.positive is None:
        return HEAT_MAP.backdrop(axes, scene)
    names = axis_names(evaluation, field_of_work(scene.words))
    view = Arrangement.of(
        evaluation.matrix, evaluation.positive, scene.layout, names, evaluation.undecided
    )
    table = Tables(evaluation, scene.words).matrix(view)
    rows, columns = table.rows[:-1], table.columns[1:-1]  # Without the totals.
    down, across = (shorten(scene.words(title), 36) for title in view.titles)
    parts.label_axes(axes, scene, across, down, "")
    axes.set_xticks(range(len(columns)), [shorten(each.title, 14) for each in columns])
    axes.set_yticks(range(len(rows)), [shorten(row[0].text, 14) for row in rows])
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5), frame_on=False)
    axes.grid(False)
    axes.xaxis.set_label_position("top")
    axes.tick_params(labeltop=True, labelbottom=False, labelcolor=palette.ink)
    inks = {"correct": palette.main, "error": palette.mark}
    cards: list[Line] = []
    for y, row in enumerate(rows):
        for x, cell in enumerate(row[1:-1]):
            ink = inks.get(cell.shade or "", palette.muted)
            fill = palette.tint(ink, 0.14)
            cards.append(Area("cell", x + _CARD[0], y + _CARD[1], color=fill, linewidth=0))
            axes.text(x - 0.42, y - 0.4, cell.detail, va="top", color=ink)
            size = 16 if len(cell.text) < 7 else 10
            axes.text(x, y, cell.text, ha="center", va="center", size=size, color=palette.ink)
    return cards


MATRIX = Chart(
    id="matrix", title=msg("Confusion matrix"), lacks=lambda _: None, backdrop=_matrix_backdrop
)


def _bars_backdrop(metrics: Sequence[Metric], axes: "Axes", scene: Scene) -> list[Line]:
    evaluation, palette, words = scene.evaluation, scene.palette, scene.words
    estimates = [e for e in map(evaluation.estimate, metrics) if e.value is not None]
    low, value, high = np.array([(e.low, e.value, e.high) for e in estimates], dtype=float).T
    places = np.arange(len(estimates))
    parts.label_axes(axes, scene, "", "", "x")
    axes.hlines(places, low, high, color=palette.main, linewidth=2)
    axes.set_yticks(places, [words(short_name(evaluation, e.metric)) for e in estimates])
    least, most = np.fmin.reduce([*low, *value]), np.fmax.reduce([*high, *value])
    margin = max(most - least, 0.01) / 8
    axes.set(
        xlim=(max(least - margin, -margin / 4), min(most + margin, 1 + margin / 4)),
        ylim=(len(places) - 0.5, -0.5),
    )
    axes.locator_params("x", nbins=4)
    for place, share in zip(places, value, strict=True):
        text, edge = words(Figure(float(share), "answered")), axes.get_yaxis_transform()
        axes.text(1.03, float(place), text, transform=edge, va="center", color=palette.ink)
    return [parts.dot("estimates", value, places, None, palette.main, size=6, clip_on=False)]


def barred(metrics: Sequence[Metric]) -> list[Metric]:
    """Returns those that are shares, which one axis can hold."""
    return [m for m in metrics if m.scale == "share" and m.id not in REPEATING][:_MOST_BARS]


def interval_bars(metrics: Sequence[Metric]) -> Chart:
    shares = barred(metrics)

    def lacks(scene: Scene) -> Message | None:
        is_empty = all(scene.evaluation.estimate(metric).value is None for metric in shares)
        return NO_CASES if is_empty else None

    return Chart(
        id="metrics",
        title=msg("Metrics with their intervals"),
        lacks=lacks,
        backdrop=partial(_bars_backdrop, shares),
        caption=lambda scene: interval_title(scene.evaluation),
    )


def _roc_backdrop(names: Mapping[str, str], axes: "Axes", scene: Scene) -> list[Line]:
    from matplotlib.lines import Line2D

    evaluation, words, lines = scene.evaluation, scene.words, ROC.backdrop(axes, scene)
    across = msg("1 − specificity") if field_of_work(words).is_clinical else FPR.name
    parts.label_axes(axes, scene, across, RECALL.name)
    axes.set_box_aspect(1)
    models = [each for each in (evaluation, *evaluation.rivals) if each.curve is not None]
    curves = [
        line for line in lines if line.name in ("curve", "rival") and len(np.ravel(line.x)) > 1
    ]
    handles, least = [], 1.0
    for line, model in zip(curves, models, strict=False):
        name = words(line.label or "")
        area = (model.without_what_if if model.is_what_if else model).score_estimates[ROC_AUC.id]
        entry = msg("{name}: {area} ({interval})") if area.method else msg("{name}: {area}")
        entry = entry.fill(name=names.get(name, name), area=area.figure, interval=area.interval)
        handles.append(Line2D([], [], label=f" {words(entry)}", **line.style))
        least = min(least, area.value or 0)
    for line in lines:
        if line in curves or line.name == "no_skill":
            line.label = None
    if evaluation.curve is not None:
        for mark in ROC.marks(scene):
            if name := words(mark.label or ""):
                handles.append(Line2D([], [], label=f" {names.get(name, name)}", **mark.style))
    if handles:
        level = Figure(evaluation.project.intervals.level, "percent")
        # Under the diagonal there is room for a few good curves' entries.
        is_inside = len(handles) <= _MOST_INSIDE_LEGEND and least > 0.6
        axes.legend(
            handles=handles,
            title=words(msg("AUC ({level} CI)", level=level)),
            loc="lower right" if is_inside else "upper center",
            bbox_to_anchor=None if is_inside else (0.5, -0.16),
            alignment="left",
            fontsize=8,
            title_fontsize=8,
            labelcolor=scene.palette.ink,
            labelspacing=0.25,
            handletextpad=0.3,
            markerscale=0.7,
            edgecolor="none",
            framealpha=1,
        )
    return lines


def _roc_marks(scene: Scene) -> list[Line]:
    """Among several curves a mark's name could pass for a curve's, so the legend has it."""
    marks = ROC.marks(scene)
    for mark in marks if scene.evaluation.curve is not None else ():
        mark.label = None
    return marks


def square_roc(names: Mapping[str, str]) -> Chart:
    """Draws the ROC curve whole and square, with each curve's area. `names` replace the models' own."""
    return replace(ROC, backdrop=partial(_roc_backdrop, names), marks=_roc_marks, frame=None)


def _smooth_backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    parts.label_axes(axes, scene, msg("Predicted probability"), msg("Observed share"))
    axes.set_box_aspect(1)
    bins, colour = equal_groups(scene.curve, 10), scene.palette.main
    return [
        Line("smooth", *smooth_calibration(scene.curve), color=colour, linewidth=1.8),
        parts.dot("bins", bins.stated, bins.observed, None, colour, size=4),
        parts.guide("perfect", scene, [0, 1], [0, 1], msg("Perfectly calibrated")),
    ]


SMOOTH_CALIBRATION = Chart(
    id="smooth_calibration",
    title=msg("Calibration"),
    lacks=lacks_probabilities,
    backdrop=_smooth_backdrop,
    caption=lambda _: msg(
        "The line is a loess curve, and the dots are the deciles of the predicted probability."
    ),
)
