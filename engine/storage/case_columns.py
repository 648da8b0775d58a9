"""A data set's cases as Parquet, and back."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.data.cases import MAX_WEIGHT, NO_CALL, Cases, Checks, Model
from engine.data.limits import MAX_ROWS
from engine.data.matrix import MAX_CLASSES, MAX_TOTAL, Array
from engine.data.workspace import Workspace, literal, path_literal
from engine.storage.description import SavedDataset, require
from engine.system.progress import Progress


def columns_of(cases: Cases) -> dict[str, Array]:
    columns = {
        "actual": cases.actual,
        "count": cases.repeats,
        "row": cases.rows,
        "cluster": cases.clusters,
        "weight": cases.weights,
        "stratum": cases.checks.strata if cases.checks else None,
    }
    for place, model in enumerate(cases.models):
        columns |= {
            f"model{place}_predicted": model.predicted,
            f"model{place}_confidence": model.confidence,
            f"model{place}_undecided": model.undecided,
        }
        columns |= {f"model{place}_score{code}": scores for code, scores in model.scores.items()}
    return {
        name: np.ascontiguousarray(array) for name, array in columns.items() if array is not None
    }


def write_cases(cases: Cases, path: Path, workspace: Workspace, progress: Progress) -> None:
    with workspace.cursor(progress, {"cases": columns_of(cases)}) as cursor:
        cursor.execute(f"COPY cases TO {literal(str(path))} (FORMAT parquet, COMPRESSION zstd)")


def with_listed(cases: Cases, path: Path, workspace: Workspace, progress: Progress) -> Cases:
    """Gives a checked sample back its list of all cases."""
    assert cases.checks
    names = parquet_size(path, workspace)[1]
    columns = _arrays(path, names, workspace, progress)
    strata, rows, repeats = columns["actual"], columns["row"], columns.get("count")
    require(0 <= strata.min() <= strata.max() < len(cases.checks.totals) and rows.min() >= 0)
    require(repeats is None or repeats.min() >= 0)
    return replace(cases, checks=replace(cases.checks, listed=Cases((), strata, (), repeats, rows)))


def _arrays(
    path: Path, names: list[str], workspace: Workspace, progress: Progress
) -> dict[str, Array]:
    expressions = [
        f"coalesce(#{place}::{_type(name)}, {_INVALID[_type(name)]})"
        for place, name in enumerate(names, 1)
    ]
    arrays = workspace.fetch(expressions, f"read_parquet({path_literal(path)})", progress)
    return dict(zip(names, arrays, strict=True))


def parquet_size(path: Path, workspace: Workspace) -> tuple[int, list[str]]:
    """Returns its rows and its columns' names."""
    source = f"read_parquet({path_literal(path)})"
    with workspace.cursor() as cursor:
        [(rows,)] = cursor.execute(f"SELECT count(*) FROM {source}").fetchall()
        return rows, [
            row[0] for row in cursor.execute(f"DESCRIBE SELECT * FROM {source}").fetchall()
        ]


def read_cases(
    saved: SavedDataset, path: Path, names: list[str], workspace: Workspace, progress: Progress
) -> Cases:
    labels = saved.labels
    require(2 <= len(set(labels)) == len(labels) <= MAX_CLASSES)
    columns = _arrays(path, names, workspace, progress)

    def within(name: str, least: int, beyond: int) -> Array | None:
        column = columns.get(name)
        require(column is None or not len(column) or least <= column.min() <= column.max() < beyond)
        return column

    models = []
    for place, model in enumerate(saved.models):
        stem = f"model{place}_"
        predicted = within(f"{stem}predicted", NO_CALL, len(labels))
        scores = {code: columns[f"{stem}score{code}"] for code in model.scores}
        require(scores or predicted is not None)
        require(
            all(code in range(len(labels)) and not np.isinf(s).any() for code, s in scores.items())
        )
        confidence = columns.get(f"{stem}confidence")
        undecided = columns.get(f"{stem}undecided")
        if undecided is not None:
            lacks = np.isnan(sum(scores.values())) if predicted is None else predicted == NO_CALL
            require(lacks[undecided].all())
        models.append(
            Model(
                model.name,
                predicted,
                scores,
                confidence,
                model.is_measurement,
                undecided,
                model.is_percent,
            )
        )
    actual, repeats = within("actual", 0, len(labels)), within("count", 0, MAX_TOTAL + 1)
    assert actual is not None
    require(0 < len({model.name for model in models}) == len(models))
    require(repeats is None or repeats.sum(dtype=np.float64) <= MAX_TOTAL)
    rows, clusters = within("row", 0, MAX_ROWS), within("cluster", 0, len(actual))
    own, checks = columns.get("weight"), None
    require(own is None or ((own >= 0) & (own <= MAX_WEIGHT)).all())
    require(0 < saved.common_weight <= MAX_WEIGHT)
    if (strata := within("stratum", 0, len(saved.called or ()))) is not None:
        checks = Checks(strata, saved.called or ())
    sampling = own, saved.common_weight, checks
    return Cases(labels, actual, tuple(models), repeats, rows, clusters, *sampling)


_INVALID = {
    "DOUBLE": "'NaN'::DOUBLE",
    "BIGINT": "-1",
    "INTEGER": "-1",
    "SMALLINT": "-1::SMALLINT",
    "BOOLEAN": "false",
}


def _type(name: str) -> str:
    if "_score" in name or name.endswith(("_confidence", "weight")):
        return "DOUBLE"
    if name.endswith("_undecided"):
        return "BOOLEAN"
    return {"count": "BIGINT", "row": "INTEGER", "cluster": "INTEGER"}.get(name, "SMALLINT")
