"""The marker table, its pairs and the table of thresholds, against scipy, statsmodels and counting."""

import numpy as np
import pytest
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from engine.present.charts.catalogue import CHARTS
from engine.present.charts.drawing import Drawing, new_figure
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.comparing.paired import change_between
from engine.stats.thresholds.costs import Use
from engine.studies.compare.baseline import Margin
from engine.studies.compare.disagreement import disagreement_table
from engine.studies.compare.markers import Markers, flip_marker
from engine.studies.compare.rivals import Rivals
from engine.studies.thresholds.cut_offs import CutOffList
from engine.text import Figure, Wording
from tests.support import as_json, csv_of, page, scored, study

GENERATOR = np.random.default_rng(5)
ILL = GENERATOR.random(160) < 0.4
A, B, C = (np.exp(GENERATOR.normal(gap * ILL) + 1).round(1) for gap in (2.2, 1.0, 0.2))


def test_each_marker_is_judged_on_its_own_cases_and_each_pair_on_those_of_both():
    gaps = np.where(np.arange(160) < 30, np.nan, B)
    project = scored(ILL, A, rivals=[gaps, C])
    for name, cut_off in (("m0", 8), ("m1", 5), ("m2", 3)):
        project = edits.set_model_threshold(project, name, cut_off)
    result, values = as_json(project), {"m0": A, "m1": gaps, "m2": C}
    for name, marker in result["markers"].items():
        has = ~np.isnan(values[name])
        own, ill = values[name][has], ILL[has]
        assert marker["n"] == has.sum()
        assert marker["auc_p"] == pytest.approx(mannwhitneyu(own[ill], own[~ill]).pvalue)
        assert marker["counts"]["tp"] == (own[ill] >= marker["threshold"]).sum()
    raw = []
    for area, found in zip(result["pairs"]["roc_auc"], result["pairs"]["recall"], strict=True):
        names = area["marker"], area["against"]
        has = ~np.isnan(values[names[0]] + values[names[1]])
        first, second = (roc_auc_score(ILL[has], values[name][has]) for name in names)
        assert (area["n"], area["value"]) == (has.sum(), pytest.approx(first - second))
        one, two = (values[n][has & ILL] >= result["markers"][n]["threshold"] for n in names)
        raw.append(mcnemar([[0, (one & ~two).sum()], [(two & ~one).sum(), 0]]).pvalue)
        assert (found["value"], found["p_raw"]) == pytest.approx((one.mean() - two.mean(), raw[-1]))
    corrected = multipletests(raw, method="holm")[1]
    assert [each["p"] for each in result["pairs"]["recall"]] == pytest.approx(corrected)
    area, versus = result["pairs"]["roc_auc"][0], result["versus"]["m1"]["differences"]["roc_auc"]
    assert (area["low"], area["high"]) == pytest.approx((-versus["high"], -versus["low"]))


@pytest.mark.parametrize(
    ("rivals", "said"),
    [
        ([B, C], "clearly ahead of the rest"),
        ([A * np.exp(GENERATOR.normal(0, 0.1, 160)), C], "“m1” may be as good"),
        ([], "p < 0.001 against 0.5"),
    ],
)
def test_a_lead_is_claimed_only_where_every_pair_shows_it(rivals, said):
    assert said in Wording()(study(scored(ILL, A, rivals=rivals), Markers).answer)


def test_reversing_one_marker_moves_no_other_cut_off():
    project = edits.set_model_threshold(scored(ILL, A, rivals=[B]), "m0", 8)
    flipped = flip_marker(project, "m0")
    assert flipped.rules["m1"] == project.rules["m1"]
    assert Evaluation(flipped).counts.tp == (A[ILL] < 8).sum()


def test_the_report_has_the_marker_table_only_in_the_diagnostic_field(evaluate):
    data = evaluate.write(csv_of(actual=ILL.astype(int), a=A, b=B, c=C))
    arguments = data, "--score", "a", "--versus", "b", "--versus", "c"
    clinical, plain = (evaluate.run(*arguments, "--field", f)[1] for f in ("diagnostic", "ml"))
    assert ["LR+" in clinical, "Behind" in clinical, "LR+" in plain, "Behind" in plain] == [
        True,
        False,
        False,
        True,
    ]
    assert "The cut-off of each marker was chosen on these same cases" in clinical


