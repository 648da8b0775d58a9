"""A result in words: where the figures came from, and which cases they are of."""

from engine.data.notices import NOTICES
from engine.present.filter_text import slice_text
from engine.project.classes import Class
from engine.project.evaluation import Evaluation
from engine.project.marks import adopted_in
from engine.text import Figure, Listing, Message, Text, msg
from engine.text.messages import quoted, shorten

BEFORE, AFTER, OWN_COUNTS = msg("Before"), msg("After"), msg("Your counts")


def p_text(p: float) -> Text:
    figure = Figure(p, "p")
    return figure if p < 0.001 else Message("= {p}", {"p": figure})


def stands_for(each: Class) -> Message:
    return msg(
        "“{name}” stands for {labels} in the data.", name=each.name, labels=quoted(each.members)
    )


def changes_since_import(evaluation: Evaluation) -> list[Message]:
    predictions = evaluation.predictions
    changes = [
        stands_for(each)
        for each in evaluation.classes.items
        if each.members and not each.is_as_imported
    ]
    if predictions and len(predictions.score_codes) > 1:
        combined = msg(
            "The score combines those of {labels}: their sum if they are probabilities, else the largest."
        )
        changes.append(
            combined.fill(
                labels=quoted([predictions.cases.labels[c] for c in predictions.score_codes])
            )
        )
    if evaluation.is_flipped:
        changes.append(msg("The scores are flipped."))
    return changes


def origin(evaluation: Evaluation) -> Message:
    """Returns where the matrix came from."""
    record = evaluation.record
    source: Text = record.file_name if record else msg("the synthetic example")
    if evaluation.is_estimated:
        return msg("These counts are an estimate for another threshold, and were not measured.")
    if evaluation.is_what_if:
        return msg(
            "What-if: these counts were edited by hand and are not what {source} measured.",
            source=source,
        )
    if evaluation.dataset is None:
        return (
            msg("This is a built-in example.")
            if evaluation.project.sample
            else msg("The counts were typed in.")
        )
    if record is None:
        return msg("This is a built-in example of synthetic data. No real cases were measured.")
    if own := evaluation.dataset.source_of(evaluation.model_name):
        source = msg("{own}, with the actual classes from {data}", own=own.file_name, data=source)
    if adopted := adopted_in(evaluation.project, evaluation.dataset):
        source = msg("{source}, with {n} {n:label|labels} corrected", source=source, n=len(adopted))
    if evaluation.is_weighted and not record.cases_dropped:
        return msg("Estimated from {source}.", source=source)
    if record.cases_dropped:
        return msg(
            "Measured from {source}; {n} of its {all} cases {n:was|were} left out.",
            source=source,
            n=record.cases_dropped,
            all=evaluation.case_count.in_file,
        )
    return msg("Measured from {source}.", source=source)


def subject_name(evaluation: Evaluation, length: int) -> Text:
    """Returns what the user would call the figures in view."""
    if evaluation.is_what_if:
        return msg("What-if")
    dataset = evaluation.dataset
    if dataset is None:
        unnamed = AFTER if evaluation.project.pins else OWN_COUNTS
        return shorten(evaluation.project.name, length) or unnamed
    has_own_name = len(dataset.cases.models) > 1
    return shorten(evaluation.model_title if has_own_name else dataset.name, length)


def model_name(evaluation: Evaluation) -> Text:
    """Returns the subject of a sentence about what the model does."""
    dataset = evaluation.dataset
    if dataset and len(dataset.cases.models) > 1:
        return msg("“{word}”", word=shorten(evaluation.model_title, 24))
    return shorten(evaluation.project.name, 32) or msg("The model")


def narrowing(evaluation: Evaluation) -> Message | None:
    if evaluation.view is None or not evaluation.view.slice:
        return None
    return msg(
        "Only the cases with {conditions} are counted.",
        conditions=slice_text(evaluation.view.slice),
    )


def by_class(evaluation: Evaluation, counts: tuple[int, ...]) -> Listing:
    """Returns 45 “NG”, 2 “OK”: the largest first."""
    named = sorted(zip(counts, evaluation.matrix.labels, strict=True), key=lambda each: -each[0])
    parts = [msg("{n} “{name}”", n=n, name=shorten(name, 20)) for n, name in named[:4] if n]
    return Listing((*parts[:3], "…") if len(parts) > 3 else tuple(parts))


def unanswered(evaluation: Evaluation) -> Message | None:
    """Returns the cases that the matrix, or else the curve, leaves out."""
    count, curve = evaluation.case_count, evaluation.seen.curve
    if any(count.unanswered):
        return msg(
            "The matrix leaves out {n} {n:case|cases} with no answer from “{name}” ({classes}).",
            n=sum(count.unanswered),
            name=shorten(evaluation.model_title, 40),
            classes=by_class(evaluation, count.unanswered),
        )
    if curve is None or evaluation.is_what_if:
        return None
    if lacking := count.total - curve.positives - curve.negatives:
        return msg(
            "{n} {n:case has|cases have} no score, and {n:is|are} left out of the curves only.",
            n=lacking,
        )
    return None


def import_cautions(evaluation: Evaluation) -> list[Message]:
    """Returns what was assumed or found wanting when the file was read.

    Every kind of report says it.
    """
    record, dataset = evaluation.record, evaluation.dataset
    if record is None or dataset is None:
        return []
    said = list(record.guesses.values())
    said += [each for each in record.notices if each.template == NOTICES["hidden_skipped"].template]
    if missing := dataset.missing_models:
        lost = msg(
            "This file has no results from {names}, so {n:it is|they are} not compared here."
        )
        said.append(lost.fill(names=quoted(missing), n=len(missing)))
    return said


def clustering(evaluation: Evaluation) -> Message | None:
    predictions, dataset = evaluation.predictions, evaluation.dataset
    if not (evaluation.is_clustered and predictions and dataset) or dataset.has_label_sets:
        return None
    if evaluation.is_what_if:
        return msg("Some cases share a patient or unit, so a what-if over them has no intervals.")
    return msg(
        "The cases come from {k} {k:value|values} of “{name}”. Each interval allows for that, or is left out.",
        k=predictions.cases.cluster_count,
        name=dataset.cluster_column,
    )


def lacks_rows(evaluation: Evaluation) -> Message | None:
    if evaluation.dataset is None or not evaluation.dataset.has_rows:
        return msg("This needs a file with one row for each case.")
    if evaluation.is_what_if:
        return msg("A what-if has no rows to show. End the what-if to see those of the file.")
    return None
