"""One rival against the model in view: the verdict, its own threshold, and the cases it changes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox

from engine.present.rule_text import threshold_rule
from engine.present.tables import Tables
from engine.project import edits
from engine.studies.compare.baseline import Margin, set_baseline
from engine.studies.compare.disagreement import disagreements
from engine.studies.compare.rival import Rival
from engine.studies.compare.rivals import Rivals
from engine.studies.compare.verdicts import calls_answer
from engine.studies.study import Results
from engine.text import Figure, Text, msg
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_threshold
from engine.text.typed_settings import as_percentage, parse_share
from gui import theme
from gui.commands import Commands
from gui.pages.compare.class_card import ClassCard
from gui.pages.compare.section import CompareView
from gui.widgets.controls import Choice, Label, captioned, column, row, tooltip
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.widgets.tables import BlockTable
from gui.work.saving import Saver
from gui.work.session import Session, Switched

_FIXED_COLUMN, _SWITCHES_HEIGHT = 1, 330


class TwoModels(CompareView):
    title = msg("Two models")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.other = Choice(words(msg("Compare with")), lambda _: session.changed.emit(), chip=True)
        self.baseline = QCheckBox(words(msg("Baseline")))
        self.baseline.setToolTip(tooltip(words(msg("Judge the model in view against this one."))))
        self.baseline.setAccessibleName(self.baseline.text())
        self.baseline.clicked.connect(self._set_baseline)
        self.rule = Label(muted=True)
        self.threshold = self.field(msg("The rival’s threshold"), self._set_threshold, None, 9)
        self.flip = Pill(
            words(msg("Flip")),
            self._flip,
            "link",
            "arrows-left-right",
            words(msg("Read the rival’s score the other way round")),
        )
        self.margin = self.field(msg("Non-inferiority margin"), self._set_margin, None, 5)
        self._margin_title = Label(self.margin.accessibleName(), muted=True)
        self.switches = BlockTable(words, msg("Cases fixed and broken"), sortable=False)
        self.switches.clicked.connect(self._list_cell)
        self.fixed = Pill("", partial(self._list, True, None), "link")
        self.broken = Pill("", partial(self._list, False, None), "link")
        self.text = Prose(words, msg("Verdict"))
        controls = row(
            captioned(self.other.accessibleName(), self.other),
            self.baseline,
            self.rule,
            self.threshold,
            self.flip,
            None,
            self._margin_title,
            self.margin,
        )
        self.cards = [ClassCard(words, self._list) for _ in range(2)]
        self._main = column(self.table, spacing=theme.GAP)
        self._side = column(self.switches, row(self.fixed, None), row(self.broken, None), spacing=0)
        self._side.addWidget(self.text, 1)
        self._side.addStretch()
        self._main.setStretch(0, 3)
        evidence = row(self._main, self._side, spacing=theme.WIDE)
        evidence.setStretch(0, 64)
        evidence.setStretch(1, 36)
        layout = column(
            controls, row(*self.cards, spacing=2 * theme.WIDE), evidence, spacing=theme.GAP
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._rival: Rival

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Rivals].rivals)

    def show_results(self, results: Results) -> Text:
        words, tables = self.words, self.tables(results)
        rivals = {rival.model.model_name: rival for rival in results[Rivals].rivals}
        name = self.other.value if self.other.value in rivals else next(iter(rivals))
        self.other.offer(((key, rival.name) for key, rival in rivals.items()), name)
        self._rival = rival = rivals[name]
        own = rival.model
        for control in (self.rule, self.threshold, self.flip):
            control.setVisible(own.curve is not None)
        for part in (self._margin_title, self.margin):
            part.setVisible(own.positive is not None and not own.is_clustered)
        if self.session.is_studied:  # An older result would undo what is being typed.
            self._show_settings(rival)
        self.table.show_table(rival.table(tables, self.session.field))
        self._show_classes(rival, tables)
        switches = rival.pair.switches
        for link, model, count in (
            (self.fixed, rival.pair.second, switches.fixed),
            (self.broken, rival.pair.first, switches.broke),
        ):
            text = msg(
                "Only {name} is right: list {n}", name=shorten(model.model_title, 14), n=count
            )
            link.change(words(text))
            link.setEnabled(bool(count))
        said = rival.sentences()
        if own.positive is not None:  # The cards have the evidence on the calls.
            said = [*rival.notes, *filter(None, [rival.ranking_sentence]), *rival.tests()]
            if rival.margin is not None:
                said.insert(0, calls_answer(rival.pair))
        self.text.say([Passage(words.sentences(said))])
        return rival.answer

    def _show_classes(self, rival: Rival, tables: Tables) -> None:
        classes = disagreements(rival.pair)
        for card in self.cards:
            card.setVisible(bool(classes))
        for card, each in zip(self.cards, classes, strict=False):
            card.show_class(each, rival.margin)
        self.switches.setVisible(not classes)
        # The table of many classes fills the side, and leaves the verdict no room there.
        place = self._side if classes else self._main
        if place.indexOf(self.text) < 0:
            place.insertWidget(3 if classes else 1, self.text, 1)
        table = rival.switches_table(tables)
        self.switches.show_table(
            replace(
                table,
                columns=(table.columns[0], *table.columns[2:]),
                rows=tuple((cells[0], *cells[2:]) for cells in table.rows),
            )
        )
        self.switches.setFixedHeight(min(self.switches.whole_height(), _SWITCHES_HEIGHT))

    def _show_settings(self, rival: Rival) -> None:
        own, words = rival.model, self.words
        self.baseline.setChecked(rival.is_baseline)
        if own.curve is not None:
            self.rule.setText(words(threshold_rule(own.curve, "")).strip())
            self.threshold.show_value(
                "" if own.threshold is None else words(Figure(own.threshold_shown, "exact")),
                keeps_typing=True,
            )
        self.margin.show_value(
            "" if rival.margin is None else words(Figure(rival.margin, "typed")), keeps_typing=True
        )

    def _set_threshold(self, text: str, gesture: object) -> None:
        change = partial(
            edits.set_model_threshold, model=self.other.value, threshold=parse_threshold(text)
        )
        self.session.edit(change, gesture)

    def _set_margin(self, text: str, gesture: object) -> None:
        size = parse_share(as_percentage(text, above=0.99)) if text.strip() else None
        self.session.set_study(Margin(size), gesture)

    def _set_baseline(self, is_baseline: bool) -> None:
        self.session.edit(partial(set_baseline, model=self.other.value if is_baseline else None))

    def _flip(self) -> None:
        self.session.request(partial(edits.flip_model, model=self.other.value))

    def _list_cell(self, index: QModelIndex) -> None:
        if index.column() >= _FIXED_COLUMN:
            self._list(index.column() == _FIXED_COLUMN, index.row())

    def _list(self, are_fixed: bool, actual: int | None) -> None:
        self.session.look_at(page="cases", switched=Switched(self.other.value, are_fixed, actual))
