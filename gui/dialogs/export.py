"""The kind of report, its format and what it says, beside a preview of its pages."""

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

from engine.export.documents.brief.draft import Draft, draft_of
from engine.export.documents.kinds import KINDS
from engine.export.documents.paper.sections import SECTIONS
from engine.export.documents.paper.text import own_names
from engine.export.formats.catalogue import FORMATS, preview_pages
from engine.project.project import ReportKind, ReportOptions
from engine.studies.catalogue import TOPICS
from engine.studies.groups.slices.study import SliceSearch, WeakSlices, report_slices
from engine.studies.plan.sizes import Planning
from engine.studies.summary.plots import further_charts
from engine.system.progress import Progress
from engine.text import LANGUAGES, Text, msg
from gui.dialogs.composer import Composer
from gui.dialogs.previewing import PreviewDialog
from gui.plots.scenes import quick_scene
from gui.widgets.controls import Choice, Label, column, row
from gui.widgets.pills import Pill
from gui.work.saving import Saver
from gui.work.session import Session

_PAGE_INCHES, _MOST_PPI = 8.5, 110
_NAMED_TESTS = 2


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
        self.format = Choice(words(msg("Format")), lambda _: self._follow(), 15)
        self.format.offer(((suffix, words(each.name)) for suffix, each in FORMATS.items()), ".pdf")
        self.composer = Composer(words, options.composition, self._changed)
        self._details = QWidget()
        self._form = self._make_form(options)
        self._details.setLayout(self._form)
        self.more = Pill("", self._toggle_details, "link")
        self._shows_details = False
        self._paper_parts = self._make_paper_parts(options)
        self._contents = self._make_contents(options)
        kinds = row(*self.kinds.values(), None, self.format)
        self.slices = self._make_slices_box()
        parts = self.composer, self._details, self._paper_parts, self._contents, self.slices
        settings = column(kinds, self._purpose, *parts, row(self.more, None), spacing=6)
        for tall in (self.composer, self._contents):
            settings.setStretchFactor(tall, 1000)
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
        tests |= {model: field.text() for model, field in self.other_tests.items()}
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
            composition=self.composer.chosen,
            not_in_paper=tuple(
                name for name, box in self.paper_parts.items() if not box.isChecked()
            ),
        )

    def accept(self) -> None:
        QSettings().setValue(f"format_of_{self._wanted_kind}", self.format.value)
        if self._saver.export_report(self, self.format.value, self.kind, self.options):
            super().accept()

    def make_preview(self) -> None:
        kind, make_page = self.kind, self._saver.page_maker(self.options, self.kind)
        ppi = min(self.preview.room / _PAGE_INCHES, _MOST_PPI) * self.devicePixelRatioF()

        def work(progress: Progress) -> tuple[list[QImage], Draft | None]:
            page = make_page(progress)
            pages = list(map(QImage.fromData, preview_pages(page, kind, max(ppi, 30), progress)))
            return pages, None if kind == "paper" else draft_of(page)

        self.lane.start(work, self._show_preview, msg("Making the preview…"))

    def _show_preview(self, made: tuple[list[QImage], Draft | None]) -> None:
        pages, draft = made
        self.preview.show_pages(pages)
        if draft:
            self.composer.show_draft(draft)
            if self.kind == "full" and draft.outdated(self.composer.chosen):
                self.remark.setText(
                    self.words(
                        msg("The figures have changed since you wrote your words in the brief.")
                    )
                )

    @property
    def _wanted_kind(self) -> ReportKind:
        return self._chosen_kind or self._session.field.report

    def _make_form(self, options: ReportOptions) -> QFormLayout:
        words, evaluation = self.words, self._session.evaluation
        own, as_window = own_names(evaluation), {None: msg("As the window")}
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.setContentsMargins(0, 0, 0, 0)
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

        self.title = text(msg("Title"), options.title, msg("Evaluation report"))
        self.author = text(msg("Author"), options.author)
        test_title = msg("Model") if self._session.field.report == "brief" else msg("Index test")
        named = options.index_tests.get(evaluation.model_name, "")
        self.index_test = text(test_title, named, own.index_test)
        self.other_tests = {
            each.model_name: text(
                msg("Other test"), options.index_tests.get(each.model_name, ""), each.model_title
            )
            for each in evaluation.rivals[:_NAMED_TESTS]
        }
        self.reference = text(msg("Reference standard"), options.reference_standard, own.reference)
        self.notes = QPlainTextEdit(options.notes, tabChangesFocus=True)
        self.notes.setFixedHeight(3 * self.fontMetrics().height() + 8)
        self.notes.textChanged.connect(self._changed)
        form.addRow(words(msg("Notes")), self.notes)
        self.language = choice(msg("Language"), as_window | LANGUAGES, options.language)
        self.paper = choice(msg("Page size"), {"a4": "A4", "us-letter": "Letter"}, options.paper)
        return form

    def _make_paper_parts(self, options: ReportOptions) -> QWidget:
        applies = {
            "plan": self._session.results[Planning].is_asked,
            "stard": self._session.field.is_clinical,
        }
        self.paper_parts = {
            n: self._box(title, n not in options.not_in_paper) for n, title in SECTIONS.items()
        }
        holder, title = QWidget(), Label(self.words(msg("Sections")), muted=True)
        holder.setLayout(column(title, *self.paper_parts.values(), spacing=2))
        for name, box in self.paper_parts.items():
            box.setVisible(applies.get(name, True))
        return holder

    def _box(self, title: Text, is_ticked: bool) -> QCheckBox:
        made = QCheckBox(self.words(title))
        made.setChecked(is_ticked)
        made.toggled.connect(self._changed)
        return made

    def _toggle_details(self) -> None:
        self._shows_details = not self._shows_details
        self._show_kind()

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
        opened, box = self._saver.opened_charts, self._box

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
        is_composing = kind == "brief" and not self._shows_details
        shown = {
            self.composer: is_composing,
            self._details: not is_composing,
            self._paper_parts: kind == "paper",
            self._contents: kind == "full",
            self.more: kind == "brief",
        }
        # Each goes before another comes, or together they would stretch the dialog.
        for part, is_shown in sorted(shown.items(), key=lambda each: each[1]):
            part.setVisible(is_shown)
        other = (
            msg("Title, author, language and page size…")
            if is_composing
            else msg("Back to the points")
        )
        self.more.change(words(other))
        for field in (self.index_test, *self.other_tests.values()):
            self._form.setRowVisible(field, kind == "paper")
        has_reference = self._session.field.report == "paper" or bool(self.reference.text())
        self._form.setRowVisible(self.reference, kind == "paper" and has_reference)
        has_part = any(box.isChecked() for name, box in self.paper_parts.items() if name != "stard")
        self.ok.setEnabled({"full": self.options.sections != (), "paper": has_part}.get(kind, True))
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
