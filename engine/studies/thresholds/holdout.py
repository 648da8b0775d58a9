"""Whether a fitted threshold will hold on new cases, and whether these cases show its floor."""

from collections.abc import Iterator
from dataclasses import asdict

from engine.data.slices import as_options
from engine.data.zones import Zones
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.json_parts import estimates_json
from engine.present.tables import Tables, count_cell
from engine.project.evaluation import Evaluation
from engine.project.rule import Floors
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import in_a_sentence
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.thresholds.floors import FloorOption, FloorOptions, floor_options
from engine.stats.thresholds.holdout import RESAMPLES, Holdout, check_holdout
from engine.stats.thresholds.in_use import estimate_in_use
from engine.stats.thresholds.search import Aim
from engine.stats.thresholds.targets import Target
from engine.studies.finding import CAUTION, PROBLEM, Finding, Place
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.studies.thresholds.overlap import cases_shared_with_fit, on_fresh_cases
from engine.studies.thresholds.targets import (
    CANNOT_BE_PROVEN,
    Outcome,
    Targets,
    outcome_of,
    worst_status,
)
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg


class WillItHold(Study):
    id = "holdout"
    topic = METRICS_TOPIC
    in_paper = False

    @lazy
    def holdout(self) -> Holdout | None:
        fit, curve = self.evaluation.own_cut_fit, self.evaluation.curve
        if fit is None or curve is None or self._why_unchecked:
            return None
        return check_holdout(
            self.evaluation.curve_to_search(fit.search()), fit.search(), self.progress
        )

    @property
    def _why_unchecked(self) -> Message | None:
        """Resampling takes every case to be like every other."""
        evaluation, fit = self.evaluation, self.evaluation.own_cut_fit
        if evaluation.is_clustered:
            reason = msg("some cases share a patient or unit")
        elif evaluation.is_weighted:
            reason = msg("the cases are weighted")
        elif fit and fit.goal.kind is Aim.COST and fit.error_costs.columns:
            reason = msg("the costs differ from case to case")
        else:
            return None
        return msg("Whether the threshold will hold is not checked, as {reason}.", reason=reason)

    @lazy
    def floor(self) -> Outcome | None:
        """Judges it on the cases in view.

        A threshold from elsewhere is judged on those that are new to it.
        """
        fit = self.evaluation.fit
        if not fit or fit.positive != self.evaluation.studied_labels:
            return None
        goal, fresh = fit.goal, on_fresh_cases(self.evaluation)
        if isinstance(goal, Floors):
            outcomes = _grey_zone_floors(goal, fresh)
            return next(each for each in outcomes if each.status == worst_status(outcomes))
        return outcome_of(goal.target, fresh) if goal.target else None

    @lazy
    def options(self) -> FloorOptions | None:
        """They are offered only on the cases that the threshold was chosen on: others are for judging it."""
        fit, curve = self.evaluation.own_cut_fit, self.evaluation.curve_for_floors
        if fit is None or fit.goal.floored is None or curve is None:
            return None
        return floor_options(curve, self.evaluation.search(fit.goal), self.evaluation.is_clustered)

    def prepare(self) -> None:
        _ = self.holdout, self.options, self.floor

    def floor_sentence(self) -> Message | None:
        floor = self.floor
        if floor is None or floor.estimate.value is None:
            return None
        said = floor.sentence
        if shared := cases_shared_with_fit(self.evaluation):
            fresh = self.evaluation.case_count.total - shared
            only = msg("That is on the {n} {n:case that is|cases that are} new to it.", n=fresh)
            said = msg("{first} {second}", first=said, second=only)
        return said

    def sentences(self) -> list[Message]:
        if self.evaluation.own_cut_fit is None:
            return []
        return [*filter(None, [self.floor_sentence(), self._remedy()]), *self._expectation()]

    def findings(self) -> Iterator[Finding]:
        floor, text = self.floor, self.floor_sentence()
        if floor is None or text is None or floor.status == "met":
            return
        repeats = any(each.sentence == text for each in self.results[Targets].outcomes)
        if floor.status == "missed":
            place = Place("metric", floor.target.metric)
            yield Finding("floor_missed", PROBLEM, text, place, repeats=repeats)
        else:
            if remedy := self._remedy():
                text = msg("{first} {second}", first=text, second=remedy)
            yield Finding("floor_may_not_hold", CAUTION, text, Place("in_use"), repeats=repeats)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if sentences := self.sentences():
            yield Heading(page.words(msg("Will it hold?")))
            yield page.paragraph(*sentences)
        if self.options and self.options.assured:
            yield floor_table(self.options, page.tables)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        cut = None if self.evaluation.band else self.evaluation.rule
        if cut is None or cut.fit is None:
            return {}
        fit, options = cut.fit, self.options
        best = asdict(fit.goal) | {
            "ties": fit.ties,
            "shown": self.floor and self.floor.status == "met",
            "holdout": self.holdout and asdict(self.holdout),
            "chosen_on": {
                "dataset": fit.dataset,
                "where": as_options(fit.slice),
                "in_view": self.evaluation.was_fitted_here,
            },
        }
        if options:
            best["options"] = {
                "plain": _option_json(options.plain, words),
                "assured": _option_json(options.assured, words),
                "cases_needed": options.cases_needed,
            }
        return {"best": best}

    def methods(self) -> Iterator[Message]:
        if self.holdout:
            yield msg(
                "The threshold was checked on the out-of-bag cases of {n} Poisson bootstrap resamples.",
                n=RESAMPLES,
            )

    def _remedy(self) -> Message | None:
        if self.options is None or self.floor is None or self.floor.status == "met":
            return None
        assured = self.options.assured
        if assured is None:
            return self.options.problem
        metric = MATRIX_METRICS[assured.maximised.metric.id]
        now = estimate_in_use(self.evaluation.estimator, metric, self.evaluation.use)
        return msg(
            "A threshold of {threshold} would leave a safety margin, with {metric} of {price} in place of {now}.",
            threshold=Figure(_legible(assured, self.evaluation), "exact"),
            metric=in_a_sentence(assured.maximised.metric),
            price=Figure(assured.maximised.value, "answered"),
            now=Figure(now.value, "answered"),
        )

    def _expectation(self) -> Iterator[Message]:
        fit, holdout = self.evaluation.own_cut_fit, self.holdout
        if reason := self._why_unchecked:
            yield reason
            return
        if fit is None or holdout is None:
            yield msg("There are too few cases to check whether this threshold will hold.")
            return
        metric = fit.goal.metric
        scale = metric.scale if metric else "ratio"
        # Resamples that do better owe it to other thresholds, which miss the floor.
        if fit.goal.floored is None or holdout.corrected <= holdout.plain:
            yield msg(
                "On new cases, expect {metric} of about {corrected}. On the cases that it was chosen on, it is {plain}.",
                metric=in_a_sentence(metric) if metric else msg("a cost per case"),
                corrected=Figure(holdout.corrected, scale),
                plain=Figure(holdout.plain, scale),
            )
        yield msg(
            "On other samples like this one, {level} of the thresholds chosen lay between {low} and {high} ({n} resamples).",
            n=holdout.resamples,
            level=Figure(fit.intervals.level, "percent"),
            low=Figure(float(f"{holdout.threshold_low:.4g}"), "exact"),
            high=Figure(float(f"{holdout.threshold_high:.4g}"), "exact"),
        )
        if holdout.resamples < RESAMPLES:
            yield msg(
                "In {n} further resamples the goal could not be met.",
                n=RESAMPLES - holdout.resamples,
            )


