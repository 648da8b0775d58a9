"""The one table of what tools and people call their columns, in English and Japanese."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.data.spelling import folded, is_number, squeezed
from engine.importing.words import tools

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
        " estimated inferred inference output guess classified forecast flagged"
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
_A_CALL = "(?:label|class|category|verdict|judge?ment|rating|grade|decision|annotation|answer|result|diagnosis)s?"
_BY_A_PERSON = re.compile(
    "(?:目視|病理|検査員|人手|人間|再(?=検査)|再?確認(?=結果))(?:検査|診断|判定|ラベル)?(?:結果)?"
    f"|(?:human|manual|expert|annotated|annotator|verified|confirmed|doctor|clinician|pathology){_A_CALL}"
)
_BY_A_MACHINE = re.compile(
    rf"(?:ai|ml|model|llm|gpt\w{{0,3}}|judge|auto|machine|system|classifier|cnn|モデル|自動)"
    f"(?:{_A_CALL}|ラベル|結果|分類)"
)
_FORMS = _set("id name value code text str num int binary bin encoded")
_OUTCOMES = _set(
    "fraud fraudulent spam defect defective anomaly anomalous outlier attack malicious malware"
    " phishing fake toxic churn churned default disease sick cancer malignant positive abnormal"
)
_CONTEXT = _set(
    "date time timestamp day month year note notes comment comments remark remarks memo region"
    " site country city sex gender split fold shift line weekday weekend"
)
_JAPANESE_CONTEXT = re.compile("日|備考|メモ|地域|施設|性別|ライン|号機|シフト")
_COUNT_PHRASES = _set("count1 countstar ncases numcases nrows rowcount")
_COUNT_OF = re.compile(r"count of |count\(.+\)$|(?:データの)?個数 ?[/:]")
_NOT_A_ROLE = _set(
    "date time timestamp ms version correct error path file by at cost usd price latency tokens"
    " seconds duration length"
)
_JAPANESE_NOT_A_ROLE = re.compile("日|時|者|理由|正誤|正解率|基準")
_INPUTS = _set("age year month day size fold epoch 年齢 年 月")
_ID = _set("id ids uuid guid key index idx inst row rowid no filename file image path")
_JAPANESE_ID = re.compile("番号|連番|ファイル|画像|id$")

_TOTALS = _set(
    "total totals grandtotal subtotal sum all overall 合計 総計 小計 計 総合計 全体 総数"
)
SUMMARIES = _TOTALS | _set("average avg mean 平均")
SPREADS = _set("std sd stdev stddev median min max 標準偏差 中央値")
_METRICS = re.compile(
    r"(?:class|avg|average|macro|micro|weighted|overall|balanced)*"
    r"(?:recall|precision|accuracy|f1(?:score)?|fmeasures?|fscore|sensitivity|specificity|support"
    r"|ppv|npv|error|errorrate|rate|kappa|mcc|avg|再現率|適合率|正解率|感度|特異度|f値|[陽陰]性的中率)"
    r"|(?:users?|producers?|u|p)accuracy|percent(?:age)?(?:correct)?|overallpercent(?:age)?"
)
_RESULTS = re.compile(
    r"[tf][pn]|[真偽][陽陰]性|accuracy|precision|recall|sensitivity|specificity|f1(?:score)?|mcc|auc"
    r"|errorrate|count|(?:正解|正答|適合|再現|検出|誤答|見逃し|一致|不良)[率数]|感度|特異度|f値|件数|精度"
)
_PROBABILITY = re.compile(r"prob|conf|propensity|^\.pred|^pr?(?:$|[\W\d_])|'|確率|確信度|信頼度")
_RISK = re.compile("risk|リスク|危険")
_CHANCE = re.compile(
    r"\b(?:y?prob(?:a|as|s|ability|abilities)?|conf(?:idence)?|likelihood|chance|propensity|risk)\d*\b"
    "|確率|確信度|信頼度|リスク|危険度"
)
_POINTS = re.compile("score|point|index|level|grade|class|categor|スコア|点|指数|レベル|ランク")
_ANOMALY = re.compile("anomal|outlier|novelty|abnormal|異常|外れ")
_PERCENT = re.compile("%|percent(?!ile)|(?<![a-z])pct(?![a-z])|パーセント|百分率")
_PERCENT_WORDS = _set("percent percentage パーセント 百分率")
_MEASUREMENTS = _set(
    "concentration conc titer titre absorbance od od450 dose voltage thickness serum plasma"
    " troponin tni tnt ctni ctnt crp psa procalcitonin dimer creatinine bilirubin bnp s100b"
    " ferritin lactate albumin glucose cea afp tsh"
)
_UNIT = re.compile(
    r"(?<![a-z])(?:[kmμunpf]?(?:g|mol|eq|iu|u)|copies|cfu) ?(?:/|_?per_?|_| ) ?[mμud]?l(?![a-z])"
    r"|[(\[] ?(?:[kcmμun]?(?:m|g|l|s|v|a|pa|hz|mol)|mmhg|ppm|ppb|db|°c|iu|sec|min)[23]? ?(?:/.+)?[)\]]"
    r"|[_ ](?:mm|cm|[μun]m|mg|[μunp]g|kg|ml|mv|ppm|ppb|mmhg|ngml|mgdl|pgml)$"
    r"|濃度|吸光度|測定値|トロポニン"
)
_NO_ANSWER = _set("other others none reject rejected unclassified background その他")
_UNDECIDED = _set(
    "undecided indeterminate undetermined inconclusive equivocal unsure notsure uncertain unclear"
    " unknown borderline grey gray greyzone grayzone abstain abstained invalid unparsed ungradable"
    " uninterpretable unreadable nondiagnostic retest recheck"
    " 不明 判定保留 保留 判定不能 判定不可 判定困難 判別不能 鑑別困難 再検査 要再検査 再検 要再検 要確認"
    " グレー グレーゾーン 境界域"
)
_UNDECIDED_MARKS = _set("? ± +/- (±) △")
_PATIENT = re.compile(
    "(?:(?:study|anon)?(?:patient|subject|participant|subj|person|animal|mouse|donor)s?"
    "|患者|被験者|被検者|対象者|受診者|参加者)(?:id|uid|no|num|number|code|key|name|番号|名|氏名|コード)?"
    "|(?:pt|pat|sub|カルテ|症例)(?:id|no|番号)|pid|mrn|usubjid"
)
_RATER = re.compile(
    r"(?:rater|reader|observer|annotator|assessor|examiner|grader|coder|judge"
    r"|inspector|appraiser|pathologist|radiologist|評価者|評定者|読影者|観察者|判定者|検者|検査員)(?:[a-z]|\d+)"
)
_SAMPLING_WEIGHTS = re.compile(
    "(?:sample|samp|smpl|case|instance|row|survey|svy|sampling|design|importance|final|p|ip)(?:weights?|wgt|wt)"
    "|weights|ipw|iptw|(?:標本|抽出|サンプル|サンプリング)?の?(?:重み|ウ[ェエ]イト)|抽出倍率|拡大係数"
)
_WEIGHTS = re.compile(f"{_SAMPLING_WEIGHTS.pattern}|weight|wgt|wt|w")
_MODELS = re.compile(
    "(?:model|classifier|algorithm|algo|method|learner|estimator|checkpoint|prompt|clf|system|backbone)(?:name|id)?"
    "|epoch|threshold|cutoff|モデル名?|手法|アルゴリズム|しきい値|閾値|カットオフ値?"
)
_PARTS = re.compile(
    "fold|split|study|author|site|cent(?:er|re)|eye|side|visit|view|slice|lesion"
    "|lot|batch|line|day|month|分割|研究|著者|施設|左右|部位|ロット|ライン|月"
)
_KINDS = _set(
    "site center centre hospital clinic ward department region country state city area zone store"
    " line machine station tool camera sensor device scanner plant factory shift lot batch product"
    " sku item part material defect error model run fold split group arm cohort class category"
    " type label topic task source dataset language version channel segment day week month year"
)
_JAPANESE_KINDS = re.compile(
    "施設|病院|病棟|診療科|部署|地域|店|ライン|号機|設備|装置|機種|工程|工場|カメラ|金型|ロット|製品|商品|部品|品番|品名|品種|型番|不良|モデル|クラス|グループ|種類|種別"
)
_PERSONAL = re.compile(
    r"\b(?:(?:sur|first|last|full|given|family|user|nick) ?name|initials|e ?mail|phone|tel|address"
    r"|ssn|dob|birth ?(?:day|date)|date of birth)\b"
    r"|^(?:customer|client|user|member|employee|student|author|owner|operator|inspector|worker"
    r"|doctor|physician|nurse|surgeon|radiologist|technician|annotator|reviewer|sender|speaker"
    r"|agent|driver|who|staff|attending|consultant|pathologist|clinician|provider|teacher|manager"
    r"|assignee|reader|rater|pt|dr|gp)(?: (?:id|name|no|code))?$| by$"
    "|氏名|名前|姓|フリガナ|ふりがな|住所|電話|メール|生年月日|担当|主治医|医師|顧客$|[者員]名?$"
)
# In the order of `Counts`.
CELL_NAMES = [
    rf"(?<![a-z])(?:{english}|{japanese})(?![a-z])(?:数|件数)?(?: ?\((?:{english}|{japanese})\))?"
    for english, japanese in (
        ("tp|true[ _-]?positives?", "真陽性"),
        ("fn|false[ _-]?negatives?", "偽陰性"),
        ("fp|false[ _-]?positives?", "偽陽性"),
        ("tn|true[ _-]?negatives?", "真陰性"),
    )
]

# What may stand beside a class's name in the header of its score column.
_SCORE_WORD = "|".join(
    [*_WORDS["score"], "predicted", "predictions?", "outputs?", "preds?", "scored", "p"]
)
_SCORE_AFFIX = re.compile(
    rf"[\W_]*(?:(?:y|class)[\W_]*)?(?:(?:{_SCORE_WORD}|予測|確率|スコア|確信度|の|である)[\W_]*)+"
    r"(?:(?:for|of|class|label|is)[\W_]*)*"
    rf"|{'|'.join(tools.SCORE_PREFIXES)}"
)


class Name(NamedTuple):
    role: str | None
    rank: int = 0


def words_of(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=32768)
def name_of(header: str) -> Name:
    """Returns the role that a header suggests, and how plainly."""
    text, words, whole = folded(header), words_of(header), squeezed(header)
    if tools.PRIMED_PREDICTION.fullmatch(text):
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
    if _BY_A_MACHINE.fullmatch(whole) and not whole.endswith("decision"):
        return Name("predicted", PARTIAL)
    for role, known in _WORDS.items():
        if known.intersection(words):
            allowed = known | _FILLER | (_WORDS["predicted"] if role == "score" else set())
            return Name(role, EXACT if allowed.issuperset(words) else PARTIAL)
    for role, stems in _JAPANESE.items():
        if stem := next((stem for stem in stems if stem in whole), None):
            rest = _JAPANESE_FILLER.sub("", whole.replace(stem, ""))
            return Name(role, PARTIAL if rest else EXACT)
    if whole == "p" or re.fullmatch(r"pr? ?\(.+\)", text):
        return Name("score", PARTIAL)
    if words and (_WEAK_ACTUAL | _FORMS).issuperset(words) and _WEAK_ACTUAL & set(words):
        return Name("actual", WEAK)
    return Name(None)


def subject_of(header: str) -> frozenset[str]:
    """Returns what a header is about, without the words for its role: SVM, of `Prob_SVM`."""
    text = re.sub("|".join(stem for stems in _JAPANESE.values() for stem in stems), " ", header)
    return frozenset(words_of(text)).difference(*_WORDS.values(), _FILLER, {"is", "p", "の"})


class RoleAndLabel(NamedTuple):
    role: str
    label: str
    pattern: str  # The header, with * in place of the label.


def role_and_label(header: str) -> RoleAndLabel | None:
    """Splits `true_cat` or `cat_pred`, which say what a column holds and for which label."""
    cuts = [found.span() for found in re.finditer(r"[_. :=-]+", header)]
    splits = [(header[:end], header[end:], "{}*") for _, end in reversed(cuts)]
    splits += [(header[start:], header[:start], "*{}") for start, _ in cuts]
    for affix, label, form in splits:
        role, rank = name_of(affix)
        if role and rank != PARTIAL and label and subject_of(label):
            return RoleAndLabel(role, label, form.format(affix))
    return None


def is_by_a_person(header: str) -> bool:
    return bool(_BY_A_PERSON.fullmatch(squeezed(header)))


def names_an_outcome(header: str) -> bool:
    """Whether it asks if a case is what models look for, as `is_fraud` does."""
    words = words_of(header)
    marks = {"is", "has", "flag"}
    return len(words) == 2 and bool(marks.intersection(words) and _OUTCOMES.intersection(words))


def is_context(header: str) -> bool:
    """Whether it tells when or where a case arose, or is a note. That is no class and no score."""
    return bool(_CONTEXT.intersection(words_of(header)) or _JAPANESE_CONTEXT.search(header))


def names_roles(row: Sequence[str]) -> bool:
    """Whether a row may be the header of a table of cases."""
    names = [name_of(cell) for cell in row if not (cell.isdigit() or is_number(cell))]
    roles = {name.role for name in names}
    if "actual" in roles and roles & {"predicted", "score"}:
        return True
    return ("actual", EXACT) in names and len(names) == len(row) and sum(map(bool, row)) > 2


def count_columns(header: Sequence[str]) -> list[int]:
    """Returns the places of TP, FN, FP and TN, if each is named once."""
    cells = [re.sub(r"^(?:val|valid|test|eval|n|num)[_ /.]", "", folded(c)) for c in header[:200]]
    found = [[i for i, c in enumerate(cells) if re.fullmatch(name, c)] for name in CELL_NAMES]
    return [place for [place] in found] if all(len(each) == 1 for each in found) else []


def is_total(name: str) -> bool:
    return squeezed(name) in _TOTALS or bool({"total", "totals"}.intersection(words_of(name)))


def is_metric(name: str) -> bool:
    return bool(_METRICS.fullmatch(squeezed(name))) or name.startswith(("%", "％"))


def is_result(cell: str) -> bool:
    """Whether it names what people work out under a table of cases."""
    return bool(_RESULTS.fullmatch(squeezed(cell)))


def is_no_answer(label: str) -> bool:
    """Whether it is a class that a model may give though no case belongs to it."""
    return squeezed(label) in _NO_ANSWER or is_undecided(label) or label in tools.NO_LABEL_HEADINGS


def is_undecided(label: str) -> bool:
    return squeezed(label) in _UNDECIDED or folded(label) in _UNDECIDED_MARKS


def names_a_rater(header: str) -> bool:
    """Whether it names one of several, as `rater_A` is."""
    return bool(_RATER.fullmatch(squeezed(header)))


def names_a_patient(header: str) -> bool:
    return bool(_PATIENT.fullmatch(squeezed(header)))


def names_a_kind(header: str) -> bool:
    """Whether a column says which line, product or the like, of which there are few and none a person."""
    words = [word.rstrip("0123456789") for word in words_of(header)]
    return bool(_KINDS.intersection(words) or _JAPANESE_KINDS.search(header))


def names_someone(header: str) -> bool:
    """Whether a column holds names or ids, or else what identifies a person."""
    if names_a_patient(header) or _PERSONAL.search(" ".join(words_of(header))):
        return True
    is_label = is_id(header) or re.search("name$|名|コード|code$|num(?:ber)?$", folded(header))
    return bool(is_label) and not names_a_kind(header)


def is_an_input(header: str) -> bool:
    """Whether it is a measure of the case or of the run, which no model gives as its score."""
    words = words_of(header)
    return bool((_NOT_A_ROLE | _INPUTS).intersection(words)) or is_weight(header)


def may_be_a_measure(header: str) -> bool:
    """Whether it is a name for a count that is as often a feature's: a frequency, or nitrogen."""
    return squeezed(header) in ("n", "freq", "frequency", "頻度", "個数", "人数", "度数")


