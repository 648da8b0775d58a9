"""The search for weak slices, against plain counts and a brute-force permutation test."""

import itertools
import math

import numpy as np
import pytest

from engine.samples.catalogue import sample_project
from engine.stats.comparing.weak_slices import Facet, search
from engine.studies.findings.study import Findings
from engine.studies.groups.slices.study import WeakSlices, ask_for_slices
from engine.system.progress import Cancelled, Progress
from engine.text import Wording
from tests.support import csv_of, study


def log(size=1500, seed=0, miss=0.05, alarm=0.05, weak_miss=None, weak_alarm=None):
    """Line 2 at night may be weak."""
    generator = np.random.default_rng(seed)
    line, hour = generator.integers(1, 4, size), generator.integers(0, 24, size)
    is_night = (hour >= 20) | (hour < 8)
    is_weak, actual = (line == 2) & is_night, generator.random(size) < 0.4
    rates = np.where(actual, miss, alarm)
    rates[is_weak] = np.where(actual, weak_miss or miss, weak_alarm or alarm)[is_weak]
    return {
        "time": [f"2026-10-{1 + i % 28:02} {h}:15" for i, h in enumerate(hour)],
        "line": line,
        "shift": np.where(is_night, "night", "day"),
        "size": generator.normal(50, 9, size).round(1),
        "actual": actual.astype(int),
        "predicted": (actual ^ (generator.random(size) < rates)).astype(int),
    }


def slices_of(evaluate, columns, *options):
    return evaluate.json(evaluate.write(csv_of(**columns)), "--slices", *options)["slices"]


def test_a_weak_pair_is_reported_once_and_its_conditions_are_a_filter(evaluate):
    columns = log(weak_miss=0.4, weak_alarm=0.3)
    file = evaluate.write(csv_of(**columns))
    result = evaluate.json(file, "--slices")
    [found] = result["slices"]
    inside = (columns["line"] == 2) & (columns["shift"] == "night")
    is_wrong, is_positive = columns["actual"] != columns["predicted"], columns["actual"] == 1
    expected = sum((inside & c).sum() * is_wrong[c].mean() for c in (is_positive, ~is_positive))
    assert found == {
        "where": ["line=2", "shift=night"],
        "n": inside.sum(),
        "p": 0.001,
        "errors": is_wrong[inside].sum(),
        "expected": pytest.approx(expected),
        "weak_in": {"class": None} | {key: found[key] for key in ("n", "errors", "expected")},
    }
    missed = f"{is_wrong[inside & is_positive].sum()} of {(inside & is_positive).sum()} “1” cases"
    assert f"{missed} are missed" in result["findings"][0]["text"]
    assert "looks worse" in result["findings"][0]["text"]
    assert "slices" not in evaluate.json(file)


def test_the_night_is_found_from_the_time_alone_and_within_a_filter(evaluate):
    columns = log(weak_miss=0.4, weak_alarm=0.3)
    del columns["shift"]
    [found] = slices_of(evaluate, columns, "--where", "line!=1")
    assert found["where"] == ["time:hour>=20", "time:hour<8", "line=2"]
    options = [word for condition in found["where"] for word in ("--where", condition)]
    assert evaluate.json(evaluate.write(csv_of(**columns)), *options)["n"] == found["n"]


def test_a_few_misses_are_not_lost_among_many_false_alarms(evaluate):
    found = slices_of(evaluate, log(3000, miss=0.002, weak_miss=0.08, alarm=0.4))
    assert found[0]["where"] == ["line=2", "shift=night"]


def test_a_quartile_is_given_as_a_range(evaluate):
    columns = log()
    top = np.quantile(columns["size"], 0.75, method="inverted_cdf")
    columns["predicted"] ^= (columns["size"] > top) & (np.arange(1500) % 3 == 0)
    found = slices_of(evaluate, columns)[0]
    assert (found["where"], found["n"]) == ([f"size>{top:g}"], (columns["size"] > top).sum())


def test_a_harder_mix_of_classes_is_no_weak_slice(evaluate):
    columns = log(miss=0.4, alarm=0.02)
    is_second = np.random.default_rng(1).random(1500) < np.where(columns["actual"], 0.8, 0.2)
    assert slices_of(evaluate, columns | {"site": np.where(is_second, "B", "A")}) == []


