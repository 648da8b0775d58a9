"""A paper's own sentences, as a journal would print them."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine import __version__
from engine.present.charts.printed import REPEATING
from engine.present.charts.scene import lacks_probabilities
from engine.present.explanation import fraction
from engine.present.flow import has_coded_classes, stages, unchecked_cases
from engine.present.interval_methods import interval_methods
from engine.present.journal_style import interval_name, running_name
from engine.present.provenance import threshold_origin
from engine.present.rule_text import decision_rule, other_costs
from engine.present.sentences import by_class, changes_since_import, narrowing
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Estimate
from engine.stats.metrics.scores import BRIER, CALIBRATION_SLOPE
from engine.studies.compare.raters import Raters
from engine.studies.study import ReportPage
from engine.studies.thresholds.targets import Targets
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.messages import all_of

_MOST_RULES = 8
_MERE_ROLES = "predicted", "prediction", "pred", "y_pred", "予測", "判定"
_MERE_TRUTHS = "", "actual", "truth", "label", "outcome", "y", "y_true", "正解"
_RISK = re.compile(r"prob|risk|pred|\bp_|確率|リスク|予測", re.IGNORECASE)
_UNDER = msg("A case was called “{positive}” when {name} was under {threshold}.")
_FROM = msg("A case was called “{positive}” when {name} was {threshold} or more.")
_AS_CONDITIONS = {
    _UNDER.template: Message("{name} < {threshold}"),
    _FROM.template: Message("{name} ≥ {threshold}"),
}


class Names(NamedTuple):
    index_test: str
    reference: str


def own_names(evaluation: Evaluation) -> Names:
    """Returns those that the axes or the file give; empty where there is none."""
    actual, predicted = evaluation.project.axis_names
    dataset, record = evaluation.dataset, evaluation.record
    model = evaluation.model_title if dataset and dataset.has_rows else ""
    if model.casefold() in _MERE_ROLES and not evaluation.rivals:
        model = ""
    column = next(iter(record.roles.get("actual", ())), "") if record else ""
    return Names(model if evaluation.rivals else predicted or model, actual or column)


def names_of(evaluation: Evaluation) -> Names:
    options, own = evaluation.project.report, own_names(evaluation)
    return Names(
        options.index_tests.get(evaluation.model_name) or own.index_test,
        options.reference_standard or own.reference,
    )


def name_of(model: Evaluation) -> str:
    return model.project.report.index_tests.get(model.model_name) or model.model_title


def estimates_of(page: ReportPage) -> list[Estimate]:
    """Returns the field's first metrics, and any with a target."""
    evaluation = page.results.evaluation
    targeted = [each.estimate.metric for each in page.results[Targets].outcomes]
    metrics = {m.id: m for m in (*page.field.leading(evaluation), *targeted)}
    skipped = REPEATING - {metric.id for metric in targeted}
    if evaluation.has_undecided:
        skipped |= {"prevalence"}  # It would be of the decided cases, and not that of the text.
    else:
        skipped |= {metric.id for metric in evaluation.undecided_metrics}
    estimates = [
        evaluation.estimate(metric)
        for metric in metrics.values()
        if metric in evaluation.metrics and metric.id not in skipped
    ]
    # Weighted kappas are for classes that have an order.
    return [e for e in estimates if not (e.undefined and e.metric.id.startswith("kappa_"))]


def limits(estimate: Estimate, words: Wording) -> str:
    """Writes 76.7–90.7, or −0.12 to 0.30 where a dash would be misread."""
    if estimate.low is None:
        return ""
    low, high = (Figure(end, estimate.metric.scale) for end in (estimate.low, estimate.high))
    span = msg("{low} to {high}") if estimate.low < 0 else Message("{low}–{high}")
    return words(span.fill(low=low, high=high)).replace("%", "")


def stated(page: ReportPage, estimate: Estimate, model: Evaluation | None = None) -> Text:
    """Writes an estimate as “85.0% (85/100; 95% CI 76.7–90.7)”."""
    evaluation = model or page.results.evaluation
    details: list[Text] = []
    if estimate.value is not None and (cases := fraction(evaluation, estimate.metric)):
        details.append(cases)
    if span := limits(estimate, page.words):
        details.append(Listing((interval_name(evaluation), span), " "))
    if not details:
        return estimate.figure
    return msg("{value} ({details})", value=estimate.figure, details=Listing(tuple(details), "; "))


