"""Two matrices side by side, with the change in each count."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.present.explanation import CELL_NAMES
from engine.present.layout import UNDECIDED_CELL, Arrangement, Layout
from engine.present.raters import raters
from engine.studies.compare.changes import has_same_totals
from engine.studies.compare.pairs import Pair
from engine.text import Figure, Wording
from gui import theme
from gui.widgets.controls import row

MOST_CLASSES = 10

_Align = Qt.AlignmentFlag
_TITLE, _TILE, _NAMES, _INSET = 24, 44, 64, 8


class SmallMatrix(QWidget):
    def __init__(self, words: Wording) -> None:
        super().__init__()
        self._words, self.title, self._scale = words, "", 1.0
        self.view: Arrangement | None = None
        self.cells: dict[tuple[int, int], tuple[str, str, str]] = {}  # Meaning, change and count.

    def show_matrix(
        self, title: str, view: Arrangement, meanings: dict[str, str], before: Arrangement | None
    ) -> None:
        self.title, self.view, self.cells = title, view, {}
        for place in view.places:
            count = view.count(*place)
            change = count - before.count(*place) if before else 0
            meaning = "" if view.positive is None else meanings[view.cell_name(*place)]
            self.cells[place] = (
                meaning,
                self._words(Figure(change, "amount", signed=True)) * (abs(change) > 1e-9 * count),
                self._words(count),
            )
        self.stretch(self._scale)
        said = (
            " ".join(filter(None, (meaning, count))) for meaning, _, count in self.cells.values()
        )
        self.setAccessibleName(f"{title}: {', '.join(said)}")
        self.update()

    def stretch(self, scale: float) -> None:
        self._scale = scale
        if view := self.view:
            rows = view.shape[0]
            usual = _TILE if view.positive is not None else max(130 // rows, 15)
            self.setFixedHeight(_TITLE + rows * round(scale * usual))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (view := self.view) is None:
            return
        (rows, columns), colours = view.shape, theme.current()
        left = _NAMES * (view.positive is None)
        width, height = (self.width() - left) / columns, (self.height() - _TITLE) / rows
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _write(
                painter,
                QRectF(0, 0, self.width(), _TITLE),
                self.title,
                theme.BODY,
                True,
                colours.ink,
            )
            for down, label in enumerate(view.labels if left else ()):
                box = QRectF(0, _TITLE + down * height, left - 2, height)
                _write(painter, box, label, 11, False, colours.muted)
            for (down, across), texts in self.cells.items():
                box = QRectF(left + across * width, _TITLE + down * height, width - 2, height - 2)
                ink = colours.main if down == across else colours.mark
                is_undecided = (
                    view.positive is not None and view.cell_name(down, across) == UNDECIDED_CELL
                )
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(
                    theme.tint(
                        colours.muted if is_undecided else ink,
                        0.1 if texts[2] != "0" or not left else 0.02,
                    )
                )
                radius = 2 if left else theme.RADIUS
                painter.drawRoundedRect(box, radius, radius)
                if left:
                    _write(
                        painter, box, texts[2], 11, bool(texts[1]), colours.ink, _Align.AlignHCenter
                    )
                else:
                    _write_cell(painter, box.adjusted(_INSET, 0, -_INSET, 0), *texts)


class SideBySide(QWidget):
    def __init__(self, words: Wording) -> None:
        super().__init__()
        self._words = words
        self.before, self.after = SmallMatrix(words), SmallMatrix(words)
        self.setLayout(row(self.before, self.after, spacing=2 * theme.WIDE))

    def show_pair(self, pair: Pair, layout: Layout) -> None:
        words, both = self._words, (pair.first, pair.second)
        self.setVisible(max(each.matrix.size for each in both) <= MOST_CLASSES)
        if self.isHidden():
            return
        before, after = (
            Arrangement.of(e.matrix, e.positive, layout, undecided=e.undecided) for e in both
        )
        meanings = {
            code: words(name.fill(**raters(pair.second))) for code, name in CELL_NAMES.items()
        }
        is_alike = before.shape == after.shape and has_same_totals(pair)
        self.before.show_matrix(words(pair.names[0]), before, meanings, None)
        self.after.show_matrix(words(pair.names[1]), after, meanings, before if is_alike else None)


def _write_cell(painter: QPainter, box: QRectF, meaning: str, change: str, count: str) -> None:
    colours, right = theme.current(), _Align.AlignRight
    box.adjust(0, 0, -_write(painter, box, count, theme.HEADLINE, True, colours.ink, right) - 6, 0)
    if change:
        upper, lower = (
            box.adjusted(0, 3, 0, -box.height() / 2),
            box.adjusted(0, box.height() / 2, 0, -3),
        )
        _write(painter, upper, meaning, theme.SMALL, False, colours.muted)
        _write(painter, lower, change, theme.SMALL, True, colours.muted)
    else:
        _write(painter, box, meaning, theme.SMALL, False, colours.muted)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: int,
    is_strong: bool,
    colour: str,
    side: Qt.AlignmentFlag = _Align.AlignLeft,
) -> int:
    """Returns the width that the text took."""
    painter.setFont(theme.font(size, is_strong))
    painter.setPen(QColor(colour))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, side | _Align.AlignVCenter, text)
    return painter.fontMetrics().horizontalAdvance(text)
