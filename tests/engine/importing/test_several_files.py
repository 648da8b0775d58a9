"""A folder of daily logs is one data set."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.support import calibrated, csv_of, four_counts

TRUTH, SCORES = calibrated(np.random.default_rng(0), 600)


def day(first, last, **changes):
    columns = {"id": range(first, last), "actual": TRUTH[first:last].astype(int)}
    return columns | {"score": SCORES[first:last].round(5)} | changes


@pytest.fixture
def logs(evaluate):
    (folder := evaluate.folder / "logs").mkdir()
    for number in range(12):
        columns = day(50 * number, 50 * number + 50)
        text = csv_of(**dict(reversed(columns.items())) if number % 2 else columns)
        (folder / f"day{number + 1}.csv").write_text("Line 2\n\n" * (number == 3) + text)
    return folder


def test_a_folder_gives_what_its_rows_give(evaluate, logs):
    (logs / "holiday.csv").write_text("id,actual,score\n")
    (logs / "notes.txt").write_text("Ask about line 2.\n")
    result = evaluate.json(logs, "--by", "file", "-o", "p.fourfold")
    assert result["metrics"]["roc_auc"]["value"] == pytest.approx(
        roc_auc_score(TRUTH, SCORES), 1e-4
    )
    assert [(n, g["n"]) for n, g in result["groups"].items()][-1] == ("day12.csv", 50)
    assert "“notes.txt” was not read" in str(result["import"]["notices"])
    assert evaluate.json("p.fourfold", "--where", "id<75")["n"] == 75
    assert "came from" in evaluate.refusal(logs, "-o", logs / "day3.csv")


@pytest.mark.parametrize(
    "columns",
    [day(0, 50), day(0, 120), {"id": [1, 2], "actual": [0, 1]}],
    ids=["copy", "overlap", "odd"],
)
def test_a_file_that_does_not_fit_is_named_and_can_be_left_out(evaluate, logs, columns):
    (logs / "the other.csv").write_text(csv_of(**columns))
    assert "“the other.csv”" in evaluate.refusal(logs)
    assert evaluate.json(logs, "--skip", "the other.csv")["n"] == 600


def test_the_same_cases_with_other_scores_are_models(evaluate):
    other = day(0, 99, score=SCORES[99:198].round(5))
    files = evaluate.write(csv_of(**day(0, 99)), "a.csv"), evaluate.write(csv_of(**other), "b.csv")
    assert "one at a time" in evaluate.refusal(*files)


def test_numbers_that_start_again_each_day_are_other_cases(evaluate):
    files = []
    for number in range(4):
        labels = np.where(np.random.default_rng(number).random(200) < 0.05, "NG", "OK")
        files.append(
            evaluate.write(csv_of(No=range(200), 正解=labels, 判定=labels), f"{number}.csv")
        )
    assert evaluate.json(*files)["n"] == 800


def test_a_matrix_for_each_day_is_summed(evaluate):
    texts = "actual,NG,OK\nNG,5,1\nOK,2,90\n", "actual,NG,OK\nNG,7,0\nOK,4,80\n"
    files = (evaluate.write(text, f"{place}.csv") for place, text in enumerate(texts))
    assert four_counts(evaluate.json(*files)) == (12, 1, 6, 170)
