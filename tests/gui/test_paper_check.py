"""Check a paper, in the window."""

from PySide6.QtWidgets import QApplication

from engine.stats.planning.rounded_figures import Printed


def ask(user, **texts):
    user.menu("File", "Check a paper")
    for name, text in texts.items():
        user.dialog.fields[name].setText(text)
    return user.dialog


def test_a_table_is_chosen_loaded_and_undone(user):
    before = user.counts()
    dialog = ask(user, n="100", recall="94%", specificity="84%", accuracy="97%")
    assert dialog.answer.whole.startswith("These figures cannot come")
    dialog.fields["accuracy"].setText("89%")
    user.wait()
    assert (len(user.rows(dialog.tables)), dialog.load.isEnabled()) == (3, False)
    assert user.rows(dialog.ranges)[0] == ["Recall", "93.9%", "94.1%"]
    dialog.tables.select(0)
    dialog.load.click()
    user.wait()
    assert user.counts() == ("46", "3", "8", "43")
    user.tab(page="findings").tiles[0].go.click()
    assert user.dialog.fields["recall"].text() == "94%"
    user.dialog.reject()
    user.do("undo")
    assert (user.counts(), user.session.project.settings(Printed)) == (before, Printed())


def test_over_a_file_it_asks_before_starting_anew(user, replies):
    user.open()
    user.set_threshold("0.6")
    dialog = ask(user, n="10", recall="0.750", specificity="0.667")
    asked = replies("Don’t save")
    dialog.load.click()
    user.wait()
    assert (len(asked), user.counts(), user.session.project.dataset) == (
        1,
        ("3", "1", "2", "4"),
        None,
    )


def test_when_nothing_fits_the_nearest_tables_are_shown_with_a_sentence_to_copy(user):
    dialog = ask(user, n="100", recall="94.0%", specificity="84.0%", accuracy="97.0%")
    assert user.rows(dialog.nearest)[0] == [
        "47",
        "3",
        "8",
        "42",
        "accuracy 89.0% in place of 97.0%",
    ]
    dialog.copy.click()
    assert (
        QApplication.clipboard()
        .text()
        .endswith(
            "The nearest table (TP 47, FN 3, FP 8, TN 42) gives accuracy 89.0% in place of 97.0%."
        )
    )
    dialog.fields["accuracy"].setText("89.0%")
    user.wait()
    assert not dialog.nearest.isVisible()
    dialog.reject()
