"""The table of a diagnostic study: each marker at its own cut-off, on all the cases that have it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from engine.present.blocks import Block, Cell, Column, Heading, Paragraph, Table
from engine.present.charts.dot_plot import DOT_PLOT, LOG_DOT_PLOT
from engine.present.charts.scene import Chart, Scene
from engine.present.diagnostic_metrics import AT_A_CUT_OFF, column_title
from engine.present.fields_of_work import FIELDS
from engine.present.json_parts import estimates_json, matrix_json
from engine.present.rule_text import chosen_on, grey_zone_text
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell, interval_title
from engine.present.undecided import undecided_answer
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.comparing.rank_test import p_against_guessing
from engine.stats.metrics.records import Estimate, in_a_sentence
from engine.stats.metrics.scores import ROC_AUC
from engine.studies.compare.comparison import Comparison
from engine.studies.compare.leaderboard import has_marker_table, lead_sentence
from engine.studies.compare.models import Models
from engine.studies.compare.pair_tables import (
    COMPARED,
    contrast_json,
    pairs_answer,
    pairs_method,
    pairs_table,
)
from engine.studies.compare.rivals import reversal
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.messages import all_of, any_of, quoted, shorten

_AT_THE_CUT_OFF = range(5, 5 + len(AT_A_CUT_OFF))  # Among the table's columns.
_PAGE_DOT_PLOTS = 6


@dataclass(frozen=True)
class DotAxis:
    is_log: bool = False


@dataclass(frozen=True)
class Marker:
    evaluation: Evaluation
    auc: Estimate | None
    p: float | None

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Marker":
        curve, auc = evaluation.curve, evaluation.score_estimates.get(ROC_AUC.id)
        if curve is None or auc is None or evaluation.why_inexact:
            return cls(evaluation, auc, None)
        by_delong = auc.method == "delong" and evaluation.project.intervals.is_published
        return cls(evaluation, auc, p_against_guessing(curve, by_delong))

    @property
    def name(self) -> str:
        return self.evaluation.model_title

    @property
    def cases(self) -> int:
        """Returns those that its figures are of: a test with no score has only the decided."""
        curve = self.evaluation.seen.curve
        if self.auc and curve is not None:
            return int(curve.positives + curve.negatives)
        return sum(self.evaluation.case_count.decided)

    @property
    def sentence(self) -> Message:
        assert self.auc
        said = msg("“{name}” has a ROC AUC of {auc}.", name=self.name, auc=self.auc.figure)
        if self.p is None:
            return said
        return msg(
            "“{name}” has a ROC AUC of {auc} ({level} interval {interval}; p {p} against 0.5).",
            level=Figure(self.evaluation.project.intervals.level, "percent"),
            interval=self.auc.interval,
            p=p_text(self.p),
            **said.values,
        )

    def cut_off_cell(self, words: Wording) -> Cell:
        curve, shown = self.evaluation.curve, self.evaluation.threshold_shown
        if self.evaluation.band:
            return Cell(words(msg("Grey zone")), detail=words(grey_zone_text(self.evaluation.band)))
        if curve is None or shown is None:
            return Cell("–")
        return Cell(f"{'<' if curve.below else '≥'} {words(Figure(shown, 'exact'))}")

    def auc_cells(self, tables: Tables) -> tuple[Cell, Cell]:
        return (
            tables.estimate_cell(self.auc) if self.auc else Cell(""),
            Cell("") if self.p is None else tables.figure_cell(self.p, "p"),
        )


def flip_marker(project: Project, model: str) -> Project:
    """Flips one marker. The others keep their cut-offs, even those that would follow this one."""
    flipped = edits.flip_model(project, model)
    return replace(flipped, rules=project.rules | {model: flipped.rules[model]})


class Markers(Study):
    id = "markers"
    topic = Topic("markers", msg("Markers"))
    Settings = DotAxis

    @lazy
    def markers(self) -> tuple[Marker, ...]:
        """They stand in the data set's order, so that no row moves while it is edited."""
        main = self.evaluation
        if main.is_what_if or main.positive is None or (main.curve is None and not main.rivals):
            return ()
        return tuple(map(Marker.of, self.comparison.subjects))

    @property
    def comparison(self) -> Comparison:
        return self.results[Models].comparison

    @property
    def has_scores(self) -> bool:
        return any(each.auc for each in self.markers)

    @property
    def leader(self) -> Marker | None:
        standings = self.comparison.ranking(ROC_AUC) if self.has_scores else ()
        if not standings or standings[0].estimate.value is None:
            return None
        return next(each for each in self.markers if each.name == standings[0].name)

    @property
    def answer(self) -> Message:
        if not self.has_scores:
            first, second = (pairs_answer(self.comparison, metric) for metric in COMPARED[1:])
            if not (first.values["shown"] or second.values["shown"]):
                return first.fill(metric=any_of(list(map(in_a_sentence, COMPARED[1:]))))
            return msg("{first} {second}", first=first, second=second)
        if self.leader is None:
            return msg("A ROC AUC needs cases of both classes.")
        standings = self.comparison.ranking(ROC_AUC)
        if any(each.beaten_by is None for each in standings):
            return self.leader.sentence
        return lead_sentence(standings, ROC_AUC.name)

    @property
    def dot_plot(self) -> Chart:
        return LOG_DOT_PLOT if self.project.settings(DotAxis).is_log else DOT_PLOT

    @property
    def p_note(self) -> list[Message]:
        methods = {each.auc.method for each in self.markers if each.auc and each.p is not None}
        if "delong" not in methods or not self.project.intervals.is_published:
            return [msg("p is from the Mann–Whitney test of an AUC of 0.5.")] if methods else []
        said = [msg("Each AUC was tested against 0.5 by DeLong’s method.")]
        others = msg("Where its variance is 0, p is from the Mann–Whitney test.")
        return [*said, others] if len(methods) > 1 else said

    def notes(self) -> list[Message]:
        """Returns where the cut-offs came from, and what else the table must be read with."""
        said = [text for each in self.markers if (text := reversal(each.evaluation))]
        said += [
            msg(
                "“{name}”, on the decided cases: {figures}",
                name=each.name,
                figures=undecided_answer(each.evaluation, FIELDS["diagnostic"]),
            )
            for each in self.markers
            if each.evaluation.has_undecided
        ]
        said += filter(None, [self.evaluation.why_inexact])
        origins: list[tuple[Message, list[str]]] = []
        for each in self.markers:
            if origin := _cut_off_origin(each.evaluation):
                names = next((names for known, names in origins if known == origin), None)
                if names is None:
                    origins.append((origin, names := []))
                names.append(each.name)
        for origin, names in origins:
            is_all = len(names) == len(self.markers)
            said.append(origin.fill(markers=msg("each marker") if is_all else quoted(names, 4)))
        if len({each.cases for each in self.markers}) > 1:
            said.append(msg("Each marker is judged on the cases that have a value for it."))
        return said

    def table(self, tables: Tables) -> Table:
        """Returns all of it in one, with a row for each marker."""
        words = tables.words
        columns = (
            Column(words(msg("Marker") if self.has_scores else msg("Test")), "text"),
            Column(words(msg("Cases"))),
            Column(words(msg("Threshold"))),
            Column(words(ROC_AUC.name), "estimate"),
            Column("p"),
            *(Column(words(column_title(metric)), "estimate") for metric in AT_A_CUT_OFF),
        )
        rows = tuple(
            (
                Cell(words(each.name)),
                count_cell(each.cases),
                each.cut_off_cell(words),
                *each.auc_cells(tables),
                *(tables.estimate_cell(each.evaluation.estimate(m)) for m in AT_A_CUT_OFF),
            )
            for each in self.markers
        )
        whole = Table(columns, rows)
        return whole if self.has_scores else _part(whole, (0, 1, *_AT_THE_CUT_OFF))

    def prepare(self) -> None:
        if self.markers:
            _ = self.answer

    def points(self, page: ReportPage) -> Iterator[Point]:
        """Of two markers, the pair's own sentences say it all."""
        if len(self.markers) > 2 and has_marker_table(page.field, self.evaluation):
            yield Point(self.answer, True, self._for_paper())

    def _for_paper(self) -> Message | None:
        ranking = self.comparison.ranking(ROC_AUC) if self.leader else ()
        beaten = {
            w.name: [e.name for e in ranking if w.name in (e.beaten_by or ())] for w in ranking
        }
        claim = msg("the ROC AUC of {name} was significantly higher than that of {others}")
        claims = [
            claim.fill(name=n, others=all_of(behind)) for n, behind in beaten.items() if behind
        ]
        if not claims:
            return None
        if self._auc_tests == 1:
            return msg("Of the markers with a score, {claims}.", claims=claims[0])
        joined = reduce(lambda one, other: msg("{one}, and {other}", one=one, other=other), claims)
        said = msg("After Holm’s correction, {claims}.", claims=joined)
        if sum(map(len, beaten.values())) == self._auc_tests:
            return said
        return msg("{first} No other pair differed significantly.", first=said)

    def paper_methods(self, page: ReportPage) -> Iterable[Message]:
        if not self.paper_tables(page):
            return ()
        holm = msg("The AUCs of each pair of markers were compared, with Holm’s correction.")
        return [*self.p_note, holm] if self._auc_tests > 1 else self.p_note

    @property
    def _auc_tests(self) -> int:
        contrasts = self.comparison.contrasts(ROC_AUC) if self.leader else ()
        return sum(each.corrected_p is not None for each in contrasts)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not (self.markers and has_marker_table(page.field, self.evaluation)):
            return
        leader = self.leader
        yield page.paragraph(leader.sentence if leader else self.answer)
        if len(self.markers) > 1:
            yield from self._tables(page)
        elif self.p_note:
            yield Paragraph(page.words.sentences(self.p_note), "note")
        for each in self.markers[:_PAGE_DOT_PLOTS]:
            scene = Scene(each.evaluation, page.words, layout=page.layout)
            if not self.dot_plot.lacks(scene):
                yield page.picture(self.dot_plot, (6.4, 2.2), scene)

    def json(self, words: Wording) -> Json:
        if not self.markers:
            return {}
        data: Json = {"markers": {each.name: _marker_json(each, words) for each in self.markers}}
        if len(self.markers) > 1:
            data["pairs"] = {
                m.id: list(map(contrast_json, self.comparison.contrasts(m))) for m in COMPARED
            }
        return data

    def _tables(self, page: ReportPage) -> Iterator[Block]:
        """The whole table is too wide for a page, so it goes there in two."""
        words, whole, level = page.words, self.table(page.tables), interval_title(self.evaluation)
        if self.leader:
            if self.answer != self.leader.sentence:
                yield page.paragraph(self.answer)
            title = msg("ROC AUC of each marker, with its {interval}.", interval=level)
            scored = tuple(
                row for row, each in zip(whole.rows, self.markers, strict=True) if each.auc
            )
            yield _part(
                replace(whole, rows=scored), (0, 1, 3, 4), words.sentences([title, *self.p_note])
            )
        title = msg(
            "Each marker at its own threshold. Each figure has its {interval}.", interval=level
        )
        has_undecided = any(each.evaluation.has_undecided for each in self.markers)
        if not self.has_scores:
            title = (
                msg("Each test on the cases that it decided. Each figure has its {interval}.")
                if has_undecided
                else msg("Performance of each test. Each figure has its {interval}.")
            ).fill(interval=level)
        elif has_undecided:
            title = msg(
                "{first} Undecided cases are left out here, and count as wrong in comparisons.",
                first=title,
            )
        places = (0, 2, *_AT_THE_CUT_OFF) if self.has_scores else range(len(whole.columns))
        yield _part(whole, places, words(title))
        if notes := self.notes():
            yield Paragraph(words.sentences(notes), "note")
        for metric in COMPARED:
            if self.comparison.contrasts(metric) and not self.evaluation.is_clustered:
                title = msg(
                    "Differences in {metric} between each pair of markers",
                    metric=in_a_sentence(metric),
                )
                yield Heading(words(title))
                comparison = self.comparison
                yield page.paragraph(
                    pairs_answer(comparison, metric), pairs_method(comparison, metric)
                )
                table = pairs_table(comparison, metric, page.tables)
                is_printed = metric is ROC_AUC and len(self.markers) > 2
                yield replace(table, caption=words(title)) if is_printed else table


