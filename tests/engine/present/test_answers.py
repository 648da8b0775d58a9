"""The sentences that pages open with, each field's words, and the dots."""

import itertools
import re

import pytest

from engine.data.matrix import Counts
from engine.present.answers import cases_in, headline, worst_confusion
from engine.present.dots import dots_for
from engine.present.fields_of_work import FIELDS
from engine.present.palette import DARK, LIGHT, contrast
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import METRICS
from engine.studies.findings.study import Findings
from engine.text import Wording, msg
from tests.support import study, table, typed

EN = Wording()
COUNTS = "--tp", 47, "--fn", 3, "--fp", 8, "--tn", 42


@pytest.mark.parametrize(
    ("counts", "field", "said"),
    [
        (
            (47, 3, 8, 42),
            "ml",
            "The model catches 47 of 50 “yes” cases, with 8 false alarms.",
        ),
        ((0, 1, 1, 5), "ml", "The model catches 0 of 1 “yes” case, with 1 false alarm."),
        ((0, 9, 0, 5), "ml", "The model calls nothing “yes”, and so misses all 9."),
        ((0, 0, 2, 5), "ml", "No case is “yes”, and 2 of 7 are called so."),
        ((0, 0, 0, 0), "ml", "There are no cases."),
        (
            (47, 3, 8, 52),
            "diagnostic",
            "The model is positive in 47 of 50 “yes” cases, and negative in 52 of 60 “no”.",
        ),
        (
            (47, 3, 8, 52),
            "inspection",
            "The model misses 3 of 50 “yes” cases, and over-detects 8 of 60 “no”.",
        ),
        ((47, 3, 8, 52), "agreement", "The two agree on 99 of 110 cases."),
    ],
)
def test_the_headline(counts, field, said):
    assert EN(headline(Evaluation(typed(*counts)), FIELDS[field])) == said


@pytest.mark.parametrize(
    ("found", "said"),
    [
        (49, "A looser threshold would catch about 2 more, with about 6 more false alarms."),
        (45, "A stricter threshold would miss about 2 more, with about 3 fewer false alarms."),
    ],
)
def test_a_move_along_the_curve_opens_with_its_price(found, said):
    moved = edits.move_along(typed(47, 3, 8, 42), found)
    assert EN(headline(Evaluation(moved), FIELDS["ml"])) == said


def test_a_report_on_agreement_claims_no_truth(evaluate):
    evaluate.json(*COUNTS, "--field", "agreement", "--prevalence", "1%", "-o", "r.md")
    text = re.sub(r"\(data:[^)]*\)", "", (evaluate.folder / "r.md").read_text(encoding="utf-8"))
    assert re.findall("(?i)really|wrongly|predictive|NPV|precision|false alarm", text) == []


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        (
            [[8, 1, 0], [2, 7, 5], [0, 3, 9]],
            "The commonest mistake is “c1” taken for “c2”, in 5 cases.",
        ),
        ([[8, 1, 0], [0, 7, 1], [0, 0, 9]], "One of the commonest mistakes"),
        ([[8, 0, 0], [0, 7, 0], [0, 0, 9]], "No class is taken for another."),
    ],
)
def test_the_commonest_mistake(counts, said):
    assert EN(worst_confusion(Evaluation(table(counts)))).startswith(said)


def test_the_cases_in_a_cell_and_in_all_the_mistakes():
    evaluation = Evaluation(typed(47, 3, 8, 42))
    assert (
        EN(cases_in(evaluation, None)) == "11 of 100 cases are wrong: 3 missed, and 8 false alarms."
    )
    assert EN(cases_in(evaluation, (1, 0))) == "8 cases of class “no” were called “yes”."


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        ((470, 30, 30, 470), "The model beats guessing"),
        ((30, 470, 470, 30), "2 findings need attention"),
        ((9, 1, 1, 9), "for caution"),
    ],
)
def test_the_findings_are_summed_up_by_the_gravest(counts, said):
    assert said in EN(study(typed(*counts), Findings).answer(FIELDS["ml"]))


@pytest.mark.parametrize(
    ("field", "terms"),
    [
        ("ml", "混同行列 実際 予測 偽陰性率 偽陽性率 正解率 誤答率 適合率 再現率 しきい値"),
        (
            "diagnostic",
            "2×2分割表 疾患の有無 検査結果 偽陰性率 偽陽性率 正診率 誤分類率 陽性的中率 感度 カットオフ値",
        ),
        (
            "inspection",
            "混同行列 正解 判定 見逃し率 過検出率 正解率 誤判定率 適合率 検出率 しきい値",
        ),
    ],
)
def test_each_field_has_its_japanese_terms(field, terms):
    ids = "fnr", "fpr", "accuracy", "error_rate", "precision", "recall"
    axes = msg("Confusion matrix"), msg("Actual"), msg("Predicted")
    texts = *axes, *(METRICS[name].name for name in ids), msg("Threshold")
    assert list(map(Wording("ja", field), texts)) == terms.split()


@pytest.mark.parametrize("field", FIELDS)
def test_a_field_changes_no_number(evaluate, field):
    def numbers(*options):
        return evaluate.json(*COUNTS, *options, "--methods", "conservative") | {"findings": None}

    assert numbers("--field", field) == numbers()


def test_a_diagnostic_report_has_percentages_with_fractions_and_a_plain_auc(evaluate):
    file = evaluate.write("actual,score\n1,0.9\n1,0.6\n1,0.3\n0,0.4\n0,0.2\n")
    text = evaluate.run(file, "--field", "diagnostic")[1]
    assert re.search(r"Sensitivity +66\.7% \(2/3\)", text)
    assert re.search(r"ROC AUC +0\.833", text)


def test_dots_stand_for_their_cases_and_hide_no_cell():
    for counts in itertools.starmap(Counts, itertools.product([0, 1, 30, 900, 10**15], repeat=4)):
        dots, total = dots_for(counts), sum(counts)
        assert dots == counts or sum(dots) in (100, 1000)
        assert sum(dots) <= 1000
        for cases, shown in zip(counts, dots, strict=True):
            assert bool(cases) == bool(shown)
            assert abs(shown - cases * sum(dots) / max(total, 1)) <= 3


def test_contrast_is_as_wcag_gives_it():
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_can_be_read_on_all_that_it_stands_on(colours):
    c = colours
    pairs = [(ink, c.paper) for ink in (c.ink, c.muted, c.main, c.mark, c.alarm, *c.others)]
    pairs += [(ink, c.ground) for ink in (c.ink, c.muted, c.main)]
    for tone in (c.main, c.mark, c.muted, c.alarm):
        pairs += [(ink, c.tint(tone, 0.1)) for ink in (tone, c.ink, c.muted)]
    pairs += [
        (c.main, c.tint(c.main, 0.12)),
        (c.ink, c.tint(c.main, 0.43)),
        (c.ink, c.tint(c.mark, 0.43)),
    ]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
