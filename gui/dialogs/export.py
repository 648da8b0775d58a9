"""The report's title, sections and format, beside a preview of its pages."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from engine.export.formats import FORMATS, preview_pages
from engine.export.report import page_of
from engine.project.project import ReportOptions
from engine.studies.catalogue import TOPICS
from engine.system.progress import Progress
from engine.text import LANGUAGES, Text, msg
from gui.dialogs.dialog import CLOSE, Dialog
from gui.preferences import VOCABULARIES
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import Choice, Label, column, row
from gui.widgets.progress import ProgressStrip
from gui.worker import Lane

_PREVIEW_PPI = 70


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(parent, session.words, msg("Export report"))
        words, self._session, self._saver = self.words, session, saver
        options, self._gesture = session.project.report, object()
        self.title = QLineEdit(options.title, placeholderText=words(msg("Evaluation report")))
        self.author = QLineEdit(options.author)
        self.notes = QPlainTextEdit(options.notes, tabChangesFocus=True)
        self.notes.setFixedHeight(4 * self.fontMetrics().height() + 8)
        as_window = {None: msg("As the window")}
        self.format = self._choice(
            msg("Format"),
            {suffix: each.name for suffix, each in FORMATS.items()},
            str(QSettings().value("format", ".pdf")),
        )
        self.language = self._choice(msg("Language"), as_window | LANGUAGES, options.language)
        self.vocabulary = self._choice(
            msg("Vocabulary"), as_window | VOCABULARIES, options.vocabulary
        )
        self.paper = self._choice(msg("Paper"), {"a4": "A4", "us-letter": "Letter"}, options.paper)
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.addRow(words(msg("Title")), self.title)
        form.addRow(words(msg("Author")), self.author)
        form.addRow(words(msg("Notes")), self.notes)
        for choice in (self.format, self.language, self.vocabulary, self.paper):
            form.addRow(choice.accessibleName(), choice)
        self.sections = {name: QCheckBox(words(topic.title)) for name, topic in TOPICS.items()}
        for name, box in self.sections.items():
            box.setChecked(session.results.is_reported(TOPICS[name]))
            box.toggled.connect(self._changed)

        self.lane = Lane(self)
        self.lane.refused.connect(session.refused)
        self.pages: list[Label] = []
        self._sheet = QWidget()
        self._sheet.setLayout(column(margin=8, spacing=8))
        self.preview = QScrollArea(widgetResizable=True)
        self.preview.setAccessibleName(words(msg("Preview")))
        self.preview.setBackgroundRole(QPalette.ColorRole.Mid)
        self.preview.setWidget(self._sheet)
        self.ok = self.add_buttons(msg("Export…"), CLOSE)
        left = column(form, *self.sections.values(), None, spacing=2)
        body = row(left, self.preview, spacing=12)
        body.setStretch(1, 1)
        foot = row(ProgressStrip(words, self.lane), self.buttons)
        self.setLayout(column(body, foot, margin=12, spacing=8))
        self.fit_screen(1020, 760)

        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self._render)
        for field in (self.title, self.author, self.notes):
            field.textChanged.connect(self._changed)
        self._render()

    @property
    def options(self) -> ReportOptions:
        ticked = tuple(name for name, box in self.sections.items() if box.isChecked())
        usual = tuple(name for name, topic in TOPICS.items() if topic.is_default)
        return ReportOptions(
            self.title.text(),
            self.author.text(),
            self.notes.toPlainText(),
            None if ticked == usual else ticked,
            self.paper.value,
            self.language.value,
            self.vocabulary.value,
        )

    def accept(self) -> None:
        QSettings().setValue("format", self.format.value)
        if self._saver.export_report(self, self.format.value):
            super().accept()
            # When two dialogs close at once, a window manager may give the keyboard to no window.
            if window := self.parentWidget():
                window.activateWindow()

    def done(self, result: int) -> None:
        self._pause.stop()
        super().done(result)

    def _choice(self, title: Text, options: Mapping[Any, Text], current: object) -> Choice:
        choice = Choice(self.words(title), lambda _: self._changed(), 18)
        current = current if current in options else next(iter(options))
        choice.offer(((value, self.words(text)) for value, text in options.items()), current)
        return choice

    def _keep_options(self) -> None:
        if (options := self.options) != self._session.project.report:
            self._session.edit(lambda project: replace(project, report=options), self._gesture)

    def _changed(self) -> None:
        self.ok.setEnabled(self.options.sections != ())
        self._keep_options()  # At each key, so that the recovery file has the notes too.
        self._pause.start()

    def _render(self) -> None:
        session, ratio = self._session, self.devicePixelRatioF()
        evaluation = session.evaluation
        words, layout, lead = session.words, session.preferences.layout, session.preferences.lead

        def work(progress: Progress) -> list[QImage]:
            page = page_of(evaluation, words, layout, progress, lead)
            return list(map(QImage.fromData, preview_pages(page, _PREVIEW_PPI * ratio, progress)))

        self.lane.start(work, self._show_pages, msg("Making the preview…"))

    def _show_pages(self, images: list[QImage]) -> None:
        layout = self._sheet.layout()
        assert layout
        while len(self.pages) < len(images):
            self.pages.append(Label())
            self.pages[-1].setAlignment(Qt.AlignmentFlag.AlignHCenter)
            layout.addWidget(self.pages[-1])
        for place, page in enumerate(self.pages):
            page.setVisible(place < len(images))
        for page, image in zip(self.pages, images, strict=False):
            image.setDevicePixelRatio(self.devicePixelRatioF())
            page.setPixmap(QPixmap.fromImage(image))
