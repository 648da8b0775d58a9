"""One type scale, one spacing scale and the palette, light and dark."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from engine import RESOURCES
from engine.present.palette import DARK, LIGHT, Palette
from engine.system.locations import font_files, screen_font_files

Role = QPalette.ColorRole

# In pixels.
SMALL, BODY, TITLE, HEADLINE, FIGURE = 13, 14, 16, 19, 28
TIGHT, GAP, WIDE = 4, 8, 16
CONTROL, RADIUS = 28, 7
CENTRED = Qt.AlignmentFlag.AlignCenter


def install_fonts() -> None:
    """The system's font stands second, as its Japanese is the one that the user knows."""
    first, *_ = own = [_family(str(file)) for file in (*screen_font_files(), *font_files())]
    usual = QApplication.font()
    usual.setFamilies(list(dict.fromkeys([first, usual.family(), *own[2:]])))
    usual.setPixelSize(BODY)
    usual.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    QApplication.setFont(usual)


def _family(file: str) -> str:
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(file))[0]


@cache
def font(size: int = BODY, strong: bool = False) -> QFont:
    made = QApplication.font()
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return made


def wanted(appearance: str) -> Palette:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if appearance == "dark" or (system_is_dark and not appearance) else LIGHT


def current() -> Palette:
    return DARK if QApplication.palette().color(Role.Base).lightness() < 128 else LIGHT


def tint(colour: str, strength: float) -> QColor:
    return QColor(current().tint(colour, strength))


def warning() -> QColor:
    return QColor(current().alarm)


def apply(colours: Palette) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.styleSheet() == (sheet := _style_sheet(colours)):
        return
    palette = QPalette(QColor(colours.paper), QColor(colours.paper))
    for role, colour in (
        (Role.Base, colours.paper),
        (Role.AlternateBase, colours.ground),
        (Role.Mid, colours.faint),
        (Role.ToolTipBase, colours.paper),
        (Role.Highlight, colours.tint(colours.main, 0.22)),
        (Role.Link, colours.main),
        (Role.LinkVisited, colours.main),
        (Role.Accent, colours.main),
        (Role.PlaceholderText, colours.muted),
    ):
        palette.setColor(role, QColor(colour))
    disabled = QColor(colours.tint(colours.muted, 0.6))
    for role in (
        Role.WindowText,
        Role.Text,
        Role.ButtonText,
        Role.ToolTipText,
        Role.HighlightedText,
    ):
        palette.setColor(role, QColor(colours.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, role, disabled)
    application.setPalette(palette)
    application.setStyleSheet(sheet)


def _style_sheet(colours: Palette) -> str:
    return Template((RESOURCES / "window.qss").read_text(encoding="utf-8")).substitute(
        vars(colours),
        edge=colours.tint(colours.muted, 0.4),
        wash=colours.tint(colours.muted, 0.1),
        chosen=colours.tint(colours.main, 0.1),
        disabled=colours.tint(colours.muted, 0.6),
    )
