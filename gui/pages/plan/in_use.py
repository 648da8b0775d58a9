"""What to expect in use, and whether a chosen threshold will hold."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtWidgets import QGridLayout

from engine.data.matrix import Counts
from engine.present.dots import shared_out
from engine.present.rule_text import decision_rule
from engine.present.tables import interval_title
from engine.project.pricing import Pricing
from engine.stats.metrics.records import interval_text
from engine.stats.metrics.two_class import PRECISION
from engine.stats.planning.forecast import Forecast, Limits, at_prevalence
from engine.stats.thresholds.costs import Use
from engine.studies.plan.in_use import InUse
from engine.studies.thresholds.holdout import WillItHold
from engine.text import Figure, Listing, Text, msg
from engine.text.messages import Scale
from engine.text.typed_settings import parse_volume
from gui import theme
from gui.commands import Commands
from gui.pages.plan.view import PlanView
from gui.plots.dots import Dots
from gui.widgets.controls import captioned, column, row
from gui.widgets.figure_tile import FigureTile
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.widgets.sentence import Sentence, Tone
from gui.work.saving import Saver
from gui.work.session import Session

_PICTURED = 1000
_TILES: dict[str, tuple[Text, Tone]] = {
    "alerts": (msg("Alarms"), "muted"),
    "cost": (msg("Total cost"), "muted"),
    "false": (msg("False alarms"), "mark"),
    "misses": (msg("Misses"), "mark"),
    "undecided": (msg("Undecided"), "muted"),
    "undecided_positives": (msg("Undecided, and positive"), "mark"),
    "precision": (PRECISION.name, "main"),
    "npv": (msg("NPV"), "main"),
}


class InUseView(PlanView):
    title = msg("In use")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.prevalence, share = self.prevalence_field(msg("Share of positives"))
        self.volume = self.field(msg("Number of cases"), self._set_volume, None, 9)
        self.costs = Pill.of_action(commands["costs"], "", commands["costs"].text(), "link")
        pairs = share, captioned(self.volume.accessibleName(), self.volume), self.costs
        self.tiles = {
            name: FigureTile(words(title), tone) for name, (title, tone) in _TILES.items()
        }
        grid = QGridLayout()
        grid.setSpacing(theme.GAP)
        for place, tile in enumerate(self.tiles.values()):
            grid.addWidget(tile, *divmod(place, 2))
        self.text, self.dots = Prose(words, msg("In use")), Dots(words)
        self.heading, self.key = Sentence(strong=True), Sentence(theme.SMALL, "muted")
        figures = column(grid, self.text, spacing=theme.GAP)
        figures.setStretch(0, 1)
        figures.setStretch(1, 1)
        evidence = row(
            figures, column(self.heading, self.dots, self.key, spacing=0), spacing=theme.WIDE
        )
        evidence.setStretch(0, 1)
        evidence.setStretch(1, 1)
        layout = column(row(*pairs, None, spacing=theme.WIDE), evidence, spacing=theme.GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def present(self) -> Text:
        words, project, study = self.words, self.session.project, self.session.results[InUse]
        forecast, use = study.forecast, project.settings(Use)
        assert forecast
        self.show_prevalence(self.prevalence)
        self.volume.show_value(words(use.volume))
        costs, pricing = project.error_costs, Pricing(self.session.evaluation)
        prices = [pricing.problem or costs.sentence] if costs.has_costs else []
        self._show_tiles(forecast)
        self._show_dots(forecast.prevalence)
        assumed = msg("These figures hold if recall and specificity stay as they are here.")
        self.text.say(
            [
                *self._holdout(),
                Passage(words.sentences([*prices, assumed, *study.terms()[1:]]), "muted"),
            ]
        )
        return forecast.answer

    def _show_tiles(self, forecast: Forecast) -> None:
        words, tiles = self.words, self.tiles
        among = words(msg("in {n} cases", n=forecast.volume))
        for name, amount, limits in (
            ("alerts", forecast.alerts, None),
            ("undecided", forecast.undecided, None),
            ("undecided_positives", forecast.undecided_positives, None),
            ("false", forecast.false_alerts, forecast.false_alerts_interval),
            ("misses", forecast.misses, forecast.misses_interval),
        ):
            tiles[name].say(
                words(Figure(amount, "amount")), self._interval(limits, "amount") or among
            )
        costs = self.session.project.error_costs
        cost = forecast.cost if costs.has_costs else None
        tiles["cost"].say("–" if cost is None else words(costs.money(cost)), among)
        for name in ("undecided", "undecided_positives"):
            tiles[name].setVisible(bool(forecast.undecided))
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
        shares = [float(share) for share in at_prevalence(evaluation.zones, prevalence)]
        for part in (self.heading, self.dots, self.key):
            part.setVisible(any(shares))
        if not any(shares):
            return
        expected = Counts(*(share / sum(shares) * _PICTURED for share in shares))
        labels = evaluation.positive_label, evaluation.negative_label
        heading = msg("What happens to {n} cases")
        if evaluation.has_undecided:
            heading = msg("What happens to {n} decided cases")
        self.heading.say(self.words(heading.fill(n=_PICTURED)))
        dots = shared_out(expected, _PICTURED, least=0)
        # Less than one case may have no dot, but must not be captioned as none.
        self.dots.show_cases(
            dots, expected if any(0 < e < 1 for e in expected) else dots, labels, ()
        )
        self.key.say(self.words(msg("A filled dot was called “{positive}”.", positive=labels[0])))

    def _set_volume(self, text: str, gesture: object) -> None:
        use = replace(self.session.project.settings(Use), volume=parse_volume(text))
        self.session.set_study(use, gesture)

    def _holdout(self) -> Iterator[Passage]:
        session, evaluation, details = self.session, self.session.evaluation, []
        if evaluation.own_cut_fit:
            verdict = msg("Calculating…")
            if session.finished and session.is_studied:
                verdict, *details = session.finished[WillItHold].sentences()
            yield Passage(verdict, "plain", msg("Will it hold?"))
        if evaluation.goal:
            yield Passage(self.words.sentences([*details, decision_rule(evaluation) or ""]))
        elif evaluation.curve is not None:
            hint = msg(
                "Once Set a goal has chosen a threshold, this says how well it should hold on new cases."
            )
            yield Passage(hint, "muted", msg("Will it hold?"))
