"""One line that says where the figures in view came from, and the way back from a detour."""

from functools import partial

from PySide6.QtGui import QPalette

from engine.data.slices import ALL, Field
from engine.present.sentences import narrowing, origin, unanswered
from engine.project import edits
from engine.samples.catalogue import SAMPLES
from engine.studies.groups import GroupBy, group_by
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import OneLine, button, literal, menu_button, row, set_colour


class Banner(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        words = self.words
        self.text = OneLine()
        self.datasets = menu_button(words(msg("Data sets")), commands.fill_datasets)
        self.widen = button(
            words(msg("Show all cases")),
            lambda: session.request(partial(edits.set_filter, conditions=ALL)),
        )
        self.split = button("", self._split)
        self.back, self.locate, self.record, self.settings = (
            button(commands[name].text(), commands[name].trigger)
            for name in ("back", "locate", "import_record", "import_settings")
        )
        layout = row(
            self.text,
            self.back,
            self.widen,
            self.split,
            self.locate,
            self.datasets,
            self.record,
            self.settings,
        )
        layout.setContentsMargins(8, 2, 4, 2)
        self.setLayout(layout)
        self.setAutoFillBackground(True)
        self.setFixedHeight(self.back.sizeHint().height() + 4)

    def refresh(self) -> None:
        session, words, evaluation = self.session, self.words, self.session.evaluation
        stacked_by, is_narrowed = self._stacked_by(), narrowing(evaluation) is not None
        self.text.say(words.sentences(self._sentences()))
        is_detour = evaluation.is_what_if or is_narrowed or stacked_by is not None
        colours = theme.current()
        shade = theme.tint(colours.mark, 0.25) if is_detour else theme.tint(colours.main, 0.1)
        set_colour(self, QPalette.ColorRole.Window, shade)
        self.back.setVisible(evaluation.is_what_if)
        self.widen.setVisible(is_narrowed and not evaluation.is_what_if)
        self.split.setVisible(stacked_by is not None)
        self.split.setText(literal(words(msg("Split by “{name}”", name=stacked_by or ""))))
        self.locate.setVisible(bool(evaluation.dataset and evaluation.dataset.lacks_columns))
        self.datasets.setVisible(bool(session.project.other_views))
        self.record.setVisible(evaluation.record is not None and not is_detour)
        self.settings.setVisible(session.work.files_in_view.importer is not None and not is_detour)

    def _stacked_by(self) -> str | None:
        """The column that tells stacked models apart, until the data is split by it."""
        record, field = self.session.evaluation.record, self.session.project.settings(GroupBy).field
        if record and record.stacked_by and field != Field(record.stacked_by):
            return record.stacked_by
        return None

    def _sentences(self) -> list[Text]:
        evaluation, project, record = (
            self.session.evaluation,
            self.session.project,
            self.session.evaluation.record,
        )
        sentences: list[Text | None] = [
            narrowing(evaluation),
            origin(evaluation),
            unanswered(evaluation),
        ]
        if project.sample and not project.is_what_if:
            sentences.insert(1, msg("{title}.", title=SAMPLES[project.sample].title))
        if project.sample and not project.datasets:
            sentences.append(msg("Type your own counts over it, or open a file."))
        if record and record.stacked_by and narrowing(evaluation) is None:
            sentences.append(msg("The file stacks several models, and these figures pool them."))
        if record and record.merges:
            sentences.append(msg("Some spellings were read as one class."))
        if evaluation.dataset and evaluation.dataset.lacks_columns:
            sentences.append(msg("The project does not hold the file’s other columns."))
        if evaluation.is_flipped:
            sentences.append(msg("The scores are flipped."))
        return list(filter(None, sentences))

    def _split(self) -> None:
        self.session.look_at(detail="groups")
        self.session.request(partial(group_by, field=Field(self._stacked_by() or "")))
