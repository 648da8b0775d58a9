"""All the models in order, with their curves; and each class under each model."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.present.charts.catalogue import CHARTS
from engine.present.tables import metric_name
from engine.project import edits
from engine.stats.metrics.many_class import PER_CLASS
from engine.stats.metrics.two_class import RECALL
from engine.studies.compare.comparison import Standing
from engine.studies.compare.leaderboard import (
    Leaderboard,
    has_marker_table,
    rank_by,
    ranking_metrics,
)
from engine.studies.study import Results
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import CompareView
from gui.widgets.controls import Choice, captioned, column, row
from gui.widgets.sentence import Sentence
from gui.work.saving import Saver
from gui.work.session import Session

_BESIDE = "fnr", "fpr", "recall", "precision", "accuracy", "macro_f1"


class RankingView(CompareView):
    title = msg("Ranking")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Ranked by"))
        self.by = Choice(title, lambda m: session.edit(partial(rank_by, metric=m)), chip=True)
        self.plot, self.roc = self.new_plot(), self.new_plot()
        self.note = Sentence(theme.SMALL, "muted")
        for signal in (self.table.picked, self.table.opened):
            signal.connect(self._show_model)
        self._roc_tools = QWidget()
        self._roc_tools.setLayout(row(None, *self.roc.tools))
        controls = row(captioned(title, self.by), None, *self.plot.tools)
        controls.addWidget(self._roc_tools, 2)  # So each plot's tools stand over it.
        layout = column(
            controls,
            self.table,
            row(self.plot, self.roc),
            self.note,
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._standings: tuple[Standing, ...] = ()

    @classmethod
    def suits(cls, session: Session) -> bool:
        return not has_marker_table(session.field, session.evaluation)

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Leaderboard].standings)

    def show_results(self, results: Results) -> Text:
        field, words, evaluation = self.session.field, self.words, results.evaluation
        board = results[Leaderboard].in_field(field)
        self._standings = board.standings
        metrics = [metric for metric in ranking_metrics(evaluation) if field.suits(metric.id)]
        self.by.offer(((m, words(metric_name(evaluation, m))) for m in metrics), board.metric)
        leading = {m.id: m for m in field.leading(evaluation)}
        beside = [leading[name] for name in _BESIDE if name in leading and name != board.metric.id]
        self.table.show_table(board.table(self.tables(results), beside[:2]))
        self.table.setMaximumHeight(self.table.whole_height())
        names = [standing.evaluation.model_name for standing in board.standings]
        self.table.select(names.index(evaluation.model_name))
        self.plot.present(field.suits("tradeoff"))
        self.plot.show_chart(CHARTS["tradeoff"])
        self._roc_tools.setVisible(self.session.evaluation.positive is not None)
        self.roc.present(self.session.evaluation.positive is not None)
        self.roc.show_chart(CHARTS["roc"])
        answer, *more = board.sentences()
        self.note.say(words.sentences([*more, msg("Click a model to put it in view.")]))
        return answer

    def _show_model(self, place: int) -> None:
        name = self._standings[place].evaluation.model_name
        if self.session.is_studied and name != self.session.evaluation.model_name:
            self.session.request(partial(edits.show_model, name=name))


class ByClass(CompareView):
    title = msg("Each class")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Metric"))
        self.shown = Choice(title, lambda _: session.changed.emit(), chip=True)
        self.setLayout(column(row(captioned(title, self.shown), None), self.table))

    @classmethod
    def suits(cls, session: Session) -> bool:
        return RankingView.suits(session)

    @staticmethod
    def applies(results: Results) -> bool:
        return RankingView.applies(results)

    def show_results(self, results: Results) -> Text:
        metrics = [each for each in PER_CLASS if self.session.field.suits(each.id)]
        board, metric = (
            results[Leaderboard],
            self.shown.value if self.shown.value in metrics else RECALL,
        )
        self.shown.offer(((each, self.words(each.name)) for each in metrics), metric)
        self.table.show_table(board.class_table(self.tables(results), metric))
        return board.widest_gap(metric)
