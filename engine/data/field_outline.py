"""What a field holds, for someone who is about to filter by it."""

from dataclasses import dataclass

import numpy as np

from engine.data.cases import tally
from engine.data.dataset import Dataset
from engine.data.dates import day_name
from engine.data.offered_fields import offers
from engine.data.slices import Field
from engine.system.progress import Progress


@dataclass(frozen=True)
class Outline:
    values: dict[str, tuple[str, int]]  # Each one's title and its number of cases.
    ends: tuple[str, str] = ("", "")  # Of its range.


def outline_of(dataset: Dataset, field: Field, has_values: bool, progress: Progress) -> Outline:
    reader = dataset.reader(field, progress)
    if has_values:
        levels, titles = reader.levels(), reader.titles()
        sizes = tally([levels.codes], (len(levels.names),), dataset.cases.repeats).tolist()
        values = {n: (titles.get(n, n), size) for n, size in zip(levels.names, sizes, strict=True)}
        return Outline(values, ("0", "24") if field.part == "hour" else ("", ""))
    if any(offer.column == field.column and "day" in offer.parts for offer in offers(dataset)):
        days = reader.values.days()
        return Outline({}, (day_name(np.nanmin(days)), day_name(np.nanmax(days))))
    numbers = reader.values.numbers()
    return Outline({}, (f"{np.nanmin(numbers):.6g}", f"{np.nanmax(numbers):.6g}"))
