"""Fonts and colours, light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from engine.present.charts.scene import DARK, LIGHT, Palette
from engine.system.locations import font_files

Role = QPalette.ColorRole


def install_fonts() -> None:
    """The bundled fonts stand behind the system's, for a machine that has no Japanese font."""
    bundled = [
        family
        for file in font_files()
        for family in QFontDatabase.applicationFontFamilies(
            QFontDatabase.addApplicationFont(str(file))
        )
    ]
    font = QApplication.font()
    font.setFamilies(list(dict.fromkeys([font.family(), *bundled])))
    QApplication.setFont(font)


def wanted(appearance: str) -> Palette:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if appearance == "dark" or (system_is_dark and not appearance) else LIGHT


def current() -> Palette:
    return DARK if QApplication.palette().color(Role.Base).lightness() < 128 else LIGHT


def tint(colour: str, strength: float, palette: Palette | None = None) -> QColor:
    """The paper, with some of a colour in it."""
    paper, ink = QColor((palette or current()).paper), QColor(colour)
    pairs = (paper.red(), ink.red()), (paper.green(), ink.green()), (paper.blue(), ink.blue())
    return QColor(*(round(a + (b - a) * strength) for a, b in pairs))


def warning() -> QColor:
    return QColor("#ff9d8f" if current() is DARK else "#b3261e")


def apply(colours: Palette) -> None:
    window = tint(colours.muted, 0.2 if colours is DARK else 0.09, colours)
    palette = QPalette(tint(colours.muted, 0.25 if colours is DARK else 0.04, colours), window)
    for role, colour in (
        (Role.Base, QColor(colours.paper)),
        (Role.AlternateBase, window),
        (Role.ToolTipBase, QColor(colours.paper)),
        (Role.Highlight, tint(colours.main, 0.36, colours)),
        (Role.Link, QColor(colours.main)),
        (Role.LinkVisited, QColor(colours.main)),
        (Role.Accent, QColor(colours.main)),
        (Role.PlaceholderText, QColor(colours.muted)),
    ):
        palette.setColor(role, colour)
    for role in (
        Role.WindowText,
        Role.Text,
        Role.ButtonText,
        Role.ToolTipText,
        Role.HighlightedText,
    ):
        palette.setColor(role, QColor(colours.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, role, tint(colours.muted, 0.7, colours))
    QApplication.setPalette(palette)
