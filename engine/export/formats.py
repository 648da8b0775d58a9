"""Writes a report in the format that a file's name asks for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.export import as_csv, as_json, as_markdown
from engine.export.content import Material, build_report
from engine.present.blocks import Cell, Column, Picture, Report, Table
from engine.present.charts.catalogue import CHARTS
from engine.present.layout import Layout
from engine.present.sentences import lacks_rows
from engine.project.evaluation import Evaluation
from engine.studies.results import diagnose
from engine.system.files import write_file
from engine.system.progress import Progress
from engine.text import Message, Wording, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from engine.data.table import DataTable

_MISTAKES, _MISTAKE_COLUMNS = 50, 8


@dataclass(frozen=True)
class Format:
    name: Message
    render: Callable[[Material, Progress], bytes]


def _drawn_report(material: Material, progress: Progress, picture_format: str | None) -> Report:
    """With the plots drawn beforehand, as they are the slow part and the place to cancel."""
    report = build_report(material)
    pictures = [b for section in report.sections for b in section.blocks if isinstance(b, Picture)]
    for done, picture in enumerate(pictures if picture_format else []):
        progress.step(done / (len(pictures) + 1))
        picture.render(picture_format or "")
    return report


# Each renderer is imported when used: together their libraries take a second to load.
def _pdf(material: Material, progress: Progress) -> bytes:
    from engine.export.as_pdf import render

    return render(_drawn_report(material, progress, "svg"))


def _html(material: Material, progress: Progress) -> bytes:
    from engine.export.as_html import render

    return render(_drawn_report(material, progress, "svg"))


def _docx(material: Material, progress: Progress) -> bytes:
    from engine.export.as_docx import render

    return render(_drawn_report(material, progress, "png"))


def _xlsx(material: Material, progress: Progress) -> bytes:
    from engine.export.as_xlsx import render

    return render(_drawn_report(material, progress, "png"))


def _plot(file_format: str) -> Callable[[Material, Progress], bytes]:
    def render(material: Material, _: Progress) -> bytes:
        from engine.present.charts.drawing import picture

        return picture(CHARTS["tradeoff"], material.scene, file_format, captioned=True)

    return render


FORMATS = {
    ".pdf": Format(msg("PDF"), _pdf),
    ".html": Format(msg("Web page (HTML)"), _html),
    ".docx": Format(msg("Word"), _docx),
    ".xlsx": Format(msg("Excel"), _xlsx),
    ".md": Format(msg("Markdown"), lambda material, _: as_markdown.render(build_report(material))),
    ".csv": Format(msg("CSV"), lambda material, _: as_csv.render(build_report(material))),
    ".json": Format(msg("JSON"), lambda material, _: as_json.render(material)),
    ".png": Format(msg("Trade-off plot (PNG)"), _plot("png")),
    ".svg": Format(msg("Trade-off plot (SVG)"), _plot("svg")),
}


def gather(
    evaluation: Evaluation,
    words: Wording,
    layout: Layout,
    table: "DataTable | None",
    progress: Progress,
) -> Material:
    options = evaluation.project.report
    clinical = words.clinical if options.clinical is None else options.clinical
    words = replace(words, language=options.language or words.language, clinical=clinical)
    material = Material(diagnose(evaluation, progress), words, layout)
    if "rows" in options.sections:
        return replace(material, mistakes=_mistakes(evaluation, table, words, progress))
    return material


def preview_pages(material: Material, ppi: float, progress: Progress) -> list[bytes]:
    from engine.export.as_pdf import page_pictures

    return page_pictures(_drawn_report(material, progress, "svg"), ppi)


def export(material: Material, path: Path, inputs: Iterable[Path], progress: Progress) -> None:
    content = FORMATS[path.suffix.lower()].render(material, progress)
    progress.step()
    write_file(path, content, inputs)


def _mistakes(
    evaluation: Evaluation, table: "DataTable | None", words: Wording, progress: Progress
) -> Table | None:
    from engine.studies.case_rows import rows_behind

    if lacks_rows(evaluation):
        return None
    rows = rows_behind(evaluation, table, None, progress)
    # A page has room for the columns in use and a few more.
    record = evaluation.project.record
    in_use = [columns[0] for columns in record.roles.values()] if record else []
    places = sorted(
        range(len(rows.titles)), key=lambda place: place > 0 and rows.titles[place] not in in_use
    )
    places = sorted(places[:_MISTAKE_COLUMNS])
    return Table(
        tuple(Column(words(rows.titles[place]), "text") for place in places),
        tuple(
            tuple(Cell(words(shorten(row[place], 60))) for place in places)
            for row in rows.page(0, _MISTAKES)
        ),
    )
