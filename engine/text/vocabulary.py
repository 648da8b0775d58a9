"""Each field's own words, laid over the machine-learning wording."""

import re
from functools import cache
from typing import Literal, TypeAlias

from engine.text.messages import Message, msg

FieldId: TypeAlias = Literal["ml", "diagnostic", "inspection", "agreement"]

_TRUE_AND_FALSE = {
    "caught": msg("true positive"),
    "missed": msg("false negative"),
    "false alarm": msg("false positive"),
    "let through": msg("true negative"),
}
_DIFFER = msg(
    "the two differ on {wrong} of the comparator’s {n} “{name}” cases ({rate}, against {elsewhere} elsewhere)"
)
# Whole texts that a field puts another way, by their English.
_REWORDED: dict[FieldId, dict[str, Message]] = {
    "diagnostic": {
        **_TRUE_AND_FALSE,
        "Fewer false alarms": msg("Fewer false positives"),
        "Fewer misses": msg("Fewer false negatives"),
        "{m} “{name}”: {tp} caught, {fn} missed": msg(
            "{m} “{name}”: {tp} test positive, {fn} negative"
        ),
        "{n} “{name}”: {fp} false {fp:alarm|alarms}, {tn} let through": msg(
            "{n} “{name}”: {fp} test positive, {tn} negative"
        ),
        "The model": msg("The test"),
        "Actual": msg("Condition"),
        "Predicted": msg("Test result"),
        "The calls of “{main}” and “{rival}” on the same cases, in each actual class.": msg(
            "Results of “{main}” and “{rival}” in the same cases, by the reference standard."
        ),
        "Within each actual class, p is from {test}, and was not corrected for multiple comparisons.": msg(
            "The p-values for recall and specificity are from {test}, and were not corrected for multiple comparisons."
        ),
        "Within each actual class, each group was compared with all the others by one-sided Fisher tests, with Holm’s correction.": msg(
            "In cases with and without the condition separately, each group was compared with all the others by one-sided Fisher tests, with Holm’s correction."
        ),
        "Probability at which one would act": msg("Threshold probability"),
        "Negative predictive value": msg("NPV"),
        "Confusion matrix": msg("2×2 table"),
        "Plot of the groups": msg("Forest plot"),
        "Two models": msg("Two tests"),
        "Add a model": msg("Add a marker"),
        "For the ranking, every pair of models was tested, with Holm’s correction. A model may be the best if no other beats it.": msg(
            "Every pair of tests was compared, and those p-values were corrected by Holm’s method."
        ),
        "Models were compared on the same cases. Each verdict is read from the intervals of the differences, without correction: Tango’s for accuracy, recall and specificity. A corrected p-value has Holm’s correction for the number of pairs.": msg(
            "Tests were compared on the same cases. Paired differences in proportions have Tango’s intervals. Intervals were not corrected for multiple comparisons; a p-value that is called corrected has Holm’s correction."
        ),
        "Model: {name}": msg("Test: {name}"),
        "“{name}” is in view, in place of the model that was imported.": msg(
            "“{name}” is in view, in place of the test that was imported."
        ),
        "The scores are flipped.": msg("The marker is read the other way round."),
        "The scores of “{rival}” are flipped.": msg("“{rival}” is read the other way round."),
        "Alarms": msg("Positive results"),
        "“{rival}” fixes {fixed} {fixed:case|cases} and breaks {broke} (McNemar test of all errors, {p}).": msg(
            "Only “{rival}” is right in {fixed} {fixed:case|cases}, and only “{main}” in {broke} (McNemar test of all errors, {p})."
        ),
        "{n} positive {n:case|cases}": msg("{n} {n:case|cases} with the condition"),
        "{n} negative {n:case|cases}": msg("{n} {n:case|cases} without the condition"),
        "{n} of them negative": msg("{n} without the condition"),
        "Positive cases": msg("With the condition"),
        "Negative cases": msg("Without the condition"),
        "Undecided, and positive": msg("Undecided, with the condition"),
    },
    "inspection": {
        "caught": msg("detected"),
        "false alarm": msg("over-detected"),
        "let through": msg("passed"),
        "The model": msg("The inspection"),
        "Actual": msg("True state"),
        "Predicted": msg("Judged"),
        "There is no clear difference between “{rival}” and “{main}” in recall or specificity.": msg(
            "There is no clear difference between “{rival}” and “{main}” in misses or over-detection."
        ),
        "False negative rate": msg("Miss rate"),
        "False positive rate": msg("Over-detection rate"),
        "Share called positive": msg("Reject rate"),
        "It would take {n} positive cases with none missed, and there {m:is|are} {m}.": msg(
            "It would take {n} defects with none missed, and there {m:is|are} {m}."
        ),
        "Share undecided": msg("Sent to a second look"),
        "Undecided": msg("Second look"),
        "undecided": msg("second look"),
        "Undecided cases": msg("Cases sent to a second look"),
        "Of {whole} {whole:case|cases}, {part} {part:is|are} undecided.": msg(
            "Of {whole} {whole:case|cases}, {part} {part:is|are} sent to a second look."
        ),
        "{m} “{name}”: {tp} caught, {fn} missed": msg("{m} “{name}”: {tp} detected, {fn} missed"),
        "{n} “{name}”: {fp} false {fp:alarm|alarms}, {tn} let through": msg(
            "{n} “{name}”: {fp} over-detected, {tn} passed"
        ),
        "Choose a column such as site, fold, month or sex.": msg(
            "Choose a column such as line, shift or month."
        ),
    },
    "agreement": {
        "caught": msg("both positive"),
        "missed": msg("{short_1} only"),
        "false alarm": msg("{short_2} only"),
        "let through": msg("both negative"),
        "Actual": msg("Comparator"),
        "Predicted": msg("New method"),
        "Error rate": msg("Disagreement"),
        "All mistakes": msg("All disagreements"),
        "Reviewing only mistakes flatters a model. Reviewed so far: {mistakes_reviewed} of {mistakes} mistakes, but {correct_reviewed} of {correct} correct calls.": msg(
            "Reviewing only disagreements flatters the agreement. Reviewed so far: {mistakes_reviewed} of {mistakes} disagreements, but {correct_reviewed} of {correct} agreements."
        ),
        "Reviewed so far: {mistakes_reviewed} of {mistakes} mistakes, and {correct_reviewed} of {correct} correct calls.": msg(
            "Reviewed so far: {mistakes_reviewed} of {mistakes} disagreements, and {correct_reviewed} of {correct} agreements."
        ),
        "{wrong} of {n} “{name}” cases are missed ({rate}, against {elsewhere} elsewhere)": _DIFFER,
        "{wrong} of {n} “{name}” cases raise a false alarm ({rate}, against {elsewhere} elsewhere)": _DIFFER,
        "{wrong} of {n} cases are wrong, where their classes would give {expected}": msg(
            "the two differ on {wrong} of {n} cases, where their classes would give {expected}"
        ),
        "Actual class": msg("Comparator"),
        "Predicted class": msg("New method"),
        "It is not clear which column holds the actual class. Choose one of {columns}.": msg(
            "Which column is the comparator, or the first rater? Choose one of {columns}."
        ),
        "correct cases / all cases": msg("cases agreed on / all cases"),
        "correct cases / all cases, decided or not": msg(
            "cases agreed on / all cases, decided or not"
        ),
        "The predictions are those in the file.": msg("The ratings are those in the file."),
        "called rightly": msg("agreed"),
        "called wrongly": msg("not agreed"),
        "Undecided as wrong": msg("Undecided as disagreements"),
        "Undecided as right": msg("Undecided as agreements"),
        "{m} “{name}”: {tp} caught, {fn} missed": msg(
            "{m} “{name}” by {rater_1}: agreed on {tp}, not on {fn}"
        ),
        "{n} “{name}”: {fp} false {fp:alarm|alarms}, {tn} let through": msg(
            "{n} “{name}” by {rater_1}: agreed on {tn}, not on {fp}"
        ),
        "Fewer false alarms": msg("Fewer positive calls"),
        "Fewer misses": msg("More positive calls"),
        "Of {whole} actual “{positive}” {whole:case|cases}, {part} {part:was|were} caught.": msg(
            "Of {whole} {whole:case|cases} that {rater_1} calls “{positive}”, {rater_2} agrees on {part}."
        ),
        "Of {whole} actual “{negative}” {whole:case|cases}, {part} {part:was|were} rightly called so.": msg(
            "Of {whole} {whole:case|cases} that {rater_1} calls “{negative}”, {rater_2} agrees on {part}."
        ),
        "Of {whole} {whole:case|cases}, {part} {part:was|were} classified wrongly.": msg(
            "Of {whole} {whole:case|cases}, {rater_1} and {rater_2} differ on {part}."
        ),
        "Of {whole} {whole:case|cases}, {part} {part:was|were} classified correctly.": msg(
            "Of {whole} {whole:case|cases}, {rater_1} and {rater_2} agree on {part}."
        ),
        "Rely on it when misses are costly. Never read it alone, as calling everything positive makes it 100%.": msg(
            "It changes if the two methods are exchanged, and does not say which of them is right."
        ),
        "It does not depend on how common positives are. When they are rare, even a high value can leave most alarms false.": msg(
            "It changes if the two methods are exchanged, and does not say which of them is right."
        ),
        "Use it when the classes are about the same size and all errors cost the same. With a rare class it looks too good, so read MCC instead.": msg(
            "With a rare class it is high almost by itself. Read it beside the agreement in each class."
        ),
        "Agreement with the truth goes {value} of the way from chance to perfect.": msg(
            "Their agreement goes {value} of the way from chance to perfect."
        ),
        "The shade is a cell’s share of its actual class; the diagonal is correct.": msg(
            "The shade is a cell’s share of the cases that {rater_1} put in that class. The two agree on the diagonal."
        ),
    },
}

