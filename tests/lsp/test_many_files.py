"""The file being edited comes first, and an edit touches only the files that depend on it."""

import asyncio
import signal

from lsprotocol import types

from causelog.lsp.watching import POLL_SECONDS, START_UP_SECONDS
from lsp.editor import (
    FACTS,
    RULES,
    SECOND_PRODUCER,
    TRADE,
    Editor,
    capabilities,
    progress_token,
    until,
)


async def test_an_edit_gets_its_verdict_while_another_file_holds_a_worker(editor, trade):
    runaway = editor.open(TRADE, "runaway.pl")
    await runaway.answers()
    await runaway.titles()  # By now any earlier progress has ended.
    stuck = editor.signal_worker(signal.SIGSTOP)
    runaway.append("% never analysed\n")
    await progress_token(editor)
    trade.append(SECOND_PRODUCER)
    assert await trade.verdict() == "verified"
    assert runaway.statuses[-1].state == "analysing"
    assert stuck in editor.children()


async def test_an_edit_leaves_unrelated_files_alone(editor, trade):
    others = [editor.open(TRADE, f"other{number}.pl") for number in range(10)]
    for other in others:
        await other.answers()
    before = [len(other.statuses) for other in others]
    trade.append(SECOND_PRODUCER)
    await trade.answers()
    assert [len(other.statuses) for other in others] == before
    # Its snapshot is long gone from the workers.
    assert len((await others[0].ask("graph")).answer.edges) == 6


async def test_an_editor_that_watches_files_is_asked_to_and_nothing_polls(tmp_path):
    offered = capabilities("utf-16")
    offered.workspace.did_change_watched_files = types.DidChangeWatchedFilesClientCapabilities(
        dynamic_registration=True, relative_pattern_support=True
    )
    editor, watched = Editor(tmp_path), []
    await editor.start("utf-16", offered=offered)
    editor.client.feature(types.CLIENT_REGISTER_CAPABILITY)(
        lambda params: watched.extend(each.id for each in params.registrations)
    )
    try:
        (data := tmp_path / "facts.pl").write_text(FACTS)
        tab = editor.open(RULES + ":- consult(facts).\n")
        assert await tab.verdict() == "undetermined"
        await until(lambda: str(data) in watched)
        await asyncio.sleep(START_UP_SECONDS + 2 * POLL_SECONDS)

        data.write_text(FACTS + SECOND_PRODUCER)
        change = types.FileEvent(data.as_uri(), types.FileChangeType.Changed)
        editor.client.workspace_did_change_watched_files(
            types.DidChangeWatchedFilesParams([change])
        )
        await tab.reaches("verified")

        data.write_text(FACTS)  # The editor misses this one.
        assert "out of date" in (await tab.titles())[0]
        await tab.reaches("undetermined")
    finally:
        await editor.stop()
