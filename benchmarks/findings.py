"""How often each finding fires on models of which it is false, and on those of which it is true."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from benchmarks.measuring import Result
from engine.data.cases import Cases, Model
from engine.data.curve import Curve
from engine.data.dataset import Dataset
from engine.data.matrix import Matrix
from engine.data.slices import Field
from engine.data.table import table_of_arrays
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal, Search
from engine.studies.catalogue import STUDIES
from engine.studies.findings.study import Findings
from engine.studies.groups.grouping import group_by
from engine.studies.study import Results
from engine.system.progress import Progress

Draw = Callable[[np.random.Generator], Project]

_OF_SCORES = (
    "scores_reversed",
    "worse_than_chance",
    "poorly_calibrated",
    "nearly_all_positive",
)


class Scenario(NamedTuple):
    name: str
    draw: Draw
    findings: tuple[str, ...]


def _sample(
    generator: np.random.Generator, size: int, prevalence: float, separation: float
) -> tuple[np.ndarray, np.ndarray]:
    """Truth, and exactly calibrated probabilities of it."""
    truth = generator.random(size) < prevalence
    evidence = generator.normal(separation * truth)
    return truth, expit(logit(prevalence) + separation * (evidence - separation / 2))


def scored(
    size: int,
    prevalence: float,
    separation: float,
    threshold: float,
    generator: np.random.Generator,
    distort: Callable[[np.ndarray], np.ndarray] = lambda scores: scores,
    name: str = "data",
) -> Project:
    truth, scores = _sample(generator, size, prevalence, separation)
    cases = Cases(("0", "1"), truth.astype(np.int16), (Model("m", scores={1: distort(scores)}),))
    return edits.set_threshold(edits.project_of(Dataset(name, cases), 1), threshold)


def classes(
    sizes: np.ndarray, recalls: np.ndarray, generator: np.random.Generator, mixed_up: float = 0
) -> Project:
    """Mistakes fall evenly, but for the share `mixed_up` of the first class's, on the second."""
    count = len(sizes)
    wrong = (1 - np.eye(count)) / (count - 1)
    wrong[0] = (1 - mixed_up) * wrong[0] + mixed_up * np.eye(count)[1]
    chances = np.diag(recalls) + (1 - recalls)[:, None] * wrong
    counts = generator.multinomial(generator.poisson(sizes), chances)
    return Project.of_matrix(Matrix.of(tuple(map(str, range(count))), counts), None)


def grouped(size: int, generator: np.random.Generator) -> Project:
    """Five sites that are alike, and a rival that only guesses."""
    truth, scores = _sample(generator, size, 0.3, 2.0)
    models = Model("m", scores={1: scores}), Model("rival", scores={1: generator.random(size)})
    sites = table_of_arrays([("site", generator.integers(0, 5, size), list("ABCDE"))], Progress())
    dataset = Dataset("data", Cases(("0", "1"), truth.astype(np.int16), models), table=sites)
    return group_by(edits.project_of(dataset, 1), Field("site"))


def months(size: int, generator: np.random.Generator) -> Project:
    """Six that are alike, with the threshold chosen on the first."""
    first, *later = (scored(size, 0.3, 2.0, 0.5, generator, name=str(n)) for n in range(6))
    project = edits.find_best(first, Goal(Aim.F1))
    for month in later:
        project = edits.add_dataset(project, month, "")
    return project


@cache
def _best_threshold(prevalence: float, separation: float) -> float:
    truth, scores = _sample(np.random.default_rng(0), 100_000, prevalence, separation)
    search = Search(Goal(Aim.MCC), ErrorCosts(), IntervalRule())
    return search.best(Curve.of(scores, truth, None)).threshold


