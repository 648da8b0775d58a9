"""The real window on an X screen: a keystroke, a drag, stalls, and a long random walk."""

import ctypes
import gc
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.driving import discard, open_window, settle, turn
from benchmarks.measuring import MILLION, Result, data_file, medians
from benchmarks.walk import Walk, widget_count
from engine.data.matrix import Matrix
from engine.export.formats.catalogue import FORMATS
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.samples.catalogue import sample_project
from gui import application
from gui.dialogs import prompts
from gui.plots.canvas import Canvas
from gui.preferences import Preferences
from gui.window import MainWindow
from gui.work.history import Work
from gui.worker import Lane

_ALONG_THE_TOP = [QPoint(x, 20) for x in range(200, 430, 25)]  # Each is nearest another point.


def new_window(folder: Path, name: str) -> MainWindow:
    if QApplication.instance() is None:
        application.prepare(QApplication([]))
    return open_window(folder / name)


def _canvas(window: MainWindow) -> Canvas:
    canvas = window.workbench.book.tradeoff.plot.canvas
    assert canvas
    return canvas


def _redraw(window: MainWindow) -> Callable[[], None]:
    """A plain one: the layout is not worked out again, which would double its time."""
    canvas = _canvas(window)

    def redraw() -> None:
        engine = canvas.figure.get_layout_engine()
        canvas.figure.set_layout_engine("none")
        canvas.draw()
        canvas.figure.set_layout_engine(engine)
        turn()

    return redraw


def keystroke(folder: Path) -> Iterator[Result]:
    window = new_window(folder, "keystroke")
    field = window.workbench.matrix.two_by_two.tiles[0][0].field
    field.setFocus()
    field.end(False)
    keys = itertools.cycle([Qt.Key.Key_5, Qt.Key.Key_Backspace])

    def press() -> None:
        focused = QApplication.focusWidget()
        assert focused
        QTest.keyClick(focused, next(keys))
        turn()

    yield _against_redraw("keystroke", press, window)
    counts = np.random.default_rng(0).poisson(3, (10, 10)) + 80 * np.eye(10, dtype=int)
    window.session.start_over(Work(Project.of_matrix(Matrix.of(tuple("abcdefghij"), counts), None)))
    settle(window)
    grid = window.workbench.matrix.class_grid
    assert grid
    grid.table.setFocus()
    grid.table.go_to((0, 0))
    QTest.keyClick(grid.table, Qt.Key.Key_8)
    yield _against_redraw("keystroke among ten classes", press, window)
    discard(window)


def _against_redraw(what: str, act: Callable[[], None], window: MainWindow) -> Result:
    acting, redrawing = medians(act, _redraw(window), repeats=300)
    detail = f"{acting * 1000:.1f} ms against {redrawing * 1000:.1f} ms"
    return Result(
        f"{what} to painted window / full redraw", acting / redrawing, detail, at_most=0.35
    )


def drag_step(folder: Path) -> Iterator[Result]:
    """Each step changes the counts."""
    window = new_window(folder, "drag step")
    canvas, button = _canvas(window), Qt.MouseButton.LeftButton
    places = itertools.cycle(_ALONG_THE_TOP)

    def step() -> None:
        before = window.session.evaluation.counts
        QTest.mouseMove(canvas, next(places))
        turn()
        assert window.session.evaluation.counts != before

    for what, sample in (("counts", "spam"), ("scores", "scored")):
        window.session.start_over(Work(sample_project(sample, window.session.words)))
        settle(window)
        QTest.mousePress(canvas, button, pos=next(places))
        yield _against_redraw(f"drag step on {what}", step, window)
        QTest.mouseRelease(canvas, button)
    discard(window)


