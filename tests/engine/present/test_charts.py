"""What each chart draws: its numbers, and the user's text as it is."""

import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text

from engine.present.charts.catalogue import CHARTS
from engine.present.charts.drawing import Drawing, new_figure
from engine.present.charts.scene import LAYERS
from engine.project import edits
from engine.studies.summary.classes import EachClass
from tests.support import calibrated, page, scored, table, typed

TRUTH, SCORES = calibrated(np.random.default_rng(0), 200)


def drawn(project, chart, language="en"):
    shown = page(project, language, "clinical")
    scene = replace(
        shown.scene, layers=frozenset(LAYERS), class_curves=shown.results[EachClass].curves
    )
    return Drawing(new_figure(), CHARTS[chart], scene).axes


def points(axes, name):
    return next(line for line in axes.lines if line.get_gid() == name).get_xydata().T


USERS_TEXT = {
    "tradeoff": {"_猫", "m0", "m1"},
    "roc": {"_猫", "m0", "m1"},
    "threshold": {"再現率", "適合率"},
    "distribution": {"_x", "$1_$2 #a"},
    "rates": {"偽陰性率", "偽陽性率"},
    "class_curves": {"_x", "$1_$2 #a"},
    "cost": {"しきい値"},
    "fagan": {"尤度比"},
    "dots": {"_x", "$1_$2 #a", "m0"},
    "dots_log": {"_x", "$1_$2 #a", "m0"},
    "calibration": {"$1_$2 #a", "m1"},
    "decision": {"m1"},
    "gain": {"m0", "m1"},
    "lift": {"m0", "m1"},
    "prevalence": {"適合率"},
    "heat_map": {"_x", "$1_$2 #a"},
    "groups": {"site", "g0", "g1"},
}


@pytest.mark.parametrize("chart", [name for name in CHARTS if name != "answered"])
def test_every_chart_draws_its_names_and_the_users_text_as_it_is(chart):
    project = scored(TRUTH, SCORES, rivals=[SCORES**2], groups=np.arange(200) % 2)
    project = edits.rename_class(edits.rename_class(project, 0, "_x"), 1, "$1_$2 #a")
    axes = drawn(edits.pin_matrix(project, "_猫"), chart, "ja")
    axes.figure.savefig(io.BytesIO())
    texts = "\n".join(text.get_text() for text in axes.figure.findobj(Text))
    assert [word for word in USERS_TEXT[chart] if word not in texts] == []


def test_net_benefit_is_true_positives_less_weighted_false_ones():
    axes = drawn(scored(TRUTH, SCORES), "decision")
    risks, benefit = points(axes, "curve")
    acted, odds = risks[:, None] <= SCORES, risks / (1 - risks)
    assert benefit == pytest.approx((acted & TRUTH).mean(1) - (acted & ~TRUTH).mean(1) * odds)
    assert points(axes, "all")[1] == pytest.approx(TRUTH.mean() - (1 - TRUTH.mean()) * odds)
    assert [each.get_text().strip() for each in axes.get_legend().texts][1] == "Act on every case"


def test_gain_and_lift_follow_the_cases_in_order_of_score():
    found, taken = np.cumsum(TRUTH[np.argsort(-SCORES)]), np.arange(1, 201)
    expected = {"gain": found / TRUTH.sum(), "lift": found / taken / TRUTH.mean()}
    for chart, values in expected.items():
        across, up = points(drawn(scored(TRUTH, SCORES), chart), "curve")[:, 1:]
        assert (across, up) == (pytest.approx(taken / 200), pytest.approx(values))


def test_the_heat_map_has_its_first_class_at_the_top():
    assert drawn(table(np.eye(3, dtype=int)), "heat_map").get_ylim() == (2.5, -0.5)


def test_the_reachable_trade_off_ends_at_full_recall_and_the_prevalence():
    recall, precision = points(drawn(typed(20, 10, 180, 1820), "tradeoff"), "reach")
    assert (recall[-1], precision[-1]) == pytest.approx((1, 30 / 2030))
    assert precision[0] == pytest.approx(20 / 200)
