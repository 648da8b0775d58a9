"""Which column of a matrix is the same class as which row, whatever words surround the names."""

import re
from collections.abc import Sequence
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.data.spelling import is_number, loose_key
from engine.importing.matrices.axes import strip_axis
from engine.importing.matrices.cells import Matched
from engine.importing.words.conventions import conventional_positive
from engine.importing.words.names import is_no_answer, words_of

_SIZE = re.compile(r"\s*[(（][nN] ?= ?[\d,]+[)）]")
# Runs of one kind of character: an affix ends where one does.
_RUNS = re.compile(r"[-+]?\d+(?:\.\d+)?|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+|.", re.DOTALL)
_CHARACTERS = re.compile(".", re.DOTALL)


class Pairing(NamedTuple):
    rows: list[str]
    columns: list[str]
    matched: Matched
    partners: list[int] | None = None  # Each column's row, where their names differ.


def pair(rows: list[str], columns: list[str], is_sure: bool = False) -> Pairing | None:
    """In what is surely a matrix, many classes may be on one side only."""
    forms = list(product(_forms(rows), _forms(columns)))
    on_rows, on_columns = max(forms, key=lambda form: _shared(*form))
    shared, fewer = _shared(on_rows, on_columns), min(len(rows), len(columns))
    # With enough taken off, some names will match by chance.
    is_plain = (on_rows, on_columns) == forms[0]
    if 2 * shared > fewer and (is_plain or shared >= max(fewer - 1, 2)):
        start = _cut_too_far(*forms[0], on_rows[0], on_columns[0])
        on_rows, on_columns = ([start + label for label in side] for side in (on_rows, on_columns))
        return Pairing(on_rows, on_columns, Matched.NAMES if shared > 1 else Matched.ONE_NAME)
    if len(rows) != len(columns) or len(rows) < 2:
        is_partial = is_sure and _shared(*forms[0]) > 1
        partial = Pairing(*forms[0], Matched.NAMES) if is_partial else None
        return _with_no_answer(rows, columns) or partial
    plain_rows, plain_columns = forms[0]
    if partners := _by_words_within(plain_rows, plain_columns):
        return Pairing(plain_rows, plain_columns, Matched.SENSE, partners)
    for on_rows, on_columns in forms:
        # Positive and negative against present and absent.
        senses = conventional_positive(on_rows), conventional_positive(on_columns)
        if None not in senses and not _shared(on_rows, on_columns):
            partners = [0, 1] if senses[0] == senses[1] else [1, 0]
            return Pairing(on_rows, on_columns, Matched.SENSE, partners)
    if _are_amounts(rows) or _are_amounts(columns):
        return None
    return Pairing(plain_rows, plain_columns, Matched.POSITION, list(range(len(rows))))


def _with_no_answer(rows: list[str], columns: list[str]) -> Pairing | None:
    """Reads Positive, indeterminate and negative against present and absent.

    The shorter side names them.
    """
    answers = [[label for label in side if not is_no_answer(label)] for side in (rows, columns)]
    inner = pair(answers[0], answers[1]) if len(answers[0]) == len(answers[1]) > 1 else None
    if inner is None or inner.matched is not Matched.SENSE or not inner.partners:
        return None
    if len(rows) > len(columns):
        on_rows = [inner.columns[inner.partners.index(place)] for place in range(len(inner.rows))]
        on_columns = inner.columns
    else:
        on_rows, on_columns = inner.rows, [inner.rows[place] for place in inner.partners]
    row_of = dict(zip(answers[0], on_rows, strict=True))
    column_of = dict(zip(answers[1], on_columns, strict=True))
    return Pairing(
        [row_of.get(r, r) for r in rows], [column_of.get(c, c) for c in columns], Matched.SENSE
    )


def diagonal_leads(counts: ArrayLike) -> bool:
    """Whether no two columns would agree better with each other's rows than with their own."""
    table = np.asarray(counts, dtype=float)
    own = np.diagonal(table)
    return bool((table + table.T <= own[:, None] + own).all())


def is_of_a_kind(name: str, others: list[str]) -> bool:
    """Whether a heading is built as the others are: a number like them, or with their affix."""
    if len(others) < 2:
        return False
    if all(map(is_number, others)):
        return is_number(name)
    # Ideographs have no spaces to show where a word ends.
    parts = [re.findall(rf"[\u3040-\u9fff]|{_RUNS.pattern}", each) for each in others]
    prefix, suffix = _affixes(parts)
    return (len(prefix) > 1 and name.startswith(prefix)) or (
        len(suffix) > 2 and name.endswith(suffix)
    )


def _cut_too_far(rows: list[str], columns: list[str], row: str, column: str) -> str:
    """Returns the start that the classes' own names share: the `ca` of `real_cat` and `pred_car`."""
    ends = [
        whole[: max(whole.rfind(part), 0)][::-1]
        for whole, part in ((rows[0], row), (columns[0], column))
    ]
    alike = ends[0][: _alike_at_start(ends)]
    return "".join(takewhile(str.isalpha, alike))[::-1] if row[:1].isalpha() else ""


def _alike_at_start(labels: Sequence[Sequence[str]]) -> int:
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*labels, strict=False))))


def _are_amounts(labels: list[str]) -> bool:
    """Whether they are numbers that do not just number the classes."""
    numberings = ({str(first + i) for i in range(len(labels))} for first in (0, 1))
    return any(map(is_number, labels)) and set(map(loose_key, labels)) not in numberings


def _shared(rows: list[str], columns: list[str]) -> int:
    return len(set(map(loose_key, rows)) & set(map(loose_key, columns)))


def _forms(labels: list[str]) -> list[list[str]]:
    """Returns the labels with ever more of what they share taken off. The last may be no class."""
    sized = [_SIZE.sub("", label) for label in labels]
    plain = strip_axis(sized)[0]
    forms = [plain, sized]
    for split, some in product(
        (_RUNS.findall, _CHARACTERS.findall), (plain, plain[:-1], plain[:2])
    ):
        prefix, suffix = _affixes([split(label) for label in some]) if len(some) > 1 else ("", "")
        for before, after in ((prefix, ""), ("", suffix), (prefix, suffix)):
            form = [label.removeprefix(before).removesuffix(after).strip() for label in plain]
            if all(form) and form not in forms:
                forms.append(form)
    return forms


def _affixes(labels: list[list[str]]) -> tuple[str, str]:
    """Returns what they all start and end with, from their parts."""
    front, back = _alike_at_start(labels), _alike_at_start([each[::-1] for each in labels])
    return "".join(labels[0][:front]), "".join(labels[0][len(labels[0]) - back :])


def _by_words_within(rows: list[str], columns: list[str]) -> list[int] | None:
    """`0` and `1` go with `Class 0 dry` and `Class 1 wet`."""
    if len(rows) > 100:
        return None
    on_rows, on_columns = ([set(words_of(label)) for label in side] for side in (rows, columns))
    partners = []
    for words in on_columns:
        found = [
            i for i, own in enumerate(on_rows) if own and words and own & words in (own, words)
        ]
        if len(found) != 1:
            return None
        partners += found
    return partners if len(set(partners)) == len(rows) else None
