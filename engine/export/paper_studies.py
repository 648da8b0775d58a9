"""What each further study adds to a paper. One that is not named here adds its answer and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.export.paper_text import interval_name, running_name
from engine.present.blocks import Block, Heading, Paragraph, Table
from engine.present.undecided import counted_as_wrong
from engine.stats.records import Difference
from engine.studies.classes import EachClass
from engine.studies.compare import verdicts
from engine.studies.compare.history import History
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.markers import Markers
from engine.studies.compare.rival import Rival
from engine.studies.compare.rivals import Rivals
from engine.studies.findings import Findings
from engine.studies.formulas import Formulas
from engine.studies.holdout import WillItHold
from engine.studies.in_use import InUse
from engine.studies.methods import Methods
from engine.studies.metrics import AllMetrics
from engine.studies.planning import Planning
from engine.studies.plots import Plots
from engine.studies.study import METRICS_TOPIC, Page, Study
from engine.studies.summary import Summary
from engine.studies.targets import Outcome, Targets
from engine.studies.undecided import UndecidedCases
from engine.text import Figure, Listing, Message, Text, Wording, msg

# A paper says in its own way what these hold, or has no place for it.
_LEFT_OUT = (Summary, AllMetrics, Plots, Findings, Formulas, Methods, Planning, WillItHold, InUse)
_OF_TARGET = {
    "met": msg("The target ({target}) was met."),
    "not_shown": msg("The target ({target}) was not shown to be met."),
    "missed": msg("The target ({target}) was missed."),
}
_MOST_RIVALS = 4


class Contribution(NamedTuple):
    methods: Sequence[Message]
    results: Sequence[Text]
    tables: Sequence[Table]


def contributions(page: Page, studies: Sequence[Study]) -> Iterator[Contribution]:
    has_markers = any(page.results[Markers].blocks(page))
    for study in studies:
        if isinstance(study, _LEFT_OUT):
            continue
        blocks, methods = list(study.blocks(page)), list(study.methods())
        results, tables = _answer(study, blocks), _tables(study, blocks, page)
        match study:
            case Targets():
                results = [*map(_of_target, study.outcomes), *filter(None, [study.caveat])]
            case EachClass() if study.evaluation.all_classes.size == 2:
                continue
            case UndecidedCases():
                # The first paragraph has their figures.
                results = [msg("We counted the undecided cases in three ways.")] if tables else []
            case History():
                results = list(study.headlines())
            case Markers():
                results = [study.answer] if tables else []
                methods += study.p_note if tables else []
            case Leaderboard() if has_markers and not tables:
                results = []
            case Rivals() if study.rivals:
                yield _of_rivals(study, tables, page)
                continue
        yield Contribution(methods, results, tables)


def _of_target(outcome: Outcome) -> Message:
    """With blanks, it is judged on another figure than the one that the paper has given."""
    said = _OF_TARGET[outcome.status].fill(target=outcome.target.text)
    if outcome.filled is None:
        return said
    counted = msg("{first} Counting the cases with no result against it, the estimate was {value}.")
    return counted.fill(first=said, value=outcome.estimate.figure)


def further_results(further: Sequence[Contribution], first_table: int, words: Wording) -> str:
    """Each study's sentences, with the numbers of its tables."""
    sentences: list[Text] = []
    for _, results, tables in further:
        sentences += results
        if numbers := tuple(range(first_table, first_table + len(tables))):
            pointer = msg("See {n:Table|Tables} {numbers}.", n=len(numbers))
            sentences.append(pointer.fill(numbers=Listing(numbers)))
        first_table += len(tables)
    return words.sentences(sentences)


def _answer(study: Study, blocks: Sequence[Block]) -> Sequence[Text]:
    paragraphs = [b.text for b in blocks if isinstance(b, Paragraph) and b.tone == "plain"]
    return list(study.headlines()) or paragraphs[:1]


def _tables(study: Study, blocks: Sequence[Block], page: Page) -> Sequence[Table]:
    """Those with a caption; or else the first, named after its heading."""
    tables = [b for b in blocks if isinstance(b, Table) and b.rows and not b.only_in_sheets]
    if not tables or any(table.caption for table in tables):
        return [table for table in tables if table.caption]
    headings = [b.text for b in blocks[: blocks.index(tables[0])] if isinstance(b, Heading)]
    topic = [] if study.topic is METRICS_TOPIC and headings else [page.words(study.topic.title)]
    return [replace(tables[0], caption=": ".join([*topic, *headings[-1:]]))]


def _of_rivals(study: Rivals, tables: Sequence[Table], page: Page) -> Contribution:
    """Only a lone rival has room for a table."""
    evaluation, rivals = study.evaluation, study.rivals[:_MOST_RIVALS]
    if len(rivals) > 1:
        tables = []
    unused = [] if tables else ["McNemar"]
    unused += [] if tables and evaluation.positive is None else ["Other differences"]
    methods = [m for m in study.methods() if not any(name in m.template for name in unused)]
    results = [said for rival in rivals for said in _differences(rival, page)]
    return Contribution(methods, results, tables)


def _differences(rival: Rival, page: Page) -> Iterator[Message]:
    pair = rival.pair
    if not (changes := pair.judged):
        return
    template = (
        msg("With undecided cases counted as wrong, {rival} differed from {main} by {changes}.")
        if counted_as_wrong(pair.first, pair.second)
        else msg("On the same cases, {rival} differed from {main} by {changes}.")
    )
    listed, *second = (_in_points(change, page) for change in changes)
    if second:
        listed = msg("{one} and {other}", one=listed, other=second[0])
    yield template.fill(rival=pair.names[1], main=pair.names[0], changes=listed)
    yield from verdicts.margin_sentences(pair, rival.margin)


def _in_points(change: Difference, page: Page) -> Message:
    def points(share: float, signed: bool = False) -> str:
        return page.words(Figure(share, "answered", signed)).replace("%", "")

    said = msg("{points} points in {metric}")
    if change.low is not None and change.high is not None:
        span = msg("{low} to {high}", low=points(change.low), high=points(change.high))
        said = msg("{points} points in {metric} ({name} {span})", span=span)
    return said.fill(
        points=points(change.value, signed=True),
        metric=running_name(page, change.metric),
        name=interval_name(page.results.evaluation),
    )
