"""Puts a pair's verdict into words. Every sentence reads from the second subject to its baseline."""

from collections.abc import Callable, Iterable

from engine.present.journal_style import in_points, interval_name
from engine.present.json_parts import differences_json
from engine.present.sentences import p_text
from engine.present.tables import Tables
from engine.stats.comparing.significance import ALPHA, holm
from engine.stats.metrics.many_class import ACCURACY, BALANCED_ACCURACY
from engine.stats.metrics.records import Difference, Metric, in_a_sentence, interval_text
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.metrics.undecided import WORST_CASE
from engine.studies.compare.pairs import Pair, SameCases
from engine.studies.study import Json
from engine.text import Figure, Message, Text, msg
from engine.text.messages import all_of, any_of, shorten

_CALLS = {
    "better": msg("“{rival}” is better than “{main}”: {changes}."),
    "worse": msg("“{rival}” is worse than “{main}”: {changes}."),
    "trade_off": msg("“{rival}” is a trade-off against “{main}”: {changes}."),
    "cannot_tell": msg("There is no clear difference between “{rival}” and “{main}” in {metrics}."),
}
_NEITHER_DIFFERS = msg(
    "There is no clear difference between “{rival}” and “{main}” in recall or specificity."
)
_RANKINGS = {
    "better": msg("“{rival}” ranks the cases better than “{main}”."),
    "worse": msg("“{rival}” ranks the cases worse than “{main}”."),
    "cannot_tell": msg("Neither “{rival}” nor “{main}” clearly ranks the cases better."),
}
_UNPROVEN_RANKINGS = {
    "better": msg(
        "“{rival}” may rank the cases better than “{main}”, but with this many comparisons that could be chance."
    ),
    "worse": msg(
        "“{rival}” may rank the cases worse than “{main}”, but with this many comparisons that could be chance."
    ),
}


def answer(pair: Pair, margin: float | None) -> Message:
    """A margin makes non-inferiority the question."""
    is_asked = margin is not None and pair.judged and pair.verdict
    return _margin_answer(pair, margin or 0) if is_asked else calls_answer(pair)


def calls_answer(pair: Pair) -> Message:
    verdict, changes = pair.verdict, _evidence(pair)
    if not changes:
        return named(pair, msg("No case has an answer from both “{rival}” and “{main}”."))
    if verdict is None:
        return named(
            pair,
            msg("“{rival}” is not tested against “{main}”, as some cases share a patient or unit."),
        )
    if verdict != pair.verdict_as_answered:
        said = _ahead_by_skipping(pair)
    else:
        told = [each for each in changes if each.side or verdict == "trade_off"]
        told = sorted((each for each in told if each.value), key=lambda each: not each.side)
        moves = [_movement(pair, each) for each in told]
        both = msg("{one}, but {other}") if verdict == "trade_off" else msg("{one}, and {other}")
        if told and not told[-1].side:
            moves[-1] = msg("{change}, which may be chance", change=moves[-1])
        is_of_both = verdict == "cannot_tell" and len(changes) == 2
        said = named(pair, _NEITHER_DIFFERS if is_of_both else _CALLS[verdict]).fill(
            metrics=_names(changes, any_of),
            changes=both.fill(one=moves[0], other=moves[1]) if moves[1:] else all_of(moves),
        )
    if verdict != "worse" and (fallen := _fallen_class(pair)):
        said = msg("{first} {second}", first=said, second=fallen)
    if verdict != "worse" and pair.is_worse_with_blanks:
        worse = msg("With its {n} unanswered {n:case|cases} counted as wrong, it is worse.")
        said = msg("{first} {second}", first=said, second=worse.fill(n=_unanswered(pair, 1)))
    return at_worst(said) if pair.is_at_worst else said


def _fallen_class(pair: Pair) -> Message | None:
    """A gain over all the classes can hide the collapse of one. Each is tested, with Holm's correction."""
    if not isinstance(pair, SameCases) or pair.first.positive is not None or pair.first.why_inexact:
        return None
    classes = pair.joint.by_class
    corrected = holm([each.p if each.broke > each.fixed else 1.0 for each in classes])
    fallen = [place for place, p in enumerate(corrected) if p < ALPHA]
    if not fallen:
        return None
    worst = max(fallen, key=lambda at: (classes[at].broke - classes[at].fixed) / classes[at].cases)
    before, after = (
        Figure(float(e.class_values(RECALL)[worst]), "answered") for e in (pair.first, pair.second)
    )
    said = msg("But its recall of “{name}” fell from {before} to {after}.")
    return said.fill(name=shorten(pair.first.matrix.labels[worst], 24), before=before, after=after)


