"""Which items of the STARD 2015 checklist a paper supplies, and which are left to its author."""

from collections.abc import Iterator, Mapping

from engine.export.documents.paper.references import Bibliography
from engine.present.blocks import Block, Cell, Column, Paragraph, Table
from engine.text import Listing, Text, Wording, msg

# The numbers are the checklist's; the names are short ones of our own.
_ITEMS = {
    "1": msg("title"),
    "2": msg("abstract"),
    "3": msg("background"),
    "4": msg("objectives"),
    "5": msg("prospective or retrospective design"),
    "6": msg("eligibility"),
    "7": msg("how participants were identified"),
    "8": msg("setting and dates"),
    "9": msg("sampling"),
    "10a": msg("the index test in detail"),
    "10b": msg("the reference standard in detail"),
    "11": msg("why that reference standard"),
    "12a": msg("cut-offs of the index test"),
    "12b": msg("cut-offs of the reference standard"),
    "13a": msg("blinding of the index test"),
    "13b": msg("blinding of the reference standard"),
    "14": msg("statistical methods"),
    "15": msg("handling of indeterminate results"),
    "16": msg("handling of missing data"),
    "17": msg("analyses of variability"),
    "18": msg("intended sample size"),
    "19": msg("flow of participants"),
    "20": msg("baseline characteristics"),
    "21a": msg("severity of disease"),
    "21b": msg("alternative diagnoses"),
    "22": msg("time between the tests"),
    "23": msg("cross tabulation"),
    "24": msg("estimates with intervals"),
    "25": msg("adverse events"),
    "26": msg("limitations"),
    "27": msg("implications"),
    "28": msg("registration"),
    "29": msg("protocol"),
    "30": msg("funding"),
}
_STILL_TO_ADD = {
    "12a": msg("Its rationale, and whether it was specified in advance"),
    "15": msg("Any that were left out as unusable, and any of the reference standard"),
    "16": msg("Any that were missing before the file was made"),
    "17": msg("Whether they were specified in advance"),
    "19": msg("Those who were eligible but are not in the data"),
}


def checklist(
    places: Mapping[str, Text], words: Wording, sources: Bibliography, is_risk_model: bool
) -> Iterator[Block]:
    """`places` says where each supplied item is."""
    said = [msg("This report supplies these items of STARD 2015.")]
    if is_risk_model:
        said.append(msg("For a prediction model, a journal may ask for the TRIPOD checklist too."))
    yield Paragraph(sources.cited(said))
    titles = msg("Item"), msg("Where"), msg("For the author to add")
    yield Table(
        tuple(Column(words(title), "text") for title in titles),
        tuple(
            (
                Cell(f"{number} {words(name)}"),
                Cell(words(places[number])),
                Cell(words(_STILL_TO_ADD.get(number, ""))),
            )
            for number, name in _ITEMS.items()
            if number in places
        ),
    )
    left = (Listing((number, name), " ") for number, name in _ITEMS.items() if number not in places)
    yield Paragraph(words(msg("Left to the author: {items}.", items=Listing(tuple(left)))))
