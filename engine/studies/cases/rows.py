"""Lists of cases: those of a cell, the mistakes, the marked ones, or those that a rival changes."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from engine.data.cases import NO_CALL
from engine.data.matrix import Array
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.studies.cases.facts import Facts, facts_of
from engine.studies.cases.review import Verdict, verdicts_of
from engine.studies.cases.table import CaseTable, case_table
from engine.studies.compare.pairs import SameCases
from engine.system.progress import Progress
from engine.text import Text, msg

Named: TypeAlias = Literal["mistakes", "all", "undecided", "marked"]


@dataclass(frozen=True, eq=False)
class CaseRows:
    """Its columns are the line, the facts, the review, and then the file's own."""

    source: CaseTable
    rows: Array  # In the file, in the order shown.
    facts: Facts
    verdicts: dict[int, Verdict]  # By row.
    others: frozenset[str]  # The file's columns that the facts do not restate.

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def titles(self) -> tuple[Text, ...]:
        facts = (fact.title for fact in self.facts.columns)
        return msg("Row in the file"), *facts, msg("Review"), *self.source.titles

    @property
    def review_column(self) -> int:
        return len(self.facts.columns) + 1

    @property
    def shown_columns(self) -> list[int]:
        """Chooses the columns where there is no room to say anything twice."""
        return [
            place
            for place, title in enumerate(self.titles)
            if place <= self.review_column or (isinstance(title, str) and title in self.others)
        ]

    def line(self, place: int) -> int:
        return int(self.rows[place]) + self.source.table.first_line

    def verdict(self, place: int) -> Verdict | None:
        return self.verdicts.get(int(self.rows[place]))

    def known(self, place: int) -> list[Text]:
        """Returns the cells before the file's own."""
        verdict = self.verdict(place)
        facts = (fact.at(place) for fact in self.facts.columns)
        return [str(self.line(place)), *facts, verdict.text if verdict else ""]

    def file_cells(self, start: int, size: int) -> list[list[str]]:
        return self.source.cells(self.rows[start : start + size])

    def page(self, start: int, size: int) -> list[list[Text]]:
        cells = enumerate(self.file_cells(start, size), start)
        return [[*self.known(place), *own] for place, own in cells]

    def refined(
        self, text: str, column: int | None, descending: bool, progress: Progress
    ) -> "CaseRows":
        """Returns only the rows that hold `text`, sorted by one of `titles` or else as they were."""
        if not len(self) or (not text and column is None):
            return self
        if column is not None and column <= self.review_column:
            keys = self._sort_keys(column)
            ordered = self.take(np.argsort(-keys if descending else keys, kind="stable"))
            return ordered.refined(text, None, False, progress)
        own = None if column is None else column - self.review_column - 1
        return self.take(self.source.searched(self.rows, text, own, descending, progress))

    def _sort_keys(self, column: int) -> Array:
        if column < self.review_column:
            return self.facts.columns[column - 1].values if column else self.rows
        keys = np.full(len(self), 2, np.int8)
        for key, is_wrong in enumerate((True, False)):
            rows = [row for row, verdict in self.verdicts.items() if verdict.is_wrong == is_wrong]
            keys[np.isin(self.rows, rows)] = key
        return keys

    def with_axes(self, actual: str, called: str) -> "CaseRows":
        """Returns the rows under these names, where they are given and no rival needs telling apart."""
        facts = self.facts
        called = "" if facts.rival else called
        named = replace(
            facts,
            actual=replace(facts.actual, title=actual or facts.actual.title),
            called=replace(facts.called, title=called or facts.called.title),
        )
        return replace(self, facts=named)

    def take(self, places: Array) -> "CaseRows":
        return replace(self, rows=self.rows[places], facts=self.facts.take(places))


