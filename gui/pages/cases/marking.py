"""Marks the selected case's label as right or wrong, with one key, and moves on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from engine.project.classes import Class
from engine.project.marks import new_mark, set_mark
from engine.text import Message, msg
from engine.text.messages import shorten
from engine.updating.carry_marks import with_key
from gui.pages.cases.model import CaseModel
from gui.widgets.controls import add_item, filled_when_shown, row
from gui.widgets.pills import Pill
from gui.work.session import Session


class ReviewActions(QObject):
    marked = Signal()
    class_wanted = Signal()

    def __init__(self, session: Session, cases: CaseModel, page: QWidget) -> None:
        super().__init__(page)
        self._session, self.cases = session, cases
        self._is_current = False
        self.right = self._action(msg("The label is right"), "R", self._confirm)
        self.wrong = self._action(msg("The label is wrong"), "W", self._correct)
        self.other = self._action(msg("Another class…"), "C", self.class_wanted.emit)
        self.unmark = self._action(msg("Unmark"), "U", partial(self._mark, None))
        self.actions = [self.right, self.wrong, self.other, self.unmark]
        page.addActions(self.actions)
        cases.shown.connect(self._follow)

    def allow(self, is_current: bool) -> None:
        """Marking waits while the list in view is about to be replaced, as it may be of other data."""
        self._is_current = is_current
        self._follow()

    @property
    def alternatives(self) -> list[Class]:
        rows, place = self.cases.rows, self.cases.selected
        if rows is None or place is None or not self._is_current:
            return []
        classes, actual = self._session.project.classes.items, rows.facts.actual.at(place)
        return [each for each in classes if each.members and each.name != actual]

    @property
    def likeliest(self) -> Class | None:
        """Returns what a wrong label is corrected to: the only other class, or else the model's call."""
        rows, place, others = self.cases.rows, self.cases.selected, self.alternatives
        if rows is None or place is None or len(others) < 2:
            return others[0] if others else None
        calls = [fact.at(place) for fact in (rows.facts.called, rows.facts.rival) if fact]
        return next((each for call in calls for each in others if each.name == call), None)

    def _action(self, text: Message, key: str, act: Callable[[], object]) -> QAction:
        action = QAction(self._session.words(text), self, autoRepeat=False, enabled=False)
        action.setShortcut(QKeySequence(key))
        action.triggered.connect(lambda: act())
        return action

    def _follow(self) -> None:
        rows, place, others = self.cases.rows, self.cases.selected, self.alternatives
        for action in (self.right, self.wrong):
            action.setEnabled(bool(others))
        self.other.setEnabled(len(others) > 1)
        self.unmark.setEnabled(bool(others and rows and place is not None and rows.verdict(place)))

    def _confirm(self) -> None:
        self._mark(())

    def _correct(self) -> None:
        if likeliest := self.likeliest:
            self._mark(likeliest.members)
        else:
            self.class_wanted.emit()

    def fill_classes(self, menu: QMenu) -> None:
        for each in self.alternatives:
            add_item(menu, self._session.words(each.name), partial(self._mark, each.members))

    def _mark(self, truth: tuple[str, ...] | None) -> None:
        """No labels stand for the file's own, and None for no mark."""
        rows, place, dataset = self.cases.rows, self.cases.selected, self._session.project.dataset
        if not (rows and dataset and self._is_current) or place is None:
            return
        row, mark = int(rows.rows[place]), None
        if truth is not None:
            mark = with_key(new_mark(dataset, row, truth), dataset)
        self._session.edit(partial(set_mark, row=row, mark=mark))
        self.cases.step(1 if mark else 0)
        self.marked.emit()


class MarkButtons(QWidget):
    def __init__(self, marker: ReviewActions) -> None:
        super().__init__()
        self._marker = marker
        self.right = Pill.of_action(marker.right, "check", self._keyed(marker.right), "outline")
        self.wrong = Pill.of_action(marker.wrong, "x", self._keyed(marker.wrong), "outline")
        self.other = Pill.of_action(marker.other, "", self._keyed(marker.other), "link")
        self.unmark = Pill.of_action(marker.unmark, "", self._keyed(marker.unmark), "link")
        self.classes = filled_when_shown(QMenu(self), marker.fill_classes)
        self.setLayout(row(self.right, self.wrong, self.other, self.unmark))
        marker.class_wanted.connect(self._offer_classes)
        marker.cases.shown.connect(self._follow)
        self._follow()

    def _offer_classes(self) -> None:
        """A menu leaves the picture in sight, and finds a class as its name is typed."""
        if QApplication.activeModalWidget() in (None, self.window()):
            self.classes.popup(self.other.mapToGlobal(self.other.rect().bottomLeft()))

    def _keyed(self, action: QAction, text: Message | None = None) -> str:
        name = self._marker.cases.words(text) if text else action.text()
        return f"{name} ({action.shortcut().toString()})"

    def _follow(self) -> None:
        marker, likeliest = self._marker, self._marker.likeliest
        text = msg("Wrong: it is “{name}”", name=shorten(likeliest.name, 14)) if likeliest else None
        self.wrong.change(self._keyed(marker.wrong, text))
        self.other.setVisible(len(marker.alternatives) > 1)
