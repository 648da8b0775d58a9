"""`fourfold evaluate` on large files, as whole processes."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import MILLION, Result, data_file, log_file, whole_process
from engine import RESOURCES

_PEER = """
import sys, pandas
from sklearn import metrics
data = pandas.read_csv(sys.argv[1], usecols=["actual", "score"])
actual = data.actual == "defect" if data.actual.dtype.kind == "O" else data.actual
metrics.confusion_matrix(actual, data.score >= 0.5)
metrics.precision_recall_curve(actual, data.score)
metrics.average_precision_score(actual, data.score)
metrics.roc_auc_score(actual, data.score)
"""


def fourfold(*arguments: str | Path) -> list[str | Path]:
    return [sys.executable, RESOURCES.parent / "main.py", "evaluate", *arguments, "--json"]


def compared(
    first: list[str | Path], second: list[str | Path]
) -> tuple[float, float, float, float]:
    """Median seconds and megabytes of each, over three turns."""
    rounds = [(*whole_process(*first), *whole_process(*second)) for _ in range(3)]
    a, b, c, d = map(statistics.median, zip(*rounds, strict=True))
    return a, b, c, d


def evaluate(folder: Path) -> Iterator[Result]:
    for name, make in (("scored", data_file), ("logged", log_file)):
        path = make(folder, 10 * MILLION)
        time, memory, peer_time, peer_memory = compared(
            fourfold(path), [sys.executable, "-c", _PEER, path]
        )
        what = f"10M {name} rows: {{}} / pandas + scikit-learn".format
        detail = f"{time:.1f} s against {peer_time:.1f} s"
        yield Result(what("speed"), peer_time / time, detail, at_least=6)
        detail = f"{memory:.0f} MB against {peer_memory:.0f} MB"
        yield Result(what("memory"), memory / peer_memory, detail, at_most=0.6)


def scaling(folder: Path) -> Iterator[Result]:
    small, large = (fourfold(data_file(folder, n * MILLION)) for n in (1, 10))
    time, memory, more_time, more_memory = compared(small, large)
    yield Result("10M / 1M scored rows: time", more_time / time, f"{more_time:.1f} s", at_most=10)
    yield Result(
        "10M / 1M scored rows: memory", more_memory / memory, f"{more_memory:.0f} MB", at_most=10
    )
    small, large = (fourfold(data_file(folder, n * MILLION, scored=False)) for n in (10, 100))
    time, _, more_time, more_memory = compared(small, large)
    yield Result(
        "100M / 10M labelled rows: time", more_time / time, f"{more_time:.1f} s", at_most=11
    )
    yield Result("100M labelled rows: GB", more_memory / 1024, at_most=2)
