"""Each kind of install works outside the checkout. The grammar and the manual must come along."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


def built(kind, folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder / "dist", cwd=ROOT)
    return list((folder / "dist").iterdir())


def from_git(_):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    return [f"git+{ROOT.as_uri()}"]


SOURCES = {
    "wheel": lambda folder: built("wheel", folder),
    "sdist": lambda folder: built("sdist", folder),
    "git": from_git,
    "editable": lambda _: ["--editable", ROOT],
}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """Of one fresh environment, so that the libraries are only fetched once."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)}))


def framed(*messages):
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    return "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()


@pytest.mark.parametrize("kind", SOURCES)
def test_an_install_checks_and_serves(kind, scripts, tmp_path):
    run(scripts / "pip", "uninstall", "--yes", "causelog")
    run(scripts / "pip", "install", *SOURCES[kind](tmp_path))
    shutil.copy(ROOT / "examples" / "trade.pl", tmp_path)

    def causelog(*arguments, **options):
        return run(scripts / "causelog", *arguments, cwd=tmp_path, **options)

    (report,) = json.loads(causelog("check", "trade.pl", "--format", "json"))["files"]
    assert report["verdict"] == "undetermined"
    (tmp_path / "lawn.pl").write_text("0.3::rain. 0.4::hose. 0.8::wet :- rain. 0.7::wet :- hose.")
    (tmp_path / "lawn.csv").write_bytes(causelog("sample", "lawn.pl", "-n", "2000", "--seed", "1"))
    checked = causelog("check", "lawn.pl", "--observations", "lawn.csv", "--format", "json")
    assert json.loads(checked)["files"][0]["clauses"][-1]["evidence"] == "supported"
    assert causelog("explain", "cycle").startswith(b"# cycle")
    conversation = framed(
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    )
    assert b'"hoverProvider"' in causelog("server", input=conversation)
