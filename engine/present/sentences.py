"""A result in words: what a metric means here, where the figures came from, and the rule used."""

import re
from dataclasses import dataclass, replace

from engine.data.curve import Curve
from engine.data.matrix import CELLS
from engine.project.evaluation import Evaluation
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


def explain(evaluation: Evaluation, metric: Metric) -> Explanation:
    estimate = evaluation.estimate(metric)
    beta = Figure(evaluation.project.stakes.beta, "exact")
    meaning = metric.meaning.fill(
        value=estimate.figure,
        positive=evaluation.positive_label,
        negative=evaluation.negative_label,
        beta=beta,
    )
    if estimate.undefined:
        meaning = msg("It is undefined here. {reason}", reason=estimate.undefined)
    interval = _interval_sentence(evaluation, estimate)
    if isinstance(metric, ScoreMetric):
        return Explanation(metric.text, None, meaning, interval, set())
    assert isinstance(metric, MatrixMetric)
    if metric.uncertainty == "proportion":
        part, whole = evaluation.estimator.quotient(metric)
        meaning = meaning.fill(part=int(part), whole=int(whole))
    counts = evaluation.counts
    if counts is None:
        assert metric.many
        quotient = tuple(_term(value) for value in evaluation.estimator.quotient(metric))
        return Explanation(metric.many.text, Listing(quotient, " / "), meaning, interval, set())
    assert metric.formula
    names = {cell: f"{count:,}" for cell, count in zip(CELLS, counts, strict=True)}
    worked: Text = metric.formula.write(names | {"β": f"{beta.value:g}"})
    if isinstance(metric.formula, ClassAverage) and not all(evaluation.matrix.row_totals):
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


def _interval_sentence(evaluation: Evaluation, estimate: Estimate) -> Message | None:
    if estimate.method is None:
        return estimate.note
    sentence = msg(
        "{level} interval: {interval} ({method}).",
        level=Figure(evaluation.project.intervals.level, "percent"),
        interval=estimate.interval,
        method=METHOD_NAMES[estimate.method],
    )
    if estimate.note is None:
        return sentence
    return msg("{first} {second}", first=sentence, second=estimate.note)


def threshold_rule(curve: Curve, threshold: Text) -> Message:
    template = msg("score < {threshold}") if curve.below else msg("score ≥ {threshold}")
    return template.fill(threshold=threshold)


def decision_rule(evaluation: Evaluation) -> Message | None:
    """How cases came to be called positive; None for counts that were typed."""
    project = evaluation.project
    if project.typed is not None or (project.record and not project.record.roles):
        return None
    if evaluation.threshold is None or evaluation.curve is None:
        if project.cases and len(project.cases.models) > 1:
            return msg("The predictions are those of “{name}”.", name=project.cases.models[0].name)
        return msg("The predictions are those in the file.")
    rule = threshold_rule(evaluation.curve, Figure(evaluation.threshold, "exact"))
    if project.fit is None:
        template = msg("A case is called “{positive}” when {rule}.")
    elif evaluation.goal is None:
        template = msg("A case is called “{positive}” when {rule}, which was fitted to this data.")
    elif project.fit.ties:
        template = msg(
            "A case is called “{positive}” when {rule}, fitted to this data for the {goal}. There is a tie, and the highest threshold was taken."
        )
    else:
        template = msg(
            "A case is called “{positive}” when {rule}, fitted to this data for the {goal}."
        )
    goal = evaluation.goal.description if evaluation.goal else ""
    return template.fill(positive=evaluation.positive_label, rule=rule, goal=goal)


def apart_from_threshold(evaluation: Evaluation) -> Message | None:
    """One class's threshold does not say which of the others a case would be called."""
    if evaluation.against_rest and evaluation.threshold is not None:
        return msg("This table uses the file’s own predictions, not the threshold.")
    return None


def changes_since_import(evaluation: Evaluation) -> list[Message]:
    project, measured = evaluation.project, evaluation.measured
    changes = [
        msg(
            "“{name}” stands for {labels} in the data.", name=each.name, labels=quoted(each.members)
        )
        for each in project.classes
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
    return changes + [msg("The scores are flipped.")] * project.flipped


def forecast_terms(evaluation: Evaluation) -> list[Message]:
    assert evaluation.forecast
    fitted = msg("They come from the cases that the threshold was fitted to, so may be optimistic.")
    return [evaluation.forecast.predictive_values, *([fitted] if evaluation.goal else [])]


def origin(evaluation: Evaluation) -> Message:
    """Where the matrix came from."""
    project, record = evaluation.project, evaluation.project.record
    source: Text = record.file_name if record else msg("the synthetic example")
    if project.is_what_if:
        return msg(
            "What-if: these counts were edited by hand and are not what {source} measured.",
            source=source,
        )
    if project.cases is None:
        return msg("A built-in example.") if project.sample else msg("Counts entered by hand.")
    if record is None:
        return msg("A built-in example of synthetic data: no real cases were measured.")
    if record.rows_left_out:
        return msg(
            "Measured from {source}; {n} {n:row was|rows were} left out.",
            source=source,
            n=record.rows_left_out,
        )
    return msg("Measured from {source}.", source=source)


def narrowing(evaluation: Evaluation) -> Message | None:
    cases, group = evaluation.project.cases, evaluation.project.group
    if group is None or cases is None or cases.grouping is None:
        return None
    return msg(
        "Only the cases with {column} = “{group}”.", column=cases.grouping.column, group=group
    )


def lacks_rows(evaluation: Evaluation) -> Message | None:
    project = evaluation.project
    if project.is_what_if:
        return msg("A what-if has no rows behind it. Go back to the measured counts to see them.")
    if project.cases is None or (project.record and not project.record.roles):
        return msg("This needs a file with one row a case.")
    return None
