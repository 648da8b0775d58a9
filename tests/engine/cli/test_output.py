"""Standard output that is closed, full, or read in another encoding."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

COMMAND = [sys.executable, ROOT / "main.py", "evaluate", "--json"]
COUNTS = ["--tp", "47", "--fn", "3", "--fp", "8", "--tn", "42"]


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen(
        [*COMMAND, *COUNTS], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_full_disk_is_named_in_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, *COUNTS], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "fourfold: The output could not be written: No space left on device.\n"


def test_json_reads_the_same_in_any_code_page(evaluate):
    evaluate.write("実際,予測\n不良,不良\n𠮷,不良\n")
    printed = evaluate.run("in.csv", "--json", "--lang", "ja", "-o", "kept.json")[1]
    assert set(json.loads(printed.encode().decode("cp932"))["labels"]) == {"不良", "𠮷"}
    assert "不良" in Path("kept.json").read_text(encoding="utf-8")
