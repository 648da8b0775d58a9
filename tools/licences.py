"""Gathers the licences of everything that the built app holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from engine import RESOURCES
from tools.linked_code import linked_into

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")
_NOT_IN_SPDX = {"Unicode-3.0": ("Babel", "babel/locale-data/LICENSE.unicode")}
_QT = """Qt and Qt for Python are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). They are unmodified shared libraries in the
PySide6 folder, where you may replace them. Their source is at https://download.qt.io."""
_ICU = """Qt uses International Components for Unicode, which the Linux build holds.
Copyright (C) 2016 and later: Unicode, Inc. and others. https://www.unicode.org/copyright.html"""
_TYPST_FONTS = """Typst holds these fonts.
Libertinus Serif: (C) The Libertinus Project Authors, under the SIL Open Font License below.
New Computer Modern: (C) Antonis Tsolomitis, under the GUST Font License, which gives the terms
of the LaTeX Project Public License below. https://tug.org/fonts/licenses/GUST-FONT-LICENSE.txt
DejaVu Sans Mono: under the DejaVu licence, which stands under matplotlib."""


def write(folder: Path, binaries: list[str]) -> Path:
    parts = [
        ("Qt", _with_terms(_QT, "LGPL-3.0", "GPL-3.0")),
        ("ICU", _with_terms(_ICU, "ICU")),
        ("Typst's fonts", _with_terms(_TYPST_FONTS, "OFL-1.1", "LPPL-1.3c")),
        ("Phosphor Icons", _icons()),
        *_python(),
        *_packages(),
        *_linked_code(),
        *_system_libraries(binaries),
    ]
    path = folder / "THIRD-PARTY-LICENCES.txt"
    rule = "=" * 72
    text = "".join(f"{rule}\n{name}\n{rule}\n{text.strip()}\n\n" for name, text in parts)
    path.write_text(text, encoding="utf-8")
    return path


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _with_terms(notice: str, *licences: str) -> str:
    """For wheels that come without their licences' texts."""
    return "\n\n".join([notice, *map(_terms, licences)])


def _terms(licence: str) -> str:
    place = _NOT_IN_SPDX.get(licence, ("spdx", f"spdx/data/{licence}.txt"))
    text = _read(Path(str(metadata.distribution(place[0]).locate_file(place[1]))))
    return re.sub(r"<<var;.*?original= ?(.*?);match=.*?>>", r"\1", text)


def _icons() -> str:
    """QtAwesome carries the font without its notice. Its terms are MIT's, as Fourfold's are."""
    terms = _read(RESOURCES.parent / "LICENSE")
    return re.sub(r"Copyright.*", "Copyright (c) 2020 Phosphor Icons", terms, count=1)


def _python() -> Iterator[tuple[str, str]]:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = [file for place in places for file in sorted(place.glob("LICEN[CS]E*"))]
    if not files:
        sys.exit(f"No licence was found for Python in {places[0]} or {places[1]}.")
    yield f"Python {sysconfig.get_python_version()}", _read(files[0])


def _bundled() -> list[metadata.Distribution]:
    pins = _read(RESOURCES.parent / "requirements" / "app.txt")
    # PyInstaller's bootloader is part of the program.
    wanted = {*re.findall(r"^([\w-]+)==", pins, re.MULTILINE), "pyinstaller"}
    found = (
        each for each in metadata.distributions() if each.name.lower().replace("_", "-") in wanted
    )
    return sorted(found, key=lambda each: each.name.lower())


def _packages() -> Iterator[tuple[str, str]]:
    for package in _bundled():
        files = [
            Path(str(file.locate()))
            for file in package.files or ()
            if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
        ]
        stated = package.metadata.get_all("License-Expression") or package.metadata.get_all(
            "License"
        )
        texts = [_read(file) for file in files] or stated or []
        if not texts:
            sys.exit(f"No licence was found for {package.name}.")
        yield f"{package.name} {package.version}", "\n\n".join(texts)


def _linked_code() -> Iterator[tuple[str, str]]:
    terms: set[str] = set()
    for package in _bundled():
        if libraries := list(linked_into(package)):
            terms.update(*(each.terms for each in libraries))
            lines = (f"{each.name}. Copyright {each.authors}. {each.licence}" for each in libraries)
            yield f"Libraries inside {package.name}, under the licences below", "\n".join(lines)
    yield from ((name, _terms(name)) for name in sorted(terms))


def _system_libraries(binaries: list[str]) -> Iterator[tuple[str, str]]:
    """Those that were copied from a Debian or Ubuntu system, with the texts they refer to."""
    names = [f"*/{Path(file).name}" for file in binaries if file.startswith(("/lib", "/usr/lib"))]
    if not (names and shutil.which("dpkg-query")):
        return
    owners = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (file := Path("/usr/share/doc") / package / "copyright").exists():
            yield package, _read(file)
    for name in ("LGPL-2.1", "GPL-2", "Apache-2.0"):
        yield name, _read(_COMMON / name)
