"""The user's targets: each is met, not shown or missed."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace

from engine.data.notices import NOTICES
from engine.present.blocks import Block, Bullets, Heading, Paragraph
from engine.present.rule_text import fitted_here_caution
from engine.present.undecided import applies_undecided, beside_decided
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.unanswered import Fillings, fillings
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric, in_a_sentence
from engine.stats.metrics.undecided import UNDECIDED_RATE
from engine.stats.thresholds.in_use import depends_on, estimate_in_use
from engine.stats.thresholds.targets import STATUS_NAMES, Requirements, Status, Target
from engine.studies.finding import CAUTION, PROBLEM, Finding, Place
from engine.studies.point import Point
from engine.studies.study import SUMMARY_TOPIC, Json, ReportPage, Study
from engine.studies.thresholds.overlap import cases_shared_with_fit, overlap_caution
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.messages import in_percent

CANNOT_BE_PROVEN = msg("It cannot be proven while {n} {n:case has|cases have} no answer.")
_DOES_NOT_APPLY = msg(
    "It does not apply to these results: it may need scores, or a positive class."
)
_DROPPED_EARLIER = msg(
    "It cannot be proven, as an earlier Fourfold left out {n} {n:row|rows} with no answer. Reload the file to count {n:it|them}."
)
_SAME_WHEN_TRANSPOSED = "accuracy", "error_rate", "mcc", "kappa", "f1"
_IN_PAPER = {
    "met": msg("The goal ({target}) was met."),
    "not_shown": msg("The goal ({target}) was not shown to be met."),
    "missed": msg("The goal ({target}) was not met."),
}
_ANSWERS = {
    "met": msg("The {n:goal is|goals are} met."),
    "not_shown": msg("The {n:goal is|goals are} not yet proven."),
    "missed": msg("The {n:goal is|goals are} not met."),
}
_SOME = {
    "not_shown": msg("{n} of {all} goals {n:is|are} not yet proven."),
    "missed": msg("{n} of {all} goals {n:is|are} not met."),
}


@dataclass(frozen=True)
class Outcome:
    target: Target
    estimate: Estimate
    remark: Message | None = None  # What the estimate makes of undecided and unanswered cases.
    filled: Evaluation | None = None  # What the estimate is of, where blanks were filled in.
    can_be_met: bool = True
    is_in_use: bool = False  # The estimate is for the stated share of positives.

    @property
    def status(self) -> Status:
        status = self.target.status(self.estimate)
        return "not_shown" if status == "met" and not self.can_be_met else status

    @property
    def sentence(self) -> Message:
        estimate = self.estimate
        target, is_floor = self.target, self.target.sign == ">="
        worst = estimate.low if is_floor else estimate.high
        if estimate.undefined:
            said = msg("The goal of {goal} cannot be checked. {reason}", reason=estimate.undefined)
        elif self.status == "missed":
            said = msg("Not met: {metric} is {value}, and the goal is {bound}.")
        elif self.status == "met":
            said = msg("Met: {metric} is {value}, and {worst} at worst. The goal is {bound}.")
        elif worst is None:
            said = msg(
                "Not yet proven: {metric} is {value}, with no interval. The goal is {bound}."
            )
        elif target.status(estimate) == "met":
            said = msg("Not yet proven: {metric} is {value}, and the goal is {bound}.")
        elif is_floor:
            said = msg(
                "Not yet proven: {metric} is {value}, but it could be as low as {worst}. The goal is {bound}."
            )
        else:
            said = msg(
                "Not yet proven: {metric} is {value}, but it could be as high as {worst}. The goal is {bound}."
            )
        said = said.fill(
            goal=target.text,
            metric=in_a_sentence(estimate.metric),
            value=estimate.figure,
            worst=Figure(worst, estimate.metric.scale),
            bound=target.bound,
        )
        if self.remark:
            said = msg("{first} {second}", first=said, second=self.remark)
        return in_percent(said, self.target.limit)

    @property
    def for_paper(self) -> Message:
        """With blanks, it is judged on another figure than the one that the paper has given."""
        said = _IN_PAPER[self.status].fill(target=self.target.text)
        if self.filled is None:
            is_other = self.is_in_use and self.remark
            return (
                msg("{first} {second}", first=said, second=self.remark or "") if is_other else said
            )
        counted = msg(
            "{first} Counting the cases with no result against it, the estimate was {value}."
        )
        return counted.fill(first=said, value=self.estimate.figure)

    def json(self) -> Json:
        found = self.estimate
        figures = {"value": found.value, "low": found.low, "high": found.high}
        return asdict(self.target) | figures | {"status": self.status}


def set_target(project: Project, target: Target) -> Project:
    """Sets it in place of any with the same metric and sign."""
    targets = project.settings(Requirements).targets
    by_kind = {(each.metric, each.sign): each for each in (*targets, target)}
    return project.with_settings(Requirements(tuple(by_kind.values())))


def remove_target(project: Project, target: Target) -> Project:
    targets = project.settings(Requirements).targets
    return project.with_settings(Requirements(tuple(each for each in targets if each != target)))


def outcome_of(target: Target, evaluation: Evaluation, known: Estimate | None = None) -> Outcome:
    """`known` is the metric's estimate, where the caller has it already."""
    metric = METRICS[target.metric]
    if not (known or metric in evaluation.metrics or applies_undecided(evaluation, metric)):
        return Outcome(target, Estimate(metric, None, undefined=_DOES_NOT_APPLY))
    found = fillings(evaluation, metric, target.sign == ">=")
    if found and (known is None or known.value is not None or metric in evaluation.metrics):
        outcome = _with_blanks(target, evaluation, found)
    elif known:
        outcome = Outcome(target, known)
    else:
        outcome = Outcome(target, evaluation.estimate(metric), beside_decided(evaluation, metric))
    if (
        isinstance(metric, MatrixMetric)
        and depends_on(evaluation.use, metric)
        and evaluation.counts
    ):
        outcome = _in_use(outcome, metric, outcome.filled or evaluation)
    record = None if evaluation.is_what_if else evaluation.record
    if record and record.unanswered_without_class and outcome.status == "met":
        remark = _DROPPED_EARLIER.fill(n=record.unanswered_without_class)
        return replace(outcome, remark=remark, can_be_met=False)
    return outcome


