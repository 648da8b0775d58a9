"""A few paragraphs of plain text, with links that act."""

import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QFrame, QTextBrowser

from engine.text import Text, Wording
from gui import theme


@dataclass(frozen=True)
class Passage:
    text: Text
    tone: Literal["plain", "strong", "muted", "warning"] = "plain"
    lead: Text = ""  # In bold before the text.
    links: tuple[tuple[Text, Callable[[], object]], ...] = ()


class Prose(QTextBrowser):
    def __init__(self, words: Wording, name: Text) -> None:
        super().__init__()
        self.words = words
        self._acts: list[Callable[[], object]] = []
        self._shown = ""
        self.setAccessibleName(words(name))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setMinimumHeight(40)
        self.document().setDocumentMargin(8)
        self.anchorClicked.connect(self._follow)

    def say(self, passages: Iterable[Passage]) -> None:
        self._acts = []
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
        links = ""
        for text, act in passage.links:
            links += f'&nbsp; <a href="#{len(self._acts)}">{self._escaped(text)}</a>'
            self._acts.append(act)
        body = f'<span style="{style}">{self._escaped(passage.text)}</span>'
        return f'<p style="margin:0 0 5px 0">{lead}{body}{links}</p>'

    def _escaped(self, text: Text) -> str:
        return html.escape(self.words(text)).replace("\n", "<br>")

    def _follow(self, url: QUrl) -> None:
        self._acts[int(url.fragment())]()
