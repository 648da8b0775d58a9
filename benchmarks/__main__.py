"""`python dev.py bench [NAMES]`. It exits with 1 if a target is missed."""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.screen import virtual_screen

BENCHMARKS = {
    "keystroke": "window",
    "drag_step": "window",
    "drag": "window",
    "stalls": "window",
    "endurance": "window",
    "evaluate": "files",
    "ordinary": "ordinary",
    "features": "features",
    "scaling": "files",
    "ranking": "models",
    "diagnostics": "diagnostics",
    "classes": "classes",
    "narrowing": "weak_spots",
    "clean_slices": "weak_spots",
    "start": "start",
    "coverage": "simulations",
    "weighted_coverage": "weighted",
    "weighted_groups": "weighted",
    "rules_coverage": "rules",
    "accuracy_floor": "rules",
    "verdicts": "simulations",
    "holdout": "simulations",
    "findings": "findings",
}


def run_here(name: str, folder: Path) -> bool:
    are_met = True
    for result in getattr(importlib.import_module(f"benchmarks.{BENCHMARKS[name]}"), name)(folder):
        print(f"{name:10} {result}", flush=True)
        are_met &= result.is_met
    return are_met


def main() -> int:
    if sys.argv[1:2] == ["--here"]:
        return not run_here(sys.argv[2], Path(sys.argv[3]))
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"Unknown: {' '.join(unknown)}. There are: {' '.join(BENCHMARKS)}")
    # Each in its own process, on one screen, sharing the data files that they make.
    with tempfile.TemporaryDirectory() as folder, virtual_screen(Path(folder)) as screen:
        environment = os.environ | {"DISPLAY": screen.display, "OPENBLAS_NUM_THREADS": "1"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # The peers' modules are compiled too.
        commands = ([sys.executable, "-m", "benchmarks", "--here", name, folder] for name in names)
        return max(subprocess.run(command, env=environment).returncode != 0 for command in commands)


if __name__ == "__main__":
    sys.exit(main())
