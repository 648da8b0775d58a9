"""Finished matrices are known by their shape and their sums, and can be pointed at."""

import json

import pytest

from tests.engine.importing.writers import xlsx
from tests.support import cells, four_counts

STATA = """\
. estat classification

Logistic model for low

              -------- True --------
Classified |         D            ~D  |      Total
-----------+--------------------------+-----------
     +     |        31             7  |         38
     -     |         5            57  |         62
-----------+--------------------------+-----------
   Total   |        36            64  |        100

Classified + if predicted Pr(D) >= .5
True D defined as low != 0
--------------------------------------------------
Sensitivity                     Pr( +| D)   86.11%
Specificity                     Pr( -|~D)   89.06%
Positive predictive value       Pr( D| +)   81.58%
Negative predictive value       Pr(~D| -)   91.94%
--------------------------------------------------
False + rate for true ~D        Pr( +|~D)   10.94%
False - rate for true D         Pr( -| D)   13.89%
False + rate for classified +   Pr(~D| +)   18.42%
False - rate for classified -   Pr( D| -)    8.06%
--------------------------------------------------
Correctly classified                        88.00%
--------------------------------------------------
"""
CARET = """\
Confusion Matrix and Statistics

          Reference
Prediction not ill ill
   not ill      57   5
   ill           7  31

               Accuracy : 0.88
                 95% CI : (0.7998, 0.9364)
    No Information Rate : 0.64
    P-Value [Acc > NIR] : 5.7e-08
                  Kappa : 0.7427
 Mcnemar's Test P-Value : 0.7728
            Sensitivity : 0.8611
            Specificity : 0.8906
         Pos Pred Value : 0.8158
         Neg Pred Value : 0.9194
             Prevalence : 0.3600
       'Positive' Class : ill
"""
WEKA = """\
=== Summary ===

Correctly Classified Instances          88               88      %
Incorrectly Classified Instances        12               12      %
Kappa statistic                          0.7427
Total Number of Instances              100

=== Detailed Accuracy By Class ===

                 TP Rate  FP Rate  Precision  Recall   F-Measure  Class
                 0.861    0.109    0.816      0.861    0.838      yes
                 0.891    0.139    0.919      0.891    0.905      no
Weighted Avg.    0.880    0.128    0.882      0.880    0.881

=== Confusion Matrix ===

  a  b   <-- classified as
 31  5 |  a = yes
  7 57 |  b = no
"""
# Each holds TP 31, FN 5, FP 7 and TN 57.
LAYOUTS = {
    "Stata": STATA,
    "Stata's tabulate": "           |       predicted\n    actual |         0          1 |     Total\n"
    "-----------+----------------------+----------\n         0 |        57          7 |        64 \n"
    "         1 |         5         31 |        36 \n-----------+----------------------+----------\n"
    "     Total |        62         38 |       100 \n",
    "caret": CARET,
    "Weka": WEKA,
    "H2O in R": "Confusion Matrix (vertical: actual; across: predicted) for F1-optimal threshold:\n"
    "        0  1    Error     Rate\n0      57  7 0.109375    =7/64\n1       5 31 0.138889    =5/36\n"
    "Totals 62 38 0.120000  =12/100\n",
    "H2O in Python": "Confusion Matrix (Act/Pred) for max f1 @ threshold = 0.41\n"
    "       no    yes    Error    Rate\n-----  ----  -----  -------  ------------\n"
    "no     57    7      0.1094   (7.0/64.0)\nyes    5     31     0.1389   (5.0/36.0)\n"
    "Total  62    38     0.12     (12.0/100.0)\n",
    "SPSS": "Classification Tablea\t\t\t\t\t\n\tObserved\t\tPredicted\t\t\n\t\t\tdefault\t\tPercentage Correct\n"
    "\t\t\t0\t1\t\nStep 1\tdefault\t0\t57\t7\t89,1\n\t\t1\t5\t31\t86,1\n\tOverall Percentage\t\t\t\t88,0\n"
    "a The cut value is ,500\t\t\t\t\t\n",
    "SPSS in Japanese": "分類テーブル\t\t\t\t\t\n\t観測\t\t予測\t\t\n\t\t\t再発\t\t正解の割合\n\t\t\tなし\tあり\t\n"
    "ステップ 1\t再発\tなし\t57\t7\t89.1\n\t\tあり\t5\t31\t86.1\n\t全体のパーセント\t\t\t\t88.0\n",
    "SPSS's crosstabs": ",,,actual,,Total\n,,,no,yes,\npredicted,no,Count,57,5,62\n,,% within,89.1%,13.9%,62.0%\n"
    ",yes,Count,7,31,38\n,,% within,10.9%,86.1%,38.0%\nTotal,,Count,64,36,100\n",
    "Markdown": "| | Predicted yes | Predicted no |\n|---|---|---|\n| **Actual yes** | **31** | 5 |\n| Actual no | 7 | 57 |\n",
    "German totals": ",1,0,Summe\n1,31,5,36\n0,7,57,64\nSumme,38,62,100\n",
    "totals twice": ",1,0\n1,31,5\n0,7,57\nTotal,38,62\nTotal,76,124\n",
    "totals first": ",Gesamt,1,0\nGesamt,100,38,62\n1,36,31,5\n0,64,7,57\n",
    "one total in Korean": ",1,0,합계\n1,31,5,36\n0,7,57,64\n",
    "totals with no heading": ",1,0,\n1,31,5,36\n0,7,57,64\n,38,62,100\n",
    "French prefixes, crossed": ",prédit_0,prédit_1\nréel_1,5,31\nréel_0,57,7\n",
    "a count of mistakes": ",yes,no,Fehler\nyes,31,5,5\nno,7,57,7\n",
    "cells that name themselves": ",A,B\nA,57 (TN),5 (FN)\nB,7 (FP),31 (TP)\n",
    "pathology": ",Pathology positive,Pathology negative\nCT positive,31,7\nCT negative,5,57\n",
    "words of like sense": "検査＼病理,悪性,良性\n陽性,31,7\n陰性,5,57\n",
    "a producer's accuracy": ",no,yes,Producer's accuracy\nno,57,7,0.89\nyes,5,31,0.86\n",
    "a user's accuracy": ",no,yes,User's accuracy\nno,57,5,0.92\nyes,7,31,0.82\n",
    "shares beside the counts": ",yes,no,,,yes,no\nyes,31,5,,yes,0.86,0.14\nno,7,57,,no,0.11,0.89\n",
    "rates beside and below": "Report,,,,,\n,yes,no,,Recall,0.86\nyes,31,5,,Precision,0.82\nno,7,57,,F1,0.84\nn,100,,,,\n",
    "ArcGIS": "OID,ClassValue,C_0,C_1,Total,U_Accuracy,Kappa\n0,C_0,57,5,62,0.92,0\n1,C_1,7,31,38,0.82,0\n"
    "2,Total,64,36,100,0,0\n3,P_Accuracy,0.89,0.86,0,0.88,0\n4,Kappa,0,0,0,0,0.74\n",
    "a bare block and a note": "57,7\n5,31\n\nGenauigkeit,0.88\n",
    "JSON with its axes": json.dumps(
        {"classes": ["no", "yes"], "rows": "predicted", "values": [[57, 5], [7, 31]]}
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_the_right_way_round(evaluate, layout):
    assert four_counts(evaluate.json(evaluate.write(LAYOUTS[layout]))) == (31, 5, 7, 57)


def test_names_keep_what_they_share_with_each_other(evaluate):
    text = ",vorherkatze,vorherkater\nwahrkatze,9,1\nwahrkater,2,8\n"
    assert [label[-5:] for label in evaluate.json(evaluate.write(text))["labels"]] == [
        "katze",
        "kater",
    ]


def test_sides_with_unrelated_names_are_matched_by_position_and_that_is_stated(evaluate):
    result = evaluate.json(evaluate.write(",ship,scrap\nsound,40,3\ncracked,2,15\n"))
    assert cells(result)["sound", "cracked"] == 3
    assert "matched by position: “ship” as “sound”" in str(result["import"]["notices"])


def test_position_is_not_trusted_against_the_counts(evaluate):
    file = evaluate.write(",scrap,ship\nsound,3,40\ncracked,15,2\n")
    assert "--map-predicted" in evaluate.refusal(file)
    assert cells(evaluate.json(file, "--map-predicted", "ship=sound"))["sound", "sound"] == 40


def test_a_class_may_be_called_total(evaluate):
    result = evaluate.json(evaluate.write(",date,tax,total\ndate,9,0,1\ntax,1,7,2\ntotal,0,3,8\n"))
    assert result["n"] == 31


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",a,b,Summe\na,5,2,6\nb,2,6,8\nSumme,7,7,14\n", "total says"),
        ("name,maths,music\nann,90,60\nbob,40,70\n", "nothing else shows"),
        ("0,0,1\n0,40,3\n1,2,15\n", "nothing else shows"),
        ("class,TP,FN,FP,TN\na,5,1,2,12\nb,6,2,1,11\nc,5,1,1,13\n", "--by"),
        (",a,b,Jahr\na,5,1,2019\nb,2,6,2021\n", "a class or a note"),
        (
            "Cross-Validated (10 fold) Confusion Matrix\n\n(entries are percentual average cell counts"
            " across resamples)\n\n          Reference\nPrediction  no  yes\n       no  57.0  5.0\n"
            "       yes  7.0 31.0\n\n Accuracy (average) : 0.88\n",
            "shares",
        ),
        ("5,1\n2,9\n\n7,3\n1,8\n", "more than one matrix: A1:B2, A4:B5"),
        (",a,b\na,5,1\nb,2,6\n\n,up,down\nwet,7,3\ndry,1,8\n", "more than one matrix"),
        (",a,b\na,5,1\nb,2,6\n\n,7,3\n,1,8\n", "--range"),
        (WEKA + WEKA, "more than one matrix"),
        ("[[5 1]\n [2 9]]\n[[7 3]\n [1 8]]\n", "more than one matrix"),
        ("TP,5,6\nFN,1,2\nFP,2,3\nTN,9,8\n", "more than one matrix"),
        (",a,b\na,5,1\nb,2,6\n\n" + "x,y,z\n7,3,9\n8,1,4\n2,2,6\n7,7,1\n", "lie outside it"),
        (",old,,new,\n,a,b,a,b\na,5,1,6,0\nb,2,6,1,7\n", "lie outside it"),
        (",grass,wood,sea\ngrassland,5,1,0\nwood,2,6,0\nsea,0,1,9\n", "“grass” instead"),
        (",p_a,p_b,p_c,p_d\nt_a,5,1,0,0\nt_b,2,6,0,0\nsee below,,,,\nt_d,0,1,0,9\n", "--range"),
        ("120,\n14,\n33,\n208,\n9,\n61,445\n,500\n", "--range"),
    ],
)
def test_a_doubtful_block_is_asked_about(evaluate, text, cause):
    assert cause in evaluate.refusal(evaluate.write(text))


