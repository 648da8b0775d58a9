"""The plots' fonts: the bundled ones, and the system's for any script that those lack."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FaceFlags, FT2Font
from matplotlib.text import Text

from engine.system.locations import font_files, japanese_font, screen_font_files

FAMILIES = ("Source Sans Pro", "DejaVu Sans", "IPAexGothic")
_FANCY = ("bold", "italic", "oblique", "light", "thin", "black", "serif", "mono", "unifont")
_fallbacks: dict[str, frozenset[int]] = {}  # The characters of each family that has been needed.


def install() -> None:
    # Each new size of text is matched against every font in the list, and a system has hundreds.
    manager = font_manager.fontManager
    manager.ttflist = [f for f in manager.ttflist if f.fname.startswith(get_data_path())]
    for file in (*screen_font_files(), japanese_font()):
        font_manager.fontManager.addfont(file)


@cache
def is_bundled(character: str) -> bool:
    return any(_font(file).get_char_index(ord(character)) for file in font_files())


@cache
def _font(file: Path) -> FT2Font:
    return FT2Font(str(file))


def fall_back(texts: Iterable[Text]) -> None:
    for text in texts:
        if text.get_text().isascii():
            continue
        lacking = [each for each in sorted(set(text.get_text()) - {"\n"}) if not is_bundled(each)]
        if families := dict.fromkeys(filter(None, map(_family_with, lacking))):
            text.set_fontfamily([*FAMILIES, *families])


@cache
def _family_with(character: str) -> str | None:
    code = ord(character)
    for family, codes in list(_fallbacks.items()):
        if code in codes:
            return family
    for file in _system_fonts():
        try:
            font = FT2Font(file)
            is_plain = FaceFlags.SCALABLE in font.face_flags and not (
                FaceFlags.COLOR in font.face_flags or "LastResort" in file
            )
            if is_plain and font.get_char_index(code):
                font_manager.fontManager.addfont(file)
                _fallbacks[font.family_name] = frozenset(font.get_charmap())
                return font.family_name
        except (OSError, RuntimeError):  # A file that FreeType cannot read.
            continue
    return None


@cache
def _system_fonts() -> list[str]:
    """Looks the fonts up afresh, as matplotlib's own list is as old as its cache.

    Plain faces come first.
    """

    def rank(file: str) -> tuple[int, str]:
        return sum(word in Path(file).name.lower() for word in _FANCY), file

    return sorted(font_manager.findSystemFonts(), key=rank)
