"""The sentences and the tables on three raters, against statsmodels and scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from engine.data.record import ImportRecord
from engine.project import edits
from engine.studies.compare.raters import Raters
from tests.engine.studies.compare.subjects import BLANK, altered, calls, clustered
from tests.engine.studies.written import EN, Written, share, values, with_limits

# The truth, and the ratings of a, b and c. All three agree on 45 of the 60 cases.
ROWS = {(0, 0, 0, 0): 20, (1, 1, 1, 1): 15, (2, 2, 2, 2): 10}
ROWS |= {(1, 1, 0, 1): 4, (2, 2, 2, 0): 6, (0, 1, 0, 0): 5}
TRUTH, *RATINGS = np.repeat(list(ROWS), list(ROWS.values()), axis=0).T


def rated(project, names="abc"):
    return altered(project, ImportRecord("data.csv", "", 6, choices={"raters": tuple(names)}))


def fleiss(ratings):
    return fleiss_kappa(aggregate_raters(np.transpose(ratings))[0])


def test_the_tables_hold_all_the_raters_each_pair_and_each_against_the_truth():
    written = Written(edits.set_ordered(rated(calls(ROWS, "xyz")), True), Raters, "agreement")
    overall, pairs, against = written.tables
    by_class = pytest.approx([fleiss(np.equal(RATINGS, k) * 1) for k in range(3)])
    assert [overall[f"Fleiss’ kappa for “{k}”"]["Value"].value for k in "xyz"] == by_class
    kappas = [cohen_kappa_score(*RATINGS[1:], weights=each) for each in (None, "quadratic")]
    assert values(pairs["b – c"])[1:] == pytest.approx(kappas)
    assert with_limits(pairs["b – c"]["Share agreeing"]) == share(50, 60)
    kappas = [cohen_kappa_score(TRUTH, RATINGS[2], weights=each) for each in ("linear", None)]
    assert values(against["c"]) == pytest.approx([0.9, *kappas])
    assert [len(table.columns) for table in written.study.tables(written.page.tables)] == [2, 3, 4]
    printed = written.study.paper_tables(written.page)[1]
    assert (printed.caption, len(printed.columns)) == ("Each pair of raters", 4)
    found = written.json["agreement"]
    assert (found["raters"], found["pairs"][1]["raters"]) == (("a", "b", "c"), ("a", "c"))
    assert [each["fleiss_kappa"]["value"] for each in found["classes"].values()] == by_class


def test_the_raters_are_told_together_and_then_by_their_weakest_pair():
    written = Written(rated(calls(ROWS, "xyz")), Raters, "agreement")
    kappa, least = fleiss(RATINGS), cohen_kappa_score(RATINGS[0], RATINGS[2])
    assert written.headlines == [
        f"All 3 raters agree on 75.0% of the cases, and Fleiss’ kappa is {kappa:.3f}.",
        f"Of the pairs, “a” and “c” have the lowest kappa, at {least:.3f}.",
    ]
    together, weakest = (EN(each.for_paper) for each in written.study.points(written.page))
    assert f"on 45 of 60 cases (0.750), and Fleiss’ kappa was {kappa:.3f} (95% CI " in together
    assert weakest == f"Of the pairs, a and c had the lowest unweighted kappa ({least:.3f})."
    assert ("Gwet" in written.methods, written.headings) == (True, ["Raters"])


def test_a_case_that_one_rater_skipped_still_counts_for_the_other_pair():
    written = Written(rated(calls(ROWS | {(0, 0, 0, BLANK): 10}, "xyz")), Raters)
    assert written.text.startswith("All 3 raters agree on 75.0% of the 60 cases that they all")
    assert [values(row)[0] for row in written.tables[1].values()] == [61 / 70, 49 / 60, 50 / 60]


def test_related_cases_have_no_intervals_and_a_rater_is_no_truth():
    rows = {(0, 0, 0): 5, (1, 1, 1): 4, (0, 0, 1): 1, (0, 1, 0): 1, (1, 0, 0): 1}
    written = Written(rated(clustered(calls(rows, names="bc"))), Raters)
    overall, pairs = written.tables
    rows = *overall.values(), *pairs.values()
    assert [cell.limits for row in rows for cell in row.values()] == [None] * 8
    assert written.headlines[1].startswith("Some cases share")
    assert [each.for_paper for each in written.study.points(written.page)] == [None, None]
    assert "against_truth" not in written.json["agreement"]
    assert Written(edits.set_count(rated(calls(ROWS, "xyz")), 0, 0, 7), Raters).json == {}
