"""Everything that a brief could say of the figures, and what of it the user has taken."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.export.documents.brief.answers import ANSWERED_HERE, answers_of
from engine.export.documents.brief.goals import failing_class
from engine.export.documents.brief.headline import verdict, with_reservations
from engine.export.documents.brief.images import image_panels
from engine.export.documents.brief.limits import limits_of
from engine.export.documents.brief.offers import Offer
from engine.export.documents.brief.panels import matrix_panel, plot_panels
from engine.export.documents.brief.tiles import MOST_TILES, tiles_of
from engine.present.blocks import Panel, Tile
from engine.project.composition import HEADLINE, MOST_PICTURES, MOST_POINTS, OWN_POINT, Composition
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Estimate
from engine.studies.compare.markers import Markers
from engine.studies.compare.raters import Raters
from engine.studies.finding import CAUTION, PROBLEM
from engine.studies.findings.study import Findings
from engine.studies.study import ReportPage
from engine.studies.summary.design import Design
from engine.studies.summary.sampling import Sampling
from engine.studies.thresholds.targets import Targets
from engine.text import Text, Wording

_LONGEST_NAME = 36
_P_VALUE = re.compile(r"\s?[(（][^()（）]*(?<![A-Za-z])p\s?(?:値\s?)?[=<≤][^()（）]*[)）]")
# The headline, the tiles, the limits or another point have told these.
_TOLD = {
    *("target_missed", "target_not_shown", "fitted_here", "judged_where_chosen", "rows_left_out"),
    *("group_does_worse", "group_without_threshold", "costs_more_than_no_model"),
    *("falling_trend", "uneven_history"),
}
_OF_COUNTS = "history", "groups", "heat_map"
# They advise the analyst, and are nothing for a manager to look at.
_ADVICE = {"better_threshold", "poorly_calibrated", "imbalance", "floor_may_not_hold"}


@dataclass(frozen=True)
class Draft:
    """Its text is final, in the report's language."""

    headline: str
    limits: tuple[str, ...]
    tiles: tuple[Tile, ...]
    offers: tuple[Offer, ...]
    panels: tuple[Panel, ...]  # The usual ones first.
    subject: Evaluation  # The model that the tiles are of.
    estimate: Estimate | None  # The first tile's, where they are not of a matrix.
    figures: str  # A digest of them.

    def texts(self, chosen: Composition) -> dict[str, str]:
        """Returns every point by its id, in the user's words where there are any."""
        texts = {offer.id: str(offer.text) for offer in self.offers}
        own = {n: w.text for n, w in chosen.words.items() if n in texts or n.startswith(OWN_POINT)}
        return texts | own

    def points(self, chosen: Composition) -> list[str]:
        usual = [offer.id for offer in self.offers if offer.is_usual]
        return chosen.points.among(list(self.texts(chosen)), usual, MOST_POINTS)

    def pictures(self, chosen: Composition) -> list[str]:
        offered = [panel.id for panel in self.panels]
        first = [panel for panel in self.panels if panel.is_usual][:MOST_PICTURES]
        if self.subject.rule_curve is None:  # A plot of counts alone would only repeat the tiles.
            first = [panel for panel in first if panel.table or panel.id in _OF_COUNTS]
        return chosen.pictures.among(offered, [panel.id for panel in first], MOST_PICTURES)

    def without_outdated(self, chosen: Composition) -> Composition:
        words = {name: own for name, own in chosen.words.items() if own.figures == self.figures}
        return replace(chosen, words=words)

    def outdated(self, chosen: Composition) -> list[str]:
        """Returns the ids of the user's words in the brief that were written about other figures."""
        shown = HEADLINE, *self.points(chosen)
        return [n for n in shown if n in chosen.words and chosen.words[n].figures != self.figures]


def for_a_manager(page: ReportPage) -> ReportPage:
    """A manager reads percentages, whatever the window shows."""
    return replace(page, words=replace(page.words, percent=True, longest=_LONGEST_NAME))


