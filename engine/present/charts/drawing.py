"""Puts charts on matplotlib figures, for the window and for files."""

import io
import textwrap

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from engine.present.charts.scene import Chart, Line, Palette, Scene
from engine.system.locations import japanese_font

# For scripts that the bundled fonts lack, where the system has them.
_SYSTEM_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "PingFang SC",
    "Apple SD Gothic Neo",
    "Segoe UI Symbol",
)


def _configure() -> None:
    font_manager.fontManager.addfont(japanese_font())
    installed = {font.name for font in font_manager.fontManager.ttflist}
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(
        {
            "font.family": [
                "DejaVu Sans",
                "IPAexGothic",
                *(f for f in _SYSTEM_FONTS if f in installed),
            ],
            "font.size": 9,
            "text.parse_math": False,  # Labels are the user's text, and may hold dollar signs.
            "lines.linewidth": 1.4,
            "axes.formatter.useoffset": False,
            "svg.hashsalt": "fourfold",
        }
    )


_configure()


def new_figure(size: tuple[float, float] = (6.4, 3.6)) -> Figure:
    return Figure(figsize=size, layout=ConstrainedLayoutEngine(w_pad=0.08))


def draw(figure: Figure, chart: Chart, scene: Scene) -> tuple[Axes, list[Line2D]]:
    """Replace the figure's content. Returns the axes and the marks on it."""
    figure.clear()
    figure.set_facecolor(scene.palette.paper)
    axes = figure.add_subplot()
    _style(axes, scene.palette)
    backdrop = chart.backdrop(axes, scene)
    marks = chart.marks(scene)
    lines = [*marks, *backdrop]
    artists = [_add(axes, line) for line in lines]
    named = [
        (a, scene.words(line.label))
        for a, line in zip(artists, lines, strict=True)
        if line.label is not None
    ]
    if named:
        handles, labels = zip(*named[:14], strict=True)
        axes.legend(
            handles,
            labels,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            borderaxespad=0,
            frameon=False,
            fontsize=8,
            labelcolor=scene.palette.ink,
        )
    return axes, artists[: len(marks)]


def picture(
    chart: Chart,
    scene: Scene,
    file_format: str,
    size: tuple[float, float] = (6.4, 3.6),
    captioned: bool = False,
    limits: tuple[tuple[float, float], tuple[float, float]] | None = None,
) -> bytes:
    figure = new_figure(size)
    axes, _ = draw(figure, chart, scene)
    if limits:
        axes.set(xlim=limits[0], ylim=limits[1])
    if captioned:
        caption = textwrap.fill(scene.words(chart.caption(scene)), 80)
        axes.set_title(caption, loc="left", fontsize=8, color=scene.palette.muted)
    buffer = io.BytesIO()
    unsigned = (
        {"Software": None}
        if file_format == "png"
        else dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    figure.savefig(buffer, format=file_format, dpi=200, metadata=unsigned)
    return buffer.getvalue()


def _style(axes: Axes, palette: Palette) -> None:
    axes.set_facecolor(palette.paper)
    axes.set_autoscale_on(False)
    axes.tick_params(colors=palette.muted, labelsize=8)
    axes.grid(color=palette.faint, linewidth=0.5)
    axes.set_axisbelow(True)
    for side, spine in axes.spines.items():
        spine.set(color=palette.muted, linewidth=0.7, visible=side in ("left", "bottom"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_color(palette.ink)


def _add(axes: Axes, line: Line) -> Line2D:
    artist = Line2D(line.x, line.y, gid=line.name, in_layout=False, **line.style)
    if line.name == "upright":
        artist.set_transform(axes.get_xaxis_transform())
    axes.add_artist(artist)
    return artist
