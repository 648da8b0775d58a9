"""Filters and groups, against counts made in plain Python."""

from collections import Counter
from datetime import datetime, timedelta

import pytest

from tests.support import csv_of, four_counts

SIZE = 120
START = datetime(2026, 12, 20, 5)
ROWS = [
    {
        "when": START + timedelta(hours=7 * i),
        "line": str(1 + i % 3),
        "shift": ["day", "night", ""][i % 7 % 3],
        "size": "" if i % 10 == 0 else 40 + i * 7 % 31,
        "actual": int(i % 4 == 0),
        "predicted": int(i % 4 == 0) ^ int(i % 9 < 2),
    }
    for i in range(SIZE)
]


def written(date_format="%Y-%m-%d %H:%M"):
    columns = {name: [row[name] for row in ROWS] for name in ROWS[0]}
    return csv_of(**columns | {"when": [when.strftime(date_format) for when in columns["when"]]})


def counted(keep):
    cells = Counter((row["actual"], row["predicted"]) for row in ROWS if keep(row))
    return cells[1, 1], cells[1, 0], cells[0, 1], cells[0, 0]


@pytest.mark.parametrize(
    ("conditions", "keep"),
    [
        (["line=2"], lambda row: row["line"] == "2"),
        (["line=1,3", "shift!=night"], lambda row: row["line"] != "2" and row["shift"] != "night"),
        (["size>=55"], lambda row: row["size"] != "" and row["size"] >= 55),
        (["size>50", "size<60"], lambda row: row["size"] != "" and 50 < row["size"] < 60),
        (["when<=2026-12-31"], lambda row: row["when"].year == 2026),
        (["when>2026-12-31"], lambda row: row["when"].year == 2027),
        (["when=2026-12-31"], lambda row: row["when"].strftime("%m%d") == "1231"),
        (["when:month=2027-01"], lambda row: row["when"].year == 2027),
        (["when:week=2026-W53"], lambda row: row["when"].isocalendar()[:2] == (2026, 53)),
        (["when:hour>=22"], lambda row: row["when"].hour >= 22),
    ],
)
def test_a_filter_keeps_the_cases_that_it_names(evaluate, conditions, keep):
    options = [word for condition in conditions for word in ("--where", condition)]
    assert four_counts(evaluate.json(evaluate.write(written()), *options)) == counted(keep)


@pytest.mark.parametrize(
    "date_format", ["%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M:%S", "%Y年%m月%d日 %H:%M"]
)
@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("day", lambda when: when.strftime("%Y-%m-%d")),
        ("week", lambda when: when.strftime("%G-W%V")),
        ("month", lambda when: when.strftime("%Y-%m")),
        ("hour", lambda when: str(when.hour)),
    ],
)
def test_a_date_is_grouped_by_its_parts(evaluate, date_format, part, name):
    groups = evaluate.json(evaluate.write(written(date_format)), "--by", f"when:{part}")["groups"]
    assert {group: found["n"] for group, found in groups.items()} == Counter(
        name(row["when"]) for row in ROWS
    )


def test_groups_are_made_within_the_filter(evaluate):
    result = evaluate.json(evaluate.write(written()), "--where", "shift=day", "--by", "line")
    assert four_counts(result["groups"]["2"]) == counted(
        lambda row: (row["line"], row["shift"]) == ("2", "day")
    )


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("line", "not a condition"),
        ("lane=2", "lane"),
        ("line=7", "no case with “7” in “line”"),
        ("shift>3", "does not hold numbers"),
        ("size>big", "not a number or a date"),
        ("size>900", "no case with “size>900”"),
        ("line:month=2026-12", "does not hold dates"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(evaluate, condition, cause):
    assert cause in evaluate.refusal(evaluate.write(written()), "--where", condition)


def test_dates_that_could_be_read_two_ways_are_not_guessed(evaluate):
    text = "when,actual,predicted\n01/02/2026,1,1\n03/04/2026,0,0\n"
    assert "year first" in evaluate.refusal(evaluate.write(text), "--by", "when:month")
