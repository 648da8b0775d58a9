"""Keeps a brief to one page in any format, by an estimate of its height that errs on the high side."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from engine.present.blocks import Brief, Panel, Picture, Titled, text_width

# Heights are in mm, and widths in half-width characters of the body's type.
_PAGE = {"a4": 262, "us-letter": 244}
_LINE, _HEADING, _TITLE_LINE = 4.6, 9.0, 8.5
_WHOLE, _TITLE_WIDTH = 100, 50
_TILES, _CARD_ROW, _GRID_ROW = 30, 20.5, 6
_LOW_PLOT = 2.1  # Inches.
_LONG_TEXT, _SHORT_TEXT = 900, 300


def fitted(brief: Brief, paper: str) -> Brief:
    """The limits are never cut."""
    steps: tuple[Callable[[Brief], Brief], ...] = (
        lambda b: replace(b, panels=tuple(map(_lower, b.panels))),
        lambda b: _with_text_of(b, _LONG_TEXT),
        lambda b: _with_text_of(b, _SHORT_TEXT),
        lambda b: replace(b, panels=()),
    )
    for step in steps:
        if _height(brief) > _PAGE[paper]:
            brief = step(brief)
    return brief


def _lower(panel: Panel) -> Panel:
    if not isinstance(picture := panel.content, Picture):
        return panel
    return replace(panel, content=replace(picture, size=(picture.size[0], _LOW_PLOT)))


def _with_text_of(brief: Brief, longest: int) -> Brief:
    def cut(text: str) -> str:
        return text if len(text) <= longest else text[:longest] + "…"

    points = Titled(brief.points.title, tuple(map(cut, brief.points.items)))
    return replace(brief, headline=cut(brief.headline), points=points, note=cut(brief.note))


def lines_of(texts: Iterable[str], width: float) -> int:
    return sum(math.ceil(text_width(text) / width) for text in texts)


def _height(brief: Brief) -> float:
    texts = brief.context, brief.limits, *brief.points.items, brief.note, brief.footer
    height = _TITLE_LINE * lines_of([brief.headline], _TITLE_WIDTH) + _TILES + 3 * _HEADING
    return (
        height
        + _LINE * (lines_of(texts, _WHOLE) + 3)
        + max(map(_panel_height, brief.panels), default=0)
    )


def _panel_height(panel: Panel) -> float:
    if isinstance(panel.content, Picture):
        return 25.4 * panel.content.size[1] + _LINE
    return 2.5 * _LINE + (_CARD_ROW if panel.has_cards else _GRID_ROW) * len(panel.content.rows)
