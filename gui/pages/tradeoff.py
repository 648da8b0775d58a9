"""The first page: the plot, the cases beside it, and the means to move along the curve."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from engine.present.answers import headline
from engine.present.charts.catalogue import CHARTS
from engine.present.layout import UNDECIDED
from engine.present.rule_text import decision_rule, fitted_here_caution
from engine.present.sampling import rests_on, sampling_note
from engine.present.sentences import origin
from engine.project.edits import why_no_curve
from engine.samples.catalogue import FIRST_SAMPLE
from engine.studies.thresholds.cost import Cost
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.overlap import overlap_caution
from engine.studies.thresholds.targets import Targets
from engine.text import Text, msg
from engine.text.messages import shorten
from gui import theme
from gui.commands import Commands
from gui.pages.goal_chips import GoalChips
from gui.pages.page import Page
from gui.pages.trade_bar import TradeBar
from gui.plots.case_picture import CasePicture
from gui.plots.moving import is_locked
from gui.plots.plot_view import PlotView
from gui.plots.scenes import drawable_charts
from gui.widgets.controls import add_item, follow_in_tab_order, row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.saving import Saver
from gui.work.session import Session

if TYPE_CHECKING:
    from gui.pages.cut_offs import CutOffTable
    from gui.pages.undecided import UndecidedView

_MANY_CLASSES = "answered", "tradeoff", "class_curves", "heat_map"
_INVITATION = msg("Type your counts into the matrix.")
_HOW_TO_TYPE = msg(
    "Enter goes to the next count. You can also paste a matrix from Excel, or open a file."
)
_A_FILE_ADDS = msg("A file of scores adds the real curve, each mistake, and results by group.")
_CHIPS = 3


class TradeOffPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        self.charts = [Pill("", partial(self._pick, place), "chip") for place in range(_CHIPS)]
        self.more = Pill(look="chip").opening(self._fill_charts)
        self.plot = PlotView(session, commands, saver)
        self.picture, self.bar = CasePicture(session), TradeBar(session, commands)
        self.note = Sentence(theme.SMALL, "muted", lines=2)
        self.plot.hovered.connect(self._write_note)
        self.zones_chip = Pill(self.words(UNDECIDED), self._turn_to_zones, "chip")
        self.zones: UndecidedView | None = None
        self._zones_over: str | None = None  # The chart whose place that view has taken.
        self._could_show_zones = False
        self._middle = middle = row(self.plot, self.picture, spacing=theme.WIDE)
        middle.setStretch(0, 68)
        middle.setStretch(1, 32)
        self.targets = GoalChips(session)
        self.open = Pill.of_action(commands["open"], "", self.words(msg("Open a file…")), "link")
        self.goal = Pill.of_action(commands["goal"], "", commands["goal"].text(), "link")
        self._offered: list[str] = []
        self.listing = Pill(
            self.words(msg("All thresholds")),
            lambda: session.look_at(lists_thresholds=not session.focus.lists_thresholds),
            "chip",
            tip=self.words(msg("Table of thresholds")),
        )
        self.table: CutOffTable | None = None
        views = self.zones_chip, *self.charts, self.more, self.listing
        chips = row(*views, None, self.goal, *self.plot.tools)
        self.fill(self.targets, chips, middle, self.bar, row(self.note, self.open), stretched=2)

    def refresh(self) -> None:
        session, words, evaluation = self.session, self.words, self.session.evaluation
        if not evaluation.case_count.total and evaluation.dataset is None:
            self.lack(_INVITATION, _HOW_TO_TYPE, FIRST_SAMPLE)
            return
        drawable = [chart.id for chart in drawable_charts(session)]
        first = _MANY_CLASSES if evaluation.positive is None else session.field.charts
        if "cost" in drawable and session.results[Cost].answer:
            first = (*first[:2], "cost")
        self._offered = offered = [name for name in first if name in drawable][:_CHIPS]
        chart = CHARTS[
            session.focus.chart if session.focus.chart in drawable else (offered or drawable)[0]
        ]
        verdict = session.results[Targets].answer
        cost = session.results[Cost]
        money = cost.answer if cost.is_the_goal or chart.id == "cost" else None
        if evaluation.has_label_sets and evaluation.is_clustered and session.finished:
            from engine.studies.summary.label_sets import LabelSets

            money = money or session.finished[LabelSets].answer
        useless = None
        if evaluation.by_group and session.finished and session.is_studied:
            from engine.studies.thresholds.by_group import GroupThresholds

            useless = session.finished[GroupThresholds].of_little_use
        said = money or headline(evaluation, session.field, with_basis=verdict is None)
        self.say(words.sentences(filter(None, [useless or verdict, said])))
        self.targets.setVisible(verdict is not None)
        self._follow_undecided()
        chosen = None if self._is_listing or self._shows_zones else chart.id
        for place, chip in enumerate(self.charts):
            chip.setVisible(place < len(offered))
        for chip, name in zip(self.charts, offered, strict=False):
            chip.change(words(self._chip_title(name)), "chosen" if name == chosen else "chip")
        if chosen in (None, *offered):
            self.more.change(words(msg("More")), "chip")
        else:
            self.more.change(words(chart.title), "chosen")
        # With counts alone, the few others are left to the View menu.
        has_more = evaluation.rule_curve is not None and len(drawable) > len(offered)
        self.more.setVisible(has_more or chosen not in (None, *offered))
        self.open.setVisible(evaluation.dataset is None and not evaluation.is_estimated)
        self.picture.setVisible(evaluation.counts is not None and not self._is_listing)
        is_fixed = evaluation.has_undecided and evaluation.curve is None
        is_confidence = evaluation.confidence_curve is not None
        self.bar.setVisible(is_confidence or (evaluation.counts is not None and not is_fixed))
        self.bar.run_with(chosen is not None and chart.score_at is not None)
        self.goal.setVisible(self.bar.isHidden())
        self.plot.present(chosen is not None)
        self.plot.show_chart(chart)
        self._show_zones()
        self._show_table()
        self._write_note()

    @property
    def _is_listing(self) -> bool:
        return self.session.focus.lists_thresholds and self.session.evaluation.curve is not None

    @property
    def _shows_zones(self) -> bool:
        return self._zones_over == self.session.focus.chart and not self._is_listing

    def _follow_undecided(self) -> None:
        """Their view takes the plot's place when they first appear among two classes."""
        evaluation = self.session.evaluation
        if (can_show := evaluation.undecided is not None) != self._could_show_zones:
            self._could_show_zones = can_show
            is_first = can_show and evaluation.positive is not None and not evaluation.by_group
            self._zones_over = self.session.focus.chart if is_first else None

    def _show_zones(self) -> None:
        is_shown = self._shows_zones
        self.zones_chip.setVisible(self._could_show_zones)
        self.zones_chip.change(look="chosen" if is_shown else "chip")
        if is_shown and self.zones is None:
            from gui.pages.undecided import UndecidedView

            self.zones = UndecidedView(self.session)
            self._middle.insertWidget(0, self.zones, 68)
            follow_in_tab_order(self.plot.saving, self.zones)
        if self.zones:
            self.zones.setVisible(is_shown)

    def _show_table(self) -> None:
        is_listing = self._is_listing
        self.listing.setVisible(self.session.evaluation.curve is not None)
        self.listing.change(look="chosen" if is_listing else "chip")
        if is_listing and self.table is None:
            from gui.pages.cut_offs import CutOffTable

            self.table = CutOffTable(self.session)
            self._middle.addWidget(self.table)
            self.setTabOrder(self.plot.saving, self.table)
        if self.table:
            self.table.setVisible(is_listing)
            if is_listing:
                self.table.present()

    def _turn_to_zones(self) -> None:
        self._zones_over = self.session.focus.chart
        self.session.look_at(lists_thresholds=False)
        self.refresh()

    def _turn_to_chart(self, name: str) -> None:
        self._zones_over = None
        self.session.look_at(chart=name)
        self.refresh()

    def first_field(self) -> QWidget | None:
        slider = self.bar.slider
        return slider if slider.isVisible() and slider.isEnabled() else None

    def _chip_title(self, name: str) -> Text:
        if name == "prevalence" and not self.session.field.is_clinical:
            return msg(
                "If “{positive}” were rarer",
                positive=shorten(self.session.evaluation.positive_label, 12),
            )
        return CHARTS[name].title

    def _write_note(self) -> None:
        readout = (
            None if self.session.evaluation.is_estimated or self._shows_zones else self.plot.readout
        )
        # Beside a goal, the headline has no room for what an estimate rests on.
        evaluation = self.session.evaluation
        has_basis = evaluation.is_weighted and self.session.results[Targets].answer is not None
        basis = rests_on(evaluation) if has_basis else None
        notes = [readout] if readout else [basis, *self._notes()]
        self.note.set_lines(3 if has_basis else 2)
        self.note.say(self.words.sentences(filter(None, notes)), "ink" if readout else "muted")

    def _notes(self) -> list[Text | None]:
        session, evaluation = self.session, self.session.evaluation
        if self.table and self._is_listing:
            return [*self.table.notes, decision_rule(evaluation)]
        caption = None if self._shows_zones else self.plot.caption
        if evaluation.is_weighted and evaluation.curve is None:
            return [sampling_note(evaluation), caption]
        if evaluation.is_what_if:
            return [origin(evaluation), caption]
        if evaluation.rule and not evaluation.cut:
            caution = fitted_here_caution(evaluation) or overlap_caution(evaluation)
            is_fixed = evaluation.confident and is_locked(session)  # Its caption invites a drag.
            return [decision_rule(evaluation), caution or (None if is_fixed else caption)]
        if evaluation.has_undecided or self._shows_zones:
            hint = msg("Type the undecided cases of each class into the grid.")
            left_out = msg(
                "The metrics leave the undecided cases out, except those marked “worst case”."
            )
            return [left_out if evaluation.has_undecided else hint, caption]
        if evaluation.binormal_curve and not evaluation.against_rest:
            start = msg("Type your own counts over these.") if session.project.sample else None
            hint = msg("Drag the point to see what a stricter or looser threshold would do.")
            return [start, hint, _A_FILE_ADDS if session.field.has_truth else None]
        if evaluation.counts and evaluation.curve is None:
            fixed = msg(
                "To move the threshold of one class against the rest, the file needs a score for that class."
            )
            return [
                fixed if evaluation.binormal_curve else why_no_curve(evaluation),
                self.plot.caption,
            ]
        finished = session.finished if session.is_studied else None
        holding = (
            [finished[WillItHold].floor_sentence(), *finished[WillItHold].sentences()]
            if finished
            else []
        )
        remarks = filter(None, [session.results[Targets].caveat, *holding, self.plot.caption])
        return [decision_rule(evaluation), next(remarks, None)]

    def _pick(self, place: int) -> None:
        self._turn_to_chart(self._offered[place])

    def _fill_charts(self, menu: QMenu) -> None:
        for chart in drawable_charts(self.session):
            if chart.id not in self._offered:
                add_item(menu, self.words(chart.title), partial(self._turn_to_chart, chart.id))
