"""What the user should know of the file itself, whether it could be read or not."""

from itertools import islice

from engine.data.notices import NOTICES
from engine.importing.choices import Question
from engine.importing.formats.area import TO_THE_END, CellRange
from engine.importing.formats.encodings import ENCODINGS, is_legacy
from engine.importing.formats.grid import Grid
from engine.importing.formats.source import (
    Source,
)
from engine.importing.reading import Reading
from engine.importing.words.names import names_roles
from engine.system.files import file_name
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted


def remark_on_sources(reading: Reading, sources: list[Source]) -> None:
    sheet, area = sources[0].content, reading.area
    if isinstance(sheet, Grid) and sheet.uncalculated:
        reading.notices.append(NOTICES["unused_formulas"].fill(n=sheet.uncalculated))
    if isinstance(sheet, Grid) and reading.table and area and _goes_on_below(sheet, area):
        reading.ask("range", NOTICES["rows_below_range"].fill(range=area.name))
    _state_guessed_encodings(reading, sources)


def settle_hidden_rows(
    source: Source, area: CellRange | None, reading: Reading, first: int = 0
) -> None:
    """Asks about those in the area, from the row `first` on. A filter may be meant, or left on."""
    rows = source.content.hidden if isinstance(source.content, Grid) else ()
    hidden = sum(row >= first and (not area or area.top <= row <= area.bottom) for row in rows)
    if not hidden:
        return
    reading.has_hidden_rows = True
    if reading.choices.hidden is None:
        message = msg(
            "In “{name}”, {n} {n:row is|rows are} hidden, by a filter or by hand. Say whether to read {n:it|them} too, or only the rows that are shown.",
            name=file_name(source.name),
            n=hidden,
        )
        raise Question(message, "hidden")
    notice = "hidden_rows" if reading.choices.hidden == "read" else "hidden_skipped"
    reading.notices.append(NOTICES[notice].fill(n=hidden))


def _goes_on_below(sheet: Grid, area: CellRange) -> bool:
    if area.bottom == TO_THE_END:
        return False
    below = sheet.within(area._replace(top=area.bottom + 1, bottom=area.bottom + 1))
    return any(
        cell.strip() for row in islice(below.all_rows(), area.bottom + 1, None) for cell in row
    )


def _state_guessed_encodings(reading: Reading, sources: list[Source]) -> None:
    chosen = reading.choices.encoding
    for encoding in dict.fromkeys(s.encoding for s in sources if s.encoding != chosen):
        if encoding and is_legacy(encoding):
            notice = NOTICES["encoding_guessed"].fill(
                encoding=ENCODINGS.get(encoding, encoding), labels=quoted(reading.labels)
            )
            if "".join(reading.labels).isascii():
                reading.notices.append(notice)
            else:
                reading.ask("encoding", notice)


def with_likely_cause(error: InputError, grid: Grid) -> InputError:
    """A question stays one, as it may still be the way out."""
    choice = error.choice if isinstance(error, Question) else None
    if grid.uncalculated:
        message = msg(
            "{problem} The sheet has {n} {n:formula that was|formulas that were} never calculated. Open the workbook in Excel, save it, and try again.",
            n=grid.uncalculated,
        )
    elif choice in ("actual", "predicted") and _is_mostly_counts(grid):
        message = msg("{problem} If the file is a finished matrix, choose the range of its counts.")
    else:
        return error
    message = message.fill(problem=error.message)
    return Question(message, choice) if choice else InputError(message, error.option)


def _is_mostly_counts(grid: Grid) -> bool:
    rows = [row for row in grid.head if sum(map(bool, row)) > 1]
    if not rows or len(rows) > len(rows[0]) + 4 or any(map(names_roles, rows)):
        return False
    return sum(cell.strip().isdigit() for row in rows for cell in row) > len(rows)
