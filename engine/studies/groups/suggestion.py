"""The column by which the window first shows groups, until the user chooses one."""

from engine.data.dataset import Dataset
from engine.data.offered_fields import Offer, columns_in_use, offers
from engine.data.record import FILE_COLUMNS
from engine.data.slices import Field
from engine.importing.words.names import is_verdict, names_a_kind, names_someone

_MOST_LEVELS = 12


def suggested_field(dataset: Dataset) -> Field | None:
    """Prefers a line, a site or the like, then any column of a few values, and then the month."""
    if (table := dataset.table) is None:
        return None
    in_use = columns_in_use(dataset)

    def has_few_levels(offer: Offer) -> bool:
        place = table.names.index(offer.column)
        return 1 < len({row[place] for row in table.sample}) <= _MOST_LEVELS

    free = [
        offer
        for offer in offers(dataset)
        if not (
            offer.column in in_use
            or (names_someone(offer.column) and offer.column not in FILE_COLUMNS)
            or is_verdict(offer.column)
        )
    ]
    few = (
        Field(offer.column)
        for offer in free
        if offer.repeats and not offer.parts and has_few_levels(offer)
    )
    months = (Field(offer.column, "month") for offer in free if "month" in offer.parts)
    return next(
        iter([*sorted(few, key=lambda field: not names_a_kind(field.column)), *months]), None
    )
