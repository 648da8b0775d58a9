"""The clinical vocabulary, as a glossary laid over the machine-learning wording."""

import re

_WHOLE_TEXTS = {
    "Actual": "Condition",
    "Predicted": "Test result",
    "Negative predictive value": "NPV",
    "実際": "疾患の有無",
    "予測": "検査結果",
}

# A term that maps to itself shields a shorter one inside it.
_TERMS = {
    "average precision": "average precision",
    "balanced accuracy": "balanced accuracy",
    "precision": "PPV",
    "recall": "sensitivity",
    "threshold": "cut-off",
    "error rate": "misclassification rate",
    "share of positives": "prevalence",
    "平均適合率": "平均適合率",
    "適合率": "陽性的中率",
    "再現率": "感度",
    "正解率": "正診率",
    "誤答率": "誤分類率",
    "正例の割合": "有病率",
    "しきい値": "カットオフ値",
    "混同行列": "分割表",
}
_TERMS |= {old.capitalize(): new[0].upper() + new[1:] for old, new in _TERMS.items()}
_PLACE_OR_TERM = re.compile("|".join([r"\{[^}]*\}", *sorted(_TERMS, key=len, reverse=True)]))


def to_clinical(template: str) -> str:
    if template in _WHOLE_TEXTS:
        return _WHOLE_TEXTS[template]
    return _PLACE_OR_TERM.sub(lambda found: _TERMS.get(found[0], found[0]), template)
