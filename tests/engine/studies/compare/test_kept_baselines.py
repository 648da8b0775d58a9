"""Counts that are kept as a baseline: which one counts, and what is said against it."""

from dataclasses import replace

import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from engine.project import edits
from engine.stats.metrics.catalogue import METRICS
from engine.stats.thresholds.costs import ErrorCosts
from engine.studies.compare import baseline
from engine.studies.compare.baseline import Baseline, Margin
from engine.studies.compare.changes import exchange_rate, has_same_totals
from engine.studies.compare.pins import Pins
from engine.studies.compare.rivals import Rivals
from engine.studies.compare.savings import doubt_of_saving, saving_of
from tests.engine.studies.compare.subjects import BLANK, GAIN, UNSURE, calls, clustered
from tests.engine.studies.written import EN, Written
from tests.support import study, table, typed

OLD, NEW = typed(60, 40, 10, 90), typed(90, 10, 12, 88)
THREE, OTHER = table([[5, 1, 0], [2, 6, 1], [0, 3, 7]]), table([[6, 0, 0], [0, 9, 0], [1, 1, 8]])
UNDECIDED = calls({(1, 1): 60, (1, 0): 10, (1, UNSURE): 30, (0, 1): 10, (0, 0): 90})


def after(old, new, name="old"):
    return replace(new, pins=edits.pin_matrix(old, name).pins)


def pair_of(project):
    return study(project, Pins).baseline.pair


def newcombe(*counts):
    return confint_proportions_2indep(*counts, method="newcomb")


def test_a_margin_lies_within_0_and_1():
    assert [Margin(size).size for size in (None, 0, 1)] == [None, 0, 1]
    for size in (-0.01, 1.01):
        with pytest.raises(ValueError, match=r"^the margin must lie within 0–1$"):
            Margin(size)


def test_the_baseline_is_the_one_named_and_else_the_latest():
    def state(project):
        return "".join(pin.name for pin in project.pins), baseline.baseline_pin(project).name

    kept = replace(OLD, name="v1", sample="example")
    assert baseline.rename_baseline(kept, "x") is kept
    for name in "abc":
        kept = baseline.keep_as_baseline(kept, name)
    assert (kept.name, kept.sample, kept.settings(Baseline).pin) == ("", None, "c")
    assert baseline.keep_as_baseline(replace(UNDECIDED, sample="s"), "a").sample == "s"
    first = kept.with_settings(Baseline(pin="a"))
    assert (state(first), state(baseline.remove_baseline(first))) == (("abc", "a"), ("bc", "c"))
    for name, given in {" x ": "x", "a": "a", "b": "b 2", " ": "a"}.items():
        assert state(baseline.rename_baseline(first, name)) == (given + "bc", given)


def test_the_next_file_keeps_a_baseline_that_awaits_it_or_has_its_classes():
    waiting, used = after(OLD, OLD), after(OLD, NEW)
    assert list(map(baseline.awaits_the_next, (waiting, used, OLD))) == [True, False, False]
    nexts = typed(1, 2, 3, 4, ("no", "yes")), typed(1, 2, 3, 4, "pq"), THREE
    for old, names in ((waiting, ["old", "old"]), (used, ["old"]), (OLD, [])):
        found = [baseline.with_baselines_of(old, new) for new in nexts]
        assert [each.settings(Baseline).pin for each in found if each.pins] == names
        assert all(each.pins for each in found[: len(names)])


@pytest.mark.parametrize(
    ("old", "new", "is_alike", "said"),
    [
        (OLD, NEW, True, "30 fewer misses cost 2 more false alarms."),
        (OLD, typed(59, 41, 9, 91), True, "1 fewer false alarm cost 1 more miss."),
        (OLD, typed(57, 43, 5, 95), True, "5 fewer false alarms cost 3 more misses."),
        (OLD, typed(70, 30, 10, 90), True, None),
        (OLD, typed(70, 30, 5, 95), True, None),
        (OLD, typed(90, 10, 12, 89), False, None),
        (UNDECIDED, typed(80, 20, 5, 95), True, None),
        (THREE, OTHER, True, None),
        (THREE, table([[7, 0, 0], [0, 8, 0], [1, 1, 8]]), False, None),
        (THREE, OLD, False, None),
    ],
)
def test_errors_are_traded_only_among_as_many_cases_of_each_class(old, new, is_alike, said):
    pair = pair_of(after(old, new))
    rate = exchange_rate(pair)
    assert (has_same_totals(pair), rate and EN(rate)) == (is_alike, said)


