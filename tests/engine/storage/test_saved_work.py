"""Projects reopen whole, and no fault in writing harms the file that was there."""

import json
import os
import random
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pytest

from engine.data.slices import Field
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import ReportOptions
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.stats.thresholds.search import Aim, Goal
from engine.storage import archive
from engine.storage.archive import open_project, save_project
from engine.storage.description import FORMAT_VERSION
from engine.storage.saved_work import SavedWork
from engine.studies.cases.rows import rows_behind
from engine.studies.groups.grouping import group_by
from engine.studies.groups.study import Groups
from engine.system.files import write_file
from engine.system.progress import Progress
from engine.text.errors import InputError
from tests.support import (
    ROOT,
    SITE,
    TRICKY,
    as_json,
    calibrated,
    four_counts,
    scored,
    study,
    table,
    typed,
)

FIXTURE = ROOT / "tests" / "fixtures" / "version-1.fourfold"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux limits and signals")


def rich():
    generator = np.random.default_rng(0)
    truth, scores = calibrated(generator, 300)
    project = scored(truth, scores, generator.integers(1, 4, 300), [scores**2], np.arange(300) % 3)
    project = replace(
        project, error_costs=ErrorCosts(0.5, 2, 9), report=ReportOptions("題", "a", "b\nc")
    )
    return edits.find_best(edits.pin_matrix(project, TRICKY[0]), Goal(Aim.MIN_RECALL, 0.8, True))


@pytest.mark.parametrize(
    "make",
    [
        lambda: typed(10**15, 3, 8, 42, TRICKY[:2]),
        lambda: edits.set_positive(table(np.arange(25).reshape(5, 5), TRICKY), 3),
        rich,
        lambda: edits.set_count(rich(), 0, 1, 77),
        lambda: edits.narrow_to_group(edits.flip_scores(edits.swap_positive(rich())), SITE, "g1"),
        lambda: edits.set_threshold(rich(), np.inf),
    ],
)
def test_a_project_gives_the_same_results_when_reopened(tmp_path, make):
    project = make()
    save_project(SavedWork(project), tmp_path / "p.fourfold")
    reopened = open_project(tmp_path / "p.fourfold").project
    assert as_json(reopened) == as_json(project)
    for setting in ("report", "error_costs", "rules", "classes", "is_what_if"):
        assert getattr(reopened, setting) == getattr(project, setting)


def test_a_project_of_format_1_still_opens_whole():
    """The fixture was saved from the window and must never be replaced."""
    saved = open_project(FIXTURE)
    project, evaluation = saved.project, Evaluation(saved.project)
    assert (project.classes.names, evaluation.positive_label) == (("不良", "合格品"), "不良")
    assert (evaluation.threshold, evaluation.goal) == (0.3, Goal(Aim.MIN_RECALL, 0.9))
    assert evaluation.counts == (4, 0, 3, 3)
    assert evaluation.score_estimates["roc_auc"].value == pytest.approx(20 / 24)
    assert [(pin.name, pin.subject.counts.tolist()) for pin in project.pins] == [
        ("最初", [[3, 1], [2, 4]])
    ]
    assert (project.error_costs, project.settings(Use).prevalence) == (ErrorCosts(3, 1, 20), 0.02)
    assert (project.report.title, project.report.notes) == ("受入検査", "一行目\n二行目")
    assert [group.name for group in study(project, Groups).groups] == ["A", "B"]
    assert [model.name for model in project.dataset.cases.models] == ["スコア", "旧"]
    assert (evaluation.record.file_name, evaluation.record.rows_left_out) == ("検査.csv", 1)
    assert project.dataset.columns == ("ID", "ライン", "実際", "スコア", "旧")


