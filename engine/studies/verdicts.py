"""Whether the second of two models is the better, and the words for it.

A verdict is read from the intervals that are shown with it, so the two cannot disagree.
"""

from typing import Literal, TypeAlias

from engine.present.diagnostic_metrics import in_a_sentence
from engine.stats.many_class import ACCURACY, BALANCED_ACCURACY
from engine.stats.records import Difference, interval_text
from engine.stats.score_metrics import ROC_AUC
from engine.stats.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.pairing import Pair
from engine.text import Figure, Listing, Message, Text, msg

Verdict: TypeAlias = Literal["better", "worse", "trade_off", "cannot_tell"]

_BY_SIDE: dict[int, Verdict] = {1: "better", -1: "worse", 0: "cannot_tell"}
_CALLS = {
    "better": msg("“{rival}” is better than “{main}” in {metrics}."),
    "worse": msg("“{rival}” is worse than “{main}” in {metrics}."),
    "trade_off": msg(
        "“{rival}” is a trade-off against “{main}”: higher in {higher}, and lower in {lower}."
    ),
    "cannot_tell": msg("This data cannot tell “{rival}” from “{main}” in {metrics}."),
}
_RANKINGS = {
    "better": msg("“{rival}” ranks the cases better than “{main}”."),
    "worse": msg("“{rival}” ranks the cases worse than “{main}”."),
    "cannot_tell": msg(
        "This data cannot tell whether “{rival}” or “{main}” ranks the cases better."
    ),
}


def judged(pair: Pair) -> list[Difference]:
    """Pooled errors would reward a model for ignoring a rare class, so two classes stay apart."""
    metrics = (ACCURACY,) if pair.first.positive is None else (RECALL, SPECIFICITY_METRIC)
    return [pair.differences[metric.id] for metric in metrics if metric.id in pair.differences]


def calls_verdict(pair: Pair) -> Verdict:
    sides = {each.side for each in judged(pair)} - {0}
    if not sides:
        return "cannot_tell"
    if len(sides) == 2:
        return "trade_off"
    [side] = sides
    if pair.first.positive is None:
        is_offset = pair.differences[BALANCED_ACCURACY.id].side == -side
    else:
        # A class may be too small to prove a loss that still outweighs the gain in the other.
        is_offset = side * sum(each.value for each in judged(pair)) <= 1e-12
    return "trade_off" if is_offset else _BY_SIDE[side]


def ranking_verdict(pair: Pair) -> Verdict | None:
    change = pair.differences.get(ROC_AUC.id)
    return _BY_SIDE[change.side] if change and change.low is not None else None


def is_non_inferior(change: Difference, margin: float) -> bool:
    return change.low is not None and change.low > -margin


def calls_answer(pair: Pair) -> Message:
    verdict, changes = calls_verdict(pair), _evidence(pair)
    if not changes:
        return _named(pair, msg("No case has an answer from both “{rival}” and “{main}”."))
    if pair.first.is_clustered:
        return _named(
            pair, msg("“{rival}” is not tested against “{main}”, as the cases are clustered.")
        )
    said = _named(pair, _CALLS[verdict]).fill(
        metrics=_names([each for each in changes if each.side] or changes),
        higher=_names([each for each in changes if each.value > 0]),
        lower=_names([each for each in changes if each.value < 0]),
    )
    return at_worst(said) if pair.is_at_worst else said


def at_worst(said: Message) -> Message:
    return msg("With undecided cases counted as wrong: {verdict}", verdict=said)


def calls_sentence(pair: Pair) -> Message:
    """The answer, with its evidence."""
    said, changes = calls_answer(pair), _evidence(pair)
    if (
        changes
        and calls_verdict(pair) == "cannot_tell"
        and (pooled := pair.differences[ACCURACY.id]).side
    ):
        changes.append(pooled)
        pooling = msg("Only with the two classes pooled is there a difference.")
        said = msg("{first} {second}", first=said, second=pooling)
    return said if pair.first.is_clustered else _backed(pair, said, changes)


def _evidence(pair: Pair) -> list[Difference]:
    is_offset = calls_verdict(pair) == "trade_off" and pair.first.positive is None
    return judged(pair) + ([pair.differences[BALANCED_ACCURACY.id]] if is_offset else [])


def ranking_sentence(pair: Pair) -> Message | None:
    verdict = ranking_verdict(pair)
    return verdict and _backed(pair, _RANKINGS[verdict], [pair.differences[ROC_AUC.id]])


def margin_sentence(change: Difference, margin: float) -> Message:
    if is_non_inferior(change, margin):
        said = msg("In {metric} it is non-inferior, with a margin of {margin}.")
    else:
        said = msg("In {metric} it is not shown to be non-inferior, with a margin of {margin}.")
    return said.fill(metric=in_a_sentence(change.metric), margin=Figure(margin, "typed"))


def margin_answer(pair: Pair, margin: float) -> Message:
    changes = judged(pair)
    if not changes:
        return calls_answer(pair)
    short = [each for each in changes if not is_non_inferior(each, margin)]
    if short:
        said = msg(
            "“{rival}” is not shown to be non-inferior to “{main}” in {metrics}, with a margin of {margin}."
        )
    else:
        said = msg("“{rival}” is non-inferior to “{main}” in {metrics}, with a margin of {margin}.")
    said = _named(pair, said).fill(metrics=_names(short or changes), margin=Figure(margin, "typed"))
    return at_worst(said) if pair.is_at_worst else said


def _named(pair: Pair, said: Message) -> Message:
    return said.fill(rival=pair.second.model_title, main=pair.first.model_title)


def _names(changes: list[Difference]) -> Listing:
    return Listing(tuple(in_a_sentence(each.metric) for each in changes), " / ")


def _backed(pair: Pair, said: Message, changes: list[Difference]) -> Message:
    said = _named(pair, said)
    for change in changes:
        figure, interval = _legibly(change)
        evidence = msg(
            "{metric} differs by {change} ({level} interval {interval}).",
            metric=change.metric.name,
            change=figure,
            level=Figure(pair.first.project.intervals.level, "percent"),
            interval=interval,
        )
        said = msg("{first} {second}", first=said, second=evidence)
    return said


def _legibly(change: Difference) -> tuple[Figure, Text]:
    """With two significant digits where a limit that decides the verdict would round to 0."""
    limits = change.low or 0.0, change.high or 0.0
    if not change.side or min(map(abs, limits)) >= 0.0005:
        return change.figure, change.interval
    value, low, high = (float(f"{each:.2g}") for each in (change.value, *limits))
    return Figure(value, "exact", signed=True), interval_text(low, high, "exact", bracketed=True)
