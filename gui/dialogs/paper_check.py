"""Takes a paper's rounded figures, lists the tables that fit, and loads one into the grid."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from engine.data.matrix import Counts, Matrix
from engine.project.project import Project
from engine.samples.catalogue import PLAIN_CLASSES
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.planning.reconstruction import MOST_LISTED
from engine.stats.planning.rounded_figures import QUOTIENTS, Printed
from engine.studies.plan.paper_check import Check
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count
from gui import theme
from gui.clipboard import copy_text
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import Label, column, row
from gui.widgets.pills import Pill
from gui.widgets.progress import ProgressStrip
from gui.widgets.sentence import Sentence, Tone
from gui.widgets.tables import BlockTable
from gui.work.history import Work
from gui.work.saving import Saver
from gui.work.session import Session
from gui.worker import Lane

_ASK = msg("Type the number of cases and any of the paper’s figures.")
_HINT = msg("Keep the digits as printed, like 0.870 or 87.0%: they say how exact a figure is.")
_SYNONYMS = {"recall": msg("Sensitivity"), "precision": msg("PPV"), "prevalence": msg("Prevalence")}


class PaperCheckDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(parent, session.words, msg("Check a paper"))
        words, self._session, self._saver = self.words, session, saver
        self._lane = Lane(self)
        self._check: Check | None = None
        self.answer = Sentence(theme.HEADLINE, strong=True, lines=2)
        self.remarks = Sentence(tone="muted", lines=4)
        self.tables = BlockTable(words, msg("Tables that fit"), sortable=False)
        self.tables.selectionModel().selectionChanged.connect(self._follow_selection)
        self.tables.opened.connect(self.accept)
        self.ranges = BlockTable(words, msg("Each metric’s range"), sortable=False)
        self.found = QWidget()
        self.found.setLayout(row(*map(_titled, (self.tables, self.ranges)), spacing=theme.WIDE))
        self.nearest = BlockTable(words, msg("The nearest tables"), sortable=False)
        self.copy = Pill(words(msg("Copy this as a sentence")), self._copy, "link", "copy")
        self.unfitted = QWidget()
        self.unfitted.setLayout(column(row(self.copy, None), _titled(self.nearest)))
        self.load = self.add_buttons(msg("Load into the grid"), CLOSE)
        clear = self.buttons.addButton(
            words(msg("Clear all")), QDialogButtonBox.ButtonRole.ResetRole
        )
        clear.setAutoDefault(False)
        clear.clicked.connect(self._clear)
        results = column(
            self.answer,
            self.remarks,
            self.found,
            self.unfitted,
            None,
            ProgressStrip(words, self._lane),
        )
        for place in (2, 3):
            results.setStretch(place, 1000)
        body = row(self._form(), results, spacing=2 * theme.WIDE)
        body.setStretch(1, 1)
        self.setLayout(column(body, self.buttons, margin=theme.WIDE, spacing=theme.GAP))
        self.load.setDefault(True)
        self.fit_screen(1000, 520)
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._search)
        self._search()
        self.fields["n"].setFocus()

    def _form(self) -> QWidget:
        words, kept = self.words, self._session.project.settings(Printed)
        texts = dict(kept.texts) | {"n": str(kept.n or "")}
        titles = {"n": words(msg("Number of cases"))}
        for name in QUOTIENTS:
            own, other = words(MATRIX_METRICS[name].name), words(_SYNONYMS.get(name, ""))
            titles[name] = (
                own
                if other in ("", own)
                else words(msg("{column} ({part})", column=own, part=other))
            )
        form, self.fields = QFormLayout(), dict[str, QLineEdit]()
        form.setContentsMargins(0, theme.GAP, 0, 0)
        for name, title in titles.items():
            field = self.fields[name] = QLineEdit(texts.get(name, ""))
            field.setAccessibleName(title)
            field.setFixedWidth(90)
            field.textChanged.connect(self._changed)
            form.addRow(Label(title), field)
        form.addRow(Label(words(_HINT), muted=True, wrap=True))
        sheet = QWidget()
        sheet.setLayout(form)
        sheet.setFixedWidth(max(form.minimumSize().width(), 270))
        return sheet

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes to the next figure, as it does in the grid."""
        fields, own = list(self.fields.values()), self.focusWidget()
        if isinstance(own, QLineEdit) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            fields[(fields.index(own) + 1) % len(fields)].setFocus(Qt.FocusReason.TabFocusReason)
        else:
            super().keyPressEvent(event)

    def _clear(self) -> None:
        for field in self.fields.values():
            field.clear()
        self.fields["n"].setFocus()

    def _changed(self) -> None:
        self._lane.cancel()
        self._check = None
        self.answer.say(self.answer.whole, "muted")
        self._follow_selection()
        self._pause.start()

    def _search(self) -> None:
        texts = {name: field.text().strip() for name, field in self.fields.items()}
        if not (texts["n"] and any(texts[name] for name in QUOTIENTS)):
            self._refuse(_ASK, "ink")
            return
        try:
            printed = Printed.of(parse_count(texts["n"]), texts)
        except InputError as error:
            self._refuse(error.message)
        else:
            self._lane.start(
                partial(Check.of, printed), self._show, msg("Calculating…"), self._refuse
            )

    def _refuse(self, problem: Message, tone: Tone = "alarm") -> None:
        self.answer.say(self.words(problem), tone)
        self.remarks.say("")
        self.found.hide()
        self.unfitted.hide()
        self._follow_selection()

    def _show(self, check: Check) -> None:
        count, self._check = check.found.count, check
        words = replace(self.words, percent=self.words.percent or check.printed.is_in_percent)
        self.answer.say(words(check.answer), "ink" if count else "mark")
        remarks = [*check.remarks, check.shortened(MOST_LISTED)]
        remarks.append(msg("Choose one to load it.") if count > 1 else None)
        self.remarks.say(words.sentences(filter(None, remarks)))
        self.found.setVisible(bool(count))
        self.unfitted.setVisible(not count)
        self.nearest.show_table(check.nearest_table(words))
        self.tables.clearSelection()
        self.tables.show_table(check.tables(words, MOST_LISTED))
        self.ranges.show_table(check.ranges(words))
        if count == 1:
            self.tables.select(0)
        self._follow_selection()

    def _copy(self) -> None:
        if self._check:
            copy_text(self.words.sentences(self._check.to_copy))

    def _follow_selection(self) -> None:
        self.load.setEnabled(self._check is not None and self.tables.selected is not None)

    def accept(self) -> None:
        session, check, place = self._session, self._check, self.tables.selected
        if check is None or place is None:
            return
        load = partial(self._loaded, check.printed, check.found.tables[place])
        if session.project.datasets:  # Counts typed over a file would pass for a what-if of it.
            new = Work(load(None))
            super().accept()
            self._saver.settle(partial(session.start_over, new, is_kept=False))
        else:
            session.edit(load)
            super().accept()

    def reject(self) -> None:
        """The figures stay with the project."""
        if self._check:
            self._session.set_study(self._check.printed)
        elif not any(field.text().strip() for field in self.fields.values()):
            self._session.set_study(Printed())
        super().reject()

    def _loaded(self, printed: Printed, counts: Counts, project: Project | None) -> Project:
        """Classes that the user has named keep their names."""
        labels, positive = tuple(map(self.words, PLAIN_CLASSES)), 0
        if project and not project.sample and len(project.classes.items) == 2:
            first, second = project.classes.names
            labels, positive = (first, second), project.classes.positive or 0
        table = (counts.swapped() if positive else counts).table()
        new = Project.of_matrix(Matrix.of(labels, table), positive)
        return replace(project or new, shown=new.shown, sample=None).with_settings(printed)


def _titled(table: BlockTable) -> QVBoxLayout:
    title = Label(table.accessibleName())
    title.setFont(theme.font(strong=True))
    return column(title, table)
