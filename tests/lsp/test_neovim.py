"""A real Neovim, with the configuration that the manual shows."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lsp.editor import RULES

NVIM = os.environ.get("CAUSELOG_NVIM") or shutil.which("nvim")
MANUAL = Path(__file__).parents[2] / "docs" / "other-editors.md"
SESSION = Path(__file__).with_name("neovim_session.lua")

# The wide characters come first on their lines, so a wrong encoding would spoil the edits.
PROGRAM = "% causelog: data facts.pl\n" + RULES + "trades('é😀') :- country(C), imp(C,_).\n"
FACTS = "product('é😀'). country(c1). prod(c1,'é😀').\n"


@pytest.mark.skipif(NVIM is None, reason="Neovim is not installed")
def test_neovim_attaches_and_edits(tmp_path):
    [configuration] = re.findall(r"```lua\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    files = {
        "init.lua": configuration,
        "trade.pl": PROGRAM.replace(" :- ", ":-"),
        "facts.pl": FACTS,
        "script.pl": "use strict;\nprint Data::Dumper::Dumper(1);\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    session = subprocess.run(
        [NVIM, "--headless", "-n", "-u", "init.lua", "-l", SESSION],
        cwd=tmp_path,
        env={**os.environ, **homes, "PATH": path},
        capture_output=True,
        encoding="utf-8",
        timeout=90,
    )
    assert session.returncode == 0, session.stderr
    assert json.loads(session.stdout) == {
        "other_filetype": "perl",
        "encoding": "utf-8",
        "syntax": "prolog",
        "tokens": ["type", "keyword", "function", "enumMember"],
        "completion": ["corrupt/1", "country/1"],
        "program": PROGRAM.replace("country", "nation"),
        "facts": FACTS.replace("country", "nation"),
    }