TWO = [
    [],
    ["", "", "", "実際", "", "", "", "", "実際"],
    ["", "", "", "NG", "OK", "", "", "", "NG", "OK"],
    ["", "予測", "NG", 9, 2, "", "予測", "NG", 31, 7],
    ["", "", "OK", 1, 8, "", "", "OK", 5, 57],
]


@pytest.mark.parametrize("block", ["H3:J5", "I4:J5", "G2:J5", "$h$3:$j$5", "Ｈ３：Ｊ５"])
def test_a_range_picks_one_matrix_and_keeps_the_titles_around_it(evaluate, block):
    xlsx(evaluate.folder / "two.xlsx", results=TWO)
    assert "C3:E5, H3:J5" in evaluate.refusal("two.xlsx")
    assert four_counts(evaluate.json("two.xlsx", "--range", block)) == (31, 5, 7, 57)


def test_a_range_settles_a_stray_column_either_way(evaluate):
    file = evaluate.write(",a,b,z\na,5,1,4\nb,2,6,3\n")
    assert evaluate.json(file, "--range", "A1:C3")["n"] == 14
    assert evaluate.json(file, "--range", "A1:D3")["n"] == 21
    assert "not a range" in evaluate.refusal(file, "--range", "top left")


def test_a_range_picks_one_of_two_tables_of_cases_and_keeps_its_line_numbers(evaluate):
    text = (
        "old,,,new,\nactual,predicted,,actual,predicted\n1,1,,1,0\n0,0,,NA,1\n0,0,,0,1\n1,1,,1,1\n"
    )
    result = evaluate.json(evaluate.write(text), "--range", "D2:E")
    assert four_counts(result) == (1, 1, 1, 0)
    assert "goes on" not in str(result["import"]["notices"])
    assert "goes on directly below D2:E5" in evaluate.run("in.csv", "--range", "D2:E5")[1]
    assert "line 4." in evaluate.run("in.csv", "--range", "D2:E")[1]


