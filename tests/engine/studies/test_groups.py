"""Groups: their order, their figures, what is said of them, and their size as JSON."""

import io
import re

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import Table

from engine.export.formats import as_json
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.project.marks import new_mark, set_mark
from engine.samples.catalogue import sample_project
from engine.studies.groups.study import Groups
from engine.system.progress import Cancelled
from engine.text import Wording
from tests.support import calibrated, cells, csv_of, page, scored, study


def counted(evaluate, rows, *options):
    """From (group, actual, predicted, count)."""
    text = "by,actual,predicted,count\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    return evaluate.write(text), "--count", "count", *(options or ("--by", "by"))


def test_the_table_has_the_fields_metrics_and_auc_with_the_weakest_first(evaluate):
    generator = np.random.default_rng(1)
    truth, scores = calibrated(generator, 900)
    site = np.array(list("ABC"))[np.arange(900) % 3]
    scores = np.where(site == "B", scores**3, scores).round(4)
    file = evaluate.write(csv_of(site=site, actual=truth.astype(int), score=scores))
    text = evaluate.run(file, "--by", "site", "--field", "inspection")[1]
    header, first = re.search(r"^(site +Cases.*)\n(?:[-─ ]+\n)?(.*)", text, re.MULTILINE).groups()
    assert re.split(" {2,}", header)[2:4] == ["Miss rate", "Over-detection rate"]
    auc = metrics.roc_auc_score(truth[site == "B"], scores[site == "B"])
    assert header.endswith("ROC AUC") and re.match(rf"B .* {auc:.3f} \(", first)
    missed = (scores[truth & (site == "B")] < 0.5).mean()
    assert re.search(rf"“B”.* Miss rate is {missed:.1%}", text)


def test_the_agreement_field_offers_no_precision():
    groups = study(sample_project("scored", Wording()), Groups)
    offered = [metric.id for metric in groups.offered(FIELDS["agreement"])]
    assert offered[:2] == ["recall", "specificity"] and not {"precision", "f1"} & set(offered)


def test_a_column_that_only_positives_have_gives_recall_by_kind(evaluate):
    rows = [("dent", 1, 1, 240), ("dent", 1, 0, 5), ("stain", 1, 1, 60), ("stain", 1, 0, 20)]
    rows += [("", 0, 0, 3000), ("", 0, 1, 90), ("", 1, 0, 12)]
    groups = evaluate.json(*counted(evaluate, rows))["groups"]
    marks = {name: (group["small"], group["does_worse"]) for name, group in groups.items()}
    assert marks == {"dent": (False, False), "stain": (False, True), "—": (False, False)}
    fisher = stats.fisher_exact([[60, 20], [240, 5]], "less").pvalue
    assert groups["stain"]["p"] == pytest.approx(2 * fisher)
    text = evaluate.run(*counted(evaluate, rows))[1]
    assert "“stain” does worse. Recall is 0.750, against 0.980" in text
    assert re.search(r"^by +Cases +Recall\n", text, re.MULTILINE)
    assert "Only “1” cases" not in evaluate.run(*counted(evaluate, [*rows, ("dent", 0, 0, 9)]))[1]


@pytest.mark.parametrize(("wrong_in_south", "is_worse"), [(360, False), (500, True)])
def test_many_classes_are_compared_class_by_class(evaluate, wrong_in_south, is_worse):
    rows = [("north", "x", "x", 855), ("north", "x", "y", 45), ("north", "z", "z", 600)]
    rows += [("north", "z", "x", 400), ("south", "x", "x", 95), ("south", "x", "y", 5)]
    rows += [("south", "z", "z", 900 - wrong_in_south), ("south", "z", "x", wrong_in_south)]
    rows += [("south", "y", "x", 300)]  # A class of its own says nothing of the site.
    assert evaluate.json(*counted(evaluate, rows))["groups"]["south"]["does_worse"] is is_worse


