"""One count of the grid, which takes the keys as a spreadsheet's cell does."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from engine.project import edits
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import MAX_COUNT, parse_count
from engine.text.typed_settings import parse_total
from gui.widgets.fields import LiveField
from gui.work.session import Session

Place: TypeAlias = tuple[int, int]

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_ENTERS, _TABS = (_Key.Key_Return, _Key.Key_Enter), (_Key.Key_Tab, _Key.Key_Backtab)
_NO_STEPS = _Key.Key_Up, _Key.Key_Down, _Key.Key_PageUp, _Key.Key_PageDown
_COMMAND = _Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier
_OWN_AGAIN = msg("The estimate has ended, and you are editing your own counts again.")


def place_after(event: QKeyEvent, place: Place, shape: Place) -> Place | None:
    """Returns where the key leads. Enter goes round the grid, and Tab leaves it at either end."""
    key, (rows, columns) = _Key(event.key()), shape
    is_shifted = bool(event.modifiers() & _Modifier.ShiftModifier) or key == _Key.Key_Backtab
    if event.modifiers() & _COMMAND:
        return None
    if key in _ARROWS and not is_shifted:
        down, across = place[0] + _ARROWS[key][0], place[1] + _ARROWS[key][1]
        return min(max(down, 0), rows - 1), min(max(across, 0), columns - 1)
    index = place[0] * columns + place[1] + (-1 if is_shifted else 1)
    if key in _ENTERS or (key in _TABS and 0 <= index < rows * columns):
        return divmod(index % (rows * columns), columns)
    return None


def is_step(event: QKeyEvent) -> bool:
    return event.key() in (_Key.Key_Up, _Key.Key_Down) and bool(event.modifiers() & _COMMAND)


class Grid(NamedTuple):
    """Holds what a count asks of the grid that it stands in."""

    go_to: Callable[[Place], object]
    paste: Callable[[int, int, str], object]


class CountField(LiveField):
    takes_letters = False

    def __init__(self, session: Session, place: Place, grid: Grid) -> None:
        super().__init__(session.words, "", self._enter_count, self._step_count)
        self._session, self._place, self._grid = session, place, grid
        self._has_caret = False  # Left and Right then move within the number.
        self.abandoned.connect(session.abandon)
        session.started_over.connect(self.forget)

    def event(self, event: QEvent) -> bool:
        # Qt takes Tab before `keyPressEvent` sees it.
        is_key = event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(event, QKeyEvent) and self._moves(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_paste = event.matches(QKeySequence.StandardKey.Paste)
        is_erasing = event.key() in (_Key.Key_Backspace, _Key.Key_Delete)
        if is_paste or is_erasing or (event.text() and event.text().isprintable()):
            self._leave_estimate()
        if is_paste and len((pasted := QApplication.clipboard().text()).split()) > 1:
            self.finish()
            self._grid.paste(*self._place, pasted)
        elif event.key() == _Key.Key_F2:
            self._show_caret()
        elif is_step(event) or event.key() not in _NO_STEPS:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.commitString() or event.preeditString():
            self._leave_estimate()
        super().inputMethodEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._show_caret()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._has_caret:
            super().mouseReleaseEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._has_caret = False
        super().focusInEvent(event)

    def _moves(self, event: QKeyEvent) -> bool:
        if self._has_caret and event.key() in (_Key.Key_Left, _Key.Key_Right):
            return False
        place = place_after(event, self._place, self._session.arrangement.typed_shape)
        if place is None:
            return False
        was_refused, self._has_caret = bool(self.problem), False
        self.finish()
        if not was_refused:  # Or the next count would be typed with this one still wrong.
            self._grid.go_to(place)
        return True

    def _show_caret(self) -> None:
        self._leave_estimate()
        self._has_caret = True
        self.end(False)

    def _leave_estimate(self) -> None:
        """An estimated count must never be typed on from, or stand beside a typed one."""
        if self._session.evaluation.is_estimated:
            self._session.edit(edits.unmoved, self._gesture)
            self._session.said.emit(_OWN_AGAIN)

    def _enter_count(self, text: str, gesture: object) -> None:
        if (index := self._session.arrangement.called_at(*self._place)) is None:
            self._set_count(parse_count(text.strip() or "0"), gesture)
            return
        # A zero may be the start of 0.5.
        total = parse_total(text) if text.strip(" 0.０．") else None
        self._session.edit(lambda project: edits.set_one_called(project, index, total), gesture)

    def _step_count(self, by: int, gesture: object) -> None:
        self._leave_estimate()
        if self._session.arrangement.called_at(*self._place) is not None:
            return
        count = int(self._session.arrangement.count(*self._place)) + by
        with suppress(InputError):  # It stops at a locked total, as it does at 0.
            self._set_count(min(max(count, 0), MAX_COUNT), gesture)

    def _set_count(self, count: int, gesture: object) -> None:
        cell, is_locked = (
            self._session.arrangement.cell(*self._place),
            self._session.focus.locks_totals,
        )
        self._session.edit(
            lambda project: edits.set_count(project, *cell, count, is_locked), gesture
        )
