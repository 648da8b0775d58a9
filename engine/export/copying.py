"""One table for the clipboard."""

import csv
import html
import io
import re

from engine.export.formats.as_csv import as_text
from engine.present.blocks import Cell, Table, full_text

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "β": r"$\beta$",
    "∞": r"$\infty$",
    "≠": r"$\neq$",
    "↓": r"$\downarrow$",
    "→": r"$\rightarrow$",
    "\n": " ",
} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


def _pasted(cell: Cell) -> str:
    """A count goes without its TP, and with a real minus, so that it pastes as a number."""
    if cell.value is None:
        return full_text(cell)
    return (
        (cell.text if cell.names or cell.scale is None else full_text(cell))
        .replace("−", "-")
        .lstrip("+")
    )


def _with_header(table: Table) -> list[tuple[Cell, ...]]:
    return [tuple(Cell(column.title) for column in table.columns), *table.rows]


def table_tsv(table: Table) -> str:
    buffer = io.StringIO()
    rows = ([as_text(_pasted(cell)) for cell in row] for row in _with_header(table))
    csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def plain_tsv(table: Table) -> str:
    """Works as `table_tsv` does, without details, and quickly enough for millions of counts."""

    def quoted(cell: Cell) -> str:
        text = as_text(full_text(cell))
        return '"' + text.replace('"', '""') + '"' if re.search('["\t\n]', text) else text

    return "".join(
        "\t".join([quoted(cell) if cell.value is None else cell.text for cell in row]) + "\n"
        for row in _with_header(table)
    )


def table_html(table: Table) -> str:
    """Returns the table with a journal's three rules, which Word and PowerPoint keep."""
    rows = _with_header(table)

    def element(cell: Cell, row: int, column: int) -> str:
        is_text = table.columns[column].kind == "text"
        styles = ["padding:2pt 6pt", f"text-align:{'left' if is_text else 'right'}"]
        if cell.value is None:
            # Excel reads this style as the Text format: 1-2 stays text and =1+1 is not run.
            styles.append(r"mso-number-format:'\@'")
        if row == 0:
            styles.append("border-top:1pt solid black")
        if row in (0, len(rows) - 1):
            styles.append("border-bottom:1pt solid black")
        tag = "td" if row else "th"
        return f'<{tag} style="{";".join(styles)}">{html.escape(_pasted(cell))}</{tag}>'

    body = "".join(
        f"<tr>{''.join(element(cell, row, column) for column, cell in enumerate(cells))}</tr>"
        for row, cells in enumerate(rows)
    )
    return f'<meta charset="utf-8"><table style="border-collapse:collapse">{body}</table>'


def table_latex(table: Table) -> str:
    special = re.compile("|".join(map(re.escape, _LATEX)))
    header, *rows = (
        " & ".join(special.sub(lambda sign: _LATEX[sign[0]], full_text(cell)) for cell in row)
        + r" \\"
        for row in _with_header(table)
    )
    alignment = "".join("l" if column.kind == "text" else "r" for column in table.columns)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
