"""The options for rival models."""

import os
from argparse import Namespace
from pathlib import Path

from engine.cli.options import naming, read
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.metric_names import metric_named
from engine.studies.leaderboard import rank_by, ranking_metrics
from engine.studies.rivals import Margin, reversal
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_threshold
from engine.text.typed_settings import parse_share


def rival_file(text: str) -> tuple[str | None, Path] | None:
    """The name, if one is given, and the file in `FILE` or `NAME=FILE`. None for a column."""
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
        with naming("--versus COLUMN, --versus FILE"):
            if file := rival_file(text):
                importer = importer_beside(project, file[1], LEGACY[language])
                project = add_rival_file(project, importer, options.on, file[0])
            else:
                project = add_rival(project, text)
    return project


def with_rival_directions(project: Project, options: Namespace) -> Project:
    with naming("--flip-versus NAME"):
        for name in dict.fromkeys(_rival_named(project, text) for text in options.flip_versus):
            project = edits.flip_model(project, name)
    return project


def with_comparison(project: Project, options: Namespace, before: Project) -> Project:
    """`before` is the project without the rivals that the options add."""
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
            problem = msg("These models cannot be ranked by {metric}.", metric=metric.name)
            raise InputError(problem, "--rank-by METRIC")
        project = rank_by(project, metric)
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
