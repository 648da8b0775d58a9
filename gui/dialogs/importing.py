"""Shows how a file is being read and the matrix that gives, and lets all of it be changed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QTabWidget, QWidget

from engine.data.record import ROLE_NAMES
from engine.importing.choices import Choices, Question
from engine.importing.formats.grid import Grid
from engine.importing.importer import Importer
from engine.importing.reading import Reading
from engine.present.blocks import Cell, Column, Table
from engine.present.import_record import import_notes
from engine.present.layout import Arrangement, Layout
from engine.present.sentences import decision_rule
from engine.present.tables import PAGE_CLASSES, Tables
from engine.project.evaluation import Evaluation
from engine.text import Text, Wording, msg
from engine.text.messages import shorten
from gui import theme
from gui.dialogs import prompts
from gui.dialogs.dialog import CANCEL, Dialog
from gui.dialogs.import_form import ImportForm
from gui.dialogs.import_labels import ImportLabels
from gui.widgets.controls import Label, button, column, literal, row, set_colour
from gui.widgets.progress import ProgressStrip
from gui.widgets.prose import Passage, Prose
from gui.widgets.tables import BlockTable
from gui.worker import Lane

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 40, 40
_TRUTH_ELSEWHERE = msg("If the actual classes are in another file, use the button below.")
# A choice on the left makes these meaningless: the columns or the classes may now be others.
_RESETS = {
    "sheet": ("encoding",),
    "encoding": ("sheet", "shape"),
    "shape": ("sheet", "encoding"),
    "header": ("sheet", "encoding", "shape", "join_on"),
}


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
        self.preview = BlockTable(words, msg("Preview"), sortable=False)
        self.labels = ImportLabels(words, self.choose)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.preview, words(msg("Preview")))
        self.tabs.addTab(self.labels, words(msg("Labels")))
        self.matrix = BlockTable(words, msg("Confusion matrix"), sortable=False)
        self.notes = Prose(words, msg("Import record"))
        self.ok = self.add_buttons(msg("Open"), CANCEL)
        result = row(self.matrix, self.notes)
        result.setStretch(0, 3)
        result.setStretch(1, 2)
        outcome = column(self.tabs, result, spacing=8)
        outcome.setStretch(0, 3)
        outcome.setStretch(1, 2)
        body = row(column(self.form, self.truth, None, spacing=8), outcome, spacing=12)
        body.setStretch(1, 1)
        foot = row(ProgressStrip(words, self.lane), self.buttons)
        self.setLayout(column(self.message, body, foot, margin=12, spacing=8))
        self.fit_screen(1080, 600)
        self._show((importer, reading))
        asked = (
            [reading.error.choice] if isinstance(reading.error, Question) else reading.to_confirm
        )
        if first := next((name for name in asked if name in self.form.choices), None):
            self.form.choices[first].setFocus()

    def choose(self, name: str, value: Any) -> None:
        choices = self._choices
        if name in _RESETS:
            choices = Choices(**{kept: getattr(choices, kept) for kept in _RESETS[name]})
        elif name in ("actual", "relabel", "separate"):
            choices = replace(choices, positive=None, score_class=None)
        elif name == "score":
            choices = self._with_shown_predictions(
                replace(choices, score_class=None, score_kind=None)
            )
        elif name == "positive" and self.reading.score_class:
            # The score keeps the class that the form shows for it.
            choices = replace(choices, score_class=self.reading.score_class)
        self._read(self.importer, replace(choices, **{name: value}))

    def accept(self) -> None:
        if self.reading.project and not self.lane.jobs:
            self._take(self.importer, self.reading)
            super().accept()

    def _with_shown_predictions(self, choices: Choices) -> Choices:
        """Naming a score alone would set the predicted column aside."""
        table, place = self.reading.table, self.reading.roles.predicted
        return (
            replace(choices, predicted=table.names[place])
            if table and place is not None
            else choices
        )

    def _toggle_truth(self) -> None:
        choices = Choices(encoding=self._choices.encoding, sheet=self._choices.sheet)
        if self.importer.truth:
            self._read(self.importer.with_truth(None), choices)
        elif path := prompts.file_to_open(
            self, self.words, msg("The file with the actual classes")
        ):
            self._read(self.importer.with_truth(path), choices)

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
        self.form.show_reading(reading, is_text and importer.text is None, bool(importer.truth))
        self.labels.show_reading(reading)
        self.preview.show_table(self._preview())
        self.ok.setEnabled(reading.project is not None)
        truth = msg("The actual classes are in another file…")
        if importer.truth:
            truth = msg("Do not join “{name}”", name=shorten(importer.truth.path.name, 30))
        self.truth.setText(literal(words(truth)))
        self.truth.setVisible(reading.table is not None)
        self._show_message()
        self._show_outcome()

    def _show_message(self) -> None:
        reading, colours = self.reading, theme.current()
        sentences: list[Text] = [
            msg("Check the matrix below. Everything on the left can be changed."),
            msg(
                "It shows the file alone: your threshold and class edits stay unless you change how it is read."
            )
            if self._is_open_already
            else "",
        ]
        if reading.error:
            sentences = [reading.error.message]
            if isinstance(reading.error, Question) and reading.error.choice == "actual":
                sentences += [] if self.importer.truth else [_TRUTH_ELSEWHERE]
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
        if project is None:
            self.matrix.show_table(Table((), ()))
            self.notes.say(
                [Passage(msg("The matrix appears here once the file can be read."), "muted")]
            )
            return
        evaluation = Evaluation(project)
        assert evaluation.record
        tables = Tables(evaluation, self.words)
        view = Arrangement.of(evaluation.matrix, evaluation.positive, self._layout)
        is_small = evaluation.matrix.size <= 4 * PAGE_CLASSES
        self.matrix.show_table(tables.matrix(view) if is_small else tables.confusions(20))
        size = msg(
            "{n} {n:case|cases} in {k} classes.",
            n=evaluation.matrix.total,
            k=len(project.classes.items),
        )
        notes = filter(None, (decision_rule(evaluation), *import_notes(evaluation.record)))
        self.notes.say([Passage(size, "strong"), *map(Passage, notes)])

    def _preview(self) -> Table:
        table, source = self.reading.table, self.reading.source
        if table:
            titles, rows = list(self._titles(table.names)), table.sample
        elif source and isinstance(source.content, Grid):
            rows = source.content.head[:_PREVIEW_ROWS]
            titles = [(place, str(place + 1)) for place in range(max(map(len, rows), default=0))]
        else:
            return Table((), ())
        titles = titles[:_PREVIEW_COLUMNS]
        return Table(
            tuple(Column(title, "text") for _, title in titles),
            tuple(
                tuple(Cell(self.words(shorten("".join(cells[p : p + 1]), 60))) for p, _ in titles)
                for cells in rows[:_PREVIEW_ROWS]
            ),
        )

    def _titles(self, names: tuple[str, ...]) -> Iterator[tuple[int, str]]:
        """The columns in use first, each under its role."""
        for role, places in self.reading.roles.by_role().items():
            yield from ((p, f"{self.words(ROLE_NAMES[role])}\n{names[p]}") for p in places)
        used = self.reading.roles.used()
        yield from ((p, f"\n{name}") for p, name in enumerate(names) if p not in used)
