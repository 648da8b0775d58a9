"""A result in words: what a metric means here, where the figures came from, and the rule used."""

import re
from dataclasses import dataclass, replace

from engine.analysis import Analysis
from engine.matrix import CELLS
from engine.scores import Curve
from engine.stats.formula import ClassAverage
from engine.stats.intervals import METHOD_NAMES
from engine.stats.records import Estimate, MatrixMetric, Metric
from engine.stats.score_metrics import ScoreMetric
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.messages import quoted

CELL_NAMES = {
    "TP": msg("true positive"),
    "FN": msg("false negative"),
    "FP": msg("false positive"),
    "TN": msg("true negative"),
}


@dataclass(frozen=True)
class Explanation:
    formula: Text
    worked: Text | None  # The formula with the present counts in it.
    meaning: Message
    interval: Message | None
    cells: set[str]


def explain(analysis: Analysis, metric: Metric) -> Explanation:
    estimate = analysis.estimate(metric)
    beta = Figure(analysis.document.stakes.beta, "exact")
    meaning = metric.meaning.fill(
        value=estimate.figure,
        positive=analysis.positive_label,
        negative=analysis.negative_label,
        beta=beta,
    )
    if estimate.undefined:
        meaning = msg("It is undefined here. {reason}", reason=estimate.undefined)
    interval = _interval_sentence(analysis, estimate)
    if isinstance(metric, ScoreMetric):
        return Explanation(metric.text, None, meaning, interval, set())
    assert isinstance(metric, MatrixMetric)
    if metric.uncertainty == "proportion":
        part, whole = analysis.estimator.quotient(metric)
        meaning = meaning.fill(part=int(part), whole=int(whole))
    counts = analysis.counts
    if counts is None:
        assert metric.many
        quotient = tuple(_term(value) for value in analysis.estimator.quotient(metric))
        return Explanation(metric.many.text, Listing(quotient, " / "), meaning, interval, set())
    assert metric.formula
    names = {cell: f"{count:,}" for cell, count in zip(CELLS, counts, strict=True)}
    worked: Text = metric.formula.write(names | {"β": f"{beta.value:g}"})
    if isinstance(metric.formula, ClassAverage) and not all(analysis.matrix.row_totals):
        worked = ""  # The printed form assumes that both classes occur.
    return Explanation(
        str(metric.formula), worked or None, meaning, interval, metric.formula.cells()
    )


def other_names(metric: Metric, words: Wording) -> Listing:
    """Its synonyms, and its name in the vocabulary that is not in use."""
    plain, clinical = (replace(words, clinical=choice) for choice in (False, True))
    synonyms = re.split(", |、", plain(metric.synonyms or ""))
    names = {name.lower(): name for name in (plain(metric.name), clinical(metric.name), *synonyms)}
    return Listing(
        tuple(n for key, n in names.items() if key not in ("", words(metric.name).lower()))
    )


def _term(value: float) -> Text:
    return int(value) if value.is_integer() and abs(value) < 1e15 else Figure(value, "ratio")


def _interval_sentence(analysis: Analysis, estimate: Estimate) -> Message | None:
    if estimate.method is None:
        return estimate.note
    sentence = msg(
        "{level} interval: {interval} ({method}).",
        level=Figure(analysis.document.intervals.level, "percent"),
        interval=estimate.interval,
        method=METHOD_NAMES[estimate.method],
    )
    if estimate.note is None:
        return sentence
    return msg("{first} {second}", first=sentence, second=estimate.note)


def threshold_rule(curve: Curve, threshold: Text) -> Message:
    template = msg("score < {threshold}") if curve.below else msg("score ≥ {threshold}")
    return template.fill(threshold=threshold)


def decision_rule(analysis: Analysis) -> Message | None:
    """How cases came to be called positive; None for counts that were typed."""
    document = analysis.document
    if document.typed is not None or (document.record and not document.record.roles):
        return None
    if analysis.threshold is None or analysis.curve is None:
        if document.cases and len(document.cases.models) > 1:
            return msg("The predictions are those of “{name}”.", name=document.cases.models[0].name)
        return msg("The predictions are those in the file.")
    rule = threshold_rule(analysis.curve, Figure(analysis.threshold, "exact"))
    if document.fit is None:
        template = msg("A case is called “{positive}” when {rule}.")
    elif analysis.goal is None:
        template = msg("A case is called “{positive}” when {rule}, which was fitted to this data.")
    elif document.fit.ties:
        template = msg(
            "A case is called “{positive}” when {rule}, fitted to this data for the {goal}. There is a tie, and the highest threshold was taken."
        )
    else:
        template = msg(
            "A case is called “{positive}” when {rule}, fitted to this data for the {goal}."
        )
    goal = analysis.goal.description if analysis.goal else ""
    return template.fill(positive=analysis.positive_label, rule=rule, goal=goal)


def apart_from_threshold(analysis: Analysis) -> Message | None:
    """One class's threshold does not say which of the others a case would be called."""
    if analysis.against_rest and analysis.threshold is not None:
        return msg("This table uses the file’s own predictions, not the threshold.")
    return None


def changes_since_import(analysis: Analysis) -> list[Message]:
    document, measured = analysis.document, analysis.measured
    changes = [
        msg(
            "“{name}” stands for {labels} in the data.", name=each.name, labels=quoted(each.members)
        )
        for each in document.classes
        if each.members not in ((), (each.name,))
    ]
    source = measured and measured.score_source(measured.cases.models[0])
    if measured and source and len(source.codes) > 1:
        combined = msg(
            "The score combines those of {labels}: their sum if they are probabilities, else the largest."
        )
        changes.append(
            combined.fill(labels=quoted([measured.cases.labels[c] for c in source.codes]))
        )
    return changes + [msg("The scores are flipped.")] * document.flipped


def forecast_terms(analysis: Analysis) -> list[Message]:
    assert analysis.forecast
    fitted = msg("They come from the cases that the threshold was fitted to, so may be optimistic.")
    return [analysis.forecast.predictive_values, *([fitted] if analysis.goal else [])]


def origin(analysis: Analysis) -> Message:
    """Where the matrix came from."""
    document, record = analysis.document, analysis.document.record
    source: Text = record.file_name if record else msg("the synthetic example")
    if document.is_what_if:
        return msg(
            "What-if: these counts were edited by hand and are not what {source} measured.",
            source=source,
        )
    if document.cases is None:
        return msg("A built-in example.") if document.sample else msg("Counts entered by hand.")
    if record is None:
        return msg("A built-in example of synthetic data: no real cases were measured.")
    if record.rows_left_out:
        return msg(
            "Measured from {source}; {n} {n:row was|rows were} left out.",
            source=source,
            n=record.rows_left_out,
        )
    return msg("Measured from {source}.", source=source)


def narrowing(analysis: Analysis) -> Message | None:
    cases, group = analysis.document.cases, analysis.document.group
    if group is None or cases is None or cases.grouping is None:
        return None
    return msg(
        "Only the cases with {column} = “{group}”.", column=cases.grouping.column, group=group
    )


def lacks_rows(analysis: Analysis) -> Message | None:
    document = analysis.document
    if document.is_what_if:
        return msg("A what-if has no rows behind it. Go back to the measured counts to see them.")
    if document.cases is None or (document.record and not document.record.roles):
        return msg("This needs a file with one row a case.")
    return None
