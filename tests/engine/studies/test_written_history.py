"""What reports say of a threshold on other cases, of later months and of groups, figure by figure."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import Table
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from engine.data.slices import DateOrder, Field
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import METRICS
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.floors import floor_options
from engine.stats.thresholds.search import Aim, Goal, Search
from engine.stats.thresholds.targets import Target
from engine.studies.compare.history import History
from engine.studies.finding import Place
from engine.studies.groups.folds import Folds
from engine.studies.groups.grouping import GroupBy, date_orders, with_date_order
from engine.studies.groups.study import Groups
from engine.studies.groups.tables import GroupTables
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.targets import Targets, set_target
from engine.studies.thresholds.transfer import Transfer
from tests.engine.studies.written import EN, Written, by_name, share, texts, values, with_limits
from tests.support import SITE, scored, typed


def month(tp, fn, fp, tn):
    return scored([1, 1, 0, 0], [0.8, 0.2, 0.8, 0.2], [tp, fn, fp, tn])


def months(first, *later):
    """They are named data, m1, m2 and so on."""
    for place, each in enumerate(later, 1):
        named = edits.project_of(replace(each.dataset, name=f"m{place}"), 1)
        first = edits.add_dataset(first, named, "")
    return first


def with_floor(project, floor=0.9):
    return edits.find_best(project, Goal(Aim.MIN_RECALL, floor))


def holm(p_values):
    return multipletests(p_values, method="holm")[1]


def wilson_low(part, whole):
    return proportion_confint(part, whole, method="wilson")[0]


def grouped(opened, groups, *options, column="site"):
    """From each group's TP, FN, FP and TN."""
    rows = (
        f"{name},{cell},{count}\n"
        for name, counts in groups.items()
        for cell, count in zip(("1,1", "1,0", "0,1", "0,0"), counts, strict=True)
        if count
    )
    return opened(f"{column},actual,predicted,count\n" + "".join(rows), "--by", column, *options)


@pytest.mark.parametrize(("found", "verb"), [((90, 82, 75), "falling"), ((75, 82, 90), "rising")])
def test_a_history_gives_each_month_and_the_slope(found, verb):
    project = months(*(month(tp, 100 - tp, 20, 180) for tp in found))
    written = Written(set_target(project, Target("recall", ">=", 0.8)), History)
    [rows] = written.tables
    assert list(rows) == ["data", "m1", "m2"]
    assert list(rows["m1"])[2:5] == ["Recall", "Specificity", "Precision"]
    assert values(rows["m1"])[:5] == pytest.approx([300, 1 / 3, 0.82, 0.9, 82 / 102])
    statuses = {90: "Met", 82: "Not yet proven", 75: "Not met"}
    assert [row["Goals"].text for row in rows.values()] == [statuses[tp] for tp in found]
    # The linear-by-linear test has n − 1 where Cochran and Armitage have n.
    z = Table([[tp, 100 - tp] for tp in found]).test_ordinal_association().zscore
    p = 2 * 2 * stats.norm.sf(abs(z) * (300 / 299) ** 0.5)
    said = f"Recall is {verb}, by about 7.5 points from one data set to the next (corrected p = {p:.3f})."
    assert written.said == [said]
    assert [(EN(f.text), f.place.kind) for f in written.findings.values()] == [
        (said, "other_cases")
    ] * (verb == "falling")
    assert written.json["history"]["trends"]["recall"] == {
        "slope": pytest.approx((found[2] - found[0]) / 200),
        "p": pytest.approx(p),
        "direction": verb,
        "uneven": False,
    }
    assert "Cochran–Armitage" in written.methods


def test_inspection_follows_misses_and_false_alarms_from_month_to_month():
    project = months(month(90, 10, 30, 170), month(85, 15, 20, 180))
    written = Written(project, History, "inspection")
    assert values(written.tables[0]["m1"])[2:4] == pytest.approx([0.15, 0.1])
    assert [row.estimate.value for row in written.pictures[0].scene.forest.rows] == [0.1, 0.15]
    assert ("needs three data sets" in written.text, written.methods) == (True, "")


