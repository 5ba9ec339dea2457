from lsprotocol import types
from markdown_it import MarkdownIt

from lsp.editor import EVERYWHERE, SECOND_PRODUCER, TRADE, until


async def test_a_second_producer_verifies_trade_without_a_save(trade):
    assert await trade.labels() == {2: "undetermined", 3: EVERYWHERE, 4: "verified"}
    trade.append(SECOND_PRODUCER)
    assert await trade.verdict() == "verified"
    assert await trade.labels() == {2: EVERYWHERE, 3: EVERYWHERE, 4: "verified"}


async def test_lenses_count_forced_edges(trade):
    assert await trade.titles() == [
        "Causelog: undetermined · 4 of 6 edges forced",
        "0 of 2 edges forced",
        "Show a rival",
        "2 of 2 edges forced",
        "2 of 2 edges forced",
    ]


async def test_a_lens_opens_its_explanation(editor, trade):
    program, imp, *_ = await trade.lenses()
    for lens in (program, imp):
        await editor.client.workspace_execute_command_async(
            types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
        )
    first, second = (shown.message for shown in editor.client.messages)
    assert first.startswith("program.pl\n\nProgram: undetermined")
    assert second.startswith("program.pl, line 3\n\n0.6::imp(A,B)")


async def test_hover_on_a_clause_gives_an_edge_and_the_assumptions(trade):
    text = await trade.hover(2, 0)
    assert text.startswith("**Clause: undetermined")
    assert "imp(c1,c2)" in text
    assert "Assumed:" in text


async def test_hover_on_a_predicate_gives_its_role_and_size(trade):
    text = await trade.hover(6, 2)
    assert text.startswith("**Predicate `country/1`: external**")
    assert "Size: 3" in text
    assert await trade.hover(7, 0) is None


async def test_hover_lists_the_values_that_rules_compute(editor):
    tab = editor.open("0.5::weather(W) :- member(W,[rain,sun]).\n0.5::wet :- weather(rain).\n")
    await tab.verdict()
    assert "{rain, sun}" in await tab.hover(0, 7)


async def test_an_explanation_finds_its_clause_again(trade):
    first = await trade.ask("explanation", clause=0)
    trade.edit((0, 0), (0, 0), "0.1::debt(C) :- corrupt(C).\n")
    await trade.verdict()
    nowhere = {end: {"line": 0, "character": 0} for end in ("start", "end")}
    again = await trade.ask("explanation", text=first.text, range=nowhere)
    assert (again.text, again.range.start.line) == (first.text, 3)
    gone = await trade.ask("explanation", text="0.5::other :- clause.", range=nowhere)
    assert "no longer there" in gone.markdown


async def test_a_cycle_is_marked_on_each_of_its_lines(editor):
    tab = editor.open("0.3::a.\n0.5::b :- a.\n0.5::c :- b.\n0.5::d :- c.\n0.5::a :- d.\n")
    await tab.verdict()
    assert sorted(d.range.start.line for d in tab.diagnostics if d.code == "cycle") == [1, 2, 3, 4]


async def test_no_related_row_is_blank(editor):
    tab = editor.open("0.3::a.\n0.5::b :- a, \\+a.\n")
    await tab.verdict()
    rows = [row.message for d in tab.diagnostics for row in d.related_information or ()]
    assert rows == ["a", "\\+a"]


async def test_markup_in_an_atom_stays_text(editor):
    tab = editor.open(TRADE.replace("c2", "'` <b>x</b> [run](command:a)'"))
    await tab.verdict()
    html = MarkdownIt().render(await tab.hover(2, 0))
    assert "&lt;b&gt;x&lt;/b&gt; [run](command:a)" in html
    assert "<a" not in html


async def test_each_setting_applies_at_once(editor, trade):
    editor.refreshes.clear()
    editor.configure(inlayHints=False, programLens=False)
    wanted = {types.WORKSPACE_INLAY_HINT_REFRESH, types.WORKSPACE_CODE_LENS_REFRESH}
    await until(lambda: wanted <= set(editor.refreshes))
    assert (await trade.labels(), len(await trade.lenses())) == ({}, 4)
    editor.configure(clauseLenses=False)
    assert (len(await trade.labels()), len(await trade.lenses())) == (3, 1)


async def test_an_untitled_document_is_analysed(editor):
    assert await editor.open(TRADE, uri="untitled:Untitled-1").verdict() == "undetermined"


async def test_programs_do_not_share_facts(editor, trade):
    other = editor.open(TRADE + SECOND_PRODUCER, "other.pl")
    assert (await other.verdict(), await trade.verdict()) == ("verified", "undetermined")
