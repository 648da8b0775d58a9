"""One model under one rule on each data set of the project, in the order in which they came."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from engine.data.slices import as_options
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.charts.scene import Forest, ForestRow
from engine.present.charts.trend import TREND
from engine.present.fields_of_work import field_of_work
from engine.present.filter_text import slice_text
from engine.present.json_parts import estimates_json, matrix_json
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell, short_name
from engine.project.evaluation import Evaluation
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
    return said.fill(
        metric=trend.metric.name, slope=Figure(abs(trend.slope), "index"), p=p_text(trend.p)
    )


class History(Study):
    id = "history"
    topic = METRICS_TOPIC

    @lazy
    def periods(self) -> tuple[Evaluation, ...]:
        """Returns each data set that has the model in view, under the filter that it was left with."""
        main, project = self.evaluation, self.project
        if main.is_what_if or main.view is None or main.predictions is None:
            return ()
        if main.dataset and main.dataset.is_pooled:
            return ()
        views, periods = {view.dataset: view for view in project.other_views}, []
        for dataset in project.datasets:
            self.progress.step()
            if dataset.is_pooled:
                continue
            if dataset is main.dataset:
                periods.append(main)
            elif main.model_name in dataset.cases.model_names:
                subject = project.measured(
                    structs.replace(views[dataset.name], model=main.model_name)
                )
                other = Evaluation(project, subject)
                if (
                    (other.cut, other.band) == (main.cut, main.band)
                    and other.predictions
                    and other.predictions.has_calls
                ):
                    periods.append(other)
        return tuple(periods) if len(periods) > 1 else ()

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

    def sentences(self) -> list[Message]:
        reasons = [reason for each in self.periods if (reason := each.why_inexact)]
        if not self.trends and reasons:
            return [msg("No trend was tested. {reason}", reason=reasons[0])]
        if not self.trends:
            return [
                msg("A trend needs three data sets, besides any that the threshold was chosen on.")
            ]
        names = any_of([in_a_sentence(each.metric) for each in self.trends])
        shown = [self._sentence(each) for each in self.trends if each.direction or each.is_uneven]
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
        """Returns the series for the chart: by default that of the first goal, or else recall."""
        metric_id = metric_id or next(iter(self._goal_metrics), "recall")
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
            Column(words(msg("Cases"))),
            *[Column(words(msg("Unanswered")))] * has_blanks,
            *(Column(words(short_name(self.evaluation, m)), "estimate") for m in metrics),
        ]
        if outcomes_of(self.evaluation):
            columns.append(Column(words(msg("Goals")), "text"))
        rows = []
        for period in self.periods:
            row = [Cell(words(_title(period))), count_cell(period.case_count.total)]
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
        is_side_by_side_already = len(self.periods) == 2 and self.results[Transfer].source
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
        return {"history": {"datasets": periods, "trends": trends}} if periods else {}

    def methods(self) -> Iterable[Message]:
        if self.trends:
            yield msg(
                "Trends were tested by the Cochran–Armitage test and its test of departure from a line, with Holm’s correction, over the data sets in the order added, without any that the threshold was chosen on."
            )

    @lazy
    def _tested(self) -> dict[str, Evaluation]:
        """Leaves out the data sets with cases that the threshold was chosen on, which flatter it."""
        fresh = (p for p in self.periods if not (p.was_fitted_here or cases_shared_with_fit(p)))
        return {period.view.dataset: period for period in fresh if period.view}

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


def _title(period: Evaluation) -> Text:
    assert period.view
    name, conditions = period.view.dataset, period.view.slice
    remarks = [slice_text(conditions)] if conditions else []
    if period.was_fitted_here:
        remarks.append(msg("threshold chosen here"))
    return msg("{column} ({part})", column=name, part=Listing(tuple(remarks))) if remarks else name
