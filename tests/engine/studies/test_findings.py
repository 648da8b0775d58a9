"""Findings fire on planted faults and stay quiet on sound models; groups, rivals and rows."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from benchmarks import findings as simulation
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target
from engine.studies.compare.pins import Pins
from engine.studies.compare.rivals import Rivals
from engine.studies.findings.study import Findings
from engine.studies.groups.study import Groups
from engine.studies.thresholds.targets import set_target
from engine.text import Wording
from tests.support import SITE, calibrated, csv_of, four_counts, scored, study, table, typed


def found(project):
    return {finding.id: finding for finding in study(project, Findings).ranked}


def planted(name):
    generator = np.random.default_rng(3)
    truth, scores = calibrated(generator, 3000)
    site = generator.integers(0, 4, 3000)
    return {
        "no_better_than_majority": lambda: typed(5, 45, 40, 410),
        "imbalance": lambda: typed(10, 20, 15, 1955),
        "nearly_all_positive": lambda: typed(98, 2, 95, 5),
        "class_never_predicted": lambda: table([[30, 2, 0], [3, 30, 0], [10, 10, 0]]),
        "leans_to_misses": lambda: typed(60, 40, 50, 950),
        "leans_to_false_alarms": lambda: typed(950, 50, 40, 60),
        "too_few_cases": lambda: typed(4, 1, 1, 5),
        "worse_than_chance": lambda: typed(20, 80, 75, 25),
        "scores_reversed": lambda: scored(truth, 1 - scores),
        "better_threshold": lambda: edits.set_threshold(scored(truth, scores), 0.97),
        "poorly_calibrated": lambda: scored(truth, scores**3),
        "top_confusions": lambda: table([[90, 9, 1], [2, 95, 3], [1, 1, 98]]),
        "weakest_class": lambda: table([[50, 25, 25], [1, 99, 0], [1, 0, 99]]),
        "group_does_worse": lambda: scored(
            truth, np.where(site == 2, scores / 2, scores), groups=site
        ),
    }[name]()


@pytest.mark.parametrize(
    "name",
    """no_better_than_majority imbalance nearly_all_positive class_never_predicted leans_to_misses
    leans_to_false_alarms too_few_cases worse_than_chance scores_reversed better_threshold
    poorly_calibrated top_confusions weakest_class group_does_worse""".split(),  # noqa: SIM905
)
def test_a_planted_fault_is_found(name):
    assert name in found(planted(name))


def test_many_rows_left_out_is_a_finding(evaluate):
    result = evaluate.json(evaluate.write("actual,predicted\n" + "1,1\n0,0\nNA,1\nNA,0\n" * 20))
    assert "rows_left_out" in [finding["id"] for finding in result["findings"]]


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("10 like classes of 30, recall 0.8", "weakest_class"),
        ("100 like classes of 5, recall 0.95", "weakest_class"),
        ("30 cases, 20% positive, d′ 0.3", "scores_reversed"),
        ("30 cases, 50% positive, d′ 0.3", "better_threshold"),
        ("400 cases, 50% positive, d′ 2.0", "leans_to_misses"),
    ],
)
def test_findings_fire_on_at_most_one_sound_model_in_twenty(name, finding):
    [scenario, *_] = (s for s in simulation.sound() if s.name == name and finding in s.findings)
    assert max(simulation.rates(scenario, 100).values()) <= 0.05


OF_THE_WISH = {"floor_may_not_hold", "fitted_here", "target_missed", "target_not_shown"}


def strict():
    """Nearly every positive is found, at the price of many false alarms."""
    truth, scores = calibrated(np.random.default_rng(5), 3000, prevalence=0.1)
    return edits.set_threshold(scored(truth, scores), 0.01), truth, scores


def test_advice_on_the_threshold_states_its_true_price():
    project, truth, scores = strict()
    finding = found(project)["better_threshold"]
    threshold = finding.text.values["threshold"].value
    misses, alarms = (
        [int((wrong(scores >= at)).sum()) for at in (0.01, threshold)]
        for wrong in (lambda called: truth & ~called, lambda called: ~truth & called)
    )
    price = f"Misses would go from {misses[0]} to {misses[1]}, and false alarms from {alarms[0]:,} to {alarms[1]}."
    assert Wording()(finding.text).endswith(price)
    assert finding.severity == "remark"


@pytest.mark.parametrize(
    ("wish", "remaining"),
    [
        (lambda p: p, "leans_to_false_alarms better_threshold no_better_than_majority"),
        (lambda p: edits.find_best(p, Goal(Aim.MIN_RECALL, 0.99)), ""),
        (lambda p: set_target(p, Target("recall", ">=", 0.95)), ""),
        (lambda p: set_target(p, Target("fnr", "<=", 0.05)), ""),
        (lambda p: replace(p, error_costs=ErrorCosts(cost_fn=100)), ""),
        (
            lambda p: set_target(p, Target("fpr", "<=", 0.1)),
            "leans_to_false_alarms better_threshold",
        ),
    ],
)
def test_no_finding_argues_with_what_the_user_asked_for(wish, remaining):
    assert found(wish(strict()[0])).keys() - OF_THE_WISH == set(remaining.split())


def test_accuracy_is_not_warned_of_where_the_user_judges_by_something_else():
    project = planted("imbalance")
    assert "imbalance" in found(set_target(project, Target("accuracy", ">=", 0.9)))
    assert "imbalance" not in found(set_target(project, Target("recall", ">=", 0.3)))


@pytest.mark.parametrize(
    ("limit", "expected"), [(0.95, "target_missed"), (0.88, "target_not_shown"), (0.5, None)]
)
def test_a_target_is_a_finding_unless_it_is_met(limit, expected):
    project = set_target(typed(90, 10, 10, 90), Target("recall", ">=", limit))
    assert next(iter(found(project)), None) == expected


def test_what_follows_from_the_choice_of_cases_is_not_blamed_on_the_model(evaluate):
    truth, scores = calibrated(np.random.default_rng(1), 1000)
    file = evaluate.write(csv_of(actual=truth * 1, score=scores, kind=np.where(truth, "dent", "")))

    def ids(*options):
        return [(f["id"], f["severity"]) for f in evaluate.json(file, *options)["findings"]]

    assert ids() == [("leans_to_misses", "remark")]
    assert ids("--where", "score>=0.5") == [("selected_by_output", "caution")]
    assert ids("--where", "kind=dent") == [("one_class_only", "caution")]
    assert ids("--best", "youden") == [("fitted_here", "remark")]


def test_every_class_that_is_clearly_weak_is_named():
    counts = np.diag([40, 45, 190, 190, 190, 190]) + 2
    counts[0, 1] = counts[1, 0] = 100
    said = Wording()(found(table(counts))["weakest_class"].text)
    assert said.startswith("“c0” does clearly worse")
    assert said.endswith("So does “c1”.")


def test_without_a_truth_only_findings_that_need_none_are_given():
    def said(project):
        shown = study(project, Findings).shown_in(FIELDS["agreement"])
        return [Wording(field="agreement")(finding.text) for finding in shown]

    assert "precision" in Wording()(found(typed(2, 98, 2, 898))["too_few_cases"].text)
    assert said(typed(2, 98, 2, 898)) == []
    assert said(planted("top_confusions")) == [
        "These classes are mixed up more often than the others (Comparator→New method): c0→c1 (9 cases)."
    ]


def test_tests_of_independent_cases_are_not_made_on_clusters(evaluate):
    rows = [f"p{n},1,{int(n < 4)}\n" * 10 + f"q{n},0,0\n" * 10 for n in range(8)]
    file = evaluate.write("who,actual,predicted\n" + "".join(rows))
    for cluster, is_made in (("", True), ("who", False)):
        assert ("leans_to_misses" in str(evaluate.json(file, "--cluster", cluster))) == is_made


def test_accuracy_at_the_baseline_is_only_a_remark_when_mcc_shows_skill():
    assert found(typed(20, 10, 180, 1820))["no_better_than_majority"].severity == "remark"
    assert found(typed(5, 45, 40, 410))["no_better_than_majority"].severity == "problem"


def test_groups_are_tested_by_fisher_with_holms_correction():
    project = planted("group_does_worse")
    groups = study(project, Groups).groups
    tables = np.array([group.counts for group in groups])
    assert tuple(tables.sum(axis=0)) == Evaluation(project).counts
    raw = [
        stats.fisher_exact([own[pair], (tables.sum(axis=0) - own)[pair]], "less").pvalue
        for own in tables
        for pair in ([0, 1], [3, 2])
    ]
    expected = multipletests(raw, method="holm")[1].reshape(-1, 2).min(axis=1)
    tests = study(project, Groups).shortfalls
    assert [tests[group.name].p for group in groups] == pytest.approx(expected, rel=1e-6)
    assert Evaluation(edits.narrow_to_group(project, SITE, "g2")).counts == groups[2].counts


def test_a_count_column_weighs_the_rows_of_each_group(evaluate):
    file = evaluate.write(
        csv_of(
            site="AAAABBBB",
            actual="11001100",
            predicted="10101010",
            count=[90, 10, 5, 95, 40, 60, 6, 94],
        )
    )
    groups = evaluate.json(file, "--by", "site")["groups"]
    assert [four_counts(group) for group in groups.values()] == [(90, 10, 5, 95), (40, 60, 6, 94)]
    assert [(g["small"], g["does_worse"]) for g in groups.values()] == [
        (False, False),
        (False, True),
    ]
    fisher = stats.fisher_exact([[40, 60], [90, 10]], "less").pvalue
    assert groups["B"]["p"] == pytest.approx(4 * fisher, rel=1e-6, abs=0)


def test_rivals_are_compared_by_exact_mcnemar_and_paired_delong():
    generator = np.random.default_rng(8)
    truth, main = calibrated(generator, 300)
    rival = np.clip(main + generator.normal(0, 0.2, 300), 0, 1).round(2)
    [result] = study(scored(truth, main, rivals=[rival]), Rivals).rivals
    right = [(scores >= 0.5) == truth for scores in (main, rival)]
    pairs = stats.contingency.crosstab(*right).count
    assert result.pair.switches.p == pytest.approx(mcnemar(pairs, exact=True).pvalue)
    wins = [(np.sign(s[truth][:, None] - s[~truth]) + 1) / 2 for s in (main, rival)]
    gain = wins[1] - wins[0]
    error = sum(gain.mean(axis).var(ddof=1) / gain.shape[1 - axis] for axis in (0, 1)) ** 0.5
    assert result.pair.auc_change.delong_p == pytest.approx(
        2 * stats.norm.sf(abs(gain.mean()) / error)
    )
    assert result.pair.ranking_verdict == "worse"


def test_each_rival_gets_its_own_best_threshold_for_the_goal():
    truth, main = calibrated(np.random.default_rng(9), 200)
    best = edits.find_best(scored(truth, main, rivals=[main / 4]), Goal(Aim.F1))
    [rival] = study(best, Rivals).rivals
    assert rival.pair.second.threshold == Evaluation(best).threshold / 4
    assert rival.pair.verdict == "cannot_tell"


def test_a_case_missing_for_one_model_is_left_out_of_the_comparison_only(evaluate):
    file = evaluate.write("actual,a,b\n1,1,0.9\n0,0,0.8\n1,1,\n0,1,0.1\n1,0,0.7\n")
    result = evaluate.json(file, "--predicted", "a", "--versus", "b")
    assert (four_counts(result), four_counts(result["versus"]["b"])) == ((2, 1, 1, 1), (2, 0, 1, 1))
    assert result["versus"]["b"]["differences"]["recall"]["value"] == 0.5


def test_ordering_by_confusion_puts_confused_classes_together_and_changes_no_count():
    counts = np.eye(6, dtype=int) * 50
    counts[0, 4] = counts[1, 5] = counts[2, 3] = 9
    ordered = Evaluation(edits.order_by_confusion(table(counts))).matrix
    rows, columns = np.nonzero(ordered.counts == 9)
    assert list(abs(rows - columns)) == [1, 1, 1]
    assert {(ordered.labels[r], ordered.labels[c]) for r, c in zip(rows, columns, strict=True)} == {
        ("c0", "c4"),
        ("c1", "c5"),
        ("c2", "c3"),
    }


def test_a_floor_that_fails_on_other_cases_is_a_finding_and_an_assured_one_is_not():
    project = scored(*calibrated(np.random.default_rng(0), 200))

    def ids(assured):
        fitted = edits.find_best(project, Goal(Aim.MIN_RECALL, 0.9, assured))
        return {finding.id for finding in study(fitted, Findings).ranked}

    assert "floor_may_not_hold" in ids(assured=False)
    assert "floor_may_not_hold" not in ids(assured=True)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ((99, 1, 1, 99), "is better"),
        ((50, 50, 50, 50), "is worse"),
        ((81, 19, 20, 80), "no clear difference"),
    ],
)
def test_a_pin_gets_a_verdict_in_words(counts, verdict):
    pins = edits.pin_matrix(typed(80, 20, 20, 80), "before").pins
    [pinned] = study(replace(typed(*counts), pins=pins), Pins).pinned
    assert verdict in Wording()(pinned.sentences()[0])
