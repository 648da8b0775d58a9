"""Laws of comparing: the order of two subjects changes nothing, and a report agrees with itself."""

import re

import numpy as np
import pytest
from msgspec import structs

from engine.project.evaluation import Evaluation
from engine.studies.compare.pairs import SeparateCases
from engine.studies.groups.slices.study import WeakSlices
from tests.engine.studies.written import EN, Written
from tests.support import csv_of, typed

MIRROR = {"better": "worse", "worse": "better", "trade_off": "trade_off"}
SEEDS = range(10)


def mirrored(verdict):
    return MIRROR.get(verdict, verdict)


def untidy_models(seed, classes=2, scores=False):
    """Three models of unlike skill, each with its own share of blanks and of undecided cases."""
    generator = np.random.default_rng(seed)
    actual = generator.integers(classes, size=240)
    columns = {"actual": actual}
    for name in "abc":
        if scores:
            output = generator.normal(actual * generator.uniform(0.3, 3)).round(7).astype(str)
        else:
            is_right = generator.random(240) < generator.uniform(0.55, 0.99, classes)[actual]
            output = np.where(is_right, actual, (actual + 1) % classes).astype(str)
        blank, unsure = generator.choice([0, 0, 0.05, 0.5], 2) * [1, 0.4]
        draw = generator.random(240)
        columns[name] = np.where(draw < blank, "", np.where(draw > 1 - unsure, "unsure", output))
    return csv_of(**columns)


def with_first(evaluate, file, first, *options, role="--predicted"):
    others = [word for name in "abc" if name != first for word in ("--versus", name)]
    return evaluate.json(file, role, first, *others, *options)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", SEEDS)
def test_swapping_two_models_mirrors_their_verdict(evaluate, seed, classes):
    file = evaluate.write(untidy_models(seed, classes))
    one, other = (with_first(evaluate, file, name) for name in "ab")
    forth, back = one["versus"]["b"], other["versus"]["a"]
    assert forth["verdict"] == mirrored(back["verdict"])
    assert (forth["n"], forth["fixed"], forth["broke"]) == (back["n"], back["broke"], back["fixed"])
    accuracy = forth["differences"]["accuracy"], back["differences"]["accuracy"]
    assert accuracy[0]["low"] == pytest.approx(-accuracy[1]["high"])
    assert (one["best_set"], one["leaderboard"]) == (other["best_set"], other["leaderboard"])


@pytest.mark.parametrize("seed", SEEDS)
def test_swapping_two_scores_mirrors_their_ranking(evaluate, seed):
    file = evaluate.write(untidy_models(seed, scores=True))
    one, other = (with_first(evaluate, file, name, role="--score") for name in "ab")
    forth, back = one["versus"]["b"], other["versus"]["a"]
    assert forth["ranking_verdict"] == mirrored(back["ranking_verdict"])
    assert one["best_set"] == other["best_set"]


def test_swapping_two_tables_of_counts_mirrors_their_verdict():
    generator, seen = np.random.default_rng(0), set()
    for _ in range(150):
        tables = []
        for _ in range(2):
            project = typed(*generator.integers(1, [200, 40, 40, 200]))
            undecided = tuple(generator.choice([0, 0, 30], 2).tolist())
            unanswered = tuple(generator.choice([0, 0, 60], 2).tolist())
            subject = structs.replace(project.shown, undecided=undecided, unanswered=unanswered)
            tables.append(Evaluation(project, subject))
        forth, back = (SeparateCases(*each, ("a", "b")) for each in (tables, tables[::-1]))
        assert forth.verdict == mirrored(back.verdict)
        seen.add(forth.verdict)
    assert seen == {"better", "worse", "trade_off", "cannot_tell"}


