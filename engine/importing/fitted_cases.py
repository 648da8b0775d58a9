"""Follows the cases that a threshold was chosen on into other files, and through a reload."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from weakref import ref

import numpy as np
from msgspec import structs

from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.project.edits.thresholds import with_fits_changed
from engine.project.project import Project
from engine.project.rule import BandFit, Fit, SharedRows
from engine.text.errors import InputError


def fitted_rows(project: Project, fit: Fit | BandFit, model: str, dataset: Dataset) -> Array:
    """Marks the rows of the data set's table whose cases served to choose the model's threshold."""
    known = list(_known_rows(project, fit))
    own = [rows for other, rows in known if other.version == dataset.version]
    if own:
        return own[0]
    rows = np.zeros(_table_size(dataset), bool)
    for other, marked in known:
        if model in other.cases.model_names and model in dataset.cases.model_names:
            # ABSENT takes the last place.
            is_fitted = np.append(other.cases.pick(marked), False)[_matched(other, dataset, model)]
            rows |= _by_row(dataset, is_fitted)
    return rows


def can_be_traced(project: Project, fit: Fit | BandFit, dataset: Dataset) -> bool:
    """Whether the data set was in the project together with the fit's own cases."""
    has_own = any(each.version == fit.version for each in project.datasets)
    return has_own or any(each.version == dataset.version for each in fit.shared)


def with_fits_traced(before: Project, after: Project) -> Project:
    """Keeps what is known of each fit's cases, when a data set was reloaded or removed."""
    versions = {dataset.version for dataset in after.datasets}

    def traced(fit: Fit | BandFit, model: str) -> Fit | BandFit:
        known = list(_known_rows(before, fit))
        if all(dataset.version in versions for dataset, _ in known):
            return fit
        shared = []
        for dataset in after.datasets:
            rows = fitted_rows(before, fit, model, dataset)
            if _is_fitted_set(dataset, rows, fit, *known[0]):
                return structs.replace(fit, version=dataset.version, shared=())
            shared.append(SharedRows(dataset.version, zlib.compress(np.packbits(rows).tobytes())))
        return structs.replace(fit, shared=tuple(shared))

    return with_fits_changed(after, traced)


def _is_fitted_set(
    dataset: Dataset, rows: Array, fit: Fit | BandFit, source: Dataset, own: Array
) -> bool:
    """Whether the data set is the fit's own read again, and its filter gives the very same cases."""
    if (source.version, source.name) != (fit.version, dataset.name) or rows.sum() != own.sum():
        return False
    try:
        return bool(np.array_equal(rows, _rows_of_slice(dataset, fit)))
    except InputError:  # The filter's column is gone.
        return False


def _known_rows(project: Project, fit: Fit | BandFit) -> Iterator[tuple[Dataset, Array]]:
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


def _matched(old: Dataset, new: Dataset, model: str) -> Array:
    from engine.importing.same_cases import same_cases  # It loads DuckDB.

    # Weakly, or the new cases would keep a data set alive after it has left the project.
    key = "same", ref(old.cases), *(each.table and ref(each.table) for each in (old, new)), model
    return new.cases.memo.get(key, lambda: same_cases(old, new, model))


def _rows_of_slice(dataset: Dataset, fit: Fit | BandFit) -> Array:
    meets = np.ones(dataset.cases.entries, bool)
    for condition in fit.slice:
        meets &= dataset.meeting(condition)
    return _by_row(dataset, meets)


def _table_size(dataset: Dataset) -> int:
    """As far as its last case."""
    cases = dataset.cases
    return cases.entries if cases.rows is None else int(cases.rows.max()) + 1


def _by_row(dataset: Dataset, by_entry: Array) -> Array:
    if dataset.cases.rows is None:
        return by_entry
    rows = np.zeros(_table_size(dataset), bool)
    rows[dataset.cases.rows] = by_entry
    return rows
