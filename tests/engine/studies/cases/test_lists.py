"""The columns and the order of a list of cases."""

import numpy as np
import pytest

from engine.data.cases import Cases, Model
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.marks import new_mark, set_mark
from engine.studies.cases.mistakes import Mistakes
from engine.studies.cases.rows import all_contradict, rows_behind, rows_switched
from engine.studies.cases.table import case_table
from engine.studies.compare.rivals import Rivals
from engine.system.progress import Progress
from tests.engine.studies.groups.making import with_columns
from tests.engine.studies.written import EN, Written, calling, texts
from tests.support import csv_of, measured, scored, study, typed

KNOWN = ["Row in the file", "Actual", "Predicted", "Outcome"]


def behind(project, listed="all"):
    return rows_behind(Evaluation(project), listed, Progress())


def titles(rows):
    return [EN(rows.titles[place]) for place in rows.shown_columns]


def known(rows):
    return [" ".join(map(EN, rows.known(place))).strip() for place in range(len(rows))]


def codes(*places):
    return np.array(places, np.int16)


def test_each_case_has_its_outcome_and_only_the_two_errors_are_mistakes():
    project = scored([1, 1, 0, 0, 1], [0.87654321, 0.2, 0.6, 0.1, np.nan])
    rows = behind(project)
    assert known(rows) == [
        "1 1 1 caught 0.876543",
        "2 1 0 missed 0.2",
        "3 0 1 false alarm 0.6",
        "4 0 0 let through 0.1",
        "5 1 — —",
    ]
    assert [rows.facts.is_mistake(place) for place in range(5)] == [False, True, True, False, False]
    assert list(behind(project, "mistakes").rows) == [1, 2]
    assert list(behind(project, (1, 0)).rows) == [1]


def test_mistakes_among_many_classes_come_by_the_models_confidence():
    model = Model("m", codes(0, 2, 0), confidence=np.array([0.9, 0.6, 0.8]))
    project = measured(Cases(tuple("abc"), codes(0, 1, 2), (model,)))
    assert known(behind(project, "mistakes")) == ["3 c a mismatch 0.8", "2 b c mismatch 0.6"]
    assert [behind(project).facts.is_mistake(place) for place in range(3)] == [False, True, True]


def test_a_threshold_on_one_of_many_classes_calls_that_class_or_the_rest():
    scores = np.array([[0.2, 0.7, 0.1], [0.5, 0.2, 0.3], [0.1, 0.4, 0.5]])
    model = Model("m", codes(1, 0, 2), dict(enumerate(scores.T)))
    project = measured(Cases(tuple("abc"), codes(1, 1, 2), (model,)))
    assert titles(behind(project))[4] == "Top score"
    rows = behind(edits.set_threshold(edits.set_positive(project, 1), 0.3))
    assert known(rows) == ["1 b b caught 0.7", "2 b ≠ b missed 0.2", "3 c b false alarm 0.4"]


def test_cases_that_every_model_gets_wrong_come_first():
    project = scored([1, 1, 1, 0], [0.1, 0.2, 0.3, 0.1], rivals=[[0.9, np.nan, 0.4, 0.8]])
    assert list(all_contradict(Evaluation(project))) == [False, False, True, False]
    assert list(behind(project, "mistakes").rows) == [2, 0, 1]


def test_the_cases_that_a_rival_changes_show_both_calls_under_the_models_names():
    project = calling({(1, 0, 1): 1, (0, 0, 1): 1, (1, 1, 1): 1, (0, 1, 1): 1})
    pair = study(project, Rivals).rivals[0].pair
    fixed, broken = (rows_switched(pair, each, None, Progress()) for each in (True, False))
    assert (known(fixed), known(broken)) == (["1 yes no yes missed"], ["2 no no yes let through"])
    expected = [KNOWN[0], "Truth", "m0", "m1", "Outcome", "Review"]
    assert titles(fixed.with_axes("Truth", "Call")) == expected
    assert titles(behind(project).with_axes("", "Call"))[1:3] == ["Actual", "Call"]
    named = behind(edits.name_axes(project, "CT", "X-ray")).with_axes("", "")
    assert titles(named)[1:3] == ["CT", "X-ray"]