# Terms that change inside any text. One that maps to itself shields a shorter one within it.
_SHIELDED = (
    "average precision",
    "balanced accuracy",
    "threshold probabilities",
    "threshold probability",
    "平均適合率",
    "バランス正解率",
)
_TERMS: dict[FieldId, dict[str, str]] = {
    "diagnostic": {
        "precision": "PPV",
        "recall": "sensitivity",
        "threshold": "cut-off",
        "error rate": "misclassification rate",
        "share of positives": "prevalence",
        "適合率": "陽性的中率",
        "再現率": "感度",
        "正解率": "正診率",
        "バランス正解率": "バランス正診率",
        "誤答率": "誤分類率",
        "陽性の割合": "有病率",
        "しきい値": "カットオフ値",
        "混同行列": "2×2分割表",
        "誤検知": "偽陽性",
    },
    "inspection": {
        "recall": "detection rate",
        "再現率": "検出率",
        "誤答率": "誤判定率",
        "陽性の割合": "不良率",
        "誤検知": "過検出",
        "判定保留": "再検査",
    },
    "agreement": {
        "recall": "positive agreement",
        "specificity": "negative agreement",
        "accuracy": "overall agreement",
        "再現率": "陽性一致率",
        "特異度": "陰性一致率",
        "正解率": "全体一致率",
    },
}


def reworded(english: str, field: FieldId) -> str:
    other = _REWORDED.get(field, {}).get(english)
    return other.template if other else english


def in_terms(template: str, field: FieldId) -> str:
    if field not in _TERMS:
        return template
    terms, place_or_term = _glossary(field)
    return place_or_term.sub(lambda found: terms.get(found[0], found[0]), template)


@cache
def _glossary(field: FieldId) -> tuple[dict[str, str], re.Pattern[str]]:
    terms = {term: term for term in _SHIELDED} | _TERMS[field]
    terms |= {old.capitalize(): new[0].upper() + new[1:] for old, new in terms.items()}
    return terms, re.compile("|".join([r"\{[^}]*\}", *sorted(terms, key=len, reverse=True)]))
