"""Each format is read back by a reader that did not write it."""

import csv
import getpass
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from engine.export.copying import table_html, table_latex, table_tsv
from engine.export.documents.report import build_report
from engine.present.tables import Tables
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import ReportOptions
from engine.stats.metrics.catalogue import TWO_CLASS_FIRST, TWO_CLASS_MORE
from engine.text import Wording
from tests.engine.export.readers import PageText, output, pages_of, text_of, word_body, write
from tests.support import ROOT, TRICKY, calibrated, page, program, scored, table, typed

READABLE = [".pdf", ".html", ".docx", ".xlsx", ".md", ".csv"]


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
    suffixes = [*READABLE, ".pptx", ".eps", ".json", ".svg", ".fourfold"]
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
    assert not output(program("pdfimages"), "-list", "-f", "2", "-l", "2", path).splitlines()[2:]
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
    assert all(address.startswith(("data:", "#")) for address in addresses)
    # A request of the browser's own has no origin; one made by this page would have the page's.
    events = (
        event.get("params", {}) for event in json.loads(log.read_text(encoding="utf-8"))["events"]
    )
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
    averages = "macro_", "weighted_", "micro_"  # They stand with each class.
    for metric in (m for m in TWO_CLASS_FIRST + TWO_CLASS_MORE if not m.id.startswith(averages)):
        value = evaluation.estimate(metric).value
        assert found[Wording()(metric.name)] == (
            "undefined" if value is None else pytest.approx(value)
        ), metric.id
    assert found["Recall"] == counts[0] / (counts[0] + counts[1])


def test_the_csv_starts_with_the_mark_that_japanese_excel_needs(tmp_path):
    assert (
        write(typed(1, 2, 3, 4), tmp_path / "r.csv", "ja").read_bytes().startswith(b"\xef\xbb\xbf")
    )


def test_a_full_report_opens_with_the_brief_and_holds_only_what_applies(tmp_path):
    project = scored(*calibrated(np.random.default_rng(0), 300))
    project = replace(project, error_costs=replace(project.error_costs, beta=1))
    report = build_report(page(project))
    assert report.brief.headline.startswith("The model catches")
    assert not {"lift", "gain", "decision", "cost"} & {p.chart.id for p in report.pictures}
    ticked = build_report(page(replace(project, report=ReportOptions(plots=("lift",)))))
    assert "lift" in {picture.chart.id for picture in ticked.pictures}
    text = text_of(write(project, tmp_path / "r.md"))
    assert text.index("The model catches") < text.index("## Contents") < text.index("## Summary")
    assert "| Fβ" not in text
    assert "Fβ score = F1 score" in text
    assert "Groups" not in text


def test_many_classes_do_not_list_accuracy_five_times(tmp_path):
    text = text_of(write(table(np.eye(3, dtype=int) * 9 + 1), tmp_path / "r.md"))
    assert "| Precision, macro average |" in text
    assert "micro average |" not in text
    assert "Recall, weighted average = Accuracy" in text


def test_very_long_labels_are_cut_on_pages_and_whole_in_sheets(tmp_path):
    labels = ["long " * 1000 + "a", "長" * 5000]
    project = typed(47, 3, 8, 42, labels)
    short = pages_of(write(typed(47, 3, 8, 42), tmp_path / "short.pdf"))
    assert len(pages_of(write(project, tmp_path / "r.pdf"))) <= len(short) + 3
    assert labels[1] in text_of(write(project, tmp_path / "r.csv"))


def test_word_sets_formulas_as_fractions(tmp_path):
    document = word_body(write(typed(47, 3, 8, 42), tmp_path / "r.docx"))
    fractions = {
        tuple("".join(part.itertext()) for part in each) for each in document.iterfind(".//{*}f")
    }
    assert {("TP", "TP + FN"), ("47", "47 + 3")} <= fractions


def test_excel_prints_no_plot_across_two_pages(tmp_path):
    project = scored(*calibrated(np.random.default_rng(0), 300))
    project = replace(project, report=ReportOptions(plots=("lift", "gain", "calibration")))
    path = write(project, tmp_path / "r.xlsx")
    plots = sum(len(sheet._images) for sheet in openpyxl.load_workbook(path))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    output(
        program("soffice"), profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, path
    )
    printed = output(program("pdfimages"), "-list", tmp_path / "r.pdf").splitlines()[2:]
    # One that is cut is drawn on both its pages.
    assert sum(line.split()[2] == "image" for line in printed) == plots > 5


def test_a_pdf_is_written_whatever_backend_the_environment_names(tmp_path):
    counts = ["--tp", "47", "--fn", "3", "--fp", "8", "--tn", "42", "--report", "brief", "-o"]
    subprocess.run(
        [sys.executable, ROOT / "main.py", "evaluate", *counts, tmp_path / "r.pdf"],
        env=os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"},
        check=True,
        capture_output=True,
    )
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("kind", ["paper", "full"])
@pytest.mark.parametrize("size", [2, 3])
def test_an_empty_matrix_still_gives_a_report(tmp_path, kind, size):
    path = write(table(np.zeros((size, size), int)), tmp_path / "r.md", kind=kind)
    assert "undefined" in text_of(path)
