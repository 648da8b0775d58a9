"""What the user can set of a figure."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.present.charts.scene import Limits
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_number

FIGURE_FORMATS = {".tiff": "TIFF", ".eps": "EPS", ".pdf": "PDF", ".png": "PNG", ".svg": "SVG"}
ONE_COLUMN, TWO_COLUMNS = 85, 170
# In a narrower figure, text of 8 pt leaves no room for the plot.
_WIDTHS, _RESOLUTIONS = (60, 400), (72, 1200)


@dataclass(frozen=True)
class FigureOptions:
    width_mm: float = TWO_COLUMNS
    dpi: int = 300
    monochrome: bool = False
    title: str | None = None  # None names the filter or the what-if, if there is one.
    axis_titles: tuple[str, str] = ("", "")  # Empty for the chart's own.
    names: Mapping[str, str] = field(default_factory=dict)  # In place of the lines' own.
    limits: Limits | None = None


def parse_width(text: str) -> float:
    return _within(text, _WIDTHS, msg("A figure is from {least} to {most} mm wide."))


def parse_dpi(text: str) -> int:
    return round(_within(text, _RESOLUTIONS, msg("A figure has from {least} to {most} dpi.")))


def _within(text: str, limits: tuple[int, int], problem: Message) -> float:
    if not limits[0] <= (number := parse_number(text)) <= limits[1]:
        raise InputError(problem.fill(least=limits[0], most=limits[1]))
    return number
