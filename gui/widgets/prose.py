"""A few paragraphs of plain text."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtWidgets import QFrame, QTextBrowser

from engine.text import Text, Wording
from gui import theme


@dataclass(frozen=True)
class Passage:
    text: Text
    tone: Literal["plain", "strong", "muted", "warning"] = "plain"
    lead: Text = ""  # In bold before the text.


class Prose(QTextBrowser):
    def __init__(self, words: Wording, name: Text) -> None:
        super().__init__()
        self.words = words
        self._shown = ""
        self.setAccessibleName(words(name))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setMinimumHeight(40)
        self.document().setDocumentMargin(2)

    def say(self, passages: Iterable[Passage]) -> None:
        page = "".join(map(self._paragraph, passages))
        if page != self._shown:
            self._shown, scrolled = page, self.verticalScrollBar().value()
            self.setHtml(page)
            self.verticalScrollBar().setValue(scrolled)

    def _paragraph(self, passage: Passage) -> str:
        style = {
            "plain": "",
            "strong": "font-weight:bold",
            "muted": f"color:{theme.current().muted}",
            "warning": f"color:{theme.warning().name()}",
        }[passage.tone]
        lead = f"<b>{self._escaped(passage.lead)}</b>&nbsp; " if passage.lead else ""
        body = f'<span style="{style}">{self._escaped(passage.text)}</span>'
        return f'<p style="margin:0 0 5px 0">{lead}{body}</p>'

    def _escaped(self, text: Text) -> str:
        return html.escape(self.words(text)).replace("\n", "<br>")
