"""A threshold is a decision. It is judged on other cases, and never refitted to them."""

from dataclasses import replace
from pathlib import Path

import pytest

from engine.data.slices import Field
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.importing.rivals import add_rival
from engine.present.rule_text import decision_rule
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.groups.grouping import group_by
from engine.system.progress import Progress
from engine.text import Wording
from engine.updating import reload as again
from tests.support import SITE, as_json

# At site A every defect scores 0.6 or more, and `old` 0.4 or more. At B they reach 0.3 and 0.1.
OCTOBER = """site,shift,actual,score,old
A,day,1,0.9,0.8
A,night,1,0.6,0.4
A,day,0,0.5,0.3
A,night,0,0.2,0.5
B,day,1,0.8,0.7
B,night,1,0.3,0.1
B,day,0,0.4,0.2
B,night,0,0.1,0.05
"""
NOVEMBER = """site,shift,actual,score,old
A,day,1,0.9,0.9
A,day,1,0.25,0.6
B,day,1,0.2,0.05
B,day,0,0.35,0.3
A,day,0,0.1,0.2
"""
PARTS = """actual,predicted,p_ok,p_dent,p_scratch,p_stain
ok,ok,0.7,0.1,0.1,0.1
ok,dent,0.3,0.4,0.2,0.1
dent,dent,0.1,0.7,0.1,0.1
dent,ok,0.5,0.3,0.1,0.1
scratch,scratch,0.1,0.1,0.7,0.1
stain,scratch,0.1,0.2,0.4,0.3
stain,stain,0.1,0.1,0.1,0.7
"""
NO_MISSES = Goal(Aim.MIN_RECALL, 0.99)


def read(text, name="october.csv", **choices):
    return Importer(Path(name), text).read(Choices(**choices), Progress()).project


def read_next(project, text, name="november.csv"):
    return again.read_like(Importer(Path(name), text), project, Progress()).project


def rule_said(project):
    return Wording("en")(decision_rule(Evaluation(project)))


def findings(project):
    return [finding["id"] for finding in as_json(project)["findings"]]


@pytest.fixture
def october():
    return read(OCTOBER, score="score")


def test_reloading_keeps_the_threshold_and_says_that_the_floor_is_missed(october):
    fitted = edits.find_best(october, NO_MISSES)
    reloaded = again.reloaded(fitted, read_next(fitted, NOVEMBER, "october.csv"), Progress())
    assert (Evaluation(reloaded).threshold, Evaluation(reloaded).counts) == (0.3, (1, 2, 1, 1))
    assert "on an earlier version of “october" in rule_said(reloaded)
    assert ("floor_missed" in findings(fitted), "floor_missed" in findings(reloaded)) == (
        False,
        True,
    )


def test_reloading_an_unchanged_file_leaves_the_fit_its_own(october):
    fitted = edits.find_best(october, NO_MISSES)
    reloaded = again.reloaded(fitted, read_next(fitted, OCTOBER, "october.csv"), Progress())
    assert "chosen on these same cases" in rule_said(reloaded)


def test_next_months_file_is_judged_at_this_months_thresholds(october):
    fitted = edits.find_best(add_rival(october, "old"), NO_MISSES)
    both = again.added(fitted, read_next(fitted, NOVEMBER), "typed", Progress())
    result = as_json(both)
    assert (result["threshold"], result["counts"]["fn"]) == (0.3, 2)
    assert result["versus"]["old"]["threshold"] == 0.1
    assert "chosen on “october" in rule_said(both)
    assert "chosen on these same cases" in rule_said(edits.show_dataset(both, fitted.dataset.name))


def test_a_fit_on_one_group_is_named_on_another_and_a_rival_is_fitted_where_it_was(october):
    fitted = edits.find_best(edits.narrow_to_group(october, SITE, "A"), NO_MISSES)
    assert "chosen on these same cases" in rule_said(fitted)
    tested = add_rival(edits.narrow_to_group(fitted, SITE, "B"), "old")
    result = as_json(tested)
    assert (result["threshold"], result["versus"]["old"]["threshold"]) == (0.6, 0.4)
    assert "chosen on these same cases" not in rule_said(tested)
    assert "site = “A”" in rule_said(tested)
    assert result["best"].get("holdout") is None


