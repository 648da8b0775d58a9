"""The manual, in the window."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from engine.system.locations import MANUAL
from engine.text import Wording, msg
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import column, row

HELP_PAGES = (
    *("jobs.md", "use.md", "weak-spots.md", "cases.md", "markers.md", "diagnostic.md"),
    *("sampling.md", "planning.md", "check-a-paper.md", "reports.md", "file-formats.md"),
    *("rules.md", "metrics.md", "other-tools.md"),
)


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
        self.page = QTextBrowser(openLinks=False)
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
            if not cursor.currentTable():
                look.setTopMargin(22 if look.headingLevel() else look.topMargin())
                look.setLineHeight(120, look.LineHeightTypes.ProportionalHeight.value)
                cursor.setBlockFormat(look)
            block = block.next()

    def _follow(self, url: QUrl) -> None:
        if url.fileName() in HELP_PAGES:
            self.contents.setCurrentRow(HELP_PAGES.index(url.fileName()))
