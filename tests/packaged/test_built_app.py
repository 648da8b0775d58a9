"""The built app, moved to an awkward folder, given an empty environment and real key events.

With FOURFOLD_ROOT set to a bare system (see docs/building.md) it is run inside that.
"""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import confusion_matrix

from benchmarks.screen import virtual_screen
from engine import __version__
from engine.export.formats.catalogue import FORMATS
from engine.present.palette import LIGHT
from tests.engine.importing.writers import TABLES
from tests.support import ROOT, calibrated, csv_of, four_counts, program

pytestmark = pytest.mark.packaged

BARE = os.environ.get("FOURFOLD_ROOT")
MAIN_WINDOW = ".* – Fourfold$"
SIGNATURES = {
    ".pdf": b"%PDF",
    ".html": b"<!DOC",
    ".docx": b"PK",
    ".xlsx": b"PK",
    ".pptx": b"PK",
}


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app") / "評価 ツール"
    shutil.copytree(ROOT / "dist" / "fourfold", folder, symlinks=True)
    return folder / "fourfold"


def isolated(*command, **environment):
    entering = [program("chroot"), BARE] if BARE else []
    settings = [f"{name}={value}" for name, value in environment.items()]
    return [*entering, "/usr/bin/env", "-i", *settings, *map(str, command)]


