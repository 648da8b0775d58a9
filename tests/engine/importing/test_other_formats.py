"""Arrays, the files of statistics packages, web pages and printed tables."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from tests.support import four_counts

TRUTH = np.array([0, 0, 1, 1, 1, 0, 2, 2, 1, 0, 2, 0])
SCORES = np.random.default_rng(1).dirichlet([1, 1, 1], 12).astype(np.float32)
CALLS = SCORES.argmax(axis=1)
MATRIX = confusion_matrix(TRUTH, CALLS)


@pytest.mark.parametrize(
    "arrays",
    [
        {"y_true": TRUTH, "y_pred": CALLS[:, None], "images": np.zeros((12, 4, 4))},
        {"labels": np.eye(3)[TRUTH], "probs": SCORES.astype(np.float16), "classes": np.arange(3)},
        {"truth": TRUTH.astype("S1"), "pred": CALLS.astype(">i4")},
        {"arr_0": TRUTH, "arr_1": SCORES},
        {"cm": MATRIX, "class_names": np.array(["a", "b", "c"])},
    ],
)
def test_an_archive_of_arrays(evaluate, arrays):
    np.savez_compressed(path := evaluate.folder / "run.npz", **arrays)
    assert evaluate.json(path)["matrix"] == MATRIX.tolist()


@pytest.mark.parametrize("names", [("y_pred", "y_test"), ("a", "b")])
@pytest.mark.parametrize("outputs", [CALLS, SCORES])
def test_two_arrays_are_joined_in_order(evaluate, names, outputs):
    own, truth = (evaluate.folder / f"{name}.npy" for name in names)
    np.save(own, outputs)
    np.save(truth, TRUTH)
    assert evaluate.json(own, "--truth", truth)["matrix"] == MATRIX.tolist()


@pytest.mark.parametrize("array", [MATRIX, np.column_stack([TRUTH, CALLS])])
def test_one_array(evaluate, array):
    np.save(path := evaluate.folder / "out.npy", array)
    assert evaluate.json(path)["matrix"] == MATRIX.tolist()
    path.write_bytes(path.read_bytes()[:-9])
    assert "cut short" in evaluate.refusal(path)


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_pickled_arrays_are_never_loaded(evaluate, save):
    with (path := evaluate.folder / "objects").open("wb") as file:
        save(file, np.array([{"a": 1}, None]))
    assert "pickled" in evaluate.refusal(path)


STUDY = pd.DataFrame({"diagnosis": [1.0, 2, 2, 1, 2, 1, 2], "score": [1.0, 4, 999, 3, 2, 1, 5]})
LABELS = {"diagnosis": {1: "benign", 2: "malignant"}}


def test_spss_gives_its_labels_and_its_missing_codes(evaluate):
    path = evaluate.folder / "study.sav"
    pyreadstat.write_sav(STUDY, path, variable_value_labels=LABELS, missing_ranges={"score": [999]})
    result, known = evaluate.json(path), STUDY[STUDY.score < 999]
    assert (result["positive"], result["n"]) == ("malignant", 6)
    assert result["metrics"]["roc_auc"]["value"] == pytest.approx(
        roc_auc_score(known.diagnosis, known.score)
    )
    path.write_bytes(path.read_bytes()[:200])
    assert "corrupt" in evaluate.refusal(path)


@pytest.mark.parametrize("version", [114, 118])
def test_stata(evaluate, version):
    path = evaluate.folder / "study.dta"
    STUDY.replace(999, np.nan).to_stata(
        path, version=version, value_labels=LABELS, write_index=False
    )
    assert four_counts(evaluate.json(path, "--threshold", 3)) == (2, 1, 1, 2)


def test_a_transport_file_of_sas(evaluate):
    path = evaluate.folder / "study.xpt"
    pyreadstat.write_xport(pd.DataFrame({"ACTUAL": TRUTH * 1.0, "PRED": CALLS * 1.0}), path)
    assert evaluate.json(path)["matrix"] == MATRIX.tolist()


CROSSED = pd.crosstab(pd.Series(CALLS, name="predicted"), pd.Series(TRUTH, name="actual"))
SPANNED = """<html><table><tr><td>menu</td></tr></table><table>
<tr><td colspan=2 rowspan=2></td><th colspan=2>Actual</th></tr><tr><th>yes</th><th>no</th></tr>
<tr><th rowspan=2>Predicted</th><th>yes</th><td><b>40</b></td><td>2</td></tr>
<tr><th>no</th><td>9</td><td>1,050</td></tr></table></html>"""


def test_tables_of_a_web_page(evaluate):
    rows = pd.DataFrame({"actual": TRUTH, "predicted": CALLS})
    for frame in (CROSSED, rows):
        assert evaluate.json(evaluate.write(frame.to_html(), "t.html"))["matrix"] == MATRIX.tolist()
    assert four_counts(evaluate.json(evaluate.write(SPANNED, "t.xls"))) == (40, 9, 2, 1050)


def test_rows_drawn_with_box_characters(evaluate):
    body = "".join(f"│ {a}      │ {b}    │\n" for a, b in zip(TRUTH, CALLS, strict=True))
    text = f"┏━━━━━━━━┳━━━━━━┓\n┃ actual ┃ pred ┃\n┡━━━━━━━━╇━━━━━━┩\n{body}└────────┴──────┘\n"
    assert evaluate.json(evaluate.write(text))["matrix"] == MATRIX.tolist()


@pytest.mark.parametrize("width", [40, 75])
def test_a_table_that_was_wrapped(evaluate, width):
    names = [f"class_{letter}" for letter in "abcdefghi"]
    counts = np.random.default_rng(0).integers(0, 99, (9, 9))
    text = pd.DataFrame(counts, names, names).to_string(line_width=width)
    assert evaluate.json(evaluate.write(text))["matrix"] == counts.tolist()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (gzip.compress(b"X\n\0\0\0\3" + bytes(40)), "write.csv"),
        (gzip.compress(b"RDX3\nX\n" + bytes(40)), "write.csv"),
        (pickle.dumps([1, 2]), "pickled"),
        (b"\x89HDF\r\n\x1a\n" + bytes(40), "HDF5"),
        (b"SQLite format 3\0" + bytes(40), "SQLite"),
    ],
    ids=["rds", "rdata", "pickle", "hdf5", "sqlite"],
)
def test_a_format_that_is_not_read_is_named(evaluate, content, named):
    (path := evaluate.folder / "data").write_bytes(content)
    assert named in evaluate.refusal(path)
