"""Opens a project of format 1: one data set, one threshold, and one column of groups."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from engine.data.dataset import Dataset
from engine.data.slices import Field, OneOf
from engine.data.table import table_of_arrays
from engine.data.workspace import Workspace, path_literal
from engine.project.classes import rest_label
from engine.project.edits.thresholds import with_first_rule
from engine.project.project import Project
from engine.project.rule import AsGiven, Cut, Fit, Ranking, Rule
from engine.project.subject import View
from engine.stats.thresholds.search import Goal
from engine.storage.description import Json, require
from engine.system.progress import Progress

MEMBERS = "cases.parquet", "rows.parquet"

_ALL_SECTIONS = [
    "summary",
    "metrics",
    "classes",
    "plots",
    "pins",
    "groups",
    "rivals",
    "formulas",
    "methods",
]


def as_version_2(old: Json) -> Json:
    """Converts all but the rules, which need the cases."""
    cases, record = old["cases"], old["record"]
    classes = {"items": old["classes"], "positive": old["positive"]}
    column = cases["grouping"]["column"] if cases and cases["grouping"] else None
    view, datasets = None, []
    if cases:
        name = Path(record["file_name"]).stem if record else old["sample"] or ""
        view = {"type": "view", "dataset": name, "model": cases["models"][0]["name"]}
        if old["group"] is not None:
            require(old["group"] in cases["grouping"]["names"])
            view["slice"] = [
                {"type": "one_of", "field": {"column": column}, "values": [old["group"]]}
            ]
        datasets = [cases | {"name": name, "record": record and _record(old), "table": old["rows"]}]
    is_typed = old["typed"] is not None
    vocabulary = {None: None, False: "ml", True: "diagnostic"}[old["report"]["clinical"]]
    report = old["report"] | {"vocabulary": vocabulary}
    project = {
        "shown": _typed(classes, old["typed"]) | {"based_on": view} if is_typed else view,
        "data_classes": _measured_classes(old) if is_typed else classes,
        "other_views": [],
        "rules": {},
        "pins": [_pin(pin) for pin in old["pins"]],
        "report": report | {"sections": None} if report["sections"] == _ALL_SECTIONS else report,
        **{key: old[key] for key in ("stakes", "intervals", "sample")},
    }
    studies = {"in_use": old["service"], "groups": {"field": column and {"column": column}}}
    return {
        "project": project,
        "studies": studies,
        "datasets": datasets,
        "keeps_all_columns": bool(old["rows"]) or None,
    }


def with_groups(
    dataset: Dataset, old: Json, cases: Path, workspace: Workspace, progress: Progress
) -> Dataset:
    """Format 1 kept the groups as codes among the cases. They become a column of the table."""
    grouping = old["cases"]["grouping"]
    if dataset.table or not grouping:
        return dataset
    source = f"read_parquet({path_literal(cases)})"
    [codes] = workspace.fetch(['coalesce("group"::SMALLINT, -1)'], source, progress)
    require(0 <= codes.min() <= codes.max() < len(grouping["names"]))
    if (rows := dataset.cases.rows) is not None:
        by_row = np.full(int(rows.max()) + 1, -1, dtype=np.int16)
        by_row[rows] = codes
        codes = by_row
    return replace(
        dataset, table=table_of_arrays([(grouping["column"], codes, grouping["names"])], progress)
    )


def with_rules(project: Project, old: Json) -> Project:
    """Format 1 kept one threshold, and worked out each rival's from it."""
    dataset, view = project.dataset, project.view
    if dataset is None or view is None:
        return project
    if ranking := project.as_measured().measured(view).rule.ranking:
        ranking = Ranking(ranking.labels, msgspec.convert(old["flipped"], bool))
        rule: Rule = AsGiven(ranking, is_chosen=ranking.is_flipped)
        if old["threshold"] is not None:
            rule = Cut(
                ranking, float(old["threshold"]), old["fit"] and _fit(project, old), is_chosen=True
            )
        project = replace(project, rules={view.model: (rule,)})
    measured = project.as_measured()
    for name in dataset.cases.model_names:
        measured = with_first_rule(measured, View(dataset.name, name))
    return replace(project, rules=measured.rules)


def _fit(project: Project, old: Json) -> Fit[Goal]:
    fit, grouping, dataset = old["fit"], old["cases"]["grouping"], project.datasets[0]
    conditions: tuple[OneOf, ...] = ()
    if fit["group"] is not None:
        # The groups may have been changed since, and then their column's name is lost.
        column = grouping["column"] if grouping and fit["group"] in grouping["names"] else ""
        conditions = (OneOf(Field(column), (str(fit["group"]),)),)
    positive = tuple(sorted(map(str, fit["positive"])))
    goal = msgspec.convert(fit, Goal)
    return Fit(
        goal,
        project.error_costs,
        project.intervals,
        positive,
        dataset.name,
        dataset.version,
        conditions,
        int(fit["ties"]),
    )


def _typed(classes: Json, counts: Any) -> Json:
    return {"type": "typed", "classes": classes, "counts": counts}


def _pin(pin: Json) -> Json:
    classes = {"items": [{"name": name} for name in pin["labels"]], "positive": pin["positive"]}
    return {
        "name": pin["name"],
        "subject": _typed(classes, pin["counts"]),
        "is_what_if": pin["what_if"],
    }


def _measured_classes(old: Json) -> Json:
    """Under a what-if, format 1 kept only the what-if's classes."""
    if not old["cases"]:
        return {}
    labels, model = old["cases"]["labels"], old["cases"]["models"][0]
    items = [each for each in old["classes"] if each["members"]]
    placed = {member for each in items for member in each["members"]}
    plain = [{"name": label, "members": [label]} for label in labels]
    items += [each for each in plain if each["name"] not in placed]
    if len(items) < 2 or len({each["name"] for each in items}) < len(items):
        items = plain
    has_predictions = old["record"] and "predicted" in old["record"]["roles"]
    if len(model["scores"]) == 1 and not has_predictions and len(items) > 2:
        own = plain.pop(model["scores"][0])
        items = [
            own,
            {"name": rest_label(own["name"]), "members": [each["name"] for each in plain]},
        ]
    return {"items": items, "positive": 0 if len(items) == 2 else None}


def _record(old: Json) -> Json:
    record: Json = old["record"]
    later = ("group", "rivals")
    roles = {role: names for role, names in record["roles"].items() if role not in later}
    in_use = {name for names in record["roles"].values() for name in names}
    return record | {
        "roles": roles,
        "choices": {name: value for name, value in record["choices"].items() if name not in later},
        "settled": {role: names[0] for role, names in roles.items() if len(names) == 1},
        "notices": list(map(_text, record["notices"])),
        "left_out": [entry | {"reason": _text(entry["reason"])} for entry in record["left_out"]],
        "columns": len(old["rows"]["names"] if old["rows"] else in_use),
    }


def _text(text: Any) -> Any:
    if not isinstance(text, dict):
        return text
    if "template" in text:
        return text | {
            "type": "message",
            "values": {k: _text(v) for k, v in text["values"].items()},
        }
    if "items" in text:
        return text | {"type": "listing", "items": list(map(_text, text["items"]))}
    return text | {"type": "figure"}
