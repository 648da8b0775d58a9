"""`fourfold evaluate` on the kinds of file that people have, as whole processes."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.files import compared, fourfold
from benchmarks.measuring import MILLION, Result

_PEER = """
import sys, pandas
from sklearn import metrics
path = sys.argv[1]
data = {read}
actual = data.actual == "defect"
metrics.confusion_matrix(actual, data.score >= 0.5)
metrics.precision_recall_curve(actual, data.score)
metrics.average_precision_score(actual, data.score)
metrics.roc_auc_score(actual, data.score)
"""
_READERS = {
    ".csv": "pandas.read_csv(path)",
    ".jsonl": "pandas.read_json(path, lines=True)",
    ".json": "pandas.read_json(path)",
    ".xlsx": "pandas.read_excel(path, engine='calamine')",
}
# The rows, the further columns, and how many times as fast as the peer it should be.
_FILES = {
    "log.csv": (MILLION, 0, 3),
    "log.jsonl": (MILLION, 0, 3),
    "log.xlsx": (200_000, 0, 1.5),
    "log.json": (200_000, 0, 1.5),
    "wide.csv": (200, 5000, 1),
}


def write_log(path: Path, rows: int, columns: int) -> None:
    generator = np.random.default_rng(0)
    truth = generator.random(rows) < 0.1
    log = {
        "id": np.char.add("P", np.arange(rows).astype(str)),
        "time": (np.datetime64("2026-01-01T00:00:00") + np.arange(rows)).astype(str),
        "line": generator.choice(["A", "B", "C"], rows),
        "actual": np.where(truth, "defect", "good"),
        "score": (1 / (1 + np.exp(-generator.normal(3 * truth - 2)))).round(6),
    }
    data = pd.DataFrame(
        log | {f"x{n}": generator.normal(size=rows).round(3) for n in range(columns)}
    )
    if path.suffix == ".csv":
        data.to_csv(path, index=False)
    elif path.suffix == ".xlsx":
        data.to_excel(path, index=False, engine="xlsxwriter")
    else:
        data.to_json(path, orient="records", lines=path.suffix == ".jsonl")


def ordinary(folder: Path) -> Iterator[Result]:
    for name, (rows, columns, target) in _FILES.items():
        write_log(path := folder / name, rows, columns)
        peer = _PEER.format(read=_READERS[path.suffix])
        time, _, peer_time, _ = compared(fourfold(path), [sys.executable, "-c", peer, path])
        detail = f"{time:.1f} s against {peer_time:.1f} s"
        yield Result(
            f"{name}, {rows:,} rows: speed / pandas + scikit-learn",
            peer_time / time,
            detail,
            at_least=target,
        )
