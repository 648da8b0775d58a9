"""Every metric with its interval."""

from collections.abc import Iterator

from engine.present.blocks import Block, Paragraph
from engine.stats.intervals import DRAWS, METHOD_NAMES
from engine.stats.score_metrics import ROC_AUC
from engine.studies.study import METRICS_TOPIC, Page, Study
from engine.studies.summary import Summary
from engine.text import Figure, Listing, Message, Text, msg


class AllMetrics(Study):
    id = "metrics"
    topic = METRICS_TOPIC

    def blocks(self, page: Page) -> Iterator[Block]:
        if not self.results.is_reported(Summary.topic):
            yield from self.results[Summary].matrix(page)
        yield from self.terminal_blocks(page)

    def terminal_blocks(self, page: Page) -> Iterator[Block]:
        evaluation, words = self.evaluation, page.words
        metrics = [metric for metric in evaluation.metrics if page.field.suits(metric.id)]
        yield page.tables.metrics(metrics)
        noted: dict[str, list[Text]] = {}
        for estimate in map(evaluation.estimate, metrics):
            if estimate.note:
                noted.setdefault(words(estimate.note), []).append(estimate.metric.name)
        for note, names in noted.items():
            text = msg("{metrics}: {note}", metrics=Listing(tuple(names), " / "), note=note)
            yield Paragraph(words(text), "note")

    def methods(self) -> Iterator[Message]:
        rule = self.project.intervals
        if self.evaluation.is_clustered:
            yield msg("Intervals are two-sided at {level}.", level=Figure(rule.level, "percent"))
            return
        yield msg(
            "Intervals are two-sided at {level}. Proportions have {method} intervals.",
            level=Figure(rule.level, "percent"),
            method=METHOD_NAMES[rule.method],
        )
        if self.evaluation.counts:
            yield msg(
                "Likelihood ratios and the odds ratio use the log method; where a cell is zero, 0.5 was added to every cell for the limits only. Other metrics of the matrix have equal-tailed Bayesian intervals from {draws} draws of a Dirichlet posterior with a prior of 0.5 a cell.",
                draws=DRAWS,
            )
        else:
            yield msg(
                "Other metrics of the matrix have Wilson intervals on an effective number of cases from the jackknife, widened for bias. This method is Fourfold’s own, and is backed by simulation only."
            )
        yield msg("0/0 is reported as undefined; in an average over classes it counts as 0.")
        scores = self.evaluation.score_estimates.values()
        if names := tuple(e.metric.name for e in scores if e.method == "wilson_effective"):
            yield msg(
                "{metrics}: Wilson intervals on an effective number of cases, found from how much the cases vary. This method is Fourfold’s own, and is backed by simulation only.",
                metrics=Listing(names, " / "),
            )
        if any(estimate.method == "delong" for estimate in scores):
            yield msg("The interval of ROC AUC is DeLong’s.")
        if any(estimate.method == "wald" for estimate in scores):
            yield msg(
                "The calibration slope is from a logistic regression on the log odds, and the intercept from a second with the slope held at 1. Both have Wald intervals."
            )
        if ROC_AUC.id in self.evaluation.score_estimates:
            yield msg(
                "Average precision is summed by steps, with a Wilson interval on the number of positives."
            )
