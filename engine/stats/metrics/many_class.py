"""Metrics of a whole matrix, for any number of classes."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from engine.data.matrix import CELLS, Array, Counts
from engine.stats.intervals.jackknife import (
    OfAc1,
    OfAverage,
    OfKappa,
    OfMcc,
    OfOrderedKappa,
    OfPabak,
)
from engine.stats.metrics.formula import (
    ALL,
    FN,
    FP,
    ONE,
    TN,
    TP,
    TWO,
    ClassAverage,
    Larger,
    Root,
    Square,
)
from engine.stats.metrics.records import Gap, ManyClassForm, MatrixMetric
from engine.stats.metrics.two_class import ANY_EMPTY_MARGIN, F1, PRECISION, RECALL, SENSITIVITY
from engine.text import Message, msg

Quotient = Callable[[Counts, Array], tuple[Array, Array]]

_AVERAGED: dict[str, Literal["precision", "recall", "f1"]] = {
    PRECISION.id: "precision",
    RECALL.id: "recall",
    F1.id: "f1",
}
NO_ORDER = msg(
    "It needs classes with an order. Drag them into order under Edit classes, or give --order."
)
_ONE_CLASS_ONLY = msg("Every case is of one class and was predicted as that class.")
_CHANCE_DISAGREEMENT = (TP + FP) * (FP + TN) + (TP + FN) * (FN + TN)


def _cases(c: Counts) -> Array:
    return np.asarray((c.tp + c.fn).sum(axis=-1))


def _correct_of_all(c: Counts, _: Array) -> tuple[Array, Array]:
    return c.tp.sum(axis=-1), _cases(c)


def _covariance(c: Counts) -> Array:
    # The textbook form subtracts two numbers near n², which loses every digit for large counts.
    return np.asarray((c.tp * c.tn - c.fp * c.fn).sum(axis=-1))


def _mcc(counts: Counts, _: Array) -> tuple[Array, Array]:
    c = counts.floats()
    predicted = ((c.tp + c.fp) * (c.fn + c.tn)).sum(axis=-1)
    actual = ((c.tp + c.fn) * (c.fp + c.tn)).sum(axis=-1)
    return _covariance(c), np.sqrt(predicted * actual)


def _kappa(counts: Counts, _: Array) -> tuple[Array, Array]:
    c = counts.floats()
    return _covariance(c), ((c.tp + c.fn) * (c.fn + c.tn)).sum(axis=-1)


def _ac1(counts: Counts, table: Array) -> tuple[Array, Array]:
    c = counts.floats()
    cases = _cases(c)
    spread = ((2 * c.tp + c.fn + c.fp) * (2 * c.tn + c.fn + c.fp)).sum(axis=-1)
    beyond_chance = cases - spread / (4 * cases * (table.shape[-1] - 1))
    return beyond_chance - c.fn.sum(axis=-1), beyond_chance


def _pabak(counts: Counts, table: Array) -> tuple[Array, Array]:
    c, others = counts.floats(), table.shape[-1] - 1
    return others * c.tp.sum(axis=-1) - c.fn.sum(axis=-1), others * _cases(c)


def _ordered_kappa(power: int) -> Quotient:
    def quotient(counts: Counts, table: Array) -> tuple[Array, Array]:
        c = counts.floats()
        places = np.arange(table.shape[-1], dtype=np.float64)
        distance = np.abs(places[:, None] - places) ** power
        # Not matrix products: the table's size would wake a pool of BLAS threads.
        spread = np.einsum("...i,ij->...j", c.tp + c.fn, distance)
        expected = (spread * (c.tp + c.fp)).sum(axis=-1)
        observed = np.einsum("...ij,ij->...", table, distance) * _cases(c)
        return expected - observed, expected

    return quotient


def _over_classes(text: Message, average: ClassAverage, base: MatrixMetric) -> ManyClassForm:
    def quotient(c: Counts, _: Array) -> tuple[Array, Array]:
        terms, weights = average.parts(dict(zip(CELLS, c.floats(), strict=True)))
        return terms.sum(axis=-1), weights.sum(axis=-1)

    return ManyClassForm(text, quotient, jackknife=OfAverage(average, _AVERAGED[base.id]))


_CORRECT_OF_ALL = ManyClassForm(msg("correct cases / all cases"), _correct_of_all)
_MEAN_RECALL = ClassAverage(SENSITIVITY, TP + FN)

ACCURACY = MatrixMetric(
    id="accuracy",
    name=msg("Accuracy"),
    formula=(TP + TN) / ALL,
    many=_CORRECT_OF_ALL,
    uncertainty="proportion",
    symmetric=True,
    meaning=msg("Of {whole} {whole:case|cases}, {part} {part:was|were} classified correctly."),
    advice=msg(
        "Use it when the classes are about the same size and all errors cost the same. With a rare class it looks too good, so read MCC instead."
    ),
)
ERROR_RATE = MatrixMetric(
    id="error_rate",
    name=msg("Error rate"),
    formula=(FN + FP) / ALL,
    many=ManyClassForm(msg("wrong cases / all cases"), lambda c, _: (c.fn.sum(-1), _cases(c))),
    uncertainty="proportion",
    better="lower",
    symmetric=True,
    meaning=msg("Of {whole} {whole:case|cases}, {part} {part:was|were} classified wrongly."),
    advice=msg("It is 1 − accuracy, and just as blind to a rare class."),
)
MCC = MatrixMetric(
    id="mcc",
    name=msg("Matthews correlation (MCC)"),
    synonyms=msg("phi coefficient"),
    formula=(TP * TN - FP * FN) / Root((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN)),
    many=ManyClassForm(
        Message("Σ(TP × TN − FP × FN) / √(Σ(TP + FP)(TN + FN) × Σ(TP + FN)(TN + FP))"),
        _mcc,
        msg("Only one class occurs, or only one is ever predicted."),
        OfMcc(),
    ),
    gaps=ANY_EMPTY_MARGIN,
    bounds=(-1.0, 1.0),
    symmetric=True,
    meaning=msg(
        "Predictions and truth correlate at {value}, where 1 is perfect and 0 is guessing."
    ),
    advice=msg(
        "It is the safest single figure when one class is rare, as it is high only if every class is handled well."
    ),
)
KAPPA = MatrixMetric(
    id="kappa",
    name=msg("Cohen’s kappa"),
    formula=TWO * (TP * TN - FP * FN) / _CHANCE_DISAGREEMENT,
    many=ManyClassForm(
        Message("Σ(TP × TN − FP × FN) / Σ(TP + FN)(TN + FN)"), _kappa, _ONE_CLASS_ONLY, OfKappa()
    ),
    gaps=(Gap(_CHANCE_DISAGREEMENT, _ONE_CLASS_ONLY),),
    bounds=(-1.0, 1.0),
    symmetric=True,
    meaning=msg("Agreement with the truth goes {value} of the way from chance to perfect."),
    advice=msg(
        "It is usual for agreement between two raters. It depends on class sizes, so do not compare it across data sets."
    ),
)
AC1 = MatrixMetric(
    id="ac1",
    name=msg("Gwet’s AC1"),
    formula=ONE
    - TWO * TWO * (FN + FP) * ALL / (Square(TWO * TP + FN + FP) + Square(TWO * TN + FN + FP)),
    many=ManyClassForm(
        msg("agreement beyond chance / the most there could be"), _ac1, jackknife=OfAc1()
    ),
    bounds=(-1.0, 1.0),
    symmetric=True,
    meaning=msg("By Gwet’s measure of chance, agreement goes {value} of the way to perfect."),
    advice=msg("Unlike kappa, it stays high when two raters agree and one class is rare."),
)
PABAK = MatrixMetric(
    id="pabak",
    name=msg("PABAK"),
    synonyms=msg("prevalence- and bias-adjusted kappa"),
    formula=(TP + TN - FN - FP) / ALL,
    many=ManyClassForm(
        msg("(classes × cases agreed on − all cases) / ((classes − 1) × all cases)"),
        _pabak,
        jackknife=OfPabak(),
    ),
    bounds=(-1.0, 1.0),
    symmetric=True,
    meaning=msg("If chance chose every class equally often, kappa would be {value}."),
    advice=msg(
        "It only rescales the share agreed on. Far above kappa, it shows that kappa is held down by a rare class."
    ),
)
BALANCED_ACCURACY = MatrixMetric(
    id="balanced_accuracy",
    name=msg("Balanced accuracy"),
    synonyms=msg("mean recall"),
    formula=_MEAN_RECALL,
    many=_over_classes(
        msg("sum of each class’s recall / classes that actually occur"), _MEAN_RECALL, RECALL
    ),
    symmetric=True,
    meaning=msg("If every class were equally common, accuracy would be {value}."),
    advice=msg("Read it in place of accuracy when class sizes differ."),
)
NO_INFORMATION_RATE = MatrixMetric(
    id="no_information_rate",
    name=msg("No-information rate"),
    formula=Larger(TP + FN, FP + TN) / ALL,
    many=ManyClassForm(
        msg("cases of the largest class / all cases"),
        lambda c, _: ((c.tp + c.fn).max(axis=-1), _cases(c)),
    ),
    uncertainty="proportion",
    better=None,
    symmetric=True,
    meaning=msg("Always answering the largest class would get {part} of {whole} right."),
    advice=msg("Accuracy means little unless it is clearly above this."),
)


def _macro(base: MatrixMetric) -> MatrixMetric:
    assert base.formula
    average = ClassAverage(base.formula, TP + FN + FP)
    return MatrixMetric(
        id=f"macro_{base.id}",
        name=msg("{metric}, macro average", metric=base.name),
        formula=average,
        many=_over_classes(msg("sum of each class’s value / classes"), average, base),
        symmetric=True,
        meaning=msg("With every class counted equally, the mean is {value}."),
        advice=msg("Use it when a rare class matters as much as a common one."),
    )


def _weighted(base: MatrixMetric) -> MatrixMetric:
    assert base.formula
    average = ClassAverage(base.formula, TP + FN, weighted=True)
    by_size = _over_classes(msg("sum of each class’s value × its cases / all cases"), average, base)
    # Recall weighted by class size is accuracy, and must have accuracy's interval.
    is_accuracy = base is RECALL
    return MatrixMetric(
        id=f"weighted_{base.id}",
        name=msg("{metric}, weighted average", metric=base.name),
        formula=ACCURACY.formula if is_accuracy else average,
        many=_CORRECT_OF_ALL if is_accuracy else by_size,
        uncertainty="proportion" if is_accuracy else "posterior",
        symmetric=True,
        meaning=msg("With each class counted by its size, the mean is {value}."),
        advice=msg("Large classes dominate it, so it can hide a weak small class."),
    )


def _micro(base: MatrixMetric) -> MatrixMetric:
    return MatrixMetric(
        id=f"micro_{base.id}",
        name=msg("{metric}, micro average", metric=base.name),
        formula=ACCURACY.formula,
        many=_CORRECT_OF_ALL,
        uncertainty="proportion",
        symmetric=True,
        meaning=msg("With the counts of all classes pooled first, the result is {value}."),
        advice=msg("With one label for each case, it always equals accuracy."),
    )


def _weighted_kappa(metric_id: str, name: Message, power: int, advice: Message) -> MatrixMetric:
    return MatrixMetric(
        id=metric_id,
        name=name,
        formula=KAPPA.formula,
        many=ManyClassForm(
            msg("(disagreement by chance − observed disagreement) / disagreement by chance"),
            _ordered_kappa(power),
            _ONE_CLASS_ONLY,
            OfOrderedKappa(power),
        ),
        gaps=KAPPA.gaps,
        bounds=(-1.0, 1.0),
        symmetric=True,
        meaning=msg(
            "With near misses counted as lesser errors, agreement beyond chance is {value}."
        ),
        advice=advice,
    )


PER_CLASS = (PRECISION, RECALL, F1)
AVERAGES = {
    "macro": tuple(map(_macro, PER_CLASS)),
    "weighted": tuple(map(_weighted, PER_CLASS)),
    "micro": tuple(map(_micro, PER_CLASS)),
}
ORDERED = (
    _weighted_kappa(
        "kappa_linear",
        msg("Kappa, linear weights"),
        1,
        msg("It is for ordered classes. An error counts by how many steps it is off."),
    ),
    _weighted_kappa(
        "kappa_quadratic",
        msg("Kappa, quadratic weights"),
        2,
        msg(
            "It is for ordered classes. An error counts by the square of how many steps it is off."
        ),
    ),
)
