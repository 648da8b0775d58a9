"""Matrices and tables of cases whose headings, margins or spare columns could mislead."""

import json

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, log_loss, roc_auc_score

from tests.engine.importing.field_forms import NAMES, binary, spread, three
from tests.support import cells, csv_of, four_counts

COUNTS = [[26, 7], [2, 48]]
MATRICES = {
    "pycm": ('"moth","wasp"\n26,7\n2,48\n', ""),
    "NNC, an output a class": (
        ",y'__0,y'__1,Recall\ny:kind=0,26,7,0.7878\ny:kind=1,2,48,0.96\nPrecision,0.9285,0.8727,\n",
        "",
    ),
    "numbers and names": (
        "Actual,Predicted_0,Predicted_1\nType_0_Raw,26,7\nType_1_Ripe,2,48\n",
        "",
    ),
    "real and pred": (",real_cold,real_hot\npred_cold,26,2\npred_hot,7,48\n", ""),
    "margins of two words": (
        ",moth,wasp,Row sum\nmoth,26,7,33\nwasp,2,48,50\nColumn sum,28,55,83\n",
        "--rows actual",
    ),
    "Chinese titles and totals": (
        "结果,,预测,,\n,,晴,雨,小计\n实际,晴,26,7,33\n,雨,2,48,50\n小计,,28,55,83\n",
        "--rows actual",
    ),
    "Chinese prefixes": (",預測等級1,預測等級2\n實際等級1,26,7\n實際等級2,2,48\n", "--rows actual"),
    "words against codes": (
        ",予測: 0,予測: 1\n実際: 在宅,26,7\n実際: 外出,2,48\n",
        "--rows actual",
    ),
    "the cells' names beside it": (
        ",Predicted 0,Predicted 1,Sum,,\nActual 0,26,7,33,True negative,False positive\n"
        "Actual 1,2,48,50,False negative,True positive\n,Recall,0.96,,,\n",
        "",
    ),
    "JSON with x and y": (
        json.dumps(
            {
                "labels": ["moth", "wasp"],
                "axes": {"x": "Actual", "y": "Predicted"},
                "data": [[26, 2], [7, 48]],
            }
        ),
        "",
    ),
}


@pytest.mark.parametrize("kind", MATRICES)
def test_a_matrix_is_read_whole_and_the_right_way_round(evaluate, kind):
    text, options = MATRICES[kind]
    assert evaluate.json(evaluate.write(text), *options.split())["matrix"] == COUNTS


def test_a_year_beside_each_rows_counts_is_no_count(evaluate):
    file = evaluate.write("trial,year,TP,FN,FP,TN\nOslo,1998,17,2,4,51\nLima,2014,33,9,1,26\n")
    groups = evaluate.json(file, "--by", "trial")["groups"]
    found = {name: four_counts(group) for name, group in groups.items()}
    assert found == {"Oslo": (17, 2, 4, 51), "Lima": (33, 9, 1, 26)}


TRUTH, SCORES = binary(4, 40)
CALLS = (SCORES >= 0.5).astype(int)
SURE = np.maximum(SCORES, 1 - SCORES).round(4)
OTHER_TRUTH, OTHER_SCORES = binary(5, 40)
OTHER_CALLS = (OTHER_SCORES >= 0.5).astype(int)
WORDS, SIGNS = np.array(["fresh", "mouldy"]), np.array(["-1", "+1"])
FILES = [f"{'anomaly' if y else 'normal'}_valve_{i:02}.flac" for i, y in enumerate(TRUTH)]
PATHS = [f"set/{['hole', 'tear'][i % 2] if y else 'fine'}/{i}.bmp" for i, y in enumerate(TRUTH)]


def headless(*columns):
    return csv_of(**{str(place): each for place, each in enumerate(columns)}).partition("\n")[2]


