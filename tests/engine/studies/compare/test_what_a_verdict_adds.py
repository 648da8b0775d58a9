"""A class that fell, a margin with missing results, and the rows and columns beside a verdict."""

from dataclasses import replace

import pytest

from engine.project import edits
from engine.stats.metrics.catalogue import METRICS
from engine.studies.compare import verdicts
from engine.studies.compare.markers import Markers
from engine.studies.compare.pins import Pins
from engine.studies.compare.rivals import Rivals
from tests.engine.studies.compare.subjects import (
    BLANK,
    GAIN,
    UNSURE,
    both,
    calls,
    tango,
    weighted,
)
from tests.engine.studies.written import EN, Written, texts, values
from tests.support import study, typed


def pair_of(project):
    return study(project, Rivals).rivals[0].pair


@pytest.mark.parametrize(
    ("fixed", "of_y", "of_z", "said"),
    [
        # Of three classes, seven broken cases have a corrected p of 3/64, and six of 3/32.
        (200, (0, 0), (0, 7), "“z” fell from 100.0% to 65.0%."),
        (200, (0, 0), (0, 6), ""),
        (200, (0, 0), (12, 0), ""),  # It rose.
        (200, (0, 30), (0, 8), "“z” fell from 100.0% to 60.0%."),
        (200, (0, 50), (0, 8), "“y” fell from 100.0% to 50.0%."),
        (200, (15, 50), (0, 8), "“z” fell from 100.0% to 60.0%."),
        (0, (0, 50), (0, 8), ""),  # The verdict is already that it is worse.
    ],
)
def test_the_class_whose_recall_clearly_fell_the_furthest_is_named(fixed, of_y, of_z, said):
    rows = {(0, 0, 0): 400, (0, 1, 0): fixed}
    for place, size, (up, down) in ((1, 100, of_y), (2, 20, of_z)):
        rows |= {(place, 0, place): up, (place, place, 0): down, (place,) * 3: size - up - down}
    project = calls(rows, "xyz")
    assert EN(verdicts.calls_answer(pair_of(project))).partition("But its recall of ")[2] == said
    assert "But its" not in EN(verdicts.calls_answer(pair_of(weighted(project))))


@pytest.mark.parametrize(
    ("blanks", "beyond", "verb", "digits"),
    [(5, 0.01, "was", 1), (5, -0.0006, "was not shown to be", 1), (1, 0.01, "was", 1), (5, 0.0004, "was", 2), (5, -0.0004, "was not shown to be", 2)],
)  # fmt: skip
def test_a_lower_limit_near_the_margin_has_another_digit(blanks, beyond, verb, digits):
    pair = pair_of(calls(both((90, 0, 0, 10), (100, 0, 0, 0)) | {(1, 1, BLANK): blanks}))
    low = tango(100 + blanks, 0, blanks)[0]
    margin = round(beyond - low, 4)
    recall, specificity = (EN(verdicts.margin_for_paper(pair, c, margin)) for c in pair.judged)
    assert recall == (
        f"In recall, b {verb} non-inferior to a, with a margin of {100 * margin:g} percentage points. "
        f"With its {blanks} missing result{'s' * (blanks > 1)} counted as wrong, the lower limit was −{-100 * low:.{digits}f} points."
    )
    assert specificity.endswith("percentage points.")


def test_blanks_count_as_wrong_against_kept_counts_and_the_undecided_stay_so():
    rows = {(1, 1): 70, (1, 0): 5, (1, UNSURE): 15, (1, BLANK): 10, (0, 0): 80, (0, BLANK): 20}
    project = replace(calls(rows), pins=edits.pin_matrix(typed(6, 4, 1, 9), "old").pins)
    strict = study(project, Pins).baseline.pair.with_blanks_wrong(1)
    assert (strict.second.counts, strict.second.case_count.total) == ((70, 15, 20, 80), 200)
    assert strict.values(METRICS["worst_recall"]) == [0.6, 0.7]


def test_a_rival_that_decides_every_case_is_compared_in_precision_but_not_prevalence():
    rows = Written(calls(GAIN), Rivals, "diagnostic").tables[0]
    assert values(rows["PPV"])[:2] == pytest.approx([42 / 51, 52 / 64])
    assert not {"Prevalence", "Share of positives"} & set(rows)


def test_tests_without_scores_have_their_cases_and_no_threshold():
    table = Written(calls(GAIN), Markers, "diagnostic").tables[0]
    assert [list(row)[:2] for row in table.values()] == [["Cases", "Sensitivity"]] * 2
    assert [texts(row)[0] for row in table.values()] == ["160", "160"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (
            ("--tune-where", "part=a"),
            "The cut-off of each marker was chosen on the cases of “in” with part = “a”.",
        ),
        ((), "The cut-off of each marker was chosen on these same cases for the highest"),
    ],
)
def test_a_markers_cut_off_says_on_which_cases_it_was_chosen(opened, options, said):
    text = "part,actual,x,y\n" + "a,1,30,7\na,0,10,2\nb,1,50,9\nb,0,20,4\n" * 12
    options = *options, "--score", "x", "--versus", "y", "--best", "youden", "--where", "part=b"
    written = Written(opened(text, *options), Markers, "diagnostic")
    is_elsewhere = "same cases" not in said
    assert said in written.text and ("less well on new ones" in written.text) != is_elsewhere
    found = [each["threshold"] for each in written.json["markers"].values()]
    assert found == ([30, 7] if is_elsewhere else [50, 9])


def test_two_infinite_ratios_have_no_difference_and_one_has():
    ratio, rows = METRICS["lr_pos"], {(1, 1, 1): 20, (1, 0, 1): 5, (0, 0, 0): 30}
    assert pair_of(calls(rows)).difference(ratio) is None
    assert pair_of(calls(rows | {(0, 1, 0): 1})).difference(ratio).value == float("inf")
