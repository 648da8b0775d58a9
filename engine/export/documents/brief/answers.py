"""What the brief says of each question that the user has asked, in the order in which they lead."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.data.record import LABEL_COLUMN
from engine.data.slices import Field
from engine.export.documents.brief.headline import doubt, replaced_calls, verdict
from engine.export.documents.brief.offers import Answer, Offer
from engine.export.documents.brief.panels import (
    bars_panel,
    matrix_panel,
    plot_panels,
    ranking_panel,
    table_panel,
)
from engine.export.documents.brief.tiles import OF_AGREEMENT, OF_ALL, tile_of
from engine.present.charts.bars import MOST_BARS
from engine.present.charts.scene import ForestRow
from engine.present.money import cases_priced, without_a_model
from engine.present.rule_text import decision_rule
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import Metric, in_a_sentence
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.thresholds.targets import STATUS_NAMES
from engine.studies.compare import verdicts
from engine.studies.compare.history import History
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.models import Models
from engine.studies.compare.pairs import Pair, SameCases
from engine.studies.compare.pins import Pins
from engine.studies.compare.raters import Raters
from engine.studies.compare.rivals import Rivals
from engine.studies.compare.savings import doubt_of_saving, saving, saving_of
from engine.studies.groups.sentences import named
from engine.studies.groups.study import Groups
from engine.studies.study import ReportPage, Results, Study
from engine.studies.summary.label_sets import LabelSets
from engine.studies.thresholds.by_group import GroupThresholds
from engine.studies.thresholds.cost import Cost
from engine.studies.thresholds.targets import Outcome, Targets, outcomes_of
from engine.text import Figure, Message, msg
from engine.text.messages import all_of, shorten

ANSWERED_HERE: tuple[type[Study], ...] = Targets, History, Leaderboard, Pins, Rivals, Groups, Cost
_OF_MISSES, _OF_FALSE_ALARMS = (
    ("recall", "fnr", "npv", "for"),
    ("specificity", "fpr", "precision", "fdr"),
)
_EARLIER_NAMED = 3


def answers_of(page: ReportPage) -> list[Answer]:
    questions = (
        _goals,
        _ranking,
        _baseline,
        _money,
        _months,
        _own_calls,
        _answered,
        _several,
        _groups,
        _thresholds,
    )
    return [answer for question in questions if (answer := question(page))]


def failing_class(page: ReportPage) -> int | None:
    """Returns the actual class whose errors keep the worst goal from being met."""
    outcomes, positive = _worst_first(page), page.results.evaluation.positive
    if not outcomes or outcomes[0].status == "met" or positive is None:
        return None
    metric = outcomes[0].target.metric
    return (
        positive if metric in _OF_MISSES else 1 - positive if metric in _OF_FALSE_ALARMS else None
    )


def _worst_first(page: ReportPage) -> list[Outcome]:
    outcomes = page.results[Targets].outcomes
    return sorted(outcomes, key=lambda each: -list(STATUS_NAMES).index(each.status))


def _goals(page: ReportPage) -> Answer | None:
    if not (outcomes := _worst_first(page)):
        return None
    points = [Offer("where", said) for said in filter(None, [_where(page)])]
    if outcomes[1:]:
        points += (
            Offer(f"goal-{o.target.metric}", o.sentence, o.status != "met") for o in outcomes
        )
    elif said := doubt(outcomes[0], page.results.evaluation.was_fitted_here):
        points.insert(0, Offer("doubt", said))
    return Answer(verdict(page.results[Targets], page.field), tuple(points))


def _where(page: ReportPage) -> Message | None:
    """Names a group only if it is clearly worse in the errors that the goal is about."""
    groups, actual, evaluation = page.results[Groups], failing_class(page), page.results.evaluation
    if actual is None or not (groups.field and groups.groups) or evaluation.is_weighted:
        return None
    is_misses = actual == evaluation.positive
    if not (found := groups.worst_in(RECALL if is_misses else SPECIFICITY_METRIC)):
        return None
    group, test = found[0], found[1].as_errors()
    said = (
        msg(
            "{group} has {n} of the {all} misses: its miss rate is {value}, against {elsewhere} elsewhere."
        )
        if is_misses
        else msg(
            "{group} has {n} of the {all} false alarms: its rate is {value}, against {elsewhere} elsewhere."
        )
    )
    errors = {each.name: int(each.cases[actual] - each.right[actual]) for each in groups.groups}
    return said.fill(
        group=named(groups.field, groups.name_of(group)),
        n=errors[group.name],
        all=sum(errors.values()),
        value=Figure(test.value),
        elsewhere=Figure(test.elsewhere),
    )


def _ranking(page: ReportPage) -> Answer | None:
    board = page.results[Leaderboard].in_field(page.field)
    if len(board.standings) < 3:
        return None
    lead, *limits = board.sentences()
    answer = Answer(
        lead, (Offer("ranking", lead),), (ranking_panel(page, board),), limits=tuple(limits)
    )
    if page.results[Rivals].baseline:
        return answer
    comparison = page.results[Models].comparison
    models = {each.model_title: each for each in comparison.subjects}
    leader, second = (models[each.name] for each in board.standings[:2])
    points = *answer.points, *_changes(comparison.pair(second, leader), "runner_up")
    # Goals and money are judged on the model in view.
    is_about_all = not (page.results[Targets].outcomes or page.results[Cost].answer)
    return replace(answer, points=points, subject=leader if is_about_all else None)


def _baseline(page: ReportPage) -> Answer | None:
    """Of two models, each is the other's baseline."""
    results, pinned, rivals = page.results, page.results[Pins].baseline, page.results[Rivals]
    compared = rivals.baseline or pinned or (rivals.rivals[0] if len(rivals.rivals) == 1 else None)
    if compared is None or not compared.pair.judged:
        return None
    pair, main = compared.pair, results.evaluation
    said = (
        pinned.sentences()[0]
        if pinned and compared is pinned
        else verdicts.answer(pair, compared.margin)
    )
    if rivals.baseline and compared.margin is None:
        said = rivals.baseline.beside_the_ranking(said)
    sides = list(zip(pair.names, pair.whole, strict=True))
    panels = (
        matrix_panel(page, each, name, "matrix" if each is main else "other_matrix")
        for name, each in sides
    )
    limits = []
    if isinstance(pair, SameCases) and pair.switches.cases != main.case_count.total:
        common = msg("They are compared on the {n} of {all} cases that both have answered.")
        limits.append(common.fill(n=pair.switches.cases, all=main.case_count.total))
    money = saving(pair) if saving_of(pair) is not None else None
    changes = [offer for offer in _changes(pair, "baseline") if offer.text != money]
    if money and (caveat := doubt_of_saving(pair)):
        money = msg("{first} {second}", first=money, second=caveat)
    return Answer(
        money or said,
        (Offer("baseline", said), *([Offer("saving", money)] if money else []), *changes),
        tuple(panels),
        limits=tuple(limits),
        beside=next(side for side in sides if side[1] is not main),
    )


