"""The published intervals, against other programs and printed examples."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score
from statsmodels.api import OLS
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import cohens_kappa

from engine.data.curve import Curve
from engine.stats.comparing.homogeneity import p_of_equal_shares
from engine.stats.metrics.spread import quartiles, smooth_calibration
from tests.support import calibrated, csv_of

PUBLISHED = "--methods", "published"
Z = stats.norm.ppf(0.975)


def limits(result, metric):
    return pytest.approx([result["metrics"][metric][end] for end in ("low", "high")], abs=1e-7)


def matrix_file(evaluate, table):
    rows = (f"{name}," + ",".join(map(str, row)) for name, row in enumerate(table, 1))
    head = "actual\\predicted," + ",".join(str(n + 1) for n in range(len(table)))
    return evaluate.write("\n".join((head, *rows)) + "\n"), "--rows", "actual"


@pytest.mark.parametrize(
    ("metric", "weights"),
    [("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")],
)
def test_kappas_have_the_limits_of_statsmodels(evaluate, metric, weights):
    table = [[22, 4, 1, 0], [6, 17, 5, 1], [2, 3, 19, 7], [0, 2, 4, 11]]
    known = cohens_kappa(np.array(table), wt=weights)
    result = evaluate.json(*matrix_file(evaluate, table), *PUBLISHED)
    assert [known.kappa_low, known.kappa_upp] == limits(result, metric)


def test_the_field_chooses_the_methods_unless_the_user_has(evaluate):
    counts = "--tp", 40, "--fn", 9, "--fp", 6, "--tn", 45
    known = cohens_kappa(np.array([[40, 9], [6, 45]]))
    published = [known.kappa_low, known.kappa_upp]
    assert published == limits(evaluate.json(*counts, "--field", "agreement"), "kappa")
    assert published != limits(evaluate.json(*counts), "kappa")
    assert published == limits(evaluate.json(*counts, "--report", "paper", "-o", "r.md"), "kappa")
    evaluate.json(*counts, "--methods", "conservative", "-o", "p.fourfold")
    assert published != limits(evaluate.json("p.fourfold", "--field", "agreement"), "kappa")


def test_an_interval_with_no_width_gives_way_and_meets_no_goal(evaluate):
    file = evaluate.write(csv_of(actual=[1] * 6 + [0] * 6, score=range(12, 0, -1)))
    result = evaluate.json(
        file, *PUBLISHED, "--report", "paper", "--field", "diagnostic", "-o", "r.md"
    )
    assert result["metrics"]["roc_auc"]["low"] < 0.9 and result["metrics"]["kappa"]["low"] < 0.9
    assert "the more conservative one was used" in (evaluate.folder / "r.md").read_text(
        encoding="utf-8"
    )


def test_the_bootstrap_agrees_with_scipys(evaluate):
    table = np.array([[50, 8, 2], [10, 30, 9], [3, 7, 21]])
    actual, predicted = (np.repeat(each.ravel(), table.ravel()) for each in np.indices((3, 3)))

    def macro_f1(actual, predicted):
        return f1_score(actual, predicted, average="macro")

    known = stats.bootstrap(
        (actual, predicted),
        macro_f1,
        paired=True,
        method="percentile",
        n_resamples=600,
        random_state=0,
    )
    found = evaluate.json(*matrix_file(evaluate, table), *PUBLISHED)["metrics"]["macro_f1"]
    assert [found["low"], found["high"]] == pytest.approx(
        list(known.confidence_interval), abs=0.015
    )


def clustered_cases():
    generator = np.random.default_rng(3)
    patients = generator.integers(0, 60, 200)
    truth = generator.random(200) < 0.4
    return (
        patients,
        truth,
        (1.5 * truth + generator.normal(0, 1, 60)[patients] + generator.normal(0, 0.5, 200)).round(
            3
        ),
    )


def test_a_clustered_share_has_the_robust_limits_of_a_regression(evaluate):
    patients, truth, scores = clustered_cases()
    file = evaluate.write(csv_of(patient=patients, actual=truth.astype(int), score=scores))
    result = evaluate.json(file, "--cluster", "patient", "--threshold", 1, *PUBLISHED)
    fit = OLS(1.0 * (scores[truth] >= 1), np.ones(truth.sum())).fit(
        cov_type="cluster", cov_kwds={"groups": patients[truth]}
    )
    assert list(fit.params[0] + np.array([-Z, Z]) * fit.bse[0]) == limits(result, "recall")


def test_a_clustered_auc_has_obuchowskis_variance(evaluate):
    patients, truth, scores = clustered_cases()
    file = evaluate.write(csv_of(patient=patients, actual=truth.astype(int), score=scores))
    wins = (1 + np.sign(scores[truth][:, None] - scores[~truth])) / 2
    auc, sums, sizes = roc_auc_score(truth, scores), [], []
    for side, placed in ((truth, wins.mean(axis=1)), (~truth, wins.mean(axis=0))):
        sums.append(np.bincount(patients[side], placed - auc, 60) / side.sum())
        sizes.append(len(set(patients[side])))
    everyone = len(set(patients))
    variance = sum(k / (k - 1) * each @ each for k, each in zip(sizes, sums, strict=True))
    variance += 2 * everyone / (everyone - 1) * sums[0] @ sums[1]
    result = evaluate.json(file, "--cluster", "patient", *PUBLISHED)
    assert list(auc + np.array([-Z, Z]) * np.sqrt(variance)) == limits(result, "roc_auc")


def checked_file(evaluate, table, totals):
    names = [f"c{n}" for n in range(len(table))]
    rows = [(names[a], names[p], table[a][p]) for a in range(len(table)) for p in range(len(table))]
    rows += [
        ("", name, total - sum(row[p] for row in table))
        for p, (name, total) in enumerate(zip(names, totals, strict=True))
    ]
    text = "actual,predicted,count\n" + "".join(f"{a},{p},{n}\n" for a, p, n in rows if n)
    return evaluate.write(text), "--count", "count", "--unchecked", "scale", *PUBLISHED


def test_a_checked_sample_has_the_variance_that_begg_and_greenes_give(evaluate):
    # Hepatic scintigraphy, in Begg and Greenes (1983): 429 positive and 221 negative scans.
    result = evaluate.json(
        *checked_file(evaluate, [[231, 27], [32, 54]], [429, 221]), "--positive", "c0"
    )
    recall = result["metrics"]["recall"]["value"]
    assert round(recall, 2) == 0.84
    reach = Z * np.sqrt(650 / (429 * 221) + 32 / (231 * 263) + 54 / (27 * 81))
    odds = recall / (1 - recall) * np.exp([-reach, reach])
    assert list(odds / (1 + odds)) == limits(result, "recall")


def test_a_map_has_the_limits_that_olofsson_prints(evaluate):
    # Olofsson et al. (2014), tables 8 and 9.
    table = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]]).T.tolist()
    options = checked_file(evaluate, table, [200_000, 150_000, 3_200_000, 6_450_000])
    accuracy = evaluate.json(*options)["metrics"]["accuracy"]
    assert (round(accuracy["value"], 2), round(accuracy["high"] - accuracy["value"], 2)) == (
        0.95,
        0.02,
    )
    deforested = evaluate.json(*options, "--positive", "c0")["metrics"]
    reaches = [
        round(deforested[m]["value"] - deforested[m]["low"], 2) for m in ("precision", "recall")
    ]
    assert reaches == [0.07, 0.21]


@pytest.mark.parametrize(("fixed", "broke"), [(8, 1), (5, 0), (10, 3), (7, 2), (6, 1), (4, 0)])
def test_a_paired_p_agrees_with_its_interval(evaluate, fixed, broke):
    old, new = [0] * fixed + [1] * broke + [1] * 30, [1] * fixed + [0] * broke + [1] * 30
    file = evaluate.write(csv_of(actual=[1] * len(old) + [0] * 9, a=old + [0] * 9, b=new + [0] * 9))
    [found] = evaluate.json(file, "--predicted", "a", "--versus", "b", *PUBLISHED)["pairs"][
        "recall"
    ]
    assert found["p_raw"] == pytest.approx(
        mcnemar([[30, fixed], [broke, 0]], exact=False, correction=False).pvalue
    )
    assert (found["p_raw"] < 0.05) == (found["low"] * found["high"] > 0)


def test_quartiles_and_the_smooth_curve_are_numpys_and_statsmodels():
    truth, scores = calibrated(np.random.default_rng(0), 300)
    curve = Curve.of(scores, truth.astype(bool), None)
    for side in (True, False):
        assert quartiles(curve, side) == pytest.approx(
            np.percentile(scores[truth == side], [25, 50, 75])
        )
    stated, observed = smooth_calibration(curve)
    assert observed == pytest.approx(
        lowess(truth, scores, 0.75, 0, xvals=stated).clip(0, 1), abs=1e-4
    )


def test_equal_shares_are_tested_as_scipy_does():
    parts, wholes = np.array([40, 55, 31]), np.array([60, 70, 58])
    assert p_of_equal_shares(parts, wholes) == pytest.approx(
        stats.chi2_contingency([parts, wholes - parts]).pvalue
    )
    exact = stats.fisher_exact([[1, 7], [9, 3]]).pvalue
    assert p_of_equal_shares(np.array([1, 7]), np.array([10, 10])) == pytest.approx(
        exact, abs=0.005
    )
