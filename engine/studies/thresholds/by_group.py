"""A threshold for each group, and what that gains over a single one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.present.answers import calls_nearly_all
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.rule_text import new_groups_note
from engine.present.tables import Tables, count_cell
from engine.project.edits.fitting import FEWEST_IN_A_GROUP, groups_of
from engine.project.evaluation import Evaluation
from engine.project.rule import ByGroup, Cut
from engine.project.subject import Measured
from engine.stats.intervals.methods import SEED
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import in_a_sentence
from engine.stats.thresholds.search import Search
from engine.studies.finding import PROBLEM, Finding, Place
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.studies.thresholds.targets import outcome_of
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import quoted, shorten

_RESAMPLES, _FEWEST_RESAMPLES, _ROWS_RESAMPLED = 40, 3, 400_000


class Errors(NamedTuple):
    fn: float
    fp: float


class GroupThresholds(Study):
    id = "group_thresholds"
    topic = METRICS_TOPIC

    @property
    def rule(self) -> ByGroup | None:
        return self.evaluation.by_group

    @lazy
    def groups(self) -> dict[str, Evaluation]:
        return groups_of(self.evaluation, self.rule.column) if self.rule else {}

    @lazy
    def single(self) -> Evaluation:
        assert self.rule and self.evaluation.view
        return Evaluation(self.project, Measured(self.evaluation.view, self.rule.common))

    @lazy
    def out_of_bag(self) -> tuple[Errors, Errors] | None:
        """Returns the errors to expect on as many new cases, with one threshold and with one for each group."""
        evaluation, fit = self.evaluation, self.rule and self.rule.fit
        predictions = evaluation.predictions
        if not (self.rule and fit and predictions and evaluation.was_fitted_here):
            return None
        if evaluation.is_weighted or fit.error_costs.columns or predictions.is_below:
            return None
        scores, codes = predictions.scores(), predictions.levels(self.rule.column).codes
        repeats = predictions.cases.repeats
        sizes = np.where(np.isnan(scores), 0, 1 if repeats is None else repeats)
        is_positive = predictions.actual() == evaluation.positive
        groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        generator, errors, judged = np.random.default_rng(SEED), np.zeros((2, 2)), np.zeros(2)
        for _ in range(np.clip(_ROWS_RESAMPLED // len(scores), _FEWEST_RESAMPLES, _RESAMPLES)):
            self.progress.step()
            left = generator.binomial(sizes, np.exp(-1))
            # Those that are drawn at all are drawn 1.58 times on average.
            drawn = sizes - left + generator.poisson((sizes - left) / np.expm1(1))
            common = _threshold(fit.search(), scores, is_positive, drawn, 1)
            if common is None:
                continue
            own = np.full(len(scores), common)
            for rows in groups:
                found = _threshold(
                    fit.search(), scores[rows], is_positive[rows], drawn[rows], FEWEST_IN_A_GROUP
                )
                own[rows] = common if found is None else found
            sides = is_positive, ~is_positive
            judged += [left[side].sum() for side in sides]
            for place, threshold in enumerate((common, own)):
                errors[place] += [
                    left[s & ((scores >= threshold) != is_positive)].sum() for s in sides
                ]
        if not judged.all():
            return None
        scaled = errors / judged * [sizes[is_positive].sum(), sizes[~is_positive].sum()]
        return Errors(*scaled[0].tolist()), Errors(*scaled[1].tolist())

    def sentences(self) -> list[Message]:
        if self.rule is None:
            return []
        own, single = self.evaluation.counts, self.single.counts
        assert own and single
        gain = (
            msg(
                "With a threshold for each “{column}” there are {fn} {fn:miss|misses} and {fp} false {fp:alarm|alarms}, against {one_fn} and {one_fp} with a single threshold."
            )
            if isinstance(self.rule.common, Cut)
            else msg(
                "With a threshold for each “{column}” there are {fn} {fn:miss|misses} and {fp} false {fp:alarm|alarms}, against {one_fn} and {one_fp} with the file’s own predictions."
            )
        ).fill(column=self.rule.column, fn=own.fn, fp=own.fp, one_fn=single.fn, one_fp=single.fp)
        said = [new_groups_note(self.evaluation) or gain]
        if expected := self.out_of_bag:
            one, each = ([round(count) for count in errors] for errors in expected)
            later = msg(
                "On as many new cases, expect about {fn} {fn:miss|misses} and {fp} false {fp:alarm|alarms}, against {one_fn} and {one_fp}."
            )
            later = later.fill(fn=each[0], fp=each[1], one_fn=one[0], one_fp=one[1])
            no_gain = msg("{first} So a threshold for each is unlikely to help.", first=later)
            said.append(no_gain if each[0] >= one[0] and each[1] >= one[1] else later)
        elif self.evaluation.was_fitted_here:
            said.append(
                msg(
                    "They were chosen on these same cases, so the gain will be smaller on new ones."
                )
            )
        said += self.cautions
        small = [name for name, rule in self.rule.rules if rule == self.rule.common]
        if small and self.rule.fit:
            kept = msg(
                "For {groups}, the cases give no threshold of {n:its|their} own that meets the goal, so the single one is kept."
            )
            said.append(kept.fill(groups=quoted(small), n=len(small)))
        if self.evaluation.is_checked:
            said.append(
                msg(
                    "Each group is weighted by its own share checked, so the groups need not add up to the whole."
                )
            )
        return said

    @property
    def cautions(self) -> list[Message]:
        return list(filter(None, [self.of_little_use, self._least_sure]))

    @lazy
    def all_called(self) -> list[str]:
        """Returns the groups whose thresholds call nearly everything, which the total may hide."""
        if calls_nearly_all(self.evaluation.counts):
            return []
        return [
            name
            for name, group in self.groups.items()
            if group.cut
            and calls_nearly_all(group.counts)
            and (seen := group.seen.counts)
            and seen.fp >= FEWEST_IN_A_GROUP
        ]

    @property
    def of_little_use(self) -> Message | None:
        if not self.all_called:
            return None
        return msg(
            "In {groups}, nearly every case is called “{name}”, so {n:that threshold is|those thresholds are} of little use.",
            groups=quoted(self.all_called),
            name=shorten(self.evaluation.positive_label, 20),
            n=len(self.all_called),
        )

    @lazy
    def _least_sure(self) -> Message | None:
        """A group whose few checks found no error would otherwise look safe at any threshold."""
        target = self.rule and self.rule.fit and self.rule.fit.goal.target
        if not (target and self.evaluation.is_weighted):
            return None
        side, ends = (1 if target.sign == "<=" else -1), {}
        for name, group in self.groups.items():
            found = outcome_of(target, group)
            end = found.estimate.high if side > 0 else found.estimate.low
            if found.status == "not_shown" and end is not None:
                ends[name] = end
        if not ends:
            return None
        worst = max(ends, key=lambda name: side * ends[name])
        said = msg(
            "Too few cases were seen to prove the goal for {groups}. For “{worst}” the true {metric} may be as poor as {value}."
        )
        return said.fill(
            groups=quoted(list(ends)),
            worst=worst,
            metric=in_a_sentence(METRICS[target.metric]),
            value=Figure(ends[worst], "answered"),
        )

    def table(self, tables: Tables) -> Table:
        assert self.rule
        words, rows = tables.words, []
        titles = msg("Threshold"), msg("Cases"), msg("Misses"), msg("False alarms")
        singles = msg("Misses, single threshold"), msg("False alarms, single threshold")
        for name, group in self.groups.items():
            assert group.view
            rule, own = self.rule.rule_of(name), group.counts
            single = self.single.narrowed(group.view.slice).counts
            assert own and single
            shown = msg("None yet") if rule is None else msg("As in the file")
            cut = Cell(
                words(Figure(_legible(rule, group), "exact") if isinstance(rule, Cut) else shown)
            )
            counts = group.case_count.total, own.fn, own.fp, single.fn, single.fp
            rows.append((Cell(name), cut, *map(count_cell, counts)))
        columns = Column(self.rule.column, "text"), *(Column(words(t)) for t in (*titles, *singles))
        return Table(columns, tuple(rows))

    def prepare(self) -> None:
        _ = self.out_of_bag, self.cautions, [each.counts for each in self.groups.values()]

    def columns(self) -> Iterator[str]:
        for rules in (self.project.rules, *self.project.in_force.values()):
            yield from (r.column for own in rules.values() for r in own if isinstance(r, ByGroup))

    def findings(self) -> Iterator[Finding]:
        if note := new_groups_note(self.evaluation):
            yield Finding("group_without_threshold", PROBLEM, note, Place("group_thresholds"))
        if note := self.of_little_use:
            yield Finding("nearly_all_positive", PROBLEM, note, Place("group_thresholds"))

    def points(self, page: ReportPage) -> Iterator[Point]:
        yield from (Point(said, is_headline=True) for said in self.sentences())

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.rule:
            yield Heading(page.words(msg("A threshold for each group")))
            yield page.stated(self)
            yield self.table(page.tables)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        if self.rule is None:
            return {}
        assert self.single.counts
        expected = self.out_of_bag
        gain = {
            "column": self.rule.column,
            "single": {"threshold": self.single.threshold, **self.single.counts._asdict()},
            "out_of_bag": expected
            and {"single": expected[0]._asdict(), "by_group": expected[1]._asdict()},
        }
        return {"thresholds": self.rule.thresholds, "threshold_by": gain}

    def methods(self) -> Iterator[Message]:
        if self.out_of_bag:
            yield msg(
                "The gain from a threshold for each group was estimated by choosing them on bootstrap resamples, and counting the errors on the cases left out."
            )


def _legible(cut: Cut, group: Evaluation) -> float:
    return group.curve.legible(cut.threshold) if cut.fit and group.curve else cut.threshold


def _threshold(
    search: Search, scores: Array, is_positive: Array, sizes: Array, fewest: float
) -> float | None:
    curve = Curve.of(scores, is_positive, sizes)
    if min(curve.positives, curve.negatives) >= fewest:
        with suppress(InputError):
            return search.best(curve).threshold
    return None