def _movement(pair: Pair, change: Difference) -> Message:
    """Among as many negatives, false alarms are plainer than a specificity."""
    metric, first, second = change.metric, pair.first.counts, pair.second.counts
    is_counted = metric is SPECIFICITY_METRIC and not pair.is_at_worst
    if is_counted and first and second and first.fp + first.tn == second.fp + second.tn:
        said = (
            msg("false alarms fell from {before} to {after}")
            if change.value > 0
            else msg("false alarms rose from {before} to {after}")
        )
        return said.fill(before=first.fp, after=second.fp)
    judged = WORST_CASE.get(metric.id, metric) if pair.is_at_worst else metric
    before, after = (Figure(each, "answered") for each in pair.values(judged))
    said = (
        msg("{metric} rose from {before} to {after}")
        if change.value > 0
        else msg("{metric} fell from {before} to {after}")
    )
    return said.fill(metric=in_a_sentence(metric), before=before, after=after)


def _ahead_by_skipping(pair: Pair) -> Message:
    if pair.verdict_as_answered == "better":
        said = msg(
            "“{rival}” is ahead of “{main}” on the cases that it answered, but not once its {n} unanswered {n:case counts|cases count} as wrong."
        )
        return named(pair, said).fill(n=_unanswered(pair, 1))
    said = msg(
        "“{rival}” is behind “{main}” on the cases that both answered, but not once the {n} that “{main}” left unanswered {n:counts|count} as wrong."
    )
    return named(pair, said).fill(n=_unanswered(pair, 0))


def _unanswered(pair: Pair, place: int, metric: Metric = ACCURACY) -> int:
    """Cases that neither model answered stay out of the comparison."""
    if isinstance(pair, SameCases):
        strict = pair.with_blanks_wrong(1 if place else -1)
        assert isinstance(strict, SameCases)
        return strict.cases_for(metric) - pair.cases_for(metric)
    return sum(pair.whole[place].case_count.unanswered)


def at_worst(said: Message) -> Message:
    return msg("With undecided cases counted as wrong: {verdict}", verdict=said)


def calls_sentence(pair: Pair) -> Message:
    """Returns the answer, with its evidence."""
    said, changes = calls_answer(pair), _evidence(pair)
    if (
        changes
        and pair.verdict_as_answered == "cannot_tell"
        and (pooled := pair.at_worst(ACCURACY))
        and pooled.side
    ):
        changes.append(pooled)
        pooling = msg("Only with the two classes pooled is there a difference.")
        said = msg("{first} {second}", first=said, second=pooling)
    return said if pair.why_untested else _backed(pair, said, changes)


def _evidence(pair: Pair) -> list[Difference]:
    is_offset = pair.verdict == "trade_off" and pair.first.positive is None
    balanced = pair.difference(BALANCED_ACCURACY) if is_offset else None
    return [*pair.judged, balanced] if balanced else [*pair.judged]


def ranking_sentence(pair: Pair, is_proven: bool) -> Message | None:
    """A lead that the ranking of all the models does not bear out is only a possible one."""
    verdict, change = pair.ranking_verdict, pair.difference(ROC_AUC)
    if not (verdict and change):
        return None
    said = _RANKINGS[verdict] if is_proven else _UNPROVEN_RANKINGS.get(verdict, _RANKINGS[verdict])
    return _backed(pair, said, [change])


def margin_sentences(pair: Pair, margin: float | None) -> list[Message]:
    return [] if margin is None else [margin_sentence(pair, each, margin) for each in pair.judged]


def margin_sentence(pair: Pair, change: Difference, margin: float) -> Message:
    if pair.is_non_inferior(change, margin):
        said = msg("In {metric} it is non-inferior, with a margin of {margin}.")
    elif change.low is not None and change.low > -margin:
        said = msg(
            "In {metric} it is within the margin of {margin} only if its {n} unanswered {n:case is|cases are} left out.",
            n=_unanswered(pair, 1, change.metric),
        )
    else:
        said = msg("In {metric} it is not shown to be non-inferior, with a margin of {margin}.")
    return said.fill(metric=in_a_sentence(change.metric), margin=Figure(margin, "typed"))


