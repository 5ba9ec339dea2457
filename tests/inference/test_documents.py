"""The examples in the pages about queries do what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import causelog
import support
from causelog import api
from causelog.analysis import manual
from causelog.analysis.questions.queries import query_hints

ROOT = Path(__file__).parent.parent.parent
SESSIONS = re.findall(
    r"^\$ causelog (.*)\n((?:[^$`].*\n)*)", (ROOT / "docs/queries.md").read_text("utf-8"), re.M
)


@pytest.mark.parametrize(("command", "output"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_commands(command, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert support.causelog(*shlex.split(command)) == (0, output, "")


def test_the_api_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_the_package_exports_the_api():
    assert sorted(causelog.__all__) == sorted(api.__all__)


@pytest.mark.parametrize(
    "code", ["unknown-atom", "impossible-evidence", "unanswerable", "invalid-query"]
)
def test_manual_pages(code):
    example = re.search(r"```problog\n(.*?)```", manual.page(code), re.S)[1]
    (hint,) = query_hints(support.snapshot(example))
    assert [error.code for error in hint.errors] == [code]
