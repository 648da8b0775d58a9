"""The figures as they would be with the wrong labels corrected, beside the warning that they need."""

from itertools import islice

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QWidget

from engine.present.tables import short_name
from engine.stats.metrics.records import Metric
from engine.studies.cases.review import Review
from engine.system.progress import Progress
from engine.text import Figure, msg
from gui import theme
from gui.widgets.controls import column, row
from gui.widgets.figure_tile import FigureTile
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.session import Session
from gui.worker import Lane

_TILES = 3
# They say what a neighbour does, or nothing of the labels.
_PASSED_OVER = ("error_rate", "prevalence", "alert_rate", "undecided_rate")

Figures = list[tuple[Metric, float | None, float | None]]


class Corrections(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane, words = session, Lane(self), session.words
        self._asked: object = None
        self.title = Sentence(tone="mark", strong=True)
        self.warning = Sentence(theme.SMALL, "ink", lines=2.4)
        self.to_matrix = Pill(words(msg("Show in the matrix")), self._put_in_matrix, "link")
        self.tiles = [FigureTile("", "mark") for _ in range(_TILES)]
        said = column(row(self.title, self.to_matrix), self.warning, spacing=0)
        self.setLayout(row(said, *self.tiles))
        self.hide()

    def follow(self) -> None:
        session = self._session
        review = session.results[Review]
        if (review, session.preferences) == self._asked:
            return
        self._asked = review, session.preferences
        self._lane.cancel()
        self.to_matrix.setEnabled(False)
        if not review.wrong:
            self.hide()
            return
        metrics = [m for m in session.field.leading(review.measured) if m.id not in _PASSED_OVER]

        def work(progress: Progress) -> Figures:
            _ = review.coverage, review.what_if
            figures = ((metric, *review.figures(metric)) for metric in metrics)
            return list(islice((each for each in figures if each[1:] != (None, None)), _TILES))

        self._lane.start(work, lambda figures: self._show(review, figures))

    def _show(self, review: Review, figures: Figures) -> None:
        words = self._session.words
        self.title.say(words(review.title))
        self.warning.say(words(review.warning))
        self.to_matrix.setEnabled(review.what_if is not None)
        width_of = QFontMetrics(theme.font(theme.SMALL)).horizontalAdvance
        for place, tile in enumerate(self.tiles):
            tile.setVisible(place < len(figures))
        for tile, (metric, before, after) in zip(self.tiles, figures, strict=False):
            tile.name.say(words(short_name(review.measured, metric)))
            was = msg("measured {value}", value=Figure(before, metric.scale))
            tile.say(words(Figure(after, metric.scale)), words(was))
            widest = max(map(width_of, (tile.name.whole, tile.remark.whole)))
            tile.setFixedWidth(min(max(widest + 20, 112), 160))
        self.show()

    def _put_in_matrix(self) -> None:
        what_if = self._session.results[Review].what_if
        self._session.edit(lambda project: what_if or project)
