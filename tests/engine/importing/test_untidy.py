"""Untidy but ordinary files give the clean file's result."""

from itertools import product

import pandas as pd
import pytest

from tests.engine.importing.writers import delimited, xlsx
from tests.support import cells, four_counts

ROWS = [
    (1, 0.95),
    (1, 0.8),
    (0, 0.7),
    (1, 0.65),
    (0, 0.55),
    (0, 0.4),
    (1, 0.3),
    (0, 0.25),
    (0, 0.15),
    (0, 0.05),
]
HEADER = "actual,score\n"
WIDE = str.maketrans("0123456789.", "０１２３４５６７８９．")
UNTIDY = {
    "title rows": lambda body: "Results, March\n\nmade by QC\n" + HEADER + body,
    "blank rows": lambda body: "\n" + HEADER + body.replace("0.8\n", "0.8\n\n   \n,\n") + "\n\n",
    "a totals row": lambda body: HEADER + body + "Total,4.8\n",
    "semicolons": lambda body: (HEADER + body).replace(",", ";").replace(".", ","),
    "mixed line ends": lambda body: (
        HEADER + body.replace("0.8\n", "0.8\r\n").replace("0.4\n", "0.4\r")
    ),
    "no header": lambda body: body,
    "full width": lambda body: HEADER + body.translate(WIDE),
    "spaces": lambda body: (HEADER + body).replace(",", " , "),
    "trailing commas": lambda body: (HEADER + body).replace("\n", ",,\n"),
    "a repeated header": lambda body: HEADER + body.replace("0.4\n", "0.4\n" + HEADER),
    "a separator hint": lambda body: "sep=;\n" + (HEADER + body).replace(",", ";"),
    "an unnamed index": lambda body: (
        "," + HEADER + "".join(f"{i},{line}\n" for i, line in enumerate(body.split()))
    ),
}


@pytest.mark.parametrize("copies", [1, 600])  # The larger no longer fits in the importer's sample.
@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file(evaluate, kind, copies):
    result = evaluate.json(evaluate.write(UNTIDY[kind](delimited(ROWS * copies))))
    assert four_counts(result) == (3 * copies, copies, 2 * copies, 4 * copies)
    assert result["metrics"]["roc_auc"]["value"] == pytest.approx(20 / 24)
    assert result["import"]["rows_left_out"] == 0


def test_percent_signs_make_shares(evaluate):
    text = HEADER + "".join(f"{y},{score:.0%}\n" for y, score in ROWS)
    assert four_counts(evaluate.json(evaluate.write(text), "--threshold", "0.6")) == (3, 1, 1, 5)


def test_brackets_in_a_path_are_no_pattern(evaluate):
    evaluate.write("actual,predicted\n1,0\n0,1\n", "結果 1/x1.csv")
    file = evaluate.write(HEADER + delimited(ROWS), "結果 [1]/x[1].csv")
    assert four_counts(evaluate.json(file)) == (3, 1, 2, 4)


def test_spellings_of_one_label_are_one_class_and_the_merge_is_reported_and_can_be_undone(evaluate):
    file = evaluate.write("actual,predicted\ncat,Cat\n cat,ｃａｔ\nカ\u3099,ｶﾞ\nガ,cat\n")
    result = evaluate.json(file)
    assert result["matrix"] == [[2, 0], [1, 1]]
    assert "Cat" in str(result["import"])
    assert "Cat" in evaluate.json(file, "--separate", "cat")["labels"]


def test_ones_and_trues_are_one_class(evaluate):
    result = evaluate.json(evaluate.write("actual,predicted\n1,TRUE\n1.0,true\n0,FALSE\n0,1\n"))
    assert four_counts(result) == (2, 0, 1, 1)


def test_letter_case_is_kept_in_single_letters(evaluate):
    pair = "a", "A"
    rows = [("actual", "predicted"), *((a, p) for a in pair for p in pair)]
    assert sorted(evaluate.json(evaluate.write(delimited(rows)))["labels"]) == sorted(pair)