def condition_of(page: ReportPage) -> str:
    """Returns the name to use where the classes are mere codes, such as 1 and 0."""
    evaluation = page.results.evaluation
    return names_of(evaluation).reference if has_coded_classes(evaluation, page.field) else ""


def by_outcome(page: ReportPage, counts: tuple[int, ...]) -> Text:
    evaluation = page.results.evaluation
    if evaluation.positive is None or not has_coded_classes(evaluation, page.field):
        listed = by_class(evaluation, counts)
        return (
            msg("{classes} by the reference standard", classes=listed)
            if page.field.is_clinical
            else listed
        )
    n = counts[evaluation.positive]
    return msg("{n} with the outcome and {m} without", n=n, m=sum(counts) - n)


def missing_results(page: ReportPage, test: Evaluation, name: Text) -> Message:
    counts = test.case_count.unanswered
    said = msg("The result of {name} was missing in {n} {n:case|cases} ({classes}).")
    return said.fill(name=name, n=sum(counts), classes=by_outcome(page, counts))


def is_risk_model(page: ReportPage) -> bool:
    """A score between 0 and 1 is a risk only if its name says so, or the user has treated it as one."""
    evaluation = page.results.evaluation
    is_said = _RISK.search(names_of(evaluation).index_test + " " + evaluation.model_title)
    is_treated = {"calibration", "decision"}.intersection(evaluation.project.report.plots)
    return bool(
        page.field.is_clinical and (is_said or is_treated) and not lacks_probabilities(page.scene)
    )


def unnamed_test(page: ReportPage) -> Message:
    return msg("the index test") if page.field.is_clinical else msg("the model")


def method_sentences(page: ReportPage, estimates: Sequence[Estimate]) -> Iterator[Message]:
    evaluation = page.results.evaluation
    index_test, reference = names_of(evaluation)
    if raters := page.results[Raters].names:
        yield msg("The cases were rated by {raters}.", raters=all_of(raters))
    if not page.field.has_truth:
        opening = msg("We compared {test} with {reference}, and took neither as the truth.")
        if raters:
            opening = msg("Tables 1 and 2 compare {test} with {reference}.")
        test: Text = index_test or msg("the new method")
        yield opening.fill(test=test, reference=reference or msg("the comparator"))
    else:
        if not (page.field.is_clinical or evaluation.project.report.reference_standard):
            opening = msg("We evaluated {test} against the actual classes.")
        elif is_risk_model(page) and reference and not evaluation.project.report.reference_standard:
            opening = msg("We evaluated {test} against the observed outcome ({reference}).")
        elif reference:
            opening = msg("We evaluated {test} with {reference} as the reference standard.")
        else:
            opening = msg("We evaluated {test} against the reference standard.")
        tests = index_test or unnamed_test(page), *map(name_of, evaluation.rivals)
        listed = msg("{one} and {other}", one=Listing(tests[:-1]), other=tests[-1])
        yield opening.fill(test=listed if tests[1:] else tests[0], reference=reference)
    if evaluation.dataset:
        yield msg("The data set was “{name}”.", name=evaluation.dataset.name)
    is_obvious = evaluation.counts and evaluation.positive_label.lower() in ("positive", "陽性")
    if evaluation.counts and not is_obvious and not condition_of(page):
        yield msg("The positive class is “{label}”.", label=evaluation.positive_label)
    rules = _rules(evaluation, index_test or evaluation.model_title)
    yield from _as_results(rules) if page.field.is_clinical else rules
    if any(
        each.cut and each.cut.fit and each.cut.fit.ties for each in (evaluation, *evaluation.rivals)
    ):
        yield msg("Where several thresholds did equally well, the highest was taken.")
    if not page.field.has_truth and evaluation.counts:
        said = msg(
            "Recall and specificity are shares of the cases that {reference} called positive and negative."
        )
        yield said.fill(reference=reference or msg("the comparator"))
    if any(each.was_fitted_here for each in (evaluation, *evaluation.rivals)):
        yield msg("Estimates at a threshold that was chosen on the same cases may be optimistic.")
    yield from filter(None, [narrowing(evaluation), *changes_since_import(evaluation)])
    if has_missing_data(evaluation):
        yield msg("Cases with a missing or unusable value were left out, and none was imputed.")
    if any(each.has_undecided for each in evaluation.rivals):
        yield msg(
            "Undecided results were left out of each test’s estimates, and counted as wrong in comparisons."
        )
    if chance := [e.metric.name for e in estimates if e.metric.id in ("kappa", "ac1", "pabak")]:
        yield msg("Agreement beyond chance is given as {metrics}.", metrics=all_of(chance))
    has_calibration = is_risk_model(page)
    further = (
        evaluation.score_estimates.get(m.id) for m in (CALIBRATION_SLOPE, BRIER) if has_calibration
    )
    yield from interval_methods([*estimates, *filter(None, further)], evaluation.project.intervals)