@pytest.mark.parametrize(
    ("found", "falls"),
    [((95, 92, 0, 84, 80), True), ((90, 91, 0, 89, 90), False), ((95, 95, 0, 50, 95), False)],
)
def test_a_trend_is_claimed_only_where_a_line_fits(evaluate, found, falls):
    rows = [
        (f"2026-0{month}-15", *cell)
        for month, tp in enumerate(found, 1)
        for cell in ((1, 1, tp), (1, 0, 100 - tp), (0, 0, 90), (0, 1, 10))
        if tp
    ]
    arguments = counted(evaluate, rows, "--by", "by:month")
    assert ("Recall falls over time" in evaluate.run(*arguments)[1]) is falls
    if falls:
        table = Table([[tp, 100 - tp] for tp in found if tp], shift_zeros=False)
        test = table.test_ordinal_association(row_scores=np.array([0, 1, 3, 4]))
        assert evaluate.json(*arguments)["trend"]["p"] == pytest.approx(2 * test.pvalue, rel=0.05)


def many(classes, groups, size=3000):
    generator = np.random.default_rng(3)
    actual = np.arange(size) % classes
    predicted = np.where(generator.random(size) < 0.7, actual, generator.permutation(actual))
    return generator.integers(0, groups, size), actual, predicted


def test_a_group_of_many_classes_has_the_figures_of_its_own_cases(evaluate):
    site, actual, predicted = many(150, 4)
    file = evaluate.write(csv_of(site=site, actual=actual, predicted=predicted))
    own = actual[site == 2], predicted[site == 2]
    group = evaluate.json(file, "--by", "site")["groups"]["2"]
    pairs, times = np.unique(np.transpose(own), axis=0, return_counts=True)
    assert cells(group) == {(str(a), str(p)): n for (a, p), n in zip(pairs, times, strict=True)}
    row = re.search(r"^2 +\d+ .*\(.*", evaluate.run(file, "--by", "site")[1], re.MULTILINE)[0]
    assert f"{metrics.f1_score(*own, average='macro'):.3f} (" in row


def test_json_that_would_be_huge_is_refused(evaluate):
    site, actual, predicted = many(600, 100, 1800)
    file = evaluate.write(csv_of(site=site, actual=actual, predicted=predicted))
    assert "JSON can hold 83 groups" in evaluate.refusal(file, "--by", "site", "--json")


def test_json_is_written_piece_by_piece_and_stops_when_cancelled():
    shown = page(scored(*calibrated(np.random.default_rng(0), 200), groups=np.arange(200) % 5))

    class Cancelling(io.BytesIO):
        def write(self, piece):
            if b'"g1"' in piece:
                shown.results.progress.cancel()
            return super().write(piece)

    with pytest.raises(Cancelled):
        as_json.write(shown, file := Cancelling())
    assert b'"g0"' in file.getvalue() and b'"g2"' not in file.getvalue()


def test_groups_of_the_score_are_not_called_worse(evaluate):
    truth, scores = calibrated(np.random.default_rng(4), 600)
    file = evaluate.write(csv_of(actual=truth.astype(int), score=scores.round(4)))
    text = evaluate.run(file, "--by", "score:quartile")[1]
    assert "own output" in text and "worse" not in text


def test_equal_groups_that_miss_a_target_do_not_reassure(evaluate):
    rows = [(site, *cell) for site in "AB" for cell in ((1, 1, 80), (1, 0, 20), (0, 0, 90))]
    for floor, said in (("0.9", True), ("0.5", False)):
        text = evaluate.run(
            *counted(evaluate, rows, "--by", "by", "--require", f"recall>={floor}")
        )[1]
        assert ("but 2 of 2 do not meet the goal" in text) is said


def test_a_mark_keeps_the_groups_and_a_threshold_renews_them():
    truth, scores = calibrated(np.random.default_rng(0), 200)
    project = scored(truth, scores, groups=np.arange(200) % 4)
    groups = study(project, Groups).groups
    marked = set_mark(project, 0, new_mark(project.dataset, 0))
    assert study(marked, Groups).groups is groups
    moved = study(edits.set_threshold(marked, 0.9), Groups).groups
    assert moved[0].counts.tp == (truth & (scores >= 0.9))[::4].sum() < groups[0].counts.tp
