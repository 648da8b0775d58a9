"""Brings the Japanese catalogue into step with the source, and compiles it."""

import io
import sys

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from engine import RESOURCES

CATALOGUE = RESOURCES / "locale" / "ja" / "LC_MESSAGES" / "fourfold.po"


def source_texts() -> list[str]:
    found = (
        entry[2]
        for package in ("engine", "gui")
        for entry in extract_from_dir(RESOURCES.parent / package, keywords={"msg": None})
    )
    return sorted(set(map(str, found)))


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file)


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def main() -> None:
    catalogue, texts = read_catalogue(), source_texts()
    for stale in {str(message.id) for message in catalogue} - {"", *texts}:
        del catalogue[stale]
    for text in texts:
        if text not in catalogue:
            catalogue.add(text, "")
    for message in catalogue:
        message.flags.clear()  # Babel takes {n:one|many} for Python's format, which it is not.
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, sort_output=True)
    CATALOGUE.with_suffix(".mo").write_bytes(compiled(catalogue))
    if missing := [str(message.id) for message in catalogue if not message.string]:
        sys.exit("\n".join([f"Not yet translated in {CATALOGUE.name}:", *missing]))


if __name__ == "__main__":
    main()
