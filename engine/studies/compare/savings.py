"""What a model saves against its baseline, in money."""

from engine.present.money import cases_priced, with_uncalled
from engine.project.pricing import Pricing
from engine.studies.compare.pairs import Pair, SameCases
from engine.text import Message, msg


def saving_of(pair: Pair) -> float | None:
    costs = _costs(pair)
    return costs and costs[0] - costs[1]


def saving(pair: Pair) -> Message | None:
    """Says nothing until the user has said what the errors cost."""
    second = Pricing(pair.second)
    if (both := _costs(pair)) is None:
        return Pricing(pair.first).problem if _is_priced(pair) else None
    (before, after), money = both, second.written
    if money(before) == money(after):
        said = msg("The errors of “{rival}” and “{main}” cost the same {where}: {after}.")
    elif after < before:
        said = msg(
            "“{rival}” saves {gap} against “{main}” {where}: its errors cost {after}, and not {before}."
        )
    else:
        said = msg(
            "“{rival}” costs {gap} more than “{main}” {where}: its errors cost {after}, and not {before}."
        )
    said = said.fill(
        main=pair.names[0],
        rival=pair.names[1],
        gap=money(abs(before - after)),
        before=money(before),
        after=money(after),
        where=cases_priced(second),
    )
    return with_uncalled(said, pair.first, pair.second)


def doubt_of_saving(pair: Pair) -> Message | None:
    """On the same cases, only those that one model alone gets wrong make the saving vary."""
    if not (gap := saving_of(pair)):
        return None
    if not isinstance(pair, SameCases) or pair.why_untested:
        is_clear = pair.verdict == ("better" if gap > 0 else "worse")
        return None if is_clear else msg("Other cases may give another result.")
    before, after = pair.first.predictions, pair.second.predictions
    assert before and after
    squares = (Pricing(pair.second).at_stake() * (before.called() != after.called())) ** 2
    variance = squares.sum() if after.cases.repeats is None else squares @ after.cases.repeats
    is_clear = abs(gap) > pair.second.project.intervals.z * variance**0.5
    return None if is_clear else msg("A gap of this size could be chance.")


def _is_priced(pair: Pair) -> bool:
    both = pair.first.positive, pair.second.positive
    return pair.second.project.error_costs.has_costs and None not in both


def _costs(pair: Pair) -> tuple[float, float] | None:
    """A baseline with cases of its own is priced as if it had met those in view."""
    if not _is_priced(pair):
        return None
    before, after = (Pricing(each).money for each in (pair.first, pair.second))
    if not (before and after):
        return None
    if isinstance(pair, SameCases):
        return before.fn + before.fp, after.fn + after.fp
    if not all(pair.first.matrix.row_totals):
        return None
    misses = before.fn and before.fn * (after.tp + after.fn) / (before.tp + before.fn)
    alarms = before.fp and before.fp * (after.fp + after.tn) / (before.fp + before.tn)
    return misses + alarms, after.fn + after.fp
