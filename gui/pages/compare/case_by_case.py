"""The cases that only one of two models gets right, and whether either is no worse than a margin."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QMenu

from engine.studies.compare.baseline import Margin
from engine.studies.compare.disagreement import disagreements
from engine.studies.compare.verdicts import calls_answer
from engine.studies.study import Results
from engine.text import Figure, Text, msg
from engine.text.messages import shorten
from engine.text.typed_settings import as_percentage, parse_share
from gui import theme
from gui.commands import Commands
from gui.pages.compare.class_card import ClassCard
from gui.pages.compare.two_models import RivalView
from gui.widgets.controls import Label, column, row
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.widgets.tables import BlockTable
from gui.work.saving import Saver
from gui.work.session import Session, Switched

_FIXED_COLUMN = 1


class CaseByCase(RivalView):
    title = msg("Case by case")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.margin = self.field(msg("Non-inferiority margin"), self._set_margin, None, 5)
        self._margin_title = Label(self.margin.accessibleName(), muted=True)
        self.cards = [ClassCard(words, self._list) for _ in range(2)]
        self.switches = BlockTable(words, msg("Cases fixed and broken"), sortable=False)
        self.switches.clicked.connect(self._list_cell)
        self.fixed = Pill("", partial(self._list, True, None), "link")
        self.broken = Pill("", partial(self._list, False, None), "link")
        self.text = Prose(words, msg("Verdict"))
        layout = column(
            row(self.choosing, None, self._margin_title, self.margin),
            row(*self.cards, spacing=2 * theme.WIDE),
            self.switches,
            row(self.fixed, self.broken, None),
            self.text,
            spacing=theme.GAP,
        )
        layout.setStretch(2, 5)
        layout.setStretch(4, 1)
        self.setLayout(layout)

    def show_results(self, results: Results) -> Text:
        rival, words = self.rival_in(results), self.words
        for part in (self._margin_title, self.margin):
            part.setVisible(rival.model.positive is not None and not rival.model.is_clustered)
        if self.session.is_studied:  # An older result would undo what is being typed.
            margin = "" if rival.margin is None else words(Figure(rival.margin, "typed"))
            self.margin.show_value(margin, keeps_typing=True)
        classes = disagreements(rival.pair)
        for card in self.cards:
            card.setVisible(bool(classes))
        for card, each in zip(self.cards, classes, strict=False):
            card.show_class(each, rival.margin)
        table = rival.switches_table(self.tables(results))
        columns, rows = table.columns, tuple((cells[0], *cells[2:]) for cells in table.rows)
        self.switches.show_table(replace(table, columns=(columns[0], *columns[2:]), rows=rows))
        self.switches.setMaximumHeight(self.switches.whole_height())
        self.switches.setVisible(not classes)
        switches = rival.pair.switches
        for link, model, count in (
            (self.fixed, rival.pair.second, switches.fixed),
            (self.broken, rival.pair.first, switches.broke),
        ):
            text = msg("List the {n} that only {name} gets right")
            link.change(words(text.fill(name=shorten(model.model_title, 14), n=count)))
            link.setVisible(bool(count))
        said = [*rival.notes, *rival.tests()]
        if classes and rival.margin is not None:
            said.insert(0, calls_answer(rival.pair))
        self.text.say([Passage(words.sentences(said))])
        return rival.answer

    def fill_copies(self, menu: QMenu) -> None:
        self.switches.fill_menu(menu)

    def _set_margin(self, text: str, gesture: object) -> None:
        size = parse_share(as_percentage(text, above=0.99)) if text.strip() else None
        self.session.set_study(Margin(size), gesture)

    def _list_cell(self, index: QModelIndex) -> None:
        if index.column() >= _FIXED_COLUMN:
            self._list(index.column() == _FIXED_COLUMN, index.row())

    def _list(self, are_fixed: bool, actual: int | None) -> None:
        self.session.look_at(page="cases", switched=Switched(self.other.value, are_fixed, actual))
