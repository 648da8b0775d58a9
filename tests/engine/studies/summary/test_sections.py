"""Which studies a report, a paper and the terminal show, and under which names."""

import re
from dataclasses import replace

import pytest

from engine.export.documents.report import build_report
from engine.present.blocks import Heading, Table
from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.studies.catalogue import STUDIES, TOPICS
from engine.studies.plan.after_test import AfterTest
from engine.studies.plan.in_use import InUse
from engine.studies.summary.classes import EachClass
from engine.studies.summary.undecided import UndecidedCases
from engine.studies.thresholds.cost import Cost
from tests.engine.studies.written import Written
from tests.support import ROOT, page, scored, table, typed

ASKED = replace(typed(8, 2, 3, 7), error_costs=ErrorCosts(cost_fn=5)).with_settings(Use(0.1))
THREE = table([[5, 1, 0], [2, 6, 1], [0, 3, 7]])
ZONED = edits.set_grey_zone(scored([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1]), 0.3, 0.7)


def test_the_sections_and_their_defaults_are_those_of_the_manual():
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    names, unticked = re.search(r"Of a full report, from `(.*?)`\. All but (.*)", manual).groups()
    assert list(TOPICS) == names.split()
    assert [n for n in TOPICS if not TOPICS[n].is_default] == re.findall(r"`(\w+)`", unticked)


def test_settings_are_saved_under_the_ids_of_the_project_format():
    saved = {study.id for study in STUDIES if study.Settings}
    assert saved >= {"marks", "reconstruction", "targets", "rivals", "leaderboard", "baseline"}


@pytest.mark.parametrize(
    ("project", "kind", "captions"),
    [
        (THREE, EachClass, ["Each class"]),
        (ASKED, EachClass, []),
        (ASKED, AfterTest, ["Before and after the test"]),
        (ASKED, Cost, []),
        (
            ZONED,
            UndecidedCases,
            ["Three ways to count the undecided cases", "The likelihood ratio of each result"],
        ),
    ],
)
def test_a_papers_table_has_its_own_caption_or_else_its_headings(project, kind, captions):
    written = Written(project, kind)
    tables = written.study.paper_tables(written.page)
    assert [each.caption for each in tables] == captions
    own = [block.rows for block in written.blocks if isinstance(block, Table)]
    assert [each.rows for each in tables] == own[: len(captions)]


def test_a_paper_leaves_out_money_and_the_tables_that_are_for_an_auditor():
    sections = {each.id: each.blocks for each in build_report(page(ASKED), "paper").sections}
    assert sum(isinstance(block, Table) for block in sections["tables"]) == 3
    results = " ".join(block.text for block in sections["results"])
    assert ("after a positive result" in results, "cost" in results) == (True, False)


def test_the_terminal_heads_a_study_with_its_topic_unless_it_has_a_heading():
    for kind, head in ((EachClass, [Heading("Each class")]), (Cost, []), (InUse, [])):
        written = Written(ASKED, kind)
        assert list(written.study.terminal_blocks(written.page)) == head + written.blocks
