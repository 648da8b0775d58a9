"""Two raters: the order behind weighted kappa, PABAK, and their names."""

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import proportion_confint

from engine.present.answers import headline
from engine.present.explanation import explain
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import METRICS
from engine.text import Wording
from tests.support import csv_of, table, typed

GRADES = np.array(["none", "mild", "moderate", "severe"])
FIRST = np.random.default_rng(0).integers(0, 4, 80)
SECOND = np.clip(FIRST + np.random.default_rng(1).integers(-1, 2, 80), 0, 3)


def quadratic(project):
    return Evaluation(project).estimate(METRICS["kappa_quadratic"])


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_weighted_kappa_takes_the_users_order_or_the_numbers(evaluate, weights):
    expected = pytest.approx(cohen_kappa_score(FIRST, SECOND, weights=weights))
    words = evaluate.write(csv_of(actual=GRADES[FIRST], predicted=GRADES[SECOND]))
    withheld = evaluate.json(words)["metrics"][f"kappa_{weights}"]
    assert (withheld["value"], "order" in withheld["undefined"]) == (None, True)
    ordered = evaluate.json(words, "--order", "None, mild,moderate,severe", "-o", "p.fourfold")
    assert (ordered["metrics"][f"kappa_{weights}"]["value"], ordered["order"]) == (
        expected,
        [*GRADES],
    )
    assert evaluate.json("p.fourfold")["metrics"] == ordered["metrics"]
    numbers = evaluate.write(csv_of(actual=5 * FIRST - 5, predicted=5 * SECOND - 5))
    assert evaluate.json(numbers)["metrics"][f"kappa_{weights}"]["value"] == expected


@pytest.mark.parametrize(
    "order", ["none,mild", "none,mild,mild,severe", "none,mild,bad,severe", ""]
)
def test_an_order_must_name_each_class_once(evaluate, order):
    file = evaluate.write(csv_of(actual=GRADES[FIRST], predicted=GRADES[SECOND]))
    assert "--order" in evaluate.refusal(file, "--order", order)


def test_the_order_outlasts_a_new_layout_and_not_an_edit_that_breaks_it():
    counts = np.zeros((4, 4), int)
    np.add.at(counts, (FIRST, SECOND), 1)
    project = table(counts)
    shuffled = edits.rename_class(edits.reorder_classes(project, [2, 0, 3, 1]), 0, "x")
    assert quadratic(shuffled) == quadratic(project)
    merged = cohen_kappa_score(np.minimum(FIRST, 2), np.minimum(SECOND, 2), weights="quadratic")
    assert quadratic(edits.merge_classes(shuffled, [0, 2])).value == pytest.approx(merged)
    for broken in (edits.merge_classes(project, [0, 2]), edits.add_class(project, "new")):
        assert quadratic(broken).value is None


@pytest.mark.parametrize("counts", [[[90, 4], [5, 1]], [[30, 4, 1], [5, 20, 0], [0, 1, 39]]])
def test_pabak_and_its_limits_are_those_of_the_share_agreed_on(counts):
    k, agreed = len(counts), np.trace(counts)
    shares = np.array([agreed / 100, *proportion_confint(agreed, 100, method="wilson")])
    found = Evaluation(table(counts)).estimate(METRICS["pabak"])
    assert (found.value, found.low, found.high) == pytest.approx((k * shares - 1) / (k - 1))


def test_the_raters_are_named_by_the_axes_or_by_the_files_columns(evaluate):
    words, plain = Wording(field="agreement"), typed(40, 3, 5, 52)
    named = Evaluation(edits.name_axes(plain, "Ann", "{n} Bo"))
    assert (
        words(headline(named, FIELDS["agreement"]))
        == "“Ann” and “{n} Bo” agree on 92 of 100 cases."
    )
    assert words(explain(named, METRICS["recall"]).meaning) == (
        "Of 43 cases that “Ann” calls “yes”, “{n} Bo” agrees on 40."
    )
    assert "the comparator calls" in words(explain(Evaluation(plain), METRICS["recall"]).meaning)
    file = evaluate.write(csv_of(Ann="1100", Bo="1000"))
    options = ["--actual", "Ann", "--predicted", "Bo", "--field", "agreement"]
    assert evaluate.json(file, *options)["raters"] == ["Ann", "Bo"]
    assert "Bo ↓ / Ann →" in evaluate.run(file, *options)[1]
    usual = evaluate.write(csv_of(y_true="1100", y_pred="1000"))
    assert "raters" not in evaluate.json(usual, "--field", "agreement")


def test_two_columns_named_as_raters_need_no_options(evaluate):
    ratings = {"rater_A": GRADES[FIRST], "rater_B": GRADES[SECOND]}
    result = evaluate.json(evaluate.write(csv_of(**ratings)), "--field", "agreement")
    assert result["raters"] == ["rater_A", "rater_B"]
    assert "--actual" in evaluate.refusal(evaluate.write(csv_of(x=GRADES[FIRST], z=GRADES[SECOND])))
