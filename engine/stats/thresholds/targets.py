"""A limit that the user sets on a metric, and whether the data shows that it is kept."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, TypeAlias

from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.names import metric_named
from engine.stats.metrics.records import Estimate, Metric, in_a_sentence
from engine.text import Figure, Message, msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_number

Status: TypeAlias = Literal["met", "not_shown", "missed"]

STATUS_NAMES = {"met": msg("Met"), "not_shown": msg("Not yet proven"), "missed": msg("Not met")}

_PAIRS = ("recall", "fnr"), ("specificity", "fpr"), ("precision", "fdr"), ("accuracy", "error_rate")
COMPLEMENT = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}
_TARGET = re.compile(r"(.+?)(>=|≥|≧|<=|≤|≦)(.+)", re.DOTALL)


@dataclass(frozen=True)
class Target:
    metric: str
    sign: Literal[">=", "<="]
    limit: float

    def __post_init__(self) -> None:
        least, most = METRICS[self.metric].bounds if self.metric in METRICS else (1, 0)
        if not least <= self.limit <= most:
            raise ValueError("a target needs a metric, and a limit within its range")

    @property
    def bound(self) -> Message:
        limit = Figure(self.limit, "typed" if METRICS[self.metric].scale == "share" else "exact")
        said = msg("at least {limit}") if self.sign == ">=" else msg("at most {limit}")
        return said.fill(limit=limit)

    @property
    def text(self) -> Message:
        """Reads "miss rate at most 1%", for the middle of a sentence."""
        return msg("{metric} {bound}", metric=in_a_sentence(METRICS[self.metric]), bound=self.bound)

    def limit_on(self, metric: Metric) -> float | None:
        """Returns where it lies on that metric's scale, if that is its own or its complement."""
        if COMPLEMENT.get(self.metric) == metric.id:
            return round(1 - self.limit, 12)
        return self.limit if metric.id == self.metric else None

    def status(self, estimate: Estimate) -> Status:
        """A target is missed by the estimate, and met only by the whole interval."""
        if estimate.value is not None and not self._allows(estimate.value):
            return "missed"
        worst = estimate.low if self.sign == ">=" else estimate.high
        return "met" if worst is not None and self._allows(worst) else "not_shown"

    def room(self, estimate: Estimate) -> float:
        """Returns how far the estimate lies on the right side of the limit."""
        if estimate.value is None:
            return 0.0
        return estimate.value - self.limit if self.sign == ">=" else self.limit - estimate.value

    def _allows(self, value: float) -> bool:
        # An F1 of exactly 0.8 may come out a hair under it.
        slack = 1e-12 * abs(self.limit)
        return value >= self.limit - slack if self.sign == ">=" else value <= self.limit + slack


@dataclass(frozen=True)
class Requirements:
    targets: tuple[Target, ...] = ()


def parse_target(text: str) -> Target:
    """Reads `recall>=0.99` or `miss rate ≤ 1%`."""
    found = _TARGET.fullmatch(unicodedata.normalize("NFKC", text))
    if found is None:
        problem = msg(
            "“{text}” is not a goal. Write it like recall>=0.99 or fnr<=1%, in quotation marks if a shell reads it."
        )
        raise InputError(problem.fill(text=shorten(text, 40)))
    metric, limit = metric_named(found[1]), parse_number(found[3])
    if not metric.bounds[0] <= limit <= metric.bounds[1]:
        raise InputError(
            msg(
                "{metric} lies between {least} and {most}, so {limit} is no limit for it. A percentage needs its % sign.",
                metric=metric.name,
                least=Figure(metric.bounds[0], "exact"),
                most=Figure(metric.bounds[1], "exact"),
                limit=Figure(limit, "exact"),
            )
        )
    target = Target(metric.id, ">=" if found[2] in (">=", "≥", "≧") else "<=", limit)
    if limit == metric.bounds[0 if target.sign == ">=" else 1]:
        problem = msg("“{target}” could never be missed. A percentage needs its % sign.")
        raise InputError(problem.fill(target=target.text))
    return target
