"""SQL that reads a column's cells as numbers, however people write them."""

import re

from engine.data.table import DataTable
from engine.text.typed_numbers import GROUPED, plain_digits

_WIDE = "０１２３４５６７８９．，％／：＋－−ｅＥ\u3000\u00a0\u202f\t"
_NARROW = "0123456789.,%/:+--eE    "


def plain_sql(column: int) -> str:
    """The cell with half-width digits and signs."""
    return f"trim(translate(c{column}, '{_WIDE}', '{_NARROW}'))"


def number_sql(table: DataTable, column: int) -> str:
    """NaN where the cell is no number."""
    cell, plain = f"c{column}", plain_sql(column)
    bare = f"trim(rtrim({plain}, '%'))"
    if _has_decimal_commas([row[column] for row in table.sample], table.decimal_comma_likely):
        grouped = r"[-+]?[1-9][0-9]{0,2}(?:[. ][0-9]{3})+(?:,[0-9]+)?"
        ungrouped = f"replace(regexp_replace({bare}, '[. ]', '', 'g'), ',', '.')"
        quick = "NULL"
    else:
        grouped, ungrouped = GROUPED, f"regexp_replace({bare}, '[, ]', '', 'g')"
        quick = f"TRY_CAST({cell} AS DOUBLE)"
    digits = f"CASE WHEN regexp_full_match({bare}, '{grouped}') THEN {ungrouped} ELSE replace({bare}, ',', '.') END"
    # An exponent, not a division: 7% must be exactly the 0.07 that a user types.
    typed = (
        f"TRY_CAST({digits} || CASE WHEN ends_with({plain}, '%') THEN 'e-2' ELSE '' END AS DOUBLE)"
    )
    return f"coalesce({quick}, {typed}, 'NaN'::DOUBLE)"


def _has_decimal_commas(cells: list[str], likely: bool) -> bool:
    """Whether 1,234 is one and a bit. Values such as 0,9 or 0.9 in the same column settle it."""
    plain = [plain_digits(cell).rstrip("% ") for cell in cells if not cell.isalnum()]
    with_comma = [
        text for text in plain if re.fullmatch(r"[-+]?[\d. ]*\d,\d+(?:[eE][-+]?\d+)?", text)
    ]
    with_point = [text for text in plain if re.fullmatch(r"[-+]?[\d, ]*\.\d+", text)]
    if not with_comma or len(with_point) > len(with_comma):
        return False
    return likely or not all(re.fullmatch(GROUPED, text) for text in with_comma)
