"""Where each class's cases went, and what the undecided ones do to the figures."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.present.blocks import Table
from engine.present.explanation import CELL_NAMES
from engine.present.layout import UNDECIDED_CELL
from engine.present.raters import raters
from engine.studies.summary.undecided import UndecidedCases
from engine.text import Figure, Text, msg
from engine.text.figures import format_count
from engine.text.messages import shorten
from gui import theme
from gui.panel import Panel
from gui.widgets.controls import column
from gui.widgets.sentence import Sentence
from gui.widgets.tables import BlockTable
from gui.work.session import Session

_TITLE, _BAR, _PITCH = 20, 28, 52


class OutcomeBars(QWidget):
    """Holds a bar for each actual class: right, undecided and wrong, in that order."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._words = session, session.words

    def bars(self) -> list[tuple[str, list[tuple[str, int]]]]:
        """Returns each one's title, and the name and the cases of its three parts."""
        evaluation, words = self._session.evaluation, self._words
        z = evaluation.zones
        if evaluation.positive is None:
            names: list[Text] = [
                msg("called rightly"),
                CELL_NAMES[UNDECIDED_CELL],
                msg("called wrongly"),
            ]
            parts = zip(map(words, names), (z.tp, z.undecided, z.fn), strict=True)
            return [(words(msg("{n} {n:case|cases}", n=z.positives)), list(parts))]
        named = {code: words(name.fill(**raters(evaluation))) for code, name in CELL_NAMES.items()}
        sides = (
            (
                evaluation.positive_label,
                {"TP": z.tp, UNDECIDED_CELL: z.undecided_positives, "FN": z.fn},
            ),
            (
                evaluation.negative_label,
                {"TN": z.tn, UNDECIDED_CELL: z.undecided_negatives, "FP": z.fp},
            ),
        )
        return [
            (
                words(msg("{n} “{name}”", n=sum(cells.values()), name=shorten(label, 24))),
                [(named[code], cases) for code, cases in cells.items()],
            )
            for label, cells in sides
        ]

    def follow(self) -> None:
        self.setFixedHeight(len(self.bars()) * _PITCH)
        texts = (
            f"{title}: {', '.join(f'{name} {format_count(cases)}' for name, cases in parts)}"
            for title, parts in self.bars()
        )
        self.setAccessibleName(". ".join(texts))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (title, parts) in enumerate(self.bars()):
                painter.setClipping(False)
                painter.setPen(QColor(theme.current().ink))
                painter.setFont(theme.font(theme.SMALL, strong=True))
                top = QRectF(0, place * _PITCH, self.width(), _TITLE)
                painter.drawText(top, Qt.AlignmentFlag.AlignVCenter, title)
                self._paint_bar(painter, QRectF(0, top.bottom(), self.width(), _BAR), parts)

    def _paint_bar(self, painter: QPainter, box: QRectF, parts: list[tuple[str, int]]) -> None:
        colours, outline = theme.current(), QPainterPath()
        outline.addRoundedRect(box, theme.RADIUS, theme.RADIUS)
        painter.setClipPath(outline)
        painter.setFont(theme.font(theme.SMALL))
        total, left = sum(cases for _, cases in parts), 0.0
        shades = (colours.main, 0.3), (colours.muted, 0.25), (colours.mark, 0.45)
        for (name, cases), shade in zip(parts, shades, strict=True):
            if not cases:
                continue
            part = QRectF(left, box.top(), box.width() * cases / total, box.height())
            painter.fillRect(part.adjusted(0, 0, -min(2, part.width() / 2), 0), theme.tint(*shade))
            share = self._words(Figure(cases / total, "percent"))
            texts = (
                f"{name} {format_count(cases)} ({share})",
                f"{name} {format_count(cases)}",
                f"{format_count(cases)}",
            )
            fitting = (
                t for t in texts if painter.fontMetrics().horizontalAdvance(t) < part.width() - 8
            )
            painter.drawText(part, Qt.AlignmentFlag.AlignCenter, next(fitting, ""))
            left = part.right()


class UndecidedView(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bars = OutcomeBars(session)
        self.ways, self.zones = (
            BlockTable(self.words, name, False, session.for_copying)
            for name in (
                msg("Three ways to count the undecided cases"),
                msg("The likelihood ratio of each result"),
            )
        )
        self.note = Sentence(theme.SMALL, "muted")
        layout = column(self.bars, self.ways, self.zones, self.note, None, spacing=theme.GAP)
        for table in (self.ways, self.zones):
            layout.setStretchFactor(table, 100)  # Up to its whole height, before any space is left.
        self.setLayout(layout)

    def refresh(self) -> None:
        session, evaluation = self.session, self.session.evaluation
        study, tables = session.results[UndecidedCases], session.tables
        has_ratios = evaluation.counts is not None and session.field.has_truth
        self.bars.follow()
        _show(self.ways, study.three_ways(tables))
        self.zones.setVisible(has_ratios)
        if has_ratios:
            _show(self.zones, study.zones_table(tables))
        self.note.say(self.words.sentences(study.ratio_notes if has_ratios else ()))
        self.note.setVisible(bool(self.note.whole))


def _show(view: BlockTable, table: Table) -> None:
    view.show_table(table)
    view.setMaximumHeight(view.whole_height())
