import numpy as np
import pytest

from engine.data.cases import Cases
from engine.importing.matrices.pasted import block_of_counts
from engine.present.layout import Arrangement
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.text.errors import InputError
from tests.support import measured, table, typed

COUNTS = np.array([[5, 1, 2], [3, 7, 0], [4, 6, 9]])
TYPED_OR_MEASURED = pytest.mark.parametrize(
    "project",
    [table(COUNTS, "abc"), measured(Cases.from_table(tuple("abc"), COUNTS), None)],
)


def shown(project):
    matrix = Evaluation(project).matrix
    return list(matrix.labels), matrix.counts.tolist()


@TYPED_OR_MEASURED
def test_merging_and_reordering_keep_every_case_and_are_no_what_if(project):
    merged, moved = edits.merge_classes(project, [0, 2]), edits.move_class(project, 2, 0)
    assert shown(merged) == (["a + c", "b"], [[20, 7], [3, 7]])
    assert shown(moved) == (["c", "a", "b"], [[9, 4, 6], [2, 5, 1], [0, 3, 7]])
    assert not merged.is_what_if
    assert not moved.is_what_if


@TYPED_OR_MEASURED
def test_adding_and_removing_classes(project):
    removed = edits.remove_classes(project, [1])
    assert shown(removed) == (["a", "c"], [[5, 2], [4, 9]])
    assert removed.is_what_if == bool(project.datasets)
    assert shown(edits.add_class(removed, "new"))[1] == [[5, 2, 0], [4, 9, 0], [0, 0, 0]]
    with pytest.raises(InputError, match="At least two"):
        edits.remove_classes(removed, [0])


@TYPED_OR_MEASURED
def test_one_class_against_the_rest(project):
    assert Evaluation(edits.set_positive(project, 1)).counts == (7, 3, 7, 20)


def test_a_class_cannot_take_anothers_name_or_none():
    for name in ("no", " "):
        with pytest.raises(InputError):
            edits.rename_class(typed(1, 2, 3, 4), 0, name)


@pytest.mark.parametrize(
    ("layout", "names"),
    [("positive_first", "TP FN FP TN"), ("sklearn", "TN FP FN TP"), ("clinical", "TP FP FN TN")],
)
def test_a_layout_moves_cells_and_changes_no_number(layout, names):
    view = Arrangement.of(Evaluation(typed(47, 3, 8, 42)).matrix, 0, layout)
    places = [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert [view.cell_name(*place) for place in places] == names.split()
    expected = {"TP": 47, "FN": 3, "FP": 8, "TN": 42}
    assert {view.cell_name(*place): view.count(*place) for place in places} == expected


@pytest.mark.parametrize(
    "text",
    [
        "1,200\t3\r\n8\t42\r\n",
        "1200 3\n8 42",
        "1200,3\n8,42",
        "1200, 3\n8, 42",
        "[[1200    3]\n [   8   42]]",
        "１２００　３\n８　４２",
        "1200\t3\t1203\n8\t42\t50\n1208\t45\t1253",
    ],
)
def test_a_pasted_block_is_read_as_it_was_copied(text):
    assert block_of_counts(text, (2, 2)).tolist() == [[1200, 3], [8, 42]]


@pytest.mark.parametrize("text", ["\ta\tb\na\t1\t2\nb\t3\t4", "1 2 3\n4 5 6\n7 8 9", "1 0\n" * 9])
def test_anything_else_that_is_pasted_is_left_to_the_importer(text):
    assert block_of_counts(text, (2, 2)) is None
