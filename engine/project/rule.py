"""How a model's output becomes a call. A threshold changes only when the user asks."""

import math
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct, structs

from engine.data.slices import Slice
from engine.data.spelling import label_key
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.stats.thresholds.search import Goal, Search


class Ranking(Struct, frozen=True):
    """Holds whose scores order the cases, and which way."""

    labels: tuple[str, ...]  # Sorted.
    is_flipped: bool = False  # A high score speaks against these labels.


class SharedRows(Struct, frozen=True):
    """Holds the rows of a data set that were among a fit's cases, whose own data set has since gone."""

    version: str
    bits: bytes  # One for each row of its table, packed and compressed.


class KeptCases(Struct, frozen=True):
    """Holds the classes and scores of a fit's cases, by which they are known once their data has gone."""

    labels: tuple[str, ...]
    scored: int  # The label that the scores speak for.
    columns: bytes  # Each case's label, score and count, compressed.


class Floors(Struct, frozen=True):
    """Holds the goal of a grey zone: so much of each class is called rightly or left undecided."""

    recall: float
    specificity: float
    assured: bool = False  # The floors are required of the intervals' lower limits.


GoalT = TypeVar("GoalT", Goal, Floors)


class Fit(Struct, Generic[GoalT], frozen=True, rename={"error_costs": "stakes"}):
    """Records what a threshold or a grey zone was chosen for, and on which cases."""

    goal: GoalT
    error_costs: ErrorCosts
    intervals: IntervalRule
    positive: tuple[str, ...]  # Sorted.
    dataset: str
    version: str
    slice: Slice
    ties: int = 0
    shared: tuple[SharedRows, ...] = ()
    kept: KeptCases | None = None
    use: Use = Use()

    def search(self: "Fit[Goal]") -> Search:
        return Search(self.goal, self.error_costs, self.intervals, self.use)


class AsGiven(Struct, frozen=True, tag="as_given"):
    """Holds the predictions that came with the data."""

    ranking: Ranking | None = None
    is_chosen: bool = False


class Cut(Struct, frozen=True, tag="cut"):
    ranking: Ranking
    threshold: float
    fit: Fit[Goal] | None = None
    # The user set it for this model. Otherwise it is a first threshold, or follows another model's.
    is_chosen: bool = False
    alerts_like: str | None = None  # The model whose share of alerts it was set to match.

    def __post_init__(self) -> None:
        if math.isnan(self.threshold):
            raise ValueError("a threshold must be a number")


class Band(Struct, frozen=True, tag="band"):
    """Holds a grey zone: scores from `low` up to but not including `high` are undecided."""

    ranking: Ranking
    low: float
    high: float
    fit: Fit[Floors] | None = None
    before: AsGiven | Cut | None = None  # The rule to go back to when the zone is removed.
    is_chosen: bool = True

    def __post_init__(self) -> None:
        if not self.low <= self.high:
            raise ValueError("a grey zone needs two numbers, the lower one first")


class ByGroup(Struct, frozen=True, tag="by_group"):
    """Holds a rule for each value of a column. The cases of a value that has none are undecided."""

    ranking: Ranking
    column: str
    rules: tuple[tuple[str, AsGiven | Cut], ...]
    common: AsGiven | Cut  # The single rule that they took the place of.
    fit: Fit[Goal] | None = None  # Unless one of them has been changed since.
    is_chosen: bool = True

    def rule_of(self, value: str) -> AsGiven | Cut | None:
        return next(
            (rule for name, rule in self.rules if label_key(name) == label_key(value)), None
        )

    def with_rule(self, value: str, rule: AsGiven | Cut) -> "ByGroup":
        name = next((n for n, _ in self.rules if label_key(n) == label_key(value)), value)
        return structs.replace(
            self, rules=tuple((dict(self.rules) | {name: rule}).items()), fit=None
        )

    @property
    def thresholds(self) -> dict[str, float | None]:
        return {
            name: rule.threshold if isinstance(rule, Cut) else None for name, rule in self.rules
        }


BY_CONFIDENCE = Ranking(())


class Confident(Struct, frozen=True, tag="confident"):
    """Holds the least confidence at which a prediction among many classes stands."""

    threshold: float
    fit: Fit[Goal] | None = None
    is_chosen: bool = True
    ranking: Ranking = BY_CONFIDENCE


SetRule: TypeAlias = Cut | Band | ByGroup | Confident
Rule: TypeAlias = AsGiven | SetRule


def calls_alike(first: Rule, second: Rule) -> bool:
    """Whether two rules call every case the same, however each came to be."""

    def deciding(rule: Rule) -> object:
        match rule:
            case AsGiven():
                return None
            case Band():
                return rule.ranking, rule.low, rule.high
            case ByGroup():
                return rule.ranking, rule.column, rule.thresholds
        return rule.ranking, rule.threshold

    return deciding(first) == deciding(second)


AnyFit: TypeAlias = Fit[Goal] | Fit[Floors]
