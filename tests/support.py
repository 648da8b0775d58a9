"""Helpers that tests of several parts share."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from engine.data.cases import Cases, Grouping, Model
from engine.data.matrix import Counts, Matrix
from engine.project import edits
from engine.project.project import Project

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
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
    return Project.of_matrix(Matrix.of(tuple(labels), counts), 0 if len(counts) == 2 else None)


def scored(truth, scores, weights=None, rivals=(), groups=None):
    """Labels "0" and "1", with scores that speak for "1"."""
    columns = [scores, *rivals]
    models = tuple(Model(f"m{i}", scores={1: np.asarray(c, float)}) for i, c in enumerate(columns))
    grouping = None
    if groups is not None:
        names = tuple(f"g{i}" for i in range(max(groups) + 1))
        grouping = Grouping("site", names, np.asarray(groups, np.int16))
    weights = None if weights is None else np.asarray(weights, np.int64)
    cases = Cases(("0", "1"), np.asarray(truth, np.int16), models, weights, grouping)
    return edits.set_first_threshold(Project.of_cases(cases, 1))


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
