"""What a file is, by its first bytes. One that Fourfold does not read is named for what it is."""

import re
import zipfile
from pathlib import Path
from typing import Literal

from engine.text import Message, msg
from engine.text.errors import InputError

Kind = Literal[
    "text", "gzip", "workbook", "parquet", "npy", "npz", "sav", "dta", "sas7bdat", "xport"
]

NOT_A_TABLE = msg(
    "This file is corrupt, or is not a table. Fourfold opens CSV, text, Excel, ODS, HTML, JSON, Parquet, NumPy, SPSS, Stata and SAS files."
)
COMPRESSED = msg("The file is compressed. Unpack it and open what is inside.")
PICKLED = msg(
    "This file holds pickled Python objects, which can run code, so Fourfold never opens them. Save the table with to_csv, or plain arrays with numpy.save."
)
_FROM_R = msg(
    "This is a data file of R, which Fourfold does not read. In R, save the table with write.csv."
)
_PICTURE = msg(
    "This is {kind}, not a table. Type its counts into the grid, or copy the table and paste it."
)
_OTHER = msg(
    "This is a file in the {kind} format, which Fourfold does not read. Export the table as CSV."
)

_SIGNATURES: dict[bytes, Kind | Message] = {
    rb"\x1f\x8b": "gzip",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1": "parquet",
    rb"\x93NUMPY": "npy",
    rb"\$FL[23]": "sav",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": "dta",
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xport",
    rb"RD[XAB][23]\n|X\n\0\0": _FROM_R,
    rb"\x80[\x02-\x05]": PICKLED,
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!\x1a": COMPRESSED,
    rb"%PDF": _PICTURE.fill(kind=msg("a PDF document")),
    rb"\x89PNG|\xff\xd8\xff": _PICTURE.fill(kind=msg("a picture")),
    rb"\x89HDF": _OTHER.fill(kind="HDF5"),
    rb"MATLAB \d\.\d MAT": _OTHER.fill(kind="MATLAB"),
    rb"ARROW1|FEA1": _OTHER.fill(kind="Feather"),
    rb"SQLite format": _OTHER.fill(kind="SQLite"),
    rb"\0\x01\0\0Standard (?:Jet|ACE)": _OTHER.fill(kind="Access"),
}
# By the name of something inside a zip archive.
_MEMBERS: dict[str, Kind | Message] = {
    r"xl/.*|content\.xml": "workbook",
    r".*\.npy": "npz",
    r".*data\.pkl": PICKLED,
    r"word/.*": _PICTURE.fill(kind=msg("a Word document")),
    r"Index/.*\.iwa": _OTHER.fill(kind="Numbers"),
    r"(?:.*/)?xdata\.json": _OTHER.fill(kind="jamovi"),
}


def kind_of(path: Path, start: bytes) -> Kind:
    kinds = [kind for each, kind in _SIGNATURES.items() if re.match(each, start)]
    found: Kind | Message = kinds[0] if kinds else "text"
    if found is COMPRESSED and path.suffix.lower() in (".rds", ".rda", ".rdata"):
        found = _FROM_R
    elif found == "workbook" and start.startswith(b"PK") and zipfile.is_zipfile(path):
        found = _kind_of_archive(path)
    if isinstance(found, Message):
        raise InputError(found)
    return found


def _kind_of_archive(path: Path) -> Kind | Message:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except zipfile.BadZipFile:
        return NOT_A_TABLE
    kinds = (k for each, k in _MEMBERS.items() if any(re.fullmatch(each, name) for name in names))
    return next(kinds, "workbook")
