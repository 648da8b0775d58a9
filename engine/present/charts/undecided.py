"""The marks that stand in for the one point where cases are undecided."""

import numpy as np

from engine.present.charts import parts
from engine.present.charts.scene import Line, Projection, Scene
from engine.text import msg


def point_marks(scene: Scene, project: Projection) -> list[Line]:
    if scene.evaluation.band or scene.evaluation.has_undecided:
        return undecided_points(scene, project)
    return [parts.current_point(scene, project)]


def undecided_points(scene: Scene, project: Projection) -> list[Line]:
    """Returns a grey zone's stretch of the curve, or else the decided cases beside their worst case."""
    evaluation, palette = scene.evaluation, scene.palette
    if band := evaluation.band:
        curve = scene.curve
        first, last = sorted(map(curve.index_at, (band.low, band.high)))
        between = np.unique(np.linspace(first, last, scene.detail).round().astype(np.int64))
        x, y = project(curve.counts(between))
        look = {"color": palette.muted, "alpha": 0.35, "linewidth": 9, "solid_capstyle": "butt"}
        ends = parts.dot("point", x[[0, -1]], y[[0, -1]], None, palette.mark)
        return [Line("grey_zone", x, y, msg("Grey zone"), 0.5, **look), ends]
    (x, y), (worst_x, worst_y) = project(scene.counts), project(evaluation.zones.as_wrong())
    worst = parts.dot("worst", worst_x, worst_y, msg("Worst case"), palette.mark, "v")
    return [
        parts.guide("to_worst", scene, [x, worst_x], [y, worst_y], None),
        parts.dot("point", x, y, msg("Decided only"), palette.mark),
        worst,
    ]
