"""The thresholds that were in force for each data set. A later change does not rewrite them."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from engine.project.project import Project
from engine.project.rule import ByGroup, Rule


def with_rules_recorded(project: Project, datasets: Iterable[str]) -> Project:
    """Records today's rules for these data sets. A first threshold was nobody's decision."""
    chosen = {model: own for model, own in project.rules.items() if any(r.is_chosen for r in own)}
    recorded = dict.fromkeys(datasets, chosen) if chosen else {}
    return replace(project, in_force=project.in_force | recorded)


def with_months_closed(project: Project) -> Project:
    """Records them for each data set that has none on record."""
    names = [each.name for each in project.datasets if not each.is_pooled]
    return with_rules_recorded(project, (name for name in names if name not in project.in_force))


def record_rules(project: Project) -> Project:
    """Says that today's rules were in force for the data set in view."""
    return with_rules_recorded(project, [project.view.dataset] if project.view else [])


def with_new_groups(project: Project, model: str, today: ByGroup) -> Project:
    """A new group's first threshold fills the gap that it left in the record, and changes nothing else."""

    def filled(rule: Rule) -> Rule:
        if not (isinstance(rule, ByGroup) and rule.column == today.column):
            return rule
        new = tuple((name, own) for name, own in today.rules if rule.rule_of(name) is None)
        return structs.replace(rule, rules=rule.rules + new)

    in_force = {
        dataset: {
            name: tuple(map(filled, own)) if name == model else own for name, own in rules.items()
        }
        for dataset, rules in project.in_force.items()
    }
    return replace(project, in_force=in_force)
