"""The one page: that it is one, and that what it says is true."""

import re
from dataclasses import replace

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from engine.data.slices import OneOf
from engine.export.documents.report import build_report, page_of
from engine.export.formats import as_markdown
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import ReportOptions
from engine.samples.catalogue import SAMPLES, sample_project
from engine.stats.thresholds.targets import parse_target
from engine.studies.thresholds.targets import set_target
from engine.system.progress import Progress
from engine.text import Wording
from tests.engine.export.readers import output, pages_of, slides, tables, text_of, write
from tests.support import SITE, TRICKY, calibrated, program, scored, table, typed


def brief(project, field="ml"):
    page = page_of(Evaluation(project), Wording("en", field), "positive_first", Progress())
    return build_report(page, "brief").brief


def with_targets(project, *targets):
    for target in targets:
        project = set_target(project, parse_target(target))
    return project


def crowded():
    generator = np.random.default_rng(1)
    truth, scores = calibrated(generator, 4000)
    rivals = [np.clip(scores + generator.normal(0, 0.1 * n, 4000), 0, 1) for n in range(1, 7)]
    project = scored(truth, scores, rivals=rivals, groups=generator.integers(0, 60, 4000))
    targets = "recall>=0.99", "precision>=0.5", "mcc>=0.6", "fpr<=1%", "roc_auc>=0.9"
    return edits.set_filter(
        with_targets(project, *targets), (OneOf(SITE, tuple(f"g{n}" for n in range(50))),)
    )


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_the_brief_of_every_sample_is_one_page(tmp_path, sample, language):
    project = sample_project(sample, Wording(language))
    assert len(pages_of(write(project, tmp_path / "r.pdf", language, "brief"))) == 1


@pytest.mark.parametrize(
    ("make", "language"),
    [
        (crowded, "ja"),
        (
            lambda: table(
                np.eye(12, dtype=int) * 10**8 + 99, [f"{n} " + "label " * 900 for n in range(12)]
            ),
            "en",
        ),
        (lambda: table(np.eye(300, dtype=int) * 9 + 1), "en"),
        (lambda: typed(0, 0, 0, 0), "en"),
    ],
)
def test_a_crowded_brief_is_one_page_without_shrinking(tmp_path, make, language):
    options = ReportOptions("title " * 99, "author " * 99, "note\n" * 999, paper="us-letter")
    path = write(replace(make(), report=options), tmp_path / "r.pdf", language, "brief")
    assert len(pages_of(path)) == 1
    boxes = output(program("pdftotext"), "-bbox", path, "-")
    top, bottom = map(float, re.search(r'yMin="(.*?)".*yMax="(.*?)">title<', boxes).groups())
    assert bottom - top > 9.2


@pytest.mark.parametrize(
    ("project", "field", "said"),
    [
        (
            typed(47, 3, 8, 42),
            "ml",
            "The model catches 94.0% of the “yes” cases, with 8 false alarms",
        ),
        (
            typed(47, 3, 8, 42),
            "diagnostic",
            "The test is positive in 94.0% of the “yes” cases, and negative in 84.0% of the “no”",
        ),
        (
            typed(47, 3, 8, 42),
            "inspection",
            "The inspection misses 6.0% of the “yes” cases, and over-detects 16.0% of the “no”",
        ),
        (typed(47, 3, 8, 42), "agreement", "The two agree on 89.0% of cases"),
        (typed(0, 50, 0, 50), "ml", "The model finds none of the “yes” cases"),
        (typed(0, 0, 8, 42), "ml", "No case is “yes”, so finding them is untested"),
        (typed(9, 1, 0, 0), "diagnostic", "The test finds 90.0% of the “yes” cases"),
        (
            table(np.eye(3, dtype=int) * 7 + 1),
            "ml",
            "The model gets 80.0% of the cases right, across 3 classes",
        ),
    ],
)
def test_the_title_gives_the_result_in_the_words_of_the_field(project, field, said):
    assert brief(project, field).headline == said


def test_a_few_misses_in_millions_are_not_rounded_to_all_found():
    assert "100%" not in brief(typed(10**7, 1, 10**6, 10**6)).headline


@pytest.mark.parametrize(
    ("targets", "said"),
    [
        # The Wilson interval of 47/50 is 0.838–0.979.
        (["recall>=80%"], "The model finds 94.0% of the “yes” cases: the 80% goal is met"),
        (
            ["recall>=90%"],
            "The model finds 94.0% of the “yes” cases: the 90% goal is not yet proven",
        ),
        (["fpr<=10%"], "False positive rate is 16.0%: the 10% goal is not met"),
        (["recall>=80%", "fpr<=50%"], "All 2 goals are met"),
        (["recall>=90%", "fpr<=10%", "f1>=0.1"], "1 of 3 goals is not met"),
    ],
)
def test_the_title_judges_the_targets(targets, said):
    made = brief(with_targets(typed(47, 3, 8, 42), *targets))
    assert made.headline == said
    assert made.tiles[0].value == ("16.0%" if targets[0].startswith("fpr") else "94.0%")


