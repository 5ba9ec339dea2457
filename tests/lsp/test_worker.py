"""A stopped worker stands in for a long analysis, so that nothing here depends on timing."""

import signal

import pytest
from lsprotocol import types

from lsp.editor import SECOND_PRODUCER, TRADE, progress_token, running_processes, until

ENDLESS = "n(0).\nn(M) :- n(N), M is N + 1.\n0.5::a(N) :- n(N).\n0.5::b :- a(N).\n"


@pytest.fixture
async def stuck(editor, trade):
    """The trade program, edited, while the worker does not answer."""
    editor.signal_worker(signal.SIGSTOP)
    trade.edit((0, 0), (0, 0), SECOND_PRODUCER)
    await trade.reaches("analysing")
    await progress_token(editor)
    return trade


async def test_old_results_are_marked_while_the_worker_is_busy(stuck):
    assert (await stuck.labels())[3] == "undetermined (out of date)"
    assert all(
        title.endswith("(out of date)") for title in await stuck.titles() if "rival" not in title
    )
    assert (await stuck.hover(3, 0)).startswith("**Out of date")


async def test_syntax_errors_do_not_wait_for_the_worker(stuck):
    stuck.append("a(.")
    await stuck.reaches("analysing")
    assert "syntax-error" in stuck.codes


async def test_a_worker_that_ignores_an_edit_is_replaced(stuck):
    stuck.append("% a comment\n")
    assert await stuck.verdict() == "verified"


async def test_a_late_result_for_older_text_is_dropped(editor, stuck):
    stuck.replace_all(TRADE)
    await stuck.reaches("analysing")
    editor.signal_worker(signal.SIGCONT)
    assert await stuck.verdict() == "undetermined"
    assert {status.state for status in stuck.statuses} == {"analysing", "undetermined"}


async def test_cancelling_gives_unknown_and_saving_tries_again(editor, stuck):
    token = await progress_token(editor)
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    assert await stuck.verdict() == "unknown"
    assert set((await stuck.labels()).values()) == {"unknown"}
    assert "cancelled" in (await stuck.titles())[0]
    await until(lambda: editor.client.progress_reports[token][-1].kind == "end")
    stuck.save()
    await stuck.reaches("verified")


async def test_a_crash_gives_unknown_and_the_next_edit_recovers(editor, stuck):
    editor.signal_worker(signal.SIGKILL)
    assert await stuck.verdict() == "unknown"
    assert "stopped unexpectedly" in await stuck.hover(3, 0)
    stuck.append("\n")
    assert await stuck.verdict() == "verified"


async def test_closing_a_document_in_mid_analysis_frees_the_worker(editor, stuck):
    stuck.close()
    assert await editor.open(TRADE, "other.pl").verdict() == "undetermined"


async def test_one_worker_serves_every_edit(editor, trade):
    before = editor.children()
    trade.append(SECOND_PRODUCER)
    await trade.verdict()
    assert editor.children() == before


async def test_a_grounding_that_never_ends_gets_a_diagnostic(editor):
    tab = editor.open(ENDLESS)
    assert await tab.verdict() == "blocked"
    assert "limit-exceeded" in tab.codes


@pytest.mark.parametrize(("ending", "status"), [("shutdown", 0), ("hang-up", 1), ("kill", -9)])
async def test_no_process_outlives_the_editor(editor, trade, ending, status):
    children = set(editor.children())
    assert children
    trade.replace_all(ENDLESS)
    await trade.reaches("analysing")
    if ending == "shutdown":
        await editor.client.shutdown_session()
    elif ending == "hang-up":
        editor.process.stdin.close()
    else:
        editor.process.kill()
    assert await editor.process.wait() == status
    await until(lambda: children.isdisjoint(pid for pid, _, _ in running_processes()))