def test_the_month_of_the_fit_is_marked_and_left_out_of_the_trend():
    project = months(with_floor(month(100, 0, 20, 180)), *[month(80, 20, 20, 180)] * 3)
    written = Written(project, History)
    assert list(written.tables[0]) == ["data (threshold chosen here)", "m1", "m2", "m3"]
    assert written.said == ["There is no clear trend in recall or specificity."]
    listed = written.json["history"]["datasets"]
    assert [(d["dataset"], d["chosen_here"], d["where"], d["targets"]) for d in listed[:2]] == [
        ("data", True, [], []),
        ("m1", False, [], []),
    ]
    assert Written(edits.set_count(project, 0, 0, 7), History).blocks == []


def test_the_worst_month_is_named_with_its_figure():
    written = Written(months(*(month(tp, 100 - tp, 20, 180) for tp in (95, 60, 94))), History)
    assert written.text.endswith("It is lowest in “m1”, at 0.600.")
    assert list(written.findings) == ["uneven_history"]


@pytest.mark.parametrize(
    ("tp", "said", "finding"),
    [
        (98, "Met: recall is 98.0%", None),
        (93, f"93.0%, but it could be as low as {wilson_low(93, 100):.1%}.", "caution"),
        (85, "Not met: recall is 85.0%", "problem"),
    ],
)
def test_a_floor_is_judged_on_the_next_month(tp, said, finding):
    project = months(with_floor(month(95, 5, 20, 180)), month(tp, 100 - tp, 20, 180))
    written, hold = Written(project, Transfer), Written(project, WillItHold)
    assert written.text.startswith("The threshold of 0.8 was chosen on “data”")
    assert said in written.text
    assert said in EN(written.study.answer)
    assert [said in each for each in written.headlines] == [True] * (finding is None)
    assert [each.severity for each in hold.findings.values()] == [finding] * bool(finding)
    best = hold.json["best"]
    assert (best["shown"], best["holdout"], hold.blocks) == (finding is None, None, [])
    assert best["chosen_on"] == {"dataset": "data", "where": [], "in_view": False}
    [rows] = written.tables
    assert list(rows["Cases"]) == ["Where chosen (data)", "Where measured (m1)"]
    assert [with_limits(cell) for cell in rows["Recall"].values()] == [
        share(95, 100),
        share(tp, 100),
    ]


def test_a_shift_in_the_share_of_positives_has_fishers_p_and_both_shares():
    written = Written(months(with_floor(month(95, 5, 30, 270)), month(152, 8, 24, 216)), Transfer)
    p = holm([2 * stats.fisher_exact([[100, 300], [160, 240]], "less").pvalue, 1, 1])[0]
    assert written.json["tuning"]["shifts"]["share_of_positives"] == {
        "size": pytest.approx(0.15),
        "p": pytest.approx(p),
        "shifted": True,
    }
    [finding] = written.findings.values()
    assert (finding.id, finding.place) == ("share_shifted", Place("metric", "prevalence"))
    assert "from 25% to 40% (corrected p < 0.001)" in EN(finding.text)
    assert "Kolmogorov–Smirnov" in written.methods


@pytest.mark.parametrize(
    ("later", "findings"),
    [
        ((9500 * 1.17, 500 * 1.17, 3000, 27_000), []),
        ((9500 * 1.22, 500 * 1.22, 3000, 27_000), ["share_shifted"]),
        ((9500, 500, 5700, 24_300), []),
        ((9500, 500, 6300, 23_700), ["scores_shifted"]),
    ],
)
def test_a_shift_that_is_shown_is_a_finding_only_if_it_is_large(later, findings):
    project = months(with_floor(month(9500, 500, 3000, 27_000)), month(*later))
    written = Written(project, Transfer)
    assert ("shifted" in written.text, list(written.findings)) == (True, findings)
    if findings == ["scores_shifted"]:
        assert "“0” cases have shifted up (distance 0.110" in written.text
        assert written.findings["scores_shifted"].place == Place("other_cases")


