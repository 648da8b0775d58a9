"""One line that says where the figures in view came from, and the way back from a detour."""

from PySide6.QtGui import QPalette

from engine.present.sentences import narrowing, origin
from engine.project import edits
from engine.project.samples import SAMPLES
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.opening import Opener
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import OneLine, button, literal, row, set_colour


class Banner(Panel):
    def __init__(self, session: Session, commands: Commands, opener: Opener) -> None:
        super().__init__(session)
        words = self.words
        self.text = OneLine()
        self.back = button(commands["back"].text(), commands["back"].trigger)
        self.widen = button(
            words(msg("Show all groups")),
            lambda: session.request(lambda project: edits.narrow_to_group(project, None)),
        )
        self.split = button("", lambda: self._split(opener))
        self.record = button(commands["import_record"].text(), commands["import_record"].trigger)
        self.settings = button(
            commands["import_settings"].text(), commands["import_settings"].trigger
        )
        layout = row(self.text, self.back, self.widen, self.split, self.record, self.settings)
        layout.setContentsMargins(8, 2, 4, 2)
        self.setLayout(layout)
        self.setAutoFillBackground(True)
        self.setFixedHeight(self.back.sizeHint().height() + 4)

    def refresh(self) -> None:
        session, words = self.session, self.words
        project, record = session.project, session.project.record
        stacked_by = self._stacked_by()
        self.text.say(words.sentences(self._sentences()))
        is_detour = project.is_what_if or project.group is not None or stacked_by is not None
        colours = theme.current()
        shade = theme.tint(colours.mark, 0.25) if is_detour else theme.tint(colours.main, 0.1)
        set_colour(self, QPalette.ColorRole.Window, shade)
        self.back.setVisible(project.is_what_if)
        self.widen.setVisible(project.group is not None)
        self.split.setVisible(stacked_by is not None and session.work.source.table is not None)
        self.split.setText(literal(words(msg("Split by “{name}”", name=stacked_by or ""))))
        self.record.setVisible(record is not None and not is_detour)
        self.settings.setVisible(session.work.source.importer is not None and not is_detour)

    def _stacked_by(self) -> str | None:
        """The column that tells stacked models apart, until the data is split by it."""
        record = self.session.project.record
        if record and record.stacked_by and (record.stacked_by,) != record.roles.get("group"):
            return record.stacked_by
        return None

    def _sentences(self) -> list[Text]:
        evaluation, project = self.session.evaluation, self.session.project
        sentences: list[Text | None] = [narrowing(evaluation), origin(evaluation)]
        if project.sample in SAMPLES and not project.is_what_if:
            sentences.insert(1, msg("{title}.", title=SAMPLES[project.sample or ""].title))
        if project.cases is None and project.sample:
            sentences.append(msg("Type your own counts over it, or open a file."))
        if project.record and project.record.stacked_by and project.group is None:
            sentences.append(msg("The file stacks several models, and these figures pool them."))
        if project.record and project.record.merges:
            sentences.append(msg("Some spellings were read as one class."))
        if project.flipped:
            sentences.append(msg("The scores are flipped."))
        return list(filter(None, sentences))

    def _split(self, opener: Opener) -> None:
        self.session.look_at(detail="groups")
        opener.reread(group=self._stacked_by())
