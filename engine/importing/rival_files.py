"""Reads another model from a file of its own, and matches its cases by id."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.data.cases import NO_CALL, Cases, Model
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.data.record import JoinedModel
from engine.data.table import DataTable, array_text_sql, table_of_query
from engine.data.workspace import path_literal
from engine.importing.cases.join_keys import (
    BY_ORDER,
    Ids,
    first_conflict,
    id_columns,
    in_row_order,
    key_sql,
    keyed,
    matched,
    name_of_columns,
    refuse_disagreement,
)
from engine.importing.cases.profile import Profile
from engine.importing.choices import NO_COLUMN, Choices, Question
from engine.importing.importer import Importer
from engine.importing.labels import find_label
from engine.importing.reading import Reading
from engine.importing.words.names import name_of
from engine.project import edits
from engine.project.edits.names import clean_name, free_name
from engine.project.project import Project
from engine.system.files import file_name
from engine.system.progress import Progress
from engine.text import Listing, Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted, shorten

_ABSENT = -1
_EXAMPLES = 3


def importer_beside(project: Project, path: Path, legacy: tuple[str, ...]) -> Importer:
    """Two tables can be joined only within one workspace."""
    return Importer(path, workspace=_table_of(project.dataset).workspace, legacy=legacy)


def add_rival_file(
    project: Project,
    importer: Importer,
    on: str | None = None,
    name: str | None = None,
    progress: Progress | None = None,
) -> Project:
    """`importer` is from `importer_beside`, and `on` is as `Choices.join_on`.

    The model is named after its file, unless `name` is given. The file need not hold the truth.
    """
    dataset, progress = project.dataset, progress or Progress()
    own = _table_of(dataset)
    assert dataset and dataset.record
    try:
        reading = _read(importer, dataset, progress)
        if reading.table is None or reading.source is None:
            raise reading.error or InputError(msg("This needs a file with one row for each case."))
        digest, stem = reading.source.sha256, Path(file_name(reading.source.name)).stem
        title = clean_name(name or stem)
        if any((each.name, each.sha256) == (title, digest) for each in dataset.joined):
            return project
        ids = _ids(own, reading.table, on, progress)
        rows = _matching_rows(dataset, reading.table, ids, progress)
        if not (rows != _ABSENT).any():
            raise Question(msg("The two files have no case in common."), "join_on")
        if _has_truth(reading.table, dataset, ids):
            [other] = reading.result().datasets
            entries = _entries_at(other.cases, reading.table.rows, rows)
            _refuse_other_truth(dataset, other.cases, entries, ids, progress)
        else:
            other, entries = _with_truth_of(dataset, reading.table, ids, rows, progress)
        model, labels = _moved(other.cases.models[0], other.cases, entries, dataset.cases.labels)
    except InputError as error:
        problem = msg(
            "{file}: {problem}", file=file_name(importer.path.name), problem=error.message
        )
        if isinstance(error, Question) and error.choice == "join_on":
            raise Question(problem, error.choice) from None
        raise InputError(problem) from None
    title = free_name(title, [*dataset.cases.model_names, dataset.name])
    key = name_of_columns(own, ids[0]) if ids else BY_ORDER
    source = JoinedModel(title, file_name(reading.source.name), digest, key)
    return edits.add_model(project, replace(model, name=title), labels, source)


def with_joined_models(old: Dataset, new: Project, progress: Progress) -> Project:
    """Carries the models that came from other files over to a new reading of the data set."""
    for source in old.joined:
        dataset, table = new.dataset, _table_of(new.dataset)
        assert dataset and old.record
        if dataset.version == old.version:
            rows = dataset.cases.pick(np.arange(table.rows))
        elif source.on != BY_ORDER:
            names = old.id_columns_of(source)
            before = old.table_with(names[0])
            ids = tuple(map(table.column, names)), tuple(map(before.column, names))
            rows = _matching_rows(dataset, _copied(before, table, progress), ids, progress)
        else:
            raise InputError(
                msg(
                    "“{name}” was matched by the order of the rows, which may have changed. Remove it, and add it again afterwards.",
                    name=source.name,
                )
            )
        size = old.table.rows if old.table else table.rows
        entries, model = _entries_at(old.cases, size, rows), old.cases.model(source.name)
        new = edits.add_model(new, *_moved(model, old.cases, entries, dataset.cases.labels), source)
    return new


def _table_of(dataset: Dataset | None) -> DataTable:
    if dataset is None or dataset.record is None or not dataset.has_rows:
        raise InputError(msg("This needs a file with one row for each case."))
    if dataset.table is None or dataset.lacks_columns:
        raise InputError(
            msg(
                "This project holds only the columns that were in use. Put the data file beside it to choose others."
            )
        )
    return dataset.table


def _choices_of(dataset: Dataset) -> Choices:
    """Returns those that may hold for another model's file.

    The comparison itself shows a reversed score.
    """
    assert dataset.record
    like = Choices.restored(dataset.record.choices | dataset.record.settled)
    return replace(
        like,
        encoding=None,
        sheet=None,
        range=None,
        join_on=None,
        is_flipped=True,
        cluster=NO_COLUMN,
        blank=like.blank or "omit",
    )


def _read(importer: Importer, dataset: Dataset, progress: Progress) -> Reading:
    """Reads the file with the data set's own columns if the file has them, or else with only its labels."""
    like = _choices_of(dataset)
    reading = importer.read(like, progress)
    if reading.project:
        return reading
    anew = replace(like, actual=None, predicted=None, score=None, count=None, header=None)
    return importer.read(replace(anew, score_kind=None, score_class=None), progress)


