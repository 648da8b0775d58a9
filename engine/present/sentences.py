"""A result in words: where the figures came from, which cases they are of, and the rule used."""

from dataclasses import replace

from engine.data.curve import Curve
from engine.data.slices import Between, Bound, Condition, Field, Not, OneOf, Slice
from engine.project.classes import Class
from engine.project.evaluation import Evaluation
from engine.project.rule import AsGiven, Band, BandFit, Cut, Fit
from engine.stats.intervals import METHOD_NAMES
from engine.stats.thresholds import Aim
from engine.text import Figure, Listing, Message, Text, msg
from engine.text.messages import quoted, shorten

PART_NAMES = {
    "day": msg("day"),
    "week": msg("week"),
    "month": msg("month"),
    "weekday": msg("weekday"),
    "hour": msg("hour"),
    "quartile": msg("quartile"),
}


def p_text(p: float) -> Text:
    figure = Figure(p, "p")
    return figure if p < 0.001 else Message("= {p}", {"p": figure})


def field_name(field: Field) -> Text:
    if field.part:
        return msg("{column} ({part})", column=field.column, part=PART_NAMES[field.part])
    if field.cuts:
        return msg("{column} ({part})", column=field.column, part=msg("ranges"))
    return field.column or msg("Group")  # Format 1 did not always keep the column's name.


def condition_text(condition: Condition) -> Text:
    match condition:
        case OneOf(field, values):
            return Listing((field_name(field), quoted(values)), " = ")
        case Not(OneOf(field, values)):
            return Listing((field_name(field), quoted(values)), " ≠ ")
        case Between(Field(column, "hour"), Bound(start, True), Bound(end, False)):
            start, end = (f"{each}:00" if each.isdigit() else each for each in (start, end))
            return msg("{column} {start}–{end}", column=column, start=start, end=end)
        case Between(field, Bound() as low, Bound() as high, True):
            start = f"{'≥' if low.is_included else '>'} {low.value}"
            end = f"{'≤' if high.is_included else '<'} {high.value}"
            return msg("{field} {low} or {high}", field=field_name(field), low=start, high=end)
        case Between(field, low, high):
            pieces: list[Text] = [field_name(field)]
            if low and high:
                pieces[:0] = low.value, "≤" if low.is_included else "<"
            elif low:
                pieces += "≥" if low.is_included else ">", low.value
            if high:
                pieces += "≤" if high.is_included else "<", high.value
            return Listing(tuple(pieces), " ")
    return condition.model


def slice_text(conditions: Slice) -> Text:
    return Listing(tuple(map(condition_text, conditions)))


def threshold_rule(curve: Curve, threshold: Text) -> Message:
    template = msg("score < {threshold}") if curve.below else msg("score ≥ {threshold}")
    return template.fill(threshold=threshold)


def grey_zone_text(band: Band) -> Message:
    return msg(
        "{low} ≤ score < {high}", low=Figure(band.low, "exact"), high=Figure(band.high, "exact")
    )


def threshold_text(rule: Cut | Band) -> Text:
    if isinstance(rule, Cut):
        return Figure(rule.threshold, "exact")
    return Listing((Figure(rule.low, "exact"), Figure(rule.high, "exact")), " – ")


def chosen_on(evaluation: Evaluation, fit: Fit | BandFit) -> Message:
    """The cases that a threshold was fitted to."""
    source = next((d for d in evaluation.project.datasets if d.version == fit.version), None)
    if source is None and any(d.name == fit.dataset for d in evaluation.project.datasets):
        data = msg("an earlier version of “{name}”", name=fit.dataset)
    else:
        data = msg("“{word}”", word=source.name if source else fit.dataset)
    return cases_of(data, fit.slice)


def cases_of(data: Message, conditions: Slice) -> Message:
    if conditions:
        return msg(
            "the cases of {data} with {conditions}", data=data, conditions=slice_text(conditions)
        )
    return msg("all the cases of {data}", data=data)


