"""What a subject's errors cost, at its own threshold and at any other."""

from dataclasses import replace

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Amount, Array, Counts
from engine.data.slices import ALL, Field
from engine.data.spelling import loose_key
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.costs import CostColumn, ErrorCosts, Use, scaled
from engine.stats.thresholds.search import Aim, Best, Search
from engine.system.lazy import lazy
from engine.text import Listing, Message, Text, msg
from engine.text.errors import InputError
from engine.text.messages import quoted

NEEDS_BOTH_CLASSES = msg("A cost at the stated share of positives needs cases of both classes.")
_NEEDS_ROWS = msg("A cost that differs from case to case needs a file with one row for each case.")


class Pricing:
    """Prices the cases in view, or those expected in use where their share of positives is stated."""

    def __init__(
        self, evaluation: Evaluation, costs: ErrorCosts | None = None, use: Use | None = None
    ) -> None:
        self.evaluation = evaluation
        self.costs, self.use = costs or evaluation.project.error_costs, use or evaluation.use

    @lazy
    def problem(self) -> Message | None:
        """Returns why the costs cannot be worked out."""
        try:
            _ = self._priced
        except InputError as error:
            return error.message
        return None

    @lazy
    def measured(self) -> Counts | None:
        """Returns what the cases of each cell cost if they are called wrongly."""
        if self.problem or (counts := self._priced.counts) is None:
            return None
        return Counts(*map(float, scaled(counts, *self._flat)))

    @lazy
    def money(self) -> Counts | None:
        """Returns the same for all the cases that these stand for."""
        zones = self.evaluation.zones
        scales = self._scales(zones.positives, zones.negatives)
        return self.measured and scales and Counts(*map(float, scaled(self.measured, *scales)))

    @property
    def total(self) -> float | None:
        return self.money and self.money.fn + self.money.fp

    @lazy
    def _curve_scales(self) -> tuple[float, float] | None:
        own = self.evaluation.curve
        return None if own is None or self.problem else self._scales(own.positives, own.negatives)

    @property
    def has_curve(self) -> bool:
        """Asking this is quick, where making the curve of a large file is not."""
        return self._curve_scales is not None

    @lazy
    def curve(self) -> Curve | None:
        """Returns a curve whose misses and false alarms are money."""
        if self._curve_scales is None:
            return None
        priced = self._priced.curve
        assert priced is not None
        (miss, alarm), (positive, negative) = self._flat, self._curve_scales
        tp, fp = priced.tp * (miss * positive), priced.fp * (alarm * negative)
        return replace(priced, tp=tp, fp=fp, squares=None)

    def at(self, thresholds: Array) -> Array:
        curve = self.curve
        assert curve is not None
        if curve.below:
            points = np.searchsorted(curve.thresholds, thresholds)
        else:
            points = len(curve) - 1 - np.searchsorted(curve.thresholds[::-1], thresholds)
        money = curve.counts(points)
        return np.asarray(money.fn + money.fp)

    def at_stake(self) -> Array:
        """Returns what one case of each entry adds to the total if it is called wrongly."""
        evaluation, zones = self.evaluation, self.evaluation.zones
        predictions, scales = evaluation.predictions, self._scales(zones.positives, zones.negatives)
        assert predictions and scales
        miss, alarm = np.multiply(self._flat, scales)
        each = self._factors() * np.where(predictions.actual() == evaluation.positive, miss, alarm)
        weights = predictions.cases.weights
        return np.asarray(each if weights is None else each * weights)

    def written(self, size: float) -> Text:
        """A sum that was not counted case by case is marked as an estimate."""
        is_counted = self.use.prevalence is None and not self.evaluation.is_weighted
        money = self.costs.money(size)
        return (
            money
            if is_counted and self.evaluation.common_weight == 1
            else Listing(("≈", money), "")
        )

    def _scales(self, positives: Amount, negatives: Amount) -> tuple[float, float] | None:
        if self.use.prevalence is None:
            return (self.evaluation.common_weight,) * 2
        if not (positives and negatives):
            return None
        positive, negative = self.use.scales(positives, negatives)
        return float(positive), float(negative)

    @property
    def _flat(self) -> tuple[float, float]:
        """Returns the cost of a miss and of a false alarm. That of a column is in `_priced`."""
        both = self.costs.cost_fn, self.costs.cost_fp
        miss, alarm = (1.0 if isinstance(each, CostColumn) else each for each in both)
        return miss, alarm

    @lazy
    def _priced(self) -> Evaluation:
        """Returns the subject with each case counted by what a column says that it costs."""
        evaluation, costs = self.evaluation, self.costs
        if not costs.columns or evaluation.positive is None:
            return evaluation
        predictions, dataset = evaluation.predictions, evaluation.dataset
        if not (predictions and dataset) or evaluation.is_what_if:
            raise InputError(_NEEDS_ROWS)
        cases = predictions.cases

        key = "priced", costs.cost_fn, costs.cost_fp, evaluation.classes, dataset.table
        return evaluation.over(cases.memo.get(key, lambda: cases.times(self._factors())))

    def _factors(self) -> Array:
        evaluation, costs = self.evaluation, self.costs
        assert evaluation.predictions
        is_positive = evaluation.predictions.actual() == evaluation.positive
        each = np.ones(len(is_positive))
        for cost, side in ((costs.cost_fn, is_positive), (costs.cost_fp, ~is_positive)):
            if isinstance(cost, CostColumn):
                each[side] = _read(evaluation, cost, side)
        # A case that costs nothing must still give its score to the curve.
        return np.maximum(each, 1e-200)


