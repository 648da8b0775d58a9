"""Opens a file once, and reads it as often as the user changes their choices."""

import sys
from contextlib import nullcontext, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

import duckdb

from engine.data.cases import Cases
from engine.data.dataset import Dataset
from engine.data.notices import NOTICES
from engine.data.record import ImportRecord
from engine.data.slices import Field, OneOf
from engine.data.table import DataTable, Irregular, sample_size
from engine.data.workspace import Workspace
from engine.importing.cases.count_rows import as_counted_cases, is_unfolded
from engine.importing.cases.join_keys import BY_ORDER, name_of_columns, name_of_ids, shared_columns
from engine.importing.cases.joining import join
from engine.importing.cases.reader import CaseReader
from engine.importing.cases.reshaping import reshaped
from engine.importing.choices import Choices, Question
from engine.importing.formats.area import CellRange
from engine.importing.formats.encodings import LEGACY, is_legacy
from engine.importing.formats.grid import Grid, table_of_grid
from engine.importing.formats.source import (
    SheetQuestion,
    Source,
    open_source,
    source_of_text,
    stored,
)
from engine.importing.matrices.cells import FoundMatrix
from engine.importing.matrices.finding import survey
from engine.importing.matrices.reader import read_matrix
from engine.importing.reading import Reading
from engine.importing.recording import record_of
from engine.importing.remarks import remark_on_sources, settle_hidden_rows, with_likely_cause
from engine.project import edits
from engine.project.edits.called import with_called
from engine.system.files import reading_problem
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

STANDARD_INPUT = Path("-")


class Importer:
    """`path` is a file; with `text` it is only the name to give what was pasted.

    `legacy` are the encodings to expect besides Unicode.
    """

    def __init__(
        self,
        path: Path,
        text: str | None = None,
        workspace: Workspace | None = None,
        legacy: tuple[str, ...] = LEGACY["en"],
    ) -> None:
        self.path, self.text, self.legacy = path, text, legacy
        self.truth: Importer | None = None
        self._workspace = workspace or Workspace()
        self._copy: Path | None = None  # Of a stream, which can be read only once.
        self._sources: dict[tuple[str | None, str | None], Source] = {}
        self._visible: dict[int, Source] = {}
        self._tables: dict[tuple[int, CellRange | None, bool | None, bool], DataTable] = {}
        self._irregular = False
        self._is_kept = False  # The rows come from a project, and any range is already taken.

    @classmethod
    def of_table(cls, table: DataTable, record: ImportRecord) -> "Importer":
        """Makes an importer for the rows kept in a project."""
        importer = cls(Path(record.file_name), workspace=table.workspace)
        source = Source(record.file_name, record.sha256, table, record.encoding, sheet=record.sheet)
        choices = Choices.restored(record.choices)
        importer._sources[choices.encoding, choices.sheet] = source
        importer._is_kept = True
        return importer

    def with_truth(self, path: Path | None) -> "Importer":
        twin = copy(self)
        twin.truth = None if path is None else Importer(path, None, self._workspace, self.legacy)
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
        if reading.error and reading.grid:
            reading.error = with_likely_cause(reading.error, reading.grid)
        return reading

    def _read(self, reading: Reading, progress: Progress) -> None:
        source = reading.source = self._shown(self._source(reading.choices, progress), reading)
        reading.sheets = source.sheets
        if isinstance(source.content, Grid):
            reading.grid = source.content
            reading.area = CellRange.named(reading.choices.range) if reading.choices.range else None
        elif reading.choices.range and not self._is_kept:
            raise Question(
                msg("This file has named columns, and no cells to take a range of."), "range"
            )
        choices, truth = reading.choices, None
        if found := self._matrix(source, reading):
            settle_hidden_rows(source, found.area, reading)
            cases = read_matrix(found, choices, reading)
        else:
            header = self._has_header(choices)
            table = reading.table = self._table(source, reading.area, header, progress)
            settle_hidden_rows(source, reading.area, reading, table.first_line - 1)
            if self.truth:
                truth = self.truth._shown(self.truth._source_like(source, progress), reading)
                settle_hidden_rows(truth, None, reading)
                known = self.truth._table(truth, None, None, progress, self._irregular)
                table, choices = _joined(table, known, reading, progress)
            table, choices = as_counted_cases(reshaped(table), choices, progress)
            reading.table, reading.is_unfolded = table, is_unfolded(table)
            cases = CaseReader(table, choices, reading, progress).read()
        cases = _as_called(cases, choices)
        progress.step(0.95)
        remark_on_sources(reading, [source, truth] if truth else [source])
        record = record_of(reading, source, truth, choices)
        with suppress(OSError):
            record = replace(record, file_size=self.path.stat().st_size)
        dataset = Dataset(Path(record.file_name).stem, cases, record, reading.table)
        reading.project = edits.project_of(dataset, reading.positive)
        if choices.only:
            model = tuple(OneOf(Field(name), (value,)) for name, value in choices.only.items())
            reading.project = edits.set_filter(reading.project, model)

    def _has_header(self, choices: Choices) -> bool | None:
        """A column that is chosen by a name, and not as #1 or #2, shows that there are names."""
        own = choices.predicted, choices.score, None if self.truth else choices.actual
        if choices.header is None and any(name and not name.startswith("#") for name in own):
            return True
        return choices.header

    def _matrix(self, source: Source, reading: Reading) -> FoundMatrix | None:
        """Returns None if the file holds cases."""
        choices, grid = reading.choices, reading.grid or _as_small_grid(source.content)
        names_columns = choices.actual or choices.predicted or choices.score or self.truth
        if choices.shape == "cases" or (names_columns and not (choices.shape or reading.area)):
            return None
        found = survey(grid, reading.area, choices.shape == "matrix") if grid else None
        if found and reading.grid:
            reading.grid, reading.blocks = found.grid, tuple(each.area for each in found.matrices)
        if found and found.problem:
            raise found.problem
        if found and found.chosen:
            reading.area = reading.area or found.chosen.area
            if choices.split_by or choices.rivals:
                raise InputError(
                    msg(
                        "This file is a finished matrix. Filters, groups and other models need one row for each case."
                    )
                )
            return found.chosen
        if choices.shape == "matrix":
            message = msg(
                "No matrix was found: it needs a square block of counts, or the same class names on its rows and columns."
            )
            raise Question(message, "range")
        return None

    def _source(self, choices: Choices, progress: Progress) -> Source:
        key = choices.encoding, choices.sheet
        if key in self._sources:
            return self._sources[key]
        if self.text is not None:
            source = source_of_text(self.text, self.path.name, self._workspace, progress)
        else:
            file = self._file(progress)
            source = open_source(file, choices, self.legacy, self._workspace, progress)
        name = "stdin" if self.path == STANDARD_INPUT else self.path.name
        return self._sources.setdefault(key, replace(source, name=name))

    def _shown(self, source: Source, reading: Reading) -> Source:
        """Returns the source without its hidden rows, if the user skips them."""
        grid = source.content
        if reading.choices.hidden != "skip" or not (isinstance(grid, Grid) and grid.hidden):
            return source
        if id(source) not in self._visible:
            self._visible[id(source)] = replace(source, content=grid.without_hidden_rows())
        return self._visible[id(source)]

    def _source_like(self, other: Source, progress: Progress) -> Source:
        """Two files in legacy encodings are in the same one."""
        source = self._source(Choices(), progress)
        if is_legacy(source.encoding) and is_legacy(other.encoding):
            return self._source(Choices(encoding=other.encoding), progress)
        return source

    def _file(self, progress: Progress) -> Path:
        if self._copy is None and (self.path == STANDARD_INPUT or self.path.is_fifo()):
            is_standard = self.path == STANDARD_INPUT
            with nullcontext(sys.stdin.buffer) if is_standard else self.path.open("rb") as stream:
                self._copy = stored(stream, self._workspace.new_file(".in"), progress)
        return self._copy or self.path

    def _table(
        self,
        source: Source,
        area: CellRange | None,
        header: bool | None,
        progress: Progress,
        tidy: bool = False,
    ) -> DataTable:
        if isinstance(source.content, DataTable):
            return source.content
        key = id(source), area, header, tidy or self._irregular
        if key not in self._tables:
            grid = source.content.within(area) if area else source.content
            self._tables[key] = table_of_grid(grid, self._workspace, header, progress, key[-1])
        return self._tables[key]