def rows_behind(
    evaluation: Evaluation, listed: tuple[int, int] | Named, progress: Progress
) -> CaseRows:
    """The cases of a cell and the mistakes come most confident first, and others as in the file."""
    predictions = evaluation.predictions
    assert predictions
    if listed == "all":
        return _rows_at(evaluation, np.arange(predictions.cases.entries), progress)
    if listed == "marked":
        rows = predictions.cases.rows
        rows = np.arange(predictions.cases.entries) if rows is None else rows
        is_marked = np.isin(rows, list(verdicts_of(evaluation)))
        return _rows_at(evaluation, np.flatnonzero(is_marked), progress)
    actual, called = predictions.actual(), predictions.called()
    if listed == "undecided" or (isinstance(listed, tuple) and listed[1] == evaluation.matrix.size):
        undecided = predictions.undecided_cases()
        entries = np.flatnonzero(False if undecided is None else undecided)
        is_of_class = actual[entries] == listed[0] if isinstance(listed, tuple) else slice(None)
        return _rows_at(evaluation, entries[is_of_class], progress)
    if isinstance(listed, tuple):
        entries = np.flatnonzero((actual == listed[0]) & (called == listed[1]))
    else:
        entries = np.flatnonzero((actual != called) & (called != NO_CALL))
    found = _rows_at(evaluation, entries, progress)
    order = _most_confident_first(found, evaluation)
    if (contradicted := all_contradict(evaluation)) is not None:
        order = order[np.argsort(~contradicted[entries][order], kind="stable")]
    return found.take(order)


def all_contradict(evaluation: Evaluation) -> Array | None:
    """Marks the cases that every model gets wrong, whose labels are the likeliest to be wrong."""
    if not (evaluation.predictions and evaluation.rivals):
        return None
    calls = (
        each.predictions.called() for each in (evaluation, *evaluation.rivals) if each.predictions
    )
    actual = evaluation.predictions.actual()
    return np.asarray(np.logical_and.reduce([(c != actual) & (c != NO_CALL) for c in calls]))


def rows_switched(
    pair: SameCases, fixed: bool, actual_class: int | None, progress: Progress
) -> CaseRows:
    """Returns the cases that only the second model gets right, or only the first; of one class or of all."""
    right, wrong = (pair.second, pair.first) if fixed else (pair.first, pair.second)
    assert right.predictions and wrong.predictions
    actual = right.predictions.actual()
    is_wanted = (right.predictions.called() == actual) & (wrong.predictions.called() != actual)
    if actual_class is not None:
        is_wanted &= actual == actual_class
    is_first_in_view = pair.whole[0].model_name == edits.view_of(pair.first.project).model
    in_view, rival = (pair.first, pair.second) if is_first_in_view else (pair.second, pair.first)
    return _rows_at(in_view, np.flatnonzero(is_wanted), progress, rival)


def _rows_at(
    evaluation: Evaluation, entries: Array, progress: Progress, rival: Evaluation | None = None
) -> CaseRows:
    predictions, dataset = evaluation.predictions, evaluation.dataset
    assert predictions and dataset
    progress.step()
    return CaseRows(
        case_table(dataset, progress),
        entries if predictions.cases.rows is None else predictions.cases.rows[entries],
        facts_of(evaluation, entries, rival),
        verdicts_of(evaluation),
        _other_columns(evaluation) - {rival and rival.model_name},
    )


def _other_columns(evaluation: Evaluation) -> frozenset[str]:
    dataset = evaluation.dataset
    assert dataset
    models, restated = dataset.cases.model_names, {evaluation.model_name}
    if dataset.record:
        # Another model's outputs, under names such as `prob_cat`, would pass for this one's.
        outputs = ("predicted", "score")
        is_own = models[0] in restated or dataset.source_of(evaluation.model_name) is not None
        roles = ("actual", *outputs) if is_own else ("actual",)
        restated.update(name for role in roles for name in dataset.record.roles.get(role, ()))
        restated.update(models[:1] if is_own else ())
    elif len(dataset.columns) > len(models):  # A sample ends in its truth and its models.
        restated.add(dataset.columns[-len(models) - 1])
    return frozenset({*dataset.columns, *models} - restated)


def _most_confident_first(rows: CaseRows, evaluation: Evaluation) -> Array:
    predictions, score = evaluation.predictions, rows.facts.score
    assert predictions
    if score is None:
        return np.arange(len(rows))
    confidence = score.values
    if predictions.score_codes:
        band = evaluation.band
        cut = (band.low + band.high) / 2 if band else evaluation.threshold_shown
        cut = cut if cut is not None and np.isfinite(cut) else 0.5
        called_at_high = (
            rows.facts.called.values == evaluation.classes.positive
        ) != predictions.is_below
        confidence = np.where(called_at_high, confidence - cut, cut - confidence)
    return np.argsort(-confidence, kind="stable")
