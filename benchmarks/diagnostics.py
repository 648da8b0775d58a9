"""What a diagnostic study adds for a million scores, beside what every evaluation pays."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measuring import MILLION, Result, data_file, medians
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.present.tables import Tables
from engine.project.evaluation import Evaluation
from engine.stats.metrics.areas import summarise
from engine.stats.metrics.calibration_line import calibration_line
from engine.studies.thresholds.cut_offs import CutOffList
from engine.text import Wording

_ROWS_IN_VIEW = 12


def _screenful(evaluation: Evaluation) -> None:
    listed, tables = CutOffList(evaluation), Tables(evaluation, Wording())
    for row in range(_ROWS_IN_VIEW):
        listed.cells(len(listed) // 2 + row, tables)


def diagnostics(folder: Path) -> Iterator[Result]:
    small, large = (
        Evaluation(Importer(data_file(folder, rows)).read(Choices()).result()).prepared()
        for rows in (1000, MILLION)
    )
    few, many = medians(partial(_screenful, small), partial(_screenful, large), repeats=9)
    detail = f"{many * 1000:.1f} ms against {few * 1000:.1f} ms"
    yield Result("A screen of thresholds: of 1M / of 1,000", many / few, detail, at_most=2)
    curve = large.curve
    assert curve is not None
    # A copy of the curve is not in any cache.
    line, areas = medians(
        lambda: calibration_line(replace(curve)), lambda: summarise(replace(curve)), repeats=5
    )
    detail = f"{line * 1000:.0f} ms against {areas * 1000:.0f} ms"
    yield Result(
        "1M scores: calibration line / other score metrics", line / areas, detail, at_most=2
    )
