"""Every two models in one metric: the answer, the method and the table."""

from collections.abc import Sequence
from functools import reduce

from engine.present.blocks import Cell, Column, Table
from engine.present.tables import Tables, count_cell, interval_title
from engine.present.undecided import counted_as_wrong
from engine.stats.intervals.methods import IntervalRule
from engine.stats.intervals.weighted import NEEDS_EQUAL_WEIGHTS
from engine.stats.metrics.records import Metric, in_a_sentence
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.compare.comparison import Comparison, Contrast
from engine.studies.compare.pairs import SameCases
from engine.studies.study import Json
from engine.text import Listing, Message, msg
from engine.text.messages import shorten

COMPARED: tuple[Metric, ...] = (ROC_AUC, RECALL, SPECIFICITY_METRIC)

_HOLM = msg("The corrected p has Holm’s correction for the number of pairs.")


def pairs_answer(comparison: Comparison, metric: Metric) -> Message:
    contrasts = comparison.contrasts(metric)
    shown = [each for each in contrasts if each.winner]
    if all(each.corrected_p is None for each in contrasts):
        said = msg("No pair can be tested in {metric}.")
    elif len(shown) == 1 and (winner := shown[0].winner):
        [loser] = (each for each in shown[0].pair.whole if each is not winner)
        said = msg("“{winner}” is ahead of “{loser}” in {metric}.")
        said = said.fill(winner=winner.model_title, loser=loser.model_title)
    elif shown:
        said = msg("{shown} of the {n} pairs differ in {metric}.")
    else:
        said = msg("There is no clear difference in {metric} between any two of them.")
    return said.fill(shown=len(shown), n=len(contrasts), metric=in_a_sentence(metric))


def auc_method(rule: IntervalRule) -> Message:
    if rule.uses_delong:
        return msg("A difference in ROC AUC has the paired DeLong interval and test.")
    return msg(
        "A difference in ROC AUC has the paired DeLong interval and test, widened by a method of Fourfold’s own that is backed by simulation only."
    )


def mcnemar_name(rule: IntervalRule) -> Message:
    return (
        msg("McNemar’s test without continuity correction")
        if rule.is_published
        else msg("the exact McNemar test")
    )


def weighted_method(pairs: Sequence[SameCases]) -> Message:
    linearised = {pair.weighted.is_linearised for pair in pairs}
    said = [msg("Models were compared on the same weighted cases.")]
    if True in linearised:
        said.append(msg("The interval and the p of a difference are by Taylor linearisation."))
    if linearised == {True, False}:
        said.append(
            msg(
                "Where that would have ignored an empty cell, they come from gamma draws of the weighted cells, by a method of Fourfold’s own."
            )
        )
    elif False in linearised:
        said.append(
            msg(
                "The interval and the p of a difference come from gamma draws of the weighted cells of their joint table, by a method of Fourfold’s own."
            )
        )
    if pairs[1:]:
        said.append(_HOLM)
    return reduce(lambda first, second: msg("{first} {second}", first=first, second=second), said)


def pairs_method(comparison: Comparison, metric: Metric) -> Message:
    model = comparison.subjects[0]
    if reason := model.why_untested:
        return reason
    if model.is_weighted:
        pairs = [each.pair for each in comparison.contrasts(metric)]
        return NEEDS_EQUAL_WEIGHTS if metric is ROC_AUC else weighted_method(pairs)
    if metric is ROC_AUC:
        test = auc_method(model.project.intervals)
    else:
        test = msg(
            "The interval is Tango’s, and the test is {test}.",
            test=mcnemar_name(model.project.intervals),
        )
        if undecided := counted_as_wrong(*comparison.subjects):
            test = msg("{first} {second}", first=undecided, second=test)
    return msg("{first} {second}", first=test, second=_HOLM)


def pairs_table(comparison: Comparison, metric: Metric, tables: Tables) -> Table:
    words = tables.words
    titles = msg("Cases"), msg("Difference")
    columns = (
        Column(words(msg("Pair")), "text"),
        *(Column(words(title)) for title in titles),
        Column(words(interval_title(tables.evaluation)), "interval"),
        Column("p"),
        Column(words(msg("Corrected p"))),
    )

    def row(each: Contrast) -> tuple[Cell, ...]:
        change, names = each.change, (shorten(m.model_title, 20) for m in each.pair.whole[::-1])
        limits = None if change.low is None or change.high is None else (change.low, change.high)
        return (
            Cell(words(Listing(tuple(names), " − "))),
            count_cell(each.pair.cases_for(metric)),
            tables.figure_cell(change.value, metric.scale, signed=True),
            Cell(words(change.interval), scale=metric.scale, limits=limits),
            *(
                Cell("") if p is None else tables.figure_cell(p, "p")
                for p in (change.p, each.corrected_p)
            ),
        )

    return Table(columns, tuple(map(row, comparison.contrasts(metric))))


def contrast_json(contrast: Contrast) -> Json:
    change, pair = contrast.change, contrast.pair
    return {
        "marker": pair.names[1],
        "against": pair.names[0],
        "n": pair.cases_for(change.metric),
        "value": change.value,
        "low": change.low,
        "high": change.high,
        "p": contrast.corrected_p,
        "p_raw": change.p,
    }
