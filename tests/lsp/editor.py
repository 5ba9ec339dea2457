"""A stand-in for an editor, which talks to a real server process."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from lsprotocol import types
from pytest_lsp import ClientServerConfig

# Only a hang reaches this.
PATIENCE_SECONDS = 60

RULES = """\
0.3::need(C,P) :- country(C), product(P).
0.2::corrupt(C) :- country(C).
0.6::imp(A,B) :- need(A,P), neg_prod(A,P), prod(B,P).
0.5::grows(B) :- imp(A,B).
0.7::live(C) :- grows(C), \\+corrupt(C).
neg_prod(C,P) :- country(C), product(P), \\+prod(C,P).
"""
FACTS = "country(c1). country(c2). country(c3). product(p). prod(c2,p).\n"
TRADE = RULES + FACTS
SECOND_PRODUCER = "prod(c3,p).\n"
EVERYWHERE = "verified on every database"


def capabilities(encoding):
    labels = types.ClientSignatureParameterInformationOptions(label_offset_support=True)
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        window=types.WindowClientCapabilities(work_done_progress=True),
        workspace=types.WorkspaceClientCapabilities(
            inlay_hint=types.InlayHintWorkspaceClientCapabilities(refresh_support=True),
            code_lens=types.CodeLensWorkspaceClientCapabilities(refresh_support=True),
            semantic_tokens=types.SemanticTokensWorkspaceClientCapabilities(refresh_support=True),
        ),
        text_document=types.TextDocumentClientCapabilities(
            hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
            signature_help=types.SignatureHelpClientCapabilities(
                signature_information=types.ClientSignatureInformationOptions(
                    parameter_information=labels
                )
            ),
        ),
    )


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


async def progress_token(editor):
    """The token of the progress that is showing, once one is."""

    def unfinished():
        reports = editor.client.progress_reports.items()
        return [token for token, values in reports if values and values[-1].kind != "end"]

    return (await until(unfinished))[0]


def running_processes():
    """Each process that is not a zombie, as its id, its parent's id and its command."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(maxsplit=3) for line in table.splitlines()]
    return [(int(pid), int(parent), args) for pid, parent, state, args in rows if state[0] != "Z"]


class Editor:
    def __init__(self, folder):
        self.folder = folder
        self.statuses = {}
        self.refreshes = []

    async def start(self, encoding, causelog=(sys.executable, "-m", "causelog"), offered=None):
        config = ClientServerConfig([*causelog, "server", "--stdio"])
        self.client = await config.start()
        self.process = self.client._server

        @self.client.feature("causelog/status")
        def record_status(status):
            self.statuses.setdefault(status.uri, []).append(status)

        for method in (
            types.WORKSPACE_INLAY_HINT_REFRESH,
            types.WORKSPACE_CODE_LENS_REFRESH,
            types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
        ):
            self.client.feature(method)(lambda _, method=method: self.refreshes.append(method))
        self.initialized = await self.client.initialize_session(
            types.InitializeParams(offered or capabilities(encoding))
        )

    async def stop(self):
        if self.process.returncode is None:
            await self.client.shutdown_session()
        await self.client.stop()

    def open(self, text, name="program.pl", uri=None):
        uri = uri or Path(self.folder, name).as_uri()
        item = types.TextDocumentItem(uri, "problog", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return Tab(self, uri)

    def configure(self, **settings):
        params = types.DidChangeConfigurationParams({"causelog": settings})
        self.client.workspace_did_change_configuration(params)

    def children(self):
        return {
            pid: args for pid, parent, args in running_processes() if parent == self.process.pid
        }

    def worker(self):
        [worker] = [pid for pid, args in self.children().items() if "spawn_main" in args]
        return worker

    def signal_worker(self, signal):
        os.kill(worker := self.worker(), signal)
        return worker


class Tab:
    def __init__(self, editor, uri):
        self.client = editor.client
        self.uri = uri
        self.version = 1
        self.identifier = types.TextDocumentIdentifier(uri)
        self.statuses = editor.statuses.setdefault(uri, [])

    @property
    def diagnostics(self):
        return list(self.client.diagnostics[self.uri])

    @property
    def codes(self):
        return [diagnostic.code for diagnostic in self.diagnostics]

    def edit(self, start, end, text):
        place = types.Range(types.Position(*start), types.Position(*end))
        self._change(types.TextDocumentContentChangePartial(place, text))

    def append(self, text):
        self.edit((10**6, 0), (10**6, 0), text)

    def replace_all(self, text):
        self._change(types.TextDocumentContentChangeWholeDocument(text))

    def save(self):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.identifier))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))

    async def verdict(self):
        """The state once the analysis of the present text has ended."""
        await until(lambda: self._status and not self._status.busy)
        return self._state

    async def answers(self):
        """Waits for the file's own queries."""
        await self.verdict()
        await until(lambda: not self._status.answering)

    async def reaches(self, state):
        await until(lambda: self._state == state)

    def ask(self, topic, **params):
        return self.client.protocol.send_request_async(
            f"causelog/{topic}", {"uri": self.uri, **params}
        )

    async def shows(self, line, label):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (await self.labels()).get(line) != label:
                await asyncio.sleep(0.02)

    async def hints(self):
        everything = types.Range(types.Position(0, 0), types.Position(10**6, 0))
        return await self.client.text_document_inlay_hint_async(
            types.InlayHintParams(text_document=self.identifier, range=everything)
        )

    async def labels(self):
        return {hint.position.line: hint.label for hint in await self.hints()}

    async def lenses(self):
        return await self.client.text_document_code_lens_async(
            types.CodeLensParams(self.identifier)
        )

    async def titles(self):
        return [lens.command.title for lens in await self.lenses()]

    async def hover(self, line, column):
        found = await self.client.text_document_hover_async(
            types.HoverParams(self.identifier, types.Position(line, column))
        )
        return found and found.contents.value

    async def completions(self, line, column):
        return await self.client.text_document_completion_async(
            types.CompletionParams(self.identifier, types.Position(line, column))
        )

    async def quick_fixes(self, diagnostic, **how):
        context = types.CodeActionContext([diagnostic], **how)
        return await self.client.text_document_code_action_async(
            types.CodeActionParams(self.identifier, diagnostic.range, context)
        )

    async def quick_fixes_at(self, line):
        start = types.Position(line, 0)
        return await self.quick_fixes(types.Diagnostic(types.Range(start, start), ""))

    @property
    def _status(self):
        return next((s for s in reversed(self.statuses) if s.version == self.version), None)

    @property
    def _state(self):
        return self._status and self._status.state

    def _change(self, change):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
