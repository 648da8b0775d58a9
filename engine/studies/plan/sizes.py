"""How many cases the next study needs. Whatever the user has not typed comes from this one."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import cast, get_args

from engine.present.blocks import Block, Heading, Paragraph
from engine.present.charts.scene import Chart
from engine.present.charts.sizes import size_chart
from engine.present.protocol import plan_answer, plan_caveats, protocol
from engine.present.undecided import counted_as_wrong
from engine.project.project import Project
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.planning.plans import (
    PAIRED,
    TERMS,
    PlanAim,
    Share,
    Size,
    Term,
    Terms,
    size_of,
    sizes_by_goal,
)
from engine.stats.thresholds.targets import Requirements, Target
from engine.studies.compare.baseline import Margin, baseline_first
from engine.studies.compare.pairs import SameCases
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.studies.thresholds.targets import Outcome, outcomes_of
from engine.system.lazy import lazy
from engine.text import Message, Wording, msg
from engine.text.errors import InputError

SHARES: tuple[Share, ...] = get_args(Share)
_OF_THE_METRIC = "expected", "floor", "fixed", "broke", "decided"


@dataclass(frozen=True)
class Plan:
    question: PlanAim | None = None  # None until the user has planned something.
    metric: Share = "recall"
    typed: dict[Term, float] = field(default_factory=dict)

    def about(self, metric: Share) -> "Plan":
        """What was typed about one metric does not pass for another."""
        kept = {term: value for term, value in self.typed.items() if term not in _OF_THE_METRIC}
        return self if metric == self.metric else replace(self, metric=metric, typed=kept)


def floor_of(target: Target) -> tuple[str, float] | None:
    """Returns the metric and its floor, for a target that a plan can serve."""
    if target.metric == ROC_AUC.id:
        return (ROC_AUC.id, target.limit) if target.sign == ">=" else None
    for name in SHARES:
        limit = target.limit_on(MATRIX_METRICS[name])
        if limit is not None and (target.metric == name) == (target.sign == ">="):
            return name, limit
    return None


def plan_for_target(project: Project, outcome: Outcome) -> Project:
    return project.with_settings(_to_prove(project.settings(Plan), outcome))


def _to_prove(plan: Plan, outcome: Outcome) -> Plan:
    found, estimate = floor_of(outcome.target), outcome.estimate
    assert found
    name, floor = found
    if name == ROC_AUC.id:
        return replace(plan, question=PlanAim.AUC, typed=plan.typed | {"auc_floor": floor})
    # No mistake so far, or no room above the floor, gives no rate to reckon the power from.
    has_rate = estimate.value not in (None, 0, 1) and not math.isclose(
        estimate.value or 0, outcome.target.limit
    )
    plan = plan.about(cast(Share, name))
    question = PlanAim.FLOOR if has_rate else PlanAim.MISSES
    return replace(plan, question=question, typed=plan.typed | {"floor": floor})


def plan_json(terms: Terms, size: Size, rule: IntervalRule, words: Wording) -> Json:
    asked = {term: getattr(terms, term) for term in terms.in_play}
    return {
        "question": terms.question,
        "metric": ROC_AUC.id if terms.question is PlanAim.AUC else terms.metric,
        "terms": asked | {"interval": rule.method, "level": rule.level},
        **asdict(size),
        "sentence": words.sentences(protocol(terms, size, rule)),
    }


class Planning(Study):
    id = "plan"
    topic = Topic("plan", msg("Sample size"), is_default=False)
    in_paper = False
    Settings = Plan

    @lazy
    def plan(self) -> Plan:
        """Until the user plans something, it is about any goal that is not yet proven."""
        plan = self.project.settings(Plan)
        for each in () if plan.question else outcomes_of(self.evaluation):
            if (
                each.status == "not_shown"
                and each.estimate.value is not None
                and floor_of(each.target)
            ):
                return _to_prove(plan, each)
        return plan

    @lazy
    def question(self) -> PlanAim:
        question = self.plan.question
        return question if question and question in self.questions else PlanAim.WIDTH

    @property
    def questions(self) -> list[PlanAim]:
        is_two = self.evaluation.positive is not None
        return [each for each in PlanAim if is_two or each is not PlanAim.AUC]

    @property
    def metrics(self) -> tuple[Share, ...]:
        """Returns those that the question can be about. An AUC's size is counted in positives."""
        if self.evaluation.positive is None:
            return ("accuracy",)
        if self.question is PlanAim.AUC:
            return ("recall",)
        return ("recall", "specificity", "accuracy") if self.question in PAIRED else SHARES

    @lazy
    def terms(self) -> Terms:
        plan = self.plan
        metric = plan.metric if plan.metric in self.metrics else self.metrics[0]
        measured = {term: _tidy(value) for term, value in self._measured(metric).items()}
        terms = Terms(self.question, metric).changed(measured | plan.about(metric).typed)
        floors: dict[Term, float] = {
            "floor": self._floor(metric) or _step_below(terms.expected),
            "auc_floor": self._floor(ROC_AUC.id) or max(_step_below(terms.auc), 0.5),
        }
        return terms.changed(floors | plan.about(metric).typed)

    @lazy
    def size(self) -> Size | Message:
        """Returns the size, or why there is none."""
        try:
            return size_of(self.terms, self.project.intervals)
        except InputError as error:
            return error.message

    @lazy
    def chart(self) -> Chart | None:
        if not isinstance(self.size, Size):
            return None
        return size_chart(self.terms, sizes_by_goal(self.terms, self.project.intervals))

    @property
    def answer(self) -> Message:
        if not isinstance(self.size, Size):
            return self.size
        return plan_answer(self.terms, self.size, self.project.intervals)

    def protocol(self) -> list[Message]:
        size = self.size
        return protocol(self.terms, size, self.project.intervals) if isinstance(size, Size) else []

    def caveats(self) -> list[Message]:
        if not isinstance(self.size, Size):
            return []
        said = plan_caveats(self.terms, self.size)
        if self.evaluation.is_clustered:
            said.append(
                msg("This counts independent cases. With several for each patient it takes more.")
            )
        if pair := self._pair:
            names = msg("“{rival}” stands for the new test, and “{main}” for the old one.")
            said.append(names.fill(rival=pair.second.model_title, main=pair.first.model_title))
            said += filter(None, [counted_as_wrong(pair.first, pair.second)])
        taken = (
            self._measured(self.terms.metric).keys()
            - self.plan.about(self.terms.metric).typed.keys()
        )
        if taken & {"expected", "auc", "broke"} & {*TERMS[self.question]}:
            said.append(
                msg(
                    "What is expected was taken from the cases in view. New cases may do worse, so a cautious value is safer."
                )
            )
        return said

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.is_asked:
            yield page.paragraph(*self.protocol() or [self.answer])
            if caveats := self.caveats():
                yield Paragraph(page.words.sentences(caveats), "note")
            if self.chart:
                yield page.picture(self.chart, (6.4, 2.7))

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        if not self.is_asked:
            return ()
        said = self.protocol() or [self.answer]
        return Heading(page.words(self.topic.title)), page.paragraph(*said, *self.caveats())

    def json(self, words: Wording) -> Json:
        if not self.is_asked:
            return {}
        if not isinstance(self.size, Size):
            return {"plan": {"question": self.question, "cases": None, "problem": words(self.size)}}
        return {"plan": plan_json(self.terms, self.size, self.project.intervals, words)}

    @property
    def is_asked(self) -> bool:
        return self.project.settings(Plan).question is not None

    @lazy
    def _pair(self) -> SameCases | None:
        main = self.evaluation
        has_rival = self.question in PAIRED and main.rivals and not main.is_what_if
        if not has_rival:
            return None
        pairs = [baseline_first(main, rival) for rival in main.rivals]
        return SameCases(*next((pair for pair in pairs if pair[0] is not main), pairs[0]))

    def _shares(self, metric: Share) -> Iterator[tuple[Term, float]]:
        """Returns those that lead from the cases concerned to all the cases."""
        evaluation, z = self.evaluation, self.evaluation.zones
        if evaluation.positive is not None and z.positives and z.negatives:
            yield "prevalence", z.positives / (z.positives + z.negatives)
        if evaluation.positive is not None and z.tp + z.fp and z.fn + z.tn:
            yield "called", (z.tp + z.fp) / sum(z.decided())
        decided, cases = {
            "recall": (z.tp + z.fn, z.positives),
            "specificity": (z.fp + z.tn, z.negatives),
        }.get(metric, (sum(z.decided()), sum(z)))
        if decided < cases:
            yield "decided", decided / cases

    def _measured(self, metric: Share) -> dict[Term, float]:
        evaluation, found = self.evaluation, dict(self._shares(metric))
        estimate = evaluation.estimate(MATRIX_METRICS[metric])
        if estimate.value in (0, 1) and estimate.low is not None and estimate.high is not None:
            # To expect perfection would make any study look small.
            found["expected"] = (estimate.low + estimate.high) / 2
        elif estimate.value is not None:
            found["expected"] = estimate.value
        if (auc := evaluation.score_estimates.get(ROC_AUC.id)) and auc.value is not None:
            found["auc"] = min(auc.value, 0.999)
        if self.question is PlanAim.MARGIN:
            found["margin"] = self.project.settings(Margin).size or Terms.margin
            found["fixed"] = Terms.broke  # With no rival, the two tests are taken to be as good.
        changed = self._pair.switches_in(MATRIX_METRICS[metric]) if self._pair else None
        if changed and changed.cases:
            found["fixed"], found["broke"] = (
                changed.fixed / changed.cases,
                changed.broke / changed.cases,
            )
        return found

    def _floor(self, name: str) -> float | None:
        """Returns that of a target, or else the one that the threshold was chosen for."""
        floors = dict(filter(None, map(floor_of, self.project.settings(Requirements).targets)))
        goal = self.evaluation.goal
        if goal and goal.floored:
            floors.setdefault(goal.floored.id, goal.limit)
        return floors.get(name)


def _tidy(share: float) -> float:
    """Writes it in three digits, or more where it is near 0 or 1."""
    gap = min(share, 1 - share)
    return round(share, max(3, 1 - math.floor(math.log10(gap)))) if gap > 0 else share


def _step_below(expected: float) -> float:
    """Returns a round floor that leaves some room."""
    return max(math.floor(20 * expected - 1 + 1e-9), 1) / 20