def _as_results(rules: Sequence[Message]) -> Iterator[Message]:
    """A test gives a result, and does not say what the patient is."""
    for is_plain, run in groupby(rules, lambda rule: rule.template in _AS_CONDITIONS):
        if not is_plain:
            yield from run
            continue
        conditions = [_AS_CONDITIONS[rule.template].fill(**rule.values) for rule in run]
        said = msg("A positive result was defined as {conditions}.")
        if conditions[1:]:
            said = msg("The thresholds for a positive result were {conditions}.")
        yield said.fill(conditions=all_of(conditions))


def _rules(evaluation: Evaluation, index_test: str) -> list[Message]:
    """Where every threshold came from the same search, that is said once."""
    rivals = evaluation.rivals[:_MOST_RULES]
    said = list(_rule_sentences(evaluation, index_test))
    said += (each for rival in rivals for each in _rule_sentences(rival, name_of(rival)))
    origin = threshold_origin(evaluation)
    if (
        origin
        and rivals
        and evaluation.cut
        and evaluation.cut.fit
        and said.count(origin) > len(rivals)
    ):
        shared = msg("Each threshold was chosen on {cases} {goal}.").fill(**origin.values)
        return [*(each for each in said if each != origin), shared]
    return said


def _rule_sentences(model: Evaluation, name: str) -> Iterator[Message]:
    if model.rule and not model.cut:
        yield from filter(None, [decision_rule(model)])
    elif model.cut and model.curve is not None and not model.is_what_if:
        template = _UNDER if model.curve.below else _FROM
        if math.isinf(model.cut.threshold) and model.counts:
            calls_any = model.counts.tp + model.counts.fp > 0
            template = (
                msg("Whatever {name} was, a case was called “{positive}”.")
                if calls_any
                else msg("Whatever {name} was, no case was called “{positive}”.")
            )
        threshold = Figure(model.threshold_shown, "exact")
        yield template.fill(positive=model.positive_label, name=name, threshold=threshold)
        yield from filter(None, [threshold_origin(model), other_costs(model)])


def has_missing_data(evaluation: Evaluation) -> bool:
    count = evaluation.case_count
    return bool(count.total_left_out or any(count.unanswered))


def software_sentence() -> Message:
    return msg("The analysis was made with Fourfold {version}.", version=__version__)


