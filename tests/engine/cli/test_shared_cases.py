"""The cases in the shared folder, whose answers come from published figures and other software."""

import json
import re

import pytest

from engine.cli.plan import plan
from engine.cli.reconstruct import reconstruct
from tests.support import SHARED, needs_shared

DONE = ["comparing", "diagnostic", "import", "projects", "slices"]
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(
        [
            *SHARED.glob("cases/*.json"),
            *(p for name in DONE for p in SHARED.glob(f"pending/{name}.json")),
        ]
    )
    for case in json.loads(path.read_text(encoding="utf-8"))
]


def look_up(result, path):
    first, *rest = path.split("/")
    if first == "cells":
        actual, predicted = map(result["labels"].index, rest)
        return result["matrix"][actual][predicted]
    found = result[int(first) if isinstance(result, list) else first]
    return look_up(found, "/".join(rest)) if rest else found


@needs_shared
@pytest.mark.parametrize("case", CASES)
def test_case(case, evaluate):
    if "command" in case:
        evaluate.command = {"plan": plan, "reconstruct": reconstruct}[case["command"]]
    for name, text in case.get("files", {}).items():
        evaluate.write(text, name, case.get("encoding", "utf-8"))
    arguments = [SHARED / word if word.startswith("files/") else word for word in case["args"]]
    if "refused" in case:
        assert re.search(case["refused"], evaluate.refusal(*arguments))
        return
    if "or_asks" in case and evaluate.run(*arguments)[0]:
        assert re.search(case["or_asks"], evaluate.refusal(*arguments))
        return
    result = evaluate.json(*arguments, exit=case.get("exit", 0))
    for path, expected in case["expect"].items():
        if not isinstance(expected, list):
            expected = pytest.approx(expected, abs=case.get("tolerance", 1e-9))
        assert look_up(result, path) == expected, path
