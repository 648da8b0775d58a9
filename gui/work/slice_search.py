"""Looks for weak slices once the studies are done, and stops at the next edit."""

from PySide6.QtCore import QObject

from engine.studies.study import Results
from engine.text import msg
from gui.work.session import Session
from gui.worker import Lane


class SliceSearcher(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self.lane = session, Lane(self)
        self._begun: Results | None = None  # A search that the user cancelled is not begun again.
        session.changed.connect(self._follow)
        session.studied.connect(self._follow)

    def _follow(self) -> None:
        session, results = self._session, self._session.finished
        if results is None or not session.is_studied:
            self._begun = None
            self.lane.cancel()
        elif results is not self._begun:
            self._begun = results
            self._begin(results)

    def _begin(self, results: Results) -> None:
        from engine.studies.findings.study import Findings
        from engine.studies.groups.slices.study import WeakSlices  # Not at the start.
        from engine.studies.groups.study import Groups

        study = results[WeakSlices]

        def done(_: None) -> None:
            for each in (study, results[Groups]):
                results[Findings].take_in(each)
            self._session.studied.emit()

        if study.is_due:
            self.lane.start(study.search, done, msg("Looking for weak spots…"))