@pytest.mark.parametrize("field", ["ml", "diagnostic"])
@pytest.mark.parametrize("seed", range(5))
def test_the_sections_of_a_report_agree_on_the_leader_the_total_and_the_threshold(
    evaluate, seed, field
):
    file = evaluate.write(untidy_models(seed, scores=True))
    options = "--best", "youden", "--field", field, "-o"
    result = with_first(evaluate, file, "a", *options, "full.md", role="--score")
    with_first(evaluate, file, "a", *options, "paper.md", "--report", "paper", role="--score")
    text = "".join(
        (evaluate.folder / n).read_text(encoding="utf-8") for n in ("full.md", "paper.md")
    )

    leads = set(re.findall(r"“(\w)” leads in ROC AUC \(([\d.]+)\), (but|clearly)", text))
    [(leader, _, ending)] = leads
    assert leader == result["leaderboard"]["models"][0]["name"]
    assert (ending == "clearly") == (result["best_set"] == [leader])

    assert set(re.findall(r"· (\d+) cases ·|Predictions for (\d+) cases", text)) == {
        ("240", ""),
        ("", "240"),
    }

    text = re.sub(r"\b[b-z]: A case is called “1”", "", text)  # The leader has its own.
    rules = re.findall(r"(?:“1” when (?:score ≥|a was)|were a ≥) (\S+?)(?:,|\. | or more)", text)
    assert len(rules) >= 3 and len(set(rules)) == 1
    assert float(rules[0].replace("−", "-")) == pytest.approx(result["threshold"], rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_brief_and_its_comparison_give_one_verdict(evaluate, seed):
    file = evaluate.write(untidy_models(seed))
    result = evaluate.json(file, "--predicted", "a", "--baseline", "b", "-o", "full.md")
    text = (evaluate.folder / "full.md").read_text(encoding="utf-8")
    wordings = {
        "better": "“a” is better than “b”",
        "worse": "“a” is worse than “b”",
        "trade_off": "“a” is a trade-off against “b”",
        "cannot_tell": "no clear difference between “a” and “b”|on the cases that it answered, but not",
    }
    times = {verdict: len(re.findall(said, text)) for verdict, said in wordings.items()}
    assert times.pop(result["baseline"]["verdict"]) >= 2
    assert not any(times.values()) and "“b” is better" not in text


def test_a_second_weak_slice_is_held_against_the_cases_outside_the_first(opened):
    misses = {"A": 240, "B": 60, "C": 12, "D": 12}
    rows = "".join(
        f"{part},1,0,{missed}\n{part},1,1,{400 - missed}\n{part},0,0,390\n{part},0,1,10\n"
        for part, missed in misses.items()
    )
    written = Written(
        opened("part,actual,predicted,count\n" + rows, "--slices", "--pool"), WeakSlices
    )
    first, second = (EN(each.text) for each in written.study.findings())
    assert "240 of 400 “1” cases are missed (60.0%, against 7.0% elsewhere)" in first
    assert "60 of 400 “1” cases are missed (15.0%, against 3.0% elsewhere)" in second
    assert second.endswith("It is compared with the cases that are in no weaker spot.")
    row = written.tables[0]["part = “B”"]
    assert (row["Wrong"].value, row["Expected"].value) == (60, pytest.approx(28))


# The new model is right wherever it answers, as the old one is, but it skips 120 of 200 cases.
SKIPPING = "actual,old,new,count\n1,1,1,40\n1,1,,60\n0,0,0,40\n0,0,,60\n"


def against_old(evaluate, *options, new="new", old="old"):
    file = evaluate.write(SKIPPING)
    named = "--count", "count", "--predicted", new, "--baseline", old
    status, out, _ = evaluate.run(file, *named, *options)
    return status, " ".join(out.split())


def test_a_model_does_not_pass_as_no_worse_by_skipping_cases(evaluate):
    status, out = against_old(evaluate, "--no-worse")
    assert status == 3 and "With its 120 unanswered cases counted as wrong, it is worse." in out
    status, out = against_old(evaluate, "--no-worse", new="old", old="new")
    assert status == 0 and "it is worse" not in out


def test_a_margin_that_only_blanks_spoil_says_so(evaluate):
    said = "within the margin of 20% only if its 60 unanswered cases are left out"
    assert said in against_old(evaluate, "--margin", "0.2")[1]
    assert "only if" not in against_old(evaluate, "--margin", "0.01")[1]


def test_a_baseline_with_blanks_is_not_the_subject_of_the_verdict(evaluate):
    file = evaluate.write("actual,old,new,count\n1,1,0,20\n1,1,1,20\n1,,1,60\n0,0,0,100\n")
    out = evaluate.run(file, "--count", "count", "--predicted", "new", "--baseline", "old")[1]
    assert "“new” is behind “old” on the cases that both answered" in " ".join(out.split())


def test_a_group_that_is_mostly_undecided_says_how_much_of_it_is(evaluate):
    rows = "A,1,1,50\nA,0,0,50\nC,1,1,10\nC,0,0,10\nC,1,unsure,40\nC,0,unsure,40\n"
    file = evaluate.write("site,actual,predicted,count\n" + rows)
    found = evaluate.json(file, "--count", "count", "--by", "site")["findings"]
    [text] = (each["text"] for each in found if each["id"] == "group_does_worse")
    assert "the 80% of its cases that got no call" in text


@pytest.mark.parametrize(("spans", "shared"), [(True, 20), (False, 0)])
def test_a_patient_on_both_sides_of_a_split_is_no_independent_test(evaluate, spans, shared):
    rows = np.arange(40)
    file = evaluate.write(
        csv_of(
            patient=[f"p{row % 20 if spans else row // 2}" for row in rows],
            part=np.where(rows < 20, "tune", "test"),
            actual=rows % 2,
            score=(rows % 2 * 0.3 + rows / 100).round(2),
        )
    )
    split = "--tune-where", "part=tune", "--where", "part=test"
    data = evaluate.json(file, "--cluster", "patient", "--best", "f1", *split)
    assert data["tuning"]["shared_cases"] == shared
