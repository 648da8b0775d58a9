"""Typed numbers, written figures, and the Japanese catalogue."""

import ast
import re

import pytest
from matplotlib.ft2font import FT2Font

from engine.system.locations import font_files
from engine.text import Figure, Wording, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count
from engine.text.wording import PLACE
from tests.support import ROOT
from tools import metrics_page, translations

TRANSLATED = {m.id: m.string for m in translations.read_catalogue() if m.id}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("１２３", 123),
        ("1,234", 1234),
        ("１，２３４", 1234),
        (" 7 ", 7),
        ("47.0", 47),
        ("1e3", 1000),
    ],
)
def test_counts_are_read_as_people_type_them(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("-3", "negative"),
        ("2.5", "not a whole"),
        ("1,5", "not a whole"),
        ("1.000", "fraction or thousands"),
        ("ten", "not a number"),
        ("", "Type a count"),
        ("1" + "0" * 16, "too large"),
    ],
)
def test_a_bad_count_is_refused_with_the_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        parse_count(text)


def test_figures_round_halves_up_as_a_spreadsheet_does():
    assert Wording()(Figure(1 / 16)) == "0.063"
    assert Wording(digits=4)(Figure(239 / 251)) == "0.9522"
    assert Wording(percent=True)(Figure(0.8545)) == "85.5%"
    assert Wording(percent=True)(Figure(-0.25, "index")) == "−0.250"
    assert Wording()(Figure(-0.0001, "index", signed=True)) == "−0.0001"


def test_a_share_with_a_mistake_in_it_does_not_read_as_perfect():
    shares = [Figure(share) for share in (1.0, 0.9994, 0.99981, 0.00019, 0.0)]
    assert list(map(Wording(), shares)) == ["1.000", "0.999", "0.9998", "0.0002", "0.000"]
    assert Wording(percent=True)(shares[2]) == "99.98%"


def test_users_text_is_never_read_as_a_template_or_put_in_clinical_terms():
    sentence = msg("The positive class is “{label}”.", label="{label} recall")
    assert Wording(field="diagnostic")(sentence) == "The positive class is “{label} recall”."


def test_both_vocabularies_use_the_terms_of_the_field():
    names = [msg("Precision"), msg("Recall"), msg("Accuracy"), msg("Average precision (AP)")]
    assert list(map(Wording("ja"), names)) == ["適合率", "再現率", "正解率", "平均適合率 (AP)"]
    assert list(map(Wording("ja", "diagnostic"), names)) == [
        "陽性的中率",
        "感度",
        "正診率",
        "平均適合率 (AP)",
    ]
    assert not [
        text
        for text in TRANSLATED.values()
        if re.search("精度|混合行列|疑陽性|正例|当て推量", text)
    ]


def test_every_text_has_a_translation_with_the_same_places():
    assert sorted(TRANSLATED) == translations.source_texts(), "run: python dev.py generate"
    for english, japanese in TRANSLATED.items():
        assert japanese, english
        # A number that only picks a plural form has nothing to do in Japanese.
        every = {place[0] for place in PLACE.findall(english)}
        written = {name for name in every if f"{{{name}}}" in english}
        assert written <= {place[0] for place in PLACE.findall(japanese)} <= every, english


def test_no_message_hides_from_the_extractor():
    for file in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "msg":
                assert getattr(node.args[0], "value", None) in TRANSLATED, (file, node.lineno)


def test_the_compiled_catalogue_is_current():
    for english, japanese in TRANSLATED.items():
        assert Wording("ja")(msg(english)) == Wording()(msg(japanese))


def test_the_bundled_fonts_have_every_glyph():
    glyphs = {chr(code) for font in font_files() for code in FT2Font(str(font)).get_charmap()}
    manual = (page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))
    assert set("".join([*TRANSLATED, *TRANSLATED.values(), *manual])) - glyphs <= {"\n"}


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_metrics_page_is_current(language):
    assert metrics_page.PAGES[language].read_text(encoding="utf-8") == metrics_page.page(language)


def test_a_figure_beside_a_boundary_shows_its_side():
    words = Wording(percent=True)
    assert [words(Figure(p, "p")) for p in (0.0496, 0.05, 0.0504, 0.0512)] == [
        "0.0496",
        "0.050",
        "0.0504",
        "0.051",
    ]
    changes = (Figure(each, "points", signed=True) for each in (-0.0003, 0.00004, 0.0, 0.012))
    assert list(map(words, changes)) == ["−0.03", "+0.004", "0.0", "+1.2"]
    assert [words(Figure(each, "ratio")) for each in (17 / 3, 12.34, 0.176, 0.004)] == [
        "5.67",
        "12.3",
        "0.18",
        "0.004",
    ]
