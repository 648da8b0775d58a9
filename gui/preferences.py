"""How the user likes things shown. It is kept between runs and is no part of a project."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QSettings

from engine.present.charts.scene import DEFAULT_LAYERS, LAYERS
from engine.present.fields_of_work import FIELDS
from engine.present.layout import LAYOUTS, Layout
from engine.text import LANGUAGES, Text, Wording, msg
from engine.text.vocabulary import FieldId

OPTIONS: dict[str, dict[Any, Text]] = {
    "language": {"": msg("As the system"), **LANGUAGES},
    "field": {name: field.title for name, field in FIELDS.items()},
    "percent": {False: msg("Decimals"), True: msg("Percentages")},
    "digits": {digits: digits for digits in range(2, 7)},
    "appearance": {"": msg("As the system"), "light": msg("Light"), "dark": msg("Dark")},
    "layout": {**LAYOUTS},
    "shares": {
        "": msg("Counts"),
        "row": msg("Shares of the row"),
        "column": msg("Shares of the column"),
        "all": msg("Shares of all cases"),
    },
    "more_metrics": {False: "", True: ""},
}
_RECENT_FILES = 10


@dataclass(frozen=True)
class Preferences:
    language: str = ""
    field: FieldId = "ml"
    percent: bool = True
    digits: int = 3
    appearance: str = ""
    layout: Layout = "positive_first"  # Choosing a field sets it.
    shares: str = ""
    more_metrics: bool = False
    layers: frozenset[str] = DEFAULT_LAYERS

    @classmethod
    def load(cls) -> "Preferences":
        settings = QSettings()
        known = {
            name: option
            for name, options in OPTIONS.items()
            for option in options
            if str(option) == settings.value(name)
        }
        layers = str(settings.value("layers", " ".join(DEFAULT_LAYERS))).split()
        if "field" not in known:  # As version 1.0 left them.
            known["field"] = "diagnostic" if settings.value("clinical") == "True" else "ml"
            layers.append("best")
        return cls(**known, layers=frozenset(LAYERS.keys() & layers))

    def save(self) -> None:
        settings = QSettings()
        for name, value in asdict(self).items():
            settings.setValue(name, " ".join(sorted(value)) if name == "layers" else str(value))

    def wording(self, unit: tuple[str, str] | None = None) -> Wording:
        system = "ja" if QLocale().uiLanguages()[0].startswith("ja") else "en"
        return Wording(self.language or system, self.field, self.percent, self.digits, unit=unit)


def recent_files() -> list[Path]:
    return [Path(name) for name in str(QSettings().value("recent", "")).split("\n") if name]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent_files()]))[:_RECENT_FILES]
    QSettings().setValue("recent", "\n".join(map(str, paths)))
    QSettings().setValue("folder", str(paths[0].parent))


def forget_files() -> None:
    QSettings().remove("recent")
