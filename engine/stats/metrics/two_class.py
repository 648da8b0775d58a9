"""Metrics that need a positive class."""

import math

from engine.stats.metrics.formula import ALL, BETA_SQUARED, FN, FP, ONE, TN, TP, TWO, Root
from engine.stats.metrics.records import Gap, MatrixMetric
from engine.text import msg

NO_POSITIVES = Gap(TP + FN, msg("No case is actually positive."))
NO_NEGATIVES = Gap(FP + TN, msg("No case is actually negative."))
NONE_CALLED_POSITIVE = Gap(TP + FP, msg("Nothing was predicted positive."))
NONE_CALLED_NEGATIVE = Gap(FN + TN, msg("Nothing was predicted negative."))
POSITIVE_NEVER_OCCURS = Gap(TP + FN + FP, msg("No case is positive or was predicted positive."))
ANY_EMPTY_MARGIN = (NONE_CALLED_POSITIVE, NONE_CALLED_NEGATIVE, NO_POSITIVES, NO_NEGATIVES)

SENSITIVITY, SPECIFICITY = TP / (TP + FN), TN / (TN + FP)
PPV, NPV = TP / (TP + FP), TN / (TN + FN)

PRECISION = MatrixMetric(
    id="precision",
    name=msg("Precision"),
    synonyms=msg("positive predictive value"),
    formula=PPV,
    gaps=(NONE_CALLED_POSITIVE,),
    uncertainty="proportion",
    meaning=msg(
        "Of {whole} {whole:case|cases} called “{positive}”, {part} really {part:was|were}."
    ),
    advice=msg(
        "Rely on it when false alarms are costly. It ignores misses, and it falls when positives become rarer."
    ),
)
RECALL = MatrixMetric(
    id="recall",
    name=msg("Recall"),
    synonyms=msg("true positive rate, detection rate"),
    formula=SENSITIVITY,
    gaps=(NO_POSITIVES,),
    uncertainty="proportion",
    meaning=msg(
        "Of {whole} actual “{positive}” {whole:case|cases}, {part} {part:was|were} caught."
    ),
    advice=msg(
        "Rely on it when misses are costly. Never read it alone, as calling everything positive makes it 100%."
    ),
)
F1 = MatrixMetric(
    id="f1",
    name=msg("F1 score"),
    synonyms=msg("F-measure, Dice coefficient"),
    formula=TWO * TP / (TWO * TP + FN + FP),
    gaps=(POSITIVE_NEVER_OCCURS,),
    meaning=msg("Precision and recall for “{positive}”, weighed equally, come to {value}."),
    advice=msg(
        "Use it when misses and false alarms matter alike. It ignores true negatives, so it changes when the classes are swapped."
    ),
)
FBETA = MatrixMetric(
    id="fbeta",
    name=msg("Fβ score"),
    formula=(ONE + BETA_SQUARED) * TP / ((ONE + BETA_SQUARED) * TP + BETA_SQUARED * FN + FP),
    gaps=(POSITIVE_NEVER_OCCURS,),
    meaning=msg(
        "With recall for “{positive}” counted {beta} times as important as precision, they come to {value}."
    ),
    advice=msg(
        "A larger β favours recall and a smaller β favours precision; β = 1 gives F1. Choose β before looking at the result."
    ),
)
SPECIFICITY_METRIC = MatrixMetric(
    id="specificity",
    name=msg("Specificity"),
    synonyms=msg("true negative rate"),
    formula=SPECIFICITY,
    gaps=(NO_NEGATIVES,),
    uncertainty="proportion",
    meaning=msg(
        "Of {whole} actual “{negative}” {whole:case|cases}, {part} {part:was|were} rightly called so."
    ),
    advice=msg(
        "It does not depend on how common positives are. When they are rare, even a high value can leave most alarms false."
    ),
)
YOUDEN = MatrixMetric(
    id="youden",
    name=msg("Youden’s J"),
    synonyms=msg("informedness"),
    formula=SENSITIVITY + SPECIFICITY - ONE,
    gaps=(NO_POSITIVES, NO_NEGATIVES),
    bounds=(-1.0, 1.0),
    symmetric=True,
    meaning=msg(
        "The rate of calling “{positive}” is {value} higher for cases that are than for cases that are not."
    ),
    advice=msg(
        "0 is guessing and 1 is perfect. It treats both classes alike, however rare one is."
    ),
)
NPV_METRIC = MatrixMetric(
    id="npv",
    name=msg("Negative predictive value"),
    synonyms=msg("NPV"),
    formula=NPV,
    gaps=(NONE_CALLED_NEGATIVE,),
    uncertainty="proportion",
    meaning=msg(
        "Of {whole} {whole:case|cases} called “{negative}”, {part} really {part:was|were}."
    ),
    advice=msg(
        "It says how far a negative result can be trusted. It is high almost by itself when positives are rare."
    ),
)

