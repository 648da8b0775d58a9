"""Reads options' values. Whatever is wrong with one names the option."""

import csv
import re
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from engine.text.errors import InputError

if TYPE_CHECKING:
    from engine.importing.importer import Importer

T = TypeVar("T")


@contextmanager
def naming(option: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.option or option) from None


def spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def read(options: Namespace, name: str, parse: Callable[[str], T]) -> T:
    with naming(spelt(name)):
        return parse(getattr(options, name))


def importer_of(names: Sequence[str], options: Namespace, language: str) -> "Importer":
    from engine.importing.formats.encodings import LEGACY
    from engine.importing.importer import Importer  # Four counts never pay for DuckDB.

    truth = Path(options.truth) if options.truth else None
    return Importer.of_paths(list(map(Path, names)), LEGACY[language]).with_truth(truth)


def listed_values(text: str) -> list[str]:
    """Splits as in a CSV file, so that a name in quotation marks may hold a comma."""
    row = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return row if len(row) > 1 else re.split("[、，]", text)
