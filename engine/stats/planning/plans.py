"""The questions that a study's size can answer, and the size for each."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal, TypeAlias

from engine.stats.intervals.methods import IntervalRule
from engine.stats.planning import sample_size
from engine.system.progress import running
from engine.text import Figure, Message, msg
from engine.text.errors import InputError

Term: TypeAlias = Literal[
    "expected",
    "width",
    "floor",
    "power",
    "misses",
    "auc",
    "auc_floor",
    "fixed",
    "broke",
    "prevalence",
    "called",
    "margin",
    "decided",
]
Share: TypeAlias = Literal["recall", "specificity", "precision", "npv", "accuracy"]


class PlanAim(StrEnum):
    WIDTH = "width"
    FLOOR = "floor"
    MISSES = "misses"
    AUC = "auc"
    PAIR = "pair"
    MARGIN = "margin"


# What each question needs. The first is its goal, against which the size is plotted.
TERMS: dict[PlanAim, tuple[Term, ...]] = {
    PlanAim.WIDTH: ("width", "expected"),
    PlanAim.FLOOR: ("floor", "expected", "power"),
    PlanAim.MISSES: ("floor", "misses"),
    PlanAim.AUC: ("auc", "auc_floor", "power"),
    PlanAim.PAIR: ("fixed", "broke", "power"),
    PlanAim.MARGIN: ("margin", "fixed", "broke", "power"),
}
PAIRED = PlanAim.PAIR, PlanAim.MARGIN
_SHARE_OF_ALL: dict[Share, Term] = {
    "recall": "prevalence",
    "specificity": "prevalence",
    "precision": "called",
    "npv": "called",
}
_LONG_TO_FIND = 20_000


@dataclass(frozen=True)
class Terms:
    question: PlanAim
    metric: Share = "recall"
    expected: float = 0.9
    width: float = 0.1  # From one limit to the other.
    floor: float = 0.8
    power: float = 0.8
    misses: float = 0
    auc: float = 0.8
    auc_floor: float = 0.5
    fixed: float = 0.15  # The share that only the new test gets right.
    broke: float = 0.05
    margin: float = 0.1
    prevalence: float | None = None
    called: float | None = None  # The share called positive.
    decided: float | None = None  # Of the cases concerned, where some are undecided.

    @property
    def share_term(self) -> Term | None:
        """Returns the one that leads from the cases concerned to all the cases."""
        return _SHARE_OF_ALL.get(self.metric)

    @property
    def share_concerned(self) -> float | None:
        share: float | None = getattr(self, self.share_term) if self.share_term else 1.0
        is_rest = self.metric in ("specificity", "npv")
        return 1 - share if share is not None and is_rest else share

    @property
    def in_play(self) -> list[Term]:
        """An AUC uses every score, and between two tests an undecided case counts as wrong."""
        terms = [*TERMS[self.question], *filter(None, [self.share_term])]
        is_lost = self.decided is not None and self.question not in (PlanAim.AUC, *PAIRED)
        return [*terms, "decided"] if is_lost else terms

    @property
    def goal(self) -> float:
        return float(getattr(self, TERMS[self.question][0]))

    def changed(self, values: dict[Term, Any]) -> "Terms":
        return replace(self, **{str(term): value for term, value in values.items()})


@dataclass(frozen=True)
class Size:
    cases: int  # Of those that the metric is a share of.
    total: int | None = None
    pass_mark: int | None = None
    power: float | None = None  # As reached with whole cases.
    negatives: int | None = None  # For an AUC.


def size_of(terms: Terms, rule: IntervalRule) -> Size:
    """Raises InputError, with the term at fault as its option."""
    _check(terms)
    match terms.question:
        case PlanAim.WIDTH:
            size = Size(sample_size.cases_for_width(terms.expected, terms.width, rule))
        case PlanAim.FLOOR:
            cases = sample_size.cases_for_floor(terms.floor, terms.expected, terms.power, rule)
            mark = int(sample_size.pass_marks(cases, terms.floor, rule))
            power = float(sample_size.chance_of_passing(mark, cases, terms.expected))
            size = Size(cases, pass_mark=mark, power=power)
        case PlanAim.MISSES:
            cases = sample_size.cases_with_misses(terms.floor, int(terms.misses), rule)
            size = Size(cases, pass_mark=cases - int(terms.misses))
        case PlanAim.AUC:
            return _size_for_auc(terms, rule)
        case PlanAim.PAIR:
            cases = sample_size.cases_for_pair(terms.fixed, terms.broke, terms.power, rule)
            power = sample_size.power_of_pair(cases, terms.fixed, terms.broke, rule)
            size = Size(cases, power=power)
        case PlanAim.MARGIN:
            shares = terms.margin, terms.fixed, terms.broke
            cases = sample_size.cases_for_margin(*shares, terms.power, rule)
            size = Size(cases, power=sample_size.power_of_margin(cases, *shares, rule))
    share = terms.share_concerned
    if share and terms.decided and "decided" in terms.in_play:
        share *= terms.decided
    return size if share is None else replace(size, total=_rounded_up(size.cases / share))


def sizes_by_goal(terms: Terms, rule: IntervalRule) -> tuple[tuple[float, int], ...]:
    """Returns from a goal twice as hard to one half as hard, as far as those can be asked."""
    hardest = {
        PlanAim.WIDTH: 0.0,
        PlanAim.FLOOR: terms.expected,
        PlanAim.MISSES: 1.0,
        PlanAim.AUC: terms.auc_floor,
        PlanAim.PAIR: terms.broke,
        PlanAim.MARGIN: terms.broke - terms.fixed,
    }[terms.question]
    sizes, steps = [], 12 if size_of(terms, rule).cases < _LONG_TO_FIND else 4
    for step in range(-steps, steps + 1):
        running().step()
        goal = hardest + (terms.goal - hardest) * 2 ** (step / steps) if step else terms.goal
        with suppress(InputError):
            sizes.append(
                (goal, size_of(terms.changed({TERMS[terms.question][0]: goal}), rule).cases)
            )
    return tuple(sorted(sizes))


def _size_for_auc(terms: Terms, rule: IntervalRule) -> Size:
    ratio = 1 / (terms.prevalence or 0.5) - 1
    positives = _rounded_up(
        sample_size.positives_for_auc(terms.auc_floor, terms.auc, ratio, terms.power, rule)
    )
    negatives = _rounded_up(ratio * positives)
    return Size(positives, positives + negatives, negatives=negatives)


def _rounded_up(cases: float) -> int:
    return max(math.ceil(cases * (1 - 1e-12)), 1)


def _check(terms: Terms) -> None:
    t, inside = terms, msg("{name} must lie above 0 and below 100%.")
    is_floor, share = t.question is PlanAim.FLOOR, t.share_concerned
    checks: list[tuple[Term | None, bool, Message]] = [
        ("width", 0 < t.width < 1, inside.fill(name=msg("The width"))),
        ("floor", 0 < t.floor < 1, inside.fill(name=msg("The goal"))),
        ("expected", 0 <= t.expected <= 1, msg("Give a share between 0 and 100%, such as 2%.")),
        (
            "expected",
            t.expected > t.floor or not is_floor,
            msg(
                "No number of cases can prove at least {floor} when {expected} is expected. Expect more, or lower the goal.",
                floor=Figure(t.floor, "typed"),
                expected=Figure(t.expected, "typed"),
            ),
        ),
        ("power", 0.5 <= t.power <= 0.999, msg("The power must lie between 50% and 99.9%.")),
        (
            "misses",
            0 <= t.misses < sample_size.MOST_CASES,
            msg("Allow fewer than {n} mistakes.", n=sample_size.MOST_CASES),
        ),
        (
            "auc",
            0.5 <= t.auc_floor < t.auc < 1,
            msg(
                "The expected AUC must lie below 1 and above the AUC to beat, which is 0.5 or more."
            ),
        ),
        (
            "fixed",
            min(t.fixed, t.broke) >= 0 and t.fixed + t.broke <= 1 + 1e-12,
            msg("The two shares can add up to 100% at most."),
        ),
        (
            "fixed",
            t.fixed != t.broke or t.question is PlanAim.MARGIN,
            msg("The two shares must differ."),
        ),
        ("margin", 0 < t.margin < 1, inside.fill(name=msg("The margin"))),
        (
            "margin",
            t.broke - t.fixed < t.margin - 1e-12,
            msg(
                "The new test is expected to be worse by the margin or more, so no number of cases can show it non-inferior."
            ),
        ),
        ("decided", 1e-9 < (t.decided or 0) <= 1, msg("Some of the cases must be decided.")),
        (
            t.share_term,
            t.share_term is None or share is None or 1e-9 < share < 1,
            inside.fill(name=msg("The share of all cases")),
        ),
    ]
    for term, is_sound, problem in checks:
        if not is_sound and term in t.in_play:
            raise InputError(problem, f"--{term}")
