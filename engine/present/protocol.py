"""A planned size in words: the answer, and the sentences for a protocol."""

from engine.stats.intervals.methods import METHOD_NAMES, IntervalRule
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import in_a_sentence
from engine.stats.planning.plans import PlanAim, Share, Size, Terms
from engine.text import Figure, Message, msg

CONCERNED: dict[Share, Message] = {
    "recall": msg("{n} positive {n:case|cases}"),
    "specificity": msg("{n} negative {n:case|cases}"),
    "precision": msg("{n} {n:case|cases} called positive"),
    "npv": msg("{n} {n:case|cases} called negative"),
    "accuracy": msg("{n} {n:case|cases}"),
}
CONCERNED_TITLES: dict[Share, Message] = {
    "recall": msg("Positive cases"),
    "specificity": msg("Negative cases"),
    "precision": msg("Cases called positive"),
    "npv": msg("Cases called negative"),
    "accuracy": msg("Cases"),
}
_ANSWERS = {
    PlanAim.WIDTH: msg("It takes {cases} to know {metric} within an interval {width} wide."),
    PlanAim.FLOOR: msg("It takes {cases} to prove that {metric} is at least {floor}."),
    PlanAim.MISSES: msg(
        "It takes {cases}, with {misses} of them wrong, to prove that {metric} is at least {floor}."
    ),
    PlanAim.AUC: msg("It takes {cases} and {negatives} to prove an AUC above {auc_floor}."),
    PlanAim.PAIR: msg("It takes {cases} to tell the two tests apart in {metric}."),
    PlanAim.MARGIN: msg("It takes {cases} to show that the new test is non-inferior in {metric}."),
}
_PROTOCOLS = {
    PlanAim.WIDTH: msg(
        "Assuming {metric} of {expected}, a two-sided {level} {method} interval no wider than {points} percentage points requires {cases}."
    ),
    PlanAim.FLOOR: msg(
        "Assuming {metric} of {expected}, it requires {cases} for a power of at least {power} to show that the lower limit of the two-sided {level} {method} interval is {floor} or more. The goal is met if at least {mark} of them are called correctly."
    ),
    PlanAim.MISSES: msg(
        "With {cases}, the lower limit of the two-sided {level} {method} interval of {metric} is {floor} or more if at least {mark} of them are called correctly."
    ),
    PlanAim.AUC: msg(
        "Assuming a ROC AUC of {auc}, it requires {cases} and {negatives} for a power of {power} to show that it exceeds {auc_floor}, at a two-sided significance level of {alpha} (Obuchowski’s method)."
    ),
    PlanAim.PAIR: msg(
        "Assuming that {fixed} are called correctly by the new test only and {broke} by the old test only, it requires {cases}, each given both tests, for a power of at least {power} to detect the difference in {metric} by the exact McNemar test, at a two-sided significance level of {alpha}."
    ),
    PlanAim.MARGIN: msg(
        "Assuming that {fixed} are called correctly by the new test only and {broke} by the old test only, it requires {cases}, each given both tests, for a power of at least {power} to show non-inferiority in {metric} with a margin of {margin}, by the lower limit of Tango’s two-sided {level} interval."
    ),
}
_TOTALS = {
    "prevalence": msg(
        "With a share of positives of {share}, that means about {total} cases in all."
    ),
    "called": msg("With {share} called positive, that means about {total} cases in all."),
}
_FEW_FOR_AUC = 30


def plan_answer(terms: Terms, size: Size, rule: IntervalRule) -> Message:
    return _filled(_ANSWERS[terms.question], terms, size, rule)


def protocol(terms: Terms, size: Size, rule: IntervalRule) -> list[Message]:
    said = [_filled(_PROTOCOLS[terms.question], terms, size, rule)]
    if "decided" in terms.in_play:
        decided = msg(
            "Only decided cases count, and {share} of such cases are taken to be decided."
        )
        said.append(decided.fill(share=Figure(terms.decided, "typed")))
        if size.total and terms.share_term is None:
            said.append(msg("That means about {total} cases in all.", total=size.total))
    if size.total and size.negatives is None and (term := terms.share_term):
        share = Figure(getattr(terms, term), "typed")
        said.append(_TOTALS[term].fill(share=share, total=size.total))
    return said


def plan_caveats(terms: Terms, size: Size) -> list[Message]:
    if terms.question is PlanAim.MISSES:
        return [
            msg(
                "With so few, one more mistake would fail the goal. For a safer number, choose “A good chance of proving a goal”."
            )
        ]
    if size.negatives and min(size.cases, size.negatives) < _FEW_FOR_AUC:
        rough = msg(
            "The formula is an approximation, and is rough with under {n} cases of a class."
        )
        return [rough.fill(n=_FEW_FOR_AUC)]
    return []


def _filled(template: Message, terms: Terms, size: Size, rule: IntervalRule) -> Message:
    shares = "expected", "width", "floor", "power", "fixed", "broke", "margin"
    return template.fill(
        **{name: Figure(getattr(terms, name), "typed") for name in shares},
        metric=in_a_sentence(METRICS[terms.metric]),
        cases=CONCERNED[terms.metric].fill(n=size.cases),
        negatives=CONCERNED["specificity"].fill(n=size.negatives or 0),
        points=Figure(round(100 * terms.width, 10), "exact"),
        misses=int(terms.misses),
        mark=size.pass_mark or 0,
        auc=Figure(terms.auc, "exact"),
        auc_floor=Figure(terms.auc_floor, "exact"),
        level=Figure(rule.level, "typed"),
        alpha=Figure(round(1 - rule.level, 10), "typed"),
        method=METHOD_NAMES[rule.method],
    )
