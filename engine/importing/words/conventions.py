"""Which of two labels is the positive one by custom."""

import re
from collections.abc import Sequence

from engine.data.spelling import label_key

# (positive, negative). A file with only one of a pair is given the other as its second class.
_PAIRS = [
    tuple(pair.split("/"))
    for pair in [
        "1/0",
        "yes/no",
        "y/n",
        "t/f",
        "positive/negative",
        "pos/neg",
        "p/n",
        "+/-",
        "(+)/(-)",
        "present/absent",
        "ng/ok",
        "abnormal/normal",
        "anomaly/normal",
        "anomalous/normal",
        "fail/pass",
        "failed/passed",
        "bad/good",
        "defect/good",
        "defective/good",
        "malignant/benign",
        "spam/ham",
        "fraud/legit",
        "fraudulent/legitimate",
        "disease/healthy",
        "diseased/healthy",
        "sick/healthy",
        "case/control",
        "detected/undetected",
        "陽性/陰性",
        "陽/陰",
        "異常/正常",
        "不良/良",
        "不良品/良品",
        "不合格/合格",
        "有/無",
        "あり/なし",
        "有り/無し",
        "はい/いいえ",
        "悪性/良性",
        "正例/負例",
        "該当/非該当",
        "真/偽",
        "異常あり/異常なし",
    ]
]
_POSITIVE = {positive for positive, _ in _PAIRS}
_NEGATIVE = {negative for _, negative in _PAIRS} | {"-1"}
_NEGATION = re.compile(r"(?:not|non|no|非|≠|~|¬)[-_]?(.+)|(.+?)(?:なし|無し|以外)")


def conventional_positive(labels: Sequence[str]) -> int | None:
    if len(labels) != 2:
        return None
    keys = [label_key(label).casefold() for label in labels]
    # One letter alone is no convention: F is female as often as false.
    lone = [len(key) == 1 and key.isascii() and key.isalpha() for key in keys]
    for index in (0, 1):
        own, other = keys[index], keys[1 - index]
        if (own, other) in _PAIRS:
            return index
    votes = [
        0 if single else (key in _POSITIVE) - (key in _NEGATIVE)
        for key, single in zip(keys, lone, strict=True)
    ]
    if votes[0] != votes[1]:
        return votes.index(max(votes))
    for index in (0, 1):
        negated = _NEGATION.fullmatch(keys[1 - index])
        if negated and (negated[1] or negated[2]) == keys[index].removesuffix("あり"):
            return index
    for index in (0, 1):
        if keys[index].endswith("+") and keys[1 - index] == keys[index][:-1] + "-":
            return index
    return None


def is_negative_word(word: str) -> bool:
    return word.casefold() in _NEGATIVE and (len(word) > 1 or not word.isascii())


def counterpart(label: str) -> str | None:
    """Returns the other class of the pair that a label belongs to, in the same letter case."""
    key = label.casefold()
    for pair in (("true", "false"), *_PAIRS):
        if key in pair:
            other = pair[1 - pair.index(key)]
            return other.upper() if label.isupper() else other.title() if label.istitle() else other
    return None
