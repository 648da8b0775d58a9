"""Lists of cases, marks on their labels, and the figures with the wrong ones corrected."""

from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.marks import new_mark, set_mark
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from engine.studies.cases.review import Review
from engine.studies.cases.rows import rows_behind
from engine.studies.findings.study import Findings
from engine.system.pictures import local_image, picture_column
from engine.system.progress import Progress
from engine.text import Wording
from engine.updating import reload as again
from engine.updating.carry_marks import with_key
from tests.support import SITE, as_json, calibrated, scored, study

EN = Wording()
ANIMALS = "actual,predicted\ncat,cat\ncat,dog\ndog,fox\nfox,cat\nfox,fox\ndog,dog\n"


@pytest.fixture
def read(evaluate):
    return lambda text: Importer(evaluate.write(text)).read(Choices()).result()


def marked(project, truths):
    for row, truth in truths.items():
        mark = new_mark(project.dataset, row, (truth,) if truth else ())
        project = set_mark(project, row, with_key(mark, project.dataset))
    return project


def listed(project, which, *refinement):
    rows = rows_behind(Evaluation(project), which, Progress())
    rows = rows.refined(*refinement, Progress()) if refinement else rows
    return [[EN(row[place]) for place in rows.shown_columns] for row in rows.page(0, 99)]


def test_rows_have_the_call_and_the_kind_of_error_and_can_be_searched_and_sorted(read):
    project = read(
        "note,actual,score\nb,0,0.6\n\nskip,NA,0.9\na'%,0,0.99\nc,1,0.7\nd,1,0.05\nab,0,0.8\n"
    )
    assert listed(project, "mistakes")[:2] == [
        ["5", "0", "1", "false alarm", "0.99", "", "a'%"],
        ["7", "1", "0", "missed", "0.05", "", "d"],
    ]

    def notes(*arguments):
        return [row[-1] for row in listed(marked(project, {4: "", 6: "1"}), *arguments)]

    assert notes((0, 1)) == ["a'%", "ab", "b"]
    assert notes("all") == ["b", "a'%", "c", "d", "ab"]
    assert notes("marked") == ["c", "ab"]
    assert notes("all", "'%", None, False) == ["a'%"]
    assert notes("all", "b", 4, True) == ["ab", "b"]
    assert notes("all", "", 5, False)[:2] == ["ab", "c"]
    assert notes("all", "", 6, True) == ["d", "c", "b", "ab", "a'%"]


def test_one_class_against_the_rest_still_names_each_cases_own_classes(read):
    project = edits.set_positive(read(ANIMALS), 0)
    assert [row[1:4] for row in listed(project, "mistakes")] == [
        ["cat", "dog", "missed"],
        ["fox", "cat", "false alarm"],
    ]


def test_the_rows_and_the_marks_inside_a_group_are_that_groups(read):
    project = read(
        "id,site,actual,score\na,X,1,0.1\nb,Y,,0.3\nc,Y,1,0.9\nd,X,0,0.8\ne,Y,1,0.2\nf,Y,0,0.6\n"
    )
    narrowed = edits.narrow_to_group(marked(project, {0: "0", 4: "0"}), SITE, "Y")
    assert [(row[0], *row[5:7]) for row in listed(narrowed, "mistakes")] == [
        ("6", "should be 0", "e"),
        ("7", "", "f"),
    ]
    assert study(narrowed, Review).corrected.counts == (1, 0, 1, 1)


def test_the_what_if_equals_an_evaluation_of_the_corrected_labels():
    generator = np.random.default_rng(1)
    truth, scores = calibrated(generator, 200)
    weights, rows = generator.integers(1, 4, 200), generator.choice(200, 30, replace=False)
    project = scored(truth, scores, weights)
    reviewed = marked(project, {int(row): str(1 - truth[row]) for row in rows})
    truth[rows] ^= True
    result = as_json(reviewed)
    expected = metrics.confusion_matrix(truth, scores >= 0.5, sample_weight=weights)
    assert result["marks"]["what_if"]["matrix"] == expected.tolist()
    assert result["marks"]["what_if"]["metrics"]["roc_auc"] == pytest.approx(
        metrics.roc_auc_score(truth, scores, sample_weight=weights)
    )
    assert result["matrix"] == as_json(project)["matrix"] != expected.tolist()


@pytest.mark.parametrize(
    ("truths", "flatters"),
    [({1: "dog"}, True), ({1: "dog", 2: "", 0: ""}, True), ({1: "dog", 0: ""}, False)],
)
def test_it_warns_while_mistakes_are_reviewed_more_than_correct_calls(read, truths, flatters):
    review = study(marked(read(ANIMALS), truths), Review)
    assert ("flatters" in EN(review.warning)) == flatters
    found = [finding.id for finding in study(review.what_if, Findings).ranked]
    assert ("only_mistakes_reviewed" in found) == flatters
    assert Evaluation(review.what_if).matrix.counts.tolist() == [[1, 0, 0], [0, 2, 1], [1, 0, 1]]


