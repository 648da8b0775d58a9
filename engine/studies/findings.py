"""A short ranked list of what is wrong, gathered from every study."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block, Bullets, Heading
from engine.studies.checks import CHECKS
from engine.studies.finding import SEVERITY_NAMES, Finding
from engine.studies.study import METRICS_TOPIC, Json, Page, Study
from engine.system.lazy import lazy
from engine.text import Wording, msg

MOST_FINDINGS, FIRST_PAGE_FINDINGS = 8, 5


class Findings(Study):
    id = "findings"
    topic = METRICS_TOPIC

    @lazy
    def ranked(self) -> tuple[Finding, ...]:
        if not self.evaluation.matrix.total:
            return ()
        found = [finding for study in self.results for finding in study.findings()]
        found.sort(key=lambda finding: list(SEVERITY_NAMES).index(finding.severity))
        return tuple(found[:MOST_FINDINGS])

    def prepare(self) -> None:
        _ = self.ranked

    def findings(self) -> Iterator[Finding]:
        for check in CHECKS:
            yield from check(self.evaluation)

    def listing(self, page: Page, most: int | None = None) -> Iterator[Block]:
        yield Heading(page.words(msg("Findings")))
        lines = [
            msg("{severity}: {text}", severity=SEVERITY_NAMES[finding.severity], text=finding.text)
            for finding in self.ranked[:most]
        ]
        if lines:
            yield Bullets(tuple(map(page.words, lines)))
        else:
            yield page.paragraph(msg("Nothing stands out in these results."))

    def blocks(self, page: Page) -> Iterable[Block]:
        return self.listing(page) if len(self.ranked) > FIRST_PAGE_FINDINGS else ()

    def terminal_blocks(self, page: Page) -> Iterable[Block]:
        return self.listing(page)

    def json(self, words: Wording) -> Json:
        return {
            "findings": [
                {"id": f.id, "severity": f.severity, "text": words(f.text)} for f in self.ranked
            ]
        }
