"""Adds what a page shows to the report."""

from dataclasses import replace

from engine.present.charts.catalogue import CHARTS
from engine.project.project import Project
from engine.text import msg
from gui.work.session import Session

ADD_TO_REPORT = msg("Add to report")


def can_add_plot(chart: str) -> bool:
    return chart in CHARTS or chart == "history"


def add_plot(session: Session, chart: str) -> None:
    def change(project: Project) -> Project:
        report, chosen = project.report, project.report.composition
        chosen = replace(chosen, pictures=chosen.pictures.with_first(chart))
        plots = tuple(dict.fromkeys((*report.plots, *[chart] * (chart in CHARTS))))
        return replace(project, report=replace(report, composition=chosen, plots=plots))

    session.edit(change)
    session.said.emit(msg("This plot is now the first picture of the brief."))


def add_point(session: Session, name: str, is_from_search: bool) -> None:
    from engine.studies.groups.slices.study import report_slices  # The window starts without it.

    def change(project: Project) -> Project:
        chosen = project.report.composition
        chosen = replace(chosen, points=chosen.points.with_first(name))
        project = report_slices(project, True) if is_from_search else project
        return replace(project, report=replace(project.report, composition=chosen))

    session.edit(change)
    session.said.emit(msg("This is now the first point of the brief."))
