"""The kind of report, its format and its title, beside a preview of its pages."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from engine.export.documents.kinds import KINDS
from engine.export.documents.paper_text import own_names
from engine.export.formats.catalogue import FORMATS, preview_pages
from engine.project.project import ReportKind, ReportOptions
from engine.studies.catalogue import TOPICS
from engine.studies.groups.slices.study import SliceSearch, WeakSlices, report_slices
from engine.studies.summary.plots import further_charts
from engine.system.progress import Progress
from engine.text import LANGUAGES, Text, msg
from gui.dialogs.previewing import PreviewDialog
from gui.plots.scenes import quick_scene
from gui.widgets.controls import Choice, Label, column, row
from gui.widgets.pills import Pill
from gui.work.saving import Saver
from gui.work.session import Session

_PAGE_INCHES, _MOST_PPI = 8.5, 110


class ExportDialog(PreviewDialog):
    def __init__(self, parent: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(parent, session, msg("Export report"), msg("Export…"))
        words, self._session, self._saver = self.words, session, saver
        options, self._gesture = session.project.report, object()
        self._chosen_kind = options.kind
        self.kinds = {
            name: Pill(words(kind.name), partial(self._choose_kind, name), "chip")
            for name, kind in KINDS.items()
        }
        for name, button in self.kinds.items():
            button.setCheckable(True)
            button.setAccessibleDescription(words(KINDS[name].purpose))
        self._purpose = Label(muted=True, wrap=True)
        self._purpose.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._purpose.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self._form = self._make_form(options)
        self._contents = self._make_contents(options)
        kinds = row(*self.kinds.values(), None)
        self.slices = self._make_slices_box()
        settings = column(kinds, self._purpose, self._form, self.slices, self._contents, spacing=6)
        settings.setStretch(4, 1000)
        settings.addStretch(1)
        self.lay_out(settings)
        self._offer_formats()
        self._show_kind()
        self.format.setFocus()

    @property
    def kind(self) -> ReportKind:
        """A slide is always the brief, and leaves the user's choice as it was."""
        allowed = FORMATS[self.format.value].kinds
        return self._wanted_kind if self._wanted_kind in allowed else allowed[0]

    @property
    def options(self) -> ReportOptions:
        before = self._session.project.report
        ticked = tuple(name for name, box in self.sections.items() if box.isChecked())
        usual = tuple(name for name, topic in TOPICS.items() if topic.is_default)
        plots = dict.fromkeys(before.plots, True) | {
            n: b.isChecked() for n, b in self.plots.items()
        }
        tests = before.index_tests | {self._session.evaluation.model_name: self.index_test.text()}
        return replace(
            before,
            title=self.title.text(),
            author=self.author.text(),
            notes=self.notes.toPlainText(),
            sections=None if ticked == usual else ticked,
            paper=self.paper.value,
            language=self.language.value,
            kind=self._chosen_kind,
            plots=tuple(name for name, is_ticked in plots.items() if is_ticked),
            index_tests={model: name for model, name in tests.items() if name},
            reference_standard=self.reference.text(),
        )

    def accept(self) -> None:
        QSettings().setValue(f"format_of_{self._wanted_kind}", self.format.value)
        if self._saver.export_report(self, self.format.value, self.kind, self.options):
            super().accept()

    def make_preview(self) -> None:
        kind, make_page = self.kind, self._saver.page_maker(self.options)
        ppi = min(self.preview.room / _PAGE_INCHES, _MOST_PPI) * self.devicePixelRatioF()

        def work(progress: Progress) -> list[QImage]:
            page = make_page(progress)
            return list(map(QImage.fromData, preview_pages(page, kind, max(ppi, 30), progress)))

        self.lane.start(work, self.preview.show_pages, msg("Making the preview…"))

    @property
    def _wanted_kind(self) -> ReportKind:
        return self._chosen_kind or self._session.field.report

    def _make_form(self, options: ReportOptions) -> QFormLayout:
        words, evaluation = self.words, self._session.evaluation
        own, as_window = own_names(evaluation), {None: msg("As the window")}
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        def text(title: Text, value: str, placeholder: Text = "") -> QLineEdit:
            field = QLineEdit(value, placeholderText=words(placeholder))
            field.textChanged.connect(self._changed)
            form.addRow(words(title), field)
            return field

        def choice(title: Text, offers: Mapping[Any, Text], current: object) -> Choice:
            made = Choice(words(title), lambda _: self._changed())
            current = current if current in offers else next(iter(offers))
            made.offer(((value, words(name)) for value, name in offers.items()), current)
            form.addRow(words(title), made)
            return made

        self.format = Choice(words(msg("Format")), lambda _: self._follow())
        self.format.offer(((suffix, words(each.name)) for suffix, each in FORMATS.items()), ".pdf")
        form.addRow(self.format.accessibleName(), self.format)
        self.title = text(msg("Title"), options.title, msg("Evaluation report"))
        self.author = text(msg("Author"), options.author)
        named = options.index_tests.get(evaluation.model_name, "")
        self.index_test = text(msg("Index test"), named, own.index_test)
        self.reference = text(msg("Reference standard"), options.reference_standard, own.reference)
        self.notes = QPlainTextEdit(options.notes, tabChangesFocus=True)
        self.notes.setFixedHeight(3 * self.fontMetrics().height() + 8)
        self.notes.textChanged.connect(self._changed)
        form.addRow(words(msg("Notes")), self.notes)
        self.language = choice(msg("Language"), as_window | LANGUAGES, options.language)
        self.paper = choice(msg("Page size"), {"a4": "A4", "us-letter": "Letter"}, options.paper)
        return form

    def _make_slices_box(self) -> QCheckBox:
        session = self._session
        box = QCheckBox(self.words(msg("Include weak spots (shows values from your data)")))
        box.setChecked(session.project.settings(SliceSearch).is_wanted)
        if session.results[WeakSlices].obstacle and not box.isChecked():
            box.hide()
        box.toggled.connect(self._want_slices)
        return box

    def _want_slices(self, is_wanted: bool) -> None:
        self._session.edit(partial(report_slices, is_wanted=is_wanted), self._gesture)
        self._follow()

    def _make_contents(self, options: ReportOptions) -> QScrollArea:
        session, words = self._session, self.words
        opened = self._saver.opened_charts

        def box(title: Text, is_ticked: bool) -> QCheckBox:
            made = QCheckBox(words(title))
            made.setChecked(is_ticked)
            made.toggled.connect(self._changed)
            return made

        self.sections = {n: box(t.title, session.results.is_reported(t)) for n, t in TOPICS.items()}
        self.plots = {
            chart.id: box(chart.title, chart.id in (*options.plots, *opened))
            for chart in further_charts(quick_scene(session), session.field)
        }
        ticks = column(Label(words(msg("Sections, where they apply")), muted=True), spacing=2)
        further = [Label(words(msg("Further plots")), muted=True)] if self.plots else []
        for widget in (*self.sections.values(), *further, *self.plots.values()):
            ticks.addWidget(widget)
        ticks.addStretch()
        inner = QWidget()
        inner.setLayout(ticks)
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(inner)
        return area

    def _choose_kind(self, kind: ReportKind) -> None:
        self._chosen_kind = kind
        self._offer_formats()
        self._changed()
        self.pause.stop()
        self.make_preview()

    def _offer_formats(self) -> None:
        kind = self._wanted_kind
        suffix = str(QSettings().value(f"format_of_{kind}", ""))
        is_usable = suffix in FORMATS and kind in FORMATS[suffix].kinds
        self.format.setCurrentIndex(
            list(FORMATS).index(suffix if is_usable else KINDS[kind].suffix)
        )

    def _show_kind(self) -> None:
        kind, words = self.kind, self.words
        for name, button in self.kinds.items():
            button.setChecked(name == kind)
            button.change(look="chosen" if name == kind else "chip")
        self._purpose.setText(words(KINDS[kind].purpose))
        self._contents.setVisible(kind == "full")
        for field in (self.index_test, self.reference):
            self._form.setRowVisible(field, kind == "paper")
        self.ok.setEnabled(kind != "full" or self.options.sections != ())
        self.paper.setEnabled(self.format.value != ".pptx")
        is_pdf = self.format.value == ".pdf"
        self.remark.setText("" if is_pdf else words(msg("The preview is of the PDF.")))

    def _keep_options(self) -> None:
        self._saver.opened_charts.difference_update(self.plots)  # The project now says which.
        if (options := self.options) != self._session.project.report:
            self._session.edit(lambda project: replace(project, report=options), self._gesture)

    def _changed(self) -> None:
        self._keep_options()  # At each key, so that the recovery file has the notes too.
        self._follow()

    def _follow(self) -> None:
        self._show_kind()
        self.pause.start()