def _changes(pair: Pair, name: str) -> Iterator[Offer]:
    if money := saving(pair):
        yield Offer(f"{name}-saving", money)
    if isinstance(pair, SameCases):
        said = msg(
            "“{rival}” fixes {fixed} of the errors of “{main}”, and makes {broke} new {broke:one|ones}."
        )
        said = verdicts.named(pair, said).fill(fixed=pair.switches.fixed, broke=pair.switches.broke)
        yield Offer(f"{name}-switches", verdicts.at_worst(said) if pair.is_at_worst else said)


def _money(page: ReportPage) -> Answer | None:
    cost, words = page.results[Cost], page.words
    if not (cost.answer and page.field.has_truth):
        return None
    if (total := cost.pricing.total) is None:
        return Answer(points=(Offer("cost", cost.answer),))
    tile = tile_of(
        words, msg("Cost of the errors"), cost.pricing.written(total), cases_priced(cost.pricing)
    )
    is_alone = not (
        cost.evaluation.rivals or cost.project.pins
    )  # Else the saving is against those.
    money = cost.pricing.money
    is_close = money is not None and min(money.tp + money.fn, money.fp + money.tn) < 1.25 * total
    points = [
        Offer("prices", cost.project.error_costs.sentence),
        Offer("cost", cost.answer, is_alone or is_close),
    ]
    if money and money.tp + money.fn > money.fp + money.tn:
        idle = msg("Without a model, {plain} would cost {total}.").fill(
            plain=without_a_model(cost.evaluation, calls_all=False)
        )
        points.insert(
            1, Offer("idle", idle.fill(total=cost.pricing.written(money.tp + money.fn)), is_alone)
        )
    if cost.is_the_goal and (threshold := cost.evaluation.threshold_shown) is not None:
        least = msg("The threshold with the least cost is {threshold}.")
        points.insert(0, Offer("least", least.fill(threshold=Figure(threshold, "exact")), is_alone))
    plot = tuple(panel for panel in plot_panels(page) if panel.id == "cost")
    return Answer(cost.answer, tuple(points), plot, (tile,))


