"""The 3×2 table: each of two actual classes, called one way, the other, or left undecided."""

from typing import Any, NamedTuple

from engine.data.matrix import Counts


class Zones(NamedTuple):
    """Holds six counts, or six arrays with an entry for each cluster.

    With many classes every case stands as a positive, so that `tp` are right and `fn` wrong.
    """

    tp: Any
    fn: Any
    fp: Any
    tn: Any
    undecided_positives: Any
    undecided_negatives: Any

    @classmethod
    def between(cls, first: Counts, second: Counts) -> "Zones":
        """A case is undecided where two thresholds on one score disagree."""
        decided = (min(pair) for pair in zip(first, second, strict=True))
        return cls._make((*decided, abs(first.tp - second.tp), abs(first.fp - second.fp)))

    @property
    def undecided(self) -> Any:
        return self.undecided_positives + self.undecided_negatives

    @property
    def positives(self) -> Any:
        return self.tp + self.fn + self.undecided_positives

    @property
    def negatives(self) -> Any:
        return self.fp + self.tn + self.undecided_negatives

    def decided(self) -> Counts:
        return Counts(self.tp, self.fn, self.fp, self.tn)

    def as_wrong(self) -> Counts:
        missed, flagged = self.undecided_positives, self.undecided_negatives
        return Counts(self.tp, self.fn + missed, self.fp + flagged, self.tn)

    def as_right(self) -> Counts:
        caught, passed = self.undecided_positives, self.undecided_negatives
        return Counts(self.tp + caught, self.fn, self.fp, self.tn + passed)

    def by_decision(self) -> Counts:
        """Recounts with every decided case as right, so that the error rate is the share undecided."""
        return Counts(
            self.tp + self.fn, self.undecided_positives, self.undecided_negatives, self.fp + self.tn
        )