def draft_of(page: ReportPage) -> Draft:
    page = for_a_manager(page)
    evaluation, words, answers = page.results.evaluation, page.words, answers_of(page)
    targets = page.results[Targets]
    lead = next((each.headline for each in answers if each.headline), verdict(targets, page.field))
    is_told = not any(each.headline for each in answers)
    limits = [*limits_of(page), *(limit for each in answers for limit in each.limits)]
    offers = [offer for each in answers for offer in each.points]
    offers += [*_of_studies(page), *_of_findings(page, is_answered=any(o.is_usual for o in offers))]
    said = [_plain(text, words) for text in (lead, *limits)]
    subject = next((each.subject for each in answers if each.subject), evaluation)
    own = next((each.estimate for each in answers if each.estimate), None)
    beside = next((each.beside for each in answers if each.beside), None)
    tiles = [] if own else tiles_of(page, subject, beside)
    tiles[len(targets.outcomes) : len(targets.outcomes)] = (
        t for each in answers for t in each.tiles
    )
    own_name = subject.model_title if evaluation.rivals or page.results[Raters].names else ""
    asked = [panel for each in answers for panel in each.panels]
    if targets.outcomes:  # These show where and when the goal was missed.
        asked.sort(key=lambda panel: panel.id not in ("history", "groups"))
    panels: dict[str, Panel] = {}
    for panel in (
        *asked,
        matrix_panel(page, subject, own_name),
        *plot_panels(page),
        *image_panels(page),
    ):
        panels.setdefault(panel.id, panel)
    if "other_matrix" in panels and not {"matrix", "other_matrix"} <= {
        *list(panels)[:MOST_PICTURES]
    }:
        panels["other_matrix"] = panels.pop("other_matrix")  # Alone, it would be the wrong one.
    return Draft(
        replace(words, longest=None)(with_reservations(said[0].rstrip(".。"), targets, is_told)),
        tuple(dict.fromkeys(said[1:])),
        tuple(tiles[:MOST_TILES]),
        tuple(_unsaid(offers, said, words)),
        tuple(panels.values()),
        subject,
        own,
        _digest(evaluation),
    )


def _plain(text: Text, words: Wording) -> str:
    return _P_VALUE.sub("", words(text)).strip()


def _unsaid(offers: Sequence[Offer], said: Sequence[str], words: Wording) -> Iterator[Offer]:
    known = set(said)
    for offer in offers:
        if (text := _plain(offer.text, words)) not in known:
            known.add(text)
            yield offer._replace(text=text)


def _of_studies(page: ReportPage) -> Iterator[Offer]:
    for study in page.results:
        if not isinstance(study, (*ANSWERED_HERE, Markers, Design, Sampling)):
            for place, text in enumerate(page.headlines(study)):
                yield Offer(f"{study.id}-{place}", text, study.topic.is_default and place < 2)


def _of_findings(page: ReportPage, is_answered: bool) -> Iterator[Offer]:
    """Beside a goal that is not met, errors of the other kind are no part of the answer."""
    failing, has_goal = failing_class(page), bool(page.results[Targets].outcomes)
    for name, finding in page.results[Findings].by_name(page.field).items():
        is_found, cell = finding.id == "weak_slice", finding.place.cell
        is_usual = finding.severity == PROBLEM or (finding.severity == CAUTION and not is_answered)
        if is_found:
            is_usual = failing is None or cell is None or cell[0] == failing
        is_told = finding.id in _TOLD or (has_goal and finding.id == "floor_missed")
        yield Offer(
            name, finding.text, is_usual and not is_told and finding.id not in _ADVICE, is_found
        )


def _digest(evaluation: Evaluation) -> str:
    """It changes with the counts in view or those of any model that they are compared with."""
    project = evaluation.project
    tables = [each.table for each in (evaluation, *evaluation.rivals)]
    tables += (pin.subject.counts for pin in project.pins)
    return hashlib.sha256(b"".join(t.astype("<f8").tobytes() for t in tables)).hexdigest()[:16]
