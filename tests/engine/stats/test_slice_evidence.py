"""The evidence that groups of cases differ, against scipy and slices worked by hand."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import rel_entr

from engine.stats.comparing.homogeneity import p_of_equal_shares
from engine.stats.comparing.weak_slices import Facet, excess, search
from engine.system.progress import Progress


@pytest.mark.parametrize("wrong", [9, 11, 12])
def test_a_slices_evidence_is_the_relative_entropy_of_its_errors(wrong):
    # The slice holds a quarter of each class, and so would make 3 of the 12 errors.
    found = excess(*map(np.array, ([10, 5], [wrong - 4, 4], [40, 20], [8, 4])))
    ratio = (wrong / 3) / ((12 - wrong) / 9) if wrong < 12 else np.inf
    assert found == pytest.approx((rel_entr([wrong, 12 - wrong], [3, 9]).sum(), ratio))
    assert excess(*map(np.array, ([10, 5], [2, 1], [40, 20], [8, 4]))) == (0, 1)


@pytest.mark.parametrize(("size", "terms"), [(19, []), (20, [((0, 1),)])])
def test_a_slice_needs_20_cases(size, terms):
    inside, actual = np.arange(90) < size, np.arange(90) % 3
    found = search([Facet("a", inside * 1)], actual, inside, np.random.default_rng(0), Progress())
    assert [(f.terms, f.actual, f.p) for f in found] == [(each, None, 0.001) for each in terms]


@pytest.mark.parametrize(("column", "terms"), [("b", ((0, 1), (1, 0))), ("a", ((0, 1),))])
def test_only_facets_of_different_columns_are_paired(column, terms):
    first, second, actual, turn = np.indices((3, 2, 2, 20)).reshape(4, -1)
    is_wrong = np.where(actual, (first == 1) & (second == 0) & (turn < 8), turn < 10)
    facets = [Facet("a", first), Facet(column, second)]
    found = next(search(facets, actual, is_wrong, None, Progress()))
    assert (found.terms, found.actual, found.p) == (terms, 1, None)
    assert found.evidence == pytest.approx(8 * np.log(6 if column == "b" else 3))


@pytest.mark.parametrize(
    ("parts", "wholes", "is_shuffled"),
    [([2, 8], [10, 10], False), ([2, 7], [10, 10], True), ([11, 17], [17, 17], True)],
)
def test_shares_are_shuffled_only_where_under_5_cases_are_expected(parts, wholes, is_shuffled):
    table = [parts, np.subtract(wholes, parts)]
    known = stats.fisher_exact(table) if is_shuffled else stats.chi2_contingency(table, False)
    found = p_of_equal_shares(np.array([*parts, 0]), np.array([*wholes, 0]))
    assert found == pytest.approx(known.pvalue, abs=0.005 if is_shuffled else 1e-9)


def test_shares_that_cannot_differ_have_no_p_and_shuffling_gives_none_under_its_reach():
    tables = ([3, 0], [9, 0]), ([0, 0], [9, 4]), ([9, 4], [9, 4]), ([1, 0], [4, 4])
    assert [p_of_equal_shares(*np.array(each)) for each in tables] == [None, None, None, 1]
    assert p_of_equal_shares(np.array([4, 0]), np.array([4, 900])) == 1e-4
