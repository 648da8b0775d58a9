"""The methods note, and the record of the import."""

from engine import __version__
from engine.present.sentences import changes_since_import, decision_rule, narrowing, origin
from engine.project.project import ROLE_NAMES, ImportRecord, LeftOut
from engine.stats.holdout import RESAMPLES
from engine.stats.intervals import DRAWS, METHOD_NAMES
from engine.studies.results import Diagnosis
from engine.text import Figure, Listing, Message, Text, msg
from engine.text.messages import quoted

AS_IMPORTED = msg("As the file was read, before any later change of the classes or the score:")


def methods_note(diagnosis: Diagnosis) -> list[Message]:
    evaluation = diagnosis.evaluation
    rule, matrix = evaluation.project.intervals, evaluation.matrix
    note = [
        msg(
            "Predictions for {n} {n:case|cases} in {k} classes were evaluated with Fourfold {version}.",
            n=matrix.total,
            k=matrix.size,
            version=__version__,
        ),
        origin(evaluation),
        narrowing(evaluation),
        evaluation.counts
        and msg("The positive class is “{label}”.", label=evaluation.positive_label),
        decision_rule(evaluation),
        *changes_since_import(evaluation),
        msg(
            "Intervals are two-sided at {level}. Proportions have {method} intervals.",
            level=Figure(rule.level, "percent"),
            method=METHOD_NAMES[rule.method],
        ),
    ]
    if evaluation.counts:
        note.append(
            msg(
                "Likelihood ratios and the odds ratio use the log method; where a cell is zero, 0.5 was added to every cell for the limits only. Other metrics of the matrix have equal-tailed Bayesian intervals from {draws} draws of a Dirichlet posterior with a prior of 0.5 a cell.",
                draws=DRAWS,
            )
        )
    else:
        note.append(
            msg(
                "Other metrics of the matrix have equal-tailed Bayesian intervals from {draws} draws of a Dirichlet posterior, with a prior of 1/k on each diagonal cell and 1/(k(k−1)) elsewhere; they are withheld where that method is unreliable.",
                draws=DRAWS,
            )
        )
    note.append(msg("0/0 is reported as undefined; in an average over classes it counts as 0."))
    if "roc_auc" in evaluation.score_estimates:
        note.append(
            msg(
                "The interval of ROC AUC uses DeLong’s variance on the logit scale, or Newcombe’s score method where that variance is zero. Average precision is summed by steps, with a Wilson interval on the number of positives."
            )
        )
    if evaluation.goal:
        note.append(
            msg(
                "The threshold was checked on the out-of-bag cases of {n} Poisson bootstrap resamples.",
                n=RESAMPLES,
            )
        )
    if diagnosis.groups:
        note.append(
            msg(
                "Each group was compared with all the others by one-sided Fisher tests, with Holm’s correction."
            )
        )
    if diagnosis.rivals:
        note.append(
            msg(
                "Models were compared on the same cases by the exact McNemar test and the paired DeLong test, with Holm’s correction for more than two models. Differences have intervals from a paired Dirichlet posterior, or from DeLong’s variance for ROC AUC."
            )
        )
    return [sentence for sentence in note if isinstance(sentence, Message)]


def import_facts(record: ImportRecord) -> list[tuple[Message, Text]]:
    facts: list[tuple[Message, Text | None]] = [
        (msg("File"), record.file_name),
        (msg("SHA-256"), record.sha256),
        (msg("Truth file"), record.truth_file_name),
        (msg("SHA-256 of the truth file"), record.truth_sha256),
        (msg("Sheet"), record.sheet),
        (msg("Encoding"), record.encoding and record.encoding.replace("utf_", "UTF-")),
        *((ROLE_NAMES[role], quoted(columns)) for role, columns in record.roles.items()),
        (msg("Rows used"), record.rows_used),
        (msg("Rows left out"), record.rows_left_out),
    ]
    return [(name, value) for name, value in facts if value is not None]


def import_notes(record: ImportRecord, most_lines: int = 20) -> list[Message]:
    merges = [
        msg(
            "Read as one class, “{label}”: {spellings}.",
            label=merge.label,
            spellings=quoted(merge.spellings),
        )
        for merge in record.merges
    ]
    return [*record.notices, *merges, *(_left_out(entry, most_lines) for entry in record.left_out)]


def _left_out(entry: LeftOut, most_lines: int) -> Message:
    lines: list[Text] = [str(line) for line in entry.lines[:most_lines]]
    return msg(
        "Left out {n} {n:row|rows} ({reason}): {n:line|lines} {lines}.",
        n=entry.rows,
        reason=entry.reason,
        lines=Listing((*lines, "…") if entry.rows > len(lines) else tuple(lines), ", "),
    )
