"""A pinned matrix against the one in view."""

from functools import partial

from engine.present.charts.tradeoff import ROC, TRADEOFF
from engine.project import edits
from engine.studies.compare.pins import Pins
from engine.studies.study import Results
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import CompareView
from gui.widgets.controls import Choice, captioned, column, row
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.work.saving import Saver
from gui.work.session import Session


class PinnedMatrices(CompareView):
    title = msg("Pinned matrices")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.other = Choice(words(msg("Compare with")), lambda _: session.changed.emit(), chip=True)
        self.unpin = Pill(words(msg("Unpin")), self._unpin, "link")
        self.text = Prose(words, msg("Verdict"))
        self.plot, tools = self.new_plot()
        evidence = row(column(self.table, self.text), self.plot, spacing=theme.GAP)
        evidence.setStretch(0, 63)
        evidence.setStretch(1, 37)
        other = captioned(self.other.accessibleName(), self.other)
        self.setLayout(column(row(other, self.unpin, None, *tools), evidence))

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Pins].pinned)

    def show_results(self, results: Results) -> Text:
        pins = {pinned.pin.name: pinned for pinned in results[Pins].pinned}
        name = self.other.value if self.other.value in pins else list(pins)[-1]
        self.other.offer(((key, self.words(pinned.title())) for key, pinned in pins.items()), name)
        answer, *details = pins[name].sentences()
        self.text.say(Passage(text, "muted") for text in details)
        self.table.show_table(pins[name].table(self.tables(results), self.session.field))
        self.table.setFixedHeight(self.table.whole_height())
        self.plot.show_chart(TRADEOFF if self.session.field.suits(TRADEOFF.id) else ROC)
        return answer

    def _unpin(self) -> None:
        names = [pin.name for pin in self.session.project.pins]
        if self.other.value in names:
            self.session.edit(partial(edits.unpin, index=names.index(self.other.value)))
