"""The cases beside the plot: as dots, or spread along the score."""

from engine.present.dots import captions_of, dot_key, dots_for
from engine.present.explanation import cells_used
from engine.text import msg
from gui import theme
from gui.panel import Panel
from gui.plots.dots import Dots
from gui.plots.spread import SpreadPicture
from gui.widgets.controls import column, row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.session import Session


class CasePicture(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.dots, self.spread = Dots(self.words), SpreadPicture(session)
        self.key = Sentence(theme.SMALL, "muted", lines=2)
        self.switch = Pill("", self._switch, "link")
        self.setLayout(column(self.dots, self.spread, row(self.key, self.switch), spacing=0))
        self.setMinimumWidth(210)

    def refresh(self) -> None:
        session, words, evaluation = self.session, self.words, self.session.evaluation
        counts, has_scores = evaluation.counts, evaluation.curve is not None
        if counts is None:
            return
        can_spread = has_scores or bool(evaluation.binormal_curve and session.field.has_truth)
        is_spread = (
            can_spread
            and (session.focus.picture or ("spread" if has_scores else "dots")) == "spread"
        )
        self.dots.setVisible(not is_spread)
        self.spread.setVisible(is_spread)
        self.switch.setVisible(has_scores or is_spread)
        if is_spread:
            key = msg("These shapes are assumed. Mistakes are orange.")
            if evaluation.band:
                key = msg("Drag either line. Square-root scale.")
            elif evaluation.by_group:
                key = msg("Square-root scale.")
            elif has_scores:
                key = msg("Drag the line. Square-root scale.")
            self.spread.setAccessibleName(words(msg("Score distribution")))
            self.spread.update()
            self.switch.change(words(msg("Dots")))
        else:
            dots = dots_for(evaluation.zones)
            self.dots.show_captioned(dots, captions_of(evaluation), cells_used(session.metric))
            key = dot_key(evaluation.zones, dots, evaluation.positive_label)
            self.switch.change(words(msg("Scores")))
        self.key.say(words(key))

    def _switch(self) -> None:
        self.session.look_at(picture="dots" if self.dots.isHidden() else "spread")
