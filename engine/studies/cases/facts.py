"""What the evaluation knows of each case: its class, the call, the kind of error and the score."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import NO_CALL, Cases
from engine.data.matrix import CELLS, Array
from engine.present.explanation import CELL_NAMES
from engine.present.layout import UNDECIDED
from engine.present.raters import raters
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.project.model_cases import ModelCases
from engine.project.rule import AsGiven
from engine.text import Text, msg

RIGHT, WRONG = msg("match"), msg("mismatch")
_NO_ANSWER = "—"
_ACTUAL, _PREDICTED = msg("Actual"), msg("Predicted")


@dataclass(frozen=True, eq=False)
class Fact:
    title: Text
    values: Array  # One a case: numbers, or places in `words`, where NO_CALL gives the last.
    words: tuple[Text, ...] = ()

    def at(self, place: int) -> Text:
        value = self.values[place]
        if self.words:
            return self.words[int(value)]
        return "" if np.isnan(value) else f"{value:.6g}"

    def take(self, places: Array) -> "Fact":
        return replace(self, values=self.values[places])


@dataclass(frozen=True, eq=False)
class Facts:
    actual: Fact  # Its values are places among all the classes, as are those of `called`.
    called: Fact
    outcome: Fact
    score: Fact | None = None
    rival: Fact | None = None

    @property
    def columns(self) -> list[Fact]:
        return list(filter(None, (self.actual, self.called, self.rival, self.outcome, self.score)))

    def is_mistake(self, place: int) -> bool:
        outcome = self.outcome
        return outcome.at(place) in ((WRONG,) if WRONG in outcome.words else outcome.words[1:3])

    def take(self, places: Array) -> "Facts":
        return Facts(**{name: fact and fact.take(places) for name, fact in vars(self).items()})


def facts_of(evaluation: Evaluation, entries: Array, rival: Evaluation | None = None) -> Facts:
    """A rival must be on the same cases."""
    predictions, classes = evaluation.predictions, evaluation.classes
    assert predictions
    on_rows, on_columns = evaluation.project.axis_names
    actual = class_places(predictions.cases, classes)[predictions.cases.actual[entries]]
    calls = predictions.called()[entries]
    called = _called(evaluation, entries, calls, on_columns or _PREDICTED)
    facts = Facts(
        Fact(on_rows or _ACTUAL, actual, classes.names),
        called,
        _outcome(evaluation, predictions.actual()[entries], calls),
        _score(predictions, entries),
    )
    if rival is None or rival.predictions is None:
        return facts
    theirs = _called(rival, entries, rival.predictions.called()[entries], rival.model_title)
    return replace(facts, called=replace(called, title=evaluation.model_title), rival=theirs)


def class_places(cases: Cases, classes: Classes) -> Array:
    """Returns each label's class, and then NO_CALL, so that as an index it gives itself."""
    place_of = {label: place for place, each in enumerate(classes.items) for label in each.members}
    return np.array([*(place_of.get(label, NO_CALL) for label in cases.labels), NO_CALL], np.int16)


def _called(evaluation: Evaluation, entries: Array, calls: Array, title: Text) -> Fact:
    predictions, classes = evaluation.predictions, evaluation.classes
    assert predictions
    names = classes.names
    if classes.against_rest and isinstance(predictions.rule, AsGiven):
        assert predictions.model.predicted is not None
        calls = class_places(predictions.cases, classes)[predictions.model.predicted[entries]]
    elif classes.against_rest:
        calls = np.array([classes.positive, len(names), NO_CALL], np.int16)[calls]
        names += classes.names_in_view[1:]
    if (undecided := predictions.undecided_cases()) is not None:
        calls = np.where(undecided[entries], np.int16(len(names)), calls)
    return Fact(title, calls, (*names, UNDECIDED, _NO_ANSWER))


def _outcome(evaluation: Evaluation, actual: Array, calls: Array) -> Fact:
    positive = evaluation.positive
    names: tuple[Text, ...] = tuple(CELL_NAMES[code].fill(**raters(evaluation)) for code in CELLS)
    if positive is None:
        kinds, names = (actual != calls).astype(np.int8), (RIGHT, WRONG)
    else:
        kinds = (actual != positive).astype(np.int8) * 2 + (calls != positive)
    kinds[calls == NO_CALL] = NO_CALL
    return Fact(msg("Outcome"), kinds, (*names, _NO_ANSWER))


def _score(predictions: ModelCases, entries: Array) -> Fact | None:
    """Returns the one that the threshold cuts, or else the model's highest."""
    model = predictions.model
    if predictions.score_codes:
        return Fact(msg("Score"), predictions.scores()[entries])
    if len(model.scores) > 1:
        highest = np.full(len(entries), -np.inf)
        for scores in model.scores.values():
            np.maximum(highest, scores[entries], out=highest)
        return Fact(msg("Top score"), highest)
    return None if model.confidence is None else Fact(msg("Score"), model.confidence[entries])
