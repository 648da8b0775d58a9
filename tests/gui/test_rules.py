"""Thresholds by group, confidence, corrections, labels and raters, in the window."""

import numpy as np
import pytest

from engine.project.marks import new_mark, set_mark
from tests.engine.studies.test_labels_and_raters import FILES, RATINGS
from tests.engine.studies.test_rules import counts_at, products, tickets
from tests.gui.test_nothing_clipped import faults
from tests.support import csv_of


def add(user, columns, name):
    (path := user.folder / name).write_text(csv_of(**columns))
    user.window.opener.updates.add(path)
    user.wait()


def test_thresholds_are_fitted_for_each_product_and_a_new_one_is_asked_about(user):
    user.open(csv_of(**products(0)))
    dialog = user.goal("Recall", "90")
    user.choose(dialog.by, "A threshold for each “product”")
    dialog.thresholds.options[1].click()
    dialog.accept()
    user.wait()
    thresholds = user.session.evaluation.by_group.thresholds
    assert [row[0] for row in user.rows(user.page.section)] == ["P1", "P2", "P3"]
    assert "with a single threshold" in user.page.answer.whole and faults(user) == []

    add(user, november := products(1, ("P1", "P9")), "november.csv")
    assert [field.isEnabled() for field in user.dialog.fields.values()] == [False, True]
    user.keys("0.25 Return")
    assert tuple(user.session.evaluation.counts) == counts_at(november, thresholds | {"P9": 0.25})


def test_a_new_threshold_leaves_the_history_until_a_what_if_is_asked_for(user):
    user.open(csv_of(**products(0)))
    user.set_threshold("0.2")
    add(user, products(1), "november.csv")
    before = user.rows(user.tab(page="compare", compare_view="over_time").section)
    user.tab(page="tradeoff")
    user.set_threshold("0.3")
    assert "in force for “november” was 0.2" in user.page.note.whole
    section = user.tab(page="compare").section
    assert [[row[0], *row[2:]] for row in user.rows(section)] == before
    section.today.click()
    user.wait()
    assert "What-if" in user.page.answer.whole and user.rows(section)[0][1] == "0.3"
    section.today.click()
    section.record.click()
    user.wait()
    assert [row[1] for row in user.rows(section)] == ["0.2", "0.3"] and faults(user) == []


def test_the_confidence_is_typed_slid_and_fitted_to_a_goal(user):
    user.open(csv_of(**(columns := tickets(0))))
    is_right, is_sure = columns["actual"] == columns["predicted"], columns["confidence"] >= 0.7
    user.set_threshold("0.7")
    assert (
        f"answers {is_sure.mean():.1%} of the cases at {is_right[is_sure].mean():.1%}"
        in user.page.answer.whole
    )
    assert user.point() == pytest.approx((is_sure.mean(), is_right[is_sure].mean()))
    user.page.bar.slider.setValue(900)
    user.wait()
    assert user.session.evaluation.matrix.total > is_sure.sum()
    user.reach("Accuracy", "85")
    assert user.session.evaluation.confident.fit.goal.assured and faults(user) == []


def test_corrections_are_adopted_and_undone(user):
    user.open(csv_of(**products(0)))
    before, dataset = user.session.evaluation.counts, user.session.project.dataset
    row = int(np.flatnonzero(dataset.cases.actual == 1)[0])
    user.session.edit(lambda project: set_mark(project, row, new_mark(dataset, row, ("0",))))
    user.tab(page="cases").corrections.adopt.click()
    user.wait()
    after = user.session.evaluation.counts
    assert after.tp + after.fn == before.tp + before.fn - 1 and faults(user) == []
    user.do("reload")
    assert user.session.evaluation.counts == after
    user.page.corrections.restore.click()
    user.wait()
    assert user.session.evaluation.counts == before


def test_a_click_on_a_label_shows_its_curve(user):
    user.open(FILES["scores"])
    user.choose(user.dialog.form.choices["multi_label"], "Several labels")
    user.dialog.accept()
    user.wait()
    assert user.page.answer.whole.startswith("Over 4 labels and 80 cases") and faults(user) == []
    user.page.table.opened.emit(0)
    user.wait()
    user.set_threshold("0.3")
    rule = user.session.project.rule_of(user.session.project.view)
    assert (user.session.evaluation.matrix.total, sorted(rule.thresholds.values())) == (
        80,
        [0.3, 0.5, 0.5, 0.5],
    )


def test_columns_with_the_same_classes_are_offered_as_raters(user):
    user.open(csv_of(**dict(zip(["Sato", "Ito", "Abe", "Mori"], RATINGS, strict=True))))
    user.choose(user.dialog.form.choices["raters"], "“Sato”, “Ito”, “Abe”, “Mori”")
    user.dialog.accept()
    user.wait()
    assert user.page.answer.whole.startswith("All 4 raters agree on")
    assert user.bench.top.model.whole == "Rater: Ito" and faults(user) == []
