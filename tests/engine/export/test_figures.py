"""Figures as a journal asks for them."""

import re

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from PIL import Image
from sklearn.metrics import roc_auc_score

from engine.export.figures.catalogue import charts_for, figure_named
from engine.export.figures.drawing import compose, render
from engine.export.figures.options import FigureOptions
from engine.present.charts import fonts
from engine.project import edits
from tests.engine.export.readers import output, text_of
from tests.support import calibrated, page, program, scored, typed

COUNTS = ["--tp", "47", "--fn", "3", "--fp", "8", "--tn", "42"]


@pytest.fixture(scope="module")
def data():
    generator = np.random.default_rng(0)
    truth, scores = calibrated(generator, 300)
    return truth, scores, np.clip(scores + generator.normal(0, 0.2, 300), 0, 1)


def drawn(project, plot, **options):
    figure = compose(*figure_named(page(project), plot), FigureOptions(**options))
    figure.draw_without_rendering()
    return figure


def texts(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def test_each_format_has_the_width_the_resolution_and_the_colours_asked_for(evaluate):
    files = [part for name in ("f.tiff", "f.eps", "f.pdf", "f.svg") for part in ("-o", name)]
    evaluate.json(*COUNTS, "--plot", "roc", "--width-mm", 85, "--dpi", 600, "--monochrome", *files)
    with Image.open(evaluate.folder / "f.tiff") as image:
        assert (image.mode, image.info["compression"]) == ("L", "tiff_lzw")
        assert image.info["dpi"] == (600, 600)
        assert image.width == pytest.approx(85 / 25.4 * 600, abs=1)
    points = pytest.approx(85 / 25.4 * 72, abs=0.1)
    eps = (evaluate.folder / "f.eps").read_text(encoding="latin-1")
    assert float(re.search(r"HiResBoundingBox: \S+ \S+ (\S+)", eps)[1]) == points
    pdf = evaluate.folder / "f.pdf"
    assert float(re.search(r"size: +(\S+) x", output(program("pdfinfo"), pdf))[1]) == points
    assert "TrueType" in output(program("pdffonts"), pdf)
    assert "Recall" in text_of(pdf)
    svg = (evaluate.folder / "f.svg").read_text(encoding="utf-8")
    assert all(len(set(bytes.fromhex(c))) == 1 for c in re.findall(r": #(\w{6})", svg))


def test_roc_is_square_and_its_legend_gives_each_area_under_the_users_name(data):
    truth, first, second = data
    figure = drawn(scored(truth, first, rivals=[second]), "roc", width_mm=85, names={"m1": "CRP"})
    (axes,) = figure.axes
    assert axes.bbox.width == pytest.approx(axes.bbox.height)
    *entries, mark = (text.get_text().strip() for text in axes.get_legend().get_texts())
    assert mark == "Threshold"
    for entry, name, scores in zip(entries, ("m0", "CRP"), (first, second), strict=True):
        assert re.fullmatch(rf"{name}: {roc_auc_score(truth, scores):.3f} \(0\.\d+–0\.\d+\)", entry)


def test_every_figure_has_text_of_8_pt_and_nothing_that_eps_cannot_hold(data, caplog):
    shown = page(scored(*data[:2], rivals=[data[2]], groups=np.arange(300) % 3))
    charts = [c for c in charts_for(shown.scene, shown.field).values() if not c.lacks(shown.scene)]
    assert len(charts) > 12
    for chart in charts:
        options = FigureOptions(width_mm=85)
        assert min(t.get_fontsize() for t in texts(compose(chart, shown.scene, options))) >= 8
    for chart in (chart for chart in charts if chart.id in ("tradeoff", "distribution")):
        render(chart, shown.scene, ".eps", options)
    assert "transparency" not in caplog.text


def test_titles_can_be_changed_and_a_what_if_names_itself(data):
    project = scored(*data[:2])
    assert not drawn(project, "matrix").get_suptitle()
    assert "What-if" in drawn(edits.set_count(project, 0, 0, 5), "matrix").get_suptitle()
    figure = drawn(project, "tradeoff", title="$a$", axis_titles=("x", "y"), names={"m0": "mine"})
    assert {"$a$", "x", "y", "mine"} <= {text.get_text() for text in texts(figure)}


def test_the_flow_diagram_has_the_counts():
    shown = " ".join(text.get_text() for text in texts(drawn(typed(47, 3, 8, 42), "flow")))
    assert re.findall(r"n\s=\s(\d+)", shown) == ["100", "55", "45", "47", "8", "3", "42"]


@pytest.mark.parametrize("label", ["这们", "रोगी"])
def test_a_script_that_the_bundled_fonts_lack_is_drawn_in_one_of_the_systems(label):
    assert not fonts.is_bundled(label[0])
    files = (f for f in font_manager.findSystemFonts() if "Emoji" not in f)
    if not any(FT2Font(file).get_char_index(ord(label[0])) for file in files):
        pytest.skip("this system has no font for it")
    # A missing glyph is an error in these tests.
    chart, scene = figure_named(page(typed(47, 3, 8, 42, [label, "b"])), "matrix")
    for suffix in (".png", ".pdf"):
        assert render(chart, scene, suffix, FigureOptions(dpi=72, title=label))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--plot nothing -o f.png -o r.md", "These results have matrix"),
        ("--plot lift -o f.tiff", "needs scores"),
        ("--plot lift -o r.md", "needs scores"),
        ("--plot roc", "needs a figure or a full report"),
        ("--dpi 300 -o r.pdf", "--dpi needs a figure"),
        ("--width-mm 5 -o f.png", "from 60 to 400 mm"),
        ("--dpi nan -o f.png", "--dpi"),
        ("--width-mm 400 --dpi 1200 -o f.png", "too large"),
        ("--report paper -o r.pptx", "paper report"),
        ("--report brief --sections summary -o r.md", "Only a full report"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused_and_nothing_is_written(
    evaluate, options, said
):
    assert said in evaluate.refusal(*COUNTS, *options.split())
    assert not list(evaluate.folder.iterdir())
