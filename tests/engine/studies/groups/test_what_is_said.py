"""The verdict on the groups, the notes beside it, and the methods behind it."""

import pytest
from scipy import stats

from engine.data.slices import Field
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.thresholds.targets import Target
from engine.studies.finding import Place
from engine.studies.groups.grouping import compare_groups_on
from engine.studies.groups.slices.study import ask_for_slices
from engine.studies.groups.study import Groups
from engine.studies.thresholds.targets import set_target
from engine.text import Wording
from tests.engine.studies.groups.making import grouped
from tests.engine.studies.written import EN, Written
from tests.support import SITE, study

SOUND, WEAK, NOISY = (90, 10, 10, 90), (50, 50, 10, 90), (90, 10, 70, 30)
ALIKE, UNLIKE = {"A": SOUND, "B": SOUND}, {"A": SOUND, "B": WEAK}
UNEVEN = dict.fromkeys("ABCDEF", SOUND) | {"W": (60, 40, 10, 90), "X": WEAK}
EVEN = [[9, 1, 0], [0, 9, 1], [1, 0, 9]]
NONE = "No group is clearly worse than the others in {}."
FEW = "No group is clearly worse in recall or specificity, but {} too few to compare."


def days(*counts):
    return {f"2026-10-0{day}": each for day, each in enumerate(counts, 1)}


FALLING = days((90, 10, 10, 90), (70, 30, 10, 90), (50, 50, 10, 90))


@pytest.mark.parametrize(
    ("groups", "field", "metric", "said"),
    [
        (ALIKE, "inspection", None, NONE.format("miss rate or over-detection rate")),
        (ALIKE, "inspection", "recall", NONE.format("detection rate")),
        (UNLIKE, "ml", "specificity", NONE.format("specificity")),
        ({"A": (5, 5, 0, 9), "B": (5, 4, 0, 9)}, "ml", None, FEW.format("9 misses are")),
        ({"A": (5, 5, 0, 9), "B": (5, 4, 0, 9)}, "ml", "recall", NONE.format("recall")),
        ({"A": (5, 5, 0, 9), "B": (5, 5, 0, 9)}, "ml", None, NONE.format("recall or specificity")),
        ({"A": (5, 1, 0, 9), "B": (4, 1, 0, 9)}, "ml", None, NONE.format("recall or specificity")),
        ({"A": (9, 9, 0, 0), "B": (9, 9, 0, 0), "": (0, 0, 9, 9)}, "ml", None, NONE.format("recall")),
        ({"A": (0, 0, 9, 9), "B": (0, 0, 9, 9), "": (9, 10, 0, 0)}, "ml", None, NONE.format("specificity")),
        ({"A": EVEN, "B": EVEN}, "ml", None, NONE.format("accuracy")),
        (FALLING, "ml", None, "Recall falls over time (corrected p < 0.001)."),
        (FALLING, "inspection", None, "Miss rate rises over time (corrected p < 0.001)."),
        (FALLING, "ml", "specificity", "Recall falls over time (corrected p < 0.001)."),
        (FALLING, "ml", "recall", "Site “2026-10-03” does worse. Recall is 0.500, against 0.800 elsewhere (corrected p < 0.001)."),
    ],
)  # fmt: skip
def test_the_verdict_names_what_was_tested(groups, field, metric, said):
    found = study(compare_groups_on(grouped(groups), metric), Groups)
    assert Wording(field=field)(found.verdict(FIELDS[field])) == said


@pytest.mark.parametrize(
    ("found", "missing", "rest"),
    [
        ((74, 88), "“A” (74.0%) does", "The other meets it."),
        ((74, 81, 81), "“A” (74.0%) does", "The others have too few cases to prove it."),
        ((79, 79, 79, 88, 88), "“A” (79.0%), “B” (79.0%), “C” (79.0%) do", "The others meet it."),
        ((79, 79, 79, 79, 81), "“A” (79.0%), “B” (79.0%), “C” (79.0%), … do", "The other has too few cases to prove it."),
    ],
)  # fmt: skip
def test_groups_that_miss_a_goal_are_named_whether_or_not_they_do_worse(found, missing, rest):
    groups = {name: (tp, 100 - tp, 10, 90) for name, tp in zip("ABCDE", found, strict=False)}
    project = compare_groups_on(grouped(groups), "specificity")
    written = Written(set_target(project, Target("recall", ">=", 0.8)), Groups)
    goal = f"Site {missing} not meet the goal of recall at least 80%."
    assert written.said == [f"{goal} No group is clearly worse than the others. {rest}"]
    assert written.headlines == []
    assert written.json["groups"]["A"]()["targets"][0]["status"] == "missed"


