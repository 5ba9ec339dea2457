"""`causelog fit`"""

import codecs
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from causelog.analysis import Snapshot, read_file
from causelog.analysis.refitting import fit_program
from causelog.cli.arguments import UsageError, add_data, add_format
from causelog.cli.inputs import open_program, write_named
from causelog.cli.machine_output import place, print_json
from causelog.cli.questions import progress_line
from causelog.cli.terminal import Terminal
from causelog.diagnostics import with_edits
from causelog.fitting.weights.results import Determination, FitError, FittedProgram, FittedWeight
from causelog.prose import Prose, code, line_in_words, listed, plain

_MOST_LISTED = 40
_UNDECODED = re.compile("[\ufffd\udc80-\udcff]+")
_REMARKS = {
    Determination.AT_BOUND: "at its bound",
    Determination.NOT_IDENTIFIED: "not identified: other values fit as well",
    Determination.NO_DATA: "not fitted: no observation depends on it",
    Determination.NOT_ASSESSED: "no standard error",
}


def add_options(command: ArgumentParser) -> None:
    command.add_argument("path", metavar="FILE")
    add_data(command)
    command.add_argument(
        "--all", action="store_true", help="fit the numbers too, in a program that has t(_) weights"
    )
    command.add_argument("--write", action="store_true", help="change the files in place")
    add_format(command, "json")


def run(options: Namespace) -> int:
    """The program goes to standard output, and all that is said about it to standard error."""
    snapshot = open_program(options.path, options)
    terminal = Terminal(sys.stderr, snapshot.sources)
    try:
        with progress_line(snapshot):
            fitted = fit_program(snapshot, options.all)
    except FitError as error:
        if options.format == "json":
            print_json({"weights": [], "errors": [{"message": plain(str(error))}]})
        else:
            terminal.write(f"causelog: nothing was fitted, because {terminal.prose(str(error))}")
        return 1
    changed = list(dict.fromkeys(edit.span.path for edit in fitted.edits))
    if options.write:
        for path, content in [(path, _as_saved(snapshot, fitted, path)) for path in changed]:
            write_named(path, content)
    if options.format == "json":
        print_json(_as_json(snapshot, fitted))
        return 0
    lines = [*_table(snapshot, fitted), *fitted.summary()]
    if not options.write:
        print(_text(snapshot, fitted, snapshot.path), end="", flush=True)
        if others := [code(path) for path in changed if path != snapshot.path]:
            lines.append(f"{code('--write')} would also change {listed(others)}.")
    for line in lines:
        terminal.write(terminal.prose(line))
    return 0


def _text(snapshot: Snapshot, fitted: FittedProgram, path: str) -> str:
    return with_edits(snapshot.sources[path].text, (e for e in fitted.edits if e.span.path == path))


def _as_saved(snapshot: Snapshot, fitted: FittedProgram, path: str) -> bytes:
    """With the file's own byte order mark, and any bytes of a comment that are not UTF-8."""
    try:
        if read_file(path) != snapshot.sources[path].text:
            raise OSError("it changed while its weights were fitted")
        content = Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot write {code(path)}: {error.strerror or error}") from None
    originals = iter(_UNDECODED.findall(content.decode(errors="surrogateescape")))
    text = _UNDECODED.sub(lambda run: next(originals, run[0]), _text(snapshot, fitted, path))
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    return mark + text.encode(errors="surrogateescape")


def _as_json(snapshot: Snapshot, fitted: FittedProgram) -> dict[str, object]:
    def described(weight: FittedWeight) -> dict[str, object]:
        fields = weight._asdict()
        return place(snapshot, fields.pop("span")) | fields

    return {
        "program": _text(snapshot, fitted, snapshot.path),
        "weights": list(map(described, fitted.weights)),
        "log_likelihood": fitted.log_likelihood,
        "runs": fitted.runs,
        "converged": fitted.has_converged,
        "warnings": list(map(plain, fitted.warnings)),
    }


def _table(snapshot: Snapshot, fitted: FittedProgram) -> Iterator[Prose]:
    """Of many weights, those that the data cannot fix are listed first."""
    loose = Determination.NOT_IDENTIFIED, Determination.NO_DATA
    chosen = sorted(fitted.weights, key=lambda weight: weight.determination not in loose)
    rows = []
    for weight in sorted(chosen[:_MOST_LISTED], key=lambda weight: weight.span):
        error = weight.standard_error
        remark = f"({_REMARKS[weight.determination]})" if error is None else f"± {error:.2g}"
        before = "" if weight.written is None else f"{weight.written:g} → "
        where = "base rate" if weight.is_base_rate else line_in_words(snapshot.sources, weight.span)
        rows.append((where, code(weight.head), f"{before}{weight.value:g} {remark}"))
    widths = [max((len(row[n]) for row in rows), default=0) for n in (0, 1)]
    for where, head, figures in rows:
        yield f"{where:{widths[0]}}  {head:{widths[1]}}  {figures}"
    if hidden := len(chosen[_MOST_LISTED:]):
        yield f"{hidden:,} more weights are listed by {code('--format json')}."