def test_a_files_column_is_shown_unless_the_facts_restate_it(opened):
    text = "note,actual,predicted,score,old\nx,1,1,0.9,0\ny,0,1,0.6,0\nz,0,0,0.1,1\n"
    project = opened(text, "--predicted", "predicted", "--score", "score", "--versus", "old")
    assert titles(behind(project)) == [*KNOWN, "Score", "Review", "note", "old"]
    expected = [*KNOWN, "Review", "note", "predicted", "score"]
    assert titles(behind(edits.show_model(project, "old"))) == expected
    cases = Cases(("0", "1"), codes(0, 1), (Model("m", codes(0, 1)),))
    sample = with_columns(cases, dict.fromkeys(("lot", "size", "truth", "m"), (0, 1)))
    assert titles(behind(sample)) == [*KNOWN, "Review", "lot", "size"]


@pytest.mark.parametrize(
    ("column", "descending", "lines"),
    [(None, False, "234"), (0, True, "432"), (1, False, "324"), (4, False, "432"), (4, True, "234"), (5, False, "342"), (5, True, "243"), (6, False, "324")],
)  # fmt: skip
def test_a_list_is_sorted_by_any_column(opened, column, descending, lines):
    project = opened("depth,actual,predicted\n100,1,0\n9,0,0\n10,1,1\n", "--count", "")
    for row, truth in ((1, ()), (2, ("0",))):
        project = set_mark(project, row, new_mark(project.dataset, row, truth))
    rows = behind(project).refined("", column, descending, Progress())
    assert "".join(row[0] for row in rows.page(0, 3)) == lines
    assert (rows.page(1, 1), rows.page(3, 1)) == (rows.page(0, 3)[1:2], [])


def test_a_project_without_its_file_lists_what_it_kept():
    first = Model("a", codes(1, -1), {1: np.array([0.75, np.nan])})
    models, counts = (first, Model("b", scores={1: np.array([0.5, 0.25])})), np.array([3, 4])
    cases = Cases(("no", "yes"), codes(1, 0), models, counts, np.array([2, 5]), weights=counts / 2)
    kept, progress = case_table(measured(cases, 1).dataset, Progress()), Progress()
    expected = ["Actual class", "a", "Score of “yes”", "b", "Count", "Weight"]
    assert list(map(EN, kept.titles)) == expected
    expected = [["no", "", "", "0.25", "4", "2.0"], ["yes", "yes", "0.75", "0.5", "3", "1.5"]]
    assert kept.cells(np.array([5, 2])) == list(kept.stream(np.array([5, 2]), progress)) == expected
    assert progress.share == 1


def test_a_report_lists_the_50_most_confident_mistakes_in_8_short_columns(opened):
    notes = dict.fromkeys(("a", "b", "c", "d"), ["x" * 61] * 60)
    text = csv_of(**notes, actual=[0] * 59 + [1], score=np.arange(600, 660) / 1000)
    project = opened(text, "--threshold", 0.5)
    written = Written(project, Mistakes)
    [rows] = written.tables
    assert list(rows) == [str(n) for n in range(60, 10, -1)]
    assert list(rows["60"]) == [*KNOWN[1:], "Score", *"abc"]
    assert texts(rows["60"])[:4] == ["0", "1", "false alarm", "0.658"]
    assert len(rows["60"]["a"].text) == 60
    assert not written.page.results.is_reported(Mistakes.topic)
    marked = Written(set_mark(project, 58, new_mark(project.dataset, 58)), Mistakes)
    assert marked.tables[0]["60"]["Review"].text == "label right"
    assert Written(typed(1, 2, 3, 4), Mistakes).blocks == []
