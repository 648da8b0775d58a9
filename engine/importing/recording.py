"""The record that a data set keeps of how its file was read."""

from dataclasses import replace

from engine.data.record import ImportRecord
from engine.importing.choices import Choices
from engine.importing.formats.source import (
    Source,
)
from engine.importing.reading import Reading
from engine.system.files import file_name


def record_of(
    reading: Reading, source: Source, truth: Source | None, choices: Choices
) -> ImportRecord:
    names = reading.table.names if reading.table else ()
    # The project's filters and groups take over from these, and keep stacked models apart.
    pool = choices.pool or bool(reading.stacked_by) or None
    choices = replace(choices, split_by=(), rivals=(), only={}, pool=pool)
    return ImportRecord(
        file_name=file_name(source.name),
        sha256=source.sha256,
        rows_used=reading.rows_used,
        first_line=reading.table.first_line if reading.table else 1,
        encoding=source.encoding,
        sheet=source.sheet,
        roles={
            role: tuple(names[i] for i in places)
            for role, places in reading.roles.by_role().items()
        },
        left_out=tuple(reading.left_out),
        merges=reading.merges,
        notices=tuple(reading.notices),
        truth_file_name=file_name(truth.name) if truth else None,
        truth_sha256=truth.sha256 if truth else None,
        stacked_by=next(iter(reading.stacked_by), None),
        choices=choices.saved(),
        settled=reading.settled(choices).saved(),
        columns=len(names),
        parts=source.parts,
        is_folder=source.is_folder,
        guesses=dict(reading.to_confirm),
        range=reading.area.name if reading.area and (choices.range or not names) else None,
    )
