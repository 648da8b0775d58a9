"""What to expect where positives are rarer or commoner than in the test."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from engine.present.blocks import Block, Heading
from engine.present.charts.scene import Scene
from engine.present.rule_text import fitted_here_caution
from engine.project.pricing import Pricing
from engine.stats.planning.forecast import Forecast, forecast
from engine.stats.thresholds.costs import Use
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg


class InUse(Study):
    id = "in_use"
    topic = METRICS_TOPIC
    in_paper = False
    Settings = Use

    @lazy
    def forecast(self) -> Forecast | None:
        if self.evaluation.positive is None:
            return None
        money = Pricing(self.evaluation).measured
        return forecast(self.evaluation.undecided_figures, self.evaluation.use, money)

    def terms(self) -> list[Message]:
        assert self.forecast
        said = [self.forecast.predictive_values]
        if self.forecast.undecided:
            said.append(
                msg(
                    "About {n} of the cases would be undecided, {m} of them positive. They are not among the misses, or in the cost.",
                    n=Figure(self.forecast.undecided, "amount"),
                    m=Figure(self.forecast.undecided_positives, "amount"),
                )
            )
        return [*said, *filter(None, [fitted_here_caution(self.evaluation)])]

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        error_costs = self.project.error_costs
        is_asked = self.project.settings(Use) != Use() or error_costs.has_costs
        if self.forecast and is_asked and page.field.has_truth:
            yield Heading(page.words(msg("In use")))
            cost = self.forecast.cost
            priced = msg("They would cost about {cost}.", cost=error_costs.money(cost or 0))
            is_priced = error_costs.has_costs and cost is not None
            yield page.paragraph(
                self.forecast.sentence, priced if is_priced else None, *self.terms()
            )

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        return {"in_use": asdict(self.forecast)} if self.forecast else {}

    def add_to(self, scene: Scene) -> Scene:
        return replace(scene, prevalence_in_use=self.project.settings(Use).prevalence)
