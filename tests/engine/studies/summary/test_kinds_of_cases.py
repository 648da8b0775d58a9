"""What is said of cases that are weighted, checked, clustered, undecided or have several labels."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

from engine.project import edits
from engine.project.rule import Floors
from engine.studies.summary.design import Design
from engine.studies.summary.label_sets import LabelSets
from engine.studies.summary.sampling import Sampling
from engine.studies.summary.undecided import UndecidedCases
from tests.engine.studies.written import Written, values
from tests.support import scored, table, typed


def test_a_checked_sample_shows_the_cases_that_were_seen():
    written = Written(edits.set_called(typed(9, 2, 1, 38), (None, 400)), Sampling)
    assert written.headlines[0].startswith("The 50 checked cases stand for 410,")
    assert written.json == {
        "sampling": {"kind": "checked", "total": 410, "matrix": [[9, 2], [1, 38]]}
    }
    assert (values(written.tables[0]["yes"]), "Begg and Greenes" in written.methods) == (
        [9, 2, 11],
        True,
    )
    plain = Written(typed(9, 2, 1, 38), Sampling)
    assert (plain.blocks, plain.json, plain.methods, plain.headlines) == ([], {}, "", [])


@pytest.mark.parametrize(("weights", "tables"), [((2, 3, 5), 1), ((4, 4, 4), 0)])
def test_weights_have_a_table_and_methods_of_their_own_only_if_they_differ(opened, weights, tables):
    text = "actual,predicted,w\n1,1,{}\n1,0,{}\n0,0,{}\n".format(*weights)
    written = Written(opened(text, "--weight", "w"), Sampling)
    assert written.json["sampling"].items() >= {"kind": "weighted", "total": sum(weights)}.items()
    assert len(written.tables) == written.methods.count("by its sampling weight") == tables


@pytest.mark.parametrize("size", [12, 13])
def test_the_cases_seen_of_over_12_classes_are_only_for_a_spreadsheet(size):
    project = edits.set_called(table(np.eye(size, dtype=int) + 1), [50] + [None] * (size - 1))
    assert Written(project, Sampling).blocks[-1].only_in_sheets == (size > 12)


def test_the_averages_over_labels_are_told_whichever_label_is_in_view(opened):
    text = "a_true,b_true,a_pred,b_pred\n1,0,1,0\n1,1,1,0\n0,1,1,1\n1,0,1,0\n0,0,0,0\n"
    rows = np.loadtxt(text.splitlines()[1:], int, delimiter=",")
    micro, macro = (f1_score(rows[:, :2], rows[:, 2:], average=way) for way in ("micro", "macro"))
    project = opened(text, "--multi-label", "--where", "(label)=b")
    written = Written(project, LabelSets)
    assert written.headlines == [
        f"Over 2 labels and 5 cases, micro F1 is {micro:.3f} and macro F1 {macro:.3f}. Every label is right in 60.0% of the cases."
    ]
    assert written.tables[0]["Hamming loss"]["Value"].value == pytest.approx(2 / 10)
    assert ("the case was the unit" in written.methods, written.study.columns()) == (
        True,
        ["(label)"],
    )
    for other in (edits.set_count(project, 0, 0, 9), typed(8, 2, 3, 7)):
        silent = Written(other, LabelSets)
        assert (silent.blocks, silent.headlines, silent.json, silent.methods) == ([], [], {}, "")


def test_clusters_an_order_of_numbers_and_the_raters_are_stated(opened):
    project = opened("who,actual,predicted\np,1,1\np,2,3\nq,3,3\nq,2,2\n", "--cluster", "who")
    written = Written(project, Design)
    assert written.headlines[0].startswith("The cases come from 2 values of “who”.")
    assert (written.json["order"], "raters" in written.json) == (["1", "2", "3"], False)
    assert written.methods.endswith("in the order of their numbers, one step apart.")
    assert "order" not in Written(edits.set_positive(project, 0), Design).json
    named = edits.name_axes(typed(8, 2, 3, 7), "Ann", "Bo")
    assert Written(named, Design, "agreement").json == {"raters": ["Ann", "Bo"]}


def test_json_counts_the_undecided_as_wrong_and_as_right():
    project = scored([1, 1, 1, 0, 0, 0], [0.9, 0.5, 0.1] * 2, [60, 15, 5, 8, 22, 90])
    written = Written(edits.fit_grey_zone(project, Floors(0.9, 0.85)), UndecidedCases)
    found = written.json["undecided"]
    for way, tp, tn in (("as_wrong", 60, 90), ("as_right", 75, 112)):
        right = {"accuracy": (tp + tn) / 200, "recall": tp / 80, "specificity": tn / 120}
        wrong = dict(
            zip(("error_rate", "fnr", "fpr"), (1 - v for v in right.values()), strict=True)
        )
        assert {name: each["value"] for name, each in found[way].items()} == pytest.approx(
            right | wrong
        )
    zones = [(each["positives"], each["negatives"]) for each in found["zones"].values()]
    assert (zones, found["share"]["value"]) == ([(60, 8), (15, 22), (5, 90)], 37 / 200)
    assert found["grey"]["floors"] == {"recall": 0.9, "specificity": 0.85, "assured": False}
    assert "Figures from the scores" in written.methods and "likelihood ratio" in written.methods


def test_undecided_cases_of_many_classes_have_no_zones(opened):
    project = opened("actual,predicted\na,a\nb,b\nc,a\nc,skip\n", "--undecided", "skip")
    written = Written(project, UndecidedCases)
    found = written.json["undecided"]
    assert (list(found["as_wrong"]), "zones" in found) == (["accuracy", "error_rate"], False)
    assert [values(row)[0] for row in written.tables[0].values()] == [2 / 3, 2 / 4, 3 / 4]
    assert written.methods.endswith("and the best case as right.")