def decision_rule(evaluation: Evaluation, is_short: bool = False) -> Message | None:
    """How cases came to be called positive; None for counts that were typed."""
    dataset, cut = evaluation.dataset, evaluation.cut
    if dataset is None or evaluation.is_what_if or not dataset.has_rows:
        return None
    if evaluation.band:
        return _grey_zone_rule(evaluation, evaluation.band)
    if cut is None:
        given = msg("The predictions are those in the file.")
        if len(dataset.cases.models) > 1:
            given = msg("The predictions are those of “{name}”.", name=evaluation.model_title)
        return _joined(given, _resting_threshold(evaluation))
    if evaluation.curve is None:
        return None
    threshold = evaluation.threshold_shown if is_short else cut.threshold
    rule = threshold_rule(evaluation.curve, Figure(threshold, "exact"))
    if cut.fit is None:
        template = msg("A case is called “{positive}” when {rule}.")
    elif evaluation.own_fit is None:
        template = msg(
            "A case is called “{positive}” when {rule}, chosen on {cases} for the {goal}."
        )
    elif cut.fit.ties:
        template = msg(
            "A case is called “{positive}” when {rule}, fitted to this data for the {goal}. There is a tie, and the highest threshold was taken."
        )
    else:
        template = msg(
            "A case is called “{positive}” when {rule}, fitted to this data for the {goal}."
        )
    called = template.fill(positive=evaluation.positive_label, rule=rule)
    if cut.fit is None:
        return called
    called = called.fill(goal=cut.fit.goal.description, cases=chosen_on(evaluation, cut.fit))
    return _joined(_joined(called, _other_positive(evaluation, cut.fit)), other_stakes(evaluation))


def other_stakes(evaluation: Evaluation) -> Message | None:
    """Where β, a cost or the level has been changed since a fit that depended on it."""
    fit, project = evaluation.cut.fit if evaluation.cut else None, evaluation.project
    if fit is None:
        return None
    then, now = fit.stakes, project.stakes
    if fit.goal.kind is Aim.FBETA and then.beta != now.beta:
        return msg(
            "It was chosen with β = {beta}, and has not been chosen again.",
            beta=Figure(then.beta, "exact"),
        )
    if fit.goal.kind is Aim.COST and (then.cost_fp, then.cost_fn) != (now.cost_fp, now.cost_fn):
        return msg(
            "It was chosen when a false alarm cost {fp} and a miss {fn}, and has not been chosen again.",
            fp=Figure(then.cost_fp, "exact"),
            fn=Figure(then.cost_fn, "exact"),
        )
    if fit.goal.assured and replace(fit.intervals, auc=project.intervals.auc) != project.intervals:
        return msg(
            "It was chosen with a {level} {method} interval, and has not been chosen again.",
            level=Figure(fit.intervals.level, "percent"),
            method=METHOD_NAMES[fit.intervals.method],
        )
    return None


def apart_from_threshold(evaluation: Evaluation) -> Message | None:
    """One class's threshold does not say which of the others a case would be called."""
    if evaluation.against_rest and (evaluation.cut or evaluation.band):
        return msg("This table uses the file’s own predictions, not the threshold.")
    return None


def stands_for(each: Class) -> Message:
    return msg(
        "“{name}” stands for {labels} in the data.", name=each.name, labels=quoted(each.members)
    )


def changes_since_import(evaluation: Evaluation) -> list[Message]:
    answers = evaluation.answers
    changes = [
        stands_for(each)
        for each in evaluation.classes.items
        if each.members and not each.is_as_imported
    ]
    if answers and len(answers.score_codes) > 1:
        combined = msg(
            "The score combines those of {labels}: their sum if they are probabilities, else the largest."
        )
        changes.append(
            combined.fill(labels=quoted([answers.cases.labels[c] for c in answers.score_codes]))
        )
    if evaluation.is_flipped:
        changes.append(msg("The scores are flipped."))
    return changes


def origin(evaluation: Evaluation) -> Message:
    """Where the matrix came from."""
    record = evaluation.record
    source: Text = record.file_name if record else msg("the synthetic example")
    if evaluation.is_estimated:
        return msg(
            "What-if: these counts are an estimate for another threshold, and were not measured."
        )
    if evaluation.is_what_if:
        return msg(
            "What-if: these counts were edited by hand and are not what {source} measured.",
            source=source,
        )
    if evaluation.dataset is None:
        return (
            msg("A built-in example.")
            if evaluation.project.sample
            else msg("Counts entered by hand.")
        )
    if record is None:
        return msg("A built-in example of synthetic data: no real cases were measured.")
    if record.rows_lost:
        return msg(
            "Measured from {source}; {n} {n:row was|rows were} left out.",
            source=source,
            n=record.rows_lost,
        )
    return msg("Measured from {source}.", source=source)


