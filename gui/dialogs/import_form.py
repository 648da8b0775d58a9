"""The choices about how to read a file, showing what was guessed for each."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.data.record import ROLE_NAMES
from engine.importing.choices import NO_COLUMN, Question
from engine.importing.formats.text_files import ENCODINGS
from engine.importing.reading import Reading
from engine.text import Text, Wording, msg
from gui import theme
from gui.widgets.controls import Choice, Label, scale_font, set_colour

Options = Iterable[tuple[Any, Text]]

_TITLES = {
    "sheet": msg("Sheet"),
    "encoding": msg("Encoding"),
    "shape": msg("The file holds"),
    "header": msg("First row"),
    "rows": msg("The rows are"),
    "join_on": msg("Join on"),
    **{role: ROLE_NAMES[role] for role in ("actual", "predicted", "score")},
    "score_kind": msg("The score is"),
    "score_class": msg("A high score means"),
    "count": ROLE_NAMES["count"],
    "positive": msg("Positive class"),
    "letter_case": msg("Letter case"),
}


class ImportForm(QWidget):
    def __init__(self, words: Wording, choose: Callable[[str, Any], object]) -> None:
        super().__init__()
        self._words = words
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self.choices: dict[str, Choice] = {}
        self._titles: dict[str, Label] = {}
        for name, title in _TITLES.items():
            self.choices[name] = Choice(words(title), partial(choose, name), 22)
            self.choices[name].setPlaceholderText(words(msg("Choose…")))
            self._titles[name] = Label(words(title))
            self._form.addRow(self._titles[name], self.choices[name])

    def show_reading(self, reading: Reading, is_text_file: bool, is_joined: bool) -> None:
        asked = reading.error.choice if isinstance(reading.error, Question) else None
        offers = self._about_the_file(reading, is_text_file) | self._about_the_classes(
            reading, asked
        )
        if reading.table:
            offers |= self._about_the_columns(reading, asked, is_joined)
        elif reading.rows:
            sides = {"actual": msg("Actual classes"), "predicted": msg("Predicted classes")}
            offers["rows"] = sides.items(), reading.rows
        for name, choice in self.choices.items():
            self._form.setRowVisible(choice, name in offers)
            if name in offers:
                options, current = offers[name]
                # A refused choice stays in view, so that an arrow key can move on from it.
                current = getattr(reading.choices, name) if name == asked else current
                choice.offer(((value, self._words(text)) for value, text in options), current)
            is_open = name == asked or (name in reading.to_confirm and not reading.error)
            title = self._titles[name]
            title.setText(("▶ " if is_open else "") + self._words(_title(name, reading)))
            scale_font(title, bold=is_open)
            colours = theme.current()
            set_colour(
                title, QPalette.ColorRole.WindowText, colours.mark if is_open else colours.ink
            )

    def _about_the_file(self, reading: Reading, is_text: bool) -> dict[str, tuple[Options, Any]]:
        source = reading.source
        offers: dict[str, tuple[Options, Any]] = {}
        if len(reading.sheets) > 1:
            offers["sheet"] = _same(reading.sheets), source and source.sheet
        if is_text:
            offers["encoding"] = ENCODINGS.items(), source.encoding if source else None
        if source and source.content is not reading.table:
            shapes = {"cases": msg("One row a case"), "matrix": msg("A finished matrix")}
            offers["shape"] = shapes.items(), "cases" if reading.table else "matrix"
            if reading.table:
                rows = {True: msg("Column names"), False: msg("Data")}
                offers["header"] = rows.items(), reading.table.has_header
        return offers

    def _about_the_columns(
        self, reading: Reading, asked: str | None, is_joined: bool
    ) -> dict[str, tuple[Options, Any]]:
        assert reading.table
        names, roles = reading.table.names, reading.roles
        offers: dict[str, tuple[Options, Any]] = {}
        for role in ("actual", "predicted", "score", "count"):
            none = [] if role == "actual" else [(NO_COLUMN, msg("(none)"))]
            place = getattr(roles, role)
            offers[role] = [*none, *_same(names)], NO_COLUMN if place is None else names[place]
        if roles.class_scores:
            each = msg("One a class ({n} columns)", n=len(roles.class_scores))
            offers["score"] = [(None, each), *offers["score"][0]], None
        if is_joined:
            offers["join_on"] = _same(names), reading.joined_on
        if asked == "score_kind" or (roles.score is not None and roles.predicted is not None):
            kinds = {
                "class": msg("One class’s score"),
                "confidence": msg("Confidence in the prediction"),
            }
            offers["score_kind"] = kinds.items(), reading.score_kind
        return offers

    def _about_the_classes(
        self, reading: Reading, asked: str | None
    ) -> dict[str, tuple[Options, Any]]:
        labels = reading.labels
        offers: dict[str, tuple[Options, Any]] = {}
        if labels and (asked == "score_class" or reading.score_class):
            offers["score_class"] = _same(labels), reading.score_class
        if len(labels) == 2 or (labels and asked == "positive"):
            positive = None if reading.positive is None else labels[reading.positive]
            corners = msg("The top left cell"), msg("The bottom right cell")
            options = zip(labels, corners, strict=True) if _asks_for_tp(reading) else _same(labels)
            offers["positive"] = options, positive
        if asked == "letter_case" or reading.choices.letter_case:
            ways = {"merge": msg("“cat” and “Cat” are one class"), "keep": msg("Keep them apart")}
            offers["letter_case"] = ways.items(), reading.choices.letter_case
        return offers


def _same(names: Iterable[str]) -> Options:
    return [(name, name) for name in names]


def _asks_for_tp(reading: Reading) -> bool:
    return reading.is_bare and len(reading.labels) == 2


def _title(name: str, reading: Reading) -> Text:
    return msg("TP is") if name == "positive" and _asks_for_tp(reading) else _TITLES[name]