def says_probability(header: str) -> bool:
    return bool(_PROBABILITY.search(folded(header)))


def is_probability(header: str, lowest: float, highest: float) -> bool:
    """A marker may lie between 0 and 1 too, so the name or the spread must say that it is one."""
    if lowest < 0 or highest > 1 or names_a_measurement(header):
        return False
    return says_probability(header) or lowest <= 0.5 <= highest


def is_percentage(header: str, lowest: float, highest: float) -> bool:
    """Whether a column is a probability in percent. Points of risk and HbA1c (%) are not."""
    if lowest < 0 or not 1 < highest <= 100 or names_a_measurement(header):
        return False
    text, words = folded(header), set(words_of(header))
    says_percent, says_chance = _PERCENT.search(text), _CHANCE.search(" ".join(words_of(header)))
    if says_percent and (says_chance or name_of(header).role or words <= _PERCENT_WORDS):
        return True
    if says_chance and not (_POINTS.search(text) and _RISK.search(text)):
        return True
    return bool(says_percent or says_chance) and lowest < 25 and highest > 75


def names_an_anomaly_score(header: str) -> bool:
    """Such a score ranks the cases, and never claimed to be a probability."""
    return bool(_ANOMALY.search(folded(header))) and not says_probability(header)


def names_a_measurement(header: str) -> bool:
    """Whether the name has a unit, or a word such as concentration."""
    is_worded = bool(_MEASUREMENTS.intersection(words_of(header))) and not says_probability(header)
    return is_worded or bool(_UNIT.search(folded(header)))


