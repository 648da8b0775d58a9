"""How a file was read, in words."""

from functools import reduce

from engine.data.notices import NOTICES
from engine.data.record import ROLE_NAMES, ImportRecord, LeftOut
from engine.text import Listing, Message, Text, msg
from engine.text.messages import quoted

AS_IMPORTED = msg("As the file was read, before any later change of the classes or the score:")
# The window opens such files with no question, and their figures give no sign of it.
_EASILY_MISSED = {
    NOTICES[name].template
    for name in (
        "hidden_rows",
        "unused_weights",
        "rows_below_range",
        "percent",
        "files_skipped",
        "score_unused",
    )
}


def how_read(record: ImportRecord) -> Message:
    """Says it in one line."""
    if record.choices.get("multi_label"):
        parts = [n for n in record.notices if n.template == NOTICES["label_sets"].template]
        parts = parts or [msg("Several labels")]
    elif any(notice.template == NOTICES["rows_of_counts"].template for notice in record.notices):
        parts = [msg("The file was read as rows of TP, FN, FP and TN, which are added up.")]
    elif record.roles:
        roles = (
            msg("{role}: {columns}", role=ROLE_NAMES[role], columns=quoted(names, 2))
            for role, names in record.roles.items()
        )
        parts = [msg("Read from a table. {roles}.", roles=Listing(tuple(roles)))]
    elif record.settled.get("rows") == "predicted":
        parts = [
            msg("The file was read as a finished matrix, with its rows as the predicted classes.")
        ]
    elif record.settled.get("rows") == "actual":
        parts = [
            msg("The file was read as a finished matrix, with its rows as the actual classes.")
        ]
    else:
        parts = [msg("The file was read as a finished matrix.")]
    if record.range:
        parts.append(msg("Range: {range}.", range=record.range))
    if record.cases_dropped:
        parts.append(msg("Left out {n} {n:case|cases}.", n=record.cases_dropped))
    parts += [notice for notice in record.notices if notice.template in _EASILY_MISSED]
    return reduce(lambda first, then: msg("{first} {then}", first=first, then=then), parts)


def import_facts(record: ImportRecord) -> list[tuple[Message, Text]]:
    is_a_case_a_row = all(entry.cases == entry.rows for entry in record.left_out)
    facts: list[tuple[Message, Text | None]] = [
        (msg("File"), record.file_name),
        (msg("SHA-256"), record.sha256),
        (msg("Truth file"), record.truth_file_name),
        (msg("SHA-256 of the truth file"), record.truth_sha256),
        (msg("Sheet"), record.sheet),
        (msg("Range"), record.range),
        (msg("Encoding"), record.encoding and record.encoding.replace("utf_", "UTF-")),
        *((ROLE_NAMES[role], quoted(columns)) for role, columns in record.roles.items()),
        (msg("Rows used"), record.rows_used),
        (msg("Rows left out"), record.rows_left_out),
        (msg("Cases left out"), None if is_a_case_a_row else sum(e.cases for e in record.left_out)),
    ]
    return [(name, value) for name, value in facts if value is not None]


def import_notes(record: ImportRecord, most_lines: int = 20) -> list[Message]:
    merges = [
        msg(
            "Read as one class, “{label}”: {spellings}.",
            label=merge.label,
            spellings=quoted(merge.spellings),
        )
        for merge in record.merges
    ]
    left_out = (_left_out(entry, most_lines) for entry in record.left_out if entry.rows)
    return [*record.notices, *merges, *left_out]


def _left_out(entry: LeftOut, most_lines: int) -> Message:
    lines: list[Text] = [str(line) for line in entry.lines[:most_lines]]
    template = (
        msg("The matrix leaves out {cases} {cases:case|cases} ({reason}): {n:line|lines} {lines}.")
        if entry.are_kept
        else msg("Left out {cases} {cases:case|cases} ({reason}): {n:line|lines} {lines}.")
    )
    return template.fill(
        cases=entry.cases,
        n=entry.rows,
        reason=entry.reason,
        lines=Listing((*lines, "…") if entry.rows > len(lines) else tuple(lines), ", "),
    )
