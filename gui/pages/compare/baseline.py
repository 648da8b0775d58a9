"""The counts in view against those that were kept as the baseline."""

from PySide6.QtWidgets import QMenu, QWidget

from engine.present.charts.tradeoff import ROC, TRADEOFF
from engine.studies.compare.baseline import Baseline
from engine.studies.compare.pins import Pins
from engine.studies.study import Results
from engine.text import Text, msg
from gui.commands import Commands
from gui.pages.compare.before_after import BeforeAfter
from gui.pages.compare.section import CompareView
from gui.widgets.controls import Choice, captioned, column, row
from gui.work.saving import Saver
from gui.work.session import Session

_NEXT = msg("Now type the new counts over these, or open the next file.")


class AgainstBaseline(CompareView):
    title = msg("Before and after")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Baseline"))
        self.kept = Choice(title, lambda name: session.set_study(Baseline(pin=name)), chip=True)
        self._choosing = QWidget()
        self._choosing.setLayout(row(captioned(title, self.kept), None))
        self.both = BeforeAfter(session, commands)
        self.setLayout(column(self._choosing, self.both))

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Pins].pinned)

    def show_results(self, results: Results) -> Text:
        pins, words, baseline = results[Pins], self.words, results[Pins].baseline
        assert baseline
        self.kept.offer(
            ((each.pin.name, words(each.title())) for each in pins.pinned), baseline.pin.name
        )
        self._choosing.setVisible(len(pins.pinned) > 1)
        answer, *details = baseline.sentences()
        if baseline.is_unchanged:
            self.both.show_pair(baseline.pair, [], [])
            return _NEXT
        changes = baseline.changes(self.tables(results), self.session.field)
        self.both.show_pair(baseline.pair, changes, details[-1:])  # The table has the rest.
        return answer

    def fill_copies(self, menu: QMenu) -> None:
        self.both.table.fill_menu(menu)


class BaselineOnPlot(CompareView):
    title = msg("On the plot")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        self.plot = self.new_plot()
        self.setLayout(column(row(None, *self.plot.tools), self.plot))

    @staticmethod
    def applies(results: Results) -> bool:
        return AgainstBaseline.applies(results) and results.evaluation.positive is not None

    def show_results(self, results: Results) -> Text:
        baseline = results[Pins].baseline
        assert baseline
        self.plot.show_chart(TRADEOFF if self.session.field.suits(TRADEOFF.id) else ROC)
        return baseline.sentences()[0]

    def fill_copies(self, menu: QMenu) -> None:
        self.plot.fill_menu(menu)
