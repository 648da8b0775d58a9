import json
import os
import uuid

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"

from engine.cli.evaluate import evaluate as run_evaluate


class Command:
    """`fourfold evaluate`, run in this process from an empty folder."""

    def __init__(self, capture, folder):
        self.capture, self.folder, self.command = capture, folder, run_evaluate

    def write(self, content, name="in.csv", encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    def run(self, *arguments):
        status = self.command([str(argument) for argument in arguments])
        out, error = self.capture.readouterr()
        return status, out.decode(), error.decode()

    def json(self, *arguments, exit=0):
        status, out, error = self.run(*arguments, "--json")
        assert (status, error) == (exit, "")
        return json.loads(out, parse_constant=pytest.fail)

    def refusal(self, *arguments):
        status, out, error = self.run(*arguments, "--json")
        assert (status, out) == (2, "")
        assert error.count("\n") == 1
        return error


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test finds a file by what another test, or the user, has saved."""
    folder = tmp_path_factory.getbasetemp() / "settings" / uuid.uuid4().hex
    for name in ("XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(folder))


@pytest.fixture
def evaluate(capsysbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command(capsysbinary, tmp_path)