def test_the_answer_comes_first_and_then_the_money_and_the_evidence():
    project = replace(after(OLD, NEW), error_costs=ErrorCosts(cost_fp=2, cost_fn=10))
    written, (low, high) = Written(project, Pins), newcombe(90, 100, 60, 100)
    assert written.headlines == [
        "“After” is better than “old”: recall rose from 60.0% to 90.0%.",
        "“After” saves 296 against “old” on these 200 cases: its errors cost 124, and not 420.",
    ]
    evidence = f"Recall differs by +0.300 (95% interval {low:+.3f} to {high:+.3f})."
    assert written.text.startswith(" ".join([*written.headlines, evidence]))
    assert "The two are taken as separate samples." in written.text
    assert (written.headings, "Newcombe" in written.methods) == (["old"], True)
    changes = written.study.baseline.changes(written.page.tables, written.page.field)
    merits = {each.difference.metric.id: each.merit for each in changes}
    assert [merits[name] for name in ("recall", "specificity", "f1")] == [1, 0, 1]
    [overlay] = written.page.scene.overlays
    assert (overlay.kind, overlay.name, overlay.matrix.counts[0, 0]) == ("pin", "old", 60)


@pytest.mark.parametrize(("margin", "passes"), [(0.2, True), (0.05, False), (0, False)])
def test_a_margin_is_held_against_newcombes_lower_limit(margin, passes):
    written = Written(after(OLD, NEW).with_settings(Margin(margin)), Pins)
    low, high = newcombe(88, 100, 90, 100)
    found = written.json["baseline"]
    assert (found["name"], found["verdict"]) == ("old", "better")
    assert found["differences"]["specificity"] == pytest.approx(
        {"value": -0.02, "low": low, "high": high, "non_inferior": passes}
    )
    verb, names = ("is", "recall and ") if passes else ("is not shown to be", "")
    assert written.headlines == [
        f"“After” {verb} non-inferior to “old” in {names}specificity, with a margin of {margin:.0%}."
    ]
    assert written.study.baseline.pair.is_no_worse(margin) == passes


def test_counts_that_cannot_be_tested_get_no_verdict_margin_or_method():
    related = clustered(calls({(1, 1): 8, (1, 0): 2, (0, 0): 9, (0, 1): 1}))
    for old, new, change in ((OLD, related, 0.2), (OLD, THREE, None), (THREE, OLD, None)):
        written = Written(after(old, new).with_settings(Margin(0.1)), Pins)
        found = written.json["pins"]["old"]
        assert (found["verdict"], written.methods) == (None, "")
        assert found["differences"].get("recall", {}).get("value") == pytest.approx(change)
        assert "non_inferior" not in str(found)
    assert "inferior" not in Written(after(THREE, OTHER).with_settings(Margin(0.1)), Pins).text
    assert Written(after(OLD, typed(0, 0, 0, 0)), Pins).text.startswith("The two are taken as")
    assert Written(OLD, Pins).json == {}
    assert list(Written(baseline.set_baseline(after(OLD, NEW), "b"), Pins).json) == ["pins"]


def test_undecided_cases_are_wrong_in_the_verdict_and_have_rows_of_their_own():
    written = Written(after(UNDECIDED, typed(80, 20, 10, 90)).with_settings(Margin(0.2)), Pins)
    assert written.text.startswith("With undecided cases counted as wrong: “After” is non-inferior")
    said = Written(after(UNDECIDED, typed(80, 20, 30, 70)), Pins).headlines[0]
    assert said.endswith("rose from 60.0% to 80.0%, but specificity fell from 90.0% to 70.0%.")
    same_grid = calls({(1, 1): 60, (1, 0): 10, (0, 1): 10, (0, 0): 90})
    assert "are the same as" not in Written(after(UNDECIDED, same_grid), Pins).text


