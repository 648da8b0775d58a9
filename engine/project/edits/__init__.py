"""The one door for changes: each takes a project and returns a new one."""

from engine.project.edits.classes import (
    add_class,
    merge_classes,
    move_class,
    order_by_confusion,
    remove_classes,
    rename_class,
    reorder_classes,
    set_positive,
    swap_positive,
)
from engine.project.edits.counts import (
    back_to_measured,
    pin_matrix,
    set_count,
    set_counts,
    transpose,
    unpin,
)
from engine.project.edits.datasets import (
    add_dataset,
    add_model,
    project_of,
    remove_dataset,
    remove_model,
    replace_dataset,
    with_table,
)
from engine.project.edits.names import unused_name
from engine.project.edits.thresholds import NEEDS_SCORES, find_best, flip_scores, set_threshold
from engine.project.edits.views import narrow_to_group, set_filter, show_dataset, show_model

__all__ = [
    "NEEDS_SCORES",
    "add_class",
    "add_dataset",
    "add_model",
    "back_to_measured",
    "find_best",
    "flip_scores",
    "merge_classes",
    "move_class",
    "narrow_to_group",
    "order_by_confusion",
    "pin_matrix",
    "project_of",
    "remove_classes",
    "remove_dataset",
    "remove_model",
    "rename_class",
    "reorder_classes",
    "replace_dataset",
    "set_count",
    "set_counts",
    "set_filter",
    "set_positive",
    "set_threshold",
    "show_dataset",
    "show_model",
    "swap_positive",
    "transpose",
    "unpin",
    "unused_name",
    "with_table",
]
