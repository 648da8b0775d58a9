"""What people in each field expect to see first. A field changes no estimate."""

from dataclasses import dataclass

from engine.present.layout import Layout
from engine.project.evaluation import Evaluation
from engine.project.project import ReportKind
from engine.stats.intervals.methods import MethodSet
from engine.stats.metrics.records import Metric
from engine.stats.metrics.undecided import with_worst_cases
from engine.stats.thresholds.search import Aim
from engine.text import Message, Wording, msg
from engine.text.vocabulary import FieldId

_CLINICAL = "fagan", "after_test"
_NEED_NO_TRUTH = {
    *("recall", "specificity", "accuracy", "error_rate", "ac1", "pabak"),
    *("undecided_rate", "worst_recall", "worst_specificity", "worst_accuracy"),
    *("kappa", "kappa_linear", "kappa_quadratic"),
    *("target_missed", "target_not_shown", "selected_by_output", "fitted_here"),
    *("heat_map", "roc", "groups", "one_of_several_tables", "only_mistakes_reviewed"),
    *("too_few_cases", "rows_left_out", "top_confusions", "group_does_worse", "weak_slice"),
}


@dataclass(frozen=True)
class FieldOfWork:
    """Holds all that differs between fields, but for their words, which `vocabulary.py` has."""

    id: FieldId
    title: Message
    headline: Message  # The answer for two classes, in counts.
    verdict: Message  # The same in shares, as the title of a brief.
    charts: tuple[str, ...]  # Those offered first, for two classes.
    goals: tuple[Aim, ...]  # Those offered for a threshold, besides a limit on a metric.
    # Metrics by id. With none named, the evaluation's own first ones lead.
    two_class: tuple[str, ...] = ()
    many_class: tuple[str, ...] = ()
    tiles: tuple[str, ...] = ()  # A brief's large figures, for two classes.
    foreign: tuple[str, ...] = ()  # The ids of charts, views and findings that it has no use for.
    report: ReportKind = "brief"
    methods: MethodSet = "conservative"
    percent: bool = True
    layout: Layout = "positive_first"
    shows_fractions: bool = True  # 47/50 beside a share.
    counts_errors: bool = False  # It speaks of misses, where others speak of recall.
    is_clinical: bool = False  # Its models are markers, whose results are positive or negative.
    has_truth: bool = True  # Without one, nothing is a mistake and nothing is predicted.

    @property
    def chart(self) -> str:
        return self.charts[0]

    def leading(self, evaluation: Evaluation) -> tuple[Metric, ...]:
        ids = self.many_class if evaluation.positive is None else self.two_class
        known = {metric.id: metric for metric in evaluation.metrics}
        metrics = tuple(known[name] for name in ids if name in known)
        if not metrics or evaluation.undecided is None:
            return metrics or evaluation.first_metrics
        # The first two speak for the two classes. The undecided are now the ones looked at again.
        judged = ids[:1] if evaluation.positive is None else ids[:2]
        return with_worst_cases((m for m in metrics if m.id != "alert_rate"), judged)

    def metrics(self, evaluation: Evaluation) -> tuple[Metric, ...]:
        leading = self.leading(evaluation)
        taken = {metric.id for metric in leading}
        return *leading, *(m for m in evaluation.metrics if m.id not in taken and self.suits(m.id))

    def suits(self, name: str) -> bool:
        """Whether the field has a use for the metric, the chart or the finding with this id."""
        return name not in self.foreign if self.has_truth else name in _NEED_NO_TRUTH


_ALL = (
    FieldOfWork(
        "ml",
        msg("Machine learning"),
        headline=msg(
            "{model} catches {tp} of {m} “{positive}” {m:case|cases}, with {fp} false {fp:alarm|alarms}."
        ),
        verdict=msg(
            "{model} catches {recall} of the “{positive}” cases, with {fp} false {fp:alarm|alarms}"
        ),
        charts=("tradeoff", "roc", "prevalence"),
        goals=(Aim.F1, Aim.FBETA, Aim.MCC, Aim.YOUDEN, Aim.COST, Aim.MAX_ALERTS),
        foreign=_CLINICAL,
        tiles=("recall", "precision", "specificity"),
        percent=False,
        shows_fractions=False,
    ),
    FieldOfWork(
        "diagnostic",
        msg("Diagnostic test"),
        headline=msg(
            "{model} is positive in {tp} of {m} “{positive}” {m:case|cases}, and negative in {tn} of {n} “{negative}”."
        ),
        verdict=msg(
            "{model} is positive in {recall} of the “{positive}” cases, and negative in {specificity} of the “{negative}”"
        ),
        charts=("roc", "tradeoff", "prevalence"),
        goals=(Aim.YOUDEN, Aim.COST),
        foreign=("gain", "lift"),
        tiles=("recall", "specificity", "precision", "npv"),
        two_class=(
            *("recall", "specificity", "precision", "npv", "lr_pos", "lr_neg"),
            *("accuracy", "prevalence", "roc_auc"),
        ),
        report="paper",
        methods="published",
        layout="clinical",
        is_clinical=True,
    ),
    FieldOfWork(
        "inspection",
        msg("Inspection"),
        headline=msg(
            "{model} misses {fn} of {m} “{positive}” {m:case|cases}, and over-detects {fp} of {n} “{negative}”."
        ),
        verdict=msg(
            "{model} misses {fnr} of the “{positive}” cases, and over-detects {fpr} of the “{negative}”"
        ),
        charts=("rates", "tradeoff", "roc"),
        goals=(Aim.COST, Aim.MAX_ALERTS, Aim.F1),
        two_class=("fnr", "fpr", "alert_rate", "recall", "precision", "accuracy", "roc_auc"),
        tiles=("fnr", "fpr", "alert_rate"),
        foreign=(*_CLINICAL, "calibration", "poorly_calibrated", "decision", "gain", "lift"),
        counts_errors=True,
    ),
    FieldOfWork(
        "agreement",
        msg("Agreement"),
        headline=msg("The two agree on {right} of {n} {n:case|cases}."),
        verdict=msg("The two agree on {share} of cases"),
        charts=("heat_map", "roc"),
        goals=(Aim.YOUDEN,),
        tiles=("accuracy", "recall", "specificity", "kappa"),
        two_class=("recall", "specificity", "accuracy", "kappa", "ac1", "pabak"),
        many_class=("accuracy", "kappa", "kappa_linear", "kappa_quadratic", "ac1", "pabak"),
        report="paper",
        methods="published",
        layout="clinical",
        has_truth=False,
    ),
)
FIELDS = {field.id: field for field in _ALL}


def field_of_work(words: Wording) -> FieldOfWork:
    return FIELDS[words.field]
