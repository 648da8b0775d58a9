"""The manual's links lead somewhere, its buttons exist, and its commands run."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pytest

from gui.dialogs.help import HELP_PAGES
from tests.support import ROOT, calibrated, csv_of
from tools.translations import read_catalogue

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_page_and_its_heading():
    broken = []
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


def test_every_button_in_the_help_is_in_the_window():
    known = {str(message.id).removesuffix("…") for message in read_catalogue()}
    known |= {"+ Class", "All cut-offs", "95% interval"}  # These are put together from parts.
    texts = (read(ROOT / "docs" / name) for name in HELP_PAGES)
    named = {
        name.removesuffix("…") for text in texts for name in re.findall(r"\*\*(.+?)\*\*", text)
    }
    assert len(named) > 50 and named - known == set()


@pytest.fixture
def examples(tmp_path):
    generator, ids = np.random.default_rng(0), [f"P{n}" for n in range(900)]
    for month in ("october", "november"):
        truth, scores = calibrated(generator, 900, separation=3)
        actual, line = truth.astype(int), generator.choice(list("ABC"), 900)
        (tmp_path / f"{month}.csv").write_text(csv_of(actual=actual, score=scores, line=line))
    old = np.where(generator.random(900) < 0.8, actual, 1 - actual)
    files = {
        "predictions": {"id": ids, "score": scores},
        "labels": {"id": ids, "actual": actual},
        "runs": {"actual": actual, "new": actual, "old": old},
        "study": {"actual": actual, "crp": 90 * scores, "albumin": 5 - old - generator.random(900)},
    }
    for name, columns in files.items():
        (tmp_path / f"{name}.csv").write_text(csv_of(**columns))
    return tmp_path


def test_every_command_that_is_shown_runs(examples):
    shown = r"^(?:fourfold|python dev\.py run) (\w.*?)(?: +#.*)?$"
    commands = [line for page in PAGES for line in re.findall(shown, read(page), re.MULTILINE)]
    assert len(commands) > 15
    for command in commands:
        whole = [sys.executable, ROOT / "main.py", *shlex.split(command)]
        done = subprocess.run(whole, cwd=examples, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b""), command
