"""Models in files of their own, against the same models as columns of one file."""

from pathlib import Path

import numpy as np
import pytest

from engine.importing.cases.candidates import rival_columns
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.storage.archive import open_project
from engine.system.progress import Progress
from engine.updating import reload as again
from tests.support import as_json, calibrated, csv_of

SIZE = 80
GENERATOR = np.random.default_rng(0)
IDS = np.array([f"part-{i}" for i in range(SIZE)])
TRUTH, SCORES = calibrated(GENERATOR, SIZE)
ACTUAL = np.where(TRUTH, "defect", "ok")
OTHER = np.clip(SCORES + GENERATOR.normal(0, 0.2, SIZE), 0, 1).round(3)
CALLS = np.where(OTHER > 0.4, "defect", "ok")
SOME = GENERATOR.permutation(SIZE)[:70]
COMPARED = ("n", "counts", "fixed", "broke", "differences", "verdict")


def shuffled(**columns):
    return csv_of(**{name: column[SOME] for name, column in columns.items()})


def compared(result, name):
    return {key: result["versus"][name][key] for key in COMPARED}


@pytest.fixture
def base(evaluate):
    return evaluate.write(csv_of(id=IDS, actual=ACTUAL, score=SCORES), "base.csv")


@pytest.mark.parametrize(
    ("columns", "output"),
    [
        ({"id": IDS, "actual": ACTUAL, "score": OTHER}, OTHER),
        ({"y_true": ACTUAL, "y_pred": CALLS, "file": IDS}, CALLS),
        ({"id": IDS, "score": OTHER}, OTHER),
        ({"id": IDS, "actual": CALLS}, CALLS),
        ({"id": IDS, "prediction": CALLS, "ms": np.arange(SIZE) % 7 + 20}, CALLS),
    ],
)
def test_a_file_in_any_order_with_or_without_the_truth_equals_a_column(
    evaluate, base, columns, output
):
    gaps = np.where(np.isin(np.arange(SIZE), SOME), output.astype(str), "")
    one = evaluate.write(csv_of(actual=ACTUAL, score=SCORES, run=gaps))
    expected = compared(evaluate.json(one, "--score", "score", "--versus", "run"), "run")
    result = evaluate.json(base, "--versus", evaluate.write(shuffled(**columns), "run.csv"))
    assert compared(result, "run") == expected
    assert (result["n"], expected["n"]) == (SIZE, 70)
    assert {each["name"] for each in result["leaderboard"]["models"]} == {"base", "run"}


def test_a_class_that_only_the_other_file_predicts_is_added(evaluate):
    evaluate.write("id,actual,predicted\n1,ash,ash\n2,elm,elm\n3,oak,oak\n4,oak,elm\n", "a.csv")
    evaluate.write("id,actual,predicted\n4,oak,oak\n3,oak,yew\n2,elm,elm\n1,ash,ash\n", "b.csv")
    rival = evaluate.json("a.csv", "--versus", "b.csv")["versus"]["b"]
    assert rival["matrix"][rival["labels"].index("oak")][rival["labels"].index("yew")] == 1


def test_files_that_disagree_on_the_truth_are_refused_with_the_ids(evaluate, base):
    wrong = ACTUAL.copy()
    wrong[5] = "ok" if TRUTH[5] else "defect"
    run = evaluate.write(csv_of(id=IDS[::-1], actual=wrong[::-1], score=OTHER[::-1]), "run.csv")
    said = evaluate.refusal(base, "--versus", run)
    assert f"of 1 case: “part-5” is “{ACTUAL[5]}” in the data and “{wrong[5]}” here" in said


def test_rows_are_matched_by_their_order_only_when_asked(evaluate):
    base = evaluate.write(csv_of(actual=ACTUAL, score=SCORES))
    run = evaluate.write(csv_of(actual=ACTUAL, score=SCORES), "run.csv")
    assert "--on" in evaluate.refusal(base, "--versus", run)
    rival = evaluate.json(base, "--versus", run, "--on", "")["versus"]["run"]
    assert (rival["fixed"], rival["broke"], rival["n"]) == (0, 0, SIZE)


def test_an_id_on_two_rows_is_refused(evaluate, base):
    run = evaluate.write(csv_of(id=[*IDS[:-1], "part-3"], score=OTHER), "run.csv")
    assert "“part-3” is on several rows" in evaluate.refusal(base, "--versus", run)


def test_files_of_one_name_can_be_named_and_none_is_overwritten(evaluate, base):
    for folder in ("v1", "v2"):
        evaluate.write(shuffled(id=IDS, score=OTHER), f"{folder}/base.csv")
    result = evaluate.json(base, "--versus", "v1/base.csv", "--versus", "new=v2/base.csv")
    assert list(result["versus"]) == ["base 2", "new"]
    assert evaluate.run(base, "--versus", "v1/base.csv", "-o", "v1/base.csv")[0] == 2


def test_a_joined_model_is_saved_and_follows_its_cases_through_a_reload(evaluate, base):
    run = evaluate.write(csv_of(id=IDS, score=OTHER), "run.csv")
    before = evaluate.json(base, "--versus", run, "-o", "p.fourfold")
    assert evaluate.json("p.fourfold") == before
    evaluate.write(shuffled(id=IDS, actual=ACTUAL, score=SCORES), "base.csv")
    project = open_project(evaluate.folder / "p.fourfold").project
    new = again.read_like(Importer(base), project, Progress()).result()
    reloaded = as_json(again.reloaded(project, new, Progress()))
    assert compared(reloaded, "run") == compared(evaluate.json(base, "--versus", run), "run")


def test_only_columns_that_could_be_a_model_are_offered():
    generator = np.random.default_rng(1)
    truth, scores = calibrated(generator, 400)
    text = csv_of(
        actual=truth * 1,
        score=scores,
        forest=scores**2,
        marker=generator.normal(40 - 8 * truth, 5),
        old=(scores > 0.4) * 1,
        pred_v0=generator.integers(2, size=400),
        age=generator.integers(20, 80, 400) + 10 * truth,
        height=generator.normal(170, 8, 400),
        fold=np.arange(400) % 5,
        smoker=generator.integers(2, size=400),
        correct=((scores > 0.5) == truth) * 1,
        untidy=[*["unsure", "保留", "", "?", "l"] * 4, *np.where(truth, " 1", "0.0")[20:]],
        site=generator.choice(["Ward", "Clinic"], 400),
    )
    dataset = Importer(Path("in.csv"), text).read(Choices(score="score")).result().dataset
    likely, others = rival_columns(dataset)
    assert likely == ["forest", "marker", "old", "pred_v0", "untidy"]
    assert others == ["age", "height", "fold", "smoker", "correct"]
