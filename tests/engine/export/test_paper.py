"""The report for a journal."""

import re
from dataclasses import replace

import numpy as np
import pytest
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.proportion import proportion_confint

from engine.export.documents.report import build_report
from engine.project import edits
from engine.project.project import ReportOptions
from engine.studies.compare.history import History
from engine.studies.plan.sizes import Plan
from engine.text import Wording
from engine.text.plain_style import for_print
from tests.engine.export.readers import pages_of, paragraphs, tables, text_of, word_body, write
from tests.support import TRICKY, calibrated, csv_of, page, scored, typed

COUNTS = [
    "--tp",
    "85",
    "--fn",
    "15",
    "--fp",
    "20",
    "--tn",
    "180",
    "--field",
    "diagnostic",
    "--report",
    "paper",
]


def section(report, name):
    return " ".join(block.text for s in report.sections if s.id == name for block in s.blocks)


def test_word_has_the_names_the_sentences_and_captioned_tables(evaluate):
    names = "--index-test", "MRI", "--reference-standard", "biopsy"
    evaluate.json(*COUNTS, *names, "-o", "r.docx")
    body = word_body(evaluate.folder / "r.docx")
    text = " ".join(paragraphs(body))
    low, high = (f"{100 * end:.1f}" for end in proportion_confint(85, 100, method="wilson"))
    assert "We evaluated MRI with biopsy as the reference standard." in text
    assert f"The sensitivity was 85.0% (85/100; 95% CI {low}–{high})" in text
    assert "300 patients, of whom 100 (33.3%)" in text
    assert "Table 1. Cross tabulation of MRI (rows) against biopsy (columns)" in paragraphs(body)
    counts, estimates, _ = tables(body)
    assert counts[1] == ["Positive result", "TP  85", "FP  20", "105"]
    assert ["Sensitivity", "85/100", "85.0%", f"{low}–{high}"] in estimates
    fields = [value for each in body.iterfind(".//{*}fldSimple") for value in each.attrib.values()]
    assert [field.split()[1] for field in fields] == ["Table", "Table", "Figure", "Figure"]


@pytest.mark.parametrize(
    ("interval", "cited", "absent"),
    [("wilson", "Wilson EB", "Clopper"), ("exact", "Clopper CJ", "Wilson")],
)
def test_only_the_methods_used_are_cited_and_every_citation_is_listed(
    evaluate, interval, cited, absent
):
    evaluate.json(*COUNTS, "--interval", interval, "--index-test", "Holm", "-o", "r.md")
    text, references = text_of(evaluate.folder / "r.md").split("## References")
    assert references.strip().startswith(f"1. {cited}")
    assert not re.search(f"{absent}|Holm|DeLong", references)
    numbers = {n for found in re.findall(r"\[([\d,]+)\]", text) for n in found.split(",")}
    assert numbers == set(re.findall(r"^(\d+)\. ", references, re.MULTILINE))


def test_every_stard_item_is_either_supplied_or_left_to_the_author(evaluate):
    evaluate.json(*COUNTS, "-o", "r.docx")
    body = word_body(evaluate.folder / "r.docx")
    supplied = [row[0].split()[0] for row in tables(body)[-1][1:]]
    left = re.findall(r"\b\d+[ab]?\b", next(p for p in paragraphs(body) if p.startswith("Left to")))
    assert supplied == ["14", "19", "23", "24"]
    split = {f"{n}{part}" for n in (10, 12, 13, 21) for part in "ab"}
    assert sorted(supplied + left) == sorted(
        split | {str(n) for n in range(1, 31) if f"{n}a" not in split}
    )


def test_the_flow_accounts_for_every_row_and_the_auc_has_delongs_interval(evaluate):
    truth, scores = calibrated(np.random.default_rng(0), 200)
    actual = ["", "", "", *truth[3:].astype(int)]
    file = evaluate.write(csv_of(disease=actual, score=scores, site=["A", "B"] * 100))
    options = (
        file,
        "--actual",
        "disease",
        "--where",
        "site=B",
        "--field",
        "diagnostic",
        "--best",
        "youden",
    )
    evaluate.json(*options, "--report", "paper", "-o", "r.docx")
    text = text_of(evaluate.folder / "r.docx")
    assert "We analysed 99 patients" in text
    assert re.search(r"these reasons: .*\(n = 3\); did not meet site = “B” \(n = 98\)", text)
    assert "may be optimistic" in text
    assert "Mann" not in text  # One marker has no table with a p.
    assert "Fourfold’s own" not in text
    assert {"12a", "16"} < {
        row[0].split()[0] for row in tables(word_body(evaluate.folder / "r.docx"))[-1]
    }
    delong = evaluate.json(*options, "--auc-interval", "delong")["metrics"]["roc_auc"]
    assert f"95% CI {delong['low']:.3f}–{delong['high']:.3f}" in text


