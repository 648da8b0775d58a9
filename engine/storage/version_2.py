"""Opens a project of format 2 or earlier, which dropped some cases with no output and deferred the rest."""

from dataclasses import replace

import numpy as np

from engine.data.dataset import Dataset
from engine.data.notices import NOTICES
from engine.storage.description import Json

_NO_OUTPUT = {NOTICES[name].template for name in ("no_score", "no_prediction")}


def as_version_3(data: Json) -> Json:
    return _with_own_methods(_with_one_field(_with_one_fit(_with_cases_counted(data))))


def _with_own_methods(data: Json) -> Json:
    """Only the conservative methods existed, and the project keeps its figures in every field."""
    rule = data["project"]["intervals"]
    auc = "delong" if rule.get("auc") == "delong" else None
    data["project"]["intervals"] = rule | {"auc": auc, "are_methods_chosen": True}
    return data


def _with_one_field(data: Json) -> Json:
    """A report could be in another field's words than the window. What was sent decides."""
    report = data["project"]["report"]
    report["field_of_work"] = report.pop("vocabulary", None) or report.get("field_of_work")
    return data


def _with_cases_counted(data: Json) -> Json:
    """Those formats kept only the number of the rows that were left out."""
    for record in (each["record"] for each in data["datasets"] if each["record"]):
        for entry in record.get("left_out", ()):
            entry |= {"cases": entry["rows"], "are_kept": entry.pop("are_undecided", False)}
    return data


def _with_one_fit(data: Json) -> Json:
    """A grey zone's fit had a shape of its own, without the settings of the time."""
    project = data["project"]
    for rule in (rule for rules in project["rules"].values() for rule in rules):
        if rule["type"] == "band" and (fit := rule.get("fit")):
            fit |= {key: project[key] for key in ("stakes", "intervals")}
            fit["goal"] = fit.pop("floors")
    return data


def with_blanks_unanswered(dataset: Dataset) -> Dataset:
    """A blank was undecided unless the user said otherwise, and now it is only if they said so."""
    record, cases = dataset.record, dataset.cases
    if record is None or record.choices.get("blank"):
        return dataset
    dropped = sum(entry.rows for entry in record.dropped if entry.reason.template in _NO_OUTPUT)
    record = replace(record, unanswered_without_class=dropped)
    blanks, model = next((each for each in record.left_out if each.are_kept), None), cases.models[0]
    if blanks is None or model.undecided is None:
        return replace(dataset, record=record)
    undecided = None
    if np.count_nonzero(model.undecided) > blanks.rows:
        # Among deferrals in words, the blanks are known by their lines.
        if len(blanks.lines) < blanks.rows:
            return replace(dataset, record=replace(record, unanswered_without_class=blanks.rows))
        rows = np.arange(cases.entries) if cases.rows is None else cases.rows
        undecided = model.undecided & ~np.isin(rows + record.first_line, blanks.lines)
    reason = NOTICES["no_output"].fill(**blanks.reason.values)
    left_out = tuple(replace(e, reason=reason) if e is blanks else e for e in record.left_out)
    models = replace(model, undecided=undecided), *cases.models[1:]
    return replace(
        dataset, cases=replace(cases, models=models), record=replace(record, left_out=left_out)
    )
