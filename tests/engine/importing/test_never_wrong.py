"""A file made up at random gives the right result or a question, and never a wrong result."""

import os
import random
from collections import Counter
from pathlib import Path

import pytest

from engine.data.workspace import Workspace
from engine.importing.importer import Importer
from engine.project.evaluation import Evaluation
from tests.engine.importing.invented import Inventor
from tests.engine.importing.writers import delimited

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
