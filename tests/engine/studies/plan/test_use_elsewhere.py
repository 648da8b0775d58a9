"""Forecasts and probabilities after a test, where cases are undecided or no mistake was seen."""

from dataclasses import replace

import pytest

from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.studies.plan.after_test import AfterTest
from engine.studies.plan.in_use import InUse
from tests.engine.studies.written import EN, Written
from tests.support import scored, study, typed

ZONED = edits.set_grey_zone(
    scored([1, 1, 1, 0, 0, 0], [0.9, 0.5, 0.1] * 2, [60, 15, 5, 8, 22, 90]), 0.3, 0.7
).with_settings(Use(0.4, 2000))


def test_a_forecast_counts_the_undecided_apart_and_has_a_cost_only_if_one_was_given():
    written = Written(ZONED, InUse)
    assert "About 370 of the cases would be undecided, 150 of them positive." in written.text
    priced = Written(replace(typed(8, 2, 3, 7), error_costs=ErrorCosts(cost_fn=2)), InUse)
    assert ("would cost" in written.text, "would cost about 3,500." in priced.text) == (False, True)


def test_an_undecided_result_has_a_probability_after_it_too():
    written = Written(ZONED, AfterTest)
    found = written.json["post_test"]
    assert (found["before"], found["undecided"]["value"]) == (0.4, pytest.approx(15 / 37))
    assert list(written.tables[0]) == ["Positive result", "Negative result", "Undecided"]
    assert "These likelihood ratios are over all the cases" in written.text
    assert [picture.chart.id for picture in written.pictures] == ["fagan"]


def test_no_mistake_in_the_study_is_no_certainty_after_the_test():
    found = study(typed(20, 0, 0, 20), AfterTest)
    least, most = found.found.positive.limits[0], found.found.negative.limits[1]
    assert 0 < most < 0.5 < least < 1
    assert f"{least:.1%} or more after a positive result, and to {most:.1%} or less" in EN(
        found.answer
    )
    assert [EN(note)[:37] for note in found.notes] == ["It starts from the share of positives"]


@pytest.mark.parametrize("counts", [(8, 0, 2, 0), (0, 8, 0, 2)])
def test_a_test_with_one_result_gives_no_probability_after_it(counts):
    assert EN(study(typed(*counts), AfterTest).answer).startswith("This needs both a positive")
