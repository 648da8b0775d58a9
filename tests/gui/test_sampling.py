"""Checked samples, weights and money, in the window."""

from dataclasses import replace

import numpy as np
import pytest

from engine.present.rule_text import fitted_here_caution
from engine.stats.thresholds.costs import ErrorCosts
from gui.cards.cell_tile import CellTile
from tests.gui.test_nothing_clipped import faults, is_clipped
from tests.support import calibrated, csv_of

FACTORY = "正解,判定,件数\nNG,NG,931\nOK,NG,146\nNG,OK,7\nOK,OK,773\n,OK,38220\n"


@pytest.mark.parametrize("layout", ["positive_first", "clinical"])
def test_the_totals_are_typed_after_the_counts(user, layout):
    user.session.prefer(layout=layout)
    user.do("called")
    if layout == "clinical":
        user.keys("931 Return 146 Return Return 7 Return 773 Return 39000")
    else:
        user.keys("931 Return 7 Return 146 Return 773 Return Return 39000")
    assert user.counts() == ("931", "7", "146", "773")
    assert (user.cell("FN").text.aside, user.metric("Recall").value) == ("≈350 in all", "72.7%")
    assert user.page.answer.whole.endswith(
        "from 7 misses among 780 checked cases called “negative”."
    )
    assert faults(user) == []
    user.do("called")
    assert (user.bench.matrix.two_by_two.called, user.metric("Recall").value) == ([], "99.3%")


def test_a_map_of_three_classes_is_typed_with_its_areas(user):
    user.do("add_class")
    user.do("called")
    user.keys(
        " Return ".join(["45", "2", "1", "3", "46", "4", "2", "2", "45", "0.5", "13.5", "86"])
    )
    accuracy = (0.5 * 45 + 13.5 * 46 + 86 * 45) / 50 / 100
    assert user.metric("Accuracy").value == f"{accuracy:.1%}"
    area = (0.5 * 45 + 13.5 * 2 + 86 * 1) / 50
    assert user.rows(user.tab(page="classes", classes_view="table"))[0][-1].startswith(
        f"≈{area:.1f} ("
    )


def test_the_factorys_file_is_asked_about_in_japanese_and_plan_says_how_many_to_check(user):
    user.session.prefer(language="ja")
    user.session.choose_field("inspection")
    user.open(FACTORY)
    assert "98.0%" in user.dialog.message.text() and not user.dialog.ok.isEnabled()
    user.choose(user.dialog.form.choices["unchecked"], "未確認（推定する）")
    user.dialog.accept()
    user.wait()
    assert user.metric("見逃し率").value == "27.3%"
    assert "確認した780件中の見逃し7件" in user.page.answer.whole
    user.type("FN", "5")
    assert "重み付き" in user.problem()
    user.keys("Escape")
    user.goal("見逃し率", "35").accept()
    user.wait()
    user.page.targets.plan.click()
    user.wait()
    assert "「OK」判定をあと" in user.page.answer.whole and faults(user) == []


@pytest.fixture
def frauds(user):
    generator = np.random.default_rng(0)
    truth, scores = calibrated(generator, 500)
    columns = {
        "actual": truth.astype(int),
        "score": scores.round(3),
        "amount": generator.lognormal(12, 1, 500).round(),
        "kind": generator.choice(["card", "wire"], 500),
        "sample_weight": np.where(truth, 1, 20),
    }
    user.open(csv_of(**columns))
    form = user.dialog.form
    assert form.choices["count"].findText("sample_weight") < 0
    user.choose(form.choices["weight"], "sample_weight")
    user.dialog.accept()
    user.wait()
    return columns


