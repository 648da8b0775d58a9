"""One self-contained page that makes no request."""

import base64
import io
from functools import cache

import jinja2

from engine import RESOURCES
from engine.present.blocks import Picture, Report
from engine.system.locations import japanese_font


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__, "embedded": _embedded}
    return environment.get_template("report.html")


def render(report: Report) -> bytes:
    page = _template().render(report=report, font="")
    if wide := {character for character in page if character >= "\u3000"}:
        page = _template().render(report=report, font=_font_for(wide))
    return page.encode()


def _font_for(characters: set[str]) -> str:
    """Only the glyphs in use, for a reader whose machine has no Japanese font."""
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[])
    font, cutter = subset.load_font(japanese_font(), options), subset.Subsetter(options)
    cutter.populate(text="".join(characters))
    cutter.subset(font)
    buffer = io.BytesIO()
    subset.save_font(font, buffer, options)
    return "data:font/woff;base64," + base64.b64encode(buffer.getvalue()).decode()


def _embedded(picture: Picture) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(picture.render("svg")).decode()
