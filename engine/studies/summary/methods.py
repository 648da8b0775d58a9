"""The methods of every study, and the record of the import."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from engine import __version__
from engine.present.blocks import Block, Bullets, Cell, Column, Heading, Paragraph, Table
from engine.present.import_record import AS_IMPORTED, import_facts, import_notes
from engine.present.rule_text import decision_rule
from engine.present.sentences import changes_since_import, narrowing, origin, unanswered
from engine.studies.groups.grouping import GroupBy
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.text import Wording, msg


class Methods(Study):
    id = "methods"
    topic = Topic("methods", msg("Methods and import record"))
    in_paper = False

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        evaluation, words = self.evaluation, page.words
        size = msg(
            "Predictions for {n} {n:case|cases} in {k} classes were evaluated with Fourfold {version}.",
            n=evaluation.case_count.total,
            k=evaluation.matrix.size,
            version=__version__,
        )
        positive = msg("The positive class is “{label}”.", label=evaluation.positive_label)
        yield page.paragraph(
            size,
            origin(evaluation),
            narrowing(evaluation),
            positive if evaluation.counts else None,
            decision_rule(evaluation),
            unanswered(evaluation),
            *changes_since_import(evaluation),
            *(sentence for study in self.results for sentence in study.methods()),
        )
        if record := evaluation.record:
            yield Heading(words(msg("Import record")))
            facts = tuple(
                (Cell(words(name)), Cell(words(value), value if isinstance(value, int) else None))
                for name, value in import_facts(record)
            )
            yield Table(
                (Column(words(msg("Item")), "text"), Column(words(msg("Value")), "text")), facts
            )
            yield from self._notes(words)

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        notes = self._notes(page.words)
        return [Heading(page.words(msg("Import record"))), *notes] if notes else ()

    def json(self, words: Wording) -> Json:
        record, dataset = self.evaluation.record, self.evaluation.dataset
        if record is None or dataset is None:
            return {}
        field = self.project.settings(GroupBy).field
        later = {"group": (field.column,) if field else (), "rivals": dataset.cases.model_names[1:]}
        facts = {
            "file": record.file_name,
            "sha256": record.sha256,
            "encoding": record.encoding,
            "sheet": record.sheet,
            "roles": record.roles | {role: names for role, names in later.items() if names},
            "rows_used": record.rows_used,
            "rows_left_out": record.rows_left_out,
            "left_out": [
                {"reason": words(e.reason), "rows": e.rows, "cases": e.cases, "lines": e.lines}
                for e in record.left_out
            ],
            "merges": {merge.label: merge.spellings for merge in record.merges},
            "joined": [asdict(each) for each in record.joined],
            "guesses": {choice: words(text) for choice, text in record.guesses.items()},
            "missing_models": dataset.missing_models,
            "stacked_by": record.stacked_by,
            "notices": [words(note) for note in import_notes(record)],
        }
        return {"import": facts}

    def _notes(self, words: Wording) -> list[Block]:
        notes = import_notes(self.evaluation.record) if self.evaluation.record else []
        return (
            [Paragraph(words(AS_IMPORTED), "note"), Bullets(tuple(map(words, notes)))]
            if notes
            else []
        )
