"""What cannot be read, or can be read in two ways, is refused with the cause."""

import io
import re
import struct
import subprocess
import sys
import zipfile

import pytest

from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.system.progress import Cancelled, Progress
from tests.engine.importing.writers import xlsx
from tests.support import ROOT


def lines(header, line, count):
    return "\n".join([header, *(line(i) for i in range(count))])


REFUSED = {
    "empty": (b"", "empty"),
    "only a header": ("actual,predicted\n", "no rows"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "is a picture"),
    "half a workbook": (b"PK\x03\x04" + bytes(99), "corrupt"),
    "half a Parquet file": (b"PAR1" + bytes(99), "corrupt"),
    "half a JSON line": ('{"actual":1,"predicted":0}\n{"actual":1,"pre', "not valid JSON"),
    "an open quotation": (lines('actual,predicted\n"a,b', lambda _: "a,a", 30), "quotation"),
    "shares": (",a,b\na,0.9,0.1\nb,0.2,0.8\n", "shares"),
    "a regression": (
        lines("y_true,y_pred", lambda i: f"{i * 1.37:.2f},{i * 1.41:.2f}", 60),
        "regression",
    ),
    "no label in common": ("actual,predicted\ncat,x\ndog,y\ncat,y\n", "no label in common"),
    "an id as the class": (
        lines("actual,predicted", lambda i: f"case{i},case{i % 2}", 80),
        "an id",
    ),
    "two models": (
        lines("actual,pred_a,pred_b", lambda i: f"{i % 2},{i % 3 % 2},{i % 5 % 2}", 30),
        "Choose one",
    ),
    "a score for no known class": (
        lines("actual,score", lambda i: f"{'○×'[i % 4 > 0]},0.{i}1", 9),
        "Name that class",
    ),
    "several twins": ("actual,predicted\n" + "y,Y\nY,y\nn,N\nN,n\n", "letter case"),
    "a negative count": ("actual,predicted,count\n1,1,5\n0,0,-2\n", "negative"),
    "a missing count": ("actual,predicted,count\n1,1,5\n0,0,\n0,1,2\n", "line 3"),
    "a word among the counts": (",a,b,c\na,n/a,1,0\nb,2,6,1\nc,0,1,9\n", "“n/a” is not a number"),
    "a wrong total": (",a,b,Total\na,5,1,7\nb,2,6,8\n", "total says 7"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_the_cause(evaluate, kind):
    content, cause = REFUSED[kind]
    assert cause in evaluate.refusal(evaluate.write(content))


def test_a_workbook_with_a_password(evaluate):
    # An encrypted xlsx is a compound file that holds a stream called EncryptedPackage.
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    sectors = struct.pack("<2I", 0xFFFFFFFD, end)
    directory = b"".join(
        struct.pack(
            "<64sH2B3I36xIQ",
            name.encode("utf-16-le"),
            2 * len(name) + 2,
            kind,
            1,
            free,
            free,
            child,
            end,
            0,
        )
        for name, kind, child in (("Root Entry", 5, 1), ("EncryptedPackage", 2, free))
    )
    content = header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + directory.ljust(512, b"\0")
    assert "password" in evaluate.refusal(evaluate.write(content, "locked.xlsx"))


def test_a_cancelled_import_stops(evaluate):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        Importer(evaluate.write("actual,predicted\n1,1\n0,0\n")).read(Choices(), progress)


def too_many_classes(path):
    path.write_text(lines("actual,predicted", lambda i: f"c{i % 2001},c{i % 2001}", 30_000))


def too_many_columns(path):
    path.write_text(lines("actual,predicted" + ",x" * 20_000, lambda _: "1,1" + ",0" * 20_000, 3))


def too_many_rows(path):
    import duckdb

    duckdb.sql("SELECT 1 AS actual, 1 AS predicted FROM range(200000001)").write_parquet(str(path))


def too_large_a_workbook(path):
    plain = xlsx(io.BytesIO(), data=[["actual", "predicted"]])
    with (
        zipfile.ZipFile(plain) as small,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large,
    ):
        for name in small.namelist():
            large.writestr(name, small.read(name))
        with large.open("xl/sharedStrings2.xml", "w", force_zip64=True) as part:
            for _ in range(129):
                part.write(bytes(2**24))


def one_cell_far_away(path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "actual", "x"
    book.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux resource limits")
@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (too_many_classes, "2,000"),
        (too_many_columns, "20,000"),
        (too_many_rows, "200,000,000"),
        (too_large_a_workbook, "2 GB"),
        (one_cell_far_away, "60,000,000"),
    ],
)
def test_a_limit_is_met_with_a_refusal_under_a_cap_on_memory_and_time(tmp_path, write, limit):
    write(tmp_path / "large")
    capped = ["prlimit", f"--data={2 * 1024**3}", "--cpu=30", sys.executable, ROOT / "main.py"]
    result = subprocess.run(
        [*capped, "evaluate", tmp_path / "large"], capture_output=True, text=True
    )
    assert result.returncode == 2
    assert re.fullmatch(f"fourfold: .*{limit}.*\n", result.stderr)


def test_the_most_classes_allowed_are_read(evaluate):
    file = evaluate.write(lines("actual,predicted", lambda i: f"c{i % 2000},c{i % 1999}", 20_000))
    assert len(Importer(file).read(Choices()).result().classes.items) == 2000
