"""Turns the options into a project."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.cli import comparing, judging, sampling
from engine.cli import threshold_options as deciding
from engine.cli.applying import refuse_idle_labels, refuse_idle_options
from engine.cli.options import importer_of, listed_values, naming, read
from engine.data.conditions import conditions_in, field_in, parse_condition, parse_field
from engine.data.matrix import Counts, Matrix
from engine.data.slices import Condition, Field, field_of
from engine.importing.choices import Choices
from engine.importing.labels import named_class
from engine.importing.undecided import absent_words
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.rule import AsGiven
from engine.samples.catalogue import PLAIN_CLASSES
from engine.stats.thresholds.costs import Use
from engine.stats.thresholds.search import FLOORED, Aim, Goal
from engine.stats.thresholds.targets import Requirements
from engine.storage import SUFFIX
from engine.studies.catalogue import TOPICS
from engine.studies.groups.grouping import as_opened, group_by
from engine.studies.groups.slices.study import SliceSearch, ask_for_slices, report_slices
from engine.system.progress import Progress
from engine.text import Wording, msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_count, parse_threshold
from engine.text.typed_settings import (
    parse_beta,
    parse_level,
    parse_share,
    parse_volume,
)

_CELLS = ("tp", "fn", "fp", "tn")
_FLOORS = *FLOORED, Aim.MIN_ACCURACY
_THRESHOLD_OPTIONS = ("threshold", "best", "max_alerts", "grey", "grey_floors", *_FLOORS)
_NEEDS_FILE = msg("Options that name columns or labels need a file.")
_NOT_KEPT = msg(
    "This project holds only the columns that were in use. Put the data file beside it to choose others."
)


def load(options: Namespace, language: str) -> tuple[Project, bool | None]:
    """Returns the project, and whether the one that it was made from keeps all its columns."""
    given = [cell for cell in _CELLS if getattr(options, cell) is not None]
    if len(given) != (0 if options.file else 4):
        raise InputError(
            msg("Give either a file or all four counts."), "--tp N --fn N --fp N --tn N"
        )
    with naming("--where CONDITION"):
        conditions = list(map(parse_condition, filter(None, options.where)))
    with naming("--tune-where CONDITION"):
        in_file = [] if options.tune else list(map(parse_condition, options.tune_where))
    field = parse_field(options.by) if options.by else None
    columns = [each.column for each in (field, *map(field_of, conditions + in_file)) if each]
    columns += filter(None, [options.threshold_by])
    columns += sampling.cost_columns(options)
    choices = replace(_choices(options), split_by=tuple(columns))
    is_project = options.file and Path(options.file).suffix.lower() == SUFFIX
    if options.files[1:] and any(Path(name).suffix.lower() == SUFFIX for name in options.files):
        raise InputError(
            msg("A project cannot be added to another. Add its data file."), "FILE --like PROJECT"
        )
    if options.like and (is_project or not options.file):
        raise InputError(
            msg("A project can be applied only to a data file."), "FILE --like PROJECT"
        )
    keeps_all_columns = None
    if not options.file:
        if replace(choices, positive=None).saved() or options.truth:
            raise InputError(_NEEDS_FILE)
        project = _typed(options, language)
    elif options.like or is_project:
        from engine.storage.archive import open_project

        with naming("--like PROJECT") if options.like else nullcontext():
            saved = open_project(Path(options.like or options.file))
        project, keeps_all_columns = saved.project, saved.keeps_all_columns
        if options.like:
            project = _like(project, options, choices, language)
        else:
            project = _saved(project, options, choices)
    else:
        project = _imported(options, choices, language)
    if options.file and options.undecided_counts is not None:
        raise InputError(
            msg("Undecided counts go with four counts. In a file, name their label."),
            "--undecided LABEL",
        )
    project = deciding.with_order(sampling.with_called(project, options), options)
    project = _with_view(_with_settings(project, options), options, conditions, field)
    before = project.rules
    compared = comparing.with_rivals(project, options, language)
    compared = comparing.with_counts_before(compared, options)
    refuse_idle_options(Evaluation(compared), options)
    sampling.refuse_unpriced(compared, options)
    compared = judging.with_targets(comparing.with_rival_directions(compared, options), options)
    compared = _with_threshold(compared, options, language)
    deciding.refuse_new_groups(compared)
    if options.like and compared.rules != before:
        compared = edits.record_rules(compared)
    return comparing.with_comparison(compared, options, project), keeps_all_columns


def _choices(options: Namespace) -> Choices:
    if options.on is not None and not (options.truth or comparing.rival_files(options)):
        raise InputError(
            msg("An id column is only used with a second file."), "--truth FILE, --versus FILE"
        )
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
        weight=options.weight,
        unchecked=options.unchecked,
        cluster=options.cluster,
        rivals=tuple(text for text in options.versus if not comparing.rival_file(text)),
        positive=options.positive,
        score_class=options.score_for,
        score_kind=options.score_is,
        letter_case=options.case,
        keep_words=tuple(options.keep),
        separate=tuple(options.separate),
        relabel=_mapping(options.map),
        relabel_actual=_mapping(options.map_actual),
        relabel_predicted=_mapping(options.map_predicted),
        negative=tuple(options.negative),
        missing=tuple(options.missing),
        find_class=options.find_class,
        skip=tuple(Path(name).name for name in options.skip),
        keep_repeats=options.keep_repeats or None,
        multi_label=options.multi_label or None,
        raters=() if options.raters is None else tuple(listed_values(options.raters)),
        ignore=tuple(options.ignore),
        undecided=tuple(options.undecided),
        blank=options.blank,
        hidden=options.hidden,
        join_on=options.on if options.truth else None,
        pool=options.pool or None,
    )


def _mapping(pairs: list[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise InputError(msg("A mapping is written as OLD=NEW."), "--map OLD=NEW")
    return dict(pair.rsplit("=", 1) for pair in pairs)


def _typed(options: Namespace, language: str) -> Project:
    """The classes are named in the reader's language, unless a program is to read them."""
    formats = {Path(each).suffix.lower() for each in options.output}
    words = Wording("en" if options.json or formats & {".json", ".csv"} else language)
    counts = Counts(*(read(options, cell, parse_count) for cell in _CELLS))
    project = Project.of_matrix(Matrix.of(tuple(map(words, PLAIN_CLASSES)), counts.table()), 0)
    project = deciding.with_undecided_counts(project, options)
    if options.positive in ("negative", project.classes.names[1]):
        return edits.swap_positive(project)
    if options.positive and options.positive != "positive":
        return edits.rename_class(project, 0, options.positive)
    return project


