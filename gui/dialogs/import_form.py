"""The choices about how to read a file, showing what was guessed for each."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.data.record import ROLE_NAMES
from engine.importing.cases.join_keys import BY_ORDER, name_of_ids
from engine.importing.cases.missing_codes import code_among
from engine.importing.cases.profile import Profile
from engine.importing.cases.raters import alike_columns
from engine.importing.choices import NO_COLUMN
from engine.importing.formats.encodings import ENCODINGS
from engine.importing.labels import ACTUAL, PREDICTED
from engine.importing.reading import Reading
from engine.importing.several_files import FileQuestion
from engine.importing.words.conventions import conventional_positive
from engine.importing.words.names import names_sampling_weights
from engine.text import Text, Wording, msg
from engine.text.messages import quoted
from gui import theme
from gui.widgets.controls import Choice, Label, scale_font, set_colour

Options = Iterable[tuple[Any, Text]]
Offers = dict[str, tuple[Options, Any]]  # For each row that is shown, also the current value.

_COLUMNS_TRIED = 30
_TITLES = {
    "skip": msg("Files"),
    "sheet": msg("Sheet"),
    "encoding": msg("Encoding"),
    "hidden": msg("Hidden rows"),
    "shape": msg("The file holds"),
    "multi_label": msg("Each case has"),
    "raters": msg("Raters"),
    "header": msg("First row"),
    "rows": msg("The rows are"),
    "join_on": msg("Join on"),
    "truth_id": msg("Id in the truth file"),
    **{role: ROLE_NAMES[role] for role in ("actual", "predicted", "score")},
    "find_class": msg("The answers"),
    "missing": msg("No value"),
    "score_kind": msg("The score is"),
    "score_class": msg("A high score means"),
    "count": ROLE_NAMES["count"],
    "weight": ROLE_NAMES["weight"],
    "cluster": ROLE_NAMES["cluster"],
    "unchecked": msg("No actual class"),
    "blank": msg("No answer"),
    "pool": msg("Model"),
    "negative": msg("Good class"),
    "positive": msg("Positive class"),
    "positive_call": msg("Positive prediction"),
    "letter_case": msg("Spellings"),
}


class ImportForm(QWidget):
    """`choose` takes fields of the choices."""

    def __init__(self, words: Wording, choose: Callable[..., object]) -> None:
        super().__init__()
        self._words, self._choose = words, choose
        self._reading: Reading | None = None
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self.choices: dict[str, Choice] = {}
        self._titles: dict[str, Label] = {}
        for name, title in _TITLES.items():
            self.choices[name] = Choice(words(title), partial(self._pick, name), 20)
            self.choices[name].setPlaceholderText(words(msg("Choose…")))
            self._titles[name] = Label(words(title))
            self._form.addRow(self._titles[name], self.choices[name])

    def show_reading(self, reading: Reading, is_text_file: bool, is_open_already: bool) -> None:
        self._reading = reading
        offers = _about_the_file(reading, is_text_file) | _about_the_classes(reading)
        if reading.table and not reading.is_unfolded:
            offers |= _about_the_columns(reading)
        elif reading.rows or reading.asked == "rows":
            sides = {"actual": msg("Actual classes"), "predicted": msg("Predicted classes")}
            offers["rows"] = sides.items(), reading.rows
        offers |= _about_the_files(reading) | _about_the_kind_of_study(reading)
        if reading.truth_columns:
            offers |= _about_the_join(reading)
        # Once the file is open, the window's filter says which model is in view.
        if reading.stacked_models and (reading.asked == "pool" or not is_open_already):
            offers["pool"] = _models(reading)
        open_rows = _open_rows(reading, offers)
        for name, choice in self.choices.items():
            self._form.setRowVisible(choice, name in offers)
            if name in offers:
                options, current = offers[name]
                # A refused choice stays in view, so that an arrow key can move on from it.
                is_refused = name == reading.asked and name not in (
                    "join_on",
                    "pool",
                    "skip",
                    "negative",
                )
                current = getattr(reading.choices, name) if is_refused else current
                choice.offer(((value, self._words(text)) for value, text in options), current)
            title, is_open = self._titles[name], name in open_rows
            title.setText(("▶ " if is_open else "") + self._words(_title(name, reading)))
            scale_font(title, bold=is_open)
            colours = theme.current()
            set_colour(
                title, QPalette.ColorRole.WindowText, colours.mark if is_open else colours.ink
            )
        if open_rows and not self.isVisible():
            self.choices[open_rows[0]].setFocus()

    @property
    def pairs_two_codings(self) -> bool:
        return self._reading is not None and _has_two_codings(self._reading)

    def _pick(self, name: str, value: Any) -> None:
        assert self._reading
        if name in ("join_on", "truth_id"):
            self._pick_ids()
        elif name in ("positive", "positive_call") and self.pairs_two_codings:
            self._pick_positives(self._reading)
        elif name == "skip":
            self._choose(**value)
        elif name == "raters":
            self._choose(raters=value, predicted=None, score=None)
        elif name == "negative":
            self._choose(negative=value, positive=None, score_class=None)
        elif name == "pool":
            self._choose(pool=not value or None, only=value)
        else:
            self._choose(**{name: value})

    def _pick_ids(self) -> None:
        own, other = (self.choices[name].value for name in ("join_on", "truth_id"))
        assert self._reading
        is_one_column = own in self._reading.own_columns
        if self.choices["truth_id"].isHidden():
            other = None
        if own is not None and (other is None or not is_one_column):
            self._choose(join_on=own)
        elif own:
            self._choose(join_on=name_of_ids(own, other))

    def _pick_positives(self, reading: Reading) -> None:
        assert reading.labelling
        pairs = []
        for name, found in zip(("positive", "positive_call"), reading.labelling.found, strict=True):
            place = self.choices[name].currentIndex()
            usual = conventional_positive(found) if place < 0 else place
            if usual is None:
                return  # The other column's is still to be chosen.
            pairs.append([found[usual], found[1 - usual]])
        classes = [reading.labelling.read_as(ACTUAL)[label] for label in pairs[ACTUAL]]
        mapping = dict(zip(pairs[PREDICTED], classes, strict=True))
        self._choose(positive=classes[0], relabel_predicted=mapping)


def _open_rows(reading: Reading, offers: Offers) -> list[str]:
    """Returns those that the message is about."""
    names = [reading.asked] if reading.error else list(reading.to_confirm)
    names += ["skip"] if "keep_repeats" in names else []
    if "relabel" in names and "positive_call" in offers:
        names += ["positive", "positive_call"]
    return [name for name in offers if name in names]


def _about_the_file(reading: Reading, is_text: bool) -> Offers:
    source = reading.source
    offers: Offers = {}
    if len(reading.sheets) > 1:
        offers["sheet"] = _same(reading.sheets), source and source.sheet
    if reading.has_hidden_rows or reading.choices.hidden:
        ways = {"read": msg("Read them too"), "skip": msg("Leave out")}
        offers["hidden"] = ways.items(), reading.choices.hidden
    if is_text and not isinstance(reading.error, FileQuestion):
        offers["encoding"] = ENCODINGS.items(), source.encoding if source else None
    if (reading.grid and not reading.is_unfolded) or (source and not reading.table):
        shapes = {"cases": msg("One row for each case"), "matrix": msg("A finished matrix")}
        found = "matrix" if reading.rows or reading.blocks else None
        offers["shape"] = (
            shapes.items(),
            reading.choices.shape or ("cases" if reading.table else found),
        )
    if reading.grid and (reading.table or reading.choices.header is not None):
        rows = {True: msg("Column names"), False: msg("Data")}
        has_header = reading.table.has_header if reading.table else reading.choices.header
        offers["header"] = rows.items(), has_header
    return offers


def _about_the_files(reading: Reading) -> Offers:
    """Each value is a change to the choices."""
    error, skipped = reading.error, reading.choices.skip
    options: list[tuple[Any, Text]] = []
    if isinstance(error, FileQuestion):
        options.append(
            ({"skip": (*skipped, error.file)}, msg("Leave out “{name}”", name=error.file))
        )
        options += [({"keep_repeats": True}, msg("Read both"))] * error.is_repeat
    elif skipped:
        options.append(({}, msg("Leave out {names}", names=quoted(skipped, 2))))
    options += [({"skip": ()}, msg("Take back the files that were left out"))] * bool(skipped)
    return {"skip": (options, None if isinstance(error, FileQuestion) else {})} if options else {}


def _about_the_kind_of_study(reading: Reading) -> Offers:
    offers: Offers = {}
    if reading.asked == "multi_label" or reading.choices.multi_label is not None:
        kinds = {True: msg("Several labels"), False: msg("One class")}
        offers["multi_label"] = kinds.items(), reading.choices.multi_label
    if reading.table and not reading.is_unfolded:
        current = reading.project.datasets[0].raters if reading.project else ()
        if names := current or alike_columns(reading.table):
            none = ("",)
            offers["raters"] = [(names, quoted(names, 4)), (none, msg("(none)"))], current or none
    return offers


def _about_the_columns(reading: Reading) -> Offers:
    assert reading.table
    names, roles = reading.table.names, reading.roles
    offers: Offers = {}
    for role in ROLE_NAMES:
        none = [] if role == "actual" else [(NO_COLUMN, msg("(none)"))]
        place = getattr(roles, role)
        offers[role] = [*none, *_same(names)], NO_COLUMN if place is None else names[place]
    alone = (NO_COLUMN, msg("(none: independent cases)"))
    asked = [reading.repeating] if reading.repeating else []
    offers["cluster"] = (
        [*_same(asked), alone, *_same(n for n in names if n not in asked)],
        offers["cluster"][1],
    )
    weights = [reading.weight_candidate] if reading.weight_candidate else []
    equal = (NO_COLUMN, msg("(none: all count equally)"))
    others = _same(name for name in names if name not in weights)
    offers["weight"] = [*_same(weights), equal, *others], offers["weight"][1]
    counts = (
        each
        for each in offers["count"][0]
        if not names_sampling_weights(each[0]) or each[0] == offers["count"][1]
    )
    offers["count"] = list(counts), offers["count"][1]
    if reading.has_unchecked:
        ways = {
            "scale": msg("Not checked: the checked cases stand for them"),
            "omit": msg("Leave out"),
        }
        offers["unchecked"] = ways.items(), reading.choices.unchecked or "omit"
    if reading.asked == "find_class" or reading.choices.find_class is not None:
        ways_to_read = {
            True: msg("Find the class that each names"),
            False: msg("Read each as a class"),
        }
        offers["find_class"] = ways_to_read.items(), reading.choices.find_class
    said = reading.choices.missing
    if code := reading.missing_code or next(filter(None, said), None) or _any_code(reading):
        others_said = tuple(each for each in said if each not in ("", code))
        codes = {
            (*others_said, code): msg("{code} means no value", code=code),
            (*others_said, ""): msg("{code} is a real value", code=code),
        }
        offers["missing"] = codes.items(), said
    if roles.class_scores:
        each = msg("One for each class ({n} columns)", n=len(roles.class_scores))
        offers["score"] = [(None, each), *offers["score"][0]], None
    if reading.asked == "score_kind" or None not in (roles.score, roles.predicted):
        kinds = {
            "class": msg("One class’s score"),
            "confidence": msg("Confidence in the prediction"),
        }
        offers["score_kind"] = kinds.items(), reading.score_kind
    return offers


def _any_code(reading: Reading) -> str | None:
    """A marker that is added later may have one."""
    assert reading.table
    names, sample = reading.table.names[:_COLUMNS_TRIED], reading.table.sample
    columns = (Profile(place, name, sample) for place, name in enumerate(names))
    codes = (code_among(each.finite) for each in columns if not each.is_id and each.is_numeric)
    return next(filter(None, codes), None)


def _about_the_join(reading: Reading) -> Offers:
    own, other = reading.joined_on or (None, None)
    by_order = [(BY_ORDER, msg("The order of the rows"))]
    together = (ids for ids in (own, reading.several_ids) if ids and ids not in reading.own_columns)
    several = {ids: ids.replace(",", " + ") for ids in together}
    offers: Offers = {"join_on": ([*by_order, *several.items(), *_same(reading.own_columns)], own)}
    if own != BY_ORDER and own not in several:
        offers["truth_id"] = _same(reading.truth_columns), other
    return offers


def _about_the_classes(reading: Reading) -> Offers:
    labels, asked = reading.labels, reading.asked
    offers: Offers = {}
    found = reading.labelling.found[ACTUAL] if reading.labelling else ()
    if reading.choices.negative or (
        len(found) > 2
        and reading.roles.score is not None
        and (asked in ("negative", "score_class"))
    ):
        goods = [((name,), msg("“{name}”: all others are positive", name=name)) for name in found]
        offers["negative"] = [*goods, ((), msg("(none)"))], reading.choices.negative or None
    if labels and (asked in ("score_class", "negative") or reading.score_class):
        offers["score_class"] = _same(labels), reading.score_class
    positive = None if reading.positive is None else labels[reading.positive]
    if reading.labelling and _has_two_codings(reading):
        for name, side in (("positive", ACTUAL), ("positive_call", PREDICTED)):
            read_as = reading.labelling.read_as(side)
            current = next((old for old, new in read_as.items() if new == positive), None)
            offers[name] = _same(read_as), current
    elif len(labels) == 2 or (labels and asked == "positive"):
        corners = msg("The top left cell"), msg("The bottom right cell")
        options = zip(labels, corners, strict=True) if _asks_for_tp(reading) else _same(labels)
        offers["positive"] = options, positive
    if reading.has_blank_results:
        blanks = {
            "unanswered": msg("Count against a goal"),
            "undecided": msg("Count as undecided"),
            "omit": msg("Leave out"),
        }
        offers["blank"] = blanks.items(), reading.choices.blank or "unanswered"
    if asked == "letter_case" or reading.choices.letter_case:
        ways = {"merge": msg("They are the same class"), "keep": msg("Keep them apart")}
        offers["letter_case"] = ways.items(), reading.choices.letter_case
    return offers


def _models(reading: Reading) -> tuple[Options, Any]:
    options: list[tuple[Any, Text]] = [
        (only, ", ".join(f"{name} = {value}" for name, value in only.items()))
        for only in reading.stacked_models
    ]
    options.append(({}, msg("All of them, pooled")))
    return options, reading.choices.only or ({} if reading.choices.pool else None)


def _has_two_codings(reading: Reading) -> bool:
    """Whether it has Malignant and Benign in one column, against Positive and Negative in the other."""
    actual, predicted = reading.labelling.found if reading.labelling else ((), ())
    return len(actual) == len(predicted) == 2 and actual != predicted


def _same(names: Iterable[str]) -> Options:
    return [(name, name) for name in names]


def _asks_for_tp(reading: Reading) -> bool:
    return reading.is_bare and len(reading.labels) == 2


def _title(name: str, reading: Reading) -> Text:
    return msg("TP is") if name == "positive" and _asks_for_tp(reading) else _TITLES[name]
