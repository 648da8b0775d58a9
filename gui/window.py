"""The main window: its menus, its title, dropped files and closing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QLibraryInfo, QSettings, QSize, QTimer, QTranslator, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from engine.samples.catalogue import FIRST_SAMPLE, sample_project
from engine.storage import SUFFIX
from engine.system.files import file_name
from engine.text import Text, msg
from gui import theme
from gui.commands import MENUS, Commands
from gui.dialogs import prompts
from gui.preferences import Preferences, recent_files
from gui.widgets.progress import ProgressStrip
from gui.widgets.toast import Toast
from gui.work.history import Work
from gui.work.opening import Opener
from gui.work.recovery import Autosave, RunFolder
from gui.work.saving import Saver
from gui.work.session import Session
from gui.work.slice_search import SliceSearcher
from gui.workbench import Workbench
from gui.worker import Lane

_FRAME = QSize(4, 36)  # Room for the title bar, whose size is unknown until the window is shown.


class MainWindow(QMainWindow):
    workbench: Workbench
    commands: Commands

    def __init__(self) -> None:
        super().__init__()
        preferences = Preferences.load()
        first = sample_project(FIRST_SAMPLE, preferences.wording())
        self.session = session = Session(first, preferences, self)
        self.saver = Saver(self, session)
        self.opener = Opener(self, session, self.saver)
        self.searcher = SliceSearcher(session, self)
        self._folder: RunFolder | None = None
        self.autosave: Autosave | None = None
        self._translator = QTranslator(self)
        self._built_for: object = None
        self._may_close = False
        session.refused.connect(self._refuse)
        session.said.connect(self._say)
        session.written.connect(self._offer_file)
        session.changed.connect(self._follow)
        session.started_over.connect(self._start_over)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow)
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 760).boundedTo(self.screen().availableSize() - _FRAME))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._rebuild()
        self._follow()

    def keep_work_in(self, folder: RunFolder) -> None:
        self._folder, self.autosave = folder, Autosave(self.session, folder)

    def begin(self, path: Path | None) -> None:
        def open_file() -> None:
            if path:
                self.opener.open(path)
            elif self._folder and not self.session.is_unsaved:
                self._offer_last_project()

        if not self._recover(then=open_file):
            open_file()

    def _recover(self, then: Callable[[], object]) -> bool:
        """Returns whether work is being recovered. `then` follows once it is, or has failed."""
        if self._folder is None:
            self._refuse(
                msg(
                    "The disk is full or cannot be written, so unsaved work would not survive a crash."
                )
            )
            return False
        crashed = self._folder.crashed()
        if crashed is None:
            return False
        answer = prompts.choose(
            self,
            self.session.words,
            msg("Fourfold did not close properly last time. Recover the unsaved work?"),
            [msg("Recover"), msg("Discard"), msg("Ask next time")],
        )
        if answer == 0:
            self.opener.projects.recover(crashed, self._folder, then)
        elif answer == 1:
            crashed.remove()
        else:
            crashed.release()
        return answer == 0

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = sorted(
            Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()
        )
        # Later: a dialog opened during the drop would hold up the program it came from.
        QTimer.singleShot(0, self, partial(self.opener.open_several, paths))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self.saver.lane.jobs:
            self._say(msg("Fourfold will close once the file is written."))
            self.saver.lane.start(lambda _: None, lambda _: self.close())
        elif self._may_close or not self.session.is_unsaved:
            self._shut_down()
            event.accept()
        else:
            self.saver.settle(self._close_anyway)

    def _close_anyway(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _shut_down(self) -> None:
        self.workbench.save_layout()
        QSettings().setValue("geometry", self.saveGeometry())
        for timer in self.findChildren(QTimer):
            timer.stop()
        for lane in self.findChildren(Lane):
            lane.stop()
        if self._folder:
            self._folder.remove()

    def _start_over(self) -> None:
        self._say("")
        if self.session.project.dataset is None:
            self.workbench.matrix.focus_grid()

    def _refuse(self, problem: Text) -> None:
        prompts.tell(QApplication.activeModalWidget() or self, self.session.words, problem)

    def _say(self, text: Text) -> None:
        self.toast.say(self.session.words(text))

    def _offer_file(self, path: Path) -> None:
        words = self.session.words
        links = {
            words(title): partial(QDesktopServices.openUrl, QUrl.fromLocalFile(place.absolute()))
            for title, place in ((msg("Open"), path), (msg("Show in folder"), path.parent))
        }
        self.toast.say(words(msg("“{name}” is saved.", name=file_name(path.name))), links)

    def _offer_last_project(self) -> None:
        words = self.session.words
        last = next((path for path in recent_files() if path.suffix.lower() == SUFFIX), None)

        def offer(is_there: bool) -> None:
            if last and is_there:
                said = msg("Last time you worked on “{name}”.", name=file_name(last.name))
                self.toast.say(words(said), {words(msg("Open")): partial(self.opener.open, last)})

        if last:  # On a network share, looking for it can take a while.
            self.opener.lane.start(lambda _: last.is_file(), offer)

    def _look(self) -> object:
        return self.session.words, theme.wanted(self.session.preferences.appearance)

    def _follow(self) -> None:
        file, record = self.session.file, self.session.evaluation.record
        name = record.file_name if record else ""
        name = file.path.name if file else name
        name = name.replace("[*]", "[*][*]") or self.session.words(msg("Untitled"))
        self.setWindowTitle(f"{name}[*] – Fourfold")
        self.setWindowModified(self.session.is_unsaved)
        if self._look() != self._built_for:
            # Later: the menu that asked for the change is among what is replaced.
            QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        if self._look() == self._built_for:
            return
        session, words = self.session, self.session.words
        if self._built_for:
            self._take_down()
        self._built_for = self._look()
        theme.apply(theme.wanted(session.preferences.appearance))
        QApplication.removeTranslator(self._translator)
        translations = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self._translator.load(f"qtbase_{words.language}", translations):
            QApplication.installTranslator(self._translator)
        self.commands = Commands(self, session, self.opener, self.saver)
        for title, names in MENUS:
            self.commands.fill(self.menuBar().addMenu(words(title)), names)
        self.workbench = Workbench(session, self.commands, self.saver)
        self.setCentralWidget(self.workbench)
        lanes = self.opener.lane, self.saver.lane, session.editing, self.searcher.lane
        self.progress = ProgressStrip(words, *lanes)
        self.toast = Toast(self.workbench, self.progress)
        self.workbench.matrix.focus_grid()

    def _take_down(self) -> None:
        session = self.session
        self.workbench.save_layout()
        self.workbench.hide()
        for lane in self.workbench.findChildren(Lane):
            lane.cancel()
        for action in self.actions():
            self.removeAction(action)
        self.menuBar().clear()
        for part in (self.commands, *self.menuBar().findChildren(QMenu)):
            part.deleteLater()
        sample = session.project.sample
        is_untouched = not (session.history.can_move(-1) or session.history.can_move(1))
        if sample and is_untouched and not (session.file or session.is_unsaved):
            session.start_over(Work(sample_project(sample, session.words)))
