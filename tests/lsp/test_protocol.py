"""What the specification asks of a server, with a client that offers no capabilities."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from lsp.editor import EVERYWHERE, TRADE, Editor


@pytest.fixture
async def plain(tmp_path):
    editor = Editor(tmp_path)
    await editor.start("utf-16", offered=types.ClientCapabilities())
    yield editor
    await editor.stop()


async def test_an_editor_that_cannot_refresh_gets_hints_and_lenses_on_opening(plain):
    tab = plain.open(TRADE + "query(corrupt(c1)).\n")
    assert await tab.labels() == {2: "undetermined", 3: EVERYWHERE, 4: "verified", 7: "0.2"}
    assert (await plain.open(TRADE, "other.pl").titles())[0].startswith("Causelog: undetermined")


async def test_parameters_are_substrings_and_never_out_of_range(plain):
    tab = plain.open(TRADE + "query(need(c1,p,x")

    def help_at(column):
        params = types.SignatureHelpParams(tab.identifier, types.Position(7, column))
        return tab.client.text_document_signature_help_async(params)

    await tab.verdict()
    shown = await help_at(14)
    signature = shown.signatures[shown.active_signature]
    assert signature.parameters[shown.active_parameter].label in signature.label
    assert await help_at(16) is None


def test_requests_out_of_turn_get_the_errors_that_the_specification_names():
    hover = {"textDocument": {"uri": "file:///a.pl"}, "position": {"line": 0, "character": 0}}
    start = {"processId": None, "rootUri": None, "capabilities": {}}
    session = [
        ("textDocument/hover", hover, -32002),
        ("initialize", start, None),
        ("initialize", start, -32600),
        ("textDocument/hover", hover, None),
        ("shutdown", None, None),
        ("textDocument/hover", hover, -32600),
    ]
    command = [sys.executable, "-m", "causelog", "server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        for number, (method, params, error) in enumerate(session):
            send(id=number, method=method, params=params)
            length, *_ = iter(server.stdout.readline, b"\r\n")
            reply = json.loads(server.stdout.read(int(length.split()[1])))
            assert (reply["id"], reply.get("error", {}).get("code")) == (number, error)
        send(method="exit")
    assert server.returncode == 0
