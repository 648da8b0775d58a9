"""Opens a file once, and reads it as often as the user changes their choices."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

import duckdb

from engine.data.dataset import Dataset
from engine.data.record import ImportRecord
from engine.data.table import DataTable, Irregular, sample_size
from engine.data.workspace import Workspace
from engine.importing.cases.joining import join
from engine.importing.cases.reader import CaseReader
from engine.importing.cases.score_lists import with_score_lists_spread
from engine.importing.choices import Choices
from engine.importing.formats.grid import Grid, table_of_grid
from engine.importing.formats.source import SheetQuestion, Source, open_source, source_of_text
from engine.importing.matrices.cells import FoundMatrix
from engine.importing.matrices.finding import find_matrix
from engine.importing.matrices.reader import read_matrix
from engine.importing.reading import Reading
from engine.project import edits
from engine.system.files import file_name, reading_problem
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError


class Importer:
    """`path` is a file; with `text` it is only the name to give what was pasted."""

    def __init__(
        self, path: Path, text: str | None = None, workspace: Workspace | None = None
    ) -> None:
        self.path, self.text = path, text
        self.truth: Importer | None = None
        self._workspace = workspace or Workspace()
        self._sources: dict[tuple[str | None, str | None], Source] = {}
        self._tables: dict[tuple[int, bool | None, bool], DataTable] = {}
        self._irregular = False

    @classmethod
    def of_table(cls, table: DataTable, record: ImportRecord) -> "Importer":
        """For the rows kept in a project."""
        importer = cls(Path(record.file_name), workspace=table.workspace)
        source = Source(record.file_name, record.sha256, table, record.encoding, sheet=record.sheet)
        choices = Choices.restored(record.choices)
        importer._sources[choices.encoding, choices.sheet] = source
        return importer

    def with_truth(self, path: Path | None) -> "Importer":
        twin = copy(self)
        twin.truth = None if path is None else Importer(path, workspace=self._workspace)
        return twin

    def read(self, choices: Choices, progress: Progress | None = None) -> Reading:
        """Input that cannot be used ends up in the reading's `error`, beside what was learnt."""
        reading, progress = Reading(choices), progress or Progress()
        try:
            self._read(reading, progress)
        except (Irregular, duckdb.Error) as error:
            if isinstance(error, duckdb.OutOfMemoryException | duckdb.IOException):
                reading.error = InputError(
                    msg("There is not enough memory or disk space to read this file.")
                )
            elif not self._irregular:
                self._irregular = True
                return self.read(choices, progress)
            else:
                reading.error = InputError(
                    msg("The file is corrupt or cut short. Export it again.")
                )
        except InputError as error:
            reading.error = error
            if isinstance(error, SheetQuestion):
                reading.sheets = error.sheets
        except MemoryError:
            reading.error = InputError(
                msg("There is not enough memory or disk space to read this file.")
            )
        except OSError as error:
            reading.error = reading_problem(error, self.path)
        return reading

    def _read(self, reading: Reading, progress: Progress) -> None:
        choices = reading.choices
        source = reading.source = self._source(choices, progress)
        reading.sheets = source.sheets
        names_columns = choices.actual or choices.predicted or choices.score or self.truth
        may_be_matrix = choices.shape == "matrix" or not (choices.shape or names_columns)
        found = _matrix_in(source.content) if may_be_matrix else None
        truth = None
        if found:
            if choices.split_by or choices.rivals:
                raise InputError(
                    msg(
                        "This file is a finished matrix. Filters, groups and rivals need one row for each case."
                    )
                )
            cases = read_matrix(found, choices, reading)
        elif choices.shape == "matrix":
            raise InputError(
                msg(
                    "No matrix was found: it needs a square block of counts, or the same class names on its rows and columns."
                )
            )
        else:
            table = reading.table = self._table(source, choices.header, progress, self._irregular)
            if self.truth:
                truth = self.truth._source(Choices(), progress)
                joined = join(
                    table,
                    self.truth._table(truth, None, progress, self._irregular),
                    choices,
                    progress,
                )
                table = reading.table = joined.table
                reading.joined_on = joined.on
                predicted = (
                    choices.predicted
                    if choices.score or choices.predicted is not None
                    else joined.predicted
                )
                choices = replace(
                    choices, actual=joined.actual, predicted=predicted, join_on=joined.on
                )
                reading.left_out += filter(None, [joined.without_prediction])
            table = reading.table = with_score_lists_spread(table)
            cases = CaseReader(table, choices, reading, progress).read()
        progress.step(0.95)
        record = _record(reading, source, truth, choices)
        with suppress(OSError):
            record = replace(record, file_size=self.path.stat().st_size)
        dataset = Dataset(Path(record.file_name).stem, cases, record, reading.table)
        reading.project = edits.project_of(dataset, reading.positive)

    def _source(self, choices: Choices, progress: Progress) -> Source:
        key = choices.encoding, choices.sheet
        if key not in self._sources:
            if self.text is None:
                self._sources[key] = open_source(self.path, choices, self._workspace, progress)
            else:
                self._sources[key] = source_of_text(
                    self.text, self.path.name, self._workspace, progress
                )
        return self._sources[key]

    def _table(
        self, source: Source, header: bool | None, progress: Progress, tidy: bool
    ) -> DataTable:
        if isinstance(source.content, DataTable):
            return source.content
        key = id(source), header, tidy
        if key not in self._tables:
            self._tables[key] = table_of_grid(
                source.content, self._workspace, header, progress, tidy
            )
        return self._tables[key]


def _matrix_in(content: Grid | DataTable) -> FoundMatrix | None:
    if isinstance(content, Grid):
        return find_matrix(content)
    # JSON records and Parquet hold a matrix as a row a class.
    is_whole = content.rows <= sample_size(len(content.names))
    if is_whole and len(content.sample) <= len(content.names) + 1:
        return find_matrix(Grid.of_rows(lambda: iter([list(content.names), *content.sample])))
    return None


def _record(
    reading: Reading, source: Source, truth: Source | None, choices: Choices
) -> ImportRecord:
    names = reading.table.names if reading.table else ()
    return ImportRecord(
        file_name=file_name(source.name),
        sha256=source.sha256,
        rows_used=reading.rows_used,
        first_line=reading.table.first_line if reading.table else 1,
        encoding=source.encoding,
        sheet=source.sheet,
        roles={
            role: tuple(names[i] for i in places)
            for role, places in reading.roles.by_role().items()
        },
        left_out=tuple(reading.left_out),
        merges=reading.merges,
        notices=tuple(reading.notices),
        truth_file_name=file_name(truth.name) if truth else None,
        truth_sha256=truth.sha256 if truth else None,
        stacked_by=reading.stacked_by,
        choices=replace(choices, split_by=(), rivals=()).saved(),
        settled=reading.settled(choices).saved(),
        columns=len(names),
    )