def test_columns_that_restate_the_result_are_not_searched(evaluate):
    generator = np.random.default_rng(2)
    actual = generator.integers(0, 2, 1200)
    score = (1 / (1 + np.exp(-generator.normal(2 * actual - 1)))).round(4)
    is_wrong = (score >= 0.5) != actual
    columns = {
        "no": np.argsort(np.argsort(is_wrong, kind="stable")),
        "site": generator.integers(0, 3, 1200) + 5,
        "actual": actual,
        "score": score,
        "outcome kind": np.where(is_wrong, "bad", "good"),
        "action": np.where(score >= 0.5, "hold", "ship"),
        "band": np.array(["low", "mid", "high"])[np.digitize(score, [0.3, 0.7])],
        "margin": np.abs(score - 0.5).round(4) * 100,
    }
    options = "--slices", "--actual", "actual", "--score", "score"
    result = evaluate.json(evaluate.write(csv_of(**columns)), *options)
    assert (result["slices"], result["slices_searched"]) == ([], ["site"])


@pytest.mark.parametrize(("each", "rate"), [(100, 0.3), (10**6, 0.14)])
def test_rows_that_stand_for_many_cases_are_weighed(evaluate, each, rate):
    """The larger count is searched in a sample, and confirmed on the rest."""
    rows = [
        (line, shift, actual, actual ^ wrong, round(each * (share if wrong else 1 - share)))
        for line, shift, actual, wrong in itertools.product("123", "DN", (0, 1), (0, 1))
        for share in [rate if (line, shift) == ("2", "N") else 0.1]
    ]
    names = "line", "shift", "actual", "predicted", "count"
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    [found] = slices_of(evaluate, columns, "--pool")
    assert (found["where"], found["n"]) == (["line=2", "shift=N"], 2 * each)


def test_p_is_that_of_a_plain_permutation_test():
    generator = np.random.default_rng(5)
    actual, first, second = generator.integers(0, 3, (3, 300))
    is_wrong = generator.random(300) < 0.1 * (1 + actual) + 0.2 * (first == 0)
    masks = [a == level for a in (first, second, first * 3 + second) for level in set(a)]
    rates = np.array([is_wrong[actual == each].mean() for each in range(3)])[actual]

    def largest(wrong):
        t, counts = wrong.sum(), [(wrong[m].sum(), rates[m].sum()) for m in masks if m.sum() >= 20]
        return max(
            o * math.log(o / e) + (t - o) * math.log((t - o) / (t - e)) for o, e in counts if o > e
        )

    def shuffled():
        wrong = is_wrong.copy()
        for each in range(3):
            wrong[actual == each] = generator.permutation(wrong[actual == each])
        return wrong

    facets = [Facet("a", first), Facet("b", second)]
    found = next(search(facets, actual, is_wrong, generator, Progress()))
    assert found.evidence == pytest.approx(largest(is_wrong))
    reached = np.mean([largest(shuffled()) >= found.evidence for _ in range(2000)])
    assert reached > 0.003 and found.p == pytest.approx(reached, abs=0.012)


def test_clean_data_seldom_has_a_slice():
    generator, reported = np.random.default_rng(6), 0
    for _ in range(100):
        actual, *columns = generator.integers(0, [[2], [2], [3], [4]], (4, 300))
        is_wrong = generator.random(300) < np.where(actual, 0.3, 0.1)
        facets = [Facet(str(place), codes) for place, codes in enumerate(columns)]
        reported += any(search(facets, actual, is_wrong, generator, Progress()))
    assert reported <= 8  # At a rate of 4%, more is a chance of one in fifty.


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_planted_weakness_is_the_samples_first_finding(language):
    words = Wording(language)
    slices = study(ask_for_slices(sample_project("scored", words)), WeakSlices)
    first = slices.results.prepared()[Findings].ranked[0]
    night = {"en": "night shift", "ja": "夜勤"}[language]
    assert [condition.values for condition in first.conditions] == [("C",), (night,)]


def test_a_cancelled_search_leaves_no_result():
    slices, progress = study(sample_project("scored", Wording()), WeakSlices), Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        slices.search(progress)
    assert slices.is_due


def test_four_counts_have_no_slices(evaluate):
    counts = "--tp", "1", "--fn", "2", "--fp", "3", "--tn", "4"
    assert "needs a file" in evaluate.refusal(*counts, "--slices")


def test_clustered_cases_are_neither_searched_nor_tested_by_group(evaluate):
    file = evaluate.write(csv_of(**log(300, weak_miss=0.9), patient=np.arange(300) // 3))
    assert "not independent" in evaluate.refusal(file, "--cluster", "patient", "--slices")
    groups = evaluate.json(file, "--cluster", "patient", "--by", "line")["groups"]
    assert [(group["p"], group["does_worse"]) for group in groups.values()] == [(None, False)] * 3


def test_a_column_of_unclear_dates_is_said_to_be_left_out(evaluate):
    file = evaluate.write(csv_of(**log(90) | {"time": ["01/02/2026", "03/04/2026"] * 45}))
    assert "Group by “time” to say how" in evaluate.run(file, "--slices")[1]
    assert "time" in evaluate.json(file, "--slices", "--by", "time:day:dmy")["slices_searched"]
