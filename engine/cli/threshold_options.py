"""The options for undecided cases and for the order of the classes."""

from argparse import Namespace

from engine.cli.options import listed_values, naming, read
from engine.data.conditions import field_in
from engine.data.slices import Field, Slice
from engine.importing.labels import find_label, named_class
from engine.present.rule_text import new_groups_note
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.rule import Floors
from engine.stats.thresholds.search import Goal
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_count, parse_threshold
from engine.text.typed_settings import parse_share


def with_order(project: Project, options: Namespace) -> Project:
    if options.order is None:
        return project
    names = project.classes.names
    with naming("--order A,B,C"):
        try:
            order = [named_class(each, names, "positive") for each in listed_values(options.order)]
        except InputError as error:
            raise InputError(error.message) from None
        if sorted(order) != list(range(len(names))):
            problem = msg("The order must name each class once. The classes are {labels}.")
            raise InputError(problem.fill(labels=quoted(names, 12)))
    return edits.put_in_order(project, order)


def with_undecided_counts(project: Project, options: Namespace) -> Project:
    if options.undecided_counts is None:
        return project
    project = edits.show_undecided(project, True)
    with naming("--undecided-counts POS,NEG"):
        for actual, text in enumerate(_pair(options.undecided_counts)):
            project = edits.set_count(project, actual, 2, parse_count(text))
    return project


def with_grey_zone(project: Project, options: Namespace, on: tuple[str, Slice] | None) -> Project:
    """`on` are the cases to choose it on, where they are not those in view."""
    if options.grey is not None:
        with naming("--grey LOW,HIGH"):
            low, high = map(parse_threshold, _pair(options.grey))
            return edits.set_grey_zone(project, low, high)
    recall, specificity = read(
        options, "grey_floors", lambda text: [*map(parse_share, _pair(text))]
    )
    return edits.fit_grey_zone(project, Floors(recall, specificity, options.assured), on)


def _pair(text: str) -> list[str]:
    if len(parts := listed_values(text)) != 2:
        raise InputError(msg("It takes two numbers, with a comma between them."))
    return parts


def with_group_thresholds(
    project: Project, options: Namespace, goal: Goal | None, on: tuple[str, Slice] | None
) -> Project:
    dataset = project.dataset
    assert dataset
    with naming("--threshold-by COLUMN, --threshold VALUE=X"):
        column = field_in(dataset, Field(options.threshold_by)).column
        if goal:
            return edits.find_best_by_group(project, goal, column, on)
        pairs = [text.rpartition("=") for text in options.group_thresholds or ()]
        if not (pairs and all(sign for _, sign, _ in pairs)):
            raise InputError(msg("Give a goal, or each group’s threshold as VALUE=X."))
        names = dataset.reader(Field(column)).levels().names
        for name in (name for name, _, _ in pairs if find_label(name, names) is None):
            raise InputError(
                msg("There is no case with {conditions}.", conditions=quoted([f"{column}={name}"]))
            )
        thresholds = {names[find_label(n, names) or 0]: parse_threshold(x) for n, _, x in pairs}
        return edits.set_group_thresholds(project, column, thresholds)


def refuse_new_groups(project: Project) -> None:
    if note := new_groups_note(Evaluation(project)):
        raise InputError(note, "--threshold-by COLUMN --threshold VALUE=X")
