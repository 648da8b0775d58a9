"""All the models in order, with their curves; and each class under each model."""

from functools import partial

from engine.present.charts.catalogue import CHARTS
from engine.present.tables import metric_name
from engine.project import edits
from engine.stats.many_class import PER_CLASS
from engine.stats.two_class import RECALL
from engine.studies.leaderboard import Leaderboard, Standing, rank_by, ranking_metrics
from engine.studies.study import Results
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import Section
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import Choice, captioned, column, row
from gui.widgets.sentence import Sentence

_BESIDE = "fnr", "fpr", "recall", "precision", "accuracy", "macro_f1"


class Ranking(Section):
    title = msg("Ranking")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Ranked by"))
        self.by = Choice(title, lambda m: session.edit(partial(rank_by, metric=m)), chip=True)
        self.plot, tools = self.new_plot()
        self.roc, self._roc_tools = self.new_plot()
        self.note = Sentence(theme.SMALL, "muted")
        for signal in (self.table.picked, self.table.opened):
            signal.connect(self._show_model)
        layout = column(
            row(captioned(title, self.by), None, *tools, None, *self._roc_tools),
            self.table,
            row(self.plot, self.roc),
            self.note,
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._standings: tuple[Standing, ...] = ()

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Leaderboard].standings)

    def show_results(self, results: Results) -> Text:
        board, words, evaluation = results[Leaderboard], self.words, results.evaluation
        self._standings = board.standings
        metrics = ranking_metrics(evaluation)
        self.by.offer(((m, words(metric_name(evaluation, m))) for m in metrics), board.metric)
        leading = {m.id: m for m in self.session.field.leading(evaluation)}
        beside = [leading[name] for name in _BESIDE if name in leading and name != board.metric.id]
        self.table.show_table(board.table(self.tables(results), beside[:2]))
        self.table.setMaximumHeight(self.table.whole_height())
        names = [standing.evaluation.model_name for standing in board.standings]
        self.table.select(names.index(evaluation.model_name))
        self.plot.show_chart(CHARTS["tradeoff"])
        for part in (self.roc, *self._roc_tools):
            part.setVisible(self.session.evaluation.positive is not None)
        self.roc.show_chart(CHARTS["roc"])
        answer, *more = board.sentences()
        self.note.say(words.sentences([*more, msg("Click a model to put it in view.")]))
        return answer

    def _show_model(self, place: int) -> None:
        name = self._standings[place].evaluation.model_name
        if self.session.is_studied and name != self.session.evaluation.model_name:
            self.session.request(partial(edits.show_model, name=name))


class ByClass(Section):
    title = msg("Each class")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Metric"))
        self.shown = Choice(title, lambda _: session.changed.emit(), chip=True)
        self.shown.offer(((metric, self.words(metric.name)) for metric in PER_CLASS), RECALL)
        self.setLayout(column(row(captioned(title, self.shown), None), self.table))

    @staticmethod
    def applies(results: Results) -> bool:
        return Ranking.applies(results)

    def show_results(self, results: Results) -> Text:
        board, metric = results[Leaderboard], self.shown.value
        self.table.show_table(board.class_table(self.tables(results), metric))
        return board.widest_gap(metric)
