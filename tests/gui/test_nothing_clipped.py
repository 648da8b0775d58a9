"""Every page, in both languages, on the smallest screen."""

import pytest
from matplotlib.text import Text
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

from engine.data.slices import Field
from engine.project import edits
from engine.samples.catalogue import sample_project
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target
from engine.studies.thresholds.targets import set_target
from gui.command_table import PAGE_TITLES
from gui.plots.canvas import Canvas
from gui.work.history import Work

# What is left of 1280×720 under a title bar.
WIDTH, HEIGHT = 1280, 690


def is_clipped(widget):
    if hasattr(widget, "is_clipped"):
        return widget.is_clipped
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    if isinstance(widget, QLabel | QComboBox):
        return widget.sizeHint().width() > widget.width()
    if isinstance(widget, QLineEdit):
        text = widget.text() or widget.placeholderText()
        return widget.fontMetrics().horizontalAdvance(text) > widget.width() - 4
    if isinstance(widget, Canvas):
        axes, box = widget.axes, widget.figure.bbox.padded(1)
        titles = [axes.xaxis.label, axes.yaxis.label, *axes.texts]
        extents = (Text.get_window_extent(title) for title in titles if title.get_text())
        return not all(box.contains(*corner) for each in extents for corner in each.corners())
    return isinstance(widget, QAbstractScrollArea) and widget.horizontalScrollBar().maximum() > 0


def faults(user):
    shown = [widget for widget in user.bench.findChildren(QWidget) if widget.isVisible()]
    controls = (
        w for w in shown if isinstance(w, QAbstractButton | QComboBox | QLineEdit | QSlider)
    )
    nameless = [
        w for w in controls if not w.accessibleName() and w.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    clipped = [widget for widget in shown if is_clipped(widget)]
    assert (user.window.width(), user.window.height()) == (WIDTH, HEIGHT)
    return [(type(w).__name__, w.accessibleName()) for w in (*nameless, *clipped)]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("sample", "field"),
    [
        ("spam", "ml"),
        ("rare_disease", "diagnostic"),
        ("digits", "agreement"),
        ("scored", "inspection"),
        ("markers", "diagnostic"),
        ("runs", "ml"),
    ],
)
def test_no_page_clips_a_text_or_scrolls_sideways(user, language, sample, field):
    user.session.prefer(language=language)
    user.session.choose_field(field)
    project = sample_project(sample, user.session.words)
    if sample == "scored":
        project = edits.find_best(project, Goal(Aim.MIN_RECALL, 0.95))
        project = set_target(
            edits.show_dataset(project, project.datasets[1].name), Target("fnr", "<=", 0.05)
        )
    project = edits.pin_matrix(project, "before")
    user.session.start_over(Work(project))
    found = {}
    for page in filter(user.session.has_page, PAGE_TITLES):
        user.tab(page=page)
        found[page] = faults(user)
    if project.dataset:
        user.tab(page="cases").marker.wrong.trigger()
        user.wait()
        found["corrections"] = faults(user)
    for view, chip in user.tab(page="compare").views.items():
        if chip.isVisible():
            user.tab(compare_view=view)
            found[view] = faults(user)
    if sample == "markers":
        for view in ("after_test", "sizes"):
            user.tab(page="plan", plan_view=view)
            found[view] = faults(user)
        user.tab(page="tradeoff", lists_thresholds=True)
        found["thresholds"] = faults(user)
    if sample == "scored":
        page, date = user.tab(page="groups"), project.dataset.columns[0]
        page.show_slice.click()
        page.menu.choose(Field(date, "day"))
        user.wait()
        found["trend"] = faults(user)
    assert {page: each for page, each in found.items() if each} == {}


def test_the_check_notices_a_text_that_does_not_fit(user):
    user.page.answer.say("far too long " * 60)
    assert [kind for kind, _ in faults(user)] == ["Sentence"]
