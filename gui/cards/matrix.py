"""The matrix, with its positive class and what can be done to it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.project import edits
from engine.text import msg
from engine.text.errors import InputError
from gui import theme
from gui.cards.two_by_two import TwoByTwo
from gui.commands import Commands
from gui.panel import Panel
from gui.widgets.controls import Choice, captioned, column, follow_in_tab_order, row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.session import Session

if TYPE_CHECKING:
    from gui.cards.class_grid import ClassGrid


class MatrixPanel(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        words, self._commands = self.words, commands
        self.positive = Choice(words(msg("Positive class")), self._set_positive, chip=True)
        self.title = Sentence(theme.TITLE, strong=True)
        self.keep = Pill.of_action(commands["baseline"], "", commands["baseline"].text(), "link")
        self.add_class = Pill.of_action(commands["add_class"], "plus", words(msg("Class")), "link")
        self.adopt = Pill.of_action(commands["adopt"], "", words(msg("Keep these")), "link")
        self.back = Pill(words(msg("Back to mine")), partial(session.edit, edits.unmoved), "link")
        self.lock = Pill.of_action(commands["lock"], "lock-simple", look="chosen")
        self.menu = Pill(icon="dots-three", tip=words(msg("More about the matrix"))).opening(
            self._fill_menu
        )
        self.two_by_two = TwoByTwo(session, commands, self._paste)
        self._grids = QStackedWidget()
        self._grids.addWidget(self.two_by_two)
        self._studied = QWidget()
        self._studied.setLayout(row(captioned(self.positive.accessibleName(), self.positive), None))
        links = self.keep, self.add_class, self.adopt, self.back, self.lock, self.menu
        layout = column(row(self.title, *links, spacing=2), self._studied, self._grids, spacing=2)
        layout.setContentsMargins(theme.WIDE - 2, theme.GAP, theme.WIDE - 2, theme.GAP - 2)
        self.setLayout(layout)
        self._turn_to_grid()

    @cached_property
    def class_grid(self) -> "ClassGrid":
        """The grid is built when first needed, to keep the start quick."""
        from gui.cards.class_grid import ClassGrid

        grid = ClassGrid(self.session, self._paste)
        self._grids.addWidget(grid)
        follow_in_tab_order(self.menu, grid)
        return grid

    def refresh(self) -> None:
        session, evaluation = self.session, self.session.evaluation
        classes = session.project.classes
        has_many = len(classes.items) > 2
        everyone = [(None, self.words(msg("All classes")))] if has_many else []
        self.positive.offer([*everyone, *enumerate(classes.names)], classes.positive)
        self._studied.setVisible(has_many)
        is_estimated, is_typed = evaluation.is_estimated, evaluation.dataset is None
        title = msg("Estimated counts") if is_estimated else msg("Confusion matrix")
        if evaluation.is_weighted:
            title = msg("Checked cases") if evaluation.is_checked else msg("Cases seen")
        self.title.say(self.words(title))
        self.keep.setVisible(self.keep.isEnabled() and not (is_estimated or session.project.pins))
        self.add_class.setVisible(is_typed and not is_estimated)
        self.adopt.setVisible(is_typed and is_estimated)
        self.back.setVisible(is_estimated)
        self.lock.setVisible(session.focus.locks_totals)
        self._turn_to_grid()

    def focus_grid(self) -> None:
        """Puts the keyboard on the first count, without choosing that cell's cases."""
        self._turn_to_grid()
        is_large, first = (
            self.session.evaluation.positive is None,
            self.two_by_two.tiles[0][0].field,
        )
        target = self.class_grid.table if is_large else first
        target.setFocus(Qt.FocusReason.ActiveWindowFocusReason)
        first.selectAll()

    def _turn_to_grid(self) -> None:
        is_large = self.session.evaluation.positive is None
        self._grids.setCurrentWidget(self.class_grid if is_large else self.two_by_two)

    def _set_positive(self, index: int | None) -> None:
        self.session.request(lambda project: edits.set_positive(project, index))

    def _fill_menu(self, menu: QMenu) -> None:
        self._commands.fill(
            menu,
            (
                *("layout", "shares", None, "undecided", "called", "classes", "axes"),
                *("transpose", "lock", "baseline", None),
                *("copy_matrix", "copy_counts", "matrix_figure"),
            ),
        )

    def _paste(self, down: int, across: int, text: str) -> None:
        from engine.importing.matrices.pasted import block_of_counts

        view = self.session.arrangement
        rows, columns = view.shape
        try:
            block = block_of_counts(text, view.shape)
            if block is None or self.session.evaluation.against_rest:
                self._commands["paste"].trigger()
                return
            corner = min(down, rows - block.shape[0]), min(across, columns - block.shape[1])
            counts = view.with_block(block, *corner)
            enter = edits.set_counts if view.undecided is None else edits.set_table
            self.session.edit(lambda project: enter(project, counts))
        except InputError as error:
            self.session.refused.emit(error.message)
