"""A formula over the four counts, written once.

The same tree is evaluated on arrays, printed with names or counts, and written for Excel.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.data.matrix import CELLS, Array, Counts

_OPERATIONS = {"+": np.add, "−": np.subtract, "×": np.multiply, "/": np.divide}
_BINDING = {"+": 1, "−": 1, "×": 2, "/": 2}
_IN_SHEETS = {"−": "-", "×": "*"}


class Formula(ABC):
    def evaluate(self, counts: Counts, beta: float = 1.0) -> Array:
        """Returns NaN where the formula is 0/0."""
        values = dict(zip(CELLS, counts.floats(), strict=True)) | {"β": np.float64(beta)}
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(self.compute(values))

    @abstractmethod
    def compute(self, values: Mapping[str, Any]) -> Any: ...

    @abstractmethod
    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        """Returns the formula with its symbols replaced by `names`, for people or for a spreadsheet."""

    def __str__(self) -> str:
        return self.write({})

    def cells(self) -> set[str]:
        return {cell for cell in CELLS if cell in str(self)}

    def __add__(self, other: "Formula") -> "Operation":
        return Operation("+", self, other)

    def __sub__(self, other: "Formula") -> "Operation":
        return Operation("−", self, other)

    def __mul__(self, other: "Formula") -> "Operation":
        return Operation("×", self, other)

    def __truediv__(self, other: "Formula") -> "Operation":
        return Operation("/", self, other)


@dataclass(frozen=True)
class Symbol(Formula):
    name: str

    def compute(self, values: Mapping[str, Any]) -> Any:
        return values[self.name] if self.name in values else float(self.name)

    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        return names.get(self.name, self.name)


@dataclass(frozen=True)
class Operation(Formula):
    sign: str
    left: Formula
    right: Formula

    def compute(self, values: Mapping[str, Any]) -> Any:
        return _OPERATIONS[self.sign](self.left.compute(values), self.right.compute(values))

    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        left, right = self.left.write(names, sheet), self.right.write(names, sheet)
        if self._needs_brackets(self.left, on_right=False):
            left = f"({left})"
        if self._needs_brackets(self.right, on_right=True):
            right = f"({right})"
        if sheet:
            return f"{left}{_IN_SHEETS.get(self.sign, self.sign)}{right}"
        return f"{left} {self.sign} {right}"

    def _needs_brackets(self, part: Formula, on_right: bool) -> bool:
        if not isinstance(part, Operation):
            return False
        inner, outer = _BINDING[part.sign], _BINDING[self.sign]
        return inner < outer or (inner == outer and (part.sign == "/" or on_right))


@dataclass(frozen=True)
class Root(Formula):
    inner: Formula

    def compute(self, values: Mapping[str, Any]) -> Any:
        return np.sqrt(self.inner.compute(values))

    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        return f"{'SQRT' if sheet else '√'}({self.inner.write(names, sheet)})"


@dataclass(frozen=True)
class Square(Formula):
    inner: Formula

    def compute(self, values: Mapping[str, Any]) -> Any:
        return self.inner.compute(values) ** 2

    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        inner = self.inner.write(names, sheet)
        return (inner if isinstance(self.inner, Symbol) else f"({inner})") + (
            "^2" if sheet else "²"
        )


@dataclass(frozen=True)
class Larger(Formula):
    first: Formula
    second: Formula

    def compute(self, values: Mapping[str, Any]) -> Any:
        return np.maximum(self.first.compute(values), self.second.compute(values))

    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        first, second = self.first.write(names, sheet), self.second.write(names, sheet)
        return f"MAX({first},{second})" if sheet else f"max({first}, {second})"


@dataclass(frozen=True)
class ClassAverage(Formula):
    """It is a formula averaged over the classes that have any `weight`; 0/0 counts as 0."""

    term: Formula
    weight: Formula
    weighted: bool = False

    def parts(self, values: Mapping[str, Any]) -> tuple[Any, Any]:
        weight = self.weight.compute(values)
        weight = weight if self.weighted else np.sign(weight)
        return np.fmax(self.term.compute(values), 0.0) * weight, weight

    def compute(self, values: Mapping[str, Any]) -> Any:
        first, first_weight = self.parts(values)
        second, second_weight = self.parts(other_class(values))
        return (first + second) / (first_weight + second_weight)

    def write(self, names: Mapping[str, str], sheet: bool = False) -> str:
        own = {cell: cell for cell in CELLS} | dict(names)
        sides = [own, other_class(own)]
        terms = [self.term.write(side, sheet) for side in sides]
        weights = [f"({self.weight.write(side, sheet)})" for side in sides]
        if sheet:
            weights = weights if self.weighted else [f"SIGN{weight}" for weight in weights]
            total = "+".join(f"IFERROR({t},0)*{w}" for t, w in zip(terms, weights, strict=True))
            return f"({total})/({'+'.join(weights)})"
        if self.weighted:
            total = " + ".join(f"{w} × {t}" for t, w in zip(terms, weights, strict=True))
            return f"({total}) / ({' + '.join(weights)})"
        return f"({' + '.join(terms)}) / 2"


def other_class(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the same cells, named from the negative class's side."""
    return dict(cells) | {a: cells[b] for a, b in zip(CELLS, reversed(CELLS), strict=True)}


TP, FN, FP, TN = map(Symbol, CELLS)
ONE, TWO = Symbol("1"), Symbol("2")
BETA_SQUARED = Square(Symbol("β"))
ALL = TP + FN + FP + TN