def test_the_two_clearest_shortfalls_are_findings_unless_a_weak_spot_tells_of_them():
    project = grouped(UNEVEN | {"Y": NOISY})
    first, second = study(project, Groups).findings()
    expected = [("caution", Place("groups", g)) for g in "YX"]
    assert [(f.severity, f.place) for f in (first, second)] == expected
    said = "Site “Y” does significantly worse: Specificity is 0.300, against 0.900 elsewhere (corrected p < 0.001)."
    assert EN(first.text) == said
    assert list(study(ask_for_slices(project), Groups).results.prepared()[Groups].findings()) == []


def test_only_a_falling_trend_is_a_finding_and_the_clearer_of_two_is_told():
    falling = Written(grouped(FALLING | {"": NOISY}), Groups)
    finding = falling.findings["falling_trend"]
    assert (finding.severity, finding.place) == ("caution", Place("groups"))
    assert EN(finding.text) == "Recall falls over time (corrected p < 0.001)."
    assert falling.methods.endswith("The trend over time was tested by the Cochran–Armitage test.")
    both = Written(grouped(days((90, 10, 70, 30), (80, 20, 40, 60), (70, 30, 10, 90))), Groups)
    assert both.headlines == ["Specificity rises over time (corrected p < 0.001)."]
    assert "falling_trend" not in both.findings


def test_cases_with_no_call_count_as_wrong_and_their_share_is_given():
    written = Written(grouped({"A": SOUND, "B": (45, 5, 10, 90, 50)}), Groups)
    assert written.said == [
        "Site “B” does worse. Recall is 0.450, against 0.900 elsewhere (corrected p < 0.001). "
        "That counts as wrong the 25% of its cases that got no call.",
        "The tests count undecided and unanswered cases as wrong.",
    ]
    expected = [("B", 50), ("A", 0)]
    assert [(name, row["No call"].value) for name, row in written.tables[1].items()] == expected
    assert written.study.metric(FIELDS["ml"]).id == "worst_recall"
    assert written.study.worst_in(RECALL) is None
    elsewhere = Written(grouped({"A": (*SOUND, 1), "B": WEAK}), Groups)
    assert elsewhere.said[0].endswith("). That counts the cases with no call as wrong.")


def test_the_worst_group_in_a_metric_is_the_clearest_that_is_significant():
    groups = study(grouped(UNEVEN), Groups)
    group, test = groups.worst_in(RECALL)
    p = 8 * stats.fisher_exact([[50, 50], [600, 100]], "less").pvalue
    assert group.name == "X"
    assert test.p == pytest.approx(p, rel=1e-6, abs=0)
    assert groups.worst_in(SPECIFICITY_METRIC) is None


WEIGHED = "Cases are those that were seen. Every other figure is an estimate."


@pytest.mark.parametrize(
    ("make", "notes", "method"),
    [
        (lambda: grouped(ALIKE, weights=(9, 1)), [WEIGHED], "inverts Newcombe’s interval"),
        (lambda: grouped(FALLING, weights=(9, 1)), [WEIGHED, "No trend is tested among weighted cases."], "Newcombe"),
        (lambda: grouped(FALLING | {"": SOUND}, weights=(9, 1)), [WEIGHED, "No trend is tested among weighted cases."], "Newcombe"),
        (lambda: edits.narrow_to_group(grouped(ALIKE), SITE, "B"), ["All the groups are listed, though the other pages show only “B”."], "Fisher"),
        (lambda: grouped({"01/02/2026": SOUND, "03/04/2026": SOUND}, Field("d", "day", order="dmy")), ["Dates are read day first."], "Fisher"),
        (lambda: grouped({"01/02/2026": SOUND, "03/04/2026": SOUND}, Field("d", "day", order="mdy")), ["Dates are read month first."], "Fisher"),
        (lambda: grouped({"26/02/01": SOUND, "26/04/03": SOUND}, Field("d", "day", order="ymd")), ["Dates are read year first."], "Fisher"),
        (lambda: grouped({"A": (0, 0, 9, 9), "": (9, 9, 0, 0), "B": (0, 0, 9, 9)}), ["Only “no” cases are divided by this column, so only they are counted."], "Fisher"),
    ],
)  # fmt: skip
def test_the_notes_say_how_the_groups_were_made(make, notes, method):
    written = Written(make(), Groups)
    assert (written.said[1:], method in written.methods) == (notes, True)


def test_a_group_with_a_call_that_was_never_checked_has_no_figures(opened):
    rows = "A,1,1\nA,0,0\nA,,0\nA,1,0\nB,1,1\nB,0,1\nB,,0\n" * 20
    project = opened("site,actual,predicted\n" + rows, "--unchecked", "scale", "--by", "site")
    expected = "In “B”, one of the calls was never checked, so there are no figures."
    assert Written(project, Groups).said[-1] == expected
