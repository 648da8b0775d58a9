"""Results, timings and the data files that benchmarks share."""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb

MILLION = 1_000_000


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    detail: str = ""
    at_most: float = math.inf
    at_least: float = -math.inf

    @property
    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        target = f"≤ {self.at_most:g}" if self.at_most < math.inf else f"≥ {self.at_least:g}"
        verdict = f"{target} {'met' if self.is_met else 'MISSED'}" if "inf" not in target else ""
        return f"{self.what:58} {self.value:8.3g}  {verdict:14} {self.detail}"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int) -> list[float]:
    """Taken in turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def whole_process(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    if sys.platform == "win32":
        raise NotImplementedError("The benchmarks run on Linux only.")
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def data_file(folder: Path, rows: int, scored: bool = True) -> Path:
    """Scores have full precision, so nearly all differ: the hardest case for a curve."""
    path = folder / f"{'scored' if scored else 'labelled'}-{rows}.csv"
    if not path.exists():
        noise = "(hash(range * 3 + {}) % 1000000007) / 1000000007"
        actual = f"({noise.format(0)} < 0.3)::INT"
        score = f"(0.6 * {actual} + {noise.format(1)} + {noise.format(2)}) / 2.6"
        output = f"{score} AS score" if scored else f"({score} >= 0.5)::INT AS predicted"
        with duckdb.connect() as database:
            database.execute("SET enable_progress_bar = false")
            database.sql(f"SELECT {actual} AS actual, {output} FROM range({rows})").write_csv(
                str(path)
            )
    return path


def log_file(folder: Path, rows: int) -> Path:
    """As a tool exports it: an id, a word for the class, and a score of seven digits."""
    path = folder / f"logged-{rows}.csv"
    if not path.exists():
        label = "if(actual = 1, 'defect', 'good') AS actual"
        cells = (
            f"printf('P%08d', row_number() OVER ()) AS id, {label}, printf('%.7f', score) AS score"
        )
        with duckdb.connect() as database:
            database.execute("SET enable_progress_bar = false")
            database.read_csv(str(data_file(folder, rows))).project(cells).write_csv(str(path))
    return path
