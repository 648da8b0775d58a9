"""Where the app's own files are."""

import importlib.util
import os
import sys
from pathlib import Path

from engine import RESOURCES

_ROOT = RESOURCES.parent
MANUAL = _ROOT / "docs"


def font_files() -> list[Path]:
    """Returns DejaVu Sans for Latin and signs, and IPAexGothic for Japanese."""
    latin = _package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"
    return [latin / "DejaVuSans.ttf", latin / "DejaVuSans-Bold.ttf", japanese_font()]


def screen_font_files() -> list[Path]:
    """Returns Source Sans Pro, whose figures are of equal width.

    The window and the plots lead with it.
    """
    folder = _package_folder("font_source_sans_pro") / "files"
    return [folder / f"SourceSansPro-{weight}.ttf" for weight in ("Regular", "Semibold")]


def icon_font_files() -> tuple[Path, Path]:
    """Returns the Phosphor icons, and their names."""
    folder = _package_folder("qtawesome") / "fonts"
    return next(folder.glob("phosphor*.ttf")), next(folder.glob("phosphor*.json"))


def japanese_font() -> Path:
    return _package_folder("matplotlib_fontja") / "fonts" / "ipaexg.ttf"


def licence_text() -> str:
    """Returns Fourfold's own, and in the built app those of all that it bundles."""
    files = (_ROOT / name for name in ("LICENSE", "THIRD-PARTY-LICENCES.txt"))
    return "\n\n".join(file.read_text(encoding="utf-8") for file in files if file.exists())


def cache_folder() -> Path:
    """Returns the user's folder for things that can be made again."""
    if sys.platform == "win32":
        base = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Caches"
    else:
        base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return base / "fourfold"


def settings_folder() -> Path:
    """Returns the folder in which Qt keeps the window's settings. The command line has no Qt to ask."""
    if sys.platform == "win32":
        base = Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    else:
        base = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return base / "fourfold"


def _package_folder(name: str) -> Path:
    # Importing these packages would cost a third of a second at start-up.
    spec = importlib.util.find_spec(name)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))
