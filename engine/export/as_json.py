"""The result as strict JSON."""

import json

from engine import __version__
from engine.studies.study import Json, Page
from engine.text.strict_json import finite


def render(page: Page) -> bytes:
    data: Json = {"version": __version__}
    for study in page.results:
        data |= study.json(page.words)
    text = json.dumps(finite(data), ensure_ascii=False, allow_nan=False, indent=1)
    return (text + "\n").encode(errors="replace")
