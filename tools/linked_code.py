"""Names the libraries that are compiled into a wheel, which its own licence file leaves out."""

import json
import re
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple


class Library(NamedTuple):
    name: str
    authors: str
    licence: str  # An SPDX expression.

    @property
    def terms(self) -> set[str]:
        """Returns the licences that it is used under. Of a choice, that is MIT where it is offered."""
        choices = (re.findall(r"[\w.-]+", part) for part in self.licence.split(" AND "))
        return {"MIT" if "MIT" in names else names[0] for names in choices}


# DuckDB's wheel has no bill of materials. These are the `third_party` folder of this release.
_DUCKDB_RELEASE = "2.0."
_IN_DUCKDB = (
    Library("Apache Parquet and Thrift", "The Apache Software Foundation", "Apache-2.0"),
    Library("Brotli", "The Brotli Authors", "MIT"),
    Library("concurrentqueue", "Cameron Desrochers", "BSD-2-Clause"),
    Library("cpp-httplib", "yhirose", "MIT"),
    Library("fast_float", "The fast_float authors", "MIT"),
    Library("FastPFor", "Daniel Lemire", "Apache-2.0"),
    Library("fmt", "Victor Zverovich", "MIT"),
    Library("FSST", "CWI, TU Munich, FSU Jena", "MIT"),
    Library("HyperLogLog", "Art.sy, Inc.; Salvatore Sanfilippo", "MIT AND BSD-3-Clause"),
    Library("ICU", "Unicode, Inc.", "Unicode-3.0"),
    Library("jaro_winkler", "Max Bachmann", "MIT"),
    Library("jemalloc", "Jason Evans, Mozilla Foundation, Facebook, Inc.", "BSD-2-Clause"),
    Library("LZ4", "Yann Collet", "BSD-2-Clause"),
    Library("Mbed TLS", "The Mbed TLS Contributors", "Apache-2.0"),
    Library("miniz", "RAD Game Tools, Valve Software, Rich Geldreich, Tenacious Software", "MIT"),
    Library("nanobind", "Wenzel Jakob", "BSD-3-Clause"),
    Library("PCG", "Melissa O'Neill and PCG Project contributors", "MIT"),
    Library("pdqsort", "Orson Peters", "Zlib"),
    Library("RE2", "The RE2 Authors", "BSD-3-Clause"),
    Library("ska_sort", "Malte Skarupke", "BSL-1.0"),
    Library("SkipList", "Paul Ross", "MIT"),
    Library("Snappy", "Google Inc.", "BSD-3-Clause"),
    Library("t-digest", "Its contributors", "Apache-2.0"),
    Library(
        "utf8proc", "Steven G. Johnson and others, Public Software Group", "MIT AND Unicode-3.0"
    ),
    Library("vergesort", "Morwenn", "MIT"),
    Library("yyjson", "YaoYuan", "MIT"),
    Library("Zstandard", "Facebook, Inc.", "BSD-3-Clause"),
)


def linked_into(package: metadata.Distribution) -> Iterator[Library]:
    if package.name == "duckdb":
        if not package.version.startswith(_DUCKDB_RELEASE):
            raise SystemExit(f"Check the libraries that DuckDB {package.version} links in.")
        yield from _IN_DUCKDB
    # A wheel that is built from Rust lists its crates.
    for file in package.files or ():
        if file.name.endswith(".cyclonedx.json"):
            for crate in json.loads(file.read_text("utf-8"))["components"]:
                if crate.get("scope") != "excluded":
                    authors = re.sub(r" <[^>]*>", "", crate.get("author", "Its contributors"))
                    licence = " AND ".join(each["expression"] for each in crate["licenses"])
                    yield Library(f"{crate['name']} {crate['version']}", authors, licence)
