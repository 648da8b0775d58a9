"""Printed figures that are ambiguous, or that no table gives."""

import pytest

from engine.stats.planning.reconstruction import reconstruct
from engine.stats.planning.rounded_figures import Printed
from engine.system.progress import Progress
from engine.text import Wording
from engine.text.errors import InputError


@pytest.mark.parametrize(
    ("text", "read"),
    [("100", 1), ("100%", 1), ("1.5", 0.015), ("0%", 0), ("1", "could be a share"), ("100.5", "not a share"), ("101%", "not a share"), ("-1", "not a share")],
)  # fmt: skip
def test_a_figure_beside_a_bare_percentage_must_be_one_too(text, read):
    texts = {"recall": text, "specificity": "84"}
    if isinstance(read, str):
        with pytest.raises(InputError) as refusal:
            Printed.of(100, texts)
        assert read in Wording()(refusal.value.message)
    else:
        assert [float(each.value) for each in Printed.of(100, texts).figures()] == [read, 0.84]


@pytest.mark.parametrize(
    ("texts", "nearest"),
    [
        # With five cases of each class, accuracy is the mean of the two rates.
        ({"recall": "0.80", "specificity": "0.60", "accuracy": "0.71", "prevalence": "0.50"}, [((4, 1, 2, 3), "accuracy")]),
        # One figure is 0.02 from the first table's 4/5, and the other 0.075 from the second's 7/8.
        ({"recall": "0.78", "precision": "0.80"}, [((4, 1, 1, 4), "recall"), ((7, 2, 1, 0), "precision")]),
        ({"recall": "0.80", "precision": "0.78"}, [((4, 1, 1, 4), "precision"), ((7, 1, 2, 0), "recall")]),
    ],
)  # fmt: skip
def test_the_table_that_needs_the_smallest_change_comes_first(texts, nearest):
    found = reconstruct(Printed.of(10, texts), Progress())
    assert [(each.counts, *(f.metric for f in each.unfitted)) for each in found.nearest] == nearest
