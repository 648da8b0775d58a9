"""The rows of the most confident mistakes. A report holds them only where the user asks."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block, Cell, Column, Table
from engine.present.sentences import (
    lacks_rows,
)
from engine.studies.study import Page, Study, Topic
from engine.text import msg
from engine.text.messages import shorten

_ROWS, _COLUMNS = 50, 8


class Mistakes(Study):
    id = "rows"
    topic = Topic("rows", msg("Rows of the most confident mistakes"), is_default=False)

    def blocks(self, page: Page) -> Iterator[Block]:
        from engine.studies.case_rows import rows_behind  # It loads DuckDB.

        if lacks_rows(self.evaluation):
            return
        rows, record = rows_behind(self.evaluation, None, self.progress), self.evaluation.record
        # A page has room for the columns in use and a few more.
        in_use = [columns[0] for columns in record.roles.values()] if record else []
        places = sorted(
            range(len(rows.titles)),
            key=lambda place: place > 0 and rows.titles[place] not in in_use,
        )
        places = sorted(places[:_COLUMNS])
        if len(rows):
            yield Table(
                tuple(Column(page.words(rows.titles[place]), "text") for place in places),
                tuple(
                    tuple(Cell(page.words(shorten(row[place], 60))) for place in places)
                    for row in rows.page(0, _ROWS)
                ),
            )

    def terminal_blocks(self, page: Page) -> Iterable[Block]:
        return ()
