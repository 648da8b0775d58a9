"""How a goal’s outcome is told, in a report and in a paper."""

from dataclasses import replace

import pytest
from statsmodels.stats.proportion import proportion_confint

from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import METRICS
from engine.stats.thresholds.costs import Use
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Requirements, Target
from engine.studies.thresholds.targets import Targets, guesses_under, remove_target, set_target
from engine.text import msg
from tests.engine.studies.written import EN, Written
from tests.support import scored, typed

TESTED = typed(90, 10, 40, 160)
RANKED = scored([1, 1, 0, 0], [0.8, 0.2, 0.8, 0.2], [90, 10, 40, 160])
MET, OPEN, MISSED = Target("recall", ">=", 0.8), Target("fpr", "<=", 0.22), Target("f1", ">=", 0.9)


def judged(project, *targets):
    return Written(project.with_settings(Requirements(targets)), Targets)


def in_paper(written):
    return [EN(point.for_paper or point.text) for point in written.study.points(written.page)]


@pytest.mark.parametrize(
    ("targets", "answer", "printed"),
    [
        ([MET], "The goal is met.", "was met."),
        ([OPEN], "The goal is not yet proven.", "was not shown to be met."),
        ([MISSED], "The goal is not met.", "was not met."),
        ([MET, OPEN], "1 of 2 goals is not yet proven.", "was not shown to be met."),
    ],
)
def test_each_outcome_has_its_answer_and_its_words_for_a_paper(targets, answer, printed):
    written = judged(TESTED, *targets)
    assert (EN(written.study.answer), written.headings) == (answer, ["Goals", "Results"])
    assert in_paper(written)[-1] == f"The goal ({EN(targets[-1].text)}) {printed}"
    assert written.methods.startswith("A goal is met when the whole 95% interval keeps it")
    assert "no answer" not in written.methods


def test_a_ceiling_is_judged_by_the_upper_limit():
    high = proportion_confint(40, 200, method="wilson")[1]
    assert f"is 20.0%, but it could be as high as {high:.1%}." in judged(TESTED, OPEN).text


def test_a_goal_is_replaced_by_one_of_its_kind_and_removed_alone():
    project = TESTED.with_settings(Requirements((MET, OPEN)))
    higher = replace(MET, limit=0.9)
    assert set_target(project, higher).settings(Requirements).targets == (higher, OPEN)
    assert remove_target(project, MET).settings(Requirements).targets == (OPEN,)


@pytest.mark.parametrize(
    ("target", "is_flattered"), [(MET, True), (OPEN, False), (Target("roc_auc", ">=", 0.6), False)]
)
def test_only_a_goal_that_the_fitted_threshold_meets_is_flattered(target, is_flattered):
    written = judged(edits.find_best(RANKED, Goal(Aim.F1)), target)
    assert EN(written.study.answer).endswith("chosen on these cases.") == is_flattered
    assert ("may do less well on new ones." in written.text) == is_flattered


def test_a_predictive_value_is_judged_at_the_share_of_positives_in_use():
    written = judged(TESTED.with_settings(Use(0.1)), Target("precision", ">=", 0.5))
    where = "That is where 10% are positive."
    assert written.said == [f"Not met: precision is 33.3%, and the goal is at least 50%. {where}"]
    assert in_paper(written)[0].endswith(f"was not met. {where}")


@pytest.mark.parametrize(
    ("target", "value", "remark"),
    [
        (MET, 90 / 120, "That counts the 20 cases with no answer as wrong."),
        (Target("recall", "<=", 0.9), 110 / 120, "no answer against the goal."),
        (Target("undecided_rate", "<=", 0.01), 20 / 320, "no answer against the goal."),
        (
            Target("roc_auc", "<=", 0.99),
            85 / 120,
            "cannot be proven while 20 cases have no answer.",
        ),
    ],
)
def test_cases_with_no_answer_count_against_a_goal(opened, target, value, remark):
    project = opened("actual,score,count\n1,0.8,90\n1,0.2,10\n0,0.8,40\n0,0.2,160\n1,,20\n")
    written = judged(project, target)
    assert written.json["targets"][0]["value"] == pytest.approx(value)
    assert (written.text.endswith(remark), "could be as" in written.text) == (True, False)
    assert f"no result against it, the estimate was {value + 1e-9:.3f}." in in_paper(written)[0]
    assert written.methods.endswith("Cases with no answer were counted against each goal.")


def test_rows_that_an_earlier_version_dropped_keep_a_goal_from_being_proven(opened):
    dataset = opened("actual,predicted,count\n1,1,90\n1,0,10\n0,0,100\n").dataset
    dataset = replace(dataset, record=replace(dataset.record, unanswered_without_class=3))
    met, missed = judged(edits.project_of(dataset, 0), MET, Target("accuracy", ">=", 0.99)).said
    assert met.startswith("Not yet proven") and "left out 3 rows with no answer" in met
    assert missed == "Not met: accuracy is 95.0%, and the goal is at least 99%."


@pytest.mark.parametrize(
    ("metrics", "choices"),
    [
        (["accuracy", "error_rate", "mcc", "kappa"], set()),
        (["f1"], {"positive"}),
        (["balanced_accuracy"], {"rows", "actual"}),
        (["recall", "mcc"], {"rows", "actual", "positive"}),
    ],
)
def test_a_goal_rests_on_the_guesses_that_would_change_its_metric(opened, metrics, choices):
    dataset = opened("actual,predicted\n1,1\n0,1\n").dataset
    guesses = dict.fromkeys(["rows", "actual", "positive", "encoding"], msg("None"))
    project = edits.project_of(replace(dataset, record=replace(dataset.record, guesses=guesses)), 0)
    assert set(guesses_under(Evaluation(project), map(METRICS.get, metrics))) == choices
