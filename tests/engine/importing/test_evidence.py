"""In a table of cases, what the data shows outranks what a name suggests."""

import json
import random

import pytest
from sklearn.metrics import roc_auc_score

from tests.engine.importing.writers import delimited
from tests.support import cells, csv_of, four_counts

_random = random.Random(3)
TRUTH = [int(_random.random() < 0.4) for _ in range(60)]
SCORES = [round(min(max(_random.gauss(0.35 + 0.3 * y, 0.18), 0.01), 0.99), 3) for y in TRUTH]
CALLS = [int(score >= 0.5) for score in SCORES]
AREA = roc_auc_score(TRUTH, SCORES)
COUNTS = tuple(
    list(zip(TRUTH, CALLS, strict=True)).count(p) for p in [(1, 1), (1, 0), (0, 1), (0, 0)]
)
NOISE = [_random.randint(2, 90) for _ in TRUTH]


def table(**columns):
    return delimited([list(columns), *zip(*columns.values(), strict=True)])


def named(codes, *labels):
    return [labels[code] for code in codes]


def area(result):
    return pytest.approx(result["metrics"]["roc_auc"]["value"])


def test_the_predictions_show_whose_score_it_is(evaluate):
    text = table(actual=named(TRUTH, "NG", "OK"), predicted=named(CALLS, "NG", "OK"), score=SCORES)
    assert area(evaluate.json(evaluate.write(text))) == AREA


def test_a_convention_that_the_scores_contradict_is_asked_about(evaluate):
    file = evaluate.write(table(actual=named(TRUTH, "fail", "pass"), score=SCORES))
    assert "“fail” cases have the lower values" in evaluate.refusal(file)
    for option in (["--score-for", "pass"], ["--positive", "pass"], ["--flip"]):
        assert area(evaluate.json(file, *option)) == AREA
    assert area(evaluate.json(file, "--score-for", "fail")) == 1 - AREA


@pytest.mark.parametrize("score", [SCORES, [max(s, round(1 - s, 3)) for s in SCORES]])
def test_a_label_that_the_score_follows_from_is_not_taken_as_the_truth(evaluate, score):
    file = evaluate.write(table(left=TRUTH, tenure=NOISE, Label=CALLS, Score=score))
    assert "the model’s own prediction" in evaluate.refusal(file)
    result = evaluate.json(file, "--actual", "left")
    assert (four_counts(result), area(result)) == (COUNTS, AREA)


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        ({"freq": NOISE, "actual": TRUTH, "score": SCORES}, "--count"),
        ({"ph": SCORES, "actual": TRUTH, "predicted": CALLS, "n": NOISE}, "--count"),
        ({"label": TRUTH, "estimated_size": NOISE}, "--score"),
        ({"y": TRUTH, "pred": CALLS, "count": NOISE}, "--count"),
        ({"label": TRUTH, "credit_score": NOISE, "forest": SCORES}, "--score"),
        ({"left": TRUTH, "Label": CALLS}, "--actual"),
        (
            {"left": TRUTH, "Label": CALLS, "Score_1": SCORES, "Score_0": [1 - s for s in SCORES]},
            "--actual",
        ),
        ({"label": TRUTH, "latency": SCORES}, "--score"),
        ({"label": TRUTH, "zinc": NOISE}, "--score"),
        (
            {
                "answer": [f"It is {n}, as far as I can tell ({i})" for i, n in enumerate(NOISE)],
                "score": SCORES,
            },
            "--actual",
        ),
    ],
)
def test_a_column_that_nothing_supports_gets_no_role_unasked(evaluate, columns, option):
    assert option in evaluate.refusal(evaluate.write(table(**columns)))


def test_an_unused_weight_is_mentioned(evaluate):
    result = evaluate.json(
        evaluate.write(table(actual=TRUTH, predicted=CALLS, sample_weight=NOISE)), "--weight", ""
    )
    assert four_counts(result) == COUNTS
    assert "“sample_weight” may hold weights" in str(result["import"]["notices"])


