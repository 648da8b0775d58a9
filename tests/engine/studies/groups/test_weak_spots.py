"""What is said of weak spots, and the columns and ranges in which they are sought."""

from dataclasses import replace

import numpy as np
import pytest

from engine.data.cases import Cases, Model
from engine.data.slices import as_options
from engine.studies.finding import Place
from engine.studies.groups.slices.facets import divisions, restates, searched_columns
from engine.studies.groups.slices.study import (
    SliceSearch,
    WeakSlices,
    ask_for_slices,
    report_slices,
)
from engine.system.progress import Progress
from tests.engine.studies.groups.making import grouped, with_columns
from tests.engine.studies.written import EN, Written, texts
from tests.support import csv_of, study

SOUND = dict.fromkeys("AB", (90, 10, 10, 90))
EVEN = [[90, 5, 5], [5, 90, 5], [5, 5, 90]]
UNCLEAR = ["01/02/2026", "03/04/2026", "05/06/2026"]
LOOKS_WORSE = "A weak spot that is found by searching looks worse than it will on new cases."


def searched(project):
    return Written(ask_for_slices(project), WeakSlices)


def having(columns, size=240):
    """Each column repeats its cells."""
    actual = np.arange(size, dtype=np.int16) % 2
    model = Model("m", actual ^ (np.arange(size) % 7 == 0))
    cells = {name: np.resize(list(each), size) for name, each in columns.items()}
    return with_columns(Cases(("0", "1"), actual, (model,)), cells)


@pytest.mark.parametrize(
    ("weak", "kind", "name", "cell", "errors"),
    [
        ((50, 50, 10, 90), "Misses among its “yes”", "yes", (1, 0), "50 of 100 “yes” cases are missed (50.0%, against 10.0% elsewhere)"),
        ((88, 12, 60, 40), "False alarms among its “no”", "no", (0, 1), "60 of 100 “no” cases raise a false alarm (60.0%, against 10.0% elsewhere)"),
        ((50, 50, 60, 40), "Errors among all its", None, None, "50 of 100 “yes” cases are missed (50.0%, against 10.0% elsewhere), 60 of 100 “no” cases raise a false alarm (60.0%, against 10.0% elsewhere)"),
        ([[40, 30, 30]] * 3, "Errors among all its", None, None, "200 of 300 cases are wrong, where their classes would give 87"),
    ],
)  # fmt: skip
def test_a_weak_spot_is_told_by_the_kind_of_error_that_stands_out(weak, kind, name, cell, errors):
    others = SOUND if len(weak) == 4 else dict.fromkeys("AB", EVEN)
    written = searched(grouped(others | {"C": weak}))
    [finding], [row] = written.study.findings(), written.tables[0].values()
    said = f"There is a weak spot (corrected p ≤ 0.001): with site = “C”, {errors}. {LOOKS_WORSE}"
    assert EN(finding.text) == said
    assert finding.id == "weak_slice"
    assert finding.severity == "caution"
    assert finding.place == Place("cell", cell=cell)
    assert (texts(row)[0], texts(row)[-1]) == (f"{kind} cases", "0.001")
    assert written.json["slices"][0]["weak_in"]["class"] == name
    assert (written.headings, written.said[1:]) == (["Weak spots"], [LOOKS_WORSE])


@pytest.mark.parametrize("times", [1, 100])
def test_each_of_at_most_three_spots_is_held_against_the_cases_in_no_weaker_one(times):
    missed = {"A": 190, "B": 130, "C": 80, "D": 45} | dict.fromkeys("EFGHIJ", 2)
    sites = {k: np.array([200 - n, n, 10, 190]) * times for k, n in missed.items()}
    written = searched(grouped(sites))
    findings = list(written.study.findings())
    expected = [([f"site={k}"], k == "A") for k in "ABC"]
    assert [(as_options(f.conditions), f.comes_first) for f in findings] == expected
    ending = f"(40.0%, against {57 / 1400:.1%} elsewhere). It is compared with the cases that are in no weaker spot."
    assert EN(findings[2].text).endswith(ending)
    assert written.json["slices"][2]["expected"] == pytest.approx((137 / 8 + 10) * times)


@pytest.mark.parametrize(("more", "method"), [(0, "999 shuffles"), (1, "in a sample")])
def test_over_50_000_cases_are_searched_in_a_sample(more, method):
    sites = {"A": (10_000, 2500, 2500, 10_000 + more), "B": (7500, 5000, 2500, 10_000)}
    written = searched(grouped(sites))
    assert method in written.methods and written.methods.startswith("Weak spots were sought among")
    assert [(each["where"], each["n"]) for each in written.json["slices"]] == [(["site=B"], 25_000)]


@pytest.mark.parametrize(
    ("columns", "answer"),
    [
        ({"lot": "xyz"}, "For these calls, no weak spot was found in “lot”."),
        ({"operator": "xyz"}, "There is no other column in which to look for weak spots."),
        ({"made": UNCLEAR, "sold": UNCLEAR}, "No column could be searched for weak spots. Group by “made” to say how its dates are written, and it will be searched too."),
    ],
)  # fmt: skip
def test_a_search_that_finds_nothing_says_where_it_looked(columns, answer):
    written = searched(having(columns))
    assert (written.said, written.tables, written.json["slices"]) == ([answer], [], [])


