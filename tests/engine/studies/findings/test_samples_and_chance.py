"""Findings under a filter, on weighted or clustered cases, and at the edge of chance."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa

from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import METRICS
from engine.studies.findings.study import Findings
from engine.studies.summary.design import Design
from tests.engine.studies.compare.subjects import calls, clustered, weighted
from tests.engine.studies.written import EN, Written
from tests.support import scored, study, table


def told(project, name):
    return next((EN(f.text) for f in study(project, Findings).findings() if f.id == name), "")


@pytest.mark.parametrize(
    ("rows", "times", "options", "said"),
    [
        ("B,1,\n", 20, (), ""),  # The blanks are outside the filter.
        ("A,1,\n", 2, (), "2 of 20 “1” cases (10%) got no answer."),
        ("B,,1\nB,,0\n", 6, (), "12 of the file’s 200 cases (6%) were left out on import."),
        ("A,,1\nA,,0\n", 4, (), ""),  # They are under 5% of the file, though not of the site.
        ("B,1,\n", 6, ("--blank", "omit"), "6 of the file’s 100 “1” cases (6%) are missing from the matrix."),
    ],
)  # fmt: skip
def test_blanks_are_weighed_within_a_filter_and_lost_rows_in_the_file(
    opened, rows, times, options, said
):
    text = "site,actual,predicted\n" + "A,1,1\nA,0,0\n" * 18 + "B,1,1\nB,0,0\n" * 76 + rows * times
    project = opened(text, "--where", "site=A", *options)
    assert told(project, "rows_left_out").partition(" If they")[0] == said


@pytest.mark.parametrize("size", [5, 500])
def test_few_weighted_cases_are_told_without_a_number_of_cases(size):
    project = weighted(calls({(1, 1): size, (1, 0): size, (0, 0): 900, (0, 1): 90}))
    recall = Evaluation(project).estimate(METRICS["recall"])
    said = f"Too few cases were seen to estimate recall closely. It could be anywhere in {recall.low:.3f}–{recall.high:.3f}."
    assert told(project, "too_few_cases") == (said if size == 5 else "")


@pytest.mark.parametrize("change", [clustered, weighted, lambda project: project])
def test_only_clustered_cases_are_said_to_be_so(change):
    project = change(scored([1, 1, 0, 0] * 50, [1, 1, 0, 0] * 50))
    design, answer = Written(project, Design), Written(project, Findings).study.answer
    found = [
        "the cluster was the unit of every interval" in design.methods,
        "clusters" in design.json,
        bool(design.headlines),
        "need independent cases" in EN(answer(design.page.field)),
    ]
    assert found == [change is clustered] * 4


@pytest.mark.parametrize(("column", "is_said"), [("call", True), ("risk", True), ("copy", False)])
def test_a_filter_is_blamed_only_if_it_is_on_the_models_own_output(opened, column, is_said):
    text = "actual,call,risk,copy\n" + "1,1,1,1\n0,1,1,1\n0,0,0.2,0\n" * 9
    project = opened(text, "--predicted", "call", "--score", "risk", "--where", f"{column}=1")
    assert (f"own output, “{column}”," in told(project, "selected_by_output")) == is_said


@pytest.mark.parametrize("hits", range(1, 6))
def test_many_classes_show_skill_from_two_standard_errors_of_kappa(hits):
    counts = np.array([[70, 5, 5], [10 - hits, hits, 0], [9, 0, 1]])
    said = told(table(counts), "no_better_than_majority")
    assert "always answering “c0” (0.800;" in said
    assert ("shows real skill" in said) == (cohens_kappa(counts).z_value > 2)


@pytest.mark.parametrize("others", range(8))
def test_a_confusion_is_named_if_it_stands_out_among_all_the_pairs(others):
    counts = np.zeros((3, 3), int)
    counts[0, 1] = 6
    for turn in range(others):
        counts[[(1, 0), (2, 0), (1, 2), (2, 1)][turn % 4]] += 1
    counts += np.diag(100 - counts.sum(1))
    p = stats.binomtest(6, 6 + others, 1 / 6, alternative="greater").pvalue
    assert ("c0→c1 (6 cases)" in told(table(counts), "top_confusions")) == (6 * p < 0.025)
