"""Delimited text: its encoding, its separator and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from engine.data.limits import check_rows
from engine.data.table import TAIL_ROWS
from engine.importing.choices import Question
from engine.importing.formats.grid import Grid, PlainText, Row
from engine.importing.words import tools
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

BLOCK = 1 << 20

_DELIMITERS = "\t;|,，"

csv.field_size_limit(200_000_000)


def copy_as_utf8(source: Path, encoding: str, target: Path, progress: Progress) -> int:
    """Copies the text with one kind of line end, and returns the number of lines."""
    size, lines, last = max(source.stat().st_size, 1), 0, "\n"
    try:
        with (
            source.open("rb") as file,
            io.TextIOWrapper(file, encoding) as reader,
            target.open("w", encoding="utf-8", newline="") as writer,
        ):
            while block := reader.read(BLOCK):
                progress.step(0.3 * file.tell() / size)
                for mark in "\ufeff\0\x1a":
                    if mark in block:  # Far quicker than a replace that finds nothing.
                        block = block.replace(mark, "")
                writer.write(block)
                lines += block.count("\n")
                last = block[-1:] or last
                check_rows(lines - 1)
    except LookupError:
        raise Question(msg("There is no encoding “{name}”.", name=encoding), "encoding") from None
    except UnicodeError:
        message = msg("The file is not valid {name} text. Choose its encoding.", name=encoding)
        raise Question(message, "encoding") from None
    return lines + (last != "\n")


def grid_of_text(path: Path, lines: int, start: str) -> Grid:
    """`start` is the text's first block."""
    delimiter = _delimiter(start)
    all_rows = partial(_rows_of_file, path, delimiter)
    head, complete = Grid.head_of(all_rows())
    plain = None
    # DuckDB may take the file as it is only if it would see the same cells.
    first_lines = start.split("\n")[: min(len(head), 200)][:-1]
    if (
        not complete
        and delimiter in "\t;|,"
        and list(csv.reader(first_lines, delimiter=delimiter)) == head[: len(first_lines)]
    ):
        plain = PlainText(path, delimiter, lines, _tail(path, delimiter))
    return Grid(head, complete, all_rows, start, plain, delimiter)


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Yields one row a line: a cell that runs over several lines is followed by as many blank rows."""
    ended = False

    def cleaned() -> Iterator[str]:
        nonlocal ended
        for line in lines:
            if (line[:1] in '`s"|+-=: [#(' or line.endswith("sec)\n")) and _is_decoration(line):
                line = ""
            elif delimiter == " ":
                line = line.replace("\t", " ").replace("\u3000", " ").strip()
                line = tools.BLANK_ERROR_CELL.sub(r'\1"" ', line)
            elif delimiter == "|" and line.strip().startswith("|"):
                line = line.strip().removeprefix("|").removesuffix("|").replace("**", "")
            yield line
        ended = True

    reader = csv.reader(cleaned(), delimiter=delimiter, skipinitialspace=True)
    given = 0
    try:
        for row in reader:
            if ended or (reader.line_num > given + 1 and _swallowed_rows(row, delimiter)):
                raise csv.Error
            yield row
            given += 1
            while given < reader.line_num:
                yield []
                given += 1
    except csv.Error:
        raise InputError(
            msg(
                "A quotation mark on line {line} is never closed, or the line is too long. The file may be cut short or corrupt.",
                line=given + 1,
            )
        ) from None


def _is_decoration(line: str) -> bool:
    """Whether the line is a code fence, Excel's separator hint, or the rule of a Markdown or
    printed table.
    """
    text = line.strip()
    if text.startswith("```") or re.fullmatch(r'"?sep=."?[,;]*', text):
        return True
    return bool(tools.TRIMMINGS.fullmatch(text)) or ("---" in text and not text.strip("|+-=: "))


def _swallowed_rows(row: Row, delimiter: str) -> bool:
    """Whether a stray quotation mark has run several rows of the table into one cell."""
    for cell in row:
        inner = cell.split("\n")[1:-1]
        if (
            len(inner) > 1
            and len(row) > 1
            and all(line.count(delimiter) == len(row) - 1 for line in inner)
        ):
            return True
    return False


def _rows_of_file(path: Path, delimiter: str) -> Iterator[Row]:
    with path.open(encoding="utf-8") as file:
        yield from split_rows(file, delimiter)


def _tail(path: Path, delimiter: str) -> list[Row]:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - BLOCK // 4, 0))
        lines = file.read().decode(errors="replace").split("\n")[1:]
    return [
        row
        for line in lines[-TAIL_ROWS:]
        if (row := next(csv.reader([line], delimiter=delimiter), []))
    ]


def _delimiter(start: str) -> str:
    if hint := re.match(r'"?sep=(.)', start):
        return hint[1]
    if tools.SPACED_HEADER.search(start[:10_000]):
        return " "
    lines = [line for line in start.split("\n")[:200] if line.strip() and not _is_decoration(line)]

    def regularity(delimiter: str) -> float:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = [len(row) for row in reader]
        split = Counter(width for width in widths if width > 1)
        return (split.total() + max(split.values(), default=0)) / (2 * max(len(widths), 1))

    best = max(_DELIMITERS, key=regularity)
    lines_with_gaps = sum(len(line.split()) > 1 for line in lines)
    return " " if regularity(best) < 0.3 and lines_with_gaps > len(lines) / 2 else best
