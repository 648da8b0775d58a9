"""Reads each format back, with nothing that wrote it."""

import csv
import io
import re
import subprocess
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl

from engine.export.formats.catalogue import export
from engine.system.files import NO_INPUTS
from engine.system.progress import Progress
from tests.support import page, program


def write(project, path, language="en", kind="full"):
    export(page(project, language), path, NO_INPUTS, Progress(), kind)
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


def pages_of(pdf):
    return output(program("pdftotext"), "-enc", "UTF-8", pdf, "-").split("\f")[:-1]


def word_body(path):
    return ElementTree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))


def slides(path):
    archive = zipfile.ZipFile(path)
    names = (name for name in archive.namelist() if re.fullmatch(r"ppt/slides/\w+\.xml", name))
    return [ElementTree.fromstring(archive.read(name)) for name in names]


def paragraphs(element):
    """Of a Word document or a slide."""
    return ["".join(each.itertext()) for each in element.iterfind(".//{*}p")]


def tables(element):
    return [
        [
            [" ".join(paragraphs(cell)) for cell in row.findall("{*}tc")]
            for row in each.findall("{*}tr")
        ]
        for each in element.iterfind(".//{*}tbl")
    ]


def text_of(path):
    match path.suffix:
        case ".pdf":
            return "".join(pages_of(path))
        case ".html":
            return " ".join(PageText(path.read_text(encoding="utf-8")).pieces)
        case ".docx":
            return " ".join(paragraphs(word_body(path)))
        case ".pptx":
            return " ".join(text for slide in slides(path) for text in paragraphs(slide))
        case ".xlsx":
            book = openpyxl.load_workbook(path, data_only=True)
            cells = (cell for sheet in book for row in sheet.values for cell in row)
        case ".csv":
            rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
            cells = (float(c) if re.fullmatch(r"0\.\d+", c) else c for row in rows for c in row)
        case _:
            return re.sub(r"\\(\W|_)", r"\1", path.read_text(encoding="utf-8"))
    return " ".join(f"{c:.3f}" if isinstance(c, float) else str(c or "") for c in cells)
