"""The monthly job and the job of several runs, with no number typed twice."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from statsmodels.stats.proportion import proportion_confint

from engine.stats.thresholds.targets import Requirements, Target
from tests.support import calibrated, csv_of


def month(seed, separation=2.5):
    return calibrated(np.random.default_rng(seed), 600, separation=separation)


def write(user, name, **columns):
    path = user.folder / name
    path.write_text(csv_of(**columns))
    return path


def test_the_monthly_job(user, answer):
    truth, scores = month(1)
    user.open(csv_of(actual=truth.astype(int), score=scores.round(4)), "october.csv")
    user.goal("False negative rate", "10").accept()
    assert user.page.answer.whole.startswith("The goal is not met.")
    assert user.session.evaluation.threshold == 0.5
    user.bar.goal.click()
    dialog, misses = user.dialog, user.counts()[1]
    assert dialog.form.limit.text() == "10"
    assert dialog.status.whole.startswith("Not met: false negative rate is")
    assert "leaves a safety margin" in dialog.thresholds.options[0].text()
    price = dialog.thresholds.details[0].text()
    dialog.thresholds.options[0].click()
    dialog.accept()
    assert f"Misses would go from {misses} to {user.counts()[1]}" in price
    assert "to keep false negative rate at most 10%" in user.page.note.whole
    found, threshold = int(user.counts()[0]), user.session.evaluation.threshold
    assert proportion_confint(found, truth.sum(), method="wilson")[0] >= 0.9
    assert user.page.targets.chips[0].whole == "Met: false negative rate at most 10%"
    assert user.line("target").get_xdata()[0] == pytest.approx(0.9)

    for seed, name in enumerate(("november", "december", "january"), 2):
        truth, scores = month(seed)
        scores = (scores / seed**2).round(4)
        answer("file_to_open", write(user, f"{name}.csv", actual=truth.astype(int), score=scores))
        user.do("apply")
        assert int(user.counts()[1]) == (scores[truth] < threshold).sum()
    page = user.page
    assert "Not met: false negative rate" in page.answer.whole
    assert [row[0].split()[0] for row in user.rows(page.section)] == [
        "october",
        "november",
        "december",
        "january",
    ]
    assert "The scores of “1” cases have shifted down" in page.section.text.toPlainText()
    user.tab(page="tradeoff")
    QTest.mouseClick(user.canvas, Qt.MouseButton.LeftButton, pos=user.pixel(0.9, 0.6))
    assert (user.session.evaluation.threshold, "locked" in user.toast()) == (threshold, True)
    user.bar.lock.click()
    QTest.mouseClick(user.canvas, Qt.MouseButton.LeftButton, pos=user.pixel(0.9, 0.6))
    assert user.session.evaluation.threshold != threshold
    user.do("apply")
    assert len(user.session.project.datasets) == 4


def test_one_file_is_split_to_choose_on_a_part_and_judge_on_the_rest(user):
    truth, scores = month(1)
    part = np.where(np.arange(600) < 400, "tune", "test")
    user.open(csv_of(part=part, actual=truth.astype(int), score=scores.round(4)))
    goal = user.goal("The highest F1")
    user.choose(goal.cases, "A part of these cases, and judge on the rest…")
    user.dialog.values.findItems("tune", Qt.MatchFlag.MatchExactly)[0].setCheckState(
        Qt.CheckState.Checked
    )
    user.dialog.accept()
    goal.accept()
    user.wait()
    assert user.rows(user.page.section)[0] == ["Cases", "400", "200"]
    assert "with part = “tune”, and is measured here on" in user.page.answer.whole


def test_runs_in_files_of_their_own_are_ranked_and_their_changes_listed(user, replies):
    generator = np.random.default_rng(0)
    ids, truth = np.arange(1000, 1400), generator.choice(["cat", "dog", "fox"], 400)
    calls, paths = {}, []
    for name, skill in (("a", 0.6), ("b", 0.9), ("c", 0.9), ("d", 0.3)):
        calls[name] = np.where(
            generator.random(400) < skill, truth, generator.choice(["cat", "dog", "fox"], 400)
        )
        order = generator.permutation(400)
        paths.append(
            write(
                user,
                f"{name}.csv",
                id=ids[order],
                actual=truth[order],
                predicted=calls[name][order],
            )
        )
    user.window.opener.open_several(paths)
    user.wait()
    rows = user.rows(user.page.section)
    assert [row[0] for row in rows] == sorted(calls, key=lambda name: -(calls[name] == truth).sum())
    assert [row[-1] == "May be the best" for row in rows] == [True, True, False, False]
    user.page.section.table.picked.emit(3)
    assert user.bench.top.model.whole == "Model: d"

    pair = user.tab(compare_view="two_models").section
    user.choose(pair.other, "b")
    assert user.page.answer.whole.startswith("“b” is better than “d”: accuracy rose from")
    pair = user.tab(compare_view="case_by_case").section
    cell = pair.switches.visualRect(pair.switches.model().index(1, 1)).center()
    QTest.mouseClick(pair.switches.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    user.wait()
    fixed = (truth == "dog") & (calls["b"] == truth) & (calls["d"] != truth)
    model = user.page.table.model()
    titles = [model.headerData(c, Qt.Orientation.Horizontal) for c in range(model.columnCount())]
    assert {(*row[1:3], int(row[titles.index("id")])) for row in user.rows(user.page)} == {
        ("dog", call, case) for call, case in zip(calls["d"][fixed], ids[fixed], strict=True)
    }


def test_the_class_on_which_models_differ_most_is_named(user):
    user.open("actual,predicted,old_pred\n" + "a,a,a\nb,b,a\nb,b,b\nc,c,c\n" * 3)
    if user.dialog:
        user.choose(user.dialog.form.choices["predicted"], "predicted")
        user.dialog.accept()
    user.pick(user.tab(page="compare", compare_view="by_class").first_model.menu(), "old_pred")
    assert user.page.answer.whole == "Recall differs most for “b”, from 50.0% to 100.0%."


def test_a_reversed_rival_is_asked_about_and_has_a_threshold_of_its_own(user, replies):
    truth, scores = month(1)
    user.open(
        csv_of(actual=truth.astype(int), score=scores.round(4), albumin=(5 - 3 * scores).round(3))
    )
    asked = replies("Flip the scores")
    user.pick(user.tab(page="compare", compare_view="two_models").first_model.menu(), "albumin")
    pair = user.page.section
    assert ("looks reversed" in asked[0], pair.rule.text()) == (True, "score <")
    user.type(pair.threshold, "4.5")
    user.wait()
    recall = next(row for row in user.rows(pair.both) if row[0] == "Recall")
    assert recall[2] == f"{((5 - 3 * scores).round(3)[truth] < 4.5).mean():.1%}"
    assert user.session.evaluation.threshold == 0.5


@pytest.mark.parametrize(
    ("subject", "typed", "wanted"),
    [
        ("Miss rate", "1", Target("fnr", "<=", 0.01)),
        ("Miss rate", "0.5", Target("fnr", "<=", 0.005)),
        ("Detection rate", "９５％", Target("recall", ">=", 0.95)),
        ("Detection rate", "0.95", None),
    ],
)
def test_a_limit_is_a_percentage_and_a_doubtful_one_is_asked_about(user, subject, typed, wanted):
    user.session.choose_field("inspection")
    dialog = user.goal(subject, typed)
    dialog.accept()
    assert user.session.project.settings(Requirements).targets == (*filter(None, [wanted]),)
    assert user.counts() == ("47", "3", "8", "42")
    if wanted is None:
        assert "0.95% or 95%" in dialog.status.whole
        dialog.reject()
