"""How many dots stand for each of the four cells, and what is written beside them."""

from typing import TypeVar

import numpy as np

from engine.data.matrix import Counts
from engine.data.zones import Zones
from engine.present.raters import COMPARATOR, raters
from engine.project.evaluation import Evaluation
from engine.text import Message, msg
from engine.text.messages import shorten

ONE_FOR_ONE = 200

Cells = TypeVar("Cells", Counts, Zones)


def dots_for(counts: Cells) -> Cells:
    """Returns the cases themselves where they are few, else 100 dots, or 1,000 if a cell would vanish."""
    total = sum(counts)
    is_seen = not isinstance(total, float)
    if not total or (is_seen and total <= ONE_FOR_ONE):
        return counts
    smallest_class = min(counts.tp + counts.fn, counts.fp + counts.tn)
    if 10 * smallest_class >= total and 100 * min(filter(None, counts)) >= total:
        return shared_out(counts, 100)
    return counts if is_seen and total <= 1000 else shared_out(counts, 1000)


def shared_out(counts: Cells, dots: int, least: int = 1) -> Cells:
    """Shares them out by largest remainders, except that a cell with any case has at least `least`."""
    exact = np.array(counts, dtype=np.float64) * dots / float(sum(counts))
    whole = np.where(exact > 0, np.maximum(np.floor(exact + 1e-9), least), 0).astype(int)
    spare = dots - int(whole.sum())
    if spare < 0:
        whole[whole.argmax()] += spare
    else:
        whole[np.argsort(whole - exact, kind="stable")[:spare]] += 1
    return type(counts)(*whole.tolist())


def captions_of(evaluation: Evaluation) -> tuple[Message, Message]:
    """Returns captions for the two classes in view, with any of their cases that are undecided."""
    assert evaluation.counts
    labels, zones = (evaluation.positive_label, evaluation.negative_label), evaluation.zones
    first, second = (
        each.fill(**raters(evaluation)) for each in captions(evaluation.counts, *labels)
    )
    if evaluation.is_estimated:
        estimated = msg("{caption} (estimated)")
        return estimated.fill(caption=first), estimated.fill(caption=second)
    if not evaluation.has_undecided:
        return first, second
    more = msg("{caption}, {n} {undecided}", undecided=msg("undecided"))
    return (
        more.fill(caption=first.fill(m=zones.positives), n=zones.undecided_positives),
        more.fill(caption=second.fill(n=zones.negatives), n=zones.undecided_negatives),
    )


def captions(counts: Counts, positive: str, negative: str) -> tuple[Message, Message]:
    """Returns captions for the two classes. Expected counts need not be whole."""
    tp, fn, fp, tn, m, n = (*counts, counts.tp + counts.fn, counts.fp + counts.tn)
    places = {"m": m, "n": n, "tp": tp, "fn": fn, "fp": fp, "tn": tn, "rater_1": COMPARATOR}
    return (
        msg("{m} “{name}”: {tp} caught, {fn} missed", name=shorten(positive, 16), **places),
        msg(
            "{n} “{name}”: {fp} false {fp:alarm|alarms}, {tn} let through",
            name=shorten(negative, 16),
            **places,
        ),
    )


def dot_key(counts: Zones, dots: Zones, positive: str) -> Message:
    key = msg("A filled dot was called “{positive}”.", positive=shorten(positive, 16))
    if counts.undecided:
        key = msg("{first} {second}", first=key, second=msg("A grey one is undecided."))
    if dots == counts:
        return key
    return msg(
        "{first} {second}", first=key, second=msg("The cases are scaled to {n} dots.", n=sum(dots))
    )
