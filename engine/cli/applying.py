"""Refuses an option that would have no effect, since its user would believe that it had one."""

from argparse import Namespace
from typing import TYPE_CHECKING

from engine.cli.options import spelt
from engine.importing.labels import find_label
from engine.project.evaluation import Evaluation
from engine.stats.metrics.scores import ROC_AUC
from engine.studies.groups.grouping import GroupBy
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted

if TYPE_CHECKING:
    from engine.importing.reading import Reading


def refuse_idle_options(evaluation: Evaluation, options: Namespace) -> None:
    def given(*names: str) -> list[str]:
        return [spelt(name) for name in names if getattr(options, name) is not None]

    if evaluation.positive is None:
        for option in given(
            "beta", "cost_fp", "cost_fn", "cost_unit", "prevalence", "volume", "margin"
        ):
            problem = msg(
                "{option} needs a positive class, and there are {k} classes.",
                option=option,
                k=evaluation.matrix.size,
            )
            raise InputError(problem, "--positive LABEL")
    project = evaluation.project
    idle = [] if project.pins else given("margin")
    idle += [] if project.settings(GroupBy).field else given("rank_by")
    if idle and not evaluation.rivals:
        problem = msg("{option} needs another model to compare with.", option=idle[0])
        raise InputError(problem, "--versus COLUMN, --versus FILE")
    if given("auc_interval") and ROC_AUC.id not in evaluation.score_estimates:
        problem = msg("{option} needs scores for the positive class.", option="--auc-interval")
        raise InputError(problem, "--score COLUMN, --positive LABEL")


def refuse_idle_labels(reading: "Reading") -> None:
    """A label that the file does not have is a slip, or a pattern that was hoped to match."""
    labelling, choices = reading.labelling, reading.choices
    if labelling is None:
        return
    found = [
        *labelling.name_of,
        *labelling.labels,
        *reading.labels,
        *reading.roles.class_scores.values(),
    ]
    found += [*reading.missing_words, *reading.undecided_words, *reading.ignored_labels]
    named = {
        "--map OLD=NEW": [*choices.relabel, *choices.relabel_actual, *choices.relabel_predicted],
        "--ignore LABEL": choices.ignore,
        "--separate LABEL": choices.separate,
        "--negative LABEL": choices.negative,
    }
    for option, labels in named.items():
        known = labelling.name_of if option == "--negative LABEL" else found
        known = [*known, *choices.relabel.values(), *choices.relabel_actual.values()]
        if idle := [label for label in labels if find_label(label, known) is None]:
            problem = msg("There is no class “{label}”. The classes are {labels}.", label=idle[0])
            raise InputError(problem.fill(labels=quoted(labelling.found[0])), option)
