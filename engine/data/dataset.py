"""A named set of cases, with its models and the table that it came from."""

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from engine.data.cases import NO_CALL, Cases
from engine.data.matrix import Array
from engine.data.record import ImportRecord, JoinedModel
from engine.data.slices import AnsweredBy, Between, Condition, Field, Not, OneOf, Slice, field_of
from engine.data.spelling import squeezed
from engine.system.lazy import lazy
from engine.system.progress import Progress, running
from engine.text import msg
from engine.text.errors import InputError

if TYPE_CHECKING:  # Four counts never pay for DuckDB.
    from engine.data.fields import FieldReader
    from engine.data.table import DataTable


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    cases: Cases
    record: ImportRecord | None = None  # None for a built-in sample.
    table: "DataTable | None" = None  # From a project, it may hold only some of the columns.

    @lazy
    def version(self) -> str:
        """It differs whenever a reading gives other cases."""
        record = self.record
        if record is None:
            return self.name
        facts = record.sha256, record.truth_sha256, record.sheet, record.rows_used
        text = "\n".join(map(str, (*facts, *record.roles.get("actual", ()))))
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]

    @property
    def has_rows(self) -> bool:
        """Whether it has a row for each case, which a finished matrix has not."""
        return self.record is None or bool(self.record.roles)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.table.names if self.table else ()

    @property
    def lacks_columns(self) -> bool:
        """Whether the file has columns that the project did not keep."""
        return self.record is not None and self.has_rows and len(self.columns) < self.record.columns

    @property
    def has_label_sets(self) -> bool:
        return self.record is not None and bool(self.record.choices.get("multi_label"))

    @property
    def raters(self) -> tuple[str, ...]:
        return tuple(filter(None, self.record.choices.get("raters", ()))) if self.record else ()

    @property
    def is_pooled(self) -> bool:
        return self.record is not None and self.record.is_pooled

    @property
    def omits_blanks(self) -> bool:
        """Whether the user chose to leave out the cases that have no output."""
        return self.record is not None and self.record.choices.get("blank") == "omit"

    @property
    def cluster_column(self) -> str:
        return self.record.roles.get("cluster", ("",))[0] if self.record else ""

    @property
    def joined(self) -> tuple[JoinedModel, ...]:
        return self.record.joined if self.record else ()

    @property
    def missing_models(self) -> list[str]:
        """Returns the rivals of earlier data that this lacks, unless they have since been added."""
        names = self.record.missing_models if self.record else ()
        present = set(map(squeezed, self.cases.model_names))
        return [name for name in names if squeezed(name) not in present]

    def source_of(self, model: str) -> JoinedModel | None:
        """Returns the file of a model that came from one of its own."""
        return next((each for each in self.joined if each.name == model), None)

    def id_columns_of(self, model: JoinedModel) -> list[str]:
        return [model.on] if model.on in self.columns else model.on.split(",")

    def title_of(self, model: str) -> str:
        """Among models that are named after their files, the data's own is too."""
        names = self.cases.model_names
        is_own = self.joined and model == names[0] and self.name not in names
        return self.name if is_own else model

    def reader(self, field: Field, progress: Progress | None = None) -> "FieldReader":
        from engine.data.fields import FieldReader

        return FieldReader(self.table_with(field.column), self.cases, field, progress or running())

    def table_with(self, column: str) -> "DataTable":
        if not self.has_rows:
            raise InputError(
                msg(
                    "This file is a finished matrix. Filters, groups and other models need one row for each case."
                )
            )
        if self.table is None or (self.lacks_columns and self.table.find(column) is None):
            raise InputError(
                msg(
                    "This project holds only the columns that were in use, and “{name}” is not among them. Put the data file beside the project to choose others.",
                    name=column,
                )
            )
        return self.table

    def cases_in(self, conditions: Slice, progress: Progress | None = None) -> Cases:
        def narrowed() -> Cases:
            meets = np.logical_and.reduce([self.meeting(each, progress) for each in conditions])
            own = [each for each in conditions if self.listed_for(field_of(each))]
            if not own:
                return self.cases if meets.all() else self.cases.take(np.flatnonzero(meets))
            listed = self.listed_for(field_of(own[0]))
            assert listed
            sampled, stood_for = (
                np.logical_and.reduce([side.meeting(each, progress) for each in own])
                for side in (self, listed)
            )
            cases = self.cases.take(np.flatnonzero(sampled)).standing_for(stood_for)
            return cases.take(np.flatnonzero(meets[sampled]))

        return self.cases.memo.get(("slice", conditions), narrowed) if conditions else self.cases

    def listed_for(self, field: Field | None) -> "Dataset | None":
        """Returns the checked and the unchecked cases together, if the field is known of both.

        A line may be checked more than another, so it needs weights of its own. A kind of defect
        is known only once a case is checked, and keeps the weights of the whole.
        """
        listed = self.cases.listed
        if not (field and listed) or self.cases.weights is None:
            return None
        table = self.table_with(field.column)

        def is_known() -> bool:
            from engine.data.text_cells import filled_cells

            is_filled = filled_cells(table, table.column(field.column), running())
            return bool(listed.pick(is_filled).sum() > self.cases.pick(is_filled).sum())

        known = listed.memo.get(("known", table, field.column), is_known)
        return replace(self, cases=listed) if known else None

    def meeting(self, condition: Condition, progress: Progress | None = None) -> Array:
        match condition:
            case OneOf(field, values):
                return self.reader(field, progress).is_one_of(values)
            case Not(inner):
                return ~self.meeting(inner, progress)
            case Between(field):
                return self.reader(field, progress).is_within(condition)
            case AnsweredBy(name, by_score, or_undecided):
                model = self.cases.model(name)
                answered = (
                    ~np.isnan(sum(model.scores.values()))
                    if by_score
                    else model.predicted != NO_CALL
                )
                undecided = model.undecided_in(by_score) if or_undecided else None
                return np.asarray(answered if undecided is None else answered | undecided)
