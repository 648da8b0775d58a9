"""No report names a person, or any value from a column that the user has not used."""

import json

import numpy as np
import pytest

from tests.support import csv_of

FAMILIES = ["Okafor", "Lindqvist", "Moreau", "Tanaka", "Novak", "Haddad", "Silva", "Brandt"]
PEOPLE = {
    "name": FAMILIES,
    "氏名": [f"山田{each}" for each in "一二三四五六七八"],
    "担当者": [f"佐藤{each}" for each in "一二三四五六七八"],
    "operator_id": [f"OP-73{n}" for n in range(8)],
    "customer": FAMILIES,
    "x": [f"{given} {family}" for given, family in zip(FAMILIES[::-1], FAMILIES, strict=True)],
    "contact": [f"{each}@example.org" for each in FAMILIES],
    "chart": [str(48150001 + 7919 * n) for n in range(8)],
}


def planted(column, values, seed=0, size=800):
    """The first value's cases are wrong far more often than the others."""
    generator = np.random.default_rng(seed)
    who, actual = generator.integers(0, len(values), size), generator.integers(0, 2, size)
    is_wrong = generator.random(size) < np.where(who == 0, 0.6, 0.05)
    columns = {column: np.array(values)[who], "shift": generator.choice(["early", "late"], size)}
    return csv_of(**columns, actual=actual, predicted=actual ^ is_wrong)


def everything_written(evaluate, *options):
    texts = []
    for kind in ("brief", "paper", "full"):
        result = evaluate.json(*options, "--cluster", "", "--report", kind, "-o", "r.md")
        texts += [(evaluate.folder / "r.md").read_text(encoding="utf-8")]
    return " ".join([*texts, json.dumps(result, ensure_ascii=False)])


@pytest.mark.parametrize(("seed", "column"), list(enumerate(PEOPLE)))
def test_no_planted_name_or_id_reaches_a_report_even_with_a_search(evaluate, seed, column):
    file = evaluate.write(planted(column, PEOPLE[column], seed))
    written = everything_written(evaluate, file) + everything_written(evaluate, file, "--slices")
    assert not [value for value in PEOPLE[column] if value in written]
    assert evaluate.json(file, "--cluster", "", "--slices")["slices_searched"] == ["shift"]


@pytest.mark.parametrize("column", ["product_name", "line_id", "品番", "town"])
def test_a_value_of_another_column_is_reported_only_when_the_search_is_asked_for(evaluate, column):
    file = evaluate.write(planted(column, [f"Zq{letter}" for letter in "abcdef"]))
    assert "Zqa" not in everything_written(evaluate, file)
    assert "Zqa" in everything_written(evaluate, file, "--slices")


@pytest.mark.parametrize("count", [1, 200], ids=["shuffled", "sampled"])
def test_a_slices_p_is_the_same_in_any_order_of_rows_and_on_reopening(evaluate, count):
    generator, size = np.random.default_rng(3), 600
    columns = {name: generator.choice(list("pqrs"), size) for name in ("site", "shift", "tool")}
    actual = generator.integers(0, 2, size)
    is_wrong = generator.random(size) < np.where(columns["site"] == "p", 0.26, 0.13)
    if count > 1:
        columns["site"] = generator.permutation(columns["site"])
    text = csv_of(**columns, actual=actual, predicted=actual ^ is_wrong, count=[count] * size)
    header, *rows = text.splitlines(keepends=True)
    options = "--count", "count", "--slices"
    first = evaluate.json(evaluate.write(text), *options, "-o", "p.fourfold")["slices"]
    assert count > 1 or 0.001 < first[0]["p"] < 0.04
    evaluate.write(header + "".join(generator.permutation(rows)))
    assert evaluate.json("in.csv", *options)["slices"] == first != []
    assert evaluate.json("p.fourfold")["slices"] == first


def test_a_project_without_its_other_columns_is_not_searched(evaluate):
    file = evaluate.write(planted("town", list("abcd")))
    evaluate.json(file, "--by", "town", "-o", "p.fourfold")
    file.unlink()
    assert "needs the data file" in evaluate.refusal("p.fourfold", "--slices")
