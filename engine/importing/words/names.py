"""The one table of what tools and people call their columns, in English and Japanese."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from engine.data.spelling import folded, squeezed

EXACT, PARTIAL, WEAK = 3, 2, 1


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# In order of precedence: 予測確率 is a score, not a prediction.
_WORDS = {
    "score": _set(
        "score scores prob probs proba probas probability probabilities confidence conf logit"
        " logits likelihood propensity risk decision pscore yprob yproba yscore"
    ),
    "predicted": _set(
        "predicted prediction predictions predict pred preds ypred yhat hat scored estimate"
        " estimated inferred inference output guess classified forecast"
    ),
    "actual": _set(
        "actual actuals truth true ytrue ytest groundtruth gt gold obs observed reference ref"
        " expected real"
    ),
    "count": _set("count counts cnt freq frequency n"),
}
_JAPANESE = {
    "score": ("スコア", "確率", "異常度", "確信度", "信頼度", "尤度", "得点", "点数"),
    "actual": ("実際", "正解", "実測", "真値", "確定診断", "実績", "真の", "教師", "真実"),
    "predicted": ("予測", "判定", "推論", "検査結果", "推定", "予想", "分類結果", "出力"),
    "count": ("件数", "度数", "個数", "人数", "頻度", "例数"),
}
_JAPANESE_FILLER = re.compile("ラベル|クラス|結果|値|の|予測|異常|ai|モデル")
_FILLER = _set("y class classes label labels value values ground standard function raw of the")
_WEAK_ACTUAL = _set(
    "label labels class target targets y outcome response answer diagnosis category"
    " ラベル クラス 目的変数 診断"
)
_ACTUAL_PHRASES = _set("ytest yval yvalid correctlabel correctanswer correctclass 疾患の有無 疾患")
_BY_A_PERSON = re.compile("(?:目視|病理)(?:検査|診断|判定)?(?:結果)?|(?:human|manual|expert)label")
_COUNT_PHRASES = _set("count1 countstar ncases numcases nrows rowcount")
_COUNT_OF = re.compile(r"count of |count\(.+\)$|(?:データの)?個数 ?[/:]")
_NOT_A_ROLE = _set("date time timestamp ms version correct error path file by at")
_JAPANESE_NOT_A_ROLE = re.compile("日|時|者|理由|正誤|正解率|基準")
_ID = _set("id ids uuid guid key index idx inst row rowid no filename file image path")
_JAPANESE_ID = re.compile("番号|連番|ファイル|画像|id$")

TOTALS = _set("total totals grandtotal subtotal sum all overall 合計 総計 小計 計 総合計 全体 総数")
SUMMARIES = TOTALS | _set("average avg mean 平均")
METRIC_NAMES = re.compile(
    r"(?:class|avg|average|macro|micro|weighted|overall|balanced)*"
    r"(?:recall|precision|accuracy|f1(?:score)?|fmeasures?|fscore|sensitivity|specificity|support"
    r"|ppv|npv|error|errorrate|rate|kappa|mcc|avg|再現率|適合率|正解率|感度|特異度|f値|[陽陰]性的中率)"
)

# What may stand beside a class's name in the header of its score column.
_SCORE_WORD = "|".join([*_WORDS["score"], "predicted", "prediction", "preds?", "scored", "p"])
_SCORE_AFFIX = re.compile(
    rf"[\W_]*(?:(?:y|class)[\W_]*)?(?:(?:{_SCORE_WORD}|予測|確率|スコア|確信度|の|である)[\W_]*)+"
    r"(?:(?:for|of|class|label|is)[\W_]*)*"
    r"|p ?\(.*= ?"  # KNIME: P (species=setosa)
    r"|\w+'__"  # Neural Network Console: y'__3
)
_BUILT_ON_TRUTH = (
    re.compile(r"(\w+)'(?:__\d+)?(?::.*)?"),
    re.compile(r"(?:prediction|predicted|pred|予測)[ _.]*\(?(.+?)\)?"),
    re.compile(r"(.+?)[ _.の]*\(?(?:prediction|predicted|pred|予測)\)?"),
)


class Name(NamedTuple):
    role: str | None
    rank: int = 0


def words_of(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def name_of(header: str) -> Name:
    """The role that a header suggests, and how plainly."""
    text, words, whole = folded(header), words_of(header), squeezed(header)
    if re.fullmatch(r"\w+'(?::.*)?", text):
        return Name("predicted", EXACT)
    if whole in _ACTUAL_PHRASES:
        return Name("actual", EXACT)
    if whole in _COUNT_PHRASES or _COUNT_OF.match(text):
        return Name("count", EXACT)
    if _NOT_A_ROLE.intersection(words) or _JAPANESE_NOT_A_ROLE.search(text):
        return Name(None)
    if is_id(header) and not _FILLER.intersection(words):
        return Name(None)
    if _BY_A_PERSON.fullmatch(whole):
        return Name("actual", WEAK)
    for role, known in _WORDS.items():
        if known.intersection(words):
            allowed = known | _FILLER | (_WORDS["predicted"] if role == "score" else set())
            return Name(role, EXACT if allowed.issuperset(words) else PARTIAL)
    for role, stems in _JAPANESE.items():
        if stem := next((stem for stem in stems if stem in whole), None):
            rest = _JAPANESE_FILLER.sub("", whole.replace(stem, ""))
            return Name(role, PARTIAL if rest else EXACT)
    if whole == "p":
        return Name("score", PARTIAL)
    if words and (_WEAK_ACTUAL | {"id", "name"}).issuperset(words) and _WEAK_ACTUAL & set(words):
        return Name("actual", WEAK)
    return Name(None)


def is_id(header: str) -> bool:
    words = words_of(header)
    if not words or words[0] == "unnamed":
        return True
    return words[-1] in _ID or bool(_JAPANESE_ID.search(folded(header)) and not header.isascii())


def is_pivot_caption(cell: str) -> bool:
    return bool(_COUNT_OF.match(text := folded(cell)) or re.match("sum of |合計 ?/", text))


def is_verdict(header: str) -> bool:
    """A column that says whether the prediction was right: it looks like a label and is none."""
    marks = {"correct", "error", "match", "hit", "正誤", "一致"}
    return name_of(header).role is None and bool(marks.intersection(words_of(header)))


def truth_named_in(header: str) -> set[str]:
    """`Prediction (species)` and `y'` say what the truth's column is called."""
    found = (pattern.fullmatch(folded(header)) for pattern in _BUILT_ON_TRUTH)
    return {match[1] for match in found if match}


def without_caption(header: str) -> str:
    return folded(header).partition(":")[0]


def class_splits(header: str) -> list[tuple[tuple[str, str], str]]:
    """Each way to read a header as a class's name between score words: ((before, after), name)."""
    text = unicodedata.normalize("NFKC", header).strip()[:120]
    if "'__" in text:
        text = text.partition(":")[0]
    splits = [(("", ""), text)]
    for cut in range(1, len(text)):
        before, after = text[:cut].casefold(), text[cut:].casefold()
        if _SCORE_AFFIX.fullmatch(before):
            closers = sum(map(before.count, '(["'))
            splits.append(((before, ""), text[cut : len(text) - closers]))
        if len(after) > 1 and _SCORE_AFFIX.fullmatch(after):
            splits.append((("", after), text[:cut]))
    return splits
