"""What a file leaves open is asked or stated, and never silently decides a result."""

import gzip
import json
import os
import subprocess
import sys

import duckdb
import numpy as np
import openpyxl
import pytest
import xlwt
from sklearn.metrics import brier_score_loss, log_loss

from tests.support import ROOT, calibrated, cells, csv_of, four_counts

TRUTH, SCORES = calibrated(np.random.default_rng(0), 200)
ACTUAL = TRUTH.astype(int)
UNNAMED_AXES = ",Positive,Negative\nPositive,48,8\nNegative,3,42\n"
NO_CONVENTION = "actual,predicted,count\nmelanoma,melanoma,41\nmelanoma,nevus,4\nnevus,nevus,50\n"


@pytest.mark.parametrize("name", ["risk_percent", "probability", "risk", "score (%)", "確率(%)"])
def test_a_probability_in_percent_gives_the_figures_of_the_probability(evaluate, name):
    result = evaluate.json(
        evaluate.write(csv_of(actual=ACTUAL, **{name: SCORES * 100})), "--score", name
    )
    plain = evaluate.json(evaluate.write(csv_of(actual=ACTUAL, prob=SCORES)))
    assert (result["threshold"], result["counts"]) == (50, plain["counts"])
    assert result["metrics"]["brier"]["value"] == pytest.approx(brier_score_loss(TRUTH, SCORES))
    assert result["metrics"]["log_loss"]["value"] == pytest.approx(log_loss(TRUTH, SCORES))
    slopes = (each["metrics"]["calibration_slope"]["value"] for each in (result, plain))
    assert next(slopes) == pytest.approx(next(slopes))


@pytest.mark.parametrize(
    ("name", "scale"),
    [
        ("troponin (ng/mL)", 1),
        ("d_dimer_mg_l", 1),
        ("concentration", 1),
        ("troponin", 1),
        ("濃度", 1),
        ("risk_score", 12),
        ("HbA1c (%)", 12),
        ("NT-proBNP", 100),
        ("score", 100),
    ],
)
def test_a_measurement_is_no_probability_and_its_fitted_threshold_is_called_so(
    evaluate, name, scale
):
    file = evaluate.write(csv_of(actual=ACTUAL, **{name: SCORES * scale}))
    options = "--score", name, "--require", "recall>=0.5", "--report", "brief", "-o", "r.md"
    result = evaluate.json(file, *options)
    assert "brier" not in result["metrics"]
    assert result["findings"][0]["id"] == "fitted_here"
    assert "met, at a threshold fitted" in (evaluate.folder / "r.md").read_text(encoding="utf-8")


def test_a_typed_threshold_reaches_a_rival_in_percent_on_its_own_scale(evaluate):
    file = evaluate.write(csv_of(actual=ACTUAL, prob=SCORES, risk=SCORES * 100))
    result = evaluate.json(file, "--score", "prob", "--versus", "risk", "--threshold", "0.3")
    assert result["versus"]["risk"]["threshold"] == 30


@pytest.mark.parametrize(
    ("text", "option", "answer"),
    [
        (UNNAMED_AXES, "--rows", "actual"),
        (NO_CONVENTION, "--positive", "melanoma"),
        ("1,1\n0,0\n1,0\n" * 9 + "1,1\n" * 70, "--actual", "#1"),
    ],
)
def test_a_target_waits_for_the_guess_that_it_depends_on(evaluate, text, option, answer):
    file, target = evaluate.write(text), ("--require", "recall>=0.5")
    evaluate.json(file, "--require", "accuracy>=0.5", "-o", "p.fourfold")
    for source in (
        [file],
        ["p.fourfold"],
        [evaluate.write(text + "\n", "b.csv"), "--like", "p.fourfold"],
    ):
        assert option in evaluate.refusal(*source, *target)
        assert evaluate.json(*source, *target, option, answer)["targets"][-1]["status"] == "met"


@pytest.mark.parametrize("kind", ["brief", "paper", "full"])
@pytest.mark.parametrize(
    ("text", "said", "answer"),
    [
        (UNNAMED_AXES, "Rows were read as the actual classes", ["--rows", "actual"]),
        (NO_CONVENTION, "taken to be “melanoma”", ["--positive", "melanoma"]),
    ],
)
def test_every_kind_of_report_opens_with_what_was_guessed(evaluate, kind, text, said, answer):
    for options in ([], answer):
        evaluate.json(evaluate.write(text), "--report", kind, "-o", "r.md", *options)
        report = (evaluate.folder / "r.md").read_text(encoding="utf-8")
        assert (said in report[:1500]) == (not options)


