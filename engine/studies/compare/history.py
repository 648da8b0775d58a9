"""One model on each data set of the project, in the order in which they came."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from engine.data.slices import as_options
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.charts.scene import Forest, ForestRow
from engine.present.charts.trend import TREND
from engine.present.fields_of_work import field_of_work
from engine.present.filter_text import slice_text
from engine.present.json_parts import estimates_json, matrix_json
from engine.present.rule_text import threshold_then
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell, short_name
from engine.project.evaluation import Evaluation
from engine.project.rule import AsGiven, calls_alike
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import MatrixMetric, Metric, in_a_sentence
from engine.stats.metrics.undecided import WORST_CASE, with_worst_cases
from engine.stats.thresholds.targets import COMPLEMENT, STATUS_NAMES
from engine.studies.compare.trends import AgainstTheRest, Trend
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.groups.sentences import with_uncalled
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.studies.thresholds.overlap import cases_shared_with_fit
from engine.studies.thresholds.targets import outcomes_of, worst_status
from engine.studies.thresholds.transfer import Transfer
from engine.system.lazy import lazy
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import any_of


def trend_sentence(trend: Trend) -> Message:
    if trend.is_uneven:
        return msg(
            "{metric} differs between the data sets, but not steadily (corrected p {p}). It is lowest in “{name}”, at {value}.",
            metric=trend.metric.name,
            p=p_text(trend.uneven_p),
            name=trend.lowest[0],
            value=Figure(trend.lowest[1]),
        )
    said = (
        msg("{metric} is rising, by about {slope} from one data set to the next (corrected p {p}).")
        if trend.slope > 0
        else msg(
            "{metric} is falling, by about {slope} from one data set to the next (corrected p {p})."
        )
    )
    slope: Text = Figure(abs(trend.slope), "index")
    if trend.metric.scale == "share":
        slope = msg("{points} points", points=Figure(round(100 * abs(trend.slope), 1), "exact"))
    return said.fill(metric=trend.metric.name, slope=slope, p=p_text(trend.p))


@dataclass(frozen=True)
class HistoryView:
    at_todays_threshold: bool = False


class History(Study):
    id = "history"
    topic = METRICS_TOPIC
    Settings = HistoryView

    @property
    def is_what_if(self) -> bool:
        return self.project.settings(HistoryView).at_todays_threshold and self.has_changed

    @lazy
    def periods(self) -> tuple[Evaluation, ...]:
        """Returns each data set that has the model in view, under the filter that it was left with."""
        return self._at_today if self.is_what_if else self._as_in_force

    @lazy
    def has_changed(self) -> bool:
        """Whether any data set had another threshold than today's."""
        pairs = zip(self._at_today, self._as_in_force, strict=True)
        return any(today is not then for today, then in pairs)

    @lazy
    def _at_today(self) -> tuple[Evaluation, ...]:
        main, project = self.evaluation, self.project
        if main.is_what_if or main.view is None or main.dataset is None or main.dataset.is_pooled:
            return ()
        views, periods = {view.dataset: view for view in project.other_views}, []
        for dataset in (each for each in project.datasets if not each.is_pooled):
            self.progress.step()
            if dataset is main.dataset:
                periods.append(main)
            elif main.model_name in dataset.cases.model_names:
                view = structs.replace(views[dataset.name], model=main.model_name)
                other = Evaluation(project, project.measured(view))
                has_rule = project.rule_of(view) == project.rule_of(main.view) or not (
                    main.rule or other.rule
                )
                if has_rule and _can_be_called(other):
                    periods.append(other)
        return tuple(periods) if len(periods) > 1 else ()

    @lazy
    def _as_in_force(self) -> tuple[Evaluation, ...]:
        def then(today: Evaluation) -> Evaluation:
            assert today.view and today.predictions
            subject = self.project.as_in_force(today.view.dataset).measured(today.view)
            found = Evaluation(self.project, subject)
            is_same = calls_alike(subject.rule, today.predictions.rule)
            return today if is_same or not _can_be_called(found) else found

        return tuple(map(then, self._at_today))

    @property
    def metrics(self) -> list[MatrixMetric]:
        if self.evaluation.positive is None:
            return [MATRIX_METRICS[name] for name in ("accuracy", "macro_f1", "mcc")]
        return [
            MATRIX_METRICS[name] for name in ("prevalence", "recall", "specificity", "precision")
        ]

    @lazy
    def trends(self) -> tuple[Trend, ...]:
        if any(each.why_inexact for each in self._tested.values()):
            return ()
        return self._comparison.trends(list(self._tested), range(len(self._tested)))

    @lazy
    def setback(self) -> Trend | None:
        """Returns the clearest fall, or dip in the data set in view."""
        view = self.evaluation.view
        found = (
            each
            for each in self.trends
            if each.direction == "falling"
            or (each.is_uneven and view and each.lowest[0] == view.dataset)
        )
        return min(found, key=lambda each: min(each.p, each.uneven_p), default=None)

    def sentences(self) -> list[Message]:
        if self.is_what_if:
            return [
                msg("What-if: every data set is judged at today’s threshold."),
                *self._of_trends(),
            ]
        kept = msg(
            "Each data set has the threshold that was in force, and only those with the latest are tested for a trend."
        )
        return [*self._of_trends(), *[kept] * self.has_changed]

    def _of_trends(self) -> list[Message]:
        reasons = [reason for each in self.periods if (reason := each.why_inexact)]
        if not self.trends and reasons:
            return [msg("No trend was tested. {reason}", reason=reasons[0])]
        if not self.trends:
            return [
                msg("A trend needs three data sets, besides any that the threshold was chosen on.")
            ]
        names = any_of([in_a_sentence(each.metric) for each in self.trends])
        in_order = sorted(self.trends, key=lambda each: each is not self.setback)
        shown = [self._sentence(each) for each in in_order if each.direction or each.is_uneven]
        return shown or [msg("There is no clear trend in {metrics}.", metrics=names)]

    @property
    def answer(self) -> Message:
        return self.sentences()[0]

    def metrics_in(self, words: Wording) -> list[MatrixMetric]:
        """Inspection counts what goes wrong, and a goal is told in its own terms."""
        swapped = ("recall", "specificity") if field_of_work(words).counts_errors else ()
        usual = [MATRIX_METRICS[COMPLEMENT[m.id]] if m.id in swapped else m for m in self.metrics]
        goals = [m for m in map(MATRIX_METRICS.get, self._goal_metrics) if m and m not in usual]
        mirrored = {COMPLEMENT.get(metric.id) for metric in goals}
        return [*(metric for metric in usual if metric.id not in mirrored), *goals]

    @property
    def _goal_metrics(self) -> list[str]:
        return [
            each.target.metric
            for each in outcomes_of(self.evaluation)
            if not each.estimate.undefined
        ]

    def trend(self, words: Wording, metric_id: str = "") -> Forest:
        """Returns the series for the chart: by default that of the first goal, a setback, or recall."""
        usual = self.setback.metric.id if self.setback else "recall"
        metric_id = metric_id or next(iter(self._goal_metrics), usual)
        metrics, wanted = self.metrics_in(words), (metric_id, COMPLEMENT.get(metric_id))
        metric = next((each for each in metrics if each.id in wanted), metrics[0])
        rows = (
            ForestRow(each.view.dataset, each.estimate(metric), False, False)
            for each in self.periods
            if each.view
        )
        return Forest(msg("Data set"), metric, tuple(rows), None)

    def table(self, tables: Tables) -> Table:
        """Returns one row for each period."""
        words, metrics = tables.words, self._with_undecided(self.metrics_in(tables.words))
        has_blanks = any(any(each.case_count.unanswered) for each in self.periods)
        columns = [
            Column(words(msg("Data set")), "text"),
            *[Column(words(msg("Threshold")), "text")] * self.has_changed,
            Column(words(msg("Cases"))),
            *[Column(words(msg("Unanswered")))] * has_blanks,
            *(Column(words(short_name(self.evaluation, m)), "estimate") for m in metrics),
        ]
        if outcomes_of(self.evaluation):
            columns.append(Column(words(msg("Goals")), "text"))
        rows = []
        for period in self.periods:
            rule = (
                threshold_then(period.rule, self.evaluation.rule, period.threshold_shown)
                if period.rule
                else msg("As in the file")
            )
            row = [Cell(words(_title(period))), *[Cell(words(rule))] * self.has_changed]
            row.append(count_cell(period.case_count.total))
            row += [count_cell(sum(period.case_count.unanswered))] * has_blanks
            row += [tables.estimate_cell(period.estimate(metric)) for metric in metrics]
            if status := worst_status(outcomes_of(period)):
                row.append(Cell(words(STATUS_NAMES[status])))
            rows.append(tuple(row))
        return Table(tuple(columns), tuple(rows))

    def prepare(self) -> None:
        for period in self.periods:
            _ = period.matrix, outcomes_of(period)
        _ = self.trends

    def findings(self) -> Iterator[Finding]:
        for each in self.trends:
            if each.is_uneven:
                yield Finding("uneven_history", CAUTION, self._sentence(each), Place("other_cases"))
            elif each.direction == "falling":
                yield Finding("falling_trend", CAUTION, self._sentence(each), Place("other_cases"))

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.trends:
            yield from (Point(said, is_headline=True) for said in self.sentences())

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        is_side_by_side_already = (
            len(self.periods) == 2 and self.results[Transfer].source and not self.has_changed
        )
        if self.periods and not is_side_by_side_already:
            yield Heading(page.words(msg("History")))
            yield page.paragraph(*self.sentences())
            yield self.table(page.tables)
            yield page.picture(
                TREND, (6.4, 2.2), replace(page.scene, forest=self.trend(page.words))
            )

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        def of_period(period: Evaluation) -> Json:
            assert period.view
            return matrix_json(period) | {
                "dataset": period.view.dataset,
                "where": as_options(period.view.slice),
                "threshold": period.confident.threshold if period.confident else period.threshold,
                **({"thresholds": period.by_group.thresholds} if period.by_group else {}),
                "chosen_here": period.was_fitted_here,
                "metrics": estimates_json(
                    map(period.estimate, self._with_undecided(self.metrics)), words
                ),
                "targets": [outcome.json() for outcome in outcomes_of(period)],
            }

        trends = {
            t.metric.id: {
                "slope": t.slope,
                "p": t.p,
                "direction": t.direction,
                "uneven": t.is_uneven,
            }
            for t in self.trends
        }
        periods = list(map(of_period, self.periods))
        found = {"datasets": periods, "trends": trends, "what_if": self.is_what_if}
        return {"history": found} if periods else {}

    def methods(self) -> Iterable[Message]:
        if self.trends:
            yield msg(
                "Trends were tested by the Cochran–Armitage test and its test of departure from a line, with Holm’s correction, over the data sets in the order added, without any that the threshold was chosen on."
            )

    @lazy
    def _tested(self) -> dict[str, Evaluation]:
        """Leaves out the data sets with cases that the threshold was chosen on, which flatter it."""
        fresh = (p for p in self.periods if not (p.was_fitted_here or cases_shared_with_fit(p)))
        return {
            p.view.dataset: p for p in fresh if p.view and _is_called_alike(p, self.periods[-1])
        }

    @lazy
    def _comparison(self) -> AgainstTheRest:
        return AgainstTheRest(self._tested, self.evaluation.positive)

    def _sentence(self, trend: Trend) -> Message:
        said = trend_sentence(trend)
        return with_uncalled(said) if self._comparison.counts_uncalled else said

    def _with_undecided(self, metrics: list[MatrixMetric]) -> Sequence[Metric]:
        if not any(each.has_undecided for each in self.periods):
            return metrics
        return with_worst_cases(metrics, WORST_CASE)


def _can_be_called(period: Evaluation) -> bool:
    """A month may lack the scores, or the column of groups, that a rule needs."""
    try:
        return bool(period.predictions and period.predictions.has_calls and period.matrix)
    except InputError:
        return False


def _is_called_alike(first: Evaluation, second: Evaluation) -> bool:
    return calls_alike(first.rule or AsGiven(), second.rule or AsGiven())


def _title(period: Evaluation) -> Text:
    assert period.view
    name, conditions = period.view.dataset, period.view.slice
    remarks = [slice_text(conditions)] if conditions else []
    if period.was_fitted_here:
        remarks.append(msg("threshold chosen here"))
    return msg("{column} ({part})", column=name, part=Listing(tuple(remarks))) if remarks else name