def _as_small_grid(content: Grid | DataTable) -> Grid | None:
    """JSON records and Parquet hold a matrix as a row for each class."""
    if isinstance(content, Grid):
        return content
    is_whole = content.rows <= sample_size(len(content.names))
    if is_whole and len(content.sample) <= len(content.names) + 1:
        return Grid.of_rows(lambda: iter([list(content.names), *content.sample]))
    return None


def _joined(
    table: DataTable, truth: DataTable, reading: Reading, progress: Progress
) -> tuple[DataTable, Choices]:
    choices = reading.choices
    reading.own_columns, reading.truth_columns = table.names, truth.names
    shared = [own for own, _ in shared_columns(table, truth)]
    reading.several_ids = name_of_columns(table, shared) if shared[1:] else None
    joined = join(table, truth, choices, progress)
    reading.table, reading.joined_on = joined.table, joined.on
    reading.lines_without_prediction = joined.lines_without_prediction
    on = name_of_ids(*joined.on)
    if on == BY_ORDER and choices.join_on is None:
        reading.ask("join_on", NOTICES["joined_by_order"])
    if not choices.score and choices.predicted is None:
        choices = replace(choices, predicted=joined.predicted)
    return joined.table, replace(choices, actual=joined.actual, join_on=on)


def _as_called(cases: Cases, choices: Choices) -> Cases:
    totals = {label: n for label, n in choices.called.items() if n is not None}
    if not totals:
        return cases
    calls = cases.models[0].predicted
    is_plain = cases.weights is None and cases.checks is None
    if calls is None or calls.min() < 0 or not (is_plain and totals.keys() <= set(cases.labels)):
        raise InputError(
            msg("The totals called in all do not fit this reading of the file. Remove them first.")
        )
    return with_called(cases, totals)
