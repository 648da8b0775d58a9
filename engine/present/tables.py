"""The tables of a result. The window, the command line and the reports show these same ones."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from engine.data.matrix import CELLS, Amount
from engine.present.blocks import Cell, Column, Shade, Table
from engine.present.explanation import fraction
from engine.present.fields_of_work import field_of_work
from engine.present.layout import UNDECIDED, UNDECIDED_CELL, Arrangement
from engine.present.rule_text import grey_zone_text, threshold_rule, threshold_text
from engine.present.sampling import class_total, is_sampled, sampling_note
from engine.present.sentences import narrowing, origin
from engine.project.evaluation import Evaluation
from engine.stats.intervals.methods import METHOD_NAMES
from engine.stats.metrics.confusions import top_confusions
from engine.stats.metrics.many_class import ACCURACY, AVERAGES, PER_CLASS
from engine.stats.metrics.records import (
    Difference,
    Estimate,
    MatrixMetric,
    Metric,
    interval_text,
    needs_brackets,
)
from engine.stats.metrics.two_class import FBETA
from engine.text import Figure, Text, Wording, msg
from engine.text.figures import format_count
from engine.text.messages import Scale

_AVERAGE_NAMES = {
    "macro": msg("Macro average"),
    "weighted": msg("Weighted average"),
    "micro": msg("Micro average"),
}
_SHORT_NAMES = {"mcc": "MCC", "f1": "F1"}
# Elsewhere these are given with the undecided cases in. Two need a shorter name to say so.
_ALSO_OF_ALL_CASES = {"prevalence": "", "lr_pos": "LR+", "lr_neg": "LR−"}
PAGE_CLASSES = 12


def metric_name(evaluation: Evaluation, metric: Metric) -> Text:
    if metric is FBETA:
        return msg(
            "{name} (β = {beta})",
            name=metric.name,
            beta=Figure(evaluation.project.error_costs.beta, "exact"),
        )
    if metric.id == "alert_rate" and evaluation.undecided is not None:
        return msg("Share of the decided called positive")  # It is no longer the second look.
    if metric.id in _ALSO_OF_ALL_CASES and evaluation.has_undecided:
        return msg("{metric}, decided only", metric=_ALSO_OF_ALL_CASES[metric.id] or metric.name)
    return metric.name


def short_name(evaluation: Evaluation, metric: Metric) -> Text:
    return _SHORT_NAMES.get(metric.id, metric_name(evaluation, metric))


def interval_title(evaluation: Evaluation) -> Text:
    return msg("{level} interval", level=Figure(evaluation.project.intervals.level, "percent"))


class Tables:
    def __init__(self, evaluation: Evaluation, words: Wording) -> None:
        self.evaluation, self.words = evaluation, words

    def matrix(self, view: Arrangement, numbered: bool = False) -> Table:
        """With `numbered` the columns carry the rows' numbers, as their names would not fit."""
        words, (downs, acrosses) = self.words, map(range, view.shape)
        on_rows, on_columns = map(words, view.titles)
        numbers = [str(place + 1) for place in range(view.matrix.size)]
        labels = list(map("{}. {}".format, numbers, view.labels)) if numbered else view.labels
        heads = [*(numbers if numbered else labels), words(UNDECIDED)]
        labels = [*labels, words(UNDECIDED)]

        def total(count: Amount, cells: Iterable[tuple[int, int]]) -> Cell:
            names = () if view.positive is None else tuple(view.cell_name(*c) for c in cells)
            # A spreadsheet's formulas know only the four cells.
            names = () if UNDECIDED_CELL in names else names
            return replace(count_cell(count), shade="total", names=names)

        rows = [
            (
                Cell(labels[row]),
                *self._matrix_row(view, row),
                total(view.row_total(row), product([row], acrosses)),
            )
            for row in downs
        ]
        totals = (total(view.column_total(column), product(downs, [column])) for column in acrosses)
        everything = total(view.total, product(downs, acrosses))
        return Table(
            (
                Column(f"{on_rows} ↓ / {on_columns} →", "text"),
                *map(Column, heads[: len(acrosses)]),
                Column(words(msg("Total"))),
            ),
            (*rows, (Cell(words(msg("Total")), shade="total"), *totals, everything)),
        )

    def _matrix_row(self, view: Arrangement, row: int) -> list[Cell]:
        """Among thousands of classes nearly every cell is 0, and one Cell serves for them all."""
        columns, size = range(view.shape[1]), view.matrix.size
        if view.positive is not None or row == size:
            return [self._matrix_cell(view, row, column) for column in columns]
        counts = view.matrix.counts[:, row] if view.transposed else view.matrix.counts[row]
        cells = [count_cell(0)] * len(columns)
        for column in (row, *counts.nonzero()[0].tolist(), *columns[size:]):
            cells[column] = self._matrix_cell(view, row, column)
        return cells

    def _matrix_cell(self, view: Arrangement, row: int, column: int) -> Cell:
        count = view.count(row, column)
        if view.is_undecided(row, column):
            return count_cell(count)
        name = "" if view.positive is None else view.cell_name(row, column)
        shade: Shade | None = "correct" if row == column else "error" if count or name else None
        return Cell(
            format_count(count), count, detail=name, shade=shade, names=(name,) if name else ()
        )

    def metrics(self, metrics: Sequence[Metric], methods: bool = True) -> Table:
        words, rows = self.words, []
        bracketed = needs_brackets(map(self.evaluation.estimate, metrics))
        for metric in metrics:
            estimate = self.evaluation.estimate(metric)
            remark: Text = estimate.undefined or (
                METHOD_NAMES[estimate.method] if estimate.method else ""
            )
            is_withheld = isinstance(metric, MatrixMetric) or self.evaluation.why_inexact
            if estimate.note and estimate.method is None and is_withheld:
                remark = msg("No interval: see the note below.")
            value = self.figure_cell(estimate.value, metric.scale)
            if self.evaluation.counts and isinstance(metric, MatrixMetric):
                value = replace(value, metric=metric)
            if field_of_work(words).shows_fractions and estimate.value is not None:
                value = replace(value, detail=fraction(self.evaluation, metric))
            row = (
                Cell(words(metric_name(self.evaluation, metric))),
                value,
                self._interval(estimate, bracketed),
            )
            rows.append((*row, Cell(words(remark))) if methods else row)
        columns = (
            Column(words(msg("Metric")), "text"),
            Column(words(msg("Value"))),
            Column(words(interval_title(self.evaluation)), "interval"),
            Column(words(msg("Method or reason")), "text"),
        )
        return Table(columns if methods else columns[:3], tuple(rows))

    def classes(self) -> Table:
        """Returns each class's precision, recall and F1; then their averages and accuracy."""
        evaluation, words = self.evaluation, self.words
        matrix, estimator = evaluation.all_classes, evaluation.all_classes_estimator
        live = matrix.size == 2
        values = [evaluation.class_values(metric).tolist() for metric in PER_CLASS]

        def figure(metric: MatrixMetric, value: float | None, swapped: bool = False) -> Cell:
            cell = self.figure_cell(value, "share")
            return replace(cell, metric=metric, swapped=swapped) if live else cell

        def cases(index: int) -> Cell:
            names = CELLS[:2] if index == evaluation.positive else CELLS[2:]
            if not is_sampled(evaluation):
                return replace(
                    count_cell(int(matrix.row_totals[index])), names=names if live else ()
                )
            value, low, high = class_total(evaluation, index)
            if low is None or high is None:
                return count_cell(value)
            detail = words(interval_text(low, high, "amount", False))
            return replace(count_cell(value), limits=(low, high), detail=detail)

        rows = [
            (
                Cell(label),
                *(
                    figure(m, column[index], index != evaluation.positive)
                    for m, column in zip(PER_CLASS, values, strict=True)
                ),
                cases(index),
            )
            for index, label in enumerate(matrix.labels)
        ]
        everything = replace(count_cell(matrix.total), names=CELLS if live else ())
        last = Column(words(msg("Cases")))
        if is_sampled(evaluation):
            everything = count_cell(matrix.total * evaluation.common_weight)
            last = Column(words(msg("Actual total")), "estimate")
        summaries = [
            (
                Cell(words(_AVERAGE_NAMES[kind])),
                *(figure(m, estimator.value(m)) for m in metrics),
                everything,
            )
            for kind, metrics in AVERAGES.items()
        ]
        accuracy = figure(ACCURACY, estimator.value(ACCURACY))
        summaries.append((Cell(words(ACCURACY.name)), Cell(""), Cell(""), accuracy, everything))
        rows += [tuple(replace(cell, shade="total") for cell in row) for row in summaries]
        figures = (Column(words(metric.name)) for metric in PER_CLASS)
        return Table((Column(words(msg("Class")), "text"), *figures, last), tuple(rows))

    def confusions(self, most: int) -> Table:
        matrix, words = self.evaluation.all_classes, self.words
        return Table(
            (
                Column(words(msg("Actual")), "text"),
                Column(words(msg("Predicted")), "text"),
                Column(words(msg("Cases"))),
                Column(words(msg("Share of the class"))),
            ),
            tuple(
                (
                    Cell(matrix.labels[each.actual]),
                    Cell(matrix.labels[each.predicted]),
                    count_cell(each.cases),
                    self.figure_cell(each.share, "share"),
                )
                for each in top_confusions(matrix, most)
            ),
        )

    def comparison(
        self, first: str, second: str, rows: Iterable[tuple[Text, Cell, Cell, Difference | None]]
    ) -> Table:
        words = self.words
        columns = (
            Column(words(msg("Metric")), "text"),
            Column(first),
            Column(second),
            Column(words(msg("Difference"))),
            Column(words(interval_title(self.evaluation)), "interval"),
        )
        cells = (
            (Cell(words(name)), before, after, *self._difference(change))
            for name, before, after, change in rows
        )
        return Table(columns, tuple(cells))

    def rule_cell(self, model: Evaluation) -> Cell:
        if model.band:
            return Cell(self.words(grey_zone_text(model.band)))
        if rule := model.by_group or model.confident:
            return Cell(self.words(threshold_text(rule, model.threshold_shown)))
        if model.curve is None or model.threshold is None:
            return Cell("")
        return Cell(self.words(threshold_rule(model.curve, Figure(model.threshold_shown, "exact"))))

    def figure_cell(self, value: float | None, scale: Scale, signed: bool = False) -> Cell:
        value = None if value is None or math.isnan(value) else value
        return Cell(self.words(Figure(value, scale, signed)), value, scale)

    def _interval(self, estimate: Estimate | Difference, bracketed: bool = True) -> Cell:
        if estimate.low is None or estimate.high is None:
            return Cell("")
        limits = estimate.low, estimate.high
        text = estimate.interval
        if isinstance(estimate, Estimate):
            text = interval_text(*limits, estimate.metric.scale, bracketed)
        return Cell(self.words(text), scale=estimate.metric.scale, limits=limits)

    def estimate_cell(self, estimate: Estimate, bracketed: bool = False) -> Cell:
        interval = self._interval(estimate, bracketed or needs_brackets([estimate]))
        value = self.figure_cell(estimate.value, estimate.metric.scale)
        return replace(value, limits=interval.limits, detail=interval.text)

    def _difference(self, difference: Difference | None) -> tuple[Cell, Cell]:
        if difference is None:
            return Cell(""), Cell("")
        return self.figure_cell(difference.value, difference.metric.scale, True), self._interval(
            difference
        )


def marked(table: Table, evaluation: Evaluation, words: Wording) -> Table:
    """Adds a caption for a table that leaves the window alone, and must itself say that it is not
    the whole data.
    """
    remarks = [narrowing(evaluation), origin(evaluation) if evaluation.is_what_if else None]
    remarks.append(sampling_note(evaluation))
    if not (text := words.sentences(filter(None, remarks))) or not table.columns:
        return table
    return replace(table, rows=(*table.rows, (Cell(text), *[Cell("")] * (len(table.columns) - 1))))


def count_cell(count: Amount) -> Cell:
    return Cell(format_count(count), count)


def static(table: Table) -> Table:
    """Returns a matrix that spreadsheet formulas must not take for the main one."""
    return replace(
        table, rows=tuple(tuple(replace(cell, names=()) for cell in row) for row in table.rows)
    )
