"""What is said of a paper’s figures, on tables that are small enough to work by hand."""

import pytest

from engine.stats.planning.rounded_figures import Printed
from engine.studies.finding import Place
from engine.studies.plan.paper_check import PaperCheck
from tests.engine.studies.written import EN, Written, calling, texts
from tests.support import table, typed

# Of 10 cases, these leave 4 positives and 6 negatives with 3 right, or 8 and 2 with 6 and 1 right.
TWO_TABLES = {"recall": "0.75", "specificity": "0.50"}


def checked(project, n=10, **figures):
    return Written(project.with_settings(Printed.of(n, figures)), PaperCheck)


def counts(*cells):
    return dict(zip(("tp", "fn", "fp", "tn"), cells, strict=True))


def test_both_tables_that_fit_are_listed_and_neither_is_called_the_papers():
    written = checked(typed(3, 1, 3, 3), **TWO_TABLES)
    asked = "The paper gives 10 cases and these figures: Recall 0.75, Specificity 0.50."
    told = "2 tables of 10 cases fit these figures. The figures do not say which of them is the paper’s."
    assert written.said == [f"{asked} {told}"]
    assert " ".join(EN(each.text) for each in written.study.points(written.page)) == written.text
    assert texts(written.tables[1]["Accuracy"]) == ["0.600", "0.700"]
    expected = {"n": 10, "figures": TWO_TABLES, "count": 2, "truncated": False, "text": told}
    expected |= {
        "matrices": [counts(3, 1, 3, 3), counts(6, 2, 1, 1)],
        "suspects": [],
        "nearest": [],
    }
    assert written.json["reconstruction"].items() >= expected.items()
    [finding] = written.findings.values()
    assert (finding.place, finding.comes_first) == (Place("paper"), True)
    assert "exhaustive search" in written.methods


def test_only_typed_counts_that_fit_are_said_to_be_one_of_several():
    measured = calling({(1, 1): 3, (1, 0): 1, (0, 1): 3, (0, 0): 3})
    for project in (typed(4, 0, 3, 3), typed(6, 2, 6, 6), table([[5, 1, 0]] * 3), measured):
        assert checked(project, **TWO_TABLES).findings == {}
    unasked = Written(typed(3, 1, 3, 3), PaperCheck)
    assert (unasked.blocks, unasked.json, unasked.methods, unasked.findings) == ([], {}, "", {})


@pytest.mark.parametrize(
    ("recall", "specificity", "printed", "due"),
    [
        ("0.778", "0.905", "0.876", "0.867"),
        ("77.8", "90.5", "87.6", "86.7"),
        ("77.8%", "90.5%", "87.6%", "86.7%"),
        ("77.8%", "90.5%", "88%", "87%"),
    ],
)
def test_a_misprint_is_corrected_in_the_papers_own_digits(recall, specificity, printed, due):
    # Only 7 of 9 and 19 of 21 give the first two figures, so the accuracy is 26 of 30.
    written = checked(
        typed(1, 1, 1, 1), 30, recall=recall, specificity=specificity, accuracy=printed
    )
    change = f"accuracy {due} in place of {printed}"
    assert list(map(EN, written.study.check.to_copy))[1:] == [
        "These figures cannot come from one table of 30 cases.",
        f"The nearest table (TP 7, FN 2, FP 2, TN 19) gives {change}.",
    ]
    assert texts(written.tables[0]["7"]) == ["2", "2", "19", change]
    found = written.json["reconstruction"]
    assert found["suspects"] == ["accuracy"]
    assert found["nearest"] == [counts(7, 2, 2, 19) | {"unfitted": ["accuracy"]}]


def test_a_report_lists_20_tables_and_says_so():
    # 4 right and 6 wrong cases can be split in 5 and in 7 ways.
    written = checked(typed(1, 1, 1, 1), accuracy="0.40")
    assert "35 tables of 10 cases" in written.said[0]
    assert written.said[1:] == ["The first 20 are listed; the ranges cover them all."]
    assert len(written.blocks[1].rows) == 20
