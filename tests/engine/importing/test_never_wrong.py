"""A file made up at random gives the right result or a question, and never a wrong result."""

import os
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from engine.data.workspace import Workspace
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.project.evaluation import Evaluation
from tests.engine.importing.field_forms import binary, binary_forms, three, three_class_forms
from tests.engine.importing.invented import Inventor
from tests.engine.importing.writers import delimited
from tests.support import csv_of

FILES = int(os.environ.get("INVENTED_FILES", "200"))


def cells_read(project, classes):
    """A label stands for the class whose name it has in it."""
    matrix = Evaluation(project).matrix
    places = [
        next((place for place, name in enumerate(classes) if name in label), label)
        for label in matrix.labels
    ]
    counts = matrix.counts.tolist()
    return +Counter(
        {(a, p): counts[i][j] for i, a in enumerate(places) for j, p in enumerate(places)}
    )


@pytest.mark.parametrize(("kind", "most_questions"), [("matrix", 0.3), ("table", 0.4)])
def test_an_invented_file_is_read_rightly_or_asked_about(kind, most_questions):
    workspace, wrong, questions = Workspace(), [], 0
    for seed in range(FILES):
        file = getattr(Inventor(random.Random(seed)), kind)()
        text = delimited(file.rows, random.Random(seed).choice(",\t;"))
        reading = Importer(Path("invented"), text, workspace).read(file.choices)
        if reading.asked:
            questions += 1
        elif reading.error or cells_read(reading.project, file.classes) != file.cells:
            wrong.append(f"seed {seed}: {reading.error or 'misread'}\n{text}")
    print(f"{kind}: {questions} questions about {FILES} files")
    assert not wrong, f"{len(wrong)} wrong, such as {wrong[0]}"
    assert questions < most_questions * FILES


def field_file(seed):
    """Returns its text, and a test of the evaluation that it must give."""
    chance = random.Random(seed)
    size, kind = chance.choice([15, 40, 200]), seed % 4
    truth, scores = three(seed, size) if kind == 0 else binary(seed, size)
    if kind == 0:
        columns = chance.choice(list(three_class_forms(truth, scores).values()))
        right = int((truth == scores.argmax(axis=1)).sum())
        fits = lambda found: (found.matrix.right, found.matrix.total) == (right, size)  # noqa: E731
    elif kind == 1:
        columns = chance.choice(list(binary_forms(truth, scores).values()))
        fits = lambda found: (found.counts.tp + found.counts.fn) == truth.sum()  # noqa: E731
    elif kind == 2:
        code = chance.choice([999, 9999, -99, -999])
        columns = {"label": truth, "score": [code, code, *scores[2:] * chance.choice([1, 20])]}
        fits = lambda found: found.matrix.total == size - 2  # noqa: E731
    else:
        cuts = sorted(chance.sample(list(scores), chance.randint(3, 12)))
        cells = np.array([np.bincount(2 * truth + (scores >= c), minlength=4) for c in cuts]).T
        columns = {chance.choice(["k", "Stufe", "値"]): cuts}
        columns |= dict(zip(("TN", "FP", "FN", "TP"), cells, strict=True))
        fits = lambda found: found.matrix.total == size  # noqa: E731
    extras = {"Row": range(size), "region": chance.choices("NS", k=size), "memo": [""] * size}
    if kind != 3:
        columns = columns | {name: extras[name] for name in chance.sample(list(extras), seed % 3)}
    return csv_of(**dict(chance.sample(list(columns.items()), len(columns)))), fits


def test_a_file_from_the_field_is_read_rightly_or_asked_about():
    workspace, questions = Workspace(), Counter()
    for seed in range(FILES):
        text, fits = field_file(seed)
        reading = Importer(Path("invented"), text, workspace).read(Choices())
        questions[seed % 4] += bool(reading.asked)
        assert reading.asked or fits(Evaluation(reading.result())), f"seed {seed}\n{text}"
    assert questions[0] + questions[1] < FILES / 10
