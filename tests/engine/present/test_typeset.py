"""A formula that is set as a fraction still has the metric's value."""

import math

import pytest

from engine.present.explanation import explain
from engine.present.typeset import Piece, typeset
from engine.project.evaluation import Evaluation
from tests.support import typed

PYTHON = {"fraction": "(({})/({}))", "root": "sqrt({})", "brackets": "({})"}
SIGNS = str.maketrans({"×": "*", "−": "-", "²": "**2"})


def as_python(row):
    return "".join(
        item.translate(SIGNS)
        if isinstance(item, str)
        else PYTHON[item.kind].format(*map(as_python, item.parts))
        for item in row
    )


def test_every_worked_formula_keeps_its_value():
    evaluation = Evaluation(typed(47, 3, 8, 42))
    for metric in evaluation.metrics:
        row = typeset(explain(evaluation, metric).worked)
        assert " / " not in as_python(row)
        value = eval(as_python(row), {"sqrt": math.sqrt})
        assert value == pytest.approx(evaluation.estimate(metric).value), metric.id


def test_a_fraction_loses_its_brackets_and_words_are_left_alone():
    assert typeset("= TP / (TP + FN)") == ["= ", Piece("fraction", (["TP"], ["TP", " + ", "FN"]))]
    assert typeset("open (never closed") == ["open (never closed"]
