"""Saves a plot as a journal asks for it, beside a preview."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from engine.export.figures import drawing as figures
from engine.export.figures.catalogue import charts_for
from engine.export.figures.options import (
    FIGURE_FORMATS,
    ONE_COLUMN,
    TWO_COLUMNS,
    FigureOptions,
    parse_dpi,
    parse_width,
)
from engine.present.charts.scene import Chart, Limits, Scene
from engine.studies.groups.study import Groups
from engine.system.progress import Progress
from engine.text import Text, msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from gui.dialogs.previewing import PreviewDialog
from gui.plots.scenes import quick_scene
from gui.widgets.controls import Choice, column, row
from gui.widgets.pills import Pill
from gui.work.saving import Saver
from gui.work.session import Session

_MOST_NAMES, _MM_AN_INCH = 8, 25.4


class ShownChart(NamedTuple):
    chart: Chart
    scene: Scene
    limits: Limits | None = None


class FigureDialog(PreviewDialog):
    """It opens on `first`, which is a plot as it stands in the window, or else on the matrix."""

    def __init__(
        self, parent: QWidget, session: Session, saver: Saver, first: ShownChart | None = None
    ) -> None:
        super().__init__(parent, session, msg("Save figure"), msg("Save…"))
        words, self._saver = self.words, saver
        scene = quick_scene(session)
        if session.finished:
            scene = session.finished[Groups].add_to(scene)
        charts = charts_for(scene, session.field).values()
        self._figures = {
            each.id: ShownChart(each, scene) for each in charts if not each.lacks(scene)
        }
        self._figures |= {first.chart.id: first} if first else {}
        self._form = form = QFormLayout()
        form.setVerticalSpacing(4)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.plot = Choice(words(msg("Plot")), lambda _: self._change_plot())
        titles = ((name, words(each.chart.title)) for name, each in self._figures.items())
        self.plot.offer(titles, first.chart.id if first else "matrix")
        form.addRow(self.plot.accessibleName(), self.plot)
        self._add_format()
        self.title = self._add_text(msg("Title"), figures.view_remarks(scene))
        self.axis_titles = (
            self._add_text(msg("Horizontal axis")),
            self._add_text(msg("Vertical axis")),
        )
        self.names: dict[str, QLineEdit] = {}
        self._named_for = ""
        self.lay_out(column(form, None))
        self._show_settings()

    @property
    def options(self) -> FigureOptions:
        """Raises InputError while the width or the resolution is not one."""
        across, up = (field.text() for field in self.axis_titles)
        return FigureOptions(
            parse_width(self.width_mm.text()),
            parse_dpi(self.dpi.text()) if self.dpi.isEnabled() else FigureOptions.dpi,
            self.monochrome.isChecked(),
            self.title.text(),
            (across, up),
            {name: field.text() for name, field in self.names.items() if field.text()},
            self._figures[self.plot.value].limits,
        )

    def accept(self) -> None:
        (chart, scene, _), suffix, options = (
            self._figures[self.plot.value],
            self.format.value,
            self.options,
        )
        kept = {
            "format": suffix,
            "width": f"{options.width_mm:g}",
            "dpi": options.dpi,
            "monochrome": options.monochrome,
        }
        for name, value in kept.items():
            QSettings().setValue(f"figure_{name}", str(value))
        draw = partial(figures.render, chart, scene, options=options)
        if self._saver.save_figure(self, draw, f"-{chart.id}{suffix}"):
            super().accept()

    def make_preview(self) -> None:
        if not self.ok.isEnabled():
            return
        (chart, scene, _), options = self._figures[self.plot.value], self.options
        ratio = self.devicePixelRatioF()
        pixels = max(min(self.preview.room, self.preview.height() - 60), 200) * ratio
        on_screen = replace(options, dpi=int(pixels / options.width_mm * _MM_AN_INCH))

        def work(_: Progress) -> tuple[QImage, figures.OwnNames]:
            png = figures.render(chart, scene, ".png", on_screen)
            return QImage.fromData(png), figures.own_names(chart, scene)

        def show(made: tuple[QImage, figures.OwnNames]) -> None:
            image, names = made
            self.preview.show_pages([image])
            height = round(options.width_mm * image.height() / image.width())
            size = msg("{width} × {height} mm, with text of 8 pt or more.")
            if self.ok.isEnabled():
                self.remark.setText(
                    self.words(size.fill(width=round(options.width_mm), height=height))
                )
            self._offer_names(chart.id, names)

        self.lane.start(work, show, msg("Making the preview…"))

    def _add_format(self) -> None:
        words, form, kept = self.words, self._form, QSettings()
        self.format = Choice(words(msg("Format")), lambda _: self._changed())
        suffix = kept.value("figure_format")
        self.format.offer(FIGURE_FORMATS.items(), suffix if suffix in FIGURE_FORMATS else ".png")
        form.addRow(self.format.accessibleName(), self.format)
        self.width_mm = self._add_text(msg("Width (mm)"), kept.value("figure_width", TWO_COLUMNS))
        self.presets = {
            str(width): Pill(words(name), partial(self.width_mm.setText, str(width)), "chip")
            for width, name in ((ONE_COLUMN, msg("One column")), (TWO_COLUMNS, msg("Two columns")))
        }
        form.addRow("", row(*self.presets.values(), None))
        self.dpi = self._add_text(
            msg("Resolution (dpi)"), kept.value("figure_dpi", FigureOptions.dpi)
        )
        self.monochrome = QCheckBox(words(msg("Black and white")))
        self.monochrome.setChecked(kept.value("figure_monochrome") == "True")
        self.monochrome.toggled.connect(self._changed)
        form.addRow("", self.monochrome)

    def _add_text(self, title: Text, value: object = "") -> QLineEdit:
        field = QLineEdit(str(value))
        field.textChanged.connect(self._changed)
        self._form.addRow(self.words(title), field)
        return field

    def _offer_names(self, chart: str, names: figures.OwnNames) -> None:
        if chart == self._named_for:
            return
        self._named_for, last = chart, self.axis_titles[-1]
        for field, name in zip(self.axis_titles, names.axis_titles, strict=True):
            field.setPlaceholderText(name)
        for number, name in enumerate(names.lines[:_MOST_NAMES], 1):
            self.names[name] = field = self._add_text(msg("Name {n}", n=number))
            field.setPlaceholderText(shorten(name, 60))
            self.setTabOrder(last, field)
            last = field

    def _change_plot(self) -> None:
        """Names that were typed for one plot's axes would be wrong on another's."""
        if self.plot.value != self._named_for:
            for field in self.names.values():
                self._form.removeRow(field)
            for field in self.axis_titles:
                field.clear()
            self.names, self._named_for = {}, ""
            self.make_preview()

    def _show_settings(self) -> None:
        self.dpi.setEnabled(self.format.value in (".png", ".tiff"))
        for width, pill in self.presets.items():
            pill.change(look="chosen" if width == self.width_mm.text() else "chip")
        try:
            _ = self.options
        except InputError as error:
            self.remark.setText(self.words(error.message))
            self.ok.setEnabled(False)
        else:
            self.ok.setEnabled(True)

    def _changed(self) -> None:
        self._show_settings()
        self.pause.start()