FURTHER = (
    NPV_METRIC,
    MatrixMetric(
        id="fpr",
        name=msg("False positive rate"),
        synonyms=msg("FPR, fall-out"),
        formula=FP / (FP + TN),
        gaps=(NO_NEGATIVES,),
        uncertainty="proportion",
        better="lower",
        meaning=msg(
            "Of {whole} actual “{negative}” {whole:case|cases}, {part} raised a false alarm."
        ),
        advice=msg("It is 1 − specificity. It is not the share of alarms that are false."),
    ),
    MatrixMetric(
        id="fnr",
        name=msg("False negative rate"),
        synonyms=msg("FNR, miss rate"),
        formula=FN / (TP + FN),
        gaps=(NO_POSITIVES,),
        uncertainty="proportion",
        better="lower",
        meaning=msg(
            "Of {whole} actual “{positive}” {whole:case|cases}, {part} {part:was|were} missed."
        ),
        advice=msg("It is 1 − recall. Use it when a limit on misses has to be met."),
    ),
    MatrixMetric(
        id="fdr",
        name=msg("False discovery rate"),
        synonyms=msg("FDR"),
        formula=FP / (TP + FP),
        gaps=(NONE_CALLED_POSITIVE,),
        uncertainty="proportion",
        better="lower",
        meaning=msg(
            "Of {whole} {whole:case|cases} called “{positive}”, {part} {part:was|were} not."
        ),
        advice=msg("It is 1 − precision: the share of alarms that waste someone’s time."),
    ),
    MatrixMetric(
        id="for",
        name=msg("False omission rate"),
        synonyms=msg("FOR"),
        formula=FN / (FN + TN),
        gaps=(NONE_CALLED_NEGATIVE,),
        uncertainty="proportion",
        better="lower",
        meaning=msg(
            "Of {whole} {whole:case|cases} called “{negative}”, {part} {part:was|were} not."
        ),
        advice=msg("It is the risk that remains after a negative result."),
    ),
    MatrixMetric(
        id="prevalence",
        name=msg("Share of positives"),
        synonyms=msg("base rate"),
        formula=(TP + FN) / ALL,
        uncertainty="proportion",
        better=None,
        meaning=msg("Of {whole} {whole:case|cases}, {part} {part:is|are} actually “{positive}”."),
        advice=msg(
            "It describes the data, not the model. If it differs in service, precision and accuracy will differ too."
        ),
    ),
    MatrixMetric(
        id="alert_rate",
        name=msg("Share called positive"),
        synonyms=msg("alert rate"),
        formula=(TP + FP) / ALL,
        uncertainty="proportion",
        better=None,
        meaning=msg("Of {whole} {whole:case|cases}, {part} {part:was|were} called “{positive}”."),
        advice=msg("It is the workload, where every positive call is checked again."),
    ),
    YOUDEN,
    MatrixMetric(
        id="markedness",
        name=msg("Markedness"),
        formula=PPV + NPV - ONE,
        gaps=(NONE_CALLED_POSITIVE, NONE_CALLED_NEGATIVE),
        bounds=(-1.0, 1.0),
        symmetric=True,
        meaning=msg(
            "The chance of “{positive}” is {value} higher after a positive call than after a negative one."
        ),
        advice=msg("0 means that the call tells nothing. It depends on how common positives are."),
    ),
    MatrixMetric(
        id="jaccard",
        name=msg("Jaccard index"),
        synonyms=msg("intersection over union, threat score"),
        formula=TP / (TP + FN + FP),
        gaps=(POSITIVE_NEVER_OCCURS,),
        meaning=msg("Among cases that are “{positive}” or were called so, {value} are both."),
        advice=msg("It ranks models as F1 does, on a stricter scale. It ignores true negatives."),
    ),
    MatrixMetric(
        id="g_mean",
        name=msg("G-mean"),
        formula=Root(SENSITIVITY * SPECIFICITY),
        gaps=(NO_POSITIVES, NO_NEGATIVES),
        symmetric=True,
        meaning=msg(
            "The rates of finding “{positive}” and “{negative}” have a geometric mean of {value}."
        ),
        advice=msg("Use it for imbalanced classes: it drops to 0 if either class is ignored."),
    ),
    MatrixMetric(
        id="fowlkes_mallows",
        name=msg("Fowlkes–Mallows index"),
        formula=TP / Root((TP + FP) * (TP + FN)),
        gaps=(NONE_CALLED_POSITIVE, NO_POSITIVES),
        meaning=msg("Precision and recall for “{positive}” have a geometric mean of {value}."),
        advice=msg("It is like F1, but punishes a gap between the two less."),
    ),
    MatrixMetric(
        id="lr_pos",
        name=msg("Positive likelihood ratio"),
        synonyms=msg("LR+"),
        formula=SENSITIVITY / (FP / (FP + TN)),
        log_variance=FN / (TP * (TP + FN)) + TN / (FP * (FP + TN)),
        gaps=(NO_POSITIVES, NO_NEGATIVES, NONE_CALLED_POSITIVE),
        uncertainty="ratio",
        bounds=(0.0, math.inf),
        meaning=msg("A positive call multiplies the odds of “{positive}” by {value}."),
        advice=msg(
            "Above 10 is strong evidence, and 1 is none. It carries over to places where positives are rarer or commoner."
        ),
    ),
    MatrixMetric(
        id="lr_neg",
        name=msg("Negative likelihood ratio"),
        synonyms=msg("LR−"),
        formula=(FN / (TP + FN)) / SPECIFICITY,
        log_variance=TP / (FN * (TP + FN)) + FP / (TN * (FP + TN)),
        gaps=(NO_POSITIVES, NO_NEGATIVES, NONE_CALLED_NEGATIVE),
        uncertainty="ratio",
        bounds=(0.0, math.inf),
        better="lower",
        meaning=msg("A negative call multiplies the odds of “{positive}” by {value}."),
        advice=msg("Below 0.1 all but rules the class out, and 1 tells nothing."),
    ),
    MatrixMetric(
        id="dor",
        name=msg("Diagnostic odds ratio"),
        synonyms=msg("DOR"),
        formula=TP * TN / (FP * FN),
        log_variance=ONE / TP + ONE / FN + ONE / FP + ONE / TN,
        gaps=ANY_EMPTY_MARGIN,
        uncertainty="ratio",
        bounds=(0.0, math.inf),
        symmetric=True,
        meaning=msg(
            "The odds of a positive call are {value} times as high for “{positive}” as for “{negative}”."
        ),
        advice=msg(
            "It is handy for pooling studies, but hides whether the errors are misses or false alarms."
        ),
    ),
)
