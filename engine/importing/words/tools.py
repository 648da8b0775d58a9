"""Each tool's habits, as data. The readers hold no tool's name."""

import re

# --- In tables of cases ---

# Header of a prediction, in any of which group 1 is what the truth's column is called.
PREDICTION_OF = (
    re.compile(r"(\w+)'(?:__\d+)?(?::.*)?"),  # Neural Network Console: y'
    re.compile(r"(?:prediction|predicted|pred|予測)[ _.]*\(?(.+?)\)?"),  # KNIME, RapidMiner
    re.compile(r"(.+?)[ _.の]*\(?(?:prediction|predicted|pred|予測)\)?"),
)
PRIMED_PREDICTION = re.compile(r"\w+'(?::.*)?")  # Neural Network Console
# What stands before a class's name in the header of its score.
SCORE_PREFIXES = (
    r"pr? ?\(.*= ?",  # KNIME: P (species=setosa)
    r"\w+'__",  # Neural Network Console: y'__3
)
# PyCaret, Weka and others give the confidence in whichever class they predicted under these names.
CONFIDENCE_NAMES = ("predictionscore", "prediction", "confidence", "conf", "確信度", "信頼度")
# PyCaret puts the truth just before its prediction.
FOLLOWS_THE_TRUTH = "prediction_label"
# PyCaret 2 ends with the truth, then its prediction and its confidence under these names.
PREDICTION_CALLED_LABEL = ("Label", "Score")
# Weka writes `2:no` for its second class and `?` for none, and one score a class under one name.
NUMBERED_LABELS_HEADER = ("inst#", "actual", "predicted")
NUMBERED_LABEL = r"^\s*(\d+):'?(.*?)'?\s*$"
NO_LABEL = r"^\s*(\d+:)?\?\s*$"
DISTRIBUTION = "distribution"

# --- In printed text ---

# Weka's columns are set apart by spaces, though its scores have commas between them.
SPACED_HEADER = re.compile(r"^ *inst# +actual +predicted", re.MULTILINE)
# Weka leaves its `error` cell blank where the prediction is right.
BLANK_ERROR_CELL = re.compile(r"^(\d+ +\d+:\S+ +\d+:\S+ +)(?=[*\d])")
# What pandas and R print around a table.
TRIMMINGS = re.compile(
    r"\d+ rows? in set.*|\(\d+ rows?\)|\[\d+ rows x \d+ columns\]|# A tibble:.*|(?:<[a-z]{3,4}> *){2,}"
)
ELLIPSES = {"...", "…", "·", "⋮"}
# How pandas, R and Spark say that rows are left out.
CUT_SHORT = re.compile(
    r"^(?:\.{2,3}(?: +\.{2,3})+ *$|# .{,9}[\d,]+ more rows|only showing top \d+ rows)", re.MULTILINE
)

# --- In finished matrices ---

# Weka: a line that ends in this, then rows such as `3 1 | a = yes`.
KEYED_HEADER = "<-- classified as"
KEYED_ROW = re.compile(r"\s*([\d. ]+?)\s*\|\s*\w+ = (.+?)\s*")
# H2O ends each row with `= 2 / 32`.
WORKED_RATE = re.compile(r"=? *\(?[\d,.]+ */ *[\d,.]+\)? *$")
NAMED_POSITIVE = re.compile(r"'Positive' Class : (.*\S)")  # caret
# Over whole numbers that are not counts. caret: "entries are percentual average cell counts".
SHARES_CAPTION = re.compile(
    r"percent|(?<!un-)(?<!un)normali[sz]ed|(?<![\d ])[%％]|\bin %|割合|正規化", re.I
)
# Neural Network Console: y:label=3 on rows, and y'=3 or y'__3 on columns.
NUMBERED_AXES = {
    "predicted": re.compile(r"\w+'(?::[^=]*)?(?:=|__)(\d+)(?::.*)?"),
    "actual": re.compile(r"[a-z]\w*(?::[^=]*)?=(\d+)"),
}
# The rate that ends a row tells what the row is. Remote sensing says producer's and user's.
RATE_OF_A_ROW = {
    "actual": re.compile(
        "recall|sensitivity|producers?acc|\\bpacc|omission|再現率|感度|作成者精度"
    ),
    "predicted": re.compile("precision|ppv|users?acc|\\buacc|commission|適合率|的中率|利用者精度"),
}
# Pivot tables and R give the cases that lack a label a row and a column of their own.
NO_LABEL_HEADINGS = ("(blank)", "(空白)", "(empty)", "(空)", "<NA>")
