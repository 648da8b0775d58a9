"""The ranking of several models, and the table of markers that stands in its place."""

import numpy as np
import pytest
from scipy.stats import norm, sem
from sklearn.metrics import roc_auc_score

from engine.project import edits
from engine.stats.metrics.catalogue import METRICS
from engine.studies.compare.leaderboard import Leaderboard, rank_by
from engine.studies.compare.markers import Markers
from engine.studies.compare.pair_tables import pairs_method
from tests.engine.studies.compare.subjects import (
    BLANK,
    EVEN,
    FAIR,
    GAIN,
    POOR,
    SHARP,
    TRUTH,
    UNSURE,
    calls,
    clustered,
    has,
    published,
    tango,
    weighted,
)
from tests.engine.studies.written import EN, Written, by_name, ranked, texts
from tests.support import scored, study

# Of 40 positives, a finds 10, b 38 and c 20. No model has a false alarm.
STEPS = {(1, 1, 1, 1): 10, (1, 0, 1, 1): 10, (1, 0, 1, 0): 18, (1, 0, 0, 0): 2, (0, 0, 0, 0): 40}
SCORES = scored(TRUTH, FAIR, rivals=[SHARP, POOR])


def markers(project):
    return Written(project, Markers, "diagnostic")


@pytest.mark.parametrize(
    ("project", "said"),
    [
        (calls(STEPS), "“b” leads in recall (0.950), clearly ahead of the rest."),
        (calls(GAIN), "“b” leads in recall (0.867), and “a” is behind."),
        (calls({(1, 1, 1, 1): 9}), "“a” leads in recall (1.000), but “b” and “c” may be as good."),
        (calls(STEPS | {(1, 0, 0, UNSURE): 10}), "counted as wrong: “b” leads in recall (0.760)"),
        (
            calls(STEPS | {(0, 0, BLANK, 0): 5}),
            "of the rest. “b” answered only 80 of the 85 cases.",
        ),
        (clustered(calls(GAIN)), "best recall, 0.867. Its lead has not been tested. Some cases"),
        (calls({(0, 0, 1): 3}), "The models cannot be ranked, as recall is undefined."),
        (calls({(1, BLANK, 1): 3, (0, 0, 1): 1}), "not been tested. It is undefined for “a”"),
    ],
)
def test_a_lead_is_said_with_all_that_limits_it(project, said):
    written = Written(rank_by(project, METRICS["recall"]), Leaderboard)
    assert said in written.text
    assert ("Each model’s figure" in written.text) == bool(has(said, "answered", "undefined for"))
    assert ("Holm" in written.methods) == (not has(said, "tested", "cannot"))


def test_a_model_wins_only_if_it_still_does_with_its_blanks_as_wrong():
    for blanks, best in ((1, ["b"]), (9, ["a", "b"]), (40, ["a", "b"])):
        project = rank_by(calls(GAIN | {(1, 1, BLANK): blanks}), METRICS["recall"])
        written = Written(project, Leaderboard)
        assert written.json["best_set"] == best
        assert [row["Answered"].value for row in written.tables[0].values()] == [160, 160 + blanks]
        assert [each["n"] for each in written.json["leaderboard"]["models"]] == [160, 160 + blanks]


def test_the_best_comes_first_without_a_test_and_a_beaten_model_never_does():
    board = study(rank_by(clustered(calls(STEPS)), METRICS["fnr"]), Leaderboard)
    assert [each.name + board.note_on(each) for each in board.standings] == ["b", "c", "a"]
    rows = {(1, 1, 1): 80, (1, 0, 1): 20, (1, BLANK, 0): 50, (0, 0, 0): 9}
    board = study(rank_by(calls(rows), METRICS["recall"]), Leaderboard)
    assert [each.estimate.value for each in board.standings] == [100 / 150, 0.8]


def test_the_ranking_gives_way_to_the_markers_unless_it_is_asked_for():
    asked, many = rank_by(calls(STEPS), METRICS["recall"]), calls(STEPS, "xyz")
    for project, is_shown in ((calls(STEPS), False), (asked, True), (many, True)):
        written = Written(project, Leaderboard, "diagnostic")
        assert (bool(written.headlines), bool(written.tables)) == (is_shown, is_shown)
    two = Written(calls(GAIN), Leaderboard)
    assert (two.headlines, two.methods) == ([], "")


def test_figures_beside_the_ranking_are_at_each_models_own_threshold():
    written = Written(edits.set_model_threshold(SCORES, "m1", 6.5), Leaderboard)
    row = by_name(written.study.table(written.page.tables, [METRICS["recall"]]))["m1"]
    assert list(row) == ["Threshold", "Recall", "ROC AUC", "Note"]
    assert texts(row)[:2] == ["score ≥ 6.5", f"{np.mean(SHARP[TRUTH] >= 6.5):.3f}"]
    assert list(written.tables[0]["m1"]) == ["ROC AUC", "Note"]
    assert "do not differ" in EN(study(calls(EVEN), Leaderboard).widest_gap(METRICS["recall"]))


@pytest.mark.parametrize(("models", "classes"), [(8, 3), (9, 3), (3, 40), (3, 41)])
def test_the_recall_of_each_class_is_on_the_page_only_if_it_fits(models, classes):
    rows = {(k,) * (models + 1): 2 for k in range(classes)}
    written = Written(calls(rows, [f"c{k}" for k in range(classes)]), Leaderboard)
    assert written.headings == ["Recall of each class"] * (models <= 8 and classes <= 40)
    assert (" and " in written.text, "…" in written.text) == (models == 3, models > 7)


