"""Rival models on the same cases, and pinned matrices, one comparison at a time."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSplitter

from engine.present.blocks import Table
from engine.present.tables import Tables
from engine.project import edits
from engine.studies.pins import Pins
from engine.studies.rivals import Rivals
from engine.text import msg
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Choice, add_item, button, column, menu_button, row
from gui.widgets.prose import Passage, Prose
from gui.widgets.tables import BlockTable


class ComparisonsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, waits_for_studies=True)
        words = self.words
        self.other = Choice(words(msg("Compare with")), lambda _: self.refresh(), 16)
        self.unpin = button(words(msg("Unpin")), self._unpin)
        self.rivals = menu_button(words(msg("Rival models")), self._fill_rivals)
        self.text = Prose(words, msg("Verdict"))
        self.table = BlockTable(
            words, msg("Compare"), sortable=False, for_copying=session.for_copying
        )
        sides = QSplitter(childrenCollapsible=False)
        sides.addWidget(self.text)
        sides.addWidget(self.table)
        sides.setSizes([175, 555])
        controls = row(self.rivals, self.other, self.unpin, None, margin=4)
        self.setLayout(column(controls, sides, spacing=0))
        sides.setSizePolicy(self.table.sizePolicy())

    def refresh(self) -> None:
        session, words = self.session, self.words
        rivals = session.finished[Rivals].rivals if session.finished else ()
        options = [(("rival", place), rival.name) for place, rival in enumerate(rivals)]
        options += [
            (("pin", place), words(msg("Pinned: {name}", name=pinned.title())))
            for place, pinned in enumerate(session.results[Pins].pinned)
        ]
        keys = [key for key, _ in options] or [("", 0)]
        kind, place = self.other.value if self.other.value in keys else keys[0]
        self.other.offer(options, (kind, place))
        self.other.setVisible(bool(options))
        self.unpin.setVisible(kind == "pin")
        self.rivals.setEnabled(session.evaluation.record is not None)
        self.table.setVisible(bool(kind))
        if kind == "pin":
            pinned = session.results[Pins].pinned[place]
            self.text.say([*map(Passage, pinned.sentences())])
            self.table.show_table(pinned.table(session.tables))
        elif kind == "rival":
            self._show_rival(place)
        else:
            hint = msg(
                "Under Rival models, choose another model’s column in the same file. To compare with another file, pin this matrix and then add that file to the project."
            )
            self.text.say([Passage(hint, "muted")])
            self.table.show_table(Table((), ()))

    def _show_rival(self, place: int) -> None:
        finished = self.session.finished
        assert finished
        rival = finished[Rivals].rivals[place]
        is_fresh = self.session.is_studied
        self.text.say(Passage(text, "plain" if is_fresh else "muted") for text in rival.sentences())
        self.table.show_table(rival.table(Tables(finished.evaluation, self.words)))

    def _fill_rivals(self, menu: QMenu) -> None:
        from engine.importing.cases.candidates import rival_columns  # They load DuckDB.
        from engine.importing.rivals import add_rival

        session, dataset = self.session, self.session.project.dataset
        assert dataset
        for name in dataset.cases.model_names[1:]:
            add_item(
                menu, name, partial(session.request, partial(edits.remove_model, name=name)), True
            )
        for name in rival_columns(dataset):
            add_item(menu, name, partial(session.request, partial(add_rival, column=name)), False)
        if menu.isEmpty():
            menu.addAction(
                self.words(msg("The file has no other column of predictions or scores."))
            ).setEnabled(False)

    def _unpin(self) -> None:
        self.session.edit(partial(edits.unpin, index=self.other.value[1]))
