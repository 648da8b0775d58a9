"""Undecided cases: where they come from, and the figures that stand beside the decided ones."""

import itertools

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.present.answers import headline
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.rule import Floors
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from engine.text import Wording
from engine.text.errors import InputError
from tests.support import as_json, calibrated, cells, csv_of, four_counts, scored, table, typed

TYPED = ["--tp", "60", "--fn", "5", "--fp", "8", "--tn", "90", "--undecided-counts", "15,22"]


def results(word):
    calls = ["yes", word, "no"] * 2
    return csv_of(actual=["yes"] * 3 + ["no"] * 3, predicted=calls, count=[60, 15, 5, 8, 22, 90])


def scores(seed=0, size=120):
    truth, score = calibrated(np.random.default_rng(seed), size)
    return truth.astype(int), np.round(score, 2)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *((results(word), []) for word in ("Indeterminate", "unsure", "判定保留", "再検査")),
        *((results(word), ["--blank", "undecided"]) for word in ("", "NA")),
        (results("maybe"), ["--undecided", "maybe"]),
        (results("3"), ["--map-predicted", "3=unsure"]),
        ("actual \\ predicted,yes,equivocal,no\nyes,60,15,5\nno,8,22,90\n", []),
        ("predicted \\ actual,yes,no\nyes,60,8\nno,5,90\nunsure,15,22\n", []),
    ],
)
def test_an_undecided_result_is_neither_a_class_nor_a_negative(evaluate, text, options):
    result = evaluate.json(evaluate.write(text), *options)
    assert (sorted(result["labels"]), four_counts(result)) == (["no", "yes"], (60, 5, 8, 90))
    assert result["undecided"]["by_class"] == {"yes": 15, "no": 22}


def test_the_user_can_say_otherwise(evaluate):
    kept = evaluate.json(evaluate.write(results("unsure")), "--keep", "unsure")
    assert (cells(kept)["yes", "unsure"], "undecided" in kept) == (15, False)
    omitted = evaluate.json(evaluate.write(results("")), "--blank", "omit")
    assert (four_counts(omitted), "undecided" in omitted) == ((60, 5, 8, 90), False)
    assert "“unsur”" in evaluate.refusal("in.csv", "--undecided", "unsur")


def test_a_word_that_the_truth_uses_too_is_a_class_unless_named(evaluate):
    file = evaluate.write("actual,predicted\nyes,yes\nno,unsure\nunsure,unsure\nno,no\n")
    assert len(evaluate.json(file)["labels"]) == 3
    named = evaluate.json(file, "--undecided", "unsure")
    assert (named["n"], named["undecided"]["n"], named["import"]["rows_left_out"]) == (2, 1, 1)


def test_a_note_under_the_table_is_no_unanswered_case(evaluate):
    rows = "actual,predicted\nyes,yes\nno,\nno,no\nyes,no\nno,no\nchecked by Ann,\n\nyes,\n"
    assert evaluate.json(evaluate.write(rows))["cases"]["unanswered"] == {"yes": 0, "no": 1}


def test_the_three_ways_and_each_zones_ratio_agree_with_statsmodels(evaluate):
    result = evaluate.json(*TYPED)
    found = result["undecided"]
    for entry, part, whole in [
        (result["metrics"]["recall"], 60, 65),
        (found["share"], 37, 200),
        (found["as_wrong"]["recall"], 60, 80),
        (found["as_right"]["recall"], 75, 80),
        (found["as_right"]["specificity"], 112, 120),
        (result["metrics"]["worst_fpr"], 30, 120),
        (result["metrics"]["worst_accuracy"], 150, 200),
    ]:
        expected = part / whole, *proportion_confint(part, whole, method="wilson")
        assert (entry["value"], entry["low"], entry["high"]) == pytest.approx(expected)
    for zone, x, y in [("positive", 60, 8), ("undecided", 15, 22), ("negative", 5, 90)]:
        ratio, rows = (
            found["zones"][zone]["likelihood_ratio"],
            Table2x2([[x, 80 - x], [y, 120 - y]]),
        )
        expected = rows.riskratio, *rows.riskratio_confint()
        assert (ratio["value"], ratio["low"], ratio["high"]) == pytest.approx(expected)