def test_gaps_in_a_score_or_a_rival_leave_the_matrix_whole(evaluate):
    gapped = [score if place % 5 else "" for place, score in enumerate(SCORES)]
    file = evaluate.write(table(actual=TRUTH, predicted=CALLS, score=gapped, old=gapped[::-1]))
    result = evaluate.json(file, "--versus", "old")
    assert four_counts(result) == COUNTS
    kept = [place for place in range(60) if place % 5]
    assert area(result) == roc_auc_score([TRUTH[i] for i in kept], [SCORES[i] for i in kept])
    assert "12 rows have no readable score" in str(result["import"]["notices"])


@pytest.mark.parametrize(
    ("low", "high"),
    [("<0.3", ">0.7"), ("＜０．３", "≧0.7"), ("0.3未満", "0.7以上"), ("-inf", "Inf")],
)
def test_results_beyond_a_limit_rank_lowest_and_highest(evaluate, low, high):
    written = [low if s < 0.3 else high if s > 0.7 else s for s in SCORES]
    result = evaluate.json(evaluate.write(table(actual=TRUTH, score=written)))
    assert (result["n"], four_counts(result)) == (60, COUNTS)
    assert area(result) == roc_auc_score(TRUTH, [min(max(s, 0.2999), 0.7001) for s in SCORES])


def test_a_result_below_a_limit_is_negative_at_that_limit(evaluate):
    file = evaluate.write("actual,score\n0,<5\n0,<5\n1,8\n1,>40\n")
    assert four_counts(evaluate.json(file, "--threshold", "5")) == (2, 0, 0, 2)
    assert four_counts(evaluate.json(file, "--threshold", "40")) == (1, 1, 0, 2)


@pytest.mark.parametrize(
    "form",
    [
        "tensor({})",
        "tensor([{}], device='cuda:0')",
        "[{}]",
        "np.float32({})",
        "[[{}]]",
        "array([{}], dtype=float32)",
    ],
)
def test_scores_as_python_prints_them(evaluate, form):
    text = table(y_true=[f"tensor({y})" for y in TRUTH], y_pred=list(map(form.format, SCORES)))
    assert area(evaluate.json(evaluate.write(text))) == AREA


@pytest.mark.parametrize("write", [lambda s: [s], lambda s: [round(1 - s, 3), s]])
def test_lists_of_scores_in_json_and_in_cells(evaluate, write):
    lists = list(map(write, SCORES))
    for text in (json.dumps({"y_true": TRUTH, "y_pred": lists}), table(y_true=TRUTH, y_pred=lists)):
        assert area(evaluate.json(evaluate.write(text))) == AREA


@pytest.mark.parametrize(
    ("header", "gap"),
    [
        ("inst#,actual,predicted,error,distribution,", ","),
        ("inst#,actual,predicted,error,distribution", ","),
        ("inst# actual predicted error distribution", " "),
    ],
)
def test_wekas_distribution(evaluate, header, gap):
    lines = [header]
    for number, (y, p, s) in enumerate(zip(TRUTH, CALLS, SCORES, strict=True), 1):
        shares = f"{'*' * p}{s},{'*' * (1 - p)}{1 - s:.3f}"
        labels = [["2:no", "1:yes"][code] for code in (y, p)]
        lines.append(gap.join([str(number), *labels, "+" * (y != p), shares]))
    result = evaluate.json(evaluate.write("\n".join(lines)))
    assert (four_counts(result), area(result)) == (COUNTS, AREA)