def subject_name(evaluation: Evaluation, length: int) -> Text:
    """What the user would call the figures in view."""
    if evaluation.is_what_if:
        return msg("What-if")
    dataset = evaluation.dataset
    if dataset is None:
        return msg("Your counts")
    has_own_name = len(dataset.cases.models) > 1
    return shorten(evaluation.model_title if has_own_name else dataset.name, length)


def narrowing(evaluation: Evaluation) -> Message | None:
    if evaluation.view is None or not evaluation.view.slice:
        return None
    return msg("Only the cases with {conditions}.", conditions=slice_text(evaluation.view.slice))


def unanswered(evaluation: Evaluation) -> Message | None:
    """The cases that the matrix, or else the curve, leaves out."""
    answers, curve = evaluation.answers, evaluation.curve
    if answers is None or evaluation.is_what_if:
        return None
    total, name = answers.cases.total, shorten(evaluation.model_title, 40)
    if lacking := total - evaluation.matrix.total - evaluation.zones.undecided:
        return msg(
            "{n} {n:case has|cases have} no answer from “{name}”, and {n:is|are} left out.",
            n=lacking,
            name=name,
        )
    if curve is not None and (lacking := total - curve.positives - curve.negatives):
        return msg(
            "{n} {n:case has|cases have} no score, and {n:is|are} left out of the curves only.",
            n=lacking,
        )
    return None


def clustering(evaluation: Evaluation) -> Message | None:
    answers, dataset = evaluation.answers, evaluation.dataset
    if not (evaluation.is_clustered and answers and dataset):
        return None
    if evaluation.is_what_if:
        return msg("The measured cases are clustered, so a what-if over them has no intervals.")
    return msg(
        "The {n} {n:case comes|cases come} from {k} {k:cluster|clusters} of “{name}”: intervals allow for that, or are withheld.",
        n=answers.cases.total,
        k=answers.cases.cluster_count,
        name=dataset.cluster_column,
    )


def lacks_rows(evaluation: Evaluation) -> Message | None:
    if evaluation.dataset is None or not evaluation.dataset.has_rows:
        return msg("This needs a file with one row a case.")
    if evaluation.is_what_if:
        return msg("A what-if has no rows behind it. Go back to the measured counts to see them.")
    return None


def _joined(first: Message, second: Message | None) -> Message:
    return msg("{first} {second}", first=first, second=second) if second else first


def _grey_zone_rule(evaluation: Evaluation, band: Band) -> Message:
    assert evaluation.answers
    labels = evaluation.negative_label, evaluation.positive_label
    below, above = labels[::-1] if evaluation.answers.is_below else labels
    rule = (
        msg("A case is “{below}” under {low}, “{above}” from {high}, and undecided between them.")
        if band.low < band.high
        else msg("A case is “{below}” under {low}, and else “{above}”: the grey zone is empty.")
    ).fill(below=below, above=above, low=Figure(band.low, "exact"), high=Figure(band.high, "exact"))
    if band.fit is None:
        return rule
    floors = band.fit.floors
    chosen = (
        msg(
            "The grey zone was chosen on {cases} so that the lower limits reach {recall} for recall and {specificity} for specificity, with the undecided counted as right."
        )
        if floors.assured
        else msg(
            "The grey zone was chosen on {cases} for a recall of {recall} and a specificity of {specificity} or more, with the undecided counted as right."
        )
    ).fill(
        cases=chosen_on(evaluation, band.fit),
        recall=Figure(floors.recall, "typed"),
        specificity=Figure(floors.specificity, "typed"),
    )
    return _joined(_joined(rule, chosen), _other_positive(evaluation, band.fit))


def _other_positive(evaluation: Evaluation, fit: Fit | BandFit) -> Message | None:
    studied = evaluation.classes.studied
    if studied is None or set(studied.members) == set(fit.positive):
        return None
    return msg("The positive class was then {labels}.", labels=quoted(fit.positive))


def _resting_threshold(evaluation: Evaluation) -> Message | None:
    """One that was set for a class which is not the one in view."""
    assert evaluation.answers
    rules = evaluation.project.rules.get(evaluation.model_name, ())
    cut = next((each for each in rules if not isinstance(each, AsGiven)), None)
    if cut is None or evaluation.answers.rule.is_chosen:
        return None
    return msg(
        "The threshold of {threshold} is kept for the score of {labels}, and does not apply here.",
        threshold=threshold_text(cut),
        labels=quoted(cut.ranking.labels),
    )
