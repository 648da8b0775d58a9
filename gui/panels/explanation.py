"""The selected metric: its formula, the formula worked out, what it means and when to use it."""

from engine.present.explanation import explain, other_names
from engine.present.tables import metric_name
from engine.text import Listing, msg
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import column
from gui.widgets.prose import Passage, Prose


class ExplanationPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = Prose(self.words, msg("Explanation"))
        self.setLayout(column(self.text))

    def refresh(self) -> None:
        evaluation, metric = self.session.evaluation, self.session.metric
        told = explain(evaluation, metric)
        result = filter(None, (told.worked, evaluation.estimate(metric).figure))
        is_long = len(self.words(told.formula)) > 40
        steps = Listing(("", told.formula), "= "), Listing(tuple(result), " = ")
        passages = [
            Passage(
                Listing(steps, "\n= " if is_long else " = "), lead=metric_name(evaluation, metric)
            ),
            Passage(told.meaning, "strong"),
            Passage(metric.advice),
        ]
        if told.interval:
            passages.append(Passage(told.interval, "muted"))
        if (names := other_names(metric, self.words)).items:
            passages.append(Passage(msg("Also called: {names}", names=names), "muted"))
        self.text.say(passages)
