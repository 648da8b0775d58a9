"""Lays out printed text as a grid, so that it is searched like any sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.data.spelling import is_number
from engine.importing.formats.grid import Grid, Row
from engine.importing.words import tools
from engine.text import msg
from engine.text.errors import InputError

_ARRAY = re.compile(r"\[\s*(?:\[[-+\d\s.,eE]+\][\s,.]*){2,}\]")
_LEADING_WORDS = re.compile(r"((?:\S+ )+?\S+) +(?=(?:[\d.,]+ +)+[\d.,]+(?: |$))")
_LONGEST_PRINTOUT = 500  # Lines.


def layouts(grid: Grid) -> Iterator[Grid]:
    """Returns each way in which the cells may be meant, the likeliest first."""
    if arrays := printed_arrays(grid.text):
        yield _laid_out(grid, [row for array in arrays for row in (*array, [])], "")
        return
    lines = grid.text.split("\n")
    if tools.KEYED_HEADER in grid.text:
        yield _laid_out(grid, _keyed_rows(lines), "")
        return
    is_printed = grid.delimiter in (" ", "|")
    yield _laid_out(grid, _with_corners(grid.head), grid.delimiter)
    if moved := _with_names_first(grid.head):
        yield _laid_out(grid, moved, grid.delimiter)
    if grid.text and len(lines) < _LONGEST_PRINTOUT and (is_printed or "  " in grid.text):
        # Bars may be mere rules.
        lines = [re.sub(r"\||[-+=]{3,}", "  ", line).strip() for line in lines]
        lines = [tools.WORKED_RATE.sub("  =", line) for line in lines]
        wide = [re.split(r"\s{2,}", line) if line else [] for line in lines]
        for rows in (_by_words(lines), wide):
            yield _laid_out(grid, _with_corners(rows), " ")


def printed_arrays(text: str) -> list[list[Row]]:
    """Returns the cells of each `[[1 0] [1 2]]`, from numpy, PyTorch or a Python list."""
    arrays = _ARRAY.findall(text) if "[" in text[:2000] else []
    # Many arrays are cells of a table of cases.
    if not 0 < len(arrays) <= 20 or len(text) - len("".join(arrays)) > 3000:
        return []
    if "..." in arrays[0]:
        raise InputError(
            msg(
                "The printed array has “...” in place of some counts. Save the whole array, for example with numpy.savetxt."
            )
        )
    return [
        [re.findall(r"[^\s,]+", row) for row in re.findall(r"\[([^\[\]]+)\]", array)]
        for array in arrays
    ]


def _laid_out(grid: Grid, rows: list[Row], delimiter: str) -> Grid:
    return replace(grid, head=rows, all_rows=lambda: iter(rows), delimiter=delimiter)


def _keyed_rows(lines: list[str]) -> list[Row]:
    """Reads rows that end in their class, under columns that are only lettered."""
    rows: list[Row] = []
    header: Row | None = None
    for line in lines:
        found = tools.KEYED_ROW.fullmatch(line)
        if tools.KEYED_HEADER in line:
            rows.append(header := ["actual"])
        elif found and header:
            header.append(found[2])
            rows.append([found[2], *found[1].split()])
        else:
            rows.append([line.strip()])
    return rows


def _by_words(lines: list[str]) -> list[Row]:
    """Splits at every space, but for those inside a name that heads a row of counts."""
    names = {found[1] for line in lines if (found := _LEADING_WORDS.match(line))}
    names = {name for name in names if not all(map(is_number, name.split()))}
    whole = "".join(rf"{re.escape(name)}(?!\S)|" for name in sorted(names, key=len, reverse=True))
    return [re.findall(whole + r"\S+", line) for line in lines]


def _with_corners(rows: list[Row]) -> list[Row]:
    """R and pandas leave out the corner, so the header is one cell short of the rows below."""
    filled = [place for place, row in enumerate(rows) if any(row)]
    rows = list(rows)
    for index, place in enumerate(filled[:-2]):
        row, first, second = (rows[each] for each in filled[index : index + 3])
        is_inside = index and len(rows[filled[index - 1]]) == len(first) == len(row) + 1
        is_short = 2 < len(row) + 1 == len(first) == len(second) and first[-1] and row[0]
        if is_short and not (is_inside and is_number(rows[filled[index - 1]][-1])):
            rows[place] = ["", *row]
    return rows


def _with_names_first(rows: list[Row]) -> list[Row] | None:
    """The classes' column may stand among the counts, or after them."""
    filled = [row for row in rows if any(row)]
    for place, cells in enumerate(zip(*filled[1:], strict=False)):
        if place and not any(map(is_number, cells)) and set(filled[0][:place]) & set(cells) - {""}:
            return [row[place : place + 1] + row[:place] + row[place + 1 :] for row in rows]
    return None
