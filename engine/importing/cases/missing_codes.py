"""Numbers such as 999 that stand for no value."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.spelling import label_key
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.derived_columns import with_columns
from engine.importing.choices import Choices, Question
from engine.importing.words import names
from engine.text import msg
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_decimal

_CODES = {float(digit * length) for digit in "789" for length in range(3, 8)}
_CODES |= {99, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 997, 998, 9997, 9998}
_MOST_COLUMNS = 500


def code_among(numbers: Array) -> str | None:
    """Returns a usual code that lies far outside the other values."""
    low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    for code in (end for end in (high, low) if abs(end) in _CODES or end in (-1, -9)):
        is_code = numbers == code
        others = numbers[~is_code & ~np.isin(numbers, list(_CODES - {99})) & ~np.isnan(numbers)]
        if len(np.unique(others[:1000])) < 3:
            continue
        is_outside = code < 0 <= others.min() and (code < -1 or others.max() <= 1)
        gap = 3 if np.count_nonzero(is_code) > 1 else 10
        if is_outside or gap * np.abs(others).max() < abs(code) != 1:
            return f"{code:.10g}"
    return None


def code_among_labels(labels: Iterable[str]) -> str | None:
    """Returns one such as 999, beside classes that are numbered with one digit."""
    others = [key for key in set(map(label_key, labels)) if not (len(key) == 1 and key.isdigit())]
    number = parse_decimal(others[0]) if len(others) == 1 else None
    return others[0] if number is not None and abs(float(number)) in _CODES else None


def ask_about_code(name: str, code: str | None, choices: Choices) -> None:
    if code and "" not in choices.missing:
        message = msg(
            "“{name}” has {code}, far from its other values. Say whether that is a code for no value, or a real one.",
            name=name,
            code=code,
        )
        raise Question(message, "missing")


def with_codes_blanked(table: DataTable, choices: Choices) -> DataTable:
    """An id, a count and a weight may well be 999, and stay."""
    if not (codes := [code for code in choices.missing if code]):
        return table
    numbers = [str(n) for n in map(parse_decimal, codes) if n is not None] or ["NULL"]
    words = ", ".join(literal(code.strip()) for code in codes)
    kept = {choices.count, choices.weight, choices.cluster}
    sql_of = {
        name: f"if(TRY_CAST(replace(c{place}, ',', '.') AS DOUBLE) IN ({', '.join(numbers)})"
        f" OR trim(c{place}) IN ({words}), '', c{place})"
        for place, name in enumerate(table.names)
        if (place < _MOST_COLUMNS or name in (choices.actual, choices.score, *choices.rivals))
        and name not in kept
        and not _keeps_its_numbers(name)
    }
    blanked = with_columns(table, sql_of, [table.names.index(name) for name in sql_of])
    notice = NOTICES["missing_codes"].fill(codes=quoted(list(map(label_key, codes))))
    return replace(blanked, notices=(*table.notices, notice))


def _keeps_its_numbers(name: str) -> bool:
    is_id = names.is_id(name) and not name.startswith("#") and not names.name_of(name).role
    return is_id or names.name_of(name).role == "count" or names.names_sampling_weights(name)
