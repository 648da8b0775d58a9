"""The options for undecided cases and for the order of the classes."""

from argparse import Namespace

from engine.cli.options import listed_values, naming, read
from engine.data.slices import Slice
from engine.importing.labels import named_class
from engine.project import edits
from engine.project.project import Project
from engine.project.rule import Floors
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
