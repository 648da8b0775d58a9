"""What Qt must be told, before it starts, about the Linux desktop that it finds."""

from collections.abc import Mapping


def qt_settings(environment: Mapping[str, str]) -> dict[str, str]:
    settings = {}
    # The built app has no Wayland plugin, and Qt aborts unless it is given another to try.
    if (platform := environment.get("QT_QPA_PLATFORM", "")).startswith("wayland"):
        settings["QT_QPA_PLATFORM"] = f"{platform};xcb"
    # Fcitx's plugin is made for the system's Qt and not for ours, but Fcitx 5 also speaks IBus.
    named = environment.get("QT_IM_MODULE") or environment.get("XMODIFIERS", "")
    if "fcitx" in named or "fcitx" in environment.get("QT_IM_MODULES", ""):
        settings |= {"QT_IM_MODULE": "ibus", "QT_IM_MODULES": "ibus", "IBUS_USE_PORTAL": "1"}
    return settings
