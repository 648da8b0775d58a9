"""What a reviewer asks for beyond the estimates: of markers, of a risk model, and of subgroups."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.export.documents.paper.text import (
    by_outcome,
    condition_of,
    is_risk_model,
    missing_results,
    name_of,
    stated,
)
from engine.present.blocks import Cell, Column, Picture, Table
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.printed import SMOOTH_CALIBRATION
from engine.present.flow import outcome_names
from engine.present.journal_style import running_name
from engine.present.sentences import p_text
from engine.stats.comparing.homogeneity import p_of_equal_shares
from engine.stats.metrics.many_class import ACCURACY
from engine.stats.metrics.plot_lines import decision_curve, net_benefit
from engine.stats.metrics.scores import BRIER, CALIBRATION_INTERCEPT, CALIBRATION_SLOPE, ROC_AUC
from engine.stats.metrics.spread import quartiles
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.compare.trends import rate_of
from engine.studies.groups.study import Groups
from engine.studies.study import ReportPage
from engine.text import Figure, Message, msg
from engine.text.figures import significant
from engine.text.messages import all_of

FIGURE_SIZE = 3.5, 3.5
_MOST_TESTS = 3
_RISKS = 0.1, 0.2, 0.3


class Part(NamedTuple):
    methods: tuple[Message, ...] = ()
    results: tuple[Message, ...] = ()
    tables: tuple[Table, ...] = ()
    figures: tuple[Picture, ...] = ()


def tests_part(page: ReportPage) -> Part:
    return Part(results=(*_other_tests(page), *_without_a_result(page)))


def parts_of(page: ReportPage) -> list[Part]:
    return [] if page.results.evaluation.is_what_if else [_markers(page), _risk_model(page)]


def _other_tests(page: ReportPage) -> Iterator[Message]:
    """The Results open with the test in view. Beyond a few others, the tables must do."""
    main = page.results.evaluation
    if main.is_what_if:
        return
    for test in (
        main.rivals if main.positive is not None and len(main.rivals) <= _MOST_TESTS else ()
    ):
        metrics = (m for m in (RECALL, SPECIFICITY_METRIC, ROC_AUC) if m in test.metrics)
        figures = [
            msg(
                "the {name} was {value}",
                name=running_name(page.tables, m),
                value=stated(page, test.estimate(m), test),
            )
            for m in metrics
        ]
        said, n = msg("For {name}, {figures}."), sum(test.case_count.answered)
        if n != sum(main.case_count.answered):
            said = msg("In the {n} cases with a result for {name}, {figures}.")
        yield said.fill(name=name_of(test), n=n, figures=all_of(figures))


def _without_a_result(page: ReportPage) -> Iterator[Message]:
    """With one test, the opening of the Results has said it."""
    main = page.results.evaluation
    for test in (main, *main.rivals) if main.rivals else ():
        count, name = test.case_count, name_of(test)
        undecided = tuple(
            all - decided for all, decided in zip(count.answered, count.decided, strict=True)
        )
        if any(undecided):
            said = msg("The result of {name} was undecided in {n} {n:case|cases} ({classes}).")
            yield said.fill(name=name, n=sum(undecided), classes=by_outcome(page, undecided))
        if any(count.unanswered) and test is not main:
            yield missing_results(page, test, name)
        if any(undecided) and test is not main and test.positive is not None:
            worst = test.worst_case
            recall, specificity = (
                stated(page, worst.estimate(m), worst) for m in (RECALL, SPECIFICITY_METRIC)
            )
            said = msg("With those counted as wrong, its recall was {a}, and its specificity {b}.")
            yield said.fill(a=recall, b=specificity)


def _markers(page: ReportPage) -> Part:
    main, words = page.results.evaluation, page.words
    curves = [
        (name_of(each), each.curve) for each in (main, *main.rivals) if each.curve is not None
    ]
    curves = [(name, curve) for name, curve in curves if curve.positives and curve.negatives]
    if not (curves and page.field.is_clinical) or main.is_weighted:
        return Part()

    classes = outcome_names(main, page.field)

    def cell(values: list[float]) -> Cell:
        low, median, high = (words(Figure(significant(value, 3), "exact")) for value in values)
        return Cell(words(msg("{median} ({low} to {high})", median=median, low=low, high=high)))

    columns = (
        Column(words(msg("Marker")), "text"),
        *(Column(words(title)) for title in classes),
    )
    rows = tuple(
        (Cell(name), *(cell(quartiles(curve, side).tolist()) for side in (True, False)))
        for name, curve in curves
    )
    caption = msg("Median (first to third quartile) of each marker, by the reference standard")
    said = msg(
        "The median of {name} (first to third quartile) was {first} in “{positive}” cases and {second} in “{negative}” cases."
    )
    if condition_of(page):
        said = msg(
            "The median of {name} (first to third quartile) was {first} in cases with the outcome, and {second} in those without."
        )
    name, first, second = (each.text for each in rows[0])
    said = said.fill(
        name=msg("the predicted risks") if is_risk_model(page) and not rows[1:] else name,
        first=first,
        second=second,
        positive=main.positive_label,
        negative=main.negative_label,
    )
    return Part((), (said,), (Table(columns, rows, caption=words(caption)),) if rows[1:] else ())


def _risk_model(page: ReportPage) -> Part:
    evaluation = page.results.evaluation
    if not is_risk_model(page):
        return Part()
    curve, risks = page.scene.curve, np.array(_RISKS)
    slope, intercept, brier = (
        stated(page, evaluation.estimate(metric))
        for metric in (CALIBRATION_SLOPE, CALIBRATION_INTERCEPT, BRIER)
    )
    own, everyone = (
        all_of([Figure(value, "index") for value in benefits.tolist()])
        for benefits in (
            decision_curve(curve, risks),
            net_benefit(curve.counts(len(curve) - 1), risks),
        )
    )
    methods = msg(
        "Calibration was drawn as a loess curve with a span of 0.75, and clinical usefulness was measured as net benefit."
    )
    stated_share = np.average(curve.scores / curve.certainty, weights=np.diff(curve.tp + curve.fp))
    results = (
        msg(
            "The mean predicted risk was {predicted}, against {observed} observed.",
            predicted=Figure(float(1 - stated_share if curve.below else stated_share)),
            observed=Figure(curve.positives / (curve.positives + curve.negatives)),
        ),
        msg(
            "The calibration slope was {slope}, the calibration intercept {intercept}, and the Brier score {brier}."
        ).fill(slope=slope, intercept=intercept, brier=brier),
        msg(
            "At threshold probabilities of {risks}, the net benefit was {own}, against {everyone} for acting on every case."
        ).fill(
            risks=all_of([Figure(risk, "percent") for risk in _RISKS]), own=own, everyone=everyone
        ),
    )
    charts = (
        SMOOTH_CALIBRATION,
        replace(CHARTS["decision"], marks=lambda _: [], caption=lambda _: ""),
    )
    return Part(
        (methods,), results, (), tuple(page.picture(chart, FIGURE_SIZE) for chart in charts)
    )


def subgroups_part(page: ReportPage) -> Part:
    groups, positive = page.results[Groups], page.results.evaluation.positive
    if not groups.shortfalls or groups.evaluation.why_inexact:
        return Part()
    right, cases = (
        np.array([getattr(each, name) for each in groups.shown]) for name in ("right", "cases")
    )
    tests = [(ACCURACY, p_of_equal_shares(right.sum(axis=1), cases.sum(axis=1)))]
    if positive is not None:
        sides = positive, 1 - positive
        tests = [(rate_of(s, positive), p_of_equal_shares(right[:, s], cases[:, s])) for s in sides]
    found = [
        msg("p {p} for {metric}", p=p_text(p), metric=running_name(page.tables, metric))
        for metric, p in tests
        if p is not None
    ]
    methods = msg(
        "Differences among all the subgroups were tested by Pearson’s chi-squared test, by permutation where an expected count was under 5."
    )
    said = msg(
        "The test of any difference by {column} gave {tests}.",
        column=groups.title,
        tests=all_of(found),
    )
    return Part((methods,), (said,)) if found else Part()
