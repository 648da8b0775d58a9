"""What reports say of the cases themselves: their source, the undecided, the reviewed, the weak."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import Table2x2

from engine.data.cases import Cases, Model
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.marks import new_mark, set_mark
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.studies.cases.review import Review
from engine.studies.cases.rows import rows_behind
from engine.studies.compare.markers import Markers
from engine.studies.compare.rivals import Rivals
from engine.studies.groups.slices.study import WeakSlices
from engine.studies.summary.classes import EachClass
from engine.studies.summary.design import Design
from engine.studies.summary.methods import Methods
from engine.studies.summary.metrics import AllMetrics
from engine.studies.summary.overview import Summary
from engine.studies.summary.plots import Plots
from engine.studies.summary.undecided import UndecidedCases
from engine.studies.thresholds.cut_offs import CutOffList, CutOffs
from engine.system.progress import Progress
from engine.updating.carry_marks import with_key
from tests.engine.studies.written import EN, Written, share, texts, values, with_limits
from tests.support import calibrated, measured, scored, table, typed

ZONED = "actual,score,count\n1,0.9,60\n1,0.5,15\n1,0.1,5\n0,0.9,8\n0,0.5,22\n0,0.1,90\n"


def test_the_import_is_on_record(opened):
    text = "actual,predicted,old\nyes,yes,no\nno,no,no\nNA,no,no\nno,yes,no\nYes,no,yes\n"
    written = Written(opened(text, "--predicted", "predicted", "--versus", "old"), Methods)
    record = written.json["import"]
    expected = {
        "file": "in.csv",
        "sha256": hashlib.sha256(text.encode()).hexdigest(),
        "sheet": None,
        "rows_used": 4,
        "rows_left_out": 1,
        "joined": [],
    }
    assert {key: record[key] for key in expected} == expected
    assert record.keys() >= {"encoding", "merges", "notices", "stacked_by"}
    assert [(each["rows"], list(each["lines"])) for each in record["left_out"]] == [(1, [4])]
    roles = {role: list(names) for role, names in record["roles"].items()}
    assert roles == {"actual": ["actual"], "predicted": ["predicted"], "rivals": ["old"]}
    assert written.said[0].startswith("Predictions for 4 cases in 2 classes")
    assert "The positive class is “yes”." in written.text
    assert "positive class" not in Written(table([[5, 1, 0]] * 3), Methods).text


def test_the_summary_names_the_classes_and_gives_the_matrix():
    two, three = (Written(p, Summary) for p in (typed(8, 2, 3, 7), table([[5, 1, 0]] * 3)))
    assert "20 cases. The positive class is “yes”, against “no”." in two.text
    assert "18 cases in 3 classes." in three.text
    assert (values(two.tables[0]["no"]), values(three.tables[0]["c2"])) == (
        [3, 7, 10],
        [5, 1, 0, 6],
    )
    expected = {"beta": 2, "level": 0.95, "what_if": False, "dataset": None, "model": None}
    assert two.json.items() >= (expected | {"group": None}).items()


def test_metrics_that_are_equal_by_definition_are_listed_once():
    three = Written(table([[5, 1, 0], [2, 6, 1], [0, 3, 7]]), AllMetrics)
    figures = {
        EN(m.name): three.study.evaluation.estimate(m).value for m in three.study.evaluation.metrics
    }
    pairs = three.said[-1].removeprefix("Equal by definition: ").removesuffix(".").split("; ")
    assert len(pairs) == 5
    for left, right in (pair.split(" = ") for pair in pairs):
        assert figures[left] == pytest.approx(figures[right])
        assert (left in three.tables[0], right in three.tables[0]) == (False, True)
    assert "Equal by" not in Written(typed(8, 2, 3, 7), AllMetrics).text


def test_confusions_are_listed_for_many_classes_with_a_truth():
    three = table([[5, 1, 0], [4, 6, 0], [0, 0, 7]])
    assert texts(Written(three, EachClass).tables[1]["c1"]) == ["c0", "4", "0.400"]
    assert len(Written(typed(8, 2, 3, 7), EachClass).tables) == 1
    assert Written(three, EachClass, "agreement").blocks == []


@pytest.mark.parametrize("positive", ["1", "0"])
def test_undecided_cases_are_counted_three_ways_and_by_zone(opened, positive):
    project = opened(ZONED, "--grey", "0.3,0.7", "--positive", positive, "--score-for", "1")
    written = Written(project, UndecidedCases)
    ways, zones = written.tables
    own, other = [(60, 15, 5), (90, 22, 8)][:: 1 if positive == "1" else -1]
    assert [[with_limits(cell) for cell in row.values()] for row in ways.values()] == [
        [share(right, right + wrong) for right, _, wrong in (own, other)],
        [share(counts[0], sum(counts)) for counts in (own, other)],
        [share(sum(counts[:2]), sum(counts)) for counts in (own, other)],
    ]
    assert list(zones) == ["1 (≥ 0.7)", "Undecided", "0 (< 0.3)"][:: 1 if positive == "1" else -1]
    for row, here, there in zip(zones.values(), own, other[::-1], strict=True):
        peer = Table2x2([[here, sum(own) - here], [there, sum(other) - there]])
        assert values(row) == pytest.approx([here, there, peer.riskratio])
        assert row["Likelihood ratio, all cases"].limits == pytest.approx(peer.riskratio_confint())
    found = written.json["undecided"]
    assert (found["n"], found["by_class"]) == (37, {"1": 15, "0": 22})
    side = "above" if positive == "1" else "below"
    assert found["grey"] == {"low": 0.3, "high": 0.7, "positive": side}
    assert written.methods.startswith("Figures of the matrix are for the decided cases")
    assert "confirm it" not in written.text
    assert len(Written(project, UndecidedCases, "agreement").tables) == 1


def test_only_a_fitted_grey_zone_is_to_be_confirmed_and_none_is_not_spoken_of(opened):
    fitted = Written(opened(ZONED, "--grey-floors", "0.9,0.9"), UndecidedCases)
    assert "may do less well on new ones" in fitted.text
    assert fitted.json["undecided"]["grey"]["chosen_on"] == {"dataset": "in", "where": []}
    none = Written(opened(ZONED), UndecidedCases)
    assert (none.blocks, none.methods, none.json) == ([], "", {})


def test_clusters_and_an_order_are_stated_in_the_methods(opened):
    text = "who,actual,a,b\n" + "".join(f"p{n // 2},{n % 2},0.{n},0.{9 - n}\n" for n in range(8))
    project = opened(text, "--score", "a", "--versus", "b", "--cluster", "who")
    clustered = Written(project, Design)
    assert clustered.json == {"clusters": {"column": "who", "n": 4}}
    assert "the cluster was the unit" in clustered.methods
    assert "by cluster" in Written(project, AllMetrics).tables[0]["Recall"]["Method or reason"].text
    assert "does not look for weak spots when cases are not independent" in EN(
        Written(project, WeakSlices).study.answer
    )
    rivals = Written(project, Rivals)
    assert rivals.said[0] == "“b” is not tested against “a”, as some cases share a patient or unit."
    ordered = Written(edits.put_in_order(table([[5, 1, 0]] * 3), [2, 0, 1]), Design)
    assert ordered.methods.endswith("in the order “c2” < “c0” < “c1”.")
    assert Written(typed(8, 2, 3, 7), Design).methods == ""


def test_mistakes_come_by_their_distance_from_the_middle_of_a_grey_zone():
    project = edits.set_grey_zone(scored([1, 0, 1, 0, 1], [0.15, 0.7, 0.02, 0.95, 0.4]), 0.2, 0.6)
    rows = rows_behind(Evaluation(project), "mistakes", Progress())
    assert list(rows.rows) == [3, 2, 1, 0]
    assert list(rows_behind(Evaluation(project), "undecided", Progress()).rows) == [4]
    assert len(rows_behind(Evaluation(scored([1, 0], [0.2, 0.7])), "undecided", Progress())) == 0


@pytest.mark.parametrize(("scores", "is_thinned"), [(29, False), (30, True)])
def test_a_table_of_over_30_thresholds_is_thinned_for_the_page_and_says_so(scores, is_thinned):
    project = scored(np.arange(scores) % 2, np.arange(scores) + 10)
    project = replace(project, report=replace(project.report, sections=("cut_offs",)))
    written = Written(project, CutOffs)
    assert ("of the 31 thresholds are listed" in written.text) == is_thinned
    assert (len(written.tables[0]) <= 30, len(written.tables[-1])) == (True, scores + 1)
    assert [written.tables[-1]["score ≥ 14"][name].value for name in ("FN", "FP")] == [2, 13]


def test_a_review_lists_its_corrections_with_the_figures_before_and_after(opened):
    project = opened("actual,predicted\n1,1\n1,0\n1,0\n0,0\n0,1\n0,0\n1,1\n")
    for row, truth in ((1, ("0",)), (4, ("1",)), (0, ())):
        mark = with_key(new_mark(project.dataset, row, truth), project.dataset)
        project = set_mark(project, row, mark)
    written = Written(project, Review)
    figures, corrections = written.tables
    assert written.text.startswith("3 labels were reviewed, and 2 marked as wrong. Reviewing only")
    assert written.text.endswith("2 of 3 mistakes, but 1 of 4 correct calls.")
    assert values(figures["Recall"]) == [0.5, 0.75]
    assert {line: texts(row) for line, row in corrections.items()} == {
        "3": ["1", "0"],
        "6": ["0", "1"],
    }
    marks = written.json["marks"]
    assert (marks["wrong"], marks["unplaced"]) == (2, 0)
    assert marks["cases"][1] == {"line": 3, "label": "1", "truth": "0"}
    assert (written.findings, written.headlines, bool(written.methods)) == ({}, [], True)
    shown = Written(written.study.what_if, Review)
    assert shown.headlines[0].startswith("What-if: 2 labels corrected. Reviewing only")
    assert (list(shown.findings), shown.methods) == (["only_mistakes_reviewed"], "")
    assert Written(edits.set_count(project, 0, 0, 50), Review).headlines == []


@pytest.mark.parametrize(("times", "method"), [(1, "999 shuffles"), (200, "in a sample")])
def test_a_weak_slice_is_told_with_its_rates_here_and_elsewhere(opened, times, method):
    lines = {"A": (95, 5, 5, 95), "B": (60, 40, 4, 96), "C": (93, 7, 7, 93)}
    rows = (
        f"{line},{cell},{count * times}\n"
        for line, counts in lines.items()
        for cell, count in zip(("1,1", "1,0", "0,1", "0,0"), counts, strict=True)
    )
    written = Written(
        opened("line,actual,predicted,count\n" + "".join(rows), "--slices"), WeakSlices
    )
    finding = next(iter(written.study.findings()))
    assert (
        f"{40 * times:,} of {100 * times:,} “1” cases are missed (40.0%, against 6.0% elsewhere)."
        in EN(finding.text)
    )
    assert finding.place.kind == "cell"
    assert finding.comes_first and "looks worse than it will" in EN(finding.text)
    first = next(iter(written.tables[0].values()))
    assert first["Weak in"].text == "Misses among its “1” cases"
    assert values(first)[1:4] == pytest.approx([100 * times, 40 * times, 52 / 3 * times])
    assert method in written.methods
    assert (written.said[0], first["Expected"].text) == (
        "The weakest spot is line = “B”.",
        f"{52 / 3 * times:,.0f}",
    )


def three_scores():
    scores = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.05, 0.05, 0.9], [0.3, 0.5, 0.2]])
    model = Model("m", scores.argmax(axis=1).astype(np.int16), dict(enumerate(scores.T)))
    return measured(Cases(tuple("abc"), np.array([0, 0, 1, 1], np.int16), (model,)))


def test_mistakes_among_many_classes_come_by_their_top_score():
    rows = rows_behind(Evaluation(three_scores()), "mistakes", Progress())
    assert [list(map(EN, rows.known(place)[1:5])) for place in range(len(rows))] == [
        ["b", "c", "mismatch", "0.9"],
        ["a", "b", "mismatch", "0.6"],
    ]


def test_rows_are_streamed_in_their_order_with_empty_cells_empty(opened):
    project = opened("note,actual,probability\nx,0,0.6\n,0,0.9\ny,1,0.7\n", "--threshold", 0.5)
    rows = rows_behind(Evaluation(project), "mistakes", Progress())
    assert list(rows.source.stream(rows.rows, Progress())) == [["", "0", "0.9"], ["x", "0", "0.6"]]
    assert rows.facts.is_mistake(0)


def test_a_report_has_the_plots_that_its_data_and_its_questions_call_for():
    def drawn(project, *asked):
        project = replace(project, report=replace(project.report, plots=asked))
        return [picture.chart.id for picture in Written(project, Plots).pictures]

    project = scored([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])
    usual = ["tradeoff", "roc", "distribution"]
    assert (drawn(project), drawn(typed(8, 2, 3, 7))) == (usual, usual[:1])
    assert drawn(replace(project, error_costs=ErrorCosts(cost_fn=5))) == [*usual, "cost"]
    assert drawn(project.with_settings(Use(0.1))) == [*usual, "prevalence"]
    assert drawn(project, "calibration", "class_curves") == [*usual, "calibration"]
    assert drawn(three_scores(), "class_curves") == ["heat_map", "tradeoff", "class_curves"]


@pytest.mark.parametrize(
    ("name", "cell", "is_searched"),
    [
        ("lot", lambda n, actual: "xy"[n // 2 % 2], True),
        ("flag", lambda n, actual: n // 2 % 2, True),
        ("second", lambda n, actual: actual ^ (n % 7 == 0), False),
        ("prediction_b", lambda n, actual: n // 2 % 2, False),
        ("score_b", lambda n, actual: n * 37 % 100 / 100, False),
        ("humidity", lambda n, actual: n * 37 % 100 / 100, True),
        ("other", lambda n, actual: (n * 37 % 60 + 40 * actual) / 100, False),
    ],
)
def test_no_slice_is_sought_in_another_models_output(opened, name, cell, is_searched):
    rows = "".join(f"{n % 2},{n % 2 ^ (n % 5 == 0)},{cell(n, n % 2)}\n" for n in range(200))
    options = "--actual", "actual", "--predicted", "predicted", "--score", "", "--slices"
    written = Written(opened(f"actual,predicted,{name}\n" + rows, *options), WeakSlices)
    assert (name in written.json["slices_searched"]) == is_searched
    assert ("no weak spot was found" in written.text) == is_searched


def test_a_thinned_table_of_thresholds_steps_evenly_along_the_roc_curve():
    project = scored(*calibrated(np.random.default_rng(0), 2000, prevalence=0.1))
    listed = CutOffList(Evaluation(project))
    counts = [listed[row].counts for row in listed.spread(21)]
    along = [c.tp / (c.tp + c.fn) + c.fp / (c.fp + c.tn) for c in counts]
    assert (along[0], along[-1]) == (2, 0)
    assert max(-np.diff(along)) < 0.15
    assert Evaluation(project).counts in counts


def test_one_class_against_the_rest_keeps_all_the_classes_in_json():
    found = Written(edits.set_positive(table([[5, 1, 0]] * 3), 0), Summary).json
    assert (found["matrix"], found["all_classes"]["matrix"]) == ([[5, 1], [10, 2]], [[5, 1, 0]] * 3)


@pytest.mark.parametrize(("missed", "slices"), [(109_500, 1), (120_000, 2)])
def test_a_second_slice_must_be_a_tenth_worse_than_the_cases_left(opened, missed, slices):
    misses = {"A": 100_000, "B": 400_000, "C": missed}
    rows = (f"{k},1,0,{n}\n{k},1,1,{10**6 - n}\n{k},0,0,1000\n" for k, n in misses.items())
    project = opened("line,actual,predicted,count\n" + "".join(rows), "--slices")
    found = [each["where"] for each in Written(project, WeakSlices).json["slices"]]
    assert found == [["line=B"], ["line=C"]][:slices]


def test_a_grey_zone_has_no_threshold_of_its_own_among_the_rows_or_the_markers():
    project = edits.set_grey_zone(scored(*calibrated(np.random.default_rng(0), 200)), 0.3, 0.6)
    assert len(CutOffList(Evaluation(project)).spread(21)) <= 20
    assert Written(project, Markers).json["markers"]["m0"]["rule"] is None
