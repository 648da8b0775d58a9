"""A project as `project.json`, and back. Whatever is read is checked, as files can be damaged."""

import math
from dataclasses import asdict
from typing import Any, TypeVar, get_args

from engine.data.cases import Cases
from engine.data.matrix import MAX_CLASSES, Array, Matrix, checked_counts
from engine.project.project import (
    ROLE_NAMES,
    Class,
    Fit,
    ImportRecord,
    LeftOut,
    Merge,
    Pin,
    Project,
    ReportOptions,
)
from engine.project.samples import SAMPLES
from engine.stats.forecast import Service
from engine.stats.intervals import IntervalRule
from engine.stats.thresholds import Goal, GoalKind, Stakes
from engine.text import LANGUAGES, Figure, Listing, Message, Text
from engine.text.messages import Scale

T = TypeVar("T")
Json = dict[str, Any]


def describe(project: Project) -> Json:
    threshold, fit = project.threshold, project.fit
    return {
        "classes": [{"name": each.name, "members": each.members} for each in project.classes],
        "positive": project.positive,
        "typed": None if project.typed is None else project.typed.tolist(),
        "threshold": "inf" if threshold == math.inf else threshold,
        "fit": fit
        and {**asdict(fit.goal), "ties": fit.ties, "positive": fit.positive, "group": fit.group},
        "flipped": project.flipped,
        "group": project.group,
        "stakes": asdict(project.stakes),
        "intervals": asdict(project.intervals),
        "service": asdict(project.service),
        "pins": [
            {
                "name": pin.name,
                "labels": pin.matrix.labels,
                "counts": pin.matrix.counts.tolist(),
                "positive": pin.positive,
                "what_if": pin.what_if,
            }
            for pin in project.pins
        ],
        "sample": project.sample,
        "record": project.record and _describe_record(project.record),
        "report": asdict(project.report),
    }


def restore(data: Json, cases: Cases | None) -> Project:
    """Raises KeyError, TypeError or ValueError for anything that is not a sound project."""
    classes = tuple(
        Class(of_type(str, each["name"]), strings(each["members"])) for each in data["classes"]
    )
    size, stakes, service, fit = len(classes), data["stakes"], data["service"], data["fit"]
    members = [member for each in classes for member in each.members]
    require(2 <= size <= MAX_CLASSES and len({each.name for each in classes}) == size)
    require(
        len(set(members)) == len(members) and set(members) <= set(cases.labels if cases else ())
    )
    require(data["typed"] is not None or (cases is not None and len(members) == len(cases.labels)))
    groups = cases.grouping.names if cases and cases.grouping else ()
    return Project(
        classes,
        _positive(data["positive"], size),
        typed=None if data["typed"] is None else _counts(data["typed"], size),
        cases=cases,
        threshold=math.inf if data["threshold"] == "inf" else _optional_number(data["threshold"]),
        fit=fit
        and Fit(
            Goal(
                one_of(get_args(GoalKind), fit["kind"]),
                _number(fit["limit"]),
                of_type(bool, fit["assured"]),
            ),
            of_type(int, fit["ties"]),
            strings(fit["positive"]),
            one_of((None, *groups), fit["group"]),
        ),
        flipped=of_type(bool, data["flipped"]),
        group=one_of((None, *groups), data["group"]),
        stakes=Stakes(*(_number(stakes[name]) for name in ("beta", "cost_fp", "cost_fn"))),
        intervals=IntervalRule(
            one_of(("wilson", "exact"), data["intervals"]["method"]),
            _number(data["intervals"]["level"]),
        ),
        service=Service(_optional_number(service["prevalence"]), of_type(int, service["volume"])),
        pins=tuple(map(_pin, data["pins"])),
        sample=one_of((None, *SAMPLES), data["sample"]),
        record=None if data["record"] is None else _record(data["record"]),
        report=_report(data["report"]),
    )


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the project contradicts itself")


def of_type(kind: type[T], value: Any) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def one_of(allowed: tuple[Any, ...], value: Any) -> Any:
    require(value in allowed)
    return value


def strings(values: Any) -> tuple[str, ...]:
    return tuple(of_type(str, value) for value in of_type(list, values))