def _months(page: ReportPage) -> Answer | None:
    history, view = page.results[History], page.results.evaluation.view
    if not (history.periods and view):
        return None
    outcomes = _worst_first(page)
    forest = history.trend(page.words, outcomes[0].target.metric if outcomes else "")
    place = [row.name for row in forest.rows].index(view.dataset)
    now, earlier = forest.rows[place], forest.rows[max(place - _EARLIER_NAMED, 0) : place]
    missed = (_misses(outcomes_of(period), forest.metric) for period in history.periods)
    rows = [replace(row, does_worse=each) for row, each in zip(forest.rows, missed, strict=True)]
    rows = rows[: max(place + 1, MOST_BARS)][-MOST_BARS:]
    title = msg("{metric} in each data set", metric=forest.metric.name)
    panel = bars_panel(page, "history", title, replace(forest, rows=tuple(rows)))
    has_trend = any(each.direction and not each.is_uneven for each in history.trends)
    trend = (Offer("trend", history.answer, has_trend and not outcomes),) if history.trends else ()
    limits = tuple(history.sentences()[:1]) if history.is_what_if else ()
    if not earlier:
        return Answer(None, trend, (panel,), limits=limits)
    said = _against_earlier(now, earlier)
    if outcomes:  # The headline has this month's figure.
        said = msg("Earlier, the {metric} was {before}.", **said.values).fill(
            metric=in_a_sentence(forest.metric)
        )
    if history.has_changed and not history.is_what_if:
        limits = (msg("Each data set is judged at the threshold that it had at the time."),)
    return Answer(said, (Offer("history", said), *trend), (panel,), limits=limits)


def _misses(outcomes: Iterable[Outcome], metric: Metric) -> bool:
    return any(
        each.status == "missed" and each.target.limit_on(metric) is not None for each in outcomes
    )


def _against_earlier(now: ForestRow, earlier: Sequence[ForestRow]) -> Message:
    return msg("{metric} is {now}, against {before}.").fill(
        metric=now.estimate.metric.name,
        now=_in_month(now),
        before=all_of(list(map(_in_month, earlier))),
    )


def _in_month(row: ForestRow) -> Message:
    return msg("{value} in “{name}”", value=row.estimate.figure, name=shorten(row.name, 20))


def _groups(page: ReportPage) -> Answer | None:
    groups, field, outcomes = page.results[Groups], page.field, _worst_first(page)
    if not groups.groups:
        return None
    is_about_goal = outcomes and (
        outcomes[0].status == "missed"
        or groups.target_sentence()
        or not any(map(groups.worse, groups.shown))
    )
    wanted = outcomes[0].target.metric if is_about_goal else None
    metric = next((m for m in groups.offered(field) if m.id == wanted), groups.metric(field))
    forest, missing = groups.forest(metric, page.words), set()
    for group in groups.shown:
        is_worse = (test := groups.worse(group, field)) is not None and test.metric is metric
        if is_worse or _misses(group.outcomes, metric):
            missing.add(page.words(groups.name_of(group)))
    rows = [replace(row, does_worse=row.name in missing) for row in forest.rows]
    column = msg("label") if groups.field == Field(LABEL_COLUMN) else groups.kind
    title = msg("{metric} by {column}", metric=metric.name, column=column)
    if len(rows) > MOST_BARS:
        weakest = {page.words(groups.name_of(group)) for group in groups.ranked(metric)[:MOST_BARS]}
        title = msg("{title}: the weakest {n} of {all}", title=title, n=MOST_BARS, all=len(rows))
        rows = [row for row in rows if row.name in weakest]
    goal, is_placed = groups.target_sentence(), _where(page) is not None
    points = [Offer("groups-goal", goal, not is_placed)] if goal else []
    if not groups.shortfalls and len(groups.shown) > 1:
        last = groups.ranked(metric)[0]
        said = msg("“{group}” has the weakest {metric}, at {value}.", group=groups.name_of(last))
        points.append(
            Offer(
                "groups",
                said.fill(metric=in_a_sentence(metric), value=last.estimates[metric.id].figure),
            )
        )
    elif goal is None or groups.verdict(field).template != goal.template:
        points.append(Offer("groups", groups.verdict(field), not (goal or is_placed)))
    panels = (bars_panel(page, "groups", title, replace(forest, rows=tuple(rows))),) if rows else ()
    return _by_month(page, Answer(None, tuple(points), panels), forest.rows)


