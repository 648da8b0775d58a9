"""JSON has no infinity, so it is written as a string."""

import math
from typing import Any


def finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        is_counts = set(map(type, value)) == {int}  # A matrix may have millions.
        return value if is_counts else list(map(finite, value))
    if isinstance(value, float) and math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return None if isinstance(value, float) and math.isnan(value) else value
