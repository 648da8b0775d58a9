"""Writes a report or a figure in the format that a file's name asks for."""

from dataclasses import dataclass
from pathlib import Path

from engine.export.documents.report import build_report
from engine.export.formats import as_json
from engine.present.blocks import Report
from engine.project.project import ReportKind
from engine.studies.study import ReportPage
from engine.system.files import Inputs, replacing, write_file
from engine.system.progress import Progress
from engine.text import Message, msg


@dataclass(frozen=True)
class Format:
    name: Message
    pictures: str | None = None  # The format that its plots are drawn in.
    kinds: tuple[ReportKind, ...] = ("brief", "paper", "full")


FORMATS = {
    ".pdf": Format(msg("PDF"), "svg"),
    ".docx": Format(msg("Word"), "png"),
    ".pptx": Format(msg("PowerPoint slide"), kinds=("brief",)),
    ".html": Format(msg("Web page (HTML)"), "svg"),
    ".xlsx": Format(msg("Excel"), "png"),
    ".md": Format(msg("Markdown")),
    ".csv": Format(msg("CSV")),
    ".json": Format(msg("JSON"), kinds=("full",)),
}


def _drawn_report(page: ReportPage, suffix: str, kind: ReportKind, progress: Progress) -> Report:
    """Returns the report with the plots drawn beforehand, as they are the slow part and the place
    to cancel.
    """
    chosen = FORMATS[suffix]
    report = build_report(page, kind if kind in chosen.kinds else chosen.kinds[0])
    pictures = report.pictures if chosen.pictures else []
    for done, picture in enumerate(pictures):
        progress.step(done / (len(pictures) + 1))
        picture.render(chosen.pictures or "")
    return report


def _rendered(page: ReportPage, suffix: str, kind: ReportKind, progress: Progress) -> bytes:
    # Each renderer is imported when used: together their libraries take a second to load.
    match suffix:
        case ".pdf":
            from engine.export.formats.as_pdf import render as write
        case ".docx":
            from engine.export.formats.as_docx import render as write
        case ".pptx":
            from engine.export.formats.as_pptx import render as write
        case ".html":
            from engine.export.formats.as_html import render as write
        case ".xlsx":
            from engine.export.formats.as_xlsx import render as write
        case ".md":
            from engine.export.formats.as_markdown import render as write
        case _:
            from engine.export.formats.as_csv import render as write
    return write(_drawn_report(page, suffix, kind, progress))


def preview_pages(
    page: ReportPage, kind: ReportKind, ppi: float, progress: Progress
) -> list[bytes]:
    from engine.export.formats.as_pdf import page_pictures

    return page_pictures(_drawn_report(page, ".pdf", kind, progress), ppi)


def export(
    page: ReportPage, path: Path, inputs: Inputs, progress: Progress, kind: ReportKind = "full"
) -> None:
    if (suffix := path.suffix.lower()) == ".json":
        with replacing(path, inputs) as scratch, scratch.open("wb") as file:
            as_json.write(page, file)
        return
    content = _rendered(page, suffix, kind, progress)
    progress.step()
    write_file(path, content, inputs)
