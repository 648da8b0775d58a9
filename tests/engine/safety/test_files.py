"""No output replaces a project's data, and a replaced file keeps who may read it."""

import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

from engine.storage.archive import open_project
from engine.system import files
from engine.system.files import replacing, write_file
from tests.support import ROOT, csv_of

DATA = csv_of(id=range(8), site=list("AB") * 4, actual=[1, 1, 0, 0] * 2, predicted=[1, 0] * 4)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or groups")


@pytest.fixture
def saved(evaluate):
    evaluate.write(csv_of(id=range(8), predicted=[1] * 8), "data/rival.csv")
    file = evaluate.write(DATA, "data/study.csv")
    evaluate.json(file, "--versus", "data/rival.csv", "-o", "p.fourfold")
    return file


@pytest.mark.parametrize(
    "where", ["data/study.csv", "data/rival.csv", "renamed.csv", "moved/study.csv"]
)
@pytest.mark.parametrize("is_changed", [False, True])
def test_no_output_replaces_a_file_that_the_project_came_from(evaluate, saved, where, is_changed):
    target = Path(where)
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        saved.rename(target)
    if is_changed and where != "renamed.csv":
        target.write_text(DATA + "9,A,1,1\n")
    before = target.read_bytes()
    assert "came from" in evaluate.refusal("p.fourfold", "-o", "first.md", "-o", target)
    assert (target.read_bytes(), Path("first.md").exists()) == (before, False)


def test_a_report_that_is_only_named_like_the_data_can_be_written_again(evaluate, saved):
    Path("out").mkdir()
    for _ in range(2):
        evaluate.json("p.fourfold", "-o", "out/study.csv")


def test_a_project_finds_its_columns_wherever_it_was_saved_from(evaluate, saved):
    assert open_project(Path("p.fourfold")).project.dataset.lacks_columns
    assert list(evaluate.json("p.fourfold", "--by", "site")["groups"]) == ["A", "B"]


def test_saving_again_keeps_all_columns_once_that_was_chosen(evaluate, saved):
    evaluate.json("p.fourfold", "--all-columns", "-o", "q.fourfold")
    saved.unlink()
    evaluate.json("q.fourfold", "-o", "r.fourfold")
    evaluate.json(evaluate.write(DATA + "9,A,1,1\n"), "--like", "r.fourfold", "-o", "s.fourfold")
    for dataset in open_project(Path("s.fourfold")).project.datasets:
        assert dataset.columns == ("id", "site", "actual", "predicted")


@posix_only
def test_a_file_is_private_until_it_is_whole_and_then_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    with replacing(tmp_path / "r.csv") as scratch:
        assert stat.S_IMODE(scratch.stat().st_mode) == 0o600
    assert (tmp_path / "r.csv").stat().st_mode == (tmp_path / "usual").stat().st_mode


@posix_only
def test_a_replaced_file_keeps_its_mode_and_its_group(tmp_path):
    group = 4321 if os.geteuid() == 0 else max(os.getgroups())
    (path := tmp_path / "r.csv").write_text("old")
    os.chown(path, -1, group)
    path.chmod(0o660)
    os.utime(path, (0, 0))
    write_file(path, b"new")
    assert (path.stat().st_gid, stat.S_IMODE(path.stat().st_mode)) == (group, 0o660)
    assert path.stat().st_mtime > 0


def test_a_file_is_replaced_where_modes_are_not_supported(tmp_path, monkeypatch):
    def unsupported(*_, **__):
        raise OSError(95, "Operation not supported")

    (tmp_path / "r.csv").write_text("old")
    for owner, name in ((os, "chmod"), (os, "chown"), (shutil, "copystat")):
        monkeypatch.setattr(owner, name, unsupported, raising=False)
    write_file(tmp_path / "r.csv", b"new")
    assert (tmp_path / "r.csv").read_text(encoding="utf-8") == "new"


def test_a_brief_lock_is_waited_out(tmp_path, monkeypatch):
    real, locks = Path.replace, [PermissionError(13, "in use")] * 2

    def locked_at_first(path, target):
        if locks:
            raise locks.pop()
        return real(path, target)

    monkeypatch.setattr(files, "_RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(Path, "replace", locked_at_first)
    write_file(tmp_path / "r.csv", b"new")
    assert (tmp_path / "r.csv").read_text(encoding="utf-8") == "new"


@pytest.mark.parametrize(
    ("name", "status", "unanswered"),
    [
        ("blank-predictions", "missed", {"no": 6, "yes": 30}),
        ("blank-scores", "not_shown", {"0": 0, "1": 0}),
    ],
)
def test_a_version_2_project_no_longer_meets_a_target_by_its_blanks(
    evaluate, name, status, unanswered
):
    path = ROOT / "tests" / "fixtures" / f"version-2-{name}.fourfold"
    for source in (path, "again.fourfold"):
        output = ["-o", "again.fourfold"] * (source == path)
        result = evaluate.json(source, *output, exit=3 * (status == "missed"))
        assert (result["targets"][0]["status"], result["cases"]["unanswered"]) == (
            status,
            unanswered,
        )
