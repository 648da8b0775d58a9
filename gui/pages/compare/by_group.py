"""A threshold for each group, beside a single one."""

from functools import partial

from engine.data.slices import Field
from engine.project import edits
from engine.studies.study import Results
from engine.studies.thresholds.by_group import GroupThresholds
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import CompareView
from gui.widgets.controls import column, row
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.work.saving import Saver
from gui.work.session import Session


class ByGroupView(CompareView):
    title = msg("Thresholds by group")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        links = (
            Pill.of_action(commands[name], "", self.words(title), "link")
            for name, title in (
                ("group_thresholds", msg("Type them…")),
                ("goal", msg("Set a goal…")),
                ("one_threshold", msg("Use a single threshold")),
            )
        )
        self.text = Prose(self.words, msg("Verdict"))
        self.table.opened.connect(self._narrow)
        self._groups: list[tuple[str, str]] = []
        layout = column(row(*links, None), self.table, self.text, spacing=theme.GAP)
        layout.setStretch(1, 3)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    @staticmethod
    def applies(results: Results) -> bool:
        return results[GroupThresholds].rule is not None

    def show_results(self, results: Results) -> Text:
        study = results[GroupThresholds]
        assert study.rule
        self._groups = [(study.rule.column, name) for name in study.groups]
        self.table.show_table(study.table(self.tables(results)))
        answer, *others = study.sentences()
        hint = msg("Double-click a group to see its curve, and to drag its threshold.")
        self.text.say([Passage(self.words.sentences(others)), Passage(hint, "muted")])
        return answer

    def _narrow(self, place: int) -> None:
        name, value = self._groups[place]
        narrow = partial(edits.narrow_to_group, field=Field(name), name=value)
        self.session.request(narrow, done=partial(self.session.look_at, page="tradeoff"))
