"""The two error rates against the threshold, which is how inspection weighs them."""

from typing import TYPE_CHECKING

import numpy as np

from engine.data.matrix import Array, Counts
from engine.present.charts import parts
from engine.present.charts.by_score import THRESHOLD, ascending, score_axis, threshold_mark
from engine.present.charts.scene import Chart, Line, Scene, lacks_both_classes
from engine.present.charts.target_lines import target_lines
from engine.project.edits import NO_CURVE
from engine.project.edits.binormal import NO_CURVE_IF_UNDECIDED
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.text import Message, Text, msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RATE = msg("Share of the actual class")


def along_binormal(scene: Scene, places: Array | float) -> Array:
    """Runs from 0, where all are found, to 1, where none is: as a threshold would rise."""
    assert scene.evaluation.binormal_curve
    return np.asarray(0.5 - places / (2 * scene.evaluation.binormal_curve.places[-1]))


def _lines(scene: Scene, x: Array, counts: Counts, **style: object) -> list[Line]:
    return [
        Line(
            name,
            x,
            parts.values(metric, counts),
            metric.name,
            color=colour,
            linewidth=2,
            along=along,
            **style,
        )
        for name, colour, along in (
            ("fnr", scene.palette.main, 0.7),
            ("fpr", scene.palette.other(1), 0.3),
        )
        for metric in [MATRIX_METRICS[name]]
    ]


def _top(scene: Scene) -> float:
    """Zooms in on where the rates cross, as far as keeps the goals and the present rates in view."""
    rates = [MATRIX_METRICS[name] for name in ("fnr", "fpr")]
    coarse = scene.curve.counts(scene.curve.outline(50))
    crossing = np.maximum(*(parts.values(rate, coarse) for rate in rates)).min()
    goals = [np.max(line.y) for rate in rates for line in target_lines(scene, up=rate)]
    present = np.nan_to_num([parts.values(rate, scene.counts) for rate in rates])
    needed = max(4 * crossing, 1.2 * max([*goals, *present]))
    return next((top for top in (0.05, 0.1, 0.2, 0.5) if needed <= top), 1)


def _backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    if scene.evaluation.curve is not None:
        score_axis(axes, scene, THRESHOLD, _RATE, "y")
        axes.set_ylim(parts.padded(0, _top(scene)))
        return [*_lines(scene, *ascending(scene), drawstyle="steps-pre"), *_targets(axes, scene)]
    parts.label_axes(axes, scene, msg("Threshold, on an assumed scale"), _RATE)
    axes.set_xticks([0, 1], [scene.words(msg("low")), scene.words(msg("high"))])
    return _targets(axes, scene)


def _targets(axes: "Axes", scene: Scene) -> list[Line]:
    rates = (MATRIX_METRICS[name] for name in ("fnr", "fpr"))
    return [line for rate in rates for line in target_lines(scene, up=rate, span=axes.get_xlim())]


def _marks(scene: Scene) -> list[Line]:
    binormal_curve, counts = scene.evaluation.binormal_curve, scene.counts
    if binormal_curve is None:
        return threshold_mark(scene)
    here = float(along_binormal(scene, binormal_curve.place_of(counts.tp)))
    own = float(along_binormal(scene, binormal_curve.place_of(binormal_curve.own.tp)))
    rates = [parts.values(MATRIX_METRICS[name], binormal_curve.own) for name in ("fnr", "fpr")]
    return [
        parts.dot("own", [own] * 2, rates, scene.own_counts, scene.palette.mark),
        *_lines(
            scene,
            along_binormal(scene, binormal_curve.places),
            binormal_curve.line(),
            linestyle=(0, (4, 2)),
        ),
        *parts.upright(scene, here, msg("Estimate") if counts != binormal_curve.own else None),
    ]


def _lacks(scene: Scene) -> Message | None:
    has_none = scene.evaluation.curve is None and scene.evaluation.binormal_curve is None
    reason = NO_CURVE_IF_UNDECIDED if scene.evaluation.has_undecided else NO_CURVE
    return lacks_both_classes(scene) or (reason if has_none else None)


def _caption(scene: Scene) -> Text:
    if scene.evaluation.binormal_curve is None:
        return ""
    return msg("The dashed curves are estimates that assume bell-shaped scores of equal spread.")


RATES = Chart(
    id="rates",
    title=msg("Both error rates"),
    lacks=_lacks,
    backdrop=_backdrop,
    marks=_marks,
    depends_on=lambda scene: scene.evaluation.curve is not None and _top(scene),
    caption=_caption,
    score_at=lambda _, x: x,
)
