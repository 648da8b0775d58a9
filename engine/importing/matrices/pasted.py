"""A block of counts pasted into the grid, where the visible layout says what each one is."""

import re

import numpy as np

from engine.data.matrix import Array
from engine.importing.matrices.bare import has_totals
from engine.importing.matrices.printed import printed_arrays
from engine.text.typed_numbers import parse_count, parse_decimal


def block_of_counts(text: str, room: tuple[int, int]) -> Array | None:
    """Returns None unless the text is only numbers, in a rectangle that fits the room."""
    lines = [line.strip() for line in text.strip().split("\n", room[0] + 1) if line.strip()]
    gap = r"\t" if "\t" in text else r"[,;]?\s+" if re.search(r"\S[ \u3000]+\S", text) else "[,;]"
    if len(lines) > room[0] + 1:
        return None
    arrays = printed_arrays(text)
    rows = arrays[0] if len(arrays) == 1 else [re.split(gap, line) for line in lines]
    numbers = [[parse_decimal(cell) for cell in row] for row in rows]
    if len({len(row) for row in rows}) != 1 or any(None in row for row in numbers):
        return None
    block = np.array([[parse_count(cell) for cell in row] for row in rows], dtype=np.int64)
    if block.shape == (room[0] + 1, room[1] + 1) and has_totals(block):
        return block[:-1, :-1]
    return block if len(block) <= room[0] and block.shape[1] <= room[1] else None
