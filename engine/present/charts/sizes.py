"""The size of a study against its goal."""

from typing import TYPE_CHECKING

from engine.present.charts import parts
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.protocol import CONCERNED, CONCERNED_TITLES
from engine.stats.planning.plans import PlanAim, Terms
from engine.text import msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GOALS = {
    PlanAim.WIDTH: msg("Width of the interval"),
    PlanAim.FLOOR: msg("Goal: at least"),
    PlanAim.MISSES: msg("Goal: at least"),
    PlanAim.AUC: msg("Expected AUC"),
    PlanAim.PAIR: msg("Right by the new test only"),
    PlanAim.MARGIN: msg("Non-inferiority margin"),
}


def size_chart(terms: Terms, sizes: tuple[tuple[float, int], ...]) -> Chart:
    """`sizes` are by rising goal, and hold that of the terms."""
    goals, cases = zip(*sizes, strict=True)
    needed = dict(sizes)[terms.goal]

    def backdrop(axes: "Axes", scene: Scene) -> list[Line]:
        shares = "" if terms.question is PlanAim.AUC else "x"
        parts.label_axes(
            axes, scene, _GOALS[terms.question], CONCERNED_TITLES[terms.metric], shares
        )
        margin = (goals[-1] - goals[0]) / 25 or 0.01
        axes.set(xlim=(goals[0] - margin, goals[-1] + margin), ylim=(0, 1.06 * max(cases)))
        axes.locator_params(axis="x", nbins=6)
        axes.locator_params(axis="y", integer=True)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        label = CONCERNED[terms.metric].fill(n=needed)
        across, up = [goals[0] - margin, terms.goal, terms.goal], [needed, needed, 0]
        return [
            Line("sizes", goals, cases, color=scene.palette.main, linewidth=2),
            parts.guide("reading", scene, across, up, None),
            parts.dot("point", terms.goal, needed, label, scene.palette.mark),
        ]

    return Chart(
        id="sample_size",
        title=msg("Sample size"),
        lacks=lambda _: None,
        backdrop=backdrop,
        depends_on=lambda _: (terms, sizes),
        caption=lambda _: msg(
            "The plot shows how many cases an easier or a harder goal would need."
        ),
    )