def test_the_plain_and_the_assured_threshold_stand_side_by_side():
    scores = [0.8, 0.5, 0.2] * 2
    project = with_floor(scored([1, 1, 1, 0, 0, 0], scores, [92, 7, 1, 8, 26, 166]))
    written = Written(project, WillItHold)
    [rows] = written.tables
    assert list(rows["None"]) == ["Threshold", "Recall", "Precision", "FN", "FP"]
    assert values(rows["None"]) == pytest.approx([0.8, 0.92, 0.92, 8, 8])
    assert values(rows["With a margin"]) == pytest.approx([0.5, 0.99, 99 / 133, 1, 34])
    assert (
        "threshold of 0.5 would leave a safety margin, with precision of 74.4% in place of 92.0%"
        in written.text
    )
    assert "On the cases that it was chosen on, it is 0.920" in written.text
    assert "95% of the thresholds chosen lay between 0.5 and 0.8 (200 resamples)." in (written.text)
    assert "could not be met" not in written.text
    assert "200 Poisson bootstrap" in written.methods


def test_a_goal_that_many_resamples_miss_says_how_many():
    project = edits.find_best(month(92, 8, 8, 92), Goal(Aim.MIN_PRECISION, 0.9))
    written = Written(project, WillItHold)
    done = written.json["best"]["holdout"]["resamples"]
    # Precision of 92 in 100 falls under 90% in about one resample in four.
    assert 135 < done < 170
    assert f"In {200 - done} further resamples" in written.text


def test_targets_are_listed_with_their_figures_and_the_worst_gives_the_answer():
    project = typed(90, 10, 40, 160)
    for target in (("recall", ">=", 0.8), ("fpr", "<=", 0.1), ("mcc", ">=", 0.9)):
        project = set_target(project, Target(*target))
    written = Written(set_target(project, Target("roc_auc", ">=", 0.5)), Targets)
    low, _ = proportion_confint(90, 100, method="wilson")
    assert (
        written.said[0]
        == f"Met: recall is 90.0%, and {low:.1%} at worst. The goal is at least 80%."
    )
    assert [said.partition(":")[0] for said in written.said[1:3]] == ["Not met"] * 2
    assert "does not apply" in written.said[3]
    assert EN(written.study.answer) == "2 of 4 goals are not met."


SITES = {"A": (90, 10, 10, 90), "B": (70, 30, 12, 88), "C": (45, 5, 5, 45), "D": (8, 1, 2, 18)}


def test_a_group_that_does_worse_is_given_against_the_others(opened):
    written = Written(grouped(opened, SITES, "--require", "recall>=0.8"), Groups)
    figures, counts = written.tables
    assert written.said == [
        f"Site “B” does worse. Recall is 0.700, against {143 / 159:.3f} elsewhere (corrected p < 0.001). "
        "Site “B” (70.0%) does not meet the goal of recall at least 80%. "
        "Of the other 3, 1 meets it, and the rest have too few cases to prove it."
    ]
    assert list(figures) == list(counts) == ["B", "D", "A", "C"]
    assert (figures["B"]["Cases"].value, with_limits(figures["B"]["Recall"])) == (
        200,
        share(70, 100),
    )
    assert {name: tuple(values(row)[:4]) for name, row in counts.items()} == SITES
    assert [row["Note"].text for row in counts.values()] == ["Does worse", "Small group", "", ""]
    statuses = [row["recall at least 80%"].text for row in counts.values()]
    assert statuses == ["Not met", "Not yet proven", "Met", "Not yet proven"]
    p = 8 * stats.fisher_exact([[70, 30], [143, 16]], "less").pvalue
    assert counts["B"]["Corrected p"].value == pytest.approx(p)
    assert written.findings["group_does_worse"].place == Place("groups", "B")
    assert ("Fisher" in written.methods, "Armitage" in written.methods) == (True, False)


