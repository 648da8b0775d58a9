"""The weights behind a subject's figures: what was seen, and what that stands for."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from engine.data.cases import common_weight
from engine.data.matrix import Array, Matrix
from engine.project.checking import totals_of, why_no_estimate
from engine.project.subject import Typed
from engine.text import Message


class TypedWeights(NamedTuple):
    """Holds typed counts three ways. Where the weights are equal, only `seen` has a meaning."""

    seen: Typed
    sums: Typed | None = None
    squares: Typed | None = None
    common: float = 1.0
    problem: Message | None = None  # Why the sums are all 0.

    @classmethod
    def of(cls, typed: Typed) -> "TypedWeights":
        if typed.weighed is None and typed.called is None:
            return cls(typed)
        seen = structs.replace(typed, called=None, weighed=None)
        if typed.weighed:
            tables = typed.weighed.sums, typed.weighed.squares
            sums, squares = (typed.with_table(np.array(each, np.float64)) for each in tables)
            return cls(seen, sums, squares)
        assert typed.called
        matrix = Matrix(typed.classes.names, typed.counts)
        checked, problem = matrix.column_totals, why_no_estimate(typed.called, matrix)
        weights = totals_of(typed.called, checked) / np.maximum(checked, 1) * (problem is None)
        if not problem and (common := common_weight(weights[checked > 0]) or not matrix.total):
            return cls(seen, common=float(common))

        def times(factors: Array) -> Typed:
            return structs.replace(seen, counts=typed.counts * factors)

        return cls(seen, times(weights), times(weights**2), problem=problem)
