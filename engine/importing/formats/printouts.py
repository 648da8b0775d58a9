"""Undoes what box characters and a terminal's width did to a printed table."""

import re
from pathlib import Path

_RULE = re.compile(r"^[ \t|+:=-]*(?:[\u2500-\u257f][ \t|+:=-]*){4,}$", re.MULTILINE)
_KNITTED = re.compile("#[#>](?: |$)")  # How knitr marks R's output.
_BARS = str.maketrans(dict.fromkeys("│┃║┆┊╎", "|"))
_COUNTS = re.compile(r" *(\S.*?)((?: +[\d.]+)+)[ \\]*")
_MOST_LINES, _LONGEST_LINE = 5000, 1000


def tidy_printout(path: Path, start: str) -> bool:
    """Returns whether the file was rewritten. Every line keeps its number."""
    lines = start.split("\n")
    is_short = len(start) < 1 << 19 and len(lines) < _MOST_LINES
    if is_short and len(lines) > 2 and all(_KNITTED.match(line) for line in lines if line.strip()):
        path.write_text(
            start := "\n".join(line[2:] for line in lines), encoding="utf-8", newline=""
        )
        tidy_printout(path, start)
        return True
    if _RULE.search(start[:20_000]):
        text = _RULE.sub("", path.read_text(encoding="utf-8")).translate(_BARS)
    elif is_short and "  " in start and max(map(len, lines)) < _LONGEST_LINE and _unwrap(lines):
        text = "\n".join(lines)
    else:
        return False
    path.write_text(text, encoding="utf-8", newline="")
    return True


def _unwrap(lines: list[str]) -> bool:
    """R and pandas go on under the table, with the same rows and the columns that did not fit."""
    rows = [_COUNTS.fullmatch(line) for line in lines]
    names = [row[1] if row else None for row in rows]
    for top, name in enumerate(names[:60]):
        starts = [at for at, other in enumerate(names) if name and other == name and at >= top]
        if not top or len(starts) < 2:
            continue
        size = 0
        while starts[-1] + size < len(names) and top + size < starts[1] - 1:
            if {names[at + size] for at in starts} != {names[top + size] or ""}:
                break
            size += 1
        counts = [[row[2] for row in rows[at : at + size] if row] for at in starts]
        headings = [
            lines[at - 1].rstrip(" \\").split()[-len(block[0].split()) :]
            for at, block in zip(starts, counts, strict=True)
            if block
        ]
        columns = [heading for each in headings for heading in each]
        # Two matrices have the same headings, and the parts of one have each heading once.
        if size < 3 or len(set(columns)) < len(columns) or len(set(columns) & set(names)) < 2:
            continue
        for place, parts in enumerate(zip(*counts, strict=True)):
            lines[top + place] = f"  {names[top + place]}  " + "  ".join("".join(parts).split())
        lines[top - 1] = "  ".join([lines[top - 1].rstrip(" \\"), *columns[len(headings[0]) :]])
        lines[top + size : starts[-1] + size] = [""] * (starts[-1] - top)
        return True
    return False
