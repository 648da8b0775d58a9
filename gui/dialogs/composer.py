"""The headline, the points and the pictures of a brief, to tick, order and reword."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.export.documents.brief.draft import Draft
from engine.project.composition import (
    HEADLINE,
    MOST_PICTURES,
    MOST_POINTS,
    OWN_POINT,
    Composition,
    OwnWords,
    Selection,
)
from engine.text import Text, Wording, msg
from gui import theme
from gui.widgets.controls import Label, column, set_colour
from gui.widgets.pills import Pill
from gui.widgets.tick_list import Tick, TickList

_FROM_SEARCH = msg("Found by the search; it names a value in your data.")
_OUTDATED = msg("The figures have changed since you wrote this. Check that it still holds.")


class Composer(QWidget):
    """It stays empty until the first draft comes."""

    def __init__(self, words: Wording, chosen: Composition, changed: Callable[[], object]) -> None:
        super().__init__()
        self.words, self.chosen, self._changed = words, chosen, changed
        self._draft: Draft | None = None
        self.headline = QLineEdit()
        self.headline.setAccessibleName(words(msg("Headline")))
        self.headline.textEdited.connect(lambda text: self._reword(HEADLINE, text))
        self.headline.editingFinished.connect(self._show_headline)
        self.status = Label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.keep = Pill(words(msg("My words still hold")), self._confirm, "link")
        self.keep.hide()
        self.points = TickList(words(msg("Points")), MOST_POINTS, self._tick_points, self._reword)
        self.add = Pill(words(msg("A point of your own")), self._add_point, "link", "plus")
        self.pictures = TickList(words(msg("Pictures")), MOST_PICTURES, self._tick_pictures)
        title = self._title(msg("Headline"))
        title.setBuddy(self.headline)
        layout = column(
            title,
            self.headline,
            self.status,
            self.keep,
            self._title(msg("Up to three points. Drag to order, and double-click to reword.")),
            self.points,
            self.add,
            self._title(msg("Up to two pictures")),
            self.pictures,
            spacing=4,
        )
        for widget, share in ((self.points, 3), (self.pictures, 2)):
            layout.setStretchFactor(widget, share)
        for link in (self.keep, self.add):
            layout.setAlignment(link, Qt.AlignmentFlag.AlignLeft)
        self.setLayout(layout)
        self.setEnabled(False)

    def show_draft(self, draft: Draft) -> None:
        """The lists stay as the user has them, unless the draft says something else."""
        before, self._draft = self._draft, draft
        self.setEnabled(True)
        if before is None or (before.headline, before.offers) != (draft.headline, draft.offers):
            self._show_headline()
            self._show_points()
            panels, ticked = (
                {each.id: each.title for each in draft.panels},
                draft.pictures(self.chosen),
            )
            self.pictures.show_ticks(
                Tick(n, panels[n], n in ticked) for n in dict.fromkeys((*ticked, *panels))
            )
        self._show_status()

    def _title(self, text: Text) -> Label:
        title = Label(self.words(text), wrap=True)
        title.setFont(theme.font(theme.SMALL, strong=True))
        title.setContentsMargins(0, theme.TIGHT, 0, 0)
        return title

    def _show_headline(self) -> None:
        if self._draft:
            own = self.chosen.words.get(HEADLINE)
            self.headline.setText(own.text if own else self._draft.headline)
            self.headline.setCursorPosition(0)

    def _show_points(self) -> None:
        assert self._draft
        texts, ticked = self._draft.texts(self.chosen), self._draft.points(self.chosen)
        remarks = {each.id: _FROM_SEARCH for each in self._draft.offers if each.is_from_search}
        remarks |= dict.fromkeys(self._draft.outdated(self.chosen), _OUTDATED)
        self.points.show_ticks(
            Tick(name, texts[name], name in ticked, self.words(remarks.get(name, "")))
            for name in dict.fromkeys((*ticked, *texts))
        )

    def _show_status(self) -> None:
        assert self._draft
        outdated = self._draft.outdated(self.chosen)
        said = msg("Written from the figures. Type over it to use your own.")
        if outdated:
            said = msg(
                "The figures have changed since you wrote {n} of these lines. Check that {n:it still holds|they still hold}."
            )
        elif HEADLINE in self.chosen.words:
            said = msg("These are your own words. Clear them to get the draft back.")
        self.status.setText(self.words(said.fill(n=len(outdated))))
        colours = theme.current()
        set_colour(
            self.status, QPalette.ColorRole.WindowText, colours.mark if outdated else colours.muted
        )
        self.keep.setVisible(bool(outdated))

    def _choose(self, chosen: Composition) -> None:
        self.chosen = chosen
        self._show_status()
        self._changed()

    def _tick_points(self, selection: Selection) -> None:
        self._choose(replace(self.chosen, points=selection))

    def _tick_pictures(self, selection: Selection) -> None:
        self._choose(replace(self.chosen, pictures=selection))

    def _reword(self, name: str, text: str) -> None:
        """Words that are cleared give way to the draft's, and a point of the user's own then goes."""
        assert self._draft
        drafted = {HEADLINE: self._draft.headline} | self._draft.texts(Composition())
        words = {each: own for each, own in self.chosen.words.items() if each != name}
        if text.strip() not in ("", drafted.get(name)):
            words[name] = OwnWords(text.strip(), self._draft.figures)
        self._choose(replace(self.chosen, words=words))
        if name != HEADLINE:
            self._show_points()

    def _add_point(self) -> None:
        name = next(n for n in (f"{OWN_POINT}{i}" for i in count(1)) if n not in self.chosen.words)
        self.points.write_new(name)

    def _confirm(self) -> None:
        assert self._draft
        outdated, figures = self._draft.outdated(self.chosen), self._draft.figures
        renewed = {name: OwnWords(self.chosen.words[name].text, figures) for name in outdated}
        self._choose(replace(self.chosen, words=self.chosen.words | renewed))
        self._show_points()
