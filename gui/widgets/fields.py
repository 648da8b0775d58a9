"""Fields that act on every keystroke. Not spin boxes, which refuse １２３ and overflow at 2³¹."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QLineEdit

from engine.text import Wording, msg
from engine.text.errors import InputError
from gui import theme
from gui.widgets.callout import complain
from gui.widgets.controls import tooltip

_STEPS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_PageUp: 10, Qt.Key.Key_PageDown: -10}
_NOTCH = 120
_Keys = QKeySequence.StandardKey


class TextBox(QLineEdit):
    """It leaves the window its shortcuts: on Linux, Qt's own takes Ctrl+E and Ctrl+K for editing."""

    takes_letters = True  # Otherwise a letter that is a shortcut on the page in view acts as that.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            pressed = QKeySequence(event.keyCombination())
            is_command = any(pressed in action.shortcuts() for action in self.window().actions())
            is_idle_letter = not (self.takes_letters or is_command) and event.text().isalpha()
            if is_idle_letter or (is_command and self._gives_way(event)):
                return False
        return super().event(event)

    def _gives_way(self, event: QKeyEvent) -> bool:
        return not any(map(event.matches, (_Keys.Paste, _Keys.Undo, _Keys.Redo)))


class LiveField(TextBox):
    """`enter` takes the text and the gesture it belongs to, and raises InputError to refuse it."""

    abandoned = Signal(object)  # The gesture whose changes are to be taken back.
    focused = Signal()

    def __init__(
        self,
        words: Wording,
        name: str,
        enter: Callable[[str, object], object],
        step: Callable[[int, object], object] | None = None,
        characters: int = 0,
    ) -> None:
        super().__init__()
        self.words, self._enter, self._step = words, enter, step
        self.problem = self._own_style = ""
        self.why_fixed = msg("This is a sum over classes. Choose All classes to edit the counts.")
        self._good, self._gesture = "", object()
        self._is_entering = self._is_typed = False
        self._turned = 0
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # A dropped file is for the window.
        if characters:
            self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * characters) + 18)
        self.textEdited.connect(self._typed)
        self.returnPressed.connect(self.finish)

    def restyle(self, style: str) -> None:
        """Sets a style that outlasts the marks of bad text."""
        self._own_style = style
        self.setStyleSheet(style)

    def show_value(self, text: str, keeps_typing: bool = False) -> None:
        """Typing in progress is left alone, unless something else has changed the value.

        `keeps_typing` is for a value that comes late, and so cannot be told from such a change.
        """
        is_own = self._is_entering or (self._is_typed and (keeps_typing or text == self._good))
        self._good = text
        if not is_own and (self.text() != text or self.problem):
            self._reset()

    def finish(self) -> None:
        """Bad text is dropped whole: 3.5 typed over 47 must leave 47, not the 3 on the way."""
        problem = self.problem
        if problem:
            self.abandoned.emit(self._gesture)
        self._gesture = object()
        self._reset()
        if problem:
            kept = msg("{problem} It stays at {value}.", problem=problem, value=self._good)
            complain(self, self.words(kept) if self._good else problem)

    def forget(self) -> None:
        """Other data has come, which the typing and its complaint were not about."""
        self._gesture = object()
        self._reset()
        complain(self, "")

    def _reset(self) -> None:
        self._is_typed = False
        self._mark("")
        if self.text() != self._good:
            self.setText(self._good)
            self.setCursorPosition(0)
        if self.window().focusWidget() is self:  # Unlike hasFocus, also before the window is up.
            self.selectAll()

    def _typed(self, text: str) -> None:
        self._is_entering = self._is_typed = True
        try:
            self._enter(text, self._gesture)
        except InputError as error:
            self._mark(self.words(error.message))
        else:
            self._mark("")
            complain(self, "")
        finally:
            self._is_entering = False

    def _mark(self, problem: str) -> None:
        if problem == self.problem:
            return
        self.problem = problem
        self.setToolTip(tooltip(problem))
        self.setAccessibleDescription(problem)
        alarm = theme.current().alarm
        marked = f"color: {alarm}; border-bottom: 2px solid {alarm};" if problem else ""
        self.setStyleSheet(marked + self._own_style)
        complain(self, problem)

    def _take_step(self, by: int) -> None:
        if self._step and not self.isReadOnly():
            self._is_typed = False
            self._step(by, self._gesture)

    def _gives_way(self, event: QKeyEvent) -> bool:
        # Undo belongs to the project, except for text that never reached it.
        if event.matches(_Keys.Paste) or (event.matches(_Keys.Undo) and self.problem):
            return False
        if self.problem:  # The command must not act on the part of it that was still good.
            self.finish()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isReadOnly() and event.text().isalnum():
            complain(self, self.words(self.why_fixed))
        elif self._step and event.key() in _STEPS:
            self._take_step(_STEPS[Qt.Key(event.key())])
        elif self._is_typed and (event.key() == Qt.Key.Key_Escape or event.matches(_Keys.Undo)):
            self._is_typed = False
            self.abandoned.emit(self._gesture)
            self._reset()
        elif not (event.matches(_Keys.Undo) or event.matches(_Keys.Redo)):
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt cuts a long text off with no sign that there is more."""
        metrics, room = self.fontMetrics(), self.width() - 4
        if self.hasFocus() or self.hasFrame() or metrics.horizontalAdvance(self.text()) <= room:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(self.rect().adjusted(2, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A touch pad sends many small turns.
        self._turned += event.angleDelta().y()
        if notches := int(self._turned / _NOTCH):
            self._turned -= notches * _NOTCH
            self._take_step(notches)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in (
            Qt.FocusReason.ActiveWindowFocusReason,
            Qt.FocusReason.PopupFocusReason,
        ):
            self.focused.emit()
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            # As in a spreadsheet, typing after a click replaces the number.
            QTimer.singleShot(0, self, self.selectAll)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not (self.takes_letters or self._is_typed or self.hasSelectedText()):
            self.selectAll()  # Also in the count that has the keyboard already.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._gesture = object()


class NameField(LiveField):
    """Reads as a name, with a dashed line under it to show that it can be typed over."""

    def __init__(self, words: Wording, name: str, enter: Callable[[str, object], object]) -> None:
        super().__init__(words, name, enter)
        self.setFrame(False)
        self.setFont(theme.font(strong=True))
        self.setToolTip(words(msg("Type to rename it.")))

    @property
    def text_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.text() or self.placeholderText()) + 6

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.isReadOnly():
            colours, foot = theme.current(), self.height() - 1
            pen = QPen(QColor(colours.muted), 1, Qt.PenStyle.DashLine)
            with QPainter(self) as painter:
                painter.setPen(QPen(QColor(colours.main), 2) if self.hasFocus() else pen)
                painter.drawLine(2, foot, min(self.text_width, self.width()) - 4, foot)
