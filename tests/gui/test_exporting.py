"""The Export and Save figure dialogs."""

import zipfile

import pytest
from PIL import Image
from PySide6.QtWidgets import QLabel, QLineEdit

from engine.storage.archive import open_project
from engine.system.progress import Progress
from gui.dialogs import prompts


def test_export_opens_on_the_kind_of_the_field_and_keeps_the_users_choice(user, answer):
    user.session.choose_field("diagnostic")
    user.do("export")
    dialog = user.dialog
    assert (dialog.kind, dialog.format.value) == ("paper", ".docx")
    assert not user.session.is_unsaved
    dialog.index_test.setText("MRI")
    user.choose(dialog.format, "PowerPoint slide")
    assert (dialog.kind, len(dialog.preview.pages)) == ("brief", 2)
    user.choose(dialog.format, "Word")
    answer("file_to_write", user.folder / "r.docx")
    dialog.accept()
    user.wait()
    assert b"We evaluated MRI" in zipfile.ZipFile(user.folder / "r.docx").read("word/document.xml")
    user.do("export")
    user.dialog.kinds["brief"].click()
    user.dialog.reject()
    answer("file_to_write", user.folder / "p.fourfold")
    user.do("save")
    saved = open_project(user.folder / "p.fourfold", Progress()).project.report
    assert (saved.kind, saved.index_tests) == ("brief", {"": "MRI"})


def test_a_plot_that_was_opened_is_ticked_until_the_user_unticks_it(user):
    user.open()
    user.tab(chart="prevalence")
    user.do("export")
    assert [name for name, box in user.dialog.plots.items() if box.isChecked()] == ["prevalence"]
    assert user.dialog.options.plots == ("prevalence",)
    assert user.session.project.report.plots == ()  # Only looking is no edit.
    user.dialog.plots["prevalence"].setChecked(False)
    user.dialog.reject()
    user.wait()
    user.do("export")
    assert not user.dialog.plots["prevalence"].isChecked()


def test_the_matrix_is_saved_as_a_tiff_of_one_column(user, answer):
    user.do("figure")
    assert user.dialog.plot.value == "tradeoff"
    user.dialog.reject()
    user.wait()
    user.do("matrix_figure")
    dialog = user.dialog
    dialog.width_mm.setText("7")
    assert not dialog.ok.isEnabled()
    assert "from 60 to 400 mm" in dialog.remark.text()
    dialog.presets["85"].click()
    dialog.dpi.setText("２５４")
    dialog.monochrome.setChecked(True)
    user.choose(dialog.format, "TIFF")
    answer("file_to_write", user.folder / "m.tiff")
    dialog.accept()
    user.wait()
    with Image.open(user.folder / "m.tiff") as image:
        assert (image.width, image.mode) == (850, "L")


@pytest.mark.parametrize("command", ["export", "figure"])
def test_the_dialogs_fit_a_small_screen_in_japanese(user, command):
    user.session.prefer(language="ja")
    user.do(command)
    dialog = user.dialog
    dialog.resize(1080, 650)
    dialog.make_preview()
    user.wait()
    assert (dialog.width(), dialog.height()) == (1080, 650)
    assert dialog.preview.pages
    assert not dialog.preview.horizontalScrollBar().maximum()
    labels = [each for each in dialog.findChildren(QLabel) if each.isVisible()]
    assert all(each.wordWrap() or each.sizeHint().width() <= each.width() for each in labels)
    fields = dialog.findChildren(QLineEdit)
    assert set(fields) <= {each.buddy() for each in dialog.findChildren(QLabel)}


def test_a_typed_ending_of_another_format_is_kept(user, monkeypatch):
    monkeypatch.setattr(prompts, "_chosen_file", lambda *_: user.folder / "r.md")
    user.window.saver.export_report(user.window, ".xlsx")
    user.wait()
    assert [path.name for path in user.folder.glob("r.*")] == ["r.md"]