def test_a_marker_between_0_and_1_is_no_probability_unless_its_name_says_so(evaluate):
    small = [round(score / 10, 4) for score in SCORES]
    file = evaluate.write(table(disease=TRUTH, tnt=small, prob=small))
    marker = evaluate.json(file, "--score", "tnt", "-o", "saved.fourfold")
    assert marker["threshold"] < 0.1
    assert "brier" not in marker["metrics"]
    assert "brier" not in evaluate.json("saved.fourfold")["metrics"]
    named_so = evaluate.json(file, "--score", "prob")
    assert (named_so["threshold"], "brier" in named_so["metrics"]) == (0.5, True)


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_classes_take_the_names_of_their_scores(evaluate, first):
    rows = [(0, 0.7, 0.2, 0.1), (1, 0.1, 0.8, 0.1), (2, 0.2, 0.1, 0.7), (2, 0.5, 0.1, 0.4)]
    head = ["label", "p_rice", "p_oat", "p_rye"]
    result = evaluate.json(evaluate.write(delimited([head, *((y + first, *s) for y, *s in rows)])))
    assert cells(result) == {
        ("rice", "rice"): 1,
        ("oat", "oat"): 1,
        ("rye", "rye"): 1,
        ("rye", "rice"): 1,
    }
    shifted = delimited([head, *(((y + 1) % 3 + first, *s) for y, *s in rows)])
    assert "--map" in evaluate.refusal(evaluate.write(shifted))


@pytest.mark.parametrize(("one", "other"), [("2.1", "2.10"), ("Mg", "MG"), ("7", "07")])
def test_two_frequent_spellings_are_asked_about_and_a_slip_is_merged(evaluate, one, other):
    file = evaluate.write(table(actual=[one, other, "9"] * 4, predicted=[one, one, "9"] * 4))
    assert "too common to be slips" in evaluate.refusal(file)
    assert evaluate.json(file, "--case", "merge")["metrics"]["accuracy"]["value"] == 1
    for option in (["--case", "keep"], ["--separate", one]):
        assert cells(evaluate.json(file, *option))[other, one] == 4
    slip = table(actual=[one] * 9 + [other, "9"], predicted=[other] + [one] * 9 + ["9"])
    assert len(evaluate.json(evaluate.write(slip))["labels"]) == 2


def test_yes_and_true_are_never_told_apart_by_their_case(evaluate):
    text = table(actual=["Yes", "yes", "no", "No"] * 5, predicted=["YES", "no", "no", "no"] * 5)
    assert four_counts(evaluate.json(evaluate.write(text))) == (5, 5, 0, 10)


def test_two_codings_are_asked_about_and_mapped_on_one_side_without_chaining(evaluate):
    file = evaluate.write(table(y_true=TRUTH, y_pred=named(CALLS, 1, -1)))
    assert "code the classes differently" in evaluate.refusal(file)
    assert (
        four_counts(evaluate.json(file, "--map-predicted=-1=1", "--map-predicted", "1=0")) == COUNTS
    )
    swapped = evaluate.json(file, "--map-actual", "1=-1", "--map-actual", "0=1", "--positive=-1")
    assert four_counts(swapped) == COUNTS
    assert len(evaluate.json(file, "--map-predicted=-1=-1")["labels"]) == 3
    shifted = table(actual=[1, 2, 3, 3], predicted=[0, 1, 2, 2])
    assert "code the classes differently" in evaluate.refusal(evaluate.write(shifted))


def test_an_actual_class_can_be_left_out(evaluate):
    file = evaluate.write(table(actual=[*TRUTH, "?", "?"], predicted=[*CALLS, 1, 0]))
    result = evaluate.json(file, "--ignore", "?")
    assert (four_counts(result), result["import"]["rows_left_out"]) == (COUNTS, 2)


@pytest.mark.parametrize("separator", [";", "|", ", ", " ", "、"])
def test_sets_of_labels_are_not_classes(evaluate, separator):
    sets = ["rain", "fog", "wind", f"rain{separator}fog", f"fog{separator}wind"] * 3
    assert "several labels" in evaluate.refusal(
        evaluate.write(table(actual=sets, predicted=sets[::-1]))
    )


def test_sets_are_known_though_no_label_comes_alone(evaluate):
    sets = ["rain,fog", "fog,wind", "rain,wind"] * 3
    assert "several labels" in evaluate.refusal(evaluate.write(table(actual=sets, predicted=sets)))


