"""The user's choice of the column that makes the groups."""

from dataclasses import dataclass, replace

from msgspec import structs

from engine.data.record import LABEL_COLUMN
from engine.data.slices import AnsweredBy, Condition, DateOrder, Field, Not, field_of
from engine.project import edits
from engine.project.project import Project


@dataclass(frozen=True)
class GroupBy:
    field: Field | None = None
    metric: str | None = None  # The groups are tested on it. None is recall and specificity.


def group_by(project: Project, field: Field | None) -> Project:
    """Refuses a field that cannot make groups."""
    if field and project.dataset:
        project.dataset.reader(field).levels()
    return project.with_settings(replace(project.settings(GroupBy), field=field))


def compare_groups_on(project: Project, metric: str) -> Project:
    return project.with_settings(replace(project.settings(GroupBy), metric=metric))


def date_orders(project: Project) -> dict[str, DateOrder]:
    """Returns how the user has said that each column's dates are written."""
    conditions = project.view.slice if project.view else ()
    fields = project.settings(GroupBy).field, *map(field_of, conditions)
    return {field.column: field.order for field in fields if field and field.order}


def with_date_order(project: Project, column: str, order: DateOrder | None) -> Project:
    """A new answer holds for the filters and the groups that took the old one."""

    def reread(field: Field) -> Field:
        is_dated = field.column == column and field.order and order
        return structs.replace(field, order=order) if is_dated else field

    def with_field(condition: Condition) -> Condition:
        if isinstance(condition, Not):
            return Not(structs.replace(condition.inner, field=reread(condition.inner.field)))
        if isinstance(condition, AnsweredBy):
            return condition
        return structs.replace(condition, field=reread(condition.field))

    if field := project.settings(GroupBy).field:
        project = project.with_settings(replace(project.settings(GroupBy), field=reread(field)))
    before = project.view.slice if project.view else ()
    after = tuple(map(with_field, before))
    return project if after == before else edits.set_filter(project, after)


def as_opened(project: Project) -> Project:
    """Labels are seen side by side, and raters with no truth in the words of agreement."""
    dataset = project.dataset
    if dataset and dataset.has_label_sets:
        return group_by(project, Field(LABEL_COLUMN))
    if dataset and len(dataset.raters) > len(dataset.cases.models):
        return replace(project, report=replace(project.report, field_of_work="agreement"))
    return project