@pytest.mark.parametrize(("blanks", "verdict"), [(5, "better"), (50, "cannot_tell")])
def test_a_lead_over_kept_counts_must_outlast_the_blanks_as_wrong(blanks, verdict):
    rows = {(1, 1): 90, (1, 0): 10, (1, BLANK): blanks, (0, 0): 90, (0, 1): 10}
    pair = pair_of(after(OLD, calls(rows)))
    strict = pair.with_blanks_wrong(1).judged[0]
    assert (strict.low, strict.high) == pytest.approx(newcombe(90, 100 + blanks, 60, 100))
    assert (pair.verdict, pair.with_blanks_wrong(-1)) == (verdict, pair)
    rows = {(0, 0): 9, (1, 1): 9, (2, 2): 9, (0, BLANK): blanks}
    strict = pair_of(after(calls(rows, "xyz"), THREE)).with_blanks_wrong(-1)
    assert strict.values(METRICS["accuracy"]) == pytest.approx([27 / (27 + blanks), 18 / 25])


def test_a_difference_in_f1_is_as_wide_as_that_of_two_bootstraps():
    generator, draws = np.random.default_rng(0), []
    for counts in ([60, 40, 10, 90], [90, 10, 12, 88]):
        tp, fn, fp, _ = generator.multinomial(200, np.divide(counts, 200), 20_000).T
        draws.append(2 * tp / (2 * tp + fn + fp))
    change = pair_of(after(OLD, NEW)).difference(METRICS["f1"])
    limits = np.quantile(draws[1] - draws[0], [0.025, 0.975])
    assert (change.low, change.high) == pytest.approx(limits, abs=0.005)


@pytest.mark.parametrize(
    ("old", "saved", "is_doubted"),
    [
        (typed(30, 20, 30, 270), 420 - 124, False),
        (typed(100, 0, 0, 100), -124, False),
        (typed(89, 11, 12, 88), 10, True),
        (typed(90, 10, 12, 88), 0, False),
        (typed(0, 0, 10, 90), None, False),
        (THREE, None, False),
    ],
)
def test_a_saving_is_on_the_cases_in_view_and_is_doubted_without_a_verdict(old, saved, is_doubted):
    pair = pair_of(replace(after(old, NEW), error_costs=ErrorCosts(cost_fp=2, cost_fn=10)))
    doubt = doubt_of_saving(pair)
    assert saving_of(pair) == pytest.approx(saved)
    assert (doubt and EN(doubt)) == ("Other cases may give another result." if is_doubted else None)


def test_the_counts_in_view_have_their_own_name_and_a_what_if_is_called_one():
    tried = edits.set_count(UNDECIDED, 0, 0, 7)
    assert Written(after(tried, NEW), Pins).headings == ["What-if: old"]
    for name, said in (("new", "“new” is better"), ("old", "“After” is better")):
        assert Written(after(OLD, replace(NEW, name=name)), Pins).text.startswith(said)


def test_the_same_grid_hides_neither_new_blanks_nor_a_margin():
    rows = {(1, 1): 60, (1, 0): 40, (0, 1): 10, (0, 0): 90}
    same = after(calls(rows), calls(rows))
    assert Written(same, Pins).text.startswith("The counts are the same")
    assert "not shown to be non-inferior" in Written(same.with_settings(Margin(0.02)), Pins).text
    blank = after(calls(rows), calls(rows | {(1, BLANK): 200}))
    assert (
        "With its 200 unanswered cases counted as wrong, it is worse" in Written(blank, Pins).text
    )


def test_cases_that_neither_model_answered_are_not_held_against_one():
    rows = GAIN | {(1, BLANK, BLANK): 50, (1, 1, BLANK): 9}
    assert "once its 9 unanswered cases count as wrong" in Written(calls(rows), Rivals).text