def _number(value: Any) -> float:
    require(type(value) in (int, float) and math.isfinite(value))
    return float(value)


def _optional_number(value: Any) -> float | None:
    return None if value is None else _number(value)


def _optional_string(value: Any) -> str | None:
    return None if value is None else of_type(str, value)


def _positive(value: Any, size: int) -> int | None:
    require(value is None or type(value) is int)
    require(value in range(size) or (value is None and size > 2))
    return None if value is None else int(value)


def _counts(rows: Any, size: int) -> Array:
    require(
        len(rows) == size and all(len(row) == size and set(map(type, row)) == {int} for row in rows)
    )
    counts = checked_counts(rows)
    require(counts.min() >= 0)
    return counts


def _pin(data: Json) -> Pin:
    labels = strings(data["labels"])
    require(len(labels) >= 2)
    matrix = Matrix(labels, _counts(data["counts"], len(labels)))
    return Pin(
        of_type(str, data["name"]),
        matrix,
        _positive(data["positive"], len(labels)),
        of_type(bool, data["what_if"]),
    )


def _report(data: Json) -> ReportOptions:
    return ReportOptions(
        title=of_type(str, data["title"]),
        author=of_type(str, data["author"]),
        notes=of_type(str, data["notes"]),
        sections=strings(data["sections"]),
        paper=one_of(("a4", "us-letter"), data["paper"]),
        language=one_of((None, *LANGUAGES), data["language"]),
        clinical=one_of((None, True, False), data["clinical"]),
    )


_RECORD_STRINGS = ("encoding", "sheet", "truth_file_name", "truth_sha256", "stacked_by")


def _describe_record(record: ImportRecord) -> Json:
    return {
        "file_name": record.file_name,
        "sha256": record.sha256,
        "rows_used": record.rows_used,
        "first_line": record.first_line,
        **{name: getattr(record, name) for name in _RECORD_STRINGS},
        "roles": record.roles,
        "left_out": [
            {"reason": _describe_text(e.reason), "rows": e.rows, "lines": e.lines}
            for e in record.left_out
        ],
        "merges": [asdict(merge) for merge in record.merges],
        "notices": list(map(_describe_text, record.notices)),
        "choices": record.choices,
    }


def _record(data: Json) -> ImportRecord:
    optional: Json = {name: _optional_string(data[name]) for name in _RECORD_STRINGS}
    return ImportRecord(
        file_name=of_type(str, data["file_name"]),
        sha256=of_type(str, data["sha256"]),
        rows_used=of_type(int, data["rows_used"]),
        first_line=of_type(int, data["first_line"]),
        roles={
            one_of(tuple(ROLE_NAMES), role): strings(names) for role, names in data["roles"].items()
        },
        left_out=tuple(
            LeftOut(
                of_type(Message, _text(e["reason"])),
                of_type(int, e["rows"]),
                tuple(of_type(int, n) for n in e["lines"]),
            )
            for e in data["left_out"]
        ),
        merges=tuple(
            Merge(of_type(str, m["label"]), strings(m["spellings"])) for m in data["merges"]
        ),
        notices=tuple(of_type(Message, _text(notice)) for notice in data["notices"]),
        choices=of_type(dict, data["choices"]),
        **optional,
    )


def _describe_text(text: Text) -> Any:
    """Notices keep their template, so that they can be shown in either language later."""
    match text:
        case Message():
            return {
                "template": text.template,
                "values": {k: _describe_text(v) for k, v in text.values.items()},
            }
        case Listing():
            return {"items": list(map(_describe_text, text.items)), "separator": text.separator}
        case Figure():
            return asdict(text)
    return text


def _text(data: Any) -> Text:
    if isinstance(data, str | int):
        return data
    if "template" in data:
        return Message(
            of_type(str, data["template"]), {k: _text(v) for k, v in data["values"].items()}
        )
    if "items" in data:
        return Listing(tuple(map(_text, data["items"])), _optional_string(data["separator"]))
    return Figure(
        _optional_number(data["value"]),
        one_of(get_args(Scale), data["scale"]),
        bool(data["signed"]),
    )