def test_a_project_of_format_2_still_opens_whole():
    """The fixture was saved from the window and must never be replaced."""
    project = open_project(FIXTURE.with_name("version-2.fourfold")).project
    assert [dataset.name for dataset in project.datasets] == ["10月", "11月"]
    assert (project.is_what_if, Evaluation(project).counts) == (True, (7, 1, 1, 1))
    result = as_json(edits.back_to_measured(project))
    assert (result["positive"], result["where"], result["threshold"]) == ("欠陥", ["ライン=A"], 0.3)
    assert four_counts(result) == (1, 1, 1, 1)
    assert result["best"]["chosen_on"] == {"dataset": "10月", "where": [], "in_view": False}
    assert (result["versus"]["旧"]["threshold"], list(result["pins"])) == (0.1, ["最初"])
    assert [(t["metric"], t["limit"]) for t in result["targets"]] == [("fnr", 0.01)]
    assert (list(result["groups"]), project.axis_names) == (["A", "B"], ("目視", "AI"))
    assert (project.report.notes, project.report.field_of_work) == ("一行目\n二行目", "inspection")


def test_a_grey_zone_and_a_vocabulary_of_format_2_become_a_fit_and_a_field():
    project = open_project(FIXTURE.with_name("version-2-grey-zone.fourfold")).project
    result = as_json(project)
    assert result["undecided"]["grey"] == {
        "low": 0.99,
        "high": 0.99,
        "positive": "above",
        "floors": {"recall": 0.9, "specificity": 0.9, "assured": False},
        "chosen_on": {"dataset": "zone", "where": ["split=val"]},
    }
    assert (four_counts(result), result["tuning"]["shared_cases"]) == ((22, 5, 1, 32), 30)
    assert project.report.field_of_work == "diagnostic"


def test_a_project_of_format_3_still_opens_whole():
    """The fixture must never be replaced. Its log had grown by 20 cases since the fit."""
    result = as_json(open_project(FIXTURE.with_name("version-3.fourfold")).project)
    assert (result["cases"]["in_file"], result["tuning"]["shared_cases"]) == (81, 60)
    assert (result["cases"]["unanswered"], result["cases"]["left_out_without_class"]) == (
        {"melanoma": 2, "nevus": 0},
        1,
    )
    assert "brier" in result["metrics"]
    assert (list(result["import"]["guesses"]), result["import"]["missing_models"]) == (
        ["positive"],
        ["old"],
    )


def test_a_fit_on_a_group_survives_grouping_by_another_column(evaluate):
    rows = [f"{'AB'[i % 2]},{i % 3},{i % 5 < 2:d},{i * 37 % 100 / 100}" for i in range(60)]
    file = evaluate.write("\n".join(["site,month,actual,score", *rows]))
    evaluate.json(file, "--where", "site=A", "--best", "f1", "--all-columns", "-o", "p.fourfold")
    project = group_by(
        edits.set_filter(open_project(Path("p.fourfold")).project, ()), Field("month")
    )
    save_project(SavedWork(project), Path("p.fourfold"))
    assert evaluate.json("p.fourfold") == as_json(project)


def test_a_column_whose_only_copy_is_in_the_project_stays_there(evaluate):
    file = evaluate.write("id,site,actual,score\n1,A,1,0.9\n2,B,0,0.2\n3,A,0,0.7\n")
    evaluate.json(file, "--by", "site", "-o", "p.fourfold")
    path = Path("p.fourfold")
    save_project(SavedWork(group_by(open_project(path).project, None)), path)
    assert open_project(path).project.dataset.columns == ("site",)


