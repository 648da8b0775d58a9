"""How well three or more raters agree."""

from engine.studies.compare.raters import Raters
from engine.studies.study import Results
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import CompareView
from gui.widgets.controls import column, row
from gui.widgets.tables import BlockTable
from gui.work.saving import Saver
from gui.work.session import Session


class RatersView(CompareView):
    title = msg("Raters")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        self.pairs, self.truth = (
            BlockTable(self.words, title, False, session.for_copying)
            for title in (msg("Pair"), msg("Against the truth"))
        )
        self.setLayout(
            column(
                self.truth, row(self.table, self.pairs, spacing=2 * theme.WIDE), spacing=theme.WIDE
            )
        )

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Raters].names)

    def show_results(self, results: Results) -> Text:
        tables = results[Raters].tables(self.tables(results))
        for view, table in zip((self.table, self.pairs, self.truth), tables, strict=False):
            view.show_table(table)
        self.truth.setVisible(len(tables) > 2)
        self.truth.setMaximumHeight(self.truth.whole_height())
        return self.words.sentences(results[Raters].sentences())
