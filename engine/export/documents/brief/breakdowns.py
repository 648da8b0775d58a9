"""What the brief says of months and of groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.data.record import LABEL_COLUMN
from engine.data.slices import Field
from engine.export.documents.brief.goals import (
    failing_class,
    misses_a_goal,
    where_missed,
    worst_first,
)
from engine.export.documents.brief.offers import Answer, Offer
from engine.export.documents.brief.panels import bars_panel
from engine.present.charts.bars import MOST_BARS
from engine.present.charts.scene import ForestRow
from engine.stats.metrics.records import in_a_sentence
from engine.studies.compare.history import History
from engine.studies.compare.trends import rate_of
from engine.studies.groups.study import Groups
from engine.studies.study import ReportPage
from engine.studies.thresholds.targets import outcomes_of, worst_status
from engine.text import Message, msg
from engine.text.messages import all_of, shorten

_EARLIER_NAMED = 3


def of_months(page: ReportPage) -> Answer | None:
    history, view = page.results[History], page.results.evaluation.view
    if not (history.periods and view):
        return None
    outcomes = worst_first(page)
    forest = history.trend(page.words, outcomes[0].target.metric if outcomes else "")
    place = [row.name for row in forest.rows].index(view.dataset)
    now, earlier = forest.rows[place], forest.rows[max(place - _EARLIER_NAMED, 0) : place]
    missed = (misses_a_goal(outcomes_of(period), forest.metric) for period in history.periods)
    rows = [replace(row, does_worse=each) for row, each in zip(forest.rows, missed, strict=True)]
    rows = rows[: max(place + 1, MOST_BARS)][-MOST_BARS:]
    title = msg("{metric} in each data set", metric=forest.metric.name)
    panel = bars_panel(page, "history", title, replace(forest, rows=tuple(rows)))
    has_trend = bool(history.setback) or any(each.direction for each in history.trends)
    trend = (Offer("trend", history.answer, has_trend and not outcomes),) if history.trends else ()
    limits = tuple(history.sentences()[:1]) if history.is_what_if else ()
    if not earlier:
        return Answer(None, trend, (panel,), limits=limits)
    said = _against_earlier(now, earlier)
    if outcomes:  # The headline has this month's figure.
        said = msg("Earlier, the {metric} was {before}.", **said.values).fill(
            metric=in_a_sentence(forest.metric)
        )
    if history.has_changed and not history.is_what_if:
        limits = (msg("Each data set is judged at the threshold that it had at the time."),)
    return Answer(said, (Offer("history", said), *trend), (panel,), limits=limits)


def _against_earlier(now: ForestRow, earlier: Sequence[ForestRow]) -> Message:
    return msg("{metric} is {now}, against {before}.").fill(
        metric=now.estimate.metric.name,
        now=_in_month(now),
        before=all_of(list(map(_in_month, earlier))),
    )


def _in_month(row: ForestRow) -> Message:
    return msg("{value} in “{name}”", value=row.estimate.figure, name=shorten(row.name, 20))


def of_groups(page: ReportPage) -> Answer | None:
    groups, field, outcomes = page.results[Groups], page.field, worst_first(page)
    if not groups.groups:
        return None
    is_about_goal = outcomes and (
        outcomes[0].status == "missed"
        or groups.target_sentence()
        or not any(map(groups.worse, groups.shown))
    )
    wanted = outcomes[0].target.metric if is_about_goal else None
    metric = next((m for m in groups.offered(field) if m.id == wanted), groups.metric(field))
    forest, missing = groups.forest(metric, page.words), set()
    for group in groups.shown:
        is_worse = (test := groups.worse(group, field)) is not None and test.metric is metric
        if is_worse or misses_a_goal(group.outcomes, metric):
            missing.add(page.words(groups.name_of(group)))
    rows = [replace(row, does_worse=row.name in missing) for row in forest.rows]
    column = msg("label") if groups.field == Field(LABEL_COLUMN) else groups.kind
    title = msg("{metric} by {column}", metric=metric.name, column=column)
    if len(rows) > MOST_BARS:
        weakest = {page.words(groups.name_of(group)) for group in groups.ranked(metric)[:MOST_BARS]}
        title = msg("{title}: the weakest {n} of {all}", title=title, n=MOST_BARS, all=len(rows))
        rows = [row for row in rows if row.name in weakest]
    goal, is_placed = groups.target_sentence(), where_missed(page) is not None
    points = [Offer("groups-goal", goal, not is_placed)] if goal else []
    if not groups.shortfalls and len(groups.shown) > 1:
        last = groups.ranked(metric)[0]
        said = msg("“{group}” has the weakest {metric}, at {value}.", group=groups.name_of(last))
        points.append(
            Offer(
                "groups",
                said.fill(metric=in_a_sentence(metric), value=last.estimates[metric.id].figure),
            )
        )
    elif goal is None or groups.verdict(field).template != goal.template:
        points += _of_verdict(page, is_usual=not (goal or is_placed))
    panels = (bars_panel(page, "groups", title, replace(forest, rows=tuple(rows))),) if rows else ()
    return _by_month(page, Answer(None, tuple(points), panels), forest.rows)


def _of_verdict(page: ReportPage, is_usual: bool) -> Iterator[Offer]:
    """A group that is worse in the other kind of error must not be taken for why a goal is not met."""
    groups, failing = page.results[Groups], failing_class(page)
    said, positive = groups.verdict(page.field), page.results.evaluation.positive
    if (
        failing is not None
        and positive is not None
        and groups.is_about(rate_of(1 - failing, positive))
    ):
        said = msg("Apart from the goal: {verdict}", verdict=said)
        if all(worst_status(group.outcomes) == "missed" for group in groups.shown):
            yield Offer(
                "groups-all",
                msg("None of the {n} groups meets the goal.", n=len(groups.shown)),
                is_usual,
            )
    yield Offer("groups", said, is_usual)
    if second := groups.second_verdict(page.field):
        yield Offer("groups-second", second, is_usual and failing is None)


def _by_month(page: ReportPage, answer: Answer, rows: Sequence[ForestRow]) -> Answer:
    """Pooled figures would pass for today’s, so the latest month leads."""
    groups = page.results[Groups]
    if not (months := groups.months) or groups.narrowed_to:
        return answer
    pooled = msg(
        "Unless a month is named, the figures cover all {n} months, from “{first}” to “{last}”."
    )
    pooled = pooled.fill(n=len(months), first=months[0].title, last=months[-1].title)
    *earlier, now = rows[-_EARLIER_NAMED - 1 :]
    if any(row.estimate.value is None for row in (*earlier, now)) or groups.is_small(months[-1]):
        return replace(answer, limits=(pooled,))
    said, points = _against_earlier(now, earlier), list(answer.points)
    worse = [(each, test.metric) for each in months if (test := groups.worse(each, page.field))]
    is_gradual = groups.trend is not None and groups.trend.metric is now.estimate.metric
    if worse == [(months[-1], now.estimate.metric)] and not is_gradual:
        clear = msg("“{name}” is worse than the other months by more than chance would explain.")
        clear = clear.fill(name=now.name)
        points = [each._replace(text=clear) if each.id == "groups" else each for each in points]
    return Answer(said, (*points, Offer("months", said)), answer.panels, limits=(pooled,))
