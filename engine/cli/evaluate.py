"""Runs `fourfold evaluate`."""

import locale
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from engine.analysis import Analysis
from engine.cli.arguments import parse_arguments
from engine.cli.loading import load
from engine.errors import InputError
from engine.files import file_name, replacing
from engine.progress import Progress
from engine.project import SUFFIX
from engine.report import as_json
from engine.report.as_text import render_blocks
from engine.report.blocks import Block, Bullets, Heading, Paragraph
from engine.report.content import SECTION_TITLES, Material, Writer
from engine.report.export import FORMATS, export, gather
from engine.report.methods import AS_IMPORTED, import_notes
from engine.text import Wording, msg

if TYPE_CHECKING:
    from engine.importing.table import Table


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
    document, table = load(options)
    material = gather(Analysis(document), words, options.layout, table, Progress())
    _write_files(material, table, outputs, options)
    if options.json:
        sys.stdout.buffer.write(as_json.render(material))
    else:
        sys.stdout.write(render_blocks(_readable(material)))


def _write_files(
    material: Material, table: "Table | None", outputs: list[Path], options: Namespace
) -> None:
    analysis = material.diagnosis.analysis
    inputs = [Path(name) for name in (options.file, options.truth) if name]
    for path in outputs:
        if path.suffix.lower() == SUFFIX:
            from engine.project.archive import Project, save_project

            save_project(
                Project(analysis.document, table if options.all_columns else None), path, inputs
            )
        else:
            export(material, path, inputs, Progress())
    if options.thresholds:
        from engine.report.data_exports import write_thresholds

        with replacing(Path(options.thresholds), inputs) as scratch:
            write_thresholds(analysis, scratch, Progress())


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
    record = material.diagnosis.analysis.document.record
    if record and (notes := import_notes(record)):
        yield Heading(words(msg("Import record")))
        yield Paragraph(words(AS_IMPORTED), "note")
        yield Bullets(tuple(map(words, notes)))