def test_inspection_says_it_of_misses(opened):
    written = Written(grouped(opened, SITES), Groups, "inspection")
    assert f"is 0.300, against {16 / 159:.3f} elsewhere" in written.said[0]


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        ({"A": (90, 10, 10, 90), "B": (88, 12, 9, 91)}, "No group is clearly worse"),
        ({"A": (90, 10, 10, 90)}, "There is only one group"),
        (
            {"A": (99, 1, 1, 99), "B": (70, 30, 1, 99), "C": (99, 1, 50, 50)},
            "2 groups do worse, most clearly “C”. Specificity is 0.500, against 0.990",
        ),
    ],
)
def test_the_verdict_on_the_groups(opened, groups, said):
    assert Written(grouped(opened, groups), Groups).text.startswith(said)


def test_a_group_is_small_under_30_cases_or_10_of_a_class(opened):
    groups = {"A": (9, 1, 2, 18), "B": (9, 1, 2, 17), "C": (8, 1, 5, 50)}
    study = Written(grouped(opened, groups), Groups).study
    assert [study.is_small(group) for group in study.groups] == [False, True, True]


def test_a_trend_in_time_counts_the_days_that_have_no_case(opened):
    days, found = np.array([0, 1, 5, 6]), np.array([95, 93, 84, 80])
    groups = {f"2026-10-0{d + 1}": (tp, 100 - tp, 5, 95) for d, tp in zip(days, found, strict=True)}
    written = Written(grouped(opened, groups, column="date"), Groups)
    outcomes = (np.arange(100) < found[:, None]).ravel()
    line = stats.linregress(np.repeat(days, 100), outcomes)
    assert written.json["trend"] == {
        "metric": "recall",
        "slope": pytest.approx(line.slope),
        "p": pytest.approx(2 * stats.chi2.sf(400 * line.rvalue**2, 1)),
    }
    assert written.headlines == written.said == ["Recall falls over time (corrected p < 0.001)."]
    assert list(written.pictures[0].scene.forest.places) == list(days)
    assert "rises" in Written(grouped(opened, groups, column="date"), Groups, "inspection").text


def test_a_group_of_many_classes_is_held_against_the_same_classes_elsewhere(opened):
    rows = [
        "A,a,a,40",
        "A,a,b,20",
        "A,b,b,15",
        "A,b,c,5",
        "B,a,a,38",
        "B,a,c,2",
        "B,b,b,54",
        "B,b,a,6",
        "B,c,c,50",
    ]
    project = opened("site,actual,predicted,count\n" + "\n".join(rows), "--by", "site")
    written = Written(project, Groups)
    elsewhere = (60 * 38 / 40 + 20 * 54 / 60) / 80
    assert f"Accuracy is 0.688, against {elsewhere:.3f} for the same classes" in written.text
    # Of the 22 errors in class a and the 11 in b, site A's share would be 60% and 25%.
    p = 2 * stats.binom.sf(24, 33, (22 * 0.6 + 11 * 0.25) / 33)
    assert values(written.tables[1]["A"])[:3] == pytest.approx([55, 25, p])
    assert "binomial" in written.methods


def test_folds_are_shown_pooled_and_as_mean_and_sd(opened):
    folds = {1: (8, 2, 1, 9), 2: (18, 2, 1, 9), 3: (7, 3, 2, 8), 4: (0, 0, 1, 9)}
    [rows] = Written(grouped(opened, folds, column="fold"), Folds).tables
    assert texts(rows["Recall"]) == ["0.825", "0.800 ± 0.100", "3"]


