"""Three or more raters: how well all agree, each pair, and each against any truth."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
from msgspec import structs

from engine.data.cases import tally
from engine.data.matrix import Array, Matrix
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.fields_of_work import field_of_work
from engine.present.journal_style import interval_name
from engine.present.json_parts import estimates_json
from engine.present.tables import Tables, short_name
from engine.project.evaluation import Evaluation
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.raters import all_agree, fleiss_kappa, unanimous_cases
from engine.stats.metrics.records import Estimate, MatrixMetric
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Text, Wording, msg

_KAPPA, _ACCURACY = MATRIX_METRICS["kappa"], MATRIX_METRICS["accuracy"]
_MOST_CLASSES = 30
_LEAST = msg("Of the pairs, “{first}” and “{second}” have the lowest kappa, at {kappa}.")


class Raters(Study):
    id = "raters"
    topic = METRICS_TOPIC

    @property
    def names(self) -> tuple[str, ...]:
        dataset = None if self.evaluation.is_what_if else self.evaluation.dataset
        return dataset.raters if dataset else ()

    @lazy
    def judged(self) -> dict[str, Evaluation]:
        """Returns each rater but the one that stands in place of the truth, if one does."""
        view, dataset = self.evaluation.view, self.evaluation.dataset
        assert view and dataset
        names = (name for name in self.names if name in dataset.cases.model_names)
        views = {name: structs.replace(view, model=name) for name in names}
        return {
            name: Evaluation(self.project, self.project.measured(v)) for name, v in views.items()
        }

    @property
    def has_truth(self) -> bool:
        return len(self.judged) == len(self.names)

    @lazy
    def overall(self) -> tuple[Estimate, Estimate]:
        ratings = np.array(list(self._ratings.values()))
        return fleiss_kappa(ratings, self._amounts, self._rule), all_agree(
            ratings, self._amounts, self._rule
        )

    @lazy
    def unanimous(self) -> tuple[float, float]:
        return unanimous_cases(np.array(list(self._ratings.values())), self._amounts)

    @lazy
    def by_class(self) -> dict[str, Estimate]:
        ratings, labels = np.array(list(self._ratings.values())), self.evaluation.matrix.labels
        return {
            label: fleiss_kappa(
                np.where(ratings < 0, -1, ratings == place), self._amounts, self._rule
            )
            for place, label in enumerate(labels if 2 < len(labels) <= _MOST_CLASSES else ())
        }

    @lazy
    def pairs(self) -> dict[tuple[str, str], list[Estimate]]:
        """Returns the agreement and the kappas of each pair, on the cases that both rated."""
        found, labels = {}, self.evaluation.matrix.labels
        for (first, own), (second, other) in combinations(self._ratings.items(), 2):
            self.progress.step()
            both = (own >= 0) & (other >= 0)
            counts = tally([own[both], other[both]], (len(labels),) * 2, self._amounts[both])
            estimator = self.evaluation.estimator_of(Matrix(labels, counts))
            figures = [estimator.estimate(metric) for metric in (_ACCURACY, *self._kappas)]
            if self._rule is None:
                figures = [Estimate(e.metric, e.value, undefined=e.undefined) for e in figures]
            found[first, second] = figures
        return found

    def sentences(self) -> list[Message]:
        kappa, unanimous = self.overall
        rated = self.unanimous[1]
        agreed = (
            msg("All {n} raters agree on {share} of the cases, and Fleiss’ kappa is {kappa}.")
            if rated == self._amounts.sum()
            else msg(
                "All {n} raters agree on {share} of the {m} cases that they all rated. Fleiss’ kappa, which takes in the others too, is {kappa}."
            )
        )
        said = [
            agreed.fill(
                n=len(self.names),
                m=rated,
                share=Figure(unanimous.value, "answered"),
                kappa=kappa.figure,
            )
        ]
        known = {
            pair: kappa.value
            for pair, (_, kappa, *_) in self.pairs.items()
            if kappa.value is not None
        }
        if len(set(known.values())) > 1:
            first, second = pair = min(known, key=known.__getitem__)
            said.append(_LEAST.fill(first=first, second=second, kappa=self.pairs[pair][1].figure))
        return [*said, *filter(None, [self.evaluation.why_inexact])]

    def tables(self, tables: Tables, is_wide: bool = False) -> list[Table]:
        """Only a whole page has room for a second kappa."""
        words, evaluation = tables.words, self.evaluation

        def table(first: Message, titles: list[Text], rows: dict[str, list[Estimate]]) -> Table:
            columns = Column(words(first), "text"), *(Column(words(t), "estimate") for t in titles)
            cells = (
                (Cell(name), *(tables.estimate_cell(e) for e in row)) for name, row in rows.items()
            )
            return Table(columns, tuple(cells))

        kappa, unanimous = self.overall
        overall = {words(each.metric.name): [each] for each in (unanimous, kappa)}
        of_class = msg("Fleiss’ kappa for “{label}”")
        overall |= {words(of_class.fill(label=k)): [each] for k, each in self.by_class.items()}
        pairs = {" – ".join(pair): figures[: 2 + is_wide] for pair, figures in self.pairs.items()}
        found = [
            table(msg("All raters"), [msg("Value")], overall),
            table(
                msg("Pair"),
                [msg("Share agreeing"), *(m.name for m in self._kappas[: 1 + is_wide])],
                pairs,
            ),
        ]
        if self.has_truth:
            leading = [
                m
                for m in field_of_work(words).leading(evaluation)
                if m.id in MATRIX_METRICS and not evaluation.estimate(m).undefined
            ]
            metrics = [*(metric for metric in leading[:3] if metric is not _KAPPA), _KAPPA]
            rows = {name: [each.estimate(m) for m in metrics] for name, each in self.judged.items()}
            titles = [short_name(evaluation, metric) for metric in metrics]
            found.append(table(msg("Against the truth"), titles, rows))
        return found

    def prepare(self) -> None:
        if self.names:
            _ = self.overall, self.by_class, self.pairs

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.names:
            first, *others = self.sentences()
            yield Point(first, True, self._for_paper())
            for said in others:
                past = msg(
                    "Of the pairs, {first} and {second} had the lowest unweighted kappa ({kappa})."
                )
                yield Point(
                    said,
                    True,
                    past.fill(**said.values) if said.template == _LEAST.template else None,
                )

    def _for_paper(self) -> Message | None:
        (kappa, unanimous), (agreed, rated) = self.overall, self.unanimous
        said = msg(
            "All {n} raters agreed on {agreed} of {rated} cases ({share}), and Fleiss’ kappa was {kappa} ({name} {interval})."
        )
        said = said.fill(
            n=len(self.names),
            agreed=agreed,
            rated=rated,
            share=unanimous.figure,
            kappa=kappa.figure,
        )
        return (
            said.fill(name=interval_name(self.evaluation), interval=kappa.interval)
            if kappa.method
            else None
        )

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.names:
            yield Heading(page.words(msg("Raters")))
            yield page.stated(self)
            yield from self.tables(page.tables, is_wide=True)

    def paper_tables(self, page: ReportPage) -> list[Table]:
        found = self.tables(page.tables, is_wide=True) if self.names else []
        titles = (
            msg("Agreement among all the raters"),
            msg("Each pair of raters"),
            msg("Each rater against the truth"),
        )
        return [
            replace(each, caption=page.words(t)) for each, t in zip(found, titles, strict=False)
        ]

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        if not self.names:
            return {}
        found: Json = estimates_json(self.overall, words) | {"raters": self.names}
        found["classes"] = {k: estimates_json([each], words) for k, each in self.by_class.items()}
        found["pairs"] = [
            {"raters": p} | estimates_json(each, words) for p, each in self.pairs.items()
        ]
        if self.has_truth:
            found["against_truth"] = {
                name: estimates_json(map(each.estimate, (*each.first_metrics, _KAPPA)), words)
                for name, each in self.judged.items()
            }
        return {"agreement": found}

    def methods(self) -> Iterator[Message]:
        if self.names:
            yield msg(
                "Agreement among all the raters was measured by the unweighted Fleiss’ kappa, whose interval is from Gwet’s variance."
            )

    @lazy
    def _kappas(self) -> list[MatrixMetric]:
        """Only classes that have an order have a weighted one."""
        weighted = MATRIX_METRICS["kappa_quadratic"]
        applies = (
            weighted in self.evaluation.metrics and not self.evaluation.estimate(weighted).undefined
        )
        return [_KAPPA, weighted] if applies else [_KAPPA]

    @lazy
    def _ratings(self) -> dict[str, Array]:
        calls = {name: each.predictions for name, each in self.judged.items()}
        own = self.evaluation.predictions
        assert own
        return {name: c.called() if (c := calls.get(name)) else own.actual() for name in self.names}

    @lazy
    def _amounts(self) -> Array:
        assert self.evaluation.predictions
        cases = self.evaluation.predictions.cases
        return np.ones(cases.entries, np.int64) if cases.amounts is None else cases.amounts

    @property
    def _rule(self) -> IntervalRule | None:
        return None if self.evaluation.why_inexact else self.project.intervals
