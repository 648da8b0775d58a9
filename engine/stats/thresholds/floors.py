"""The two thresholds for a floor: the plain one, and the one whose lower limit meets it."""

from dataclasses import dataclass, replace

from engine.data.curve import Curve
from engine.data.matrix import Counts
from engine.stats.intervals.clustered import NOT_INDEPENDENT
from engine.stats.intervals.estimates import Clustering
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics.records import Estimate
from engine.stats.thresholds.in_use import estimate_in_use
from engine.stats.thresholds.search import Goal, Search
from engine.text import Message
from engine.text.errors import InputError


@dataclass(frozen=True)
class FloorOption:
    goal: Goal
    threshold: float
    counts: Counts
    floored: Estimate
    maximised: Estimate  # What the floor is paid for in.


@dataclass(frozen=True)
class FloorOptions:
    plain: FloorOption | None
    assured: FloorOption | None
    problem: Message | None  # Why one is missing, with the cases that it would take.
    cases_needed: int | None

    @property
    def safest(self) -> FloorOption | None:
        return self.assured or self.plain


def floor_options(curve: Curve, search: Search, is_clustered: bool = False) -> FloorOptions:
    """Returns the options for a search whose goal has a floor, assured or not."""
    floored, maximised = search.goal.floored, search.goal.metric
    assert floored and maximised
    options, problem = {}, NOT_INDEPENDENT if is_clustered else None
    clustering = Clustering() if is_clustered else None
    for assured in (False,) if is_clustered else (True, False):
        goal = replace(search.goal, assured=assured)
        try:
            best = replace(search, goal=goal).best(curve)
        except InputError as error:
            problem = error.message
            continue
        counts = curve.counts_at(best.threshold)
        matrix, beta = curve.matrix_at(best.threshold), search.error_costs.beta
        estimator = estimator_for(matrix, 0, beta, search.rule, clustering=clustering)
        figures = (estimate_in_use(estimator, each, search.use) for each in (floored, maximised))
        options[assured] = FloorOption(goal, best.threshold, counts, *figures)
    needed = None if True in options or is_clustered else search.needed_to_assure(curve)
    return FloorOptions(
        options.get(False), options.get(True), problem, needed[0] if needed else None
    )
