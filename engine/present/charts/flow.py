"""The flow of cases as a diagram."""

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from engine.present import flow
from engine.present.blocks import text_width
from engine.present.charts.scene import Chart, Line, Scene
from engine.present.fields_of_work import field_of_work
from engine.text import Text, msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LETTERS_AN_INCH, _INCHES_A_LINE, _TYPE_SIZE = 16, 0.15, 8.5
_GAP = 1.6  # Heights are in lines of text.


def _wrapped(scene: Scene, texts: tuple[Text, ...], inches: float) -> str:
    words, lines = replace(scene.words, longest=24), []
    for text in map(words, texts):
        letters = int(inches * _LETTERS_AN_INCH * len(text) / text_width(text))
        whole = text.replace("(n = ", "(n\xa0=\xa0")
        lines += textwrap.wrap(whole, max(letters, 12), max_lines=4, placeholder="…")
    return "\n".join(lines)


def _boxes(scene: Scene, inches: float) -> tuple[list[tuple[float, float, str]], list[Line], float]:
    """Returns each box's centre and text, the lines between them, and the whole height."""
    boxes: list[tuple[float, float, str]] = []
    lines, top = [], 0.5
    look: dict[str, Any] = {"color": scene.palette.muted, "linewidth": 0.8}
    stages = flow.stages(scene.evaluation)
    branches = flow.branches(scene.evaluation, field_of_work(scene.words))
    trunk = 0.25 if len(stages) > 1 else 0.5

    def add_row(cells: list[tuple[float, tuple[Text, ...]]], share: float) -> float:
        nonlocal top
        texts = [(x, _wrapped(scene, each, share * inches)) for x, each in cells]
        height = max(text.count("\n") for _, text in texts) + 1
        middle, top = top + height / 2, top + height + _GAP
        boxes.extend((x, middle, text) for x, text in texts)
        return middle

    for stage in stages:
        add_row([(trunk, (stage.kept,))], 0.45)
        if stage.lost:
            top -= _GAP / 3
            side = add_row([(0.67, (msg("Left out:"), *stage.lost))], 0.6)
            top -= _GAP / 3
            lines.append(Line("flow", [trunk, 0.67], [side, side], **look))
    places = [(place + 0.5) / len(branches) for place in range(len(branches))]
    fork, share = top - _GAP / 3, 0.88 / len(branches)
    top += _GAP / 2
    end = add_row([(x, (b.call,)) for x, b in zip(places, branches, strict=True)], share)
    if branches[0].outcomes:
        end = add_row([(x, b.outcomes) for x, b in zip(places, branches, strict=True)], share)
    lines.append(Line("flow", [trunk, trunk], [boxes[0][1], fork], **look))
    lines.append(Line("flow", [places[0], places[-1]], [fork, fork], **look))
    lines += [Line("flow", [x, x], [fork, end], **look) for x in places]
    return boxes, lines, top - _GAP + 0.6


def height_of_flow(scene: Scene, inches: float) -> float:
    return _boxes(scene, inches)[2] * _INCHES_A_LINE + 0.1


def _backdrop(axes: "Axes", scene: Scene) -> list[Line]:
    palette = scene.palette
    boxes, lines, height = _boxes(scene, axes.figure.bbox.width / axes.figure.dpi)
    axes.set(xlim=(0, 1), ylim=(height, 0))
    axes.set_axis_off()
    frame = {"boxstyle": "square,pad=0.4", "fc": palette.paper, "ec": palette.muted, "lw": 0.8}
    for x, y, text in boxes:
        axes.text(
            x, y, text, ha="center", va="center", size=_TYPE_SIZE, color=palette.ink, bbox=frame
        ).set_in_layout(False)
    return lines


FLOW = Chart(id="flow", title=msg("Flow of cases"), lacks=lambda _: None, backdrop=_backdrop)
