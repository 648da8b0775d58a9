"""Puts charts on matplotlib figures, for the window and for files."""

import io
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text

from engine.data.matrix import Array
from engine.present.charts import fonts
from engine.present.charts.labels import Labels
from engine.present.charts.scene import Area, Chart, Line, Scene
from engine.present.palette import Palette

_UNSIGNED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
    "eps": {"Creator": "Fourfold"},
}


def _configure() -> None:
    fonts.install()
    # A letter that no font has is drawn as a box, which tells the user more than this would.
    warnings.filterwarnings(
        "ignore", "Glyph .* missing from font|Matplotlib currently does not support"
    )
    # Not the user's matplotlibrc. And not by rcdefaults, which first reads every style sheet.
    # Setting the backend would load pyplot, and with it Qt.
    defaults = matplotlib.rcParamsDefault
    matplotlib.rcParams.update({name: defaults[name] for name in defaults if name != "backend"})
    matplotlib.rcParams.update(
        {
            "font.family": list(fonts.FAMILIES),
            "font.size": 9.5,
            "text.parse_math": False,  # Labels are the user's text, and may hold dollar signs.
            "lines.linewidth": 1.4,
            "axes.formatter.useoffset": False,
            "svg.hashsalt": "fourfold",
        }
    )


_configure()


def new_figure(size: tuple[float, float] = (6.4, 3.6)) -> Figure:
    return Figure(figsize=size, layout=ConstrainedLayoutEngine(w_pad=0.03))


class Drawing:
    """It replaces the figure's content. With `is_live` the marks are left for `draw_marks`."""

    def __init__(self, figure: Figure, chart: Chart, scene: Scene, is_live: bool = False) -> None:
        figure.clear()
        figure.set_facecolor(scene.palette.paper)
        self.axes = figure.add_subplot()
        self._words, self._is_live = scene.words, is_live
        _style(self.axes, scene.palette)
        self._still = self._add(chart.backdrop(self.axes, scene), None)[1]
        fonts.fall_back(self.axes.findobj(Text))
        self._marks: list[Line2D | Polygon] = []
        self._moving: list[Artist] = []
        self._kinds: object = None
        self.set_marks(chart.marks(scene))

    def set_marks(self, lines: list[Line]) -> None:
        kinds = [(line.name, line.label) for line in lines]
        if kinds == self._kinds:
            for mark, line in zip(self._marks, lines, strict=True):
                if isinstance(mark, Polygon):
                    mark.set_xy(_corners(line))
                else:
                    mark.set_data(line.x, line.y)
            return
        for artist in self._moving:
            artist.remove()
        self._kinds, (self._marks, labels) = kinds, self._add(lines, self._still)
        self._still.keep_clear = [mark for mark in self._marks if isinstance(mark, Line2D)]
        self._moving = sorted([*self._marks, labels], key=Artist.get_zorder)
        for artist in (self._still, *self._moving):
            artist.set_animated(self._is_live)

    def draw_marks(self, renderer: Any, is_hurried: bool = False) -> None:
        """In a hurry, labels go along with their lines and do not look for a better place."""
        # The backdrop's labels are among them, as they must make way for marks that have moved.
        for artist in (*self._moving[:-1], self._still, self._moving[-1]):
            if isinstance(artist, Labels) and is_hurried and artist.is_placed:
                artist.follow(renderer)
            else:
                artist.draw(renderer)

    def _add(
        self, lines: list[Line], under: Labels | None
    ) -> tuple[list[Line2D | Polygon], Labels]:
        artists = [_artist(self.axes, line) for line in lines]
        drawn = [(a, line) for a, line in zip(artists, lines, strict=True) if isinstance(a, Line2D)]
        named = [(a, self._words(line.label), line.along) for a, line in drawn if line.label]
        obstacles = [artist for artist, _ in drawn] + ([] if under else _bars(self.axes))
        labels = Labels(self.axes, named, obstacles, under)
        fonts.fall_back(labels.findobj(Text))
        self.axes.add_artist(labels)
        return artists, labels


def picture(chart: Chart, scene: Scene, file_format: str, size: tuple[float, float]) -> bytes:
    figure = new_figure(size)
    Drawing(figure, chart, scene)
    return saved(figure, file_format, 200)


def saved(figure: Figure, file_format: str, dpi: float) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=file_format, dpi=dpi, metadata=_UNSIGNED[file_format])
    return buffer.getvalue()


def _style(axes: Axes, palette: Palette) -> None:
    axes.set_facecolor(palette.paper)
    axes.set_autoscale_on(False)
    axes.tick_params(colors=palette.muted, length=0)
    axes.grid(color=palette.tint(palette.faint, 0.55), linewidth=0.6)
    axes.set_axisbelow(True)
    edge = palette.tint(palette.muted, 0.45)
    for side, spine in axes.spines.items():
        spine.set(color=edge, linewidth=0.8, visible=side in ("left", "bottom"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_color(palette.muted)


def _bars(axes: Axes) -> list[Line2D]:
    """Returns the intervals that a backdrop has drawn by itself, for labels to keep off."""
    bars = (each for each in axes.collections if isinstance(each, LineCollection))
    ends = (ends for each in bars for ends in each.get_segments()[:50] if len(ends))
    return [Line2D(each[:, 0], each[:, 1], transform=axes.transData) for each in ends]


def _corners(area: Line) -> Array:
    corners = np.column_stack([area.x, area.y])
    return np.asarray(corners[np.isfinite(corners).all(axis=1)])


def _artist(axes: Axes, line: Line) -> Line2D | Polygon:
    look = {"gid": line.name, "in_layout": False, **line.style}
    artist = (
        Polygon(_corners(line), **look)
        if isinstance(line, Area)
        else Line2D(line.x, line.y, **look)
    )
    if line.name == "upright":
        artist.set_transform(axes.get_xaxis_transform())
    axes.add_artist(artist)
    return artist