def sound() -> Iterator[Scenario]:
    """Each with the findings that are false of it."""
    for prevalence, separation in itertools.product((0.05, 0.2, 0.5), (0.3, 1.0, 2.0, 3.5)):
        best = _best_threshold(prevalence, separation)
        for size in (30, 100, 400, 3000):
            name = f"{size} cases, {prevalence:.0%} positive, d′ {separation}"
            draw = partial(scored, size, prevalence, separation)
            yield Scenario(name, partial(draw, best), (*_OF_SCORES, "better_threshold"))
            # Here both error rates are the same.
            even = "leans_to_misses", "leans_to_false_alarms", "class_never_predicted"
            yield Scenario(name, partial(draw, prevalence), (*_OF_SCORES, *even))
    for size in (150, 1500):
        compared = "group_does_worse", "rival_reversed"
        yield Scenario(f"five like sites, {size} cases", partial(grouped, size), compared)
        over_time = "falling_trend", "uneven_history", "share_shifted", "scores_shifted"
        yield Scenario(f"six like months of {size}", partial(months, size), over_time)
    for count, size, recall in itertools.product((3, 10, 100), (5, 30, 300), (0.5, 0.8, 0.95)):
        yield Scenario(
            f"{count} like classes of {size}, recall {recall}",
            partial(classes, np.full(count, size), np.full(count, recall)),
            ("weakest_class", "top_confusions", "class_never_predicted", "worse_than_chance"),
        )


def faulty() -> Iterator[Scenario]:
    """Each with the finding that is true of it."""
    usual, hundreds = partial(scored, 400, 0.3, 2.0), np.full(10, 100)
    recalls = np.full(10, 0.9)
    for name, draw, finding in (
        (
            "AUC 0.24, 100 cases",
            partial(scored, 100, 0.3, 1.0, 0.5, distort=lambda s: 1 - s),
            "scores_reversed",
        ),
        ("AUC 0.08, 400 cases", partial(usual, 0.5, distort=lambda s: 1 - s), "worse_than_chance"),
        ("0.95 where 0.45 is best, 400 cases", partial(usual, 0.95), "better_threshold"),
        (
            "probabilities cubed, 400 cases",
            partial(usual, 0.1, distort=lambda s: s**3),
            "poorly_calibrated",
        ),
        ("threshold 0.7, 400 cases", partial(usual, 0.7), "leans_to_misses"),
        ("threshold 0.07, 400 cases", partial(usual, 0.07), "leans_to_false_alarms"),
        ("threshold 0.001, 400 cases", partial(usual, 0.001), "nearly_all_positive"),
        ("threshold 1, 400 cases", partial(usual, 1.0), "class_never_predicted"),
        (
            "recall 0.6 among ten of 0.9",
            partial(classes, hundreds, np.append(0.6, recalls[1:])),
            "weakest_class",
        ),
        (
            "one class taken for one other",
            partial(classes, hundreds, recalls, mixed_up=1),
            "top_confusions",
        ),
    ):
        yield Scenario(name, draw, (finding,))


def rates(scenario: Scenario, trials: int) -> dict[str, float]:
    generator, fired = np.random.default_rng(list(scenario.name.encode())), Counter[str]()
    for _ in range(trials):
        found = Results(Evaluation(scenario.draw(generator)), STUDIES)[Findings].ranked
        fired.update({each.id for each in found})
    return {name: fired[name] / trials for name in scenario.findings}


def findings(_: Path, trials: int = 400) -> Iterator[Result]:
    seen: dict[str, list[tuple[float, str]]] = {}
    for scenario in sound():
        for name, rate in rates(scenario, trials).items():
            seen.setdefault(name, []).append((100 * rate, scenario.name))
    for name, each in seen.items():
        worst, where = max(each)
        mean = np.mean([rate for rate, _ in each])
        yield Result(
            f"{name}, % of sound models at worst", worst, f"{where}; mean {mean:.2f}", at_most=5
        )
    for scenario in faulty():
        for name, rate in rates(scenario, trials).items():
            yield Result(f"{name}, % of faulty models", 100 * rate, scenario.name, at_least=80)
