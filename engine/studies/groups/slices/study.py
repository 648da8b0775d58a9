"""Where the model fails more than its classes explain, by a search of the data's other columns."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary, ref

from engine.data.cases import Cases
from engine.data.slices import as_options
from engine.present.blocks import Block, Cell, Column, Heading, Paragraph, Table
from engine.present.filter_text import slice_text
from engine.present.sentences import lacks_rows, p_text
from engine.present.tables import count_cell
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.comparing.weak_slices import LEAST_P
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.groups.grouping import date_orders
from engine.studies.groups.slices.result import Searched, WeakSlice
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.system.progress import Progress
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import quoted, shorten

_AT_FLOOR = f"≤ {LEAST_P}"  # The shuffles can show no less.
_EXAGGERATED = msg("A weak spot that is found by searching looks worse than it will on new cases.")
_APART = msg("It is compared with the cases that are in no weaker spot.")
_CLUSTERED = msg(
    "Fourfold does not look for weak spots when cases are not independent, as chance would make many."
)
_NOT_KEPT = msg(
    "To look for weak spots, Fourfold needs the data file, as the project does not hold its other columns."
)
_MISSES = msg("{wrong} of {n} “{name}” cases are missed ({rate}, against {elsewhere} elsewhere)")
_FALSE_ALARMS = msg(
    "{wrong} of {n} “{name}” cases raise a false alarm ({rate}, against {elsewhere} elsewhere)"
)

# The latest search of some cases. It outlasts an edit that changes no call, and reaches a report.
_searches: WeakKeyDictionary[Cases, tuple[Hashable, Searched]] = WeakKeyDictionary()


@dataclass(frozen=True)
class SliceSearch:
    """The window searches in any case. What it finds reaches a report only if it is wanted."""

    is_wanted: bool = False
    # The data sets that are saved with every column searched, by their versions.
    complete_in: tuple[str, ...] = ()


def ask_for_slices(project: Project) -> Project:
    if reason := _obstacle(Evaluation(project)):
        raise InputError(reason)
    return report_slices(project, True)


def report_slices(project: Project, is_wanted: bool) -> Project:
    whole = (dataset.version for dataset in project.datasets if not dataset.lacks_columns)
    complete = tuple(dict.fromkeys((*project.settings(SliceSearch).complete_in, *whole)))
    return project.with_settings(SliceSearch(is_wanted, complete if is_wanted else ()))


class WeakSlices(Study):
    id = "slices"
    topic = Topic("groups", msg("Groups"))
    Settings = SliceSearch

    @property
    def obstacle(self) -> Message | None:
        return _obstacle(self.evaluation)

    @property
    def searched(self) -> Searched | None:
        """Returns None until the search is done."""
        predictions = self.evaluation.predictions
        if (
            predictions is None
            or self.obstacle
            or not (self._is_wanted or self.results.is_on_screen)
        ):
            return None
        key, found = _searches.get(predictions.cases, (None, None))
        return found if key == self._key else None

    @property
    def is_due(self) -> bool:
        return self.searched is None and self.obstacle is None

    @property
    def slices(self) -> tuple[WeakSlice, ...]:
        return found.slices if (found := self.searched) else ()

    def search(self, progress: Progress) -> None:
        if self.is_due and self.evaluation.predictions:
            from engine.studies.groups.slices.searching import find_slices  # It loads DuckDB.

            found = find_slices(self.evaluation, date_orders(self.project), progress)
            _searches[self.evaluation.predictions.cases] = self._key, found

    @property
    def answer(self) -> Message:
        found = self.searched
        if found is None:
            return self.obstacle or msg("The search for weak spots has not finished.")
        if found.slices:
            return msg(
                "The weakest spot is {conditions}.",
                conditions=slice_text(found.slices[0].conditions),
            )
        if not (found.columns or found.unclear):
            return msg("There is no other column in which to look for weak spots.")
        text = msg("No column could be searched for weak spots.")
        if found.columns:
            text = msg(
                "For these calls, no weak spot was found in {columns}.",
                columns=quoted(found.columns),
            )
        if not found.unclear:
            return text
        return msg(
            "{first} Group by {columns} to say how its dates are written, and it will be searched too.",
            first=text,
            columns=quoted(found.unclear[:1]),
        )

    def prepare(self) -> None:
        if self._is_wanted:
            self.search(self.progress)

    def columns(self) -> Iterable[str]:
        """A slice's p-value allows for every column that was searched, so all of them are kept."""
        if not self._is_wanted:
            return []
        from engine.studies.groups.slices.facets import searched_columns

        return [offer.column for each in self.project.datasets for offer in searched_columns(each)]

    def findings(self) -> Iterator[Finding]:
        for place, each in enumerate(self.slices):
            text = msg(
                "There is a weak spot (corrected p {p}): with {conditions}, {errors}. {caveat}",
                conditions=slice_text(each.conditions),
                errors=self._errors(each),
                p=_AT_FLOOR if each.p <= LEAST_P else p_text(each.p),
                caveat=_APART if place else _EXAGGERATED,
            )
            is_one_kind = self.evaluation.positive is not None and each.actual is not None
            actual = each.actual or 0
            where = Place("cell", cell=(actual, 1 - actual) if is_one_kind else None)
            yield Finding(
                "weak_slice",
                CAUTION,
                text,
                where,
                conditions=each.conditions,
                comes_first=not place,
            )

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self._is_reported:
            yield Point(self.answer)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self._is_reported:
            yield Heading(page.words(msg("Weak spots")))
            yield page.stated(self)
        if self.slices:
            yield self._table(page)
            yield Paragraph(page.words(_EXAGGERATED), "note")

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        if not self._is_reported:
            return {}
        slices = [
            {
                "where": as_options(each.conditions),
                "n": each.total,
                "p": each.p,
                "errors": each.errors().errors,
                "expected": each.errors().expected,
                "weak_in": {"class": self._class_of(each)} | each.weakness._asdict(),
            }
            for each in self.slices
        ]
        return {"slices": slices, "slices_searched": self.searched and self.searched.columns}

    def methods(self) -> Iterator[Message]:
        if self._is_reported and (found := self.searched):
            yield msg(
                "Weak spots were sought among the values and quartiles of each other column, and pairs of them, by a likelihood ratio of errors against those expected from the actual classes (Fourfold’s own method)."
            )
            yield (
                msg("They were sought in a sample, and tested on the other cases.")
                if found.is_sampled
                else msg("Their p allows for the search, by 999 shuffles within each actual class.")
            )

    @property
    def _is_wanted(self) -> bool:
        return self.project.settings(SliceSearch).is_wanted

    @property
    def _is_reported(self) -> bool:
        return self._is_wanted or bool(self.slices)

    @property
    def _key(self) -> Hashable:
        predictions, dataset = self.evaluation.predictions, self.evaluation.dataset
        assert predictions and dataset
        orders = tuple(date_orders(self.project).items())
        # Weakly: the table keeps its cases, which would then never leave `_searches`.
        return (
            predictions.model,
            predictions.rule,
            predictions.classes,
            dataset.table and ref(dataset.table),
            orders,
        )

    def _errors(self, found: WeakSlice) -> Text:
        positive, labels = self.evaluation.positive, self.evaluation.matrix.labels
        if positive is None:
            return msg(
                "{wrong} of {n} cases are wrong, where their classes would give {expected}",
                wrong=found.weakness.errors,
                n=found.weakness.n,
                expected=Figure(found.weakness.expected, "amount"),
            )
        parts = [
            text.fill(
                wrong=int(found.wrong[actual]),
                n=int(found.cases[actual]),
                name=shorten(labels[actual], 30),
                rate=Figure(rates[0], "answered"),
                elsewhere=Figure(rates[1], "answered"),
            )
            for actual, text in ((positive, _MISSES), (1 - positive, _FALSE_ALARMS))
            if found.actual in (None, actual) and (rates := found.rates(actual))
            if rates[0] > rates[1]
        ]
        return Listing(tuple(parts))

    def _table(self, page: ReportPage) -> Table:
        words, tables = page.words, page.tables
        texts = msg("Weak spot"), msg("Weak in")
        titles = msg("Cases"), msg("Wrong"), msg("Expected"), msg("Corrected p")
        rows = tuple(
            (
                Cell(words(slice_text(each.conditions))),
                Cell(words(self._kind_of_error(each))),
                count_cell(each.weakness.n),
                count_cell(each.weakness.errors),
                tables.figure_cell(each.weakness.expected, "amount"),
                tables.figure_cell(each.p, "p"),
            )
            for each in self.slices
        )
        columns = *(Column(words(t), "text") for t in texts), *(Column(words(t)) for t in titles)
        return Table(columns, rows)

    def _class_of(self, found: WeakSlice) -> str | None:
        return None if found.actual is None else self.evaluation.matrix.labels[found.actual]

    def _kind_of_error(self, found: WeakSlice) -> Message:
        name, positive = shorten(self._class_of(found) or "", 30), self.evaluation.positive
        if found.actual is None:
            return msg("Errors among all its cases")
        if positive is None:
            return msg("Errors among its “{name}” cases", name=name)
        if found.actual == positive:
            return msg("Misses among its “{name}” cases", name=name)
        return msg("False alarms among its “{name}” cases", name=name)


def _obstacle(evaluation: Evaluation) -> Message | None:
    dataset, complete = evaluation.dataset, evaluation.project.settings(SliceSearch).complete_in
    lacks_columns = dataset and dataset.lacks_columns and dataset.version not in complete
    reason = _CLUSTERED if evaluation.is_clustered else _NOT_KEPT if lacks_columns else None
    if evaluation.is_weighted:
        reason = msg(
            "Fourfold does not look for weak spots among weighted cases, as chance would make many."
        )
    return lacks_rows(evaluation) or reason
