"""The intervals' settings, in a small pop-up that leaves the plot in view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.stats.intervals.methods import METHOD_NAMES, METHOD_SETS
from engine.text import Figure, msg
from engine.text.typed_settings import as_percentage, parse_level
from gui import theme
from gui.panel import Panel
from gui.widgets.controls import Choice
from gui.work.session import Session


class IntervalSettings(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.level = self.field(
            msg("Interval level"),
            lambda text, how: session.set_intervals(
                how, level=parse_level(as_percentage(text, above=1))
            ),
            None,
            8,
        )
        self.method = Choice(
            self.words(msg("Interval method for proportions")),
            lambda method: session.set_intervals(method=method),
            14,
        )
        self.methods = Choice(
            self.words(msg("Other intervals")),
            lambda methods: session.set_intervals(
                methods=methods, are_methods_chosen=True, auc=None
            ),
            28,
        )
        form = QFormLayout(self)
        for control in (self.level, self.method, self.methods):
            form.addRow(control.accessibleName(), control)

    def pop_up(self, button: QWidget) -> None:
        self.setParent(button, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        corner = button.mapToGlobal(button.rect().bottomRight())
        self.move(corner.x() - self.sizeHint().width(), corner.y() + theme.TIGHT)
        self.show()
        self.level.setFocus(Qt.FocusReason.TabFocusReason)

    def refresh(self) -> None:
        words, project = self.words, self.session.evaluation.project
        self.level.show_value(words(Figure(project.intervals.level, "percent")))
        methods = ((method, words(METHOD_NAMES[method])) for method in ("wilson", "exact"))
        self.method.offer(methods, project.intervals.method)
        sets = ((methods, words(name)) for methods, name in METHOD_SETS.items())
        self.methods.offer(sets, project.intervals.methods)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.current().muted))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
