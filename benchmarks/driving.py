"""Runs the real window from a script, for the benchmarks and the tests alike."""

import os
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from gui.window import MainWindow
from gui.work.recovery import RunFolder
from gui.worker import Lane


def open_window(home: Path) -> MainWindow:
    """With its settings and recovery files in `home`, away from the user's own."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    os.environ["XDG_CONFIG_HOME"] = os.environ["APPDATA"] = str(home)
    window = MainWindow()
    window.keep_work_in(RunFolder.create(home / "recovery"))
    window.resize(1280, 690)
    window.show()
    window.activateWindow()
    settle(window)
    return window


def turn() -> None:
    """One turn of the event loop."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def settle(window: MainWindow, seconds: float = 120) -> None:
    """Until no job is running or about to start."""
    deadline, quiet_turns = time.monotonic() + seconds, 0
    while quiet_turns < 3:
        turn()
        timers = (t for t in window.findChildren(QTimer) if t.parent() is not window.autosave)
        pauses = [t for t in timers if t.isActive() and t.isSingleShot() and t.interval() < 1000]
        busy = [lane.parent() for lane in window.findChildren(Lane) if lane.jobs]
        if pauses and not busy:  # Nothing is gained by sitting through it.
            first = min(pauses, key=QTimer.remainingTime)
            first.stop()
            first.timeout.emit()
        busy += [timer.parent() for timer in pauses]
        quiet_turns = 0 if busy or window.session.finished is None else quiet_turns + 1
        if time.monotonic() > deadline:
            raise TimeoutError(f"still busy: {busy or 'the studies never came'}")
        time.sleep(0.002)


def discard(window: MainWindow) -> None:
    """Close without the question about unsaved work."""
    window.session.mark_saved(window.session.work, None)
    window.close()
    window.deleteLater()
    turn()