def _imported(options: Namespace, choices: Choices, language: str) -> Project:
    importer = importer_of(options.files, options, language)
    reading = importer.read(replace(choices, is_flipped=options.flip or None))
    project = as_opened(reading.result())
    # A rival may be the one that has the word.
    if (absent := absent_words(reading.undecided_words, choices)) and not options.versus:
        problem = msg("No prediction is {labels}.", labels=quoted(absent))
        raise InputError(problem, "--undecided LABEL")
    if not options.versus:
        refuse_idle_labels(reading)
    return project


def _like(project: Project, options: Namespace, choices: Choices, language: str) -> Project:
    from engine.updating.apply_to_file import apply_to_file
    from engine.updating.reload import with_columns_found

    with naming("--like PROJECT"):
        # The ids of the cases that a threshold was chosen on show whether the new file has them.
        rules = (rule for own in project.rules.values() for rule in own)
        versions = {r.fit.version for r in rules if not isinstance(r, AsGiven) and r.fit}
        sources = [dataset for dataset in project.datasets if dataset.version in versions]
        project = with_columns_found(project, sources, Path(options.like).parent, Progress())
        project = apply_to_file(
            project,
            importer_of(options.files, options, language),
            Wording(language)(msg("What-if")),
            Progress(),
            replace(choices, split_by=(), rivals=()),
            keeps_filter=not options.where,
            sets_threshold=any(getattr(options, name) is not None for name in _THRESHOLD_OPTIONS),
        )
    return _with_positive(project, choices)


def _saved(project: Project, options: Namespace, choices: Choices) -> Project:
    from engine.importing.importer import Importer
    from engine.updating import reload as again

    folder, dataset, progress = Path(options.file).parent, project.dataset, Progress()
    if options.all_columns:
        project = again.with_columns_found(project, project.datasets, folder, progress)
    wanted = replace(choices, positive=None, split_by=(), rivals=()).saved()
    if dataset and dataset.record and not dataset.has_rows and "rows" in wanted:
        is_turned = wanted.pop("rows") != dataset.record.settled.get("rows")
        project = edits.transpose(project) if is_turned else edits.confirm_guesses(project, "rows")
        dataset = project.dataset
    if dataset and dataset.record:
        record = dataset.record
        is_reread = not wanted.items() <= record.choices.items()
        is_lacking = {*choices.split_by, *choices.rivals} - {
            *dataset.columns,
            *dataset.cases.model_names,
        }
        is_searched = options.slices or project.settings(SliceSearch).is_wanted
        if is_reread or is_lacking or is_searched or comparing.rival_files(options):
            project = again.with_columns_found(project, [dataset], folder, progress)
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
    return _with_positive(project, choices)


