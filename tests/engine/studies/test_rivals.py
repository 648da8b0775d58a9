"""Verdicts on rival models, against statsmodels and the definitions over all pairs."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from tests.support import calibrated, csv_of


def wins(truth, scores):
    return (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2


def delong_error(pairs):
    return sum(pairs.mean(axis).var(ddof=1) / pairs.shape[1 - axis] for axis in (0, 1)) ** 0.5


@pytest.fixture
def models():
    generator = np.random.default_rng(8)
    truth, sharp = calibrated(generator, 400)
    noisy = {
        name: np.clip(sharp + generator.normal(0, noise, 400), 0, 1).round(2)
        for name, noise in (("fair", 0.2), ("poor", 0.5))
    }
    return truth, {"sharp": sharp.round(4), **noisy}


@pytest.mark.parametrize(
    ("main", "rival", "verdict", "sign"),
    [("sharp", "poor", "worse", -1), ("poor", "sharp", "better", 1)],
)
def test_a_verdict_and_its_intervals_point_the_way_of_the_data(
    evaluate, models, main, rival, verdict, sign
):
    truth, scores = models
    arguments = (
        evaluate.write(csv_of(actual=truth * 1, **scores)),
        "--score",
        main,
        "--versus",
        rival,
    )
    result = evaluate.json(*arguments)["versus"][rival]
    assert (result["verdict"], result["ranking_verdict"]) == (verdict, verdict)
    assert f"“{rival}” is {verdict} than “{main}”" in evaluate.run(*arguments)[1]
    for name in ("accuracy", "mcc", "f1", "roc_auc"):
        assert all(sign * end > 0 for end in result["differences"][name].values())
    assert all(sign * end < 0 for end in result["differences"]["error_rate"].values())
    gain = ((scores[rival] >= 0.5) == truth) * 1 - ((scores[main] >= 0.5) == truth)
    accuracy = result["differences"]["accuracy"]
    assert [accuracy["low"], accuracy["high"]] == pytest.approx(
        stats.norm(gain.mean(), stats.sem(gain)).interval(0.95), abs=0.004
    )


def test_several_rivals_carry_holms_correction(evaluate, models):
    truth, scores = models
    file = evaluate.write(csv_of(actual=truth * 1, **scores))
    result = evaluate.json(file, "--score", "sharp", "--versus", "fair", "--versus", "poor")[
        "versus"
    ]
    right = {name: (column >= 0.5) == truth for name, column in scores.items()}
    raw = {"mcnemar_p": [], "delong_p": []}
    for name in result:
        pairs = stats.contingency.crosstab(right["sharp"], right[name]).count
        gain = wins(truth, scores[name]) - wins(truth, scores["sharp"])
        raw["mcnemar_p"].append(mcnemar(pairs, exact=True).pvalue)
        raw["delong_p"].append(2 * stats.norm.sf(abs(gain.mean()) / delong_error(gain)))
    for key, p_values in raw.items():
        assert [rival[key] for rival in result.values()] == pytest.approx(
            multipletests(p_values, method="holm")[1], rel=1e-6, abs=0
        )


@pytest.mark.parametrize("level", [0.9, 0.95])
def test_delongs_intervals_have_the_width_of_his_variance(evaluate, models, level):
    truth, scores = models
    file = evaluate.write(csv_of(actual=truth * 1, **scores))
    result = evaluate.json(
        file, "--score", "sharp", "--versus", "fair", "--level", level, "--auc-interval", "delong"
    )
    own = wins(truth, scores["sharp"])
    gain = wins(truth, scores["fair"]) - own
    change = result["versus"]["fair"]["differences"]["roc_auc"]
    assert (change["low"], change["high"]) == pytest.approx(
        stats.norm(gain.mean(), delong_error(gain)).interval(level)
    )
    auc, area = result["metrics"]["roc_auc"], own.mean()
    assert (auc["low"], auc["high"]) == pytest.approx(
        stats.norm(area, delong_error(own)).interval(level)
    )
