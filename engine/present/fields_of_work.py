"""What people in each field expect to see first. A field changes no number."""

from dataclasses import dataclass

from engine.present.layout import Layout
from engine.project.evaluation import Evaluation
from engine.stats.records import Metric
from engine.stats.undecided import with_worst_cases
from engine.text import Message, msg
from engine.text.vocabulary import Vocabulary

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
    title: Message
    charts: tuple[str, ...]  # Those offered first, for two classes.
    percent: bool = True
    layout: Layout = "positive_first"
    shows_fractions: bool = True  # 47/50 beside a share.
    # Metrics by id. With none named, the evaluation's own first ones lead.
    two_class: tuple[str, ...] = ()
    many_class: tuple[str, ...] = ()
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
        """Of the id of a metric, a chart or a finding."""
        return self.has_truth or name in _NEED_NO_TRUTH


FIELDS: dict[Vocabulary, FieldOfWork] = {
    "ml": FieldOfWork(
        msg("Machine learning"),
        ("tradeoff", "roc", "prevalence"),
        percent=False,
        shows_fractions=False,
    ),
    "diagnostic": FieldOfWork(
        msg("Diagnostic test"),
        ("roc", "tradeoff", "prevalence"),
        layout="clinical",
        two_class=(
            *("recall", "specificity", "precision", "npv", "lr_pos", "lr_neg"),
            *("accuracy", "prevalence", "roc_auc"),
        ),
    ),
    "inspection": FieldOfWork(
        msg("Inspection"),
        ("rates", "tradeoff", "roc"),
        two_class=("fnr", "fpr", "alert_rate", "recall", "precision", "accuracy", "roc_auc"),
    ),
    "agreement": FieldOfWork(
        msg("Agreement"),
        ("heat_map", "roc"),
        layout="clinical",
        two_class=("recall", "specificity", "accuracy", "kappa", "ac1", "pabak"),
        many_class=("accuracy", "kappa", "kappa_linear", "kappa_quadratic", "ac1", "pabak"),
        has_truth=False,
    ),
}
