"""What the user said about the study itself: cases in clusters, classes in order, the raters."""

from collections.abc import Iterator

from engine.present.blocks import Block
from engine.present.fields_of_work import field_of_work
from engine.present.raters import rater_names
from engine.present.sentences import clustering
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.text import Listing, Message, Wording, msg


class Design(Study):
    id = "design"
    topic = METRICS_TOPIC

    @property
    def order(self) -> list[str] | None:
        """Returns the order where it matters, which is with more than two classes in view."""
        classes = self.evaluation.classes
        order = classes.order if self.evaluation.positive is None else None
        return None if order is None else [classes.names[index] for index in order]

    def points(self, page: ReportPage) -> Iterator[Point]:
        if said := clustering(self.evaluation):
            yield Point(said, is_headline=True)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        yield from map(page.paragraph, page.headlines(self))

    def json(self, words: Wording) -> Json:
        evaluation = self.evaluation
        data: Json = {}
        if evaluation.predictions and evaluation.is_clustered:
            column = evaluation.dataset and evaluation.dataset.cluster_column
            data["clusters"] = {"column": column, "n": evaluation.predictions.cases.cluster_count}
        if self.order:
            data["order"] = self.order
        if not field_of_work(words).has_truth and any(names := rater_names(evaluation)):
            data["raters"] = [name or None for name in names]
        return data

    def methods(self) -> Iterator[Message]:
        evaluation = self.evaluation
        if evaluation.is_clustered:
            yield msg("The cases are clustered, and the cluster was the unit of every interval.")
            yield msg("Intervals and tests with no clustered form were withheld.")
        if self.order and evaluation.classes.is_ranked:
            order = Listing(tuple(msg("“{word}”", word=name) for name in self.order), " < ")
            yield msg("Weighted kappas take the classes in the order {order}.", order=order)
        elif self.order:
            yield msg(
                "Weighted kappas take the classes in the order of their numbers, one step apart."
            )
