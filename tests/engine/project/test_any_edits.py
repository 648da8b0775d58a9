"""Whatever the user does, the work reopens as it was and no threshold moves by itself."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from engine.data.conditions import parse_condition
from engine.data.slices import Field
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.importing.rivals import add_rival
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.marks import adopt_corrections, new_mark, set_mark
from engine.project.rule import AsGiven, Floors
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from engine.studies.groups.grouping import group_by
from engine.system.progress import Progress
from engine.text.errors import InputError
from engine.updating import reload as again
from tests.support import as_json, csv_of

STEPS, SAVES = 60, 4
CONDITIONS = ["site=A", "site!=B", "date:month=2026-10", "size>=40", "date<2026-11-20"]
FIELDS = [None, Field("site"), Field("date", "month"), Field("size", "quartile")]
GOALS = [Goal(Aim.F1), Goal(Aim.COST), Goal(Aim.MIN_RECALL, 0.8), Goal(Aim.MAX_ALERTS, 20)]


def month_of(kind, generator, labels):
    size = 90
    actual = generator.choice(labels, size)
    columns = {
        "site": generator.choice(list("ABC"), size),
        "date": [f"2026-{10 + i % 3}-{13 + i % 15}" for i in range(size)],
        "size": generator.integers(20, 60, size),
        "actual": actual,
    }

    def score(label):
        return np.round(0.3 * (actual == label) + 0.7 * generator.random(size), 2)

    def calls():
        guesses = generator.choice([*labels, "unsure"], size)
        return np.where(generator.random(size) < 0.7, actual, guesses)

    if kind == "a score for each class":
        scores = {f"p_{label}": score(label) for label in labels}
        return csv_of(**columns, predicted=calls(), **scores, old=calls())
    if kind == "predictions and a score":
        columns["predicted"] = calls()
    return csv_of(**columns, score=score(labels[0]), old=score(labels[0]))


class Analyst:
    def __init__(self, kind, labels, folder, seed):
        self.random, generator = random.Random(seed), np.random.default_rng(seed)
        self.files = [folder / f"{name}.csv" for name in ("october", "november", "december")]
        for path in self.files:
            more = ["burr"] if len(labels) > 2 and path.stem == "december" else []
            path.write_text(month_of(kind, generator, labels + more))
        choices = Choices()
        if kind != "a score for each class":
            choices = Choices(score="score", score_class=labels[0])
        choices = replace(choices, cluster="size" if seed % 2 else None)
        self.project = Importer(self.files[0]).read(choices, Progress()).project

    def other_edits(self):
        pick, project = self.random.choice, self.project
        classes = range(len(project.classes.items))
        first, second = self.random.sample(classes, 2)
        return [
            lambda p: edits.set_positive(p, pick([*classes, None] if classes[2:] else classes)),
            lambda p: edits.rename_class(p, first, pick(["良品", "x", "=1"])),
            lambda p: edits.merge_classes(p, [first, second]),
            lambda p: edits.move_class(p, first, second),
            lambda p: edits.add_class(p, "new"),
            lambda p: edits.remove_classes(p, [first]),
            lambda p: edits.set_count(p, 0, 1, self.random.randrange(30)),
            edits.back_to_measured,
            edits.back_to_measured,
            lambda p: edits.show_undecided(p, pick([True, False])),
            lambda p: edits.set_ordered(p, pick([True, False])),
            lambda p: edits.pin_matrix(p, "pin"),
            lambda p: edits.set_filter(p, tuple(map(parse_condition, self.some(CONDITIONS)))),
            lambda p: edits.narrow_to_group(p, Field("site"), pick([None, "A", "C"])),
            lambda p: group_by(p, pick(FIELDS)),
            lambda p: add_rival(p, "old"),
            lambda p: edits.remove_model(p, "old"),
            lambda p: edits.show_model(p, pick(p.dataset.cases.model_names)),
            lambda p: edits.show_dataset(p, pick(p.datasets).name),
            lambda p: again.added(p, self.read_another(), "typed", Progress()),
            lambda p: again.reloaded(p, self.read_another(), Progress()),
            edits.remove_dataset,
            edits.record_rules,
            lambda p: set_mark(
                p, row := first * 7, new_mark(p.dataset, row, p.data_classes.items[0].members)
            ),
            lambda p: adopt_corrections(p, pick([True, True, False])),
            lambda p: replace(p, error_costs=ErrorCosts(pick([0.5, 2]), 1, pick([1, 20]))),
            lambda p: replace(p, intervals=IntervalRule(pick(["wilson", "exact"]), 0.9)),
        ]

    def threshold_edits(self):
        return [
            lambda p: edits.set_threshold(p, self.random.choice([None, 0.35, 0.6])),
            lambda p: edits.find_best(p, self.random.choice(GOALS)),
            lambda p: edits.find_best(p, self.random.choice(GOALS)),
            lambda p: edits.set_grey_zone(p, 0.3, 0.55),
            lambda p: edits.fit_grey_zone(p, Floors(0.9, 0.9)),
            edits.remove_grey_zone,
            lambda p: edits.find_best_by_group(p, self.random.choice(GOALS), "site"),
            lambda p: edits.set_group_thresholds(p, "site", {"A": 0.4}),
            edits.use_one_threshold,
            lambda p: edits.set_least_confidence(p, self.random.choice([None, 0.7])),
            lambda p: edits.find_best(p, Goal(Aim.MIN_ACCURACY, 0.75)),
            edits.flip_scores,
            lambda p: edits.flip_model(p, self.random.choice(p.dataset.cases.model_names)),
            lambda p: edits.set_model_threshold(p, p.dataset.cases.model_names[-1], 0.45),
            lambda p: edits.find_best_on(
                p, self.random.choice(GOALS), p.datasets[0].name, (parse_condition("site=A"),)
            ),
        ]

    def some(self, options):
        return self.random.sample(options, self.random.randrange(3))

    def read_another(self):
        importer = Importer(self.random.choice(self.files))
        reading = again.read_like(importer, self.project, Progress())
        if reading.error:
            raise reading.error
        return reading.project

    def make(self, options):
        with suppress(InputError):
            self.project = Evaluation(self.random.choice(options)(self.project)).prepared().project


def thresholds(project):
    return {
        (model, rule.ranking): [
            getattr(rule, n, None) for n in ("threshold", "thresholds", "low", "high")
        ]
        for model, rules in project.rules.items()
        for rule in rules
        if not isinstance(rule, AsGiven)
    }


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("kind", "labels"),
    [
        ("a lone score", ["defect", "ok"]),
        ("predictions and a score", ["defect", "ok"]),
        ("a lone score", ["dent", "ok", "scratch"]),
        ("a score for each class", ["dent", "ok", "scratch"]),
    ],
)
def test_any_edits_keep_their_thresholds_and_survive_saving(kind, labels, seed, tmp_path):
    analyst = Analyst(kind, labels, tmp_path, seed)
    for step in range(1, STEPS + 1):
        if analyst.random.random() < 0.2:
            analyst.make(analyst.threshold_edits())
        else:
            before = thresholds(analyst.project)
            analyst.make(analyst.other_edits())
            assert thresholds(analyst.project).items() >= before.items()
        if step % (STEPS // SAVES) == 0:
            save_project(SavedWork(analyst.project), tmp_path / "p.fourfold")
            assert as_json(open_project(tmp_path / "p.fourfold").project) == as_json(
                analyst.project
            )
