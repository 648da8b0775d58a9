"""The line in which the user states a goal: a limit on a metric, or the best of something."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Metric
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import COMPLEMENT, Requirements, Target, parse_target
from engine.text import Figure, Message, Text, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count, parse_number
from engine.text.typed_settings import as_percentage
from gui import theme
from gui.dialogs.costs import CostsForm
from gui.plots.moving import can_move
from gui.widgets.controls import Choice, Label, column, row
from gui.work.session import Session

_AIMS: dict[Aim, Message] = {
    Aim.F1: msg("The highest F1"),
    Aim.FBETA: msg("The highest Fβ (β = {beta})"),
    Aim.MCC: msg("The highest MCC"),
    Aim.YOUDEN: msg("The highest Youden index"),
    Aim.COST: msg("The least cost"),
    Aim.MAX_ALERTS: msg("A limit on the number of alarms"),
}
_BOUNDS = {">=": msg("at least"), "<=": msg("at most")}


@dataclass(frozen=True)
class StatedGoal:
    target: Target | None  # The limit that is to be checked from now on.
    search: Goal | None  # How a threshold would be chosen for it.
    error_costs: ErrorCosts


class GoalForm(QWidget):
    changed = Signal()

    def __init__(self, session: Session, target: Target | None) -> None:
        super().__init__()
        self._session, words = session, session.words
        self.subject = Choice(words(msg("Goal")), lambda _: self._suit(), 26)
        self.sign = Choice(words(msg("At least or at most")), lambda _: self.changed.emit(), 7)
        self.limit, self._title = QLineEdit(), Label()
        self.costs = CostsForm(session)
        self.costs.changed.connect(self.changed)
        self._unit = Label("%")
        self.limit.setFixedWidth(80)
        self.limit.textChanged.connect(self.changed)
        line = row(self.subject, self.sign, self._title, self.limit, self._unit, None)
        self.setLayout(column(line, self.costs, spacing=theme.GAP))
        self._targets = (*filter(None, [target]), *session.project.settings(Requirements).targets)
        self.subject.offer(self._subjects(), self._first_subject())
        self._suit()

    def stated(self) -> StatedGoal:
        """It raises InputError for text that is no goal."""
        subject, costs = self.subject.value, self._session.project.error_costs
        first = self.limit.text()
        if subject is Aim.COST:
            costs = self.costs.stated()
        if isinstance(subject, Aim):
            limit = parse_count(first) if subject is Aim.MAX_ALERTS else 0
            return StatedGoal(None, Goal(subject, limit), costs)
        if not first.strip():
            raise InputError(msg("Type the limit."))
        text = self._as_share(first) if subject.scale == "share" else first
        target = parse_target(f"{subject.id}{self.sign.value}{text}")
        search = Goal.for_target(target, self._session.evaluation.positive is None)
        return StatedGoal(target, search if can_move(self._session) else None, costs)

    def _as_share(self, text: str) -> str:
        """Someone who types 0.95 as a floor can hardly mean 0.95%."""
        is_bare = as_percentage(text) != text
        if is_bare and self.sign.value == ">=" and 0 < (number := parse_number(text)) < 1:
            problem = msg("Is that {small} or {large}? Type it with its % sign.")
            small, large = Figure(number / 100, "typed"), Figure(number, "typed")
            raise InputError(problem.fill(small=small, large=large))
        return as_percentage(text)

    def _subjects(self) -> list[tuple[Metric | Aim, str]]:
        """Lists the field's own metrics first, with the rates of error that mirror them."""
        session, words = self._session, self._session.words
        metrics = {each.id: each for each in session.field.metrics(session.evaluation)}
        metrics |= {each.metric: METRICS[each.metric] for each in self._targets}
        leading = [each.id for each in session.field.leading(session.evaluation)]
        first = [
            metrics.pop(name) for name in dict.fromkeys((*leading, "fnr", "fpr")) if name in metrics
        ]
        beta = Figure(session.project.error_costs.beta, "exact")
        aims = session.field.goals if can_move(session) and session.evaluation.counts else ()
        return [
            *((metric, words(metric.name)) for metric in first),
            *((aim, words(_AIMS[aim].fill(beta=beta))) for aim in aims),
            *((metric, words(metric.name)) for metric in metrics.values()),
        ]

    def _first_subject(self) -> Metric | Aim:
        session, goal = self._session, self._session.evaluation.goal
        if self._targets:
            return METRICS[self._targets[0].metric]
        if goal and goal.kind in session.field.goals:
            return goal.kind
        if goal and goal.target:
            return METRICS[goal.target.metric]
        if session.evaluation.positive is None:
            return METRICS["accuracy"]
        is_offered = any(subject is Aim.COST for subject, _ in self._subjects())
        if is_offered and session.project.error_costs.has_costs:
            return Aim.COST
        return METRICS[COMPLEMENT["recall"] if session.field.counts_errors else "recall"]

    def _suit(self) -> None:
        subject, words = self.subject.value, self._session.words
        is_metric = isinstance(subject, Metric)
        title, value = self._limit(subject) if is_metric else self._number(subject)
        self.sign.setVisible(is_metric)
        self._unit.setVisible(is_metric and subject.scale == "share")
        self.costs.setVisible(subject is Aim.COST)
        self._title.setText(words(title))
        self._title.setVisible(bool(title) and not is_metric)
        self.limit.setAccessibleName(words(title))
        self.limit.setVisible(bool(title))
        self.limit.setText(words(value).removesuffix("%"))
        first = self.costs.miss.amount if subject is Aim.COST else self.limit
        first.selectAll()
        first.setFocus()
        self.changed.emit()

    def _limit(self, metric: Metric) -> tuple[Text, Text]:
        goal, is_ceiling = self._session.evaluation.goal, metric.better == "lower"
        known = (*self._targets, *filter(None, [goal and goal.target]))
        target = next((each for each in known if each.metric == metric.id), None)
        sign = target.sign if target else "<=" if is_ceiling else ">="
        self.sign.offer(((key, self._session.words(text)) for key, text in _BOUNDS.items()), sign)
        if target:
            return msg("Limit"), Figure(
                target.limit, "typed" if metric.scale == "share" else "exact"
            )
        return msg("Limit"), ("5" if is_ceiling else "95") if metric.scale == "share" else ""

    def _number(self, aim: Aim) -> tuple[Text, Text]:
        goal = self._session.evaluation.goal
        most = int(goal.limit) if goal and goal.kind is aim else 100
        return (msg("At most"), most) if aim is Aim.MAX_ALERTS else ("", "")
