"""One self-contained page that makes no request."""

import base64
import io
from functools import cache
from pathlib import Path

import jinja2

from engine import RESOURCES
from engine.present.blocks import SHADES, Picture, Report, emphasised
from engine.present.palette import LIGHT
from engine.present.typeset import typeset
from engine.system.locations import japanese_font, screen_font_files


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "embedded": _embedded,
        "emphasised": emphasised,
        "typeset": typeset,
    }
    environment.globals |= {"colours": LIGHT, "shades": SHADES}
    return environment.get_template("report.html")


def render(report: Report) -> bytes:
    used = set(_template().render(report=report, fonts=[]))
    regular, semibold = screen_font_files()
    wide = {character for character in used if character >= "\u3000"}
    faces = [("Report", 400, regular, used - wide), ("Report", 600, semibold, used - wide)]
    faces += [("Report Japanese", 400, japanese_font(), wide)] if wide else []
    fonts = [(name, weight, _font_for(file, text)) for name, weight, file, text in faces]
    return _template().render(report=report, fonts=fonts).encode()


def _font_for(file: Path, characters: set[str]) -> str:
    """Embeds only the glyphs in use, for a reader whose machine lacks the font."""
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[])
    options.drop_tables += ["GPOS", "GSUB", "GDEF", "BASE"]
    font, cutter = subset.load_font(file, options), subset.Subsetter(options)
    cutter.populate(text="".join(characters))
    cutter.subset(font)
    buffer = io.BytesIO()
    subset.save_font(font, buffer, options)
    return "data:font/woff;base64," + base64.b64encode(buffer.getvalue()).decode()


def _embedded(picture: Picture) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(picture.render("svg")).decode()
