"""Runs `fourfold evaluate`."""

import locale
import os
import sys
from argparse import Namespace
from pathlib import Path

from engine.cli.arguments import parse_arguments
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
    words = Wording(_system_language())
    try:
        options = parse_arguments(arguments)
        percent = options.percent or FIELDS[options.field or "ml"].percent
        words = Wording(options.lang or words.language, percent=percent, digits=options.digits)
        return _run(options, words)
    except InputError as error:
        message = error.message
        if error.option:
            message = msg("{problem} (See {option}.)", problem=message, option=error.option)
        print(f"fourfold: {Wording(words.language)(message)}", file=sys.stderr)
        return 2


def _system_language() -> str:
    named = next(
        filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None
    )
    return "ja" if (named or locale.getlocale()[0] or "").lower().startswith("ja") else "en"


def _run(options: Namespace, words: Wording) -> int:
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
