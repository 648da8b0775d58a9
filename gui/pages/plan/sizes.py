"""How many cases the next study needs: the question, its terms, the size and the sentence."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout

from engine.present.protocol import CONCERNED_TITLES
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.planning.plans import PlanAim, Share, Size, Term
from engine.studies.plan.sizes import Plan, Planning
from engine.text import Figure, Message, Text, msg
from engine.text.typed_numbers import parse_count, parse_number
from engine.text.typed_settings import as_percentage, parse_share
from gui import theme
from gui.clipboard import copy_text
from gui.commands import Commands
from gui.pages.plan.view import PlanView
from gui.plots.plot_view import PlotView
from gui.widgets.controls import Choice, Label, captioned, column, row
from gui.widgets.figure_tile import FigureTile
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.work.saving import Saver
from gui.work.session import Session
from gui.worker import Lane

_QUESTIONS = {
    PlanAim.WIDTH: msg("An interval of a given width"),
    PlanAim.FLOOR: msg("A good chance of proving a goal"),
    PlanAim.MISSES: msg("Proving a goal with few mistakes"),
    PlanAim.AUC: msg("Proving an AUC"),
    PlanAim.PAIR: msg("Two tests on the same cases"),
    PlanAim.MARGIN: msg("Non-inferiority of a new test"),
}
_TERMS: dict[Term, Message] = {
    "expected": msg("Expected value"),
    "width": msg("Width, from limit to limit"),
    "floor": msg("Goal: at least"),
    "misses": msg("Mistakes allowed"),
    "auc": msg("Expected AUC"),
    "auc_floor": msg("AUC to beat"),
    "margin": msg("Non-inferiority margin"),
    "fixed": msg("Right by the new test only"),
    "broke": msg("Right by the old test only"),
    "power": msg("Power"),
    "prevalence": msg("Share of positives"),
    "called": msg("Share called positive"),
    "decided": msg("Share of them decided"),
}
_NO_PERCENTAGES = "misses", "auc", "auc_floor"


class SizesView(PlanView):
    title = msg("Sample size")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.question = Choice(words(msg("The study is for")), self._ask, chip=True)
        self.about = Choice(words(msg("Metric")), self._choose_metric, chip=True)
        self.reset = Pill(words(msg("Start again from these cases")), self._reset, "link")
        self.fields = {
            term: self.field(name, partial(self._enter, term), None, 7)
            for term, name in _TERMS.items()
        }
        self._rows = {
            term: (Label(words(name), muted=True), self.fields[term], Label(_unit(term)))
            for term, name in _TERMS.items()
        }
        form = QGridLayout()
        form.setVerticalSpacing(theme.TIGHT)
        form.setColumnStretch(0, 1)
        for line, parts in enumerate(self._rows.values()):
            parts[0].setBuddy(parts[1])
            for place, part in enumerate(parts):
                form.addWidget(part, line, place)
        self.cases, self.total = FigureTile("", "main"), FigureTile(words(msg("Cases in all")))
        self.plot, self.text = PlotView(session, commands, saver), Prose(words, msg("Protocol"))
        policy = self.plot.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.plot.setSizePolicy(policy)
        self.copy = Pill(words(msg("Copy the sentence")), self._copy, "link", "copy")
        self.text.setFixedHeight(7 * self.fontMetrics().lineSpacing())
        terms = column(form, row(self.cases, self.total, spacing=theme.GAP), spacing=theme.GAP)
        terms.addStretch(1)
        terms.addLayout(row(self.copy, None))
        terms.setSpacing(theme.TIGHT)
        for tile in (self.cases, self.total):
            tile.setFixedHeight(84)
        evidence = row(terms, self.plot, spacing=theme.WIDE)
        evidence.setStretch(0, 42)
        evidence.setStretch(1, 58)
        asked = captioned(self.question.accessibleName(), self.question)
        controls = row(asked, self.about, None, self.reset, *self.plot.tools)
        layout = column(controls, evidence, self.text, spacing=theme.GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._lane = Lane(self)
        self._asked: Planning | None = None
        self._shown: Planning | None = None

    def present(self) -> Text:
        """A large size takes a moment, so the last one stays until the next is in."""
        study = self.session.results[Planning]

        def show(_: object) -> None:
            self._shown = study
            self.session.studied.emit()

        if study is not self._asked:
            self._asked = study
            self._lane.start(lambda _: study.chart, show)
        self._show_terms(study)
        if self._shown is study:
            self._show_size(study)
        return self._shown.answer if self._shown else msg("Calculating…")

    @property
    def is_fresh(self) -> bool:
        return self._shown is self._asked

    def _show_terms(self, study: Planning) -> None:
        words, terms, suits = self.words, study.terms, self.session.field.suits
        questions = [
            each for each in study.questions if each is not PlanAim.AUC or suits("roc_auc")
        ]
        self.question.offer(
            (
                (each, words(_QUESTIONS[each]))
                for each in dict.fromkeys([*questions, terms.question])
            ),
            terms.question,
        )
        metrics = [name for name in study.metrics if suits(name) or name == terms.metric]
        self.about.offer(((m, words(MATRIX_METRICS[m].name)) for m in metrics), terms.metric)
        self.about.setVisible(terms.question is not PlanAim.AUC)
        self.reset.setVisible(bool(self._plan.typed))
        for term, parts in self._rows.items():
            for part in parts:
                part.setVisible(term in terms.in_play)
            value, scale = getattr(terms, term), 1 if term in _NO_PERCENTAGES else 100
            text = "" if value is None else f"{value * scale:.10g}"
            self.fields[term].show_value(text)

    def _show_size(self, study: Planning) -> None:
        words, size = self.words, study.size
        self.copy.setEnabled(study.chart is not None)
        self.plot.present(study.chart is not None)
        self.cases.name.say(words(CONCERNED_TITLES[study.terms.metric]))
        if study.chart and isinstance(size, Size):
            self.cases.say(words(size.cases), words(_remark(size)))
            rest = msg("{n} of them negative", n=size.negatives) if size.negatives else ""
            self.total.say(words(size.total or "–"), words(rest))
            self.total.setVisible(size.total != size.cases)
            self.plot.show_chart(study.chart)
        else:
            for tile in (self.cases, self.total):
                tile.say("–")
        sentence, caveats = (words.sentences(each) for each in (study.protocol(), study.caveats()))
        lead = msg("For the protocol:") if sentence else ""
        self.text.say([Passage(sentence, lead=lead), Passage(caveats, "muted")])

    @property
    def _plan(self) -> Plan:
        return self.session.results[Planning].plan

    def _keep(self, plan: Plan, gesture: object = None) -> None:
        """Any choice here makes the plan part of the project and its reports."""
        self.session.set_study(replace(plan, question=plan.question or PlanAim.WIDTH), gesture)

    def _ask(self, question: PlanAim) -> None:
        self._keep(replace(self._plan, question=question))

    def _choose_metric(self, metric: Share) -> None:
        self._keep(self._plan.about(metric))

    def _enter(self, term: Term, text: str, gesture: object) -> None:
        plan = self._plan if self.about.isHidden() else self._plan.about(self.about.value)
        typed = {name: value for name, value in plan.typed.items() if name != term}
        if text.strip():
            typed[term] = _parse(term, text)
        self._keep(replace(plan, typed=typed), gesture)

    def _reset(self) -> None:
        self._keep(replace(self._plan, typed={}))

    def _copy(self) -> None:
        copy_text(self.words.sentences(self.session.results[Planning].protocol()))
        self._keep(self._plan)
        self.session.said.emit(msg("The sentence was copied."))


def _unit(term: Term) -> str:
    return "" if term in _NO_PERCENTAGES else "%"


def _parse(term: Term, text: str) -> float:
    if term == "misses":
        return parse_count(text)
    return parse_number(text) if term in _NO_PERCENTAGES else parse_share(as_percentage(text))


def _remark(size: Size) -> Text:
    if size.pass_mark is not None:
        return msg("{n} must be right", n=size.pass_mark)
    return msg("power {power}", power=Figure(size.power, "answered")) if size.power else ""
