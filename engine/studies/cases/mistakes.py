"""The rows of the most confident mistakes. A report holds them only where the user asks."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block, Cell, Column, Table
from engine.present.sentences import lacks_rows
from engine.studies.study import ReportPage, Study, Topic
from engine.text import msg
from engine.text.messages import shorten

_ROWS, _COLUMNS = 50, 8


class Mistakes(Study):
    id = "rows"
    topic = Topic("rows", msg("Rows of the most confident mistakes"), is_default=False)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        from engine.studies.cases.rows import rows_behind  # It loads DuckDB.

        if lacks_rows(self.evaluation):
            return
        rows = rows_behind(self.evaluation, "mistakes", self.progress)
        places = [p for p in rows.shown_columns if p != rows.review_column or rows.verdicts]
        places = places[:_COLUMNS]
        if len(rows):
            yield Table(
                tuple(Column(page.words(rows.titles[place]), "text") for place in places),
                tuple(
                    tuple(Cell(shorten(page.words(row[place]), 60)) for place in places)
                    for row in rows.page(0, _ROWS)
                ),
            )

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        return ()
