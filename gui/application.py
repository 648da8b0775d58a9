"""Starts the window."""

import gc
import logging
import os
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import RESOURCES, __version__
from engine.system import scratch
from engine.text import msg
from engine.text.errors import InputError
from gui import theme
from gui.desktop import qt_settings
from gui.dialogs import prompts
from gui.widgets.focus_ring import follow_focus
from gui.window import MainWindow
from gui.work.recovery import RunFolder

_FIRST_PLOT_MS = 200  # Time enough for it to be under way, so that the disk's work comes after it.
_FIRST_COLLECTION_MS = 3000  # The start makes many objects, and next to no garbage.


def prepare(application: QApplication) -> None:
    application.setOrganizationName("fourfold")
    application.setApplicationName("fourfold")
    application.setApplicationDisplayName("Fourfold")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("fourfold")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon" / "fourfold.png")))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    theme.install_fonts()
    application.focusChanged.connect(follow_focus)
    # The window waits this long for the GIL each time it needs it back from a worker.
    sys.setswitchinterval(0.0005)
    _collect_garbage_here(application)


def start(application: QApplication, path: Path | None) -> MainWindow:
    prepare(application)
    window = MainWindow()
    sys.excepthook = lambda kind, error, trace: report_error(window, error)
    if sys.platform == "darwin":
        application.installEventFilter(_FileOpening(window))
    window.show()
    QTimer.singleShot(0 if path else _FIRST_PLOT_MS, window, partial(_begin, window, path))
    return window


def _begin(window: MainWindow, path: Path | None) -> None:
    location = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    home = Path(location) / "fourfold"
    scratch.sweep()  # What the command line left.
    folder = _run_folder(home)
    if folder and folder.path.is_relative_to(home):
        # Copies of large files belong on the disk, and the temporary folder may be in memory.
        tempfile.tempdir = str(home / "recovery")
        scratch.sweep()
        with suppress(OSError):
            home.chmod(0o700)  # An error in the log may quote the user's data.
        log = logging.FileHandler(home / "errors.log", encoding="utf-8", delay=True)
        logging.basicConfig(
            handlers=[log], format="%(asctime)s %(message)s", level=logging.ERROR, force=True
        )
    if folder:
        window.keep_work_in(folder)
    scratch.clear_on_signals(window.autosave.flush if window.autosave else lambda: None)
    window.begin(path)


def _run_folder(home: Path) -> RunFolder | None:
    """A home folder that is full or cannot be written must not stop the program."""
    with suppress(OSError):
        return RunFolder.create(home / "recovery")
    with suppress(OSError):
        return RunFolder.create(Path(tempfile.mkdtemp(prefix="fourfold-")))
    return None


def run(path: Path | None) -> int:
    os.environ.update(qt_settings(os.environ))
    # With the arguments: macOS also sends them as events, and Qt drops those that it knows.
    application = QApplication(sys.argv)
    window = start(application, path)
    status = application.exec()
    window.deleteLater()
    return status


def report_error(window: MainWindow, error: BaseException) -> None:
    if isinstance(error, InputError):
        window.session.refused.emit(error.message)
        return
    if isinstance(error, KeyboardInterrupt):
        window.close()
        return
    details = "".join(traceback.format_exception(error))
    logging.error("Fourfold %s\n%s", __version__, details)
    print(details, file=sys.stderr)
    # One at a time: an error in painting would otherwise fill the screen with them.
    if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
        text = msg(
            "Something went wrong, but your work is still here. The details have been logged."
        )
        prompts.tell(window, window.session.words, text, details)


def _collect_garbage_here(application: QApplication) -> None:
    """A collection that happened to start on a worker could destroy a widget there."""

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), (700, 10, 10), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    gc.disable()
    timer = QTimer(application, interval=200)
    timer.timeout.connect(collect)
    QTimer.singleShot(_FIRST_COLLECTION_MS, timer, timer.start)


class _FileOpening(QObject):
    """macOS hands over a double-clicked file as an event."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.opener.open(Path(event.file()))
            return True
        return False
