"""The names of the two sides, which in a study of agreement are two raters or methods."""

from engine.present.fields_of_work import FieldOfWork
from engine.project.evaluation import Evaluation
from engine.text import Text, msg
from engine.text.messages import shorten

COMPARATOR = msg("the comparator")

_NAME = 20


def axis_names(evaluation: Evaluation, field: FieldOfWork) -> tuple[str, str]:
    """Returns the names of the actual and the predicted side.

    An empty one takes the field's usual word.
    """
    return evaluation.project.axis_names if field.has_truth else rater_names(evaluation)


def rater_names(evaluation: Evaluation) -> tuple[str, str]:
    own, (first, second) = evaluation.project.axis_names, _columns(evaluation)
    return own[0] or first, own[1] or second


def raters(evaluation: Evaluation) -> dict[str, Text]:
    """Returns the raters' names for the places of a sentence about agreement.

    The short ones are for labels.
    """
    first, second = (shorten(name, _NAME) for name in rater_names(evaluation))
    return {
        "rater_1": msg("“{word}”", word=first) if first else COMPARATOR,
        "rater_2": msg("“{word}”", word=second) if second else msg("the new method"),
        "short_1": first or msg("comparator"),
        "short_2": second or msg("new method"),
    }


def _columns(evaluation: Evaluation) -> tuple[str, str]:
    """Returns the columns' names, unless they only say "actual" and "predicted", in some tool's words."""
    record = evaluation.record
    if record is None or "actual" not in record.roles:
        return "", ""
    from engine.importing.words.names import EXACT, name_of  # Four counts never pay for these.

    names = record.roles["actual"][0], evaluation.model_title
    if all(name_of(name).rank == EXACT or name.startswith("#") for name in names):
        return "", ""
    return names
