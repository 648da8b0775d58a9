"""Cases that are not independent, because several come from one patient or unit."""

import numpy as np

from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.record import FILE_COLUMNS
from engine.data.spelling import is_missing
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.profile import Profile
from engine.importing.cases.roles import RoleAssignment
from engine.importing.choices import Question
from engine.importing.reading import Reading
from engine.importing.words.conventions import conventional_positive
from engine.importing.words.names import is_id, names_a_kind, names_a_patient
from engine.system.progress import Progress
from engine.text import msg

_FEWEST_IDS = 5
_ALWAYS_CHECKED_ROWS = 500_000
_ROW_NUMBERS = "index", "idx", "row", "inst#"  # They start again wherever tables were stacked.


def settle_clusters(
    assignment: RoleAssignment, rows: Array | None, reading: Reading, progress: Progress
) -> Array | None:
    """Returns each case's cluster, from 0.

    `rows` are the table's rows that are cases, unless all are.
    """
    table, chosen = assignment.table, assignment.roles.cluster
    if chosen is not None:
        codes, name = _codes(table, chosen, [], rows, progress), table.names[chosen]
        clusters = int(codes.max()) + 1
        if clusters == len(codes):
            reading.notices.append(NOTICES["never_clustered"].fill(name=name))
            return None
        reading.notices.append(NOTICES["clustered"].fill(n=clusters, name=name))
        return codes
    # A patient comes once for each of several stacked models, which are judged apart.
    models = [table.names.index(name) for name in reading.stacked_by]
    files = [c for c in assignment.columns if c.header in FILE_COLUMNS and reading.is_of_files]
    files = [column for column in files if column.repeats or column is files[-1]]
    for column in (each for each in assignment.columns if each not in files):
        is_patient = names_a_patient(column.header)
        if column.index in assignment.roles.used() or not (
            is_patient or _may_repeat(assignment, column, progress)
        ):
            continue
        if column.is_free_text or conventional_positive(list(column.keys)) is not None:
            continue  # A mail's subject line, or whether someone is a patient.
        is_counter = not is_patient and any(_starts_again(column, each) for each in files)
        counters = [each.index for each in files if is_counter]
        codes = _codes(table, column.index, models + counters, rows, progress)
        if (clusters := int(codes.max()) + 1) == len(codes):
            continue
        if assignment.choices.cluster is not None:
            reading.notices.append(NOTICES["said_independent"].fill(name=column.header))
            return None
        reading.repeating = column.header
        question = msg(
            "“{name}” repeats: {n} rows have {clusters} different {clusters:value|values}. Cases from one patient or unit are alike, so ordinary intervals would be too narrow. Say whether to group the cases by it, or to count them as independent.",
            name=column.header,
            n=len(codes),
            clusters=clusters,
        )
        raise Question(question, "cluster")
    return None


def _starts_again(column: Profile, file: Profile) -> bool:
    """Whether each day's log counts its rows from the same number."""
    firsts = dict(zip(file.cells[::-1], column.cells[::-1], strict=True))
    return len(set(firsts.values())) <= len(firsts) / 2


def _may_repeat(assignment: RoleAssignment, column: Profile, progress: Progress) -> bool:
    """Whether a column is an id of the cases, and not of a line or a product, that may come twice."""
    header, roles = column.header, assignment.roles
    if roles.count is not None or column.index in roles.set_aside or names_a_kind(header):
        return False
    if column.name.role or header.startswith(("#", "Unnamed")) or header.lower() in _ROW_NUMBERS:
        return False
    if not (is_id(header) or column.is_serial) or len(column.keys) < _FEWEST_IDS:
        return False
    if roles.actual is not None and column.shares_labels(assignment.columns[roles.actual]):
        return False  # Another model's calls, among classes that are codes.
    if len(column.keys) < len(column.values):
        return True
    # A very large file is spared the pass that would find a repeat beyond its sample.
    if not len(assignment.table.sample) < assignment.table.rows <= _ALWAYS_CHECKED_ROWS:
        return False
    hashes = np.sort(assignment.table.fetch([f"hash(c{column.index})"], progress)[0])
    return bool((hashes[1:] == hashes[:-1]).any())


def _codes(
    table: DataTable, column: int, within: list[int], rows: Array | None, progress: Progress
) -> Array:
    """A case with no value is a cluster of its own."""
    cell = f"trim(coalesce(c{column}, ''), ' \t\u3000\u00a0')"
    gaps = {row[column].strip() for row in table.sample if is_missing(row[column])}
    key = ", ".join([f"lower({cell})", *(f"c{other}" for other in within)])
    is_gap = f"{cell} IN ({', '.join(map(literal, {'', 'NA', *gaps}))})"
    keys, is_alone = (
        each if rows is None else each[rows]
        for each in table.fetch([f"hash({key})", is_gap], progress)
    )
    codes = np.empty(len(keys), dtype=np.int32)
    named, codes[~is_alone] = np.unique(keys[~is_alone], return_inverse=True)
    codes[is_alone] = len(named) + np.arange(np.count_nonzero(is_alone))
    return codes
