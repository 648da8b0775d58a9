"""The summary, the list of metrics, the formulas and the record of the import."""

from dataclasses import replace

import numpy as np
import pytest

from engine.present.blocks import Table
from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts
from engine.studies.summary.classes import EachClass
from engine.studies.summary.formulas import Formulas
from engine.studies.summary.methods import Methods
from engine.studies.summary.metrics import AllMetrics
from engine.studies.summary.overview import Summary
from engine.studies.summary.plots import Plots
from tests.engine.studies.written import Written, calling
from tests.support import table, typed

TWO, THREE = typed(8, 2, 3, 7), table([[5, 1, 0], [2, 6, 1], [0, 3, 7]])


def reporting(project, **options):
    return replace(project, report=replace(project.report, **options))


def test_a_what_if_is_a_warning_once_and_the_users_notes_follow():
    project = edits.set_count(calling({(1, 1): 5, (0, 0): 5}), 0, 0, 7)
    warning, size, notes = Written(reporting(project, notes=" Mine. "), Summary).blocks[:3]
    assert (warning.text[:8], warning.tone) == ("What-if:", "warning")
    assert (size.text[:9], notes.text) == ("12 cases.", "Mine.")


def test_a_guess_opens_the_summary_and_one_group_is_named_in_json(opened):
    text = "site,actual,predicted\nA,cat,cat\nA,dog,cat\nA,dog,dog\nB,dog,dog\n"
    written = Written(opened(text, "--where", "site=A"), Summary)
    assert (written.blocks[0].tone, "“cat”" in written.said[0]) == ("warning", True)
    assert written.said[1].startswith("Measured from in.csv. Only the cases with site")
    assert (written.json["where"], written.json["group"]) == (["site=A"], "A")


@pytest.mark.parametrize(("size", "rows"), [(12, [(13, False)]), (13, [(5, False), (14, True)])])
def test_a_matrix_of_over_12_classes_gives_way_to_its_five_commonest_errors(size, rows):
    written = Written(table(np.ones((size, size), int)), EachClass)
    blocks = written.page.results[Summary].matrix(written.page)
    assert [(len(b.rows), b.only_in_sheets) for b in blocks if isinstance(b, Table)] == rows
    assert len(written.blocks[-1].rows) == 15


@pytest.mark.parametrize(
    ("lengths", "is_numbered"), [((20, 20, 20), False), ((20, 20, 21), True), ((40, 40), False)]
)
def test_the_columns_of_many_classes_with_long_names_are_numbered(lengths, is_numbered):
    labels = [letter * n for letter, n in zip("abc", lengths, strict=False)]
    written = Written(table(np.eye(len(labels), dtype=int), labels), Summary)
    assert any("aaa" in title for row in written.tables[0].values() for title in row) != is_numbered


def test_the_matrix_goes_with_the_metrics_only_if_there_is_no_summary():
    projects = TWO, reporting(TWO, sections=("metrics",))
    assert ["yes" in Written(each, AllMetrics).tables[0] for each in projects] == [False, True]


def test_averages_need_many_classes_and_weighted_kappas_an_order():
    def listed(project):
        written = Written(project, AllMetrics)
        return {metric.id for metric in written.study.listed(written.page)}

    assert not any(
        name.startswith(("macro", "micro", "weighted", "kappa_")) for name in listed(TWO)
    )
    unordered = listed(edits.set_ordered(THREE, False))
    assert listed(THREE) - unordered == {"kappa_linear", "kappa_quadratic"}
    assert {"macro_f1", "weighted_f1", "kappa"} <= unordered


def test_at_a_beta_of_1_f_beta_is_listed_only_for_a_spreadsheet():
    written = Written(replace(TWO, error_costs=ErrorCosts(beta=1)), AllMetrics)
    assert written.said == ["Equal by definition: Fβ score = F1 score."]
    assert (written.blocks[1].only_in_sheets, written.blocks[1].rows[0][1].value) == (True, 16 / 21)


def test_a_formula_is_worked_with_the_counts_and_weighted_averages_have_none():
    written = Written(TWO, Formulas)
    assert written.tables[0]["Recall"]["Formula"].text == "TP / (TP + FN)\n= 8 / (8 + 2)\n= 0.800"
    assert [column.has_formulas for column in written.blocks[0].columns] == [False, True, False]
    names = [name for name in Written(THREE, Formulas).tables[0] if name.startswith("F1 score")]
    assert names == ["F1 score, macro average"]


def test_the_rows_left_out_are_in_the_record_the_terminal_and_json(opened):
    text = "site,actual,predicted,count\nA,1,1,5\nB,0,0,4\nA,NA,0,3\n"
    written = Written(opened(text, "--by", "site"), Methods)
    facts = {name: row["Value"].value for name, row in written.tables[0].items()}
    assert facts.items() >= {"File": None, "Rows used": 2, "Cases left out": 3}.items()
    record = written.json["import"]
    [left_out] = record["left_out"]
    assert (left_out["cases"], record["guesses"], list(record["missing_models"])) == (3, {}, [])
    assert (list(record["roles"]["group"]), "rivals" in record["roles"]) == (["site"], False)
    heading, _, notes = written.study.terminal_blocks(written.page)
    assert heading.text == "Import record"
    assert notes.items[-1] == f"Left out 3 cases ({left_out['reason']}): line 4."


def test_only_a_heat_map_of_over_three_classes_is_taller_than_the_other_plots():
    [small, usual], [large, other] = (
        [picture.size for picture in Written(table(np.eye(k, dtype=int) + 1), Plots).pictures]
        for k in (3, 4)
    )
    assert small == usual == other
    assert large[1] > usual[1]
