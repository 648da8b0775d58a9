"""Random matrices, written out in every shape and container, come back the same."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from tests.engine.importing.writers import GRIDS, TABLES, delimited
from tests.support import cells

LABELS = [["犬", "猫", "鳥", "魚", "馬"], ["cat", "red fox", "dog", "None", "F"], list("01234")]
SEEDS = pytest.mark.parametrize("seed", range(6))


class Drawn:
    def __init__(self, seed):
        self.generator = np.random.default_rng(seed)
        size = [2, 3, 5, 4, 2, 3][seed]
        self.labels = LABELS[seed % 3][:size]
        counts = self.generator.integers(0, 9, (size, size)) + 11 * np.eye(size, dtype=int)
        self.frame = pd.DataFrame(counts, self.labels, self.labels)
        self.cells = {pair: int(n) for pair, n in self.frame.stack().items() if n}
        pairs = [pair for pair, n in self.cells.items() for _ in range(n)]
        self.pairs = [pairs[place] for place in self.generator.permutation(len(pairs))]

    def grid(self, corner, transposed=False):
        frame = self.frame.T if transposed else self.frame
        body = zip(self.labels, frame.to_numpy().tolist(), strict=True)
        return [[corner, *self.labels], *([label, *row] for label, row in body)]


def case_rows(drawn):
    return [["id", "actual", "predicted"], *([i, *pair] for i, pair in enumerate(drawn.pairs))]


def counted_rows(drawn):
    return [["予測", "正解", "件数"], *([p, a, n] for (a, p), n in drawn.cells.items())]


def class_score_rows(drawn):
    rest = round(0.3 / (len(drawn.labels) - 1), 3)
    return [
        ["y_true", *(f"prob_{label}" for label in drawn.labels)],
        *([a, *(0.7 if label == p else rest for label in drawn.labels)] for a, p in drawn.pairs),
    ]


def with_totals(drawn):
    head, *body = drawn.grid("実際＼予測")
    sums = drawn.frame.sum().tolist()
    return [
        ["評価結果"],
        [],
        [*head, "合計"],
        *([*r, sum(r[1:])] for r in body),
        ["合計", *sums, sum(sums)],
    ]


def with_metrics(drawn):
    head, *body = drawn.grid("actual \\ predicted")
    return [[*head, "Recall"], *([*r, 0.75] for r in body), ["Precision", *[0.5] * len(body), ""]]


def two_titles(drawn):
    head, *body = drawn.grid("", transposed=True)
    return [
        ["", "", "Actual"],
        ["", *head],
        *(["" if i else "Predicted", *r] for i, r in enumerate(body)),
    ]


@pytest.mark.parametrize("container", TABLES)
@pytest.mark.parametrize("shape", [case_rows, counted_rows, class_score_rows])
def test_cases(evaluate, container, shape):
    for seed in range(3):
        drawn = Drawn(seed)
        TABLES[container](evaluate.folder / container, shape(drawn))
        assert cells(evaluate.json(container, "--lang", "ja")) == drawn.cells


@pytest.mark.parametrize("container", GRIDS)
@pytest.mark.parametrize("shape", [lambda d: d.grid(""), with_totals, with_metrics, two_titles])
def test_finished_matrices(evaluate, container, shape):
    for seed in range(6):
        drawn = Drawn(seed)
        GRIDS[container](evaluate.folder / container, shape(drawn))
        assert cells(evaluate.json(container, "--lang", "ja")) == drawn.cells


@SEEDS
@pytest.mark.parametrize(
    "write", [str, repr, lambda a: str(a.tolist()), lambda a: delimited(a.tolist())]
)
def test_bare_matrices(evaluate, seed, write):
    counts = Drawn(seed).frame.to_numpy()
    result = evaluate.json(evaluate.write(write(counts)))
    assert result["matrix"] == counts.tolist()
    assert "scikit-learn" in str(result["import"]["notices"])


@SEEDS
def test_pandas_crosstabs_saved_and_printed(evaluate, seed):
    drawn = Drawn(seed)
    frame = pd.DataFrame(drawn.pairs, columns=["Actual", "Predicted"])
    for table in (
        pd.crosstab(frame.Actual, frame.Predicted, margins=True),
        pd.crosstab(frame.Predicted, frame.Actual),
    ):
        for text in (table.to_csv(), table.to_string()):
            assert cells(evaluate.json(evaluate.write(text))) == drawn.cells, text


@SEEDS
def test_two_files_joined_on_an_id(evaluate, seed):
    drawn = Drawn(seed)
    rows = case_rows(drawn)
    truth = evaluate.write(delimited([rows[0][:2], *(row[:2] for row in rows[:0:-1])]), "truth.csv")
    predictions = evaluate.write(delimited([row[::2] for row in rows]))
    assert cells(evaluate.json(predictions, "--truth", truth, "--on", "id")) == drawn.cells


@pytest.mark.parametrize("header", ["actual,predicted", "id,正解,予測", "y_true,y_pred,count"])
def test_a_short_table_of_numbers_is_never_taken_for_a_matrix(evaluate, header):
    generator = np.random.default_rng(0)
    for _ in range(25):
        pairs = generator.choice(["0", "1", "NA"], (generator.integers(1, 6), 2)).tolist()
        pairs = generator.permutation([*pairs, ["0", "0"], ["1", "1"]]).tolist()
        lines = [
            [i] * header.startswith("id") + pair + [1] * header.endswith("count")
            for i, pair in enumerate(pairs)
        ]
        result = evaluate.json(evaluate.write(f"{header}\n{delimited(lines)}"))
        assert cells(result) == Counter(tuple(pair) for pair in pairs if "NA" not in pair)
