"""One self-contained page that makes no request."""

import base64
from functools import cache

import jinja2

from engine.locations import RESOURCES
from engine.report.blocks import Picture, Report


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
    return _template().render(report=report).encode()


def _embedded(picture: Picture) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(picture.render("svg")).decode()
