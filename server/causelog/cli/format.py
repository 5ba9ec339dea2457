"""`causelog format`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from causelog.analysis.disk import read_file, replace_file
from causelog.analysis.settings import find_settings
from causelog.cli.inputs import program_paths
from causelog.limits import Limits, OverBudget
from causelog.program.loading import Form, program_text
from causelog.prose import code, plain
from causelog.source import Source
from causelog.syntax import parse
from causelog.syntax.layout import formatted

_STANDARD_INPUT = "-"
# Bytes that are not UTF-8, as in an old comment, have to come out as they went in.
_CODEC = ("utf-8", "surrogateescape")


def add_options(command: ArgumentParser) -> None:
    command.add_argument("paths", nargs="+", metavar="PATH", help="a program, a folder, or -")
    command.add_argument("--check", action="store_true", help="only list what would change")


def run(options: Namespace) -> int:
    status = 0
    for path in program_paths(options.paths):
        try:
            status = max(status, _format(path, options.check))
        except (OSError, OverBudget) as error:
            reason = getattr(error, "strerror", None) or error
            _tell(f"causelog: cannot format {code(path)}: {reason}")
            status = 2
    return status


def _format(path: str, only_check: bool) -> int:
    source = Source(path, _read(path).decode(*_CODEC))
    text, form = program_text(source, find_settings(path, read_file, Limits()).limits)
    parsed = parse(text)
    # It may be Perl, or an unclosed quote may have turned text into what looks like clauses.
    is_safe = form is Form.PROLOG and not parsed.diagnostics
    result = formatted(parsed) if is_safe else source.text
    for diagnostic in parsed.diagnostics[:1]:
        line = source.position(diagnostic.span.start).line + 1
        _tell(f"{code(path)}:{line}: left as it is: {diagnostic.message}")
    is_changed = result != source.text
    if only_check:
        if is_changed:
            print(plain(f"would format {code(path)}"))
    elif path == _STANDARD_INPUT:
        sys.stdout.buffer.write(result.encode(*_CODEC))
    elif is_changed:
        replace_file(path, result.encode(*_CODEC))
        print(plain(f"formatted {code(path)}"))
    return int(bool(parsed.diagnostics) or (only_check and is_changed))


def _read(path: str) -> bytes:
    if path == _STANDARD_INPUT:
        return sys.stdin.buffer.read()
    read_file(path)  # It refuses a pipe, or a file too large to load.
    return Path(path).read_bytes()


def _tell(message: str) -> None:
    print(plain(message), file=sys.stderr)
