"""A threshold on cases that it was not chosen on, and one data set after another."""

from functools import partial

from engine.present.charts.trend import TREND
from engine.present.rule_text import not_in_force
from engine.project import edits
from engine.studies.compare.history import History, HistoryView
from engine.studies.study import Results
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.targets import Targets
from engine.studies.thresholds.transfer import Transfer
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import CompareView
from gui.widgets.controls import Choice, column, row
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.work.saving import Saver
from gui.work.session import Session


class OverTime(CompareView):
    title = msg("On other cases")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.view = Choice(words(msg("Show")), lambda _: session.changed.emit(), chip=True)
        self.plotted = Choice(
            words(msg("Metric")), lambda name: session.look_at(history_metric=name), chip=True
        )
        self.apply = Pill.of_action(
            commands["apply"], "calendar-plus", commands["apply"].text(), "link"
        )
        self.today = Pill(words(msg("What-if: at today’s threshold")), self._toggle_today, "chip")
        record = partial(session.edit, edits.record_rules)
        self.record = Pill(words(msg("Record today’s threshold for this data set")), record, "link")
        self.plot = self.new_plot()
        self.text = Prose(words, msg("Verdict"))
        layout = column(
            row(self.view, self.plotted, self.apply, None, *self.plot.tools),
            row(self.today, self.record, None),
            self.table,
            self.plot,
            self.text,
            spacing=theme.GAP,
        )
        for place, share in ((2, 3), (3, 4), (4, 0)):
            layout.setStretch(place, share)
        self.setLayout(layout)
        self.text.setFixedHeight(3 * self.fontMetrics().lineSpacing() + theme.GAP)
        self._usual: str | None = None

    def _toggle_today(self) -> None:
        wanted = HistoryView(not self.session.project.settings(HistoryView).at_todays_threshold)
        self.session.edit(lambda project: project.with_settings(wanted))

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Transfer].source or results[History].periods)

    def show_results(self, results: Results) -> Text:
        transfer, history, words = results[Transfer], results[History], self.words
        views = {"sides": msg("Chosen and measured")} if transfer.source else {}
        views |= {"history": msg("History")} if history.periods else {}
        usual = "history" if len(history.periods) > 2 or history.has_changed else next(iter(views))
        shown = self.view.value if self.view.value in views and usual == self._usual else usual
        self._usual = usual
        self.view.offer(((name, words(title)) for name, title in views.items()), shown)
        self.apply.setVisible(self.apply.isEnabled())
        is_history = shown == "history"
        self.plotted.setVisible(is_history)
        self.today.setVisible(is_history and history.has_changed)
        self.today.change(look="chosen" if history.is_what_if else "chip")
        self.record.setVisible(is_history and not_in_force(results.evaluation) is not None)
        self.plot.present(is_history)
        self.table.show_table((history if is_history else transfer).table(self.tables(results)))
        self.table.setMaximumHeight(self.table.whole_height())
        if is_history:
            trend = history.trend(words, self.session.focus.history_metric)
            self.plotted.offer(
                ((m.id, words(m.name)) for m in history.metrics_in(words)), trend.metric.id
            )
            self.plot.show_chart(TREND, trend)
        answer = (
            history.answer
            if is_history and history.has_changed
            else transfer.answer or history.answer
        )
        sentences = [*(history.sentences() if is_history else ()), *transfer.sentences()]
        self.text.say([Passage(words.sentences(each for each in sentences if each != answer))])
        # The goal's word is of today's threshold, and a floor's sentence begins with its own.
        is_other = is_history and not history.is_what_if and not_in_force(results.evaluation)
        is_told = answer == results[WillItHold].floor_sentence()
        goal = None if is_other or is_told else results[Targets].answer
        return words.sentences(filter(None, [goal, answer]))
