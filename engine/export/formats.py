"""Writes a report in the format that a file's name asks for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from engine.export import as_csv, as_json, as_markdown
from engine.export.report import build_report
from engine.present.blocks import Picture, Report
from engine.present.charts.catalogue import CHARTS
from engine.studies.study import Page
from engine.system.files import write_file
from engine.system.progress import Progress
from engine.text import Message, msg


@dataclass(frozen=True)
class Format:
    name: Message
    render: Callable[[Page, Progress], bytes]


def _drawn_report(page: Page, progress: Progress, picture_format: str | None) -> Report:
    """With the plots drawn beforehand, as they are the slow part and the place to cancel."""
    report = build_report(page)
    pictures = [b for section in report.sections for b in section.blocks if isinstance(b, Picture)]
    for done, picture in enumerate(pictures if picture_format else []):
        progress.step(done / (len(pictures) + 1))
        picture.render(picture_format or "")
    return report


# Each renderer is imported when used: together their libraries take a second to load.
def _pdf(page: Page, progress: Progress) -> bytes:
    from engine.export.as_pdf import render

    return render(_drawn_report(page, progress, "svg"))


def _html(page: Page, progress: Progress) -> bytes:
    from engine.export.as_html import render

    return render(_drawn_report(page, progress, "svg"))


def _docx(page: Page, progress: Progress) -> bytes:
    from engine.export.as_docx import render

    return render(_drawn_report(page, progress, "png"))


def _xlsx(page: Page, progress: Progress) -> bytes:
    from engine.export.as_xlsx import render

    return render(_drawn_report(page, progress, "png"))


def _plot(file_format: str) -> Callable[[Page, Progress], bytes]:
    def render(page: Page, _: Progress) -> bytes:
        from engine.present.charts.drawing import picture

        return picture(CHARTS["tradeoff"], page.scene, file_format, captioned=True)

    return render


FORMATS = {
    ".pdf": Format(msg("PDF"), _pdf),
    ".html": Format(msg("Web page (HTML)"), _html),
    ".docx": Format(msg("Word"), _docx),
    ".xlsx": Format(msg("Excel"), _xlsx),
    ".md": Format(msg("Markdown"), lambda page, _: as_markdown.render(build_report(page))),
    ".csv": Format(msg("CSV"), lambda page, _: as_csv.render(build_report(page))),
    ".json": Format(msg("JSON"), lambda page, _: as_json.render(page)),
    ".png": Format(msg("Trade-off plot (PNG)"), _plot("png")),
    ".svg": Format(msg("Trade-off plot (SVG)"), _plot("svg")),
}


def preview_pages(page: Page, ppi: float, progress: Progress) -> list[bytes]:
    from engine.export.as_pdf import page_pictures

    return page_pictures(_drawn_report(page, progress, "svg"), ppi)


def export(page: Page, path: Path, inputs: Iterable[Path], progress: Progress) -> None:
    content = FORMATS[path.suffix.lower()].render(page, progress)
    progress.step()
    write_file(path, content, inputs)
