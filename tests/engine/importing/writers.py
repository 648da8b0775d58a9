"""Writes rows in each container, with libraries that Fourfold does not read with."""

import csv
import io
import json

import duckdb
import openpyxl
import pandas as pd
import xlwt


def delimited(rows, delimiter=",", end="\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator=end).writerows(rows)
    return buffer.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def _ods(path, rows):
    width = max(map(len, rows))
    frame = pd.DataFrame([[*row, *[None] * (width - len(row))] for row in rows])
    frame.to_excel(path, engine="odf", header=False, index=False)  # A Path alone would give xlsx.


def _xls(path, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("results")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell)
    book.save(path)


def _text(encoding="utf-8", **layout):
    return lambda path, rows: path.write_bytes(delimited(rows, **layout).encode(encoding))


def _json(shape):
    return lambda path, rows: path.write_text(shape(rows), encoding="utf-8")


GRIDS = {
    "plain.csv": _text(),
    "excel.csv": _text("cp932", end="\r\n"),
    "marked.csv": _text("utf-8-sig", delimiter=";"),
    "unicode.txt": _text("utf-16", delimiter="\t", end="\r\n"),
    "old_mac.tsv": _text(delimiter="\t", end="\r"),
    "book.xlsx": lambda path, rows: xlsx(path, results=rows),
    "book.xls": _xls,
    "book.ods": _ods,
}
TABLES = GRIDS | {
    "records.json": _json(lambda rows: json.dumps(records(rows), indent=1)),
    "lines.jsonl": _json(lambda rows: "\n".join(map(json.dumps, records(rows)))),
    "columns.json": _json(lambda rows: json.dumps(pd.DataFrame(records(rows)).to_dict("list"))),
    "pandas.json": _json(lambda rows: pd.DataFrame(records(rows)).to_json()),
    "split.json": _json(lambda rows: pd.DataFrame(records(rows)).to_json(orient="split")),
    "table.parquet": lambda path, rows: duckdb.from_df(pd.DataFrame(records(rows))).write_parquet(
        str(path)
    ),
}