def test_agreement_speaks_of_no_reference_standard(evaluate):
    evaluate.json(*COUNTS, "--field", "agreement", "-o", "r.md")
    text = text_of(evaluate.folder / "r.md")
    assert "reference standard" not in text.split("## STARD")[0].lower()
    assert "Cohen J." in text
    assert "Gwet KL." in text


@pytest.mark.parametrize("suffix", [".pdf", ".html", ".docx", ".xlsx"])
def test_names_stay_text(tmp_path, suffix):
    options = ReportOptions(index_tests={"": TRICKY[0]}, reference_standard=TRICKY[2])
    project = replace(typed(47, 3, 8, 42, TRICKY[1:4:2]), report=options)
    path = write(project, tmp_path / f"r{suffix}", kind="paper")
    assert f"We evaluated {TRICKY[0]} with {TRICKY[2]} as" in text_of(path)
    if suffix == ".pdf":
        assert len(pages_of(path)) <= 3


def test_a_japanese_paper_is_in_the_plain_style():
    report = build_report(page(scored(*calibrated(np.random.default_rng(0), 99)), "ja"), "paper")
    text = section(report, "methods") + section(report, "results")
    assert "であった。" in text
    assert not re.findall(".{6}(?:です|ます|ました|ません)", text)
    assert for_print("「はいです。」は少ないです。") == "「はいです。」は少ない。"


@pytest.mark.parametrize(
    ("limit", "said"), [("70", "was met"), ("80", "was not shown"), ("90", "was not met")]
)
def test_a_target_is_judged_in_the_results(evaluate, limit, said):
    evaluate.run(*COUNTS, "--require", f"recall>={limit}%", "-o", "r.md")
    assert f"(sensitivity at least {limit}%) {said}" in text_of(evaluate.folder / "r.md")


def test_markers_with_a_grey_zone_are_compared_in_the_open_and_every_table_is_cited(evaluate):
    generator = np.random.default_rng(0)
    ill = generator.random(300) < 0.4
    crp, albumin = (generator.normal(20 + shift * ill, 4).round(1) for shift in (6, -7))
    file = evaluate.write(csv_of(actual=ill.astype(int), CRP=crp, Albumin=albumin))
    options = "--score CRP --versus Albumin --flip-versus Albumin --field diagnostic --report paper"
    evaluate.json(file, *options.split(), "--grey", "20,26", "-o", "grey.md")
    evaluate.json(file, *options.split(), "--best", "youden", "-o", "cut.md")
    grey, cut = (text_of(evaluate.folder / f"{name}.md") for name in ("grey", "cut"))
    assert "Among the 300 patients, Albumin differed from CRP by +" in grey
    assert ["Undecided patients were counted as wrong" in t for t in (grey, cut)] == [True, False]
    assert not re.search("Dirichlet|Prevalence", grey)
    assert "Among the 300 patients, Albumin differed from CRP" in cut
    assert "McNemar" in cut
    assert re.search(
        r"were CRP ≥ [\d.]+ and Albumin < [\d.]+\. Each cut-off was chosen on these", cut
    )
    for text in (grey, cut):
        cited = " ".join(re.findall(r"Tables? ((?:[\d, ]|and)+)", text.split("## Tables")[0]))
        assert set(re.findall(r"\*\*Table (\d+)", text)) == set(re.findall(r"\d+", cited))


