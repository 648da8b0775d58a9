"""What every study is, and the results of all of them for one subject."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar, cast

from engine.data.matrix import Matrix
from engine.present.blocks import Block, Heading, Paragraph, Picture, Table
from engine.present.charts.scene import Chart, Scene
from engine.present.fields_of_work import FieldOfWork, field_of_work
from engine.present.layout import Arrangement, Layout
from engine.present.raters import axis_names
from engine.present.tables import Tables
from engine.project.evaluation import Evaluation
from engine.studies.finding import Finding
from engine.studies.point import Point
from engine.system.lazy import lazy
from engine.system.progress import Progress
from engine.text import Message, Text, Wording, msg

Json: TypeAlias = dict[str, Any]
S = TypeVar("S", bound="Study")


class Topic(NamedTuple):
    """Holds a section of a report, which the user can tick. Several studies may share one."""

    id: str
    title: Message
    is_default: bool = True


SUMMARY_TOPIC = Topic("summary", msg("Summary"))
METRICS_TOPIC = Topic("metrics", msg("All metrics"))


class Study:
    """Answers one question.

    Making one is free: its calculation is lazy, and `prepare` does it early.
    """

    id: ClassVar[str]
    topic: ClassVar[Topic]
    # A dataclass with a default for every field. The project keeps it, and saves it under `id`.
    Settings: ClassVar[type | None] = None
    in_paper: ClassVar[bool] = True  # A paper has no place for some, and its own words for others.

    def __init__(self, results: "Results") -> None:
        self.results, self.evaluation = results, results.evaluation
        self.project, self.progress = results.evaluation.project, results.progress

    def prepare(self) -> None:
        """Does whatever is too slow for the window's own thread."""

    def columns(self) -> Iterable[str]:
        """Returns those of the data's table that a saved project must keep for it."""
        return ()

    def findings(self) -> Iterable[Finding]:
        return ()

    def points(self, page: "ReportPage") -> Iterable[Point]:
        """Says what was found, the answer first."""
        return ()

    def paper_tables(self, page: "ReportPage") -> list[Table]:
        """Returns those with a caption, or else the first, named after its heading."""
        blocks = list(self.blocks(page))
        tables = [b for b in blocks if isinstance(b, Table) and b.rows and not b.only_in_sheets]
        if not tables or any(table.caption for table in tables):
            return [table for table in tables if table.caption]
        headings = [b.text for b in blocks[: blocks.index(tables[0])] if isinstance(b, Heading)]
        topic = [] if self.topic is METRICS_TOPIC and headings else [page.words(self.topic.title)]
        return [replace(tables[0], caption=": ".join([*topic, *headings[-1:]]))]

    def paper_methods(self, page: "ReportPage") -> Iterable[Message]:
        """Describes only what the paper shows."""
        return self.methods()

    def blocks(self, page: "ReportPage") -> Iterable[Block]:
        return ()

    def terminal_blocks(self, page: "ReportPage") -> Iterable[Block]:
        if blocks := list(self.blocks(page)):
            return [Heading(page.words(self.topic.title)), *blocks]
        return ()

    def json(self, words: Wording) -> Json:
        """Keys for the top level."""
        return {}

    def methods(self) -> Iterable[Message]:
        return ()

    def add_to(self, scene: Scene) -> Scene:
        return scene


class Results:
    """Makes each study when it is first asked for. Going through them gives the `kinds`, in order."""

    def __init__(
        self,
        evaluation: Evaluation,
        kinds: Sequence[type[Study]],
        progress: Progress | None = None,
        is_on_screen: bool = False,
    ) -> None:
        self._kinds = kinds
        # Only the window may show values from columns that the user has not used.
        self.is_on_screen = is_on_screen
        self.evaluation, self.progress = evaluation, progress or Progress()
        self._studies: dict[type[Study], Study] = {}

    def __iter__(self) -> Iterator[Study]:
        return (self[kind] for kind in self._kinds)

    def __getitem__(self, kind: type[S]) -> S:
        return cast(S, self._studies.get(kind) or self._studies.setdefault(kind, kind(self)))

    def prepared(self) -> "Results":
        for study in self:
            self.progress.step()
            study.prepare()
        return self

    def is_reported(self, topic: Topic) -> bool:
        chosen = self.evaluation.project.report.sections
        return topic.is_default if chosen is None else topic.id in chosen


@dataclass(frozen=True)
class ReportPage:
    """Holds results, and how they are to be written."""

    results: Results
    words: Wording
    layout: Layout = "positive_first"
    # The window warns of words that were written about other figures. With nobody to warn, they go.
    keeps_outdated_words: bool = True
    picture_folder: Path | None = None  # Where the names of the cases' images start from.

    @property
    def field(self) -> FieldOfWork:
        return field_of_work(self.words)

    def arranged(self, matrix: Matrix, positive: int | None) -> Arrangement:
        evaluation = self.results.evaluation
        names = axis_names(evaluation, self.field)
        undecided = evaluation.undecided if matrix is evaluation.matrix else None
        return Arrangement.of(matrix, positive, self.layout, names, undecided)

    @lazy
    def tables(self) -> Tables:
        return Tables(self.results.evaluation, self.words)

    @lazy
    def scene(self) -> Scene:
        scene = Scene(self.results.evaluation, self.words, layout=self.layout, is_in_report=True)
        for study in self.results:
            scene = study.add_to(scene)
        return scene

    def stated(self, study: Study) -> Paragraph:
        return self.paragraph(*(point.text for point in study.points(self)))

    def headlines(self, study: Study) -> list[Message]:
        return [point.text for point in study.points(self) if point.is_headline]

    def paragraph(self, *sentences: Text | None) -> Paragraph:
        return Paragraph(self.words.sentences(filter(None, sentences)))

    def picture(
        self, chart: Chart, size: tuple[float, float], scene: Scene | None = None
    ) -> Picture:
        return Picture.of(chart, scene or self.scene, size)
