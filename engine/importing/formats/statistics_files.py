"""The data files of SPSS, Stata and SAS, with their value labels and their codes for no value."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyreadstat

from engine.data.limits import MAX_SHEET_CELLS, check_columns
from engine.data.table import DataTable
from engine.data.workspace import Workspace
from engine.importing.choices import Question
from engine.importing.formats.grid import table_of_rows
from engine.importing.formats.workbooks import cell_text
from engine.importing.words.names import name_of
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import CORRUPT, InputError

_ICONV_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "euc_jp": "EUC-JP"}


def read_statistics_file(
    path: Path, kind: str, encoding: str | None, workspace: Workspace, progress: Progress
) -> DataTable:
    """`kind` is how pyreadstat names the format. Declared missing codes come as blanks."""
    read = getattr(pyreadstat, f"read_{kind}")
    options = {"output_format": "dict", "encoding": _ICONV_NAMES.get(encoding or "", encoding)}
    try:
        about = read(path, metadataonly=True, **options)[1]
        check_columns(about.number_columns)
        most = MAX_SHEET_CELLS // max(about.number_columns, 1)
        _check_size(about.number_rows or 0, most)
        values, about = read(path, row_limit=most + 1, **options)
        _check_size(about.number_rows, most)
        labels = about.variable_value_labels or _catalogue(path, kind, about)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as e:
        if isinstance(e, UnicodeError) or "encoding" in str(e):
            unknown = msg(
                "The file’s encoding is not one of the usual ones, or the file is corrupt."
            )
            raise Question(unknown, "encoding") from None
        raise InputError(CORRUPT) from None
    # A prediction is often left in the truth's codes.
    truth = next((each for name, each in labels.items() if name_of(name).role == "actual"), {})
    calls = (name for name in values if name_of(name).role == "predicted")
    labels = {name: truth for name in calls if {*values[name]} <= {*truth, None}} | labels
    columns = dict(c for name in values for c in _columns(name, values[name], labels.get(name, {})))
    return table_of_rows(list(columns), zip(*columns.values(), strict=True), workspace, progress)


def _check_size(rows: int, most: int) -> None:
    if rows > most:
        raise InputError(
            msg("A file of SPSS, Stata or SAS can have at most 60 million cells. Export it as CSV.")
        )


def _catalogue(path: Path, kind: str, about: Any) -> dict[str, dict[Any, str]]:
    """SAS keeps the value labels in a second file."""
    beside = path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")
    if kind != "sas7bdat" or not (found := next(filter(Path.is_file, beside), None)):
        return {}
    formats = pyreadstat.read_sas7bcat(found, output_format="dict")[1].value_labels
    return {name: formats.get(each, {}) for name, each in about.variable_to_label.items()}


def _columns(
    name: str, values: list[Any], labels: dict[Any, str]
) -> Iterator[tuple[str, Iterator[str]]]:
    """A scale with words for its steps may be a score, so its codes stay beside the words."""
    present = {value for value in values if value not in (None, "")} if labels else set()
    is_labelled = 2 * len(present & labels.keys()) > len(present)
    yield name, map(cell_text, (labels.get(v, v) for v in values) if is_labelled else values)
    if is_labelled and len(present) > 2:
        yield f"{name} (code)", map(cell_text, values)
