"""How many more cases to check, where only some were."""

from engine.present.sampling import rests_on
from engine.studies.plan.more_checks import MoreChecks
from engine.text import Text, msg
from gui.commands import Commands
from gui.pages.plan.view import PlanView
from gui.widgets.controls import column, row
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.work.saving import Saver
from gui.work.session import Session


class MoreChecksView(PlanView):
    title = msg("More checks")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        self.text = Prose(self.words, self.title)
        self.goal = Pill.of_action(commands["goal"], "", commands["goal"].text(), "outline")
        self.setLayout(column(row(self.goal, None), self.text))

    @property
    def is_fresh(self) -> bool:
        return self.session.is_studied

    def present(self) -> Text:
        finished = self.session.finished
        if finished is None:
            return msg("Calculating…")
        needed = sorted(
            finished[MoreChecks].needed, key=lambda each: each.outcome.status != "not_shown"
        )
        basis = rests_on(finished.evaluation) or ""
        passages = [
            Passage(self.words.sentences([each.outcome.sentence, basis])) for each in needed[:1]
        ]
        self.text.say([*passages, *(Passage(each.sentence) for each in needed[1:])])
        return (
            needed[0].sentence
            if needed
            else msg("Set a goal, to see how many more cases must be checked to prove it.")
        )