def _with_positive(project: Project, choices: Choices) -> Project:
    if choices.positive is not None:
        project = edits.set_positive(
            project, named_class(choices.positive, project.classes.names, "positive")
        )
    return project


def _with_view(
    project: Project, options: Namespace, conditions: list[Condition], field: Field | None
) -> Project:
    dataset, view = project.dataset, project.view
    if dataset and view and options.where:
        with naming("--where CONDITION"):
            kept = () if "" in options.where else view.slice
            project = edits.set_filter(project, (*kept, *conditions_in(dataset, conditions)))
    if dataset and field:
        with naming("--by COLUMN"):
            project = group_by(project, field_in(dataset, field))
    if options.slices:
        with naming("--slices"):
            project = ask_for_slices(project)
    elif project.settings(SliceSearch).is_wanted:
        project = report_slices(project, True)  # In a data set that was just added too.
    return project


def _with_settings(project: Project, options: Namespace) -> Project:
    def given(**parsers: Callable[[str], Any]) -> dict[str, Any]:
        return {
            n: read(options, n, parse)
            for n, parse in parsers.items()
            if getattr(options, n) is not None
        }

    intervals = given(level=parse_level) | (
        {"method": options.interval} if options.interval else {}
    )
    if options.methods:
        intervals |= {"methods": options.methods, "are_methods_chosen": True, "auc": None}
    intervals |= {"auc": options.auc_interval} if options.auc_interval else {}
    report = given(
        title=str,
        author=str,
        notes=str,
        sections=_sections,
        paper=lambda name: name.replace("letter", "us-letter"),
    )
    report |= {"language": options.lang} if options.lang else {}
    if options.field or options.clinical:
        report["field_of_work"] = options.field or "diagnostic"
    use = replace(project.settings(Use), **given(prevalence=parse_share, volume=parse_volume))
    costs = given(
        beta=parse_beta, cost_fp=sampling.parse_error_cost, cost_fn=sampling.parse_error_cost
    )
    costs |= {} if options.cost_unit is None else {"unit": options.cost_unit.strip()}
    return replace(
        project.with_settings(use),
        error_costs=replace(project.error_costs, **costs),
        intervals=replace(project.intervals, **intervals),
        report=replace(project.report, **report),
    )


def _sections(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(","))
    if not TOPICS.keys() >= set(names):
        raise InputError(msg("The sections are {names}.", names=quoted(list(TOPICS), 20)))
    return names


def _goal(options: Namespace, has_targets: bool) -> Goal | None:
    for floor in _FLOORS:
        if getattr(options, floor) is not None:
            return Goal(floor, read(options, floor, parse_share), options.assured)
    if options.assured and not (has_targets or options.grey_floors):
        raise InputError(
            msg("A safety margin needs a goal with a limit."),
            "--min-recall X, --min-precision X, --require TARGET",
        )
    if options.max_alerts is not None:
        return Goal(Aim.MAX_ALERTS, read(options, "max_alerts", parse_count))
    return Goal(Aim(options.best)) if options.best else None


def _with_threshold(project: Project, options: Namespace, language: str) -> Project:
    goal = _goal(options, bool(project.settings(Requirements).targets))
    judging.refuse_guesses(project, goal)
    is_tuned = options.tune or options.tune_where
    is_grey = options.grey is not None or options.grey_floors is not None
    if is_tuned and goal is None and not options.grey_floors:
        raise InputError(
            msg("Say what the threshold is to be chosen for."), "--best GOAL, --min-recall X"
        )
    if options.min_confidence is not None:
        with naming("--min-confidence X, --grey LOW,HIGH"):
            return edits.set_least_confidence(project, parse_threshold(options.min_confidence))
    is_typed = options.threshold is not None or options.threshold_by
    if not (goal or is_grey or options.flip or options.thresholds or is_typed):
        return project
    if Evaluation(project).curve is None and options.min_accuracy is None:
        raise InputError(edits.NEEDS_SCORES, "--score COLUMN, --positive LABEL")
    is_saved = any(Path(name).suffix.lower() == SUFFIX for name in options.output)
    if is_saved and (goal or options.grey_floors) and not is_tuned:
        judging.refuse_to_replace_threshold(project)
    if options.flip:
        project = edits.flip_scores(project)
    if options.threshold is not None:
        return edits.set_threshold(project, read(options, "threshold", parse_threshold))
    project, on = judging.tuning_cases(project, options, language) if is_tuned else (project, None)
    if options.threshold_by:
        return deciding.with_group_thresholds(project, options, goal, on)
    if is_grey:
        return deciding.with_grey_zone(project, options, on)
    if goal and on:
        return edits.find_best_on(project, goal, *on)
    return edits.find_best(project, goal) if goal else project
