import pytest

from lsp.editor import SECOND_PRODUCER, TRADE, until

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def width(text, encoding):
    codec, unit = CODECS[encoding]
    return len(text.encode(codec)) // unit


@pytest.mark.parametrize("encoding", CODECS)
async def test_positions_use_the_agreed_encoding(editor, encoding):
    assert editor.initialized.capabilities.position_encoding == encoding
    before, after = "0.5::a('é😀€'). 0.5::b :- ", "a('é😀€')."
    column = width(before, encoding)
    tab = editor.open(before + ") " + after)
    await tab.verdict()
    [error] = [found for found in tab.diagnostics if found.code == "syntax-error"]
    assert error.range.start.character == column

    tab.edit((0, column), (0, column + 2), "")
    assert await tab.verdict() == "undetermined"
    [hint] = await tab.hints()
    assert hint.position.character == width(before + after, encoding)
    assert "`a/1`" in await tab.hover(0, column)


async def test_only_line_breaks_end_a_line(editor):
    tab = editor.open("% \f \u2028 \x85\r\n" + TRADE)
    tab.edit((8, 0), (8, 0), SECOND_PRODUCER)
    assert await tab.verdict() == "verified"
    assert list(await tab.labels()) == [3, 4, 5]


async def test_half_typed_text_ends_as_if_opened_whole(editor, trade):
    tab = editor.open("", "typed.pl")
    for character in TRADE:
        tab.append(character)
    assert await tab.verdict() == "undetermined"
    assert (await tab.labels(), tab.codes) == (await trade.labels(), trade.codes)


async def test_a_syntax_error_blocks_every_verdict(trade):
    trade.append("prod(c3,")
    assert await trade.verdict() == "blocked"
    assert set((await trade.labels()).values()) == {"blocked"}
    trade.replace_all(TRADE)
    assert await trade.verdict() == "undetermined"


async def test_a_probability_above_one_is_an_error(editor):
    tab = editor.open("1.5::a.")
    await tab.verdict()
    assert "invalid-probability" in tab.codes


async def test_labels_become_related_information(editor):
    tab = editor.open("0.5::a.\n0.5::a :- b.\n0.5::b :- a.\n")
    await tab.verdict()
    [cycle, _] = [found for found in tab.diagnostics if found.code == "cycle"]
    places = [related.location.range for related in cycle.related_information]
    assert {place.start.line for place in [cycle.range, *places]} == {1, 2}


async def test_a_quick_fix_removes_its_diagnostic(editor):
    tab = editor.open("0.5::a\n0.5::b :- a.\n")
    await tab.verdict()
    [fix] = await tab.quick_fixes(tab.diagnostics[0])
    [edit] = fix.edit.changes[tab.uri]
    start, end = ((side.line, side.character) for side in (edit.range.start, edit.range.end))
    tab.edit(start, end, edit.new_text)
    assert await tab.verdict() == "undetermined"


async def test_closing_a_document_clears_its_diagnostics(editor):
    tab = editor.open("a(.")
    await tab.verdict()
    assert tab.codes == ["syntax-error"]
    tab.close()
    await until(lambda: not tab.diagnostics)
    assert await tab.hover(0, 0) is None


async def test_changes_to_a_document_that_is_not_open_are_ignored(editor, trade):
    trade.close()
    trade.append("a.")
    trade.save()
    assert (await trade.labels(), await trade.titles()) == ({}, [])
    assert editor.client.messages == []
