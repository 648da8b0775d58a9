"""Very many classes in a workbook, and a class whose name no font can draw."""

import subprocess
import sys

import numpy as np
import openpyxl

from tests.engine.export.readers import write
from tests.support import ROOT, csv_of, table


def test_a_workbook_of_over_200_classes_has_every_count_in_its_place_and_no_zeros(tmp_path):
    generator, labels = np.random.default_rng(0), [f"k{n}" for n in range(203)]
    counts = generator.integers(1, 900, (203, 203)) * (generator.random((203, 203)) < 0.02)
    counts[np.diag_indices(203)] = np.arange(1000, 1203)
    book = openpyxl.load_workbook(write(table(counts, labels), tmp_path / "r.xlsx"), data_only=True)
    rows = [row[:204] for sheet in book if sheet.max_column > 203 for row in sheet.values]
    [head] = (place for place, row in enumerate(rows) if list(row[1:]) == labels)
    expected = [
        (name, *(n or None for n in row)) for name, row in zip(labels, counts.tolist(), strict=True)
    ]
    assert rows[head + 1 : head + 204] == expected


def test_a_character_that_no_font_has_is_drawn_without_a_warning(evaluate):
    label = "ab\u0378"  # Unicode has not assigned this code point.
    file = evaluate.write(csv_of(actual=[label, "c", "c"], predicted=[label, label, "c"]))
    command = [sys.executable, ROOT / "main.py", "evaluate", file, "--plot", "matrix", "--json"]
    done = subprocess.run([*command, "-o", "f.png", "-o", "f.svg"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (evaluate.folder / "f.png").read_bytes().startswith(b"\x89PNG")
    assert label in (evaluate.folder / "f.svg").read_text(encoding="utf-8")