def _margin_answer(pair: Pair, margin: float) -> Message:
    changes = pair.judged
    short = [each for each in changes if not pair.is_non_inferior(each, margin)]
    if short:
        said = msg(
            "“{rival}” is not shown to be non-inferior to “{main}” in {metrics}, with a margin of {margin}."
        )
    else:
        said = msg("“{rival}” is non-inferior to “{main}” in {metrics}, with a margin of {margin}.")
    said = named(pair, said).fill(metrics=_names(short or changes), margin=Figure(margin, "typed"))
    return at_worst(said) if pair.is_at_worst else said


def named(pair: Pair, said: Message) -> Message:
    return said.fill(rival=pair.names[1], main=pair.names[0])


def _names(changes: list[Difference], listed: Callable[[list[Text]], Text] = all_of) -> Text:
    return listed([in_a_sentence(each.metric) for each in changes])


def evidence(pair: Pair) -> list[Message]:
    return [_with_interval(pair, change) for change in _evidence(pair)]


def _backed(pair: Pair, said: Message, changes: list[Difference]) -> Message:
    said = named(pair, said)
    for change in changes:
        said = msg("{first} {second}", first=said, second=_with_interval(pair, change))
    return said


def _with_interval(pair: Pair, change: Difference) -> Message:
    figure, interval = _legibly(change)
    return msg(
        "{metric} differs by {change} ({level} interval {interval}).",
        metric=change.metric.name,
        change=figure,
        level=Figure(pair.first.project.intervals.level, "percent"),
        interval=interval,
    )


def _legibly(change: Difference) -> tuple[Figure, Text]:
    """With two significant digits where a limit that decides the verdict would round to 0."""
    limits = change.low or 0.0, change.high or 0.0
    if not change.side or min(map(abs, limits)) >= 0.0005:
        return change.figure, change.interval
    value, low, high = (float(f"{each:.2g}") for each in (change.value, *limits))
    return Figure(value, "exact", signed=True), interval_text(low, high, "exact", bracketed=True)


def differences_with_margin(
    pair: Pair, changes: Iterable[Difference | None], margin: float | None
) -> Json:
    data = differences_json(changes)
    for change in pair.judged if margin is not None else ():
        if change.metric.id in data:
            data[change.metric.id]["non_inferior"] = pair.is_non_inferior(change, margin or 0)
    return data


def for_paper(pair: SameCases, tables: Tables, margin: float | None = None) -> Message | None:
    """Gives the differences in points. A verdict that blanks have changed keeps its own words."""
    if not pair.judged or pair.verdict not in (None, pair.verdict_as_answered):
        return None
    said = msg("Among the {n} cases, {rival} differed from {main} by {changes}.")
    if pair.switches.cases != pair.whole[0].case_count.total:
        said = msg("In the {n} cases with both results, {rival} differed from {main} by {changes}.")
    listed = all_of([in_points(tables, change, margin) for change in pair.judged])
    said = named(pair, said).fill(n=pair.switches.cases, changes=listed)
    worst = msg("{first} Undecided cases were counted as wrong.", first=said)
    return worst if pair.is_at_worst else said


def auc_for_paper(pair: Pair, tables: Tables) -> Message | None:
    change = pair.difference(ROC_AUC)
    if change is None or change.low is None or change.high is None or change.p is None:
        return None
    said = msg(
        "The ROC AUC of {rival} differed from that of {main} by {change} ({name} {span}; p {p})."
    )
    span = msg(
        "{low} to {high}", low=Figure(change.low, "index"), high=Figure(change.high, "index")
    )
    return named(pair, said).fill(
        change=change.figure, name=interval_name(tables.evaluation), span=span, p=p_text(change.p)
    )


def in_percentage_points(margin: float) -> Figure:
    return Figure(round(100 * margin, 10), "exact")


def margin_for_paper(pair: Pair, change: Difference, margin: float) -> Message:
    said = (
        msg(
            "In {metric}, {rival} was non-inferior to {main}, with a margin of {margin} percentage points."
        )
        if pair.is_non_inferior(change, margin)
        else msg(
            "In {metric}, {rival} was not shown to be non-inferior to {main}, with a margin of {margin} percentage points."
        )
    )
    said = named(pair, said).fill(
        metric=in_a_sentence(change.metric), margin=in_percentage_points(margin)
    )
    strict = next(each for each in pair.with_blanks_wrong(1).judged if each.metric is change.metric)
    if strict.low is None or not (missing := _unanswered(pair, 1, change.metric)):
        return said
    counted = msg(
        "{first} With its {n} missing {n:result|results} counted as wrong, the lower limit was {low} points."
    )
    places = 2 if abs(strict.low + margin) <= 0.0005 else 1
    return counted.fill(first=said, n=missing, low=Figure(round(100 * strict.low, places), "exact"))
