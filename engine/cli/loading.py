"""Turns the options into a project."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from engine.data.conditions import condition_in, field_in, parse_condition, parse_field
from engine.data.matrix import Counts, Matrix
from engine.data.slices import Condition, Field, field_of
from engine.importing.choices import Choices
from engine.importing.labels import named_class
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.forecast import Use
from engine.stats.thresholds import Aim, Goal
from engine.storage import SUFFIX
from engine.studies.catalogue import TOPICS
from engine.studies.groups import group_by
from engine.system.progress import Progress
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

T = TypeVar("T")
_CELLS = ("tp", "fn", "fp", "tn")
_NEEDS_FILE = msg("Options that name columns or labels need a file.")
_NOT_KEPT = msg(
    "This project holds only the columns that were in use. Put the data file beside it to choose others."
)


def load(options: Namespace, language: str) -> Project:
    given = [cell for cell in _CELLS if getattr(options, cell) is not None]
    if len(given) != (0 if options.file else 4):
        raise InputError(
            msg("Give either a file or all four counts."), "--tp N --fn N --fp N --tn N"
        )
    with _naming("--where CONDITION"):
        conditions = list(map(parse_condition, options.where))
    field = parse_field(options.by) if options.by else None
    columns = [each.column for each in (field, *map(field_of, conditions)) if each]
    choices = replace(_choices(options), split_by=tuple(columns))
    if not options.file:
        if replace(choices, positive=None).saved() or options.truth:
            raise InputError(_NEEDS_FILE)
        project = _typed(options)
    elif Path(options.file).suffix.lower() == SUFFIX:
        project = _saved(Path(options.file), choices)
    else:
        project = _imported(options, choices, language)
    project = _with_view(_with_settings(project, options), options, conditions, field)
    return _with_threshold(project, options)


@contextmanager
def _naming(option: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.option or option) from None


def _read(options: Namespace, name: str, parse: Callable[[str], T]) -> T:
    with _naming(f"--{name.replace('_', '-')}"):
        return parse(getattr(options, name))


def _choices(options: Namespace) -> Choices:
    if options.on is not None and not options.truth:
        raise InputError(msg("An id column is only used with a truth file."), "--truth FILE")
    return Choices(
        encoding=options.encoding,
        sheet=options.sheet,
        range=options.range,
        shape=options.shape,
        header=None if options.header is None else options.header == "yes",
        rows=options.rows,
        actual=options.actual,
        predicted=options.predicted,
        score=options.score,
        count=options.count,
        rivals=tuple(options.versus),
        positive=options.positive,
        score_class=options.score_for,
        score_kind=options.score_is,
        letter_case=options.case,
        keep_words=tuple(options.keep),
        separate=tuple(options.separate),
        relabel=_mapping(options.map),
        relabel_actual=_mapping(options.map_actual),
        relabel_predicted=_mapping(options.map_predicted),
        ignore=tuple(options.ignore),
        join_on=options.on,
        pool=options.pool or None,
    )


def _mapping(pairs: list[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise InputError(msg("A mapping is written as OLD=NEW."), "--map OLD=NEW")
    return dict(pair.rsplit("=", 1) for pair in pairs)


def _typed(options: Namespace) -> Project:
    counts = Counts(*(_read(options, cell, parse_count) for cell in _CELLS))
    project = Project.of_matrix(Matrix.of(("positive", "negative"), counts.table()), 0)
    if options.positive == "negative":
        return edits.swap_positive(project)
    return edits.rename_class(project, 0, options.positive) if options.positive else project


def _imported(options: Namespace, choices: Choices, language: str) -> Project:
    from engine.importing.formats.encodings import LEGACY
    from engine.importing.importer import Importer  # Four counts never pay for DuckDB.

    importer = Importer(Path(options.file), legacy=LEGACY[language]).with_truth(
        Path(options.truth) if options.truth else None
    )
    return importer.read(replace(choices, is_flipped=options.flip or None)).result()


def _saved(path: Path, choices: Choices) -> Project:
    from engine.importing import again
    from engine.importing.importer import Importer
    from engine.storage.archive import open_project

    project, progress = open_project(path).project, Progress()
    dataset = project.dataset
    wanted = replace(choices, positive=None, split_by=(), rivals=()).saved()
    if dataset and dataset.record:
        record = dataset.record
        is_reread = not wanted.items() <= record.choices.items()
        is_lacking = {*choices.split_by, *choices.rivals} - {
            *dataset.columns,
            *dataset.cases.model_names,
        }
        if (is_reread or is_lacking) and (
            files := again.find_files(record, (), path.parent, progress)
        ):
            project = again.with_columns(project, dataset.name, again.importer_of(files), progress)
        dataset = project.dataset_named(dataset.name)
        if is_reread:
            if dataset.table is None or dataset.lacks_columns:
                raise InputError(_NOT_KEPT)
            reading = Importer.of_table(dataset.table, record).read(
                Choices.restored(record.choices | wanted)
            )
            project = again.reloaded(project, reading.result(), progress)
    elif wanted or (dataset is None and (choices.split_by or choices.rivals)):
        raise InputError(_NEEDS_FILE)
    if choices.positive is not None:
        project = edits.set_positive(
            project, named_class(choices.positive, project.classes.names, "positive")
        )
    return project


def _with_view(
    project: Project, options: Namespace, conditions: list[Condition], field: Field | None
) -> Project:
    for column in options.versus:
        from engine.importing.rivals import add_rival

        with _naming("--versus COLUMN"):
            project = add_rival(project, column)
    dataset, view = project.dataset, project.view
    if dataset and view and conditions:
        with _naming("--where CONDITION"):
            added = [condition_in(dataset, condition) for condition in conditions]
            project = edits.set_filter(project, (*view.slice, *added))
    if dataset and field:
        with _naming("--by COLUMN"):
            project = group_by(project, field_in(dataset, field))
    return project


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
    intervals |= {"auc": options.auc_interval} if options.auc_interval else {}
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
    use = replace(project.settings(Use), **given(prevalence=parse_share, volume=parse_volume))
    return replace(
        project.with_settings(use),
        stakes=replace(
            project.stakes, **given(beta=parse_beta, cost_fp=parse_cost, cost_fn=parse_cost)
        ),
        intervals=replace(project.intervals, **intervals),
        report=replace(project.report, **report),
    )


def _sections(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(","))
    if not TOPICS.keys() >= set(names):
        raise InputError(msg("The sections are {names}.", names=quoted(list(TOPICS), 20)))
    return names


def _goal(options: Namespace) -> Goal | None:
    for floor in ("min_recall", "min_precision"):
        if getattr(options, floor) is not None:
            return Goal(Aim(floor), _read(options, floor, parse_share), options.assured)
    if options.assured:
        raise InputError(
            msg("Only a floor can be required of the lower limit."),
            "--min-recall X, --min-precision X",
        )
    if options.max_alerts is not None:
        return Goal(Aim.MAX_ALERTS, _read(options, "max_alerts", parse_count))
    return Goal(Aim(options.best)) if options.best else None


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
