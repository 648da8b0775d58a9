"""Filters, groups and the search for weak slices: their time beside the import's, and false alarms."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np

from benchmarks.measuring import MILLION, Result, seconds
from engine.data.cases import Cases, Model
from engine.data.conditions import conditions_in, field_in, parse_condition, parse_field
from engine.data.dataset import Dataset
from engine.data.slices import as_options
from engine.data.table import table_of_arrays
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.studies.catalogue import STUDIES
from engine.studies.groups.grouping import group_by
from engine.studies.groups.slices.searching import find_slices
from engine.studies.groups.study import Groups
from engine.studies.study import Results
from engine.system.progress import Progress

ROWS = 10 * MILLION
SIMULATIONS = 1000

_FILTERS = {
    "values": ("line=1,3", "line=2"),
    "numbers": ("size>=55", "size<55"),
    "dates": ("time>=2026-07-01", "time:hour=20-8"),
}
_GROUPINGS = {
    "values": ("product", None),
    "numbers": ("size:quartile", "size:cuts:30,50,70"),
    "dates": ("time:week", "time:month"),
}


def log_file(folder: Path, rows: int) -> Path:
    """A year's log, with scores that nearly all differ. Line 2 sees less at night."""
    path = folder / f"log-{rows}.csv"
    if path.exists():
        return path
    noise = "(hash(range * 8 + {}) % 1000000007) / 1000000007".format
    query = f"""
        SELECT TIMESTAMP '2026-01-01' + to_seconds(range * 31536000 // {rows}) AS time,
            1 + floor(4 * {noise(0)})::INT AS line,
            CASE WHEN hour(time) BETWEEN 8 AND 19 THEN 'day' ELSE 'night' END AS shift,
            'P' || floor(20 * {noise(1)})::INT AS product,
            round(20 + 60 * {noise(2)}, 2) AS size,
            ({noise(3)} < 0.3)::INT AS actual,
            (CASE WHEN line = 2 AND shift = 'night' THEN 0.5 ELSE 1 END * actual
                + {noise(4)} + {noise(5)}) / 3 AS score
        FROM range({rows})"""
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.sql(query).write_csv(str(path))
    return path


def narrowing(folder: Path) -> Iterator[Result]:
    """Each starts from a fresh import, so that its column is new. All include the curves."""
    path, size = log_file(folder, ROWS), f"{ROWS / MILLION:g}M"

    def imported() -> tuple[Project, float]:
        found: list[Evaluation] = []

        def read() -> None:
            found.append(Evaluation(Importer(path).read(Choices()).result()).prepared())

        taken = seconds(read)
        return found[0].project, taken

    def against(what: str, work: Callable[[], object], base: float, most: float) -> Result:
        taken = seconds(work)
        detail = f"{taken:.2f} s against {base:.2f} s"
        return Result(f"{size} rows: {what} / import", taken / base, detail, at_most=most)

    imported()  # The libraries are loaded, and the file is in the cache.
    for name, work, steps in (("filter", _filter, _FILTERS), ("grouping", _group, _GROUPINGS)):
        for kind, (first, changed) in steps.items():
            project, base = imported()
            yield against(f"{name} by {kind}", partial(work, project, first), base, 1)
            if changed:
                yield against("a change to it", partial(work, project, changed), base, 0.333)
    project, base = imported()
    yield against("search for weak slices", partial(_search, project), base, 3)


def clean_slices(_: Path) -> Iterator[Result]:
    """Errors depend on the class alone, and the classes differ between the sites."""
    generator = np.random.default_rng(14)
    for size, classes, runs in ((600, 2, SIMULATIONS), (2000, 5, SIMULATIONS), (60_000, 2, 200)):
        site, line, shift = generator.integers(0, [[3], [6], [2]], (3, size))
        numbers = {"site": site, "line": line, "shift": shift, "kg": generator.normal(size=size)}
        table = table_of_arrays([(name, each, None) for name, each in numbers.items()], Progress())
        reported = 0
        for _run in range(runs):
            actual = np.where(
                generator.random(size) < 0.2 * site, 0, generator.integers(0, classes, size)
            )
            is_wrong = generator.random(size) < np.where(actual, 0.05, 0.25)
            model = Model("", ((actual + is_wrong) % classes).astype(np.int16))
            cases = Cases(tuple("abcde"[:classes]), actual.astype(np.int16), (model,))
            project = edits.project_of(
                Dataset("log", cases, table=table), 0 if classes == 2 else None
            )
            reported += bool(find_slices(Evaluation(project), {}, Progress()).slices)
        what = f"clean data with a slice: {size:,} cases, {classes} classes"
        yield Result(what, reported / runs, f"{runs} runs", at_most=0.05)


def _filter(project: Project, text: str) -> None:
    assert project.dataset
    conditions = conditions_in(project.dataset, [parse_condition(text)])
    Evaluation(edits.set_filter(project, conditions)).prepared()


def _group(project: Project, text: str) -> None:
    assert project.dataset
    grouped = group_by(project, field_in(project.dataset, parse_field(text)))
    Results(Evaluation(grouped), STUDIES)[Groups].prepare()


def _search(project: Project) -> None:
    [found] = find_slices(Evaluation(project), {}, Progress()).slices
    if as_options(found.conditions) != ["line=2", "shift=night"]:
        raise AssertionError("the planted slice was not found")
