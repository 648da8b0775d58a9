"""Finds the class that a language model's answer names."""

import re
from collections.abc import Collection, Iterable

from engine.data.spelling import is_missing, loose_key, tidy
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.derived_columns import with_columns
from engine.importing.choices import Choices, Question
from engine.importing.words.names import is_undecided
from engine.text import msg
from engine.text.messages import quoted, shorten

_PROSE = re.compile(r'[*:：`"{。!！]|\S+ \S+ \S+ \S|です|ます')
_THOUGHTS = "(?s)<think>.*</think>"
# Each class has been replaced by \x01.
_NEGATED = (
    r"(?:\b(?:not|no|non|never|neither|nor|cannot|unable|whether|hardly|unlikely)\b|n['’]t)[^.;:!\n]*\x01"
    r"|\x01[*\"' ]*[:?=-][*\"' ]*(?:no|false|0)\b|\x01[*\"' ]* (?:is|was) (?:not|unlikely|absent)"
    r"|[非不]\x01|\x01[^。\n]*(?:な[いくし]|ません|かどうか|否定|難し|困難)"
)


def names_classes(cells: Iterable[str], classes: Collection[str]) -> list[str]:
    """Returns the cells that are no class, and have one's name in them."""
    keys, pattern = set(map(loose_key, classes)), re.compile(_any_of(classes), re.ASCII)
    others = (
        cell for cell in dict.fromkeys(cells) if len(cell) > 200 or loose_key(cell) not in keys
    )
    return [cell for cell in others if pattern.search(cell.lower()) and not is_undecided(cell)]


def with_classes_found(
    table: DataTable, column: int, classes: Collection[str], choices: Choices
) -> DataTable:
    """Returns a table for reading the calls. An answer that names no one class is undecided."""
    classes = [each for each in map(tidy, classes) if not is_missing(each)]
    classes += [*choices.relabel, *choices.relabel_predicted]
    if choices.find_class is None and classes:
        _ask_if_worded(table, column, classes)
    if not (choices.find_class and classes):
        return table
    name_of = {re.sub("[ _-]+", " ", each.lower()): each for each in classes}
    undecided = "?" if "undecided" in name_of else "undecided"
    text, pattern = (
        f"regexp_replace(lower(c{column}), '{_THOUGHTS}', '')",
        literal(_any_of(classes)),
    )
    text = rf"regexp_replace({text}, '(\w) no (\w)', '\1 not \2', 'g')" if "no" in name_of else text
    named = (
        f"list_distinct(list_transform(regexp_extract_all({text}, {pattern}),"
        " lambda found: regexp_replace(found, '[ _-]+', ' ', 'g')))"
    )
    is_negated = (
        f"regexp_matches(regexp_replace({text}, {pattern}, chr(1), 'g'), {literal(_NEGATED)})"
    )
    spelt = ", ".join(f"{literal(key)}: {literal(name)}" for key, name in name_of.items())
    blanks = {"", *(row[column] for row in table.sample if is_missing(row[column]))}
    sql = (
        f"CASE WHEN coalesce(c{column}, '') IN ({', '.join(map(literal, blanks))}) THEN c{column}"
        f" WHEN len({named}) = 1 AND NOT {is_negated} THEN MAP {{{spelt}}}[{named}[1]]"
        f" ELSE '{undecided}' END"
    )
    return with_columns(table, {table.names[column]: sql}, [column])


def _ask_if_worded(table: DataTable, column: int, classes: Collection[str]) -> None:
    cells = [row[column] for row in table.sample]
    worded = names_classes(cells, classes) if set(cells) - set(classes) else []
    words = {re.sub(r"[\W\d_]", "", cell) for cell in worded} - {""}
    if words and (any(map(_PROSE.search, worded)) or (len(words) > 2 and len(classes) <= 20)):
        message = msg(
            "“{name}” holds answers such as {examples}. Say whether to find the class that each one names. An answer that names none, names several or denies one is then undecided.",
            name=table.names[column],
            examples=quoted([shorten(tidy(cell), 30) for cell in worded], 2),
        )
        raise Question(message, "find_class")


def _any_of(classes: Collection[str]) -> str:
    """Returns a pattern that Python and DuckDB both read. “not spam” is tried before “spam”."""
    patterns = []
    for name in sorted({each.lower() for each in classes if each}, key=lambda n: (-len(n), n)):
        before, after = (r"\b" * (end.isascii() and end.isalnum()) for end in (name[0], name[-1]))
        patterns.append(before + "[ _-]+".join(map(re.escape, re.split("[ _-]+", name))) + after)
    return "|".join(patterns)
