"""What the brief says of each question that the user has asked, in the order in which they lead."""

from collections.abc import Iterator
from dataclasses import replace

from engine.export.documents.brief.breakdowns import of_groups, of_months
from engine.export.documents.brief.goals import of_goals
from engine.export.documents.brief.headline import replaced_calls
from engine.export.documents.brief.offers import Answer, Offer
from engine.export.documents.brief.panels import (
    matrix_panel,
    plot_panels,
    ranking_panel,
    table_panel,
)
from engine.export.documents.brief.tiles import OF_AGREEMENT, OF_ALL, tile_of
from engine.present.charts.bars import MOST_BARS
from engine.present.money import cases_priced, without_a_model
from engine.present.rule_text import decision_rule
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import in_a_sentence
from engine.studies.compare import verdicts
from engine.studies.compare.history import History
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.models import Models
from engine.studies.compare.pairs import Pair, SameCases
from engine.studies.compare.pins import Pins
from engine.studies.compare.raters import Raters
from engine.studies.compare.rivals import Rivals
from engine.studies.compare.savings import doubt_of_saving, saving, saving_of
from engine.studies.groups.study import Groups
from engine.studies.study import ReportPage, Results, Study
from engine.studies.summary.label_sets import LabelSets
from engine.studies.thresholds.by_group import GroupThresholds
from engine.studies.thresholds.cost import Cost
from engine.studies.thresholds.targets import Targets
from engine.text import Figure, Message, msg
from engine.text.messages import all_of

ANSWERED_HERE: tuple[type[Study], ...] = Targets, History, Leaderboard, Pins, Rivals, Groups, Cost
_FIXED_AND_BROKEN = msg(
    "“{rival}” fixes {fixed} of the errors of “{main}”, and makes {broke} new {broke:one|ones}."
)
# Without a baseline, neither model is the earlier one.
_EACH_ALONE = msg(
    "“{rival}” is right in {fixed} {fixed:case|cases} where “{main}” is wrong, and wrong in {broke} where “{main}” is right."
)


def answers_of(page: ReportPage) -> list[Answer]:
    questions = (
        of_goals,
        _ranking,
        _baseline,
        _money,
        of_months,
        _own_calls,
        _answered,
        _several,
        of_groups,
        _thresholds,
    )
    return [answer for question in questions if (answer := question(page))]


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
    points = *answer.points, *_changes(comparison.pair(second, leader), "runner_up", _EACH_ALONE)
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
    switches = _FIXED_AND_BROKEN if rivals.baseline or pinned else _EACH_ALONE
    changes = [offer for offer in _changes(pair, "baseline", switches) if offer.text != money]
    if money and (caveat := doubt_of_saving(pair)):
        money = msg("{first} {second}", first=money, second=caveat)
    return Answer(
        money or said,
        (Offer("baseline", said), *([Offer("saving", money)] if money else []), *changes),
        tuple(panels),
        limits=tuple(limits),
        beside=next(side for side in sides if side[1] is not main),
    )


def _changes(pair: Pair, name: str, switches: Message) -> Iterator[Offer]:
    if money := saving(pair):
        yield Offer(f"{name}-saving", money)
    if isinstance(pair, SameCases):
        said = verdicts.named(pair, switches).fill(
            fixed=pair.switches.fixed, broke=pair.switches.broke
        )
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
    results = Results(evaluation.answering_all(), (), page.results.progress)
    said = msg("With every case answered: {verdict}")
    board = results[Leaderboard].in_field(page.field)
    if baseline := results[Rivals].baseline:
        points.append(Offer("baseline", said.fill(verdict=baseline.answer)))
    if len(board.standings) > 2:
        points.append(Offer("ranking", said.fill(verdict=board.sentences()[0])))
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
