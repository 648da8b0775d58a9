"""The Export and Save figure dialogs."""

import zipfile

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from engine.export.documents.report import build_report
from engine.project import edits
from engine.stats.planning.plans import PlanAim
from engine.storage.archive import open_project
from engine.studies.plan.sizes import Plan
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


def composer_of(user):
    user.do("export")
    user.dialog.make_preview()
    user.wait()
    return user.dialog.composer


def ticked(ticks):
    return [line.text() for line in ticks.lines if line.checkState() == Qt.CheckState.Checked]


def write_point(user, composer, text):
    composer.add.click()
    QTest.keyClicks(editor := composer.points.findChildren(QLineEdit)[-1], text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.wait()


def test_the_brief_is_composed_kept_and_questioned_when_the_figures_change(user, answer):
    composer = composer_of(user)
    composer.headline.selectAll()
    QTest.keyClicks(composer.headline, "Good enough to ship")
    for text in ("One.", "Two.", "Three.", "Four."):
        write_point(user, composer, text)
    assert ticked(composer.points) == ["Four.", "Three.", "Two."]
    composer.points.setCurrentRow(0)
    QTest.keyClick(composer.points, Qt.Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    composer.pictures.item(0).setCheckState(Qt.CheckState.Unchecked)
    user.choose(user.dialog.format, "Markdown")
    answer("file_to_write", user.folder / "r.md")
    user.dialog.accept()
    user.wait()
    text = (user.folder / "r.md").read_text(encoding="utf-8")
    assert "# Good enough to ship" in text and "- Three.\n- Four.\n- Two.\n" in text
    assert "One." not in text and "Confusion matrix" not in text
    answer("file_to_write", user.folder / "p.fourfold")
    user.do("save")
    saved = open_project(user.folder / "p.fourfold", Progress()).project.report
    assert saved.composition == user.session.project.report.composition
    user.session.edit(lambda project: edits.set_count(project, 0, 0, 5))
    composer = composer_of(user)
    assert "since you wrote 4 of these" in composer.status.text()
    composer.keep.click()
    assert "since you wrote" not in composer.status.text()


def test_a_plot_and_a_finding_are_added_from_their_pages(user):
    user.open()
    user.tab(chart="roc").plot.adding.click()
    user.session.edit(lambda project: edits.set_threshold(project, 0.99))
    user.wait()
    tile = [each for each in user.tab(page="findings").tiles if each.isVisible()][-1]
    tile.add.click()
    composer = composer_of(user)
    assert ticked(composer.pictures)[0] == "ROC"
    assert ticked(composer.points)[0][:20] == tile.text.text()[:20]


def test_a_plan_is_in_a_paper_only_when_ticked_and_never_among_its_methods(user, answer):
    user.session.set_study(Plan(question=PlanAim.WIDTH))
    user.do("export")
    user.dialog.kinds["paper"].click()

    def sections():
        page = user.window.saver.page_maker(user.dialog.options, "paper")(Progress())
        return {
            s.id: str(s.blocks[-1])[:2000]
            for s in build_report(page, "paper").sections
            if s.id != "figures"
        }

    without = sections()
    user.dialog.paper_parts["plan"].setChecked(True)
    user.dialog.paper_parts["tables"].setChecked(False)
    assert sections().keys() == without.keys() - {"tables"} | {"plan"} and "plan" not in without
    assert sections()["methods"] == without["methods"]


def test_the_field_chooses_the_methods_without_being_an_edit(user):
    user.session.choose_field("agreement")
    assert user.session.evaluation.project.intervals.is_published and not user.session.is_unsaved
    user.session.choose_field("ml")
    assert not user.session.evaluation.project.intervals.is_published
