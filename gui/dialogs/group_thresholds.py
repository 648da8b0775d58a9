"""Takes a threshold for each value of a column."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QScrollArea, QWidget

from engine.data.offered_fields import columns_in_use, offers
from engine.data.slices import Field
from engine.present.rule_text import new_groups_note
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.rule import ByGroup, Cut
from engine.studies.groups.grouping import GroupBy
from engine.text import Figure, Message, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_threshold
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.plots.moving import is_locked
from gui.widgets.controls import Choice, Label, captioned, column, row
from gui.widgets.sentence import Sentence
from gui.work.session import Session

_HINT = msg(
    "Type the thresholds that you know. To have Fourfold choose them, use Set a goal, and choose a threshold for each group there."
)


def group_columns(session: Session) -> list[str]:
    """Returns those that could each have a threshold, the likeliest first."""
    dataset, view = session.project.dataset, session.project.view
    if not (dataset and view) or session.evaluation.curve is None:
        return []
    rule, grouped = session.project.rule_of(view), session.project.settings(GroupBy).field
    first = rule.column if isinstance(rule, ByGroup) else grouped and grouped.column
    found = [
        o.column for o in offers(dataset) if o.repeats and o.column not in columns_in_use(dataset)
    ]
    return sorted(found, key=lambda name: name != first)


class GroupThresholdsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session.words, msg("A threshold for each group"))
        words, self._session = self.words, session
        self.by = Choice(words(msg("Group by")), lambda _: self._show_groups(), 20)
        columns = group_columns(session)
        self.by.offer(((name, name) for name in columns), next(iter(columns), None))
        self.fields: dict[str, QLineEdit] = {}
        self._before: dict[str, str] = {}
        self._groups = QScrollArea(widgetResizable=True)
        self.frees = QCheckBox(words(msg("Change the thresholds that were chosen on other cases")))
        self.frees.setVisible(is_locked(session))
        self.frees.toggled.connect(lambda: self._lock())
        self.problem = Sentence(tone="alarm", lines=2)
        note = new_groups_note(session.evaluation)
        said = msg("{first} Type a threshold for each new group.", first=note) if note else _HINT
        self.add_buttons(msg("Use these thresholds"), CANCEL)
        by = row(captioned(self.by.accessibleName(), self.by), None)
        parts = (
            Label(words(said), wrap=True),
            by,
            self._groups,
            self.frees,
            self.problem,
            self.buttons,
        )
        self.setLayout(column(*parts, margin=theme.WIDE, spacing=theme.GAP))
        self.setMinimumSize(480, 420)
        self._show_groups()

    def accept(self) -> None:
        typed = {name: each.text() for name, each in self.fields.items()}
        try:
            changed = {n: parse_threshold(t) for n, t in typed.items() if t != self._before[n]}
        except InputError as error:
            self._complain(error.message)
            return
        if not changed:
            super().accept()
            return
        change = partial(edits.set_group_thresholds, column=self.by.value, thresholds=changed)
        self._session.request(change, done=self._finish, failed=self._complain)

    def _finish(self) -> None:
        self._session.look_at(page="compare", compare_view="by_group")
        Dialog.accept(self)

    def _show_groups(self) -> None:
        project, words = self._session.project.as_measured(), self.words
        dataset, view = project.dataset, edits.view_of(project)
        assert dataset
        try:
            names = dataset.reader(Field(self.by.value)).levels().names
        except InputError as error:
            names = ()
            self._complain(error.message)
        rule, curve, form = project.rule_of(view), Evaluation(project).curve, QFormLayout()
        self.fields, self._before = {}, {}
        for name in names:
            own = rule
            if isinstance(rule, ByGroup):
                own = (rule.rule_of(name) or rule) if rule.column == self.by.value else rule.common
            shown = own.threshold if isinstance(own, Cut) else None
            if shown is not None and curve and isinstance(own, Cut) and own.fit:
                shown = curve.legible(shown)
            self._before[name] = "" if shown is None else words(Figure(shown, "exact"))
            field = self.fields[name] = QLineEdit(self._before[name])
            field.setPlaceholderText(
                words(msg("None yet") if isinstance(own, ByGroup) else msg("As in the file"))
            )
            field.setAccessibleName(name)
            form.addRow(Label(name), field)
        holder = QWidget()
        holder.setLayout(form)
        self._groups.setWidget(holder)
        self._lock()
        empty = (each for each in self.fields.values() if not each.text())
        if first := next(empty, None) or next(iter(self.fields.values()), None):
            first.setFocus()

    def _lock(self) -> None:
        is_kept = is_locked(self._session) and not self.frees.isChecked()
        for name, field in self.fields.items():
            field.setEnabled(not (is_kept and self._before[name]))

    def _complain(self, problem: Message) -> None:
        self.problem.say(self.words(problem))
