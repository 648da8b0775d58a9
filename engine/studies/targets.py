"""The user's targets: each is met, not shown or missed."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

from engine.present.blocks import Block, Bullets, Heading, Paragraph
from engine.present.undecided import applies_undecided, beside_decided
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.catalogue import METRICS
from engine.stats.records import Estimate
from engine.stats.targets import STATUS_NAMES, Requirements, Status, Target
from engine.studies.finding import CAUTION, PROBLEM, Finding, Place
from engine.studies.study import SUMMARY_TOPIC, Json, Page, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.messages import in_percent

_DOES_NOT_APPLY = msg(
    "It does not apply to these results: it may need scores, or a positive class."
)
_ANSWERS = {
    "met": msg("{n:Target|Targets} met."),
    "not_shown": msg("{n:Target|Targets} not shown."),
    "missed": msg("{n:Target|Targets} missed."),
}


@dataclass(frozen=True)
class Outcome:
    target: Target
    estimate: Estimate
    beside: Message | None = None  # The share undecided and the worst case, where there are any.

    @property
    def status(self) -> Status:
        return self.target.status(self.estimate)

    @property
    def sentence(self) -> Message:
        estimate = self.estimate
        if estimate.undefined:
            said = msg("{status}: {target}. {reason}", reason=estimate.undefined)
        elif estimate.low is None:
            said = msg("{status}: {target}. It is {value}, with no interval.")
        else:
            said = msg("{status}: {target}. It is {value}, with the interval {interval}.")
        said = said.fill(
            status=STATUS_NAMES[self.status],
            target=self.target.text,
            value=estimate.figure,
            interval=estimate.interval,
        )
        if self.beside:
            said = msg("{first} {second}", first=said, second=self.beside)
        return in_percent(said, self.target.limit)

    def json(self) -> Json:
        found = self.estimate
        figures = {"value": found.value, "low": found.low, "high": found.high}
        return asdict(self.target) | figures | {"status": self.status}


def set_target(project: Project, target: Target) -> Project:
    """In place of any with the same metric and sign."""
    targets = project.settings(Requirements).targets
    by_kind = {(each.metric, each.sign): each for each in (*targets, target)}
    return project.with_settings(Requirements(tuple(by_kind.values())))


def remove_target(project: Project, target: Target) -> Project:
    targets = project.settings(Requirements).targets
    return project.with_settings(Requirements(tuple(each for each in targets if each != target)))


def outcome_of(target: Target, evaluation: Evaluation) -> Outcome:
    metric = METRICS[target.metric]
    if metric not in evaluation.metrics and not applies_undecided(evaluation, metric):
        return Outcome(target, Estimate(metric, None, undefined=_DOES_NOT_APPLY))
    return Outcome(target, evaluation.estimate(metric), beside_decided(evaluation, metric))


def outcomes_of(evaluation: Evaluation) -> tuple[Outcome, ...]:
    targets = evaluation.project.settings(Requirements).targets
    return tuple(outcome_of(target, evaluation) for target in targets)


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
    def caveat(self) -> Message | None:
        is_flattered = any(
            each.status == "met" and each.estimate.metric.id not in self.evaluation.score_estimates
            for each in self.outcomes
        )
        if is_flattered and self.evaluation.own_fit:
            return msg(
                "The threshold was chosen on these same cases, so confirm the targets on others."
            )
        return None

    @property
    def answer(self) -> Message | None:
        """A word to go before the headline."""
        status = worst_status(self.outcomes)
        n = sum(each.status == status for each in self.outcomes)
        return _ANSWERS[status].fill(n=n) if status else None

    def findings(self) -> Iterator[Finding]:
        for each in self.outcomes:
            if each.status != "met" and not each.estimate.undefined:
                severity = PROBLEM if each.status == "missed" else CAUTION
                place = Place("metric", each.target.metric)
                yield Finding(f"target_{each.status}", severity, each.sentence, place)

    def blocks(self, page: Page) -> Iterator[Block]:
        if self.outcomes:
            yield Heading(page.words(msg("Targets")))
            yield Bullets(tuple(page.words(each.sentence) for each in self.outcomes))
            if self.caveat:
                yield Paragraph(page.words(self.caveat), "note")
            yield Heading(page.words(msg("Results")))

    def terminal_blocks(self, page: Page) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        return {"targets": [each.json() for each in self.outcomes]} if self.outcomes else {}

    def methods(self) -> Iterator[Message]:
        if self.outcomes:
            yield msg(
                "A target is met when the whole {level} interval keeps it, missed when the estimate does not, and otherwise not shown.",
                level=Figure(self.project.intervals.level, "percent"),
            )
