"""Runs the server on standard input and output."""

import gc
import logging
import os
import sys

from causelog.lsp.features import create_server

# Each keystroke makes lists as long as the file. They die with the next, so that walking them in
# frequent collections only delays replies.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def serve() -> int:
    """Serves until the editor leaves. The status is 1 if it left without a shutdown request."""
    logging.basicConfig(level=logging.ERROR)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # The protocol gets descriptors of its own, which the worker does not inherit and which a
    # stray print cannot reach.
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(sys.stderr.fileno(), 1)
        server = create_server()
        try:
            server.start_io(requests, replies)
        finally:
            server.stop_working()
    return 0 if server.was_shut_down else 1
