"""Other models on the same cases: is each better or worse than the one in view?"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.present.blocks import Block, Bullets, Heading, Table
from engine.present.charts.scene import Overlay, Scene
from engine.present.json_parts import estimates_json, figures_json
from engine.present.undecided import counted_as_wrong
from engine.project.edits.fitting import fit_cases
from engine.project.evaluation import Evaluation
from engine.project.pricing import best_threshold
from engine.stats.comparing.significance import holm
from engine.stats.metrics.scores import ROC_AUC
from engine.studies.compare import verdicts
from engine.studies.compare.baseline import Margin, baseline_first
from engine.studies.compare.disagreement import disagreement_table, disagreements
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.models import Models
from engine.studies.compare.pair_tables import auc_method, mcnemar_name, weighted_method
from engine.studies.compare.pairs import SameCases
from engine.studies.compare.rival import Rival, weak_evidence
from engine.studies.compare.savings import saving, saving_of
from engine.studies.finding import PROBLEM, Finding, Place
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.errors import InputError

_FIRST_PAGE_RIVALS, _PAPER_RIVALS = 2, 4


class Rivals(Study):
    id = "rivals"
    topic = Models.topic
    Settings = Margin

    @lazy
    def rivals(self) -> tuple[Rival, ...]:
        """The baseline comes first."""
        main, comparison = self.evaluation, self.results[Models].comparison
        rivals = []
        for other in () if main.is_what_if else main.rivals:
            self.progress.step()
            pair = comparison.pair(*baseline_first(main, other))
            notes = *filter(None, [weak_evidence(comparison, pair)]), *self._notes(other, pair)
            rivals.append(Rival(other, pair, comparison, self._margin, notes))
        return tuple(sorted(rivals, key=lambda rival: not rival.is_baseline))

    @property
    def baseline(self) -> Rival | None:
        return next((rival for rival in self.rivals if rival.is_baseline), None)

    def prepare(self) -> None:
        for rival in self.rivals:
            _ = rival.pair.differences, rival.sentences()

    def columns(self) -> Iterable[str]:
        """Returns the ids, by which a model from another file follows its cases through a reload."""
        datasets = self.project.datasets
        return [name for d in datasets for model in d.joined for name in d.id_columns_of(model)]

    def findings(self) -> Iterator[Finding]:
        for rival in self.rivals:
            if text := reversal(rival.model):
                yield Finding("rival_reversed", PROBLEM, text, Place("rivals"))

    def points(self, page: ReportPage) -> Iterator[Point]:
        for rival in self._best_first[:_PAPER_RIVALS]:
            pair, is_headline = rival.pair, rival in self._best
            yield Point(
                rival.beside_the_ranking(verdicts.calls_sentence(pair)),
                is_headline,
                verdicts.for_paper(pair, page.tables, rival.margin),
            )
            if (ranking := rival.ranking_sentence) and len(self.rivals) == 1:
                yield Point(ranking, for_paper=verdicts.auc_for_paper(pair, page.tables))
            for change in pair.judged if (margin := rival.margin) is not None else ():
                said = verdicts.margin_sentence(pair, change, margin or 0)
                yield Point(said, is_headline, verdicts.margin_for_paper(pair, change, margin or 0))
            yield from (Point(said, is_headline) for said in filter(None, [saving(pair)]))

    def paper_tables(self, page: ReportPage) -> list[Table]:
        """Only a lone rival has room for a table."""
        return super().paper_tables(page) if len(self.rivals) == 1 else []

    def paper_methods(self, page: ReportPage) -> Iterator[Message]:
        has_table, has_two_classes = len(self.rivals) == 1, self.evaluation.positive is not None
        said = self._methods(has_table and not has_two_classes, has_table)
        if has_table and has_two_classes and not self.evaluation.why_inexact:
            next(said)  # One pair has no correction, and no difference in accuracy is given.
            yield msg("Paired differences in recall and specificity have Tango’s intervals.")
        yield from said

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        for rival in self.rivals:
            yield Heading(page.words(rival.name))
            yield Bullets(tuple(map(page.words, rival.sentences())))
            yield rival.table(page.tables, page.field)
            if self.evaluation.positive is None:
                yield rival.switches_table(page.tables)
                continue
            table = disagreement_table(rival.pair, rival.margin, page.tables)
            caption = msg(
                "The calls of “{main}” and “{rival}” on the same cases, in each actual class.",
                rival=rival.pair.names[1],
                main=rival.pair.names[0],
            )
            if rival.pair.is_at_worst:
                caption = verdicts.at_worst(caption)
            if rival.margin is not None:
                margin = verdicts.in_percentage_points(rival.margin)
                caption = msg(
                    "{first} The margin is {margin} percentage points.",
                    first=caption,
                    margin=margin,
                )
            if self.evaluation.is_weighted:
                caption = msg(
                    "{first} The counts are unweighted, and the differences and p are weighted.",
                    first=caption,
                )
            yield replace(table, caption=page.words(caption)) if rival in self._best else table

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        """`versus` always reads from each rival to the model in view."""
        if not self.rivals:
            return {}
        main, comparison = self.evaluation, self.results[Models].comparison
        pairs = {rival: comparison.pair(main, rival) for rival in main.rivals}
        tested = {} if main.why_inexact else pairs
        mcnemar = _p_values({model: pair.switches.p for model, pair in tested.items()})
        delong = _p_values({m: p.auc_change.delong_p for m, p in tested.items() if p.auc_change})
        rivals, versus = {rival.model: rival for rival in self.rivals}, {}
        for model, pair in pairs.items():
            estimates = (pair.second.estimate(m) for m in main.metrics if m in pair.second.metrics)
            own = figures_json(pair.second, words) | {"metrics": estimates_json(estimates, words)}
            for key, p_values in (("mcnemar_p", mcnemar), ("delong_p", delong)):
                own[f"{key}_raw"], own[key] = p_values.get(model, (None, None))
            notes = list(map(words, rivals[model].notes))
            versus[model.model_title] = own | self._json_of(pair) | {"notes": notes}
        data: Json = {"versus": versus}
        if baseline := self.baseline:
            data["baseline"] = {"name": baseline.name} | self._json_of(baseline.pair)
        return data

    def methods(self) -> Iterator[Message]:
        return self._methods(of_other_metrics=True, of_each_class=True)

    def _methods(self, of_other_metrics: bool, of_each_class: bool) -> Iterator[Message]:
        if not self.rivals or self.evaluation.is_clustered:
            return
        if self.evaluation.is_weighted:
            yield weighted_method([rival.pair for rival in self.rivals])
            yield from self._margin_rule()
            return
        yield msg(
            "Models were compared on the same cases. Each verdict is read from the intervals of the differences, without correction: Tango’s for accuracy, recall and specificity. A corrected p-value has Holm’s correction for the number of pairs."
        )
        if (
            of_other_metrics
            and self.evaluation.positive is None
            and self.project.intervals.is_published
        ):
            yield msg("Other differences have percentile intervals from a paired bootstrap.")
        elif of_other_metrics and self.evaluation.positive is None:
            yield msg(
                "Other differences have jackknife intervals, by a method of Fourfold’s own that is backed by simulation only."
            )
        elif of_other_metrics:
            yield msg("Other differences have intervals from a paired Dirichlet posterior.")
        if of_each_class and self.evaluation.positive is not None:
            yield msg(
                "Within each actual class, p is from {test}, and was not corrected for multiple comparisons.",
                test=mcnemar_name(self.project.intervals),
            )
        yield from self._margin_rule()
        if any(rival.pair.ranking_verdict for rival in self.rivals):
            yield auc_method(self.project.intervals)

    def _margin_rule(self) -> Iterator[Message]:
        if (margin := self._margin) is not None:
            order = msg("new minus old")
            if len(judged := [each.pair for each in self.rivals if each.margin is not None]) == 1:
                order = verdicts.named(judged[0], msg("{rival} minus {main}"))
            yield msg(
                "Non-inferiority was judged separately for recall and specificity. It is shown when the lower confidence limit of the difference ({order}) lies above −{margin} percentage points.",
                order=order,
                margin=verdicts.in_percentage_points(margin),
            )
            if any(rival.pair.with_blanks_wrong(1) is not rival.pair for rival in self.rivals):
                yield msg(
                    "That must also hold with the new test’s missing results counted as wrong."
                )

    def add_to(self, scene: Scene) -> Scene:
        overlays = []
        for other in self.evaluation.rivals:
            assert other.predictions
            given = (
                None
                if other.predictions.model.predicted is None
                else other.predictions.given_matrix
            )
            overlays.append(Overlay("rival", other.model_title, other.curve, given, other.positive))
        return replace(scene, overlays=(*scene.overlays, *overlays))

    @lazy
    def _best_first(self) -> list[Rival]:
        order = [standing.name for standing in self.results[Leaderboard].standings]
        return sorted(self.rivals, key=lambda r: (not r.is_baseline, order.index(r.name)))

    @property
    def _best(self) -> list[Rival]:
        return self._best_first[:_FIRST_PAGE_RIVALS]

    @property
    def _margin(self) -> float | None:
        main = self.evaluation
        is_testable = main.positive is not None and not main.is_clustered
        return self.project.settings(Margin).size if is_testable else None

    def _json_of(self, pair: SameCases) -> Json:
        changes, is_weighted = pair.differences.values(), pair.first.is_weighted
        by_class = zip(pair.first.matrix.labels, pair.joint.by_class, strict=True)
        return {
            "n": pair.switches.cases,
            "differences": verdicts.differences_with_margin(pair, changes, self._margin),
            "fixed": pair.switches.fixed,
            "broke": pair.switches.broke,
            "by_class": {label: {"fixed": s.fixed, "broke": s.broke} for label, s in by_class},
            "disagreement": {
                each.metric.id: {
                    "calls": each.counts,
                    "mcnemar_p": each.change.p if each.change and not is_weighted else None,
                }
                for each in disagreements(pair)
            },
            "verdict": pair.verdict,
            "ranking_verdict": pair.ranking_verdict,
            "saving": saving_of(pair),
        }

    def _notes(self, own: Evaluation, pair: SameCases) -> Iterator[Message]:
        main = self.evaluation
        yield from filter(None, [main.why_untested, counted_as_wrong(*pair.whole)])
        if main.is_weighted and not main.why_untested:
            yield msg("The figures are weighted, but cases fixed and broken are counted as seen.")
            if main.curve is not None:
                yield msg("A difference in ROC AUC has no test for weighted cases.")
        if pair.switches.cases != main.case_count.total:
            yield msg(
                "They are compared on the {n} of {all} cases that both have answered.",
                n=pair.switches.cases,
                all=main.case_count.total,
            )
        joined = own.dataset.joined if own.dataset else ()
        for source in (each for each in joined if each.name == own.model_name):
            if source.on:
                said = msg("It is from {file}, matched by “{id}”.", id=source.on)
            else:
                said = msg("It is from {file}, matched by the order of the rows.")
            yield said.fill(file=source.file_name)
        yield from filter(None, [reversal(own)])
        if own.is_flipped:
            yield msg("The scores of “{rival}” are flipped.", rival=own.model_title)
        for each in (main, own):
            if each.cut and each.cut.alerts_like is not None and each.dataset:
                yield msg(
                    "The threshold of “{rival}” was set to call the same share of cases positive as “{main}”, as nearly as its scores allow.",
                    rival=each.model_title,
                    main=each.dataset.title_of(each.cut.alerts_like),
                )
        yield from self._other_goal(main, own)

    def _other_goal(self, main: Evaluation, other: Evaluation) -> Iterator[Message]:
        name, own, lead = other.model_title, other.cut, main.cut
        if own is None or lead is None or lead.fit is None:
            return
        if own.fit and (own.fit.goal, own.fit.version, own.fit.slice) == (
            lead.fit.goal,
            lead.fit.version,
            lead.fit.slice,
        ):
            return
        there = None if own.is_chosen else fit_cases(self.project, lead.fit, other.model_name)
        try:
            if there and there.curve is not None:
                best_threshold(there, lead.fit.search())
        except InputError as error:
            yield msg("“{rival}” cannot meet the goal. {reason}", rival=name, reason=error.message)
        else:
            yield msg(
                "The threshold of “{rival}” was not chosen for the same goal on the same cases.",
                rival=name,
            )


def reversal(model: Evaluation) -> Message | None:
    """Says so where the whole interval of a model's ROC AUC lies below that of guessing."""
    auc = model.score_estimates.get(ROC_AUC.id)
    if auc is None or auc.value is None or auc.high is None or auc.high >= 0.5:
        return None
    return msg(
        "“{rival}” looks reversed: its ROC AUC is {auc}, and read the other way round it would be {flipped}.",
        rival=model.model_title,
        auc=auc.figure,
        flipped=Figure(1 - auc.value, "index"),
    )


def _p_values(raw: dict[Evaluation, float | None]) -> dict[Evaluation, tuple[float, float]]:
    """Gives each p-value beside its correction for the number of rivals, as JSON documents it."""
    known = {model: p for model, p in raw.items() if p is not None}
    return dict(
        zip(known, zip(known.values(), holm(list(known.values())), strict=True), strict=True)
    )
