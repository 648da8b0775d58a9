"""The options for the totals of a checked sample, and for what the errors cost."""

from argparse import Namespace

from engine.cli.options import listed_values, naming
from engine.importing.labels import named_class
from engine.project import edits
from engine.project.checking import why_no_estimate
from engine.project.evaluation import Evaluation
from engine.project.pricing import Pricing
from engine.project.project import Project
from engine.stats.thresholds.costs import CostColumn
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_decimal
from engine.text.typed_settings import parse_cost, parse_total

_CALLED = "--called CLASS=N"


def with_called(project: Project, options: Namespace) -> Project:
    if not options.called:
        return project
    evaluation, names = Evaluation(project), project.classes.names
    called = list(edits.called_of(evaluation) or (None,) * len(names))
    with naming(_CALLED):
        for text in options.called:
            name, sign, total = text.rpartition("=")
            if not sign:
                raise InputError(msg("A total is written as CLASS=N."))
            is_plain = not options.file and name in ("positive", "negative")
            try:
                place = (
                    int(name == "negative") if is_plain else named_class(name, names, "positive")
                )
            except InputError as error:
                raise InputError(error.message) from None
            called[place] = parse_total(total)
        if problem := why_no_estimate(called, evaluation.seen.all_classes):
            raise InputError(problem)
        return edits.set_called(project, called)


def parse_error_cost(text: str) -> float | CostColumn:
    """Reads a number, a column's name, or `kind:dent=500,scratch=100`."""
    if parse_decimal(text) is not None or not text.strip():
        return parse_cost(text)
    column, colon, listed = text.partition(":")
    if not (colon and "=" in listed):
        return CostColumn(text)
    pairs = (each.rpartition("=") for each in listed_values(listed))
    return CostColumn(column, tuple((value, parse_cost(cost)) for value, _, cost in pairs))


def cost_columns(options: Namespace) -> list[str]:
    given = (text for text in (options.cost_fn, options.cost_fp) if text is not None)
    with naming("--cost-fp X, --cost-fn X"):
        return [cost.name for cost in map(parse_error_cost, given) if isinstance(cost, CostColumn)]


def refuse_unpriced(project: Project, options: Namespace) -> None:
    if cost_columns(options) and (problem := Pricing(Evaluation(project)).problem):
        raise InputError(problem, "--cost-fp X, --cost-fn X")
