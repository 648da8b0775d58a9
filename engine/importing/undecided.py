"""Which predictions are no class, but a case left undecided."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.spelling import is_missing, loose_key, tidy
from engine.importing.choices import Choices
from engine.importing.labels import find_label
from engine.importing.words.names import is_undecided
from engine.text import Message
from engine.text.messages import quoted

if TYPE_CHECKING:
    from engine.data.table import DataTable
    from engine.system.progress import Progress

_MOST_WORDS = 200


def undecided_among(predicted: Iterable[str], classes: Iterable[str], choices: Choices) -> set[str]:
    """Returns the spellings that the user named, missing ones, and usual words that are not among
    `classes`.
    """
    relabel = choices.relabel | choices.relabel_predicted
    named = set(map(loose_key, choices.undecided))
    kept = set(map(loose_key, choices.keep_words)) - {""}
    actual = {
        loose_key(_mapped(each, choices.relabel | choices.relabel_actual)) for each in classes
    }

    def is_no_class(spelling: str) -> bool:
        label = _mapped(spelling, relabel)
        key = loose_key(label)
        if key in named:
            return True
        return key not in kept and key not in actual and (is_missing(label) or is_undecided(label))

    return set(filter(is_no_class, predicted))


def deferrals_among(spellings: set[str], choices: Choices) -> set[str]:
    """Of the spellings that are no class, a blank is no answer unless the user says otherwise."""
    named = set(map(loose_key, choices.undecided))
    return {
        each
        for each in spellings
        if choices.blank == "undecided" or not is_missing(each) or loose_key(each) in named
    }


def undecided_scores(
    table: "DataTable", column: int, choices: Choices, progress: "Progress"
) -> tuple[set[str], Array | None]:
    """Returns the words of a score column that say so, and their rows. A blank is a missing score."""
    from engine.data.number_cells import score_sql  # The options are read without DuckDB.
    from engine.data.workspace import literal

    cell = f"coalesce(c{column}, '')"
    with table.workspace.cursor(progress) as cursor:
        found = cursor.execute(
            f"SELECT {cell} FROM {table.source} WHERE isnan({score_sql(table, column)})"
            f" GROUP BY ALL ORDER BY count(*) DESC LIMIT {_MOST_WORDS}"
        ).fetchall()
    words = undecided_among((word for (word,) in found if not is_missing(word)), (), choices)
    if not words:
        return words, None
    return words, table.fetch([f"{cell} IN ({', '.join(map(literal, words))})"], progress)[0]


def undecided_words(spellings: Iterable[str]) -> tuple[str, ...]:
    """Returns the words to show to the user: each once, and none that only stands for a blank."""
    words = {loose_key(each): tidy(each) for each in sorted(spellings) if not is_missing(each)}
    return tuple(words.values())


def undecided_notices(words: tuple[str, ...], choices: Choices) -> list[Message]:
    notices = [NOTICES["undecided"].fill(labels=quoted(words))] if words else []
    if absent := absent_words(words, choices):
        notices.append(NOTICES["nothing_undecided"].fill(labels=quoted(absent)))
    return notices


def absent_words(words: tuple[str, ...], choices: Choices) -> list[str]:
    """Returns those that the user named as undecided, and that no prediction has."""
    read = [_mapped(word, choices.relabel | choices.relabel_predicted) for word in words]
    return [w for w in choices.undecided if not is_missing(w) and find_label(w, read) is None]


def _mapped(spelling: str, relabel: dict[str, str]) -> str:
    place = find_label(spelling, old := list(relabel))
    return spelling if place is None else relabel[old[place]]
