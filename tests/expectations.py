"""Runs a program through the command line and checks its `% expect` comments.

    % expect STATUS                   on a clause's first line; `verified` also accepts
                                      `verified-everywhere`, and `verified-here` does not
    % expect verdict VALUE            likewise for any property
    % expect diagnostic CODE          `warning` stands for any warning or error on this line
    % expect no-diagnostic CODE
    % expect evidence VALUE           on a clause's first line
    % expect edges COUNT              likewise `robust`
    % expect query ARGUMENTS = PROBABILITY [TRUST]
                                      the first answer counts, and a sampled one must cover the
                                      probability; `PROBABILITY|refused` accepts an error too
    % expect effect CAUSE EFFECT = DIFFERENCE IDENTIFICATION [TRUST]
    % expect adjust CAUSE EFFECT = SET...
                                      each set that is offered, as `a+b`, or `{}` if it is empty

`a|b` accepts either value. An error that no comment expects fails the case.
"""

import re

import pytest

from support import causelog

TOLERANCE = 1e-6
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
        case ["evidence", values]:
            found = {clause["evidence"] for clause in report["clauses"] if clause["line"] == line}
            assert found and found <= set(values.split("|")), f"line {line}"
        case [("edges" | "robust") as kind, count]:
            edges = causelog("graph", path, "--format", "json").json()["edges"]
            assert sum(kind == "edges" or edge["robust"] for edge in edges) == int(count), words
        case [command, *rest] if "=" in rest:
            split = rest.index("=")
            reply = causelog(command, path, *rest[:split], "--format", "json").json()
            assert REPLIES[command](reply, *rest[split + 1 :]), (words, reply)
        case [name, values]:
            assert {**report["properties"], "verdict": report["verdict"]}[name] in values.split("|")
        case _:
            pytest.fail(f"line {line}: cannot read the expectation {words}")


def query_holds(reply, wanted, trust=None):
    probability, _, refusal = wanted.partition("|")
    if not reply["results"]:
        return bool(refusal and reply["errors"])
    result = reply["results"][0]
    low, high = result.get("interval") or [result["probability"]] * 2
    is_covered = low - TOLERANCE < float(probability) < high + TOLERANCE
    return is_covered and trust in (None, result["trust"])


def effect_holds(reply, difference, identification, trust=None):
    is_close = abs(reply["difference"] - float(difference)) < TOLERANCE
    is_identified = reply["identification"] == identification
    return is_close and is_identified and trust in (None, reply["trust"])


def adjust_holds(reply, *sets):
    return {"+".join(sorted(names)) or "{}" for names in reply["sets"]} == set(sets)


REPLIES = {"query": query_holds, "effect": effect_holds, "adjust": adjust_holds}