class Keyboard:
    def __init__(self, screen, folder):
        self.screen, self.folder = screen, folder

    def xdo(self, *arguments):
        command = [program("xdotool"), *arguments]
        environment = {"DISPLAY": self.screen.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(
            command, env=environment, capture_output=True, text=True
        ).stdout.strip()

    def expect(self, title):
        until(lambda: re.match(title, self.xdo("getwindowfocus", "getwindowname")))
        time.sleep(0.2)  # A window has the focus a moment before it takes keys.

    def enter(self, text):
        self.xdo("type", "--delay", "4", text)
        self.xdo("key", "Return")

    def open(self, name, is_confirmed=False):
        self.xdo("key", "ctrl+o")
        self.expect("Open")
        self.enter(str(self.folder / name))
        if is_confirmed:
            self.expect("Import")
            self.xdo("key", "Return")
        self.expect(name + MAIN_WINDOW)

    def export(self, name):
        path = self.folder / name
        self.xdo("key", "ctrl+e")
        self.expect("Export report")
        dialog = self.xdo("getwindowfocus")
        self.xdo("key", "Home", *["Down"] * list(FORMATS).index(path.suffix), "Return")
        until(lambda: self.xdo("getwindowfocus") != dialog)
        self.expect("Export report")
        self.enter(str(path))
        until(path.exists)
        self.expect(MAIN_WINDOW)
        return path.read_bytes()


@contextmanager
def running(app, folder, *arguments):
    """Under strace: when it ends, it must have opened no network socket."""
    trace = folder / "trace"
    tracing = [program("strace"), "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", trace]
    with virtual_screen(folder) as screen:
        keyboard, environment = (
            Keyboard(screen, folder),
            {"DISPLAY": screen.display, "HOME": folder},
        )
        manager = subprocess.Popen([program("openbox")], env=environment, stderr=subprocess.DEVNULL)
        until(lambda: keyboard.xdo("get_desktop"))
        # Or Qt may launch a session bus, which outlives it and keeps strace waiting.
        no_bus = {"DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        command = [*tracing, *isolated(app, *arguments, **environment, **no_bus)]
        process = subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, start_new_session=True
        )
        try:
            keyboard.expect(MAIN_WINDOW)
            screen.wait_for(LIGHT.mark, "plot")
            yield keyboard
            keyboard.xdo("key", "ctrl+q")
            errors = process.communicate(timeout=60)[1]
        finally:
            if process.poll() is None:
                os.killpg(process.pid, 9)
            manager.kill()
            manager.wait()
    assert process.returncode == 0, errors
    assert "Traceback" not in errors, errors
    assert set(re.findall(r"socket\((\w+)", trace.read_text(encoding="utf-8"))) == {"AF_UNIX"}
    assert not list(folder.glob(".local/share/fourfold/recovery/*"))


def test_counts_are_typed_and_every_report_format_is_exported(app, tmp_path):
    with running(app, tmp_path) as keyboard:
        keyboard.xdo("type", "1,200\t34\t56\t789\t")
        reports = {suffix: keyboard.export(f"r{suffix}") for suffix in FORMATS}
        keyboard.xdo("key", "ctrl+s")
        keyboard.expect("Save project")
        keyboard.enter(str(tmp_path / "kept"))
        keyboard.expect("kept.fourfold – Fourfold")
    assert four_counts(json.loads(reports[".json"])) == (1200, 34, 56, 789)
    assert b"95.5%" in reports[".md"]  # 1200 / 1256
    assert all(reports[suffix].startswith(start) for suffix, start in SIGNATURES.items())


def test_every_container_is_imported(app, tmp_path):
    names = ["excel.csv", "unicode.txt", "book.xlsx", "book.xls", "book.ods"]
    names += ["records.json", "lines.jsonl", "table.parquet"]
    with running(app, tmp_path) as keyboard:
        for found, name in enumerate(names, 1):
            rows = [
                ["実際", "予測"],
                *[["不良", "不良"]] * found,
                ["不良", "良品"],
                ["良品", "良品"],
            ]
            TABLES[name](tmp_path / name, rows)
            keyboard.open(name, is_confirmed=name == "excel.csv")  # Its encoding is a guess.
            assert four_counts(json.loads(keyboard.export(f"r{found}.json"))) == (found, 1, 0, 1)


def test_arrays_web_pages_and_the_files_of_statistics_packages_are_imported(app, tmp_path):
    frame = pd.DataFrame({"actual": [1, 1, 1, 0], "pred": [1, 1, 0, 0]})
    np.savez(tmp_path / "a.npz", **frame)
    frame.to_html(tmp_path / "a.html")
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    pyreadstat.write_dta(frame, tmp_path / "a.dta")
    pyreadstat.write_xport(frame, tmp_path / "a.xpt")
    with running(app, tmp_path) as keyboard:
        for ending in ("npz", "html", "sav", "dta", "xpt"):
            keyboard.open(f"a.{ending}")
            result = json.loads(keyboard.export(f"{ending}.json"))
            assert (result["import"]["file"], four_counts(result)) == (f"a.{ending}", (2, 1, 0, 1))


def test_a_file_given_as_an_argument_is_shown_with_its_curve(app, tmp_path):
    truth, scores = calibrated(np.random.default_rng(0), 2000)
    (file := tmp_path / "scores.csv").write_text(csv_of(actual=truth.astype(int), score=scores))
    tn, fp, fn, tp = confusion_matrix(truth, scores >= 0.5).ravel()
    with running(app, tmp_path, file) as keyboard:
        keyboard.expect(f"{file.name} – Fourfold")
        keyboard.screen.wait_for(LIGHT.main, "plot", at_least=100)
        assert four_counts(json.loads(keyboard.export("r.json"))) == (tp, fn, fp, tn)


def test_the_command_line_works_in_japanese_with_no_environment(app, tmp_path):
    (tmp_path / "検査 [1].csv").write_text(
        "実際,スコア\n不良,0.9\n良品,0.7\n良品,0.1\n", encoding="cp932"
    )
    outputs = [
        part
        for suffix in (*FORMATS, ".tiff", ".eps", ".svg")
        for part in ("-o", tmp_path / f"報告{suffix}")
    ]
    command = isolated(
        app, "evaluate", tmp_path / "検査 [1].csv", "--lang", "ja", "--interval", "exact", *outputs
    )
    assert "再現率" in subprocess.check_output(command, text=True)
    assert "再現率" in subprocess.check_output(
        [program("pdftotext"), tmp_path / "報告.pdf", "-"], text=True
    )
    assert (
        subprocess.check_output(isolated(app, "--version"), text=True)
        == f"Fourfold {__version__}\n"
    )


def test_the_app_carries_its_licences_its_manual_and_a_desktop_entry(app):
    licences = (app.parent / "THIRD-PARTY-LICENCES.txt").read_text(encoding="utf-8")
    for bundled in (
        "GNU LESSER",
        "duckdb",
        "typst",
        "IPA Font License",
        "DejaVu",
        "Phosphor",
        "SIL OPEN FONT",
        "Python 3",
        "Unicode, Inc.",
        "New Computer Modern",
        "Zstandard",
        "rustybuzz",
        "Mozilla Public License",
    ):
        assert bundled in licences
    assert (app.parent / "_internal" / "docs" / "ja" / "start.md").exists()
    assert "Exec=fourfold %f" in (app.parent / "fourfold.desktop").read_text(encoding="utf-8")
