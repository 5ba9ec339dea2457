"""What a user waits for in an editor, timed over the protocol against a real server process."""

import asyncio
import gc
import os
import statistics
import sys
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from pathlib import Path

import workloads
from harness import best_of, row, saved, table, timed, tool
from lsprotocol import types
from problog.program import PrologString
from pygls.lsp.client import LanguageClient
from pygls.protocol import JsonRPCResponseMessage, default_converter

RULES = "0.3::smokes(X) :- person(X).\n0.2::ill(X) :- friend(X,Y), smokes(Y).\n\n"
FACTS = "".join(f"person(p{n}).\nfriend(p{n},p{n * 7 % 50_000}).\n" for n in range(50_000))
TYPED = {2: "0.1::coughs(X) :- ill(X), person(X). ", 50_000: "friend(p1,p49). query(ill(p4999)). "}
"""By line. Each character is one keystroke."""
KEYSTROKE_SECONDS = 0.12
SCREEN_LINES = 60
TRADE_EDGES = 100_000
TRADE_EDITS = {
    "comment": lambda n: ("% notes", f"% notes {n}"),
    "probability": lambda n: ("0.6", f"0.6{n + 1}"),
    "fact": lambda n: ("country(c0).", f"country(c0). country(d{n})."),
    "rule": lambda n: (
        ":- grows(C)",
        ":- grows(C), " + ("country(C)", "product(p0)", "product(p1)")[n],
    ),
}
CAPABILITIES = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(
        inlay_hint=types.InlayHintWorkspaceClientCapabilities(refresh_support=True),
        did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(True, True),
    )
)
"""As in VS Code."""
NEIGHBOURS = {
    "200 small files": [workloads.trade(20, queries="")] * 200,
    "100 files of 2,000 edges": [workloads.trade(2000, queries="")] * 100,
    "a runaway file": ["n(0).\nn(M) :- n(N), M is N + 1.\n0.5::a(N,M) :- n(N), n(M).\n"],
}
EDITS = 15
IDLE_SECONDS = 3


def plain_converter():
    """Leaves replies as JSON. pygls would make a class for each object, and that would be timed."""
    converter = default_converter()
    converter.register_structure_hook(JsonRPCResponseMessage, lambda reply, kind: kind(**reply))
    return converter


