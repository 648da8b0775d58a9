"""A chip for each filter. Those that find no room share the last one."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.data.slices import ALL, Slice
from engine.present.filter_text import condition_text
from engine.project import edits
from engine.text import msg
from gui.commands import Commands
from gui.widgets.controls import add_item, row
from gui.widgets.pills import Pill
from gui.work.session import Session

_ROOM_FOR_MORE = 130


class FilterChips(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self.chips: list[Pill] = []
        self.more = Pill(look="chosen").opening(self._fill_menu)
        self._row = row(self.more)
        self.setLayout(self._row)

    @property
    def conditions(self) -> Slice:
        view = self._session.project.view
        return view.slice if view else ALL

    def follow(self, room: int) -> int:
        """Returns the width that it takes."""
        words, conditions = self._session.words, self.conditions
        while len(self.chips) < len(conditions):
            remove = partial(self._remove, len(self.chips))
            chip = Pill("", remove, "chosen", tip=words(msg("Remove this filter")), trailer="x")
            self._row.insertWidget(len(self.chips), chip)
            self.setTabOrder(self.more, chip)
            self.setTabOrder(chip, self.more)
            self.chips.append(chip)
        widths = []
        for chip, condition in zip(self.chips, conditions, strict=False):
            chip.change(words(condition_text(condition)))
            widths.append(chip.sizeHint().width() + self._row.spacing())
        while widths and sum(widths) + _ROOM_FOR_MORE * (len(widths) < len(conditions)) > room:
            widths.pop()
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(widths))
        self.more.setVisible(bool(hidden := len(conditions) - len(widths)))
        self.more.change(words(msg("{n} more", n=hidden)))
        self.setVisible(bool(conditions))
        return sum(widths) + _ROOM_FOR_MORE * bool(hidden)

    def _fill_menu(self, menu: QMenu) -> None:
        for place, condition in enumerate(self.conditions):
            text = self._session.words(condition_text(condition))
            add_item(menu, text, partial(self._remove, place), True)
        menu.addSeparator()
        self._commands.fill(menu, ("unfilter",))

    def _remove(self, place: int) -> None:
        kept = self.conditions[:place] + self.conditions[place + 1 :]
        self._session.request(partial(edits.set_filter, conditions=kept))
