"""Cases that served to choose a threshold prove nothing about it, whichever file they come in."""

from pathlib import Path

import numpy as np
import pytest

from engine.importing.importer import Importer
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.marks import marks_of, new_mark, set_mark
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from engine.system.progress import Progress
from engine.updating import reload as again
from tests.support import as_json, calibrated

FLOOR = "--min-recall", "0.8", "--assured"


def month(seed, size, first_id=None, digits=4):
    truth, scores = calibrated(np.random.default_rng(seed), size)
    ids = [""] * size if first_id is None else [f"{first_id + n}," for n in range(size)]
    return [f"{i}{t:d},{s:.{digits}f}\n" for i, t, s in zip(ids, truth, scores, strict=True)]


def text(rows):
    return ("id,actual,score\n" if rows[0].count(",") == 2 else "actual,score\n") + "".join(rows)


def shuffled(rows):
    return list(np.random.default_rng(0).permutation(rows))


def by_score(rows):
    return sorted(rows, key=lambda row: row.rpartition(",")[2])


def shared(evaluate, october, november):
    first, second = evaluate.write(text(october), "oct.csv"), evaluate.write(text(november))
    return evaluate.json(second, "--tune", first, "--best", "f1")["tuning"]["shared_cases"]


@pytest.mark.parametrize(
    ("october", "november", "expected"),
    [
        (month(1, 300, 500), month(1, 300, 500) + month(2, 80, 800), 300),
        (month(1, 300, 500, 1), shuffled(month(1, 300, 500, 1)[:170] + month(2, 80, 800, 1)), 170),
        (month(1, 300), month(2, 80) + month(1, 300), 300),
        (month(1, 300, None, 2), month(1, 300, None, 2)[200:] + month(2, 80, None, 2), 100),
        (month(1, 300, None, 8), by_score(month(1, 300, None, 8) + month(2, 80, None, 8)), 300),
        (month(1, 600), shuffled(month(1, 600) + month(2, 400)), 600),
        (month(1, 300, 500), month(1, 300, 900), 0),
    ],
    ids=[
        "appended",
        "ids in any order",
        "a run",
        "part of a run",
        "sorted",
        "four digits",
        "other ids",
    ],
)
def test_the_cases_of_one_file_are_known_in_another(evaluate, october, november, expected):
    assert shared(evaluate, october, november) == expected


def test_cases_are_known_under_a_renamed_id_and_in_fewer_digits(evaluate):
    first = evaluate.write(text(month(1, 300, 500, 9)), "oct.csv")
    later = text(shuffled(month(1, 300, 500, 1) + month(2, 80, 800, 1))).replace("id", "unit_no")
    result = evaluate.json(evaluate.write(later), "--tune", first, "--best", "f1")
    assert result["tuning"]["shared_cases"] == 300


def test_rows_that_are_numbered_afresh_are_still_known(evaluate):
    rows = month(1, 300)
    october, november = (
        [f"{n},{row}" for n, row in enumerate(each, 1)]
        for each in (rows, rows[100:] + month(2, 50))
    )
    assert shared(evaluate, october, november) == 200


@pytest.mark.parametrize("digits", [0, 1, 2, 4])
@pytest.mark.parametrize("first_id", [None, 1, 500])
@pytest.mark.parametrize("arrange", [list, sorted, by_score])
def test_other_cases_are_never_taken_for_the_same(evaluate, digits, first_id, arrange):
    def rows(seed):
        plain = arrange(month(seed, 400, None, digits))
        return [f"{first_id + n},{row}" for n, row in enumerate(plain)] if first_id else plain

    assert shared(evaluate, rows(digits), rows(digits + 10)) == 0


@pytest.fixture
def october(evaluate):
    evaluate.json(evaluate.write(text(month(1, 600, 500)), "log.csv"), *FLOOR, "-o", "p.fourfold")
    return evaluate.folder / "log.csv"


@pytest.mark.parametrize("is_there", [True, False], ids=["with its file", "without"])
def test_a_cumulative_file_does_not_show_the_floor_of_its_first_month(evaluate, october, is_there):
    if not is_there:
        october.unlink()
    november = evaluate.write(text(month(1, 600, 500) + month(2, 30, 2000)))
    result = evaluate.json(november, "--like", "p.fourfold")
    assert (result["tuning"]["shared_cases"], result["best"]["shown"]) == (600, False)
    assert "on the 30 cases that are new to it" in str(result["findings"])


def reloaded(project, path, content):
    path.write_text(content, encoding="utf-8")
    reading = again.read_like(Importer(path), project, Progress())
    return again.reloaded(project, reading.result(), Progress())


def test_a_column_added_to_the_file_leaves_the_fit_its_own(october):
    lines = october.read_text(encoding="utf-8").splitlines()
    wider = "".join(f"{line},{'note' if n else 'remarks'}\n" for n, line in enumerate(lines))
    project = reloaded(open_project(Path("p.fourfold")).project, october, wider)
    assert as_json(project)["best"]["chosen_on"]["in_view"] is True


def test_a_log_that_grows_remembers_which_cases_were_there_before(october):
    project, rows = open_project(Path("p.fourfold")).project, month(1, 600, 500)
    for seed in (2, 3):
        rows = month(seed, 40, 1000 * seed) + rows
        save_project(SavedWork(reloaded(project, october, text(rows))), Path("p.fourfold"))
        project = open_project(Path("p.fourfold")).project
        assert as_json(project)["tuning"]["shared_cases"] == 600
    project = reloaded(project, october, text(month(4, 600, 9000)))
    assert "judged_where_chosen" not in str(as_json(project)["findings"])
    back = reloaded(project, october, text(month(4, 600, 9000) + month(1, 600, 500)))
    assert as_json(back)["tuning"]["shared_cases"] == 600


def test_removing_the_first_month_does_not_make_its_cases_new(evaluate, october):
    november = evaluate.write(text(month(1, 600, 500) + month(2, 30, 2000)))
    evaluate.json(november, "--like", "p.fourfold", "-o", "q.fourfold")
    project = edits.show_dataset(open_project(Path("q.fourfold")).project, "log")
    assert as_json(again.removed(project))["tuning"]["shared_cases"] == 600


@pytest.mark.parametrize(
    ("change", "row"),
    [
        (lambda rows: rows + month(2, 20, 2000), 7),
        (lambda rows: month(2, 20, 2000) + rows, 27),
        (lambda rows: [f"{row.rpartition(',')[0]},0.{n}\n" for n, row in enumerate(rows)], 7),
        (lambda rows: month(2, 600, 2000), None),
    ],
    ids=["appended", "put in front", "scored anew", "other cases"],
)
def test_a_mark_made_while_the_file_is_away_follows_its_case(october, change, row):
    project = open_project(Path("p.fourfold")).project
    assert project.dataset.lacks_columns
    project = set_mark(project, 7, new_mark(project.dataset, 7))
    project = reloaded(project, october, text(change(month(1, 600, 500))))
    [mark] = marks_of(project, project.dataset)
    assert (mark.row if mark.is_in(project.dataset) else None) == row


def test_the_marks_of_a_removed_data_set_go_with_it(evaluate, october):
    evaluate.json(evaluate.write(text(month(2, 90, 5))), "--like", "p.fourfold", "-o", "q.fourfold")
    project = open_project(Path("q.fourfold")).project
    dataset = Evaluation(project).dataset
    project = again.removed(set_mark(project, 7, new_mark(dataset, 7)))
    assert marks_of(project, dataset) == []
