"""What a review says of labels that are right, corrected, adopted or no longer found."""

import numpy as np
import pytest

from engine.project.evaluation import Evaluation
from engine.project.marks import Marks, adopt_corrections, new_mark, set_mark
from engine.studies.cases.review import Review
from engine.studies.finding import Place
from tests.engine.studies.written import EN, Written, calling, texts
from tests.support import measured, scored

# Rows 0 and 3 are right, 1 and 2 are mistakes, and 4 has no call.
CALLS = {(1, 1): 10, (1, 0): 3, (0, 1): 2, (0, 0): 20, (0, -1): 1}


def marked(project, truths):
    for row, truth in truths.items():
        project = set_mark(project, row, new_mark(project.dataset, row, (truth,)))
    return project


def test_adopted_corrections_are_a_headline_and_are_counted_by_the_files_own_labels():
    project = marked(calling(CALLS), {1: "no", 0: "yes", 4: "no"})
    written = Written(adopt_corrections(project), Review)
    warning = "Reviewing only mistakes flatters a model. Reviewed so far: 3 of 5 mistakes, but 10 of 30 correct calls."
    adoption = f"The figures use 1 label that a review corrected. {warning}"
    assert written.headlines == [adoption]
    assert written.said == [f"3 labels were reviewed, and 1 marked as wrong. {adoption}"]
    expected = [{"2": ["yes", "no"]}]
    assert [{line: texts(row) for line, row in each.items()} for each in written.tables] == expected
    finding = written.findings["only_mistakes_reviewed"]
    assert EN(finding.text) == warning
    assert finding.severity == "caution"
    assert finding.place == Place("marks")
    assert written.methods == "Labels that a review found wrong were corrected before the analysis."
    assert EN(written.study.verdicts[1].text) == "corrected from yes"
    counts = {"mistakes_reviewed": 3, "mistakes": 5, "correct_reviewed": 10, "correct": 30}
    expected = {"cases": [], "wrong": 0, "adopted": 1, "unplaced": 0} | counts
    assert written.json["marks"] | {"cases": []} == expected


@pytest.mark.parametrize(
    ("truths", "said"),
    [
        ({}, []),
        ({1: "yes"}, ["1 label was reviewed, and 0 marked as wrong."]),
        ({0: "no"}, ["1 label was reviewed, and 1 marked as wrong.", "Reviewed so far: 0 of 5 mistakes, and 10 of 30 correct calls."]),
        ({0: "gone"}, ["0 labels were reviewed, and 0 marked as wrong.", "1 mark is not in use, as the case or its class is no longer found."]),
    ],
)  # fmt: skip
def test_a_review_speaks_of_its_coverage_only_once_a_label_is_wrong(truths, said):
    written = Written(marked(calling(CALLS), truths), Review)
    assert [EN(point.text) for point in written.study.points(written.page)] == said
    assert written.text == " ".join(said)
    assert (len(written.tables), bool(written.json)) == (2 * (truths == {0: "no"}), bool(truths))


@pytest.mark.parametrize(
    ("wrong", "notes"),
    [(100, []), (101, ["These are the first 100. The Cases page exports them all."])],
)
def test_a_report_lists_the_first_100_corrections(wrong, notes):
    project = scored(np.arange(300) < 200, np.arange(300) / 300)
    marks = Marks(tuple(new_mark(project.dataset, row, ("0",)) for row in range(wrong)))
    written = Written(project.with_settings(marks), Review)
    assert (list(written.tables[1]), written.said[1:]) == ([str(n + 1) for n in range(100)], notes)


def test_the_what_if_of_weighted_cases_moves_their_weights():
    cases = calling(CALLS).dataset.cases.with_weights(np.array([1.0, 5, 1, 5, 1]))
    review = Written(marked(measured(cases, 1), {1: "no"}), Review).study
    assert (Evaluation(review.what_if).counts, review.coverage) == ((10, 0, 2, 115), (3, 5, 0, 30))
