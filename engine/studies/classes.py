"""Each class against the rest, and which are taken for which."""

from collections.abc import Iterator

from engine.present.blocks import Block, Heading, Paragraph
from engine.present.sentences import apart_from_threshold
from engine.studies.study import Page, Study, Topic
from engine.text import msg


class EachClass(Study):
    id = "classes"
    topic = Topic("classes", msg("Each class"))

    def blocks(self, page: Page) -> Iterator[Block]:
        if note := apart_from_threshold(self.evaluation):
            yield Paragraph(page.words(note), "note")
        yield page.tables.classes()
        if self.evaluation.all_classes.size > 2 and (confusions := page.tables.confusions(15)).rows:
            yield Heading(page.words(msg("Top confusions")))
            yield confusions
