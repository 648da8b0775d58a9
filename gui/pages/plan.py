"""What to expect in use, and whether a chosen threshold will hold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGridLayout

from engine.data.matrix import Counts
from engine.present.dots import shared_out
from engine.present.sentences import decision_rule
from engine.present.tables import interval_title
from engine.stats.forecast import Forecast, Limits, Use, at_prevalence
from engine.stats.records import interval_text
from engine.stats.two_class import PRECISION
from engine.studies.holdout import WillItHold
from engine.studies.in_use import InUse
from engine.text import Figure, Listing, Text, msg
from engine.text.messages import Scale
from engine.text.typed_settings import as_percentage, parse_cost, parse_share, parse_volume
from gui import theme
from gui.commands import Commands
from gui.pages.page import Page
from gui.plots.dots import Dots
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import Label, captioned, column, row
from gui.widgets.figure_tile import FigureTile
from gui.widgets.prose import Passage, Prose
from gui.widgets.sentence import Sentence, Tone

_PICTURED = 1000
_TILES: dict[str, tuple[Text, Tone]] = {
    "alerts": (msg("Alerts"), "muted"),
    "cost": (msg("Total cost"), "muted"),
    "false": (msg("False alarms"), "mark"),
    "misses": (msg("Misses"), "mark"),
    "precision": (PRECISION.name, "main"),
    "npv": (msg("NPV"), "main"),
}


class PlanPage(Page):
    def __init__(self, session: Session, commands: Commands, _: Saver) -> None:
        super().__init__(session, commands)
        words, use, stake = self.words, self._use, session.set_stakes
        fields = self.prevalence, self.volume, self.cost_fp, self.cost_fn = (
            self.field(
                msg("Share of positives"),
                lambda text, how: use(how, prevalence=_parse_prevalence(text)),
                None,
                6,
            ),
            self.field(
                msg("Number of cases"),
                lambda text, how: use(how, volume=parse_volume(text)),
                None,
                9,
            ),
            self.field(
                msg("Cost of an FP"),
                lambda text, how: stake(how, cost_fp=parse_cost(text)),
                None,
                6,
            ),
            self.field(
                msg("Cost of an FN"),
                lambda text, how: stake(how, cost_fn=parse_cost(text)),
                None,
                6,
            ),
        )
        pairs = [captioned(field.accessibleName(), field) for field in fields]
        pairs[0].addWidget(Label("%"))
        self.tiles = {
            name: FigureTile(words(title), tone) for name, (title, tone) in _TILES.items()
        }
        grid = QGridLayout()
        grid.setSpacing(theme.GAP)
        for place, tile in enumerate(self.tiles.values()):
            grid.addWidget(tile, *divmod(place, 2))
        self.text, self.dots = Prose(words, msg("In use")), Dots(words)
        self.title, self.key = Sentence(strong=True), Sentence(theme.SMALL, "muted")
        figures = column(grid, self.text, spacing=theme.GAP)
        figures.setStretch(0, 1)
        figures.setStretch(1, 1)
        evidence = row(
            figures, column(self.title, self.dots, self.key, spacing=0), spacing=theme.WIDE
        )
        evidence.setStretch(0, 1)
        evidence.setStretch(1, 1)
        evidence.setContentsMargins(0, theme.GAP, 0, 0)
        self.fill(row(*pairs, None, spacing=theme.WIDE), evidence, stretched=1)

    def refresh(self) -> None:
        words, project, study = self.words, self.session.project, self.session.results[InUse]
        if not self.session.field.has_truth:
            self.lack(
                msg("A forecast needs a truth to judge the calls by."),
                msg("Choose another field if the comparator is the truth."),
            )
            return
        if (forecast := study.forecast) is None:
            advice = msg(
                "This page shows what to expect where positives are rarer or commoner than in your test."
            )
            self.lack(msg("This needs a positive class, and cases of both classes."), advice)
            return
        self.say(forecast.answer)
        use = project.settings(Use)
        self.prevalence.show_value("" if use.prevalence is None else f"{use.prevalence * 100:.10g}")
        self.prevalence.setPlaceholderText(
            words(Figure(forecast.prevalence, "percent")).removesuffix("%")
        )
        self.volume.show_value(words(use.volume))
        self.cost_fp.show_value(words(Figure(project.stakes.cost_fp, "exact")))
        self.cost_fn.show_value(words(Figure(project.stakes.cost_fn, "exact")))
        self._show_tiles(forecast)
        self._show_dots(forecast.prevalence)
        assumed = msg("These figures hold if recall and specificity stay as they are here.")
        self.text.say(
            [*self._holdout(), Passage(words.sentences([assumed, *study.terms()[1:]]), "muted")]
        )

    def _show_tiles(self, forecast: Forecast) -> None:
        words, tiles = self.words, self.tiles
        among = words(msg("in {n} cases", n=forecast.volume))
        for name, amount, limits in (
            ("alerts", forecast.alerts, None),
            ("cost", forecast.cost, None),
            ("false", forecast.false_alerts, forecast.false_alerts_interval),
            ("misses", forecast.misses, forecast.misses_interval),
        ):
            tiles[name].say(
                words(Figure(amount, "amount")), self._interval(limits, "amount") or among
            )
        tiles["precision"].say(
            words(Figure(forecast.precision)), self._interval(forecast.precision_interval)
        )
        tiles["npv"].say(words(Figure(forecast.npv)), self._interval(forecast.npv_interval))

    def _interval(self, limits: Limits | None, scale: Scale = "share") -> str:
        if limits is None:
            return ""
        interval = interval_text(*limits, scale, bracketed=False)
        return self.words(Listing((interval_title(self.session.evaluation), interval), " "))

    def _show_dots(self, prevalence: float) -> None:
        evaluation = self.session.evaluation
        assert evaluation.counts
        expected = Counts(
            *(float(share) * _PICTURED for share in at_prevalence(evaluation.counts, prevalence))
        )
        labels = evaluation.positive_label, evaluation.negative_label
        self.title.say(self.words(msg("What happens to {n} cases", n=_PICTURED)))
        dots = shared_out(expected, _PICTURED, least=0)
        # Less than one case may have no dot, but must not be captioned as none.
        self.dots.show_cases(
            dots, expected if any(0 < e < 1 for e in expected) else dots, labels, ()
        )
        self.key.say(self.words(msg("Filled: called “{positive}”.", positive=labels[0])))

    def _use(self, gesture: object, **values: Any) -> None:
        self.session.set_study(replace(self.session.project.settings(Use), **values), gesture)

    def _holdout(self) -> Iterator[Passage]:
        session, evaluation, details = self.session, self.session.evaluation, []
        if evaluation.own_fit:
            verdict = msg("Calculating…")
            if session.finished and session.is_studied:
                verdict, *details = session.finished[WillItHold].sentences()
            yield Passage(verdict, "plain", msg("Will it hold?"))
        if evaluation.goal:
            yield Passage(
                self.words.sentences([*details, decision_rule(evaluation, is_short=True) or ""])
            )
        elif evaluation.curve is not None:
            hint = msg("Use Reach a goal to choose a threshold and check it on resampled cases.")
            yield Passage(hint, "muted", msg("Will it hold?"))


def _parse_prevalence(text: str) -> float | None:
    return parse_share(as_percentage(text)) if text.strip() else None
