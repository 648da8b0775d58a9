"""Asks which cases to keep: some values of a column, or a range of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from engine.data.offered_fields import offers
from engine.data.slices import Between, Bound, Condition, Field, Not, OneOf
from engine.present.sentences import field_name
from engine.project import edits
from engine.text import Message, msg
from engine.text.errors import InputError
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.session import Session
from gui.widgets.controls import Choice, Label, column, set_colour
from gui.widgets.progress import ProgressStrip
from gui.worker import Lane

_TESTS = {"one_of": msg("is one of"), "not": msg("is none of"), "between": msg("lies between")}


class FilterDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, take: Callable[[Condition], object] | None = None
    ) -> None:
        """The condition is added to the view's, unless `take` wants it. That may refuse it."""
        super().__init__(parent, session.words, msg("Choose on") if take else msg("Filter"))
        self._take = take
        words, self._session, dataset = self.words, session, session.project.dataset
        assert dataset and dataset.table
        self._dataset, self._lane = dataset, Lane(self)
        self._tests: dict[Field, list[str]] = {}
        roles = dataset.record.roles.values() if dataset.record else ()
        in_use = {*dataset.cases.model_names}.union(*roles)
        for offer in sorted(offers(dataset.table), key=lambda each: each.column in in_use):
            if offer.is_ordered:
                self._tests[Field(offer.column)] = ["between"]
            for field in offer.groups:
                self._tests[field] = ["one_of", "not", *self._tests.get(field, ())]
        self.field = Choice(words(msg("Column")), lambda _: self._show_field(), 24)
        self.field.offer(
            ((f, words(field_name(f))) for f in self._tests), next(iter(self._tests), None)
        )
        self.test = Choice(words(msg("Keep if it")), lambda _: self._show_test())
        self.values, self.low, self.high = QListWidget(), QLineEdit(), QLineEdit()
        self.values.setAccessibleName(words(msg("Values")))
        self.low.setAccessibleName(words(msg("At least")))
        self.high.setAccessibleName(words(msg("At most")))
        self._form = QFormLayout()
        for control in (self.field, self.test, self.values, self.low, self.high):
            self._form.addRow(control.accessibleName(), control)
        if take:
            hint = msg(
                "The threshold is chosen on the cases that you pick here, and judged on the rest."
            )
            self._form.insertRow(0, Label(words(hint), muted=True, wrap=True))
        self.problem = Label(wrap=True)
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        self.add_buttons(msg("Set") if take else msg("Filter"), CANCEL).setEnabled(
            bool(self._tests)
        )
        strip = ProgressStrip(words, self._lane, session.editing)
        self.setLayout(
            column(self._form, None, self.problem, strip, self.buttons, margin=theme.WIDE)
        )
        self.resize(420, 380)
        self._show_field()

    def accept(self) -> None:
        view, condition = self._session.project.view, self._condition()
        if view is None or condition is None:
            self._complain(msg("Tick a value, or give a limit."))
            return
        if self._take:
            try:
                self._take(condition)
            except InputError as error:
                self._complain(error.message)
            else:
                super().accept()
            return
        change = partial(edits.set_filter, conditions=(*view.slice, condition))
        self._session.request(change, done=super().accept, failed=self._complain)

    def reject(self) -> None:
        self._session.editing.cancel()
        super().reject()

    def _condition(self) -> Condition | None:
        if self.test.value == "between":
            low, high = (
                Bound(text) if (text := each.text().strip()) else None
                for each in (self.low, self.high)
            )
            return Between(self.field.value, low, high) if low or high else None
        items = map(self.values.item, range(self.values.count()))
        ticked = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        if not ticked:
            return None
        values = OneOf(self.field.value, ticked)
        return Not(values) if self.test.value == "not" else values

    def _show_field(self) -> None:
        field, tests = self.field.value, self._tests.get(self.field.value, [])
        self.test.offer(
            ((test, self.words(_TESTS[test])) for test in tests), next(iter(tests), None)
        )
        self.values.clear()
        self.problem.clear()
        self._lane.cancel()
        self._show_test()
        if "one_of" in tests:
            self._lane.start(
                lambda progress: self._dataset.reader(field, progress).levels().names,
                self._list_values,
                msg("Calculating…"),
                self._complain,
            )

    def _show_test(self) -> None:
        is_range = self.test.value == "between"
        for control, is_shown in (
            (self.values, not is_range),
            (self.low, is_range),
            (self.high, is_range),
        ):
            self._form.setRowVisible(control, is_shown)

    def _list_values(self, names: tuple[str, ...]) -> None:
        for name in names:
            QListWidgetItem(name, self.values).setCheckState(Qt.CheckState.Unchecked)

    def _complain(self, problem: Message) -> None:
        self.problem.setText(self.words(problem))