def _ids(own: DataTable, other: DataTable, on: str | None, progress: Progress) -> Ids | None:
    """Returns None for the order of the rows, which is used only when asked for."""
    if on == BY_ORDER:
        return None
    try:
        ids = id_columns(own, other, on, progress)
    except Question:
        ids = None
    if ids is None:
        message = msg(
            "Choose the id column that it shares with the data. It has {second}, and the data has {first}.",
            first=quoted(own.names),
            second=quoted(other.names),
        )
        raise Question(message, "join_on")
    if on is None:
        rows = keyed(other, ids[1], progress), keyed(own, ids[0], progress)
        refuse_disagreement(other, own, rows, True, progress)
    return ids


def _matching_rows(
    dataset: Dataset, other: DataTable, ids: Ids | None, progress: Progress
) -> Array:
    """Returns, for each of the data set's cases, its row in the other table."""
    own = _table_of(dataset)
    if ids is None:
        first, second = in_row_order(own, other, progress)
    else:
        first, second = keyed(own, ids[0], progress), keyed(other, ids[1], progress)
        # As with a truth file, a row that the other file merely repeats does no harm.
        outputs = ", ".join(f"c{i}" for i in range(len(other.names)) if i not in ids[1])
        for table, relation, values in ((own, first, "place"), (other, second, outputs or "key")):
            if conflict := first_conflict(table, relation, values, progress):
                message = msg("The id “{id}” is on several rows, so the cases cannot be matched.")
                raise Question(message.fill(**conflict), "join_on")
    with own.workspace.cursor(progress) as cursor:
        pairs = cursor.execute(
            f"SELECT p.place AS own, t.place AS other FROM {matched(first, second)}"
            " WHERE p.place IS NOT NULL AND t.place IS NOT NULL"
        ).fetchnumpy()
    rows = np.full(own.rows, _ABSENT)
    rows[pairs["own"]] = pairs["other"]
    return dataset.cases.pick(rows)


def _copied(table: DataTable, beside: DataTable, progress: Progress) -> DataTable:
    """Copies the table to stand in the workspace of another table."""
    path = beside.workspace.new_file(".parquet")
    table.write_parquet(table.names, path, progress)
    query = f"SELECT * FROM read_parquet({path_literal(path)})"
    return table_of_query(beside.workspace, query, table.names, progress)


def _entries_at(cases: Cases, table_rows: int, rows: Array) -> Array:
    """Returns the entries with one more place at the end, so that an absent row gives an absent entry."""
    entries = np.full(table_rows + 1, _ABSENT)
    entries[cases.pick(np.arange(table_rows))] = np.arange(cases.entries)
    return np.asarray(entries[rows])


def _has_truth(table: DataTable, dataset: Dataset, ids: Ids | None) -> bool:
    """A lone column beside the id is the model's, even if it is named like the truth."""
    assert dataset.record
    if len(table.names) - (len(ids[1]) if ids else 0) < 2:
        return False
    is_named = any(name_of(name).role == "actual" for name in table.names)
    return is_named or table.find(dataset.record.roles["actual"][0]) is not None


