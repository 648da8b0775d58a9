import subprocess
import sys

import pytest

from tests.support import ROOT

COUNTS = ["--tp", "４７", "--fn", "3", "--fp", "8", "--tn", "1,008"]


def test_four_counts_as_json(evaluate):
    result = evaluate.json(*COUNTS)
    assert (result["matrix"], result["n"], result["threshold"]) == (
        [[47, 3], [8, 1008]],
        1066,
        None,
    )
    recall = result["metrics"]["recall"]
    assert (recall["value"], recall["method"]) == (0.94, "wilson")
    assert (recall["low"], recall["high"]) == pytest.approx((0.8378, 0.9794), abs=1e-4)


def test_undefined_and_infinite_values_are_strict_json(evaluate):
    nothing = evaluate.json("--tp", 0, "--fn", 5, "--fp", 0, "--tn", 5)["metrics"]["precision"]
    assert (nothing["value"], nothing["undefined"]) == (None, "Nothing was predicted positive.")
    assert (
        evaluate.json("--tp", 5, "--fn", 1, "--fp", 0, "--tn", 5)["metrics"]["lr_pos"]["value"]
        == "inf"
    )


def test_the_readable_table_follows_the_language(evaluate):
    lines = evaluate.run(*COUNTS, "--lang", "ja")[1].splitlines()
    assert ["再現率", "0.940", "0.838–0.979"] in [line.split()[:3] for line in lines]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (COUNTS[:6], "all four counts"),
        ([*COUNTS, "--beta", "0"], "β must lie"),
        ([*COUNTS, "--best", "f1"], "needs scores"),
        ([*COUNTS, "-o", "report.exe"], "must end in"),
        ([*COUNTS, "--nonsense"], "--help"),
        (["absent.csv"], "not found"),
        (["."], "no data file in"),
    ],
)
def test_unusable_input_gets_one_line_that_names_the_cause(evaluate, arguments, cause):
    assert cause in evaluate.refusal(*arguments)


def test_every_format_is_written_without_qt_or_a_display(tmp_path):
    names = [
        f"r.{ending}"
        for ending in ["pdf", "html", "xlsx", "docx", "md", "csv", "json", "png", "svg", "fourfold"]
    ]
    outputs = [part for name in names for part in ("-o", name)]
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", "evaluate", *COUNTS, *outputs]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stderr
    assert b"PySide6" not in imports and b"pyplot" not in imports
    assert sorted(file.name for file in tmp_path.iterdir() if file.stat().st_size) == sorted(names)


def test_a_flip_is_stated_with_the_rule(evaluate):
    file = evaluate.write("actual,score\n1,0.1\n0,0.8\n0,0.7\n")
    assert "The scores are flipped." in evaluate.run(file, "--flip")[1].splitlines()[0]


def test_an_average_that_counts_a_class_as_0_says_so(evaluate):
    file = evaluate.write("actual,a,b,c\na,30,5,0\nb,5,30,0\nc,20,20,0\n")
    metrics = evaluate.json(file)["metrics"]
    assert "note" not in metrics["macro_recall"]
    assert "counted here as 0" in metrics["macro_precision"]["note"]
