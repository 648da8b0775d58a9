"""The manual, in the window."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from engine.data.spelling import squeezed
from engine.system.locations import MANUAL
from engine.text import Wording, msg
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import column, row

HELP_PAGES = (
    *("start.md", "before-after.md", "threshold.md", "monthly.md", "sampling.md", "money.md"),
    *("weak-spots.md", "cases.md", "models.md", "markers.md", "agreement.md", "planning.md"),
    *("check-a-paper.md", "reports.md"),
    *("window.md", "file-formats.md", "metrics.md", "methods.md", "other-tools.md"),
)
_PICTURE_WIDTH = 640


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        picture = QImage(str(MANUAL / "images" / QUrl(name).fileName()))
        ratio = self.devicePixelRatioF()
        width = round(min(picture.width(), _PICTURE_WIDTH) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class HelpDialog(Dialog):
    def __init__(self, parent: QWidget, words: Wording, page: str) -> None:
        super().__init__(parent, words, msg("Fourfold help"))
        folder = MANUAL / "ja" if words.language == "ja" else MANUAL
        self._texts = [(folder / name).read_text(encoding="utf-8") for name in HELP_PAGES]
        self.contents = QListWidget()
        self.contents.setMaximumWidth(210)
        self.contents.setWordWrap(True)
        self.contents.setSpacing(3)
        self.contents.setAccessibleName(words(msg("Contents")))
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        self.page = _Page(openLinks=False)
        self.page.setAccessibleName(words(msg("Fourfold help")))
        self.page.document().setDocumentMargin(14)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.contents.setCurrentRow(HELP_PAGES.index(page))
        self.add_buttons(CLOSE)
        self.setLayout(column(row(self.contents, self.page), self.buttons, margin=12, spacing=8))
        self.fit_screen(960, 700)

    def _turn_to(self, place: int) -> None:
        self.page.setMarkdown(self._texts[place])
        # Qt sets Markdown too tightly to read, and takes no style sheet for it.
        block = self.page.document().begin().next()
        while block.isValid():
            cursor, look = QTextCursor(block), block.blockFormat()
            if "\ufffc" in block.text():  # It is a picture.
                look.setTopMargin(16)
                look.setBottomMargin(16)
                cursor.setBlockFormat(look)
            elif not cursor.currentTable():
                look.setTopMargin(22 if look.headingLevel() else look.topMargin())
                look.setLineHeight(120, look.LineHeightTypes.ProportionalHeight.value)
                cursor.setBlockFormat(look)
            block = block.next()

    def _follow(self, url: QUrl) -> None:
        if url.fileName() in HELP_PAGES:
            self.contents.setCurrentRow(HELP_PAGES.index(url.fileName()))
            if heading := url.fragment():
                self._scroll_to(heading)

    def _scroll_to(self, heading: str) -> None:
        block = self.page.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and squeezed(block.text()) == squeezed(heading):
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))
            block = block.next()
