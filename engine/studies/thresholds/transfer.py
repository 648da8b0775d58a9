"""A threshold that was chosen on some cases and is measured on others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from engine.data.slices import field_of
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.fields_of_work import field_of_work
from engine.present.filter_text import cases_of
from engine.present.json_parts import figures_json
from engine.present.rule_text import chosen_on, rule_name, threshold_text
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell, short_name
from engine.project.edits.fitting import fit_cases
from engine.project.evaluation import Evaluation
from engine.project.rule import AnyFit, AsGiven
from engine.stats.comparing.shifts import score_shift, shares_differ
from engine.stats.comparing.significance import ALPHA, holm
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import needs_brackets
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.overlap import (
    cases_shared_with_fit,
    fit_from_elsewhere,
    on_fresh_cases,
    overlap_caution,
)
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.messages import shorten
from engine.updating.fitted_cases import can_be_traced

_PREVALENCE = METRICS["prevalence"]
# A shift is a finding only if it is this large, so that a million cases do not make one of each.
_NOTABLE_DISTANCE, _NOTABLE_RATIO = 0.1, 1.2
_OTHERS_TESTED = msg("Only the other cases were tested for a shift.")


@dataclass(frozen=True)
class Shift:
    id: str
    size: float  # The change in the share, or the signed distance between the scores.
    p: float  # With Holm's correction.
    is_large: bool
    text: Message

    @property
    def is_shown(self) -> bool:
        return self.p < ALPHA

    @property
    def sentence(self) -> Message:
        return self.text.fill(p=p_text(self.p))


class Transfer(Study):
    id = "transfer"
    topic = METRICS_TOPIC

    @lazy
    def fit(self) -> AnyFit | None:
        """Returns the fit only if it was made for the class in view, but not on the cases in view."""
        main, fit = self.evaluation, fit_from_elsewhere(self.evaluation)
        if not (fit and main.predictions and main.dataset):
            return None
        is_first_threshold = (
            not main.predictions.rule.is_chosen
            and fit.version == main.dataset.version
            and not fit.slice
        )
        return None if is_first_threshold else fit

    @lazy
    def source(self) -> Evaluation | None:
        """Returns the same model and threshold on the cases of the fit, while the project has them."""
        return fit_cases(self.project, self.fit, self.evaluation.model_name) if self.fit else None

    @lazy
    def shared_cases(self) -> int:
        """Returns those in view that also served to choose the threshold."""
        return cases_shared_with_fit(self.evaluation) if self.fit else 0

    @lazy
    def shifts(self) -> tuple[Shift, ...]:
        """Tests only the cases that the fit did not use, and none that are clustered."""
        if self._why_untested or not (self.source and any(self._fresh.case_count.answered)):
            return ()
        if self.evaluation.positive is None:
            return ()
        shifts = [self._share_shift(self.source), *self._score_shifts(self.source)]
        corrected = holm([shift.p for shift in shifts])
        return tuple(replace(shift, p=p) for shift, p in zip(shifts, corrected, strict=True))

    @property
    def answer(self) -> Message | None:
        if self.fit is None:
            return None
        return self._overlap() or self.results[WillItHold].floor_sentence() or self.sentences()[0]

    def sentences(self) -> list[Message]:
        main = self.evaluation
        if self.fit is None:
            return []
        rule = main.rule
        assert main.view and rule
        said = [
            msg(
                "The {rule} of {threshold} was chosen on {chosen}, and is measured here on {measured}.",
                rule=rule_name(main),
                threshold=threshold_text(rule, main.threshold_shown),
                chosen=chosen_on(main, self.fit),
                measured=cases_of(msg("“{word}”", word=main.view.dataset), main.view.slice),
            ),
            self._overlap(),
            self.results[WillItHold].floor_sentence(),
            self._untraced(),
            _OTHERS_TESTED if self.shifts and self.shared_cases else None,
            *(shift.sentence for shift in self.shifts if shift.is_shown),
            self._why_untested,
        ]
        if self.shifts and not any(shift.is_shown for shift in self.shifts):
            said.append(msg("There is no clear shift in the share of positives or in the scores."))
        return list(filter(None, said))

    def table(self, tables: Tables) -> Table:
        """It is for use where there is a `source`."""
        assert self.source
        words, sides = tables.words, (self.source, self.evaluation)
        titles = [msg("Where chosen"), msg("Where measured")]
        if self.source.dataset is not self.evaluation.dataset:
            names = (shorten(each.view.dataset if each.view else "", 20) for each in sides)
            titles = [
                msg("{column} ({part})", column=t, part=n)
                for t, n in zip(titles, names, strict=True)
            ]
        rows = [(Cell(words(msg("Cases"))), *(count_cell(each.case_count.total) for each in sides))]
        blanks = [sum(each.case_count.unanswered) for each in sides]
        if any(blanks):
            rows.append((Cell(words(msg("Unanswered"))), *map(count_cell, blanks)))
        leading = field_of_work(words).leading(self.evaluation)
        metrics = [m for m in self.source.metrics if m is _PREVALENCE and m not in leading]
        metrics += [metric for metric in leading if metric in self.source.metrics]
        bracketed = needs_brackets(each.estimate(m) for each in sides for m in metrics)
        rows += [
            (
                Cell(words(short_name(self.evaluation, metric))),
                *(tables.estimate_cell(each.estimate(metric), bracketed) for each in sides),
            )
            for metric in metrics
        ]
        columns = (
            Column(words(msg("Metric")), "text"),
            *(Column(words(title), "estimate") for title in titles),
        )
        return Table(columns, tuple(rows))

    def prepare(self) -> None:
        _ = self.shared_cases, self.shifts

    def columns(self) -> Iterable[str]:
        """Returns those that pick out the cases of any fit."""
        sets = self.project.rules, *self.project.in_force.values()
        rules = (rule for each in sets for rules in each.values() for rule in rules)
        fits = (rule.fit for rule in rules if not isinstance(rule, AsGiven))
        fields = (field_of(condition) for fit in fits if fit for condition in fit.slice)
        return [field.column for field in fields if field]

    def findings(self) -> Iterator[Finding]:
        if text := self._overlap():
            yield Finding("judged_where_chosen", CAUTION, text, Place("other_cases"))
        for shift in self.shifts:
            if shift.is_shown and shift.is_large:
                is_share = shift.id == "share_of_positives"
                place = Place("metric", _PREVALENCE.id) if is_share else Place("other_cases")
                yield Finding(
                    "share_shifted" if is_share else "scores_shifted",
                    CAUTION,
                    shift.sentence,
                    place,
                )

    def points(self, page: ReportPage) -> Iterator[Point]:
        """The first page has its own words for where the rule was chosen, and for what is wrong."""
        hold = self.results[WillItHold]
        is_proof = not self.shared_cases and hold.floor and hold.floor.status == "met"
        proof = (hold.floor_sentence(), self._untraced()) if is_proof else ()
        yield from (Point(said, is_headline=said in proof) for said in self.sentences())

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.fit:
            yield Heading(page.words(msg("On other cases")))
            yield page.stated(self)
        if self.source:
            yield self.table(page.tables)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        if self.source is None:
            return {"tuning": {"shared_cases": self.shared_cases}} if self.shared_cases else {}
        shifts = {s.id: {"size": s.size, "p": s.p, "shifted": s.is_shown} for s in self.shifts}
        more = {"shared_cases": self.shared_cases, "shifts": shifts}
        return {"tuning": figures_json(self.source, words) | more}

    def methods(self) -> Iterator[Message]:
        if self.shifts:
            yield msg(
                "Shifts since the threshold was chosen were tested by Fisher’s test for the share of positives and by the Kolmogorov–Smirnov test for each class’s scores, with Holm’s correction."
            )

    @lazy
    def _fresh(self) -> Evaluation:
        return on_fresh_cases(self.evaluation)

    @property
    def _why_untested(self) -> Message | None:
        if self.source is None:
            return None
        return self.source.why_inexact or self.evaluation.why_inexact

    def _overlap(self) -> Message | None:
        return overlap_caution(self.evaluation) if self.fit else None

    def _untraced(self) -> Message | None:
        dataset = self.evaluation.dataset
        if not (self.fit and dataset) or can_be_traced(self.project, self.fit, dataset):
            return None
        return msg(
            "The project no longer holds the cases that it was chosen on, so Fourfold cannot check that these are new ones."
        )

    def _share_shift(self, source: Evaluation) -> Shift:
        first, second = (
            (each.case_count.answered[each.positive or 0], sum(each.case_count.answered))
            for each in (source, self._fresh)
        )
        before, after = first[0] / first[1], second[0] / second[1]
        odds = sorted((before * (1 - after), after * (1 - before)))
        text = msg(
            "The share of positives has shifted from {before} to {after} (corrected p {p}).",
            before=Figure(before, "percent"),
            after=Figure(after, "percent"),
        )
        is_large = odds[1] >= _NOTABLE_RATIO * odds[0]
        return Shift(
            "share_of_positives", after - before, shares_differ(first, second), is_large, text
        )

    def _score_shifts(self, source: Evaluation) -> Iterator[Shift]:
        """Tests within each actual class, so that another mix of classes is not a shift of the scores."""
        main = self._fresh
        if source.curve is None or main.curve is None:
            return
        for name, label in (("positive", main.positive_label), ("negative", main.negative_label)):
            if found := score_shift(source.curve, main.curve, of_positives=name == "positive"):
                distance, p = found
                text = (
                    msg(
                        "The scores of “{label}” cases have shifted up (distance {distance}, corrected p {p})."
                    )
                    if distance > 0
                    else msg(
                        "The scores of “{label}” cases have shifted down (distance {distance}, corrected p {p})."
                    )
                )
                text = text.fill(label=label, distance=Figure(abs(distance), "index"))
                yield Shift(f"{name}_scores", distance, p, abs(distance) >= _NOTABLE_DISTANCE, text)