def test_marks_follow_classes_that_are_renamed_or_merged(read):
    project = marked(read(ANIMALS), {1: "dog", 2: "fox"})
    merged = edits.merge_classes(edits.rename_class(project, 0, "puss"), [1, 2])
    assert study(merged, Review).wrong == [1]
    assert study(merged, Review).verdicts[1].labelled == "puss"


def test_marks_are_saved_and_reported_without_the_files_text(read, evaluate):
    project = marked(
        read("id,actual,score\nsecret,1,0.2\nb,,0.5\nc,0,0.7\nd,1,0.8\ne,0,0.1\n"), {0: "0", 3: ""}
    )
    save_project(saved := SavedWork(project), Path("p.fourfold"))
    assert b"secret" not in saved.description()
    assert evaluate.json("p.fourfold", "-o", "r.md")["marks"]["cases"] == [
        {"line": 2, "label": "1", "truth": "0"},
        {"line": 5, "label": "1", "truth": "1"},
    ]
    report = Path("r.md").read_text(encoding="utf-8")
    assert "| Recall | 0.500 | 1.000 |" in report
    assert "flatters a model" not in report


BEFORE = ["a,X,1,0.2", "b,X,0,0.7", "c,Y,1,0.9", "d,Y,0,0.1"]


@pytest.mark.parametrize(
    ("header", "after", "verdicts"),
    [
        ("id", ["z,X,1,0.2", *BEFORE[::-1]], {4: ("1", "0"), 2: ("1", "1")}),
        ("note", ["c,Y,1,0.5", "b,X,0,0.3", "a,X,1,0.4"], {2: ("1", "0"), 0: ("1", "1")}),
        ("id", ["a,Z,0,0.2", *BEFORE[1:]], {0: ("0", "0"), 2: ("1", "1")}),
        ("id", ["e,X,1,0.8", "b,X,0,0.7", "c,Y,0,0.1"], {}),
    ],
    ids=["sorted and added to", "scored anew", "corrected", "gone or relabelled"],
)
def test_saved_marks_stay_on_their_cases_when_the_file_changes(read, header, after, verdicts):
    def version(rows):
        return read("\n".join([f"{header},site,actual,score", *rows]))

    save_project(SavedWork(marked(version(BEFORE), {0: "0", 2: ""})), Path("p.fourfold"))
    changed = again.reloaded(open_project(Path("p.fourfold")).project, version(after), Progress())
    review = study(changed, Review)
    assert {row: each[:2] for row, each in review.verdicts.items()} == verdicts
    assert review.unplaced == 2 - len(verdicts)
    back = study(again.reloaded(changed, version(BEFORE), Progress()), Review)
    assert back.verdicts == {0: ("1", "0", False), 2: ("1", "1", False)}


def test_among_rows_that_look_alike_a_mark_is_never_moved_by_guessing(read):
    project = marked(read(ANIMALS + "cat,dog\n"), {1: "dog"})

    def after(text):
        return list(study(again.reloaded(project, read(text), Progress()), Review).verdicts)

    assert after(ANIMALS + "cat,dog\nfox,fox\n") == [1]
    assert after(ANIMALS.replace("cat,cat\n", "") + "cat,dog\n") == []


def test_only_pictures_on_this_machine_are_opened(tmp_path):
    picture = tmp_path / "7" / "a.png"
    picture.parent.mkdir()
    picture.touch()
    assert local_image(".\\7\\a.png", tmp_path) == picture
    for remote in (f"file://{picture}", "\\\\server\\share\\a.png"):
        assert local_image(remote, tmp_path) is None
    assert local_image(f"/{picture}", None) is None
    # The user has pointed at the share's folder, which is mounted under another name.
    assert local_image("\\\\server\\share\\7\\a.png", tmp_path) == picture
    assert picture_column([["1", "b.png", "7/a.png"]], tmp_path) == (2, True)
    assert picture_column([["1", "b.png"]], tmp_path) == (1, False)
    assert picture_column([["1", "b.txt"]], tmp_path) == (None, False)


def test_undecided_cases_are_listed_and_a_correction_moves_them_too(evaluate):
    file = evaluate.write("actual,predicted\n1,1\n0,unsure\n1,unsure\n0,1\n0,0\n1,0\n")
    evaluate.json(file, "--undecided", "unsure", "-o", "p.fourfold")
    project = open_project(Path("p.fourfold")).project
    assert [row[:3] for row in listed(project, "undecided")] == [
        ["3", "0", "Undecided"],
        ["4", "1", "Undecided"],
    ]
    ones = project.classes.names.index("1")
    assert [row[0] for row in listed(project, (ones, 2))] == ["4"]
    assert Evaluation(study(marked(project, {1: "1"}), Review).what_if).undecided[ones] == 2
