"""What the errors cost, once the user has priced them."""

from collections.abc import Iterator

from engine.present.blocks import Block, Heading
from engine.present.money import cost_answer
from engine.project.pricing import Pricing
from engine.stats.thresholds.search import Aim
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Message, Wording, msg


class Cost(Study):
    id = "cost"
    topic = METRICS_TOPIC
    in_paper = False

    @lazy
    def pricing(self) -> Pricing:
        return Pricing(self.evaluation)

    @property
    def is_the_goal(self) -> bool:
        return bool(self.evaluation.goal and self.evaluation.goal.kind is Aim.COST)

    @lazy
    def answer(self) -> Message | None:
        is_priced = self.project.error_costs.has_costs or self.is_the_goal
        return cost_answer(self.pricing) if is_priced and self.evaluation.counts else None

    def prepare(self) -> None:
        if self.answer:
            _ = self.pricing.curve

    def columns(self) -> list[str]:
        return self.project.error_costs.columns

    def findings(self) -> Iterator[Finding]:
        money, total = self.pricing.money if self.answer else None, self.pricing.total or 0
        if self.answer and money and total > 1.05 * min(money.tp + money.fn, money.fp + money.tn):
            yield Finding("costs_more_than_no_model", CAUTION, self.answer, Place("plot", "cost"))

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.answer and page.field.has_truth:
            yield Point(self.answer, is_headline=True)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.answer and page.field.has_truth:
            yield Heading(page.words(msg("Cost")))
            yield page.paragraph(self.answer, self.project.error_costs.sentence)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        if not (self.answer and (money := self.pricing.money)):
            return {}
        yardsticks = {"call_none": money.tp + money.fn, "call_all": money.fp + money.tn}
        return {
            "cost": {"total": self.pricing.total, **yardsticks, "unit": self.pricing.costs.unit}
        }
