"""Turns the options into a project."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from engine.data.matrix import Counts, Matrix
from engine.export.content import SECTION_TITLES
from engine.importing.choices import Choices
from engine.importing.labels import named_class
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.thresholds import Goal
from engine.storage import SUFFIX
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_count, parse_threshold
from engine.text.typed_settings import (
    parse_beta,
    parse_cost,
    parse_level,
    parse_share,
    parse_volume,
)

if TYPE_CHECKING:
    from engine.data.table import DataTable

T = TypeVar("T")
_CELLS = ("tp", "fn", "fp", "tn")


def load(options: Namespace) -> "tuple[Project, DataTable | None]":
    given = [cell for cell in _CELLS if getattr(options, cell) is not None]
    if len(given) != (0 if options.file else 4):
        raise InputError(
            msg("Give either a file or all four counts."), "--tp N --fn N --fp N --tn N"
        )
    choices = _choices(options)
    needs_data = bool(replace(choices, positive=None).saved() or options.truth)
    if not options.file:
        if needs_data:
            raise InputError(msg("Options that name columns or labels need a file."))
        project, table = _typed(options), None
    elif Path(options.file).suffix.lower() == SUFFIX:
        project, table = _project(Path(options.file), choices, needs_data)
    else:
        project, table = _imported(options, choices)
    return _with_threshold(_with_settings(project, options), options), table


def _read(options: Namespace, name: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(getattr(options, name))
    except InputError as error:
        raise InputError(error.message, f"--{name.replace('_', '-')}") from None


def _choices(options: Namespace) -> Choices:
    if any("=" not in pair for pair in options.map):
        raise InputError(msg("A mapping is written as OLD=NEW."), "--map OLD=NEW")
    if options.on and not options.truth:
        raise InputError(msg("An id column is only used with a truth file."), "--truth FILE")
    return Choices(
        encoding=options.encoding,
        sheet=options.sheet,
        rows=options.rows,
        actual=options.actual,
        predicted=options.predicted,
        score=options.score,
        count=options.count,
        group=options.by,
        rivals=tuple(options.versus),
        positive=options.positive,
        score_class=options.score_for,
        score_kind=options.score_is,
        letter_case=options.case,
        keep_words=tuple(options.keep),
        separate=tuple(options.separate),
        relabel=dict(pair.rsplit("=", 1) for pair in options.map),
        join_on=options.on,
    )


def _typed(options: Namespace) -> Project:
    counts = Counts(*(_read(options, cell, parse_count) for cell in _CELLS))
    project = Project.of_matrix(Matrix.of(("positive", "negative"), counts.table()), 0)
    if options.positive == "negative":
        return edits.swap_positive(project)
    return edits.rename_class(project, 0, options.positive) if options.positive else project


def _imported(options: Namespace, choices: Choices) -> "tuple[Project, DataTable | None]":
    from engine.importing.importer import Importer  # Four counts never pay for DuckDB.

    importer = Importer(Path(options.file)).with_truth(
        Path(options.truth) if options.truth else None
    )
    reading = importer.read(choices)
    return reading.result(), reading.table


def _project(path: Path, choices: Choices, needs_data: bool) -> "tuple[Project, DataTable | None]":
    from engine.importing.importer import Importer
    from engine.storage.archive import open_project

    saved = open_project(path)
    project, record = saved.project, saved.project.record
    wanted = replace(choices, positive=None).saved()
    if needs_data and not (record and wanted.items() <= record.choices.items()):
        if not (saved.table and record):
            raise InputError(
                msg(
                    "This project holds only the columns that were in use. Open the data file to choose others."
                )
            )
        again = Importer.of_table(saved.table, record).read(
            Choices.restored(record.choices | wanted)
        )
        project = edits.reread_data(project, again.result())
    if choices.positive is not None:
        project = edits.set_positive(
            project, named_class(choices.positive, project.labels, "positive")
        )
    return project, saved.table


def _with_settings(project: Project, options: Namespace) -> Project:
    def given(**parsers: Callable[[str], Any]) -> dict[str, Any]:
        return {
            n: _read(options, n, parse)
            for n, parse in parsers.items()
            if getattr(options, n) is not None
        }

    intervals = given(level=parse_level) | (
        {"method": options.interval} if options.interval else {}
    )
    report = given(
        title=str,
        author=str,
        notes=str,
        sections=_sections,
        paper=lambda name: name.replace("letter", "us-letter"),
    )
    report |= ({"language": options.lang} if options.lang else {}) | (
        {"clinical": True} if options.clinical else {}
    )
    return edits.refit(
        replace(
            project,
            stakes=replace(
                project.stakes, **given(beta=parse_beta, cost_fp=parse_cost, cost_fn=parse_cost)
            ),
            intervals=replace(project.intervals, **intervals),
            service=replace(project.service, **given(prevalence=parse_share, volume=parse_volume)),
            report=replace(project.report, **report),
        )
    )


def _sections(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(","))
    if not SECTION_TITLES.keys() >= set(names):
        raise InputError(msg("The sections are {names}.", names=quoted(list(SECTION_TITLES), 20)))
    return names


def _goal(options: Namespace) -> Goal | None:
    for floor in ("min_recall", "min_precision"):
        if getattr(options, floor) is not None:
            return Goal(floor, _read(options, floor, parse_share), options.assured)
    if options.assured:
        raise InputError(
            msg("Only a floor can be required of the lower limit."),
            "--min-recall X, --min-precision X",
        )
    if options.max_alerts is not None:
        return Goal("max_alerts", _read(options, "max_alerts", parse_count))
    return Goal(options.best) if options.best else None


def _with_threshold(project: Project, options: Namespace) -> Project:
    goal = _goal(options)
    if not (goal or options.flip or options.thresholds or options.threshold is not None):
        return project
    if Evaluation(project).curve is None:
        raise InputError(edits.NEEDS_SCORES, "--score COLUMN, --positive LABEL")
    if options.flip:
        project = edits.flip_scores(project)
    if options.threshold is not None:
        return edits.set_threshold(project, _read(options, "threshold", parse_threshold))
    return edits.find_best(project, goal) if goal else project