def _in_use(outcome: Outcome, metric: MatrixMetric, evaluation: Evaluation) -> Outcome:
    """A predictive value means little at any share of positives but the one that it will meet."""
    said = msg(
        "That is where {share} are positive.", share=Figure(evaluation.use.prevalence, "typed")
    )
    return replace(
        outcome,
        estimate=estimate_in_use(evaluation.estimator, metric, evaluation.use),
        remark=msg("{first} {second}", first=said, second=outcome.remark)
        if outcome.remark
        else said,
        is_in_use=True,
    )


def _with_blanks(target: Target, evaluation: Evaluation, found: Fillings) -> Outcome:
    metric = METRICS[target.metric]
    worst = min(found.ways, key=lambda way: target.room(way.estimate(metric)))
    estimate = worst.estimate(metric)
    can_be_met = found.bound is None or target.status(found.bound) == "met"
    if worst is evaluation or (target.status(estimate) == "met" and not can_be_met):
        said = CANNOT_BE_PROVEN
    elif worst is found.ways[0] and metric is not UNDECIDED_RATE:
        said = msg("That counts the {n} {n:case|cases} with no answer as wrong.")
    else:
        said = msg("That counts the {n} {n:case|cases} with no answer against the goal.")
    said = said.fill(n=found.blanks)
    if undecided := beside_decided(worst, metric):
        said = msg("{first} {second}", first=said, second=undecided)
    return Outcome(target, estimate, said, worst, can_be_met)


def outcomes_of(evaluation: Evaluation) -> tuple[Outcome, ...]:
    targets = evaluation.project.settings(Requirements).targets
    return tuple(outcome_of(target, evaluation) for target in targets)


def guesses_under(evaluation: Evaluation, metrics: Iterable[Metric]) -> dict[str, Message]:
    """Returns the importer's guesses at the axes and the positive class on which these metrics depend."""
    choices: set[str] = set()
    for metric in metrics:
        if metric.id not in _SAME_WHEN_TRANSPOSED:
            choices |= {"rows", "actual"}
        if not metric.symmetric and evaluation.positive is not None:
            choices.add("positive")
    guesses = evaluation.record.guesses if evaluation.record else {}
    # A truth that was found by its values could have been no other column.
    by_values = NOTICES["role_by_values"].template
    return {c: text for c, text in guesses.items() if c in choices and text.template != by_values}


def worst_status(outcomes: Iterable[Outcome]) -> Status | None:
    return max((each.status for each in outcomes), key=list(STATUS_NAMES).index, default=None)


class Targets(Study):
    id = "targets"
    topic = SUMMARY_TOPIC
    Settings = Requirements

    @lazy
    def outcomes(self) -> tuple[Outcome, ...]:
        return outcomes_of(self.evaluation)

    @property
    def is_flattered(self) -> bool:
        """Whether a target is met on cases that also served to choose the threshold."""
        evaluation = self.evaluation
        is_met = any(
            each.status == "met" and each.estimate.metric.id not in evaluation.score_estimates
            for each in self.outcomes
        )
        return is_met and bool(evaluation.was_fitted_here or cases_shared_with_fit(evaluation))

    @property
    def caveat(self) -> Message | None:
        if not self.is_flattered:
            return None
        return fitted_here_caution(self.evaluation) or overlap_caution(self.evaluation)

    @property
    def answer(self) -> Message | None:
        """Returns a word to go before the headline."""
        status = worst_status(self.outcomes)
        n = sum(each.status == status for each in self.outcomes)
        if status == "met" and self.evaluation.was_fitted_here and self.is_flattered:
            return msg("The {n:goal is|goals are} met, at a threshold chosen on these cases.", n=n)
        if status and len(self.outcomes) == n:
            return _ANSWERS[status].fill(n=n)
        return status and _SOME[status].fill(n=n, all=len(self.outcomes))

    def findings(self) -> Iterator[Finding]:
        for each in self.outcomes:
            if each.status != "met" and not each.estimate.undefined:
                severity = PROBLEM if each.status == "missed" else CAUTION
                place = Place("metric", each.target.metric)
                yield Finding(f"target_{each.status}", severity, each.sentence, place)

    def points(self, page: ReportPage) -> Iterator[Point]:
        yield from (Point(each.sentence, for_paper=each.for_paper) for each in self.outcomes)
        yield from map(Point, filter(None, [self.caveat]))

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.outcomes:
            yield Heading(page.words(msg("Goals")))
            yield Bullets(tuple(page.words(each.sentence) for each in self.outcomes))
            if self.caveat:
                yield Paragraph(page.words(self.caveat), "note")
            yield Heading(page.words(msg("Results")))

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        return {"targets": [each.json() for each in self.outcomes]} if self.outcomes else {}

    def methods(self) -> Iterator[Message]:
        if self.outcomes:
            yield msg(
                "A goal is met when the whole {level} interval keeps it, not met when the estimate does not, and otherwise not yet proven.",
                level=Figure(self.project.intervals.level, "percent"),
            )
        if any(each.filled for each in self.outcomes):
            yield msg("Cases with no answer were counted against each goal.")