def test_the_headline_and_a_target_give_the_share_and_the_worst_case(evaluate):
    project = edits.set_table(typed(60, 5, 8, 90), np.array([[60, 5, 15], [8, 90, 22]]))
    said = {f: Wording()(headline(Evaluation(project), FIELDS[f])) for f in ("ml", "inspection")}
    assert said == {
        "ml": "18.5% are undecided. Recall is 92.3% (75.0% at worst), and specificity 91.8% (75.0% at worst).",
        "inspection": "18.5% get a second look. The miss rate is 7.7% (25.0% at worst), and over-detection 8.2% (25.0% at worst).",
    }
    empty = Evaluation(edits.show_undecided(typed(60, 5, 8, 90), True))
    assert "undecided" not in Wording()(headline(empty, FIELDS["ml"]))
    text = evaluate.run(*TYPED, "--require", "recall>=0.8")[1]
    assert "the 18.5% of cases that are undecided; with them as wrong it is 75.0%" in text
    assert evaluate.run(*TYPED, "--require", "worst_recall>=0.8")[0] == 3


@pytest.mark.parametrize(("swapped", "flipped"), list(itertools.product([False, True], repeat=2)))
def test_a_grey_zone_holds_its_lower_end_and_not_its_upper(swapped, flipped):
    truth, score = scores()
    low, high = np.sort(score)[[40, 90]]
    project = edits.set_grey_zone(scored(truth, score), low, high)
    project = edits.flip_scores(project) if flipped else project
    evaluation = Evaluation(edits.swap_positive(project) if swapped else project)
    is_grey, called = (score >= low) & (score < high), (score >= high) != flipped
    expected = np.zeros((2, 3), int)
    np.add.at(expected, (truth, np.where(is_grey, 2, called)), 1)
    assert np.array_equal(
        np.column_stack([evaluation.matrix.counts, evaluation.undecided]), expected
    )
    assert np.array_equal(evaluation.predictions.called(), np.where(is_grey, -1, called))
    worst = evaluation.worst_case
    assert np.array_equal(worst.predictions.called(), np.where(is_grey, 1 - truth, called))
    assert (worst.matrix.total, worst.matrix.counts.trace()) == (120, expected.trace())


@pytest.mark.parametrize("seed", range(12))
def test_two_floors_give_the_fewest_undecided_cases_that_keep_both(seed):
    truth, score = scores(seed, 40)
    floors, is_swapped = Floors(*np.random.default_rng(seed).choice([0.6, 0.9, 1], 2)), seed % 2
    project = edits.swap_positive(scored(truth, score)) if is_swapped else scored(truth, score)
    of_ones, of_zeros = (floors.recall, floors.specificity)[:: -1 if is_swapped else 1]
    fewest = min(
        ((score >= low) & (score < high)).sum()
        for low, high in itertools.combinations_with_replacement([*np.unique(score), np.inf], 2)
        if (score[truth == 1] >= low).mean() >= of_ones
        and (score[truth == 0] < high).mean() >= of_zeros
    )
    zones = Evaluation(edits.fit_grey_zone(project, floors)).zones
    assert zones.undecided == fewest
    assert zones.as_right().tp / zones.positives >= floors.recall
    assert zones.as_right().tn / zones.negatives >= floors.specificity


def test_assured_floors_hold_of_the_lower_limits_or_are_refused(evaluate):
    truth, score = scores(size=400)
    file = evaluate.write(csv_of(actual=truth, score=score))
    best = evaluate.json(file, "--grey-floors", "0.9,0.92", "--assured")["undecided"]["as_right"]
    assert (best["recall"]["low"] >= 0.9, best["specificity"]["low"] >= 0.92) == (True, True)
    assert "the best recall that can be proven" in evaluate.refusal(
        file, "--grey-floors", "0.999,0.9", "--assured"
    )
    for bad in ("0.7,0.3", "0.5", "a,b"):
        assert "--grey" in evaluate.refusal(file, "--grey", bad)


