"""Each format is read back by a reader that did not write it."""

import csv
import getpass
import io
import json
import os
import re
import subprocess
import zipfile
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

from engine.export.copying import table_html, table_latex, table_tsv
from engine.export.formats import export
from engine.present.tables import Tables
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import ReportOptions
from engine.stats.catalogue import TWO_CLASS_FIRST, TWO_CLASS_MORE
from engine.system.progress import Progress
from engine.text import Wording
from tests.support import TRICKY, calibrated, page, program, scored, table, typed

READABLE = [".pdf", ".html", ".docx", ".xlsx", ".md", ".csv"]


def write(project, path, language="en"):
    export(page(project, language), path, [], Progress())
    return path


def output(*command):
    return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()


class PageText(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.pieces, self.tags = [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces.append(data)


def text_of(path):
    match path.suffix:
        case ".pdf":
            return output(program("pdftotext"), "-enc", "UTF-8", path, "-")
        case ".html":
            return " ".join(PageText(path.read_text(encoding="utf-8")).pieces)
        case ".docx":
            return " ".join(
                ElementTree.fromstring(zipfile.ZipFile(path).read("word/document.xml")).itertext()
            )
        case ".xlsx":
            cells = (
                c
                for sheet in openpyxl.load_workbook(path, data_only=True)
                for row in sheet.values
                for c in row
            )
        case ".csv":
            cells = (
                c
                for row in csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
                for c in row
            )
            cells = (float(c) if re.fullmatch(r"0\.\d+", c) else c for c in cells)
        case _:
            return re.sub(r"\\(\W|_)", r"\1", path.read_text(encoding="utf-8"))
    return " ".join(f"{c:.3f}" if isinstance(c, float) else str(c or "") for c in cells)


@pytest.mark.parametrize(("language", "recall"), [("en", "Recall"), ("ja", "再現率")])
@pytest.mark.parametrize("suffix", READABLE)
def test_every_format_holds_the_numbers(tmp_path, suffix, language, recall):
    text = text_of(write(typed(47, 3, 8, 42, ["本物", "fake"]), tmp_path / f"r{suffix}", language))
    # Precision 47/55 with its Wilson limits, and MCC.
    for expected in ("本物", recall, "47", "0.855", "0.738", "0.924", "0.784"):
        assert expected in text


@pytest.mark.parametrize("suffix", READABLE)
def test_users_text_stays_text(tmp_path, suffix):
    project = table(np.eye(5, dtype=int) * 9 + 1, TRICKY)
    project = replace(project, report=ReportOptions(title=" ".join(TRICKY), notes=TRICKY[1]))
    path = write(edits.pin_matrix(project, TRICKY[2]), tmp_path / f"r{suffix}")
    text = text_of(path)
    assert " ".join(TRICKY) in text
    assert all(text.count(word) > 2 for word in TRICKY)
    if suffix == ".xlsx":
        cells = (c for sheet in openpyxl.load_workbook(path) for row in sheet.rows for c in row)
        assert {c.data_type for c in cells if c.value == "=1+1"} == {"s"}
    elif suffix == ".csv":
        rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
        assert not [cell for row in rows for cell in row if cell.startswith("=")]
    elif suffix in (".html", ".md"):
        assert "<b>x" not in path.read_text(encoding="utf-8")


def test_copied_tables_keep_text_as_text():
    copied = Tables(Evaluation(table(np.eye(5, dtype=int), TRICKY)), Wording()).classes()
    assert set(TRICKY) <= set(PageText(table_html(copied)).pieces)
    assert "\n=" not in table_tsv(copied)
    assert r"\$1\_\$2 \#a & 1.000" in table_latex(copied)


def test_a_what_if_is_marked_and_has_no_score_metrics(tmp_path):
    project = edits.set_count(scored(*calibrated(np.random.default_rng(0), 99)), 0, 0, 5)
    text = text_of(write(project, tmp_path / "r.md"))
    assert "edited by hand" in text
    assert "ROC AUC" not in text


def test_a_report_holds_no_row_folder_or_account_unless_rows_are_asked_for(evaluate):
    lines = "".join(f"patient-{i},{i % 2},{i % 3 % 2}\n" for i in range(30))
    file = evaluate.write("name,actual,predicted\n" + lines, "private-folder/in.csv")
    suffixes = [*READABLE, ".json", ".svg", ".fourfold"]
    evaluate.json(file, *(part for suffix in suffixes for part in ("-o", f"r{suffix}")))
    for path in (evaluate.folder / f"r{suffix}" for suffix in suffixes):
        content = path.read_bytes()
        if zipfile.is_zipfile(path):
            content = b"".join(map(zipfile.ZipFile(path).read, zipfile.ZipFile(path).namelist()))
        assert not re.search(
            rb"patient-|private-folder|[>/\"(]%b[</\")]" % getpass.getuser().encode(), content
        ), path
    evaluate.json(file, "--sections", "summary,rows", "-o", "rows.md")
    assert "patient-3" in text_of(evaluate.folder / "rows.md")


def test_the_pdf_has_its_fonts_its_paper_and_repeated_headers(tmp_path):
    labels = [f"分類 {i:02} " + "long label " * 5 for i in range(50)]
    project = replace(
        table(np.eye(50, dtype=int) * 9 + 1, labels), report=ReportOptions(paper="us-letter")
    )
    path = write(project, tmp_path / "r.pdf")
    assert "(letter)" in output(program("pdfinfo"), path)
    fonts = output(program("pdffonts"), path).splitlines()[2:]
    assert {line.split()[-5] for line in fonts} == {"yes"}
    assert not output(program("pdfimages"), "-list", "-l", "1", path).splitlines()[2:]
    pages = output(program("pdftotext"), "-layout", "-enc", "UTF-8", path, "-").split("\f")[:-1]
    assert sum(bool(re.search("Class +Precision", page)) for page in pages) >= 2
    assert all(
        f"{place}/{len(pages)}" in page.replace(" ", "") for place, page in enumerate(pages, 1)
    )


def test_a_browser_shows_the_page_without_any_request(tmp_path):
    path = write(typed(47, 3, 8, 42), tmp_path / "r.html", "ja")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom" + " --no-sandbox" * as_root
    log, profile = tmp_path / "net.json", tmp_path / "profile"
    browser = program("chromium", "chromium-browser")
    shown = PageText(
        output(
            browser,
            *flags.split(),
            f"--user-data-dir={profile}",
            f"--log-net-log={log}",
            path.as_uri(),
        )
    )
    assert "0.855" in shown.pieces
    addresses = [a[name] for _, a in shown.tags for name in ("src", "href") if name in a]
    assert addresses
    assert all(address.startswith("data:") for address in addresses)
    # A request of the browser's own has no origin; one made by this page would have the page's.
    events = (event.get("params", {}) for event in json.loads(log.read_text())["events"])
    assert not [
        e["url"] for e in events if "url" in e and e.get("initiator") in ("null", "file://")
    ]


@pytest.mark.parametrize("counts", [(20, 30, 8, 42), (0, 30, 0, 42)])
def test_a_spreadsheet_recalculates_the_metrics_when_a_count_is_changed(tmp_path, counts):
    book = openpyxl.load_workbook(write(typed(47, 3, 8, 42), tmp_path / "r.xlsx"))
    cells = {c.number_format[1:3]: c for row in book.worksheets[0].rows for c in row}
    for name, count in zip(["TP", "FN", "FP", "TN"], counts, strict=True):
        cells[name].value = count
    book.save(tmp_path / "r.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    output(
        program("soffice"),
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path / "out",
        tmp_path / "r.xlsx",
    )
    sheet = openpyxl.load_workbook(tmp_path / "out" / "r.xlsx", data_only=True)["All metrics"]
    found = {row[0].split(" (β")[0]: row[1] for row in sheet.values if row[0]}
    evaluation = Evaluation(typed(*counts))
    for metric in TWO_CLASS_FIRST + TWO_CLASS_MORE:
        value = evaluation.estimate(metric).value
        assert found[Wording()(metric.name)] == (
            "undefined" if value is None else pytest.approx(value)
        ), metric.id
    assert found["Recall"] == counts[0] / (counts[0] + counts[1])


def test_the_csv_starts_with_the_mark_that_japanese_excel_needs(tmp_path):
    assert (
        write(typed(1, 2, 3, 4), tmp_path / "r.csv", "ja").read_bytes().startswith(b"\xef\xbb\xbf")
    )
