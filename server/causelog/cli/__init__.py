"""The command line. It draws a snapshot, and imports only what the chosen command needs."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from causelog.cli.arguments import UsageError, parser
from causelog.memory import collector_paused
from causelog.prose import plain

_BROKEN_PIPE, _INTERRUPTED = 141, 130


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    if options.command == "server":
        from causelog.lsp import serve

        return serve()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with collector_paused():
            status: int = import_module(f"causelog.cli.{options.command}").run(options)
            if argv is None:  # The process is about to end, so one last collection is wasted.
                gc.freeze()
        sys.stdout.flush()
    except UsageError as error:
        print(f"causelog: {plain(str(error))}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
