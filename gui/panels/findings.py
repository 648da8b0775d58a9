"""The ranked findings, each with a way to the place that shows it."""

from functools import partial

from engine.present.sentences import lacks_rows
from engine.project import edits
from engine.stats.thresholds import Goal
from engine.studies.findings import PROBLEM, SEVERITY_NAMES, Finding, Place
from engine.text import Message, msg
from gui.commands import Commands
from gui.panels.panel import Panel
from gui.session import Change, Session
from gui.widgets.controls import column
from gui.widgets.prose import Passage, Prose

_REMEDIES: dict[str, tuple[Message, Change]] = {
    "flip": (msg("Flip the scores"), edits.flip_scores),
    "best_mcc": (msg("Use that threshold"), partial(edits.find_best, goal=Goal("mcc"))),
}


class FindingsPanel(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, uses_diagnosis=True)
        self._commands = commands
        self.text = Prose(self.words, msg("Findings"))
        self.setLayout(column(self.text))

    def refresh(self) -> None:
        diagnosis = self.session.diagnosis
        if diagnosis is None:
            self.text.say([Passage(msg("Calculating…"), "muted")])
        elif diagnosis.findings:
            self.text.say(map(self._passage, diagnosis.findings))
        else:
            self.text.say([Passage(msg("Nothing stands out in these results."))])

    def _passage(self, finding: Finding) -> Passage:
        severity = SEVERITY_NAMES[finding.severity]
        if not self.session.is_diagnosed:
            return Passage(finding.text, "muted", severity)
        links = [(msg("Show"), partial(self._go_to, finding.place))]
        if finding.remedy:
            text, change = _REMEDIES[finding.remedy]
            links.append((text, partial(self.session.request, change)))
        is_grave = finding.severity == PROBLEM
        return Passage(finding.text, "warning" if is_grave else "plain", severity, tuple(links))

    def _go_to(self, place: Place) -> None:
        session = self.session
        match place.kind:
            case "metric":
                session.look_at(metric=place.target, table="metrics", detail="explanation")
            case "plot":
                session.look_at(chart=place.target)
            case "cell" if lacks_rows(session.evaluation):
                session.look_at(cell=place.cell, table="confusions")
            case "cell":
                session.look_at(cell=place.cell, detail="rows")
            case "classes":
                session.look_at(table="classes", chart="tradeoff")
            case "groups":
                session.look_at(detail="groups", chart="groups")
            case "in_use":
                session.look_at(detail="in_use")
            case "import":
                self._commands["import_record"].trigger()