class Tab:
    """One open program."""

    def __init__(self, path):
        self.client = LanguageClient("benchmark", "1", converter_factory=plain_converter)
        self.identifier = types.TextDocumentIdentifier(Path(path).as_uri())
        self.version = 1
        self.status = self.diagnosed = None
        self.is_busy = {}
        self._news = asyncio.Event()
        for method in (
            types.WORKSPACE_INLAY_HINT_REFRESH,
            types.CLIENT_REGISTER_CAPABILITY,
            types.CLIENT_UNREGISTER_CAPABILITY,
        ):
            self.client.feature(method)(lambda _: None)

        @self.client.feature("causelog/status")
        def on_status(status):
            self.is_busy[status.uri] = status.busy or status.answering
            if status.uri == self.identifier.uri:
                self.status = status
            self._news.set()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def on_diagnostics(params):
            self.diagnosed = params.version
            self._news.set()

    def edit(self, line, start, end, text):
        self.version += 1
        place = types.Range(types.Position(line, start), types.Position(line, end))
        document = types.VersionedTextDocumentIdentifier(self.version, self.identifier.uri)
        change = types.TextDocumentContentChangePartial(place, text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def diagnostics(self):
        await self._until(lambda: self.diagnosed == self.version)

    async def verdict(self):
        await self._until(lambda: self._is_current() and self.status.state != "analysing")
        assert self.status.state not in ("unknown", "blocked"), self.status.detail

    async def rest(self):
        await self._until(lambda: self._is_current() and not self.status.busy)

    async def open_beside(self, texts):
        for number, text in enumerate(texts):
            uri = Path(saved(f"other{number}.pl", text)).as_uri()
            item = types.TextDocumentItem(uri, "problog", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self._until(lambda: len(self.is_busy) > len(texts))

    async def all_rest(self):
        await self._until(lambda: not any(self.is_busy.values()))

    def requests(self, line, column):
        """What an editor asks after a keystroke there."""
        client, document, at = self.client, self.identifier, types.Position(line, column)
        top = max(line - SCREEN_LINES // 2, 0)
        screen = types.Range(types.Position(top, 0), types.Position(top + SCREEN_LINES, 0))
        return {
            "completion": lambda: client.text_document_completion_async(
                types.CompletionParams(document, at)
            ),
            "hover": lambda: client.text_document_hover_async(types.HoverParams(document, at)),
            "hints": lambda: client.text_document_inlay_hint_async(
                types.InlayHintParams(document, screen)
            ),
            "tokens": lambda: client.text_document_semantic_tokens_range_async(
                types.SemanticTokensRangeParams(document, screen)
            ),
            "signature help": lambda: client.text_document_signature_help_async(
                types.SignatureHelpParams(document, at)
            ),
            "highlights": lambda: client.text_document_document_highlight_async(
                types.DocumentHighlightParams(document, at)
            ),
            "symbols": lambda: client.text_document_document_symbol_async(
                types.DocumentSymbolParams(document)
            ),
            "folding": lambda: client.text_document_folding_range_async(
                types.FoldingRangeParams(document)
            ),
        }

    def _is_current(self):
        return self.status and self.status.version == self.version

    async def _until(self, condition):
        async with asyncio.timeout(120):
            while not condition():
                self._news.clear()
                await self._news.wait()


@asynccontextmanager
async def opened(path):
    tab = Tab(path)
    client = tab.client
    await client.start_io(sys.executable, "-m", "causelog", "server")
    await client.initialize_async(types.InitializeParams(CAPABILITIES))
    client.initialized(types.InitializedParams())
    item = types.TextDocumentItem(tab.identifier.uri, "problog", 1, Path(path).read_text())
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    try:
        await tab.rest()
        yield tab
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


async def seconds_for(wait):
    start = time.perf_counter()
    await wait()
    return time.perf_counter() - start


async def typing():
    parsing = best_of(lambda: list(PrologString(RULES + FACTS)), runs=1)
    gc.collect()
    gc.freeze()  # This process stands in for the editor, and its pauses are not the server's.
    times = defaultdict(list)
    async with opened(saved("people.pl", RULES + FACTS)) as tab:
        first = await seconds_for(tab.requests(0, 0)["tokens"])
        for line, text in TYPED.items():
            for column, character in enumerate(text):

                async def keystroke(place=(line, column, column, character)):
                    tab.edit(*place)
                    await tab.diagnostics()

                times["edit to syntax diagnostics"].append(await seconds_for(keystroke))
                # By now the worker has the edit. A request counts only if it is still at work.
                await asyncio.sleep(KEYSTROKE_SECONDS)
                for name, request in tab.requests(line, column + 1).items():
                    seconds = await seconds_for(request)
                    if tab.status.busy:
                        times[f"{name}, worker busy"].append(seconds)
    title = f"Typing in 100,000 facts, which ProbLog parses in {parsing:.3g} s (target: 50 times)"
    table(title, "Work", "Runs", "Median (ms)", "95th percentile (ms)", "Times faster")
    for name, measured in times.items():
        slow = statistics.quantiles(measured, n=20)[-1]
        row(
            name,
            len(measured),
            1000 * statistics.median(measured),
            1000 * slow,
            round(parsing / slow),
        )
    row("first tokens after opening", 1, 1000 * first, "", round(parsing / first))


async def verdicts():
    lines = ["% notes", *workloads.trade(TRADE_EDGES, queries="").splitlines()]
    path = saved("trade.pl", "\n".join(lines))
    cold = timed([tool("causelog"), "check", path])
    title = f"Edit to new verdicts, on the trade program with {TRADE_EDGES:,} edges (target: 0.3)"
    table(title, "Edit", "Fastest of 3 (s)", "Cold check", "Ratio")
    async with opened(path) as tab:
        for name, replacement in TRADE_EDITS.items():
            times = []
            for old, new in map(replacement, range(3)):
                line = next(number for number, text in enumerate(lines) if old in text)
                start = lines[line].index(old)
                lines[line] = lines[line].replace(old, new, 1)
                tab.edit(line, start, start + len(old), new)
                times.append(await seconds_for(tab.verdict))
                await tab.rest()
            row(name, min(times), cold, min(times) / cold.seconds)


def processor_seconds(server):
    """Of the server and its workers, from Linux's accounts."""
    children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
    rows = (
        Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        for pid in (server, *children)
    )
    return sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


async def edit_to_verdict(tab):
    tab.edit(0, 0, 0, " ")
    seconds = await seconds_for(tab.verdict)
    await tab.requests(0, 0)["tokens"]()
    await asyncio.sleep(KEYSTROKE_SECONDS)
    return seconds


async def many_files():
    """Two servers take turns, so that both meet the same load."""
    path = saved("edited.pl", workloads.trade(20, queries=""))
    title = "Edit to verdict beside other open files (targets: 1.5, and 4 beside a runaway file)"
    table(title, "Beside", "Median (ms)", "Alone (ms)", "Ratio", "Idle processor time (s)")
    for name, texts in NEIGHBOURS.items():
        async with opened(path) as alone, opened(path) as crowded:
            await crowded.open_beside(texts)
            await (crowded.all_rest() if texts[1:] else asyncio.sleep(0.5))
            turns = [[await edit_to_verdict(tab) for tab in (crowded, alone)] for _ in range(EDITS)]
            beside, without = (
                1000 * statistics.median(times) for times in zip(*turns, strict=True)
            )
            await crowded.all_rest()
            await asyncio.sleep(IDLE_SECONDS)
            before = processor_seconds(crowded.client._server.pid)
            await asyncio.sleep(IDLE_SECONDS)
            idle = processor_seconds(crowded.client._server.pid) - before
            row(name, beside, without, beside / without, idle)


if __name__ == "__main__":
    for benchmark in typing, verdicts, many_files:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            asyncio.run(benchmark())
