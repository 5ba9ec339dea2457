"""Runs a program through the command line and checks its `% expect` comments.

    % expect STATUS                   on a clause's first line; `verified` also accepts
                                      `verified-everywhere`, and `verified-here` does not
    % expect verdict VALUE            likewise for any property
    % expect diagnostic CODE          `warning` stands for any warning or error on this line
    % expect no-diagnostic CODE
    % expect edges COUNT
    % expect query ARGUMENTS = PROBABILITY [TRUST]

`a|b` accepts either value. An error that no comment expects fails the case.
"""

import re

import pytest

from support import causelog

STATUS_NAMES = {"verified": ["verified", "verified-everywhere"], "verified-here": ["verified"]}


def check_program(path):
    lines = path.read_text(encoding="utf-8").split("\n")
    expectations = [
        (number, words.split())
        for number, line in enumerate(lines, 1)
        for words in re.findall(r"% expect ([^%]+)", line)
    ]
    (report,) = causelog("check", path, "--format", "json").json()["files"]
    for line, words in expectations:
        check_expectation(path, report, line, words)
    for found in report["diagnostics"]:
        if found["severity"] == "error":
            assert any(covers(found, *expectation) for expectation in expectations), found


def covers(diagnostic, line, words):
    if words == ["diagnostic", "warning"]:
        return diagnostic["line"] == line and diagnostic["severity"] in ("warning", "error")
    return words[0] == "diagnostic" and diagnostic["code"] in words[1].split("|")


def check_expectation(path, report, line, words):
    match words:
        case [status]:
            allowed = {name for s in status.split("|") for name in STATUS_NAMES.get(s, [s])}
            found = {clause["status"] for clause in report["clauses"] if clause["line"] == line}
            assert found and found <= allowed, f"line {line}"
        case ["diagnostic", _]:
            assert any(covers(found, line, words) for found in report["diagnostics"]), words
        case ["no-diagnostic", codes]:
            assert not [d for d in report["diagnostics"] if d["code"] in codes.split("|")]
        case ["edges", count]:
            assert len(causelog("graph", path, "--format", "json").json()["edges"]) == int(count)
        case ["query", *rest]:
            split = rest.index("=")
            probability, *trust = rest[split + 1 :]
            (result,) = causelog("query", path, *rest[:split], "--format", "json").json()["results"]
            assert result["probability"] == pytest.approx(float(probability), abs=1e-6), words
            assert trust in ([], [result["trust"]]), words
        case [name, values]:
            assert {**report["properties"], "verdict": report["verdict"]}[name] in values.split("|")
        case _:
            pytest.fail(f"line {line}: cannot read the expectation {words}")