def test_new_costs_do_not_choose_again(october):
    fitted = edits.find_best(replace(october, error_costs=ErrorCosts(2, 1, 50)), Goal(Aim.COST))
    dearer_alarms = replace(fitted, error_costs=ErrorCosts(2, 50, 1))
    assert Evaluation(dearer_alarms).threshold == 0.3
    assert Evaluation(edits.find_best(dearer_alarms, Goal(Aim.COST))).threshold == 0.6


def test_merging_two_other_classes_keeps_the_threshold():
    parts = read(PARTS)
    names = parts.classes.names
    dents = edits.set_threshold(edits.set_positive(parts, names.index("dent")), 0.25)
    merged = Evaluation(edits.merge_classes(dents, [names.index("scratch"), names.index("stain")]))
    assert (merged.positive_label, merged.threshold, merged.counts) == ("dent", 0.25, (2, 0, 1, 4))


def test_a_new_class_in_the_file_leaves_merges_and_names_alone():
    labels = "actual,predicted\nok,ok\ndent,dent\nscratch,dent\nstain,stain\n"
    parts = read(labels)
    names = parts.classes.names
    merged = edits.merge_classes(parts, [names.index("dent"), names.index("scratch")])
    place = next(i for i, each in enumerate(merged.classes.items) if "dent" in each.members)
    named = edits.rename_class(merged, place, "damage")
    reloaded = again.reloaded(named, read_next(named, labels + "burr,ok\n"), Progress())
    assert reloaded.classes.names == (*named.classes.names, "burr")
    assert Evaluation(reloaded).matrix.counts[place, place] == 2


@pytest.mark.parametrize(
    "change", [lambda p: group_by(p, Field("shift")), lambda p: add_rival(p, "old")]
)
def test_groups_and_rivals_keep_a_what_if_and_the_filter(october, change):
    what_if = edits.set_count(edits.narrow_to_group(october, SITE, "A"), 0, 0, 77)
    changed = change(what_if)
    assert Evaluation(changed).matrix.counts[0, 0] == 77
    assert Evaluation(edits.back_to_measured(changed)).matrix.total == 4


def test_a_lone_score_comes_back_from_a_what_if_that_merged_its_classes():
    text = "actual,score\ndent,0.9\nok,0.2\nscratch,0.6\nok,0.1\n"
    project = read(text, score_class="dent")
    what_if = edits.merge_classes(edits.add_class(project, "new"), [0, 1])
    assert Evaluation(edits.back_to_measured(what_if)).counts == (1, 0, 1, 2)


@pytest.mark.parametrize(
    "bring", [again.reloaded, lambda p, new, progress: again.added(p, new, "", progress)]
)
def test_a_heading_or_a_label_in_other_letter_case_keeps_the_threshold(bring):
    worded = [
        text.replace(",1,", ",defect,").replace(",0,", ",ok,") for text in (OCTOBER, NOVEMBER)
    ]
    fitted = edits.find_best(read(worded[0], score="score"), NO_MISSES)
    later = worded[1].replace("score", "Score").replace("defect", "Defect").replace("ok", "OK")
    result = Evaluation(bring(fitted, read(later, "november.csv", score="Score"), Progress()))
    assert (result.threshold, result.counts) == (0.3, (1, 2, 1, 1))


def test_a_rival_added_in_a_later_month_is_fitted_on_the_first(october):
    fitted = edits.find_best(october, NO_MISSES)
    both = again.added(fitted, read_next(fitted, NOVEMBER), "typed", Progress())
    assert as_json(add_rival(both, "old"))["versus"]["old"]["threshold"] == 0.1


def test_typing_a_rivals_threshold_with_it_in_view_moves_no_other(october):
    rival_in_view = edits.show_model(add_rival(october, "old"), "old")
    typed = edits.set_threshold(rival_in_view, 0.25)
    assert Evaluation(edits.show_model(typed, "score")).threshold == 0.5
