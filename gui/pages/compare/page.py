"""Offers those comparisons that the project allows."""

from functools import partial

from PySide6.QtWidgets import QMenu, QStackedWidget

from engine.studies.compare.markers import Markers
from engine.studies.compare.rivals import Rivals
from engine.text import msg
from gui.commands import Commands
from gui.pages.compare.baseline import AgainstBaseline, BaselineOnPlot
from gui.pages.compare.by_group import ByGroupView
from gui.pages.compare.case_by_case import CaseByCase
from gui.pages.compare.markers import AllPairs, MarkerTable
from gui.pages.compare.over_time import OverTime
from gui.pages.compare.ranking import ByClass, RankingView
from gui.pages.compare.raters import RatersView
from gui.pages.compare.section import CompareView
from gui.pages.compare.two_models import TwoModels
from gui.pages.page import Page
from gui.widgets.controls import follow_in_tab_order, row
from gui.widgets.pills import Pill
from gui.work.saving import Saver
from gui.work.session import Session

_SECTIONS: dict[str, type[CompareView]] = {
    "raters": RatersView,
    "by_group": ByGroupView,
    "baseline": AgainstBaseline,
    "baseline_plot": BaselineOnPlot,
    "markers": MarkerTable,
    "pairs": AllPairs,
    "ranking": RankingView,
    "two_models": TwoModels,
    "case_by_case": CaseByCase,
    "by_class": ByClass,
    "over_time": OverTime,
}
_BEFORE_AND_AFTER = msg(
    "Keep these counts as the baseline. Then type the new counts or open the next file, and each change is shown here."
)
_WITH_A_FILE = msg("You can also add another model, or apply this threshold to next month’s file.")


class ComparePage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words, self._saver = self.words, saver
        self.views = {
            name: Pill(words(kind.title), partial(session.look_at, compare_view=name), "chip")
            for name, kind in _SECTIONS.items()
        }
        self.models, self.first_model = (
            Pill(words(msg("Add a model")), look=look, icon="plus").opening(commands.fill_rivals)
            for look in ("link", "outline")
        )
        self.apply = Pill(
            commands["apply"].text(), commands["apply"].trigger, "outline", "calendar-plus"
        )
        keep = Pill.of_action(commands["baseline"], "", commands["baseline"].text(), "primary")
        self.offer.add_ways(keep, self.first_model, self.apply)
        for chip in self.views.values():
            chip.hide()  # All together would widen the window.
        self.copy = Pill(icon="copy", tip=words(msg("Copy"))).opening(self._fill_copies)
        self._sections: dict[str, CompareView] = {}
        self._stack = QStackedWidget()
        self.fill(row(*self.views.values(), None, self.models, self.copy), self._stack, stretched=1)

    @property
    def section(self) -> CompareView:
        section = self._stack.currentWidget()
        assert isinstance(section, CompareView)
        return section

    def refresh(self) -> None:
        session, results = self.session, self.session.finished
        can_add = self.commands["apply"].isEnabled()
        for button in (self.models, self.first_model, self.apply):
            button.setVisible(
                can_add and not (session.project.dataset and session.project.dataset.raters)
            )
        offered = [
            name
            for name, kind in _SECTIONS.items()
            if results and kind.suits(session) and kind.applies(results)
        ]
        if results is None or not offered:
            self._explain_lack(can_add)
            return
        shown = session.focus.compare_view
        if shown not in offered:
            # A table of two markers is worth leading with only for their curves.
            is_pair = offered[0] in ("markers", "ranking") and len(results[Rivals].rivals) == 1
            has_curves = offered[0] == "markers" and results[Markers].has_scores
            shown = "two_models" if is_pair and not has_curves else offered[0]
        for name, chip in self.views.items():
            chip.setVisible(name in offered)
            chip.change(look="chosen" if name == shown else "chip")
        if shown not in self._sections:
            self._sections[shown] = _SECTIONS[shown](session, self.commands, self._saver)
            self._stack.addWidget(self._sections[shown])
            follow_in_tab_order(self.copy, self._sections[shown])
        self._stack.setCurrentWidget(self._sections[shown])
        self.say(self.section.show_results(results), session.is_studied)

    def _explain_lack(self, has_file: bool) -> None:
        session, dataset = self.session, self.session.project.dataset
        if not session.is_studied:
            self.lack(msg("Calculating…"), "")
        elif session.evaluation.is_what_if and session.evaluation.rivals:
            self.lacks_rows("")
        elif session.evaluation.confident and dataset and dataset.cases.models[1:]:
            way = msg(
                "To compare them, choose Edit ▸ Use the file’s own predictions. Undo brings the threshold back."
            )
            self.lack(msg("Models are compared only while every case is answered."), way)
        else:
            advice = session.words.sentences([_BEFORE_AND_AFTER, _WITH_A_FILE if has_file else ""])
            self.lack(msg("There is nothing to compare with yet."), advice)

    def _fill_copies(self, menu: QMenu) -> None:
        self.section.fill_copies(menu)
