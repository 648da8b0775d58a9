"""The probability before and after the test, with its nomogram."""

from engine.present.charts.nomogram import NOMOGRAM
from engine.present.tables import interval_title
from engine.stats.metrics.records import interval_text
from engine.stats.planning.post_test import After
from engine.studies.plan.after_test import AfterTest
from engine.text import Figure, Listing, Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.plan.view import PlanView
from gui.plots.plot_view import PlotView
from gui.widgets.controls import column, row
from gui.widgets.figure_tile import FigureTile
from gui.widgets.prose import Passage, Prose
from gui.work.saving import Saver
from gui.work.session import Session


class AfterTestView(PlanView):
    title = msg("Before and after the test")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.before, asked = self.prevalence_field(msg("Probability before the test"))
        self.positive = FigureTile(words(msg("After a positive result")), "mark")
        self.negative = FigureTile(words(msg("After a negative result")), "main")
        self.undecided = FigureTile(words(msg("After an undecided result")))
        self.rising, self.falling, self.between = (FigureTile("") for _ in range(3))
        self.text = Prose(words, self.title)
        self.plot = PlotView(session, commands, saver)
        figures = column(
            row(self.positive, self.rising, spacing=theme.GAP),
            row(self.negative, self.falling, spacing=theme.GAP),
            row(self.undecided, self.between, spacing=theme.GAP),
            self.text,
            spacing=theme.GAP,
        )
        for place, share in enumerate((2, 2, 0, 3)):
            figures.setStretch(place, share)
        evidence = row(figures, self.plot, spacing=theme.WIDE)
        evidence.setStretch(0, 1)
        evidence.setStretch(1, 1)
        self.setLayout(column(row(asked, None, *self.plot.tools), evidence, spacing=theme.GAP))

    def present(self) -> Text:
        study = self.session.results[AfterTest]
        assert study.found
        self.show_prevalence(self.before)
        self._show_result(study.found.positive, self.positive, self.rising)
        self._show_result(study.found.negative, self.negative, self.falling)
        for tile in (self.undecided, self.between):
            tile.setVisible(study.found.undecided is not None)
        if study.found.undecided:
            self._show_result(study.found.undecided, self.undecided, self.between)
        name = (
            msg("Likelihood ratio, all cases") if study.found.undecided else msg("Likelihood ratio")
        )
        for tile in (self.rising, self.falling, self.between):
            tile.name.say(self.words(name))
        self.plot.show_chart(NOMOGRAM)
        self.text.say(
            [Passage(self.words.sentences(study.notes)), Passage(self.plot.caption, "muted")]
        )
        return study.answer

    def _show_result(self, after: After, probability: FigureTile, ratio: FigureTile) -> None:
        words, title = self.words, interval_title(self.session.evaluation)
        interval = interval_text(*after.limits, "answered", False) if after.limits else ""
        for tile, figure, limits in (
            (probability, Figure(after.probability, "answered"), interval),
            (ratio, after.ratio.figure, after.ratio.interval),
        ):
            tile.say(words(figure), words(Listing((title, limits), " ")) if limits else "")
