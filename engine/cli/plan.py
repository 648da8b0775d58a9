"""Runs `fourfold plan`."""

from argparse import Namespace
from typing import Any

from engine.cli.command import Parser, run_command
from engine.cli.options import read, spelt
from engine.export.formats.as_json import print_out
from engine.present.fields_of_work import FIELDS
from engine.present.protocol import plan_answer, plan_caveats, protocol
from engine.stats.intervals.methods import IntervalRule
from engine.stats.planning.plans import PAIRED, TERMS, PlanAim, Term, Terms, size_of
from engine.studies.plan.sizes import SHARES, plan_json
from engine.text import LANGUAGES, Wording, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count
from engine.text.typed_settings import parse_level, parse_share

_OPTIONS: dict[Term, tuple[str, str]] = {
    "expected": ("P", "the metric's expected value"),
    "width": ("W", "of the interval, from one limit to the other"),
    "floor": ("F", "what the lower limit is to reach"),
    "power": ("P", "the chance of showing it (default 0.8)"),
    "misses": ("N", "the mistakes to allow, in place of --expected and --power"),
    "auc": ("A", "the expected ROC AUC"),
    "auc_floor": ("A", "the AUC to beat (default 0.5)"),
    "fixed": ("P", "the share of the cases that only the new test gets right"),
    "broke": ("P", "the share that only the old test gets right"),
    "margin": ("D", "with those two, to show non-inferiority"),
    "decided": ("P", "the share of the cases concerned that are not undecided"),
    "prevalence": ("P", "the share of positives, for the total"),
    "called": ("P", "the share called positive, for the total with precision or npv"),
}
_OPTIONAL = {"power", "auc_floor"}
_WAYS = "--expected P --width W, --expected P --floor F, --floor F --misses N, --auc A, --fixed P --broke P [--margin D]"


def plan(arguments: list[str]) -> int:
    return run_command(lambda: _parse(arguments), _run)


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("plan", f"How many cases a study needs. Give one of: {_WAYS}.")
    add = parser.add_argument
    for term, (value, meaning) in _OPTIONS.items():
        add(spelt(term), metavar=value, help=meaning)
    add("--metric", choices=SHARES, help="default recall, which is sensitivity")
    add("--interval", choices=["wilson", "exact"], default="wilson")
    add("--level", metavar="L", default="0.95", help="two-sided (default 0.95)")
    add("--field", choices=list(FIELDS), default="ml", help="a field's words")
    add("--json", action="store_true")
    add("--lang", choices=list(LANGUAGES))
    return parser.parse_args(arguments)


def _run(options: Namespace, language: str) -> int:
    rule = IntervalRule(options.interval, read(options, "level", parse_level))
    terms, words = _terms(options), Wording(language, options.field)
    size = size_of(terms, rule)
    if options.json:
        print_out(plan_json(terms, size, rule, words))
    else:
        said = (
            [plan_answer(terms, size, rule)],
            protocol(terms, size, rule),
            plan_caveats(terms, size),
        )
        print("\n\n".join(map(words.sentences, filter(None, said))))
    return 0


def _terms(options: Namespace) -> Terms:
    given: dict[Term, Any] = {
        term: read(options, term, parse_count if term == "misses" else parse_share)
        for term in _OPTIONS
        if getattr(options, term) is not None
    }
    asked = [question for question, needed in TERMS.items() if {*needed} - _OPTIONAL <= {*given}]
    if PlanAim.MARGIN in asked:
        asked.remove(PlanAim.PAIR)
    if len(asked) != 1:
        raise InputError(msg("Say what the cases are for, in one of these ways."), _WAYS)
    terms = Terms(asked[0], options.metric or "recall").changed(given)
    idle = [term for term in given if term not in terms.in_play]
    is_unpaired = terms.question in PAIRED and terms.share_term == "called"
    is_metric_idle = is_unpaired or (terms.question is PlanAim.AUC and options.metric)
    if idle or is_metric_idle:
        option = "--metric" if is_metric_idle else spelt(idle[0])
        raise InputError(msg("{option} has no part in this plan.", option=option), "--help")
    return terms
