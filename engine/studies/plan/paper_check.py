"""Which tables can lie behind a paper's rounded figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from engine.data.matrix import CELLS
from engine.present.blocks import Block, Cell, Column, Paragraph, Table
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import in_a_sentence
from engine.stats.planning.reconstruction import Nearest, Reconstruction, gives, reconstruct
from engine.stats.planning.rounded_figures import QUOTIENTS, Printed
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.system.lazy import Memo, lazy
from engine.system.progress import Progress
from engine.text import Figure, Listing, Message, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import any_of

_TABLES_REPORTED = 20
_searches = Memo(4)


@dataclass(frozen=True)
class Check:
    printed: Printed
    found: Reconstruction

    @classmethod
    def of(cls, printed: Printed, progress: Progress) -> "Check":
        return cls(printed, _searches.get(printed, lambda: reconstruct(printed, progress)))

    @property
    def question(self) -> Message:
        figures = (
            Listing((MATRIX_METRICS[name].name, text), " ") for name, text in self.printed.texts
        )
        return msg(
            "The paper gives {n} {n:case|cases} and these figures: {figures}.",
            n=self.printed.n,
            figures=Listing(tuple(figures)),
        )

    @property
    def answer(self) -> Message:
        if not self.found.count:
            template = msg("These figures cannot come from one table of {n} {n:case|cases}.")
        elif self.found.is_truncated:
            template = msg(
                "No table fits these figures if they were rounded. {count} {count:fits|fit} if their last digits were cut off."
            )
        elif self.found.count == 1:
            template = msg("Exactly one table of {n} {n:case|cases} fits these figures.")
        else:
            template = msg("{count} tables of {n} {n:case|cases} fit these figures.")
        return template.fill(n=self.printed.n, count=self.found.count)

    @property
    def remarks(self) -> list[Message]:
        found = self.found
        if found.count:
            undecided = msg("The figures do not say which of them is the paper’s.")
            return [undecided] if found.count > 1 else []
        reasons = msg(
            "One may be a misprint, or they may rest on different cases or thresholds, or be averages of several tables."
        )
        names = any_of([in_a_sentence(MATRIX_METRICS[name]) for name in found.suspects])
        without = (
            [msg("Leave out {metrics}, and the rest fit.", metrics=names)] if found.suspects else []
        )
        return [*without, *filter(None, [self.nearest_sentence]), reasons]

    @property
    def nearest_sentence(self) -> Message | None:
        if not self.found.nearest:
            return None
        nearest = self.found.nearest[0]
        said = msg("The nearest table (TP {tp}, FN {fn}, FP {fp}, TN {tn}) gives {changes}.")
        return said.fill(**nearest.counts._asdict(), changes=self._changes(nearest))

    @property
    def to_copy(self) -> list[Message]:
        """Returns what a reviewer would write to the authors."""
        return [self.question, self.answer, *filter(None, [self.nearest_sentence])]

    def _changes(self, nearest: Nearest) -> Listing:
        """Writes each figure to as many digits as the paper does."""
        texts, changes = dict(self.printed.texts), []
        for figure in nearest.unfitted:
            part, whole = (int(np.dot(each, nearest.counts)) for each in QUOTIENTS[figure.metric])
            printed = texts[figure.metric]
            decimals = len(printed.removesuffix("%").strip().partition(".")[2])
            is_percent = printed.endswith("%") or figure.unit * 10**decimals != 1
            value = (Decimal(part) * (100 if is_percent else 1) / whole).quantize(
                Decimal(10) ** -decimals, ROUND_HALF_UP
            )
            said = msg("{metric} {value} in place of {printed}", printed=printed)
            name = in_a_sentence(MATRIX_METRICS[figure.metric])
            changes.append(said.fill(metric=name, value=f"{value}{'%' * printed.endswith('%')}"))
        return Listing(tuple(changes))

    def nearest_table(self, words: Wording) -> Table:
        columns = *map(Column, CELLS), Column(words(msg("What would have to change")), "text")
        rows = (
            (
                *(Cell(words(count), count) for count in each.counts),
                Cell(words(self._changes(each))),
            )
            for each in self.found.nearest
        )
        return Table(columns, tuple(rows))

    def shortened(self, most: int) -> Message | None:
        listed = min(most, len(self.found.tables))
        note = msg("The first {n} are listed; the ranges cover them all.", n=listed)
        return note if listed < self.found.count else None

    def tables(self, words: Wording, most: int) -> Table:
        titles = *CELLS, words(msg("Positives")), words(msg("Negatives"))
        return Table(
            tuple(map(Column, titles)),
            tuple(
                tuple(Cell(words(count), count) for count in (tp, fn, fp, tn, tp + fn, fp + tn))
                for tp, fn, fp, tn in self.found.tables[:most]
            ),
        )

    def ranges(self, words: Wording) -> Table:
        rows = []
        for name, ends in self.found.ranges.items():
            metric = MATRIX_METRICS[name]
            figures = (Cell(words(Figure(end, metric.scale)), end, metric.scale) for end in ends)
            rows.append((Cell(words(metric.name)), *figures))
        titles = msg("Lowest"), msg("Highest")
        columns = Column(words(msg("Metric")), "text"), *(Column(words(title)) for title in titles)
        return Table(columns, tuple(rows))

    def blocks(self, words: Wording, most: int) -> Iterator[Block]:
        yield Paragraph(words.sentences([self.question, self.answer, *self.remarks]))
        if self.found.count:
            yield self.tables(words, most)
            if note := self.shortened(most):
                yield Paragraph(words(note), "note")
            yield self.ranges(words)
        elif self.found.nearest:
            yield self.nearest_table(words)

    def json(self, words: Wording) -> Json:
        found = self.found
        return {
            "n": self.printed.n,
            "figures": dict(self.printed.texts),
            "count": found.count,
            "truncated": found.is_truncated,
            "matrices": [counts._asdict() for counts in found.tables],
            "ranges": {
                name: {"low": low, "high": high} for name, (low, high) in found.ranges.items()
            },
            "suspects": list(found.suspects),
            "nearest": [
                each.counts._asdict() | {"unfitted": [figure.metric for figure in each.unfitted]}
                for each in found.nearest
            ],
            "text": words.sentences([self.answer, *self.remarks]),
        }


class PaperCheck(Study):
    id = "reconstruction"
    topic = Topic("reconstruction", msg("Check of a paper’s figures"))
    Settings = Printed

    @lazy
    def check(self) -> Check | None:
        printed = self.project.settings(Printed)
        try:
            return Check.of(printed, self.progress) if printed.n else None
        except InputError:  # The window keeps only figures that it could search.
            return None

    @lazy
    def _loaded(self) -> Check | None:
        """Returns the check, if the counts in view are among its tables."""
        printed, counts = self.project.settings(Printed), self.evaluation.counts
        if self.evaluation.dataset or counts is None or sum(counts) != printed.n or not self.check:
            return None
        return self.check if gives(counts, printed, self.check.found.is_truncated) else None

    def findings(self) -> Iterator[Finding]:
        if self._loaded and self._loaded.found.count > 1:
            text = msg(
                "These counts are one of {count} tables that fit the paper’s figures, and may not be the paper’s own.",
                count=self._loaded.found.count,
            )
            yield Finding("one_of_several_tables", CAUTION, text, Place("paper"), comes_first=True)

    def points(self, page: ReportPage) -> Iterator[Point]:
        if check := self.check:
            yield from map(Point, (check.question, check.answer, *check.remarks))

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.check:
            yield from self.check.blocks(page.words, _TABLES_REPORTED)

    def json(self, words: Wording) -> Json:
        return {"reconstruction": self.check.json(words)} if self.check else {}

    def methods(self) -> Iterator[Message]:
        if self.check:
            yield msg(
                "Tables behind published figures were found by an exhaustive search in whole numbers. A figure stood for any value within half a unit of its last digit; if no table fitted, truncation was tried."
            )
