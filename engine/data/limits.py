"""The largest input that Fourfold takes on."""

from engine.text import msg
from engine.text.errors import InputError

MAX_COLUMNS = 20_000
MAX_ROWS = 200_000_000
MAX_WORKBOOK_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 8 * 1024**3
MAX_SHEET_CELLS = 60_000_000
MAX_DOCUMENT_BYTES = 256 * 1024**2
MAX_FILES = 5000
MAX_GROUPS = 500
MAX_LISTED_LINES = 1000
MAX_STYLED_CELLS = 40_000  # A larger table is copied as plain text only.
MAX_GROUPED_CELLS, MAX_GROUPED_CLASSES = 100_000_000, 50_000


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            msg(
                "The file has {n} columns, and the limit is {limit}. Save only the columns that are needed.",
                n=columns,
                limit=MAX_COLUMNS,
            )
        )


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            msg(
                "The file has more than {limit} rows, which is the limit. Group equal rows and add a count column.",
                limit=MAX_ROWS,
            )
        )


def check_grouped_json(groups: int, classes: int) -> None:
    """Each group has a whole matrix, and the figures of every class."""
    most = min(MAX_GROUPED_CELLS // classes**2, MAX_GROUPED_CLASSES // classes)
    if groups > most:
        raise InputError(
            msg(
                "With {classes} classes, JSON can hold {limit} groups, and there are {groups}. Filter the cases, or use another format, which has one row for each group.",
                classes=classes,
                limit=most,
                groups=groups,
            )
        )
