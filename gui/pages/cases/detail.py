"""All of the selected case: its picture, and the whole text of every column."""

import html

from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from engine.text import Text, msg
from gui import theme
from gui.pages.cases.model import CaseModel
from gui.pages.cases.pictures import PictureStore, draw_picture

_SHORT = 80


class SelectedPicture(QWidget):
    def __init__(self, cases: CaseModel, side: int) -> None:
        super().__init__()
        self._cases, self._store = cases, PictureStore(cases, side, 4, self)
        self.setAccessibleName(cases.words(msg("The selected row’s picture")))
        self._store.arrived.connect(self.update)
        cases.shown.connect(self.update)

    @property
    def picture(self) -> QPixmap | None:
        place = self._cases.selected
        return None if place is None else self._store.of_case(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_picture(painter, self.rect(), self.picture)


class SelectedText(QTextBrowser):
    def __init__(self, cases: CaseModel, is_enlarged: bool = False) -> None:
        """Enlarged, it stands alone: the facts come first."""
        super().__init__()
        self._cases, self._is_enlarged, self._shown = cases, is_enlarged, ""
        self.setAccessibleName(cases.words(msg("The selected case")))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(2)
        cases.shown.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        page = "".join(
            f'<p style="margin:0 0 4px; white-space:pre-wrap">{p}</p>' for p in self._paragraphs()
        )
        if page != self._shown:
            self._shown = page
            self.setHtml(page)

    def _paragraphs(self) -> list[str]:
        rows, place = self._cases.rows, self._cases.selected
        if rows is None or place is None:
            return []
        known = zip(rows.titles, rows.known(place), strict=False)
        own = list(zip(rows.source.titles, self._cases.file_cells(place), strict=False))
        own.sort(key=lambda pair: len(pair[1]) > _SHORT)  # A long text would hide what follows it.
        facts = [pair for pair in known if pair[1] and self._is_enlarged]
        return [self._pair(*pair) for pair in (*facts, *own)]

    def _pair(self, title: Text, value: Text) -> str:
        name, text = (html.escape(self._cases.words(each)) for each in (title, value or "—"))
        return f'<span style="color:{theme.current().muted}">{name}</span>&nbsp;&nbsp;{text}'
