"""The charts that no other study shows: the field's own, and those that the user asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.present.blocks import Block
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.many_classes import CLASS_CURVES
from engine.present.charts.scene import Chart, Scene
from engine.present.fields_of_work import FieldOfWork
from engine.studies.study import ReportPage, Study, Topic
from engine.studies.summary.classes import EachClass
from engine.text import msg


def usual_charts(scene: Scene, field: FieldOfWork) -> list[Chart]:
    evaluation = scene.evaluation
    if evaluation.positive is None:
        names = ["answered"] * bool(evaluation.confident) + ["heat_map", "tradeoff"]
    elif evaluation.curve is None:
        names = [field.chart]
    else:
        names = [*field.charts[:2], "distribution"]
        names += ["cost"] if evaluation.project.error_costs.has_costs else []
    names += ["prevalence"] if scene.prevalence_in_use is not None else []
    return _drawable((CHARTS[name] for name in names), scene, field)


def further_charts(scene: Scene, field: FieldOfWork) -> list[Chart]:
    """Returns those that a report has only when they are asked for."""
    taken = {"groups", *(chart.id for chart in usual_charts(scene, field))}
    return _drawable((chart for chart in CHARTS.values() if chart.id not in taken), scene, field)


def _drawable(charts: Iterable[Chart], scene: Scene, field: FieldOfWork) -> list[Chart]:
    predictions = scene.evaluation.predictions
    has_class_scores = predictions is not None and len(predictions.model.scores) > 2
    return [
        chart
        for chart in charts
        if field.suits(chart.id)
        and (has_class_scores if chart is CLASS_CURVES else not chart.lacks(scene))
    ]


class Plots(Study):
    id = "plots"
    topic = Topic("plots", msg("Plots"))
    in_paper = False

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        scene, asked = page.scene, self.project.report.plots
        further = [chart for chart in further_charts(scene, page.field) if chart.id in asked]
        if CLASS_CURVES in further:
            scene = replace(scene, class_curves=self.results[EachClass].curves)
        for chart in (*usual_charts(scene, page.field), *further):
            if not chart.lacks(scene):
                is_large = chart.id == "heat_map" and self.evaluation.all_classes.size > 3
                yield page.picture(chart, (6.4, 4.4 if is_large else 2.7), scene)

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        return ()
