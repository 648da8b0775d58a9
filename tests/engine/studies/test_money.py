"""Thresholds chosen by money, against a search by hand."""

import numpy as np
import pytest

from tests.support import calibrated, csv_of

KINDS = {"dent": 900, "scratch": 40}
LEAST = "--score", "score", "--best", "cost"


@pytest.fixture
def data(evaluate):
    generator = np.random.default_rng(4)
    truth, scores = calibrated(generator, 400)
    columns = {
        "actual": truth.astype(int),
        "score": scores.round(3),
        "old": (scores * generator.random(400)).round(3),
        "amount": generator.lognormal(3, 1.5, 400).round(2),
        "kind": np.where(truth, generator.choice(list(KINDS), 400), ""),
        "w": generator.integers(1, 9, 400) / 2,
    }
    evaluate.write(csv_of(**columns))
    return columns


def costs_by_hand(data, miss, alarm, weights=1.0, column="score"):
    truth, scores = data["actual"] == 1, data[column]
    each = np.where(truth, miss, alarm) * weights
    return {t: each[truth != (scores >= t)].sum() for t in (np.inf, *np.unique(scores))}


@pytest.mark.parametrize("weighting", ["plain", "weights", "prevalence"])
@pytest.mark.parametrize("cost", ["150", "amount", "kind:Dent=900,scratch=40"])
def test_the_least_cost_is_the_least(evaluate, data, cost, weighting):
    truth = data["actual"] == 1
    miss = {"150": 150, "amount": data["amount"]}.get(cost, [KINDS.get(k, 0) for k in data["kind"]])
    weights, options = {
        "plain": (1.0, ()),
        "weights": (data["w"], ("--weight", "w")),
        "prevalence": (
            np.where(truth, 40 / truth.sum(), 1960 / (~truth).sum()),
            ("--prevalence", "2%", "--volume", 2000),
        ),
    }[weighting]
    known = costs_by_hand(data, miss, 5, weights)
    result = evaluate.json(
        "in.csv", *LEAST, "--cost-fp", 5, "--cost-fn", cost, *options, "-o", "p.fourfold"
    )
    assert known[result["threshold"]] == pytest.approx(min(known.values()))
    yardsticks = {"call_none": known[np.inf], "call_all": known[data["score"].min()], "unit": ""}
    assert result["cost"] == pytest.approx({"total": min(known.values()), **yardsticks})
    (evaluate.folder / "in.csv").unlink()
    assert evaluate.json("p.fourfold")["cost"] == result["cost"]


@pytest.mark.parametrize(
    ("counts", "unit", "said"),
    [
        (
            (8, 2, 10, 980),
            "yen",
            "cost 2,100 yen on these 1,000 cases, a saving of 7,800 yen against calling everything",
        ),
        (
            (1, 1, 10, 988),
            "$",
            "cost $1,100 on these 1,000 cases, a saving of $900 against calling nothing",
        ),
        (
            (1, 1, 200, 798),
            "円",
            "cost 3,000円 on these 1,000 cases, which is 1,000円 more than calling nothing",
        ),
    ],
)
def test_the_cost_is_told_against_the_cheaper_way_to_do_without(evaluate, counts, unit, said):
    typed = [
        part for pair in zip(("--tp", "--fn", "--fp", "--tn"), counts, strict=True) for part in pair
    ]
    options = *typed, "--cost-fn", 1000, "--cost-fp", 10, "--cost-unit", unit
    assert said in evaluate.run(*options)[1]
    findings = [each["id"] for each in evaluate.json(*options)["findings"]]
    assert ("costs_more_than_no_model" in findings) == ("more than" in said)


def test_a_baseline_is_told_as_money_saved(evaluate, data):
    options = "in.csv", *LEAST, "--cost-fp", 5, "--cost-fn", "amount", "--baseline", "old"
    new, old = (
        min(costs_by_hand(data, data["amount"], 5, column=c).values()) for c in ("score", "old")
    )
    assert evaluate.json(*options)["baseline"]["saving"] == pytest.approx(old - new)
    assert f"“score” saves {old - new:,.0f} against “old”" in evaluate.run(*options)[1]


def test_kept_counts_are_priced_as_if_they_had_met_the_cases_in_view(evaluate):
    counts = "--tp", 40, "--fn", 60, "--fp", 10, "--tn", 890
    text = evaluate.run(*counts, "--before", "180,20,120,1680", "--cost-fn", 100, "--cost-fp", 10)[
        1
    ]
    assert (
        "costs 4,500 more than “Before” on these 1,000 cases: its errors cost 6,100, and not 1,600"
        in text
    )


@pytest.mark.parametrize(
    ("cost", "cause"),
    [
        ("kind:dent=900", "no cost for “scratch”"),
        ("kind", "does not hold numbers"),
        ("price", "price"),
    ],
)
def test_a_cost_that_cannot_be_read_is_refused(evaluate, data, cost, cause):
    assert cause in evaluate.refusal("in.csv", *LEAST, "--cost-fn", cost)


def test_a_floor_on_precision_and_a_limit_on_alarms_hold_at_the_stated_share(evaluate, data):
    in_use = "in.csv", "--score", "score", "--prevalence", "2%"
    floored = evaluate.json(*in_use, "--min-precision", 0.3, "--require", "precision>=0.3")
    assert 0.3 <= floored["in_use"]["precision"] < 0.4 < floored["metrics"]["precision"]["value"]
    assert floored["targets"][0]["value"] == pytest.approx(floored["in_use"]["precision"])
    assured = evaluate.json(
        *in_use, "--min-precision", 0.1, "--assured", "--require", "precision>=0.1"
    )
    assert assured["targets"][0]["low"] == pytest.approx(assured["in_use"]["precision_interval"][0])
    assert assured["targets"][0]["status"] == "met"
    assert 400 < evaluate.json(*in_use, "--max-alerts", 500)["in_use"]["alerts"] <= 500


def test_a_new_share_of_positives_moves_no_threshold_and_says_so(evaluate, data):
    first = evaluate.json("in.csv", *LEAST, "--cost-fn", 20, "-o", "p.fourfold")
    assert evaluate.json("p.fourfold", "--prevalence", "1%")["threshold"] == first["threshold"]
    assert "has not been chosen again" in evaluate.run("p.fourfold", "--prevalence", "1%")[1]


@pytest.mark.parametrize(
    ("labels", "said"), [(("1", "0"), "positive"), (("fraud", "ok"), "“fraud”")]
)
def test_a_class_is_named_in_the_yardstick_unless_it_is_a_code(evaluate, labels, said):
    positive, negative = labels
    actual, predicted = [positive] * 2 + [negative] * 8, [positive] + [negative] * 9
    file = evaluate.write(csv_of(actual=actual, predicted=predicted))
    shown = evaluate.run(file, "--positive", positive, "--cost-fn", 10, "--cost-fp", 5)[1]
    assert f"a saving of 10 against calling nothing {said}." in " ".join(shown.split())
