"""Decides which rows are cases, and says why each of the others is not."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.data.cases import Checks
from engine.data.limits import MAX_LISTED_LINES
from engine.data.matrix import MAX_TOTAL, Array
from engine.data.notices import NOTICES
from engine.data.spelling import is_missing, is_number, label_key, loose_key, tidy
from engine.data.table import DataTable
from engine.data.text_cells import Coded
from engine.importing.cases.columns import Columns, spelling_counts
from engine.importing.cases.exclusions import Exclusions, are_counts
from engine.importing.cases.plausibility import no_usable_rows
from engine.importing.cases.unchecked import settle_unchecked
from engine.importing.choices import Question
from engine.importing.formats.area import CellRange
from engine.importing.labels import ignored_spellings, settle_labels
from engine.importing.reading import Reading
from engine.importing.undecided import undecided_scores
from engine.importing.words.conventions import counterpart
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.text.typed_numbers import parse_count

_FOOTER_ROWS = 40
_FEWEST_FOR_A_CLASS = 3


class UsableRows:
    def __init__(self, table: DataTable, columns: Columns, reading: Reading) -> None:
        self.table, self.columns, self.reading = table, columns, reading
        self.roles = roles = reading.roles
        assert roles.actual is not None
        self.truth = columns.labels[roles.actual]
        self.labelled = [c for c in (roles.actual, roles.predicted) if c is not None]
        self._counts = None if roles.count is None else columns.numbers[roles.count]
        self.exclusions = Exclusions(self.truth, self._counts, table.first_line)
        self._blank_cases = np.zeros(table.rows, dtype=bool)  # They have a class and no output.
        self._lacks_truth = np.zeros(table.rows, dtype=bool)
        self._truth_reasons: list[Message] = []
        self.checks: Checks | None = None
        self.undecided_scores: Array | None = None  # Marks the cases whose score is such a word.

    def keep(self, progress: Progress) -> Array | None:
        """Drops the others from the columns. Returns the places of the rest, if any were dropped."""
        reading, exclusions, columns = self.reading, self.exclusions, self.columns
        blank = None
        if _rows_with(self.truth, lambda spelling: not spelling.strip()).any():
            exclusions.ignore(blank := self.table.blank_rows(progress))
        self._skip_summaries()
        for reason, rows in self.table.ruled_out:
            if reason.template == NOTICES["not_in_truth"].template:
                self._note_lack_of_truth(rows, reason)
            exclusions.leave_out(rows, reason)
        self._leave_out_ignored()
        self._leave_out_unlabelled(blank)
        if blank is not None and reading.grid and not reading.choices.range:
            self._leave_out_footer(blank)
        self._settle_score_gaps(blank, progress)
        if self.roles.count is not None:
            self._check_counts(self.roles.count)

        cases = exclusions.kept | self._blank_cases
        self._settle_unchecked(cases)
        reading.left_out += exclusions.left_out
        reading.rows_used = int(np.count_nonzero(exclusions.kept))
        if not reading.rows_used:
            raise no_usable_rows([entry.reason for entry in exclusions.left_out])
        if cases.all():
            return None
        if self.undecided_scores is not None:
            self.undecided_scores = self.undecided_scores[cases]
        for coded in columns.labels.values():
            coded.codes = coded.codes[cases]
        columns.numbers = {c: numbers[cases] for c, numbers in columns.numbers.items()}
        return np.arange(self.table.rows, dtype=np.int32)[cases]

    def _skip_summaries(self) -> None:
        marked = self.columns.is_summary
        skipped = 0 if marked is None else self.exclusions.ignore(marked)
        if skipped := skipped + _ignore_unmarked_total(self.truth, self.exclusions):
            self.reading.notices.append(NOTICES["summary_rows"].fill(n=skipped))

    def _leave_out_ignored(self) -> None:
        choices = self.reading.choices
        if choices.ignore:
            labelling = settle_labels(spelling_counts(self.truth), Counter(), choices)
            ignored = ignored_spellings(labelling, choices)
            self.reading.ignored_labels = (*ignored, *(labelling.label_of[0][s] for s in ignored))
            if not ignored:
                self.reading.notices.append(
                    NOTICES["nothing_ignored"].fill(labels=quoted(choices.ignore))
                )
            reason = NOTICES["ignored"].fill(labels=quoted(choices.ignore))
            self.exclusions.leave_out(_rows_with(self.truth, ignored.__contains__), reason)
        # Where the truth itself is undecided, a case cannot be judged.
        if named := {loose_key(word) for word in choices.undecided if not is_missing(word)}:
            reason = NOTICES["ignored"].fill(labels=quoted(choices.undecided))
            self.exclusions.leave_out(
                _rows_with(self.truth, lambda s: loose_key(s) in named), reason
            )

    def _leave_out_unlabelled(self, blank: Array | None) -> None:
        labels, reading = self.columns.labels, self.reading
        kept_words = {loose_key(word) for word in reading.choices.keep_words}
        words = {s for column in self.labelled for s in labels[column].spellings if is_missing(s)}
        reading.missing_words = tuple(sorted({tidy(word) for word in words} - {""}))
        missing = {word for word in words if loose_key(word) not in kept_words or not tidy(word)}
        for column in self.labelled:
            name, rows = self.table.names[column], _rows_with(labels[column], missing.__contains__)
            if column == self.roles.predicted and (rows & self.exclusions.kept).any():
                reason = NOTICES["no_output"].fill(name=name)
                self._set_blanks_aside(self._cases_among(rows, blank), reason)
            if column == self.roles.actual:
                self._note_lack_of_truth(rows, NOTICES["no_label"].fill(name=name))
            self.exclusions.leave_out(rows, NOTICES["no_label"].fill(name=name))
            if column == self.roles.actual:
                self._set_absent_aside()

    def _note_lack_of_truth(self, rows: Array, reason: Message) -> None:
        self._lacks_truth |= rows & self.exclusions.kept
        self._truth_reasons.append(reason)

    def _settle_unchecked(self, cases: Array) -> None:
        """Cases that others stand for are not left out. Rows with no output either still are."""
        found = settle_unchecked(self.columns, cases, self._lacks_truth, self.reading)
        if found is None:
            return
        checks, unchecked = found
        self.checks, exclusions = checks.take(np.flatnonzero(cases)), self.exclusions
        exclusions.left_out = [
            e for e in exclusions.left_out if e.reason not in self._truth_reasons
        ]
        rest = self._lacks_truth & ~unchecked
        exclusions.kept |= rest
        exclusions.leave_out(rest, self._truth_reasons[-1])

    def _set_absent_aside(self) -> None:
        """The truth file's cases that the predictions lack stand at the end of the table."""
        if not (lines := self.reading.lines_without_prediction):
            return
        first, kept = self.table.rows - len(lines), self.exclusions.kept
        rows = kept & (np.arange(len(kept)) >= first)
        if self._counts is not None:
            self._counts[rows & ~are_counts(self._counts)] = 1
        if rows.any():
            self._set_blanks_aside(rows, NOTICES["no_prediction"])
            listed = (lines[row] for row in np.flatnonzero(rows[first:])[:MAX_LISTED_LINES])
            entries = self.exclusions.left_out
            entries[-1] = replace(entries[-1], lines=tuple(listed))

    def _set_blanks_aside(self, cases: Array, reason: Message) -> None:
        """Cases with no output have no cell, but stay in the data unless the user omits them."""
        are_kept = self.reading.choices.blank != "omit"
        self.reading.has_blank_results |= bool(cases.any())
        self._blank_cases |= cases & are_kept
        self.exclusions.leave_out(cases, reason, are_kept)

    def _cases_among(self, unanswered: Array, blank: Array | None) -> Array:
        """A note has no output either, but it has no known class, or stands under the table."""
        answered = self.exclusions.kept & ~unanswered
        cases = unanswered & self.exclusions.kept
        if blank is not None and answered.any():
            last = int(np.flatnonzero(answered)[-1])
            cases[last:] &= np.cumsum(blank[last:]) == 0
        if self._counts is not None:
            cases &= are_counts(self._counts)
        known = {
            loose_key(side.spellings[code])
            for side in map(self.columns.labels.__getitem__, self.labelled)
            for code in np.flatnonzero(np.bincount(side.codes[answered]))
        }
        # A model may have answered no case at all of some class.
        known |= {loose_key(other) for other in map(counterpart, known) if other}
        weights = None if self._counts is None else self._counts[cases]
        sizes = np.bincount(self.truth.codes[cases], weights)
        frequent = np.flatnonzero(sizes >= _FEWEST_FOR_A_CLASS)
        known |= {loose_key(self.truth.spellings[code]) for code in frequent}
        return np.asarray(cases & _rows_with(self.truth, lambda each: loose_key(each) in known))

    def _leave_out_footer(self, blank: Array) -> None:
        """Leaves out notes and summaries under the table, which a blank line and labels of their
        own betray.
        """
        kept = self.exclusions.kept
        places = np.flatnonzero(kept)
        gaps = np.flatnonzero(blank[: places[-1]]) if len(places) else places
        for gap in gaps[gaps > len(blank) - _FOOTER_ROWS] if 4 * len(gaps) < len(places) else ():
            above, below = places[places < gap], places[places > gap]
            sides = [self.columns.labels[column] for column in self.labelled]
            known = {
                loose_key(side.spellings[code])
                for side in sides
                for code in np.flatnonzero(np.bincount(side.codes[above]))
            }
            if len(above) <= len(below) or len(known) < 2:
                continue
            rows = [[loose_key(side.spellings[side.codes[row]]) for side in sides] for row in below]
            odd = [row for row in rows if _is_no_case(row, known)]
            if len(odd) == len(rows) and not any(known.intersection(row) for row in odd):
                reason = NOTICES["under_the_table"]
                self.exclusions.leave_out(np.arange(len(kept)) > gap, reason)
                return
            if 2 * len(odd) >= len(rows):
                raise self._footer_question(int(gap) + self.table.first_line)

    def _footer_question(self, blank_line: int) -> Question:
        grid = self.reading.grid
        assert grid
        right = grid.left + max(map(len, grid.head)) - 1
        table = CellRange(max(self.table.first_line - 2, 0), grid.left, blank_line - 2, right)
        self.reading.blocks = (table, *self.reading.blocks)
        message = msg(
            "The rows under the blank line {line} may be notes, not cases. Choose the range to read, such as {range}.",
            line=blank_line,
            range=table.name,
        )
        return Question(message, "range")

    def _settle_score_gaps(self, blank: Array | None, progress: Progress) -> None:
        """A case with a predicted class stays in the matrix, whether it has a score or not."""
        for column, numbers in self.columns.numbers.items():
            name, gaps = self.table.names[column], np.isnan(numbers)
            # A row with no count is not left out: it might stand for any number of cases.
            if column == self.roles.count or not gaps.any():
                continue
            if self.roles.predicted is None:
                if column == self.roles.score:
                    gaps &= ~self._undecided_scores(column, gaps, progress)
                reason = NOTICES["no_score"].fill(name=name)
                self._set_blanks_aside(self._cases_among(gaps, blank), reason)
                self.exclusions.leave_out(gaps, reason)
            elif gaps[self.exclusions.kept].all():
                raise Question(msg("“{name}” holds no readable score.", name=name), "score")
            elif lacking := int(np.count_nonzero(gaps & self.exclusions.kept)):
                self.reading.notices.append(NOTICES["score_gaps"].fill(n=lacking, name=name))
                return

    def _undecided_scores(self, column: int, gaps: Array, progress: Progress) -> Array:
        """Returns the rows whose score is a word such as "indeterminate", where others have a number."""
        words, rows = undecided_scores(self.table, column, self.reading.choices, progress)
        if rows is None or gaps[self.exclusions.kept].all():
            return np.zeros(len(gaps), dtype=bool)
        self.reading.take_undecided(words)
        self.undecided_scores = rows
        return rows

    def _check_counts(self, column: int) -> None:
        name, counts = self.table.names[column], self.columns.numbers[column]
        kept = self.exclusions.kept
        bad = np.flatnonzero(kept & ~are_counts(counts))
        # The sample shows what a number cannot: 1.200 may be a fraction or thousands.
        for cell in {row[column] for row in self.table.sample}:
            try:
                if is_number(cell):
                    parse_count(cell)
            except InputError as error:
                problem = msg("In “{name}”: {problem}", name=name, problem=error.message)
                raise Question(problem, "count") from None
        if len(bad):
            message = msg(
                "On line {line}, “{name}” is not a whole count between 0 and 10¹⁵.",
                line=int(bad[0]) + self.table.first_line,
                name=name,
            )
            raise Question(message, "count")
        total = counts[kept | self._blank_cases].sum()
        if total > MAX_TOTAL:
            raise InputError(msg("The counts add up to more than 10¹⁸, which is the limit."))
        if kept.any() and not total:
            raise Question(msg("Every count in “{name}” is 0.", name=name), "count")


def _is_no_case(labels: list[str], known: set[str]) -> bool:
    """A new class may well come last, but then it is written like the others, and is also predicted."""
    new = [label for label in labels if label not in known]
    is_foreign = not set(map(is_number, new)) <= set(map(is_number, known))
    return is_foreign or (labels[-1] in new and len(set(labels)) == len(labels))


def _rows_with(coded: Coded, test: Callable[[str], bool]) -> Array:
    rows = np.zeros(len(coded.codes), dtype=bool)
    for code, spelling in enumerate(coded.spellings):
        if test(spelling):
            rows |= coded.codes == code
    return rows


def _ignore_unmarked_total(truth: Coded, exclusions: Exclusions) -> int:
    """Ignores a last row that is the sum of a column of zeros and ones, with no word to say so."""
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
