"""Helpers that tests of several parts share."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.data.matrix import Counts, Matrix
from engine.data.slices import Field
from engine.data.table import table_of_arrays
from engine.export.documents.report import page_of
from engine.export.formats.as_json import render
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.studies.catalogue import STUDIES
from engine.studies.groups.grouping import group_by
from engine.studies.study import Results
from engine.system.progress import Progress
from engine.text import Wording

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
SITE = Field("site")
TRICKY = ["<b>x</b>", "=1+1", "$1_$2 #a", "a|b", "_x"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared sample files are absent")


def program(*names):
    """A tool that a test reads results with. CI installs them all, so there none may be missing."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("FOURFOLD_ALL_TOOLS") else pytest.skip)(f"needs {names[0]}")
    return found


def typed(tp, fn, fp, tn, labels=("yes", "no")):
    return Project.of_matrix(Matrix.of(tuple(labels), Counts(tp, fn, fp, tn).table()), 0)


def table(counts, labels=None):
    labels = labels or [f"c{i}" for i in range(len(counts))]
    if len(counts) == 2:
        return Project.of_matrix(Matrix.of(tuple(labels), counts), 0)
    return edits.set_ordered(Project.of_matrix(Matrix.of(tuple(labels), counts), None), True)


def scored(truth, scores, weights=None, rivals=(), groups=None):
    """Labels "0" and "1", with scores that speak for "1"."""
    columns = [scores, *rivals]
    models = tuple(Model(f"m{i}", scores={1: np.asarray(c, float)}) for i, c in enumerate(columns))
    weights = None if weights is None else np.asarray(weights, np.int64)
    cases = Cases(("0", "1"), np.asarray(truth, np.int16), models, weights)
    if groups is None:
        return measured(cases, 1)
    names = [f"g{i}" for i in range(max(groups) + 1)]
    sites = table_of_arrays([("site", np.asarray(groups), names)], Progress())
    return group_by(edits.project_of(Dataset("data", cases, table=sites), 1), SITE)


def measured(cases, positive=None):
    return edits.project_of(Dataset("data", cases), positive)


def study(project, kind):
    return Results(Evaluation(project), STUDIES)[kind]


def page(project, language="en", layout="positive_first"):
    return page_of(Evaluation(project), Wording(language), layout, Progress())


def as_json(project):
    return json.loads(render(page(project)))


def calibrated(generator, size, prevalence=0.3, separation=2.0):
    """Truth, and exactly calibrated probabilities of it."""
    truth = generator.random(size) < prevalence
    evidence = generator.normal(separation * truth)
    odds = prevalence / (1 - prevalence) * np.exp(separation * (evidence - separation / 2))
    return truth, odds / (1 + odds)


def csv_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows))


def cells(result):
    """The non-zero cells of a JSON result, by label."""
    labels = result["labels"]
    return {
        (actual, predicted): count
        for actual, row in zip(labels, result["matrix"], strict=True)
        for predicted, count in zip(labels, row, strict=True)
        if count
    }


def four_counts(result):
    """TP, FN, FP and TN of a two-class JSON result."""
    positive = result["labels"].index(result["positive"])
    order = positive, 1 - positive
    return tuple(result["matrix"][actual][predicted] for actual in order for predicted in order)
