"""The sentences of the one page."""

from collections.abc import Iterator, Sequence

from engine.data.slices import OneOf
from engine.present.answers import headline
from engine.present.provenance import threshold_origin
from engine.present.rule_text import decision_rule
from engine.present.sentences import narrowing, unanswered
from engine.present.tables import PAGE_CLASSES
from engine.stats.thresholds.targets import STATUS_NAMES
from engine.studies.finding import Finding
from engine.studies.findings.study import Findings
from engine.studies.groups.study import Groups
from engine.studies.study import ReportPage, Study
from engine.studies.thresholds.targets import Targets
from engine.text import Figure, Message, msg
from engine.text.messages import in_percent, shorten

_FINDINGS, _TARGETS = 3, 4
_LONGEST_SENTENCE, _LONGEST_NOTES = 400, 320


def lead_of(page: ReportPage) -> str:
    evaluation, words = page.results.evaluation, page.words
    sentences = (
        headline(evaluation, page.field),
        _doubt(page),
        decision_rule(evaluation),
        None if evaluation.goal else threshold_origin(evaluation),
        narrowing(evaluation),
        _blanks(page),
        page.results[Targets].caveat,
    )
    return words.sentences(shorten(words(each), _LONGEST_SENTENCE) for each in sentences if each)


def _blanks(page: ReportPage) -> Message | None:
    """The headline has given the number of the cases with no call."""
    evaluation = page.results.evaluation
    if any(each.filled for each in page.results[Targets].outcomes):
        return msg("A case with no answer counts against the goal.")
    return None if any(evaluation.case_count.unanswered) else unanswered(evaluation)


def _doubt(page: ReportPage) -> Message | None:
    """Returns why the title's target is not shown, though the figure keeps it."""
    outcomes = page.results[Targets].outcomes
    if len(outcomes) != 1 or outcomes[0].status != "not_shown":
        return None
    target, estimate = outcomes[0].target, outcomes[0].estimate
    said, worst = msg("{metric} may be as low as {value}."), estimate.low
    if target.sign == "<=":
        said, worst = msg("{metric} may be as high as {value}."), estimate.high
    if not outcomes[0].can_be_met:
        return outcomes[0].remark
    if worst is None:
        return None
    value = Figure(worst, estimate.metric.scale)
    return in_percent(said.fill(metric=estimate.metric.name, value=value), target.limit)


def points_of(
    page: ReportPage, studies: Sequence[Study]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns those beside the matrix, and those below the plots, which move up if nothing was found."""
    others = tuple(_others(page, studies))
    found = [finding.text for finding in _findings(page)]
    if page.results[Groups] in studies:
        found[1:1] = filter(None, [page.results[Groups].target_sentence()])
    if points := tuple(page.words(text).strip() for text in found[:_FINDINGS]):
        return points, tuple(text for text in others if text not in points)
    return others[:2] or (page.words(page.results[Findings].answer(page.field)),), others[2:]


def _findings(page: ReportPage) -> Iterator[Finding]:
    """Leaves out any that the page already tells, or that is no concern of this field's reader."""
    findings, field = page.results[Findings].shown_in(page.field), page.results[Groups].field
    slices = [finding.conditions for finding in findings]
    skipped = {"target_missed", "target_not_shown"}
    skipped |= {"top_confusions"} if page.results.evaluation.matrix.size > PAGE_CLASSES else set()
    for finding in findings:
        group = field and finding.id == "group_does_worse" and OneOf(field, (finding.place.target,))
        if finding.id not in skipped and (group,) not in slices:
            yield finding


def _others(page: ReportPage, studies: Sequence[Study]) -> Iterator[str]:
    """Returns the targets, each study's answer, and the user's notes."""
    evaluation, words = page.results.evaluation, page.words
    if len(outcomes := page.results[Targets].outcomes) > 1:
        worst_first = sorted(outcomes, key=lambda each: -list(STATUS_NAMES).index(each.status))
        yield words.sentences(each.sentence for each in worst_first[:_TARGETS])
    for study in studies:
        yield from map(words, page.headlines(study)[:1])
    if notes := " ".join(evaluation.project.report.notes.split()):
        yield words(notes if len(notes) <= _LONGEST_NOTES else notes[:_LONGEST_NOTES] + "…")
