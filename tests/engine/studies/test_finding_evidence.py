"""Each finding's figures, the place that it leads to, and the point at which it falls silent."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.targets import Target
from engine.studies.finding import Place
from engine.studies.findings.study import Findings
from engine.studies.thresholds.targets import set_target
from tests.engine.studies.written import EN, Written
from tests.support import scored, study, table, typed


def found(project):
    return {finding.id: finding for finding in study(project, Findings).findings()}


def binned(*bins):
    """From (score, positives, negatives)."""
    scores, positives, negatives = zip(*bins, strict=True)
    return scored([1] * len(bins) + [0] * len(bins), scores * 2, positives + negatives)


def doubled_fisher(table):
    return 2 * stats.fisher_exact(table, "greater").pvalue


EVIDENCE = {
    "worse_than_chance": (
        typed(20, 80, 80, 20),
        ("problem", Place("metric", "mcc")),
        ["MCC is −0.600"],
    ),
    "nearly_all_positive": (
        typed(49, 1, 135, 15),
        ("problem", Place("metric", "specificity")),
        ["Recall is 0.980", "“yes”: 92% of all cases, and 135 of the 150 that"],
    ),
    "no_better_than_majority": (
        typed(2, 18, 1, 79),
        ("caution", Place("metric", "accuracy")),
        ["Accuracy (0.810)", "“no” (0.800;", f"p = {stats.binom.sf(80, 100, 0.8):.3f})."],
    ),
    "imbalance": (
        typed(10, 10, 10, 970),
        ("caution", Place("metric", "mcc")),
        ["(0.980)", "only 2.0% of the cases are “yes”", "MCC (0.490)", "accuracy (0.745)"],
    ),
    "too_few_cases": (
        table([[90, 0, 0], [0, 9, 0], [0, 0, 10]]),
        ("caution", Place("classes")),
        ["figures of “c1”, with fewer than 10"],
    ),
    "class_never_predicted": (
        table([[30, 0, 0], [6, 0, 0], [1, 0, 0]]),
        ("problem", Place("classes")),
        ["“c1”", "7 such cases"],
    ),
    "leans_to_misses": (
        typed(40, 10, 10, 190),
        ("remark", Place("cell", cell=(0, 1))),
        [
            "20.0% of “yes” cases are missed, while only 5.0% of “no”",
        ],
    ),
    "leans_to_false_alarms": (
        typed(190, 10, 40, 160),
        ("caution", Place("cell", cell=(1, 0))),
        ["20.0% of “no” cases raise one, while only 5.0% of “yes”"],
    ),
    "most_alarms_false": (
        typed(20, 10, 180, 1820),
        ("caution", Place("metric", "precision")),
        ["About 9 in 10 alarms are false (180 of 200), because only 1.5% of the cases are “yes”."],
    ),
    "top_confusions": (
        table([[90, 1, 1], [20, 80, 1], [1, 1, 98]]),
        ("remark", Place("cell", cell=(1, 0))),
        ["(Actual→Predicted): c1→c0 (20 cases)."],
    ),
    "weakest_class": (
        table([[100, 0, 0], [25, 50, 25], [0, 0, 100]]),
        ("remark", Place("classes", "c1")),
        ["“c1” does", "F1 is 0.667, where the median class has 0.889"],
    ),
    "scores_reversed": (
        binned((0.2, 40, 10), (0.8, 10, 40)),
        ("problem", Place("plot", "roc")),
        ["ROC AUC is 0.200", "would give 0.800"],
    ),
    "poorly_calibrated": (
        binned((0.25, 50, 150), (0.75, 100, 100)),
        ("caution", Place("plot", "calibration")),
        ["Of 200 cases given about 75.0%, 50.0% were “1”"],
    ),
    "better_threshold": (
        binned((0.1, 5, 180), (0.3, 75, 10), (0.9, 20, 10)),
        ("caution", Place("plot", "threshold")),
        [
            "threshold of 0.3 would",
            "from 80 to 5",
            "from 10 to 20",
            "from {:.3f} to {:.3f}".format(
                *(
                    matthews_corrcoef([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=counts)
                    for counts in ((20, 80, 10, 190), (95, 5, 20, 180))
                )
            ),
        ],
    ),
}


@pytest.mark.parametrize("name", EVIDENCE)
def test_a_finding_gives_the_true_figures_and_leads_to_them(name):
    project, kind, phrases = EVIDENCE[name]
    finding = found(project)[name]
    assert (finding.severity, finding.place) == kind
    assert [phrase for phrase in phrases if phrase not in EN(finding.text)] == []
    assert finding.remedy == {"scores_reversed": "flip", "better_threshold": "best_mcc"}.get(name)


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("nearly_all_positive", (85, 15, 85, 15), (84, 16, 85, 15)),
        ("nearly_all_positive", (85, 15, 85, 15), (85, 15, 84, 16)),
        ("nearly_all_positive", (50, 0, 5, 0), (50, 0, 4, 0)),  # p is 1/32, and then 1/16.
        ("leans_to_misses", (9390, 610, 100, 9900), (9410, 590, 100, 9900)),  # 5 points apart.
        ("leans_to_misses", (6990, 3010, 2000, 8000), (7010, 2990, 2000, 8000)),  # 1.5 times.
        ("imbalance", (50, 50, 0, 400), (50, 50, 0, 399)),  # One case in five.
        ("imbalance", (74, 26, 0, 900), (76, 24, 0, 900)),  # 0.1 above balanced accuracy.
        ("imbalance", (90, 10, 80, 820), (90, 10, 40, 860)),  # 0.25 above MCC.
        ("class_never_predicted", (0, 6, 0, 50), (0, 5, 0, 50)),  # 2 × 2⁻⁶ is under 5%.
        ("too_few_cases", (28, 28, 0, 500), (29, 29, 0, 500)),  # Wilson's width passes 0.25.
    ],
)
def test_a_finding_needs_an_effect_large_enough(name, said, unsaid):
    assert (name in found(typed(*said)), name in found(typed(*unsaid))) == (True, False)


def test_findings_on_four_counts_are_made_just_where_scipys_tests_reject():
    seen = set()
    for tp in range(5, 31):
        said = found(typed(tp, 30 - tp, 22, 18))
        tests = {
            "worse_than_chance": doubled_fisher([[22, 18], [tp, 30 - tp]]),
            "leans_to_misses": doubled_fisher([[30 - tp, tp], [22, 18]]),
            "leans_to_false_alarms": doubled_fisher([[22, 18], [30 - tp, tp]]),
        }
        expected = {name for name, p in tests.items() if p < 0.05}
        if stats.binom.sf(tp + 17, 70, 4 / 7) >= 0.05:
            expected.add("no_better_than_majority")
        assert said.keys() & {*tests, "no_better_than_majority"} == expected
        seen |= expected
    assert len(seen) == 4


def test_many_classes_are_worse_than_chance_two_errors_below_shuffled_predictions():
    generator, verdicts = np.random.default_rng(0), []
    for right in (16, 19):
        counts = np.array([[right, 40, 20], [30, 10, 10], [10, 15, 5]])
        actual, called = (np.repeat(range(3), counts.sum(axis)) for axis in (1, 0))
        shuffled = (generator.permuted(np.tile(called, (4000, 1)), axis=1) == actual).sum(axis=1)
        for more in (0, 14, 30):
            moved = counts + more // 2 * np.array([[1, -1, 0], [-1, 1, 0], [0, 0, 0]])
            z = (moved.trace() - shuffled.mean()) / shuffled.std()
            verdicts.append(z < -2)
            assert ("worse_than_chance" in found(table(moved))) == (z < -2)
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize(
    ("low", "high", "is_reversed"),
    [(5600, 4400, True), (5400, 4600, False), (20, 10, True), (18, 12, False)],
)
def test_scores_look_reversed_only_well_below_a_half_and_beyond_chance(low, high, is_reversed):
    truth, scores = np.repeat([[1, 1, 0, 0], [2, 8, 2, 8]], [low, high, high, low], axis=1)
    assert roc_auc_score(truth, scores) < 0.5
    said = found(binned((0.2, low, high), (0.8, high, low)))
    assert ("scores_reversed" in said) == is_reversed
    assert not (is_reversed and "poorly_calibrated" in said)


@pytest.mark.parametrize(
    ("bins", "is_poor"),
    [
        ([(0.25, 3100, 6900), (0.75, 7400, 2600)], True),
        ([(0.25, 2900, 7100), (0.75, 7100, 2900)], False),  # No bin is 5 points out.
        ([(0.25, 400, 600), (0.75, 7500, 2500)], False),  # On average it is under 3 points out.
        # Two bins and two tails: the binomial tail must be under 1.25%, and is 0.8% and 1.4%.
        ([(0.25, 36, 64), (0.75, 75, 25)], True),
        ([(0.25, 35, 65), (0.75, 75, 25)], False),
    ],
)
def test_calibration_is_poor_only_where_the_gap_is_both_large_and_shown(bins, is_poor):
    assert ("poorly_calibrated" in found(binned(*bins))) == is_poor


@pytest.mark.parametrize(
    ("counts", "name"),
    [
        ([[900, 50, 50], [50, 900, 50], [50, 50, 900]], "weakest_class"),
        ([[9600, 200, 200], [0, 10_000, 0], [0, 0, 10_000]], "weakest_class"),
        ([[10, 0, 0], [2, 6, 2], [0, 0, 10]], "weakest_class"),
        ([[9000, 1400, 1000], [1000, 9000, 1000], [1000, 1000, 9000]], "top_confusions"),
        ([[90, 4, 1], [1, 90, 1], [1, 1, 90]], "top_confusions"),
    ],
)
def test_no_class_is_singled_out_for_a_small_or_a_chance_difference(counts, name):
    assert name not in found(table(counts))


@pytest.mark.parametrize(("lost", "is_said"), [(5, True), (4, False)])
def test_rows_left_out_matter_from_one_in_twenty(opened, lost, is_said):
    rows = "1,1\n" * 50 + "0,0\n" * (50 - lost) + "NA,1\n" * lost
    finding = found(opened("actual,predicted\n" + rows)).get("rows_left_out")
    assert bool(finding) == is_said
    if finding:
        assert EN(finding.text).startswith("5 of the file’s 100 cases (5%)")
        assert finding.place == Place("import")


@pytest.mark.parametrize(
    ("wish", "is_said"),
    [
        (Target("recall", ">=", 0.9), True),
        (Target("recall", ">=", 0.6), False),
        (Target("fpr", "<=", 0.01), False),
        (Target("mcc", ">=", 0.9), True),
        (ErrorCosts(cost_fp=5), False),
        (ErrorCosts(cost_fn=5), True),
    ],
)
def test_misses_are_accepted_only_by_a_wish_that_allows_them(wish, is_said):
    project = typed(40, 10, 10, 190)
    project = (
        set_target(project, wish) if type(wish) is Target else replace(project, error_costs=wish)
    )
    assert ("leans_to_misses" in found(project)) == is_said


@pytest.mark.parametrize(
    ("target", "is_said"),
    [
        (Target("specificity", ">=", 0.8), True),
        (Target("specificity", ">=", 0.89), False),
        (Target("fpr", "<=", 0.11), False),
        (Target("recall", ">=", 0.99), True),
        (Target("roc_auc", ">=", 0.99), True),
    ],
)
def test_a_better_threshold_must_not_give_up_a_target(target, is_said):
    project = EVIDENCE["better_threshold"][0]
    assert ("better_threshold" in found(set_target(project, target))) == is_said


def test_a_threshold_near_the_best_is_left_alone():
    assert "better_threshold" not in found(
        edits.set_threshold(EVIDENCE["better_threshold"][0], 0.2)
    )
    near = binned((0.1, 5000, 90_000), (0.3, 3000, 1000), (0.9, 92_000, 9000))
    assert "better_threshold" not in found(near)


@pytest.mark.parametrize(
    ("project", "answer"),
    [
        (typed(20, 80, 80, 20), "2 findings need attention."),
        (typed(160, 40, 10, 190), "1 finding calls for caution."),
        (EVIDENCE["top_confusions"][0], "worth knowing."),
        (typed(180, 20, 20, 180), "neither kind of error stands out."),
        (typed(0, 0, 0, 0), "There are no cases."),
    ],
)
def test_the_answer_counts_the_gravest_findings(project, answer):
    assert EN(study(project, Findings).answer(FIELDS["ml"])).endswith(answer)


def test_json_lists_the_gravest_first():
    listed = Written(typed(2, 18, 16, 4), Findings).json["findings"]
    assert [(each["id"], each["severity"]) for each in listed] == [
        ("worse_than_chance", "problem"),
        ("no_better_than_majority", "problem"),
        ("too_few_cases", "caution"),
    ]
    assert "MCC is −0.704" in listed[0]["text"]


def test_the_weakest_class_is_held_against_the_median_class_and_not_the_pooled_ones():
    def with_weak(right):
        counts = np.diag([right, 30, 30, 30, 5000])
        counts[0, 1] = 30 - right
        counts[1, 2] = counts[2, 3] = counts[3, 1] = 8
        return found(table(counts))

    assert ("weakest_class" in with_weak(16), "weakest_class" in with_weak(3)) == (False, True)


@pytest.mark.parametrize(
    ("counts", "metric", "absent"),
    [((80, 20, 0, 0), "recall", "no"), ((0, 0, 20, 80), "specificity", "yes")],
)
def test_with_one_class_only_its_own_rate_is_to_be_read(counts, metric, absent):
    [finding] = found(typed(*counts)).values()
    assert (finding.id, finding.place) == ("one_class_only", Place("metric", metric))
    assert f"No case here is “{absent}”" in EN(finding.text)


def test_a_filter_on_the_models_own_call_replaces_the_findings_on_the_model(opened):
    text = "site,actual,predicted\n" + "A,1,1\nA,0,1\nA,0,0\nB,1,0\n" * 30
    assert list(found(opened(text, "--where", "predicted=1"))) == ["selected_by_output"]
    with_score = "actual,predicted,score\n" + "1,1,0.9\n0,1,0.6\n0,0,0.1\n" * 9
    assert list(found(opened(with_score, "--where", "score>=0.5"))) == ["selected_by_output"]
    assert "selected_by_output" not in found(opened(text, "--where", "site=A"))


@pytest.mark.parametrize(("patients", "is_reversed"), [(40, True), (4, False)])
def test_clustered_scores_look_reversed_only_with_enough_clusters(opened, patients, is_reversed):
    rows = (
        f"p{n},{n % 2},{0.8 if (n % 2 == 0) != (n % 8 == 0) else 0.2}\n" * (200 // patients)
        for n in range(patients)
    )
    options = "--cluster", "who", "--score", "p", "--score-for", "1"
    assert (
        "scores_reversed" in found(opened("who,actual,p\n" + "".join(rows), *options))
    ) == is_reversed


def test_only_the_three_commonest_confusions_are_named():
    counts = np.diag([200] * 5)
    counts[range(4), range(1, 5)] = 40, 39, 38, 37
    said = EN(found(table(counts))["top_confusions"].text)
    assert said.endswith("c0→c1 (40 cases), c1→c2 (39 cases), c2→c3 (38 cases).")


@pytest.mark.parametrize(
    "counts",
    [
        (20, 10, 5, 1995),  # Positives are rare, and yet most alarms are true.
        (20, 10, 1200, 800),  # Most alarms would be false among equal classes too.
        (3, 1, 5, 200),  # Five of eight alarms is not clearly most.
    ],
)
def test_rarity_is_blamed_for_false_alarms_only_where_it_is_the_cause(counts):
    assert "most_alarms_false" not in found(typed(*counts))