def test_the_brief_says_what_is_in_view_and_where_the_threshold_was_chosen(evaluate):
    truth, scores = calibrated(np.random.default_rng(0), 400)
    rows = (
        f"{int(t)},{s:.4f},{'AB'[n % 2]}\n"
        for n, (t, s) in enumerate(zip(truth, scores, strict=True))
    )
    file = evaluate.write("actual,score,line\n" + "".join(rows))
    options = ["--best", "f1", "--tune-where", "line=A", "--where", "line=B", "--report", "brief"]
    evaluate.json(file, *options, "-o", "r.docx", "-o", "r.pptx", "-o", "r.html")
    for name in ("r.docx", "r.pptx", "r.html"):
        text = text_of(evaluate.folder / name)
        assert "chosen on the cases of “in” with line = “A”" in text
        assert "Only the cases with line = “B”" in text
        assert "200 cases" in text


def test_a_what_if_is_marked_in_the_title_and_beneath_it():
    project = scored(*calibrated(np.random.default_rng(0), 99))
    assert not brief(project).limits
    made = brief(edits.set_count(project, 0, 0, 5))
    assert made.headline.startswith("What-if")
    assert "edited by hand" in made.limits
    assert f"original counts are TP {Evaluation(project).counts.tp}," in made.limits


def test_undecided_cases_stand_in_the_title_the_tiles_and_the_matrix(evaluate):
    rows = "1,0.9\n" * 40 + "1,0.5\n" * 10 + "0,0.5\n" * 15 + "0,0.1\n" * 35
    evaluate.json(evaluate.write("actual,score\n" + rows), "--grey", "0.3,0.7", "-o", "r.pptx")
    text = text_of(evaluate.folder / "r.pptx")
    assert "25.0% are undecided. Recall is 100.0% (80.0% at worst)" in text
    assert "25 of 100 cases" in text
    assert "leave out 25 undecided cases" in text
    (matrix,) = tables(slides(evaluate.folder / "r.pptx")[0])
    assert [row[-1].strip() for row in matrix] == ["Undecided", "10", "15"]


def test_the_slide_is_one_with_a_real_title_and_table(tmp_path):
    (slide,) = slides(write(typed(47, 3, 8, 42, TRICKY[:2]), tmp_path / "r.pptx", kind="full"))
    title = next(
        s for s in slide.iterfind(".//{*}sp") if s.find(".//{*}ph[@type='title']") is not None
    )
    assert "catches 94.0% of the “<b>x</b>”" in "".join(title.itertext())
    assert tables(slide) == [
        [
            ["Actual", "<b>x</b>", "=1+1"],
            ["<b>x</b>", "caught 47", "missed 3"],
            ["=1+1", "false alarm 8", "let through 42"],
        ]
    ]
    assert len(slide.findall(".//{*}pic")) == 0


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("language", ["en", "ja"])
def test_no_place_in_a_sentence_is_left_unfilled(field, language):
    page = page_of(
        Evaluation(typed(47, 3, 8, 42)), Wording(language, field), "clinical", Progress()
    )
    full, paper = build_report(page), build_report(page, "paper")
    cells = " ".join(cell.detail for row in full.brief.panels[0].rows for cell in row)
    assert "{" not in cells + (as_markdown.render(full) + as_markdown.render(paper)).decode()


def test_a_limit_that_rounds_onto_the_target_is_explained():
    high = proportion_confint(29, 510, method="wilson")[1]
    assert 0.08 < high < 0.0805
    made = brief(with_targets(typed(481, 29, 8, 42), "fnr<=8%"), "inspection")
    assert made.points.items[0].endswith(f"miss rate may be as high as {100 * high:.2f}%.")
    assert f"–{100 * high:.2f}%" in made.footer
    assert "may be as" not in str(brief(with_targets(typed(481, 29, 8, 42), "fnr<=9%")).points)


def test_the_brief_says_when_nobody_chose_the_threshold_and_which_groups_miss_the_target():
    scores = [0.9] * 395 + [0.9] * 5 + [0.9] * 150 + [0.1] * 50 + [0.1] * 99
    project = scored(
        [1] * 600 + [0] * 99, scores, groups=[0] * 200 + [1] * 200 + [2] * 200 + [0, 1, 2] * 33
    )
    assert "is the default" in brief(project).footer
    assert "set by the analyst" in brief(edits.set_threshold(project, 0.4)).footer
    said = "Site “g2” has 50 of the 50 misses: its miss rate is 25.0%, against 0.0% elsewhere."
    assert said in brief(with_targets(project, "recall>=90%")).points.items
    assert "goal" not in str(brief(with_targets(project, "recall>=60%")).points)
