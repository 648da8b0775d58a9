"""Starting, and desktops other than the one that the tests run on."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from gui.desktop import qt_settings
from tests.support import ROOT


@pytest.mark.parametrize(
    ("environment", "name", "value"),
    [
        ({"QT_QPA_PLATFORM": "wayland"}, "QT_QPA_PLATFORM", "wayland;xcb"),
        ({"QT_QPA_PLATFORM": "offscreen"}, "QT_QPA_PLATFORM", None),
        ({"QT_IM_MODULE": "fcitx"}, "QT_IM_MODULE", "ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "IBUS_USE_PORTAL", "1"),
        ({"QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=ibus"}, "IBUS_USE_PORTAL", None),
    ],
)
def test_qt_is_given_a_platform_and_an_input_method_that_it_has(environment, name, value):
    assert qt_settings(environment).get(name) == value


def test_a_trackpad_zooms_by_as_much_as_it_has_turned(user):
    canvas = user.canvas
    left, right = canvas.axes.get_xlim()
    whole, middle = right - left, QPointF(canvas.rect().center())
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    for _ in range(10):
        turn = QPoint(0, 6), QPoint(0, 12)
        event = QWheelEvent(middle, middle, *turn, *keys, Qt.ScrollPhase.ScrollUpdate, False)
        QApplication.sendEvent(canvas, event)
    left, right = canvas.axes.get_xlim()
    assert (right - left) / whole == pytest.approx(0.7)


def test_the_window_starts_without_the_slow_libraries_or_the_list_of_studies():
    code = "import sys, gui.application; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())
    assert not loaded & {"matplotlib", "scipy", "duckdb", "engine.studies.catalogue"}
