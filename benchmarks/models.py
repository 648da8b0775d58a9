"""Ranking ten models of a million cases, beside reading them."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measuring import MILLION, Result
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.importing.rivals import add_rival
from engine.project.evaluation import Evaluation
from engine.studies.catalogue import STUDIES
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.study import Results

_NAMES = [f"model{number}" for number in range(10)]


def _file(folder: Path, scored: bool) -> Path:
    path, noise = (
        folder / f"models-{scored}.csv",
        "(hash(range * 11 + {}) % 1000000007) / 1000000007",
    )
    actual = f"({noise.format(10)} < 0.3)::INT" if scored else "range % 10"
    outputs = (
        f"({0.3 + i / 100} * {actual} + {noise.format(i)}) / 1.4"
        if scored
        else f"(range + ({noise.format(i)} < {0.3 - i / 100})::INT) % 10"
        for i in range(len(_NAMES))
    )
    columns = ", ".join(f"{output} AS {name}" for output, name in zip(outputs, _NAMES, strict=True))
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.sql(f"SELECT {actual} AS actual, {columns} FROM range({MILLION})").write_csv(
            str(path)
        )
    return path


def _read_and_rank(path: Path, choices: Choices) -> tuple[float, float]:
    start = time.perf_counter()
    project = Importer(path).read(choices).result()
    for name in choices.rivals:
        project = add_rival(project, name)
    read = time.perf_counter()
    assert Results(Evaluation(project), STUDIES)[Leaderboard].best_set
    return read - start, time.perf_counter() - read


def ranking(folder: Path) -> Iterator[Result]:
    for what, choices in (
        ("scores", Choices(score=_NAMES[0], rivals=tuple(_NAMES[1:]))),
        ("labels", Choices(predicted=_NAMES[0], rivals=tuple(_NAMES[1:]))),
    ):
        path = _file(folder, choices.score is not None)
        rounds = [_read_and_rank(path, choices) for _ in range(3)]
        read, ranked = map(statistics.median, zip(*rounds, strict=True))
        detail = f"{ranked:.1f} s against {read:.1f} s"
        yield Result(f"10 models × 1M {what}: ranking / reading", ranked / read, detail, at_most=2)
