"""Lists of cases under a filter, and from a project that kept only some columns."""

from dataclasses import replace

import numpy as np
import pytest

from engine.data.table import table_of_arrays
from engine.project.evaluation import Evaluation
from engine.project.marks import new_mark, set_mark
from engine.studies.cases.rows import rows_behind
from engine.studies.cases.table import case_table
from engine.system.progress import Progress
from tests.engine.studies.written import EN

# The second row has no actual class, so the cases are rows 0, 2 and 3.
TEXT = "site,actual,predicted,note\nA,1,1,p\nB,,,q\nC,0,1,r\nC,1,0,s\n"


def test_the_columns_that_were_kept_stay_beside_their_own_cases(opened):
    kept = table_of_arrays([("site", np.array([0, 1, 2, 2]), list("ABC"))], Progress())
    found, rows = (
        case_table(replace(opened(TEXT).dataset, table=kept), Progress()),
        np.array([3, 0, 2]),
    )
    assert list(map(EN, found.titles)) == ["Actual class", "predicted", "site"]
    assert found.cells(rows) == [["1", "0", "C"], ["1", "1", "A"], ["0", "1", "C"]]
    assert list(found.searched(rows, "c", 0, False, Progress())) == [2, 0]
    assert found.table.first_line == 2


@pytest.mark.parametrize(("options", "lines"), [((), [2, 5]), (("--where", "site=C"), [5])])
def test_marked_cases_are_found_by_their_row_in_the_file(opened, options, lines):
    project = opened(TEXT, *options)
    for row in (0, 3):
        project = set_mark(project, row, new_mark(project.dataset, row))
    marked = rows_behind(Evaluation(project), "marked", Progress())
    assert [marked.line(place) for place in range(len(marked))] == lines
