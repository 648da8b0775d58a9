"""A seeded random walk through what a user can do."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QMenu,
    QPushButton,
    QWidget,
)

from benchmarks.driving import settle, turn
from engine.data.slices import ALL, Field, OneOf
from engine.export.formats.catalogue import FORMATS
from engine.importing.rivals import add_rival
from engine.present.charts.catalogue import CHARTS
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project, ReportKind
from engine.samples.catalogue import SAMPLES
from engine.stats.metrics.many_class import NO_ORDER
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import parse_target
from engine.studies.catalogue import TOPICS
from engine.studies.groups.grouping import group_by
from engine.studies.thresholds.targets import set_target
from engine.text import msg
from gui import preferences
from gui.command_table import PAGE_TITLES
from gui.dialogs import prompts
from gui.window import MainWindow

_COMMANDS = (
    *("undo", "undo", "redo", "swap", "transpose", "flip", "back", "adopt", "baseline", "reload"),
    *("undecided", "unfilter", "apply", "thresholds", "add_class", "own_predictions", "called"),
    *("one_threshold", "pool"),
)
_DIALOGS = (
    *("import_settings", "import_record", "classes", "axes", "filter", "goal", "about"),
    *("grey_zone", "group_thresholds", "costs", "check_paper", "export", "figure"),
)
_GROUPINGS = None, Field("site"), Field("day", "week"), Field("size", "quartile")
_TARGETS = "recall>=0.7", "accuracy>=0.5"


class Walk:
    def __init__(self, window: MainWindow, folder: Path, seed: int) -> None:
        self.window, self.session, self.folder = window, window.session, folder
        self.random = random.Random(seed)
        self.files = _write_files(folder)
        self._acts: dict[Callable[[], object], int] = {
            self._type: 20,
            self._command: 20,
            self._look: 15,
            self._use_page: 15,
            self._drag: 8,
            self._edit: 10,
            self._open: 6,
            self._cancel_import: 2,
            self._regroup: 6,
            self._prefer: 3,
            self._dialog: 2,
            self._export: 1,
            self._save_and_reopen: 2,
        }

    def run(self, steps: int) -> None:
        with self._answered():
            for act in self.random.choices(list(self._acts), list(self._acts.values()), k=steps):
                act()
                turn()
                # Mostly the next action comes while work is still running.
                if self.random.random() < 0.15:
                    settle(self.window)
                self._dismiss()
            settle(self.window)
            self._dismiss()

    def shown_and_computed(self) -> tuple[list[str], list[str]]:
        """The table of metrics, and what a fresh evaluation of the project gives."""
        settle(self.window)
        model, fresh = self.window.workbench.metrics.model, Evaluation(self.session.project)
        estimates = map(fresh.estimate, self.session.metrics_listed)
        figures = (msg("no order") if e.undefined is NO_ORDER else e.figure for e in estimates)
        return (
            [model.row(place).value.lstrip("≈") for place in range(model.rowCount())],
            ["–" if model.is_blank else self.session.words(each) for each in figures],
        )

    @contextmanager
    def _answered(self) -> Iterator[None]:
        with patch.multiple(
            prompts,
            choose=lambda *_: 1,
            file_to_open=lambda *_: self.random.choice(self.files),
            folder_to_open=lambda *_: self.folder,
            files_to_open=lambda *_: self.random.sample(self.files, 2),
            ask_which=lambda *given: self.random.choice([*given[-1], None]),
            file_to_write=lambda *given: self.folder / f"out{Path(given[3]).suffix}",
        ):
            yield

    def _dismiss(self) -> None:
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                self.random.choice([dialog.accept, dialog.reject])()
                dialog.reject()

    def _type(self) -> None:
        matrix = self.window.workbench.matrix
        if self.session.evaluation.positive is None:
            size = self.session.evaluation.matrix.size
            cell = self.random.randrange(size), self.random.randrange(size)
            self.session.request(lambda d: edits.set_count(d, *cell, self.random.randrange(99)))
            return
        field = self.random.choice(self.random.choice(matrix.two_by_two.tiles)).field
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, self.random.choice(["0", "0", "7", "1,234", "-1", "x", "2.5"]))
        last = self.random.choice([Qt.Key.Key_Return, Qt.Key.Key_Up, Qt.Key.Key_Escape])
        if field.isVisible():  # Typing ends an estimate, which may bring back a larger grid.
            QTest.keyClick(field, last)

    def _command(self) -> None:
        name = self.random.choice(_COMMANDS)
        has_enough = name == "baseline" and len(self.session.project.pins) > 2
        self.window.commands["remove_baseline" if has_enough else name].trigger()

    def _look(self) -> None:
        choices: dict[str, list[Any]] = {
            "chart": list(CHARTS),
            "page": ["tradeoff", "tradeoff", *filter(self.session.has_page, PAGE_TITLES)],
            "classes_view": ["heat_map", "class_curves", "table", "confusions"],
            "picture": ["dots", "spread"],
            "compare_view": [
                "ranking",
                "two_models",
                "by_class",
                "over_time",
                "case_by_case",
                "baseline_plot",
            ],
            "plan_view": ["in_use", "after_test", "sizes"],
            "locks_totals": [False, True],
            "metric": [metric.id for metric in self.session.evaluation.metrics],
        }
        name = self.random.choice(list(choices))
        self.session.look_at(**{name: self.random.choice(choices[name])})

    def _use_page(self) -> None:
        """Any control that the page in view shows."""
        uses: list[Callable[[], object]] = []
        for control in self.window.workbench.book.findChildren(QWidget):
            if not (control.isVisible() and control.isEnabled()):
                continue
            if isinstance(control, QPushButton) and (menu := control.menu()):
                uses.append(partial(self._use_menu, menu))
            elif isinstance(control, QAbstractButton):
                uses.append(control.click)
            elif isinstance(control, QAbstractItemView):
                place = QPoint(self.random.randrange(300), self.random.randrange(100))
                button = Qt.MouseButton.LeftButton
                uses.append(partial(QTest.mouseClick, control.viewport(), button, pos=place))
        if uses:
            self.random.choice(uses)()

    def _use_menu(self, menu: QMenu) -> None:
        menu.aboutToShow.emit()
        if actions := [each for each in menu.actions() if each.isEnabled()]:
            self.random.choice(actions).trigger()

    def _drag(self) -> None:
        canvas = self.window.workbench.book.tradeoff.plot.canvas
        if canvas and canvas.isVisible():
            places = [
                QPoint(
                    self.random.randrange(canvas.width()), self.random.randrange(canvas.height())
                )
                for _ in range(3)
            ]
            QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=places[0])
            QTest.mouseMove(canvas, places[1])
            QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=places[2])
            if self.random.random() < 0.2:
                canvas.zoom(self.random.choice([1, -1]))

    def _edit(self) -> None:
        project = self.session.project
        first, second = self.random.sample(range(len(project.classes.items)), 2)
        goal = self.random.choice(
            [Goal(Aim.F1), Goal(Aim.COST), Goal(Aim.MIN_PRECISION, 0.99, True)]
        )
        changes: list[Any] = [
            partial(edits.set_positive, positive=first),
            partial(edits.merge_classes, indices=[first, second]),
            partial(edits.remove_classes, indices=[first]),
            partial(edits.move_class, index=first, place=second),
            partial(edits.add_class, stem="new"),
            partial(
                edits.rename_class, index=first, name=self.random.choice(["<b>x</b>", "$1_$2"])
            ),
            partial(edits.reach_goal, goal=goal),
            edits.order_by_confusion,
            partial(edits.set_one_called, index=first, total=self.random.choice([0.5, 5000.0])),
            partial(_weighted, seed=first),
            partial(edits.set_grey_zone, low=0.2, high=0.6),
            partial(set_target, target=parse_target(self.random.choice(_TARGETS))),
        ]
        self.session.request(self.random.choice(changes))

    def _open(self) -> None:
        if self.random.random() < 0.3:
            self.window.opener.open_sample(self.random.choice(list(SAMPLES)))
        else:
            opener = self.window.opener
            self.random.choice([opener.open, opener.open, opener.updates.add])(
                self.random.choice(self.files)
            )
            settle(self.window)

    def _cancel_import(self) -> None:
        self.window.opener.open(self.random.choice(self.files))
        self.window.opener.lane.cancel()

    def _regroup(self) -> None:
        project = self.session.project
        if project.dataset:
            changes: list[Any] = [
                partial(group_by, field=self.random.choice(_GROUPINGS)),
                partial(add_rival, column="old"),
                partial(
                    edits.set_filter,
                    conditions=self.random.choice([ALL, (OneOf(Field("site"), ("east",)),)]),
                ),
                partial(
                    edits.show_model, name=self.random.choice(project.dataset.cases.model_names)
                ),
                partial(edits.show_dataset, name=self.random.choice(project.datasets).name),
                edits.remove_dataset,
            ]
            self.session.request(self.random.choice(changes))

    def _prefer(self) -> None:
        name = self.random.choice(["language", *preferences.OPTIONS])
        self.session.prefer(**{name: self.random.choice(list(preferences.OPTIONS[name]))})

    def _dialog(self) -> None:
        self.window.commands[self.random.choice(_DIALOGS)].trigger()
        settle(self.window)

    def _export(self) -> None:
        suffix = self.random.choice(list(FORMATS))
        sections = tuple(self.random.sample(list(TOPICS), 5))
        self.session.edit(lambda d: replace(d, report=replace(d.report, sections=sections)))
        self.window.saver.export_report(
            self.window, suffix, self.random.choice(get_args(ReportKind))
        )

    def _save_and_reopen(self) -> None:
        self.window.commands["keep_columns"].trigger()
        self.window.saver.save()
        settle(self.window)
        self.window.opener.open(self.folder / "out.fourfold")
        settle(self.window)


def _weighted(project: Project, seed: int) -> Project:
    generator = np.random.default_rng(seed)
    datasets = (
        replace(each, cases=each.cases.with_weights(generator.lognormal(0, 1, each.cases.entries)))
        for each in project.datasets
    )
    return replace(project.as_measured(), datasets=tuple(datasets))


def _write_files(folder: Path) -> list[Path]:
    generator = np.random.default_rng(0)
    truth, noise = generator.integers(0, 4, 300), generator.random((300, 4))
    scores = (noise + 0.6 * np.eye(4)[truth]).round(2)
    rows = list(zip(truth, scores, generator.choice(["east", "west"], 300), strict=True))
    texts = {
        "scores.csv": "site,day,size,actual,score,old\n"
        + "".join(
            f"{site},2026-10-{1 + i % 28},{i},{int(y == 0)},{s[0] * 9 - 4:.1f},{s[1] / 2}\n"
            for i, (y, s, site) in enumerate(rows)
        ),
        "eyes.csv": "patient,actual,predicted\n"
        + "".join(f"{i // 2},{i % 3 % 2},{(0, 1, 1, 0, 'unsure')[i % 5]}\n" for i in range(60)),
        "classes.csv": "site,old,actual,p_0,p_1,p_2,p_3\n"
        + "".join(f"{site},{y % 3},{y},{','.join(map(str, s / 2))}\n" for y, s, site in rows),
        "one class.csv": "actual,predicted,score\n1,1,0.9\n1,0,0.2\n",
        "bare.txt": "5 1\n2 9\n",
        "broken.csv": "",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def widget_count() -> int:
    turn()
    return len(QApplication.allWidgets())
