"""The figures that a paper prints, and the values that each may stand for."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_decimal, plain_digits

MAX_CASES, MAX_DECIMALS = 1_000_000, 10

# Each is a quotient of two sums of TP, FN, FP and TN, with these weights.
QUOTIENTS = {
    "recall": ((1, 0, 0, 0), (1, 1, 0, 0)),
    "specificity": ((0, 0, 0, 1), (0, 0, 1, 1)),
    "accuracy": ((1, 0, 0, 1), (1, 1, 1, 1)),
    "precision": ((1, 0, 0, 0), (1, 0, 1, 0)),
    "npv": ((0, 0, 0, 1), (0, 1, 0, 1)),
    "f1": ((2, 0, 0, 0), (2, 1, 1, 0)),
    "prevalence": ((1, 1, 0, 0), (1, 1, 1, 1)),
}


class Rounded(NamedTuple):
    metric: str
    value: Fraction
    unit: Fraction  # Of its last digit.

    def limits(self, is_truncated: bool) -> tuple[Fraction, Fraction]:
        """Both are included, but for the upper one of a truncated figure."""
        low = self.value if is_truncated else self.value - self.unit / 2
        return low, low + self.unit


@dataclass(frozen=True)
class Printed:
    """The figures are kept as typed, since 0.9 says less than 0.90. With no cases, nothing is asked."""

    n: int = 0
    texts: tuple[tuple[str, str], ...] = ()  # By the metric's id.

    def __post_init__(self) -> None:
        if self.n or self.texts:
            self.figures()

    @classmethod
    def of(cls, n: int, texts: Mapping[str, str]) -> "Printed":
        given = ((name, plain_digits(texts.get(name, ""))) for name in QUOTIENTS)
        made = cls(n, tuple((name, text) for name, text in given if text))
        made.figures()
        return made

    @property
    def is_in_percent(self) -> bool:
        return any(text.endswith("%") or _number(name, text) > 1 for name, text in self.texts)

    def figures(self) -> tuple[Rounded, ...]:
        if not 1 <= self.n <= MAX_CASES:
            raise InputError(msg("The number of cases must be from 1 to {n}.", n=MAX_CASES))
        if not self.texts:
            raise InputError(msg("Give at least one of the paper’s figures."))
        numbers = {name: _number(name, text) for name, text in self.texts}
        bare = {name: numbers[name] for name, text in self.texts if not text.endswith("%")}
        # A share is never above 1, so 87.2 is a percentage. Beside it, 0.8 could be either.
        if any(number > 1 for number in bare.values()):
            for name, number in bare.items():
                if number <= 1:
                    problem = msg(
                        "{metric}: “{text}” could be a share or a percentage. Give each percentage its % sign."
                    )
                    raise InputError(
                        problem.fill(metric=MATRIX_METRICS[name].name, text=str(number))
                    )
                numbers[name] = number.scaleb(-2)
        return tuple(_rounded(name, number) for name, number in numbers.items())


def _number(name: str, text: str) -> Decimal:
    number = parse_decimal(text)
    if name not in QUOTIENTS or number is None or not 0 <= number <= (1 if "%" in text else 100):
        problem = msg("{metric}: “{text}” is not a share. Write it like 0.872 or 87.2%.")
        raise InputError(problem.fill(metric=MATRIX_METRICS[name].name, text=shorten(text, 30)))
    return number


def _rounded(name: str, number: Decimal) -> Rounded:
    decimals = max(-int(number.as_tuple().exponent), 0)
    if decimals > MAX_DECIMALS:
        problem = msg("{metric} has more than {n} decimals. Round it.", n=MAX_DECIMALS)
        raise InputError(problem.fill(metric=MATRIX_METRICS[name].name))
    return Rounded(name, Fraction(number), Fraction(1, 10**decimals))
