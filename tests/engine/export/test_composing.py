"""The brief answers what was asked, and says what the user chose."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from engine.export.documents.brief.draft import draft_of
from engine.project import edits
from engine.project.composition import Composition, OwnWords, Selection
from engine.project.project import ReportOptions
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from tests.engine.export.readers import text_of
from tests.engine.export.test_brief import brief, with_targets
from tests.support import calibrated, csv_of, page, scored, typed


def written(evaluate, *options, kind="brief"):
    evaluate.run(*options, "--report", kind, "-o", "r.md")
    return (evaluate.folder / "r.md").read_text(encoding="utf-8")


def month(misses):
    """Each of three lines has 100 defects, and line 1 has most of the false alarms."""
    rows = [(n, 1, int(k >= lost)) for n, lost in enumerate(misses, 1) for k in range(100)]
    rows += [(n, 0, int(k < (90 if n == 1 else 5))) for n in (1, 2, 3) for k in range(300)]
    line, actual, predicted = zip(*rows, strict=True)
    return csv_of(line=line, actual=actual, predicted=predicted)


def test_a_missed_goal_leads_with_where_errors_of_its_kind_are(evaluate):
    options = "--field", "inspection", "--require", "fnr<=5%", "--by", "line"
    evaluate.run(evaluate.write(month((1, 1, 1)), "Nov.csv"), *options, "-o", "p.fourfold")
    text = written(evaluate, evaluate.write(month((1, 2, 37)), "Dec.csv"), "--like", "p.fourfold")
    points = [line for line in text.splitlines() if line.startswith("- ")]
    assert points == [
        "- Line “3” has 37 of the 40 misses: its miss rate is 37.0%, against 1.5% elsewhere.",
        "- Earlier, the miss rate was 1.0% in “Nov”.",
    ]
    assert "40 of 300 “1” cases" in text and " p " not in text
    assert "of the 39 misses" not in written(
        evaluate, evaluate.write(month((12, 13, 14))), *options
    )


def test_a_baseline_brings_both_matrices_and_its_figures(evaluate):
    text = written(
        evaluate, "--tp", 40, "--fn", 60, "--fp", 10, "--tn", 890, "--before", "90,10,60,840"
    )
    assert "recall fell from 90.0% to 40.0%, but false alarms fell from 60 to 10" in text
    assert text.index("matrix (Before)") < text.index("matrix (After)") and "Before: 90.0%" in text


def test_several_models_are_all_ranked_and_the_best_two_compared(evaluate):
    wrong = {"a": range(30), "b": range(10), "c": range(8, 28), "d": range(60)}
    calls = {
        name: [n % 3 if n not in cases else (n + 1) % 3 for n in range(100)]
        for name, cases in wrong.items()
    }
    file = evaluate.write(csv_of(actual=[n % 3 for n in range(100)], **calls))
    text = written(
        evaluate, file, "--predicted", "a", "--versus", "b", "--versus", "c", "--versus", "d"
    )
    places = [
        text.index(f"| {name} | {share}.0% |")
        for name, share in zip("bcad", (90, 80, 70, 40), strict=True)
    ]
    assert places == sorted(places)
    assert "“b” is right in 18 cases where “c” is wrong, and wrong in 8 where “c” is right." in text
    text = written(evaluate, file, "--predicted", "b", "--baseline", "c")
    assert "“b” fixes 18 of the errors of “c”, and makes 8 new ones." in text


def test_costs_make_money_the_headline(evaluate):
    options = "--tp", 44, "--fn", 6, "--fp", 2, "--tn", 948, "--cost-fn", 1000, "--cost-fp", 100
    assert "### The errors cost 6,200 on these 1,000 cases, a saving of 43,800" in written(
        evaluate, *options
    )


def test_the_users_words_stand_and_the_limits_stay(tmp_path):
    project = edits.set_count(scored(*calibrated(np.random.default_rng(0), 99)), 0, 0, 5)
    words = {
        "headline": OwnWords("All is well", ""),
        "own-1": OwnWords("Ship it.", ""),
        "own-2": OwnWords("No.", ""),
    }
    chosen = Composition(Selection(("own-1",), ("own-2",)), Selection(("roc",), ("matrix",)), words)
    made = brief(replace(project, report=ReportOptions(composition=chosen)))
    assert (made.headline, made.points.items[0], made.panels[0].id) == (
        "All is well",
        "Ship it.",
        "roc",
    )
    assert "edited by hand" in made.limits and "No." not in made.points.items
    assert "matrix" not in [panel.id for panel in made.panels]


def test_own_words_are_outdated_only_once_the_figures_change():
    draft = draft_of(page(typed(47, 3, 8, 42)))
    chosen = Composition(words={"headline": OwnWords("94% are caught", draft.figures)})
    assert draft_of(page(with_targets(typed(47, 3, 8, 42), "recall>=50%"))).outdated(chosen) == []
    assert draft_of(page(typed(46, 4, 8, 42))).outdated(chosen) == ["headline"]


@pytest.mark.parametrize("suffix", ["docx", "pptx", "html", "xlsx"])
def test_a_brief_has_no_p_value_formula_or_method(evaluate, suffix):
    evaluate.run(
        evaluate.write(month((1, 2, 37))),
        "--by",
        "line",
        "--slices",
        "--report",
        "brief",
        "-o",
        f"r.{suffix}",
    )
    text = text_of(evaluate.folder / f"r.{suffix}")
    assert "weak spot" in text
    assert not [word for word in ("p =", "p <", "p ≤", "Wilson", "TP +", "β") if word in text]


def test_a_paper_has_what_a_reviewer_asks_of_markers_and_only_in_the_clinic(evaluate):
    truth, scores = calibrated(np.random.default_rng(0), 200)
    columns = {
        "actual": truth.astype(int),
        "crp": (40 * scores + 101).round(1),
        "wbc": np.arange(200) % 37,
    }
    file = evaluate.write(csv_of(**columns, sex=["F", "M"] * 100))
    options = file, "--score", "crp", "--versus", "wbc", "--by", "sex"
    text = written(evaluate, *options, "--field", "diagnostic", kind="paper")
    median = np.median(columns["crp"][truth == 1])
    for said in (
        "200 patients",
        f"was {median:.0f} (",
        "The ROC AUC of wbc differed",
        "by sex gave p",
        "STARD",
    ):
        assert said in text
    assert "Fourfold’s own" not in text and "% interval" not in text
    text = written(evaluate, *options, kind="paper")
    assert not [
        word for word in ("STARD", "ndex test", "patient", "eference standard") if word in text
    ]


def test_the_command_line_leaves_out_words_about_other_figures(evaluate):
    project = typed(47, 3, 8, 42)
    words = {"headline": OwnWords("We catch 47 of 50", draft_of(page(project)).figures)}
    project = replace(project, report=ReportOptions(composition=Composition(words=words)))
    for name, each in (("same", project), ("other", edits.set_count(project, 0, 1, 30))):
        save_project(SavedWork(each), evaluate.folder / f"{name}.fourfold")
        warning = evaluate.run(f"{name}.fourfold", "--report", "brief", "-o", "r.md")[2]
        is_kept = "We catch 47 of 50" in (evaluate.folder / "r.md").read_text(encoding="utf-8")
        assert is_kept == (name == "same") == (not warning)


def test_the_tiles_under_a_ranking_are_the_leaders_and_say_so(evaluate):
    calls = {
        name: [int(n % 2 == (n >= wrong)) for n in range(100)]
        for name, wrong in zip("abc", (40, 4, 20), strict=True)
    }
    file = evaluate.write(csv_of(actual=[0, 1] * 50, **calls))
    assert "| Recall (b) | 96.0% |" in written(
        evaluate, file, "--predicted", "a", "--versus", "b", "--versus", "c"
    )


def test_a_long_headline_is_whole(evaluate):
    file = evaluate.write("actual,score\n" + "spam,0.9\nham,0.2\nspam,\nham,0.7\n" * 30)
    assert "with 30 false alarms (no answer for 30 “spam”)" in written(
        evaluate, file, "--positive", "spam"
    )


def test_a_grey_zones_headline_has_its_worst_case(evaluate):
    file = evaluate.write("actual,score\n" + "1,0.9\n" * 40 + "1,0.5\n" * 10 + "0,0.1\n" * 50)
    assert (
        "Recall is 100.0% (80.0% at worst)"
        in written(evaluate, file, "--grey", "0.3,0.7").split("###")[1]
    )


def test_a_paper_accounts_for_the_cases_that_were_not_checked(evaluate):
    counts = "--tp", 90, "--fn", 2, "--fp", 30, "--tn", 198, "--called", "negative=10000"
    assert "and in 200 of 10,000 with a negative one" in written(evaluate, *counts, kind="paper")


@pytest.mark.parametrize(("name", "is_risk"), [("risk", True), ("score", False)])
def test_only_a_score_that_is_named_as_a_risk_gets_net_benefit(evaluate, name, is_risk):
    truth, scores = calibrated(np.random.default_rng(0), 200)
    file = evaluate.write(csv_of(actual=truth.astype(int), **{name: scores}))
    assert (
        "net benefit"
        in written(evaluate, file, "--score", name, "--field", "diagnostic", kind="paper")
    ) == is_risk


@pytest.mark.parametrize(("ending", "cases"), [("\n", 4), ("\n\n", 3)])
def test_an_empty_row_of_label_sets_is_a_case_unless_the_file_is_double_spaced(
    evaluate, ending, cases
):
    rows = ["actual,predicted", "a;b,a", "b,b", *[","] * (cases - 3), "a,a;b"]
    assert f"2 labels and {cases} cases" in written(
        evaluate, evaluate.write(ending.join(rows) + "\n\n"), "--multi-label"
    )


@pytest.mark.parametrize(("before", "is_doubted"), [("42,8,2,48", True), ("20,30,2,48", False)])
def test_a_saving_is_qualified_unless_one_model_is_clearly_better(evaluate, before, is_doubted):
    counts = "--tp", 44, "--fn", 6, "--fp", 2, "--tn", 48, "--cost-fn", 1000, "--cost-fp", 100
    headline = written(evaluate, *counts, "--before", before).split("###")[1].splitlines()[0]
    assert "saves" in headline and ("may give another result" in headline) == is_doubted


@pytest.mark.parametrize(("actual", "is_tied"), [([1, 0, 1, 0], True), ([1, 1, 0, 0], False)])
def test_a_paper_says_how_a_tie_between_thresholds_was_broken(evaluate, actual, is_tied):
    file = evaluate.write(csv_of(actual=actual, score=[40, 30, 20, 10]))
    assert ("equally well" in written(evaluate, file, "--best", "youden", kind="paper")) == is_tied


@pytest.mark.parametrize(
    ("fixed", "amount", "is_chance"),
    [(3, 100, True), (4, 100, False), (12, 100, False), (12, 5000, True)],
)
def test_a_saving_that_rests_on_a_few_cases_may_be_chance(evaluate, fixed, amount, is_chance):
    # With equal amounts z is the root of the number fixed. One large amount brings it near 1.
    truth = [1] * 50 + [0] * 50
    old = [0] * fixed + truth[fixed:]
    data = evaluate.write(csv_of(actual=truth, new=truth, old=old, amount=[amount] + [100] * 99))
    options = "--predicted", "new", "--baseline", "old", "--cost-fn", "amount", "--cost-fp", 5
    text = written(evaluate, data, *options)
    assert f"saves {amount + 100 * (fixed - 1):,}" in text
    assert ("could be chance" in text) == is_chance


def test_images_of_the_misses_go_in_only_when_ticked(evaluate):
    names = [f"{n}.png" for n in range(8)]
    for n, name in enumerate(names):
        Image.new("RGB", (8, 8), "#00ff00" if n < 2 else "#ff00ff").save(evaluate.folder / name)
    (evaluate.folder / names[0]).write_text("damaged")
    data = csv_of(image=names, actual=[1] * 4 + [0] * 4, predicted=[0, 0, 1, 1, 0, 0, 0, 0])
    evaluate.json(evaluate.write(data), "-o", "p.fourfold", "--all-columns")
    project = open_project(evaluate.folder / "p.fourfold").project
    draft = draft_of(replace(page(project), picture_folder=evaluate.folder))
    assert "images-misses" not in draft.pictures(Composition())
    [panel] = (each for each in draft.panels if each.id.startswith("images"))
    drawn = Image.open(io.BytesIO(panel.content.render("png"))).convert("RGB")
    colours = {colour for _, colour in drawn.getcolors(1 << 20)}
    assert (0, 255, 0) in colours and (255, 0, 255) not in colours
    ticked = ReportOptions(composition=Composition(pictures=Selection((panel.id,))))
    save_project(SavedWork(replace(project, report=ticked), True), evaluate.folder / "p.fourfold")
    evaluate.run("p.fourfold", "--report", "brief", "-o", "r.html")
    assert "Images of the misses" in text_of(evaluate.folder / "r.html")