def result_sentences(page: ReportPage, estimates: Sequence[Estimate]) -> Iterator[Message]:
    """They point to Figure 1 and to Tables 1 and 2, with which every paper begins."""
    evaluation = page.results.evaluation
    count, matrix = evaluation.case_count, evaluation.matrix
    total = sum(count.answered)
    if evaluation.positive is None or not total:
        said = msg("We analysed {n} {n:case|cases} in {k} classes (Figure 1).")
        if page.results[Raters].names:  # The figure is of two of them.
            said = msg("We analysed {n} {n:case|cases} in {k} classes.")
        yield said.fill(n=total, k=matrix.size)
    else:
        positives = count.answered[evaluation.positive]
        judge = msg("the reference standard") if page.field.has_truth else msg("the comparator")
        said = msg(
            "We analysed {n} {n:case|cases}, of which {m} ({share}) {m:was|were} “{positive}” by {reference} (Figure 1)."
        )
        if condition_of(page) and not evaluation.is_weighted:
            said = msg(
                "We analysed {n} {n:case|cases}, of which {m} ({share}) had the outcome (“{reference}”; Figure 1)."
            )
            if evaluation.project.report.reference_standard:
                said = msg(
                    "We analysed {n} {n:case|cases}, of which {m} ({share}) had the outcome according to {reference} (Figure 1)."
                )
                outcome = own_names(evaluation).reference
                if outcome.casefold() not in (*_MERE_TRUTHS, condition_of(page).casefold()):
                    said = msg(
                        "We analysed {n} {n:case|cases}, of which {m} ({share}) had the outcome (“{outcome}”) according to {reference} (Figure 1).",
                        outcome=outcome,
                    )
        elif evaluation.is_weighted:
            said = msg(
                "We analysed {n} {n:case|cases}, of which {m} {m:was|were} “{positive}” (Figure 1)."
            )
        elif page.field.has_truth and not page.field.is_clinical:
            said = msg(
                "We analysed {n} {n:case|cases}, of which {m} ({share}) {m:was|were} “{positive}” (Figure 1)."
            )
        yield said.fill(
            n=total,
            m=positives,
            share=Figure(positives / total),
            positive=evaluation.positive_label,
            reference=names_of(evaluation).reference or judge,
        )
    has_unchecked, seen = unchecked_cases(evaluation) > 0, evaluation.seen.counts
    if has_unchecked and seen and (whole := evaluation.counts):
        yield msg(
            "The actual class was verified in {a} of {positives} cases with a positive result, and in {b} of {negatives} with a negative one.",
            a=seen.tp + seen.fp,
            positives=round((whole.tp + whole.fp) * evaluation.common_weight),
            b=seen.fn + seen.tn,
            negatives=round((whole.fn + whole.tn) * evaluation.common_weight),
        )
    # Those that were not checked give the weights, and so were not left out.
    lost = tuple(reason for stage in stages(evaluation)[has_unchecked:] for reason in stage.lost)
    only_missing = any(count.unanswered) and len(lost) == 1
    if lost and not only_missing:
        yield msg(
            "We had left out the others for these reasons: {reasons}.", reasons=Listing(lost, "; ")
        )
    if any(count.unanswered):
        said = missing_results(
            page, evaluation, names_of(evaluation).index_test or unnamed_test(page)
        )
        yield msg("{first} They were left out.", first=said) if only_missing else said
    if evaluation.rivals or (page.results[Raters].names and page.field.has_truth):
        said = msg("Table 1 is the cross tabulation for {name}, whose estimates follow (Table 2).")
        yield said.fill(name=names_of(evaluation).index_test)
    elif page.results[Raters].names:
        said = msg(
            "Table 1 compares the ratings of {test} and {reference} (see also Figure 1). The following estimates are for these two alone (Table 2)."
        )
        yield said.fill(
            test=names_of(evaluation).index_test, reference=names_of(evaluation).reference
        )
    else:
        yield msg("Table 1 is the cross tabulation, and Table 2 gives the estimates.")
    if evaluation.has_undecided:
        yield msg("Unless it says otherwise, an estimate from the counts is of the decided cases.")
    share = [each for each in estimates if each.metric.id == "undecided_rate"]
    worst = [each for each in estimates if each.metric.id.startswith("worst_")]
    plain = [
        e
        for e in estimates
        if e not in (*share, *worst) and (e.metric.id != "prevalence" or evaluation.is_weighted)
    ]
    for told in (share, plain, worst):
        yield from _in_pairs(page, told)


def _in_pairs(page: ReportPage, told: Sequence[Estimate]) -> Iterator[Message]:
    for first in range(0, len(told), 2):
        values: dict[str, Text] = {}
        for place, each in zip("ab", told[first : first + 2], strict=False):
            values |= {
                place: running_name(page.tables, each.metric),
                f"{place}_value": stated(page, each),
            }
        template = (
            msg("The {a} was {a_value}, and the {b} was {b_value}.")
            if "b" in values
            else msg("The {a} was {a_value}.")
        )
        yield template.fill(**values)
