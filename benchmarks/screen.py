"""A virtual X screen whose pixels can be read from outside the programs on it."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.data.matrix import Array

WIDTH, HEIGHT = 1280, 720
# Clear of the dots and the slider, which are painted before the plot is.
_PARTS = {"matrix": np.s_[::2, :430:2], "plot": np.s_[200:560:2, 460:970:2]}


@dataclass(frozen=True)
class Screen:
    display: str
    pixels: Array  # 0xRRGGBB, live.

    def count(self, colour: str, part: str) -> int:
        """Of every fourth pixel."""
        return int(np.count_nonzero(self.pixels[_PARTS[part]] & 0xFFFFFF == int(colour[1:], 16)))

    def wait_for(self, colour: str, part: str, at_least: int = 8, seconds: float = 60) -> None:
        deadline = time.monotonic() + seconds
        while self.count(colour, part) < at_least:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{colour} never appeared on the {part}")
            time.sleep(0.005)


@contextmanager
def virtual_screen(folder: Path) -> Iterator[Screen]:
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    command += ["-dpi", "96", "-noreset", "-nolisten", "tcp", "-fbdir", str(folder)]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        try:
            os.close(writing)
            with os.fdopen(reading) as pipe:
                display = f":{pipe.readline().strip()}"
            file = folder / "Xvfb_screen0"
            header = file.stat().st_size - 4 * WIDTH * HEIGHT
            yield Screen(display, np.memmap(file, "<u4", "r", header, (HEIGHT, WIDTH)))
        finally:
            server.terminate()
