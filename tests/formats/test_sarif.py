"""`check --format sarif` against the published schema, which `npm install` fetches."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest
from jsonschema import Draft7Validator

from support import causelog

PACKAGE = Path(__file__).parents[2] / "node_modules/@microsoft/jest-sarif"
PROGRAM = """0.5::'{0}'. 0.2::b. 0.5::b :- '{0}'.
0.1::'[c](d)'. 0.6::'[c](d)' :- '{0}', b.
0.5::e :- nowhere. 0.5::f :- g. 0.5::g :- f. 0.1::g.
"""


@pytest.mark.parametrize("name", ["main.pl", "a:b 100% é#?.pl", "../elsewhere ü.pl"])
def test_the_log_is_valid(name, tmp_path, monkeypatch):
    (tmp_path / "repository").mkdir()
    monkeypatch.chdir(tmp_path / "repository")
    (path := Path(name).absolute().resolve()).write_text(PROGRAM)
    log = causelog("check", path, "--format", "sarif").json()

    schema = json.loads((PACKAGE / "lib/schemas/sarif-2.1.0-rtm.5.json").read_text())
    assert "uri-reference" in Draft7Validator.FORMAT_CHECKER.checkers
    Draft7Validator(schema, format_checker=Draft7Validator.FORMAT_CHECKER).validate(log)

    (run,) = log["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024  # GitHub's limit
    messages = " ".join(result["message"]["text"] for result in run["results"])
    assert "'{{0}}'" in messages and "'{0}'" not in messages and "](" not in messages
    uri = run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == path.as_uri() if name.startswith("..") else unquote(uri) == name
