"""The 2×2 grid: four fields, the class names and the totals."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.present.explanation import CELL_NAMES, cells_used
from engine.present.layout import UNDECIDED, UNDECIDED_CELL, Arrangement
from engine.present.raters import raters
from engine.project import edits
from engine.text import Figure, Listing, Text, msg
from gui import theme
from gui.panel import Panel
from gui.widgets.controls import column
from gui.widgets.fields import LiveField
from gui.widgets.sentence import Sentence
from gui.work.session import Session

_Align = Qt.AlignmentFlag
_INSET = 10
_NAME_WIDTHS = 70, 100
_THIRD = 2
_TILE, _CROWDED_TILE = (110, 58), (76, 50)
_TOTALS = 4  # The row and the column of the layout. The one before is for undecided cases.


class CellTile(QWidget):
    """Shows one cell. It has a border while the selected metric uses it."""

    def __init__(self, field: LiveField, ink: str) -> None:
        super().__init__()
        self.field, self.code, self.meaning, self.share, self.is_lit = field, "", "", "", False
        self._ink = ink
        self._meaning = Sentence(theme.SMALL, "muted")
        self._meaning.setParent(self)
        field.setParent(self)
        field.setFrame(False)
        field.setAlignment(_Align.AlignRight)
        field.textChanged.connect(self._fit)
        self.setMinimumSize(*_TILE)
        self.setCursor(Qt.CursorShape.IBeamCursor)

    def show_cell(self, code: str, meaning: str, count: int, share: str, is_lit: bool) -> None:
        self.field.show_value(f"{count:,}")
        if (code, meaning, share, is_lit) != (self.code, self.meaning, self.share, self.is_lit):
            self.code, self.meaning, self.share, self.is_lit = code, meaning, share, is_lit
            self.field.setAccessibleName(f"{code} {meaning}")
            self._meaning.say(meaning)
            self._fit()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(theme.tint(self._ink, 0.1))
            painter.setPen(QPen(QColor(self._ink), 2) if self.is_lit else Qt.PenStyle.NoPen)
            box = QRectF(self.rect())
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), theme.RADIUS, theme.RADIUS)
            box.adjust(_INSET, 6, 0, -8)
            painter.setPen(QColor(self._ink))
            painter.setFont(theme.font(theme.SMALL, strong=True))
            painter.drawText(box, _Align.AlignTop, "" if self.code == UNDECIDED_CELL else self.code)
            painter.setPen(QColor(theme.current().muted))
            painter.setFont(theme.font(theme.SMALL))
            painter.drawText(box, _Align.AlignBottom, self.share)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.field.setFocus(Qt.FocusReason.MouseFocusReason)

    def _fit(self) -> None:
        """The count is as large as its digits and the tile allow."""
        left = _INSET + (40 if self.share else 0)
        width, field = self.width() - left - _INSET, self.field
        tallest = min(max(theme.FIGURE, self.height() // 3), self.height() - 28)
        size = max(min(tallest, int(width / (0.53 * max(len(field.text()), 1) + 0.2))), 9)
        if field.font().pixelSize() != size:
            field.setFont(theme.font(size, strong=True))
        start = _INSET + (0 if self.code == UNDECIDED_CELL else 22)
        self._meaning.setGeometry(start, 6, self.width() - start - 4, self._meaning.height())
        height = int(1.3 * tallest)
        field.setGeometry(left, self.height() - height - 3, width, height)


class Third(NamedTuple):
    """Holds the column of undecided cases, or their row."""

    title: Sentence
    tiles: list[CellTile]
    total: Sentence

    @property
    def parts(self) -> list[QWidget]:
        return [self.title, *self.tiles, self.total]


class TwoByTwo(Panel):
    def __init__(self, session: Session, paste: Callable[[int, int, str], object]) -> None:
        super().__init__(session)
        self._paste = paste
        self.tiles = [[self._tile(r, c) for c in range(2)] for r in range(2)]
        self._thirds: dict[bool, Third] = {}  # By whether it is a row. Built when first needed.
        self._shape = 2, 2
        self.names = [self._name_field(place) for place in range(2)]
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
                column(None, self.row_titles[place], name, None, spacing=0), place + 1, 0
            )

    def refresh(self) -> None:
        session, words = self.session, self.words
        if session.evaluation.positive is None:
            return  # Qt shows a child before its parent can turn to the other grid.
        view = session.arrangement
        on_rows, on_columns = view.titles
        self._reshape(view)
        self.total.say(words(view.total))
        is_narrow = view.shape[1] > _THIRD  # The columns' title then stands once, in the corner.
        self.corner.say(words(Listing((on_columns, "→"), " ")) if is_narrow else "")
        tiles = {(r, c): self.tiles[r][c] for r in range(2) for c in range(2)}
        for place, label in enumerate(view.labels):
            head: Text = label if is_narrow else msg("{axis}: {name}", axis=on_columns, name=label)
            self.heads[place].say(words(head))
            self.row_titles[place].say(words(on_rows))
            self.names[place].show_value(label)
            self.names[place].setReadOnly(session.evaluation.against_rest)
            self.row_totals[place].say(words(view.row_total(place)))
            self.column_totals[place].say(words(view.column_total(place)))
        if view.undecided is not None:
            third = self._thirds[view.transposed]
            third.total.say(words(sum(view.undecided)))
            tiles |= dict(zip(_third_places(view.transposed), third.tiles, strict=True))
        self._show_cells(view, tiles)
        self._fit([*view.labels, words(on_rows)], self.total.whole)

    def _show_cells(self, view: Arrangement, tiles: dict[tuple[int, int], CellTile]) -> None:
        session, words, shares = self.session, self.words, self.session.preferences.shares
        lit, names = cells_used(session.metric), raters(session.evaluation)
        for place, tile in tiles.items():
            code, share = view.cell_name(*place), view.share(*place, shares) if shares else None
            percent = "" if share is None else words(Figure(share, "percent"))
            meaning = words(CELL_NAMES[code].fill(**names))
            # Against the rest, a cell is a sum of many, and cannot be typed.
            tile.field.setReadOnly(session.evaluation.against_rest)
            tile.show_cell(code, meaning, view.count(*place), percent, code in lit)
            if code == UNDECIDED_CELL:
                label = view.matrix.labels[view.cell(*place)[0]]
                tile.field.setAccessibleName(
                    words(msg("{axis}: {name}", axis=UNDECIDED, name=label))
                )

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
        for tile in self.findChildren(CellTile):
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
        field = self.count_field("", down, across)
        field.paste_block = partial(self._paste, down, across)
        field.focused.connect(lambda: session.look_at(cell=session.arrangement.cell(down, across)))
        ink = colours.main if down == across else colours.mark
        return CellTile(field, colours.muted if _THIRD in (down, across) else ink)

    def _name_field(self, place: int) -> LiveField:
        def rename(name: str, gesture: object) -> None:
            index = self.session.arrangement.order[place]
            self.session.edit(lambda project: edits.rename_class(project, index, name), gesture)

        field = self.field(msg("Name of class {n}", n=place + 1), rename)
        field.setFrame(False)
        field.setFont(theme.font(strong=True))
        field.setToolTip(self.words(msg("Type to rename the class.")))
        return field


def _third_places(is_row: bool) -> list[tuple[int, int]]:
    return [(_THIRD, place) if is_row else (place, _THIRD) for place in range(2)]
