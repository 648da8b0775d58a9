"""One rival against the model in view: both matrices, each change, and the rival's own threshold."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu

from engine.present.rule_text import threshold_rule
from engine.project import edits
from engine.studies.compare.baseline import set_baseline
from engine.studies.compare.rival import Rival
from engine.studies.compare.rivals import Rivals
from engine.studies.study import Results
from engine.text import Figure, Text, msg
from engine.text.typed_numbers import parse_threshold
from gui import theme
from gui.commands import Commands
from gui.pages.compare.before_after import BeforeAfter
from gui.pages.compare.section import CompareView
from gui.widgets.controls import Choice, Label, captioned, column, row, tooltip
from gui.widgets.pills import Pill
from gui.work.saving import Saver
from gui.work.session import Session


class RivalView(CompareView):
    """It is about the one rival that the user has chosen."""

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Compare with"))
        self.other = Choice(title, lambda name: session.look_at(rival=name), chip=True)
        self.choosing = captioned(title, self.other)

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Rivals].rivals)

    def rival_in(self, results: Results) -> Rival:
        rivals = {rival.model.model_name: rival for rival in results[Rivals].rivals}
        baselines = (name for name, rival in rivals.items() if rival.is_baseline)
        chosen = self.session.focus.rival
        name = chosen if chosen in rivals else next(baselines, next(iter(rivals)))
        self.other.offer(((key, rival.name) for key, rival in rivals.items()), name)
        return rivals[name]


class TwoModels(RivalView):
    title = msg("Two models")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.baseline = QCheckBox(words(msg("as the baseline")))
        self.baseline.setToolTip(tooltip(words(msg("Judge the model in view against this one."))))
        self.baseline.setAccessibleName(words(msg("Baseline")))
        self.baseline.clicked.connect(self._set_baseline)
        self.rule = Label(muted=True)
        self.threshold = self.field(
            msg("The other model’s threshold"), self._set_threshold, None, 9
        )
        self.flip = Pill(
            words(msg("Flip")),
            self._flip,
            "link",
            "arrows-left-right",
            words(msg("Read the other model’s score the other way round")),
        )
        self.both = BeforeAfter(session, commands)
        controls = row(self.choosing, self.baseline, None, self.rule, self.threshold, self.flip)
        self.setLayout(column(controls, self.both, spacing=theme.TIGHT))

    def show_results(self, results: Results) -> Text:
        rival, words = self.rival_in(results), self.words
        own = rival.model
        for control in (self.rule, self.threshold, self.flip):
            control.setVisible(own.curve is not None)
        if self.session.is_studied:  # An older result would undo what is being typed.
            self.baseline.setChecked(rival.is_baseline)
            if own.curve is not None:
                self.rule.setText(words(threshold_rule(own.curve, "")).strip())
                shown = "" if own.threshold is None else words(Figure(own.threshold_shown, "exact"))
                self.threshold.show_value(shown, keeps_typing=True)
        notes = [*rival.notes, *filter(None, [rival.ranking_sentence]), *rival.tests()]
        changes = rival.changes(self.tables(results), self.session.field)
        self.both.show_pair(rival.pair, changes, notes)
        return rival.answer

    def fill_copies(self, menu: QMenu) -> None:
        self.both.table.fill_menu(menu)

    def _set_threshold(self, text: str, gesture: object) -> None:
        change = partial(
            edits.set_model_threshold, model=self.other.value, threshold=parse_threshold(text)
        )
        self.session.edit(change, gesture)

    def _set_baseline(self, is_baseline: bool) -> None:
        self.session.edit(partial(set_baseline, model=self.other.value if is_baseline else None))

    def _flip(self) -> None:
        self.session.request(partial(edits.flip_model, model=self.other.value))