def test_classes_that_share_words_are_not_sets(evaluate):
    labels = ["good", "very good", "bad", "very bad", "good/bad"] * 2
    assert evaluate.json(evaluate.write(table(actual=labels, predicted=labels)))["n"] == 10


def test_a_grid_of_settings_is_judged_one_at_a_time(evaluate):
    rows = [
        (p if (depth, rate) == (3, 0.1) else 0, y, case, depth, rate)
        for depth in (3, 6)
        for rate in (0.1, 0.5)
        for case, (y, p) in enumerate(zip(TRUTH, CALLS, strict=True))
    ]
    file = evaluate.write(delimited([("pred", "obs", "rowIndex", "depth", "rate"), *rows]))
    assert "“depth”, “rate”" in evaluate.refusal(file)
    assert "each value of “rate”" in evaluate.refusal(file, "--by", "depth")
    assert four_counts(evaluate.json(file, "--where", "depth=3", "--where", "rate=0.1")) == COUNTS
    assert evaluate.json(file, "--pool")["n"] == 240


def test_models_stacked_with_no_id_are_known_by_having_the_same_cases(evaluate):
    stacked = table(model=["a"] * 60 + ["b"] * 60, actual=TRUTH * 2, predicted=CALLS + TRUTH)
    assert "stacks several models" in evaluate.refusal(evaluate.write(stacked))
    products = table(model=["a"] * 20 + ["b"] * 40, actual=TRUTH, predicted=CALLS)
    assert four_counts(evaluate.json(evaluate.write(products))) == COUNTS


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_models_stacked_under_unknown_names(evaluate, is_shuffled):
    rows = [
        (m, f"text {i}", y, p)
        for m in "xy"
        for i, (y, p) in enumerate(zip(TRUTH, CALLS, strict=True))
    ]
    if is_shuffled:
        rows = [("qq", "zz", "actual", "predicted"), *random.Random(0).sample(rows, len(rows))]
    else:
        rows = [("qq", "actual", "predicted"), *((m, y, p) for m, _, y, p in rows)]
    assert "each value of “qq”" in evaluate.refusal(evaluate.write(delimited(rows)))


def test_two_eyes_of_a_patient_are_not_two_models(evaluate):
    text = table(
        id=[*range(60)] * 2, eye=["L"] * 60 + ["R"] * 60, actual=TRUTH * 2, predicted=CALLS * 2
    )
    assert "“id” repeats" in evaluate.refusal(evaluate.write(text))
    assert evaluate.json("in.csv", "--cluster", "id")["n"] == 120


def test_a_row_for_each_fold_is_summed_and_a_row_for_each_model_is_not(evaluate):
    counts = "1,8,2,1,9,0.85\n2,7,3,2,8,0.75\n"
    file = evaluate.write(f"fold,TP,FN,FP,TN,accuracy\n{counts}Total,15,5,3,17,0.8\n")
    result = evaluate.json(file, "--by", "fold")
    assert (four_counts(result), four_counts(result["groups"]["2"])) == (
        (15, 5, 3, 17),
        (7, 3, 2, 8),
    )
    for name in ("model", "name"):
        file = evaluate.write(f"{name},TP,FN,FP,TN\nSVM,8,2,1,9\nRF,7,3,2,8\n")
        assert "stacks several models" in evaluate.refusal(file)
        assert four_counts(evaluate.json(file, "--where", f"{name}=RF")) == (7, 3, 2, 8)


def test_columns_that_mark_each_cases_cell_do_not_replace_its_labels(evaluate):
    marks = {"TP": [0] * 60, "FN": [0] * 60, "FP": [0] * 60, "TN": [1] * 60}
    assert (
        four_counts(evaluate.json(evaluate.write(table(正解=TRUTH, 予測=CALLS, **marks)))) == COUNTS
    )


@pytest.mark.parametrize("copies", [1, 50])
def test_a_total_is_known_by_its_sum(evaluate, copies):
    text = table(actual=named(TRUTH, "no", "yes") * copies, score=SCORES * copies)
    result = evaluate.json(evaluate.write(f"{text}Итого,{copies * sum(SCORES):.3f}\n"))
    assert (result["n"], result["labels"]) == (60 * copies, ["no", "yes"])


