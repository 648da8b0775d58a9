"""Reads another model from a column of the kept table."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.data.cases import Model
from engine.data.dataset import Dataset
from engine.data.number_cells import score_sql, within_range
from engine.data.table import DataTable
from engine.data.text_cells import Coded
from engine.importing.cases.calls import Calls, recoded, with_undecided
from engine.importing.cases.class_in_text import with_classes_found
from engine.importing.cases.columns import read_columns
from engine.importing.cases.missing_codes import ask_about_code, code_among
from engine.importing.cases.plausibility import (
    check_classes,
    check_common_labels,
    check_single_labels,
)
from engine.importing.cases.profile import Profile
from engine.importing.cases.score_meaning import class_of_score, model_scoring
from engine.importing.choices import Choices, Question, column_named
from engine.importing.labels import PREDICTED, find_label, settle_labels
from engine.importing.undecided import undecided_scores
from engine.project import edits
from engine.project.project import Project
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError


def add_rival(project: Project, column: str, progress: Progress | None = None) -> Project:
    """Adds the column to every data set that has the column, so that it can be fitted where the
    threshold was.
    """
    progress, everywhere = progress or Progress(), project.as_measured()
    for view in project.other_views:
        with suppress(InputError):
            everywhere = _added_in_view(
                edits.show_dataset(everywhere, view.dataset), column, progress
            )
    if project.other_views:
        project = replace(everywhere, shown=project.shown, other_views=project.other_views)
    return _added_in_view(project, column, progress)


def _added_in_view(project: Project, column: str, progress: Progress) -> Project:
    dataset = project.dataset
    if dataset is None or dataset.record is None:
        raise InputError(msg("This needs a file with one row for each case."))
    if column in dataset.cases.model_names[1:]:
        return project
    table, record = dataset.table_with(column), dataset.record
    place = column_named(table, column, "rivals")
    name = table.names[place]
    if name in dataset.cases.model_names or any(name in names for names in record.roles.values()):
        raise InputError(msg("The column “{name}” cannot have two roles.", name=name))
    truth = Profile(0, "", [[label] for label in dataset.cases.labels])
    if Profile(place, name, table.sample).is_score_for(truth):
        return edits.add_model(
            project, _scored(project, table, place, progress), dataset.cases.labels
        )
    return edits.add_model(project, *_predicting(dataset, table, place, progress))


def _scored(project: Project, table: DataTable, place: int, progress: Progress) -> Model:
    assert project.dataset and project.dataset.record
    cases, name = project.dataset.cases, table.names[place]
    choices, labels = Choices.restored(project.dataset.record.choices), list(cases.labels)
    own, studied = cases.models[0].scores, project.data_classes.studied
    positive = choices.positive
    if len(labels) > 2 and studied and len(studied.members) == 1:
        [positive] = studied.members
    elif positive is None and len(own) == 1:
        positive = labels[next(iter(own))]
    if len(labels) > 2 and positive is None:
        message = msg(
            "With more than two classes, another model needs a column of predicted classes, and “{name}” holds scores.",
            name=name,
        )
        raise Question(message, "rivals")
    [scores] = table.fetch([score_sql(table, place)], progress)
    if np.isinf(scores).any():
        within_range(scores, table, place, progress)
    scores = cases.pick(scores)
    ask_about_code(name, code_among(scores), choices)
    # The comparison itself shows a rival that runs backwards.
    hints = Choices(positive=positive, score_class=choices.score_class, is_flipped=True)
    code = class_of_score(name, scores, cases.actual, None, labels, hints)
    rows = undecided_scores(table, place, choices, progress)[1] if np.isnan(scores).any() else None
    undecided = None if rows is None else cases.pick(rows)
    return with_undecided(model_scoring(name, code, scores), undecided, choices)


def _predicting(
    dataset: Dataset, table: DataTable, place: int, progress: Progress
) -> tuple[Model, tuple[str, ...]]:
    """Returns the model, and the data set's labels followed by any that only it predicts."""
    assert dataset.record
    cases, name = dataset.cases, table.names[place]
    choices, labels = Choices.restored(dataset.record.choices), list(cases.labels)
    table = with_classes_found(table, place, labels, choices)
    whole = read_columns(table, {place: "rivals"}, [], None, None, progress).labels[place]
    column = Coded(whole.spellings, cases.pick(whole.codes))
    calls = Calls.of(column, labels, choices)
    calls.require_some(name, "rivals")
    check_classes(name, calls.classes, "rivals", 1.0, cases.repeats is not None)
    # A rival that has the actual classes' own labels needs none of the predictions' mapping.
    is_coded_alike = all(find_label(spelling, labels) is not None for spelling in calls.classes)
    own = {} if is_coded_alike else choices.relabel_predicted
    mapping = replace(choices, relabel_actual={}, relabel_predicted=own)
    label_of = settle_labels(Counter(labels), calls.classes, mapping).label_of[PREDICTED]
    for spelling, label in label_of.items():
        if find_label(label, labels) is None:
            labels.append(label)
        label_of[spelling] = labels[find_label(label, labels) or 0]
    predicted, actual = sorted(set(label_of.values())), dataset.record.roles["actual"][0]
    check_single_labels(name, predicted, "rivals")
    check_common_labels((actual, name), sorted(cases.labels), predicted, choices.maps_labels)
    model = Model(name, recoded(column, label_of, labels))
    return with_undecided(model, calls.undecided, choices), tuple(labels)