def drag(folder: Path) -> Iterator[Result]:
    window = new_window(folder, "drag")
    canvas, button = _canvas(window), Qt.MouseButton.LeftButton
    places = itertools.cycle(_ALONG_THE_TOP)

    def step() -> None:
        QTest.mouseMove(canvas, next(places))
        turn()

    works = []
    for rows in (1000, 10 * MILLION):
        window.opener.open(data_file(folder, rows))
        settle(window)
        works.append(window.session.work)

    def one_drag(work: Work) -> float:
        window.session.start_over(work)
        settle(window)
        QTest.mousePress(canvas, button, pos=next(places))
        [median] = medians(step, repeats=50)
        QTest.mouseRelease(canvas, button)
        assert window.session.evaluation.threshold != Evaluation(work.project).threshold
        return median

    rounds = [list(map(one_drag, works)) for _ in range(5)]
    few, many = map(statistics.median, zip(*rounds, strict=True))
    detail = f"{many * 1000:.1f} ms against {few * 1000:.1f} ms"
    yield Result("drag step on 10M rows / on 1,000", many / few, detail, at_most=1.5)
    discard(window)


def longest_stall(window: MainWindow, start: Callable[[], object], quiet: float = 0.6) -> float:
    """The longest gap between ticks of a 1 ms timer, until all that follows has been shown."""
    loop, timer, lanes = QEventLoop(), QTimer(interval=1), window.findChildren(Lane)
    ticks = [time.perf_counter()]
    busy_at = ticks[0]

    def tick() -> None:
        nonlocal busy_at
        ticks.append(time.perf_counter())
        if any(lane.jobs for lane in lanes):
            busy_at = ticks[-1]
        elif ticks[-1] - busy_at > quiet:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, start)
    loop.exec()
    return max(later - earlier for earlier, later in itertools.pairwise(ticks))


def stalls(folder: Path) -> Iterator[Result]:
    window, path = new_window(folder, "stalls"), data_file(folder, 10 * MILLION)
    found = {"importing 10M rows": longest_stall(window, partial(window.opener.open, path))}
    for suffix in (".pdf", ".html", ".docx", ".xlsx"):
        with patch.object(prompts, "file_to_write", return_value=folder / f"report{suffix}"):
            export = partial(window.saver.export_report, window, suffix)
            found[f"exporting them as {suffix[1:]}"] = longest_stall(window, export)
    [redraw] = medians(_redraw(window), repeats=50)
    for what, stall in found.items():
        detail = f"{stall * 1000:.0f} ms against {redraw * 1000:.0f} ms"
        yield Result(f"longest stall {what} / full redraw", stall / redraw, detail, at_most=3)
    discard(window)


def endurance(folder: Path) -> Iterator[Result]:
    errors: list[BaseException] = []

    def note(kind: object, error: BaseException, trace: object) -> None:
        errors.append(error)
        sys.__excepthook__(type(error), error, error.__traceback__)

    sys.excepthook = note
    window = new_window(folder, "endurance")
    walk = Walk(window, folder, seed=7)

    def at_rest() -> tuple[int, int, int]:
        """Widgets, objects and megabytes in a new window's state."""
        session = window.session
        session.mark_saved(session.work, None)
        window.opener.start_blank()
        session.look_at(chart="tradeoff", page="tradeoff")
        for language in ("en", "ja", "en"):
            session.prefer(**vars(Preferences(language)))
            settle(window)
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)  # Memory that is free, but not yet handed back.
        return widget_count(), len(gc.get_objects()), psutil.Process().memory_info().rss >> 20

    # A library that is loaded on its first use would pass for a leak.
    for suffix in FORMATS:
        with patch.object(prompts, "file_to_write", return_value=folder / f"first{suffix}"):
            window.saver.export_report(window, suffix)
    states, differences = [], 0
    for _ in range(5):
        walk.run(1000)
        shown, computed = walk.shown_and_computed()
        differences += shown != computed
        states.append(at_rest())
    widgets, objects, memory = zip(*states, strict=True)
    yield Result("5,000 actions: errors", len(errors), at_most=0)
    yield Result("5,000 actions: the table differs from the engine", differences, at_most=0)
    yield Result("widgets gained after the first 1,000", widgets[-1] - widgets[0], at_most=0)
    for what, sizes in (("Python objects", objects), ("megabytes", memory)):
        growth = sizes[-1] / sizes[0]
        yield Result(f"{what} after 5,000 / after 1,000", growth, str(sizes), at_most=1.2)
    discard(window)
