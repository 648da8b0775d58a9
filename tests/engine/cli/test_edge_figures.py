"""Figures at the edges, and the options that change how a figure is worked out."""

import json
import zipfile

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from tests.support import ROOT, csv_of, four_counts


def typed(*counts):
    return [f"--{name}={n}" for name, n in zip(("tp", "fn", "fp", "tn"), counts, strict=True)]


def values(result, names):
    return {name: result["metrics"][name]["value"] for name in names}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ((30, 0, 90, 0), {"recall": 1, "precision": 0.25, "f1": 0.4, "mcc": None, "npv": None}),
        ((0, 8, 0, 32), {"recall": 0, "precision": None, "f1": 0, "mcc": None, "accuracy": 0.8}),
        ((9, 3, 0, 14), {"lr_pos": "inf", "dor": "inf", "lr_neg": 0.25}),
        ((0, 0, 0, 0), {"accuracy": None, "f1": None}),
        ("truth,pred\n" + "no,no\n" * 5, {"recall": None, "specificity": 1}),
        ("label,prob\n0,0.35\n0,0.55\n0,0.05\n", {"roc_auc": None, "average_precision": None}),
        ("label,prob\n1,0.15\n0,0.65\n1,0.35\n0,0.95\n0,0.75\n", {"roc_auc": 0, "accuracy": 0}),
    ],
)
def test_a_figure_at_the_edge_is_given_as_it_is_or_not_at_all(evaluate, source, expected):
    arguments = [evaluate.write(source)] if isinstance(source, str) else typed(*source)
    assert values(evaluate.json(*arguments), expected) == pytest.approx(expected)


def test_a_class_that_is_never_predicted_has_no_precision(evaluate):
    classes = evaluate.json(evaluate.write(csv_of(actual="ppqqrr", predicted="ppqppq")))["classes"]
    assert [classes[name]["precision"]["value"] for name in "pqr"] == [0.5, 0.5, None]


def test_a_column_with_no_score_in_it_is_refused(evaluate):
    file = evaluate.write(csv_of(label="10110", prob=["nan"] * 5))
    assert "no readable score in “prob”" in evaluate.refusal(file)


def test_a_filters_value_is_only_ever_text(evaluate):
    file = evaluate.write(csv_of(inn=["Jo's", "Jo's", "Elm"], actual="101", predicted="100"))
    assert evaluate.json(file, "--where", "inn=Jo's")["n"] == 2
    assert "no case" in evaluate.refusal(file, "--where", "inn=Elm' OR 'x'='x")


def test_beta_and_the_averages_of_two_classes_are_scikit_learns(evaluate):
    counts = 21, 13, 4, 62
    sides = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    expected = {
        "fbeta": sk.fbeta_score(*sides, beta=0.3),
        "macro_precision": sk.precision_score(*sides, average="macro"),
        "macro_recall": sk.recall_score(*sides, average="macro"),
    }
    assert values(evaluate.json(*typed(*counts), "--beta", 0.3), expected) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(("method", "peer"), [("wilson", "wilson"), ("exact", "beta")])
def test_every_share_has_the_interval_that_was_asked_for(evaluate, method, peer):
    found = evaluate.json(*typed(21, 0, 4, 62), "--interval", method)["metrics"]
    shares = {"specificity": (62, 66), "precision": (21, 25), "npv": (62, 62), "accuracy": (83, 87)}
    for name, share in shares.items():
        expected = proportion_confint(*share, method=peer)
        assert (found[name]["low"], found[name]["high"]) == pytest.approx(expected), name


@pytest.mark.parametrize(("classes", "each"), [(3, 200), (20, 30)])
def test_the_limits_of_averages_are_near_those_of_a_bootstrap(evaluate, classes, each):
    generator, actual = np.random.default_rng(1), np.arange(classes * each) % classes
    called = np.where(generator.random(600) < 0.7, actual, generator.permutation(actual))
    counts = sk.confusion_matrix(actual, called)
    drawn = generator.multinomial(600, counts.ravel() / 600, 4000).reshape(-1, classes, classes)
    hits, rows, columns = drawn.diagonal(0, 1, 2), drawn.sum(2), drawn.sum(1)
    found = evaluate.json(evaluate.write(csv_of(actual=actual, predicted=called)))["metrics"]
    for name, rates in (
        ("balanced_accuracy", hits / rows),
        ("macro_f1", 2 * hits / (rows + columns)),
    ):
        expected = np.quantile(rates.mean(1), [0.025, 0.975])
        assert [found[name]["low"], found[name]["high"]] == pytest.approx(expected, abs=0.012)