def test_subtotals_are_skipped_and_a_class_of_that_name_is_not(evaluate):
    text = "actual,predicted,count\na,a,5\na,b,1\n小計,,6\nb,a,2\nb,b,7\n小計,,9\n合計,,15\n"
    result = evaluate.json(evaluate.write(text))
    assert (result["matrix"], result["import"]["rows_left_out"]) == ([[5, 1], [2, 7]], 0)
    fields = table(
        actual=["tax", "subtotal", "tip"] * 4, predicted=["tax", "tip", "tip"] * 4, conf=SCORES[:12]
    )
    assert cells(evaluate.json(evaluate.write(fields)))["subtotal", "tip"] == 4


def test_notes_under_a_table_are_no_cases(evaluate):
    text = table(正解=named(TRUTH, "OK", "NG"), 判定=named(CALLS, "OK", "NG"))
    assert four_counts(evaluate.json(evaluate.write(text + "\n作成者,山田\n承認,佐藤\n"))) == COUNTS
    file = evaluate.write(text + "\n,NG\nNG,20\nOK,9\n")
    assert "such as A1:B61" in evaluate.refusal(file)
    assert four_counts(evaluate.json(file, "--range", "A1:B61")) == COUNTS
    assert evaluate.json(evaluate.write(text + "\n保留,保留\n保留,OK\n"))["n"] == 62


def test_a_figure_under_numbered_classes_is_no_case(evaluate):
    text = table(actual=TRUTH, predicted=CALLS) + "\nTrefferquote,1.0\n"
    assert "may be notes" in evaluate.refusal(evaluate.write(text))


def test_one_missing_marker_does_not_make_a_matrix(evaluate):
    text = "crp,sepsis\n0.2,0\n4.4,1\nNA,0\n6.1,1\n0,0\n0.9,0\n2.5,1\n"
    result = evaluate.json(evaluate.write(text))
    assert (result["n"], area(result)) == (6, 1)


@pytest.mark.parametrize(
    ("own", "truth"),
    [
        ({"y_pred": CALLS}, {"y_test": TRUTH}),
        (
            {"": range(60), "y_pred": CALLS},
            {"": [n * 7 % 200 for n in range(60)], "Survived": TRUTH},
        ),
        ({"image": [f"i{n}" for n in range(60)], "pred": CALLS}, {"label": TRUTH}),
        (
            {"photo": [f"i{n}" for n in range(60)], "pred": CALLS},
            {"name": [f"i{n}" for n in range(60)][::-1], "label": TRUTH[::-1]},
        ),
    ],
)
def test_two_files_are_matched_by_their_ids_or_else_row_by_row(evaluate, own, truth):
    files = evaluate.write(table(**own)), "--truth", evaluate.write(table(**truth), "truth.csv")
    assert four_counts(evaluate.json(*files)) == COUNTS


def test_two_bare_columns_are_matched_row_by_row_and_must_be_equally_long(evaluate):
    own = evaluate.write("".join(f"{call}\n" for call in CALLS))
    truth = evaluate.write("".join(f"{y}\n" for y in TRUTH) + "\n\n", "truth.csv")
    result = evaluate.json(own, "--truth", truth)
    assert four_counts(result) == COUNTS
    assert "row by row" in str(result["import"]["notices"])
    evaluate.write("".join(f"{y}\n" for y in TRUTH[1:]), "truth.csv")
    assert "60 rows, and the second has 59" in evaluate.refusal(own, "--truth", truth)


def test_ids_that_do_not_match_are_not_passed_over(evaluate):
    own = evaluate.write(table(case_id=range(60), pred=CALLS))
    truth = evaluate.write(
        table(key=range(100, 160), seat=range(59, -1, -1), label=TRUTH), "truth.csv"
    )
    assert "--on" in evaluate.refusal(own, "--truth", truth)
    assert four_counts(evaluate.json(own, "--truth", truth, "--on", "")) == COUNTS
    assert four_counts(evaluate.json(own, "--truth", truth, "--on", "case_id=seat")) != COUNTS


