"""A write that fails leaves the user's file as it was, and ends in one line of explanation."""

import errno
import io
import os
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from causelog.cli import main
from support import causelog

EXAMPLES = Path(__file__).parents[2] / "examples"
UNTIDY = "".join(f"0.5::a{number}:-b.\n" for number in range(1000)) + "0.5::b.\n"


def process(*arguments, most_bytes=resource.RLIM_INFINITY, **options):
    return subprocess.run(
        [sys.executable, "-B", "-m", "causelog", *map(str, arguments)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
    )


def assert_fails_half_way(folder, *arguments):
    def contents():
        return {path: path.read_bytes() for path in folder.iterdir()}

    before = contents()
    run = process(*arguments, most_bytes=4096, cwd=folder)
    assert (run.returncode, contents()) == (2, before)
    assert run.stderr.endswith("File too large\n") and "Traceback" not in run.stderr


def test_format_fails_half_way(tmp_path):
    (tmp_path / "main.pl").write_text(UNTIDY)
    assert_fails_half_way(tmp_path, "format", "main.pl")


def test_fit_fails_half_way(tmp_path):
    (tmp_path / "main.pl").write_text("t(_)::a.\n" + "% a long comment\n" * 500)
    (tmp_path / "table.csv").write_text("a\n1\n0\n0\n")
    assert_fails_half_way(tmp_path, "fit", "main.pl", "--observations", "table.csv", "--write")


@pytest.mark.pgmpy
def test_a_plot_fails_half_way(tmp_path):
    (tmp_path / "main.pl").write_text("0.5::a. 0.8::b :- a. 0.1::b.")
    (tmp_path / "main-before.png").write_bytes(b"an earlier plot")
    assert_fails_half_way(tmp_path, "compare", "main.pl", "--do", "a", "-n", 200)


def test_permissions_and_links_stay(tmp_path):
    (tmp_path / "real").mkdir()
    real, link = tmp_path / "real/main.pl", tmp_path / "link.pl"
    real.write_text("0.5::a:-b.\n")
    real.chmod(0o640)
    os.utime(real, (0, 0))
    link.symlink_to("real/main.pl")
    assert causelog("format", link).status == 0
    assert link.is_symlink() and real.read_text() == "0.5::a :- b.\n"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640 and real.stat().st_mtime > 0
    assert list(real.parent.iterdir()) == [real]


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", EXAMPLES / "trade.pl"],
        ["sample", EXAMPLES / "trade.pl", "-n", 10_000],
        ["--version"],
    ],
)
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_to_a_full_disk(arguments, unbuffered, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with (tmp_path / "output").open("w") as output:
        run = process(*arguments, most_bytes=4, stdout=output)
    assert run.returncode == 2
    assert run.stderr == "causelog: cannot write the output: File too large\n"


def test_a_closed_pipe_as_windows_reports_it(tmp_path, monkeypatch, capsys):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe((tmp_path / "output").open("wb")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "platform", "win32")
        assert main(["explain", "cycle"]) == 141
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("command", [["sample", "-n", "3"], ["rival", "--line", "2"]])
def test_line_ends_are_not_translated_as_windows_would(command, tmp_path, monkeypatch):
    (tmp_path / "main.pl").write_bytes(b"0.5::a.\r\n0.5::b :- a.\r\n0.2::b.\r\n% end\r\n")
    output = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", output)
    assert main([*command, str(tmp_path / "main.pl")]) == 0
    written = output.buffer.getvalue()
    assert written.count(b"\n") > 3 and b"\r\r" not in written
