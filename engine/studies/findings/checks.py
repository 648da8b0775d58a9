"""The findings that an evaluation alone can give.

One that makes a claim about the model rests on a test, and fires on at most 5% of the models of
which that claim is false. Most also need the effect to be large enough to matter, so that a
million cases do not make everything a finding.
"""

from collections.abc import Callable, Iterator

from engine.project.evaluation import Evaluation
from engine.studies.finding import Finding
from engine.studies.findings.chance import majority, nearly_all_positive, worse_than_chance
from engine.studies.findings.classes import common_confusions, never_predicted, weakest_class
from engine.studies.findings.lean import error_lean, false_alarms_by_rarity
from engine.studies.findings.sample import few_cases, imbalance, rows_left_out
from engine.studies.findings.scores import better_threshold, poor_calibration, reversed_scores
from engine.studies.findings.selection import (
    fitted_here,
    one_class_only,
    output_in_filter,
    selected_by_output,
)

Check = Callable[[Evaluation], Iterator[Finding]]

CHECKS: tuple[Check, ...] = (
    reversed_scores,
    worse_than_chance,
    nearly_all_positive,
    never_predicted,
    false_alarms_by_rarity,
    majority,
    rows_left_out,
    imbalance,
    few_cases,
    better_threshold,
    error_lean,
    poor_calibration,
    common_confusions,
    weakest_class,
    fitted_here,
)
# These rest on no test, or on intervals that allow for clusters and weights.
_FOR_ANY_SAMPLE = (
    reversed_scores,
    rows_left_out,
    imbalance,
    few_cases,
    better_threshold,
    fitted_here,
)


def checks_for(evaluation: Evaluation) -> tuple[Check, ...]:
    if output_in_filter(evaluation):
        return selected_by_output, rows_left_out
    if any(one_class_only(evaluation)):
        return one_class_only, rows_left_out, few_cases
    return _FOR_ANY_SAMPLE if evaluation.is_clustered or evaluation.is_weighted else CHECKS
