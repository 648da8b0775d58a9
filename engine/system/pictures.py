"""Finds the picture that a cell names, without reaching any machine that the user did not choose."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

IMAGE_NAME = re.compile(r".+\.(?:png|jpe?g|bmp|gif|tiff?|webp|p[gp]m)", re.IGNORECASE)
_NAMES_TRIED = 30


def picture_column(rows: Sequence[Sequence[str]], folder: Path | None) -> tuple[int | None, bool]:
    """Returns the column that names pictures, if there is one, and whether they are to be found."""
    naming = None
    for place, cells in enumerate(zip(*rows[:_NAMES_TRIED], strict=True)):
        names = [cell for cell in cells if len(cell) < 4096 and IMAGE_NAME.fullmatch(cell.strip())]
        if any(local_image(name, folder) for name in names):
            return place, True
        if naming is None and 2 * len(names) > len(cells):
            naming = place
    return naming, False


def local_image(cell: str, folder: Path | None) -> Path | None:
    """Returns the picture that a cell names, if it is on this machine or inside the folder.

    The folder is one that the user chose, so it may be on a share. No other share is touched: on
    Windows even looking would send the user's credentials.
    """
    name = cell.strip().replace("\\", "/")
    if not IMAGE_NAME.fullmatch(name):
        return None
    try:
        return next(filter(Path.is_file, _places(name, folder)), None)
    except OSError:
        return None


def _places(name: str, folder: Path | None) -> Iterator[Path]:
    is_remote = name.startswith(("//", "/??/", "/net/", "/Network/"))
    is_address = re.match(r"[A-Za-z][\w+.-]+:", name)
    path = Path(os.path.normpath((folder or Path()) / name))
    is_on_a_share = path.drive.startswith("\\\\") or path.parts[1:2] in (("net",), ("Network",))
    if (folder and path.is_relative_to(folder)) or (
        not (is_remote or is_address or is_on_a_share) and path.is_absolute()
    ):
        yield path
    parts = [part for part in name.split("/") if part]
    if folder and not is_address and ".." not in parts:
        # The same folder may go by another path here, as a mounted share does.
        own = [place + 1 for place, part in enumerate(parts[:-1]) if part == folder.name]
        for start in own or range(2, len(parts) if is_remote else 0):
            if not any(":" in part for part in parts[start:]):
                yield folder.joinpath(*parts[start:])
