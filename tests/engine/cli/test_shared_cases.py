"""The cases in the shared folder, whose answers come from published figures and other software."""

import json
import re

import pytest

from engine.cli.plan import plan
from engine.cli.reconstruct import reconstruct
from tests.support import SHARED, needs_shared

DONE = ["safety", "sampling", "baseline", "field", "files", "rules", "reports"]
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
    if first == "*":
        return [look_up(each, "/".join(rest)) for each in result]
    found = result[int(first) if isinstance(result, list) else first]
    return look_up(found, "/".join(rest)) if rest else found


def is_as_expected(found, expected, tolerance):
    match expected:
        case {"between": [low, high]}:
            return low <= found <= high
        case {"has": item}:
            return item in found
        case {"lacks": item}:
            return item not in found
        case list():
            return found == expected
    return found == pytest.approx(expected, abs=tolerance)


def check(case, evaluate):
    for arguments in case.get("before", ()):
        assert evaluate.run(*arguments)[0] == 0
    arguments = [SHARED / word if word.startswith("files/") else word for word in case["args"]]
    if "refused" in case:
        assert re.search(case["refused"], evaluate.refusal(*arguments), re.IGNORECASE)
        return
    if "or_asks" in case and evaluate.run(*arguments)[0] == 2:
        assert re.search(case["or_asks"], evaluate.refusal(*arguments))
        return
    result = evaluate.json(*arguments, exit=case.get("exit", 0))
    for path, expected in case.get("expect", {}).items():
        found = look_up(result, path)
        assert is_as_expected(found, expected, case.get("tolerance", 1e-9)), (path, found)
    for key, is_said in (("says", True), ("never_says", False)):
        for pattern in case.get(key, ()):
            report = (evaluate.folder / "out.md").read_text(encoding="utf-8")
            assert bool(re.search(pattern, report)) == is_said, pattern


@needs_shared
@pytest.mark.parametrize("case", CASES)
def test_case(case, evaluate):
    if "command" in case:
        evaluate.command = {"plan": plan, "reconstruct": reconstruct}[case["command"]]
    encoding = case.get("encoding", "utf-8")
    files = [evaluate.write(text, name, encoding) for name, text in case.get("files", {}).items()]
    before = [file.read_bytes() for file in files]
    check(case, evaluate)
    assert [file.read_bytes() for file in files] == before
