"""Runs `fourfold evaluate`."""

import locale
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from engine.cli.arguments import parse_arguments
from engine.cli.loading import load
from engine.export import as_json
from engine.export.as_text import render_blocks
from engine.export.content import SECTION_TITLES, Material, Writer
from engine.export.formats import FORMATS, export, gather
from engine.export.methods import AS_IMPORTED, import_notes
from engine.present.blocks import Block, Bullets, Heading, Paragraph
from engine.project.evaluation import Evaluation
from engine.storage import SUFFIX
from engine.system.files import file_name, replacing
from engine.system.progress import Progress
from engine.text import Wording, msg
from engine.text.errors import InputError

if TYPE_CHECKING:
    from engine.data.table import DataTable


def evaluate(arguments: list[str]) -> int:
    words = Wording(_system_language())
    try:
        options = parse_arguments(arguments)
        words = Wording(
            options.lang or words.language, options.clinical, options.percent, options.digits
        )
        _run(options, words)
    except InputError as error:
        message = error.message
        if error.option:
            message = msg("{problem} (See {option}.)", problem=message, option=error.option)
        print(f"fourfold: {Wording(words.language)(message)}", file=sys.stderr)
        return 2
    return 0


def _system_language() -> str:
    named = next(
        filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None
    )
    return "ja" if (named or locale.getlocale()[0] or "").lower().startswith("ja") else "en"


def _run(options: Namespace, words: Wording) -> None:
    outputs = [Path(name) for name in options.output]
    for path in outputs:
        if path.suffix.lower() not in (*FORMATS, SUFFIX):
            endings = " ".join((*FORMATS, SUFFIX))
            raise InputError(
                msg(
                    "“{name}” must end in one of: {endings}",
                    name=file_name(path.name),
                    endings=endings,
                ),
                "-o FILE",
            )
    project, table = load(options)
    material = gather(Evaluation(project), words, options.layout, table, Progress())
    _write_files(material, table, outputs, options)
    if options.json:
        sys.stdout.buffer.write(as_json.render(material))
    else:
        sys.stdout.write(render_blocks(_readable(material)))


def _write_files(
    material: Material, table: "DataTable | None", outputs: list[Path], options: Namespace
) -> None:
    evaluation = material.diagnosis.evaluation
    inputs = [Path(name) for name in (options.file, options.truth) if name]
    for path in outputs:
        if path.suffix.lower() == SUFFIX:
            from engine.storage.archive import SavedWork, save_project

            save_project(
                SavedWork(evaluation.project, table if options.all_columns else None), path, inputs
            )
        else:
            export(material, path, inputs, Progress())
    if options.thresholds:
        from engine.export.data_exports import write_thresholds

        with replacing(Path(options.thresholds), inputs) as scratch:
            write_thresholds(evaluation, scratch, Progress())


def _readable(material: Material) -> Iterator[Block]:
    writer, words = Writer(material), material.words
    yield from writer.subject()
    yield from writer.matrix()
    yield from writer.all_metrics()
    yield from writer.classes()
    yield from writer.outlook()
    for name in ("pins", "groups", "rivals"):
        if blocks := list(getattr(writer, name)()):
            yield Heading(words(SECTION_TITLES[name]))
            yield from blocks
    yield from writer.findings()
    record = material.diagnosis.evaluation.project.record
    if record and (notes := import_notes(record)):
        yield Heading(words(msg("Import record")))
        yield Paragraph(words(AS_IMPORTED), "note")
        yield Bullets(tuple(map(words, notes)))
