"""Notices changes on disk: through the editor if it can watch files, and else by polling."""

import asyncio
import os
import re
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from causelog.ide.workspace import Workspace

POLL_SECONDS = 0.5
# An editor starts to watch some time after it has agreed to, and misses a change until then.
START_UP_SECONDS = 3.0

_METHOD = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
_GLOB_SYNTAX = re.compile(r"[][{}*]")


class FileWatcher:
    """Follows the files that the open programs read, also those that do not exist yet."""

    def __init__(self, server: LanguageServer, workspace: Workspace) -> None:
        self.editor_can_watch = False
        self._server, self._workspace = server, workspace
        self._watched: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._polls_until = 0.0
        self._registering: set[asyncio.Task[None]] = set()

    def update(self) -> None:
        """Follows a change in the set of files."""
        loop = asyncio.get_running_loop()
        self._polls_until = loop.time() + START_UP_SECONDS
        self._timer = self._timer or loop.call_later(POLL_SECONDS, self._poll)
        if self.editor_can_watch:
            paths = self._workspace.input_paths
            wanted = paths | set(map(_target, paths))
            task = loop.create_task(self._register(wanted - self._watched, self._watched - wanted))
            self._watched = wanted
            self._registering.add(task)
            task.add_done_callback(self._registering.remove)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _poll(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        is_needed = not self.editor_can_watch or loop.time() < self._polls_until
        if is_needed and self._workspace.documents:
            self._timer = loop.call_later(POLL_SECONDS, self._poll)
        self._workspace.notice_changed_inputs()

    async def _register(self, added: set[str], dropped: set[str]) -> None:
        if dropped:
            params = types.UnregistrationParams([types.Unregistration(p, _METHOD) for p in dropped])
            self._server.client_unregister_capability(params)
        if added:
            try:
                registrations = types.RegistrationParams(list(map(_registration, added)))
                await self._server.client_register_capability_async(registrations)
            except JsonRpcException:
                self.editor_can_watch = False
                self.update()


def _target(path: str) -> str:
    """An editor reports a write under the name of a symbolic link's target."""
    with suppress(ValueError):
        return os.path.realpath(path)
    return path


def _registration(path: str) -> types.Registration:
    file = Path(path).absolute()
    pattern = types.RelativePattern(file.parent.as_uri(), _GLOB_SYNTAX.sub("?", file.name))
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
    return types.Registration(path, _METHOD, options)
