"""Small files in the manner of other tools. Each holds TP 3, FN 1, FP 2, TN 4 for its positive class."""

import pytest
from sklearn.metrics import roc_auc_score

from tests.support import cells, four_counts

TRUTH = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
SCORES = [0.95, 0.8, 0.65, 0.3, 0.7, 0.55, 0.4, 0.25, 0.15, 0.05]
TOOLS = {
    "scikit-learn": (",y_true,y_pred,y_proba", "{i},{y},{p},{s}"),
    "NNC, one output": ("x__0,x__1,y:label,y'", "0.{i},1.{i},{y},{s}"),
    "NNC, an output a class": ("x:image,y:label,y'__0,y'__1", "./{i}.png,{y},{r},{s}"),
    "caret": ('"","pred","obs","no","yes","rowIndex"', '"{i}","{P}","{Y}",{r},{s},{i}'),
    "tidymodels": (".pred_class,.pred_no,.pred_yes,truth", "{P},{r},{s},{Y}"),
    "H2O": ("label,predict,p0,p1", "{y},{p},{r},{s}"),
    "PyCaret": ("age,target,prediction_label,prediction_score", "3{i},{y},{p},{c}"),
    "Azure ML": ("Label,Scored Labels,Scored Probabilities", "{y},{p},{s}"),
    "KNIME": ("churn,P (churn=no),P (churn=yes),Prediction (churn)", "{Y},{r},{s},{P}"),
    "RapidMiner": ("churn;confidence(yes);confidence(no);prediction(churn)", "{Y};{s};{r};{P}"),
    "Weka": ("inst#,actual,predicted,error,prediction", "{i},{wy}:{Y},{wp}:{P},{e},{c}"),
    "caret, R's row names": ('"","pred","obs","no","yes"', '{i},"{P}","{Y}",{r},{s}'),
    "H2O, classes as words": ("predict,no,yes,churn", "{P},{r},{s},{Y}"),
    "H2O, any target": ("predict,p0,p1,capsule", "{p},{r},{s},{y}"),
    "PyCaret, a 0/1 feature": ("sex,churn,prediction_label,prediction_score", "{odd},{y},{p},{c}"),
    "Weka, plain text": (
        "inst# actual predicted error prediction",
        "{i} {wy}:{Y} {wp}:{P} {e} {c}",
    ),
    "Spark": ("label,prediction,probability", '{y},{p},"[{r},{s}]"'),
    "a person's label and a machine's": ("目視判定,AI判定,異常スコア", "{J},{K},{s}"),
    "class names alone": ("actual,no,yes", "{Y},{r},{s}"),
    "the negative class's score": ("確定診断,正常度", "{J},{r}"),
    "a probability called prediction": ("target,prediction", "{y},{s}"),
    "Japanese": ("検体番号,確定診断,検査結果,予測確率", "{i},{J},{K},{s}"),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_predictions_open_with_no_question(evaluate, tool):
    header, line = TOOLS[tool]
    lines = [header]
    for i, (y, s) in enumerate(zip(TRUTH, SCORES, strict=True), 1):
        p, r = int(s >= 0.5), round(1 - s, 2)
        words = {
            "odd": i % 2,
            "Y": ["no", "yes"][y],
            "P": ["no", "yes"][p],
            "J": "陰陽"[y] + "性",
            "K": "陰陽"[p] + "性",
        }
        lines.append(
            line.format(
                i=i, y=y, p=p, s=s, r=r, c=max(s, r), wy=y + 1, wp=p + 1, e="+" * (y != p), **words
            )
        )
    result = evaluate.json(evaluate.write("\n".join(lines)))
    assert four_counts(result) == (3, 1, 2, 4)
    assert result["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(TRUTH, SCORES))


@pytest.mark.parametrize(
    "text",
    [
        "Confusion Matrix and Statistics\n\n          Reference\nPrediction no yes\n       no   4   1\n"
        "       yes  2   3\n\n               Accuracy : 0.7\n                 95% CI : (0.3475, 0.9333)\n",
        "      predicted\nactual no yes\n   no   4   2\n   yes  1   3\n",
        "=== Confusion Matrix ===\n\n a b   <-- classified as\n 3 1 | a = yes\n 2 4 | b = no\n",
        "TP,FN,FP,TN\n3,1,2,4\n",
        "TN: 4\nFP: 2\nFN: 1\nTP: 3\n",
        "真陽性,3\n偽陽性,2\n偽陰性,1\n真陰性,4\n",
        '{"tp": 3, "fp": 2, "fn": 1, "tn": 4}',
        ",疾患あり,疾患なし,計\n検査陽性,3,2,5\n検査陰性,1,4,5\n計,4,6,10\n",
        ",Disease present,Disease absent\nTest positive,3,2\nTest negative,1,4\n",
        ",y'=0,y'=1,Recall\ny:label=0,4,2,0.6666\ny:label=1,1,3,0.75\nPrecision,0.8,0.6,\n",
        ",true no,true yes,class precision\npred. no,4,1,80.00%\npred. yes,2,3,60.00%\nclass recall,66.67%,75.00%,\n",
        '{"actual": "no", "no": 4, "yes": 2}\n{"actual": "yes", "no": 1, "yes": 3}',
        '# run 7\n{"actual": "no", "no": 4, "yes": 2}\n{"actual": "yes", "no": 1, "yes": 3}',
        "yes,predicted,no\n3,yes,2\n1,no,4\n",
        "yes,no,predicted\n3,2,yes\n1,4,no\n",
        "[[4 2]\n [1 3]]",
        "Count of predicted,Column Labels,\nRow Labels,yes,no\nyes,3,1\nno,2,4\n",
        "個数 / 予測,列ラベル,,\n行ラベル,NG,OK,(空白)\nNG,3,1,\nOK,2,4,9\n(空白),,,\n",
        '"　　実際\n予測",陽性,陰性\n陽性,3,2\n陰性,1,4\n',
        '"    Predicted\nActual",yes,no\nyes,3,1\nno,2,4\n',
        "Rows: predicted; columns: actual\n,yes,no\nyes,3,2\nno,1,4\n",
        ",実際NG,実際OK\n予測NG,3,2\n予測OK,1,4\n",
        "y_pred,0,1\n0,4,1\n1,2,3\n",
        "actual,no,yes,% correct\nno,4,2,67\nyes,1,3,75\n",
        "          Reference\nPrediction no yes\n  no  3  2\n  yes 1  4\n\n 'Positive' Class : no\n",
        "ConfusionMatrix:\nTrue:\tyes\tno\nyes:\t3\t2\nno:\t1\t4\n",
        "Confusion Matrix (vertical: actual; across: predicted)\n   0 1 Error\n0  4 2 0.33\n1  1 3 0.25\n",
        "   |  predicted\nactual |  0  1 | Total\n---+---+---\n  0 |  4  2 |  6\n  1 |  1  3 |  4\n",
        ",Scan positive (n=5),Scan negative (n=5)\nBiopsy positive,3,1\nBiopsy negative,2,4\n",
        "# A tibble: 4 × 3\n truth estimate n\n <fct> <fct> <int>\n1 no no 4\n2 no yes 2\n3 yes no 1\n4 yes yes 3\n",
        "actual,predicted,Count of id\n0,0,4\n0,1,2\n1,0,1\n1,1,3\n",
    ],
)
def test_a_printed_or_named_matrix_is_read_the_right_way_round(evaluate, text):
    assert four_counts(evaluate.json(evaluate.write(text))) == (3, 1, 2, 4)


def test_a_matrix_may_lack_the_column_of_a_class_never_predicted(evaluate):
    result = evaluate.json(evaluate.write("actual,a,b\na,5,1\nb,2,6\nc,3,4\n"))
    assert result["matrix"] == [[5, 1, 0], [2, 6, 0], [3, 4, 0]]


def test_a_score_column_for_a_class_that_never_occurs_does_not_shift_the_others(evaluate):
    text = "y:label,y'__0,y'__1,y'__2\n0,.8,.1,.1\n2,.1,.2,.7\n2,.2,.7,.1\n"
    assert cells(evaluate.json(evaluate.write(text))) == {
        ("0", "0"): 1,
        ("2", "2"): 1,
        ("2", "1"): 1,
    }


def test_stacked_models_are_noticed_and_can_be_split(evaluate):
    lines = [
        f"{i},{m},{i % 2},{i % 2 if m == 'new' else 0}" for m in ("old", "new") for i in range(20)
    ]
    file = evaluate.write("\n".join(["id,model,actual,predicted", *lines]))
    assert "stacks several models" in evaluate.refusal(file)
    groups = evaluate.json(file, "--by", "model")["groups"]
    assert {name: g["metrics"]["accuracy"]["value"] for name, g in groups.items()} == {
        "old": 0.5,
        "new": 1,
    }


def test_a_count_column_stands_in_exactly_for_billions_of_rows(evaluate):
    text = "label,prediction,count\n1,1,300000000000001\n1,0,7\n0,1,9\n0,0,900000000000003\n"
    assert four_counts(evaluate.json(evaluate.write(text))) == (
        300000000000001,
        7,
        9,
        900000000000003,
    )


@pytest.mark.parametrize("stray", ["prob_max", "prob_winner", "price"])
def test_a_column_named_like_a_class_score_does_not_become_a_class(evaluate, stray):
    text = f"actual,prob_cat,prob_dog,{stray}\ncat,.8,.2,.9\ndog,.3,.7,.9\ndog,.6,.4,.9\n"
    assert evaluate.json(evaluate.write(text))["matrix"] == [[1, 0], [1, 1]]


CALLS = [
    ("NG" if y else "OK", "NG" if s >= 0.5 else "OK") for y, s in zip(TRUTH, SCORES, strict=True)
]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("actual,predicted,score", lambda a, p: int(a == p)),
        ("actual,predicted,confidence", lambda a, p: "0.9" if p == "NG" else ""),
        ("ラベル,予測,正解", lambda a, p: "×○"[a == p]),
        ("actual,predicted,outcome type", lambda a, p: "FT"[a == p] + "NP"[p == "NG"]),
    ],
)
def test_a_column_that_only_looks_like_a_role_is_passed_over(evaluate, header, cell):
    lines = [f"{a},{p},{cell(a, p)}" for a, p in CALLS]
    result = evaluate.json(evaluate.write("\n".join([header, *lines])))
    assert four_counts(result) == (3, 1, 2, 4)
    assert "roc_auc" not in result["metrics"]


