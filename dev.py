"""Set up what a task needs, then do it. Standard library only.

python dev.py run [ARGS]     start Fourfold
python dev.py test [ARGS]    run the tests
python dev.py check          lint, formatting, types and layers
python dev.py build          make the packaged app in dist/
python dev.py installer      make the Windows installer from that
python dev.py bench [NAMES]  measure speed and coverage
python dev.py mutate [ARGS]  count the planted faults that the tests notice
python dev.py generate       refresh the translations and the metrics page
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent

# What Qt's wheels expect the system to have, with the Debian package of each.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "X11-xcb": "libx11-xcb1",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-xfixes": "libxcb-xfixes0",
    "xcb-xkb": "libxcb-xkb1",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}
DISPLAY_PROGRAMS = {"Xvfb": "xvfb", "xauth": "xauth"}
BUILD_PROGRAMS = {"objdump": "binutils", "xz": "xz-utils"}


def call(*command: str | Path, cwd: Path | None = ROOT) -> None:
    status = subprocess.run(command, cwd=cwd, check=False).returncode
    if status:
        sys.exit(status)


def install_system_packages(programs: dict[str, str]) -> None:
    if sys.platform == "linux":
        missing = [p for name, p in QT_LIBRARIES.items() if not ctypes.util.find_library(name)]
        missing += [p for name, p in programs.items() if not shutil.which(name)]
        if not missing:
            return
        install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
        if os.geteuid() == 0 and shutil.which("apt-get"):
            os.environ["DEBIAN_FRONTEND"] = "noninteractive"
            for command in (["apt-get", "update"], install):
                subprocess.run(command, stdout=sys.stderr, check=True)
        else:
            print("Some system packages are missing. On Debian or Ubuntu, run:", file=sys.stderr)
            print("  sudo", *install, file=sys.stderr)


def environment(name: str, *groups: str) -> Path:
    """Return the Python of a virtual environment that holds the pinned groups."""
    folder = ROOT / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        try:
            venv.create(folder, with_pip=True, clear=True)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)  # Half an environment would pass for one.
            raise
    for group in groups:
        pins = ROOT / "requirements" / f"{group}.txt"
        digest = hashlib.sha256(pins.read_bytes()).hexdigest()
        stamp = folder / f"{group}.installed"
        if not stamp.exists() or stamp.read_text() != digest:
            print(f"Installing {pins.name} into {name} ...", file=sys.stderr)
            call(python, "-m", "pip", "install", "--quiet", "--requirement", pins)
            stamp.write_text(digest)
    return python


def run(arguments: list[str]) -> None:
    install_system_packages({})
    call(environment(".venv", "app"), ROOT / "main.py", *arguments, cwd=None)


def test(arguments: list[str]) -> None:
    install_system_packages(DISPLAY_PROGRAMS)
    call(environment(".venv", "app", "dev"), "-m", "pytest", *(arguments or ["-q", "-n", "auto"]))


def check(_: list[str]) -> None:
    programs = environment(".venv", "app", "dev").parent
    call(programs / "ruff", "check", ".")
    call(programs / "ruff", "format", "--check", ".")
    call(programs / "mypy")
    call(programs / "lint-imports", "--no-logo")


def build(arguments: list[str]) -> None:
    install_system_packages(BUILD_PROGRAMS)
    # Its own environment, so that no test library can end up in the app.
    call(environment(".venv-build", "app", "build"), "-m", "tools.package", *arguments)


def installer(_: list[str]) -> None:
    install_system_packages({"makensis": "nsis"})
    call(environment(".venv-build", "app", "build"), "-m", "tools.installer")


def bench(arguments: list[str]) -> None:
    install_system_packages(DISPLAY_PROGRAMS | BUILD_PROGRAMS)
    call(environment(".venv", "app", "dev"), "-m", "benchmarks", *arguments)


def mutate(arguments: list[str]) -> None:
    call(environment(".venv", "app", "dev", "mutation"), "-m", "tools.mutation", *arguments)


def generate(_: list[str]) -> None:
    python = environment(".venv", "app", "dev")
    call(python, "-m", "tools.translations")
    call(python, "-m", "tools.metrics_page")


def main() -> None:
    every_task = run, test, check, build, installer, bench, mutate, generate
    tasks = {task.__name__: task for task in every_task}
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Fourfold needs Python 3.11 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](sys.argv[2:])


if __name__ == "__main__":
    main()
