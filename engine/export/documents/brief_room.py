"""Keeps a brief to one page in any format, by an estimate of its height that errs on the high side."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from engine.present.blocks import Brief, Titled, text_width

# Heights are in mm, and widths in half-width characters of the body's type.
_PAGE = {"a4": 262, "us-letter": 244}
_LINE, _HEADING, _TITLE_LINE = 4.6, 9.0, 8.5
_WHOLE, _HALF, _TITLE_WIDTH = 104, 47, 50
_TILES, _CARD_ROW, _GRID_ROW, _FORMULAS = 25, 15, 4.4, 24
_MIDDLING_PLOT, _LOW_PLOT = 2.5, 1.9  # Inches.
_SHORT_SENTENCE = 150


def fitted(brief: Brief, paper: str) -> Brief:
    """What matters least gives way first."""
    steps: tuple[Callable[[Brief], Brief], ...] = (
        lambda b: _with_plots_of(b, _MIDDLING_PLOT),
        lambda b: replace(b, formulas=Titled("", ())),
        lambda b: _with_plots_of(b, _LOW_PLOT),
        lambda b: replace(b, findings=_first(b.findings, 2)),
        lambda b: replace(b, pictures=()),
        lambda b: replace(b, findings=_cut(b.findings), others=_cut(b.others)),
        lambda b: replace(b, others=_first(b.others, 5)),
        lambda b: replace(b, others=_first(b.others, 2)),
    )
    for step in steps:
        if _height(brief) > _PAGE[paper]:
            brief = step(brief)
    return brief


def _with_plots_of(brief: Brief, height: float) -> Brief:
    return replace(
        brief, pictures=tuple(replace(p, size=(p.size[0], height)) for p in brief.pictures)
    )


def _first(titled: Titled, most: int) -> Titled:
    return Titled(titled.title, titled.items[:most])


def _cut(titled: Titled) -> Titled:
    items = (t if len(t) <= _SHORT_SENTENCE else t[:_SHORT_SENTENCE] + "…" for t in titled.items)
    return Titled(titled.title, tuple(items))


def lines_of(texts: Iterable[str], width: float) -> int:
    return sum(math.ceil(text_width(text) / width) for text in texts)


def _height(brief: Brief) -> float:
    row = _CARD_ROW if brief.has_cards else _GRID_ROW
    matrix = 2.5 * _LINE + row * len(brief.matrix.rows)
    findings = (_LINE * lines_of(brief.findings.items, _HALF)) + len(brief.findings.items)
    height = _TITLE_LINE * lines_of([brief.verdict], _TITLE_WIDTH) + 8
    height += _LINE * lines_of([brief.context, brief.warning, brief.lead, brief.footer], _WHOLE)
    height += _TILES + _HEADING + max(matrix, findings)
    if brief.others.items:
        height += _HEADING + _LINE * lines_of(brief.others.items, _WHOLE - 4)
    if brief.pictures:
        captions = max(lines_of([each.caption], 1.2 * _HALF) for each in brief.pictures)
        height += _HEADING + 25.4 * brief.pictures[0].size[1] + 3.6 * captions
    return height + (_FORMULAS if brief.formulas.items else 0)