@pytest.mark.parametrize(
    "footer", [",,\n,TP,3\n,FN,1\n,正解率,0.7", "NG数,4,5\nOK数,6,5", ",Accuracy,70%"]
)
def test_results_worked_out_under_the_data_are_no_cases(evaluate, footer):
    lines = [f"{i},{a},{p}" for i, (a, p) in enumerate(CALLS)]
    result = evaluate.json(evaluate.write("\n".join(["id,actual,predicted", *lines, footer])))
    assert four_counts(result) == (3, 1, 2, 4)
    assert len(result["labels"]) == 2


def test_a_summary_beside_the_data_is_passed_over(evaluate):
    beside = ["実際NG,9,9", "実際OK,9,9", *[",,"] * 8]
    lines = [f"{a},{p},,{more}" for (a, p), more in zip(CALLS, beside, strict=True)]
    file = evaluate.write("\n".join(["正解,判定,,,予測NG,予測OK", *lines]))
    assert four_counts(evaluate.json(file)) == (3, 1, 2, 4)


def test_a_last_case_marked_fn_is_no_footer(evaluate):
    text = "actual,predicted,cell\n1,1,TP\n0,0,TN\n0,0,TN\n0,1,FP\n1,0,FN\n"
    assert four_counts(evaluate.json(evaluate.write(text))) == (1, 1, 1, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("label,pred,true\n0,0,1\n0,1,0\n1,1,1\n1,0,0\n0,0,1\n", "which column holds the actual"),
        ("y_true,y_pred,id\n0,0,30\n0,1,8\n1,0,5\n1,1,17\n", "how many cases"),
        ("y_true,prob_negative\n0,0.8\n1,0.3\n0,0.6\n", "Name that class"),
        (",precision,recall,f1-score,support\n0,.8,.7,.7,38\n1,.6,.7,.7,22\n", "table of metrics"),
        ("   y_true y_pred\n0 0 0\n1 1 1\n.. ... ...\n99 0 1\n", "leaves out some of its rows"),
        (
            "id actual predicted site\n1 0 0 1\n2 1 1\n3 1 0 0\n4 1 1 0\n",
            "which value belongs where",
        ),
        (
            '{"labels": ["a", "b"], "pred": ["a"]}\n{"labels": ["a"], "pred": ["a"]}',
            "several labels",
        ),
    ],
)
def test_output_that_could_be_misread_is_refused_with_the_cause(evaluate, text, cause):
    assert cause in evaluate.refusal(evaluate.write(text))
