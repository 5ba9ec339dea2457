import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp.editor import FACTS, RULES, TRADE, until


def at(tab, line, column):
    return {"text_document": tab.identifier, "position": types.Position(line, column)}


def applied(text, edits):
    """For ASCII text."""
    starts = [0, *(index + 1 for index, character in enumerate(text) if character == "\n")]
    for edit in reversed(edits):
        start, end = (starts[p.line] + p.character for p in (edit.range.start, edit.range.end))
        text = text[:start] + edit.new_text + text[end:]
    return text


async def test_completion_and_signature_help_while_typing(trade):
    trade.append("query(liv")
    found = await trade.client.text_document_completion_async(
        types.CompletionParams(**at(trade, 7, 9))
    )
    assert [(item.label, item.text_edit.new_text) for item in found.items] == [("live/1", "live")]
    trade.append("e(c1)). query(need(c1,")
    shown = await trade.client.text_document_signature_help_async(
        types.SignatureHelpParams(**at(trade, 7, 31))
    )
    signature = shown.signatures[shown.active_signature]
    start, end = signature.parameters[shown.active_parameter].label
    assert signature.label[start:end] == "P: product"


async def test_rename_edits_a_closed_data_file_and_refuses_a_clash(editor):
    data = editor.folder / "facts.pl"
    data.write_text(FACTS)
    tab = editor.open(RULES + "% causelog: data facts.pl\n")
    rename = tab.client.text_document_rename_async
    edit = await rename(types.RenameParams(**at(tab, 0, 20), new_name="nation"))
    assert applied(FACTS, edit.changes[data.as_uri()]) == FACTS.replace("country", "nation")
    assert applied(RULES, edit.changes[tab.uri]) == RULES.replace("country", "nation")
    with pytest.raises(JsonRpcException, match="product/1 is already used"):
        await rename(types.RenameParams(**at(tab, 0, 20), new_name="product"))


async def test_a_refused_rename_leaves_nothing_in_the_log(editor, trade, capfd):
    with pytest.raises(JsonRpcException, match="already used") as refusal:
        await trade.client.text_document_rename_async(
            types.RenameParams(**at(trade, 0, 20), new_name="product")
        )
    assert refusal.value.code == types.LSPErrorCodes.RequestFailed
    await editor.client.shutdown_session()
    assert capfd.readouterr().err == ""


async def test_colours_are_refreshed_when_a_role_changes_and_only_then(editor, trade):
    def refreshes():
        return editor.refreshes.count(types.WORKSPACE_SEMANTIC_TOKENS_REFRESH)

    await until(lambda: refreshes() == 1)
    trade.append("% a comment\n")
    await trade.verdict()
    editor.refreshes.clear()
    await until(lambda: editor.refreshes)
    assert refreshes() == 0
    trade.append("0.5::rain.\n")
    await until(lambda: refreshes() == 1)


async def test_navigation(trade):
    client = trade.client
    [place] = await client.text_document_definition_async(
        types.DefinitionParams(**at(trade, 2, 18))
    )
    assert (place.range.start.line, place.range.start.character) == (0, 5)
    calls = await client.text_document_references_async(
        types.ReferenceParams(**at(trade, 0, 6), context=types.ReferenceContext(False))
    )
    assert [call.range.start.line for call in calls] == [2]
    symbols = await client.workspace_symbol_async(types.WorkspaceSymbolParams("prod"))
    assert [symbol.name for symbol in symbols] == ["neg_prod/2", "product/1", "prod/2"]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 11), ("utf-16", 9), ("utf-32", 8)])
async def test_tokens_count_in_the_agreed_encoding(editor, column):
    tab = editor.open("a('😀'). 0.5::b.\n")
    line = types.Range(types.Position(0, 0), types.Position(1, 0))
    tokens = await tab.client.text_document_semantic_tokens_range_async(
        types.SemanticTokensRangeParams(tab.identifier, line)
    )
    legend = editor.initialized.capabilities.semantic_tokens_provider.legend.token_types
    external, random = legend.index("enumMember"), legend.index("type")
    assert list(tokens.data) == [0, 0, 1, external, 1, 0, column + 5, 1, random, 1]


async def test_formatting(editor):
    untidy = TRADE.replace(" :- ", ":-").replace("::", " :: ")
    tab = editor.open(untidy)
    edits = await tab.client.text_document_formatting_async(
        types.DocumentFormattingParams(tab.identifier, types.FormattingOptions(4, True))
    )
    assert applied(untidy, edits) == TRADE
