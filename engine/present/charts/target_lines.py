"""The user's targets, as lines across a plot."""

from engine.present.charts.scene import Line, Scene
from engine.project.unanswered import blanks_counted
from engine.stats.metrics.records import Metric
from engine.stats.thresholds.targets import Requirements
from engine.text import msg


def target_lines(
    scene: Scene,
    across: Metric | None = None,
    up: Metric | None = None,
    span: tuple[float, float] = (0, 1),
) -> list[Line]:
    """For the metrics on the axes, or their complements. Each line runs over `span`."""
    lines = []
    for target in scene.evaluation.project.settings(Requirements).targets:
        for metric in filter(None, (across, up)):
            # A point that leaves out the blanks may clear the line and still miss the target.
            limit = target.limit_on(metric)
            if limit is not None and not blanks_counted(scene.evaluation, metric):
                level = [limit] * 2
                x, y = (level, span) if metric is across else (span, level)
                lines.append(
                    Line(
                        "target",
                        x,
                        y,
                        msg("Goal: {goal}", goal=target.text),
                        0.15,
                        color=scene.palette.ink,
                        linestyle=(0, (5, 3)),
                        linewidth=1,
                    )
                )
    return lines