def is_weight(header: str) -> bool:
    return bool(_WEIGHTS.fullmatch(squeezed(header)))


def names_sampling_weights(header: str) -> bool:
    """A plain "weight" is as often a body's."""
    return bool(_SAMPLING_WEIGHTS.fullmatch(squeezed(header)))


def names_a_model(header: str) -> bool:
    """Whether it is a column that says which model, or which setting of one, a row comes from."""
    return bool(_MODELS.fullmatch(squeezed(header)))


def names_a_part(header: str) -> bool:
    """Whether it is a column that says which share of the cases, or which part of one, a row is about."""
    return any(_PARTS.fullmatch(word.rstrip("0123456789名")) for word in words_of(header))


def is_id(header: str) -> bool:
    words = words_of(header)
    if not words or words[0] == "unnamed":
        return True
    return words[-1] in _ID or bool(_JAPANESE_ID.search(folded(header)) and not header.isascii())


def is_pivot_caption(cell: str) -> bool:
    return bool(_COUNT_OF.match(text := folded(cell)) or re.match("sum of |合計 ?/", text))


def is_verdict(header: str) -> bool:
    """Whether it is a column that says whether the prediction was right: it looks like a label and
    is none.
    """
    marks = {"correct", "error", "match", "hit", "正誤", "一致"}
    return name_of(header).role is None and bool(marks.intersection(words_of(header)))


def truth_named_in(header: str) -> set[str]:
    """`Prediction (species)` and `y'` say what the truth's column is called."""
    found = (pattern.fullmatch(folded(header)) for pattern in tools.PREDICTION_OF)
    return {match[1] for match in found if match}


def without_caption(header: str) -> str:
    return folded(header).partition(":")[0]


def class_splits(header: str) -> list[tuple[tuple[str, str], str]]:
    """Returns each way to read a header as a class's name between score words: ((before, after), name)."""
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
