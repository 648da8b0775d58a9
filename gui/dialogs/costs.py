"""Takes what a miss and a false alarm cost: a number, a column, or a number for each value of one."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QWidget

from engine.data.slices import BLANK
from engine.project.evaluation import Evaluation
from engine.project.pricing import Pricing, values_to_price
from engine.project.project import Project
from engine.stats.thresholds.costs import CostColumn, ErrorCosts
from engine.text import Figure, Message, msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_settings import parse_cost
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.widgets.controls import Choice, Label, column, row
from gui.widgets.sentence import Sentence
from gui.work.session import Session

_MOST_VALUES, _ACROSS = 24, 3
Source = tuple[str, bool] | None  # A column, and whether its values each get a number.


class CostOfError(QWidget):
    changed = Signal()

    def __init__(
        self, session: Session, title: Message, cost: float | CostColumn, is_miss: bool
    ) -> None:
        super().__init__()
        self._session, self._is_miss, words = session, is_miss, session.words
        self._known = dict(cost.by_value) if isinstance(cost, CostColumn) else {}
        self.source = Choice(words(title), lambda _: self._suit(), 24)
        self.amount = self._field(words(title), 1 if isinstance(cost, CostColumn) else cost)
        self.by_value: dict[str, QLineEdit] = {}
        self._values = QWidget()
        self._layout = column(row(self.source, self.amount, None), self._values)
        self.setLayout(self._layout)
        chosen = (cost.name, bool(cost.by_value)) if isinstance(cost, CostColumn) else None
        sources = dict.fromkeys([None, *filter(None, [chosen]), *self._columns()])
        self.source.offer(((each, words(_title(each))) for each in sources), chosen)
        self.source.setVisible(len(sources) > 1)
        self._suit()

    def stated(self) -> float | CostColumn:
        """It raises InputError for text that is no cost."""
        if self.source.value is None:
            return parse_cost(self.amount.text())
        name, is_by_value = self.source.value
        if is_by_value and not self.by_value:
            many = msg("“{name}” has more than {n} values, or none, among these cases.")
            raise InputError(many.fill(name=name, n=_MOST_VALUES))
        if lacking := [value for value, field in self.by_value.items() if not field.text().strip()]:
            raise InputError(msg("Type the cost for “{value}”.", value=lacking[0]))
        typed = {value: parse_cost(field.text()) for value, field in self.by_value.items()}
        return CostColumn(name, tuple((self._known | typed).items()) if is_by_value else ())

    def _columns(self) -> list[Source]:
        dataset = self._session.project.dataset
        if dataset is None or not dataset.has_rows:
            return []
        from engine.data.offered_fields import columns_in_use, offers  # They load DuckDB.
        from engine.importing.words.names import is_id

        free = [each for each in offers(dataset) if each.column not in columns_in_use(dataset)]
        undated = [each for each in free if not set(each.parts) - {"quartile"}]
        undated.sort(key=lambda each: is_id(each.column))
        return [
            *((each.column, False) for each in undated if each.is_ordered),
            *((each.column, True) for each in undated if each.repeats and not each.parts),
        ]

    def _suit(self) -> None:
        source, words = self.source.value, self._session.words
        self.amount.setVisible(source is None)
        try:
            is_listed = source is not None and source[1]
            values = (
                values_to_price(self._session.evaluation, source[0], self._is_miss)
                if is_listed
                else []
            )
        except InputError:
            values = []
        self.by_value, grid = {}, QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for place, value in enumerate(values if len(values) <= _MOST_VALUES else ()):
            name = words(msg("(blank)")) if value == BLANK else shorten(value, 14)
            self.by_value[value] = self._field(name, self._known.get(value))
            down, across = divmod(place, _ACROSS)
            grid.addWidget(Label(name), down, 2 * across)
            grid.addWidget(self.by_value[value], down, 2 * across + 1)
        grid.setColumnStretch(2 * _ACROSS, 1)
        self._values.hide()
        self._values.deleteLater()
        self._values = QWidget()
        self._values.setLayout(grid)
        self._layout.addWidget(self._values)
        before: QWidget = self.amount
        for field in self.by_value.values():
            QWidget.setTabOrder(before, field)
            before = field
        self.changed.emit()

    def _field(self, name: str, cost: float | None) -> QLineEdit:
        field = QLineEdit("" if cost is None else self._session.words(Figure(cost, "exact")))
        field.setAccessibleName(name)
        field.setFixedWidth(90)
        field.textChanged.connect(self.changed)
        return field


class CostsForm(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, words, costs = session, session.words, session.project.error_costs
        titles = msg("A miss costs"), msg("A false alarm costs"), msg("Unit")
        self.miss = CostOfError(session, titles[0], costs.cost_fn, is_miss=True)
        self.alarm = CostOfError(session, titles[1], costs.cost_fp, is_miss=False)
        self.unit = QLineEdit(costs.unit, maxLength=12)
        self.unit.setAccessibleName(words(titles[2]))
        self.unit.setPlaceholderText(words(msg("such as yen")))
        self.unit.setFixedWidth(120)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for title, part in zip(titles, (self.miss, self.alarm, self.unit), strict=True):
            form.addRow(Label(words(title)), part)
        for signal in (self.miss.changed, self.alarm.changed, self.unit.textChanged):
            signal.connect(self.changed)

    def stated(self) -> ErrorCosts:
        return replace(
            self._session.project.error_costs,
            cost_fn=self.miss.stated(),
            cost_fp=self.alarm.stated(),
            unit=self.unit.text().strip(),
        )


class CostsDialog(Dialog):
    """It changes no threshold."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session.words, msg("What the errors cost"))
        self._session, self.form = session, CostsForm(session)
        self.problem = Sentence(tone="alarm", lines=2)
        self.form.changed.connect(lambda: self.problem.say(""))
        self.add_buttons(msg("Use these costs"), CANCEL)
        self.setLayout(
            column(self.form, self.problem, self.buttons, margin=theme.WIDE, spacing=theme.GAP)
        )
        self.setMinimumWidth(560)
        self.form.miss.amount.setFocus()
        self.form.miss.amount.selectAll()

    def accept(self) -> None:
        def priced(project: Project) -> Project:
            project = replace(project, error_costs=costs)
            if problem := Pricing(Evaluation(project.as_measured())).problem:
                raise InputError(problem)
            return project

        try:
            costs = self.form.stated()
        except InputError as error:
            self._complain(error.message)
        else:
            self._session.request(priced, done=super().accept, failed=self._complain)

    def _complain(self, problem: Message) -> None:
        self.problem.say(self.words(problem))


def _title(source: Source) -> Message:
    if source is None:
        return msg("The same for every case")
    said = msg("An amount for each “{name}”") if source[1] else msg("The number in “{name}”")
    return said.fill(name=shorten(source[0], 20))
