"""The commonest commands, and chips for what is in view."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from engine.text import msg
from gui import theme
from gui.commands import Commands
from gui.filter_chips import FilterChips
from gui.name_chip import NameChip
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
            "save": Pill.of_action(commands["save"], "floppy-disk", words(msg("Save"))),
            "undo": Pill.of_action(commands["undo"], "arrow-counter-clockwise"),
            "redo": Pill.of_action(commands["redo"], "arrow-clockwise"),
        }
        self.data = Pill(look="chip").opening(self._fill_data)
        self.names = NameChip(session, commands)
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
        chips = self.data, self.model, self.names, self._chips, self.what_if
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
        self.data.setVisible(dataset is not None)
        self.data.change(words(msg("Data: {name}", name=dataset.name if dataset else "")))
        self.names.setVisible(dataset is None or bool(project.pins))
        self.model.setVisible(dataset is not None and len(dataset.cases.models) > 1)
        model = msg("Rater: {name}") if dataset and dataset.raters else msg("Model: {name}")
        self.model.change(words(model.fill(name=self.session.evaluation.model_title)))
        self.tools["redo"].setVisible(self.tools["redo"].isEnabled())
        self.what_if.setVisible(project.is_what_if and dataset is not None)
        has_rows = dataset is not None and dataset.has_rows and not project.is_what_if
        self.add_filter.setVisible(has_rows)
        self.count.setVisible(has_rows)
        if dataset and has_rows:
            template = msg("{n} of {all} cases") if conditions else msg("{n} {n:case|cases}")
            count = self.session.evaluation.case_count
            self.count.setText(words(template.fill(n=count.total, all=count.in_dataset)))
        self.field_of_work.change(words(msg("Field: {name}", name=self.session.field.title)))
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

    def _fill_data(self, menu: QMenu) -> None:
        self._commands.fill_datasets(menu)
        more = None, "reload", "import_settings", "import_record", None, "samples"
        self._commands.fill(menu, more)
