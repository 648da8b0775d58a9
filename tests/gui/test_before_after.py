"""Keep as baseline, then type or open the next."""

import pytest
from statsmodels.stats.proportion import confint_proportions_2indep


@pytest.fixture
def changed(user):
    user.keys("90 Return 10 Return 60 Return 840")
    user.bench.matrix.keep.click()
    user.wait()
    assert user.page.answer.whole.startswith("Now type the new counts")
    user.keys("40 Return 60 Return 10 Return 890")
    return user.page.section.both


def test_each_change_is_marked_better_or_worse(user, changed):
    assert user.page.answer.whole == (
        "“After” is a trade-off against “Before”: "
        "recall fell from 90.0% to 40.0%, but false alarms fell from 60 to 10."
    )
    rows = {row[0]: row[1:] for row in user.rows(changed)}
    low, high = confint_proportions_2indep(40, 100, 90, 100, method="newcomb")
    interval = f"{100 * low:.1f} to {100 * high:.1f}".replace("-", "−")
    assert rows["Recall"] == ["90.0%", "40.0%", "−50.0", interval, "", "Worse"]
    assert (rows["Precision"][-1], rows["Accuracy"][-1]) == ("Better", "No clear change")


def test_the_metrics_show_their_change_while_typing(user, changed):
    assert (user.metric("Recall").change, user.metric("Recall").merit) == ("−50.0", -1)
    user.keys("Up 0")
    assert (user.metric("Recall").change, user.metric("Recall").merit) == ("+10.0", 1)
    assert (user.metric("Error rate").change[0], user.metric("Error rate").merit) == ("−", 1)


def test_the_baseline_is_named_drawn_and_removed(user, changed):
    names = user.bench.top.names
    user.type(names.baseline, "v1")
    user.tab(page="tradeoff")
    assert tuple(user.line("pin").get_xydata()[0]) == pytest.approx((0.9, 0.6))
    assert "v1" in user.plotted_texts()
    names.remove.click()
    assert (user.metric("Recall").change, user.counts()[0]) == ("", "40")


def test_the_next_file_is_compared_with_the_baseline(user):
    user.keys("1 Return 3 Return 2 Return 4")
    user.do("baseline")
    user.open()
    assert (user.counts(), user.metric("Recall").change) == (("3", "1", "2", "4"), "+50.0")
    assert user.session.focus.page == "compare"


def test_many_classes_are_typed_again_from_the_first_count(user):
    user.do("add_class")
    user.keys("9 Return 1 Return 0 Return 1 Return 9 Return 0 Return 0 Return 0 Return 10")
    user.do("baseline")
    user.keys("5 Return 5")
    assert user.session.evaluation.matrix.counts[0].tolist() == [5, 5, 0]
    assert user.metric("Accuracy").change == "−13.3"
