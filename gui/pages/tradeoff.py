"""The first page: the plot, the cases beside it, and the means to move along the curve."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from engine.present.answers import headline
from engine.present.charts.catalogue import CHARTS
from engine.present.fields_of_work import FIELDS
from engine.present.sentences import decision_rule, origin
from engine.project.edits import NO_CURVE
from engine.studies.holdout import WillItHold
from engine.studies.targets import Targets
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.page import Page
from gui.pages.target_chips import TargetChips
from gui.pages.trade_bar import TradeBar
from gui.plots.case_picture import CasePicture
from gui.plots.plot_view import PlotView
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import add_item, row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence

if TYPE_CHECKING:
    from gui.pages.cut_offs import CutOffTable

_MANY_CLASSES = "tradeoff", "class_curves", "heat_map"
_NEED_A_POSITIVE = "roc", "rates", "prevalence"
_CHIPS = 3


class TradeOffPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        self.charts = [Pill("", partial(self._pick, place), "chip") for place in range(_CHIPS)]
        self.more = Pill(look="chip").opening(self._fill_charts)
        self.plot = PlotView(session, commands, saver)
        self.picture, self.bar = CasePicture(session), TradeBar(session)
        self.note = Sentence(theme.SMALL, "muted", lines=2)
        self.plot.hovered.connect(self._write_note)
        middle = row(self.plot, self.picture, spacing=theme.WIDE)
        middle.setStretch(0, 68)
        middle.setStretch(1, 32)
        self.targets = TargetChips(session)
        self.add_target = Pill.of_action(
            commands["target"], "plus", self.words(msg("Target")), "link"
        )
        self.listing = Pill(
            self.words(msg("All thresholds")),
            lambda: session.look_at(lists_thresholds=not session.focus.lists_thresholds),
            "chip",
            tip=self.words(msg("Table of thresholds")),
        )
        self.table: CutOffTable | None = None
        self._middle = middle
        chips = row(*self.charts, self.more, self.listing, None, self.add_target, *self.plot.tools)
        self.fill(self.targets, chips, middle, self.bar, self.note, stretched=2)

    def refresh(self) -> None:
        session, words, evaluation = self.session, self.words, self.session.evaluation
        chart, offered = CHARTS[session.focus.chart], self._offered()
        if evaluation.positive is None and chart.id in _NEED_A_POSITIVE:
            chart = CHARTS[offered[0]]
        verdict = session.results[Targets].answer
        self.say(words.sentences(filter(None, [verdict, headline(evaluation, words.vocabulary)])))
        self.targets.setVisible(verdict is not None)
        chosen = None if self._is_listing else chart.id
        for place, chip in enumerate(self.charts):
            chip.setVisible(place < len(offered))
        for chip, name in zip(self.charts, offered, strict=False):
            chip.change(words(CHARTS[name].title), "chosen" if name == chosen else "chip")
        if chosen in (None, *offered):
            self.more.change(words(msg("More")), "chip")
        else:
            self.more.change(words(chart.title), "chosen")
        self.picture.setVisible(evaluation.counts is not None and not self._is_listing)
        self.bar.setVisible(evaluation.counts is not None)
        self.plot.show_chart(chart)
        self._show_table()
        self._write_note()

    @property
    def _is_listing(self) -> bool:
        return self.session.focus.lists_thresholds and self.session.evaluation.curve is not None

    def _show_table(self) -> None:
        is_listing = self._is_listing
        self.listing.setVisible(self.session.evaluation.curve is not None)
        self.listing.change(look="chosen" if is_listing else "chip")
        for part in (self.plot, *self.plot.tools):
            part.setVisible(not is_listing)
        if is_listing and self.table is None:
            from gui.pages.cut_offs import CutOffTable

            self.table = CutOffTable(self.session)
            self._middle.addWidget(self.table)
            self.setTabOrder(self.add_target, self.table)
        if self.table:
            self.table.setVisible(is_listing)
            if is_listing:
                self.table.present()

    def _offered(self) -> tuple[str, ...]:
        if self.session.evaluation.positive is None:
            return _MANY_CLASSES
        return FIELDS[self.session.preferences.field].charts

    def _write_note(self) -> None:
        readout = None if self.session.evaluation.is_estimated else self.plot.readout
        notes = [readout] if readout else self._notes()
        self.note.say(self.words.sentences(filter(None, notes)), "ink" if readout else "muted")

    def _notes(self) -> list[Text | None]:
        session, evaluation = self.session, self.session.evaluation
        if self.table and self._is_listing:
            return [*self.table.notes, decision_rule(evaluation, is_short=True)]
        if evaluation.is_what_if:
            return [origin(evaluation), self.plot.caption]
        if evaluation.likely and not evaluation.against_rest:
            start = msg("Type your own counts over the example, or drag to try a what-if.")
            hint = start if session.project.sample else msg("Drag to try a what-if.")
            return [hint, self.plot.caption]
        if evaluation.counts and evaluation.curve is None:
            fixed = msg("One class against the rest can be moved only with a score for it.")
            return [fixed if evaluation.likely else NO_CURVE, self.plot.caption]
        finished = session.finished if session.is_studied else None
        holding = (
            [finished[WillItHold].floor_sentence(), *finished[WillItHold].sentences()]
            if finished
            else []
        )
        remarks = filter(None, [session.results[Targets].caveat, *holding, self.plot.caption])
        return [decision_rule(evaluation, is_short=True), next(remarks, None)]

    def _pick(self, place: int) -> None:
        self.session.look_at(chart=self._offered()[place])

    def _fill_charts(self, menu: QMenu) -> None:
        for name, chart in CHARTS.items():
            is_many = self.session.evaluation.positive is None
            if name not in (*self._offered(), *_NEED_A_POSITIVE * is_many):
                add_item(menu, self.words(chart.title), partial(self.session.look_at, chart=name))
