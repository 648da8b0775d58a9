"""Each group’s results, and whether any does worse than the others."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from engine.data import dates
from engine.data.cases import Cases
from engine.data.limits import check_grouped_json
from engine.data.slices import BLANK, Field, OneOf, Slice, single_value, without_group
from engine.present.blocks import Block, Paragraph
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.scene import Forest, ForestRow, Scene
from engine.present.charts.trend import Series
from engine.present.fields_of_work import FIELDS, FieldOfWork, field_of_work
from engine.present.filter_text import field_name
from engine.present.json_parts import figures_json
from engine.present.sentences import lacks_rows
from engine.project.evaluation import Evaluation
from engine.project.marks import Marks
from engine.stats.comparing.significance import ALPHA
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import Metric, in_a_sentence
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.undecided import WORST_CASE
from engine.stats.thresholds.targets import COMPLEMENT
from engine.studies.compare.trends import AgainstTheRest, Shortfall, Trend, rate_of
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.groups import metrics as groups_metrics
from engine.studies.groups import sentences as says
from engine.studies.groups.figures import Group, group_of, on_cases, split
from engine.studies.groups.grouping import GroupBy
from engine.studies.groups.slices.study import WeakSlices
from engine.studies.groups.tables import GroupTables
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study
from engine.studies.thresholds.targets import worst_status
from engine.system.lazy import lazy
from engine.text import Message, Text, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import any_of, quoted, shorten

SMALL_GROUP = 30
SMALL_CLASS = 10


class Groups(Study):
    """They are taken within the filters, but over all the groups even while the view is narrowed to one."""

    id = "groups"
    topic = WeakSlices.topic
    Settings = GroupBy

    @property
    def field(self) -> Field | None:
        return self.project.settings(GroupBy).field

    @property
    def title(self) -> Text:
        assert self.field
        return field_name(self.field)

    @property
    def kind(self) -> Text:
        assert self.field
        return says.kind_of(self.field)

    @lazy
    def problem(self) -> Message | None:
        """Returns why the chosen field makes no groups of the data set in view."""
        if self.field is None or self.evaluation.dataset is None:
            return None
        try:
            self.evaluation.dataset.reader(self.field, self.progress).levels()
        except InputError as error:
            return error.message
        return None

    @lazy
    def metrics(self) -> tuple[Metric, ...]:
        return groups_metrics.measured(self.evaluation)

    @lazy
    def groups(self) -> tuple[Group, ...]:
        """They stand in the order of their values."""
        dataset, project = self.evaluation.dataset, self.project
        if not (dataset and self.field) or lacks_rows(self.evaluation) or self.problem:
            return ()
        # Marking a case changes none of them.
        settings = project.with_settings(Marks()).study_settings
        stakes = project.data_classes, project.error_costs, project.intervals, settings
        key = dataset.table, dataset.record, self.evaluation.subject, stakes
        latest = dataset.cases.memo.get(("groups",), list[tuple[object, tuple[Group, ...]]])
        for known, groups in latest[:]:
            if known == key:
                return groups
        titles = dataset.reader(self.field, self.progress).titles()
        groups = tuple(self._group(name, titles.get(name, name)) for name in self._cases)
        latest[:] = [(key, groups)]
        return groups

    def _group(self, name: str, title: str) -> Group:
        self.progress.step()
        return group_of(name, title, self.evaluation_of(name), self.metrics)

    @lazy
    def only_class(self) -> int | None:
        """Returns the class that the column divides, where the other has no value in it: kinds of defect."""
        positive = self.evaluation.positive
        if positive is None or len(self.groups) < 2:
            return None
        for actual in (positive, 1 - positive):
            holders = [group for group in self.groups if group.cases[1 - actual]]
            is_blank = all(group.name == BLANK or not group.cases[actual] for group in holders)
            if len(holders) <= 1 and is_blank and any(g.cases[actual] for g in self.groups):
                return actual
        return None

    @lazy
    def shown(self) -> tuple[Group, ...]:
        only = self.only_class
        return tuple(group for group in self.groups if only is None or group.cases[only])

    @lazy
    def tested_on(self) -> tuple[Metric, ...]:
        chosen = self.project.settings(GroupBy).metric
        return self._comparison.tested_on(next((m for m in self.metrics if m.id == chosen), None))

    @lazy
    def shortfalls(self) -> dict[str, Shortfall]:
        if not self.shown or self._untested:
            return {}
        return self._comparison.shortfalls(self.tested_on)

    @lazy
    def trend(self) -> Trend | None:
        """Gives the clearest trend over dates, where a straight line fits."""
        dated = [group.name for group in self.shown if group.name != BLANK]
        places = dates.places_in_time(dated)
        if places is None or self._untested:
            return None
        trends = (each for each in self._comparison.trends(dated, places) if each.direction)
        return min(trends, key=lambda each: each.p, default=None)

    @lazy
    def months(self) -> tuple[Group, ...]:
        """Returns the groups in the order of time, if they are months."""
        dated = tuple(group for group in self.shown if group.name != BLANK)
        places = [dates.parse_month(group.name) for group in dated]
        return dated if all(a < b for a, b in pairwise(places)) and dated[1:] else ()

    @lazy
    def pooled(self) -> Evaluation:
        return self.evaluation.narrowed(self._others)

    @property
    def narrowed_to(self) -> list[str]:
        """Returns the group that the view is filtered to, if any."""
        assert self.evaluation.view
        own = (each for each in self.evaluation.view.slice if each not in self._others)
        return [name for each in own if (name := single_value(each))]

    def evaluation_of(self, group: str) -> Evaluation:
        return on_cases(self.evaluation, self._cases[group])

    def name_of(self, group: Group) -> Text:
        if self.field and self.field.part == "weekday":
            return dates.WEEKDAY_NAMES.get(group.name, msg("(blank)"))
        return msg("(blank)") if group.name == BLANK else group.title

    def size_of(self, group: Group) -> int:
        return group.total if self.only_class is None else int(group.cases[self.only_class])

    def is_small(self, group: Group) -> bool:
        if self.only_class is not None:
            return (self.size_of(group) or group.total) < SMALL_CLASS
        return group.total < SMALL_GROUP or bool(group.counts and group.cases.min() < SMALL_CLASS)

    def worse(self, group: Group, field: FieldOfWork = FIELDS["ml"]) -> Shortfall | None:
        """Returns how it does significantly worse, as a rate of errors for a field that leads with those."""
        test = self.shortfalls.get(group.name)
        if test is None or test.p >= ALPHA:
            return None
        return test.as_errors() if _reads_as_errors(test.metric, field, self.tested_on) else test

    def worst_in(self, metric: Metric) -> tuple[Group, Shortfall] | None:
        """Returns the group that is most clearly worse in this metric, among cases that all got a call."""
        if not self.shortfalls or self._comparison.counts_uncalled:
            return None
        tests = self._comparison.shortfalls((metric,))
        found = [
            (g, tests[g.name]) for g in self.shown if g.name in tests and tests[g.name].p < ALPHA
        ]
        return min(found, key=lambda each: each[1].p, default=None)

    def offered(self, field: FieldOfWork) -> list[Metric]:
        only, positive = self.only_class, self.evaluation.positive
        rate = None if only is None or positive is None else rate_of(only, positive)
        return groups_metrics.offered(self.evaluation, self.metrics, field, rate)

    def metric(self, field: FieldOfWork) -> Metric:
        """Returns the user's choice, or else the one that the verdict is about."""
        wanted = self.project.settings(GroupBy).metric
        offered, tests = self.offered(field), [test for _, test in self._worst_first(field)]
        trend = self.trend if self.trend is self._leading else None
        named = [each.metric.id for each in (trend, *tests) if each]
        if named and self._counts_uncalled:
            named = [WORST_CASE[name].id for name in named if name in WORST_CASE] + named
        chosen = next((metric for metric in offered if metric.id == wanted), None)
        return chosen or groups_metrics.first(self.evaluation, offered, named)

    def ranked(self, metric: Metric) -> list[Group]:
        """Puts the weakest first."""

        def strength(group: Group) -> tuple[float, int]:
            value = group.estimates[metric.id].value
            sign = 1 if metric.better == "higher" else -1
            return math.inf if value is None else sign * value, -group.total

        return sorted(self.shown, key=strength)

    def verdict(self, field: FieldOfWork = FIELDS["ml"]) -> Message:
        if self._leading:
            return self._told(self._leading, field)
        if len(self.shown) == 1:
            return msg("There is only one group, so there is nothing to compare.")
        if self._untested or not self.shortfalls:
            return msg("The groups are listed weakest first, and were not tested.")
        tested = any_of([in_a_sentence(m) for m in self._tested_in(field)])
        if named := self.target_sentence():
            return named.fill(rest=msg("No group is clearly worse than the others."))
        if missing := sum(worst_status(group.outcomes) == "missed" for group in self.shown):
            return msg(
                "No group is clearly worse in {metrics}, but {n} of {all} {n:does|do} not meet the goal.",
                metrics=tested,
                n=missing,
                all=len(self.shown),
            )
        counts, is_chosen = self.pooled.seen.counts, len(self.tested_on) == 1
        if counts and field.has_truth and not is_chosen and counts.fn < SMALL_CLASS <= counts.tp:
            return msg(
                "No group is clearly worse in {metrics}, but {n} {n:miss is|misses are} too few to compare.",
                metrics=tested,
                n=int(counts.fn),
            )
        return msg("No group is clearly worse than the others in {metrics}.", metrics=tested)

    def second_verdict(self, field: FieldOfWork) -> Message | None:
        """Where a trend and a shortfall are in different rates, tells the one that does not lead."""
        trend, worst = self.trend, self._shortfall
        if trend is None or worst is None or trend.metric is worst.metric:
            return None
        return self._told(worst if trend is self._leading else trend, field)

    def is_about(self, rate: Metric) -> bool:
        """Whether the verdict tells of a trend or a shortfall in this rate."""
        return self._leading is not None and self._leading.metric is rate

    def target_sentence(self) -> Message | None:
        """Speaks of the first target that some groups miss and others do not."""
        for outcomes in zip(*(group.outcomes for group in self.shown), strict=True):
            if 0 < sum(each.status == "missed" for each in outcomes) < len(outcomes):
                return says.target_text(self.kind, list(map(self.name_of, self.shown)), outcomes)
        return None

    def about_the_goal(self, field: FieldOfWork) -> Message | None:
        """Returns what the verdict has not said of it."""
        goal = self.target_sentence()
        rest = (
            goal.values["rest"] if goal and goal.template == self.verdict(field).template else None
        )
        return rest if isinstance(rest, Message) else goal

    def notes(self) -> Iterator[Message]:
        if self.only_class is not None:
            yield msg(
                "Only “{name}” cases are divided by this column, so only they are counted.",
                name=shorten(self.evaluation.matrix.labels[self.only_class], 30),
            )
        if self._untested:
            yield self._untested
        elif self.shortfalls and self._counts_uncalled:
            yield says.UNCALLED
        if self.evaluation.is_weighted:
            yield msg("Cases are those that were seen. Every other figure is an estimate.")
            groups = self.groups
            if blind := [g.title for g in groups if not any(w for _, w in g.fractions.values())]:
                said = msg(
                    "In {groups}, one of the calls was never checked, so there are no figures."
                )
                yield said.fill(groups=quoted(blind))
            if not self._untested and dates.places_in_time(
                [g.name for g in self.shown if g.name != BLANK]
            ):
                yield msg("No trend is tested among weighted cases.")
        if narrowed := self.narrowed_to:
            yield msg(
                "All the groups are listed, though the other pages show only {groups}.",
                groups=quoted(narrowed),
            )
        if self.field and self.field.order:
            yield says.ORDERS[self.field.order]

    def forest(self, metric: Metric, words: Wording) -> Forest:
        """Dates, hours and ranges keep their order."""
        assert self.field
        in_order = [group for group in self.shown if group.name != BLANK]
        places = dates.places_in_time([group.name for group in in_order])
        is_series = in_order and (places or self.field.part or self.field.cuts)
        rows = tuple(
            ForestRow(
                words(self.name_of(g)),
                g.estimates[metric.id],
                self.is_small(g),
                bool(self.worse(g)),
            )
            for g in (in_order if is_series else self.ranked(metric))
        )
        overall = self._overall.get(metric.id)
        if is_series:
            return Series(self.title, metric, rows, overall, places or tuple(range(len(rows))))
        return Forest(self.title, metric, rows, overall)

    def prepare(self) -> None:
        if self.groups:
            _ = self.shortfalls, self.trend, self._overall

    def columns(self) -> Iterable[str]:
        return [self.field.column] if self.field else []

    def findings(self) -> Iterator[Finding]:
        """Leaves out those that a weak slice has already pointed to."""
        if self.trend and self.trend.direction == "falling":
            text = says.trend_text(self.trend, FIELDS["ml"])
            yield Finding("falling_trend", CAUTION, text, Place("groups"))
        told = {each for found in self.results[WeakSlices].slices for each in found.conditions}
        for group, test in self._worst_first(FIELDS["ml"])[:2]:
            if self.field and OneOf(self.field, (group.name,)) in told:
                continue
            text = self._worse_text(says.FINDING, group, test)
            yield Finding("group_does_worse", CAUTION, text, Place("groups", group.name))

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.groups:
            yield Point(self.verdict(page.field), is_headline=self.trend is not None)
            more = self.second_verdict(page.field), self.about_the_goal(page.field)
            yield from map(Point, filter(None, more))

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not self.groups:
            return
        field, metric = page.field, self.metric(page.field)
        tables = GroupTables(self, page.tables, field, metric)
        caption = page.words(msg("Results by {column}, weakest first", column=self.title))
        yield page.stated(self)
        yield replace(tables.metrics(groups_metrics.leading(self.offered(field))), caption=caption)
        yield from (Paragraph(page.words(note), "note") for note in self.notes())
        yield tables.counts()
        forest = self.forest(metric, page.words)
        height = 2.4 if isinstance(forest, Series) else 1.3 + 0.22 * min(len(forest.rows), 12)
        title = msg("{metric} by {column}", metric=metric.name, column=self.kind)
        chart = replace(CHARTS["groups"], title=title)
        yield page.picture(chart, (6.4, height), replace(page.scene, forest=forest))

    def json(self, words: Wording) -> Json:
        def of_group(group: Group) -> Json:
            test = self.shortfalls.get(group.name)
            found = figures_json(self.evaluation_of(group.name), words)
            found |= {"small": self.is_small(group), "does_worse": bool(self.worse(group))}
            targets = [outcome.json() for outcome in group.outcomes]
            return found | {"p": test and test.p} | ({"targets": targets} if targets else {})

        if not self.groups:
            return {}
        check_grouped_json(len(self.groups), len(self.evaluation.classes.items))
        data: Json = {"groups": {group.name: partial(of_group, group) for group in self.groups}}
        if found := self.trend:
            data["trend"] = {"metric": found.metric.id, "slope": found.slope, "p": found.p}
        return data

    def methods(self) -> Iterator[Message]:
        if self.shortfalls and self.evaluation.is_weighted:
            yield msg(
                "Each group was compared with all the others by a two-sided test that inverts Newcombe’s interval for the weighted shares, with Holm’s correction."
            )
        elif self.shortfalls and self.evaluation.positive is None:
            yield msg(
                "Each group’s errors were compared with those expected from its actual classes by one-sided binomial tests, with Holm’s correction."
            )
        elif self.shortfalls and ROC_AUC in self.tested_on:
            yield msg(
                "Each group’s ROC AUC was compared with the mean of the others by a one-sided unpaired DeLong test, with Holm’s correction."
            )
        elif self.shortfalls:
            yield msg(
                "Within each actual class, each group was compared with all the others by one-sided Fisher tests, with Holm’s correction."
            )
        if self.trend:
            yield msg("The trend over time was tested by the Cochran–Armitage test.")

    def add_to(self, scene: Scene) -> Scene:
        if not self.groups:
            return scene
        metric = self.metric(field_of_work(scene.words))
        return replace(scene, forest=self.forest(metric, scene.words))

    @lazy
    def _comparison(self) -> AgainstTheRest:
        # A case with no kind is of no kind: it may only be one that nobody looked at.
        names = (g.name for g in self.shown if self.only_class is None or g.name != BLANK)
        return AgainstTheRest({n: self.evaluation_of(n) for n in names}, self.evaluation.positive)

    @lazy
    def _shortfall(self) -> Shortfall | None:
        """Returns the clearest one that is significant."""
        worse = (test for test in self.shortfalls.values() if test.p < ALPHA)
        return min(worse, key=lambda test: test.p, default=None)

    @property
    def _leading(self) -> Trend | Shortfall | None:
        """A drift in one rate must not hide a clearer fall in the other."""
        trend, worst = self.trend, self._shortfall
        if trend is None or worst is None:
            return trend or worst
        if len(self.tested_on) == 1 and self.evaluation.positive is not None:
            return worst  # It is in the metric that the user chose.
        is_clearer = trend.direction == "falling" and trend.p <= worst.p
        return trend if is_clearer or trend.metric is worst.metric else worst

    def _told(self, found: Trend | Shortfall, field: FieldOfWork) -> Message:
        if isinstance(found, Trend):
            return says.trend_text(found, field)
        worse = self._worst_first(field)
        template = says.SEVERAL_WORSE.fill(n=len(worse)) if worse[1:] else says.ONE_WORSE
        return self._worse_text(template, *worse[0])

    @property
    def _counts_uncalled(self) -> bool:
        return ROC_AUC not in self.tested_on and self._comparison.counts_uncalled

    def _tested_in(self, field: FieldOfWork) -> list[Metric]:
        only, positive = self.only_class, self.evaluation.positive
        tested = self.tested_on
        if only is not None and positive is not None and len(tested) > 1:
            tested = (rate_of(only, positive),)
        as_errors = (m for m in tested if _reads_as_errors(m, field, self.tested_on))
        swapped = {m.id: MATRIX_METRICS[COMPLEMENT[m.id]] for m in as_errors}
        return [swapped.get(metric.id, metric) for metric in tested]

    def _worse_text(self, template: Message, group: Group, test: Shortfall) -> Message:
        assert self.field
        by_class = self.evaluation.positive is None
        said = says.worse_text(template, self.field, self.name_of(group), test, by_class)
        return says.with_uncalled(said, group) if self._counts_uncalled else said

    @property
    def _untested(self) -> Message | None:
        dataset = self.evaluation.dataset
        assert dataset and self.field
        roles = dataset.record.roles if dataset.record else {}
        outputs = *dataset.cases.model_names, *roles.get("score", ()), *roles.get("predicted", ())
        return says.OWN_OUTPUT if self.field.column in outputs else self.evaluation.why_untested

    @property
    def _others(self) -> Slice:
        assert self.evaluation.view and self.field
        return without_group(self.evaluation.view.slice, self.field)

    @lazy
    def _cases(self) -> dict[str, Cases]:
        assert self.evaluation.dataset and self.field
        return split(self.evaluation.dataset, self.field, self._others, self.progress)

    @lazy
    def _overall(self) -> dict[str, float | None]:
        pooled = self.pooled
        return {m.id: pooled.estimate(m).value for m in self.metrics if m in pooled.metrics}

    def _worst_first(self, field: FieldOfWork) -> list[tuple[Group, Shortfall]]:
        worse = [(group, test) for group in self.shown if (test := self.worse(group, field))]
        return sorted(worse, key=lambda entry: entry[1].p)


def _reads_as_errors(metric: Metric, field: FieldOfWork, tested: tuple[Metric, ...]) -> bool:
    """A field that leads with error rates hears of those, unless the user chose the metric."""
    return len(tested) > 1 and COMPLEMENT[metric.id] in field.two_class
