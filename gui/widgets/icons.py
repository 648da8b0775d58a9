"""Icons, drawn as text from the Phosphor font."""

import json
from functools import cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainter

from engine.system.locations import icon_font_files


@cache
def _icons() -> tuple[str, dict[str, str]]:
    font, names = icon_font_files()
    [family] = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return family, json.loads(names.read_bytes())


def draw_icon(painter: QPainter, place: QRect, name: str, size: int = 18) -> None:
    """Draws it in the painter's pen."""
    family, codes = _icons()
    font = QFont(family)
    font.setPixelSize(size)
    painter.setFont(font)
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
