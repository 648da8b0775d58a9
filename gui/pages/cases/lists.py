"""The lists that the page offers: their names, their answers and their rows."""

from typing import TypeAlias

from engine.data.matrix import CELLS
from engine.present.answers import cases_in, switched_cases
from engine.present.layout import UNDECIDED
from engine.present.raters import raters
from engine.project.evaluation import Evaluation
from engine.studies.cases.review import Review
from engine.studies.cases.rows import CaseRows, Named, all_contradict, rows_behind, rows_switched
from engine.studies.compare.baseline import baseline_first
from engine.studies.compare.pairs import SameCases
from engine.system.progress import Progress
from engine.text import Listing, Text, msg
from engine.text.messages import shorten
from gui.work.session import Session, Switched

Listed: TypeAlias = Switched | tuple[int, int] | Named

_NAMES: dict[Named, Text] = {
    "mistakes": msg("All mistakes"),
    "all": msg("All cases"),
    "undecided": UNDECIDED,
    "marked": msg("Marked cases"),
}


def listed_in(session: Session) -> Listed:
    focus = session.focus
    if focus.switched and _rival(session.evaluation, focus.switched):
        return focus.switched
    named = (name for name in _names(session.evaluation) if name == focus.cases_list)
    return focus.cell or next(named, "mistakes")


def choose_list(session: Session, listed: Listed) -> None:
    if isinstance(listed, Switched):
        session.look_at(switched=listed)
    elif isinstance(listed, tuple):
        session.look_at(cell=listed)
    else:
        session.look_at(cell=None, cases_list=listed)


def answer_of(session: Session, listed: Listed) -> Text:
    evaluation = session.evaluation
    if isinstance(listed, Switched):
        rival = _rival(evaluation, listed)
        assert rival
        actual = None if listed.actual is None else evaluation.matrix.labels[listed.actual]
        wrong, right = baseline_first(evaluation, rival)[:: 1 if listed.are_fixed else -1]
        return switched_cases(right, wrong, actual)
    if listed == "marked":
        review = session.results[Review]
        hint = msg(
            "No case is marked yet. To mark one, select it in another list and press R if its label is right, or W if it is wrong."
        )
        return review.answer if review.in_view else hint
    cell = listed if isinstance(listed, tuple) else None
    if listed == "undecided" or (cell and cell[1] == evaluation.matrix.size):
        return _undecided(evaluation, cell[0] if cell else None)
    if not session.field.has_truth:
        return _agreement(evaluation, cell)
    said, contradicted = cases_in(evaluation, cell), None if cell else all_contradict(evaluation)
    if contradicted is None or not contradicted.any():
        return said
    first = msg(
        "{first} Every model contradicts the label in the first {n}, so check those labels."
    )
    return first.fill(first=said, n=int(contradicted.sum()))


def _undecided(evaluation: Evaluation, actual: int | None) -> Text:
    matrix = evaluation.matrix
    undecided = evaluation.undecided or (0,) * matrix.size
    if actual is None:
        template = msg("{n} of {all} cases {n:is|are} undecided.")
        return template.fill(n=sum(undecided), all=evaluation.case_count.total)
    return msg(
        "{n} “{actual}” {n:case is|cases are} undecided.",
        n=undecided[actual],
        actual=shorten(matrix.labels[actual], 24),
    )


def _agreement(evaluation: Evaluation, cell: tuple[int, int] | None) -> Text:
    matrix = evaluation.seen.matrix
    if cell is None:
        differing = matrix.wrong
        template = msg("Of {whole} {whole:case|cases}, the two differ on {part}.")
        return template.fill(whole=matrix.total, part=differing)
    return msg(
        "{n} {n:case is|cases are} “{actual}” to {rater_1} and “{predicted}” to {rater_2}.",
        **raters(evaluation),
        n=int(matrix.counts[cell]),
        actual=shorten(matrix.labels[cell[0]], 24),
        predicted=shorten(matrix.labels[cell[1]], 24),
    )


def options_of(session: Session, listed: Listed) -> list[tuple[Listed, Text]]:
    evaluation = session.evaluation
    return [
        *((name, _NAMES[name]) for name in _names(evaluation)),
        *_cell_options(evaluation, listed),
        *_switch_options(evaluation, listed),
    ]


def rows_of(evaluation: Evaluation, listed: Listed, progress: Progress) -> CaseRows:
    if not isinstance(listed, Switched):
        return rows_behind(evaluation, listed, progress)
    rival = _rival(evaluation, listed)
    assert rival
    return rows_switched(
        SameCases(*baseline_first(evaluation, rival)), listed.are_fixed, listed.actual, progress
    )


def _names(evaluation: Evaluation) -> list[Named]:
    return [name for name in _NAMES if name != "undecided" or evaluation.has_undecided]


def _rival(evaluation: Evaluation, switched: Switched) -> Evaluation | None:
    return next((each for each in evaluation.rivals if each.model_name == switched.rival), None)


def _cell_options(evaluation: Evaluation, listed: Listed) -> list[tuple[Listed, Text]]:
    labels, positive = evaluation.matrix.labels, evaluation.positive
    named = []
    if positive is not None:
        order = positive, 1 - positive
        named = list(zip(CELLS, ((a, p) for a in order for p in order), strict=True))
    prefixes = {cell: f"{name} " for name, cell in named}
    if isinstance(listed, tuple):
        prefixes.setdefault(listed, "")
    calls: list[Text] = [*labels, UNDECIDED]
    return [
        (cell, Listing((prefix, labels[cell[0]], "→", calls[cell[1]]), ""))
        for cell, prefix in prefixes.items()
    ]


def _switch_options(evaluation: Evaluation, listed: Listed) -> list[tuple[Listed, Text]]:
    titles = {r.model_name: baseline_first(evaluation, r)[1].model_title for r in evaluation.rivals}
    offered = [Switched(name, are_fixed) for name in titles for are_fixed in (True, False)]
    options: list[tuple[Listed, Text]] = []
    for each in dict.fromkeys([*offered, *([listed] if isinstance(listed, Switched) else [])]):
        title = msg("Fixed by “{name}”") if each.are_fixed else msg("Broken by “{name}”")
        title = title.fill(name=titles[each.rival])
        if each.actual is not None:
            title = msg(
                "{column} ({part})", column=title, part=evaluation.matrix.labels[each.actual]
            )
        options.append((each, title))
    return options
