"""One thing that a study has to say. The page, the brief and the paper all take it from here."""

from dataclasses import dataclass

from engine.text import Message


@dataclass(frozen=True)
class Point:
    text: Message
    is_headline: bool = False  # It belongs on a report's first page.
    for_paper: Message | None = None  # The same fact as a journal prints it, where that differs.
