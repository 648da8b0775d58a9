"""Other models on the same cases: is each better or worse than the one in view?"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from engine.present.blocks import Block, Bullets, Cell, Heading, Table
from engine.present.charts.scene import Overlay, Scene
from engine.present.json_parts import differences_json, estimates_json, matrix_json
from engine.present.sentences import (
    p_text,
)
from engine.present.tables import Tables, short_name
from engine.project.edits.thresholds import fit_cases
from engine.stats.records import Difference, Estimate, Metric
from engine.stats.score_metrics import ROC_AUC
from engine.stats.significance import ALPHA, holm, mcnemar
from engine.studies.pairing import Pair, pair_up
from engine.studies.study import Json, Page, Study, Topic
from engine.system.lazy import lazy
from engine.text import Message, Text, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import shorten

Verdict = Literal["better", "worse", "cannot_tell"]

_FIRST_PAGE_RIVALS = 2
_DECISIONS = {
    "better": msg("“{rival}” is better than “{main}”: it makes fewer errors."),
    "worse": msg("“{rival}” is worse than “{main}”: it makes more errors."),
    "cannot_tell": msg("This data cannot tell whether “{rival}” or “{main}” makes fewer errors."),
}
_RANKINGS = {
    "better": msg("“{rival}” ranks the cases better than “{main}”."),
    "worse": msg("“{rival}” ranks the cases worse than “{main}”."),
    "cannot_tell": msg(
        "This data cannot tell whether “{rival}” or “{main}” ranks the cases better."
    ),
}


@dataclass(frozen=True)
class Rival:
    pair: Pair  # The model in view, then this one.
    mcnemar_p: float
    delong_p: float | None
    notes: tuple[Message, ...]

    @property
    def name(self) -> str:
        return self.pair.second.model_name

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.mcnemar_p, self.pair.only_second_right - self.pair.only_first_right)

    @property
    def ranking_verdict(self) -> Verdict | None:
        if self.delong_p is None:
            return None
        return _verdict(self.delong_p, self.pair.differences[ROC_AUC.id].value)

    def estimate(self, metric: Metric) -> Estimate | None:
        own = self.pair.second
        return own.estimate(metric) if metric in own.metrics else None

    def sentences(self) -> list[Message]:
        def backed(verdict: Message, evidence: Message) -> Message:
            named = verdict.fill(rival=self.name, main=self.pair.first.model_name)
            return msg("{first} {second}", first=named, second=evidence)

        evidence = msg(
            "It alone is right on {won} {won:case|cases} and alone wrong on {lost} (exact McNemar, p {p}).",
            won=self.pair.only_second_right,
            lost=self.pair.only_first_right,
            p=p_text(self.mcnemar_p),
        )
        verdicts = [backed(_DECISIONS[self.verdict], evidence)]
        if self.ranking_verdict and self.delong_p is not None:
            evidence = msg(
                "Its ROC AUC differs by {change} (paired DeLong, p {p}).",
                change=self.pair.differences[ROC_AUC.id].figure,
                p=p_text(self.delong_p),
            )
            verdicts.append(backed(_RANKINGS[self.ranking_verdict], evidence))
        return [*verdicts, *self.notes]

    def table(self, tables: Tables) -> Table:
        main, own = self.pair.first, self.pair.second
        rows: list[tuple[Text, Cell, Cell, Difference | None]] = []
        if main.cut or own.cut:
            first, second = (
                tables.figure_cell(e.threshold, "exact") if e.cut else Cell("") for e in (main, own)
            )
            rows.append((msg("Threshold"), first, second, None))
        rows += [
            (
                short_name(main, metric),
                tables.figure_cell(main.estimate(metric).value, metric.scale),
                tables.figure_cell(other.value, metric.scale),
                self.pair.differences.get(metric.id),
            )
            for metric in main.first_metrics
            if (other := self.estimate(metric))
        ]
        return tables.comparison(shorten(main.model_name, 18), shorten(self.name, 18), rows)


class Rivals(Study):
    id = "rivals"
    topic = Topic("rivals", msg("Rival models"))

    @lazy
    def rivals(self) -> tuple[Rival, ...]:
        """With more than one rival the p-values carry Holm's correction."""
        main, pairs = self.evaluation, []
        for other in () if main.is_what_if else main.rivals:
            self.progress.step()
            pairs.append(pair_up(main, other))
        mcnemars = holm([mcnemar(pair.only_first_right, pair.only_second_right) for pair in pairs])
        delongs = iter(holm([pair.delong_p for pair in pairs if pair.delong_p is not None]))
        return tuple(
            Rival(
                pair, p, None if pair.delong_p is None else next(delongs), tuple(self._notes(pair))
            )
            for pair, p in zip(pairs, mcnemars, strict=True)
        )

    def prepare(self) -> None:
        _ = self.rivals

    def headlines(self) -> Iterable[Message]:
        return [rival.sentences()[0] for rival in self.rivals[:_FIRST_PAGE_RIVALS]]

    def blocks(self, page: Page) -> Iterator[Block]:
        for rival in self.rivals:
            yield Heading(rival.name)
            yield Bullets(tuple(map(page.words, rival.sentences())))
            yield rival.table(page.tables)

    def json(self, words: Wording) -> Json:
        def of_rival(rival: Rival) -> Json:
            return matrix_json(rival.pair.second) | {
                "threshold": rival.pair.second.threshold,
                "metrics": estimates_json(map(rival.estimate, self.evaluation.metrics), words),
                "differences": differences_json(rival.pair.differences.values()),
                "mcnemar_p": rival.mcnemar_p,
                "delong_p": rival.delong_p,
                "verdict": rival.verdict,
                "ranking_verdict": rival.ranking_verdict,
            }

        return (
            {"versus": {rival.name: of_rival(rival) for rival in self.rivals}}
            if self.rivals
            else {}
        )

    def methods(self) -> Iterator[Message]:
        if self.rivals:
            yield msg(
                "Models were compared on the same cases by the exact McNemar test and the paired DeLong test, with Holm’s correction for more than two models. Differences have intervals from a paired Dirichlet posterior, or from DeLong’s variance for ROC AUC."
            )

    def add_to(self, scene: Scene) -> Scene:
        overlays = []
        for other in self.evaluation.rivals:
            assert other.answers
            given = None if other.answers.model.predicted is None else other.answers.given_matrix
            overlays.append(Overlay("rival", other.model_name, other.curve, given, other.positive))
        return replace(scene, overlays=(*scene.overlays, *overlays))

    def _notes(self, pair: Pair) -> Iterator[Message]:
        name, own, lead = pair.second.model_name, pair.second.cut, self.evaluation.cut
        if pair.first.matrix.total != self.evaluation.matrix.total:
            yield msg(
                "They are compared on the {n} {n:case|cases} that both have answered.",
                n=pair.first.matrix.total,
            )
        if own is None or lead is None or lead.fit is None:
            return
        if own.fit and (own.fit.goal, own.fit.version, own.fit.slice) == (
            lead.fit.goal,
            lead.fit.version,
            lead.fit.slice,
        ):
            return
        there = None if own.is_chosen else fit_cases(self.project, lead.fit, name)
        try:
            if there and there.curve is not None:
                lead.fit.search.best(there.curve)
        except InputError as error:
            yield msg("“{rival}” cannot meet the goal. {reason}", rival=name, reason=error.message)
        else:
            yield msg(
                "The threshold of “{rival}” was not chosen for the same goal on the same cases.",
                rival=name,
            )


def _verdict(p: float, gain: float) -> Verdict:
    if p >= ALPHA:
        return "cannot_tell"
    return "better" if gain > 0 else "worse"
