"""Puts small faults into the statistics and the studies, and counts those that the tests notice.

The faults are mutmut's. Its runner is not used, as it leaves out constants and whatever is under
`@lazy` or `@property`, which is most of a study.
"""

import argparse
import gc
import importlib
import multiprocessing
import os
import random
import resource
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import coverage
import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators
from scipy.stats import binomtest

assert sys.platform != "win32", "this needs fork"

T = TypeVar("T")
ROOT = Path(__file__).resolve().parent.parent
SOURCES = ["engine/stats", "engine/studies"]
# These put None for a value or drop an argument, which mostly just crashes, or repeat string.wrap.
LEFT_OUT = {"assignment", "argument.removal", "lambda", "string.lower", "string.upper"}
PYTEST = ["--tb=no", "--disable-warnings", "--assert=plain", "--disable-plugin-autoload"]
# The tests of importing are slow, and run the studies only in passing.
TESTS = ["tests/engine", "--ignore=tests/engine/importing"]
MEMORY = 6 << 30
ON_IMPORT = ""  # The name under which coverage keeps what ran before any test.


class Mutant(NamedTuple):
    path: Path
    lines: range
    statement_line: int
    module: cst.Module
    node: cst.CSTNode
    replacement: cst.CSTNode

    @property
    def source(self) -> str:
        changed = self.module.deep_replace(self.node, self.replacement)
        return str(self.module.code_for_node(changed))

    def __str__(self) -> str:
        pairs = zip(self.module.code.splitlines(), self.source.splitlines(), strict=False)
        old, new = next((pair for pair in pairs if pair[0] != pair[1]), ("(the last case)", ""))
        return f"{self.path}:{self.lines[0]}\n  - {old.strip()}\n  + {new.strip()}"


def mutants_of(path: Path) -> Iterator[Mutant]:
    wrapper = MetadataWrapper(cst.parse_module(path.read_text("utf-8")))
    module, places = wrapper.module, wrapper.resolve(PositionProvider)

    def walk(node: cst.CSTNode, statement_line: int) -> Iterator[Mutant]:
        lines = range(places[node].start.line, places[node].end.line + 1)
        if isinstance(node, cst.BaseStatement):
            statement_line = lines[0]
        for kind, name, operator in mutation_operators:
            if isinstance(node, kind) and name not in LEFT_OUT:
                for replacement in operator(node):
                    yield Mutant(path, lines, statement_line, module, node, replacement)
        for child in _worth_changing(node):
            yield from walk(child, statement_line)

    return walk(module, 1)


def _worth_changing(node: cst.CSTNode) -> list[cst.CSTNode]:
    """Not types, assertions, or the wording of a message."""
    match node:
        case cst.Annotation() | cst.Decorator() | cst.Assert() | cst.Subscript(cst.Name("Literal")):
            return []
        case cst.Call(cst.Name("msg")):
            return list(node.args[1:])
    return list(node.children)


class Survey:
    """A pytest plugin that notes how long each passing test takes, and which lines it runs."""

    def __init__(self, tests: list[str], paths: list[Path]) -> None:
        self.seconds: dict[str, float] = {}
        self._tracer = coverage.Coverage(data_file=None, include=[str(path) for path in paths])
        with self._tracer.collect():
            pytest.main([*PYTEST, "-qq", *tests], [self])
        data = self._tracer.get_data()
        self.lines = {path: data.contexts_by_lineno(str(path.resolve())) for path in paths}
        self.libraries = [
            name
            for name, module in sys.modules.copy().items()
            if "site-packages" in str(getattr(module, "__file__", ""))
        ]
        del self._tracer

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._tracer.switch_context(nodeid)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        start = time.process_time()
        result = yield
        self.seconds[item.nodeid] = time.process_time() - start
        return result

    def tests_of(self, mutant: Mutant) -> list[str]:
        """Quickest first, with a lead for those that run lines of the file which few others do."""
        lines = self.lines[mutant.path]
        bearing = dict.fromkeys(self.seconds, 0.01)
        for names in lines.values():
            for name in bearing.keys() & names:
                bearing[name] += 1 / len(names)
        tests = {name for line in mutant.lines for name in lines.get(line, [])}
        tests = tests or set(lines.get(mutant.statement_line, []))
        return sorted(
            (name for name in self.seconds if name in tests or ON_IMPORT in tests),
            key=lambda name: self.seconds[name] / bearing[name],
        )


class Trial:
    """A pytest plugin that runs the given tests in the given order."""

    def __init__(self, tests: list[str]) -> None:
        self.tests = tests

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in self.tests if name in by_name]

    def passes(self, seconds: int) -> bool:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        sys.dont_write_bytecode = True  # Two mutants of one second and one size would share it.
        sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
        files = sorted({name.partition("::")[0] for name in self.tests})
        return pytest.main([*PYTEST, "-x", *files], [self]) == pytest.ExitCode.OK


def forked(function: Callable[..., T], *arguments: Any) -> T:
    """The child has the libraries that this process has imported, and reads the engine afresh."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        return child.submit(function, *arguments).result()


def fate(mutant: Mutant, survey: Survey, patience: float) -> str:
    """Against as many of its tests as fit into `patience` seconds."""
    tried, seconds = list[str](), 0.0
    for name in survey.tests_of(mutant):
        if not tried or seconds + survey.seconds[name] <= patience:
            tried.append(name)
            seconds += survey.seconds[name]
    if not tried:
        return "not run"
    original = mutant.path.replace(mutant.path.with_suffix(".original"))
    mutant.path.write_text(mutant.source, "utf-8")
    try:
        return "survived" if forked(Trial(tried).passes, int(2 * seconds) + 8) else "killed"
    except BrokenProcessPool:
        return "timed out"
    finally:
        original.replace(mutant.path)


def warm_up(survey: Survey) -> None:
    for name in survey.libraries:
        with suppress(ImportError):
            importlib.import_module(name)
    gc.freeze()  # Or each child would copy all of this, by looking for garbage in it.


def measure(paths: list[Path], sample: int, seed: int, patience: float) -> None:
    survey = forked(Survey, TESTS, paths)
    warm_up(survey)
    if not forked(Trial(list(survey.seconds)[:1]).passes, 60):
        sys.exit("The tests fail without any mutant.")
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    random.Random(seed).shuffle(mutants)
    fates = Counter[str]()
    with suppress(KeyboardInterrupt):  # Those done so far are a random sample too.
        for mutant in mutants[:sample]:
            found = fate(mutant, survey, patience)
            fates[found] += 1
            if found != "killed":
                print(f"{found}: {mutant}", flush=True)
    caught = binomtest(fates["killed"] + fates["timed out"], fates.total())
    low, high = caught.proportion_ci(method="wilson")
    print(f"Of {len(mutants)} mutants, {caught.n} were tried: {dict(fates)}")
    print(f"Caught: {caught.statistic:.0%} (95% interval {low:.0%} to {high:.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", default=SOURCES, help="files or folders, from the project's root")
    add("--sample", type=int, default=300, help="how many mutants to try")
    add("--seed", type=int, default=2)
    add("--patience", type=float, default=4, help="seconds of tests for each mutant; inf is all")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # In a copy, the checkout is safe and the tests that read the shared folder skip themselves.
        copy = Path(folder, "fourfold")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "dist"))
        sys.path[0], tempfile.tempdir, sys.dont_write_bytecode = str(copy), folder, False
        with chdir(copy):
            named = map(Path, options.paths)
            paths = [p for each in named for p in (each.rglob("*.py") if each.is_dir() else [each])]
            measure(sorted(paths), options.sample, options.seed, options.patience)


if __name__ == "__main__":
    main()
