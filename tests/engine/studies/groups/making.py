"""Projects with columns of their own, made in memory."""

import numpy as np

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.data.slices import Field
from engine.data.table import table_of_arrays
from engine.project import edits
from engine.studies.groups.grouping import group_by
from engine.system.progress import Progress
from tests.support import SITE

# As (actual, call): TP, FN, FP, TN, and the positives that are left undecided.
CELLS = (1, 1), (1, 0), (0, 1), (0, 0), (1, -1)


def with_columns(cases, columns, positive=1):
    coded = {n: np.unique(np.array(c, str), return_inverse=True) for n, c in columns.items()}
    arrays = [(name, codes, words.tolist()) for name, (words, codes) in coded.items()]
    table = table_of_arrays(arrays, Progress())
    return edits.project_of(Dataset("data", cases, table=table), positive)


def grouped(groups, field=SITE, weights=None):
    """From each group's `CELLS`, or its matrix of more classes. `weights` go by the call."""
    is_table = np.ndim(next(iter(groups.values()))) == 2
    cells = np.ndenumerate if is_table else lambda counts: zip(CELLS, counts, strict=False)
    rows = [(name, *cell, n) for name, counts in groups.items() for cell, n in cells(counts) if n]
    names, actual, called, times = map(np.array, zip(*rows, strict=True))
    model = Model("m", called.astype(np.int16), undecided=called < 0 if -1 in called else None)
    labels = tuple("abc") if is_table else ("no", "yes")
    cases = Cases(labels, actual.astype(np.int16), (model,), times)
    cases = cases.with_weights(np.array(weights, float)[called]) if weights else cases
    field = Field(field) if isinstance(field, str) else field
    return group_by(with_columns(cases, {field.column: names}, None if is_table else 1), field)
