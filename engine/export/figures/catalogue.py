"""Everything that can be saved as a figure."""

from dataclasses import replace

from engine.present.blocks import Picture
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.flow import FLOW
from engine.present.charts.many_classes import CLASS_CURVES
from engine.present.charts.printed import MATRIX, interval_bars
from engine.present.charts.scene import Chart, Scene
from engine.present.fields_of_work import FieldOfWork
from engine.studies.study import ReportPage
from engine.studies.summary.classes import EachClass
from engine.text import Listing, msg
from engine.text.errors import InputError
from engine.text.messages import shorten


def charts_for(scene: Scene, field: FieldOfWork) -> dict[str, Chart]:
    own = MATRIX, interval_bars(field.leading(scene.evaluation)), FLOW
    return {chart.id: chart for chart in own} | CHARTS


def figure_named(page: ReportPage, name: str) -> tuple[Chart, Scene]:
    """Refuses one that these results cannot give, and says what it needs."""
    figures = {key: (each, page.scene) for key, each in charts_for(page.scene, page.field).items()}
    if name == CLASS_CURVES.id:
        curves = page.results[EachClass].curves
        figures[name] = CLASS_CURVES, replace(page.scene, class_curves=curves)
    elif name not in figures:
        blocks = (block for study in page.results for block in study.blocks(page))
        figures |= {b.chart.id: (b.chart, b.scene) for b in blocks if isinstance(b, Picture)}
    if name not in figures:
        problem = msg("There is no plot “{name}”. These results have {names}.")
        names = tuple(key for key, (chart, scene) in figures.items() if not chart.lacks(scene))
        raise InputError(problem.fill(name=shorten(name, 40), names=Listing(names)))
    chart, scene = figures[name]
    if lack := chart.lacks(scene):
        raise InputError(lack)
    return chart, scene
