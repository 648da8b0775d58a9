"""Offers the views that look ahead."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.studies.plan.in_use import InUse
from engine.studies.plan.more_checks import MoreChecks
from gui.commands import Commands
from gui.pages.page import Page
from gui.pages.plan.after_test import AfterTestView
from gui.pages.plan.in_use import InUseView
from gui.pages.plan.more_checks import MoreChecksView
from gui.pages.plan.sizes import SizesView
from gui.pages.plan.view import PlanView
from gui.widgets.controls import follow_in_tab_order, row
from gui.widgets.pills import Pill
from gui.work.saving import Saver
from gui.work.session import Session

_VIEWS: dict[str, type[PlanView]] = {
    "more_checks": MoreChecksView,
    "in_use": InUseView,
    "after_test": AfterTestView,
    "sizes": SizesView,
}


class PlanPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        self._saver = saver
        self.views = {
            name: Pill(self.words(kind.title), partial(session.look_at, plan_view=name), "chip")
            for name, kind in _VIEWS.items()
        }
        self._built: dict[str, PlanView] = {}
        self._stack = QStackedWidget()
        self.fill(row(*self.views.values(), None), self._stack, stretched=1)

    @property
    def section(self) -> PlanView:
        view = self._stack.currentWidget()
        assert isinstance(view, PlanView)
        return view

    def refresh(self) -> None:
        session = self.session
        can_forecast = session.field.has_truth and session.results[InUse].forecast is not None
        offered = [name for name in _VIEWS if can_forecast and session.field.suits(name)]
        if not session.results[MoreChecks].applies:
            offered = [name for name in offered if name != "more_checks"]
        elif not offered:
            offered = ["more_checks", "sizes"]
        shown = session.focus.plan_view if session.focus.plan_view in offered else None
        shown = shown or next(iter(offered), "sizes")
        for name, chip in self.views.items():
            chip.change(look="chosen" if name == shown else "chip")
            chip.setVisible(name in offered)
        if shown not in self._built:
            self._built[shown] = _VIEWS[shown](session, self.commands, self._saver)
            self._stack.addWidget(self._built[shown])
            follow_in_tab_order(self.views["sizes"], self._built[shown])
        self._stack.setCurrentWidget(self._built[shown])
        self.say(self.section.present(), self.section.is_fresh)

    def first_field(self) -> QWidget | None:
        view = self.section
        return (
            view.prevalence if isinstance(view, InUseView) and view.prevalence.isVisible() else None
        )
