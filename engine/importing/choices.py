"""What the user has said about how to read a file. None always means "work it out"."""

from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal

from engine.text import Message
from engine.text.errors import InputError

if TYPE_CHECKING:
    from engine.data.table import DataTable

NO_COLUMN = ""


@dataclass(frozen=True)
class Choices:
    encoding: str | None = None
    sheet: str | None = None
    range: str | None = None  # Such as B2:D4.
    shape: Literal["cases", "matrix"] | None = None
    header: bool | None = None
    rows: Literal["actual", "predicted"] | None = None
    actual: str | None = None
    predicted: str | None = None
    score: str | None = None
    count: str | None = None
    weight: str | None = None  # How many cases of the population each case stands for.
    unchecked: Literal["scale", "omit"] | None = None  # What cases with no actual class are.
    # By predicted class, how many got that call in all. None is as many as the file has.
    called: dict[str, float | None] = field(default_factory=dict)
    cluster: str | None = None  # Cases that share its value are not independent.
    # These two are only set aside, so that no role is guessed for them. They are read later.
    split_by: tuple[str, ...] = ()  # The columns of the filters and the groups.
    rivals: tuple[str, ...] = ()
    positive: str | None = None
    score_class: str | None = None
    score_kind: Literal["class", "confidence"] | None = None
    letter_case: Literal["merge", "keep"] | None = None
    keep_words: tuple[str, ...] = ()  # Words such as NA that are classes in this file.
    separate: tuple[str, ...] = ()  # Labels whose spellings are not to be merged.
    relabel: dict[str, str] = field(default_factory=dict)
    relabel_actual: dict[str, str] = field(default_factory=dict)
    relabel_predicted: dict[str, str] = field(default_factory=dict)
    negative: tuple[str, ...] = ()  # Every other class is positive.
    missing: tuple[str, ...] = ()  # Codes such as 999. With "" among them, no other number is one.
    find_class: bool | None = None  # A prediction is a text that names its class.
    multi_label: bool | None = None  # A case has a set of labels.
    raters: tuple[str, ...] = ()  # With "" alone, no columns are taken for raters.
    skip: tuple[str, ...] = ()  # Of several files, those that are not read.
    keep_repeats: bool | None = None  # Files may have the same rows.
    ignore: tuple[str, ...] = ()  # Actual classes whose cases are left out.
    undecided: tuple[str, ...] = ()  # Predictions that are no class, besides the usual words.
    blank: Literal["unanswered", "undecided", "omit"] | None = None  # A case with no output.
    hidden: Literal["read", "skip"] | None = None  # Rows that a spreadsheet hides.
    join_on: str | None = (
        None  # A name or A,B; OWN=OTHER if they differ; or "" for the rows' order.
    )
    pool: bool | None = None  # Stacked models' rows may be counted together.
    only: dict[str, str] = field(default_factory=dict)  # The values that pick out one of them.
    is_flipped: bool | None = None  # The user turns the score round, so it may run backwards.

    @property
    def maps_labels(self) -> bool:
        return bool(self.relabel or self.relabel_actual or self.relabel_predicted or self.negative)

    def saved(self) -> dict[str, Any]:
        given = {name: value for name, value in asdict(self).items() if value not in (None, (), {})}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in given.items()}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> "Choices":
        known = {each.name for each in fields(cls)}
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in saved.items()
            if name in known
        }
        return cls(**values)


OPTIONS = {
    "encoding": "--encoding NAME",
    "sheet": "--sheet NAME",
    "range": "--range B2:D4",
    "shape": "--shape cases|matrix, --range B2:D4",
    "hidden": "--hidden read|skip",
    "rows": "--rows actual|predicted",
    "actual": "--actual COLUMN, --truth FILE, --range B2:D4",
    "predicted": "--predicted COLUMN, --score COLUMN, --range B2:D4",
    "score": "--score COLUMN",
    "count": '--count COLUMN, --count "", --weight COLUMN',
    "weight": '--weight COLUMN, --weight ""',
    "unchecked": "--unchecked scale|omit",
    "cluster": '--cluster COLUMN, --cluster ""',
    "split_by": "--by COLUMN, --where CONDITION",
    "pool": "--by COLUMN, --where CONDITION, --pool",
    "rivals": "--versus COLUMN",
    "positive": "--positive LABEL",
    "score_class": "--positive LABEL, --score-for LABEL",
    "negative": "--negative LABEL, --positive LABEL, --score-for LABEL",
    "missing": '--missing VALUE, --missing ""',
    "find_class": "--find-class, --no-find-class",
    "multi_label": "--multi-label, --actual COLUMN",
    "raters": "--raters A,B,C",
    "skip": "--skip FILE, --versus FILE, --truth FILE",
    "keep_repeats": "--skip FILE, --keep-repeats",
    "score_kind": "--score-is class|confidence",
    "letter_case": "--case merge|keep, --separate LABEL",
    "relabel": "--map OLD=NEW, --map-predicted OLD=NEW",
    "join_on": '--on COLUMN, --on A,B, --on ""',
}


class Question(InputError):
    """The file can be read once the user settles `choice`, a field of `Choices`."""

    def __init__(self, message: Message, choice: str) -> None:
        super().__init__(message, OPTIONS[choice])
        self.choice = choice


def column_named(table: "DataTable", name: str, choice: str) -> int:
    try:
        return table.column(name)
    except InputError as error:
        raise Question(error.message, choice) from None
