"""SQL that reads a column's cells as numbers, however people write them."""

import math
import re

import numpy as np

from engine.data.matrix import Array
from engine.data.spelling import ABOVE_RANGE, BELOW_RANGE
from engine.data.table import DataTable
from engine.system.progress import Progress
from engine.text.typed_numbers import GROUPED, plain_digits

_WIDE = "０１２３４５６７８９．，％／：＋－−ｅＥ\u3000\u00a0\u202f\t"
_NARROW = "0123456789.,%/:+--eE    "
# What Python and Weka write around a number: tensor([0.2], device='cpu'), [0.2], *0.2.
_WRAPPING = r"^\s*(?:[\w.]+\(|\*)?\[*|\]*(?:, *\w+=.*)?\)\s*$|\]+\s*$"
_LIMIT = f"{BELOW_RANGE}|{ABOVE_RANGE}"


def plain_sql(column: int) -> str:
    """Returns the cell with half-width digits and signs."""
    return f"trim(translate(c{column}, '{_WIDE}', '{_NARROW}'))"


def number_sql(table: DataTable, column: int) -> str:
    """Returns SQL that gives NaN where the cell is no number."""
    return f"coalesce({_numbers_sql(table, column)}, 'NaN'::DOUBLE)"


def score_sql(table: DataTable, column: int) -> str:
    """Returns SQL that is infinite where the cell says <0.05 or >0.9, until `within_range` has been
    over it.
    """
    plain = plain_sql(column)
    beyond = (
        f"CASE WHEN {_limit_sql(table, column)} IS NULL THEN 'NaN'"
        f" WHEN regexp_matches({plain}, '{BELOW_RANGE}') THEN '-inf' ELSE 'inf' END::DOUBLE"
    )
    return f"coalesce({_numbers_sql(table, column)}, {beyond})"


def within_range(scores: Array, table: DataTable, column: int, progress: Progress) -> None:
    """Puts the infinite scores just outside all the others, and outside every stated limit."""
    limit = _limit_sql(table, column)
    with table.workspace.cursor(progress) as cursor:
        [limits] = cursor.execute(
            f"SELECT min({limit}), max({limit}) FROM {table.source}"
        ).fetchall()
    finite = np.append(scores[np.isfinite(scores)], [each for each in limits if each is not None])
    for sign in (-1, 1):
        edge = sign * float((sign * finite).max()) if len(finite) else 0.0
        digits = 3 - math.floor(math.log10(abs(edge))) if edge else 6
        scores[scores == sign * np.inf] = round(edge + sign * 10.0**-digits, digits + 3)


def _limit_sql(table: DataTable, column: int) -> str:
    plain = plain_sql(column)
    number = _typed_sql(
        f"trim(regexp_replace({plain}, '{_LIMIT}', ''))", _uses_commas(table, column)
    )
    return f"CASE WHEN regexp_matches({plain}, '{_LIMIT}') THEN {number} END"


def _numbers_sql(table: DataTable, column: int) -> str:
    """Ways to read the cell, the quickest first."""
    has_commas = _uses_commas(table, column)
    quick = "NULL" if has_commas else f"TRY_CAST(c{column} AS DOUBLE)"
    unwrapped = f"TRY_CAST(regexp_replace(c{column}, '{_WRAPPING}', '', 'g') AS DOUBLE)"
    return f"{quick}, {_typed_sql(plain_sql(column), has_commas)}, {unwrapped}"


def _typed_sql(plain: str, has_commas: bool) -> str:
    bare = f"trim(rtrim({plain}, '%'))"
    if has_commas:
        grouped = r"[-+]?[1-9][0-9]{0,2}(?:[. ][0-9]{3})+(?:,[0-9]+)?"
        ungrouped = f"replace(regexp_replace({bare}, '[. ]', '', 'g'), ',', '.')"
    else:
        grouped, ungrouped = GROUPED, f"regexp_replace({bare}, '[, ]', '', 'g')"
    digits = f"CASE WHEN regexp_full_match({bare}, '{grouped}') THEN {ungrouped} ELSE replace({bare}, ',', '.') END"
    # An exponent, not a division: 7% must be exactly the 0.07 that a user types.
    return (
        f"TRY_CAST({digits} || CASE WHEN ends_with({plain}, '%') THEN 'e-2' ELSE '' END AS DOUBLE)"
    )


def _uses_commas(table: DataTable, column: int) -> bool:
    """Whether 1,234 is one and a bit. Values such as 0,9 or 0.9 in the same column settle it."""
    cells = [row[column] for row in table.sample]
    if not re.search("[,，、]", "".join(cells)):
        return False
    plain = [plain_digits(cell).rstrip("% ") for cell in cells if not cell.isalnum()]
    with_comma = [
        text for text in plain if re.fullmatch(r"[-+]?[\d. ]*\d,\d+(?:[eE][-+]?\d+)?", text)
    ]
    with_point = [text for text in plain if re.fullmatch(r"[-+]?[\d, ]*\.\d+", text)]
    if not with_comma or len(with_point) > len(with_comma):
        return False
    return table.decimal_comma_likely or not all(re.fullmatch(GROUPED, text) for text in with_comma)
