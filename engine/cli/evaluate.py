"""Runs `fourfold evaluate`."""

import sys
from argparse import Namespace

from engine.cli.arguments import parse_arguments
from engine.cli.command import run_command
from engine.cli.comparing import is_no_worse
from engine.cli.judging import TARGET_NOT_KEPT, exit_status
from engine.cli.loading import load
from engine.cli.outputs import Outputs
from engine.export.documents.report import page_of
from engine.export.formats import as_json
from engine.export.formats.as_text import render_blocks
from engine.present.fields_of_work import FIELDS
from engine.project.evaluation import Evaluation
from engine.system.progress import Progress
from engine.text import Wording


def evaluate(arguments: list[str]) -> int:
    return run_command(lambda: parse_arguments(arguments), _run)


def _run(options: Namespace, language: str) -> int:
    outputs = Outputs(options)
    project, keeps_all_columns = load(options, language)
    project = outputs.settled_in(project)
    name = project.report.field_of_work or "ml"
    # `--clinical` takes the field's words and metrics, and leaves the figures and the layout.
    field = FIELDS["ml" if options.clinical and not options.field else name]
    words = Wording(language, name, options.percent or field.percent, options.digits)
    kind = project.report.kind if options.output else None
    page = page_of(Evaluation(project), words, options.layout or field.layout, Progress(), kind)
    is_worse = options.no_worse and not is_no_worse(page.results)
    outputs.write(page, keeps_all_columns)
    if options.json:
        as_json.print_out(as_json.data_of(page))
    else:
        sys.stdout.write(
            render_blocks(b for study in page.results for b in study.terminal_blocks(page))
        )
    return TARGET_NOT_KEPT if is_worse else exit_status(page.results.evaluation, options)
