"""Chooses what to group by, and asks what that needs: the cuts, or how dates are written."""

from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QMenu, QWidget

from engine.data.conditions import field_in, parse_cuts
from engine.data.slices import Field
from engine.present.filter_text import PART_NAMES
from engine.project.project import Project
from engine.studies.groups.grouping import GroupBy, date_orders, group_by, with_date_order
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from gui import theme
from gui.dialogs import prompts
from gui.dialogs.dialog import CANCEL, Dialog
from gui.widgets import fields
from gui.widgets.controls import Label, add_item, column, literal
from gui.widgets.sentence import Sentence
from gui.work.session import Session


class GroupMenu:
    def __init__(self, page: QWidget, session: Session) -> None:
        self._page, self._session = page, session

    def fill(self, menu: QMenu) -> None:
        from engine.data.offered_fields import offers  # It loads DuckDB.

        words, project = self._session.words, self._session.project
        chosen = project.settings(GroupBy).field
        for old in menu.findChildren(QMenu):
            if not old.objectName():
                old.deleteLater()

        def add(to: QMenu, text: str, field: Field | None) -> None:
            is_chosen = field == (chosen and structs.replace(chosen, order=None))
            add_item(to, text, partial(self.choose, field), is_chosen)

        add(menu, words(msg("(none)")), None)
        for offer in offers(project.dataset) if project.dataset else ():
            if offer.parts or (offer.is_ordered and not offer.repeats):
                ways = menu.addMenu(literal(offer.column))
                for field in offer.groups:
                    add(
                        ways,
                        words(PART_NAMES[field.part] if field.part else msg("each value")),
                        field,
                    )
                is_cut = bool(chosen and chosen.cuts and chosen.column == offer.column)
                add_item(
                    ways, words(msg("at my own cuts…")), partial(self._cut, offer.column), is_cut
                )
                if chosen and chosen.order and chosen.column == offer.column:
                    ask = partial(self._group, structs.replace(chosen, order=None))
                    add_item(ways, words(msg("how its dates are written…")), ask)
            elif offer.repeats:
                add(menu, offer.column, Field(offer.column))

    def choose(self, field: Field | None) -> None:
        if field is None:
            self._session.request(partial(group_by, field=None))
        else:
            order = date_orders(self._session.project).get(field.column)
            self._group(structs.replace(field, order=order))

    def _group(self, asked: Field) -> None:
        from engine.data.date_cells import UnclearDates

        session, dataset = self._session, self._session.project.dataset
        assert dataset

        def read(_: Progress) -> Field | UnclearDates:
            try:
                found = field_in(dataset, asked)
                dataset.reader(found).levels()
            except UnclearDates as unclear:
                return unclear
            return found

        def done(found: Field | UnclearDates) -> None:
            if isinstance(found, Field):
                session.request(partial(_grouped, found))
                return
            answers = [*found.answers.values(), CANCEL]
            place = prompts.choose(self._page, session.words, found.question, answers)
            if place < len(found.answers):
                self._group(structs.replace(asked, order=list(found.answers)[place]))

        session.editing.start(read, done, msg("Calculating…"), session.refused.emit)

    def _cut(self, name: str) -> None:
        CutsDialog(self._page, self._session, name, self).open()


def _grouped(field: Field, project: Project) -> Project:
    return group_by(with_date_order(project, field.column, field.order), field)


class CutsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, name: str, menu: GroupMenu) -> None:
        super().__init__(parent, session.words, msg("Cut “{name}” into ranges", name=name))
        self._name, self._menu = name, menu
        chosen = session.project.settings(GroupBy).field
        self.cuts = fields.TextBox(
            ", ".join(chosen.cuts) if chosen and chosen.column == name else ""
        )
        self.cuts.setAccessibleName(self.windowTitle())
        hint = msg(
            "Give the values at which a new group begins. 40, 65 makes three groups: under 40, from 40 to under 65, and 65 or more. Dates work too."
        )
        self.problem = Sentence(tone="alarm", lines=2)
        self.add_buttons(msg("Set"), CANCEL)
        parts = Label(self.words(hint), wrap=True), self.cuts, self.problem, self.buttons
        self.setLayout(column(*parts, margin=theme.WIDE, spacing=theme.GAP))
        self.resize(420, self.sizeHint().height())

    def accept(self) -> None:
        try:
            cuts = parse_cuts(self.cuts.text())
        except InputError as error:
            self._complain(error.message)
        else:
            super().accept()
            self._menu.choose(Field(self._name, cuts=cuts))

    def _complain(self, problem: Message) -> None:
        self.problem.say(self.words(problem))
