"""The ranked findings, each with a way to the place that shows it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from engine.present.sentences import lacks_rows
from engine.project import edits
from engine.project.project import Project
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.finding import CAUTION, PROBLEM, SEVERITY_NAMES, Finding, Place
from engine.studies.findings.study import MOST_FINDINGS, Findings
from engine.text import Message, Wording, msg
from gui import theme
from gui.commands import Commands
from gui.dialogs.safeguards import may_replace_threshold
from gui.pages.page import Page
from gui.widgets.controls import Label, column, row, set_colour
from gui.widgets.icons import draw_icon
from gui.widgets.pills import Pill
from gui.work.reporting import ADD_TO_REPORT, add_point
from gui.work.saving import Saver
from gui.work.session import Change, Session

_REMEDIES: dict[str, tuple[Message, Change]] = {
    "flip": (msg("Flip the scores"), edits.flip_scores),
    "best_mcc": (msg("Use that threshold"), partial(edits.find_best, goal=Goal(Aim.MCC))),
}
_ICON_ROOM = 46


class FindingTile(QWidget):
    def __init__(
        self,
        words: Wording,
        show: Callable[[Finding], object],
        mend: Callable[[str], object],
        add: Callable[[Finding], object],
    ) -> None:
        super().__init__()
        self._words = words
        self.finding: Finding
        self.severity, self.text = Label(), Label(wrap=True)
        self.severity.setFont(theme.font(theme.SMALL, strong=True))
        self.go = Pill(words(msg("Show")), lambda: show(self.finding), "link")
        self.remedy = Pill("", lambda: mend(self.finding.remedy or ""), "outline")
        self.add = Pill(words(ADD_TO_REPORT), lambda: add(self.finding), "link")
        links = column(self.go, self.add, spacing=0)
        layout = row(
            column(self.severity, self.text, spacing=0), self.remedy, links, spacing=theme.GAP
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(_ICON_ROOM, theme.GAP, theme.GAP, theme.GAP + 2)
        self.setLayout(layout)

    def show_finding(self, finding: Finding) -> None:
        self.finding = finding
        self.severity.setText(self._words(SEVERITY_NAMES[finding.severity]))
        set_colour(self.severity, QPalette.ColorRole.WindowText, self._look()[1])
        self.text.setText(self._words(finding.text))
        self.go.change(self._words(msg("Show only these") if finding.conditions else msg("Show")))
        self.remedy.setVisible(finding.remedy is not None)
        if finding.remedy:
            self.remedy.change(self._words(_REMEDIES[finding.remedy][0]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        icon, colour = self._look()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(colour, 0.07))
            painter.setBrush(theme.tint(colour, 0.07))
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
            painter.setPen(QColor(colour))
            draw_icon(painter, QRect(0, 0, _ICON_ROOM, self.height()), icon, 22)

    def _look(self) -> tuple[str, str]:
        colours = theme.current()
        grave = {PROBLEM: ("warning-octagon", colours.alarm), CAUTION: ("warning", colours.mark)}
        return grave.get(self.finding.severity, ("info", colours.main))


class FindingsPage(Page):
    def __init__(self, session: Session, commands: Commands, _: Saver) -> None:
        super().__init__(session, commands)
        self.tiles = [
            FindingTile(self.words, self._show, self._mend, self._add) for _ in range(MOST_FINDINGS)
        ]
        sheet = QWidget()
        sheet.setLayout(column(*self.tiles, None, spacing=theme.GAP))
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setFrameShape(QFrame.Shape.NoFrame)
        scrolled.setAccessibleName(self.words(msg("Findings")))
        scrolled.setWidget(sheet)
        scrolled.setBackgroundRole(QPalette.ColorRole.Base)
        sheet.setBackgroundRole(QPalette.ColorRole.Base)
        self.fill(scrolled, stretched=0)
        for tile in self.tiles:
            tile.hide()

    def _add(self, finding: Finding) -> None:
        assert self.session.finished
        named = self.session.finished[Findings].by_name(self.session.field)
        name = next(name for name, each in named.items() if each == finding)
        add_point(self.session, name, is_from_search=finding.id == "weak_slice")

    def _mend(self, remedy: str) -> None:
        if remedy == "flip" or may_replace_threshold(self, self.session):
            self.session.request(_REMEDIES[remedy][1])

    def refresh(self) -> None:
        finished, is_fresh = self.session.finished, self.session.is_studied
        if self.session.evaluation.is_estimated:
            self.lack(
                self.session.results[Findings].answer(self.session.field), "", is_what_if=True
            )
            return
        if finished is None:
            self.lack(msg("Calculating…"), "")
            return
        study, field = finished[Findings], self.session.field
        found, answer = study.shown_in(field), study.answer(field)
        if not found:
            checked = msg(
                "With a file, Fourfold also checks the threshold, the probabilities and the groups, and looks for weak spots."
            )
            is_checked = study.evaluation.matrix.total and not study.evaluation.why_inexact
            is_more = is_checked and field.has_truth and not self.session.has_page("cases")
            self.lack(answer, checked if is_more else "")
            return
        self.say(answer, is_fresh)
        for place, tile in enumerate(self.tiles):
            if place < len(found):
                tile.show_finding(found[place])
            tile.setVisible(place < len(found))
            tile.setEnabled(is_fresh)

    def _show(self, finding: Finding) -> None:
        def narrow(project: Project) -> Project:
            return edits.set_filter(project, (*edits.view_of(project).slice, *finding.conditions))

        if finding.conditions:
            self.session.request(narrow, done=lambda: self._go_to(finding.place))
        else:
            self._go_to(finding.place)

    def _go_to(self, place: Place) -> None:
        session = self.session
        match place.kind:
            case "metric":
                session.show_metric(place.target)
            case "plot":
                session.look_at(page="tradeoff", chart=place.target)
            case "cell" if lacks_rows(session.evaluation):
                session.look_at(cell=place.cell, page="classes", classes_view="confusions")
            case "cell":
                session.look_at(cell=place.cell, cases_list="mistakes", page="cases")
            case "marks":
                session.look_at(cell=None, cases_list="marked", page="cases")
            case "classes":
                session.look_at(page="classes", classes_view="table")
            case "groups":
                session.look_at(page="groups")
            case "in_use":
                session.look_at(page="plan", plan_view="in_use")
            case "rivals":
                session.look_at(page="compare", compare_view="two_models")
            case "other_cases":
                session.look_at(page="compare", compare_view="over_time")
            case "group_thresholds":
                session.look_at(page="compare", compare_view="by_group")
            case "paper":
                self.commands["check_paper"].trigger()
            case "import":
                self.commands["import_record"].trigger()
