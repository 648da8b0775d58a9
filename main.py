"""Fourfold's entry point: the window, or `evaluate` on the command line."""

import gc
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

USAGE = """usage: fourfold [FILE]          open the window
       fourfold evaluate ...    results without a window; see fourfold evaluate --help
       fourfold plan ...        how many cases a study needs
       fourfold reconstruct ... the tables behind a paper's rounded figures
       fourfold --version"""


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # A windowed program on Windows has none.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _prepare_environment() -> None:
    from engine.system.locations import cache_folder

    # Nothing here multiplies large matrices, and starting the thread pool takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nothing is drawn with OpenGL, and looking for a driver is slow.
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")
    # Jupyter names a backend that is not here, and matplotlib then refuses to load.
    os.environ.pop("MPLBACKEND", None)
    # PyInstaller gives matplotlib a new folder at each start, where it would scan the fonts again.
    try:
        folder = cache_folder() / "matplotlib"
        folder.mkdir(parents=True, exist_ok=True)
        os.environ["MPLCONFIGDIR"] = str(folder)
    except (OSError, RuntimeError):
        pass


def _command(name: str) -> Callable[[list[str]], int] | None:
    if name == "evaluate":
        from engine.cli.evaluate import evaluate

        return evaluate
    if name == "plan":
        from engine.cli.plan import plan

        return plan
    if name == "reconstruct":
        from engine.cli.reconstruct import reconstruct

        return reconstruct
    return None


def main() -> int:
    # Installed from a wheel, engine/ and gui/ lie beside this file and not on the path.
    if not getattr(sys, "frozen", False):
        sys.path.insert(0, str(Path(__file__).resolve().parent))
    _prepare_streams()
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else ""
    if first == "--version":
        from engine import __version__

        print(f"Fourfold {__version__}")
        return 0
    if first in ("-h", "--help"):
        print(USAGE)
        return 0
    _prepare_environment()
    gc.disable()  # Loading makes no garbage, and the window collects on its own schedule.
    command = _command(first)
    if command is None and (first.startswith("-") or len(arguments) > 1):
        print(USAGE, file=sys.stderr)
        return 2
    if command:
        gc.freeze()
        gc.enable()
        from engine.system import scratch

        scratch.sweep()
        scratch.clear_on_signals()
        return command(arguments[1:])
    from gui.application import run

    return run(Path(first) if first else None)


if __name__ == "__main__":
    sys.exit(main())
