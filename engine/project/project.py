"""Everything the user has entered, opened or decided, as one frozen value."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, cast

from engine.data.dataset import Dataset
from engine.data.matrix import Matrix
from engine.project.classes import Class, Classes
from engine.project.composition import Composition
from engine.project.rule import AsGiven, Confident, Ranking, Rule
from engine.project.subject import Measured, Pin, Subject, Typed, View
from engine.stats.intervals.methods import IntervalRule, MethodSet
from engine.stats.thresholds.costs import ErrorCosts
from engine.text.vocabulary import FieldId

T = TypeVar("T")
ReportKind = Literal["brief", "paper", "full"]


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    author: str = ""
    notes: str = ""
    sections: tuple[str, ...] | None = None  # None is all but the rows of the data.
    paper: Literal["a4", "us-letter"] = "a4"
    language: str | None = None  # None follows the window.
    field_of_work: FieldId | None = None  # The one that the project was saved in.
    kind: ReportKind | None = None  # None is the one that suits the field.
    plots: tuple[str, ...] = ()  # Those that the user opened or ticked, beyond the field's own.
    index_tests: dict[str, str] = field(default_factory=dict)  # A paper's name for each model.
    reference_standard: str = ""
    composition: Composition = field(default_factory=Composition)
    not_in_paper: tuple[str, ...] = ("plan",)  # The ids of its sections that are switched off.


@dataclass(frozen=True, eq=False)
class Project:
    shown: View | Typed
    datasets: tuple[Dataset, ...] = ()
    data_classes: Classes = field(default_factory=Classes)  # Of all the data sets together.
    other_views: tuple[View, ...] = ()  # How each data set that is not in view was left.
    # By the model's name, in any data set: one for each class that it has a score for.
    rules: dict[str, tuple[Rule, ...]] = field(default_factory=dict)
    # By the data set's name, the rules that were in force for it.
    in_force: dict[str, dict[str, tuple[Rule, ...]]] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    error_costs: ErrorCosts = field(default_factory=ErrorCosts)
    intervals: IntervalRule = field(default_factory=IntervalRule)
    study_settings: dict[type, Any] = field(default_factory=dict)
    axis_names: tuple[str, str] = ("", "")  # The user's own for "Actual" and "Predicted".
    name: str = ""  # The user's own for the model behind typed counts.
    unit: tuple[str, str] | None = None  # The user's own words for "case" and "cases".
    sample: str | None = None  # The built-in example that these figures are.
    report: ReportOptions = field(default_factory=ReportOptions)

    @classmethod
    def of_matrix(cls, matrix: Matrix, positive: int | None) -> "Project":
        return cls(Typed(Classes(tuple(map(Class, matrix.labels)), positive), matrix.counts))

    @property
    def view(self) -> View | None:
        """Returns the measurement in view, or the one under a what-if."""
        return self.shown.based_on if isinstance(self.shown, Typed) else self.shown

    @property
    def subject(self) -> Subject:
        return self.shown if isinstance(self.shown, Typed) else self.measured(self.shown)

    @property
    def classes(self) -> Classes:
        return self.shown.classes if isinstance(self.shown, Typed) else self.data_classes

    @property
    def dataset(self) -> Dataset | None:
        return self.dataset_named(self.view.dataset) if self.view else None

    @property
    def is_what_if(self) -> bool:
        return isinstance(self.shown, Typed) and self.shown.is_what_if

    def dataset_named(self, name: str) -> Dataset:
        return {dataset.name: dataset for dataset in self.datasets}[name]

    def settings(self, kind: type[T]) -> T:
        return cast(T, self.study_settings.get(kind) or kind())

    def with_settings(self, settings: object) -> "Project":
        return replace(self, study_settings=self.study_settings | {type(settings): settings})

    def with_usual_methods(self, methods: MethodSet) -> "Project":
        """Returns the project with these, unless the user has chosen a set."""
        if self.intervals.are_methods_chosen or self.intervals.methods == methods:
            return self
        return replace(self, intervals=replace(self.intervals, methods=methods))

    def measured(self, view: View) -> Measured:
        """Returns the view under the rule that the model has for the classes in view."""
        return Measured.under(view, self.rule_of(view))

    def rule_of(self, view: View) -> Rule:
        """Returns the rule of all the groups, even where the view is of one."""
        rankings = self._scored_classes(view)
        for rule in self.rules.get(view.model, ()):
            if rule.ranking and rule.ranking.labels in rankings:
                return rule
            if isinstance(rule, Confident) and self.data_classes.positive is None:
                return rule
        return AsGiven(Ranking(rankings[0]) if rankings else None)

    def as_in_force(self, dataset: str) -> "Project":
        return replace(self, rules=self.rules | self.in_force.get(dataset, {}))

    def as_measured(self) -> "Project":
        """Returns the project without the what-if: classes that it added go, and classes that it
        removed come back.
        """
        typed, before = self.shown, self.data_classes
        if not isinstance(typed, Typed) or not typed.is_what_if:
            return self
        if typed.based_on is None:
            assert typed.moved_from is not None
            return replace(
                self, shown=Typed(typed.classes, typed.moved_from, undecided=typed.undecided)
            )
        placed = typed.classes.members
        items = [each for each in typed.classes.items if each.members]
        items += [each for each in before.items if placed.isdisjoint(each.members)]
        is_sound = len({each.name for each in items}) == len(items) >= 2
        classes = Classes.studying(items, typed.classes.studied, before.studied)
        return replace(self, shown=typed.based_on, data_classes=classes if is_sound else before)

    def _scored_classes(self, view: View) -> list[tuple[str, ...]]:
        """With two classes the score keeps its class, whichever is positive."""
        classes, cases = self.data_classes, self.dataset_named(view.dataset).cases
        scores = cases.model(view.model).scores
        if classes.studied is None or not scores:
            return []
        found = []
        for each in (classes.studied,) if classes.against_rest else classes.items:
            codes = sorted(cases.labels.index(m) for m in each.members if m in cases.labels)
            if codes and all(code in scores for code in codes):
                found.append((codes, tuple(sorted(each.members))))
        return [labels for _, labels in sorted(found)]