def test_a_search_that_was_not_asked_for_reaches_only_the_window():
    project = grouped(SOUND | {"C": (50, 50, 10, 90)})
    assert EN(study(project, WeakSlices).answer) == "The search for weak spots has not finished."
    assert list(searched(project).study.columns()) == ["site"]
    unasked = Written(project, WeakSlices)
    assert unasked.blocks == []
    assert unasked.json == {}
    assert unasked.methods == ""
    assert list(unasked.study.columns()) == []
    unasked.study.results.is_on_screen = True
    assert (len(unasked.study.slices), unasked.study.is_due) == (1, False)
    assert report_slices(ask_for_slices(project), False).settings(SliceSearch) == SliceSearch()


def test_weighted_cases_and_a_project_without_its_columns_are_not_searched(opened):
    assert "among weighted cases" in EN(study(grouped(SOUND, weights=(9, 1)), WeakSlices).answer)
    whole = opened("lot,actual,predicted\nx,1,1\ny,0,1\nx,0,0\n")
    for project, is_complete in ((whole, False), (ask_for_slices(whole), True)):
        saved = replace(project, datasets=(replace(project.dataset, table=None),))
        assert ("needs the data file" in EN(study(saved, WeakSlices).answer)) != is_complete


PEOPLE = ["Ann Lee", "Bo Ray", "Cy Fox", "Di Orr"]
WORDS = [a + b for a in "bcdfghjklm" for b in "aeiouy"]


@pytest.mark.parametrize(
    ("kept", "left_out"),
    [
        (PEOPLE[:3], PEOPLE),
        ([*PEOPLE, *"pqrs"], [*PEOPLE, *"pqr"]),
        (WORDS[:50], WORDS[:51]),
        ([f"R{n}" for n in range(19)], [f"R{n}" for n in range(20)]),
        (range(10_000, 10_900, 30), range(100_000, 100_900, 30)),
        (range(99_700, 100_600, 30), range(240)),
        (np.arange(30) + 100_000.5, ["a@b.c", "d@e.f", "g@h.i", "j@k.l"]),
    ],
)
def test_values_that_look_like_people_or_records_are_not_searched(kept, left_out):
    dataset = having({"x": kept, "u": left_out}).dataset
    assert [offer.column for offer in searched_columns(dataset)] == ["x"]


def test_a_heading_overrules_the_look_of_its_values_and_100_columns_are_searched():
    columns = {"site": PEOPLE, "lot": range(100_000, 100_900, 30), "correct": "yn", "email": "pq"}
    columns |= {"prediction": "pq", "score": (3, 7)} | {f"x{n}": "pq" for n in range(99)}
    names = [offer.column for offer in searched_columns(having(columns, 60).dataset)]
    assert names == ["site", "lot", *(f"x{n}" for n in range(98))]


@pytest.mark.parametrize(("agreeing", "kept"), [(30, []), (29, ["flag", "share"])])
def test_a_column_is_taken_for_a_model_from_three_quarters_right(opened, agreeing, kept):
    actual = np.arange(80) % 2
    flag = actual ^ (np.arange(80) // 2 >= agreeing)
    text = csv_of(actual=actual, predicted=actual, flag=flag, share=flag / 2 + 0.25)
    dataset = opened(text, "--actual", "actual", "--predicted", "predicted", "--score", "").dataset
    assert [offer.column for offer in searched_columns(dataset)] == kept


def divided(cells):
    """For each way to divide the cells, the conditions that each cell is put under."""
    dataset = having({"t": cells}, len(cells)).dataset
    found, _ = divisions(dataset, searched_columns(dataset), np.arange(len(cells)), {}, Progress())
    return [[" ".join(as_options((d.conditions[code],))) for code in d.codes] for d in found]


def test_times_are_divided_into_day_and_night_and_into_blocks_of_four_hours():
    shifts, blocks = divided([*(f"{hour}:59" for hour in range(24)), ""])
    day, night = "t:hour>=8 t:hour<20", "t:hour>=20 t:hour<8"
    assert shifts == [night] * 8 + [day] * 12 + [night] * 4 + ["t:hour=—"]
    assert blocks[:24] == [f"t:hour>={h // 4 * 4} t:hour<{h // 4 * 4 + 4}" for h in range(24)]


@pytest.mark.parametrize(
    ("count", "step", "parts"),
    [(16, 1, "day week month weekday"), (17, 1, "week month weekday"), (17, 7, "month weekday")],
)
def test_days_and_weeks_are_searched_where_there_are_at_most_16(count, step, parts):
    found = divided(np.datetime64("2026-01-05") + step * np.arange(count))
    assert [each[0].partition("=")[0] for each in found] == [f"t:{part}" for part in parts.split()]


def test_a_column_restates_the_errors_if_it_explains_all_but_one_in_fifty():
    actual, is_wrong = np.arange(1000) % 2, np.arange(1000) < 100
    but_two, but_three = ((np.arange(1000) < n).astype(int) for n in (98, 97))
    # With a level for every second case, any column would explain them.
    columns = actual, but_two, but_three, np.arange(1000) // 2
    expected = [True, True, False, False]
    assert [restates(codes, actual, is_wrong, None) for codes in columns] == expected


@pytest.mark.parametrize(("size", "few", "more"), [(2000, 27, 29), (48, 5, 7)])
def test_a_column_restates_the_score_if_it_seldom_changes_along_it(size, few, more):
    """Two even levels change size / 2 times by chance. It may be 2% of that and 8 more, or 25%."""
    actual, scores = np.zeros(size, int), np.arange(size) / size
    is_wrong = np.arange(size) % 3 == 0
    for changes in (few, more):
        codes = np.arange(size) * (changes + 1) // size % 2
        assert restates(codes, actual, is_wrong, scores) == (changes == few)
