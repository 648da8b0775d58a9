"""No copy of the user's data outlives the program."""

import os
import signal
import subprocess
import sys

import pytest

from engine.system.locked_folder import LockedFolder
from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux limits and signals")

WRITING = """
import os, sys
from pathlib import Path
from engine.system import scratch
from engine.system.files import replacing
scratch.clear_on_signals()
(scratch.scratch_folder() / "copy.csv").write_text("private")
with replacing(Path(sys.argv[1])) as part:
    part.write_text("half")
    os.kill(os.getpid(), int(sys.argv[2]))
"""
HOLDING = """
import sys
from pathlib import Path
from engine.system.locked_folder import LockedFolder
folder = LockedFolder.create(Path(sys.argv[1]), "run-")
print(flush=True)
input()
"""


def run(folder, *arguments):
    environment = os.environ | {"TMPDIR": str(folder)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True).returncode


@pytest.mark.parametrize("number", [signal.SIGTERM, getattr(signal, "SIGHUP", None)])
def test_a_request_to_end_leaves_nothing(tmp_path, number):
    assert run(tmp_path, "-c", WRITING, tmp_path / "r.csv", int(number)) == -number
    assert list(tmp_path.iterdir()) == []


def test_what_a_kill_left_goes_at_the_next_start(tmp_path):
    (tmp_path / "reports").mkdir()
    run(tmp_path, "-c", WRITING, tmp_path / "reports" / "r.csv", int(signal.SIGKILL))
    assert {".part", ".csv"} <= {path.suffix for path in tmp_path.rglob("*")}
    assert run(tmp_path, "main.py", "evaluate", "--tp", 1, "--fn", 2, "--fp", 3, "--tn", 4) == 0
    assert list(tmp_path.rglob("*")) == [tmp_path / "reports"]


def test_a_folder_is_held_even_when_no_byte_can_be_written(tmp_path):
    command = ["prlimit", "--fsize=0", sys.executable, "-B", "-c", HOLDING, tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as holder:
        assert holder.stdout.readline() == b"\n"
        assert list(LockedFolder.abandoned(tmp_path, "run-")) == []
        holder.kill()
    [left] = LockedFolder.abandoned(tmp_path, "run-")
    assert left.path.parent == tmp_path
    left.remove()
