"""Puts tables and pictures on the clipboard."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from engine.data.limits import MAX_STYLED_CELLS
from engine.export.copying import plain_tsv, table_html, table_latex, table_tsv
from engine.export.formats.as_markdown import table_markdown
from engine.present.blocks import Table
from engine.text import msg


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


def copy_table(table: Table) -> None:
    if len(table.rows) * len(table.columns) > MAX_STYLED_CELLS:
        copy_text(plain_tsv(table))
        return
    data = QMimeData()
    data.setText(table_tsv(table))
    data.setHtml(table_html(table))
    QGuiApplication.clipboard().setMimeData(data)


def copy_picture(png: bytes) -> None:
    QGuiApplication.clipboard().setImage(QImage.fromData(png))


TABLE_COPIES = (
    (msg("Copy table (for Excel or Word)"), copy_table),
    (msg("Copy as Markdown"), lambda table: copy_text(table_markdown(table) + "\n")),
    (msg("Copy as LaTeX"), lambda table: copy_text(table_latex(table))),
)