def test_a_paper_names_each_marker_that_is_ahead_after_the_correction():
    def claim(*others):
        written = markers(scored(TRUTH, FAIR, rivals=others))
        return [p.for_paper and EN(p.for_paper) for p in written.study.points(written.page)]

    ahead = "the ROC AUC of {} was significantly higher than that of {}".format
    first = f"After Holm’s correction, {ahead('m1', 'm0 and m2')}"
    assert claim(SHARP, FAIR) == [f"{first}. No other pair differed significantly."]
    assert claim(SHARP, POOR - TRUTH / 2) == [f"{first}, and {ahead('m0', 'm2')}."]
    assert (claim(FAIR, FAIR), claim(SHARP)) == ([None], [])


def test_the_test_of_an_auc_against_guessing_is_named_wherever_its_p_is_printed():
    mann = "p is from the Mann–Whitney test of an AUC of 0.5."
    delong = "Each AUC was tested against 0.5 by DeLong’s method."
    holm = "The AUCs of each pair of markers were compared, with Holm’s correction."
    perfect = published(scored(TRUTH, FAIR, rivals=[TRUTH * 9]))
    for project, said in (
        (SCORES, [mann, holm]),
        (published(SCORES), [delong, holm]),
        (perfect, [delong, "Where its variance is 0, p is from the Mann–Whitney test."]),
        (weighted(SCORES), []),
    ):
        written = markers(project)
        assert list(map(EN, written.study.paper_methods(written.page))) == said
    plain, lone = Written(SCORES, Markers), markers(published(scored(TRUTH, POOR)))
    assert (list(plain.study.paper_methods(plain.page)), plain.headlines) == ([], [])
    assert (lone.said[1:], lone.tables, list(lone.json)) == ([delong], [], ["markers"])
    order = ranked(TRUTH, POOR)
    z = (order.mean() - 0.5) / np.hypot(sem(order.mean(0)), sem(order.mean(1)))
    assert lone.said[0].endswith(f"; p = {2 * norm.sf(abs(z)):.3f} against 0.5).")


def test_markers_that_cannot_be_tested_have_their_auc_and_the_reason():
    written = markers(clustered(SCORES))
    assert written.said[0] == f"“m1” has a ROC AUC of {roc_auc_score(TRUTH, SHARP):.3f}."
    assert (written.said[1].startswith("Some cases share"), written.headings) == (True, [])
    assert written.tables[0]["m1"]["p"].text == ""
    assert "needs cases of both classes" in EN(study(scored([1] * 120, FAIR), Markers).answer)


def test_tests_without_scores_are_compared_in_each_class_with_tangos_limits():
    written = markers(calls(GAIN))
    assert written.said[0].endswith("no clear difference in specificity between any two of them.")
    assert written.headings[1:] == ["Differences in specificity between each pair of markers"]
    assert written.tables[1]["a − b"]["95% interval"].limits == pytest.approx(tango(60, 2, 12))
    assert texts(written.tables[2]["a − b"])[:2] == ["100", "+0.030"]
    assert written.blocks[1].caption.startswith("Performance of each test.")
    assert "no clear difference in sensitivity or specificity" in markers(calls(EVEN)).said[0]
    assert "“a” is ahead of “b” in specificity." in markers(calls(EVEN | {(0, 0, 1): 9})).said[0]


@pytest.mark.parametrize(
    ("project", "metric", "parts"),
    [
        (calls(GAIN), "recall", ["Tango", "Holm"]),
        (calls(GAIN | {(1, 1, UNSURE): 1}), "recall", ["Undecided", "Tango", "Holm"]),
        (weighted(SCORES), "recall", ["gamma", "Holm"]),
        (weighted(SCORES), "roc_auc", ["equal weights"]),
        (clustered(SCORES), "recall", ["patient"]),
    ],
)
def test_the_method_of_the_pairs_suits_the_cases(project, metric, parts):
    said = EN(pairs_method(study(project, Markers).comparison, METRICS[metric]))
    assert has(said, "Undecided", "Tango", "gamma", "Holm", "equal weights", "patient") == parts


def test_each_marker_shows_its_own_rule_and_its_own_cases():
    gaps = np.where(np.arange(120) < 110, POOR, np.nan)
    project = edits.flip_model(scored(TRUTH, FAIR, rivals=[-SHARP, gaps]), "m1")
    project = edits.set_model_threshold(edits.set_model_threshold(project, "m1", -6.5), "m2", 5)
    written = markers(edits.set_grey_zone(project, 5, 6))
    assert [texts(row)[0] for row in written.tables[1].values()] == ["Grey zone", "< −6.5", "≥ 5"]
    assert [row["Cases"].value for row in written.tables[0].values()] == [120, 120, 110]
    rules = [(each["rule"], each["threshold"]) for each in written.json["markers"].values()]
    assert rules == [(None, None), ("<", -6.5), (">=", 5)]
    share = np.mean((FAIR >= 5) & (FAIR < 6))
    assert f"“m0”, on the decided cases: {share:.1%} are undecided." in written.text
    assert written.text.count("on the decided") == written.text.count("have a value for it") == 1
    captions = [table.caption for table in written.study.paper_tables(written.page)]
    assert captions[1].endswith("left out here, and count as wrong in comparisons.")
    assert captions[2:] == ["Differences in ROC AUC between each pair of markers"]


def test_a_cut_off_that_follows_another_says_so_and_six_markers_at_most_are_drawn():
    written = markers(edits.set_threshold(SCORES, 5.5))
    assert "cut-off of “m1”, “m2” calls about as many cases positive as “m0” does." in written.text
    caption = written.study.paper_tables(written.page)[1].caption
    assert caption == "Each marker at its own cut-off. Each figure has its 95% interval."
    assert len(markers(scored(TRUTH, FAIR, rivals=[FAIR] * 6)).pictures) == 6
