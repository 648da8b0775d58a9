"""One line under the chips: how the data was read, and anything about it that needs a look."""

from functools import partial

from engine.data.slices import Field
from engine.present.import_record import how_read
from engine.present.sampling import sampling_note
from engine.present.sentences import (
    clustering,
    import_cautions,
    narrowing,
    origin,
    stands_for,
    unanswered,
)
from engine.studies.groups.grouping import GroupBy, group_by
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.panel import Panel
from gui.widgets.controls import row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.session import Session


class Notice(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        self.text = Sentence(theme.SMALL, "muted", lines=1.6)
        self.split = Pill("", self._split, "link")
        self.reload, self.locate, self.record, self.settings = (
            Pill(commands[name].text(), commands[name].trigger, "link")
            for name in ("reload", "locate", "import_record", "import_settings")
        )
        layout = row(self.text, self.split, self.reload, self.locate, self.record, self.settings)
        layout.setContentsMargins(theme.WIDE, 0, theme.GAP, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        session, words, evaluation = self.session, self.words, self.session.evaluation
        record, dataset, stacked_by = evaluation.record, evaluation.dataset, self._stacked_by()
        warnings = self._warnings()
        source = (
            how_read(record)
            if record and (evaluation.has_label_sets or not evaluation.why_inexact)
            else origin(evaluation.without_what_if)
        )
        self.text.say(
            words.sentences([*warnings, source]),
            "ink" if warnings or (record and record.cases_dropped) else "muted",
        )
        self.split.setVisible(stacked_by is not None)
        self.split.change(words(msg("Split by “{name}”", name=stacked_by or "")))
        has_changed = bool(session.work.files_in_view.changed)
        self.reload.setVisible(has_changed)
        self.locate.setVisible(bool(dataset and dataset.lacks_columns) and not has_changed)
        self.record.setVisible(record is not None)
        self.settings.setVisible(session.work.files_in_view.importer is not None)

    def _stacked_by(self) -> str | None:
        """Returns the column that tells stacked models apart, until the data is split by it."""
        record, field = self.session.evaluation.record, self.session.project.settings(GroupBy).field
        if record and record.stacked_by and field != Field(record.stacked_by):
            return record.stacked_by
        return None

    def _warnings(self) -> list[Text]:
        evaluation = self.session.evaluation
        record, dataset = evaluation.record, evaluation.dataset
        sentences: list[Text | None] = [
            *import_cautions(evaluation),
            unanswered(evaluation),
            clustering(evaluation),
            sampling_note(evaluation),
        ]
        if record and record.stacked_by and narrowing(evaluation) is None:
            sentences.append(msg("The file stacks several models, and these figures pool them."))
        if record and record.merges:
            sentences.append(msg("Some spellings were read as one class."))
        if record and self.session.work.files_in_view.changed:
            changed = msg("“{name}” has changed since it was read. These are the saved figures.")
            sentences.append(changed.fill(name=record.file_name))
        elif dataset and dataset.lacks_columns:
            sentences.append(msg("The project does not hold the file’s other columns."))
        wider = (each for each in evaluation.classes.items if len(each.members) > 1)
        sentences += [stands_for(each) for each in wider if " + " not in each.name]
        if record and dataset and evaluation.model_name != dataset.cases.models[0].name:
            sentences.append(
                msg(
                    "“{name}” is in view, in place of the model that was imported.",
                    name=evaluation.model_title,
                )
            )
        if evaluation.is_flipped:
            sentences.append(msg("The scores are flipped."))
        return list(filter(None, sentences))

    def _split(self) -> None:
        self.session.look_at(page="groups")
        self.session.request(partial(group_by, field=Field(self._stacked_by() or "")))
