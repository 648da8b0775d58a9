"""What is said of a group that does worse, and of a trend."""

from engine.present.fields_of_work import FieldOfWork
from engine.present.sentences import p_text
from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.many_class import ACCURACY
from engine.stats.targets import COMPLEMENT
from engine.studies.groups_tests import Drift, Shortfall
from engine.text import Figure, Message, Text, msg
from engine.text.messages import shorten

ONE_WORSE = msg(
    "{column} “{group}” does worse. {metric} is {value}, against {elsewhere} elsewhere."
)
SEVERAL_WORSE = msg(
    "{n} groups do worse, most clearly “{group}”. {metric} is {value}, against {elsewhere} elsewhere."
)
FINDING = msg(
    "{column} “{group}” does significantly worse: {metric} is {value}, against {elsewhere} elsewhere (corrected p {p})."
)
OWN_OUTPUT = msg(
    "This column holds a model’s own output, so its groups differ by design and are not tested."
)
ORDERS = {
    "ymd": msg("Dates are read year first."),
    "dmy": msg("Dates are read day first."),
    "mdy": msg("Dates are read month first."),
}


def worse_text(template: Message, column: Text, group: Text, test: Shortfall) -> Message:
    elsewhere = Figure(test.elsewhere)
    by_class = msg("{value} for the same classes", value=elsewhere)
    return template.fill(
        column=column,
        group=shorten(group, 40) if isinstance(group, str) else group,
        metric=test.metric.name,
        value=Figure(test.value),
        elsewhere=by_class if test.metric is ACCURACY else elsewhere,
        p=p_text(test.p),
    )


def drift_text(found: Drift, field: FieldOfWork) -> Message:
    metric, rises = found.metric, found.slope > 0
    if COMPLEMENT[metric.id] in field.two_class:
        metric, rises = MATRIX_METRICS[COMPLEMENT[metric.id]], not rises
    text = (
        msg("{metric} rises over time (corrected p {p}).")
        if rises
        else msg("{metric} falls over time (corrected p {p}).")
    )
    return text.fill(metric=metric.name, p=p_text(found.p))
