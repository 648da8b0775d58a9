"""The 2×2 grid: four fields, the class names and the totals."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QFontMetrics,
)
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.present.explanation import CELL_NAMES, FULL_CELL_NAMES
from engine.present.layout import CALLED_IN_ALL, UNDECIDED, UNDECIDED_CELL, Arrangement
from engine.present.raters import raters
from engine.project import edits
from engine.text import Figure, Listing, Text, msg
from gui import theme
from gui.cards.cell_tile import CellText, CellTile
from gui.cards.count_field import CountField, Grid, Place
from gui.commands import Commands
from gui.panel import Panel
from gui.widgets.controls import column, tooltip
from gui.widgets.fields import NameField
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.session import Session

_Align = Qt.AlignmentFlag
_NAME_WIDTHS = 76, 100
_THIRD = 2
_TILE, _CROWDED_TILE = (110, 58), (76, 50)
_TOTALS = 4  # The row and the column of the layout. The one before is for undecided cases.
_ABOUT_CALLED = msg(
    "How many cases, or how much area, got this call in all. Leave it empty if all of them were checked."
)


class Third(NamedTuple):
    """Holds the column of undecided cases, or their row."""

    title: Sentence
    tiles: list[CellTile]
    total: Sentence

    @property
    def parts(self) -> list[QWidget]:
        return [self.title, *self.tiles, self.total]


class TwoByTwo(Panel):
    def __init__(
        self, session: Session, commands: Commands, paste: Callable[[int, int, str], object]
    ) -> None:
        super().__init__(session)
        self._asked = Grid(self.go_to, paste)
        self._tiles: dict[Place, CellTile] = {}
        self.tiles = [[self._tile(r, c) for c in range(2)] for r in range(2)]
        self._thirds: dict[bool, Third] = {}  # By whether it is a row. Built when first needed.
        self._shape = 2, 2
        self._called: dict[Place, CountField] = {}  # Built when first needed.
        self._called_titles: dict[bool, Sentence] = {}
        self.names = [self._name_field(place) for place in range(2)]
        self.swaps = [
            Pill.of_action(
                commands["swap"], "", self.words(msg("positive")), "link", "arrows-down-up"
            ).small()
            for _ in range(2)
        ]
        self.heads = [Sentence(theme.SMALL, align=_Align.AlignHCenter) for _ in range(2)]
        self.corner = Sentence(theme.SMALL, "muted")
        self.row_titles = [Sentence(theme.SMALL, "muted") for _ in range(2)]
        *totals, self.total = (
            Sentence(theme.SMALL, "muted", align=_Align.AlignRight) for _ in range(5)
        )
        self.row_totals, self.column_totals = totals[:2], totals[2:]

        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.TIGHT)
        grid.addWidget(self.corner, 0, 0)
        grid.addWidget(self.total, _TOTALS, _TOTALS)
        for place in range(2):
            grid.addWidget(self.heads[place], 0, place + 1)
            grid.addWidget(self.row_totals[place], place + 1, _TOTALS)
            grid.addWidget(self.column_totals[place], _TOTALS, place + 1)
            grid.setColumnStretch(place + 1, 1)
            grid.setRowStretch(place + 1, 1)
            for across in range(2):
                grid.addWidget(self.tiles[place][across], place + 1, across + 1)
        for place, name in enumerate(self.names):
            self.row_titles[place].setContentsMargins(2, 0, 0, 0)
            grid.addLayout(
                column(None, self.row_titles[place], name, self.swaps[place], None, spacing=0),
                place + 1,
                0,
            )

    def go_to(self, place: Place) -> None:
        is_total = self.session.arrangement.called_at(*place) is not None
        field = self._called[place] if is_total else self._tiles[place].field
        field.setFocus(Qt.FocusReason.TabFocusReason)
        field.selectAll()

    @property
    def called(self) -> list[CountField]:
        return [field for field in self._called.values() if not field.isHidden()]

    def refresh(self) -> None:
        session, words = self.session, self.words
        if session.evaluation.positive is None:
            return  # Qt shows a child before its parent can turn to the other grid.
        view = session.arrangement
        on_rows, on_columns = view.titles
        self._reshape(view)
        about = "≈" * session.evaluation.is_estimated
        self.total.say(words(view.total))
        is_narrow = view.shape[1] > _THIRD  # The columns' title then stands once, in the corner.
        self.corner.say(words(Listing((on_columns, "→"), " ")) if is_narrow else "")
        for place, label in enumerate(view.labels):
            head: Text = label if is_narrow else msg("{axis}: {name}", axis=on_columns, name=label)
            is_positive = view.order[place] == view.positive
            self.swaps[place].setVisible(is_positive and not session.evaluation.against_rest)
            self.heads[place].say(words(head))
            self.row_titles[place].say(words(on_rows))
            self.names[place].show_value(label)
            self.names[place].setReadOnly(session.evaluation.against_rest)
            self.row_totals[place].say(about * view.transposed + words(view.row_total(place)))
            self.column_totals[place].say(
                about * (not view.transposed) + words(view.column_total(place))
            )
        if view.undecided is not None:
            third = self._thirds[view.transposed]
            third.total.say(words(sum(view.undecided)))
        self._show_cells(view)
        if view.called or self._called:
            self._show_called(view)
        self._fit([*view.labels, words(on_rows)], self.total.whole)

    def _show_cells(self, view: Arrangement) -> None:
        evaluation, words = self.session.evaluation, self.words
        own = evaluation.without_estimate.counts if evaluation.is_estimated else None
        estimates = self.session.estimates if evaluation.is_weighted else None
        for place in view.places:
            tile, code, count = self._tiles[place], view.cell_name(*place), view.count(*place)
            text = self._text(view, place)
            if own and code != UNDECIDED_CELL:
                yours = msg("yours: {n}", n=getattr(own, code.lower()))
                text = text._replace(aside=words(yours), is_estimated=True)
            if estimates and estimates.count(*place) != count:
                text, total = text._replace(aside=""), estimates.count(*place)
                if not evaluation.why_no_estimate:
                    in_all = msg("{n} in all", n=total)
                    text = text._replace(aside=words(in_all), short_aside=words(total))
            if text != tile.text:
                actual = view.matrix.labels[view.cell(*place)[0]]
                name = (
                    text.name if text.code else msg("{axis}: {name}", axis=UNDECIDED, name=actual)
                )
                tile.field.setAccessibleName(f"{text.code} {words(name)}".strip())
            tile.code = code
            # Against the rest, a cell is a sum of many, and cannot be typed.
            tile.field.setReadOnly(evaluation.against_rest)
            tile.show_cell(text, "≈" * text.is_estimated + words(count) if view.total else "")

    def _show_called(self, view: Arrangement) -> None:
        """The totals of the predicted classes become fields, with the number checked as their hint."""
        places = _third_places(not view.transposed) if view.called else []
        if places and places[0] not in self._called:
            self._add_called(places, view.transposed)
        for totals, is_predicted in (
            (self.row_totals, view.transposed),
            (self.column_totals, not view.transposed),
        ):
            for total in totals:
                total.setVisible(not (places and is_predicted))
        for is_transposed, title in self._called_titles.items():
            title.setVisible(bool(places) and is_transposed == view.transposed)
        for place, field in self._called.items():
            field.setVisible(place in places)
            if (index := view.called_at(*place)) is not None:
                name = Listing((CALLED_IN_ALL, view.matrix.labels[index]), " ")
                field.setAccessibleName(self.words(name))
                field.setPlaceholderText(self.words(int(view.matrix.column_totals[index])))
                field.show_value(view.typed_text(*place))

    def _add_called(self, places: list[Place], is_transposed: bool) -> None:
        title = self._called_titles[is_transposed] = Sentence(
            theme.SMALL, "muted", lines=1 + is_transposed
        )
        title.say(self.words(CALLED_IN_ALL))
        self._grid.addWidget(title, *((0, _TOTALS) if is_transposed else (_TOTALS, 0)))
        before: QWidget = self.tiles[1][1].field
        for along, place in enumerate(places, 1):
            field = self._called[place] = CountField(self.session, place, self._asked)
            field.setAlignment(_Align.AlignRight)
            field.setToolTip(tooltip(self.words(_ABOUT_CALLED)))
            field.setMaximumWidth(76 if is_transposed else 1000)
            self._grid.addWidget(field, *((along, _TOTALS) if is_transposed else (_TOTALS, along)))
            QWidget.setTabOrder(before, field)
            before = field

    def _text(self, view: Arrangement, place: Place) -> CellText:
        session, words, code = self.session, self.words, view.cell_name(*place)
        shares = session.preferences.shares
        share = view.share(*place, shares) if shares else None
        percent = "" if share is None else words(Figure(share, "percent"))
        meaning = words(CELL_NAMES[code].fill(**raters(session.evaluation)))
        if code == UNDECIDED_CELL or not session.field.has_truth:
            return CellText("", meaning, percent)
        name = words(FULL_CELL_NAMES[code])
        return CellText(code, name, percent or ("" if meaning == name.lower() else meaning))

    def _reshape(self, view: Arrangement) -> None:
        if view.shape == self._shape:
            return
        self._shape = rows, columns = view.shape
        if view.undecided is not None and view.transposed not in self._thirds:
            self._thirds[view.transposed] = self._third(view.transposed)
        for is_row, third in self._thirds.items():
            for part in third.parts:
                part.setVisible((rows if is_row else columns) > _THIRD)
        self._grid.setRowStretch(_THIRD + 1, rows - _THIRD)
        self._grid.setColumnStretch(_THIRD + 1, columns - _THIRD)
        for tile in self._tiles.values():
            tile.setMinimumSize(*(_TILE if view.undecided is None else _CROWDED_TILE))

    def _third(self, is_row: bool) -> Third:
        title = Sentence(theme.SMALL, align=_Align.AlignLeft if is_row else _Align.AlignHCenter)
        title.say(self.words(UNDECIDED))
        total = Sentence(theme.SMALL, "muted", align=_Align.AlignRight)
        third = Third(title, [self._tile(*place) for place in _third_places(is_row)], total)
        for along, part in zip((0, 1, 2, _TOTALS), third.parts, strict=True):
            self._grid.addWidget(part, *((_THIRD + 1, along) if is_row else (along, _THIRD + 1)))
        for before, tile in zip((self.tiles[1][1], third.tiles[0]), third.tiles, strict=True):
            QWidget.setTabOrder(before.field, tile.field)
        return third

    def _fit(self, names: list[str], total: str) -> None:
        advance = QFontMetrics(theme.font(strong=True)).horizontalAdvance
        width = min(max(max(map(advance, names)) + 8, _NAME_WIDTHS[0]), _NAME_WIDTHS[1])
        if self.names[0].width() != width:
            for name in self.names:
                name.setFixedWidth(width)
        if self._grid.columnMinimumWidth(_TOTALS) != (width := min(max(advance(total), 36), 80)):
            self._grid.setColumnMinimumWidth(_TOTALS, width)

    def _tile(self, down: int, across: int) -> CellTile:
        session, colours = self.session, theme.current()
        field = CountField(session, (down, across), self._asked)
        field.focused.connect(lambda: session.look_at(cell=session.arrangement.cell(down, across)))
        ink = colours.main if down == across else colours.mark
        tile = CellTile(field, colours.muted if _THIRD in (down, across) else ink)
        tile.setMinimumSize(*_TILE)
        self._tiles[down, across] = tile
        return tile

    def _name_field(self, place: int) -> NameField:
        def rename(name: str, gesture: object) -> None:
            index = self.session.arrangement.order[place]
            self.session.edit(lambda project: edits.rename_class(project, index, name), gesture)

        return self.name_field(msg("Name of class {n}", n=place + 1), rename)


def _third_places(is_row: bool) -> list[tuple[int, int]]:
    return [(_THIRD, place) if is_row else (place, _THIRD) for place in range(2)]
