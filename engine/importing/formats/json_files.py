"""JSON and JSON Lines, in the layouts that Python tools write."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from engine.data.limits import MAX_DOCUMENT_BYTES, check_columns
from engine.data.matrix import MAX_CLASSES
from engine.data.table import SAMPLE_ROWS, DataTable, table_of_query
from engine.data.workspace import Workspace, literal, path_literal
from engine.importing.formats.grid import LONGEST_CELL, Grid, Row
from engine.importing.formats.workbooks import cell_text
from engine.importing.words.names import name_of
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import EMPTY, InputError

Key = tuple[str | int, ...]

# Below this size Python reads JSON Lines, and can name a bad line; above it DuckDB is quicker.
_LARGE_BYTES = 4_000_000
_TOP = "top prediction"
_DEEPEST, _MOST_OBJECTS = 6, 5


def looks_like_json(start: str) -> bool:
    start = "\n".join(filter(_is_content, start.split("\n", 50)[:50]))
    return bool(re.match(r'\s*(?:\{\s*["\'}]|\[\s*(?:\{|\]|\[\s*"|\[[-\d.,]+\],\[))', start))


def read_json(path: Path, start: str, workspace: Workspace, progress: Progress) -> Grid | DataTable:
    if _is_one_record_a_line(start):
        if path.stat().st_size > _LARGE_BYTES:
            return _large_lines(path, workspace, progress)
        return _table_of_records(list(_lines(path)), workspace, progress)
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(
            msg(
                "A single JSON document can be at most 256 MB. Save it as JSON Lines, CSV or Parquet."
            )
        )
    if path.stat().st_size > _LARGE_BYTES and (lines := _records_as_lines(path, workspace)):
        return _large_lines(lines, workspace, progress)
    text = re.sub(r"^\s*```\w*|```\s*$", "", path.read_text(encoding="utf-8"))
    content = _content(_parse(text, 1))
    if content and isinstance(content[0], dict):
        return _table_of_records(content, workspace, progress)
    return grid_of_document(content)


def _records_as_lines(path: Path, workspace: Workspace) -> Path | None:
    """Writes a plain list of records as JSON Lines, without building any of them."""
    try:
        records = list(map(bytes, msgspec.json.decode(path.read_bytes(), type=list[msgspec.Raw])))
    except (msgspec.DecodeError, RecursionError):
        return None  # It has another layout, or Python's NaN.
    if not records or not all(record.startswith(b"{") for record in records):
        return None
    lines = workspace.new_file(".jsonl")
    lines.write_bytes(b"".join(record.replace(b"\n", b" ") + b"\n" for record in records))
    return lines


def grid_of_document(document: Any) -> Grid:
    rows = _content(document) if document else []
    return Grid.of_rows(lambda: ([cell_text(cell) for cell in row] for row in rows))


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(
            msg("Line {line} is not valid JSON. The file may be cut short or corrupt.", line=line)
        ) from None


def _is_content(line: str) -> bool:
    """Whether the line is not blank, a comment or a code fence."""
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//", "```"))


def _is_one_record_a_line(start: str) -> bool:
    lines = [line.strip() for line in start.split("\n", 50)[:50] if _is_content(line)]
    return len(lines) > 1 and lines[0].startswith("{") and lines[0].endswith("}")


def _lines(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(file, 1):
            yield _parse(line.strip(), number) if _is_content(line) else {}


def _flatten(value: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    if scores := _scores_by_label(value, key):
        yield (*key[:-1], _TOP), max(scores, key=scores.__getitem__)
        yield from (((*key, label), score) for label, score in sorted(scores.items()))
        return
    is_objects = isinstance(value, list) and key and value and isinstance(value[0], dict)
    if (isinstance(value, dict) or is_objects) and len(key) < _DEEPEST:
        for name, inner in enumerate(value[:_MOST_OBJECTS]) if is_objects else value.items():
            if isinstance(inner, (dict, list)):
                yield from _flatten(inner, (*key, name))
            else:
                yield (*key, name), inner
    elif isinstance(value, list) and _is_class_scores(value, key) and len(value) > 1:
        yield from (((*key, index), inner) for index, inner in enumerate(value))
    else:
        yield (
            key,
            json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value,
        )


def _scores_by_label(value: Any, key: Key) -> dict[str, float]:
    """Reads `[{"label": "cat", "score": 0.9}, …]`, in which the order means nothing."""
    if not (isinstance(value, list) and key and 1 < len(value) <= MAX_CLASSES):
        return {}
    if not all(isinstance(each, dict) and len(each) == 2 for each in value):
        return {}
    pairs = [sorted(each.values(), key=lambda part: isinstance(part, float)) for each in value]
    fits = all(type(label) in (str, int) and isinstance(score, float) for label, score in pairs)
    is_output = name_of(str(key[-1])).role in ("score", "predicted")
    return {str(label): score for label, score in pairs} if fits and is_output else {}


def _is_class_scores(values: list[Any], key: Key) -> bool:
    is_scores = bool(key) and name_of(str(key[-1])).role in ("score", "predicted")
    return (
        is_scores
        and 0 < len(values) <= MAX_CLASSES
        and all(type(v) in (int, float) for v in values)
    )


@lru_cache(maxsize=4096)
def _column_name(key: Key) -> str:
    return ".".join(map(str, key)).encode(errors="replace").decode()


def _table_of_records(records: list[Any], workspace: Workspace, progress: Progress) -> DataTable:
    flat = list(map(_flat, records))
    names = list(dict.fromkeys(name for record in flat for name in record))
    return _table_of_flat(flat, names, workspace, progress)


def _flat(record: Any) -> dict[str, Any]:
    return {_column_name(key).strip(): value for key, value in _flatten(record) if key}


def _table_of_flat(
    flat: Iterable[dict[str, Any]], names: list[str], workspace: Workspace, progress: Progress
) -> DataTable:
    if not names:
        raise InputError(EMPTY)
    check_columns(len(names))
    path = workspace.new_file(".jsonl")
    with path.open("w", encoding="utf-8", errors="replace") as file:
        for record in flat:
            progress.step()
            cells = [cell_text(record.get(name))[:LONGEST_CELL] for name in names]
            file.write(json.dumps(cells, ensure_ascii=False) + "\n")
    return _table_of_lines(
        path, [(index,) for index in range(len(names))], names, workspace, progress
    )


def _large_lines(path: Path, workspace: Workspace, progress: Progress) -> DataTable:
    # DuckDB skips blank lines, which would put the line numbers out.
    padded = workspace.new_file(".jsonl")
    with path.open("rb") as reader, padded.open("wb") as writer:
        while block := reader.read(1 << 20) + reader.readline():
            progress.step()
            if (b"\n" + block).count(b"\n{") != block.count(b"\n") + (not block.endswith(b"\n")):
                lines = block.splitlines(keepends=True)
                block = b"".join(
                    each if each.lstrip()[:1] not in b"#/`" else b"{}\n" for each in lines
                )
            writer.write(block)
    try:
        keys = _keys_of_lines(padded, workspace, progress)
        if all(key[-1] != _TOP for key in keys):
            return _table_of_lines(padded, keys, list(map(_column_name, keys)), workspace, progress)
    except duckdb.InvalidInputException:
        pass  # Python names a bad line, and takes a very long one or half a surrogate pair.
    finally:
        padded.unlink()
    names = list(dict.fromkeys(name for record in _lines(path) for name in _flat(record)))
    return _table_of_flat(map(_flat, _lines(path)), names, workspace, progress)


def _keys_of_lines(path: Path, workspace: Workspace, progress: Progress) -> list[Key]:
    """Takes the keys from the first records, and then from one record of each other shape."""
    shapes = (
        f"SELECT min(json::VARCHAR) AS example FROM read_ndjson_objects({path_literal(path)})"
        # The whole structure is slow to find, and only a record with others inside needs it.
        " GROUP BY CASE WHEN regexp_matches(json::VARCHAR, ':[\\s\\[]*\\{')"
        " THEN hash(json_structure(json)) ELSE hash(json_keys(json)) END ORDER BY example"
    )
    keys: dict[Key, None] = {}
    with workspace.cursor(progress) as cursor:
        cursor.execute(shapes)
        examples = (json.loads(example) for (example,) in iter(cursor.fetchone, None))
        for record in chain(islice(_lines(path), SAMPLE_ROWS), examples):
            progress.step()
            keys |= dict.fromkeys(key for key, _ in _flatten(record) if key)
            check_columns(len(keys))
    return list(keys)


def _table_of_lines(
    path: Path, keys: list[Key], names: list[str], workspace: Workspace, progress: Progress
) -> DataTable:
    pointers = ", ".join(
        literal("".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in key))
        for key in keys
    )
    cells = ", ".join(f"cells[{index + 1}] AS c{index}" for index in range(len(keys)))
    query = (
        f"SELECT {cells} FROM (SELECT json_extract_string(json, [{pointers}]) AS cells"
        f" FROM read_ndjson_objects({path_literal(path)}))"
    )
    return table_of_query(workspace, query, names, progress)


def _content(document: Any) -> list[Any]:
    """Returns records, or rows of cells."""
    if isinstance(document, list):
        if all(isinstance(row, list) for row in document) or all(
            isinstance(row, dict) for row in document
        ):
            return document
    elif isinstance(document, dict) and (content := _content_of_object(document)) is not None:
        return content
    raise InputError(
        msg(
            "No table was found in this JSON. It needs a list of records, one list a column, or a matrix."
        )
    )


def _content_of_object(document: dict[str, Any]) -> list[Any] | None:
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    tables = {n: v for n, v in lists.items() if all(isinstance(row, list) for row in v)}
    if "columns" in lists and "data" in tables:
        index = lists.get("index", range(len(tables["data"])))
        return [
            ["", *lists["columns"]],
            *([i, *row] for i, row in zip(index, tables["data"], strict=False)),
        ]
    matrices: list[Any] = []
    for name, matrix in tables.items():
        is_square = not name_of(name).role and all(len(row) == len(matrix) for row in matrix)
        if re.search("matrix|^cm$|confusion|行列", name, re.IGNORECASE) or is_square:
            matrices += [[name], *_labelled(matrix, document), []]
    if matrices:
        return [*matrices, *_remarks(document)]
    records = [v for v in lists.values() if all(isinstance(row, dict) for row in v)]
    if records:
        return max(records, key=len)
    columns = {name: value for name, value in lists.items() if name_of(name).role}
    if len(columns) > 1:
        lengths = {len(value) for value in columns.values()}
        if len(lengths) > 1:
            raise InputError(
                msg(
                    "The lists in this JSON differ in length, so they are not columns of one table."
                )
            )
        columns = {name: value for name, value in lists.items() if len(value) in lengths}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    objects = {name: value for name, value in document.items() if isinstance(value, dict)}
    if len(objects) == len(document) > 1:
        return _content_of_objects(objects)
    if len(objects) == 1 and (inner := _content_of_object(*objects.values())) is not None:
        return inner
    return None if lists or objects else [list(document), list(document.values())]


def _content_of_objects(objects: dict[str, dict[str, Any]]) -> list[Any]:
    inner = list(dict.fromkeys(name for value in objects.values() for name in value))
    if sum(bool(name_of(name).role) for name in objects) > 1 and set(inner) - set(objects):
        return [{name: value.get(row) for name, value in objects.items()} for row in inner]
    if set(inner) <= set(objects):
        return [
            ["", *inner],
            *([name, *(row.get(key, 0) for key in inner)] for name, row in objects.items()),
        ]
    return [{"id": name} | record for name, record in objects.items()]


def _labelled(matrix: list[list[Any]], document: dict[str, Any]) -> list[Row]:
    named = (value for name, value in document.items() if re.search("label|class|categor", name))
    labels = next((v for v in named if isinstance(v, list) and len(v) == len(matrix)), None)
    if labels is None:
        return matrix
    # Fourfold's own JSON has "positive", and its rows are known to be actual.
    corner = "actual" if "positive" in document else ""
    return [[corner, *labels], *([label, *row] for label, row in zip(labels, matrix, strict=True))]


def _remarks(document: dict[str, Any]) -> list[Row]:
    """Returns the document's words as lines of notes, as they may say which axis is which."""
    return [[f"{key[-1]}: {value}"] for key, value in _flatten(document) if _is_remark(value)][:50]


def _is_remark(value: Any) -> bool:
    return isinstance(value, str) and not value.startswith(("[", "{"))
