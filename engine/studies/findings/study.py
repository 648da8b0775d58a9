"""A short ranked list of what is wrong, gathered from every study."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block, Bullets, Heading
from engine.present.fields_of_work import FieldOfWork, field_of_work
from engine.stats.intervals.estimates import NO_CASES
from engine.studies.finding import CAUTION, PROBLEM, SEVERITY_NAMES, Finding
from engine.studies.findings.checks import checks_for
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Message, Wording, msg

MOST_FINDINGS = 8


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

    def shown_in(self, field: FieldOfWork) -> list[Finding]:
        suited = (
            finding
            for finding in self.ranked
            if field.suits(finding.id)
            and (finding.place.kind != "metric" or field.suits(finding.place.target))
        )
        return list(suited)[:MOST_FINDINGS]

    def answer(self, field: FieldOfWork) -> Message:
        severities = [finding.severity for finding in self.shown_in(field)]
        if self.evaluation.is_estimated:
            return msg("An estimate gives no findings.")
        if not self.evaluation.matrix.total:
            return NO_CASES
        if problems := severities.count(PROBLEM):
            return msg("{n} {n:problem needs|problems need} attention first.", n=problems)
        if cautions := severities.count(CAUTION):
            return msg("{n} {n:point calls|points call} for caution.", n=cautions)
        if severities:
            return msg("{n} {n:point is|points are} worth knowing.", n=len(severities))
        if self.evaluation.is_clustered:
            return msg("Most checks need independent cases, and were not made.")
        if field.has_truth:
            return msg("Nothing stands out in these results.")
        return msg("Most checks need a truth, and were not made.")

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
                for f in self.shown_in(field_of_work(words))
            ]
        }
