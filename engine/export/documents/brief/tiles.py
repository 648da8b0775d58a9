"""The three or four large figures, each with the counts that it is made of."""

from engine.present.blocks import Tile
from engine.present.explanation import part_and_whole
from engine.present.tables import short_name
from engine.project.evaluation import Evaluation
from engine.stats.metrics.confusions import top_confusions
from engine.stats.metrics.records import Metric
from engine.stats.metrics.two_class import RECALL
from engine.studies.study import ReportPage
from engine.studies.thresholds.targets import Targets
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.messages import in_percent, shorten

MOST_TILES = 4
_NAME = 14
_OF_CLASS = msg("{part} of {whole} “{name}” {whole:case|cases}")
_OF_CALLS = msg("{part} of {whole} called “{name}”")
OF_ALL = msg("{part} of {whole} {whole:case|cases}")
OF_AGREEMENT = msg("1 is perfect, and 0 is chance")
_WHOLES = {
    **dict.fromkeys(("recall", "fnr"), (_OF_CLASS, True)),
    **dict.fromkeys(("specificity", "fpr"), (_OF_CLASS, False)),
    **dict.fromkeys(("precision", "fdr"), (_OF_CALLS, True)),
    **dict.fromkeys(("npv", "for"), (_OF_CALLS, False)),
}


def tile_of(words: Wording, name: Text, value: Text, counts: Text, remark: Text = "") -> Tile:
    return Tile(words(name), words(value), words(counts), words(remark))


def tile_metrics(page: ReportPage, evaluation: Evaluation) -> list[Metric]:
    """Those with a goal come first."""
    known = {metric.id: metric for metric in evaluation.metrics}
    targeted = [each.target.metric for each in page.results[Targets].outcomes]
    usual = page.field.tiles
    if evaluation.positive is None:
        usual = ("accuracy",) if page.field.has_truth else ("accuracy", "kappa")
    names = [name for name in dict.fromkeys((*targeted, *usual)) if name in known]
    if evaluation.has_undecided:
        # They, and no longer the positive calls, are the ones that get a second look.
        names = [name for name in names if name not in ("undecided_rate", "alert_rate")]
        names.insert(2, "undecided_rate")
    return [known[name] for name in names[:MOST_TILES]]


def tiles_of(
    page: ReportPage, subject: Evaluation, beside: tuple[Text, Evaluation] | None
) -> list[Tile]:
    """Among several models, each says whose it is."""
    tiles = [_tile(page, subject, metric, beside) for metric in tile_metrics(page, subject)]
    tiles += _of_classes(page, subject) if subject.positive is None else []
    if not page.results.evaluation.rivals:
        return tiles
    named = msg("{column} ({part})", part=shorten(subject.model_title, _NAME))
    return [tile._replace(name=page.words(named.fill(column=tile.name))) for tile in tiles]


def _tile(
    page: ReportPage, evaluation: Evaluation, metric: Metric, beside: tuple[Text, Evaluation] | None
) -> Tile:
    """A metric with a goal is shown as the goal counts it, and in the headline's digits."""
    words = page.words
    outcomes = (each for each in page.results[Targets].outcomes if each.target.metric == metric.id)
    outcome, name = next(outcomes, None), short_name(evaluation, metric)
    value: Text = evaluation.estimate(metric).figure
    remarks: list[Text] = []
    if outcome:
        value = in_percent(Message("{x}", {"x": outcome.estimate.figure}), outcome.target.limit)
        remarks.append(msg("Goal: {goal}", goal=outcome.target.bound))
        if outcome.filled:
            evaluation, name = outcome.filled, msg("{metric}, of all cases", metric=name)
    if beside and metric in beside[1].metrics:
        other = shorten(words(beside[0]), _NAME)
        remarks.append(msg("{name}: {area}", name=other, area=beside[1].estimate(metric).figure))
    counts = "" if outcome and outcome.is_in_use else _counts(evaluation, metric)
    is_missed = outcome is not None and outcome.status == "missed"
    return tile_of(words, name, value, counts, Listing(tuple(remarks), " · "))._replace(
        is_missed=is_missed
    )


def _counts(evaluation: Evaluation, metric: Metric) -> Text:
    if (counts := part_and_whole(evaluation, metric)) is None:
        return OF_AGREEMENT if metric.id in ("kappa", "mcc") else ""
    said, is_positive = _WHOLES.get(metric.id, (OF_ALL, True))
    name = evaluation.positive_label if is_positive else evaluation.negative_label
    return said.fill(part=counts[0], whole=counts[1], name=shorten(name, _NAME))


def _of_classes(page: ReportPage, evaluation: Evaluation) -> list[Tile]:
    """Gives the class with the lowest recall, and the commonest mistake."""
    words, tiles = page.words, []
    matrix, recalls = evaluation.matrix, evaluation.class_values(RECALL).tolist()
    found = [(recall, place) for place, recall in enumerate(recalls) if recall < 1]
    if found and page.field.has_truth:
        recall, place = min(found)
        own = matrix.against_rest(place)
        counts = _OF_CLASS.fill(
            part=own.tp, whole=own.tp + own.fn, name=shorten(matrix.labels[place], _NAME)
        )
        tiles.append(tile_of(words, msg("Lowest recall"), Figure(recall), counts))
    top = top_confusions(matrix, 2)
    for worst in top[:1]:
        actual, predicted = (shorten(matrix.labels[index], _NAME) for index in worst[:2])
        name = msg("Commonest mistake") if page.field.has_truth else msg("Commonest disagreement")
        pair = Listing((msg("“{word}”", word=actual), msg("“{word}”", word=predicted)), " → ")
        said = (
            pair
            if len(top) < 2 or top[1].cases < worst.cases
            else msg("{pair} (tied for the most)", pair=pair)
        )
        tiles.append(tile_of(words, name, msg("{n} {n:case|cases}", n=worst.cases), said))
    return tiles
