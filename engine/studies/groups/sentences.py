"""What is said of a group that does worse, and of a trend."""

from collections.abc import Sequence

from engine.data.slices import Field
from engine.present.fields_of_work import FieldOfWork
from engine.present.filter_text import PART_NAMES, field_name
from engine.present.sentences import p_text
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.many_class import ACCURACY
from engine.stats.thresholds.targets import COMPLEMENT
from engine.studies.compare.trends import Shortfall, Trend
from engine.studies.groups.figures import Group
from engine.studies.thresholds.targets import Outcome
from engine.text import Figure, Listing, Message, Text, msg
from engine.text.messages import in_percent, raised, shorten

ONE_WORSE = msg(
    "{named} does worse. {metric} is {value}, against {elsewhere} elsewhere (corrected p {p})."
)
SEVERAL_WORSE = msg(
    "{n} groups do worse, most clearly “{group}”. {metric} is {value}, against {elsewhere} elsewhere (corrected p {p})."
)
FINDING = msg(
    "{named} does significantly worse: {metric} is {value}, against {elsewhere} elsewhere (corrected p {p})."
)
OWN_OUTPUT = msg(
    "This column holds a model’s own output, so its groups differ by design and are not tested."
)
UNCALLED = msg("The tests count undecided and unanswered cases as wrong.")
_OF_THE_CALENDAR = "day", "week", "month", "weekday"
ORDERS = {
    "ymd": msg("Dates are read year first."),
    "dmy": msg("Dates are read day first."),
    "mdy": msg("Dates are read month first."),
}


def kind_of(field: Field) -> Text:
    """Returns what one group is: a line, or a month."""
    return PART_NAMES[field.part] if field.part in _OF_THE_CALENDAR else field_name(field)


def named(field: Field, group: Text) -> Message:
    """Puts the column first, unless the group’s own name says what it is."""
    has_own_word = isinstance(group, str) and field.column.casefold() in group.casefold()
    if field.part in _OF_THE_CALENDAR or (has_own_word and len(field.column) > 1):
        return msg("“{word}”", word=_short(group))
    return msg("{column} “{word}”", column=raised(field_name(field)), word=_short(group))


def _short(group: Text) -> Text:
    return shorten(group, 40) if isinstance(group, str) else group


def worse_text(
    template: Message, field: Field, group: Text, test: Shortfall, by_class: bool
) -> Message:
    elsewhere = Figure(test.elsewhere, test.metric.scale)
    alike = msg("{value} for the same classes", value=elsewhere)
    return template.fill(
        named=named(field, group),
        group=_short(group),
        metric=test.metric.name,
        value=Figure(test.value, test.metric.scale),
        elsewhere=alike if by_class else elsewhere,
        p=p_text(test.p),
    )


def trend_text(found: Trend, field: FieldOfWork) -> Message:
    metric, rises = found.metric, found.slope > 0
    if metric is not ACCURACY and COMPLEMENT[metric.id] in field.two_class:
        metric, rises = MATRIX_METRICS[COMPLEMENT[metric.id]], not rises
    text = (
        msg("{metric} rises over time (corrected p {p}).")
        if rises
        else msg("{metric} falls over time (corrected p {p}).")
    )
    return text.fill(metric=metric.name, p=p_text(found.p))


def with_uncalled(said: Message, group: Group | None = None) -> Message:
    cases = int(group.all_cases.sum()) if group else 0
    if group is None or cases == group.total:
        return msg("{first} That counts the cases with no call as wrong.", first=said)
    return msg(
        "{first} That counts as wrong the {share} of its cases that got no call.",
        first=said,
        share=Figure(1 - group.total / cases, "percent"),
    )


def target_text(column: Text, names: Sequence[Text], outcomes: Sequence[Outcome]) -> Message:
    """Names the groups that miss a target, and says how the others stand."""
    missing = [
        in_percent(
            msg("“{name}” ({value})", name=name, value=each.estimate.figure), each.target.limit
        )
        for name, each in zip(names, outcomes, strict=True)
        if each.status == "missed"
    ]
    met, others = sum(each.status == "met" for each in outcomes), len(outcomes) - len(missing)
    if met == others:
        rest = msg("The {n:other meets|others meet} it.", n=others)
    elif met:
        rest = msg(
            "Of the other {n}, {met} {met:meets|meet} it, and the rest have too few cases to prove it.",
            n=others,
            met=met,
        )
    else:
        rest = msg("The {n:other has|others have} too few cases to prove it.", n=others)
    return msg(
        "{column} {groups} {n:does|do} not meet the goal of {target}. {rest}",
        column=raised(column),
        groups=Listing((*missing[:3], "…") if missing[3:] else tuple(missing)),
        n=len(missing),
        target=outcomes[0].target.text,
        rest=rest,
    )