def test_clustered_cases_get_no_test_between_markers(evaluate):
    columns = {"patient_id": np.arange(160) // 2, "actual": ILL.astype(int), "a": A, "b": B}
    arguments = evaluate.write(csv_of(**columns)), "--score", "a", "--versus", "b"
    for cluster, is_tested in (("patient_id", False), ("", True)):
        result = evaluate.json(*arguments, "--cluster", cluster, "--sections", "cut_offs")
        rival = result["versus"]["b"]
        tests = [
            *(rival[key] for key in ("verdict", "ranking_verdict", "mcnemar_p", "delong_p")),
            rival["differences"]["recall"]["low"],
            rival["disagreement"]["recall"]["mcnemar_p"],
            result["best_set"],
            result["markers"]["a"]["auc_p"],
            result["pairs"]["roc_auc"][0]["p"],
            result["cut_offs"]["rows"][5]["metrics"]["recall"].get("low"),
            result["best"]["holdout"],
        ]
        assert [each is not None for each in tests] == [is_tested] * len(tests)
        said = evaluate.run(*arguments, "--cluster", cluster)[1]
        assert ("is not tested against" in said) != is_tested


def test_two_tests_have_a_table_of_disagreement_in_each_class(evaluate):
    rows = "1,1,1,70\n1,0,1,12\n1,1,0,3\n1,0,0,15\n0,1,1,8\n0,0,1,6\n0,1,0,16\n0,0,0,170\n"
    data = evaluate.write("actual,old,new,count\n" + rows)
    result = evaluate.json(data, "--predicted", "old", "--versus", "new")
    ill, well = result["versus"]["new"]["disagreement"].values()
    assert (ill["calls"], well["calls"]) == ([[70, 3], [12, 15]], [[8, 16], [6, 170]])
    assert well["mcnemar_p"] == pytest.approx(mcnemar([[8, 16], [6, 170]]).pvalue)


def test_undecided_cases_gain_a_model_nothing_and_stay_in_the_likelihood_ratios():
    project = edits.set_grey_zone(scored(ILL, A, rivals=[B]), 4, 12).with_settings(Use(0.2))
    result = as_json(project)
    found = result["versus"]["m1"]["metrics"]["recall"]["value"] - (A[ILL] >= 12).mean()
    assert result["versus"]["m1"]["differences"]["recall"]["value"] == pytest.approx(found)
    for side, has in (
        ("positive", A >= 12),
        ("undecided", (A >= 4) & (A < 12)),
        ("negative", A < 4),
    ):
        ill, well = 0.2 * has[ILL].mean(), 0.8 * has[~ILL].mean()
        assert result["post_test"][side]["value"] == pytest.approx(ill / (ill + well))
    assert result["in_use"]["misses"] == pytest.approx(2000 * (A[ILL] < 4).mean())


@pytest.mark.parametrize("is_swapped", [False, True])
def test_the_table_of_thresholds_has_every_one_in_rising_order(is_swapped):
    project = scored(ILL, A)
    listed = CutOffList(Evaluation(edits.swap_positive(project) if is_swapped else project))
    rows = [listed[row] for row in range(len(listed))]
    assert len(rows) == len(set(A)) + 1
    for row, score in zip(rows, np.unique(A), strict=False):
        found = (A[~ILL] < score) if is_swapped else (A[ILL] >= score)
        recall = row.estimates[0]
        expected = found.mean(), *proportion_confint(found.sum(), len(found), method="wilson")
        assert (recall.value, recall.low, recall.high) == pytest.approx(expected)
    picked = listed.spread(10)
    assert (picked[0], picked[-1], len(picked) <= 10) == (0, len(rows) - 1, True)


def drawn(project, chart):
    return Drawing(new_figure(), CHARTS[chart], page(project).scene).axes


def test_the_dot_plot_has_a_dot_for_each_case_and_zeros_apart_on_a_log_axis():
    scores = np.where(np.arange(160) < 5, 0, A)
    for chart, place in (("dots", lambda x: x), ("dots_log", np.log10)):
        lines = drawn(scored(ILL, scores), chart).lines
        rows = [np.sort(line.get_xdata()) for line in lines if line.get_gid() == "cases"]
        for dots, own in zip(rows, (scores[ILL], scores[~ILL]), strict=True):
            zeros = (own == 0).sum()
            assert dots[zeros:] == pytest.approx(place(np.sort(own)[zeros:]))
            assert (dots[:zeros] < place(scores[scores > 0].min())).all()


def test_a_model_keeps_its_colour_whichever_is_in_view():
    project = scored(ILL, A, rivals=[B, C])

    def colours(name):
        lines = drawn(edits.show_model(project, name), "roc").lines
        curves = [line for line in lines if line.get_gid() in ("curve", "rival")]
        return {line.get_ydata().sum(): line.get_color() for line in curves}

    assert colours("m0") == colours("m2")
    assert len(set(colours("m0").values())) == 3


def test_a_verdict_says_when_undecided_cases_were_counted_as_wrong():
    plain = scored(ILL, A, rivals=[B])
    for project, is_said in ((plain, False), (edits.set_grey_zone(plain, 4, 12), True)):
        shown = page(project)
        [rival] = shown.results[Rivals].rivals
        assert shown.words(rival.sentences()[0]).startswith("With undecided") == is_said
    table = disagreement_table(rival.pair, None, shown.tables)
    both_right = (~ILL & (A < 4) & (rival.pair.second.threshold > B)).sum()
    assert (table.columns[1].title, table.rows[1][1].value) == ("Both right", both_right)


@pytest.mark.parametrize(
    ("margin", "said"),
    [
        (0.9, "is non-inferior to “m0” in recall and specificity"),
        (0.01, "is not shown to be non-inferior"),
    ],
)
def test_a_margin_makes_non_inferiority_the_answer(margin, said):
    [rival] = study(scored(ILL, A, rivals=[B]).with_settings(Margin(margin)), Rivals).rivals
    assert said in Wording()(rival.answer)


def test_a_difference_is_rounded_as_its_exact_value_is():
    assert Wording(percent=True)(Figure(change_between(70 / 80, 73 / 80))) == "3.8%"