def _part(table: Table, places: Sequence[int], caption: str = "") -> Table:
    rows = tuple(tuple(row[place] for place in places) for row in table.rows)
    return Table(tuple(table.columns[place] for place in places), rows, caption=caption)


def _cut_off_origin(marker: Evaluation) -> Message | None:
    cut = marker.cut
    if cut is None or marker.dataset is None:
        return None
    if cut.fit and marker.was_fitted_here:
        return msg(
            "The threshold of {markers} was chosen on these same cases {goal}, so it may do less well on new ones.",
            goal=cut.fit.goal.purpose,
        )
    if cut.fit:
        return msg(
            "The threshold of {markers} was chosen on {cases}.", cases=chosen_on(marker, cut.fit)
        )
    if cut.alerts_like is not None:
        return msg(
            "The threshold of {markers} calls about as many cases positive as “{main}” does.",
            main=shorten(marker.dataset.title_of(cut.alerts_like), 40),
        )
    return None


def _marker_json(marker: Marker, words: Wording) -> Json:
    own = marker.evaluation
    estimates: Iterable[Estimate | None] = (marker.auc, *map(own.estimate, AT_A_CUT_OFF))
    rule = None
    if own.cut and own.curve is not None:
        rule = "<" if own.curve.below else ">="
    return {key: matrix_json(own)[key] for key in ("n", "counts")} | {
        "threshold": own.threshold,
        "rule": rule,
        "auc_p": marker.p,
        "metrics": estimates_json(estimates, words),
    }
