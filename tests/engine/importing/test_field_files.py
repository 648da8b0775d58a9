"""Classes kept in unusual places, needless questions, and tables that are not to be summed."""

import json

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from tests.engine.importing.field_forms import (
    binary,
    binary_forms,
    spread,
    three,
    three_class_forms,
)
from tests.support import csv_of, four_counts


def auc(result):
    return result["metrics"]["roc_auc"]["value"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", three_class_forms(*three()))
def test_the_classes_are_found_where_people_keep_them(evaluate, form, seed):
    truth, scores = three(seed)
    result = evaluate.json(evaluate.write(csv_of(**three_class_forms(truth, scores)[form])))
    assert result["matrix"] == confusion_matrix(truth, scores.argmax(axis=1)).tolist()


def test_one_column_of_a_one_hot_truth_gets_its_own_score(evaluate):
    truth, scores = three()
    columns = {f"true_{i}": (truth == i).astype(int) for i in range(3)}
    file = evaluate.write(csv_of(**columns, **{f"pred_{i}": scores[:, i] for i in range(3)}))
    for i in range(3):
        expected = roc_auc_score(truth == i, scores[:, i])
        assert auc(evaluate.json(file, "--actual", f"true_{i}")) == pytest.approx(expected)


def test_one_hot_inputs_are_no_truth(evaluate):
    truth, scores = binary()
    ports = spread("port_{}", np.eye(3, dtype=int)[np.arange(120) % 3])
    file = evaluate.write(csv_of(**ports, y=truth, score=scores))
    assert auc(evaluate.json(file)) == pytest.approx(roc_auc_score(truth, scores))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", binary_forms(*binary()))
def test_the_truth_and_the_score_need_no_question(evaluate, form, seed):
    truth, scores = binary(seed)
    result = evaluate.json(evaluate.write(csv_of(**binary_forms(truth, scores)[form])))
    assert auc(result) == pytest.approx(roc_auc_score(truth, scores))


def test_a_folder_that_names_no_class_is_only_offered(evaluate):
    truth, scores = binary()
    paths = [f"cam{each}/{place}.png" for place, each in enumerate(truth)]
    assert "path:folder" in evaluate.refusal(evaluate.write(csv_of(path=paths, score=scores)))


def test_a_likely_score_that_is_not_used_is_named(evaluate):
    truth, scores = binary()
    file = evaluate.write(csv_of(actual=truth, predicted=np.roll(truth, 1), v7=scores))
    assert "“v7” may be a score" in str(evaluate.json(file)["import"]["notices"])


def test_anything_but_good_is_a_defect_in_every_month(evaluate):
    truth, scores = binary()

    def month(kinds, name):
        labels = np.where(truth, np.resize(kinds, 120), "good")
        return evaluate.write(csv_of(actual=labels, score=scores), name)

    first = month(["dent", "crack"], "first.csv")
    assert "--negative" in evaluate.refusal(first)
    assert "no class “god”" in evaluate.refusal(first, "--negative", "god")
    result = evaluate.json(first, "--negative", "good", "-o", "p.fourfold")
    later = evaluate.json(month(["stain"], "later.csv"), "--like", "p.fourfold")
    assert auc(result) == auc(later) == pytest.approx(roc_auc_score(truth, scores))


@pytest.mark.parametrize(
    ("answer", "read"),
    [
        ("**Spam**", "spam"),
        ("Label: not spam.", "not spam"),
        ("<think>It could be spam.</think> This is Not_Spam", "not spam"),
        ("It isn't really spam", None),
        ("Spam: No", None),
        ('{"spam": false}', None),
        ("I would not, on the whole, consider this message to be spam.", None),
        ("spam or not spam", None),
        ("I cannot help with that.", None),
        ("A spammer wrote it", None),
        ("答えはspamです", "spam"),
        ("spamではありません", None),
    ],
)
def test_an_answer_is_the_one_class_that_it_names(evaluate, answer, read):
    rows = [("spam", answer), ("not spam", "Answer: not spam"), ("not spam", "not spam")]
    file = evaluate.write("\n".join(json.dumps({"label": a, "output": b}) for a, b in rows))
    assert "--find-class" in evaluate.refusal(file)
    result = evaluate.json(file, "--find-class", "--positive", "spam")
    assert four_counts(result) == (read == "spam", read == "not spam", 0, 2)


def test_a_class_inside_another_is_no_answer(evaluate):
    result = evaluate.json(evaluate.write("actual,predicted\ncat,cat\ncat,tiger cat\ndog,dog\n"))
    assert result["labels"] == ["cat", "dog", "tiger cat"]


@pytest.mark.parametrize(
    ("code", "is_asked"), [(999, True), (-99, True), (9999.9, True), (25, False)]
)
def test_a_code_for_no_value_is_asked_about(evaluate, code, is_asked):
    truth, scores = binary()
    values = np.where(np.arange(120) % 10, scores * 20, code)
    options = (
        evaluate.write(csv_of(id=range(900, 1020), disease=truth, crp=values)),
        "--score",
        "crp",
    )
    assert (evaluate.run(*options)[0] == 2) == is_asked
    assert evaluate.json(*options, "--missing", "")["n"] == 120
    kept = values != code
    expected = roc_auc_score(truth[kept], values[kept])
    assert auc(evaluate.json(*options, f"--missing={code}")) == pytest.approx(expected)


@pytest.mark.parametrize("heading", ["Level", "day", None])
def test_a_row_for_each_cut_off_is_not_summed(evaluate, heading):
    truth, scores = binary(size=700)
    cuts = np.unique(scores)
    tn, fp, fn, tp = np.array([confusion_matrix(truth, scores >= cut).ravel() for cut in cuts]).T
    file = evaluate.write(
        csv_of(**({heading: cuts} if heading else {}), TP=tp, FP=fp, FN=fn, TN=tn)
    )
    assert "one at a time" in evaluate.refusal(file)
    chosen = f"{heading}={cuts[600]}" if heading else "(line)=602"
    assert four_counts(evaluate.json(file, "--where", chosen)) == (
        tp[600],
        fn[600],
        fp[600],
        tn[600],
    )


def test_folds_of_one_size_are_still_summed(evaluate):
    text = "fold,TP,FN,FP,TN\n1,16,4,2,78\n2,17,3,3,77\n3,18,2,5,75\n"
    assert four_counts(evaluate.json(evaluate.write(text))) == (51, 9, 10, 230)


def test_every_row_of_counts_is_read(evaluate):
    text = "site\tTP\tFP\tFN\tTN\na\t5\t1\t2\t80\nb\t6\t2\t1\t1,444\nc\t1\t1\t1\t2,000\n"
    assert four_counts(evaluate.json(evaluate.write(text))) == (12, 4, 4, 3524)


def test_a_matrix_of_unequal_sides_is_read_whole(evaluate):
    counts = np.random.default_rng(0).integers(0, 30, (13, 15))
    rows = [*"abcdefghijklm"]
    columns = dict(zip([*"abcd", *map(str, range(11))], counts.T, strict=True))
    file = evaluate.write(csv_of(**{"": rows}, **columns))
    assert evaluate.json(file, "--shape", "matrix")["n"] == counts.sum()


@pytest.mark.parametrize(
    ("corner", "fn"), [("Map", 9), ("予測＼実際", 9), ("Class", 2), ("Karte \\ Feld", None)]
)
def test_the_corner_turns_the_matrix_or_is_asked_about(evaluate, corner, fn):
    file = evaluate.write(f"{corner},yes,no\nyes,40,2\nno,9,50\n")
    if fn is None:
        assert "--rows" in evaluate.refusal(file)
    else:
        assert evaluate.json(file)["counts"]["fn"] == fn


def test_matrices_under_index_columns_are_models_or_parts(evaluate):
    text = "{},actual,yes,no\nA,yes,40,10\n,no,5,45\nB,yes,{},4\n,no,9,41\n"
    models = evaluate.write(text.format("model", 46))
    assert "one at a time" in evaluate.refusal(models)
    assert four_counts(evaluate.json(models, "--where", "model=B")) == (46, 4, 9, 41)
    assert four_counts(evaluate.json(evaluate.write(text.format("site", 6)))) == (46, 14, 14, 86)


@pytest.mark.parametrize("option", ["--map=billing/*=billing", "--ignore=x", "--map-actual=x=y"])
def test_a_label_that_matches_nothing_is_refused(evaluate, option):
    file = evaluate.write("actual,predicted\nbilling/a,billing/a\nother,other\n")
    assert "There is no class" in evaluate.refusal(file, option)


def test_each_studys_cut_offs_are_not_summed(evaluate):
    rows = [
        f"{s},>={c},{n - 9 * c},{9 * c},{60 - 15 * c},{40 + 15 * c}"
        for s, n in (("A", 50), ("B", 70))
        for c in (1, 2, 3)
    ]
    file = evaluate.write("\n".join(["Study,Score,TP,FN,FP,TN", *rows]))
    assert "one at a time" in evaluate.refusal(file)
    assert evaluate.json(file, "--where", "Score=>=2")["n"] == 320


def test_a_list_of_labels_with_their_scores_is_read_in_any_order(evaluate):
    truth, scores = three()
    ranked = [[{"label": "abc"[i], "score": row[i]} for i in np.argsort(-row)] for row in scores]
    lines = (
        json.dumps({"label": "abc"[t], "predictions": r})
        for t, r in zip(truth, ranked, strict=True)
    )
    result = evaluate.json(evaluate.write("\n".join(lines)))
    assert result["matrix"] == confusion_matrix(truth, scores.argmax(axis=1)).tolist()
    assert "macro_roc_auc" in result["metrics"]


def test_a_class_of_several_words_may_begin_a_file_name(evaluate):
    rows = (f"{label}_{n}.jpg,{label}" for n in range(4) for label in ("ok", "not_ok"))
    assert evaluate.json(evaluate.write("\n".join(["file,prediction", *rows])))["matrix"] == [
        [4, 0],
        [0, 4],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("study,TP,FN,FP,TN\na,1,2,3,4\nb,5,NR,7,8\nc,2,2,3,9\n", "line 3, “FN”"),
        ("actual,predicted\n1,1\n0,1\n...,...\n0,0\n", "leaves out some of its rows"),
        ("actual,predicted\n1,1\n0,1\n999,0\n0,0\n", "--missing"),
    ],
)
def test_what_cannot_be_counted_is_named(evaluate, text, cause):
    assert cause in evaluate.refusal(evaluate.write(text))
