"""The options for rival models."""

import os
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from engine.cli.options import listed_values, naming, read
from engine.data.matrix import Counts, checked_counts
from engine.project import edits
from engine.project.classes import Class, Classes
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Pin, Typed
from engine.stats.metrics.names import metric_named
from engine.stats.metrics.records import in_a_sentence
from engine.studies.compare import verdicts
from engine.studies.compare.baseline import Baseline, Margin, set_baseline
from engine.studies.compare.leaderboard import rank_by, ranking_metrics
from engine.studies.compare.pins import Pins
from engine.studies.compare.rivals import Rivals, reversal
from engine.studies.groups.grouping import compare_groups_on
from engine.studies.study import Results
from engine.system.files import sha256_of
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_count, parse_threshold
from engine.text.typed_settings import parse_share

_BEFORE = "Before"


def rival_file(text: str) -> tuple[str | None, Path] | None:
    """Returns the name, if one is given, and the file in `FILE` or `NAME=FILE`. None for a column."""
    name, _, rest = text.partition("=")
    for title, path in ((None, Path(text)), (name, Path(rest))):
        if path.suffix and os.path.isfile(path):  # noqa: PTH113 (Path raises on a long column name.)
            return title, path
    return None


def rival_files(options: Namespace) -> list[Path]:
    return [file[1] for file in map(rival_file, options.versus) if file]


def with_rivals(project: Project, options: Namespace, language: str) -> Project:
    if not options.versus:
        return project
    from engine.importing.formats.encodings import LEGACY
    from engine.importing.rival_files import add_rival_file, importer_beside
    from engine.importing.rivals import add_rival

    for text in options.versus:
        is_baseline = text == options.baseline
        with naming("--baseline COLUMN|FILE" if is_baseline else "--versus COLUMN, --versus FILE"):
            if file := rival_file(text):
                importer = importer_beside(project, file[1], LEGACY[language])
                project = add_rival_file(project, importer, options.on, file[0])
                assert project.dataset
                digest = sha256_of(file[1], Progress()) if is_baseline else ""
                text = next((m.name for m in project.dataset.joined if m.sha256 == digest), text)
            elif not _is_model(project, text):
                project = add_rival(project, text)
            if is_baseline:
                project = set_baseline(project, _rival_named(project, text))
    return project


def with_counts_before(project: Project, options: Namespace) -> Project:
    if options.before is None:
        return project
    evaluation = Evaluation(project)
    with naming("--before TP,FN,FP,TN"):
        if options.baseline is not None:
            raise InputError(msg("There can be only one baseline."), "--baseline, --before")
        if evaluation.positive is None:
            raise InputError(msg("Four counts need a positive class."), "--positive LABEL")
        if evaluation.is_checked and not options.file:
            raise InputError(
                msg(
                    "These counts are scaled to their totals, and the four before are not. Compare the two in the window, where each has its own totals."
                )
            )
        if len(texts := listed_values(options.before)) != 4:
            raise InputError(msg("It takes four counts, with commas between them."))
        labels = evaluation.positive_label, evaluation.negative_label
        counts = checked_counts(Counts(*map(parse_count, texts)).table())
    pin = Pin(_BEFORE, Typed(Classes(tuple(map(Class, labels)), 0), counts))
    pins = (*(each for each in project.pins if each.name != _BEFORE), pin)
    return replace(project, pins=pins).with_settings(Baseline(pin=_BEFORE))


def is_no_worse(results: Results) -> bool:
    baseline = results[Rivals].baseline or results[Pins].baseline
    if baseline is None:
        raise InputError(
            msg("--no-worse needs a baseline."), "--baseline COLUMN|FILE, --before TP,FN,FP,TN"
        )
    if baseline.pair.verdict is None or not baseline.pair.judged:
        raise InputError(verdicts.calls_answer(baseline.pair), "--no-worse")
    return baseline.pair.is_no_worse(baseline.margin)


def _is_model(project: Project, name: str) -> bool:
    return any(rival.model_name == name for rival in Evaluation(project).rivals)


def with_rival_directions(project: Project, options: Namespace) -> Project:
    with naming("--flip-versus NAME"):
        for name in dict.fromkeys(_rival_named(project, text) for text in options.flip_versus):
            project = edits.flip_model(project, name)
    return project


def with_comparison(project: Project, options: Namespace, before: Project) -> Project:
    """The project `before` is the one without the rivals that the options add."""
    with naming("--versus-threshold NAME=X"):
        for text in options.versus_threshold:
            name, sign, value = text.rpartition("=")
            if not sign:
                raise InputError(msg("A rival’s threshold is written as NAME=X."))
            threshold = parse_threshold(value)
            project = edits.set_model_threshold(project, _rival_named(project, name), threshold)
    if options.margin is not None:
        project = project.with_settings(Margin(read(options, "margin", parse_share)))
    evaluation = Evaluation(project)
    if options.rank_by is not None:
        metric = read(options, "rank_by", metric_named)
        if metric not in ranking_metrics(evaluation):
            problem = msg(
                "These models cannot be ranked by {metric}.", metric=in_a_sentence(metric)
            )
            raise InputError(problem, "--rank-by METRIC")
        project = compare_groups_on(rank_by(project, metric), metric.id)
    known = before.dataset.cases.model_names if before.dataset else ()
    for rival in evaluation.rivals:
        is_undecided = rival.cut and not (rival.cut.is_chosen or rival.is_flipped)
        if is_undecided and rival.model_name not in known and (reason := reversal(rival)):
            raise InputError(reason, "--flip-versus NAME, --versus-threshold NAME=X")
    return project


def _rival_named(project: Project, text: str) -> str:
    rivals = Evaluation(project).rivals
    for key in (str, str.casefold):
        for rival in rivals:
            if key(text.strip()) in (key(rival.model_title), key(rival.model_name)):
                return rival.model_name
    if not rivals:
        raise InputError(msg("There is no rival model."), "--versus COLUMN, --versus FILE")
    titles = quoted([rival.model_title for rival in rivals])
    raise InputError(
        msg("There is no rival “{name}”. The rivals are {rivals}.", name=text, rivals=titles)
    )