def _with_truth_of(
    dataset: Dataset, table: DataTable, ids: Ids | None, rows: Array, progress: Progress
) -> tuple[Dataset, Array]:
    """Returns the table read beside the data set's own truth, and each case's entry in that reading."""
    assert dataset.record
    cases, is_present = dataset.cases, rows != _ABSENT
    places = [place for place in range(len(table.names)) if not ids or place not in ids[1]]
    names = [table.names[place] for place in places]
    cells = [*(f"t.c{place}" for place in places), array_text_sql("truth", cases.labels)]
    query = (
        f"SELECT {', '.join(f'{cell} AS c{i}' for i, cell in enumerate(cells))}"
        f" FROM wanted JOIN {table.stored(progress)} t ON t.rowid = place ORDER BY turn"
    )
    wanted = {"place": rows, "truth": cases.actual, "turn": np.arange(len(rows))}
    truth = free_name("actual", names)
    joined = table_of_query(table.workspace, query, [*names, truth], progress, {"wanted": wanted})
    joined = replace(joined, decimal_comma_likely=table.decimal_comma_likely)
    like = _choices_of(dataset)
    choices = Choices(
        shape="cases",
        actual=truth,
        count=NO_COLUMN,
        cluster=NO_COLUMN,
        undecided=like.undecided,
        blank=like.blank,
        positive=like.positive,
        keep_words=like.keep_words,
        relabel_predicted=like.relabel | like.relabel_predicted,
        is_flipped=True,
    )
    if len(names) == 1:
        column, classes = (Profile(i, joined.names[i], joined.sample) for i in (0, 1))
        is_score = column.is_score_for(classes)
        choices = replace(
            choices, predicted=None if is_score else names[0], score=names[0] if is_score else None
        )
    elif all(name in names for name in (like.predicted, like.score) if name):
        choices = replace(
            choices,
            predicted=like.predicted,
            score=like.score,
            score_kind=like.score_kind,
            score_class=like.score_class,
        )
    importer = Importer.of_table(joined, replace(dataset.record, choices={}))
    [other] = importer.read(choices, progress).result().datasets
    in_joined = np.where(is_present, np.cumsum(is_present) - 1, _ABSENT)
    return other, _entries_at(other.cases, joined.rows, in_joined)


def _refuse_other_truth(
    dataset: Dataset, other: Cases, entries: Array, ids: Ids | None, progress: Progress
) -> None:
    cases, table = dataset.cases, _table_of(dataset)
    theirs = _recoding(other.labels, list(cases.labels))[other.actual[entries]]
    differing = np.flatnonzero((entries != _ABSENT) & (theirs != cases.actual))
    if not len(differing):
        return

    def example(entry: int) -> Message:
        row = int(cases.pick(np.arange(table.rows))[entry])
        case = msg("line {line}", line=row + table.first_line)
        if ids:
            query = f"SELECT {key_sql(ids[0])} FROM {table.stored(progress)} WHERE rowid = {row}"
            with table.workspace.cursor(progress) as cursor:
                case = msg("“{word}”", word=shorten(cursor.execute(query).fetchall()[0][0], 40))
        return msg(
            "{case} is “{own}” in the data and “{other}” here",
            case=case,
            own=cases.labels[cases.actual[entry]],
            other=other.labels[other.actual[entries[entry]]],
        )

    raise InputError(
        msg(
            "It disagrees with the data on the actual class of {n} {n:case|cases}: {examples}. Models can be compared only on the same truth.",
            n=len(differing),
            examples=Listing(tuple(map(example, differing[:_EXAMPLES]))),
        )
    )


def _recoding(theirs: tuple[str, ...], labels: list[str]) -> Array:
    """Returns each of their codes as one of `labels`, or else as NO_CALL, which also comes last."""
    codes = (find_label(label, labels) for label in theirs)
    return np.array([*(NO_CALL if code is None else code for code in codes), NO_CALL], np.int16)


def _moved(
    model: Model, cases: Cases, entries: Array, known: tuple[str, ...]
) -> tuple[Model, tuple[str, ...]]:
    """Returns a model of `cases` at these entries, with `known` and then any labels that only it predicts."""
    taken, is_absent, labels = model.take(entries), entries == _ABSENT, list(known)
    predicted = taken.predicted
    if predicted is not None:
        predicted[is_absent] = NO_CALL
        used = (cases.labels[code] for code in np.unique(predicted) if code != NO_CALL)
        labels += [label for label in used if find_label(label, known) is None]
    codes = _recoding(cases.labels, labels)
    scores = {
        int(codes[code]): np.where(is_absent, np.nan, column)
        for code, column in taken.scores.items()
        if codes[code] != NO_CALL
    }
    if predicted is None and not scores:
        raise InputError(msg("Its score is for a class that the data does not have."))
    calls = None if predicted is None else codes[predicted]
    undecided = None if taken.undecided is None else taken.undecided & ~is_absent
    return replace(taken, predicted=calls, scores=scores, undecided=undecided), tuple(labels)
