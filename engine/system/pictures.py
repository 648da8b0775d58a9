"""Finds the picture that a cell names, without ever reaching another machine."""

import os
import re
from collections.abc import Sequence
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
    """Returns the picture that a cell names, if it is a file on this machine."""
    name = cell.strip().replace("\\", "/")
    is_remote = name.startswith(("//", "/??/", "/net/", "/Network/")) or re.match(
        r"[A-Za-z][\w+.-]+:", name
    )
    if (
        not IMAGE_NAME.fullmatch(name)
        or is_remote
        or (folder is None and not Path(name).is_absolute())
    ):
        return None
    path = Path(os.path.normpath((folder or Path()) / name))
    # Checked before the disk is touched: on Windows even looking would send the user's credentials.
    if path.drive.startswith("\\\\") or path.parts[1:2] in (("net",), ("Network",)):
        return None
    try:
        return path if path.is_file() else None
    except OSError:
        return None
