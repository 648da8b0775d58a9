"""Asks for the two floors that set a grey zone, and shows what they would give."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from engine.present.filter_text import cases_of
from engine.present.rule_text import grey_zone_text
from engine.present.tables import Tables
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.rule import Floors
from engine.project.subject import View
from engine.stats.metrics.undecided import UNDECIDED_RATE
from engine.studies.study import Results
from engine.studies.summary.undecided import UndecidedCases
from engine.text import Figure, Message, msg
from engine.text.errors import InputError
from engine.text.typed_settings import as_percentage, parse_share
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.dialogs.safeguards import may_replace_threshold
from gui.widgets.controls import Choice, Label, column, set_colour
from gui.widgets.progress import ProgressStrip
from gui.widgets.tables import BlockTable
from gui.work.session import Session
from gui.worker import Lane

_USUAL = Floors(0.95, 0.95)
_HINT = msg(
    "Cases whose score lies between two thresholds are left undecided. Here they count as right, so a recall of 95% means that at most 5% of the positives are called negative. Afterwards you can drag or type either end."
)


class GreyZoneDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session.words, msg("Grey zone"))
        words, self._session, self._lane = self.words, session, Lane(self)
        band = session.evaluation.band
        floors = band.fit.goal if band and band.fit else _USUAL
        self.recall, self.specificity = (
            QLineEdit(words(Figure(floor, "typed")))
            for floor in (floors.recall, floors.specificity)
        )
        self.assured = QCheckBox(words(msg("Leave a safety margin")))
        self.assured.setChecked(floors.assured)
        self.cases = Choice(words(msg("Choose the threshold on")), lambda _: self._preview(), 30)
        views = self._views()
        self.cases.offer(
            ((v, words(cases_of(msg("“{word}”", word=v.dataset), v.slice))) for v in views),
            views[0],
        )
        form = QFormLayout()
        form.addRow(words(msg("To rule out: recall of at least")), self.recall)
        form.addRow(words(msg("To rule in: specificity of at least")), self.specificity)
        form.addRow(self.cases.accessibleName(), self.cases)
        form.setRowVisible(self.cases, len(views) > 1)
        self.zone, self.problem = Label(wrap=True), Label(wrap=True)
        self.outcome = BlockTable(words, msg("Three ways to count the undecided cases"), False)
        self.zone.setFont(theme.font(theme.TITLE, strong=True))
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        self.add_buttons(msg("Use this grey zone"), CANCEL)
        hint = Label(words(_HINT), muted=True, wrap=True)
        strip = ProgressStrip(words, session.editing, self._lane)
        parts = hint, form, self.assured, self.zone, self.outcome, self.problem
        self.setLayout(
            column(*parts, None, strip, self.buttons, margin=theme.WIDE, spacing=theme.GAP)
        )
        self.setMinimumSize(580, 430)
        for changed in (
            self.recall.textChanged,
            self.specificity.textChanged,
            self.assured.toggled,
        ):
            changed.connect(lambda: self._preview())
        self.recall.selectAll()
        self._preview()

    def accept(self) -> None:
        if (change := self._change()) is None:
            return
        is_elsewhere = self.cases.value != self._session.project.view
        if is_elsewhere or may_replace_threshold(self, self._session):
            self._session.request(change, done=partial(Dialog.accept, self), failed=self._complain)
        else:
            self.reject()

    def reject(self) -> None:
        self._session.editing.cancel()
        super().reject()

    def _views(self) -> list[View]:
        """Returns the cases in view, and each other data set as it was left."""
        project = self._session.project
        view = edits.view_of(project)
        others = (
            View(other.dataset, view.model, other.slice)
            for other in project.other_views
            if view.model in project.dataset_named(other.dataset).cases.model_names
        )
        return [view, *others]

    def _change(self) -> Callable[[Project], Project] | None:
        """Returns None, with the reason shown, unless both floors can be read."""
        try:
            recall, specificity = (
                parse_share(as_percentage(field.text(), above=1))
                for field in (self.recall, self.specificity)
            )
        except InputError as error:
            self._complain(error.message)
            return None
        floors, on = Floors(recall, specificity, self.assured.isChecked()), self.cases.value
        return partial(edits.fit_grey_zone, floors=floors, on=(on.dataset, on.slice))

    def _preview(self) -> None:
        self._lane.cancel()
        project = self._session.project
        if change := self._change():
            self._lane.start(
                lambda _: Evaluation(change(project)).prepared(),
                self._show,
                msg("Calculating…"),
                self._complain,
            )

    def _show(self, evaluation: Evaluation) -> None:
        assert evaluation.band
        words, band = self.words, evaluation.band
        self.problem.clear()
        if band.low == band.high:
            zone = msg(
                "A single threshold of {threshold} meets both goals.",
                threshold=Figure(band.low, "exact"),
            )
        else:
            zone = msg(
                "{share} of the cases would be undecided, with {zone}.",
                share=Figure(evaluation.estimate(UNDECIDED_RATE).value, "answered"),
                zone=grey_zone_text(band),
            )
        self.zone.setText(words(zone))
        study = Results(evaluation, [UndecidedCases])[UndecidedCases]
        self.outcome.show_table(study.three_ways(Tables(evaluation, words)))
        self.outcome.setFixedHeight(self.outcome.whole_height())
        self.outcome.show()

    def _complain(self, problem: Message) -> None:
        self.zone.clear()
        self.outcome.hide()
        self.problem.setText(self.words(problem))