def _by_month(page: ReportPage, answer: Answer, rows: Sequence[ForestRow]) -> Answer:
    """Pooled figures would pass for today’s, so the latest month leads."""
    groups = page.results[Groups]
    if not (months := groups.months) or groups.narrowed_to:
        return answer
    pooled = msg(
        "Figures that name no month are of all {n} months together, from “{first}” to “{last}”."
    )
    pooled = pooled.fill(n=len(months), first=months[0].title, last=months[-1].title)
    *earlier, now = rows[-_EARLIER_NAMED - 1 :]
    if any(row.estimate.value is None for row in (*earlier, now)) or groups.is_small(months[-1]):
        return replace(answer, limits=(pooled,))
    said, points = _against_earlier(now, earlier), list(answer.points)
    worse = [(each, test.metric) for each in months if (test := groups.worse(each, page.field))]
    if worse == [(months[-1], now.estimate.metric)] and not groups.trend:
        clear = msg("“{name}” is worse than the other months by more than chance would explain.")
        clear = clear.fill(name=now.name)
        points = [each._replace(text=clear) if each.id == "groups" else each for each in points]
    return Answer(said, (*points, Offer("months", said)), answer.panels, limits=(pooled,))


def _own_calls(page: ReportPage) -> Answer | None:
    """At another threshold, the reader still needs to know how the model does today."""
    given = replaced_calls(page.results.evaluation)
    if given is None or not page.field.has_truth:
        return None
    tp, fn, fp, tn = given
    said = msg("As it was called in the file, the miss rate is {fnr} and the {metric} is {fpr}.")
    said = said.fill(
        fnr=Figure(fn / (tp + fn)),
        fpr=Figure(fp / (fp + tn)),
        metric=in_a_sentence(MATRIX_METRICS["fpr"]),
    )
    return Answer(points=(Offer("own-calls", said),))


def _answered(page: ReportPage) -> Answer | None:
    """Models are compared on all the cases, so that is done beside the confidence in force."""
    evaluation = page.results.evaluation
    if not evaluation.confident or evaluation.is_what_if:
        return None
    points = [Offer("confidence", said) for said in filter(None, [decision_rule(evaluation)])]
    if baseline := Results(evaluation.answering_all(), (), page.results.progress)[Rivals].baseline:
        said = msg("With every case answered: {verdict}", verdict=baseline.answer)
        points.append(Offer("baseline", said))
    return Answer(points=tuple(points))


def _thresholds(page: ReportPage) -> Answer | None:
    study = page.results[GroupThresholds]
    named = [
        msg(
            "{threshold} for “{group}”", threshold=Figure(each.threshold_shown, "exact"), group=name
        )
        for name, each in study.groups.items()
        if each.cut
    ]
    said = msg("The thresholds are {thresholds}.", thresholds=all_of(named))
    return Answer(points=(Offer("thresholds", said),)) if 0 < len(named) <= MOST_BARS else None


def _several(page: ReportPage) -> Answer | None:
    """Several raters, or several labels for each case, are more than the matrix in view."""
    raters, labels, view = (
        page.results[Raters],
        page.results[LabelSets],
        page.results.evaluation.view,
    )
    if raters.names:
        return _of_raters(page, raters)
    if not (labels.answer and labels.whole and labels.whole.view == view):
        return None
    micro, macro, *_, subset = labels.estimates
    assert labels.whole.predictions
    cases = labels.whole.predictions.cases.cluster_count
    remarks = (
        (subset, OF_ALL.fill(part=round((subset.value or 0) * cases), whole=cases)),
        (micro, msg("All labels pooled")),
        (macro, msg("The mean over the labels")),
    )
    tiles = tuple(
        tile_of(page.words, each.metric.name, each.figure, said) for each, said in remarks
    )
    matrix = matrix_panel(page, page.results.evaluation, msg("each label of each case"))
    return Answer(labels.answer, panels=(matrix,), tiles=tiles, estimate=subset)


def _of_raters(page: ReportPage, raters: Raters) -> Answer:
    words, (kappa, unanimous), (agreed, rated) = page.words, raters.overall, raters.unanimous
    tiles = (
        tile_of(
            words, unanimous.metric.name, unanimous.figure, OF_ALL.fill(part=agreed, whole=rated)
        ),
        tile_of(words, kappa.metric.name, kappa.figure, OF_AGREEMENT),
    )
    _, pairs, *truth = raters.tables(page.tables)
    panels = [table_panel("pairs", words(msg("Each pair of raters")), pairs)]
    panels += (table_panel("truth", each.columns[0].title, each) for each in truth)
    return Answer(raters.sentences()[0], panels=tuple(panels), tiles=tiles, estimate=unanimous)