@pytest.mark.parametrize(
    ("positive", "negative", "encoding"),
    [
        ("NG", "OK", "utf-8"),
        ("不合格", "合格", "cp932"),
        ("＋", "－", "cp932"),
        ("有", "無", "cp932"),
        ("yes", "no", "utf-16"),
    ],
)
def test_the_positive_class_follows_convention_even_when_it_is_the_commoner(
    evaluate, positive, negative, encoding
):
    rows = [
        ("actual", "predicted"),
        *[(positive, positive)] * 5,
        (positive, negative),
        (negative, negative),
    ]
    file = evaluate.write(delimited(rows), encoding=encoding)
    assert four_counts(evaluate.json(file, "--lang", "ja")) == (5, 1, 0, 1)


@pytest.mark.parametrize("copies", [1, 300])
@pytest.mark.parametrize(
    ("labels", "legacy"),
    [
        *(
            (pair, "cp932")
            for pair in ["犬 猫", "○ ×", "良品 不良品", "あり なし", "正常 異常", "男 女"]
        ),
        *((pair, "cp1252") for pair in ["café thé", "gut böse", "élève maître", "niño niña"]),
    ],
)
def test_labels_come_out_whole_in_every_encoding(evaluate, labels, legacy, copies):
    first, second = labels.split()
    text = "actual,predicted\n" + f"{first},{first}\n{second},{first}\n{second},{second}\n" * copies
    own = "ja" if legacy == "cp932" else "en"
    for encoding, language in [*product(["utf-8", "utf-16"], ["en", "ja"]), (legacy, own)]:
        result = evaluate.json(evaluate.write(text, encoding=encoding), "--lang", language)
        assert sorted(result["labels"]) == sorted(labels.split()), encoding


def test_missing_labels_are_left_out_by_line_and_other_words_are_classes(evaluate):
    file = evaluate.write("actual,predicted\na,a\nNA,a\na,\n#N/A,a\nNone,other\nNone,None\n")
    result = evaluate.json(file)
    assert cells(result) == {("a", "a"): 1, ("None", "other"): 1, ("None", "None"): 1}
    assert result["import"]["rows_left_out"] == 3
    assert "lines 3, 5." in evaluate.run(file)[1]
    assert cells(evaluate.json(file, "--keep", "NA"))["NA", "a"] == 1


def test_labels_can_be_mapped_by_hand(evaluate):
    file = evaluate.write("actual,predicted\nspam,1\nham,0\nham,1\n")
    result = evaluate.json(file, "--map", "1=spam", "--map", "0=ham")
    assert cells(result) == {("spam", "spam"): 1, ("ham", "ham"): 1, ("ham", "spam"): 1}


def test_the_sheet_with_results_is_found_and_between_two_the_user_chooses(evaluate):
    rows = [("actual", "score"), *ROWS]
    xlsx(evaluate.folder / "a.xlsx", notes=[["About this study"]], data=rows)
    assert four_counts(evaluate.json("a.xlsx")) == (3, 1, 2, 4)
    xlsx(evaluate.folder / "b.xlsx", train=rows[:5], test=rows)
    assert "--sheet" in evaluate.refusal("b.xlsx")
    assert four_counts(evaluate.json("b.xlsx", "--sheet", "test")) == (3, 1, 2, 4)


def test_a_join_counts_unmatched_ids_and_never_multiplies_rows(evaluate):
    truth = evaluate.write("id,actual\n1,1\n1,1\n2,0\n3,1\n9,0\n", "truth.csv")
    file = evaluate.write("id,predicted\n1,1\n2,1\n2,1\n3,0\n4,0\n")
    result = evaluate.json(file, "--truth", truth, "--on", "id")
    assert four_counts(result) == (1, 1, 1, 0)
    assert result["import"]["rows_left_out"] == 3
    clashing = evaluate.write("id,actual\n1,1\n1,0\n2,0\n", "truth.csv")
    assert "duplicate id" in evaluate.refusal(file, "--truth", clashing, "--on", "id")


@pytest.mark.parametrize("name", ["book.xlsx", "book.ods"])
def test_a_label_merged_down_a_column_counts_on_every_row(evaluate, name):
    pairs = [("NG", "NG")] * 3 + [("NG", "OK")] + [("OK", "NG")] * 2 + [("OK", "OK")] * 4
    frame = pd.DataFrame(
        [(a, i, p) for i, (a, p) in enumerate(pairs)], columns=["正解", "ID", "判定"]
    )
    frame.set_index(["正解", "ID"]).to_excel(name, startrow=2, startcol=1)
    assert four_counts(evaluate.json(name)) == (3, 1, 2, 4)
