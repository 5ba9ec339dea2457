"""The programs and commands in the docs do what they say, and the links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from causelog import __all__ as EXPORTED
from causelog import api
from causelog.analysis import manual
from causelog.explain.report import Status, Verdict
from expectations import check_program
from support import causelog

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("text", [text for page in PAGES for text in blocks(page, "problog")])
def test_a_program_does_what_its_comments_say(text, tmp_path):
    path = tmp_path / "example.pl"
    path.write_text(text, "utf-8")
    check_program(path)


@pytest.mark.parametrize("session", [text for page in PAGES for text in blocks(page, "console")])
def test_a_command_prints_what_is_shown(session, monkeypatch):
    """`...` stands for anything. Without it, the output is shown whole."""
    monkeypatch.chdir(ROOT)
    for command, shown in re.findall(
        r"^\$ causelog (.*)\n((?:[^$].*\n|\n)*)", session, re.MULTILINE
    ):
        run = causelog(*shlex.split(command))
        if "..." not in shown:
            assert (run.out + run.err).strip() == shown.strip()
        pieces = (r"\s+".join(map(re.escape, piece.split())) for piece in shown.split("..."))
        assert re.search(".*".join(pieces), run.out + run.err, re.DOTALL), run.out + run.err


def test_the_api_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_the_package_exports_the_api():
    assert sorted(EXPORTED) == sorted(api.__all__)


@each_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_diagnostic_is_listed():
    listed = re.findall(
        r"manual/([a-z-]+)\.md", (ROOT / "docs" / "diagnostics.md").read_text("utf-8")
    )
    assert set(listed) == set(manual.codes()) - {*Status, *Verdict}
