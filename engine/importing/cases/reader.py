"""A table with one row a case, or a count of cases, as `Cases`."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.data.cases import Cases, Model, tally
from engine.data.matrix import MAX_CLASSES, MAX_TOTAL, Array
from engine.data.spelling import is_missing, label_key, loose_key, natural_order, tidy
from engine.data.table import DataTable
from engine.data.text_cells import Coded
from engine.importing.cases.columns import Columns, read_columns, too_many_values
from engine.importing.cases.exclusions import Exclusions
from engine.importing.cases.plausibility import check_classes, check_common_labels, no_usable_rows
from engine.importing.cases.roles import RoleGuess
from engine.importing.cases.score_meaning import model_of_score
from engine.importing.cases.stacking import find_stacking
from engine.importing.cases.summary_rows import SummaryRows
from engine.importing.choices import Choices, Question
from engine.importing.labels import choose_positive, find_label, settle_labels
from engine.importing.reading import Reading
from engine.importing.words.conventions import counterpart
from engine.project.classes import rest_label
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import MAX_COUNT, parse_count

_PASS = 1 << 20


class CaseReader:
    def __init__(
        self, table: DataTable, choices: Choices, reading: Reading, progress: Progress
    ) -> None:
        self.table, self.choices, self.reading, self.progress = table, choices, reading, progress
        self.roles, self.names = reading.roles, table.names
        self.summary_rows = SummaryRows(table)
        self.sample = [row for row in table.sample if row not in self.summary_rows]
        self.unwrap = _weka_label if _is_weka(table) else str

    def read(self) -> Cases:
        if not self.sample:
            raise no_usable_rows([])
        roles, reading = self.roles, self.reading
        guess = RoleGuess(self.table, self.sample, self.choices, roles)
        guess.settle()
        reading.notices += [*self.table.notices, *guess.notices]
        assert roles.actual is not None
        self.actual = roles.actual
        self.call = roles.unused_predicted if roles.predicted is None else roles.predicted
        self.label_columns = [self.actual, *([] if self.call is None else [self.call])]

        columns = self._read_columns()
        rows = self._keep_usable(columns)
        weights = None if roles.count is None else columns.numbers[roles.count].astype(np.int64)
        codes = self._classes(columns)
        sizes = tally([codes[self.actual]], (len(reading.labels),), weights)
        positive = choose_positive(reading.labels, sizes.tolist(), self.choices.positive)
        reading.positive = positive.index
        main = self._main_model(columns, codes)
        reading.state_positive(positive)
        self._notice_stacking(guess)
        return Cases(reading.labels, codes[self.actual], (main,), weights, rows)

    def _read_columns(self) -> Columns:
        roles = self.roles
        labels = {
            column: "actual" if column == self.actual else "predicted"
            for column in self.label_columns
        }
        scores = [roles.score, *roles.class_scores]
        numbers = [column for column in (*scores, roles.count) if column is not None]
        summary = self.summary_rows.condition(self.actual)
        return read_columns(self.table, labels, numbers, summary, self.progress)

    def _keep_usable(self, columns: Columns) -> Array | None:
        """Drop the rows that cannot be used. Returns the places of the rest, if any were dropped."""
        reading, exclusions = self.reading, Exclusions(self.table.rows, self.table.first_line)
        truth = columns.labels[self.actual]
        if _rows_with(truth, lambda spelling: not spelling.strip()).any():
            exclusions.ignore(self.table.blank_rows(self.progress))
        summaries = 0 if columns.is_summary is None else exclusions.ignore(columns.is_summary)
        summaries += _ignore_unmarked_total(truth, exclusions)
        if summaries:
            reading.notices.append(
                msg("Skipped {n} {n:row|rows} of totals or repeated headers.", n=summaries)
            )
        for reason, rows in self.table.ruled_out:
            exclusions.leave_out(rows, reason)

        kept_words = {loose_key(word) for word in self.choices.keep_words}
        required = [c for c in self.label_columns if c != self.roles.unused_predicted]
        words = {
            s for c in required for s in columns.labels[c].spellings if is_missing(self.unwrap(s))
        }
        reading.missing_words = tuple(sorted({tidy(word) for word in words} - {""}))
        missing = {word for word in words if loose_key(word) not in kept_words or not tidy(word)}
        for column in required:
            reason = msg("no label in “{name}”", name=self.names[column])
            exclusions.leave_out(_rows_with(columns.labels[column], missing.__contains__), reason)
        for column, numbers in columns.numbers.items():
            # A row with no count is not left out: it might stand for any number of cases.
            if column != self.roles.count:
                reason = msg("no readable score in “{name}”", name=self.names[column])
                exclusions.leave_out(np.isnan(numbers), reason)
        if self.roles.count is not None:
            self._check_counts(self.roles.count, columns.numbers[self.roles.count], exclusions.kept)

        reading.left_out += exclusions.left_out
        reading.rows_used = int(np.count_nonzero(exclusions.kept))
        if not reading.rows_used:
            raise no_usable_rows([entry.reason for entry in exclusions.left_out])
        if reading.rows_used == self.table.rows:
            return None
        for coded in columns.labels.values():
            coded.codes = coded.codes[exclusions.kept]
        columns.numbers = {
            column: numbers[exclusions.kept] for column, numbers in columns.numbers.items()
        }
        return np.arange(self.table.rows, dtype=np.int32)[exclusions.kept]

    def _check_counts(self, column: int, counts: Array, kept: Array) -> None:
        name = self.names[column]
        for cell in {row[column] for row in self.sample}:
            try:
                if not is_missing(cell):
                    parse_count(cell)
            except InputError as error:
                raise Question(
                    msg("In “{name}”: {problem}", name=name, problem=error.message), "count"
                ) from None
        bad = np.flatnonzero(kept & ~((counts >= 0) & (counts % 1 == 0) & (counts <= MAX_COUNT)))
        if len(bad):
            message = msg(
                "On line {line}, “{name}” is not a whole count between 0 and 10¹⁵.",
                line=int(bad[0]) + self.table.first_line,
                name=name,
            )
            raise Question(message, "count")
        total = counts[kept].sum()
        if total > MAX_TOTAL:
            raise InputError(msg("The counts add up to more than 10¹⁸, which is the limit."))
        if kept.any() and not total:
            raise Question(msg("Every count in “{name}” is 0.", name=name), "count")

    def _classes(self, columns: Columns) -> dict[int, Array]:
        """Settle the classes, and return each label column as their codes."""
        reading = self.reading
        if self.call is not None and self.call == self.roles.unused_predicted:
            self._drop_unusable_call(columns)
        found = {column: _spelling_counts(columns.labels[column]) for column in self.label_columns}
        agreement = 0.0
        if self.call is not None:
            agreement = float(
                np.mean([loose_key(r[self.actual]) == loose_key(r[self.call]) for r in self.sample])
            )
        for column, spellings in found.items():
            choice = "actual" if column == self.actual else "predicted"
            check_classes(
                self.names[column], spellings, choice, agreement, self.roles.count is not None
            )

        labelling = settle_labels(list(found.values()), self.choices, self.unwrap)
        reading.take_labels(labelling)
        reading.labels = self._all_labels(labelling.labels)
        present = {
            column: sorted({labelling.label_of[s] for s in spellings}, key=natural_order)
            for column, spellings in found.items()
        }
        for column in self.label_columns[1:]:
            check_common_labels(
                (self.names[self.actual], self.names[column]), present[self.actual], present[column]
            )
        if (
            self.call is not None
            and len(reading.labels) > 2
            and (unseen := [x for x in present[self.call] if x not in present[self.actual]])
        ):
            reading.notices.append(
                msg("Predicted, but never the actual class: {labels}.", labels=quoted(unseen))
            )
        code_of = {label: code for code, label in enumerate(reading.labels)}
        return {
            column: _recode(
                columns.labels[column], lambda s: code_of.get(labelling.label_of.get(s, ""), 0)
            )
            for column in self.label_columns
        }

    def _drop_unusable_call(self, columns: Columns) -> None:
        """Predictions that were not asked for must not add classes or stop the import."""
        assert self.call is not None
        known = {loose_key(s) for s in _spelling_counts(columns.labels[self.actual])}
        if not known.issuperset(map(loose_key, _spelling_counts(columns.labels[self.call]))):
            self.label_columns.remove(self.call)
            self.call = None

    def _all_labels(self, labels: list[str]) -> tuple[str, ...]:
        """The classes that occur, with those that only have a score or are implied."""
        if self.roles.class_scores:
            scored = [self._scored_label(name, labels) for name in self.roles.class_scores.values()]
            labels = list(dict.fromkeys([*scored, *labels]))
        if len(labels) == 1:
            named = self.choices.positive
            other = named if named and find_label(named, labels) is None else counterpart(labels[0])
            labels = sorted([*labels, other or rest_label(labels[0])], key=natural_order)
        if len(labels) > MAX_CLASSES:
            raise too_many_values(self.names[self.actual], "actual")
        return tuple(labels)

    def _scored_label(self, name: str, labels: list[str] | tuple[str, ...]) -> str:
        mapped = list(self.choices.relabel)
        if (place := find_label(name, mapped)) is not None:
            name = self.choices.relabel[mapped[place]]
        place = find_label(name, labels)
        return tidy(name) if place is None else labels[place]

    def _main_model(self, columns: Columns, codes: dict[int, Array]) -> Model:
        roles = self.roles
        calls = None if self.call is None else codes[self.call]
        if roles.class_scores:
            return self._model_of_class_scores(columns, None if roles.predicted is None else calls)
        if roles.score is None:
            assert roles.predicted is not None
            return Model(self.names[roles.predicted], calls)
        name = self.names[roles.score]
        labels = self.reading.labels
        if (
            calls is None
            and len(labels) > 2
            and self.choices.positive is None
            and self.choices.score_class is None
        ):
            message = msg(
                "One score cannot tell {n} classes apart. Choose a column of predicted classes, or name the class that “{name}” speaks for.",
                n=len(labels),
                name=name,
            )
            raise Question(message, "score_class")
        choices = self.choices
        if roles.predicted is None and len(labels) > 2:
            choices = replace(choices, score_kind="class")
        model = model_of_score(name, columns.numbers[roles.score], calls, choices, self.reading)
        if roles.predicted is None:
            return replace(model, predicted=None)
        return replace(model, name=self.names[roles.predicted])

    def _model_of_class_scores(self, columns: Columns, calls: Array | None) -> Model:
        labels = self.reading.labels
        scores: dict[int, Array] = {}
        code_of = {label: code for code, label in enumerate(labels)}
        for column, name in self.roles.class_scores.items():
            code = code_of[name if name in code_of else self._scored_label(name, labels)]
            scores[code] = (
                scores[code] + columns.numbers[column]
                if code in scores
                else columns.numbers[column]
            )
        first = self.names[next(iter(self.roles.class_scores))]
        name = first if self.roles.predicted is None else self.names[self.roles.predicted]
        if calls is None:
            calls = _first_largest(scores)
            self.reading.notices.append(
                msg("The predicted class is the one with the largest score.")
            )
        if len(labels) == 2:
            # One score is kept, so that swapping the classes leaves the same cases misclassified.
            code = self.reading.positive if self.reading.positive in scores else next(iter(scores))
            scores = {code or 0: scores[code or 0]}
        return Model(name, calls, scores)

    def _notice_stacking(self, guess: RoleGuess) -> None:
        outputs = self.roles.used()
        found = find_stacking(self.table, guess.columns, self.actual, outputs, self.progress)
        if found:
            self.reading.stacked_by = found[1]
            self.reading.notices.append(
                msg(
                    "Each “{case}” occurs once for each “{model}”, so the file stacks several models and the overall figures pool them. Split it by “{model}” to judge each one.",
                    case=found[0],
                    model=found[1],
                )
            )


def _is_weka(table: DataTable) -> bool:
    return table.names[:3] == ("inst#", "actual", "predicted")


def _weka_label(cell: str) -> str:
    """Weka writes `2:no` for its second class, and `?` for no class."""
    label = re.sub(r"^\s*\d+:", "", cell).strip().strip("'")
    return "" if label == "?" else label


def _spelling_counts(coded: Coded) -> Counter[str]:
    times = tally([coded.codes], (len(coded.spellings),), None).tolist()
    return +Counter(dict(zip(coded.spellings, times, strict=True)))


def _rows_with(coded: Coded, test: Callable[[str], bool]) -> Array:
    rows = np.zeros(len(coded.codes), dtype=bool)
    for code, spelling in enumerate(coded.spellings):
        if test(spelling):
            rows |= coded.codes == code
    return rows


def _recode(coded: Coded, code_of: Callable[[str], int]) -> Array:
    """In place and in parts: a second copy of a hundred million codes would not be small."""
    new = np.array([code_of(spelling) for spelling in coded.spellings], dtype=np.int16)
    for start in range(0, len(coded.codes), _PASS):
        part = coded.codes[start : start + _PASS]
        part[:] = new.take(part)
    return coded.codes


def _first_largest(scores: dict[int, Array]) -> Array:
    (first, best), *rest = scores.items()
    calls = np.full(len(best), first, dtype=np.int16)
    for code, column in rest:
        calls[column > best] = code
        best = np.maximum(best, column)
    return calls


def _ignore_unmarked_total(truth: Coded, exclusions: Exclusions) -> int:
    """A last row that is the sum of a column of zeros and ones, with no word to say so."""
    keys = [label_key(spelling) for spelling in truth.spellings]
    odd = [code for code, key in enumerate(keys) if key not in ("", "0", "1")]
    if len(odd) != 1 or not keys[odd[0]].isdigit() or "1" not in keys:
        return 0
    last = len(truth.codes) - 1 - int(exclusions.kept[::-1].argmax())
    is_total = truth.codes == odd[0]
    ones = np.count_nonzero(_rows_with(truth, lambda spelling: label_key(spelling) == "1"))
    # Up to a few, it is likelier to be one more class.
    if is_total[last] and np.count_nonzero(is_total) == 1 and int(keys[odd[0]]) == ones > 3:
        return exclusions.ignore(is_total)
    return 0
