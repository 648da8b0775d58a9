"""What one study writes into a report, in a form that a test can hold against known figures."""

from typing import get_args

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from engine.data.cases import Cases, Model
from engine.present.blocks import Bullets, Heading, Paragraph, Picture, Table
from engine.project.evaluation import Evaluation
from engine.studies.catalogue import STUDIES
from engine.studies.study import ReportPage, Results
from engine.text import Wording
from engine.text.messages import Scale
from tests.support import measured

EN = Wording()


class Written:
    """Each table is a dict of its rows by their first cell, and each row of its cells by title."""

    def __init__(self, project, kind, field="ml"):
        words = Wording(field=field)
        self.page = ReportPage(Results(Evaluation(project), STUDIES), words)
        self.study = self.page.results[kind]
        self.study.prepare()
        self.blocks = list(self.study.blocks(self.page))
        assert {block.tone for block in self._all(Paragraph)} <= {"plain", "note", "warning"}
        self.headings = [block.text for block in self._all(Heading)]
        self.said = [block.text for block in self._all(Paragraph)]
        self.said += [item for block in self._all(Bullets) for item in block.items]
        self.text = " ".join(self.said)
        self.tables = list(map(by_name, self._all(Table)))
        self.pictures = self._all(Picture)
        self.headlines = [words(p.text) for p in self.study.points(self.page) if p.is_headline]
        self.methods = " ".join(map(words, self.study.methods()))
        self.findings = {each.id: each for each in self.study.findings()}

    @property
    def json(self):
        return self.study.json(self.page.words)

    def _all(self, kind):
        return [block for block in self.blocks if isinstance(block, kind)]


def by_name(table):
    assert {column.kind for column in table.columns} <= {"text", "number", "interval", "estimate"}
    for cell in (cell for row in table.rows for cell in row):
        assert cell.scale in (None, *get_args(Scale))
        if cell.value is not None and cell.scale == "share":
            assert float(cell.text.replace("−", "-")) == pytest.approx(cell.value, abs=0.00051)
    titles = [column.title for column in table.columns[1:]]
    return {first.text: dict(zip(titles, rest, strict=True)) for first, *rest in table.rows}


def values(row):
    return [cell.value for cell in row.values()]


def texts(row):
    return [cell.text for cell in row.values()]


def with_limits(cell):
    return cell.value, *cell.limits


def share(part, whole):
    """With Wilson's limits, by statsmodels."""
    return pytest.approx((part / whole, *proportion_confint(part, whole, method="wilson")))


def calling(rows, labels=("no", "yes"), positive=1):
    """From {(actual class, each model's call…): cases}. The models are m0, m1 and so on."""
    actual, *calls = np.array(list(rows), np.int16).T
    models = tuple(Model(f"m{place}", column) for place, column in enumerate(calls))
    return measured(Cases(labels, actual, models, np.array(list(rows.values()))), positive)


def ranked(truth, scores):
    """For each pair of a positive and a negative case, how far it is in the right order."""
    return (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2
