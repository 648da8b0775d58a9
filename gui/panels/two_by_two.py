"""The 2×2 grid: four fields, the class names and the totals."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from engine.present.explanation import CELL_NAMES
from engine.project import edits
from engine.stats.records import MatrixMetric
from engine.text import Figure, msg
from gui import theme
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Label, OneLine, column, row, scale_font, set_colour
from gui.widgets.fields import LiveField

_CENTRE = Qt.AlignmentFlag.AlignCenter
_LARGE_DIGITS = 9


class Tile(QWidget):
    """One cell. It is lit, with a heavy border, while the selected metric uses it."""

    def __init__(self, field: LiveField, is_correct: bool) -> None:
        super().__init__()
        self.field, self.is_lit = field, False
        self.name, self.share = OneLine(), Label(muted=True)
        self._ink = theme.current().main if is_correct else theme.current().mark
        self._plain_size = field.font().pointSizeF()
        field.setFrame(False)
        field.setAlignment(Qt.AlignmentFlag.AlignRight)
        set_colour(field, QPalette.ColorRole.Base, QColor(0, 0, 0, 0))
        scale_font(field, 1.7, bold=True)
        field.setFixedHeight(field.sizeHint().height())
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        counts = row(self.share, field)
        counts.setStretch(1, 1)
        self.setLayout(column(self.name, counts, margin=6, spacing=0))
        self.setMinimumWidth(110)

    def show_count(self, count: int) -> None:
        text = f"{count:,}"
        self.field.show_value(text)
        font = self.field.font()
        size = self._plain_size * max(1.7 * min(1, _LARGE_DIGITS / len(text)), 0.8)
        if font.pointSizeF() != size:
            font.setPointSizeF(size)
            self.field.setFont(font)

    def light(self, is_lit: bool) -> None:
        if is_lit != self.is_lit:
            self.is_lit = is_lit
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(theme.tint(self._ink, 0.2 if self.is_lit else 0.08))
            edge = theme.tint(self._ink, 1 if self.is_lit else 0.35)
            painter.setPen(QPen(edge, 2.5 if self.is_lit else 1))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 5, 5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.field.setFocus(Qt.FocusReason.MouseFocusReason)


class TwoByTwo(Panel):
    def __init__(self, session: Session, paste: Callable[[int, int, str], object]) -> None:
        super().__init__(session)
        total = self.words(msg("Total"))
        self.row_title, self.column_title = Label(), Label()
        self.heads = [OneLine(), OneLine()]
        self.row_totals, self.column_totals = [Label(), Label()], [Label(), Label()]
        self.total = Label()
        self.tiles = [[self._tile(r, c, paste) for c in range(2)] for r in range(2)]
        self.names = [self._name_field(place) for place in range(2)]
        self.problem = OneLine()
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        grid.addWidget(self.column_title, 0, 1, 1, 2, _CENTRE)
        grid.addWidget(self.row_title, 1, 0)
        grid.addWidget(Label(total, muted=True), 1, 3, _CENTRE)
        grid.addWidget(Label(total, muted=True), 4, 0)
        grid.addWidget(self.total, 4, 3, _CENTRE)
        grid.addWidget(self.problem, 5, 0, 1, 4)
        for place in range(2):
            self.heads[place].setAlignment(_CENTRE)
            grid.addWidget(self.heads[place], 1, place + 1)
            grid.addWidget(self.row_totals[place], place + 2, 3, _CENTRE)
            grid.addWidget(self.column_totals[place], 4, place + 1, _CENTRE)
            grid.setColumnStretch(place + 1, 1)
            grid.setRowStretch(place + 2, 1)
            for across in range(2):
                grid.addWidget(self.tiles[place][across], place + 2, across + 1)
        for place, name in enumerate(self.names):
            grid.addWidget(name, place + 2, 0)
        grid.setColumnMinimumWidth(3, self.fontMetrics().horizontalAdvance("000,000"))
        for title in (self.row_title, self.column_title):
            scale_font(title, bold=True)
        for field in self.findChildren(LiveField):
            field.complained.disconnect(session.said)
            field.complained.connect(self.problem.say)

    def refresh(self) -> None:
        session, words = self.session, self.words
        if session.evaluation.positive is None:
            return  # Qt shows a child before its parent can turn to the other grid.
        view, metric, shares = session.arrangement, session.metric, session.preferences.shares
        # Against the rest, a cell is a sum of many, and cannot be typed.
        is_fixed = session.evaluation.against_rest
        lit = metric.formula.cells() if isinstance(metric, MatrixMetric) and metric.formula else ()
        self.row_title.setText(words(view.titles[0]))
        self.column_title.setText(words(view.titles[1]))
        self.total.setText(words(view.matrix.total))
        for place, label in enumerate(view.labels):
            self.heads[place].say(label)
            self.names[place].show_value(label)
            self.names[place].setReadOnly(is_fixed)
            self.row_totals[place].setText(words(view.row_total(place)))
            self.column_totals[place].setText(words(view.column_total(place)))
            for across, tile in enumerate(self.tiles[place]):
                name = view.cell_name(place, across)
                title = f"{name}  {words(CELL_NAMES[name])}"
                tile.name.say(title)
                tile.field.setAccessibleName(title)
                tile.field.setReadOnly(is_fixed)
                tile.show_count(view.count(place, across))
                tile.light(name in lit)
                share = view.share(place, across, shares) if shares else None
                tile.share.setText("" if share is None else words(Figure(share, "percent")))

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

        field = self.field(msg("Name of class {n}", n=place + 1), rename, characters=12)
        field.setStatusTip(self.words(msg("Type to rename the class.")))
        return field
