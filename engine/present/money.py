"""What the errors cost, told against calling nothing or everything positive."""

import numpy as np

from engine.data.spelling import is_code
from engine.project.evaluation import Evaluation
from engine.project.pricing import Pricing
from engine.stats.thresholds.costs import Use
from engine.text import Figure, Message, msg
from engine.text.messages import shorten


def in_use(use: Use) -> Message:
    said = msg("in {volume} cases of which {share} are positive", volume=use.volume)
    return said.fill(share=Figure(use.prevalence, "typed"))


def cases_priced(pricing: Pricing) -> Message:
    if pricing.use.prevalence is not None:
        return in_use(pricing.use)
    evaluation = pricing.evaluation
    total = evaluation.matrix.total
    total = total if evaluation.common_weight == 1 else total * evaluation.common_weight
    return msg("on these {n} {n:case|cases}", n=total)


def without_a_model(evaluation: Evaluation, calls_all: bool) -> Message:
    if is_code(evaluation.positive_label):
        return msg("calling everything positive") if calls_all else msg("calling nothing positive")
    said = msg("calling everything “{name}”") if calls_all else msg("calling nothing “{name}”")
    return said.fill(name=shorten(evaluation.positive_label, 24))


def cost_answer(pricing: Pricing) -> Message | None:
    """The yardstick is the cheaper of the two ways to do without a model."""
    money, total = pricing.money, pricing.total
    if money is None or total is None:
        return pricing.problem
    call_none, call_all = money.tp + money.fn, money.fp + money.tn
    gap = min(call_none, call_all) - total
    if abs(gap) <= 1e-9 * total:
        said = msg("The errors cost {total} {where}, which saves nothing against {plain}.")
    elif gap > 0:
        said = msg("The errors cost {total} {where}, a saving of {gap} against {plain}.")
    else:
        said = msg("The errors cost {total} {where}, which is {gap} more than {plain}.")
    said = said.fill(
        total=pricing.written(total),
        gap=pricing.written(abs(gap)),
        where=cases_priced(pricing),
        plain=without_a_model(pricing.evaluation, calls_all=call_all < call_none),
    )
    return with_uncalled(said, pricing.evaluation)


def cost_at(evaluation: Evaluation, threshold: float) -> Message | None:
    pricing = Pricing(evaluation)
    if pricing.curve is None or pricing.total is None:
        return None
    return msg(
        "The cost would go from {now} to {then} {where}.",
        now=pricing.written(pricing.total),
        then=pricing.written(float(pricing.at(np.array([threshold]))[0])),
        where=cases_priced(pricing),
    )


def with_uncalled(said: Message, *subjects: Evaluation) -> Message:
    if all(each.case_count.total == sum(each.case_count.decided) for each in subjects):
        return said
    return msg("{first} The cases with no call are not priced.", first=said)