def test_a_pivot_in_tabular_form_has_its_labels_filled_down(evaluate):
    text = "ライン,実際,予測,件数\nA,OK,OK,60\n,,NG,4\n,NG,NG,9\nB,OK,OK,30\n,NG,OK,3\n,,NG,2\n総計,,,108\n"
    assert four_counts(evaluate.json(evaluate.write(text))) == (11, 3, 4, 90)
    nulls = "actual,predicted,count\nOK,OK,60\nOK,NG,4\nNG,NG,9\n,OK,7\n"
    assert four_counts(evaluate.json(evaluate.write(nulls))) == (9, 0, 4, 60)


def test_sums_and_statistics_among_rows_of_counts_are_skipped(evaluate):
    days = "Mo,1,2,3,40\nDi,4,0,1,35\nKW 1,5,2,4,75\nMi,2,2,0,38\nDo,3,1,1,44\nKW 2,5,3,1,82\n"
    result = evaluate.json(evaluate.write(f"day,TP,FN,FP,TN\n{days}Mai,10,5,5,157\nstd,1,1,1,3\n"))
    assert four_counts(result) == (10, 5, 5, 157)
    assert "Skipped 4 rows" in str(result["import"]["notices"])


def test_two_tests_of_one_studys_patients_are_not_pooled(evaluate):
    text = "Study,Scan,TP,FN,FP,TN\nIto,CT,40,10,5,45\nIto,MRI,46,4,9,41\nRao,CT,20,7,3,60\n"
    assert "each value of “Scan”" in evaluate.refusal(evaluate.write(text))


def test_a_mark_for_right_or_wrong_is_not_the_only_prediction_on_offer(evaluate):
    marks = ["○" if y == p else "×" for y, p in zip(TRUTH, CALLS, strict=True)]
    text = table(目視=named(TRUTH, "OK", "NG"), AI=named(CALLS, "OK", "NG"), 判定=marks)
    assert "“判定”, “AI”" in evaluate.refusal(evaluate.write(text))


def test_two_series_as_pandas_saves_them(evaluate):
    own = evaluate.write(table(**{"": range(60), "0": CALLS}))
    truth = evaluate.write(
        table(**{"": [n * 7 % 200 for n in range(60)], "target": TRUTH}), "truth.csv"
    )
    assert four_counts(evaluate.json(own, "--truth", truth)) == COUNTS


def test_a_last_case_is_no_total_for_being_the_second_positive_with_the_top_score(evaluate):
    evaluate.write("id,actual,score\na,1,0.2\nb,0,0.5\nc,0,0.7\nd,1,0.8\n")
    assert four_counts(evaluate.json("in.csv")) == (1, 1, 2, 0)


def test_a_wide_table_is_cases_and_a_wide_matrix_is_still_a_matrix(evaluate):
    features = {f"x{n}": [n / 7, -1.5, 0.25, n] for n in range(300)}
    wide = csv_of(actual=[1, 1, 0, 0], score=[0.9, 0.2, 0.7, 0.1], **features)
    assert four_counts(evaluate.json(evaluate.write(wide))) == (1, 1, 1, 1)
    labels = ["label", "score", "truth", *(f"c{n}" for n in range(200))]
    rows = [
        ",".join([name, *(str(5 * (name == other)) for other in labels)]) for name in labels[:4]
    ]
    matrix = evaluate.write("\n".join([",".join(["actual/predicted", *labels]), *rows]))
    assert "one side of the matrix" in evaluate.refusal(matrix)


def test_another_models_coded_classes_are_not_taken_for_ids(evaluate):
    codes = [f"c{n % 30}" for n in range(90)]
    data = evaluate.write(csv_of(actual=codes, predicted=codes, old=codes[::-1]))
    assert evaluate.json(data)["n"] == 90