def best_threshold(evaluation: Evaluation, search: Search) -> Best:
    if search.goal.kind is not Aim.COST or not search.error_costs.columns:
        return search.best(evaluation.curve_to_search(search))
    pricing = Pricing(evaluation, search.error_costs, search.use)
    if pricing.curve is None:
        raise InputError(pricing.problem or NEEDS_BOTH_CLASSES)
    return Search(search.goal, ErrorCosts(), search.rule).best(pricing.curve)


def _read(evaluation: Evaluation, cost: CostColumn, side: Array) -> Array:
    """Only the cases that could make this error need a cost."""
    assert evaluation.dataset and evaluation.predictions
    own = replace(evaluation.dataset, cases=evaluation.predictions.cases)
    reader = own.reader(Field(cost.name))
    if cost.by_value:
        levels, prices = reader.levels(), {loose_key(v): price for v, price in cost.by_value}
        codes = levels.codes[side]
        names = (levels.names[code] for code in np.flatnonzero(np.bincount(codes)))
        if lacking := [name for name in names if loose_key(name) not in prices]:
            problem = msg("There is no cost for {values} in “{name}”.", name=cost.name)
            raise InputError(problem.fill(values=quoted(lacking)))
        return np.array([prices.get(loose_key(name), 0.0) for name in levels.names])[codes]
    numbers = reader.values.numbers()[side]
    if lacking_cases := int(np.count_nonzero(~(np.isfinite(numbers) & (numbers >= 0)))):
        problem = msg(
            "“{name}” is blank, negative or not a number in {n} {n:row|rows} whose cost is needed."
        )
        raise InputError(problem.fill(name=cost.name, n=lacking_cases))
    return np.asarray(numbers)


def values_to_price(evaluation: Evaluation, column: str, is_miss: bool) -> list[str]:
    """Returns the column's values among the cases that could make this error, in any filter."""
    whole = evaluation.without_what_if.narrowed(ALL)
    assert whole.dataset and whole.predictions
    levels = whole.dataset.reader(Field(column)).levels()
    side = (whole.predictions.actual() == whole.positive) == is_miss
    return [levels.names[code] for code in np.flatnonzero(np.bincount(levels.codes[side]))]
