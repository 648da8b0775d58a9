"""The 2×2 grid: four fields, the class names and the totals."""

from collections.abc import Callable
from functools import partial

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
from engine.present.raters import raters
from engine.project import edits
from engine.text import Figure, msg
from gui import theme
from gui.panel import Panel
from gui.session import Session
from gui.widgets.controls import column
from gui.widgets.fields import LiveField
from gui.widgets.sentence import Sentence

_Align = Qt.AlignmentFlag
_INSET = 10
_NAME_WIDTHS = 70, 100


class Tile(QWidget):
    """One cell. It has a border while the selected metric uses it."""

    def __init__(self, field: LiveField, is_correct: bool) -> None:
        super().__init__()
        self.field, self.code, self.meaning, self.share, self.is_lit = field, "", "", "", False
        self._ink = theme.current().main if is_correct else theme.current().mark
        self._meaning = Sentence(theme.SMALL, "muted")
        self._meaning.setParent(self)
        field.setParent(self)
        field.setFrame(False)
        field.setAlignment(_Align.AlignRight)
        field.textChanged.connect(self._fit)
        self.setMinimumSize(110, 58)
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
            painter.drawText(box, _Align.AlignTop, self.code)
            painter.setPen(QColor(theme.current().muted))
            painter.setFont(theme.font(theme.SMALL))
            painter.drawText(box, _Align.AlignBottom, self.share)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.field.setFocus(Qt.FocusReason.MouseFocusReason)

    def _fit(self) -> None:
        """The count is as large as its digits and the tile allow."""
        left = _INSET + (40 if self.share else 0)
        width, field = self.width() - left - _INSET, self.field
        tallest = min(max(theme.FIGURE, self.height() // 3), self.height() - 32)
        size = max(min(tallest, int(width / (0.53 * max(len(field.text()), 1) + 0.2))), 9)
        if field.font().pixelSize() != size:
            field.setFont(theme.font(size, strong=True))
        self._meaning.setGeometry(
            _INSET + 22, 6, self.width() - _INSET - 26, self._meaning.height()
        )
        height = int(1.3 * tallest)
        field.setGeometry(left, self.height() - height - 3, width, height)


class TwoByTwo(Panel):
    def __init__(self, session: Session, paste: Callable[[int, int, str], object]) -> None:
        super().__init__(session)
        self.tiles = [[self._tile(r, c, paste) for c in range(2)] for r in range(2)]
        self.names = [self._name_field(place) for place in range(2)]
        self.heads = [Sentence(theme.SMALL, align=_Align.AlignHCenter) for _ in range(2)]
        self.row_titles = [Sentence(theme.SMALL, "muted") for _ in range(2)]
        *totals, self.total = (
            Sentence(theme.SMALL, "muted", align=_Align.AlignRight) for _ in range(5)
        )
        self.row_totals, self.column_totals = totals[:2], totals[2:]

        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.TIGHT)
        grid.addWidget(self.total, 3, 3)
        for place in range(2):
            grid.addWidget(self.heads[place], 0, place + 1)
            grid.addWidget(self.row_totals[place], place + 1, 3)
            grid.addWidget(self.column_totals[place], 3, place + 1)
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
        view, shares, lit = (
            session.arrangement,
            session.preferences.shares,
            cells_used(session.metric),
        )
        # Against the rest, a cell is a sum of many, and cannot be typed.
        is_fixed = session.evaluation.against_rest
        on_rows, on_columns = view.titles
        self.total.say(words(view.matrix.total))
        for place, label in enumerate(view.labels):
            self.heads[place].say(words(msg("{axis}: {name}", axis=on_columns, name=label)))
            self.row_titles[place].say(words(on_rows))
            self.names[place].show_value(label)
            self.names[place].setReadOnly(is_fixed)
            self.row_totals[place].say(words(view.row_total(place)))
            self.column_totals[place].say(words(view.column_total(place)))
            for across, tile in enumerate(self.tiles[place]):
                code = view.cell_name(place, across)
                share = view.share(place, across, shares) if shares else None
                percent = "" if share is None else words(Figure(share, "percent"))
                tile.field.setReadOnly(is_fixed)
                tile.show_cell(
                    code,
                    words(CELL_NAMES[code].fill(**raters(session.evaluation))),
                    view.count(place, across),
                    percent,
                    code in lit,
                )
        self._fit([*view.labels, words(on_rows)], self.total.whole)

    def _fit(self, names: list[str], total: str) -> None:
        advance = QFontMetrics(theme.font(strong=True)).horizontalAdvance
        width = min(max(max(map(advance, names)) + 8, _NAME_WIDTHS[0]), _NAME_WIDTHS[1])
        if self.names[0].width() != width:
            for name in self.names:
                name.setFixedWidth(width)
        if self._grid.columnMinimumWidth(3) != (width := min(max(advance(total), 36), 80)):
            self._grid.setColumnMinimumWidth(3, width)

    def _tile(self, down: int, across: int, paste: Callable[[int, int, str], object]) -> Tile:
        session = self.session
        field = self.count_field("", down, across)
        field.paste_block = partial(paste, down, across)
        field.focused.connect(lambda: session.look_at(cell=session.arrangement.cell(down, across)))
        return Tile(field, down == across)

    def _name_field(self, place: int) -> LiveField:
        def rename(name: str, gesture: object) -> None:
            index = self.session.arrangement.order[place]
            self.session.edit(lambda project: edits.rename_class(project, index, name), gesture)

        field = self.field(msg("Name of class {n}", n=place + 1), rename)
        field.setFrame(False)
        field.setFont(theme.font(strong=True))
        field.setToolTip(self.words(msg("Type to rename the class.")))
        return field
