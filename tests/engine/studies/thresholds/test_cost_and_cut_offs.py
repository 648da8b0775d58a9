"""The cost of the threshold in view, and the table of all the others."""

from dataclasses import replace

import numpy as np
import pytest

from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.finding import Place
from engine.studies.thresholds.cost import Cost
from engine.studies.thresholds.cut_offs import CutOffs
from tests.engine.studies.written import Written
from tests.support import scored, typed

FOUR = scored([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])


@pytest.mark.parametrize(
    ("counts", "is_found"),
    [
        ((40, 10, 85, 415), False),
        ((40, 10, 86, 414), True),
        ((490, 10, 85, 15), False),
        ((490, 10, 86, 14), True),
    ],
)
def test_errors_that_cost_over_5_percent_more_than_no_model_are_a_finding(counts, is_found):
    # Calling nothing, or in the last two calling everything, costs 100.
    written = Written(replace(typed(*counts), error_costs=ErrorCosts(cost_fn=2)), Cost)
    places = {name: each.place for name, each in written.findings.items()}
    assert places == ({"costs_more_than_no_model": Place("plot", "cost")} if is_found else {})
    assert written.headlines[0].startswith(f"The errors cost {20 + counts[2]} on these")


def test_a_cost_is_told_only_if_it_was_given_or_aimed_at_and_there_is_a_truth():
    priced = replace(FOUR, error_costs=ErrorCosts(cost_fn=2))
    cheapest, best = (edits.find_best(FOUR, Goal(aim)) for aim in (Aim.COST, Aim.F1))
    assert Written(priced, Cost).headings == Written(cheapest, Cost).headings == ["Cost"]
    for written in (Written(FOUR, Cost), Written(best, Cost), Written(priced, Cost, "agreement")):
        assert (written.blocks, written.headlines) == ([], [])


def listed(project):
    return Written(
        replace(project, report=replace(project.report, sections=("cut_offs",))), CutOffs
    )


def test_every_threshold_is_in_json_with_its_counts_and_metrics():
    written = listed(FOUR)
    found = written.json["cut_offs"]
    assert (found["count"], len(found["rows"]), written.said) == (5, 5, [])
    assert not written.blocks[0].only_in_sheets
    for row, recall in zip(found["rows"], (1, 1, 0.5, 0.5, 0), strict=True):
        tp, fp = (sum(s >= row["threshold"] for s in side) for side in ((0.9, 0.4), (0.6, 0.1)))
        assert row["counts"] == {"tp": tp, "fn": 2 - tp, "fp": fp, "tn": 2 - fp}
        assert row["metrics"]["recall"]["value"] == tp / 2 == recall
    assert Written(FOUR, CutOffs).json == listed(edits.set_count(FOUR, 0, 0, 7)).json == {}


@pytest.mark.parametrize(("scores", "in_sheets"), [(29, [False]), (30, [False, True])])
def test_a_table_of_over_30_thresholds_is_whole_only_in_a_spreadsheet(scores, in_sheets):
    blocks = listed(scored(np.arange(scores) % 2, np.arange(scores))).blocks
    assert [block.only_in_sheets for block in blocks[::2]] == in_sheets
