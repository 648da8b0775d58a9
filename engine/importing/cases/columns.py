"""Reads the columns in use out of a table: labels as small codes, and numbers as floats."""

import re
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import MAX_CLASSES, Array
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.choices import Question
from engine.system.progress import Progress
from engine.text import msg
from engine.text.typed_numbers import GROUPED, plain_digits

_MOST_SPELLINGS = 8 * MAX_CLASSES
_WIDE = "０１２３４５６７８９．，％＋－−ｅＥ\u3000\u00a0\u202f\t"
_NARROW = "0123456789.,%+--eE    "


@dataclass
class Coded:
    spellings: list[str]
    codes: Array


@dataclass
class Columns:
    labels: dict[int, Coded]
    numbers: dict[int, Array]  # NaN where a cell is no finite number.
    is_summary: Array | None


def read_columns(
    table: DataTable,
    labels: dict[int, str],
    numbers: list[int],
    summary: str | None,
    progress: Progress,
) -> Columns:
    """`labels` gives, for each column of labels, the choice to question if it holds none."""
    spellings = {column: sorted({row[column] for row in table.sample} | {""}) for column in labels}
    number_sql = [_number_sql(table, column) for column in numbers]
    extra = [summary] if summary else []
    progress.step(0.35)
    arrays = table.fetch(
        [_code_sql(c, known) for c, known in spellings.items()] + number_sql + extra, progress
    )
    coded = {}
    for (column, known), codes in zip(spellings.items(), arrays, strict=False):
        # The sample nearly always has every spelling, which saves a pass over the file.
        if len(codes) and codes.min() < 0:
            known = _all_spellings(table, column, labels[column], progress)
            codes[:] = table.fetch([_code_sql(column, known)], progress)[0]
        coded[column] = Coded(known, codes)
    values = dict(zip(numbers, arrays[len(labels) :], strict=False))
    for array in values.values():
        array[np.isinf(array)] = np.nan
    return Columns(coded, values, arrays[-1] if summary else None)


def _code_sql(column: int, spellings: list[str]) -> str:
    known = ", ".join(map(literal, spellings))
    return f"coalesce(enum_code(TRY_CAST(coalesce(c{column}, '') AS ENUM({known})))::SMALLINT, -1)"


def _all_spellings(table: DataTable, column: int, choice: str, progress: Progress) -> list[str]:
    with table.workspace.cursor(progress) as cursor:
        [(about,)] = cursor.execute(
            f"SELECT approx_count_distinct(c{column}) FROM {table.source}"
        ).fetchall()
        if about > _MOST_SPELLINGS:
            raise too_many_values(table.names[column], choice)
        found = cursor.execute(
            f"SELECT DISTINCT coalesce(c{column}, '') FROM {table.source}"
        ).fetchall()
    return sorted({spelling for (spelling,) in found} | {""})


def too_many_values(name: str, choice: str) -> Question:
    message = msg(
        "“{name}” has too many different values: the limit is {limit} classes. It may be an id or a continuous measurement; choose a column of classes.",
        name=name,
        limit=MAX_CLASSES,
    )
    return Question(message, choice)


def _number_sql(table: DataTable, column: int) -> str:
    cell = f"c{column}"
    plain = f"trim(translate({cell}, '{_WIDE}', '{_NARROW}'))"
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
