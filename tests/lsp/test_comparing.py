"""The lens that compares a branching program with a learned graph."""

import base64
import re
import shlex
import sys
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
from lsprotocol import types

import causelog
from lsp.editor import Editor

pytestmark = pytest.mark.pgmpy

ROOT = Path(__file__).parents[2]
ALGORITHM_2 = (ROOT / "examples/algorithm2.pl").read_text()
EXTRA = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"][
    "compare"
]
NAMES = [re.split("[<>=; ]", requirement)[0] for requirement in EXTRA]


async def comparison_lenses(tab):
    await tab.verdict()
    return [lens for lens in await tab.lenses() if "Compare" in lens.command.title]


async def test_the_lens_sits_on_the_diagnostic_and_runs_the_comparison(editor):
    tab = editor.open(ALGORITHM_2)
    [lens] = await comparison_lenses(tab)
    [warning] = [d for d in tab.diagnostics if d.code == "branch-dependent-direction"]
    assert lens.range.start == warning.range.start
    assert (await tab.ask("intervention", loop=lens.command.arguments[1])).answer.startswith("a(")
    assert "no longer there" in (await tab.ask("intervention", loop=1)).failure
    assert "cannot read" in (await tab.ask("comparison", do="a(")).failure

    found = (await tab.ask("comparison", do="do(a(3))")).answer
    assert found.intervention == "a(3)"
    [fit] = [fit for fit in found.after.fits if fit.variable == "c"]
    assert fit.distances[0] > 3 * fit.noise
    assert base64.b64decode(found.after.plot).startswith(b"\x89PNG")


async def test_a_loop_in_a_consulted_file_has_its_lens_on_the_first_line(editor, trade):
    assert await comparison_lenses(trade) == []
    (editor.folder / "rules.pl").write_text(ALGORITHM_2)
    [lens] = await comparison_lenses(editor.open("\n:- consult(rules).", "main.pl"))
    assert lens.range.start.line == 0


@pytest.fixture
async def bare(tmp_path):
    """An editor whose Python has no packages, with the libraries laid out as in the VSIX."""
    venv.create(tmp_path / "bare python", symlinks=True)
    carried = tmp_path / "carried"
    carried.mkdir()
    for entry in Path(metadata.distribution("pygls").locate_file("")).iterdir():
        if not entry.name.startswith(("pgmpy", "causelog")):
            (carried / entry.name).symlink_to(entry)
    folders = [str(Path(causelog.__file__).parents[1]), str(carried)]
    start = f"import sys; sys.path += {folders}; from causelog.cli import main; sys.exit(main())"
    editor = Editor(tmp_path)
    await editor.start(
        "utf-16", [str(tmp_path / "bare python/bin/python"), "-I", "-S", "-c", start]
    )
    yield editor
    await editor.stop()


async def test_missing_libraries_give_the_command_and_are_noticed_once_installed(bare):
    tab = bare.open(ALGORITHM_2)
    [lens] = await comparison_lenses(tab)
    command = (await tab.ask("intervention", loop=0)).install
    python = bare.folder / "bare python/bin/python"
    assert shlex.split(command) == [str(python), "-m", "pip", "install", *NAMES]
    await bare.client.workspace_execute_command_async(
        types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
    )
    assert bare.client.messages[0].message.endswith(command)

    packages = python.parents[1] / "lib/python{}.{}/site-packages".format(*sys.version_info)
    (packages / "pgmpy-0.1.dist-info").mkdir()
    (packages / "numpy.py").write_text("raise SystemExit('the carried NumPy must come first')")
    assert (await tab.ask("intervention", loop=0)).answer.startswith("a(")
    broken = await tab.ask("comparison", do="a(3)")
    assert "do not load" in broken.failure
    assert broken.install == command.replace("install", "install --upgrade")
