"""What to expect in service, and whether a chosen threshold will hold."""

from collections.abc import Iterator

from engine.present.sentences import decision_rule, forecast_terms
from engine.studies.holdout import holdout_sentences
from engine.text import Figure, msg
from engine.text.typed_settings import as_percentage, parse_cost, parse_share, parse_volume
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Label, captioned, column, row
from gui.widgets.prose import Passage, Prose


class InUsePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, uses_diagnosis=True)
        words = self.words
        titles = (
            msg("Share of positives"),
            msg("Cases"),
            msg("Cost of an FP"),
            msg("Cost of an FN"),
        )
        fields = self.prevalence, self.volume, self.cost_fp, self.cost_fn = (
            self.setting_field(titles[0], "service", "prevalence", _parse_prevalence, 7),
            self.setting_field(titles[1], "service", "volume", parse_volume, 9),
            self.setting_field(titles[2], "stakes", "cost_fp", parse_cost, 6),
            self.setting_field(titles[3], "stakes", "cost_fn", parse_cost, 6),
        )
        self.text = Prose(words, msg("In use"))
        pairs = [captioned(words(t), field) for t, field in zip(titles, fields, strict=True)]
        pairs[0].addWidget(Label("%"))
        self.setLayout(column(row(*pairs, None, margin=4, spacing=10), self.text, spacing=0))

    def refresh(self) -> None:
        words, project = self.words, self.session.project
        prevalence, forecast = project.service.prevalence, self.session.evaluation.forecast
        self.prevalence.show_value("" if prevalence is None else f"{prevalence * 100:.10g}")
        measured = words(Figure(forecast.prevalence, "percent")) if forecast else ""
        self.prevalence.setPlaceholderText(measured.removesuffix("%"))
        self.volume.show_value(words(project.service.volume))
        self.cost_fp.show_value(words(Figure(project.stakes.cost_fp, "exact")))
        self.cost_fn.show_value(words(Figure(project.stakes.cost_fn, "exact")))
        self.text.say([*self._holdout(), *self._forecast()])

    def _forecast(self) -> Iterator[Passage]:
        evaluation = self.session.evaluation
        if evaluation.forecast:
            yield Passage(evaluation.forecast.sentence, "plain" if evaluation.goal else "strong")
            yield Passage(self.words.sentences(forecast_terms(evaluation)))
        else:
            yield Passage(msg("This needs a positive class, and cases of both classes."), "muted")
        if evaluation.curve is not None and not evaluation.goal:
            hint = msg("Use Find best to choose a threshold and check it on resampled cases.")
            yield Passage(hint, "muted", msg("Will it hold?"))

    def _holdout(self) -> Iterator[Passage]:
        session = self.session
        if session.evaluation.goal:
            verdict, details = msg("Calculating…"), []
            if session.diagnosis and session.is_diagnosed:
                verdict, *details = holdout_sentences(session.evaluation, session.diagnosis.holdout)
            yield Passage(verdict, "strong", msg("Will it hold?"))
            rule = decision_rule(session.evaluation) or ""
            yield Passage(self.words.sentences([*details, rule]))


def _parse_prevalence(text: str) -> float | None:
    return parse_share(as_percentage(text)) if text.strip() else None
