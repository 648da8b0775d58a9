"""Compressed and piped input, encodings, and what a workbook hides."""

import gzip
import hashlib
import json
import subprocess
import sys

import openpyxl
import pytest
import xlsxwriter

from engine.data.text_cells import read_coded
from engine.importing.choices import Choices
from engine.importing.formats import json_files, source
from engine.importing.importer import Importer
from engine.system.progress import Progress
from tests.support import ROOT, four_counts

TEXT = "actual,predicted\n1,1\n1,0\n0,0\n0,0\n"
COUNTS = 1, 1, 0, 2


def test_a_gzipped_file_opens_within_the_limit(evaluate, monkeypatch):
    packed = gzip.compress(TEXT.encode())
    assert four_counts(evaluate.json(evaluate.write(packed, "in.csv.gz"))) == COUNTS
    assert "cut short" in evaluate.refusal(evaluate.write(packed[:-9], "cut.gz"))
    assert "Unpack it" in evaluate.refusal(evaluate.write(gzip.compress(packed), "twice.gz"))
    monkeypatch.setattr(source, "MAX_UNPACKED_BYTES", 20)
    assert "at most 8 GB" in evaluate.refusal("in.csv.gz")


def test_standard_input():
    command = [sys.executable, ROOT / "main.py", "evaluate", "-", "--json"]
    result = subprocess.run(command, input=TEXT.encode(), capture_output=True, check=True)
    assert four_counts(json.loads(result.stdout)) == COUNTS


@pytest.mark.parametrize("copies", [1, 700])
def test_a_very_long_cell_in_an_unused_column(evaluate, copies):
    lines = [f"{line},x" for line in TEXT.split()[1:] * copies]
    lines[-2] += "y" * 5_000_000
    result = evaluate.json(evaluate.write("\n".join(["actual,predicted,log", *lines])))
    assert four_counts(result) == tuple(copies * count for count in COUNTS)


@pytest.mark.parametrize("large", [0, 10**9])
@pytest.mark.parametrize("reply", ["cut \ud83d", "y" * 40_000_000], ids=["surrogate", "long"])
def test_an_odd_unused_field_in_json_lines(evaluate, monkeypatch, large, reply):
    monkeypatch.setattr(json_files, "_LARGE_BYTES", large)
    records = [
        {"actual": line[0], "predicted": line[2], "reply": "ok"} for line in TEXT.split()[1:]
    ]
    records[2]["reply"] = reply
    assert four_counts(evaluate.json(evaluate.write("\n".join(map(json.dumps, records))))) == COUNTS


@pytest.mark.parametrize("extra", [1, float("nan")])
def test_a_large_indented_json_document_is_read_as_a_small_one(evaluate, monkeypatch, extra):
    monkeypatch.setattr(json_files, "_LARGE_BYTES", 0)
    records = [{"actual": line[0], "predicted": line[2], "x": extra} for line in TEXT.split()[1:]]
    assert four_counts(evaluate.json(evaluate.write(json.dumps(records, indent=1)))) == COUNTS


def test_a_legacy_encoding_is_stated_with_the_classes_it_gives(evaluate):
    file = evaluate.write(TEXT.replace("1", "不良").replace("0", "良"), encoding="cp932")
    assert "Shift_JIS (cp932), which gives the classes “不良”, “良”" in evaluate.run(file)[1]
    assert "guessed" not in evaluate.run(file, "--encoding", "cp932")[1]


@pytest.mark.parametrize(
    ("label", "encoding"), [("брак", "cp1251"), ("次品", "gb18030"), ("불량", "cp949")]
)
def test_other_code_pages_can_be_named(evaluate, label, encoding):
    file = evaluate.write(TEXT.replace("1", label), encoding=encoding)
    assert label in evaluate.json(file, "--encoding", encoding)["labels"]


