"""Refuses an option that would have no effect, since its user would believe that it had one."""

from argparse import Namespace

from engine.cli.options import spelt
from engine.project.evaluation import Evaluation
from engine.stats.metrics.scores import ROC_AUC
from engine.studies.groups.grouping import GroupBy
from engine.text import msg
from engine.text.errors import InputError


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