def test_a_grey_zone_is_kept_and_goes_back_to_the_threshold_before_it(tmp_path):
    truth, score = scores()
    before = edits.set_threshold(scored(truth, score, rivals=[score**2]), 0.42)
    project = edits.set_grey_zone(edits.fit_grey_zone(before, Floors(0.95, 0.95)), 0.2, 0.6)
    assert project.rules["m1"] == before.rules["m1"]
    save_project(SavedWork(project), tmp_path / "p.fourfold")
    opened = open_project(tmp_path / "p.fourfold").project
    assert as_json(opened) == as_json(project)
    assert edits.remove_grey_zone(opened).rules == before.rules


def test_undecided_predictions_and_typed_ones_are_saved(evaluate):
    for source in ([evaluate.write(results("unsure"))], TYPED):
        before = evaluate.json(*source, "-o", "p.fourfold")
        assert evaluate.json("p.fourfold")["undecided"] == before["undecided"]


def test_groups_and_rivals_do_not_hide_them(evaluate):
    columns = {"actual": "11110000", "old": "1?1?0?00", "new": "11100000", "site": "aabbaabb"}
    options = ["--predicted", "old", "--versus", "new", "--by", "site"]
    result = evaluate.json(evaluate.write(csv_of(**columns)), *options)
    groups = {name: each["metrics"] for name, each in result["groups"].items()}
    assert [groups[name]["undecided_rate"]["value"] for name in "ab"] == [0.5, 0.25]
    assert [groups[name]["worst_specificity"]["value"] for name in "ab"] == [0.5, 1]
    rival = result["versus"]["new"]
    assert (rival["n"], rival["fixed"], rival["broke"]) == (8, 2, 0)


def test_the_column_follows_the_edits_of_its_classes():
    counts = np.array([[5, 1, 0, 2], [1, 6, 1, 3], [0, 2, 7, 4]])
    project = edits.set_table(table(counts[:, :3]), counts)
    for edited, expected in [
        (edits.merge_classes(project, [0, 2]), (6, 3)),
        (edits.move_class(project, 2, 0), (4, 2, 3)),
        (edits.add_class(project, "new"), (2, 3, 4, 0)),
        (edits.remove_classes(project, [1]), (2, 4)),
        (edits.set_positive(project, 1), (3, 6)),
        (edits.set_count(project, 0, 1, 9), (2, 3, 4)),
    ]:
        assert Evaluation(edited).undecided == expected
    assert Evaluation(edits.set_count(project, 0, 3, 6, keeps_total=True)).matrix.counts[0, 0] == 1
    with pytest.raises(InputError, match="undecided"):
        edits.transpose(project)


def test_a_blank_in_a_rival_is_a_gap_unless_said_to_be_undecided(evaluate):
    file = evaluate.write(csv_of(actual="1100", old="1100", new=["1", "", "0", "0"]))
    options = file, "--predicted", "old", "--versus", "new"
    assert evaluate.json(*options)["versus"]["new"]["n"] == 3
    assert evaluate.json(*options, "--blank", "undecided")["versus"]["new"]["broke"] == 1


def test_a_word_among_the_scores_is_undecided_under_any_threshold(evaluate):
    own = [0.9, "Indeterminate", 0.6, 0.2, "", 0.1, "unsure", 0.4, 0.7]
    other = [0.8, 0.7, "判定不能", 0.6, 0.5, 0.2, 0.3, 0.1, 0.4]
    file = evaluate.write(csv_of(actual="111100000", score=own, other=other, site="ababababa"))
    result = evaluate.json(file, "--versus", "other", "--by", "site", "-o", "p.fourfold")
    assert (four_counts(result), result["undecided"]["by_class"]) == (
        (2, 1, 1, 2),
        {"0": 1, "1": 1},
    )
    assert (result["import"]["rows_left_out"], result["metrics"]["roc_auc"]["value"]) == (1, 6 / 9)
    assert result["groups"]["b"]["metrics"]["undecided_rate"]["value"] == 1 / 4
    rival = result["versus"]["other"]
    assert (rival["n"], rival["fixed"], rival["broke"]) == (8, 4, 1)
    assert rival["differences"]["roc_auc"]["value"] == pytest.approx(1 - 4 / 6)
    assert evaluate.json("p.fourfold")["undecided"] == result["undecided"]
    assert evaluate.json(file, "--grey", "0.3,0.65")["undecided"]["by_class"] == {"0": 2, "1": 2}
