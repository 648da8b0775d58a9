"""What a report is made of. All text is final, plain, and never markup."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from engine.present.charts.scene import Chart, Scene
from engine.present.palette import LIGHT
from engine.project.project import ReportKind
from engine.stats.metrics.records import MatrixMetric
from engine.text import Wording
from engine.text.messages import Scale, shorten

SHADES = {
    "correct": LIGHT.tint(LIGHT.main, 0.12),
    "error": LIGHT.tint(LIGHT.mark, 0.12),
    "total": LIGHT.ground,
}
SHADE_INKS = {"correct": LIGHT.main, "error": LIGHT.mark, "total": LIGHT.muted}
_LONGEST_CELL, _CUT_CELL = 600, 80

Shade: TypeAlias = Literal["correct", "error", "total"]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    scale: Scale | None = None  # None for a count.
    limits: tuple[float, float] | None = None
    detail: str = ""  # Shown small, beside or under the text.
    shade: Shade | None = None
    # For live spreadsheet formulas: the one of the four cells that this is, the cells that it adds
    # up, or the metric that it shows (for the negative class, if swapped).
    names: tuple[str, ...] = ()
    metric: MatrixMetric | None = None
    swapped: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    # An interval column shows only limits; an estimate column a value with its limits as detail.
    kind: Literal["text", "number", "interval", "estimate"] = "number"
    has_formulas: bool = False  # Each line of a cell is one, to be set with fractions.


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    only_in_sheets: bool = False  # Too wide for a page.
    caption: str = ""  # A study's tables that have one are those that a paper prints.


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "note", "warning"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    chart: Chart
    scene: Scene
    size: tuple[float, float]  # In inches.
    _drawn: dict[str, bytes] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, chart: Chart, scene: Scene, size: tuple[float, float]) -> "Picture":
        return cls(scene.words(chart.title), scene.words(chart.caption(scene)), chart, scene, size)

    def render(self, file_format: str) -> bytes:
        """Draws it as "svg" or "png"."""
        from engine.present.charts.drawing import picture  # Text and JSON never pay for matplotlib.

        if file_format not in self._drawn:
            self._drawn[file_format] = picture(self.chart, self.scene, file_format, self.size)
        return self._drawn[file_format]

    @property
    def legend(self) -> str:
        return " — ".join(filter(None, (self.title, self.caption)))


Block: TypeAlias = Table | Heading | Paragraph | Bullets | Picture


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: tuple[Block, ...]
    long_labels: tuple[str, ...] = ()  # Those that a page cuts, and a spreadsheet keeps whole.

    @property
    def page_blocks(self) -> list[Block]:
        return self.blocks_within(0)

    def blocks_within(self, columns: int) -> list[Block]:
        """Returns the blocks with those of the tables for spreadsheets that are no wider."""
        return [
            _for_page(block, self.long_labels) if isinstance(block, Table) else block
            for block in self.blocks
            if not (
                isinstance(block, Table) and block.only_in_sheets and len(block.columns) > columns
            )
        ]


class Tile(NamedTuple):
    name: str
    value: str
    counts: str
    remark: str  # The goal, or the baseline's figure.
    is_missed: bool = False


class Titled(NamedTuple):
    title: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Panel:
    """Holds one of a brief's pictures. A table with a caption is a matrix without its totals, whose
    corner names the rows and whose caption names the columns.
    """

    id: str
    title: str
    content: Picture | Table
    whole: Table | None = None  # For a format that has room for the totals.
    is_usual: bool = True  # Otherwise only the user's tick puts it in.

    @property
    def table(self) -> Table | None:
        return self.content if isinstance(self.content, Table) else None

    @property
    def has_cards(self) -> bool:
        """Whether it is a matrix small enough for large figures."""
        return bool(self.table and self.table.caption and len(self.table.rows) <= 3)

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        """Returns the table's rows, with the headings as the first."""
        assert self.table
        return [tuple(Cell(column.title) for column in self.table.columns), *self.table.rows]

    @property
    def lengths(self) -> tuple[int, int]:
        """Returns how many characters wide the table's labels are, and the whole of it."""
        rows = self.rows
        labels = max(text_width(row[0].text) for row in rows) + 1
        cell = max((text_width(c.text) for row in rows[1:] for c in row[1:]), default=0)
        return labels, labels + (len(rows[0]) - 1) * (cell + 1)


@dataclass(frozen=True)
class Brief:
    """Holds the one page. A format that cannot lay it out takes its `section`."""

    context: str
    headline: str
    limits: str
    tiles: tuple[Tile, ...]
    points: Titled
    panels: tuple[Panel, ...]
    note: str  # The user's own.
    footer: str
    section: Section


@dataclass(frozen=True)
class Report:
    title: str
    author: str
    byline: str
    words: Wording
    paper: str
    beta: float
    sections: tuple[Section, ...]
    kind: ReportKind = "full"
    brief: Brief | None = None
    contents_title: str = ""  # Empty for a report without a table of contents.

    @property
    def all_sections(self) -> tuple[Section, ...]:
        """Returns the sections with the brief as the first, and without the summary's repetition of it."""
        if not (self.brief and self.sections):
            return (self.brief.section,) if self.brief else self.sections
        brief, (summary, *rest) = self.brief.section, self.sections
        unsaid = tuple(block for block in summary.blocks if block not in brief.blocks)
        return brief, replace(summary, blocks=unsaid), *rest

    @property
    def pictures(self) -> list[Picture]:
        return [b for each in self.all_sections for b in each.blocks if isinstance(b, Picture)]


def _for_page(table: Table, long_labels: tuple[str, ...]) -> Table:
    """No row may be taller than a page, however long a label is."""

    def cut(text: str, longest: int = _LONGEST_CELL) -> str:
        return (
            shorten(text, _CUT_CELL) if len(text) > longest or text.endswith(long_labels) else text
        )

    return replace(
        table,
        columns=tuple(replace(c, title=cut(c.title, _CUT_CELL)) for c in table.columns),
        rows=tuple(
            tuple(replace(c, text=cut(c.text)) if len(c.text) > _CUT_CELL else c for c in row)
            for row in table.rows
        ),
    )


def emphasised(sentence: str) -> tuple[str, str]:
    """Returns what a sentence says before its colon, to be set in bold, and the rest."""
    found = re.match(r"[^(（。]{3,90}?(: |：)", sentence)
    return (found[0], sentence[found.end() :]) if found else ("", sentence)


def full_text(cell: Cell) -> str:
    return f"{cell.text} ({cell.detail})" if cell.detail else cell.text


def text_width(text: str) -> int:
    """Measures it in half-width characters."""
    return max(
        sum(
            2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c)
            for c in line
        )
        for line in text.split("\n")
    )


def column_lengths(table: Table) -> list[float]:
    """Returns about how many characters wide each column should be on a page, where text can wrap."""
    lengths = []
    for place, column in enumerate(table.columns):
        cells = [row[place] for row in table.rows]
        if column.kind == "estimate":
            widths = [max(text_width(cell.text), len(cell.detail)) for cell in cells]
        else:
            widths = [text_width(full_text(cell)) for cell in cells]
        title = min(text_width(column.title), 24 if column.kind == "text" else 12)
        lengths.append(88 if column.has_formulas else min(max(title, *widths, 1), 48) + 2.5)
    return lengths
