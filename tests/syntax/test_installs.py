"""The grammar lives outside the package, so each kind of install must still find it."""

import subprocess
import sys
import zipfile
from pathlib import Path

import lark
import pytest

ROOT = Path(__file__).parents[2]
PROBE = """
import site, sys
site.addsitedir(sys.argv[1])
import causelog.syntax as syntax
print(syntax.parse_term("a :- b").name, syntax.__file__)
"""


@pytest.mark.parametrize("kind", ["wheel", "editable"])
def test_an_install_finds_the_grammar(kind, tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    version = "standard" if kind == "wheel" else "editable"
    [wheel] = builder.build(directory=str(tmp_path), versions=[version])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    # -S keeps the development install out of sight, and lark is lent through a folder of its own.
    (site / "lark").symlink_to(Path(lark.__file__).parent, target_is_directory=True)
    command = [sys.executable, "-I", "-S", "-c", PROBE, site]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    name, module = output.strip().split(" ", 1)
    assert name == ":-"
    assert Path(module).is_relative_to(site if kind == "wheel" else ROOT)
