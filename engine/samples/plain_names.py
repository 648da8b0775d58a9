"""Names that the user did not give stay only as long as they are true of the counts."""

from dataclasses import replace

from engine.project import edits
from engine.project.project import Project
from engine.samples.catalogue import PLAIN_CLASSES, sample_project
from engine.text import LANGUAGES, Wording, msg

CLASS = msg("class")


def with_plain_names(before: Project, after: Project, words: Wording) -> Project:
    """An example's names go when its counts do, and "positive" goes when a third class comes."""
    if before.datasets or len(before.classes.items) != 2:
        return after
    has_grown = len(after.classes.items) > 2
    is_example_gone = bool(before.sample and not (after.sample or after.pins))
    stale: set[str] = set()
    for language in LANGUAGES if has_grown or is_example_gone else ():
        spoken = replace(words, language=language)
        stale.update(map(spoken, PLAIN_CLASSES if has_grown else ()))
        if before.sample and is_example_gone:
            example = sample_project(before.sample, spoken)
            stale.update((*example.classes.names, example.name))
    for place, name in enumerate(after.classes.names[:2] if stale else ()):
        plain = words(PLAIN_CLASSES[place != after.classes.positive])
        plain = f"{words(CLASS)} {place + 1}" if has_grown else plain
        if name in stale and plain not in after.classes.names:
            after = edits.rename_class(after, place, plain)
    return replace(after, name="") if after.name in stale else after
