"""Follows the cases that a threshold was chosen on into other files, and through a reload."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from weakref import ref

import numpy as np
from msgspec import structs

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.project.edits.thresholds import with_fits_changed
from engine.project.project import Project
from engine.project.rule import AnyFit, KeptCases, SharedRows
from engine.text.errors import InputError

_MOST_KEPT = 250_000  # They are written out again after every edit.
_KEPT_COLUMNS = np.dtype([("actual", "<i2"), ("score", "<f4"), ("count", "<i8")])


def fitted_rows(project: Project, fit: AnyFit, model: str, dataset: Dataset) -> Array:
    """Marks the rows of the data set's table whose cases served to choose the model's threshold."""
    known = list(_known_rows(project, fit))
    own = [rows for other, rows in known if other.version == dataset.version]
    if own:
        return own[0]
    rows = np.zeros(_table_size(dataset), bool)
    if fit.kept:
        kept = _restored(fit.kept, model)
        known.append((kept, np.ones(kept.cases.entries, bool)))
    for other, marked in known:
        if model in other.cases.model_names and model in dataset.cases.model_names:
            # ABSENT takes the last place.
            is_fitted = np.append(other.cases.pick(marked), False)[_matched(other, dataset, model)]
            rows |= _by_row(dataset, is_fitted)
    return rows


def can_be_traced(project: Project, fit: AnyFit, dataset: Dataset) -> bool:
    """Whether the data set could be held against all of the fit's cases."""
    has_own = fit.kept is not None or any(d.version == fit.version for d in project.datasets)
    return has_own or any(each.version == dataset.version for each in fit.shared)


def with_fits_traced(before: Project, after: Project) -> Project:
    """Keeps what is known of each fit's cases, when a data set was reloaded or removed."""
    versions = {dataset.version for dataset in after.datasets}

    def traced(fit: AnyFit, model: str) -> AnyFit:
        known = list(_known_rows(before, fit))
        if all(dataset.version in versions for dataset, _ in known):
            return fit
        shared = []
        for dataset in after.datasets:
            rows = fitted_rows(before, fit, model, dataset)
            if _is_fitted_set(dataset, rows, fit, *known[0]):
                return structs.replace(fit, version=dataset.version, shared=(), kept=None)
            if rows.any() or can_be_traced(before, fit, dataset):
                bits = zlib.compress(np.packbits(rows).tobytes())
                shared.append(SharedRows(dataset.version, bits))
        source, rows = known[0]
        kept = _kept(source, rows, model) if source.version == fit.version else fit.kept
        return structs.replace(fit, shared=tuple(shared), kept=kept)

    return with_fits_changed(after, traced)


def _is_fitted_set(dataset: Dataset, rows: Array, fit: AnyFit, source: Dataset, own: Array) -> bool:
    """Whether the data set is the fit's own read again, and its filter gives the very same cases."""
    if (source.version, source.name) != (fit.version, dataset.name) or rows.sum() != own.sum():
        return False
    try:
        return bool(np.array_equal(rows, _rows_of_slice(dataset, fit)))
    except InputError:  # The filter's column is gone.
        return False


def _known_rows(project: Project, fit: AnyFit) -> Iterator[tuple[Dataset, Array]]:
    """Yields each data set whose share in the fit is on record, with those rows marked."""
    by_version = {dataset.version: dataset for dataset in project.datasets}
    if source := by_version.get(fit.version):
        with suppress(InputError):  # Format 1 could lose the column that picked them out.
            yield source, _rows_of_slice(source, fit)
        return
    for each in fit.shared:
        if dataset := by_version.get(each.version):
            size = _table_size(dataset)
            packed = zlib.decompressobj().decompress(each.bits, size // 8 + 1)
            yield dataset, np.unpackbits(np.frombuffer(packed, np.uint8), count=size).view(bool)


def _kept(source: Dataset, rows: Array, model: str) -> KeptCases | None:
    cases = source.cases.take(np.flatnonzero(source.cases.pick(rows)))
    if (
        cases.entries > _MOST_KEPT
        or model not in cases.model_names
        or not cases.model(model).scores
    ):
        return None
    (code, scores), *_ = cases.model(model).scores.items()
    table = np.empty(cases.entries, _KEPT_COLUMNS)
    table["actual"], table["score"] = cases.actual, scores
    table["count"] = 1 if cases.repeats is None else cases.repeats
    return KeptCases(cases.labels, code, zlib.compress(table.tobytes()))


@lru_cache(maxsize=4)
def _restored(kept: KeptCases, model: str) -> Dataset:
    content = zlib.decompressobj().decompress(kept.columns, _MOST_KEPT * _KEPT_COLUMNS.itemsize)
    table = np.frombuffer(content, _KEPT_COLUMNS)
    scores = {kept.scored: table["score"].astype(float)}
    return Dataset(
        "", Cases(kept.labels, table["actual"], (Model(model, None, scores),), table["count"])
    )


def _matched(old: Dataset, new: Dataset, model: str) -> Array:
    from engine.updating.same_cases import same_cases  # It loads DuckDB.

    # Weakly, or the new cases would keep a data set alive after it has left the project.
    key = "same", ref(old.cases), *(each.table and ref(each.table) for each in (old, new)), model
    return new.cases.memo.get(key, lambda: same_cases(old, new, model))


def _rows_of_slice(dataset: Dataset, fit: AnyFit) -> Array:
    meets = np.ones(dataset.cases.entries, bool)
    for condition in fit.slice:
        meets &= dataset.meeting(condition)
    return _by_row(dataset, meets)


def _table_size(dataset: Dataset) -> int:
    """Counts the rows as far as its last case."""
    cases = dataset.cases
    return cases.entries if cases.rows is None else int(cases.rows.max()) + 1


def _by_row(dataset: Dataset, by_entry: Array) -> Array:
    if dataset.cases.rows is None:
        return by_entry
    rows = np.zeros(_table_size(dataset), bool)
    rows[dataset.cases.rows] = by_entry
    return rows
