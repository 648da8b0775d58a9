"""A short ranked list of what is wrong, gathered from every study."""

from collections import Counter
from collections.abc import Iterable, Iterator

from engine.data.slices import as_options
from engine.present.blocks import Block, Bullets, Heading
from engine.present.fields_of_work import FieldOfWork, field_of_work
from engine.stats.intervals.estimates import NO_CASES
from engine.stats.metrics.many_class import MCC
from engine.studies.finding import CAUTION, PROBLEM, SEVERITY_NAMES, Finding
from engine.studies.findings.checks import checks_for
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Message, Wording, msg

MOST_FINDINGS = 8
_COUNTED = {
    PROBLEM: (
        msg("{n} {n:finding needs|findings need} attention."),
        msg("There are {all} findings, and {n} {n:needs|need} attention first."),
    ),
    CAUTION: (
        msg("{n} {n:finding calls|findings call} for caution."),
        msg("There are {all} findings, and {n} {n:calls|call} for caution."),
    ),
}


class Findings(Study):
    id = "findings"
    topic = METRICS_TOPIC
    in_paper = False

    @lazy
    def _by_study(self) -> dict[Study, tuple[Finding, ...]]:
        if not self.evaluation.matrix.total or self.evaluation.is_estimated:
            return {}
        return {study: tuple(study.findings()) for study in self.results}

    def take_in(self, study: Study) -> None:
        """Gathers them again for a study whose findings come later than the rest."""
        if study in self._by_study:
            self._by_study[study] = tuple(study.findings())

    @property
    def ranked(self) -> tuple[Finding, ...]:
        found = [finding for each in self._by_study.values() for finding in each]
        return tuple(sorted(found, key=lambda finding: finding.rank))

    def shown_in(self, field: FieldOfWork, with_repeats: bool = False) -> list[Finding]:
        suited = (
            finding
            for finding in self.ranked
            if field.suits(finding.id)
            and (finding.place.kind != "metric" or field.suits(finding.place.target))
            and (with_repeats or not finding.repeats)
        )
        return list(suited)[:MOST_FINDINGS]

    def by_name(self, field: FieldOfWork) -> dict[str, Finding]:
        """Gives each the name by which a report remembers it. Several may share an id."""
        named, seen = {}, Counter[str]()
        for finding in self.shown_in(field):
            name = " ".join((finding.id, finding.place.target, *as_options(finding.conditions)))
            seen[name] += 1
            named[f"{name} {seen[name]}"] = finding
        return named

    def answer(self, field: FieldOfWork) -> Message:
        """Gives the number on the tab first, and then how many of them are grave."""
        severities = [finding.severity for finding in self.shown_in(field)]
        if self.evaluation.is_estimated:
            return msg("Estimated counts are not checked for faults.")
        if not self.evaluation.matrix.total:
            return NO_CASES
        for severity, (of_all, of_some) in _COUNTED.items():
            if n := severities.count(severity):
                return (of_some if n < len(severities) else of_all).fill(n=n, all=len(severities))
        if severities:
            return msg("{n} {n:finding is|findings are} worth knowing.", n=len(severities))
        if self.evaluation.is_clustered:
            return msg("Most checks need independent cases, and were not made.")
        if self.evaluation.is_weighted:
            return msg("Most findings need equally weighted cases, so they were not looked for.")
        if field.has_truth:
            return (
                (
                    msg(
                        "The model beats guessing, there are enough cases, and no class stands out."
                    )
                    if self.evaluation.positive is None
                    else msg(
                        "The model beats guessing, there are enough cases, and neither kind of error stands out."
                    )
                )
                if self._beats_guessing
                else msg("No check found a clear fault.")
            )
        return msg("Most checks need a truth, and were not made.")

    @property
    def _beats_guessing(self) -> bool:
        return (self.evaluation.estimate(MCC).low or 0) > 0

    def prepare(self) -> None:
        _ = self.ranked

    def findings(self) -> Iterator[Finding]:
        for check in checks_for(self.evaluation):
            yield from check(self.evaluation)

    def listing(self, page: ReportPage) -> Iterator[Block]:
        yield Heading(page.words(msg("Findings")))
        lines = [
            msg("{severity}: {text}", severity=SEVERITY_NAMES[finding.severity], text=finding.text)
            for finding in self.shown_in(page.field)
        ]
        if lines:
            yield Bullets(tuple(map(page.words, lines)))
        else:
            yield page.paragraph(self.answer(page.field))

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        return self.listing(page)

    def json(self, words: Wording) -> Json:
        return {
            "findings": [
                {"id": f.id, "severity": f.severity, "text": words(f.text)}
                for f in self.shown_in(field_of_work(words), with_repeats=True)
            ]
        }
