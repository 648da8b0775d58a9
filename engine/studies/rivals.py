"""Other models on the same cases: is each better or worse than the one in view?"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from engine.present.blocks import Block, Bullets, Heading
from engine.present.charts.scene import Overlay, Scene
from engine.present.json_parts import differences_json, estimates_json, figures_json
from engine.present.undecided import counted_as_wrong
from engine.project.edits.thresholds import fit_cases
from engine.project.evaluation import Evaluation
from engine.stats.score_metrics import ROC_AUC
from engine.stats.significance import holm
from engine.studies import verdicts
from engine.studies.disagreement import disagreement_table, disagreements
from engine.studies.finding import PROBLEM, Finding, Place
from engine.studies.leaderboard import Leaderboard
from engine.studies.pairing import Pair, pair_up
from engine.studies.rival import Rival, corrected
from engine.studies.study import Json, Page, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg
from engine.text.errors import InputError

_FIRST_PAGE_RIVALS = 2


@dataclass(frozen=True)
class Margin:
    """How much lower a rival's recall or specificity may be, and it still be no worse."""

    size: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= (self.size or 0) <= 1:
            raise ValueError("the margin must lie within 0–1")


class Rivals(Study):
    id = "rivals"
    topic = Leaderboard.topic
    Settings = Margin

    @lazy
    def rivals(self) -> tuple[Rival, ...]:
        main = self.evaluation
        return () if main.is_what_if else self._compared(main, main.rivals)

    def prepare(self) -> None:
        _ = self.rivals

    def columns(self) -> Iterable[str]:
        """The ids, by which a model from another file follows its cases through a reload."""
        datasets = self.project.datasets
        return [name for d in datasets for model in d.joined for name in d.id_columns_of(model)]

    def findings(self) -> Iterator[Finding]:
        for rival in self.rivals:
            if text := reversal(rival.pair.second):
                yield Finding("rival_reversed", PROBLEM, text, Place("rivals"))

    def headlines(self) -> Iterator[Message]:
        for rival in self._best:
            yield rival.sentences()[0]
            yield from rival.margin_sentences()

    def blocks(self, page: Page) -> Iterator[Block]:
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
                rival=rival.name,
                main=self.evaluation.model_title,
            )
            if rival.pair.is_at_worst:
                caption = verdicts.at_worst(caption)
            yield replace(table, caption=page.words(caption)) if rival in self._best else table

    def terminal_blocks(self, page: Page) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        versus = {rival.name: self._json_of(rival, words) for rival in self.rivals}
        return {"versus": versus} if versus else {}

    def methods(self) -> Iterator[Message]:
        if not self.rivals or self.evaluation.is_clustered:
            return
        yield msg(
            "Models were compared on the same cases. Each verdict is read from the intervals of the differences, without correction: Tango’s for accuracy, recall and specificity. A corrected p-value has Holm’s correction for the number of rivals."
        )
        if self.evaluation.positive is None:
            yield msg(
                "Other differences have jackknife intervals, by a method of Fourfold’s own that is backed by simulation only."
            )
        else:
            yield msg("Other differences have intervals from a paired Dirichlet posterior.")
        if self.evaluation.positive is not None:
            yield msg(
                "Within each actual class, p is from the exact McNemar test, without correction."
            )
        if (margin := self.rivals[0].margin) is not None:
            yield msg(
                "Non-inferiority is shown when the lower limit of the difference lies above −{margin}.",
                margin=Figure(margin, "typed"),
            )
        if any(rival.ranking_verdict for rival in self.rivals):
            yield msg(
                "A difference in ROC AUC has the paired DeLong interval. With under 30 cases of a class, or no variance, it is widened by a method of Fourfold’s own that is backed by simulation only."
            )

    def add_to(self, scene: Scene) -> Scene:
        overlays = []
        for other in self.evaluation.rivals:
            assert other.answers
            given = None if other.answers.model.predicted is None else other.answers.given_matrix
            overlays.append(Overlay("rival", other.model_title, other.curve, given, other.positive))
        return replace(scene, overlays=(*scene.overlays, *overlays))

    @lazy
    def _best(self) -> list[Rival]:
        """Those that a short report has room for."""
        order = [standing.name for standing in self.results[Leaderboard].standings]
        return sorted(self.rivals, key=lambda rival: order.index(rival.name))[:_FIRST_PAGE_RIVALS]

    def _compared(self, main: Evaluation, others: Iterable[Evaluation]) -> tuple[Rival, ...]:
        pairs = []
        for other in others:
            self.progress.step()
            pairs.append(pair_up(main, other))
            _ = pairs[-1].differences
        tested = [] if main.is_clustered else pairs
        mcnemars = corrected({pair: pair.switches.p for pair in tested})
        delongs = corrected({pair: pair.auc_change.delong_p for pair in tested if pair.auc_change})
        margin = None if main.positive is None or not tested else self.project.settings(Margin).size
        slight = _slight(pairs, 1 - self.project.intervals.level)
        return tuple(
            Rival(
                pair,
                mcnemars.get(pair),
                delongs.get(pair),
                margin,
                (*slight[pair], *self._notes(main, pair)),
            )
            for pair in pairs
        )

    def _json_of(self, rival: Rival, words: Wording) -> Json:
        pair = rival.pair
        differences = differences_json(pair.differences.values())
        if rival.margin is not None:
            for change in verdicts.judged(pair):
                differences[change.metric.id]["non_inferior"] = verdicts.is_non_inferior(
                    change, rival.margin
                )
        return figures_json(pair.second, words) | {
            "metrics": estimates_json(map(rival.estimate, self.evaluation.metrics), words),
            "differences": differences,
            "fixed": pair.switches.fixed,
            "broke": pair.switches.broke,
            "by_class": {
                label: {"fixed": each.fixed, "broke": each.broke}
                for label, each in rival.switches().items()
            },
            "disagreement": {
                each.metric.id: {"calls": each.counts, "mcnemar_p": each.change and each.change.p}
                for each in disagreements(pair)
            },
            "mcnemar_p": rival.mcnemar and rival.mcnemar.corrected,
            "mcnemar_p_raw": rival.mcnemar and rival.mcnemar.raw,
            "delong_p": rival.delong and rival.delong.corrected,
            "delong_p_raw": rival.delong and rival.delong.raw,
            "verdict": rival.verdict,
            "ranking_verdict": rival.ranking_verdict,
            "notes": list(map(words, rival.notes)),
        }

    def _notes(self, main: Evaluation, pair: Pair) -> Iterator[Message]:
        own = pair.second
        yield from filter(None, [main.not_independent, counted_as_wrong(pair.first, own)])
        if pair.first.matrix.total != main.worst_case.matrix.total:
            yield msg(
                "They are compared on the {n} {n:case|cases} that both have answered.",
                n=pair.first.matrix.total,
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
        for each in (pair.first, own):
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
                lead.fit.search.best(there.curve)
        except InputError as error:
            yield msg("“{rival}” cannot meet the goal. {reason}", rival=name, reason=error.message)
        else:
            yield msg(
                "The threshold of “{rival}” was not chosen for the same goal on the same cases.",
                rival=name,
            )


def reversal(model: Evaluation) -> Message | None:
    """Where the whole interval of a model's ROC AUC lies below that of guessing."""
    auc = model.score_estimates.get(ROC_AUC.id)
    if auc is None or auc.value is None or auc.high is None or auc.high >= 0.5:
        return None
    return msg(
        "“{rival}” looks reversed: its ROC AUC is {auc}, and read the other way round it would be {flipped}.",
        rival=model.model_title,
        auc=auc.figure,
        flipped=Figure(1 - auc.value, "index"),
    )


def _slight(pairs: list[Pair], alpha: float) -> dict[Pair, list[Message]]:
    """A warning for each verdict on the calls that a stricter test would not give."""
    tests = [(pair, change) for pair in pairs for change in verdicts.judged(pair)]
    adjusted = holm([change.p or 0.0 for _, change in tests])
    firm = {pair for (pair, _), p in zip(tests, adjusted, strict=True) if p < alpha}
    warning = msg(
        "The evidence on its errors is slight: it does not pass an exact test that allows for the number of comparisons."
    )
    return {
        pair: [] if pair in firm or verdicts.calls_verdict(pair) == "cannot_tell" else [warning]
        for pair in pairs
    }
