"""The user's targets, as lines across a plot."""

from engine.present.charts.scene import Line, Scene
from engine.stats.records import Metric
from engine.stats.targets import Requirements

_PAIRS = ("recall", "fnr"), ("specificity", "fpr"), ("precision", "fdr"), ("accuracy", "error_rate")
_COMPLEMENT = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}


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
            if metric.id in (target.metric, _COMPLEMENT.get(target.metric)):
                level = [target.limit if metric.id == target.metric else 1 - target.limit] * 2
                x, y = (level, span) if metric is across else (span, level)
                lines.append(
                    Line(
                        "target",
                        x,
                        y,
                        target.text,
                        0.15,
                        color=scene.palette.ink,
                        linestyle=(0, (5, 3)),
                        linewidth=1,
                    )
                )
    return lines
