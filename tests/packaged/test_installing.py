"""`pip install` gives a working `fourfold` outside the checkout."""

import json
import subprocess
import sys
import venv

import pytest

from benchmarks.screen import virtual_screen
from engine.present.palette import LIGHT
from tests.support import ROOT

pytestmark = pytest.mark.packaged


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder / "bin"


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_fourfold_works(programs, tmp_path, source):
    pip = programs / "pip"
    subprocess.run([pip, "uninstall", "-q", "-y", "fourfold"], check=True)
    pins = ROOT / "requirements" / "app.txt"
    subprocess.run([pip, "install", "-q", "--no-compile", "-c", pins, source(tmp_path)], check=True)
    assert not [*programs.parent.glob("lib/*/site-packages/engine")]
    counts = ["--tp", "47", "--fn", "3", "--fp", "8", "--tn", "42", "--lang", "ja", "--json"]
    printed = subprocess.check_output(
        [programs / "fourfold", "evaluate", *counts, "-o", "r.pdf"], cwd=tmp_path
    )
    assert json.loads(printed)["metrics"]["recall"]["value"] == 0.94
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    with virtual_screen(tmp_path) as screen:
        environment = {"DISPLAY": screen.display, "HOME": tmp_path}
        with subprocess.Popen([programs / "fourfold"], cwd=tmp_path, env=environment) as window:
            try:
                screen.wait_for(LIGHT.mark, "plot")
            finally:
                window.kill()