def by_openpyxl(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def by_xlsxwriter(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)


@pytest.mark.parametrize("write", [by_openpyxl, by_xlsxwriter])
def test_formulas_with_no_result_are_named_only_where_they_matter(evaluate, write):
    pairs = [list(map(int, line.split(","))) for line in TEXT.split()[1:]]
    write("used.xlsx", [["actual", "x", "predicted"], *([a, p, "=B2"] for a, p in pairs)])
    assert "4 formulas that were never calculated" in evaluate.refusal("used.xlsx")
    write("matrix.xlsx", [["", "a", "b"], ["a", "=2+3", 1], ["b", 2, "=3+4"]])
    assert "2 formulas that were never calculated" in evaluate.refusal("matrix.xlsx")
    write("column.xlsx", [["", "予測NG", "予測OK"], ["実際NG", 5, "=9-B2"], ["実際OK", 2, "=9-B3"]])
    assert "2 formulas that were never calculated" in evaluate.refusal("column.xlsx")
    write("unused.xlsx", [["actual", "predicted", "x"], *([a, p, "=B2"] for a, p in pairs)])
    assert four_counts(evaluate.json("unused.xlsx")) == COUNTS
    write("totals.xlsx", [["", 1, 0, "Total"], [1, 1, 1, "=B2+C2"], [0, 0, 2, "=B3+C3"]])
    assert four_counts(evaluate.json("totals.xlsx")) == COUNTS


def test_formulas_with_results_are_read(evaluate):
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["actual", "predicted"])
        for place, line in enumerate(TEXT.split()[1:], 1):
            sheet.write(place, 0, int(line[0]))
            sheet.write_formula(place, 1, "=C1", value=int(line[2]))
    assert four_counts(evaluate.json("in.xlsx")) == COUNTS


def test_hidden_rows_are_read_and_mentioned_and_a_huge_duration_does_no_harm(evaluate):
    book = openpyxl.Workbook()
    for place, line in enumerate(TEXT.split(), 1):
        book.active.append([*line.split(","), 4e9 if place > 1 else "took"])
        book.active.cell(place, 3).number_format = ["[h]:mm:ss", "[mm]:ss"][place % 2]
    book.active.row_dimensions[3].hidden = True
    book.save("in.xlsx")
    result = evaluate.json("in.xlsx", "--hidden", "read")
    assert four_counts(result) == COUNTS
    assert "1 row is hidden" in str(result["import"]["notices"])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (",a,b,,,a,b\na,9,9,,a,1,1\nb,9,9,,b,0,2\n", ["--range", "E1:G3", "--positive", "a"]),
        ("fold,TP,FN,FP,TN\n1,1,0,0,1\n2,0,1,0,1\n", []),
        (
            "title\ny,p\nA,X\nA,Y\nB,Y\nB,Y\nC,X\n",
            [
                "--actual",
                "y",
                "--predicted",
                "p",
                "--ignore",
                "C",
                "--map-predicted",
                "X=A",
                "--map-predicted",
                "Y=B",
                "--positive",
                "A",
                "--range",
                "A2:B",
            ],
        ),
    ],
)
def test_a_project_keeps_how_its_file_was_read(evaluate, text, options):
    first = evaluate.json(evaluate.write(text), *options, "--all-columns", "-o", "saved.fourfold")
    again = evaluate.json("saved.fourfold")
    assert four_counts(first) == four_counts(again) == COUNTS
    assert again["import"] == first["import"]
    if first["import"]["roles"]:
        assert four_counts(evaluate.json("saved.fourfold", "--keep", "NA")) == COUNTS


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_that_changes_while_open_does_no_harm(tmp_path, line_end):
    content = line_end.join(["actual,predicted,site", *["1,1,A", "0,1,B"] * 30_000]).encode()
    (path := tmp_path / "log.csv").write_bytes(content)
    dataset = Importer(path).read(Choices()).project.dataset
    path.write_bytes(content.replace(b"A", b"Z")[:1000])
    sites = read_coded(dataset.table, 2, Progress())
    assert [sites.spellings[code] for code in sites.codes] == ["A", "B"] * 30_000
    assert dataset.record.sha256 == hashlib.sha256(content).hexdigest()
