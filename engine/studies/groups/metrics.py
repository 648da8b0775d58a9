"""Which metrics are worked out for each group, and which of them a field of work shows."""

from collections.abc import Sequence

from engine.present.fields_of_work import FIELDS, FieldOfWork
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import MANY_CLASS_FIRST
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.stats.metrics.undecided import UNDECIDED_METRICS, WORST_CASE, UndecidedMetric
from engine.stats.thresholds.targets import COMPLEMENT, Requirements
from engine.studies.groups.figures import is_dense
from engine.studies.groups.grouping import GroupBy

AREAS = ("roc_auc", "macro_roc_auc")
ALWAYS_SHOWN = (*AREAS, *(metric.id for metric in UNDECIDED_METRICS))

# They say little that a neighbouring column does not.
_LEFT_OUT = ("error_rate", "fbeta")
_SECONDARY = ("macro_precision", "macro_recall")
_TESTED = ("recall", "specificity")
_MOST_COLUMNS = 5


def measured(evaluation: Evaluation) -> tuple[Metric, ...]:
    """Returns those of every field, as a change of field calculates nothing."""
    leading = {m.id for field in FIELDS.values() for m in field.leading(evaluation)}
    wanted = leading.difference(_LEFT_OUT).union(_targeted(evaluation), _chosen(evaluation))
    metrics = [metric for metric in evaluation.metrics if metric.id in wanted]
    if is_dense(evaluation):
        return tuple(metrics)
    if evaluation.positive is not None:
        return tuple(m for m in metrics if not isinstance(m, UndecidedMetric))
    # Only those to which a class with no case makes no difference.
    return tuple(m for m in metrics if m in MANY_CLASS_FIRST)


def offered(
    evaluation: Evaluation, metrics: Sequence[Metric], field: FieldOfWork, rate: Metric | None
) -> list[Metric]:
    """Returns them in the field's order. With `rate`, the groups divide only the class of that rate."""
    known = {metric.id: metric for metric in metrics}
    ids = [
        *(metric.id for metric in field.leading(evaluation)),
        *_targeted(evaluation),
        *_chosen(evaluation),
    ]
    ids += filter(field.suits, AREAS)
    if rate:
        ids = [name for name in (*ids, rate.id) if name in (rate.id, COMPLEMENT[rate.id])]
    return [known[name] for name in dict.fromkeys(ids) if name in known]


def leading(metrics: Sequence[Metric]) -> list[Metric]:
    """Returns the few of them that a table has room for, with the AUC. None is 1 − another."""
    kept: dict[str, Metric] = {}
    for metric in metrics:
        if (
            isinstance(metric, MatrixMetric)
            and metric.id not in _SECONDARY
            and COMPLEMENT.get(metric.id) not in kept
        ):
            kept[metric.id] = metric
    if undecided := [m for m in metrics if isinstance(m, UndecidedMetric)]:
        # Each figure that is shown needs room for its worst case.
        shown = {*ALWAYS_SHOWN, *(name for name, worst in WORST_CASE.items() if worst in undecided)}
        return [m for m in metrics if m.id in shown]
    return [*list(kept.values())[:_MOST_COLUMNS], *(m for m in metrics if m.id in ALWAYS_SHOWN)]


def first(evaluation: Evaluation, metrics: Sequence[Metric], wanted: Sequence[str]) -> Metric:
    """Returns the first that is wanted, or else has a target, or else is tested."""
    targeted = _targeted(evaluation)
    for name in (*wanted, *targeted, *_TESTED):
        for metric in metrics:
            if metric.id == name or (name in _TESTED and metric.id == COMPLEMENT[name]):
                return metric
    return metrics[0]


def _targeted(evaluation: Evaluation) -> list[str]:
    return [target.metric for target in evaluation.project.settings(Requirements).targets]


def _chosen(evaluation: Evaluation) -> list[str]:
    return list(filter(None, [evaluation.project.settings(GroupBy).metric]))
