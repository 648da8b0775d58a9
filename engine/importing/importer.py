"""Opens a file once, and reads it as often as the user changes their choices."""

import sys
from collections import Counter
from collections.abc import Sequence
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
from engine.importing.cases.hidden_labels import with_labels_brought_out
from engine.importing.cases.join_keys import BY_ORDER, name_of_columns, name_of_ids, shared_columns
from engine.importing.cases.joining import join
from engine.importing.cases.label_sets import as_long_table, has_label_pairs
from engine.importing.cases.missing_codes import with_codes_blanked
from engine.importing.cases.raters import with_raters
from engine.importing.cases.reader import CaseReader
from engine.importing.cases.reshaping import reshaped
from engine.importing.cases.stacked_matrices import with_matrices_unfolded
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
from engine.importing.rivals import add_rival
from engine.importing.several_files import (
    about_file,
    combined_hash,
    holds_only,
    named_files,
    refuse_repeats,
    stacked,
)
from engine.project import edits
from engine.project.edits.called import with_called
from engine.system.files import DataFile, data_files_in, reading_problem
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import CORRUPT, EMPTY, NO_ROWS, InputError
from engine.text.messages import quoted

STANDARD_INPUT = Path("-")


class Importer:
    """`path` is a file or a folder; with `text` it is only the name to give what was pasted.

    With `files`, only those of the folder are read. `legacy` are the encodings to expect besides Unicode.
    """

    def __init__(
        self,
        path: Path,
        text: str | None = None,
        workspace: Workspace | None = None,
        legacy: tuple[str, ...] = LEGACY["en"],
        files: Sequence[Path] = (),
    ) -> None:
        self.path, self.text, self.legacy, self.files = path, text, legacy, tuple(files)
        self._parts: dict[Path, Importer] = {}
        self.truth: Importer | None = None
        self._workspace = workspace or Workspace()
        self._copy: Path | None = None  # Of a stream, which can be read only once.
        self._sources: dict[object, Source] = {}
        self._visible: dict[int, Source] = {}
        self._tables: dict[tuple[int, CellRange | None, bool | None, bool], DataTable] = {}
        self._read_files: tuple[Path, ...] = ()
        self._irregular = False
        self._is_kept = False  # The rows come from a project, and any range is already taken.

    @classmethod
    def of_table(cls, table: DataTable, record: ImportRecord) -> "Importer":
        """Makes an importer for the rows kept in a project."""
        importer = cls(Path(record.file_name), workspace=table.workspace)
        source = Source(record.file_name, record.sha256, table, record.encoding, sheet=record.sheet)
        choices = Choices.restored(record.choices)
        source = replace(source, parts=record.parts, is_folder=record.is_folder)
        importer._sources[choices.encoding, choices.sheet] = source
        importer._is_kept = True
        return importer

    @classmethod
    def of_paths(cls, paths: Sequence[Path], legacy: tuple[str, ...] = LEGACY["en"]) -> "Importer":
        """Takes a file, a folder, or several of either."""
        if len(paths) == 1:
            return cls(paths[0], legacy=legacy)
        files = [
            file for path in paths for file in (data_files_in(path) if path.is_dir() else [path])
        ]
        return cls(paths[0].absolute().parent, legacy=legacy, files=files)

    @property
    def is_several(self) -> bool:
        return self.text is None and not self._is_kept and bool(self.files or self.path.is_dir())

    @property
    def paths(self) -> tuple[Path, ...]:
        """Returns the data files that were last read, and then any truth file."""
        own = self._read_files if self.is_several else () if self.text else (self.path,)
        return *own, *([self.truth.path] if own and self.truth else [])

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
                reading.error = InputError(CORRUPT)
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
        if self.is_several:
            source = reading.source = self._stack(reading, progress)
        else:
            source = reading.source = self._shown(self._source(reading.choices, progress), reading)
        reading.sheets = source.sheets
        if isinstance(source.content, Grid):
            reading.grid = source.content
            reading.area = CellRange.named(reading.choices.range) if reading.choices.range else None
        elif reading.choices.range and not (self._is_kept or source.parts):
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
                known = with_labels_brought_out(known, choices, is_truth=True)
                table, choices = _joined(table, known, reading, progress)
            table, choices = _with_several_labels(table, choices, reading, progress)
            table = with_matrices_unfolded(table, choices, reading, progress)
            table = with_labels_brought_out(reshaped(table), choices)
            table, choices = as_counted_cases(table, choices, progress)
            table = table if is_unfolded(table) else with_codes_blanked(table, choices)
            reading.table, reading.is_unfolded = (
                table,
                is_unfolded(table) or bool(choices.multi_label),
            )
            choices = with_raters(table, choices)
            cases = CaseReader(table, choices, reading, progress).read()
            if choices.multi_label:  # The long table's own columns are no news to the user.
                reading.notices, reading.merges = list(table.notices), ()
        cases = _as_called(cases, choices)
        progress.step(0.95)
        remark_on_sources(reading, [source, truth] if truth else [source])
        record = record_of(reading, source, truth, choices)
        with suppress(OSError):
            record = replace(record, file_size=self.path.stat().st_size)
        name = record.file_name if source.parts else Path(record.file_name).stem
        dataset = Dataset(name, cases, record, reading.table)
        reading.project = edits.project_of(dataset, reading.positive)
        for rater in choices.rivals if any(choices.raters) else ():
            reading.project = add_rival(reading.project, rater, progress)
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
        names_columns = (
            any(choices.raters)
            or choices.multi_label
            or choices.actual
            or choices.predicted
            or choices.score
            or self.truth
        )
        if (
            choices.shape == "cases"
            or source.parts
            or (names_columns and not (choices.shape or reading.area))
        ):
            return None
        found = survey(grid, reading.area, choices.shape == "matrix") if grid else None
        if grid and found and choices.rows and not (found.matrices or choices.shape):
            surely = survey(grid, reading.area, True)  # Only a matrix has rows to name.
            found = surely if surely.chosen and not surely.chosen.problem else found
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
            source = source_of_text(
                self.text, self.path.name, choices.sheet, self._workspace, progress
            )
        else:
            file = self._file(progress)
            source = open_source(file, choices, self.legacy, self._workspace, progress)
        name = "stdin" if self.path == STANDARD_INPUT else self.path.name
        return self._sources.setdefault(key, replace(source, name=name))

    def _stack(self, reading: Reading, progress: Progress) -> Source:
        choices, files = reading.choices, named_files(self.path, self.files)
        usual = Counter(path.suffix.lower() for path in files.values()).most_common(1)[0][0]
        sources, tables, empty, foreign = {}, {}, [], []
        for name, path in files.items():
            if name in choices.skip:
                continue
            progress.step()
            try:
                sources[name], tables[name] = self._part(path, reading, progress)
            except InputError as error:
                if error.message in (EMPTY, NO_ROWS):
                    empty.append(name)
                    continue
                if self.files or path.suffix.lower() == usual:
                    raise about_file(name, error) from None
            # A report or a note may have been saved among the logs.
            if not self.files and path.suffix.lower() != usual:
                foreign.append(name)
        own = {frozenset(table.names) for name, table in tables.items() if name not in foreign}
        foreign = [n for n in foreign if n not in tables or frozenset(tables[n].names) not in own]
        tables = {name: table for name, table in tables.items() if name not in foreign}
        if not tables:
            raise InputError(NO_ROWS)
        skipped = [name for name in files if name in choices.skip] + foreign
        for notice, names in (("files_skipped", skipped), ("files_empty", empty)):
            reading.notices += [NOTICES[notice].fill(n=len(names), names=quoted(names))] * bool(
                names
            )
        self._read_files, key = tuple(files[name] for name in tables), tuple(tables.values())
        parts = tuple(
            DataFile(name, sources[name].sha256, files[name].stat().st_size) for name in tables
        )
        if key not in self._sources:
            first, is_folder = sources[parts[0].name], holds_only(self.path, self.files)
            self._sources[key] = Source(
                self.path.absolute().name if is_folder else f"{parts[0].name} – {parts[-1].name}",
                combined_hash([part.sha256 for part in parts]),
                stacked(tables, self._workspace, progress),
                next(
                    (s.encoding for s in sources.values() if is_legacy(s.encoding)), first.encoding
                ),
                parts=parts,
                is_folder=is_folder,
            )
        source = self._sources[key]
        if not choices.keep_repeats:
            assert isinstance(source.content, DataTable)
            refuse_repeats(source.content, parts, progress)
        return source

    def _part(self, path: Path, reading: Reading, progress: Progress) -> tuple[Source, DataTable]:
        if path not in self._parts:
            self._parts[path] = Importer(path, None, self._workspace, self.legacy)
        part, choices = self._parts[path], reading.choices
        source = part._shown(part._source(choices, progress), reading)
        area = CellRange.named(choices.range) if choices.range else None
        table = part._table(source, area, self._has_header(choices), progress, self._irregular)
        settle_hidden_rows(source, area, reading, table.first_line - 1)
        return source, table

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


def _with_several_labels(
    table: DataTable, choices: Choices, reading: Reading, progress: Progress
) -> tuple[DataTable, Choices]:
    if choices.multi_label:
        reading.table = table
        return as_long_table(table, choices, progress)
    if choices.multi_label is None and not choices.actual and has_label_pairs(table):
        message = msg(
            "Each label has columns of its own, and a case may have several labels. Say whether to judge all the labels, or choose the column of one."
        )
        raise Question(message, "multi_label")
    return table, choices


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