def _grey_zone_floors(floors: Floors, evaluation: Evaluation) -> list[Outcome]:
    """Judges the floors as they were set, with the undecided cases as right."""
    figures = evaluation.undecided_figures.counting(Zones.as_right)
    blanks = sum(evaluation.case_count.unanswered)
    said = CANNOT_BE_PROVEN.fill(n=blanks) if blanks else msg("That counts the undecided as right.")
    return [
        Outcome(
            Target(metric.id, ">=", floor), figures.estimate(metric), said, can_be_met=not blanks
        )
        for metric, floor in ((RECALL, floors.recall), (SPECIFICITY_METRIC, floors.specificity))
    ]


def floor_table(options: FloorOptions, tables: Tables) -> Table:
    """Returns the plain and the assured threshold side by side, where there is at least one."""
    assert options.safest
    named = (msg("None"), options.plain), (msg("With a margin"), options.assured)
    words, metrics = tables.words, (options.safest.floored.metric, options.safest.maximised.metric)
    columns = (
        Column(words(msg("Safety margin")), "text"),
        Column(words(msg("Threshold"))),
        *(Column(words(metric.name), "estimate") for metric in metrics),
        Column("FN"),
        Column("FP"),
    )
    rows = (
        (
            Cell(words(name)),
            tables.figure_cell(_legible(option, tables.evaluation), "exact"),
            *map(tables.estimate_cell, (option.floored, option.maximised)),
            *map(count_cell, (option.counts.fn, option.counts.fp)),
        )
        for name, option in named
        if option
    )
    return Table(columns, tuple(rows))


def _legible(option: FloorOption, evaluation: Evaluation) -> float:
    assert evaluation.curve is not None
    return evaluation.curve.legible(option.threshold)


def _option_json(option: FloorOption | None, words: Wording) -> Json | None:
    if option is None:
        return None
    metrics = estimates_json((option.floored, option.maximised), words)
    return {"threshold": option.threshold, "counts": option.counts._asdict(), "metrics": metrics}
