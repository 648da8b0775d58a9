"""What reports say of rivals, rankings, markers and pins, figure by figure."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from engine.present.charts.dot_plot import DOT_PLOT, LOG_DOT_PLOT
from engine.project import edits
from engine.stats.metrics.catalogue import METRICS
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.compare.baseline import Margin
from engine.studies.compare.disagreement import disagreements
from engine.studies.compare.leaderboard import Leaderboard, rank_by
from engine.studies.compare.markers import DotAxis, Markers
from engine.studies.compare.models import Models
from engine.studies.compare.pair_tables import pairs_answer, pairs_table
from engine.studies.compare.pins import Pins
from engine.studies.compare.rivals import Rivals
from tests.engine.studies.written import (
    EN,
    Written,
    by_name,
    calling,
    ranked,
    share,
    texts,
    values,
    with_limits,
)
from tests.support import calibrated, csv_of, scored, table, typed

# Recall goes from 42 to 52 of 60, and specificity from 91 to 88 of 100.
TWO = {(1, 1, 1): 40, (1, 1, 0): 2, (1, 0, 1): 12, (1, 0, 0): 6}
TWO |= {(0, 1, 1): 5, (0, 1, 0): 4, (0, 0, 1): 7, (0, 0, 0): 84}
# Of 100 cases, m0 has 70 right, m1 90 and m2 88.
THREE = {(0, 0, 0, 0): 30, (1, 1, 1, 1): 25, (2, 2, 2, 2): 13, (2, 0, 2, 2): 18, (1, 2, 1, 0): 4}
THREE |= {(0, 0, 1, 0): 2, (0, 1, 1, 1): 8}


def mcnemar(fixed, broke):
    return stats.binomtest(fixed, fixed + broke).pvalue


def holm(p_values):
    return multipletests(p_values, method="holm")[1]


@pytest.fixture(scope="module")
def markers():
    generator = np.random.default_rng(6)
    truth = np.arange(120) < 50
    return truth, [generator.normal(gap * truth + 5).round(2) for gap in (1.0, 2.4, 0.4)]


def test_a_rivals_sentences_and_tables_hold_the_counts():
    written = Written(calling(TWO).with_settings(Margin(0.05)), Rivals)
    figures, calls = written.tables
    assert values(figures["Recall"])[:3] == pytest.approx([42 / 60, 52 / 60, 10 / 60])
    assert "Threshold" not in figures
    found, cleared = calls["yes (Recall)"], calls["no (Specificity)"]
    assert list(found)[:4] == ["Both +", "Only m0 +", "Only m1 +", "Both −"]
    assert values(found)[:6] == pytest.approx([40, 2, 12, 6, 10 / 60, mcnemar(12, 2)])
    assert values(cleared)[:6] == pytest.approx([5, 4, 7, 84, -0.03, mcnemar(4, 7)])
    assert (found["Difference (m1 − m0)"].text, cleared["Difference (m1 − m0)"].text) == (
        "+0.167",
        "−0.030",
    )
    assert found["Difference (m1 − m0)"].limits == figures["Recall"]["95% interval"].limits
    assert (found["Non-inferiority"].text, cleared["Non-inferiority"].text) == (
        "Established",
        "Not established",
    )
    low, high = found["Difference (m1 − m0)"].limits
    assert written.headlines == written.said[:3]
    assert written.said[0].startswith(
        f"“m1” is better than “m0”: recall rose from 70.0% to 86.7%. Recall differs by +0.167 (95% interval {low:+.3f} to {high:+.3f}). Specificity differs by −0.030"
    )
    assert written.said[1:] == [
        "In recall it is non-inferior, with a margin of 5%.",
        "In specificity it is not shown to be non-inferior, with a margin of 5%.",
        f"“m1” fixes 16 cases and breaks 9 (McNemar test of all errors, p = {mcnemar(16, 9):.3f}).",
    ]
    named = [
        name
        for name in ("Tango", "Dirichlet", "McNemar", "−5 percentage")
        if name in written.methods
    ]
    assert (len(named), "DeLong" in written.methods) == (4, False)


def test_a_rivals_json_has_its_switches():
    rival = Written(calling(TWO), Rivals).json["versus"]["m1"]
    assert (rival["fixed"], rival["broke"], rival["notes"]) == (16, 9, [])
    assert rival["metrics"]["recall"]["value"] == 52 / 60
    assert rival["by_class"] == {"yes": {"fixed": 12, "broke": 2}, "no": {"fixed": 4, "broke": 7}}
    assert rival["disagreement"]["recall"] == {
        "calls": [[40, 2], [12, 6]],
        "mcnemar_p": pytest.approx(mcnemar(12, 2)),
    }
    assert rival["mcnemar_p"] == rival["mcnemar_p_raw"] == pytest.approx(mcnemar(16, 9))
    assert (rival["delong_p"], rival["delong_p_raw"], rival["ranking_verdict"]) == (None,) * 3


def test_rivals_of_many_classes_have_switches_by_class_and_a_corrected_p():
    written = Written(calling(THREE, "abc", None).with_settings(Margin(0.05)), Rivals)
    assert written.headings == ["m1", "m2"]
    assert {name: values(row) for name, row in written.tables[1].items()} == {
        "a": [40, 0, 2],
        "b": [29, 4, 0],
        "c": [31, 18, 0],
    }
    assert ("jackknife" in written.methods, "Dirichlet" in written.methods) == (True, False)
    assert "fixes 22 cases and breaks 2" in written.text
    assert ("corrected p" in written.text, "inferior" in written.text) == (True, False)


def test_a_ranking_names_who_is_behind_whom_and_the_class_where_they_differ_most():
    written = Written(calling(THREE, "abc", None), Leaderboard)
    standings, recalls = written.tables
    assert written.said == written.headlines
    assert written.said == ["“m1” leads in accuracy (0.900), but “m2” may be as good."]
    assert list(standings) == ["m1", "m2", "m0"]
    assert with_limits(standings["m2"]["Accuracy"]) == share(88, 100)
    notes = [row["Note"].text for row in standings.values()]
    assert notes == ["May be the best", "May be the best", "Behind “m1”, “m2”"]
    assert values(recalls["b"]) == pytest.approx([29, 1, 25 / 29, 25 / 29])
    assert EN(written.study.widest_gap(METRICS["recall"])) == (
        "Recall differs most for “c”, from 0.419 to 1.000."
    )
    board = written.json["leaderboard"]
    assert (board["metric"], board["n"]) == ("accuracy", 100)
    assert [(m["name"], m["beaten_by"]) for m in board["models"]][1:] == [
        ("m2", ()),
        ("m0", ("m1", "m2")),
    ]
    assert "Holm" in written.methods


def test_two_models_are_ranked_only_when_asked_and_fewer_misses_is_better():
    assert Written(calling(TWO), Leaderboard).blocks == []
    written = Written(rank_by(calling(TWO), METRICS["fnr"]), Leaderboard)
    assert [(name, row["Note"].text) for name, row in written.tables[0].items()] == [
        ("m1", "Best"),
        ("m0", "Behind “m1”"),
    ]


def test_the_ranking_follows_the_goal_and_else_the_auc(markers):
    truth, (first, *others) = markers
    project = scored(truth, first, rivals=others)
    for goal, metric in ((Goal(Aim.YOUDEN), "roc_auc"), (Goal(Aim.MCC), "mcc")):
        assert Written(edits.find_best(project, goal), Leaderboard).study.metric.id == metric
    assert Written(calling(TWO), Leaderboard).study.metric.id == "balanced_accuracy"


def test_aucs_are_compared_on_the_cases_that_both_have_scored(opened):
    truth, first = calibrated(np.random.default_rng(2), 80)
    second = first + np.random.default_rng(3).normal(0, 0.2, 80)
    text = csv_of(actual=truth * 1, p=(first > 0.5) * 1, a=["", "", *first[2:]], b=second)
    project = opened(text, "--predicted", "p", "--score", "a", "--versus", "b")
    change = Written(project, Rivals).study.rivals[0].pair.differences["roc_auc"]
    before, after = (roc_auc_score(truth[2:], each[2:]) for each in (first, second))
    assert change.value == pytest.approx(after - before)


def test_a_rival_whose_threshold_has_another_origin_is_pointed_out(markers):
    truth, (first, second, _) = markers

    def notes(project):
        return " ".join(Written(project, Rivals).json["versus"]["m1"]["notes"])

    fitted = edits.find_best(scored(truth, first, rivals=[second]), Goal(Aim.F1))
    assert "same goal" not in notes(fitted)
    assert "“m1” was not chosen for the same goal" in notes(
        edits.set_model_threshold(fitted, "m1", 6)
    )
    blunt = scored(truth, second, rivals=[np.arange(120) % 2 + 4])
    assert "“m1” cannot meet the goal" in notes(
        edits.find_best(blunt, Goal(Aim.MIN_PRECISION, 0.9))
    )


def test_a_reversed_rival_is_a_finding_with_both_aucs(markers):
    truth, (first, second, _) = markers
    auc = roc_auc_score(truth, second)
    finding = Written(scored(truth, first, rivals=[-second]), Rivals).findings["rival_reversed"]
    assert f"AUC is {1 - auc:.3f}, and read the other way round it would be {auc:.3f}" in EN(
        finding.text
    )
    assert (finding.severity, finding.place.kind) == ("problem", "rivals")


def test_the_tables_of_markers_hold_their_aucs_cut_offs_and_pairs(markers):
    truth, scores = markers
    project = scored(truth, scores[0], rivals=scores[1:])
    for name, threshold in (("m0", 5.5), ("m1", 6.25), ("m2", 5)):
        project = edits.set_model_threshold(project, name, threshold)
    written = Written(project, Markers, "diagnostic")
    areas, at_cut_off, pairs, sensitivities, _ = written.tables
    aucs = [roc_auc_score(truth, each) for each in scores]
    for name, each, auc in zip(areas, scores, aucs, strict=True):
        p = stats.mannwhitneyu(each[truth], each[~truth]).pvalue
        assert values(areas[name]) == pytest.approx([120, auc, p])
        assert written.json["markers"][name]["auc_p"] == pytest.approx(p)
    cut_off, sensitivity, specificity, *_ = at_cut_off["m1"].values()
    assert cut_off.text == "≥ 6.25"
    assert with_limits(sensitivity) == share((scores[1][truth] >= 6.25).sum(), 50)
    assert with_limits(specificity) == share((scores[1][~truth] < 6.25).sum(), 70)
    raw = []
    for first, second in ((0, 1), (0, 2), (1, 2)):
        gain = ranked(truth, scores[first]) - ranked(truth, scores[second])
        sides = gain.mean(0), gain.mean(1)
        error = math.hypot(*map(stats.sem, sides), 0.25 / 50, 0.25 / 70)
        spread = stats.t(stats.ttest_ind(*sides, equal_var=False).df, gain.mean(), error)
        raw.append(2 * min(spread.cdf(0), spread.sf(0)))
        row = pairs[f"m{first} − m{second}"]
        assert values(row)[:2] == pytest.approx([120, gain.mean()])
        assert row["95% interval"].limits == pytest.approx(spread.interval(0.95))
    assert [row["p"].value for row in pairs.values()] == pytest.approx(raw)
    assert [row["Corrected p"].value for row in pairs.values()] == pytest.approx(holm(raw))
    assert [row["Cases"].value for row in sensitivities.values()] == [50] * 3
    assert written.said[0].startswith(f"“m1” has a ROC AUC of {aucs[1]:.3f} (95% interval ")
    assert written.said[1].endswith("clearly ahead of the rest.")
    assert written.said[2].startswith(f"{(holm(raw) < 0.05).sum()} of the 3 pairs differ")
    assert ["DeLong" in said for said in written.said[2:]] == [True, False, False]
    assert len(written.pictures) == 3
    assert written.json["pairs"]["roc_auc"][0] == {
        "marker": "m0",
        "against": "m1",
        "n": 120,
        "value": pytest.approx(aucs[0] - aucs[1]),
        "low": pairs["m0 − m1"]["95% interval"].limits[0],
        "high": pairs["m0 − m1"]["95% interval"].limits[1],
        "p": pytest.approx(holm(raw)[0]),
        "p_raw": pytest.approx(raw[0]),
    }


def test_only_the_markers_whose_cut_off_was_fitted_are_called_optimistic(markers):
    truth, (first, second, _) = markers
    fitted = edits.find_best(scored(truth, first, rivals=[second]), Goal(Aim.YOUDEN))
    assert (
        "cut-off of each marker was chosen on these" in Written(fitted, Markers, "diagnostic").text
    )
    text = Written(edits.set_model_threshold(fitted, "m1", 6), Markers, "diagnostic").text
    assert "cut-off of “m0” was chosen on these" in text
    assert "the cases that have a value" not in text


def test_tests_without_scores_have_no_auc_and_are_compared_by_their_calls():
    written = Written(calling(TWO), Markers, "diagnostic")
    assert written.said[0].startswith("“m1” is ahead of “m0” in sensitivity.")
    assert texts(written.tables[0]["m0"])[1:3] == ["0.700", "0.910"]
    assert written.json["markers"]["m0"]["rule"] is None


def beside(now, before):
    return Written(replace(now, pins=edits.pin_matrix(before, "before").pins), Pins)


def test_a_pin_is_shown_as_it_was_and_its_difference_is_of_independent_samples():
    written = beside(typed(450, 50, 100, 400), typed(320, 80, 90, 510))
    matrix, figures = written.tables
    assert [(cell.value, cell.detail) for cell in matrix["yes"].values()] == [
        (320, "TP"),
        (80, "FN"),
        (400, ""),
    ]
    assert not any(cell.names for row in matrix.values() for cell in row.values())
    assert values(figures["Recall"])[:3] == pytest.approx([0.8, 0.9, 0.1])
    limits = stats.norm(0.1, (0.8 * 0.2 / 400 + 0.9 * 0.1 / 500) ** 0.5).interval(0.95)
    assert figures["Recall"]["95% interval"].limits == pytest.approx(limits, abs=0.003)
    assert written.json["pins"]["before"]["differences"]["recall"]["value"] == pytest.approx(0.1)


def test_a_pin_takes_the_positive_class_in_view():
    written = beside(edits.swap_positive(typed(45, 5, 10, 40)), typed(32, 8, 9, 51))
    assert values(written.tables[1]["Recall"])[:2] == pytest.approx([51 / 60, 40 / 50])


@pytest.mark.parametrize(("classes", "each"), [(3, 20), (3, 19), (13, 20)])
def test_pins_of_many_classes_differ_in_accuracy_by_newcombes_interval(classes, each):
    counts = np.eye(classes, dtype=int) * (each - 2) + 2 * np.eye(classes, dtype=int)[::-1]
    written = beside(table(counts), table(counts))
    known = confint_proportions_2indep(*(counts.trace(), counts.sum()) * 2, method="newcomb")
    assert written.tables[-1]["Accuracy"]["95% interval"].limits == pytest.approx(known)
    assert "The counts are the same as" in written.text


def test_a_pin_of_many_classes_is_not_compared_with_four_counts():
    written = beside(typed(45, 5, 10, 40), table([[5, 1, 0], [2, 6, 1], [0, 3, 7]]))
    [matrix] = written.tables
    assert [(cell.value, cell.detail) for cell in matrix["c1"].values()] == [
        (count, "") for count in (2, 6, 1, 9)
    ]
    assert "cannot be compared" in written.text


def test_the_tables_of_disagreement_shade_what_the_rival_fixes_and_breaks():
    found, cleared = disagreements(Written(calling(TWO), Rivals).study.rivals[0].pair)

    def shaded(each):
        return [[(cell.value, cell.shade) for cell in row[1:]] for row in each.table(EN).rows]

    assert shaded(found) == [[(40, None), (2, "error")], [(12, "correct"), (6, None)]]
    assert shaded(cleared) == [[(5, None), (4, "correct")], [(7, "error"), (84, None)]]
    assert (EN(found.cases), EN(found.values)) == ("60 “yes”", "Recall 0.700 → 0.867")
    assert EN(found.evidence).startswith("+0.167, 95% interval +")
    assert EN(found.evidence).endswith(f"p = {mcnemar(12, 2):.3f}")


def test_a_ranking_says_on_how_many_cases_and_without_whom_it_was_made(opened):
    text = "actual,a,b,c\n1,1,1,0\n1,1,0,0\n0,0,1,0\n0,0,0,0\n1,0,,0\n"
    options = "--predicted", "a", "--versus", "b", "--versus", "c", "--blank", "omit"
    said = Written(opened(text, *options, "--rank-by", "precision"), Leaderboard).text
    assert said.startswith("“a” leads in precision (1.000), but “b” may be as good.")
    assert "It is undefined for “c”, so they are left out." in said
    assert said.endswith("each pair is tested on those that both answered.")
    assert "leads in overall" in Written(opened(text, *options), Leaderboard, "agreement").text


def test_clustered_markers_have_differences_but_no_interval_or_p(opened, markers):
    truth, (a, b, _) = markers
    text = csv_of(who=np.arange(120) // 2, actual=truth * 1, a=a, b=b)
    written = Written(opened(text, "--score", "a", "--versus", "b", "--cluster", "who"), Markers)
    comparison = written.page.results[Models].comparison
    [row] = pairs_table(comparison, METRICS["roc_auc"], written.page.tables).rows
    gap = roc_auc_score(truth, a) - roc_auc_score(truth, b)
    assert (row[2].value, [cell.text for cell in row[3:]]) == (pytest.approx(gap), [""] * 3)
    assert EN(pairs_answer(comparison, METRICS["roc_auc"])) == "No pair can be tested in ROC AUC."


def test_a_pin_with_undecided_cases_is_compared_at_its_worst_too(opened):
    text = "actual,predicted,count\n1,1,60\n1,0,10\n1,unsure,30\n0,0,90\n0,1,10\n"
    before = opened(text, "--undecided", "unsure")
    written = beside(typed(80, 20, 10, 90, ("1", "0")), before)
    assert written.text.startswith("With undecided cases counted as wrong: “After” is better")
    rows = [values(row)[:3] for name, row in written.tables[1].items() if "worst" in name.lower()]
    assert pytest.approx([0.6, 0.8, 0.2]) in rows


def test_the_notes_on_markers_name_one_that_is_reversed_and_the_axis_can_be_logarithmic(markers):
    truth, (first, second, _) = markers
    project = scored(truth, first, rivals=[20 - second])
    plain, log = (
        Written(project.with_settings(DotAxis(on)), Markers, "diagnostic") for on in (0, 1)
    )
    assert "“m1” looks reversed" in plain.text
    assert (plain.pictures[0].chart, log.pictures[0].chart) == (DOT_PLOT, LOG_DOT_PLOT)


def test_only_the_two_best_rivals_have_a_table_that_a_paper_prints():
    written = Written(calling({(*row, row[0], 1 - row[0]): n for row, n in TWO.items()}), Rivals)
    captions = [block.caption for block in written.blocks if getattr(block, "caption", "")]
    assert [caption.split("“")[2][:2] for caption in captions] == ["m1", "m2"]


def test_with_undecided_cases_the_tables_of_disagreement_count_who_is_right(opened):
    text = "actual,a,b,count\n1,1,1,9\n1,1,unsure,2\n0,0,0,7\n0,1,0,3\n"
    project = opened(text, "--predicted", "a", "--versus", "b", "--undecided", "unsure")
    pair = Written(project, Rivals).study.rivals[0].pair
    found, cleared = (by_name(each.table(EN)) for each in disagreements(pair))
    assert (found["a right"]["b right"].value, found["a right"]["b not right"].value) == (9, 2)
    assert (cleared["a right"]["b right"].value, cleared["a not right"]["b right"].value) == (7, 3)


def test_clustered_cases_get_no_verdict_against_a_pin(opened):
    project = opened("who,actual,predicted\n" + "p,1,1\np,0,0\nq,1,0\nq,0,0\n", "--cluster", "who")
    assert beside(project, typed(80, 20, 10, 90)).text.startswith("Some cases share a patient")