def keyed_files(evaluate, positions=10):
    lots, places = np.repeat(list("PQRS"), 10), np.arange(40) % positions
    truth, order = ACTUAL[:40], np.random.default_rng(0).permutation(40)
    evaluate.write(csv_of(lot=lots[order], position=places[order], actual=truth[order]), "t.csv")
    return evaluate.write(csv_of(lot=lots, position=places, predicted=truth))


@pytest.mark.parametrize("options", [[], ["--on", "lot,position"]])
def test_two_columns_together_match_the_truth_and_a_rival(evaluate, options):
    file = keyed_files(evaluate)
    assert evaluate.json(file, "--truth", "t.csv", *options)["metrics"]["accuracy"]["value"] == 1
    header, *rows = (evaluate.folder / "t.csv").read_text(encoding="utf-8").splitlines()
    evaluate.write("\n".join([f"{header},pred", *(f"{row},1" for row in rows)]), "main.csv")
    saved = evaluate.json("main.csv", "--versus", file, *options, "-o", "p.fourfold")
    assert saved["versus"]["in"]["metrics"]["accuracy"]["value"] == 1
    assert saved["import"]["joined"][0]["on"] == "lot,position"


def test_rows_are_not_paired_against_a_column_that_disagrees(evaluate):
    file = keyed_files(evaluate, positions=5)
    assert "disagree on “lot”" in evaluate.refusal(file, "--truth", "t.csv")
    evaluate.write(csv_of(id=range(40), lot=list("PQ") * 20, actual=ACTUAL[:40]), "t.csv")
    file = evaluate.write(csv_of(id=range(40), lot=list("PPQQ") * 10, predicted=ACTUAL[:40]))
    assert "disagree on “lot”" in evaluate.refusal(file, "--truth", "t.csv")
    assert evaluate.json(file, "--truth", "t.csv", "--on", "id")["n"] == 40


def test_a_shared_column_that_agrees_or_says_something_else_is_no_obstacle(evaluate):
    sites = list("PQ") * 20
    evaluate.write(csv_of(site=sites, made=["May"] * 40, actual=ACTUAL[:40]), "t.csv")
    file = evaluate.write(csv_of(site=sites, made=["June"] * 40, predicted=ACTUAL[:40]))
    assert evaluate.json(file, "--truth", "t.csv")["metrics"]["accuracy"]["value"] == 1


ROWS = [("actual", "predicted"), *[(1, 1), (1, 0), (0, 0), (0, 1), (0, 0)] * 2]


def with_hidden_rows(name, hidden):
    if name.endswith(".xls"):
        book = xlwt.Workbook()
        sheet = book.add_sheet("a")
        for (row, column), value in np.ndenumerate(np.array(ROWS, object)):
            sheet.write(row, column, value)
        for row in hidden:
            sheet.row(row).hidden = True
    else:
        book = openpyxl.Workbook()
        for row in ROWS:
            book.active.append(row)
        for row in hidden:
            book.active.row_dimensions[row + 1].hidden = True
    book.save(name)
    return name


@pytest.mark.parametrize("name", ["in.xlsx", "in.xls"])
def test_hidden_rows_are_a_question_unless_they_are_empty(evaluate, name):
    assert four_counts(evaluate.json(with_hidden_rows(name, [14, 15]))) == (2, 2, 2, 4)
    assert "--hidden" in evaluate.refusal(with_hidden_rows(name, [2, 7]))
    assert four_counts(evaluate.json(name, "--hidden", "read")) == (2, 2, 2, 4)
    skipped = evaluate.json(name, "--hidden", "skip", "--report", "brief", "-o", "r.md")
    assert four_counts(skipped) == (2, 0, 2, 4)
    assert "hides 2 rows" in (evaluate.folder / "r.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "is_asked"),
    [
        *((name, True) for name in ("record_id", "ID", "検体番号", "specimen", "image")),
        *((name, False) for name in ("line_id", "lot_no", "品番", "index")),
    ],
)
def test_an_id_that_repeats_is_asked_about_under_any_name(evaluate, name, is_asked):
    ids = [f"R{n // 4:03}" for n in range(200)]
    file = evaluate.write(csv_of(**{name: ids}, actual=ACTUAL, score=SCORES))
    assert ("--cluster" in evaluate.run(file)[2]) == is_asked


