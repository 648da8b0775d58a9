"""Tables behind rounded figures, against a plain search of every table in fractions."""

import json
import math
import random
from fractions import Fraction
from pathlib import Path

import pytest

from engine.cli.reconstruct import reconstruct as run
from engine.stats.planning.reconstruction import reconstruct
from engine.stats.planning.rounded_figures import Printed
from engine.storage.archive import save_project
from engine.storage.saved_work import SavedWork
from engine.system.progress import Progress
from tests.support import typed

PAPER = {"recall": "0.94", "specificity": "0.84", "accuracy": "0.89"}


def shares(tp, fn, fp, tn):
    n = tp + fn + fp + tn
    quotients = {
        "recall": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "accuracy": (tp + tn, n),
        "precision": (tp, tp + fp),
        "npv": (tn, tn + fn),
        "f1": (2 * tp, 2 * tp + fn + fp),
        "prevalence": (tp + fn, n),
    }
    return {name: Fraction(*pair) for name, pair in quotients.items() if pair[1]}


def others(tp, fn, fp, tn):
    margins = (tp + fn) * (fp + tn) * (tp + fp) * (fn + tn)
    quotients = {
        "lr_pos": (tp * (fp + tn), fp * (tp + fn)),
        "lr_neg": (fn * (fp + tn), tn * (tp + fn)),
        "mcc": (tp * tn - fp * fn, math.sqrt(margins)),
    }
    return {name: a / b if b else math.inf for name, (a, b) in quotients.items() if a or b}


def fits(values, texts, is_truncated):
    for name, text in texts.items():
        unit = Fraction(1, 10 ** len(text.partition(".")[2]))
        gap = values.get(name, 9) - Fraction(text)
        if not (0 <= gap < unit if is_truncated else abs(gap) <= unit / 2):
            return False
    return True


@pytest.mark.parametrize("n", [1, 8, 16])
def test_it_finds_what_trying_every_table_finds(n):
    generator, sizes, outcomes = random.Random(n), range(n + 1), set()
    tables = [
        (a, b, c, n - a - b - c) for a in sizes for b in sizes for c in sizes if a + b + c <= n
    ]
    values = {table: shares(*table) for table in tables}
    for _ in range(60):
        own, digits = values[generator.choice(tables)], generator.randint(1, 3)
        names = generator.sample(sorted(own), generator.randint(1, 4))
        slip = generator.choice([0, 0, -0.49 / 10**digits, 0.03])
        texts = {name: f"{min(max(float(own[name]) + slip, 0), 1):.{digits}f}" for name in names}
        rounded, cut = ([t for t in tables if fits(values[t], texts, way)] for way in (False, True))
        found = reconstruct(Printed.of(n, texts), Progress())
        expected = rounded or cut
        assert (list(found.tables), found.count) == (expected, len(expected)), texts
        assert found.is_truncated == bool(cut and not rounded)
        each = [values[table] | others(*table) for table in expected]
        assert found.ranges.keys() == {name for known in each for name in known}
        for name, ends in found.ranges.items():
            seen = [float(known[name]) for known in each if name in known]
            assert ends == pytest.approx((min(seen), max(seen))), (name, texts)
        for name in texts if not expected and len(texts) > 1 else ():
            rest = {other: text for other, text in texts.items() if other != name}
            assert (name in found.suspects) == any(fits(v, rest, False) for v in values.values())
        outcomes.add((bool(rounded), bool(expected)))
    assert n == 1 or len(outcomes) == 3


def test_a_million_cases_are_found_again_from_ten_decimals():
    table = 81_234, 9_877, 45_011, 863_878
    texts = {name: f"{float(value):.10f}" for name, value in shares(*table).items()}
    assert reconstruct(Printed.of(10**6, texts), Progress()).tables == (table,)


def test_a_long_list_is_capped_and_counted_whole():
    found = reconstruct(Printed.of(600, {"accuracy": "0.900"}), Progress())
    assert (found.count, len(found.tables)) == (541 * 61, 1000)
    assert (found.tables[0], found.tables[-1]) == ((0, 0, 60, 540), (16, 23, 37, 524))


@pytest.mark.parametrize(
    "written", [("94%", "84 %", "８９％"), ("94", "84", "89"), (".94", "0,84", "89%")]
)
def test_figures_are_read_as_people_write_them(written):
    figures = Printed.of(100, dict(zip(PAPER, written, strict=True))).figures()
    assert figures == Printed.of(100, PAPER).figures()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--n 100", "at least one"),
        ("--n 0 --f1 0.5", "from 1 to 1,000,000"),
        ("--n 100 --ppv 120%", "not a share"),
        ("--n 100 --sensitivity 94 --prevalence 0.8", "share or a percentage"),
        ("--n 100 --npv 0.12345678901", "more than 10 decimals"),
        ("--n 100000 --accuracy 0.9", "Add another figure"),
    ],
)
def test_the_command_refuses_what_it_cannot_answer(capsys, arguments, problem):
    assert run(arguments.split()) == 2
    assert problem in capsys.readouterr().err


def test_the_command_counts_the_tables_or_says_that_none_fits(capsys):
    start = ["--n", "100", "--recall", "0.94", "--specificity", "0.84", "--accuracy"]
    run([*start, "0.89", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["count"], result["matrices"][0]) == (3, {"tp": 46, "fn": 3, "fp": 8, "tn": 43})
    run([*start, "0.97"])
    assert "cannot come from one table of 100 cases" in capsys.readouterr().out


@pytest.mark.parametrize(("counts", "is_one"), [((47, 3, 8, 42), True), ((48, 2, 8, 42), False)])
def test_a_project_keeps_the_check_and_says_when_its_counts_are_one_of_several(
    evaluate, counts, is_one
):
    save_project(
        SavedWork(typed(*counts).with_settings(Printed.of(100, PAPER))), Path("p.fourfold")
    )
    result = evaluate.json("p.fourfold", "-o", "r.md")
    assert result["reconstruction"]["count"] == 3
    assert ("one_of_several_tables" in [each["id"] for each in result["findings"]]) == is_one
    assert "3 tables of 100 cases fit" in Path("r.md").read_text(encoding="utf-8")
