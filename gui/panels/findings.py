"""The ranked findings, each with a way to the place that shows it."""

from functools import partial

from engine.present.sentences import lacks_rows
from engine.project import edits
from engine.stats.thresholds import Aim, Goal
from engine.studies.finding import PROBLEM, SEVERITY_NAMES, Finding, Place
from engine.studies.findings import Findings
from engine.text import Message, msg
from gui.commands import Commands
from gui.panels.panel import Panel
from gui.session import Change, Session
from gui.widgets.controls import column
from gui.widgets.prose import Passage, Prose

_REMEDIES: dict[str, tuple[Message, Change]] = {
    "flip": (msg("Flip the scores"), edits.flip_scores),
    "best_mcc": (msg("Use that threshold"), partial(edits.find_best, goal=Goal(Aim.MCC))),
}


class FindingsPanel(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, waits_for_studies=True)
        self._commands = commands
        self.text = Prose(self.words, msg("Findings"))
        self.setLayout(column(self.text))

    def refresh(self) -> None:
        finished = self.session.finished
        if finished is None:
            self.text.say([Passage(msg("Calculating…"), "muted")])
        elif finished[Findings].ranked:
            self.text.say(map(self._passage, finished[Findings].ranked))
        else:
            self.text.say([Passage(msg("Nothing stands out in these results."))])

    def _passage(self, finding: Finding) -> Passage:
        severity = SEVERITY_NAMES[finding.severity]
        if not self.session.is_studied:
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