# The positives score from 0.30 to 0.88, and the negatives from 0.05 to 0.63.
ACTUAL = np.repeat([1, 0], 30)
RISKS = np.r_[30:90:2, 5:65:2] / 100


def test_a_grey_zone_leaves_the_auc_on_all_the_cases(evaluate):
    result = evaluate.json(evaluate.write(csv_of(actual=ACTUAL, risk=RISKS)), "--grey", "0.4,0.6")
    assert (four_counts(result), result["undecided"]["n"]) == ((15, 5, 2, 18), 20)
    assert result["metrics"]["roc_auc"]["value"] == pytest.approx(sk.roc_auc_score(ACTUAL, RISKS))


def test_a_grey_zone_judged_on_the_cases_that_chose_it_says_so(evaluate):
    file = evaluate.write(csv_of(part=["fit", "new", "new"] * 20, actual=ACTUAL, score=RISKS))
    options = file, "--grey-floors", "0.9,0.9", "--tune-where", "part=fit"
    for more, shared in (([], 20), (["--where", "part=new"], 0)):
        result = evaluate.json(*options, *more)
        assert result["tuning"]["shared_cases"] == shared
        assert ("judged_where_chosen" in str(result["findings"])) == bool(shared)


def test_thresholds_typed_for_each_group_are_used_and_saved(evaluate):
    file = evaluate.write(csv_of(oven=["gas", "wood"] * 30, actual=ACTUAL, score=RISKS))
    typed_in = "--threshold-by", "oven", "--threshold", "gas=0.4", "--threshold", "wood=0.6"
    evaluate.json(file, *typed_in, "-o", "p.fourfold")
    result = evaluate.json("p.fourfold")
    assert result["thresholds"] == {"gas": 0.4, "wood": 0.6}
    assert four_counts(result) == (12 + 8, 3 + 7, 6 + 1, 9 + 14)


def test_the_diagnostic_field_gives_delongs_limits_unasked(evaluate):
    wins = RISKS[:30, None] > RISKS[30:]
    error = sum(wins.mean(axis).var(ddof=1) / 30 for axis in (0, 1)) ** 0.5
    file = evaluate.write(csv_of(actual=ACTUAL, score=RISKS))
    auc = evaluate.json(file, "--field", "diagnostic")["metrics"]["roc_auc"]
    assert (auc["low"], auc["high"]) == pytest.approx(stats.norm(wins.mean(), error).interval(0.95))


def written(evaluate, kind, *options):
    evaluate.json(*options, "--report", kind, "-o", "r.md")
    return (evaluate.folder / "r.md").read_text(encoding="utf-8")


def test_a_risk_models_paper_gives_the_calibration_slope(evaluate):
    # The odds that were stated are 1:3 and 3:1, and those that were seen are 1:9 and 9:1.
    file = evaluate.write("actual,risk,count\n1,0.25,5\n0,0.25,45\n1,0.75,45\n0,0.75,5\n")
    assert "calibration slope was 2.000" in written(
        evaluate, "paper", file, "--field", "diagnostic"
    )


def test_a_brief_words_precision_as_a_share_of_the_alarms(evaluate):
    brief = written(evaluate, "brief", *typed(36, 14, 4, 46))
    assert "| Precision | 90.0% | 36 of 40 called “positive” |" in brief
    assert "calls are right" not in brief


def test_a_project_of_format_1_opens_though_the_group_of_its_fit_is_gone(evaluate):
    fixture = ROOT / "tests" / "fixtures" / "version-1.fourfold"
    with zipfile.ZipFile(fixture) as old, zipfile.ZipFile("p.fourfold", "w") as new:
        data = json.loads(old.read("project.json"))
        data["fit"]["group"] = "night"
        for name in old.namelist():
            new.writestr(name, json.dumps(data) if name == "project.json" else old.read(name))
    result = evaluate.json("p.fourfold", "-o", "q.fourfold")
    assert (result["threshold"], four_counts(result)) == (0.3, (4, 0, 3, 3))
    assert evaluate.json("q.fourfold") == result
