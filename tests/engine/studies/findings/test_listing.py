"""How the findings are counted, listed and named."""

import pytest

from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.stats.thresholds.targets import Target
from engine.studies.findings.study import Findings
from engine.studies.thresholds.targets import set_target
from tests.engine.studies.groups.making import grouped
from tests.engine.studies.written import EN, Written
from tests.support import study, table, typed


@pytest.mark.parametrize(
    ("make", "field", "answer"),
    [
        (lambda: typed(2, 18, 16, 4), "ml", "There are 3 findings, and 2 need attention first."),
        (lambda: typed(20, 10, 180, 1820), "ml", "There are 4 findings, and 3 call for caution."),
        (lambda: typed(40, 10, 10, 190), "ml", "1 finding is worth knowing."),
        (lambda: table([[90, 5, 5], [5, 90, 5], [5, 5, 90]]), "ml", "The model beats guessing, there are enough cases, and no class stands out."),
        # Accuracy beats the baseline on one side at 5%, and MCC's interval still holds 0.
        (lambda: typed(57, 43, 44, 56), "ml", "No check found a clear fault."),
        (lambda: typed(180, 20, 20, 180), "agreement", "Most checks need a truth, and were not made."),
        (lambda: grouped({"A": (900, 50, 100, 450)}, weights=(2, 1)), "ml", "Most findings need equally weighted cases, so they were not looked for."),
        (lambda: edits.move_along(typed(20, 10, 10, 20), 25), "ml", "Estimated counts are not checked for faults."),
    ],
)  # fmt: skip
def test_the_answer_says_what_was_found_or_why_nothing_was(make, field, answer):
    assert EN(study(make(), Findings).answer(FIELDS[field])) == answer


def test_the_terminal_lists_each_finding_with_its_severity_or_else_the_answer():
    def listed(*counts):
        written = Written(typed(*counts), Findings)
        return list(written.study.terminal_blocks(written.page))

    heading, bullets = listed(2, 18, 16, 4)
    expected = ["Findings", "Problem", "Problem", "Caution"]
    assert [heading.text, *(item.split(": ")[0] for item in bullets.items)] == expected
    assert listed(180, 20, 20, 180)[1].text.startswith("The model beats guessing")


@pytest.mark.parametrize(
    ("counts", "is_shown"), [((70, 30, 200, 1800), False), ((40, 60, 200, 1800), True)]
)
def test_a_usual_lean_beside_mostly_false_alarms_is_listed_only_in_json(counts, is_shown):
    written = Written(typed(*counts), Findings)
    assert {"leans_to_misses", "most_alarms_false"} <= {f["id"] for f in written.json["findings"]}
    assert ("leans_to_misses" in [f.id for f in written.study.shown_in(FIELDS["ml"])]) == is_shown


def test_at_most_eight_are_given_and_each_has_a_name_of_its_own():
    project = typed(60, 40, 40, 60)
    metrics = ["recall", "specificity", "precision", "npv", "accuracy", "f1", "mcc", "kappa"]
    for metric in [*metrics, "balanced_accuracy"]:
        project = set_target(project, Target(metric, ">=", 0.9))
    named = study(project, Findings).by_name(FIELDS["ml"])
    assert list(named) == [f"target_missed {metric} 1" for metric in metrics]
