"""What is said of a rival on the same cases, on the page, in a paper and in JSON."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm, sem

from engine.data.record import ImportRecord, JoinedModel
from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts
from engine.studies.compare.baseline import Margin, set_baseline
from engine.studies.compare.disagreement import disagreements
from engine.studies.compare.rivals import Rivals
from engine.studies.compare.savings import doubt_of_saving
from tests.engine.studies.compare.subjects import (
    BLANK,
    EVEN,
    FAIR,
    GAIN,
    SHARP,
    TRUTH,
    UNSURE,
    altered,
    both,
    calls,
    clustered,
    has,
    published,
    tango,
    weighted,
)
from tests.engine.studies.written import EN, Written, ranked, texts, values
from tests.support import scored, study

MANY = {(0, 0, 0): 30, (1, 1, 1): 25, (2, 0, 2): 18, (1, 1, 2): 4, (2, 2, 2): 3}
THREE = {(*row, row[1]): n for row, n in GAIN.items()}  # Here c makes the calls of a.
DEFERRING = GAIN | {(1, 1, UNSURE): 1, (0, UNSURE, 0): 3}
SCORES = scored(TRUTH, FAIR, rivals=[SHARP])
AT_WORST = "With undecided cases counted as wrong"


def rivals(project):
    return Written(project, Rivals)


def in_paper(written):
    return [EN(each.for_paper) for each in written.study.points(written.page) if each.for_paper]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (both((9, 0, 9, 0), (9, 0, 9, 0)), "to 100.0%, and false alarms fell from 9 to 0."),
        (both((0, 0, 1, 1), (9, 18, 0, 9)), "27, but recall rose from 0.0% to 50.0%, which may"),
        (both((9, 1, 1, 0), (0, 0, 0, 0)), "no clear difference between “b” and “a” in recall."),
        (EVEN, "no clear difference between “b” and “a” in recall or specificity."),
        (EVEN | {(0, UNSURE, 0): 11}, "than “a”: specificity rose from 45.0% to 100.0%."),
        (GAIN | {(1, 1, BLANK): 9}, "but not once its 9 unanswered cases count as wrong."),
        (EVEN | {(1, 1, 0): 9, (1, BLANK, 1): 7}, "once the 7 that “a” left unanswered count as"),
        (EVEN | {(1, 1, 0): 10, (1, 1, BLANK): 9}, "recall fell from 95.0% to 50.0%. Recall"),
    ],
)
def test_the_answer_names_what_moved_and_what_it_rests_on(rows, said):
    assert said in rivals(calls(rows)).said[0]


def test_many_classes_are_judged_by_accuracy_unless_balanced_accuracy_goes_the_other_way():
    said = rivals(calls(MANY, "xyz")).said[0]
    assert said.startswith("“b” is better than “a”: accuracy rose from 77.5% to 95.0%. Accuracy")
    said = rivals(calls({(0, 1, 0): 90, (0, 0, 0): 110, (1, 1, 0): 20, (2, 2, 0): 20}, "xyz")).text
    assert "from 62.5% to 83.3%, but balanced accuracy fell from 85.0% to 33.3%." in said


def test_a_paper_gives_the_differences_in_points_with_tangos_limits():
    low, high = np.multiply(100, tango(60, 12, 2))
    changes, *margins = in_paper(rivals(calls(GAIN).with_settings(Margin(0.07))))
    assert changes.startswith("Among the 160 cases, b differed from a by +16.7 points in recall")
    assert f"(95% CI {low:.1f} to {high:.1f}) and −3.0 points in specificity" in changes
    assert margins == [
        "In recall, b was non-inferior to a, with a margin of 7 percentage points.",
        "In specificity, b was not shown to be non-inferior to a, with a margin of 7 percentage points.",
    ]
    assert in_paper(rivals(calls(DEFERRING)))[0].endswith("Undecided cases were counted as wrong.")
    assert in_paper(rivals(calls(GAIN | {(1, 1, BLANK): 9}))) == []
    assert in_paper(rivals(clustered(calls(GAIN))))[0].endswith("−3.0 points in specificity.")
    strict = rivals(calls(GAIN).with_settings(Margin(0)))
    assert [said.endswith("a margin of 0%.") for said in strict.headlines] == [False, True, True]
    assert in_paper(strict)[2] == margins[1].replace("7", "0")


def test_a_lead_in_auc_has_delongs_test_and_is_only_possible_among_many_pairs():
    gain = ranked(TRUTH, SHARP) - ranked(TRUTH, FAIR)
    spread = norm(gain.mean(), np.hypot(sem(gain.mean(0)), sem(gain.mean(1))))
    (low, high), p = spread.interval(0.95), 2 * spread.cdf(0)
    five = scored(TRUTH, FAIR, rivals=[SHARP, FAIR, FAIR, FAIR])
    lone, crowd = rivals(published(SCORES)), rivals(published(five))
    assert in_paper(lone)[1:] == [
        f"The ROC AUC of m1 differed from that of m0 by {gain.mean():+.3f} (95% CI {low:.3f} to {high:.3f}; p = {p:.3f})."
    ]
    assert (len(lone.headlines), "AUC" in str(in_paper(crowd))) == (1, False)
    assert f"Paired test of ROC AUC: p = {p:.3f}; corrected p = {10 * p:.3f}." in crowd.said
    assert "Neither “m2” nor “m0” clearly ranks the cases better." in crowd.text
    for written, said, merit in ((lone, "ranks", 1), (crowd, "may rank", 0)):
        assert written.said[1].startswith(f"“m1” {said} the cases better than “m0”")
        changes = written.study.rivals[0].changes(written.page.tables, written.page.field)
        assert {EN(each.name): each.merit for each in changes}["ROC AUC"] == merit


@pytest.mark.parametrize(
    ("project", "methods", "paper"),
    [
        (calls(GAIN), "Holm Tango Dirichlet exact", "Tango exact"),
        (calls(MANY, "xyz"), "Holm Tango jackknife", "Holm Tango jackknife"),
        (published(calls(MANY, "xyz")), "Holm Tango bootstrap", "Holm Tango bootstrap"),
        (calls(THREE, "xyz"), "Holm Tango jackknife", "Holm Tango"),
        (calls(THREE), "Holm Tango Dirichlet exact", "Holm Tango"),
        (SCORES, "Holm Tango Dirichlet exact widened", "Tango exact widened"),
        (published(SCORES), "Holm Tango Dirichlet continuity", "Tango continuity"),
        (weighted(calls(GAIN)), "gamma", "gamma"),
        (published(weighted(calls(GAIN))), "Taylor", "Taylor"),
        (published(weighted(calls(THREE))), *["Holm Taylor ignored gamma"] * 2),
        (clustered(calls(GAIN)), "", ""),
    ],
)
def test_only_the_methods_behind_the_figures_shown_are_named(project, methods, paper):
    names = "Holm Tango Dirichlet jackknife bootstrap exact continuity widened Taylor ignored gamma"
    written = rivals(project)
    said = written.methods, " ".join(map(EN, written.study.paper_methods(written.page)))
    assert [" ".join(has(each, *names.split())) for each in said] == [methods, paper]
    assert len(written.study.paper_tables(written.page)) == (len(written.headings) == 1)


@pytest.mark.parametrize(
    ("project", "parts"),
    [
        (calls(GAIN | {(0, BLANK, 0): 5}), ["They are compared on the 160 of 165 cases"]),
        (calls(DEFERRING), ["Undecided cases count as wrong"]),
        (calls(EVEN), []),
        (weighted(calls(GAIN)), ["The figures are weighted"]),
        (weighted(SCORES), ["The figures are weighted", "A difference in ROC AUC has no test"]),
        (clustered(weighted(calls(GAIN))), ["Some cases share a patient"]),
        (edits.flip_model(scored(TRUTH, FAIR, rivals=[-SHARP]), "m1"), ["of “m1” are flipped."]),
        (edits.set_threshold(scored(TRUTH, FAIR, rivals=[2 * FAIR]), 5.5), ["“m1” was set to"]),
    ],
)
def test_each_note_is_given_only_where_it_is_true(project, parts):
    notes = rivals(project).json["versus"].popitem()[1]["notes"]
    assert all(part in note for part, note in zip(parts, notes, strict=True))


@pytest.mark.parametrize(("on", "said"), [("id", "“id”"), ("", "the order of the rows")])
def test_a_rival_from_another_file_says_how_it_was_matched(on, said):
    record = ImportRecord("data.csv", "", 8, joined=(JoinedModel("b", "b.csv", "", on),))
    found = study(altered(calls(THREE), record), Rivals)
    notes = [[EN(note) for note in each.notes if "file" in note.values] for each in found.rivals]
    assert notes == [[f"It is from b.csv, matched by {said}."], []]
    assert found.columns() == [on]


def test_a_named_baseline_comes_first_and_turns_every_sentence_but_not_versus():
    written = rivals(set_baseline(calls({(*r[:2], r[0], r[2]): n for r, n in GAIN.items()}), "c"))
    assert written.headings == ["c", "b"]
    assert written.headlines[0].startswith("“a” is worse than “c”: recall fell from 86.7% to 70")
    assert written.blocks[3].caption.startswith("The calls of “c” and “a” on the same cases")
    keys = "name", "n", "fixed", "broke", "verdict", "saving"
    assert [written.json["baseline"][key] for key in keys] == ["c", 160, 9, 16, "worse", None]
    assert written.json["versus"]["c"]["verdict"] == "better"
    assert rivals(edits.set_count(calls(GAIN), 0, 0, 7)).json == {}


def test_the_four_best_rivals_are_told_and_the_two_best_lead():
    rows = {(1, 1, *(int(k < n) for n in range(1, 6))): 9 for k in range(6)} | {(0,) * 7: 9}
    written = rivals(calls(rows))
    points = [(EN(p.text)[1], p.is_headline) for p in written.study.points(written.page)]
    assert points == [("f", True), ("e", True), ("d", False), ("c", False)]


def test_weighted_cases_have_weighted_differences_and_counts_as_seen():
    written = rivals(weighted(calls(GAIN)))
    assert values(written.tables[1]["yes (Recall)"])[:5] == pytest.approx([40, 2, 12, 6, 8 / 68])
    assert written.blocks[3].caption.endswith("and the differences and p are weighted.")
    found = written.json["versus"]["b"]
    assert (found["mcnemar_p"], found["disagreement"]["recall"]["mcnemar_p"]) == (None, None)
    assert "McNemar" not in written.text


def test_with_undecided_cases_only_what_has_a_worst_case_is_compared():
    written = rivals(calls(DEFERRING))
    share, *rows = (values(row)[:2] for row in written.tables[0].values())
    assert share == pytest.approx([3 / 164, 1 / 164])
    assert sorted(rows) == [[43 / 61, 52 / 61], [134 / 164, 143 / 164], [91 / 103, 91 / 103]]
    assert all("worst" in name.lower() for name in list(written.tables[0])[1:])
    found, cleared = (values(row)[:4] for row in written.tables[1].values())
    assert (found, cleared) == ([40, 3, 12, 6], [84, 7, 7, 5])
    assert written.blocks[3].caption.startswith(f"{AT_WORST}: The calls of “a” and “b”")
    assert rivals(calls(GAIN)).blocks[3].caption.endswith("in each actual class.")


def test_a_difference_without_a_test_or_without_cases_leaves_its_cells_empty():
    for project, said in ((clustered(calls(GAIN)), "+0.167"), (calls(both([0] * 4, [9] * 4)), "")):
        written = rivals(project.with_settings(Margin(0.5)))
        cells = texts(written.tables[1]["yes (Recall)"])[4:]
        assert cells == ([said, ""] if said else ["", "", "Not established"])
        assert EN(disagreements(written.study.rivals[0].pair)[0].evidence) == said


def test_each_rival_is_drawn_with_its_curve_or_its_own_calls():
    [of_calls], [of_scores] = (rivals(p).page.scene.overlays for p in (calls(GAIN), SCORES))
    assert (of_calls.kind, of_calls.name, of_calls.matrix.counts.trace()) == ("rival", "b", 140)
    assert (of_scores.matrix, of_scores.curve.positives) == (None, 50)


def test_the_table_shows_each_models_threshold_or_grey_zone():
    project = edits.set_model_threshold(edits.set_grey_zone(SCORES, 4, 6), "m1", 6.5)
    zone, cut, *_ = texts(rivals(project).tables[0]["Threshold"])
    assert (has(zone, "4", "6"), cut) == (["4", "6"], "score ≥ 6.5")


@pytest.mark.parametrize(
    ("miss", "alarm", "said"),
    [
        (10, 4, "“b” saves 88 against “a” on these 160 cases: its errors cost 128, and not 216."),
        (10, 6, "“b” saves 82 against “a” on these 160 cases: its errors cost 152, and not 234."),
        (3, 10, "The errors of “b” and “a” cost the same on these 160 cases: 144."),
        (2, 10, "“b” costs 10 more than “a” on these 160 cases: its errors cost 136, and not 126."),
    ],
)
def test_a_saving_could_be_chance_within_1_96_standard_errors(miss, alarm, said):
    written = rivals(replace(calls(GAIN), error_costs=ErrorCosts(2, alarm, miss)))
    gap, error = 10 * miss - 3 * alarm, np.sqrt(14 * miss**2 + 11 * alarm**2)
    assert (written.headlines[1], written.json["versus"]["b"]["saving"]) == (said, gap)
    assert bool(doubt_of_saving(written.study.rivals[0].pair)) == (0 < abs(gap) < 1.96 * error)
