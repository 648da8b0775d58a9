"""The commonest commands, and chips for what is in view."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from engine.present.fields_of_work import FIELDS
from engine.samples.catalogue import SAMPLES
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.filter_chips import FilterChips
from gui.panel import Panel
from gui.widgets.controls import Label, column, row
from gui.widgets.pills import Pill
from gui.work.session import Session


class TopBar(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        words, self._commands = self.words, commands
        self.tools = {
            "open": Pill.of_action(commands["open"], "folder-open", words(msg("Open"))),
            "paste": Pill.of_action(commands["paste"], "clipboard-text", words(msg("Paste"))),
            "save": Pill.of_action(commands["save"], "floppy-disk"),
            "undo": Pill.of_action(commands["undo"], "arrow-counter-clockwise"),
            "redo": Pill.of_action(commands["redo"], "arrow-clockwise"),
        }
        self.data = Pill(look="chip").opening(self._fill_data)
        self.model = Pill(look="chip").opening(commands.fill_models)
        self._chips = FilterChips(session, commands)
        self.add_filter = Pill.of_action(commands["filter"], "plus", words(msg("Filter")), "link")
        back = commands["back"]
        self.what_if = Pill(words(msg("What-if")), back.trigger, "detour", "", back.text(), "x")
        self.count = Label(muted=True)
        self.field_of_work = Pill(
            look="outline",
            tip=words(
                msg(
                    "Your field sets the words, the first metrics and the first plot. It changes no number."
                )
            ),
        )
        self.field_of_work.opening(commands.fill_fields)
        self.export = Pill.of_action(
            commands["export"], "export", words(msg("Export report")), "primary"
        )
        chips = self.data, self.model, self._chips, self.what_if
        self._parts = *self.tools.values(), *chips, self.add_filter, self.count
        self._row, self._under = row(*self._parts, None, self.field_of_work, self.export), row(None)
        self._row.insertSpacing(len(self.tools), theme.GAP)
        layout = column(self._row, self._under, spacing=2)
        layout.setContentsMargins(theme.GAP + theme.TIGHT, theme.TIGHT, theme.GAP, theme.GAP - 1)
        self.setLayout(layout)
        self.setAutoFillBackground(True)

    @property
    def filters(self) -> list[Pill]:
        return [chip for chip in self._chips.chips if not chip.isHidden()]

    def refresh(self) -> None:
        words, project, conditions = self.words, self.session.project, self._chips.conditions
        dataset = project.dataset
        self.data.change(words(self._source()))
        self.model.setVisible(dataset is not None and len(dataset.cases.models) > 1)
        self.model.change(words(msg("Model: {name}", name=self.session.evaluation.model_title)))
        self.what_if.setVisible(project.is_what_if)
        has_rows = dataset is not None and dataset.has_rows and not project.is_what_if
        self.add_filter.setVisible(has_rows)
        self.count.setVisible(has_rows)
        if dataset and has_rows:
            template = msg("{n} of {all} cases") if conditions else msg("{n} {n:case|cases}")
            count = self.session.evaluation.case_count
            self.count.setText(words(template.fill(n=count.total, all=count.in_dataset)))
        self.field_of_work.change(words(FIELDS[self.session.preferences.field].title))
        self._place_filters()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_filters()

    def _place_filters(self) -> None:
        """Puts them beside the other chips where they fit whole, and else on a line of their own."""
        room = self.width() - 3 * theme.GAP - theme.TIGHT
        width = self._chips.follow(room)
        others = (*self._parts, self.field_of_work, self.export) if width else ()
        shown = (part for part in others if part is not self._chips and not part.isHidden())
        fits = width + sum(part.sizeHint().width() + self._row.spacing() for part in shown) <= room
        if fits and self._row.indexOf(self._chips) < 0:
            self._under.removeWidget(self._chips)
            self._row.insertWidget(self._row.indexOf(self.what_if), self._chips)
        elif not fits and self._under.indexOf(self._chips) < 0:
            self._row.removeWidget(self._chips)
            self._under.insertWidget(0, self._chips)

    def _source(self) -> Text:
        project = self.session.project
        if project.dataset:
            return msg("Data: {name}", name=project.dataset.name)
        if project.sample:
            return msg("Example: {name}", name=SAMPLES[project.sample].title)
        return msg("Typed counts")

    def _fill_data(self, menu: QMenu) -> None:
        commands = self._commands
        if self.session.project.dataset:
            commands.fill_datasets(menu)
            commands.fill(
                menu, (None, "reload", "import_settings", "import_record", None, "samples")
            )
        else:
            commands.fill_samples(menu)
            commands.fill(menu, (None, "new", "recent"))
