"""The commonest commands, and chips for what is in view."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.data.slices import ALL, Slice
from engine.present.fields_of_work import FIELDS
from engine.present.sentences import condition_text
from engine.project import edits
from engine.samples.catalogue import SAMPLES
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.panel import Panel
from gui.session import Session
from gui.widgets.controls import Label, add_item, row
from gui.widgets.pills import Pill

_FILTER_CHIPS = 2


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
        remove = words(msg("Remove this filter"))
        self.filters = [
            Pill("", partial(self._remove_filter, place), "chosen", tip=remove, trailer="x")
            for place in range(_FILTER_CHIPS)
        ]
        self.many_filters = Pill(look="chosen").opening(self._fill_filters)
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
        chips = self.data, self.model, *self.filters, self.many_filters, self.what_if
        layout = row(
            *self.tools.values(),
            *chips,
            self.add_filter,
            self.count,
            None,
            self.field_of_work,
            self.export,
        )
        layout.insertSpacing(len(self.tools), theme.GAP)
        layout.setContentsMargins(theme.GAP + theme.TIGHT, theme.TIGHT, theme.GAP, theme.GAP - 1)
        self.setLayout(layout)
        self.setAutoFillBackground(True)

    @property
    def _conditions(self) -> Slice:
        view = self.session.project.view
        return view.slice if view else ALL

    def refresh(self) -> None:
        words, project, conditions = self.words, self.session.project, self._conditions
        dataset = project.dataset
        self.data.change(words(self._source()))
        self.model.setVisible(dataset is not None and len(dataset.cases.models) > 1)
        self.model.change(words(msg("Model: {name}", name=self.session.evaluation.model_title)))
        are_many = len(conditions) > _FILTER_CHIPS
        for place, chip in enumerate(self.filters):
            chip.setVisible(place < len(conditions) and not are_many)
            if place < len(conditions):
                chip.change(words(condition_text(conditions[place])))
        self.many_filters.setVisible(are_many)
        self.many_filters.change(words(msg("{n} filters", n=len(conditions))))
        self.what_if.setVisible(project.is_what_if)
        has_rows = dataset is not None and dataset.has_rows and not project.is_what_if
        self.add_filter.setVisible(has_rows)
        self.count.setVisible(has_rows)
        if dataset and has_rows:
            template = msg("{n} of {all} cases") if conditions else msg("{n} {n:case|cases}")
            shown = dataset.cases_in(conditions).total
            self.count.setText(words(template.fill(n=shown, all=dataset.cases.total)))
        self.field_of_work.change(words(FIELDS[self.session.preferences.field].title))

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

    def _fill_filters(self, menu: QMenu) -> None:
        for place, condition in enumerate(self._conditions):
            text = self.words(condition_text(condition))
            add_item(menu, text, partial(self._remove_filter, place), True)
        menu.addSeparator()
        self._commands.fill(menu, ("unfilter",))

    def _remove_filter(self, place: int) -> None:
        kept = self._conditions[:place] + self._conditions[place + 1 :]
        self.session.request(partial(edits.set_filter, conditions=kept))
