"""Every diagnostic and status has a page, and the example on each page shows what it says."""

import re
from pathlib import Path

import pytest

import causelog
import support
from causelog.analysis import manual
from causelog.analysis.questions.queries import query_hints
from causelog.explain.report import Status, Verdict
from support import snapshot

SOURCE = "".join(path.read_text("utf-8") for path in Path(causelog.__file__).parent.rglob("*.py"))
DECLARED = re.findall(r'= Check\(\s*"([a-z-]+)"', SOURCE)


def test_pages_and_codes_correspond():
    assert len(DECLARED) == len(set(DECLARED))
    assert set(manual.codes()) == {*DECLARED, *Status, *Verdict}


@pytest.mark.parametrize("code", manual.codes())
def test_the_example_shows_it(code, tmp_path):
    page = manual.page(code)
    assert page.startswith(f"# {code}\n\n") and manual.summary(code).endswith(".")
    if network := re.search(r"## Example\n+```bif\n(.*?)```", page, re.DOTALL):
        (tmp_path / "example.bif").write_text(network[1], "utf-8")
        assert f"[{code}]" in support.causelog("import", tmp_path / "example.bif").err
        return
    example = re.search(r"## Example\n.*?```problog\n(.*?)```", page, re.DOTALL)[1]
    tables = re.findall(r"`(\w+\.csv)`:\n\n```csv\n(.*?)```", page, re.DOTALL)
    program = snapshot(example, dict(tables))
    report = program.report
    shown = {report.verdict, *(c.status for c in report.clauses)}
    shown |= {error.code for hint in query_hints(program) for error in hint.errors}
    assert code in shown | {diagnostic.code for diagnostic in report.diagnostics}
