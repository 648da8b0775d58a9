"""The figures as they would be with the wrong labels corrected, beside the warning that they need."""

from functools import partial
from itertools import islice

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QWidget

from engine.present.tables import short_name
from engine.project.marks import adopt_corrections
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
        self.adopt = Pill(words(msg("Adopt corrections")), partial(self._adopt, True), "link")
        self.restore = Pill(
            words(msg("Back to the file’s labels")), partial(self._adopt, False), "link"
        )
        self.tiles = [FigureTile("", "mark") for _ in range(_TILES)]
        links = row(self.adopt, self.to_matrix, self.restore, None)
        said = column(self.title, self.warning, links, spacing=0)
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
        if not (review.wrong or review.adopted):
            self.hide()
            return
        metrics = [m for m in session.field.leading(review.measured) if m.id not in _PASSED_OVER]

        def work(progress: Progress) -> Figures:
            _ = review.coverage
            if not review.wrong:
                return []
            _ = review.what_if
            figures = ((metric, *review.figures(metric)) for metric in metrics)
            return list(islice((each for each in figures if each[1:] != (None, None)), _TILES))

        self._lane.start(work, lambda figures: self._show(review, figures))

    def _show(self, review: Review, figures: Figures) -> None:
        words = self._session.words
        adopted = msg("{n} corrected {n:label is|labels are} in use", n=len(review.adopted))
        self.title.say(words(review.title if review.wrong else adopted))
        self.adopt.setVisible(bool(review.wrong))
        self.to_matrix.setVisible(bool(review.wrong))
        self.restore.setVisible(bool(review.adopted))
        self.warning.say(words(review.warning))
        self.to_matrix.setEnabled(bool(review.wrong and review.what_if))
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

    def _adopt(self, is_adopted: bool) -> None:
        self._session.request(partial(adopt_corrections, is_adopted=is_adopted))

    def _put_in_matrix(self) -> None:
        what_if = self._session.results[Review].what_if
        self._session.edit(lambda project: what_if or project)
