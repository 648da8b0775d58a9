"""Reads a model's calls from a column, in the same way wherever that column stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import NO_CALL, Model
from engine.data.matrix import Array
from engine.data.text_cells import Coded
from engine.importing.cases.columns import spelling_counts
from engine.importing.choices import Choices, Question
from engine.importing.undecided import deferrals_among, undecided_among
from engine.text import msg

_PASS = 1 << 20


@dataclass(frozen=True)
class Calls:
    classes: Counter[str]  # How often each spelling of a class comes.
    others: set[str]  # The spellings that are no class: blanks, and words for undecided.
    undecided: Array | None

    @classmethod
    def of(cls, column: Coded, known: Sequence[str], choices: Choices) -> "Calls":
        found = spelling_counts(column)
        others = undecided_among(found, known, choices)
        deferrals = deferrals_among(others, choices)
        is_deferral = np.array([each in deferrals for each in column.spellings])
        classes = Counter({each: n for each, n in found.items() if each not in others})
        return cls(classes, others, is_deferral[column.codes] if deferrals else None)

    def require_some(self, name: str, choice: str) -> None:
        if not self.classes:
            raise Question(msg("“{name}” decides no case.", name=name), choice)


def recoded(column: Coded, label_of: dict[str, str], labels: Sequence[str]) -> Array:
    """Works in place and in parts: a second copy of a hundred million codes would not be small."""
    code_of = {label: code for code, label in enumerate(labels)}
    new = np.array([code_of.get(label_of.get(s, ""), NO_CALL) for s in column.spellings], np.int16)
    for start in range(0, len(column.codes), _PASS):
        part = column.codes[start : start + _PASS]
        part[:] = new.take(part)
    return column.codes


def with_undecided(model: Model, undecided: Array | None, choices: Choices) -> Model:
    """Marks the cases that were deferred in words, and the blanks too if the user said so."""
    if choices.blank == "undecided" and model.predicted is not None:
        undecided = model.predicted == NO_CALL
    elif choices.blank == "undecided":
        undecided = np.isnan(sum(model.scores.values()))
    return (
        replace(model, undecided=undecided) if undecided is not None and undecided.any() else model
    )