SCORED = {
    "NNC, named inputs": (
        csv_of(**{"y:Late": TRUTH, "x__0:Rain": OTHER_TRUTH, "y'__0": 1 - SCORES, "y'__1": SCORES}),
        "",
    ),
    "P of an event": (csv_of(**{"P(故障)": SCORES, "予測": CALLS, "actual_broke": TRUTH}), ""),
    "label_value": (csv_of(tier=WORDS[OTHER_TRUTH], score=SCORES, label_value=TRUTH), ""),
    "a confidence twice": (
        csv_of(truth=WORDS[TRUTH], pred=WORDS[CALLS], confidence=SURE, confidence_pct=SURE * 100),
        "--positive mouldy",
    ),
    "no header, a confidence": (headless(SIGNS[TRUTH], SIGNS[CALLS], SURE), "--score #3"),
    "no header, file names": (headless(FILES, SCORES), "--threshold 0.5"),
    "folders of defects": (
        csv_of(image=PATHS, score=SCORES),
        "--actual image:folder --negative fine",
    ),
    "an outlier detector": (
        csv_of(label=TRUTH, outlier_score=(0.5 - SCORES).round(4), prediction=1 - 2 * CALLS),
        "--map-predicted=-1=1 --map-predicted=1=0",
    ),
    "the chosen model's score": (
        csv_of(
            y=TRUTH, prob_knn=OTHER_SCORES, pred_knn=OTHER_CALLS, prob_gbm=SCORES, pred_gbm=CALLS
        ),
        "--predicted pred_gbm",
    ),
}


@pytest.mark.parametrize("kind", SCORED)
def test_the_truth_is_paired_with_its_own_score(evaluate, kind):
    text, options = SCORED[kind]
    result = evaluate.json(evaluate.write(text), *options.split())
    assert four_counts(result) == tuple(confusion_matrix(TRUTH, CALLS).ravel()[::-1])
    assert result["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(TRUTH, SCORES))


def json_lines(record):
    return "\n".join(
        json.dumps(record(*each)) for each in zip(WORDS[TRUTH], WORDS[CALLS], SCORES, strict=True)
    )


CALLED = {
    "words in every row": (
        csv_of(zone=WORDS[OTHER_TRUTH], paid=OTHER_CALLS == 1, label=TRUTH, predicted=CALLS),
        "",
    ),
    "a machine's label": (
        csv_of(AI_label=CALLS * 30 + 120, label=TRUTH * 30 + 120, scores=SURE),
        "",
    ),
    "the chosen label's prediction": (
        csv_of(true_sun=OTHER_TRUTH, true_hail=TRUTH, pred_sun=OTHER_CALLS, pred_hail=CALLS),
        "--actual true_hail",
    ),
    "an estimated price": (
        json_lines(lambda y, p, s: {"gold": y, "engine": p, "estimated_price": s / 50}),
        "",
    ),
    "a list of objects": (json_lines(lambda y, p, _: {"label": y, "votes": [{"verdict": p}]}), ""),
}


@pytest.mark.parametrize("kind", CALLED)
def test_the_truth_is_paired_with_its_own_prediction(evaluate, kind):
    text, options = CALLED[kind]
    result = evaluate.json(evaluate.write(text), *options.split())
    assert result["matrix"] == confusion_matrix(TRUTH, CALLS).tolist()


@pytest.mark.parametrize("tool", ["NNC", "yardstick", "mapped codes"])
def test_a_score_for_each_of_many_classes_reaches_the_metrics(evaluate, tool):
    truth, scores = three(7)
    scores = scores / scores.sum(axis=1, keepdims=True)
    calls, folds = scores.argmax(axis=1), [f"Fold{i // 20}" for i in range(60)]
    outputs = {f"y'__{i}": [f"{s:.9e}" for s in scores[:, i]] for i in range(3)}
    columns, options = {
        "NNC": ({"x:scan": [f".\\in\\{i}.png" for i in range(60)], "y:tree": truth, **outputs}, []),
        "yardstick": (
            {"obs": NAMES[truth], "pred": NAMES[calls], **spread("{}", scores), "Resample": folds},
            [],
        ),
        "mapped codes": (
            {"label": (truth + 1) % 3, **spread("prediction_{}", scores)},
            ["--map=1=ash", "--map=2=elm", "--map=0=oak"],
        ),
    }[tool]
    result = evaluate.json(evaluate.write(csv_of(**columns)), *options)
    order = np.argsort(result["labels"])
    assert (
        np.array(result["matrix"])[order][:, order].tolist()
        == confusion_matrix(truth, calls).tolist()
    )
    found = [result["metrics"][name]["value"] for name in ("macro_roc_auc", "log_loss")]
    expected = roc_auc_score(truth, scores, multi_class="ovr"), log_loss(truth, scores)
    assert found == pytest.approx(expected)


def test_an_id_named_for_one_file_is_found_under_another_name_in_the_truth(evaluate):
    own = evaluate.write("parcel_no,label\nk7,air\nk8,sea\nk9,sea\n")
    truth = evaluate.write("id,gold\nk9,air\nk7,air\nk8,sea\n", "truth.csv")
    result = evaluate.json(own, "--truth", truth, "--on", "parcel_no")
    assert cells(result) == {("air", "air"): 1, ("air", "sea"): 1, ("sea", "sea"): 1}