def test_what_would_not_open_again_never_replaces_a_project(tmp_path):
    path, project = tmp_path / "p.fourfold", rich()
    save_project(SavedWork(project), path)
    good = path.read_bytes()
    with pytest.raises(InputError, match="would not have opened again"):
        save_project(SavedWork(replace(project, sample="no such sample")), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [good]


def test_rows_keep_their_line_numbers_in_a_project(evaluate):
    file = evaluate.write("March\n\nactual,score\n1,0.9\n,0.5\n0,0.2\n0,0.7\n")
    evaluate.json(file, "-o", "p.fourfold")
    evaluation = Evaluation(open_project(Path("p.fourfold")).project)
    [row] = rows_behind(evaluation, "mistakes", Progress()).page(0, 9)
    assert (row[0], row[-2:]) == ("7", ["0", "0.7"])
    evaluate.json("p.fourfold", "--sections", "rows", "-o", "r.md")
    assert "| 7 | 0 | 1 | false alarm | 0.7 |" in Path("r.md").read_text(encoding="utf-8")


def test_a_project_holds_only_the_columns_in_use_and_needs_no_source(evaluate):
    file = evaluate.write("name,actual,score\nSato,1,0.9\nIto,0,0.2\nKato,0,0.7\n")
    before = evaluate.json(file, "-o", "p.fourfold")
    file.unlink()
    assert evaluate.json("p.fourfold") == before
    with zipfile.ZipFile("p.fourfold") as packed:
        assert sorted(packed.namelist()) == ["cases0.parquet", "project.json"]
        rows = duckdb.read_parquet(packed.extract("cases0.parquet")).fetchall()
    assert [sorted(row) for row in rows] == [[0.9, 1], [0, 0.2], [0, 0.7]]


def altered(path, change):
    with zipfile.ZipFile(FIXTURE) as old, zipfile.ZipFile(path, "w") as new:
        data = json.loads(old.read("project.json"))
        change(data)
        for name in old.namelist():
            new.writestr(name, json.dumps(data) if name == "project.json" else old.read(name))
    return path


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda data: data.update(version=FORMAT_VERSION + 1), "newer Fourfold"),
        (lambda data: data.update(positive=7), "damaged"),
        (lambda data: data.update(typed=[[1, -2], [3, 4]]), "damaged"),
        (lambda data: data.update(group="nowhere"), "damaged"),
        (lambda data: data.pop("classes"), "damaged"),
    ],
)
def test_a_newer_or_damaged_project_is_refused_with_the_reason(tmp_path, change, reason):
    with pytest.raises(InputError, match=reason):
        open_project(altered(tmp_path / "p.fourfold", change))


def test_a_project_with_a_changed_byte_is_refused_or_unharmed(tmp_path):
    whole, expected, generator = (
        FIXTURE.read_bytes(),
        as_json(open_project(FIXTURE).project),
        random.Random(0),
    )
    for _ in range(40):
        content = bytearray(whole)
        content[generator.randrange(len(whole))] ^= 0x55
        (tmp_path / "p").write_bytes(content)
        try:
            project = open_project(tmp_path / "p").project
        except InputError:
            continue
        assert as_json(project) == expected


def test_an_oversized_project_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        open_project(FIXTURE)


@linux_only
@pytest.mark.parametrize("name", ["old.pdf", "old.fourfold"])
def test_a_full_disk_leaves_the_old_file_whole(tmp_path, name):
    (tmp_path / name).write_text("old")
    command = ["prlimit", "--fsize=300", sys.executable, ROOT / "main.py", "evaluate"]
    command += ["--tp", "1", "--fn", "2", "--fp", "3", "--tn", "4", "-o", name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, "The disk is full" in result.stderr) == (2, True)
    assert [(file.name, file.read_text(encoding="utf-8")) for file in tmp_path.iterdir()] == [
        (name, "old")
    ]


@pytest.mark.parametrize("step", ["touch", "replace"], ids=["read-only folder", "locked by Excel"])
def test_a_refused_write_leaves_the_old_file_whole(tmp_path, monkeypatch, step):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    (tmp_path / "r.xlsx").write_text("old")
    monkeypatch.setattr(Path, step, refuse)
    with pytest.raises(InputError, match=r"such as Excel, .* read-only"):
        write_file(tmp_path / "r.xlsx", b"new")
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["old"]


@linux_only
def test_a_kill_in_mid_write_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "r.csv").write_text("old")
    script = (
        "import os, sys; from pathlib import Path; from engine.system.files import replacing\n"
        "with replacing(Path(sys.argv[1])) as scratch:\n"
        "    scratch.write_text('half'); os.kill(os.getpid(), 9)"
    )
    result = subprocess.run([sys.executable, "-c", script, tmp_path / "r.csv"], cwd=ROOT)
    assert result.returncode == -signal.SIGKILL
    assert (tmp_path / "r.csv").read_text(encoding="utf-8") == "old"


def test_an_export_never_overwrites_its_input(evaluate):
    file = evaluate.write("actual,predicted\n1,1\n0,0\n")
    os.link(file, "twin.csv")
    for name in (file, "twin.csv"):
        assert "came from" in evaluate.refusal(file, "-o", name)
    assert file.read_text(encoding="utf-8") == "actual,predicted\n1,1\n0,0\n"
