"""The command line. It draws a snapshot, and imports only what the chosen command needs."""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from causelog.cli.arguments import UsageError, parser
from causelog.memory import collector_paused
from causelog.prose import Prose, code, plain

_UNUSABLE, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    try:
        try:
            return _run(argv)
        finally:
            sys.stdout.flush()
    except UsageError as error:
        return _refuse(str(error))
    except OSError as error:
        if error.filename is not None:
            return _refuse(f"cannot use {code(error.filename)}: {error.strerror}")
        # What is still buffered would fail again when Python ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return _BROKEN_PIPE
        return _refuse(f"cannot write the output: {error.strerror or error}")
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(argv: Sequence[str] | None) -> int:
    _prepare_output()
    options = parser().parse_args(argv)
    if options.command == "server":
        from causelog.lsp import serve

        return serve()
    with collector_paused():
        status: int = import_module(f"causelog.cli.{options.command}").run(options)
        if argv is None:  # The process is about to end, so one last collection is wasted.
            gc.freeze()
    return status


def _prepare_output() -> None:
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # With PYTHONUNBUFFERED, a write that a full disk cuts short would pass for a whole one.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", buffering=1, closefd=False)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Windows would turn the \r\n of a CSV row or of a user's program into \r\r\n.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _is_closed_pipe(error: OSError) -> bool:
    is_windows_way = sys.platform == "win32" and error.errno == errno.EINVAL
    return is_windows_way or isinstance(error, BrokenPipeError)


def _refuse(message: Prose) -> int:
    with suppress(OSError):  # Standard error may be on the same full disk.
        print(f"causelog: {plain(message)}", file=sys.stderr)
    return _UNUSABLE
