"""Reads a formula as it is printed in a line, to set it with fractions and root signs."""

import re
from typing import NamedTuple, TypeAlias

_SIGNS = re.compile(r"(√?\(|\)| [+−/=] |^= )")
_BETWEEN_TERMS = (" + ", " − ", " = ", "= ")


class Piece(NamedTuple):
    """A "fraction" has two parts; "brackets" and a "root" have one."""

    kind: str
    parts: tuple["Row", ...]


Row: TypeAlias = list[str | Piece]


def typeset(line: str) -> Row:
    rows: list[Row] = [[]]
    openings = []
    for token in filter(None, _SIGNS.split(line)):
        if token in ("(", "√("):
            openings.append("brackets" if token == "(" else "root")
            rows.append([])
        elif token == ")" and openings:
            inner = _with_fractions(rows.pop())
            rows[-1].append(Piece(openings.pop(), (inner,)))
        else:
            rows[-1].append(token)
    return [line] if openings else _with_fractions(rows[0])


def _with_fractions(row: Row) -> Row:
    done: Row = []
    term: Row = []
    for item in row:
        if item in _BETWEEN_TERMS:
            done += *_divided(term), item
            term = []
        else:
            term.append(item)
    return done + _divided(term)


def _divided(term: Row) -> Row:
    if " / " not in term:
        return term
    bar = term.index(" / ")
    return [Piece("fraction", (_bare(term[:bar]), _bare(term[bar + 1 :])))]


def _bare(row: Row) -> Row:
    """The bar of a fraction does the work of its brackets."""
    match row:
        case [Piece("brackets", (inner,))]:
            return inner
    return row
