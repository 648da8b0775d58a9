"""Every feature on 20,000 rows and on ten times as many, by the command line and in the window."""

import shlex
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.driving import discard, settle
from benchmarks.files import fourfold
from benchmarks.measuring import Result, seconds, whole_process
from benchmarks.window import longest_stall, new_window
from engine.data.matrix import Array
from gui.command_table import PAGE_TITLES

_SIZES = 20_000, 200_000
_DAYS = 30
_LOG = "log.csv --actual truth --score new --positive NG"
_KINDS = "kinds.csv --actual truth --predicted new"
_JOBS = {
    "a goal, with a safety margin": f"{_LOG} --min-recall 0.9 --assured",
    "500 groups": f"{_LOG} --by lot",
    "groups by day": f"{_LOG} --by time:day",
    "weak spots": f"{_LOG} --slices",
    "a threshold for each product": f"{_LOG} --min-recall 0.9 --threshold-by product",
    "a threshold from other cases": f"{_LOG} --best f1 --tune-where shift=day --where shift=night",
    "a grey zone": f"{_LOG} --grey-floors 0.95,0.95",
    "a baseline and a margin": f"{_LOG} --baseline old --margin 0.05",
    "clusters": f"{_LOG} --cluster lot --methods published",
    "weights and money": f"{_LOG} --weight w --best cost --cost-fn amount --cost-fp 5 --baseline old",
    "a checked sample": "checked.csv --unchecked scale --min-recall 0.8 --threshold-by product",
    "a folder of logs": "days --actual truth --score new --positive NG --by time:week",
    "a second file of truths": "calls.csv --truth truths.csv --on serial --score new",
    "100 classes and two rivals": f"{_KINDS} --versus old --versus other",
    "answering automatically": f"{_KINDS} --score sure --score-is confidence --min-accuracy 0.9",
    "several labels": "labels.csv --actual truth --predicted new --multi-label",
    "raters": "kinds.csv --raters truth,new,old,other --field agreement",
}


def write_files(folder: Path, rows: int) -> None:
    generator = np.random.default_rng(rows)

    def pick(among: Any) -> Array:
        return np.asarray(generator.choice(among, rows))

    def chance() -> Array:
        return generator.random(rows)

    is_bad, minutes = chance() < 0.08, np.sort(generator.integers(0, _DAYS * 1440, rows))
    new, old = (1 / (1 + np.exp(-generator.normal(gap * is_bad - 2))) for gap in (3.5, 3))
    log = pd.DataFrame(
        {
            "serial": np.char.add("S", np.arange(rows).astype(str)),
            "time": np.datetime64("2026-03-01T00:00") + minutes,
            "product": pick([f"BRK-{n}" for n in range(12)]),
            "lot": pick([f"L{n}" for n in range(500)]),
            "shift": pick(["day", "night"]),
            "amount": np.round(generator.lognormal(4, 1, rows), 2),
            "w": pick([0.5, 1, 20]),
            "truth": np.where(is_bad, "NG", "OK"),
            "new": new.round(5),
            "old": old.round(5),
        }
    )
    (folder / "days").mkdir(parents=True)
    plain = log[["serial", "time", "product", "truth", "new"]]
    for day, part in plain.groupby(minutes // 1440):
        part.to_csv(folder / "days" / f"{day}.csv", index=False)
    truth = pick(100)
    calls = {n: np.where(chance() < 0.8, truth, pick(100)) for n in ("new", "old", "other")}
    sets = np.array([f"t{a};t{b}" for a in range(10) for b in range(10)])
    tables = {
        "log": log,
        "checked": plain.rename(columns={"new": "score"}).assign(
            truth=log.truth.where((new >= 0.5) | (chance() < 0.1)),
            predicted=np.where(new >= 0.5, "NG", "OK"),
        ),
        "calls": log[["serial", "new"]],
        "truths": log[["serial", "truth"]].sample(frac=1, random_state=0),
        "kinds": pd.DataFrame({"truth": truth, **calls})
        .map("c{}".format)
        .assign(sure=((chance() + (truth == calls["new"])) / 2).round(4)),
        "labels": pd.DataFrame({"truth": sets[truth], "new": sets[calls["new"]]}),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)


def features(folder: Path) -> Iterator[Result]:
    """The command writes a project and a full report. The window opens that, and shows each page."""
    window, homes = new_window(folder, "features"), [folder / f"jobs-{n}" for n in _SIZES]
    for home, rows in zip(homes, _SIZES, strict=True):
        write_files(home, rows)

    def visit(path: Path, stalls: list[float]) -> None:
        stalls.append(longest_stall(window, partial(window.opener.open, path), quiet=0.35))
        for page in filter(window.session.has_page, PAGE_TITLES):
            stalls.append(longest_stall(window, partial(window.session.look_at, page=page), 0.05))
            settle(window)
        window.session.mark_saved(window.session.work, None)

    for name, job in _JOBS.items():
        times, visits, stalls = [], [], list[float]()
        for home in homes:
            with chdir(home):
                outputs = "-o", "p.fourfold", "-o", "r.pdf"
                times.append(whole_process(*fourfold(*shlex.split(job), *outputs))[0])
            visits.append(seconds(partial(visit, home / "p.fourfold", stalls)))
        for what, (few, many) in (("command", times), ("window", visits)):
            stalled = f"; longest stall {1000 * max(stalls):.0f} ms" * (what == "window")
            detail = f"{few:.1f} s, {many:.1f} s{stalled}"
            yield Result(f"{name}, {what}: 10× / 1×", many / few, detail, at_most=10)
    discard(window)
