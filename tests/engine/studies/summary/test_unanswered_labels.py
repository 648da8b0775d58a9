"""The averages over labels where some got no call."""

import pytest
from sklearn.metrics import f1_score

from engine.project import edits
from engine.studies.summary.label_sets import LabelSets
from tests.engine.studies.written import Written


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_a_label_with_no_call_counts_as_wrong_whichever_class_comes_first(opened, order):
    text = "a_true,b_true,a_pred,b_pred\n1,0,1,\n1,1,,1\n0,1,0,1\n1,0,1,0\n0,0,0,0\n"
    truth, wrong = (
        [[1, 0], [1, 1], [0, 1], [1, 0], [0, 0]],
        [[1, 1], [0, 1], [0, 1], [1, 0], [0, 0]],
    )
    written = Written(edits.reorder_classes(opened(text, "--multi-label"), order), LabelSets)
    found = [each.value for each in written.study.estimates[:2]]
    assert found == pytest.approx(
        [f1_score(truth, wrong, average=way) for way in ("micro", "macro")]
    )
    assert written.headlines[0].endswith("Every label is right in 60.0% of the cases.")
