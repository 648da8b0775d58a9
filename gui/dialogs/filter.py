"""Asks which cases to keep: some values of a column, or a range of it."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from engine.data.conditions import condition_in
from engine.data.date_cells import UnclearDates
from engine.data.dates import WEEKDAY_NAMES
from engine.data.field_outline import Outline, outline_of
from engine.data.offered_fields import offers
from engine.data.slices import (
    BLANK,
    Between,
    Bound,
    Condition,
    DateOrder,
    Field,
    Not,
    OneOf,
    field_of,
)
from engine.present.filter_text import field_name
from engine.project import edits
from engine.project.project import Project
from engine.studies.groups.grouping import date_orders, with_date_order
from engine.system.progress import Progress
from engine.text import Message, Text, msg
from engine.text.errors import InputError
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.widgets.controls import Choice, Label, column, set_colour
from gui.widgets.progress import ProgressStrip
from gui.work.session import Session
from gui.worker import Lane

# By the tag of the condition that each makes.
_TESTS = {"one_of": msg("is one of"), "not": msg("is none of"), "between": msg("lies between")}
_NAME = Qt.ItemDataRole.UserRole
_FEW_VALUES = 12


class FilterDialog(Dialog):
    """A column that is filtered already comes up with its filter, to be changed."""

    def __init__(
        self, parent: QWidget, session: Session, take: Callable[[Condition], object] | None = None
    ) -> None:
        """The condition is added to the view's, unless `take` wants it. That may refuse it."""
        super().__init__(
            parent, session.words, msg("Choose the threshold on") if take else msg("Filter")
        )
        words, self._session, dataset = self.words, session, session.project.dataset
        assert dataset
        self._take, self._dataset, self._lane = take, dataset, Lane(self)
        self._orders = date_orders(session.project)
        self._tests: dict[Field, list[str]] = {}
        for offer in offers(dataset):
            if offer.is_ordered and offer.parts != ("hour",):
                self._tests[Field(offer.column)] = ["between"]
            for field in offer.groups:
                ranges = ["between"] if field.part == "hour" else []
                self._tests[field] = [*ranges, "one_of", "not", *self._tests.get(field, ())]
        self.field = Choice(words(msg("Column")), lambda _: self._show_field(), 24)
        unfiltered = (field for field in self._tests if self._in_force(field) is None)
        self.field.offer(
            ((f, words(field_name(f))) for f in self._tests),
            next(unfiltered, next(iter(self._tests), None)),
        )
        self.order = Choice(words(msg("Dates are")), self._set_order, 24)
        self.order.setPlaceholderText(words(msg("Choose…")))
        self.test = Choice(words(msg("Keep a case if it")), lambda _: self._show_test())
        self.search = QLineEdit(placeholderText=words(msg("Search")), clearButtonEnabled=True)
        self.search.setAccessibleName(words(msg("Search")))
        self.search.textChanged.connect(self._narrow_values)
        self.values, self.low, self.high = QListWidget(), QLineEdit(), QLineEdit()
        self.values.setAccessibleName(words(msg("Values")))
        self.hint, self.problem = Label(muted=True, wrap=True), Label(wrap=True)
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        self._form, self._limit_names = QFormLayout(), (Label(), Label())
        for control in (self.field, self.order, self.test, self.search, self.values):
            self._form.addRow(control.accessibleName(), control)
        for name, limit in zip(self._limit_names, (self.low, self.high), strict=True):
            self._form.addRow(name, limit)
        if take:
            purpose = msg(
                "The threshold is chosen on the cases that you pick here, and judged on the rest."
            )
            self._form.insertRow(0, Label(words(purpose), muted=True, wrap=True))
        accepting = self.add_buttons(msg("Set") if take else msg("Filter"), CANCEL)
        accepting.setEnabled(bool(self._tests))
        strip = ProgressStrip(words, self._lane, session.editing)
        parts = self._form, self.hint, None, self.problem, strip, self.buttons
        self.setLayout(column(*parts, margin=theme.WIDE))
        self.resize(440, 400)
        self._show_field()

    def accept(self) -> None:
        condition = self._condition()
        if self._form.isRowVisible(self.order) and self.order.value is None:
            self._complain(msg("Choose how the dates are written."))
        elif condition is None:
            self._complain(msg("Tick a value, or give a limit."))
        elif self._take:
            try:
                self._take(self._resolved(condition))
            except InputError as error:
                self._complain(error.message)
            else:
                super().accept()
        else:
            change = partial(self._filtered, condition, self._in_force(self.field.value))
            self._session.request(change, done=super().accept, failed=self._complain)

    def reject(self) -> None:
        self._session.editing.cancel()
        super().reject()

    @property
    def _field(self) -> Field:
        field: Field = self.field.value
        return structs.replace(field, order=self._orders.get(field.column))

    def _in_force(self, field: Field) -> Condition | None:
        view = self._session.project.view
        for condition in view.slice if view and not self._take else ():
            own = field_of(condition)
            if (
                own
                and structs.replace(own, order=None) == field
                and self._can_show(condition, field)
            ):
                return condition
        return None

    def _can_show(self, condition: Condition, field: Field) -> bool:
        if not isinstance(condition, Between):
            return "one_of" in self._tests[field]
        low, high, is_hour = condition.low, condition.high, field.part == "hour"
        is_plain = (not low or low.is_included) and (not high or high.is_included != is_hour)
        return is_plain and "between" in self._tests[field]

    def _resolved(self, condition: Condition) -> Condition:
        return (
            condition_in(self._dataset, condition) if isinstance(condition, Between) else condition
        )

    def _filtered(self, condition: Condition, old: Condition | None, project: Project) -> Project:
        conditions, new = edits.view_of(project).slice, self._resolved(condition)
        changed = tuple(new if each == old else each for each in conditions)
        project = edits.set_filter(project, changed if old in conditions else (*conditions, new))
        field = field_of(new)
        return with_date_order(project, field.column, field.order) if field else project

    def _condition(self) -> Condition | None:
        if self.test.value == "between":
            low, high = (each.text().strip() for each in (self.low, self.high))
            end = Bound(high, is_included=self._field.part != "hour") if high else None
            return Between(self._field, Bound(low) if low else None, end) if low or high else None
        items = map(self.values.item, range(self.values.count()))
        ticked = tuple(i.data(_NAME) for i in items if i.checkState() == Qt.CheckState.Checked)
        if not ticked:
            return None
        values = OneOf(self._field, ticked)
        return Not(values) if self.test.value == "not" else values

    def _show_field(self) -> None:
        tests = self._tests.get(self.field.value, [])
        old = self._in_force(self.field.value) if tests else None
        shown = old.__struct_config__.tag if old else next(iter(tests), None)
        self.test.offer(((test, self.words(_TESTS[test])) for test in tests), shown)
        bounds = (old.low, old.high) if isinstance(old, Between) else (None, None)
        for limit, bound in zip((self.low, self.high), bounds, strict=True):
            limit.setText(bound.value if bound else "")
            limit.setPlaceholderText("")
        self._form.setRowVisible(self.order, False)
        self._read(may_ask=True)

    def _set_order(self, order: DateOrder) -> None:
        self._orders[self._field.column] = order
        self._read()

    def _read(self, may_ask: bool = False) -> None:
        """An answer given earlier is asked for again, so that it shows and can be changed."""
        for part in (self.values, self.search, self.problem):
            part.clear()
        self._show_test()
        if self.field.value is None:
            return
        dataset, field, tests = self._dataset, self._field, self._tests[self.field.value]
        field = self.field.value if may_ask else field

        def read(progress: Progress) -> Outline | UnclearDates:
            try:
                return outline_of(dataset, field, "one_of" in tests, progress)
            except UnclearDates as unclear:
                return unclear

        self._lane.start(read, self._show_outline, msg("Calculating…"), self._complain)

    def _show_test(self) -> None:
        is_range = self.test.value == "between"
        is_hour = self.field.value is not None and self._field.part == "hour"
        names = (msg("From"), msg("Until")) if is_hour else (msg("At least"), msg("At most"))
        for label, limit, name in zip(self._limit_names, (self.low, self.high), names, strict=True):
            label.setText(self.words(name))
            limit.setAccessibleName(self.words(name))
            self._form.setRowVisible(limit, is_range)
        self._form.setRowVisible(self.values, not is_range)
        self._form.setRowVisible(self.search, not is_range and self.values.count() > _FEW_VALUES)
        hint = msg("From 20 until 8 is the night, from 20:00 to 7:59.")
        if not is_hour:
            hint = msg("Either limit may be left empty.")
        self.hint.setText(self.words(hint) if is_range else "")

    def _show_outline(self, outline: Outline | UnclearDates) -> None:
        if isinstance(outline, UnclearDates):
            answers, known = outline.answers.items(), self._field.order
            self.order.offer(((each, self.words(text)) for each, text in answers), known)
            self._form.setRowVisible(self.order, True)
            if known:
                self._read()
            else:
                self._complain(outline.question)
            return
        old = self._in_force(self.field.value)
        old = old.inner if isinstance(old, Not) else old
        ticked = old.values if isinstance(old, OneOf) else ()
        for name, (title, cases) in outline.values.items():
            shown: Text = msg("(blank)") if name == BLANK else title
            if self._field.part == "weekday":
                shown = WEEKDAY_NAMES.get(name, shown)
            item = QListWidgetItem(self.words(shown), self.values)
            item.setData(_NAME, name)
            item.setToolTip(self.words(msg("{n} {n:case|cases}", n=cases)))
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        for limit, end in zip((self.low, self.high), outline.ends, strict=True):
            limit.setPlaceholderText(end)
        self._show_test()

    def _narrow_values(self, text: str) -> None:
        for item in map(self.values.item, range(self.values.count())):
            item.setHidden(text.casefold() not in item.text().casefold())

    def _complain(self, problem: Message) -> None:
        self.problem.setText(self.words(problem))
