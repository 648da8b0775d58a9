"""Finds a metric by its id, or by any name that the app gives it."""

import re
import unicodedata
from functools import cache
from typing import get_args

from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Metric
from engine.text import LANGUAGES, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.vocabulary import FieldId


def metric_named(text: str) -> Metric:
    if metric := _by_name().get(_key(text)):
        return metric
    raise InputError(
        msg(
            "There is no metric “{name}”. Use an id from the manual’s page of metrics, such as recall, fnr or roc_auc.",
            name=shorten(text.strip(), 40),
        )
    )


def _key(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold().replace("−", "-"))


@cache
def _by_name() -> dict[str, Metric]:
    found = {_key(metric.id): metric for metric in METRICS.values()} | {"auc": METRICS["roc_auc"]}
    for language in LANGUAGES:
        for words in (Wording(language, field) for field in get_args(FieldId)):
            for metric in METRICS.values():
                synonyms = re.split("[,、]", words(metric.synonyms)) if metric.synonyms else []
                for name in (words(metric.name), *synonyms):
                    found.setdefault(_key(name), metric)
    return found
