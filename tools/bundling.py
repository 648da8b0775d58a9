"""What goes into the built app beyond PyInstaller's own choice, and what stays out."""

import re
import subprocess
import sys
from typing import Any

from engine import __version__

UNUSED_MODULES = [
    "tkinter",
    "setuptools",
    "pip",
    "ssl",
    "_ssl",
    "readline",
    "PySide6.QtNetwork",
    "PySide6.QtDBus",
    "PySide6.QtOpenGL",
    "PySide6.QtTest",
    "PIL._avif",
    # Only scipy.special is used.
    *(f"scipy.{part}" for part in ("sparse", "optimize", "linalg", "spatial", "stats")),
    *(f"scipy.{part}" for part in ("interpolate", "integrate", "fft", "ndimage")),
]
# A desktop has these, and PyInstaller leaves them to it; a bare system does not.
_LINUX_LIBRARIES = ("libGL.so.1", "libEGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1")
_UNUSED_FILES = re.compile(
    r"translations/(?!qtbase_ja)"
    r"|plugins/(tls|networkinformation|egldeviceintegrations|xcbglintegrations|generic|wayland[^/]*)/"
    r"|libq(eglfs|linuxfb|minimal|minimalegl|vkkhrdisplay|vnc|wayland|gtk3|pdf)[.-]"
    r"|Qt6(Network|Qml|Quick|Pdf|OpenGL|Egl|Wayland|WlShell|VirtualKeyboard)|virtualkeyboard"
    r"|opengl32sw|mpl-data/(sample_data|images|fonts/(afm|pdfcorefonts))/"
    r"|lib(gtk|gdk|cairo|pango|atk|atspi|epoxy|wayland)"
)


def system_libraries() -> list[tuple[str, str]]:
    if sys.platform != "linux":
        return []
    known = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)
    paths = dict(reversed(re.findall(r"(\S+) \(.*64.*\) => (\S+)", known)))
    return [(paths[name], ".") for name in _LINUX_LIBRARIES]


def without_unused(files: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    return [entry for entry in files if not _UNUSED_FILES.search(entry[0].replace("\\", "/"))]


def quick_to_import(modules: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """matplotlib rewrites its docstrings as it is imported, so it is compiled without them."""
    plotting = ("matplotlib", "mpl_toolkits")
    return [
        (name, path, "PYMODULE-2" if name.partition(".")[0] in plotting else kind)
        for name, path, kind in modules
    ]


def windows_version(program: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    fields = {
        "ProductName": "Fourfold",
        "FileDescription": "Fourfold",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{program}.exe",
    }
    strings = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in fields.items()])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [
            info.StringFileInfo([strings]),
            info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])]),
        ],
    )
