"""Whatever limits the result. It stands on the first page, and cannot be unticked."""

from engine.present.provenance import provenance
from engine.present.rule_text import fitted_here_caution, new_groups_note, not_in_force
from engine.present.sampling import rests_on, sampling_note
from engine.present.sentences import import_cautions, narrowing, origin, unanswered
from engine.studies.cases.review import Review
from engine.studies.study import ReportPage
from engine.studies.thresholds.by_group import GroupThresholds
from engine.studies.thresholds.overlap import overlap_caution
from engine.studies.thresholds.targets import Targets
from engine.text import Message, msg


def limits_of(page: ReportPage) -> list[Message]:
    evaluation = page.results.evaluation
    count, record = evaluation.case_count, evaluation.record
    is_partial = evaluation.project.sample or (record and record.cases_dropped)
    source = (
        provenance(evaluation) if evaluation.is_what_if else [origin(evaluation)] * bool(is_partial)
    )
    undecided = msg(
        "The figures leave out {n} undecided {n:case|cases} of {all}.",
        n=sum(count.answered) - sum(count.decided),
        all=count.total,
    )
    is_filled = any(each.filled for each in page.results[Targets].outcomes)
    limits = (
        evaluation.why_no_estimate or rests_on(evaluation),
        sampling_note(evaluation),
        *source,
        *import_cautions(evaluation),
        narrowing(evaluation),
        unanswered(evaluation) if any(count.unanswered) else None,
        msg("A case with no answer counts against the goal.") if is_filled else None,
        undecided if evaluation.has_undecided else None,
        new_groups_note(evaluation),
        *page.results[GroupThresholds].cautions,
        None if evaluation.is_what_if else not_in_force(evaluation),
        fitted_here_caution(evaluation) or overlap_caution(evaluation),
        page.results[Review].adoption,
    )
    return list(filter(None, limits))
