"""What one attempt at reading a file found out, as far as it got."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.data.record import LeftOut, Merge
from engine.data.table import DataTable
from engine.importing.cases.roles import Roles
from engine.importing.choices import NO_COLUMN, Choices, Question
from engine.importing.formats.area import CellRange
from engine.importing.formats.grid import Grid
from engine.importing.formats.source import Source
from engine.importing.labels import Labelling, Positive
from engine.importing.undecided import undecided_notices, undecided_words
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.text import Message
from engine.text.errors import InputError


@dataclass
class Reading:
    choices: Choices
    source: Source | None = None
    sheets: tuple[str, ...] = ()
    grid: Grid | None = None  # The sheet that ranges refer to.
    blocks: tuple[CellRange, ...] = ()  # What the user may want to point at in it.
    area: CellRange | None = None  # The part of it that was read.
    table: DataTable | None = None  # None for a finished matrix.
    is_unfolded: bool = False  # The table was made from rows of TP, FN, FP and TN.
    roles: Roles = field(default_factory=Roles)
    rows: str | None = None  # What a finished matrix has on its rows.
    is_bare: bool = False
    labelling: Labelling | None = None
    labels: tuple[str, ...] = ()
    ignored_labels: tuple[str, ...] = ()
    missing_words: tuple[str, ...] = ()
    undecided_words: tuple[str, ...] = ()
    has_blank_results: bool = False
    has_unchecked: bool = False  # Some cases have an output and no actual class.
    weight_candidate: str | None = None
    has_hidden_rows: bool = False
    missing_code: str | None = None  # The number that is being asked about.
    repeating: str | None = None  # The column of patients that is being asked about.
    positive: int | None = None
    score_class: str | None = None
    score_kind: str | None = None
    own_columns: tuple[str, ...] = ()  # These two only where a second file is joined.
    truth_columns: tuple[str, ...] = ()
    several_ids: str | None = None  # The columns that both files have, as one id.
    joined_on: tuple[str, str] | None = None  # The id in each file.
    lines_without_prediction: Sequence[int] = ()  # In the truth file.
    stacked_by: tuple[str, ...] = ()
    stacked_models: tuple[dict[str, str], ...] = ()  # Each one's values in those columns.
    rows_used: int = 0
    merges: tuple[Merge, ...] = ()
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    # Choices that the command line makes and states, and that the window asks about.
    to_confirm: dict[str, Message] = field(default_factory=dict)
    rivals_wanted: tuple[str, ...] = ()  # Columns that the user wants compared once it is open.
    project: Project | None = None
    error: InputError | None = None

    @property
    def asked(self) -> str | None:
        """Returns the choice that would settle the error."""
        return self.error.choice if isinstance(self.error, Question) else None

    @property
    def is_of_files(self) -> bool:
        return self.source is not None and bool(self.source.parts)

    def result(self) -> Project:
        if self.error:
            raise self.error
        assert self.project
        return self.project

    def prepared(self) -> "Reading":
        """Returns the reading with the passes over the rows done, so that showing the result is quick."""
        if self.project:
            Evaluation(self.project).prepared()
        return self

    def settled(self, choices: Choices) -> Choices:
        """Returns the choices with this reading's guesses in place of each "work it out"."""
        guessed: dict[str, Any] = {"rows": self.rows, "score_kind": self.score_kind}
        if self.table:
            for role in ("actual", "predicted", "score", "count"):
                place = getattr(self.roles, role)
                guessed[role] = NO_COLUMN if place is None else self.table.names[place]
            if self.roles.weight is not None:
                guessed["weight"] = self.table.names[self.roles.weight]
            if self.roles.class_scores:  # Their columns are found by the classes' names.
                guessed["score"] = None
        if self.score_kind == "class":
            guessed["score_class"] = self.score_class
        if len(self.labels) == 2 and self.positive is not None:
            guessed["positive"] = self.labels[self.positive]
        return replace(choices, **guessed)

    def confirmed(self) -> "Reading":
        """Returns the same reading once the user has seen its guesses and accepted them."""
        return replace(self, project=self.project and edits.confirm_guesses(self.project))

    def ask(self, choice: str, assumed: Message) -> None:
        self.notices.append(assumed)
        self.to_confirm[choice] = assumed

    def take_labels(self, labelling: Labelling) -> None:
        self.labelling = labelling
        self.merges = labelling.spelling_merges + labelling.mapped_merges
        self.notices += labelling.notices

    def take_undecided(self, spellings: set[str]) -> None:
        self.undecided_words = undecided_words(spellings)
        self.notices += undecided_notices(self.undecided_words, self.choices)

    def state_positive(self, positive: Positive) -> None:
        if positive.notice and positive.is_guess:
            self.ask("positive", positive.notice)
        elif positive.notice:
            self.notices.append(positive.notice)
