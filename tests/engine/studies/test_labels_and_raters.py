"""Several labels for each case, and three or more raters."""

import json

import numpy as np
import pytest
from sklearn import metrics as sk
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from tests.support import csv_of

LABELS = np.array(["bug", "docs", "needs info", "ui"])
GENERATOR = np.random.default_rng(0)
TRUTH = GENERATOR.random((80, 4)) < 0.3
SCORES = np.clip(GENERATOR.normal(0.3 + 0.4 * TRUTH, 0.2), 0, 1).round(3)
CALLS = SCORES >= 0.5


def columns(form, values):
    return {form.format(label): column for label, column in zip(LABELS, values.T, strict=True)}


def sets(marks):
    return [";".join(LABELS[row]) for row in marks]


FILES = {
    "sets": csv_of(id=range(80), actual=sets(TRUTH), predicted=sets(CALLS)),
    "sets and scores": csv_of(labels=sets(TRUTH), **columns("prob_{}", SCORES)),
    "pairs": csv_of(**columns("{}_true", TRUTH * 1), **columns("{}_pred", CALLS * 1)),
    "scores": csv_of(**columns("true_{}", TRUTH), **columns("score_{}", SCORES)),
    "lists": "\n".join(
        json.dumps({"id": i, "labels": list(LABELS[t]), "predictions": list(LABELS[c])})
        for i, (t, c) in enumerate(zip(TRUTH, CALLS, strict=True))
    ),
}


@pytest.mark.parametrize("form", FILES)
def test_the_averages_are_scikit_learns(evaluate, form):
    file = evaluate.write(FILES[form])
    assert "--multi-label" in evaluate.refusal(file)
    evaluate.json(file, "--multi-label", "-o", "p.fourfold")
    result = evaluate.json("p.fourfold")
    expected = {
        f"{kind}_f1": sk.f1_score(TRUTH, CALLS, average=kind, zero_division=1)
        for kind in ("micro", "macro", "samples")
    }
    expected |= {
        "hamming_loss": sk.hamming_loss(TRUTH, CALLS),
        "subset_accuracy": sk.accuracy_score(TRUTH, CALLS),
    }
    assert {k: v["value"] for k, v in result["multi_label"].items()} == pytest.approx(expected)
    recalls = [result["groups"][label]["metrics"]["recall"]["value"] for label in LABELS]
    assert recalls == pytest.approx(sk.recall_score(TRUTH, CALLS, average=None))


def test_a_label_has_its_own_curve_and_threshold(evaluate):
    file, one = evaluate.write(FILES["scores"]), ("--where", "(label)=ui")
    result = evaluate.json(file, "--multi-label", *one, "--threshold", 0.3, "-o", "p.fourfold")
    auc = result["metrics"]["roc_auc"]["value"]
    assert auc == pytest.approx(sk.roc_auc_score(TRUTH[:, 3], SCORES[:, 3]))
    micro = evaluate.json("p.fourfold", "--where", "")["multi_label"]["micro_f1"]["value"]
    assert micro == pytest.approx(
        sk.f1_score(TRUTH, np.greater_equal(SCORES, [0.5, 0.5, 0.5, 0.3]), average="micro")
    )


GRADES = GENERATOR.integers(0, 3, 60)
RATINGS = np.where(GENERATOR.random((4, 60)) < 0.75, GRADES, GENERATOR.integers(0, 3, (4, 60)))


@pytest.mark.parametrize("truth", [{}, {"truth": GRADES}])
def test_the_raters_agreement_is_statsmodels(evaluate, truth):
    names = [f"inspector_{letter}" for letter in "abcd"]
    file = evaluate.write(csv_of(**dict(zip(names, RATINGS, strict=True)), **truth))
    evaluate.json(file, "-o", "p.fourfold", "-o", "out.md")
    found = evaluate.json("p.fourfold")["agreement"]
    assert found["fleiss_kappa"]["value"] == pytest.approx(
        fleiss_kappa(aggregate_raters(RATINGS.T)[0])
    )
    assert found["all_agree"]["value"] == (np.ptp(RATINGS, axis=0) == 0).mean()
    assert found["pairs"][-1]["kappa"]["value"] == pytest.approx(sk.cohen_kappa_score(*RATINGS[2:]))
    accuracies = [each["accuracy"]["value"] for each in found.get("against_truth", {}).values()]
    assert accuracies == ((RATINGS == GRADES).mean(axis=1).tolist() if truth else [])
    assert "the best" not in (evaluate.folder / "out.md").read_text(encoding="utf-8")


def test_the_interval_of_fleiss_kappa_is_as_wide_as_the_jackknifes(evaluate):
    file = evaluate.write(csv_of(**dict(zip("wxyz", RATINGS, strict=True))))
    kappa = evaluate.json(file, "--raters", "w,x,y,z")["agreement"]["fleiss_kappa"]
    table = aggregate_raters(RATINGS.T)[0]
    without = [fleiss_kappa(np.delete(table, case, axis=0)) for case in range(60)]
    assert kappa["high"] - kappa["low"] == pytest.approx(2 * 1.96 * np.std(without) * 59**0.5, 0.02)