def test_one_repeat_in_the_middle_of_a_long_file_is_found(evaluate):
    ids = np.arange(6000)
    ids[3000] = 3001
    file = evaluate.write(
        csv_of(id=ids, actual=np.resize(ACTUAL, 6000), score=np.resize(SCORES, 6000))
    )
    assert "6,000 rows have 5,999" in evaluate.refusal(file)


@pytest.mark.parametrize(
    "text",
    [
        ",y_true,y_pred\n0,True,1\n1,True,1\n2,True,0\n3,False,0\n",
        ",actual,predicted\n0,cat,1\n1,cat,1\n2,dog,0\n3,fox,2\n",
        "actual,score\nb,0.1\nb,0.2\nb,0.3\na,0.6\n",
    ],
)
def test_a_last_row_is_no_total_for_one_sum_that_chance_gives(evaluate, text):
    options = ["--map-predicted=1=cat", "--map-predicted=0=dog", "--map-predicted=2=fox"]
    options = options if "fox" in text else ["--score-for", "a"] * ("score" in text)
    assert evaluate.json(evaluate.write(text), *options)["n"] == 4


def test_a_key_that_first_comes_late_in_large_json_lines_is_a_column(evaluate):
    early = json.dumps({"actual": 1, "predicted": 1, "note": "x" * 150}) + "\n"
    late = json.dumps({"actual": 0, "predicted": 1, "meta": {"site": "B"}}) + "\n"
    file = evaluate.write(early * 25_000 + late * 3 + early * 500, "in.jsonl")
    assert evaluate.json(file, "--where", "meta.site=B")["n"] == 3


@pytest.mark.parametrize("padding", range(3))
def test_one_long_line_of_utf_8_is_read_wherever_its_blocks_end(evaluate, padding):
    records = [{"actual": "不良" * 20, "predicted": "良品" * 20}] * 9000
    records += [{"actual": "良品" * 20, "predicted": "良品" * 20}]
    text = " " * padding + json.dumps(records, ensure_ascii=False)
    assert evaluate.json(evaluate.write(gzip.compress(text.encode()), "in.json.gz"))["n"] == 9001


def test_parquet_labels_stored_as_bytes_are_text(evaluate):
    duckdb.sql(
        "COPY (SELECT encode(a) AS actual, encode(a) AS predicted"
        " FROM (VALUES ('陽性'), ('陰性')) t(a)) TO 'in.parquet'"
    )
    assert cells(evaluate.json("in.parquet")) == {("陽性", "陽性"): 1, ("陰性", "陰性"): 1}


@pytest.mark.parametrize(
    ("zone", "month"), [(None, "2026-10"), ("Asia/Tokyo", "2026-11"), ("+09:00", "2026-11")]
)
def test_a_zoned_time_has_the_files_month_on_any_machine(evaluate, zone, month):
    # In an Arrow schema a text has its length before it, and a zero byte after it.
    schema = rf"to_base64('\x0A\x00\x00\x00{zone}\x00'::BLOB)"
    [(encoded,)] = duckdb.sql(f"SELECT {schema}").fetchall()
    notes = f"(KV_METADATA {{'ARROW:schema': '{encoded}'}})" if zone else ""
    duckdb.sql(
        "COPY (SELECT TIMESTAMPTZ '2026-10-31 20:00:00+00' AS time, a AS actual, a AS predicted"
        f" FROM (VALUES (1), (0)) t(a)) TO 'in.parquet' {notes}"
    )
    command = [sys.executable, ROOT / "main.py", "evaluate", "in.parquet", "--by", "time:month"]
    elsewhere = os.environ | {"TZ": "America/Chicago" if zone else "Asia/Tokyo"}
    printed = subprocess.run([*command, "--json"], env=elsewhere, capture_output=True, check=True)
    assert list(json.loads(printed.stdout)["groups"]) == [month]
