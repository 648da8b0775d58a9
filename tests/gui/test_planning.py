"""The Plan page's sample sizes and nomogram, as a user works them."""

import math

import pytest
from PySide6.QtWidgets import QApplication

from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from tests.support import as_json


def test_a_plan_starts_from_the_counts_and_is_kept_once_it_is_used(user):
    sizes = user.tab(page="plan", plan_view="sizes").section
    assert [sizes.fields[term].text() for term in ("expected", "prevalence")] == ["94", "50"]
    assert "plan" not in as_json(user.session.project)
    user.type(sizes.fields["expected"], "90")
    user.wait()
    assert user.page.answer.whole.startswith("It takes 141 positive cases")
    assert sizes.total.value.whole == "282"
    assert tuple(sizes.plot.canvas.axes.lines[-1].get_xydata()[0]) == (0.1, 141)
    sizes.copy.click()
    assert "requires 141 positive cases" in QApplication.clipboard().text()
    save_project(SavedWork(user.session.project, None), user.folder / "a.fourfold")
    assert as_json(open_project(user.folder / "a.fourfold").project)["plan"]["cases"] == 141

    user.choose(sizes.about, "Specificity")
    assert sizes.fields["expected"].text() == "84"
    user.choose(sizes.question, "A good chance of proving a goal")
    user.type(sizes.fields["floor"], "85")
    user.wait()
    assert user.page.answer.whole.startswith("No number of cases can prove at least 85%")
    assert (sizes.copy.isEnabled(), sizes.cases.value.whole) == (False, "–")


@pytest.mark.parametrize(("missed", "asked"), [("3", "proving a goal"), ("0", "with few mistakes")])
def test_a_target_that_is_not_shown_leads_to_the_size_that_would_show_it(user, missed, asked):
    user.type("FN", missed)
    user.goal("False negative rate", "7").accept()
    link = user.page.targets.plan
    assert link.isVisible()
    link.click()
    user.wait()
    assert user.page.section.question.currentText().endswith(asked)
    assert user.page.answer.whole.endswith("to prove that recall is at least 93%.")
    user.type("TP", "470")
    user.tab(page="tradeoff")
    assert not link.isVisible()


def test_the_nomogram_crosses_its_middle_at_the_likelihood_ratio(user):
    user.session.choose_field("diagnostic")
    view = user.tab(page="plan", plan_view="after_test").section
    user.type(view.before, "10")
    user.wait()
    assert "from 10% to 39.5% after a positive result, and to 0.8%" in user.page.answer.whole
    lines = [line for line in view.plot.canvas.axes.lines if line.get_gid() == "result"]
    crossed = [math.exp(sum(line.get_ydata())) for line in lines]
    assert crossed == pytest.approx([0.94 / 0.16, 0.06 / 0.84])
