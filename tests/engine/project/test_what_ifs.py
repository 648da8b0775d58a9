"""Moving along the likely curve, and typing with the totals locked."""

import pytest

from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from engine.text.errors import InputError
from tests.support import as_json, scored, table, typed

OWN = 47, 3, 8, 42


def counts(project):
    return Evaluation(project).counts


@pytest.fixture
def moved():
    return edits.move_along(typed(*OWN), 49)


def test_a_move_is_a_marked_what_if_that_gives_no_findings(moved):
    result = as_json(moved)
    assert (counts(moved), result["what_if"], result["findings"]) == ((49, 1, 14, 36), True, [])
    assert as_json(typed(49, 1, 14, 36))["findings"]


def test_moves_do_not_drift_and_coming_back_ends_the_what_if(moved):
    assert counts(edits.move_along(edits.move_along(moved, 5), 49)) == counts(moved)
    back = edits.move_along(moved, 47)
    assert (counts(back), back.is_what_if) == (OWN, False)


@pytest.mark.parametrize(
    ("change", "own"),
    [
        (lambda p: edits.rename_class(p, 0, "x"), OWN),
        (lambda p: edits.move_class(p, 0, 1), OWN),
        (lambda p: edits.set_count(p, 1, 0, 20), (47, 3, 20, 42)),
        (edits.swap_positive, (42, 8, 3, 47)),
        (edits.transpose, (47, 8, 3, 42)),
        (lambda p: edits.set_positive(edits.add_class(p, "new"), 0), OWN),
    ],
)
def test_no_edit_loses_the_users_own_counts(moved, change, own):
    assert counts(edits.back_to_measured(change(moved))) == own


def test_a_what_if_can_be_saved_and_adopted(moved, tmp_path):
    save_project(SavedWork(moved), tmp_path / "p.fourfold")
    reopened = open_project(tmp_path / "p.fourfold").project
    assert counts(edits.back_to_measured(reopened)) == OWN
    assert counts(edits.back_to_measured(edits.adopt_counts(reopened))) == (49, 1, 14, 36)


def test_with_locked_totals_cases_move_within_their_class():
    assert counts(edits.set_count(typed(*OWN), 0, 1, 10, keeps_total=True)) == (40, 10, 8, 42)
    assert counts(edits.set_count(typed(*OWN), 1, 1, 50, keeps_total=True)) == (47, 3, 0, 50)
    with pytest.raises(InputError, match="at most 50"):
        edits.set_count(typed(*OWN), 0, 1, 51, keeps_total=True)
    three = edits.set_count(table([[8, 1, 0], [2, 7, 5], [0, 3, 9]]), 1, 2, 1, keeps_total=True)
    assert Evaluation(three).matrix.counts[1].tolist() == [2, 11, 1]


def test_the_datas_curve_is_not_lent_to_a_class_that_only_the_what_if_has():
    project = scored([1, 1, 1, 0, 0], [0.9, 0.4, None, 0.5, 0.1])
    grown = edits.add_class(project, "new")
    assert Evaluation(edits.set_positive(grown, 2)).curve_for_floors is None
    moved = edits.move_class(edits.set_positive(grown, 1), 1, 2)
    assert Evaluation(moved).curve_for_floors.unanswered == (1, 0)
