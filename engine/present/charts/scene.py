"""What a chart is given, and what it is made of."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from numpy.typing import ArrayLike

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts, Matrix
from engine.present.layout import Layout
from engine.present.palette import LIGHT, Palette
from engine.present.sentences import OWN_COUNTS, subject_name
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Estimate, Metric
from engine.stats.thresholds.targets import Requirements
from engine.text import Message, Text, Wording, msg

if TYPE_CHECKING:
    from matplotlib.axes import Axes


Limits: TypeAlias = tuple[tuple[float, float], tuple[float, float]]

LAYERS = {
    "uncertainty": msg("Uncertainty"),
    "iso_f": msg("Lines of equal Fβ, while an F score is selected"),
    "best": msg("The point of best Fβ, while an F score is selected"),
    "no_skill": msg("The level of guessing"),
    "reach": msg("If some calls were changed at random"),
}
F_LAYERS = frozenset({"iso_f", "best"})
DEFAULT_LAYERS = F_LAYERS | {"uncertainty", "no_skill"}


@dataclass(frozen=True)
class Overlay:
    """Holds a rival model or a pin, drawn beside the subject in view."""

    kind: Literal["rival", "pin"]
    name: Text
    curve: Curve | None
    matrix: Matrix | None  # Its own predictions, which do not move with a threshold.
    positive: int | None


@dataclass(frozen=True)
class ForestRow:
    name: str
    estimate: Estimate
    is_small: bool
    does_worse: bool


@dataclass(frozen=True)
class Forest:
    """Holds one metric for each group."""

    title: Text
    metric: Metric
    rows: tuple[ForestRow, ...]
    overall: float | None


@dataclass(frozen=True)
class Scene:
    """Holds finished numbers, and how to show them."""

    evaluation: Evaluation
    words: Wording
    palette: Palette = LIGHT
    layers: frozenset[str] = DEFAULT_LAYERS
    layout: Layout = "positive_first"
    overlays: tuple[Overlay, ...] = ()
    forest: Forest | None = None
    prevalence_in_use: float | None = None
    # By class, weakest first. None until they are worked out.
    class_curves: tuple[tuple[int, Counts], ...] | None = None
    detail: int = 1000
    is_in_report: bool = False  # Its reader is not the user.

    @property
    def curve(self) -> Curve:
        assert self.evaluation.rule_curve is not None
        return self.evaluation.rule_curve

    @property
    def counts(self) -> Counts:
        assert self.evaluation.counts is not None
        return self.evaluation.counts

    @property
    def own_counts(self) -> Message:
        return msg("Measured") if self.is_in_report else OWN_COUNTS

    def name(self, length: int) -> Text:
        name = subject_name(self.evaluation, length)
        return self.own_counts if name == OWN_COUNTS else name

    def rivals(self) -> list[tuple[str, Curve]]:
        return [(self.words(o.name), o.curve) for o in self.overlays if o.curve is not None]


class Line:
    """Holds a line or markers, with matplotlib's Line2D properties.

    Its label stands `along` it, from 0 to 1.
    """

    def __init__(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        label: Text | None = None,
        along: float = 0.5,
        **style: Any,
    ) -> None:
        self.name, self.x, self.y, self.label, self.style = name, x, y, label, style
        self.along = along


class Area(Line):
    """It is filled, with a Polygon's properties."""


# Where a curve's points lie on a chart.
Projection: TypeAlias = Callable[[Counts], tuple[Array, Array]]


@dataclass(frozen=True, kw_only=True)
class Chart:
    """Holds a backdrop that is drawn seldom, and marks that follow every keystroke."""

    id: str
    title: Message
    lacks: Callable[[Scene], Message | None]  # What it needs, if it cannot be drawn yet.
    backdrop: Callable[["Axes", Scene], list[Line]]
    marks: Callable[[Scene], list[Line]] = field(default=lambda _: [])
    # The limits that the backdrop takes, where they depend on the marks.
    frame: Callable[[Scene], Limits] | None = None
    # What the backdrop shows besides the curves, the classes, the pins and the settings.
    depends_on: Callable[[Scene], Hashable] = field(default=lambda _: None)
    waits_for_pause: bool = False  # It has no marks, and is too slow to draw at each keystroke.
    caption: Callable[[Scene], Text] = field(default=lambda _: "")
    # Dragging moves the threshold: to the nearest point of the curve, or to the place on the x axis.
    projection: Projection | None = None
    score_at: Callable[[Scene, float], float] | None = None

    def backdrop_key(self, scene: Scene) -> tuple[object, ...]:
        """While this stays equal, only the marks need drawing."""
        evaluation, project = scene.evaluation, scene.evaluation.project
        predictions = evaluation.predictions
        return (
            (scene.words, scene.palette, scene.layers, scene.layout),
            (
                predictions
                and (
                    predictions.cases,
                    predictions.model,
                    predictions.score_codes,
                    evaluation.is_flipped,
                ),
                evaluation.classes,
            ),
            (
                scene.overlays,
                project.error_costs,
                project.intervals,
                project.axis_names,
                project.settings(Requirements),
            ),
            self.depends_on(scene),
        )


def lacks_positive(scene: Scene) -> Message | None:
    if scene.evaluation.positive is None:
        return msg("This plot is for one class against the rest. Choose a class above the matrix.")
    return None


def lacks_both_classes(scene: Scene) -> Message | None:
    if scene.evaluation.positive is not None and not all(scene.evaluation.matrix.row_totals):
        return msg("This plot needs cases of both classes.")
    return lacks_positive(scene)


def lacks_scores(scene: Scene) -> Message | None:
    evaluation = scene.evaluation
    if evaluation.curve is None:
        has_scores = evaluation.predictions and evaluation.predictions.model.scores
        needs_file = msg(
            "This plot needs scores. Open a file with a score or a probability for each case."
        )
        return (lacks_positive(scene) if has_scores else None) or needs_file
    if not (evaluation.curve.positives and evaluation.curve.negatives):
        return msg("This plot needs cases of both classes.")
    return None


def lacks_probabilities(scene: Scene) -> Message | None:
    if (lack := lacks_scores(scene)) or scene.curve.is_probability:
        return lack
    return msg("This plot needs probabilities, and some of these scores lie outside 0–1.")
