"""Several cases from one patient: the question, the intervals, and what is withheld."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.support import csv_of


def eyes(seed=0, patients=40):
    """Columns with one to four alike cases a patient."""
    generator = np.random.default_rng(seed)
    patient = np.repeat(np.arange(patients), generator.integers(1, 5, patients))
    truth = generator.random(len(patient)) < generator.beta(0.4, 0.6, patients)[patient]
    evidence = generator.normal(size=patients)[patient] + generator.normal(1.5 * truth, 0.5) - 0.7
    score = np.round(1 / (1 + np.exp(-evidence)), 1)
    return {"patient_id": patient, "actual": truth.astype(int), "score": score}


def wilson(share, cases):
    return proportion_confint(share * cases, cases, method="wilson")


def share_by_hand(patient, is_right):
    rows = [(is_right[patient == each].sum(), (patient == each).sum()) for each in set(patient)]
    k, total, p = len(rows), len(patient), is_right.mean()
    variance = k / (k - 1) * sum((x - p * m) ** 2 for x, m in rows) / total**2
    crowding = sum(m * m for _, m in rows) / total**2
    return wilson(
        p, min(total, ((k - 1) * p * (1 - p) + 0.5) / ((k - 1) * variance + crowding / 2))
    )


def limits(entry):
    return pytest.approx((entry["low"], entry["high"]))


@pytest.mark.parametrize("name", ["patient_id", "Subject", "患者ID", "被験者番号", "MRN"])
def test_a_patient_who_repeats_is_asked_about(evaluate, name):
    file = evaluate.write(csv_of(**{name: "aabc", "actual": "1100", "predicted": "1001"}))
    assert "--cluster" in evaluate.refusal(file)
    assert evaluate.json(file, "--cluster", name)["clusters"] == {"column": name, "n": 3}
    assert evaluate.json(file, "--cluster", "")["metrics"]["recall"]["method"] == "wilson"


@pytest.mark.parametrize(
    "column",
    [
        {"patient": "abcd"},
        {"patient": ["a", "", "", "b"]},
        {"patient": ["yes", "yes", "no", "no"]},
        {"patient_sex": "MMFM"},
    ],
)
def test_no_question_where_no_patient_repeats(evaluate, column):
    file = evaluate.write(csv_of(**column, actual="1100", predicted="1001"))
    assert "clusters" not in evaluate.json(file)


def test_a_patient_who_comes_once_for_each_stacked_model_is_no_cluster(evaluate):
    columns = {"model": "AAAABBBB", "patient_id": "abcd" * 2, "actual": "1100" * 2}
    file = evaluate.write(csv_of(**columns, predicted="10011100"))
    assert "clusters" not in evaluate.json(file, "--where", "model=A")


def test_shares_have_the_clustered_interval_in_every_part(evaluate):
    data = eyes()
    patient, truth, score = data.values()
    site = patient % 2
    file = evaluate.write(csv_of(**data, site=site))
    result = evaluate.json(file, "--cluster", "patient_id", "--by", "site")
    is_right, called = (score >= 0.5) == truth, score >= 0.5
    for entry, among in [
        (result["metrics"]["recall"], truth == 1),
        (result["metrics"]["precision"], called),
        (result["metrics"]["accuracy"], truth >= 0),
        (result["classes"]["0"]["recall"], truth == 0),
        (result["groups"]["1"]["metrics"]["specificity"], (truth == 0) & (site == 1)),
    ]:
        assert share_by_hand(patient[among], is_right[among]) == limits(entry)
    grey = evaluate.json(file, "--cluster", "patient_id", "--grey", "0.3,0.7")["undecided"]
    assert share_by_hand(patient, (score >= 0.3) & (score < 0.7)) == limits(grey["share"])
    sick = truth == 1
    assert share_by_hand(patient[sick], score[sick] >= 0.7) == limits(grey["as_wrong"]["recall"])


def test_accuracy_of_many_classes_is_clustered_too(evaluate):
    generator = np.random.default_rng(1)
    patient, truth = np.arange(90) // 3, generator.integers(0, 3, 90)
    called = np.where(patient % 4 == 0, generator.integers(0, 3, 90), truth)
    file = evaluate.write(csv_of(patient=patient, actual=truth, predicted=called))
    metrics = evaluate.json(file, "--cluster", "patient")["metrics"]
    assert share_by_hand(patient, called == truth) == limits(metrics["accuracy"])
    assert "low" not in metrics["macro_f1"]


def test_roc_auc_has_obuchowskis_variance(evaluate):
    data = eyes()
    patient, truth, score = data.values()
    sick, well = truth == 1, truth == 0
    wins = (score[sick, None] > score[well]) + (score[sick, None] == score[well]) / 2
    area, everyone = wins.mean(), sorted(set(patient))
    pulls = [
        np.array([(places[patient[side] == each] - area).sum() / side.sum() for each in everyone])
        for side, places in ((sick, wins.mean(1)), (well, wins.mean(0)))
    ]
    sizes = [len(set(patient[side])) for side in (sick, well)]
    parts = [k / (k - 1) * (pull**2).sum() for k, pull in zip(sizes, pulls, strict=True)]
    variance = sum(parts) + 2 * len(everyone) / (len(everyone) - 1) * (pulls[0] * pulls[1]).sum()
    per_case = sum(
        (k * (k - 1) * part * variance / sum(parts) + 0.3) / ((k - 1) * area * (1 - area) + 0.5) / k
        for k, part in zip(sizes, parts, strict=True)
    )
    result = evaluate.json(evaluate.write(csv_of(**data)), "--cluster", "patient_id")
    assert wilson(area, 1 / per_case) == limits(result["metrics"]["roc_auc"])


def test_copies_of_every_case_add_no_certainty(evaluate):
    once = {
        "patient": np.arange(60),
        "actual": np.arange(60) % 2,
        "predicted": np.arange(60) % 4 // 3,
    }
    tenfold = csv_of(**{name: np.repeat(column, 10) for name, column in once.items()})
    alone = evaluate.json(evaluate.write(csv_of(**once)))["metrics"]["recall"]
    copied = evaluate.json(evaluate.write(tenfold), "--cluster", "patient")["metrics"]["recall"]
    assert copied["low"] == pytest.approx(alone["low"], abs=0.01)


def unclustered(value, path=""):
    """The places in a JSON result that hold an interval or a p-value for independent cases."""
    if isinstance(value, list):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return []
    found = [place for key, each in value.items() for place in unclustered(each, f"{path}/{key}")]
    if value.get("low") is not None and value.get("method") != "clustered":
        found.append(path)
    tests = (key for key in map(str, value) if "p" in key.split("_"))
    return found + [f"{path}/{key}" for key in tests if value[key] is not None]


def test_nothing_that_needs_independent_cases_is_given(evaluate):
    data = eyes(patients=150)
    rival = np.random.default_rng(5).permutation(data["score"])
    file = evaluate.write(csv_of(**data, other=rival, site=data["patient_id"] % 3))
    options = "--score score --versus other --by site --prevalence 0.1 --min-recall 0.8"
    plain = evaluate.json(file, *options.split(), "--cluster", "")
    result = evaluate.json(file, *options.split(), "--cluster", "patient_id")
    assert len(unclustered(plain)) > 100
    assert unclustered(result) == []
    assert result["in_use"]["precision_interval"] is None
    assert result["counts"] == plain["counts"]
    assert "share a patient" in result["metrics"]["f1"]["note"]
    assured = "--score score --cluster patient_id --min-recall 0.5 --assured"
    assert "independent" in evaluate.refusal(file, *assured.split())


def test_a_project_keeps_the_clusters_but_not_the_patients(evaluate):
    file = evaluate.write(csv_of(**eyes()))
    before = evaluate.json(file, "--cluster", "patient_id", "-o", "p.fourfold")
    later = evaluate.json(evaluate.write(csv_of(**eyes(1, 30)), "next.csv"), "--like", "p.fourfold")
    assert later["clusters"]["n"] == 30
    file.unlink()
    after = evaluate.json("p.fourfold")
    assert (after["metrics"], after["clusters"]) == (before["metrics"], before["clusters"])
    assert "holds only the columns" in evaluate.refusal("p.fourfold", "--by", "patient_id")