def test_the_least_cost_is_told_as_money_and_plotted_beside_doing_nothing(user, frauds):
    dialog = user.goal("The least cost", "1", "9000")
    user.choose(dialog.form.costs.miss.source, "The number in “amount”")
    dialog.form.costs.unit.setText("yen")
    user.wait()
    dialog.accept()
    user.wait()
    truth, called = frauds["actual"] == 1, frauds["score"] >= user.session.evaluation.threshold
    total = frauds["amount"][truth & ~called].sum() + 20 * 9000 * (called & ~truth).sum()
    nothing = frauds["amount"][truth].sum()
    assert user.page.answer.whole.startswith(f"The errors cost ≈{total:,.0f} yen")
    assert (
        f"a saving of ≈{nothing - total:,.0f} yen against calling nothing" in user.page.answer.whole
    )
    assert user.line("call_none").get_ydata()[0] == pytest.approx(nothing)
    assert "10,000,000 yen" in user.plotted_texts() and faults(user) == []


def test_each_value_of_a_column_gets_its_cost_and_no_threshold_moves(user, frauds):
    user.do("costs")
    miss = user.dialog.form.miss
    user.choose(miss.source, "An amount for each “kind”")
    miss.by_value["card"].setText("100")
    user.dialog.accept()
    assert "“wire”" in user.dialog.problem.whole
    miss.by_value["wire"].setText("5,000")
    user.dialog.accept()
    user.wait()
    assert user.session.project.error_costs.cost_fn.by_value == (("card", 100), ("wire", 5000))
    assert user.session.evaluation.threshold == 0.5


def test_a_trade_off_asks_what_the_errors_cost(user):
    user.keys("90 Return 10 Return 60 Return 840")
    user.do("baseline")
    user.keys("40 Return 60 Return 10 Return 890")
    user.page.section.both.costs.click()
    user.keys("100 Tab 10 Return")
    assert "“After” costs 4,500 more than “Before”" in user.page.section.both.text.toPlainText()


def test_a_large_estimate_stays_in_its_cell(user):
    user.open(
        "actual,predicted,count,sample_weight\n1,1,367,1\n1,0,233,1\n0,1,53,25\n0,0,7947,25\n"
    )
    user.choose(user.dialog.form.choices["weight"], "sample_weight")
    user.dialog.accept()
    user.wait()
    tile = next(each for each in user.window.findChildren(CellTile) if each.code == "TN")
    assert tile.aside.startswith("≈198,675") and faults(user) == []


def test_the_goal_opens_on_the_least_cost_once_there_are_costs(user, frauds):
    user.do("goal")
    assert user.dialog.form.subject.currentText() == "Recall"
    user.dialog.reject()
    user.session.edit(lambda project: replace(project, error_costs=ErrorCosts(cost_fn=50)))
    user.do("goal")
    assert user.dialog.form.subject.currentText() == "The least cost"


@pytest.mark.parametrize("language", ["en", "ja"])
def test_long_cautions_on_a_threshold_for_each_group_are_shown_whole(user, language):
    rows = (
        f"{site},1,0.9,{20 * n},1\n{site},1,{low},{5 * n},1\n{site},0,0.1,{n},20\n{site},0,0.11,{n},20\n"
        for site, low, n in (("Gearbox A", 0.05, 20), ("Shaft B", 0.6, 60), ("Cover C", 0.6, 1))
    )
    user.open("site,actual,score,count,sample_weight\n" + "".join(rows))
    user.choose(user.dialog.form.choices["count"], "count")
    user.choose(user.dialog.form.choices["weight"], "sample_weight")
    user.dialog.accept()
    user.wait()
    user.session.prefer(language=language)
    user.wait()
    user.do("goal")
    dialog = user.dialog
    dialog.form.limit.setText("90")
    dialog.by.setCurrentIndex(1)
    dialog.by.activated.emit(1)
    user.wait()
    details = dialog.thresholds.details
    assert "Gearbox A" in details[0].text() and not any(map(is_clipped, details))
    dialog.thresholds.options[0].click()
    dialog.accept()
    user.wait()
    user.session.look_at(page="tradeoff")
    user.wait()
    assert "Gearbox A" in user.page.answer.whole and faults(user) == []
    assert user.session.words(fitted_here_caution(user.session.evaluation)) in user.page.note.whole
