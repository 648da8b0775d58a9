"""Writes each line's name beside it, where the plot has room. No plot has a legend."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from engine.data.matrix import Array

_CELL_POINTS = 3  # The grain of the map of what is taken.
_SAMPLES, _ANCHORS, _MOST_VERTICES = 500, 30, 3000
# Where a label may stand, from its anchor: beside it first, then on the diagonals.
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (-1, 1), (1, -1)])
_TAKEN_BY_TEXT = 4.0
_STRUCK = 4  # What each cell of a line through a label costs, beside standing further away.


class Labels(Artist):
    """Each label is placed as it is drawn, so that it suits any size and zoom.

    `under` was drawn before it.
    """

    def __init__(
        self,
        axes: Axes,
        named: Sequence[tuple[Line2D, str, float]],
        obstacles: Sequence[Line2D],
        under: "Labels | None" = None,
    ) -> None:
        """Each name comes with how far along its line it would best stand."""
        super().__init__()
        self.set(zorder=8, in_layout=False)
        self._plot, self._named, self._obstacles, self._under = axes, named, obstacles, under
        self._texts = [
            Text(text=name, color=line.get_color(), va="bottom", transform=IdentityTransform())
            for line, name, _ in named
        ]
        for text in self._texts:
            text.set_figure(axes.figure)
        self._pictures: dict[tuple[Text, float], Array] = {}
        self._ties: dict[Text, tuple[Line2D, int, Array]] = {}
        self.taken = np.zeros((0, 0))
        self.keep_clear: Sequence[Line2D] = ()  # Lines that move, and so are not in `taken`.

    @property
    def is_placed(self) -> bool:
        return bool(self.taken.size)

    def get_children(self) -> list[Artist]:
        return list(self._texts)

    def draw(self, renderer: Any) -> None:
        box, cell = self._plot.bbox, renderer.points_to_pixels(_CELL_POINTS)
        shape = max(int(box.width / cell), 1), max(int(box.height / cell), 1)
        under = self._under.taken if self._under else None
        self.taken = under.copy() if under is not None and under.shape == shape else np.zeros(shape)
        points = {line: self._cells(line, cell) for line in (*self._obstacles, *self.keep_clear)}
        passing = np.zeros(shape)
        for line, cells in points.items():
            layer = passing if line in self.keep_clear else self.taken
            _stamp(layer, line, cells, (line.get_alpha() or 1) ** 0.5)
        self._ties = {}
        for text, (line, _, along) in zip(self._texts, self._named, strict=True):
            size = np.ceil(text.get_window_extent(renderer).size / cell)
            taken = self.taken + passing
            others = taken.copy()
            _stamp(others, line, points[line], 0)
            corner = _best_corner(taken, others, points[line], size, along, _is_dots(line))
            if corner is None:
                continue
            (left, bottom), (right, top) = corner.astype(int), (corner + size).astype(int)
            self.taken[left : right + 1, bottom : top + 1] = _TAKEN_BY_TEXT
            place, vertices = box.p0 + corner * cell, _pixels(line)
            nearest = int(np.nanargmin(np.hypot(*(place + size * cell / 2 - vertices).T)))
            self._ties[text] = line, nearest, place - vertices[nearest]
            if not self.get_animated():
                if _is_dots(line):
                    self._lead(renderer, vertices[nearest], place, size * cell, cell)
                text.set_position(tuple(place))
                text.draw(renderer)
        if self.get_animated():
            self.follow(renderer)

    def follow(self, renderer: Any) -> None:
        """Moves the labels quickly, each beside the same vertex of its line as when it was last placed."""
        box = self._plot.bbox
        for text, (line, nearest, offset) in self._ties.items():
            picture, vertices = self._picture(text, renderer), _pixels(line)
            vertex = vertices[min(nearest, len(vertices) - 1)]
            place = vertex + offset
            if np.isfinite(place).all():
                place = np.minimum(np.maximum(place, box.p0), box.p1 - picture.shape[1::-1])
                if _is_dots(line):
                    cell = renderer.points_to_pixels(_CELL_POINTS)
                    self._lead(renderer, vertex, place, np.array(picture.shape[1::-1]), cell)
                renderer.draw_image(renderer.new_gc(), *place.round(), picture)

    def _lead(self, renderer: Any, dot: Array, corner: Array, size: Array, cell: float) -> None:
        """Draws a thin line, to a label that had to stand away from its dot."""
        end = np.clip(dot, corner, corner + size)
        if (length := float(np.hypot(*(end - dot)))) > 4.5 * cell:
            start = dot + (end - dot) * 2 * cell / length
            pen = renderer.new_gc()
            pen.set_foreground("grey")
            pen.set_linewidth(0.6)
            renderer.draw_path(pen, Path([start, end]), IdentityTransform())

    def _picture(self, text: Text, renderer: Any) -> Array:
        """Setting type takes most of a keystroke's time, so a label that moves is set once."""
        if (text, renderer.dpi) not in self._pictures:
            width, height = np.ceil(text.get_window_extent(renderer).size).astype(int) + 1
            sheet: Any = RendererAgg(width, height, renderer.dpi)  # type: ignore[no-untyped-call]
            text.set_position((0, 0))
            text.draw(sheet)
            self._pictures[text, renderer.dpi] = np.array(sheet.buffer_rgba())[::-1].copy()
        return self._pictures[text, renderer.dpi]

    def _cells(self, line: Line2D, cell: float) -> Array:
        """Places on the line that are in view, evenly spaced."""
        points = _pixels(line)
        points = (points[:: len(points) // _MOST_VERTICES + 1] - self._plot.bbox.p0) / cell
        shape = np.array(self.taken.shape)
        is_known = np.isfinite(points).all(axis=1)
        if not _is_dots(line) and is_known.sum() > 1:
            near = np.clip(points, -shape, 2 * shape)
            steps = np.nan_to_num(np.hypot(*np.diff(near, axis=0).T))
            lengths = np.append(0, steps.cumsum())[is_known]
            even = np.linspace(0, lengths[-1], _SAMPLES)
            points = np.column_stack([np.interp(even, lengths, c) for c in near[is_known].T])
        is_in_view = ((points > -1) & (points < shape + 1)).all(axis=1)
        return np.asarray(np.clip(points[is_in_view], 0, shape - 0.01))


def _stamp(layer: Array, line: Line2D, cells: Array, weight: float) -> None:
    layer[tuple(cells.astype(int).T)] = weight
    for across, up in cells[:200].astype(int) if _is_dots(line) else ():
        layer[max(across - 1, 0) : across + 2, max(up - 1, 0) : up + 2] = weight


def _pixels(line: Line2D) -> Array:
    """Returns the path as it is drawn, with the corners of any steps."""
    return np.asarray(line.get_transform().transform(line.get_path().vertices))


def _is_dots(line: Line2D) -> bool:
    return line.get_linestyle() == "None"


def _best_corner(
    taken: Array, others: Array, points: Array, size: Array, along: float, is_dots: bool
) -> Array | None:
    """`others` is what is taken by anything but the label's own line."""
    if not len(points):
        return None
    anchors = points[:: max(len(points) // _ANCHORS, 1)]
    gaps = np.array([2.5, 6, 11, 17, 25] if is_dots else [1.2, 3])
    offsets = (_SIDES * (size / 2 + gaps[:, None, None]) - size / 2).reshape(-1, 2)
    corners = anchors[:, None] + offsets
    fits = ((corners >= 0) & (corners + size <= taken.shape)).all(axis=-1)
    anchor, side = np.nonzero(fits)
    corners, (width, height) = corners[fits], size.astype(int)
    dislike = 1.5 * np.abs(anchor / len(anchors) - along) + side / 20
    dislike += (
        1.5 * is_dots * (side // len(_SIDES)) ** 2
    )  # Far from its dot, it may pass for another's.
    best, least = None, np.inf
    for place in np.argsort(dislike):
        if dislike[place] >= least:
            break
        left, bottom = corners[place].astype(int)
        right, top = left + width + 1, bottom + height + 1
        near = others[max(left - 2, 0) : right + 2, max(bottom - 2, 0) : top + 2]
        cost = dislike[place] + _STRUCK * taken[left:right, bottom:top].sum() + min(near.max(), 1)
        if cost < least:
            best, least = corners[place], cost
    return best
