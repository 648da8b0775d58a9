"""How the cases were sampled, and the counts that were seen behind the estimates."""

from collections.abc import Iterator
from dataclasses import replace

from engine.present.blocks import Block, Heading
from engine.present.json_parts import counts_json
from engine.present.sampling import is_sampled, sampling_note
from engine.present.tables import PAGE_CLASSES, static
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.text import Message, Wording, msg


class Sampling(Study):
    id = "sampling"
    topic = METRICS_TOPIC

    def points(self, page: ReportPage) -> Iterator[Point]:
        if said := sampling_note(self.evaluation):
            yield Point(said, is_headline=True)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not is_sampled(self.evaluation):
            return
        seen, title = self.evaluation.seen, page.words(msg("The cases that were seen"))
        yield Heading(title)
        yield page.stated(self)
        if self.evaluation.is_weighted:
            view = replace(page.arranged(seen.matrix, seen.positive), undecided=seen.undecided)
            is_large = seen.matrix.size > PAGE_CLASSES
            caption = page.words(msg("Unweighted cross tabulation"))
            yield replace(
                static(page.tables.matrix(view)), only_in_sheets=is_large, caption=caption
            )

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        evaluation = self.evaluation
        if not is_sampled(evaluation):
            return {}
        return {
            "sampling": {
                "kind": "checked" if evaluation.is_checked else "weighted",
                "total": evaluation.matrix.total * evaluation.common_weight,
                "matrix": counts_json(evaluation.seen.matrix),
            }
        }

    def methods(self) -> Iterator[Message]:
        if not self.evaluation.is_weighted:
            return
        if self.evaluation.is_checked:
            yield msg(
                "The truth was known for only some cases of each call. Each was weighted by the number that got its call over the number checked, which is Begg and Greenes’ correction for verification bias."
            )
        else:
            yield msg("Each case was counted by its sampling weight.")
        yield msg("Intervals and tests with no weighted form were withheld.")
