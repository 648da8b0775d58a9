"""A project's cases as `cases.parquet`, and back."""

from pathlib import Path

import numpy as np

from engine.data.cases import Cases, Grouping, Model
from engine.data.limits import MAX_GROUPS
from engine.data.matrix import MAX_CLASSES, MAX_TOTAL, Array
from engine.data.workspace import Workspace, literal, path_literal
from engine.storage.description import Json, of_type, require, strings
from engine.system.progress import Progress


def write_cases(cases: Cases, path: Path, workspace: Workspace, progress: Progress) -> Json:
    """Returns what the columns mean."""
    columns = {
        "actual": cases.actual,
        "count": cases.weights,
        "group": cases.grouping.codes if cases.grouping else None,
        "row": cases.rows,
    }
    for place, model in enumerate(cases.models):
        columns |= {
            f"model{place}_predicted": model.predicted,
            f"model{place}_confidence": model.confidence,
        }
        columns |= {f"model{place}_score{code}": scores for code, scores in model.scores.items()}
    present = {
        name: np.ascontiguousarray(array) for name, array in columns.items() if array is not None
    }
    with workspace.cursor(progress, {"cases": present}) as cursor:
        cursor.execute(f"COPY cases TO {literal(str(path))} (FORMAT parquet, COMPRESSION zstd)")
    return {
        "labels": cases.labels,
        "models": [{"name": model.name, "scores": list(model.scores)} for model in cases.models],
        "grouping": cases.grouping
        and {"column": cases.grouping.column, "names": cases.grouping.names},
    }


def parquet_size(path: Path, workspace: Workspace) -> tuple[int, list[str]]:
    """Its rows and its columns' names."""
    source = f"read_parquet({path_literal(path)})"
    with workspace.cursor() as cursor:
        [(rows,)] = cursor.execute(f"SELECT count(*) FROM {source}").fetchall()
        return rows, [
            row[0] for row in cursor.execute(f"DESCRIBE SELECT * FROM {source}").fetchall()
        ]


def read_cases(
    meaning: Json, path: Path, names: list[str], workspace: Workspace, progress: Progress
) -> Cases:
    labels = strings(meaning["labels"])
    require(2 <= len(set(labels)) == len(labels) <= MAX_CLASSES)
    expressions = [
        f"coalesce(#{place}::{_type(name)}, {_INVALID[_type(name)]})"
        for place, name in enumerate(names, 1)
    ]
    arrays = workspace.fetch(expressions, f"read_parquet({path_literal(path)})", progress)
    columns = dict(zip(names, arrays, strict=True))

    def codes(name: str, size: int) -> Array:
        require(not len(columns[name]) or (columns[name].min() >= 0 and columns[name].max() < size))
        return columns[name]

    def finite(name: str) -> Array:
        require(np.isfinite(columns[name]).all())
        return columns[name]

    models = []
    for place, model in enumerate(meaning["models"]):
        stem = f"model{place}_"
        require(all(code in range(len(labels)) for code in model["scores"]))
        require(model["scores"] or stem + "predicted" in columns)
        models.append(
            Model(
                of_type(str, model["name"]),
                codes(stem + "predicted", len(labels)) if stem + "predicted" in columns else None,
                {int(code): finite(f"{stem}score{code}") for code in model["scores"]},
                finite(stem + "confidence") if stem + "confidence" in columns else None,
            )
        )
    grouping = None
    if described := meaning["grouping"]:
        groups = strings(described["names"])
        require(len(groups) <= MAX_GROUPS)
        grouping = Grouping(of_type(str, described["column"]), groups, codes("group", len(groups)))
    weights = codes("count", MAX_TOTAL + 1) if "count" in columns else None
    require(models and (weights is None or weights.sum(dtype=np.float64) <= MAX_TOTAL))
    return Cases(
        labels, codes("actual", len(labels)), tuple(models), weights, grouping, columns.get("row")
    )


_INVALID = {"DOUBLE": "'NaN'::DOUBLE", "BIGINT": "-1", "INTEGER": "-1", "SMALLINT": "-1::SMALLINT"}


def _type(name: str) -> str:
    if "_score" in name or name.endswith("_confidence"):
        return "DOUBLE"
    return {"count": "BIGINT", "row": "INTEGER"}.get(name, "SMALLINT")
