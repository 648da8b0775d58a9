"""Runs `fourfold reconstruct`."""

import sys
from argparse import Namespace

from engine.cli.command import Parser, run_command
from engine.cli.options import read
from engine.export.formats.as_json import print_out
from engine.export.formats.as_text import render_blocks
from engine.present.fields_of_work import FIELDS
from engine.stats.planning.rounded_figures import QUOTIENTS, Printed
from engine.studies.plan.paper_check import Check
from engine.system.progress import Progress
from engine.text import LANGUAGES, Wording
from engine.text.typed_numbers import parse_count

_OTHER_NAMES = {"recall": ["--sensitivity"], "precision": ["--ppv"]}
_TABLES_PRINTED = 50


def reconstruct(arguments: list[str]) -> int:
    return run_command(lambda: _parse(arguments), _run)


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser(
        "reconstruct",
        "Every 2×2 table behind some rounded figures. Give each with the digits that were printed, as 0.870 or 87.0%.",
    )
    add = parser.add_argument
    add("--n", required=True, metavar="N", help="the number of cases")
    for name in QUOTIENTS:
        add(f"--{name}", *_OTHER_NAMES.get(name, ()), metavar="X", default="")
    add("--field", choices=list(FIELDS), default="ml", help="a field's words")
    add("--json", action="store_true")
    add("--lang", choices=list(LANGUAGES))
    return parser.parse_args(arguments)


def _run(options: Namespace, language: str) -> int:
    printed = Printed.of(read(options, "n", parse_count), vars(options))
    check = Check.of(printed, Progress())
    words = Wording(language, options.field, FIELDS[options.field].percent or printed.is_in_percent)
    if options.json:
        print_out(check.json(words))
    else:
        sys.stdout.write(render_blocks(check.blocks(words, _TABLES_PRINTED)))
    return 0
