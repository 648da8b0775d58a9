"""The cases in the shared folder, whose answers come from published figures and other software."""

import json
import re

import pytest

from tests.support import SHARED, needs_shared

DONE = ["projects"]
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
    return look_up(result[first], "/".join(rest)) if rest else result[first]


@needs_shared
@pytest.mark.parametrize("case", CASES)
def test_case(case, evaluate):
    for name, text in case.get("files", {}).items():
        evaluate.write(text, name, case.get("encoding", "utf-8"))
    arguments = [SHARED / word if word.startswith("files/") else word for word in case["args"]]
    if "refused" in case:
        assert re.search(case["refused"], evaluate.refusal(*arguments))
        return
    result = evaluate.json(*arguments)
    found = {path: look_up(result, path) for path in case["expect"]}
    assert found == pytest.approx(case["expect"], abs=case.get("tolerance", 1e-9))