def test_a_falling_history_reaches_the_paper_and_a_plan_does_not():
    generator, project = np.random.default_rng(0), None
    for month in range(4):
        (data,) = scored(*calibrated(generator, 600, separation=3 - month / 2)).datasets
        added = edits.project_of(replace(data, name=f"month {month}"), 1)
        project = edits.add_dataset(project, added, "") if project else added
    shown = page(project.with_settings(Plan("auc")))
    trend = Wording(percent=True)(shown.results[History].answer)
    paper, brief = build_report(shown, "paper"), build_report(shown, "brief").brief
    assert "Recall" in trend
    assert trend in section(paper, "results")
    assert re.sub(r" \(corrected p.*?\)", "", trend) in brief.points.items
    assert "Armitage P." in section(paper, "references")
    assert "Computing sample size" not in section(paper, "references")


@pytest.mark.parametrize("own", [[], ["--versus-threshold", "b=2"]])
def test_cut_offs_from_one_search_share_a_sentence(evaluate, own):
    evaluate.write("actual,a,b\n1,9,7\n1,8,3\n1,4,6\n0,5,1\n0,2,4\n0,1,2\n")
    options = "--score a --versus b --best youden --field diagnostic --report paper -o p.md"
    assert evaluate.run("in.csv", *options.split(), *own)[0] == 0
    paper = (evaluate.folder / "p.md").read_text(encoding="utf-8")
    assert "We evaluated a and b" in paper
    assert ("Each cut-off was chosen on these same patients" in paper) == (not own)
    assert ("That cut-off was set by the analyst" in paper) == bool(own)


def test_a_risk_model_with_coded_outcomes_names_them_and_points_to_tripod(evaluate):
    truth, risks = calibrated(np.random.default_rng(1), 300)
    for name, is_risk in (("risk", True), ("marker", False)):
        data = evaluate.write(csv_of(death=truth.astype(int), **{name: risks.round(3)}))
        options = "--actual", "death", "--score", name, "--threshold", 0.3, "--field", "diagnostic"
        evaluate.json(data, *options, "--report", "paper", "-o", "r.md")
        text = (evaluate.folder / "r.md").read_text(encoding="utf-8")
        assert ("TRIPOD" in text) == is_risk
        assert "With the outcome" in text and not re.search(r"^\| [01] \|", text, re.M)


def test_a_weighted_difference_has_the_linearised_interval(evaluate):
    generator = np.random.default_rng(3)
    truth, weights = np.arange(600) % 2, generator.integers(2, 9, 600) / 2
    old, new = (np.where(generator.random(600) < share, truth, 1 - truth) for share in (0.7, 0.85))
    data = evaluate.write(csv_of(actual=truth, old=old, new=new, w=weights))
    options = "--predicted", "old", "--versus", "new", "--weight", "w", "--methods", "published"
    found = evaluate.json(data, *options)["versus"]["new"]["differences"]["recall"]
    fit = WLS((new - old)[truth == 1], np.ones(300), weights[truth == 1]).fit(cov_type="HC0")
    assert [found["low"], found["high"]] == pytest.approx(fit.conf_int()[0].tolist())


def test_a_paper_names_every_marker_that_wins_and_the_cases_behind_each_auc(evaluate):
    generator, truth = np.random.default_rng(2), np.arange(400) % 2
    a, b, c = (generator.normal(10 + gap * truth).round(2) for gap in (2, 2, 0.4))
    unsure = ["indeterminate"] * 18 + list(b[18:])
    data = evaluate.write(csv_of(actual=truth, a=a, b=unsure, c=c))
    options = "--score a --versus b --versus c --field diagnostic --report paper -o r.md"
    evaluate.json(data, *options.split())
    text = text_of(evaluate.folder / "r.md")
    assert all(f"of {name} was significantly higher than that of c" in text for name in "ab")
    assert "No other pair differed" in text and "| b | 382 |" in text and "| a | 400 |" in text
    assert "(9 with the outcome and 9 without)" in text and "are left out here" in text


def test_a_limit_beside_the_margin_has_the_digits_that_show_its_side(evaluate):
    truth = [1] * 100 + [0] * 100
    data = evaluate.write(csv_of(actual=truth, old=truth, new=truth))
    # With no disagreement, Tango's lower limit is −z² / (n + z²), or −3.699 points.
    for margin, low in ((0.037, "−3.699"), (0.05, "−3.7")):
        options = "--predicted new --baseline old --field diagnostic --report paper -o r.md"
        evaluate.json(data, *options.split(), "--margin", margin)
        text = text_of(evaluate.folder / "r.md")
        assert text.count(f"{low} to ") == 4 and "was non-inferior" in text
