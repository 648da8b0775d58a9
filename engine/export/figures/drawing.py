"""One chart as a file, at the size that it will be printed."""

import io
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import matplotlib
from matplotlib.artist import getp
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL import Image

from engine.export.figures.options import FigureOptions
from engine.present.blocks import text_width
from engine.present.charts import fonts
from engine.present.charts.drawing import Drawing, new_figure, saved
from engine.present.charts.flow import FLOW, height_of_flow
from engine.present.charts.printed import square_roc
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.palette import LIGHT, MONOCHROME
from engine.present.sentences import narrowing, origin
from engine.text import msg
from engine.text.errors import InputError

LEAST_TYPE_SIZE = 8
_MM_AN_INCH, _LETTERS_AN_INCH, _INCHES_A_LINE = 25.4, 15, 0.17
_MOST_PIXELS = 70_000_000


class OwnNames(NamedTuple):
    """Holds what a figure says where the user has named nothing."""

    axis_titles: tuple[str, str]
    lines: tuple[str, ...]


def view_remarks(scene: Scene) -> str:
    """A figure that leaves the window must itself say that it is not of all the measured data."""
    evaluation = scene.evaluation
    remarks = origin(evaluation) if evaluation.is_what_if else None, narrowing(evaluation)
    return scene.words.sentences(filter(None, remarks))


def own_names(chart: Chart, scene: Scene) -> OwnNames:
    axes = new_figure().add_subplot()
    lines = [*chart.backdrop(axes, scene), *chart.marks(scene)]
    if chart.id == "roc":
        square_roc({}).backdrop(axes, scene)
        lines = [line for line in lines if line.name != "no_skill"]
    names = dict.fromkeys(scene.words(line.label) for line in lines if line.label)
    return OwnNames((axes.get_xlabel(), axes.get_ylabel()), tuple(names))


def render(chart: Chart, scene: Scene, suffix: str, options: FigureOptions) -> bytes:
    figure = compose(chart, scene, options)
    if suffix in (".png", ".tiff"):
        return _raster(figure, suffix, options)
    if suffix == ".eps":
        _make_opaque(figure)
    # Publishers ask for TrueType, but a system's font may be of a kind that cannot be embedded so.
    is_bundled = all(text.get_fontfamily() == list(fonts.FAMILIES) for text in figure.findobj(Text))
    matplotlib.rcParams["pdf.fonttype"] = matplotlib.rcParams["ps.fonttype"] = (
        42 if is_bundled else 3
    )
    return saved(figure, suffix[1:], options.dpi)


def compose(chart: Chart, scene: Scene, options: FigureOptions) -> Figure:
    scene = replace(scene, palette=MONOCHROME if options.monochrome else LIGHT)
    width = options.width_mm / _MM_AN_INCH
    title = _wrapped(view_remarks(scene) if options.title is None else options.title, width)
    figure = new_figure((width, _height(chart, scene, width) + _INCHES_A_LINE * len(title)))
    printed = square_roc(options.names) if chart.id == "roc" else chart
    axes = Drawing(figure, _renamed(printed, options.names), scene).axes
    if options.limits:
        axes.set(xlim=options.limits[0], ylim=options.limits[1])
    for axis, name in zip((axes.xaxis, axes.yaxis), options.axis_titles, strict=True):
        if name:
            axis.set_label_text(scene.words(name))
    if title:
        text = scene.words("\n".join(title))
        figure.suptitle(text, x=0.01, ha="left", size="medium", color=scene.palette.ink)
    texts = figure.findobj(Text)
    fonts.fall_back(texts)
    for each in texts:
        each.set_fontsize(max(float(each.get_fontsize()), LEAST_TYPE_SIZE))
    return figure


def _height(chart: Chart, scene: Scene, width: float) -> float:
    if chart is FLOW:
        return height_of_flow(scene, width)
    if chart.id == "roc":
        return width
    rows = len(scene.forest.rows) if chart.id == "groups" and scene.forest else 0
    return max(width * (0.85 if width < 4.5 else 0.66), 0.7 + 0.16 * min(rows, 20))


def _wrapped(title: str, inches: float) -> list[str]:
    letters = inches * _LETTERS_AN_INCH * len(title) / max(text_width(title), 1)
    return textwrap.wrap(title, max(int(letters), 10), max_lines=6, placeholder="…")


def _renamed(chart: Chart, names: Mapping[str, str]) -> Chart:
    def named(lines: list[Line], scene: Scene) -> list[Line]:
        for line in lines:
            line.label = line.label and names.get(scene.words(line.label), line.label)
            if scene.palette is MONOCHROME and line.name == "fpr":
                line.style = line.style | {
                    "linestyle": "-."
                }  # Only its colour told it from the other rate.
        return lines

    return replace(
        chart,
        backdrop=lambda axes, scene: named(chart.backdrop(axes, scene), scene),
        marks=lambda scene: named(chart.marks(scene), scene),
    )


def _raster(figure: Figure, suffix: str, options: FigureOptions) -> bytes:
    if figure.get_size_inches().prod() * options.dpi**2 > _MOST_PIXELS:
        raise InputError(
            msg("That picture would be too large. Lower its width or its dpi, or save it as PDF.")
        )
    image = Image.open(io.BytesIO(saved(figure, "png", options.dpi)))
    buffer = io.BytesIO()
    compression = {"compression": "tiff_lzw"} if suffix == ".tiff" else {}
    image.convert("L" if options.monochrome else "RGB").save(
        buffer, suffix[1:], dpi=(options.dpi, options.dpi), **compression
    )
    return buffer.getvalue()


def _make_opaque(figure: Figure) -> None:
    """EPS has no transparency: what is pale takes the colour that it has on white, and goes under."""
    for artist in figure.findobj(lambda each: (each.get_alpha() or 1) < 1):
        is_stroke = isinstance(artist, (Line2D, LineCollection))
        colour = to_hex(getp(artist, "color" if is_stroke else "facecolor"))
        pale = LIGHT.tint(colour, artist.get_alpha() or 1)
        artist.set(alpha=None, color=pale, zorder=1.9 if is_stroke else 0.4)
