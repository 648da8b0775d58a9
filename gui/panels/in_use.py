"""What to expect in service, and whether a chosen threshold will hold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from engine.present.sentences import decision_rule
from engine.stats.forecast import Use
from engine.studies.holdout import WillItHold
from engine.studies.in_use import InUse
from engine.text import Figure, msg
from engine.text.typed_settings import as_percentage, parse_cost, parse_share, parse_volume
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Label, captioned, column, row
from gui.widgets.prose import Passage, Prose


class InUsePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, waits_for_studies=True)
        words = self.words
        titles = (
            msg("Share of positives"),
            msg("Cases"),
            msg("Cost of an FP"),
            msg("Cost of an FN"),
        )
        fields = self.prevalence, self.volume, self.cost_fp, self.cost_fn = (
            self.field(
                titles[0],
                lambda text, how: self._use(how, prevalence=_parse_prevalence(text)),
                None,
                7,
            ),
            self.field(
                titles[1], lambda text, how: self._use(how, volume=parse_volume(text)), None, 9
            ),
            self.field(
                titles[2],
                lambda text, how: session.set_stakes(how, cost_fp=parse_cost(text)),
                None,
                6,
            ),
            self.field(
                titles[3],
                lambda text, how: session.set_stakes(how, cost_fn=parse_cost(text)),
                None,
                6,
            ),
        )
        self.text = Prose(words, msg("In use"))
        pairs = [captioned(words(t), field) for t, field in zip(titles, fields, strict=True)]
        pairs[0].addWidget(Label("%"))
        self.setLayout(column(row(*pairs, None, margin=4, spacing=10), self.text, spacing=0))

    def refresh(self) -> None:
        words, project = self.words, self.session.project
        prevalence, forecast = (
            project.settings(Use).prevalence,
            self.session.results[InUse].forecast,
        )
        self.prevalence.show_value("" if prevalence is None else f"{prevalence * 100:.10g}")
        measured = words(Figure(forecast.prevalence, "percent")) if forecast else ""
        self.prevalence.setPlaceholderText(measured.removesuffix("%"))
        self.volume.show_value(words(project.settings(Use).volume))
        self.cost_fp.show_value(words(Figure(project.stakes.cost_fp, "exact")))
        self.cost_fn.show_value(words(Figure(project.stakes.cost_fn, "exact")))
        self.text.say([*self._holdout(), *self._forecast()])

    def _use(self, gesture: object, **values: Any) -> None:
        self.session.set_study(replace(self.session.project.settings(Use), **values), gesture)

    def _forecast(self) -> Iterator[Passage]:
        evaluation, study = self.session.evaluation, self.session.results[InUse]
        if study.forecast:
            yield Passage(study.forecast.sentence, "plain" if evaluation.goal else "strong")
            yield Passage(self.words.sentences(study.terms()))
        else:
            yield Passage(msg("This needs a positive class, and cases of both classes."), "muted")
        if evaluation.curve is not None and not evaluation.goal:
            hint = msg("Use Find best to choose a threshold and check it on resampled cases.")
            yield Passage(hint, "muted", msg("Will it hold?"))

    def _holdout(self) -> Iterator[Passage]:
        session, details = self.session, []
        if session.evaluation.own_fit:
            verdict = msg("Calculating…")
            if session.finished and session.is_studied:
                verdict, *details = session.finished[WillItHold].sentences()
            yield Passage(verdict, "strong", msg("Will it hold?"))
        if session.evaluation.goal:
            yield Passage(self.words.sentences([*details, decision_rule(session.evaluation) or ""]))


def _parse_prevalence(text: str) -> float | None:
    return parse_share(as_percentage(text)) if text.strip() else None
