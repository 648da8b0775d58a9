"""Filters and groups, against counts made in plain Python."""

import re
from collections import Counter
from datetime import datetime, timedelta

import pytest

from engine.data.conditions import parse_cuts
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


def spelt(when, date_format):
    """Code by code: on an English Windows, strftime cannot pass 年 through."""
    return re.sub("%.", lambda code: when.strftime(code[0]), date_format)


def written(date_format="%Y-%m-%d %H:%M"):
    columns = {name: [row[name] for row in ROWS] for name in ROWS[0]}
    return csv_of(**columns | {"when": [spelt(when, date_format) for when in columns["when"]]})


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
        (["when<=2026年12月"], lambda row: row["when"].year == 2026),
        (["when>2026-12-31"], lambda row: row["when"].year == 2027),
        (["when=2026-12-31"], lambda row: row["when"].strftime("%m%d") == "1231"),
        (["when:month=2027-01"], lambda row: row["when"].year == 2027),
        (["when:week=2026-W53"], lambda row: row["when"].isocalendar()[:2] == (2026, 53)),
        (["when:hour>=22"], lambda row: row["when"].hour >= 22),
        (["when:hour>=20", "when:hour<8"], lambda row: not 8 <= row["when"].hour < 20),
        (["when:hour=20-8"], lambda row: not 8 <= row["when"].hour < 20),
        (["when:hour=20-32"], lambda row: not 8 <= row["when"].hour < 20),
        (["when:hour=8時〜20時"], lambda row: 8 <= row["when"].hour < 20),
        (["when>=20:30", "when<8:00"], lambda row: not 8 <= row["when"].hour <= 20),
        (
            ["when:weekday>=Sat", "when:weekday<=Mon"],
            lambda row: row["when"].weekday() in (5, 6, 0),
        ),
        (["when>=5 Jan 2027"], lambda row: row["when"] >= datetime(2027, 1, 5)),
        (["size:cuts:60,50=50≤x<60"], lambda row: row["size"] != "" and 50 <= row["size"] < 60),
    ],
)
def test_a_filter_keeps_the_cases_that_it_names(evaluate, conditions, keep):
    options = [word for condition in conditions for word in ("--where", condition)]
    assert four_counts(evaluate.json(evaluate.write(written()), *options)) == counted(keep)


@pytest.mark.parametrize(
    "date_format", ["%Y-%m-%dT%H:%M:%S.%f+09:00", "%Y年%m月%d日 %H:%M", "%m/%d/%Y %I:%M %p"]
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


def test_limits_the_wrong_way_round_wrap_only_on_a_clock(evaluate):
    file = evaluate.write(
        csv_of(hour=[3, 12, 22] * 4, kg=[3, 12, 52.5] * 4, actual="101" * 4, predicted="100" * 4)
    )
    result = evaluate.json(file, "--where", "hour>=20", "--where", "hour<8")
    assert (result["n"], result["where"]) == (8, ["hour>=20", "hour<8"])
    assert "hour ≥ 20 or < 8" in evaluate.run(file, "--where", "hour>=20", "--where", "hour<8")[1]
    assert "no case" in evaluate.refusal(file, "--where", "kg>=20", "--where", "kg<8")


@pytest.mark.parametrize(
    ("fifth", "twentieth"),
    [
        ("2026/10/5", "2026/10/20"),
        ("２０２６／１０／５", "2026.10.20"),
        ("2026年10月5日(月)", "2026年10月20日 火曜日"),
        ("令和8年10月5日", "R8.10.20"),
        ("05-Oct-26", "20 October 2026"),
        ('"Oct 5, 2026"', '"Tuesday, October 20th, 2026"'),
        ("5.10.2026", "20.10.2026"),
        ("10/5/2026", "10/20/2026"),
        ("2026/10/4 25:30", "2026/10/20 23:59"),
        ("20261005", "20261020"),
        ("46300", "46315.5"),
    ],
)
def test_dates_as_people_write_them(evaluate, fifth, twentieth):
    text = csv_of(date=[fifth, twentieth, twentieth, "n/a"], actual="1010", predicted="1100")
    groups = evaluate.json(evaluate.write(text), "--by", "date:day")["groups"]
    assert {name: g["n"] for name, g in groups.items()} == {
        "2026-10-05": 1,
        "2026-10-20": 2,
        "—": 1,
    }


def test_dates_that_could_be_read_two_ways_are_asked_about(evaluate):
    file = evaluate.write("when,actual,predicted\n01/02/2026 7:00,1,1\n03/04/2026 9:00,0,0\n")
    assert list(evaluate.json(file, "--by", "when:hour")["groups"]) == ["7", "9"]
    assert "when[:PART]:dmy, when[:PART]:mdy" in evaluate.refusal(file, "--by", "when:month")
    for order, months in (("dmy", ["2026-02", "2026-04"]), ("mdy", ["2026-01", "2026-03"])):
        assert list(evaluate.json(file, "--by", f"when:month:{order}")["groups"]) == months
    assert evaluate.json(file, "--where", "when:dmy>=02/03/2026")["n"] == 1


def test_a_date_beyond_the_sample_is_neither_guessed_nor_dropped(evaluate):
    def months(odd_one):
        days = ["01/01/2026"] * 2500 + [odd_one] + ["01/01/2026"] * 499
        text = csv_of(when=days, actual="10" * 1500, predicted="1100" * 750)
        return evaluate.write(text), "--by", "when:month"

    assert list(evaluate.json(*months("03/25/2026"))["groups"]) == ["2026-01", "2026-03"]
    assert "which the month" in evaluate.refusal(*months("03/04/2026"))
    assert "31/31/2026" in evaluate.refusal(*months("31/31/2026"))


def test_cuts_make_ranges_of_numbers_and_of_dates(evaluate):
    file = evaluate.write(written())
    sizes = [row["size"] for row in ROWS if row["size"] != ""]
    groups = evaluate.json(file, "--by", "size:cuts:60,45")["groups"]
    assert {name: group["n"] for name, group in groups.items()} == {
        "<45": sum(size < 45 for size in sizes),
        "45≤x<60": sum(45 <= size < 60 for size in sizes),
        "≥60": sum(size >= 60 for size in sizes),
        "—": SIZE - len(sizes),
    }
    groups = evaluate.json(file, "--by", "when:cuts:2027-01-01")["groups"]
    assert four_counts(groups["≥2027-01-01"]) == counted(lambda row: row["when"].year == 2027)
    assert "all numbers" in evaluate.refusal(file, "--by", "size:cuts:50,2027-01-01")


@pytest.mark.parametrize(
    "text", ["1000,2500", "1,000, 2,500", "1,000,2500", "１０００、２５００", "1000 2500"]
)
def test_cuts_may_be_listed_in_any_usual_way(text):
    assert parse_cuts(text) == ("1000", "2500")
