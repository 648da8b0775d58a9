"""Each model keeps one colour, whichever is in view."""

from engine.present.palette import Palette
from engine.project.evaluation import Evaluation
from engine.text.wording import printable


def model_place(evaluation: Evaluation, title: str) -> int:
    """Returns its place among the models of the data set in view."""
    dataset = evaluation.dataset
    titles = map(dataset.title_of, dataset.cases.model_names) if dataset else ()
    return next((n for n, each in enumerate(titles) if printable(each) == printable(title)), 0)


def model_colour(palette: Palette, evaluation: Evaluation, title: str | None = None) -> str:
    """Returns the colour of the evaluation's own model, unless another is named."""
    place = model_place(evaluation, evaluation.model_title if title is None else title)
    colours = palette.main, *palette.others, palette.ink, palette.muted
    return colours[place % len(colours)]
