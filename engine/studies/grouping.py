"""The user's choice of the column that makes the groups."""

from dataclasses import dataclass

from engine.data.slices import DateOrder, Field, field_of
from engine.project.project import Project


@dataclass(frozen=True)
class GroupBy:
    field: Field | None = None


def group_by(project: Project, field: Field | None) -> Project:
    """Refuses a field that cannot make groups."""
    if field and project.dataset:
        project.dataset.reader(field).levels()
    return project.with_settings(GroupBy(field))


def date_orders(project: Project) -> dict[str, DateOrder]:
    """How the user has said that each column's dates are written."""
    conditions = project.view.slice if project.view else ()
    fields = project.settings(GroupBy).field, *map(field_of, conditions)
    return {field.column: field.order for field in fields if field and field.order}
