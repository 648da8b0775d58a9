"""Shows how a file is being read and the matrix that gives, and lets all of it be changed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTabWidget, QWidget

from engine.data.record import ROLE_NAMES
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.importing.reading import Reading
from engine.present.blocks import Table
from engine.present.fields_of_work import field_of_work
from engine.present.import_record import import_notes
from engine.present.layout import Arrangement, Layout
from engine.present.rule_text import decision_rule
from engine.present.tables import PAGE_CLASSES, Tables
from engine.project.evaluation import Evaluation
from engine.text import Listing, Text, Wording, msg
from engine.text.messages import shorten
from engine.updating.reload import NEW_LABELS
from gui import theme
from gui.dialogs import prompts
from gui.dialogs.dialog import CANCEL, Dialog
from gui.dialogs.import_form import ImportForm
from gui.dialogs.import_labels import ImportLabels
from gui.dialogs.import_sheet import ImportSheet
from gui.widgets.controls import Label, button, captioned, column, literal, row, set_colour, tooltip
from gui.widgets.progress import ProgressStrip
from gui.widgets.prose import Passage, Prose
from gui.widgets.tables import BlockTable
from gui.worker import Lane

_TRUTH_ELSEWHERE = msg("If the actual classes are in another file, use the button below.")
_POINTING = msg(
    "Drag over the cells to read, or click the number of the row that holds the column names."
)
_ROLES = msg("Click a column’s heading to say what it holds.")
_OUTLINES = msg("Click inside a dashed outline to read that block.")


class ImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        words: Wording,
        layout: Layout,
        importer: Importer,
        reading: Reading,
        take: Callable[[Importer, Reading], object],
        is_open_already: bool,
    ) -> None:
        super().__init__(parent, words, msg("Import “{name}”", name=importer.path.name))
        self._layout, self._take, self._is_open_already = layout, take, is_open_already
        self.importer, self.reading, self._choices = importer, reading, reading.choices
        self.lane = Lane(self)
        self.lane.ticked.connect(self._follow_lane)
        self.message = Label(wrap=True)
        self.message.setMargin(8)
        self.message.setAutoFillBackground(True)
        self.form = ImportForm(words, self.choose)
        self.truth = button("", self._toggle_truth)
        self.compare = QCheckBox()
        self.compare.setChecked(field_of_work(words).is_clinical)
        self._scores: list[str] = []  # The columns that the user was asked to choose a score from.
        self.sheet = ImportSheet(words, self.choose)
        self.hint = Label(muted=True, wrap=True)
        self.range = QLineEdit()
        self.range.setAccessibleName(words(msg("Range")))
        self.range.setPlaceholderText(words(msg("Automatic")))
        self.range.setMaximumWidth(12 * self.fontMetrics().height() // 2)
        self.range.editingFinished.connect(self._take_typed_range)
        self.whole = button(words(msg("Clear")), lambda: self.choose(range=None, header=None))
        self.pointing = QWidget()
        self.pointing.setLayout(row(captioned(words(msg("Range")), self.range), self.whole))
        under = row(self.hint, self.pointing)
        under.setStretch(0, 1)
        cells = QWidget()
        cells.setLayout(column(self.sheet, under, margin=4))
        self.labels = ImportLabels(words, self.choose)
        self.tabs = QTabWidget()
        self.tabs.addTab(cells, words(msg("Cells")))
        self.tabs.addTab(self.labels, words(msg("Labels")))
        self.matrix = BlockTable(words, msg("Confusion matrix"), sortable=False)
        self.notes = Prose(words, msg("Import record"))
        self.ok = self.add_buttons(msg("Open"), CANCEL)
        result = row(self.matrix, self.notes)
        result.setStretch(0, 3)
        result.setStretch(1, 2)
        outcome = column(self.tabs, result, spacing=8)
        outcome.setStretch(0, 5)
        outcome.setStretch(1, 2)
        body = row(
            column(self.form, self.compare, self.truth, None, spacing=8), outcome, spacing=12
        )
        body.setStretch(1, 1)
        foot = row(ProgressStrip(words, self.lane), self.buttons)
        self.setLayout(column(self.message, body, foot, margin=12, spacing=8))
        self.fit_screen(1180, 650)
        self._show((importer, reading))

    def choose(self, **changes: Any) -> None:
        """Every other choice stays. One that no longer fits the file is asked about."""
        choices = self._choices
        if "score" in changes:
            # What was said of the old score's meaning says nothing of another column's.
            choices = self._with_shown_predictions(
                replace(choices, score_class=None, score_kind=None)
            )
        elif "positive" in changes and self.reading.score_kind == "class":
            # The score keeps the class that the form shows for it.
            choices = replace(choices, score_class=self.reading.score_class)
        # A column has one role, so it gives up the one that it had.
        given = {name for role, name in changes.items() if role in ROLE_NAMES and name}
        freed: dict[str, Any] = {
            role: None for role in ROLE_NAMES if getattr(choices, role) in given
        }
        self._read(self.importer, replace(choices, **freed | changes))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the range's field takes the range, and does not yet open the file."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and self.range.hasFocus()):
            super().keyPressEvent(event)

    def accept(self) -> None:
        if self.reading.project and not self.lane.jobs:
            rivals = self._other_scores() if self.compare.isChecked() else []
            self._take(
                self.importer, replace(self.reading.confirmed(), rivals_wanted=tuple(rivals))
            )
            super().accept()

    def _other_scores(self) -> list[str]:
        table, roles = self.reading.table, self.reading.roles
        if table is None or roles.score is None:
            return []
        free = {name for place, name in enumerate(table.names) if place not in roles.used()}
        return [name for name in self._scores if name in free]

    def _show_other_scores(self) -> None:
        table, places = self.reading.table, self.reading.roles.score_candidates
        if table and places and not self._is_open_already:
            self._scores = [table.names[place] for place in places]
        others = self._other_scores()
        self.compare.setVisible(bool(others))
        names = Listing(
            tuple(shorten(name, 12) for name in others[:2]) + (("…",) if others[2:] else ())
        )
        self.compare.setText(literal(self.words(msg("Compare with {names}", names=names))))
        self.compare.setToolTip(tooltip(self.words(Listing(tuple(others)))))

    def _with_shown_predictions(self, choices: Choices) -> Choices:
        """Naming a score alone would set the predicted column aside."""
        table, place = self.reading.table, self.reading.roles.predicted
        return (
            replace(choices, predicted=table.names[place])
            if table and place is not None
            else choices
        )

    def _toggle_truth(self) -> None:
        # The actual classes and the id were columns of the files as they were.
        choices = replace(self._choices, actual=None, join_on=None)
        if self.importer.truth:
            self._read(self.importer.with_truth(None), choices)
        elif path := prompts.file_to_open(
            self, self.words, msg("The file with the actual classes")
        ):
            self._read(self.importer.with_truth(path), choices)

    def _take_typed_range(self) -> None:
        if (typed := self.range.text().strip() or None) != self._choices.range:
            self.choose(range=typed)

    def _read(self, importer: Importer, choices: Choices) -> None:
        self._choices = choices
        self.ok.setEnabled(False)
        self.lane.start(
            lambda progress: (importer, importer.read(choices, progress).prepared()),
            self._show,
            msg("Reading…"),
        )

    def _follow_lane(self) -> None:
        if not self.lane.jobs and self._choices is not self.reading.choices:
            # Cancelled, unless a result follows at once: the form returns to what was last read.
            self._show((self.importer, self.reading))

    def _show(self, read: tuple[Importer, Reading]) -> None:
        importer, reading = self.importer, self.reading = read
        self._choices, words, source = reading.choices, self.words, reading.source
        is_text = bool(source.encoding) if source else not reading.sheets
        self.form.show_reading(reading, is_text and importer.text is None, self._is_open_already)
        self.labels.show_reading(reading)
        self._show_sheet()
        self._show_other_scores()
        self.ok.setEnabled(reading.project is not None)
        truth = msg("The actual classes are in another file…")
        if importer.truth:
            truth = msg("Do not join “{name}”", name=shorten(importer.truth.path.name, 30))
        self.truth.setText(literal(words(truth)))
        self.truth.setVisible(reading.table is not None or importer.truth is not None)
        self._show_message()
        self._show_outcome()

    def _show_sheet(self) -> None:
        reading, cells = self.reading, self.sheet.cells
        self.sheet.show_reading(reading)
        self.range.setText(reading.choices.range or "")
        self.pointing.setVisible(cells.is_sheet or reading.choices.range is not None)
        self.whole.setEnabled(reading.choices.range is not None)
        hints = (
            (_OUTLINES, set(self.sheet.blocks) - {cells.read}),
            (_ROLES, cells.names),
            (_POINTING, cells.is_sheet),
        )
        self.hint.setText(self.words.sentences(hint for hint, applies in hints if applies))
        is_about_labels = reading.asked == "relabel" and not self.form.pairs_two_codings
        if is_about_labels or NEW_LABELS in reading.to_confirm:
            self.tabs.setCurrentWidget(self.labels)

    def _show_message(self) -> None:
        reading, colours = self.reading, theme.current()
        sentences: list[Text] = [
            msg("Check the matrix below. Everything on the left can be changed."),
            msg(
                "This matrix shows the file alone. Your threshold and your edits to the classes stay, unless you change how the file is read."
            )
            if self._is_open_already
            else "",
        ]
        if reading.error:
            sentences = [reading.error.message]
            if reading.asked == "actual" and not self.importer.truth:
                sentences.append(_TRUTH_ELSEWHERE)
            elif reading.asked == "relabel" and self.form.pairs_two_codings:
                sentences.append(msg("On the left, choose which value is positive in each."))
        elif reading.to_confirm:
            sentences = [
                *reading.to_confirm.values(),
                msg("Is that right? If not, change it below."),
            ]
        self.message.setText(self.words.sentences(filter(None, sentences)))
        is_open = reading.error or reading.to_confirm
        shade = theme.tint(colours.mark, 0.2) if is_open else theme.tint(colours.main, 0.1)
        set_colour(self.message, QPalette.ColorRole.Window, shade)

    def _show_outcome(self) -> None:
        project = self.reading.project
        self.matrix.setVisible(project is not None)
        if project is None:
            self.matrix.show_table(Table((), ()))
            self.notes.say(
                [Passage(msg("The matrix appears here once the file can be read."), "muted")]
            )
            return
        evaluation = Evaluation(project)
        assert evaluation.record
        tables = Tables(evaluation, self.words)
        view = Arrangement.of(
            evaluation.matrix, evaluation.positive, self._layout, undecided=evaluation.undecided
        )
        is_small = evaluation.matrix.size <= 4 * PAGE_CLASSES
        self.matrix.show_table(tables.matrix(view) if is_small else tables.confusions(20))
        size = msg(
            "There {n:is|are} {n} {n:case|cases} in {k} classes.",
            n=evaluation.case_count.total,
            k=len(project.classes.items),
        )
        notes = filter(None, (decision_rule(evaluation), *import_notes(evaluation.record)))
        self.notes.say([Passage(size, "strong"), *map(Passage, notes)])
