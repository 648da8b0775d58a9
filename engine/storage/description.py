"""A project as `project.json`, and back. Whatever is read is checked, as files can be damaged."""

import json
from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec
import numpy as np
from msgspec import Struct

from engine import __version__
from engine.data.cases import MAX_WEIGHT
from engine.data.dataset import Dataset
from engine.data.matrix import MAX_CLASSES, checked_counts
from engine.data.notices import NOTICES
from engine.data.record import ROLE_NAMES, ImportRecord
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.project.project import Project, ReportOptions
from engine.project.rule import Rule
from engine.project.subject import Pin, Typed, View
from engine.samples.catalogue import SAMPLES
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.costs import ErrorCosts
from engine.studies.catalogue import STUDIES
from engine.text import LANGUAGES
from engine.text.strict_json import finite

FORMAT_VERSION = 3

Json: TypeAlias = dict[str, Any]

_NOTICE_IDS = {notice.template: name for name, notice in NOTICES.items()}
_SETTINGS = {study.id: study.Settings for study in STUDIES if study.Settings}


class SavedModel(Struct):
    name: str
    scores: tuple[int, ...]  # The codes of the labels that it has scores for.
    is_measurement: bool = False
    is_percent: bool = False


class SavedTable(Struct):
    names: tuple[str, ...]
    first_line: int
    has_header: bool
    decimal_comma_likely: bool = False


class SavedDataset(Struct):
    name: str
    labels: tuple[str, ...]
    models: tuple[SavedModel, ...]
    record: ImportRecord | None
    table: SavedTable | None
    common_weight: float = 1.0
    called: tuple[float, ...] | None = None  # The total of each stratum of a checked sample.


class Decisions(Struct, rename={"error_costs": "stakes"}):
    """Holds the fields of a project that are saved as they are."""

    shown: View | Typed
    data_classes: Classes
    other_views: tuple[View, ...]
    rules: dict[str, tuple[Rule, ...]]
    pins: tuple[Pin, ...]
    error_costs: ErrorCosts
    intervals: IntervalRule
    sample: str | None
    report: ReportOptions
    axis_names: tuple[str, str] = ("", "")
    name: str = ""
    unit: tuple[str, str] | None = None
    in_force: dict[str, dict[str, tuple[Rule, ...]]] = msgspec.field(default_factory=dict)


class Description(Struct):
    project: Decisions
    studies: dict[str, Json]
    datasets: tuple[SavedDataset, ...]
    keeps_all_columns: bool | None  # None until the user has been asked.


def describe(project: Project, datasets: tuple[SavedDataset, ...], keeps_all: bool | None) -> bytes:
    decisions = Decisions(**{name: getattr(project, name) for name in Decisions.__struct_fields__})
    studies = {
        name: msgspec.to_builtins(project.settings(kind)) for name, kind in _SETTINGS.items()
    }
    data = msgspec.to_builtins(
        Description(decisions, studies, datasets, keeps_all), enc_hook=_plain
    )
    data["datasets"] = _each_message(data["datasets"], _by_id)
    head = {"format": "fourfold", "version": FORMAT_VERSION, "written_by": __version__}
    return json.dumps(head | finite(data), ensure_ascii=False, allow_nan=False).encode(
        errors="replace"
    )


def parse(data: Json) -> Description:
    data = data | {"datasets": _each_message(data["datasets"], _in_words)}
    # Not strict, so that "inf" is a number.
    return msgspec.convert(data, Description, strict=False, dec_hook=_counts)


def restore(
    description: Description,
    datasets: tuple[Dataset, ...],
    migrate: Callable[[Project], Project] | None = None,
) -> Project:
    """Raises one of the errors of a damaged file for anything that is not a sound project."""
    settings: dict[type, Any] = {
        kind: msgspec.convert(description.studies[name], kind)
        for name, kind in _SETTINGS.items()
        if name in description.studies
    }
    project = Project(
        **msgspec.structs.asdict(description.project), datasets=datasets, study_settings=settings
    )
    _check(project)
    project = migrate(project) if migrate else project
    Evaluation(project).prepared()
    return project


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the project contradicts itself")


def _check(project: Project) -> None:
    for typed in (project.shown, *(pin.subject for pin in project.pins)):
        if isinstance(typed, Typed):
            _check_classes(typed.classes)
            require(typed.counts.shape == (len(typed.classes.items),) * 2)
            require(typed.moved_from is None or typed.moved_from.shape == typed.counts.shape)
            size = len(typed.counts)
            require(typed.called is None or len(typed.called) == size)
            require(all(0 <= total <= MAX_WEIGHT for total in filter(None, typed.called or ())))
            for table in (typed.weighed.sums, typed.weighed.squares) if typed.weighed else ():
                require(
                    np.shape(table) == (size, size + 2)
                    and 0 <= np.min(table) <= np.max(table) < np.inf
                )
            for uncalled in (
                each for each in (typed.undecided, typed.unanswered) if each is not None
            ):
                require(checked_counts(np.column_stack([typed.counts, uncalled])).min() >= 0)
    views = [*project.other_views, *filter(None, [project.view])]
    require(sorted(view.dataset for view in views) == sorted({d.name for d in project.datasets}))
    for view in views:
        dataset = project.dataset_named(view.dataset)
        _check_classes(project.data_classes)
        require(project.data_classes.members >= set(dataset.cases.labels))
        require(view.model in dataset.cases.model_names)
        require(dataset.record is None or ROLE_NAMES.keys() >= dataset.record.roles.keys())
    require(project.sample in (None, *SAMPLES) and project.report.language in (None, *LANGUAGES))


def _check_classes(classes: Classes) -> None:
    size = len(classes.items)
    require(2 <= size == len(set(classes.names)) <= MAX_CLASSES)
    require(sum(len(each.members) for each in classes.items) == len(classes.members))
    require(classes.positive in range(size) or (classes.positive is None and size > 2))


def _plain(value: np.ndarray[Any, Any] | np.generic) -> Any:
    return value.tolist()


def _counts(_: type, rows: Any) -> Any:
    require(all(set(map(type, row)) == {int} for row in rows))
    counts = checked_counts(rows)
    require(counts.min() >= 0)
    return counts


def _each_message(value: Any, change: Callable[[Json], None]) -> Any:
    if isinstance(value, list | tuple):
        return [_each_message(each, change) for each in value]
    if not isinstance(value, dict):
        return value
    inner = {key: _each_message(each, change) for key, each in value.items()}
    if inner.get("type") == "message" and isinstance(inner.get("values"), dict):
        change(inner)
    return inner


def _by_id(message: Json) -> None:
    """Saves a message by its id, so that a later version may reword it."""
    if message["template"] in _NOTICE_IDS:
        message["id"] = _NOTICE_IDS[message.pop("template")]


def _in_words(message: Json) -> None:
    if name := message.pop("id", None):
        message["template"] = NOTICES[name].template if name in NOTICES else name
