"""The files that `evaluate` writes: reports, figures, the project and the table of thresholds."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from engine.cli.comparing import rival_files
from engine.cli.options import naming, read, spelt
from engine.export.documents.brief.draft import draft_of
from engine.export.figures.options import FIGURE_FORMATS, FigureOptions, parse_dpi, parse_width
from engine.export.formats.catalogue import FORMATS, export
from engine.present.charts.catalogue import CHARTS
from engine.project.inputs import inputs_of
from engine.project.project import Project
from engine.storage import SUFFIX
from engine.studies.study import ReportPage
from engine.system.files import Inputs, data_files_in, file_name, replacing, write_file
from engine.system.places import place_of
from engine.system.progress import Progress
from engine.text import Listing, msg
from engine.text.errors import InputError

_ENDINGS = tuple(dict.fromkeys((*FORMATS, *FIGURE_FORMATS, SUFFIX)))


class Outputs:
    """Making one checks the options, so that a mistake in them is told before any work."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._paths = [Path(name) for name in options.output]
        for path in self._paths:
            if path.suffix.lower() not in _ENDINGS:
                problem = msg("“{name}” must end in one of: {endings}", endings=" ".join(_ENDINGS))
                raise InputError(problem.fill(name=file_name(path.name)), "-o FILE")
        self._figures = [path for path in self._paths if self._is_figure(path.suffix.lower())]
        self._refuse_idle_options()
        self._look = FigureOptions(monochrome=options.monochrome)
        if options.width_mm is not None:
            self._look = replace(self._look, width_mm=read(options, "width_mm", parse_width))
        if options.dpi is not None:
            self._look = replace(self._look, dpi=read(options, "dpi", parse_dpi))

    def settled_in(self, project: Project) -> Project:
        """Returns the project with what the options say of its report."""
        options, report = self._options, project.report
        if options.index_test is not None:
            model = project.view.model if project.view else ""
            report = replace(report, index_tests=report.index_tests | {model: options.index_test})
        if options.reference_standard is not None:
            report = replace(report, reference_standard=options.reference_standard)
        if options.plot is not None and not self._figures:
            report = replace(report, plots=(*report.plots, *self._plots_for_report()))
        return replace(project, report=replace(report, kind=options.report or report.kind))

    def write(self, page: ReportPage, keeps_all_columns: bool | None) -> None:
        options, evaluation = self._options, page.results.evaluation
        inputs = self._inputs(evaluation.project)
        for path in (*self._paths, *([Path(options.thresholds)] if options.thresholds else [])):
            inputs.refuse_as_target(path)  # Before any of them is written.
        figures = self._drawn(page)
        for path in self._paths:
            if path in figures:
                write_file(path, figures[path], inputs)
            elif path.suffix.lower() == SUFFIX:
                from engine.storage.archive import save_project
                from engine.storage.saved_work import SavedWork

                saved = SavedWork(evaluation.project, options.all_columns or keeps_all_columns)
                save_project(saved, path, inputs)
            else:
                data = evaluation.record and place_of(evaluation.record.sha256)
                folder = Path(data or next(iter(options.files), "")).absolute().parent
                unwatched = replace(page, keeps_outdated_words=False, picture_folder=folder)
                export(
                    unwatched, path, inputs, Progress(), evaluation.project.report.kind or "full"
                )
                _tell_of_outdated_words(page, path)
        if options.thresholds:
            from engine.export.data_exports import write_thresholds

            with replacing(Path(options.thresholds), inputs) as scratch:
                write_thresholds(evaluation, scratch, Progress())

    def _inputs(self, project: Project) -> Inputs:
        options = self._options
        named = *options.files, options.truth, options.tune, options.like
        paths = [*(Path(name) for name in named if name), *rival_files(options)]
        paths += [file for path in paths if path.is_dir() for file in data_files_in(path)]
        folder = next((path.parent for path in paths if path.suffix.lower() == SUFFIX), None)
        return inputs_of(project, paths, folder)

    def _is_figure(self, suffix: str) -> bool:
        """A PDF is a figure when a plot is named and no report is."""
        options = self._options
        is_plot_alone = options.plot is not None and options.report is None
        return suffix in FIGURE_FORMATS and (suffix not in FORMATS or is_plot_alone)

    def _drawn(self, page: ReportPage) -> dict[Path, bytes]:
        """Draws the figures before any file is written, as the plot may be one that these results
        cannot give.
        """
        from engine.export.figures.catalogue import figure_named

        plot = self._options.plot
        if not self._figures:
            with naming("--plot"):
                for name in self._plots_for_report() if plot is not None else ():
                    figure_named(page, name)
            return {}
        from engine.export.figures.drawing import render

        with naming("--plot"):
            chart, scene = figure_named(page, "tradeoff" if plot is None else plot)
        look = replace(self._look, title=self._options.title)
        return {path: render(chart, scene, path.suffix.lower(), look) for path in self._figures}

    def _plots_for_report(self) -> list[str]:
        names = [name.strip() for name in self._options.plot.split(",")]
        if not set(names) <= set(CHARTS):
            problem = msg("A report can take these plots: {names}.", names=Listing(tuple(CHARTS)))
            raise InputError(problem, "--plot")
        return names

    def _refuse_idle_options(self) -> None:
        options, suffixes = self._options, {path.suffix.lower() for path in self._paths}
        kind = options.report or "full"
        has_report = SUFFIX in suffixes or any(
            kind in FORMATS[suffix].kinds and not self._is_figure(suffix)
            for suffix in suffixes & FORMATS.keys() - {".json"}
        )
        for name in ("width_mm", "dpi", "monochrome"):
            if getattr(options, name) not in (None, False) and not self._figures:
                problem = msg("{option} needs a figure to write.", option=spelt(name))
                raise InputError(problem, "--plot ID -o FILE")
        if options.report and not has_report:
            problem = msg("No file is to be written that can hold a {kind} report.", kind=kind)
            raise InputError(problem, "-o FILE")
        if options.plot is not None and not self._figures and not (has_report and kind == "full"):
            raise InputError(msg("--plot needs a figure or a full report to write."), "-o FILE")
        if options.sections is not None and kind != "full":
            raise InputError(msg("Only a full report has sections to choose."), "--report full")


def _tell_of_outdated_words(page: ReportPage, path: Path) -> None:
    report = page.results.evaluation.project.report
    has_brief = report.kind != "paper" and path.suffix.lower() != ".json"
    if has_brief and report.composition.words and draft_of(page).outdated(report.composition):
        said = msg("“{name}” leaves out your own words, as they were written about other figures.")
        print(page.words(said.fill(name=file_name(path.name))), file=sys.stderr)
