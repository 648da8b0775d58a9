"""What a positive and a negative result each make of the probability before the test."""

from collections.abc import Iterator

from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.charts.nomogram import NOMOGRAM
from engine.present.tables import Tables
from engine.stats.metrics.records import Estimate
from engine.stats.metrics.two_class import PRECISION
from engine.stats.planning.post_test import After, PostTest, post_test
from engine.stats.thresholds.costs import Use
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Text, Wording, msg
from engine.text.messages import shorten


class AfterTest(Study):
    id = "post_test"
    topic = METRICS_TOPIC

    @lazy
    def found(self) -> PostTest | None:
        if self.evaluation.positive is None:
            return None
        return post_test(self.evaluation.undecided_figures, self._given)

    @property
    def answer(self) -> Message:
        assert self.found
        positive, negative = self.found.positive.probability, self.found.negative.probability
        if positive is None or negative is None:
            return msg("This needs both a positive and a negative result to occur.")
        return msg(
            "The probability of “{positive}” goes from {before} to {if_positive} after a positive result, and to {if_negative} after a negative one.",
            positive=shorten(self.evaluation.positive_label, 24),
            before=Figure(self.found.before, "percent"),
            if_positive=_cautiously(self.found.positive),
            if_negative=_cautiously(self.found.negative),
        )

    @property
    def notes(self) -> list[Message]:
        on_all = msg(
            "These likelihood ratios are over all the cases, so they differ from those of the decided cases alone."
        )
        return [on_all, self._basis] if self.evaluation.has_undecided else [self._basis]

    @property
    def _basis(self) -> Message:
        if self._given is None:
            return msg(
                "It starts from the share of positives in these cases. Type the probability for your own patient or setting."
            )
        return self.evaluation.why_untested or msg(
            "The intervals come from those of the likelihood ratios. The probability before the test is taken as exact."
        )

    def table(self, tables: Tables) -> Table:
        assert self.found
        words, before = tables.words, self.found.before
        columns = (
            Column(words(msg("Result")), "text"),
            Column(words(msg("Before the test"))),
            Column(words(msg("Likelihood ratio")), "estimate"),
            Column(words(msg("After the test")), "estimate"),
        )
        rows = tuple(
            (
                Cell(words(name)),
                tables.figure_cell(before, "share"),
                tables.estimate_cell(after.ratio),
                tables.estimate_cell(Estimate(PRECISION, after.probability, *after.limits or ())),
            )
            for name, after in (
                (msg("Positive result"), self.found.positive),
                (msg("Negative result"), self.found.negative),
                (msg("Undecided"), self.found.undecided),
            )
            if after
        )
        return Table(columns, rows)

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self._is_reported(page):
            yield from map(Point, (self.answer, *self.notes))

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self._is_reported(page):
            yield from self.terminal_blocks(page)
            yield page.picture(NOMOGRAM, (4.8, 3.8))

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        if self._is_reported(page):
            yield Heading(page.words(msg("Before and after the test")))
            yield page.stated(self)
            yield self.table(page.tables)

    def json(self, words: Wording) -> Json:
        def of_result(after: After) -> Json:
            low, high = after.limits or (None, None)
            return {"value": after.probability, "low": low, "high": high}

        if (found := self.found) is None:
            return {}
        after = {"positive": of_result(found.positive), "negative": of_result(found.negative)}
        if found.undecided:
            after["undecided"] = of_result(found.undecided)
        return {"post_test": {"before": found.before, **after}}

    @property
    def _given(self) -> float | None:
        return self.project.settings(Use).prevalence

    def _is_reported(self, page: ReportPage) -> bool:
        return self._given is not None and page.field.has_truth and self.found is not None


def _cautiously(after: After) -> Text:
    """No mistake in the study is no certainty afterwards."""
    if after.limits and after.probability == 0:
        return msg("{share} or less", share=Figure(after.limits[1], "answered"))
    if after.limits and after.probability == 1:
        return msg("{share} or more", share=Figure(after.limits[0], "answered"))
    return Figure(after.probability, "answered")
