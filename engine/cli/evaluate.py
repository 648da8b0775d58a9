"""Runs `fourfold evaluate`."""

import sys
from argparse import Namespace
from pathlib import Path

from engine.cli.arguments import parse_arguments
from engine.cli.command import run_command
from engine.cli.comparing import rival_files
from engine.cli.judging import exit_status
from engine.cli.loading import load
from engine.export import as_json
from engine.export.as_text import render_blocks
from engine.export.formats import FORMATS, export
from engine.export.report import page_of
from engine.present.fields_of_work import FIELDS
from engine.project.evaluation import Evaluation
from engine.storage import SUFFIX
from engine.studies.study import Page
from engine.system.files import file_name, replacing
from engine.system.progress import Progress
from engine.text import Wording, msg
from engine.text.errors import InputError


def evaluate(arguments: list[str]) -> int:
    return run_command(lambda: parse_arguments(arguments), _run)


def _run(options: Namespace, language: str) -> int:
    percent = options.percent or FIELDS[options.field or "ml"].percent
    words = Wording(language, percent=percent, digits=options.digits)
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
    layout = options.layout or FIELDS[options.field or "ml"].layout
    page = page_of(Evaluation(load(options, words.language)), words, layout, Progress())
    _write_files(page, outputs, options)
    if options.json:
        sys.stdout.buffer.write(as_json.render(page))
    else:
        sys.stdout.write(
            render_blocks(b for study in page.results for b in study.terminal_blocks(page))
        )
    return exit_status(page.results.evaluation, options)


def _write_files(page: Page, outputs: list[Path], options: Namespace) -> None:
    evaluation = page.results.evaluation
    inputs = [
        Path(name) for name in (options.file, options.truth, options.tune, options.like) if name
    ]
    inputs += rival_files(options)
    for path in outputs:
        if path.suffix.lower() == SUFFIX:
            from engine.storage.archive import save_project
            from engine.storage.saved_work import SavedWork

            save_project(SavedWork(evaluation.project, options.all_columns or None), path, inputs)
        else:
            export(page, path, inputs, Progress())
    if options.thresholds:
        from engine.export.data_exports import write_thresholds

        with replacing(Path(options.thresholds), inputs) as scratch:
            write_thresholds(evaluation, scratch, Progress())
