"""The cases in view that also served to choose the threshold, and so cannot prove it."""

import numpy as np

from engine.data.cases import Cases
from engine.present.rule_text import rule_name
from engine.project.evaluation import Evaluation
from engine.project.rule import AnyFit
from engine.text import Message, msg
from engine.updating.fitted_cases import fitted_rows


def fit_from_elsewhere(evaluation: Evaluation) -> AnyFit | None:
    """Returns the rule's fit, if it was made for the class in view but on another set of cases."""
    fit = evaluation.fit
    if not (fit and evaluation.dataset) or evaluation.was_fitted_here:
        return None
    return fit if fit.positive == evaluation.studied_labels else None


def overlap_caution(evaluation: Evaluation) -> Message | None:
    if not (shared := cases_shared_with_fit(evaluation)):
        return None
    if evaluation.is_clustered:
        return msg(
            "{n} of these cases share a patient or unit with those that the {rule} was chosen on, so this is not an independent test of it.",
            n=shared,
            rule=rule_name(evaluation),
        )
    return msg(
        "{n} of these cases also served to choose the {rule}, so this is not an independent test of it.",
        n=shared,
        rule=rule_name(evaluation),
    )


def cases_shared_with_fit(evaluation: Evaluation) -> int:
    fresh = _fresh_cases(evaluation)
    return 0 if fresh is None else evaluation.case_count.total - fresh.total


def on_fresh_cases(evaluation: Evaluation) -> Evaluation:
    """Returns the same subject without the cases that its threshold was chosen on elsewhere."""
    fresh, predictions = _fresh_cases(evaluation), evaluation.predictions
    if fresh is None or predictions is None or fresh is predictions.cases:
        return evaluation
    model = fresh.model(evaluation.model_name)
    return evaluation.with_predictions(predictions.of_other(fresh, model))


def _fresh_cases(evaluation: Evaluation) -> Cases | None:
    fit, predictions, dataset = (
        fit_from_elsewhere(evaluation),
        evaluation.predictions,
        evaluation.dataset,
    )
    if fit is None or predictions is None or dataset is None:
        return None
    cases, project, model = predictions.cases, evaluation.project, evaluation.model_name

    def find() -> tuple[Cases | None]:
        rows = fitted_rows(project, fit, model, dataset)
        is_shared = cases.pick(rows)
        if cases.clusters is not None and dataset.cases.clusters is not None:
            # A patient's other samples are no independent test either.
            is_shared = np.isin(cases.clusters, dataset.cases.clusters[dataset.cases.pick(rows)])
        return (cases.take(np.flatnonzero(~is_shared)) if is_shared.any() else None,)

    datasets = tuple((each.version, each.columns) for each in project.datasets)
    return cases.memo.get(("fresh", fit, model, datasets), find)[0] or cases