def test_a_range_is_refused_for_records(evaluate):
    file = evaluate.write('{"actual": 1, "predicted": 1}\n{"actual": 0, "predicted": 1}')
    assert "no cells" in evaluate.refusal(file, "--range", "A1:B2")


def test_a_class_of_a_matrix_can_be_left_out(evaluate):
    file = evaluate.write("actual,a,b,skip\na,5,1,0\nb,2,6,0\nskip,3,4,9\n")
    result = evaluate.json(file, "--ignore", "skip")
    assert result["matrix"] == [[5, 1], [2, 6]]
    assert "Left out 16 cases" in str(result["import"]["notices"])


def test_the_shape_can_be_stated(evaluate):
    file = evaluate.write("1,0\n1,1\n")
    assert evaluate.json(file)["n"] == 3
    stated = "--shape", "cases", "--header", "no", "--actual", "#1", "--predicted", "#2"
    assert evaluate.json(file, *stated)["n"] == 2


def test_an_indeterminate_row_holds_undecided_cases(evaluate):
    text = ",Disease present,Disease absent\nTest negative,5,57\nIndeterminate,2,3\nTest positive,31,7\n"
    result = evaluate.json(evaluate.write(text))
    assert four_counts(result) == (31, 5, 7, 57)
    assert result["undecided"]["by_class"] == {"present": 2, "absent": 3}