def test_a_kind_of_defect_is_small_under_10_of_its_own_cases(opened):
    text = (
        "kind,actual,predicted,count\ndent,1,1,10\nscratch,1,1,5\nscratch,1,0,4\n,1,1,3\n,0,0,500\n"
    )
    written = Written(opened(text, "--by", "kind"), Groups)
    study = written.study
    assert sorted((study.size_of(g), study.is_small(g)) for g in study.shown) == [
        (3, True),
        (9, True),
        (10, False),
    ]
    assert "Only “1” cases are divided" in written.text


def test_the_overview_of_groups_notes_both_the_test_and_the_target(opened):
    written = Written(grouped(opened, SITES, "--require", "specificity>=0.8"), Groups)
    tables = GroupTables(
        written.study, written.page.tables, written.page.field, METRICS["precision"]
    )
    rows = by_name(tables.overview([METRICS["recall"]]))
    assert [rows["B"][name].value for name in ("Cases", "Precision", "Recall")] == [
        200,
        70 / 82,
        0.7,
    ]
    assert {name: row["Note"].text for name, row in rows.items()} == {
        "A": "Met",
        "B": "Worse in recall · Met",
        "C": "Not yet proven",
        "D": "Small group · Not yet proven",
    }


def test_typed_counts_have_no_groups_and_no_problem_with_them():
    study = Written(typed(8, 2, 3, 7).with_settings(GroupBy(SITE)), Groups).study
    assert (study.groups, study.problem) == ((), None)


def test_a_target_that_is_not_met_is_a_finding_with_its_limits_in_json():
    project = set_target(typed(90, 10, 40, 160), Target("recall", ">=", 0.85))
    written = Written(set_target(project, Target("fpr", "<=", 0.1)), Targets)
    assert {name: (f.severity, f.place) for name, f in written.findings.items()} == {
        "target_not_shown": ("caution", Place("metric", "recall")),
        "target_missed": ("problem", Place("metric", "fpr")),
    }
    assert tuple(written.json["targets"][0][key] for key in ("value", "low", "high")) == share(
        90, 100
    )


def test_groups_are_plotted_weakest_first_and_judged_on_any_target(opened):
    sound = {"A": (90, 10, 10, 90), "B": (88, 12, 9, 91)}
    written = Written(set_target(grouped(opened, sound), Target("roc_auc", ">=", 0.5)), Groups)
    assert [row.name for row in written.pictures[0].scene.forest.rows] == ["B", "A"]
    assert [group.outcomes[0].status for group in written.study.groups] == ["not_shown"] * 2
    assert "Note" not in written.tables[1]["A"]


def test_two_days_with_a_gap_between_are_no_trend(opened):
    days = {"2026-10-01": (99, 1, 5, 95), "2026-10-04": (60, 40, 5, 95)}
    assert Written(grouped(opened, days, column="date"), Groups).study.trend is None


def test_one_kind_of_defect_beside_the_good_parts_divides_only_the_defects(opened):
    text = "kind,actual,predicted,count\ndent,1,1,10\ndent,1,0,4\n,0,0,500\n"
    assert "Only “1” cases are divided" in Written(opened(text, "--by", "kind"), Groups).text


def test_a_new_order_of_day_and_month_reaches_the_groups_of_that_column_alone():
    first, second = get_args(DateOrder)[:2]
    project = typed(8, 2, 3, 7).with_settings(GroupBy(Field("date", "month", order=first)))
    assert date_orders(with_date_order(project, "date", second)) == {"date": second}
    assert date_orders(with_date_order(project, "other", second)) == {"date": first}


def test_clustered_cases_are_offered_the_plain_threshold_only():
    curve = Evaluation(month(95, 5, 20, 180)).curve
    options = floor_options(
        curve, Search(Goal(Aim.MIN_RECALL, 0.8), ErrorCosts(), IntervalRule()), True
    )
    assert (options.plain.counts, options.assured) == ((95, 5, 20, 180), None)
