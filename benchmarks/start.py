"""From launch to pixels on the screen, beside a minimal built app with an empty canvas."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import dev
from benchmarks.measuring import Result
from benchmarks.screen import Screen, virtual_screen
from engine.present.palette import LIGHT

# It keeps its font cache between starts, as Fourfold does.
_MINIMAL = f"""
import os
os.environ["MPLCONFIGDIR"] = os.environ["HOME"]
from PySide6.QtWidgets import QApplication
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
application = QApplication([])
canvas = FigureCanvasQTAgg(Figure(facecolor="{LIGHT.mark}"))
canvas.resize(1280, 720)
canvas.show()
application.exec()
"""


def _launch(program: Path, screen: Screen, home: Path) -> tuple[float, float]:
    """Seconds until the mark's colour is on the matrix, and on the plot."""
    start, times = time.perf_counter(), []
    environment = {"DISPLAY": screen.display, "HOME": str(home), "LANG": "C.UTF-8"}
    with subprocess.Popen([program], env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            for part in ("matrix", "plot"):
                screen.wait_for(
                    LIGHT.mark, part, at_least=3
                )  # The matrix has it only in four letters.
                times.append(time.perf_counter() - start)
        finally:
            process.terminate()
    while screen.count(LIGHT.mark, "matrix"):
        time.sleep(0.05)
    return times[0], times[1]


def start(folder: Path) -> Iterator[Result]:
    home = folder / "start"
    home.mkdir()
    (home / "minimal.py").write_text(_MINIMAL)
    subprocess.run(
        [sys.executable, dev.ROOT / "dev.py", "build", "--folder"], check=True, capture_output=True
    )
    build = [dev.environment(".venv-build"), Path("-mPyInstaller"), Path("minimal.py")]
    subprocess.run(build, cwd=home, check=True, capture_output=True)
    programs = dev.ROOT / "dist" / "fourfold" / "fourfold", home / "dist" / "minimal" / "minimal"
    with virtual_screen(home) as screen:
        rounds = [[t for p in programs for t in _launch(p, screen, home)] for _ in range(12)]
    metrics, plot, _, peer = map(statistics.median, zip(*rounds[1:], strict=True))
    for what, own, limit in (("metrics", metrics, 1.0), ("plot", plot, 1.5)):
        detail = f"{own:.2f} s against {peer:.2f} s"
        yield Result(f"start to {what} / minimal app", own / peer, detail, at_most=limit)
