"""A table with one row for each case, or for each count of cases, as `Cases`."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.data.cases import NO_CALL, Cases, Model, tally
from engine.data.matrix import MAX_CLASSES, Array
from engine.data.notices import NOTICES
from engine.data.record import LeftOut
from engine.data.spelling import UNCALCULATED, loose_key, natural_order, tidy
from engine.data.table import DataTable
from engine.data.text_cells import all_spellings
from engine.importing.cases import plausibility
from engine.importing.cases.calls import Calls, recoded, with_undecided
from engine.importing.cases.class_in_text import with_classes_found
from engine.importing.cases.clusters import settle_clusters
from engine.importing.cases.columns import Columns, read_columns, spelling_counts, too_many_values
from engine.importing.cases.count_rows import cut_off_column, is_unfolded
from engine.importing.cases.guess_actual import guess_actual
from engine.importing.cases.guess_count import guess_count
from engine.importing.cases.guess_outputs import guess_outputs
from engine.importing.cases.missing_codes import ask_about_code, code_among, code_among_labels
from engine.importing.cases.roles import RoleAssignment
from engine.importing.cases.score_meaning import are_percentages, model_of_score
from engine.importing.cases.stacking import models_in, stacking_columns
from engine.importing.cases.summary_rows import SummaryRows
from engine.importing.cases.usable_rows import UsableRows
from engine.importing.cases.weights import ask_about_weights, read_weights
from engine.importing.choices import Choices, Question
from engine.importing.labels import (
    ACTUAL,
    PREDICTED,
    Labelling,
    choose_positive,
    find_label,
    settle_labels,
)
from engine.importing.matrices.pairing import diagonal_leads
from engine.importing.reading import Reading
from engine.importing.words.conventions import counterpart, is_negative_word
from engine.importing.words.names import subject_of
from engine.project.classes import rest_label
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted


class CaseReader:
    def __init__(
        self, table: DataTable, choices: Choices, reading: Reading, progress: Progress
    ) -> None:
        self.table, self.choices, self.reading, self.progress = table, choices, reading, progress
        self.roles, self.names = reading.roles, table.names
        self.summary_rows = SummaryRows(table, progress)
        self.sample = [row for row in table.sample if row not in self.summary_rows]

    def read(self) -> Cases:
        roles, reading = self.roles, self.reading
        assignment = self._assign_roles()
        assert roles.actual is not None
        self.actual = roles.actual
        self.call = roles.unused_predicted if roles.predicted is None else roles.predicted

        columns = self._read_columns()
        usable = UsableRows(self.table, columns, reading)
        rows, self._undecided = usable.keep(self.progress), usable.undecided_scores
        self._check_share_read(is_guessed="actual" in assignment.to_confirm)
        repeats = None if roles.count is None else columns.numbers[roles.count].astype(np.int64)
        actual, calls = self._classes(columns)
        self._check_stacking(assignment)
        sizes = tally([actual], (len(reading.labels),), repeats)
        positive = choose_positive(reading.labels, sizes.tolist(), self.choices.positive)
        reading.positive = positive.index
        model = self._model(columns, actual, calls)
        reading.state_positive(positive)
        model = with_undecided(model, self._undecided, self.choices)
        clusters = settle_clusters(assignment, rows, reading, self.progress)
        cases = Cases(reading.labels, actual, (model,), repeats, rows, clusters)
        if usable.checks:
            return cases.with_checks(usable.checks)
        return cases.with_weights(read_weights(assignment, rows, model, reading, self.progress))

    def _assign_roles(self) -> RoleAssignment:
        if not self.sample:
            raise plausibility.no_usable_rows([])
        assignment = RoleAssignment(self.table, self.sample, self.choices, self.roles)
        if len(assignment.columns) < 2:
            raise InputError(
                msg(
                    "Only one column was found. Fourfold needs the actual class, and a predicted class or a score."
                ),
                "--truth FILE",
            )
        if self.roles.actual is None:
            self.roles.actual = guess_actual(assignment).index
        guess_outputs(assignment, assignment.columns[self.roles.actual])
        ask_about_weights(assignment, self.reading)
        if self.choices.count is None:
            guess_count(assignment)
        self.reading.notices += [*self.table.notices, *assignment.notices]
        for choice, guess in assignment.to_confirm.items():
            self.reading.ask(choice, guess)
        return assignment

    def _read_columns(self) -> Columns:
        roles = self.roles
        labels = {self.actual: "actual"} | ({} if self.call is None else {self.call: "predicted"})
        scores = [column for column in (roles.score, *roles.class_scores) if column is not None]
        summary = self.summary_rows.condition(self.actual)
        table = self._with_calls_found()
        columns = read_columns(table, labels, scores, roles.count, summary, self.progress)
        if roles.score is not None:
            self.reading.missing_code = code_among(columns.numbers[roles.score])
            ask_about_code(self.names[roles.score], self.reading.missing_code, self.choices)
        for column in sorted(roles.used()):
            coded = columns.labels.get(column)
            if UNCALCULATED in (coded.spellings if coded else (row[column] for row in self.sample)):
                raise InputError(msg("“{name}” cannot be read.", name=self.names[column]))
        self.reading.notices += columns.notices
        return columns

    def _with_calls_found(self) -> DataTable:
        """The data set keeps the answers as they were written, for the user to read."""
        table, column, choices = self.table, self.roles.predicted, self.choices
        if column is None:
            return table
        classes = list({row[self.actual]: None for row in self.sample})
        if choices.find_class is None and not choices.maps_labels and not choices.ignore:
            plausibility.check_single_labels(
                self.names[self.actual], list(map(tidy, classes)), "actual"
            )
        if choices.find_class:
            classes = all_spellings(table, self.actual, self.progress)
            self.reading.notices.append(NOTICES["class_found"].fill(name=self.names[column]))
        return with_classes_found(table, column, classes, choices)

    def _check_share_read(self, is_guessed: bool) -> None:
        """A reading that explains next to nothing of the file is a wrong one."""
        used = self.reading.rows_used
        others = sum(entry.rows for entry in self.reading.left_out)
        if self.reading.grid and not self.choices.range:
            others += sum(map(any, self.reading.grid.head[: max(self.table.first_line - 2, 0)]))
        is_little = (used == 1 and others > 2) or (is_guessed and others > max(used, 2))
        if is_little and self.choices.actual is None:
            message = msg(
                "Read this way, only {n} of the file’s {lines} lines {n:gives|give} a case. Choose the column of actual classes, or the range to read.",
                n=used,
                lines=used + others,
            )
            raise Question(message, "actual")

    def _classes(self, columns: Columns) -> tuple[Array, Array | None]:
        """Settles the classes, and returns the actual and the predicted ones as their codes."""
        reading, truth = self.reading, columns.labels[self.actual]
        found = [spelling_counts(truth), Counter[str]()]
        if code := code_among_labels(found[ACTUAL]):
            reading.missing_code = code
            ask_about_code(self.names[self.actual], code, self.choices)
        if (column := self.roles.predicted) is not None:
            known = [*found[ACTUAL], *self.roles.class_scores.values()]
            calls = Calls.of(columns.labels[column], known, self.choices)
            reading.take_undecided(calls.others)
            calls.require_some(self.names[column], "predicted")
            found[PREDICTED], self._undecided = calls.classes, calls.undecided
        elif self.call is not None:
            found[PREDICTED] = spelling_counts(columns.labels[self.call])
        is_known = set(map(loose_key, found[PREDICTED])) <= set(map(loose_key, found[ACTUAL]))
        if self.roles.predicted is None and not is_known:
            # Predictions that were not asked for must not add classes or stop the import.
            self.call, found[PREDICTED] = None, Counter()
        sides = [(ACTUAL, self.actual, "actual")]
        sides += [] if self.call is None else [(PREDICTED, self.call, "predicted")]
        keys = [{loose_key(row[column]) for _, column, _ in sides} for row in self.sample]
        agreement = 0.0 if self.call is None else float(np.mean([len(each) == 1 for each in keys]))
        for side, column, choice in sides:
            is_counted = self.roles.count is not None
            plausibility.check_classes(
                self.names[column], found[side], choice, agreement, is_counted
            )

        labelling = settle_labels(
            found[ACTUAL], found[PREDICTED], self._with_numbers_named(columns)
        )
        reading.take_labels(labelling)
        self.choices = replace(
            self.choices,
            positive=labelling.class_named(self.choices.positive) or labelling.against_negative,
            score_class=labelling.class_named(self.choices.score_class),
        )
        for side, column, choice in sides:
            plausibility.check_single_labels(self.names[column], labelling.labels_on(side), choice)
        reading.labels = self._all_labels(labelling.labels)
        reading.left_out = [_by_class(entry, labelling) for entry in reading.left_out]
        actual = recoded(truth, labelling.label_of[ACTUAL], reading.labels)
        if self.call is None:
            return actual, None
        present = labelling.labels_on(ACTUAL), labelling.labels_on(PREDICTED)
        plausibility.check_common_labels(
            (self.names[self.actual], self.names[self.call]), *present, self.choices.maps_labels
        )
        unseen = [label for label in present[PREDICTED] if label not in present[ACTUAL]]
        if unseen and len(reading.labels) > 2:
            reading.notices.append(NOTICES["never_actual"].fill(labels=quoted(unseen)))
        return actual, recoded(
            columns.labels[self.call], labelling.label_of[PREDICTED], reading.labels
        )

    def _with_numbers_named(self, columns: Columns) -> Choices:
        """Classes numbered 0, 1, … take the names of their scores' columns, if the scores agree."""
        choices, family = self.choices, self.roles.class_scores
        truth, scored = columns.labels[self.actual], list(family.values())
        present = sorted(spelling_counts(truth), key=natural_order)
        if (
            not family
            or choices.maps_labels
            or any(find_label(s, scored) is not None for s in present)
        ):
            return choices
        largest = _first_largest({place: columns.numbers[c] for place, c in enumerate(family)})
        table = tally([truth.codes, largest], (len(truth.spellings), len(scored)), None)
        fitting = []
        for first in (0, 1):
            numbers = [str(first + place) for place in range(len(scored))]
            if set(map(loose_key, present)) <= set(numbers):
                rows = [[loose_key(s) == number for s in truth.spellings] for number in numbers]
                if diagonal_leads(np.array(rows) @ table):
                    fitting.append(dict(zip(numbers, scored, strict=True)))
        if len(fitting) != 1:
            self.reading.take_labels(settle_labels(spelling_counts(truth), Counter(), choices))
            message = msg(
                "The scores are for {scored}, and “{name}” holds {labels}. Map the labels to each other.",
                scored=quoted(scored, 4),
                name=self.names[self.actual],
                labels=quoted(present, 4),
            )
            raise Question(message, "relabel")
        self.reading.ask("relabel", NOTICES["numbers_named"].fill(labels=quoted(scored)))
        return replace(choices, relabel=fitting[0])

    def _all_labels(self, labels: list[str]) -> tuple[str, ...]:
        """Returns the classes that occur, with those that only have a score or are implied."""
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
        relabel = self.choices.relabel | self.choices.relabel_predicted
        if (place := find_label(name, mapped := list(relabel))) is not None:
            name = relabel[mapped[place]]
        place = find_label(name, labels)
        return tidy(name) if place is None else labels[place]

    def _check_stacking(self, assignment: RoleAssignment) -> None:
        taken = self.roles.used() - {self.roles.cluster}

        def stacked_by(within: set[int]) -> list[str]:
            others = [c for c in assignment.columns if c.index not in taken]
            count = self.roles.count
            if is_unfolded(self.table) and (name := cut_off_column(self.table, self.progress)):
                return [] if self.names.index(name) in within else [name]
            return stacking_columns(self.table, others, self.actual, count, within, self.progress)

        if not (columns := stacked_by(set())):
            return
        self.reading.stacked_by = tuple(columns)
        self.reading.stacked_models = models_in(self.table, columns, self.progress)
        unsplit = stacked_by(assignment.split_by) if assignment.split_by else columns
        if unsplit and not self.choices.pool:
            message = msg(
                "The same cases come once for each value of {columns}, as when a file stacks several models or cut-offs. Judge them one at a time, or say that the rows are to be pooled.",
                columns=quoted(unsplit),
            )
            raise Question(message, "pool")
        self.reading.notices.append(NOTICES["stacked_models"].fill(columns=quoted(columns)))

    def _model(self, columns: Columns, actual: Array, calls: Array | None) -> Model:
        roles, choices, labels = self.roles, self.choices, self.reading.labels
        if roles.class_scores:
            return self._model_of_class_scores(columns, None if roles.predicted is None else calls)
        if roles.score is None:
            assert roles.predicted is not None
            return Model(self.names[roles.predicted], calls)
        name = self.names[roles.score]
        if calls is None and len(labels) > 2 and not (choices.positive or choices.score_class):
            message = msg(
                "One score cannot tell {n} classes apart. Choose a column of predicted classes, or name the class that a high “{name}” points to.",
                n=len(labels),
                name=name,
            )
            if any(map(is_negative_word, labels)):
                hint = msg(
                    "{first} Or name the class that is good, so that all the others are positive."
                )
                raise Question(hint.fill(first=message), "negative")
            raise Question(message, "score_class")
        subject = subject_of(name)
        if subject and subject == subject_of(self.names[self.actual]) and set(labels) == {"0", "1"}:
            # `pred_0` beside `true_0` is high where that is 1.
            choices = replace(
                choices, score_class=choices.score_class or ("1" if "0" in subject else None)
            )
        if roles.predicted is None and len(labels) > 2:
            choices = replace(choices, score_kind="class")
        scores = columns.numbers[roles.score]
        model = model_of_score(name, scores, actual, calls, choices, self.reading)
        if roles.predicted is None:
            return replace(model, predicted=None)
        return replace(model, name=self.names[roles.predicted])

    def _model_of_class_scores(self, columns: Columns, calls: Array | None) -> Model:
        labels = self.reading.labels
        scores: dict[int, Array] = {}
        code_of = {label: code for code, label in enumerate(labels)}
        for column, name in self.roles.class_scores.items():
            code, own = code_of[self._scored_label(name, labels)], columns.numbers[column]
            scores[code] = scores[code] + own if code in scores else own
        first = self.names[next(iter(self.roles.class_scores))]
        name = first if self.roles.predicted is None else self.names[self.roles.predicted]
        if calls is None:
            calls = _first_largest(scores)
            if self.reading.has_blank_results:
                calls[np.isnan(sum(scores.values()))] = NO_CALL
            self.reading.notices.append(NOTICES["largest_score"])
        is_percent = are_percentages(scores.values())
        if len(labels) == 2:
            # One score is kept, so that swapping the classes leaves the same cases misclassified.
            positive = self.reading.positive or 0
            code = positive if positive in scores else next(iter(scores))
            scores = {code: scores[code]}
        return Model(name, calls, scores, is_percent=is_percent)


def _by_class(entry: LeftOut, labelling: Labelling) -> LeftOut:
    """Puts classes in place of an entry's spellings, and drops those that are no class."""
    label_of = {loose_key(each): label for each, label in labelling.label_of[ACTUAL].items()}
    by_label: Counter[str] = Counter()
    for spelling, cases in entry.by_label.items():
        if label := labelling.label_of[ACTUAL].get(spelling) or label_of.get(loose_key(spelling)):
            by_label[label] += cases
    return replace(entry, by_label=dict(by_label))


def _first_largest(scores: dict[int, Array]) -> Array:
    (first, best), *rest = scores.items()
    calls = np.full(len(best), first, dtype=np.int16)
    for code, column in rest:
        calls[column > best] = code
        best = np.maximum(best, column)
    return calls
