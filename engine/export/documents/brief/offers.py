"""What a brief may be made of."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.present.blocks import Panel, Tile
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Estimate
from engine.text import Text


class Offer(NamedTuple):
    """Holds a point that the user can tick."""

    id: str
    text: Text
    is_usual: bool = True  # It is ticked until the user decides, if there is room.
    is_from_search: bool = False


@dataclass(frozen=True)
class Answer:
    """Holds what one of the user's questions brings to the draft."""

    headline: Text | None = None
    points: tuple[Offer, ...] = ()
    panels: tuple[Panel, ...] = ()
    tiles: tuple[Tile, ...] = ()
    limits: tuple[Text, ...] = ()
    subject: Evaluation | None = None  # It has the tiles, in place of the model in view.
    estimate: Estimate | None = (
        None  # With one, its tiles are the only ones, and this is the first.
    )
    beside: tuple[Text, Evaluation] | None = None  # Each tile gives its figure too, by this name.
