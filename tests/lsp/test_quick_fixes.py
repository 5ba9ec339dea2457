from lsprotocol import types

LEARNED = "[(smokes(A):0.46;'':0.54:-friend(A,B),stress(B))].\n"
CHAIN = "0.3::s(X) :- p(X).\n0.3::s(X) :- f(X,Y), s(Y).\np(a). p(b). f(a,b).\n"


def first(tab, code):
    return next(diagnostic for diagnostic in tab.diagnostics if diagnostic.code == code)


async def test_a_learned_program_is_offered_the_file_that_has_its_facts(editor):
    (editor.folder / "input.pl").write_text("begin(model(a)).\nfriend(a,b).\nend(model(a)).\n")
    (editor.folder / "other.pl").write_text("likes(A,B) :- friend(A,B).\n")
    tab = editor.open(LEARNED)
    await tab.verdict()
    [fix] = await tab.quick_fixes(first(tab, "undefined-predicate"))
    assert [edit.new_text for edit in fix.edit.changes[tab.uri]] == ["% causelog: data input.pl\n"]


async def test_an_open_clause_has_its_own_action_first(editor):
    tab = editor.open(CHAIN)
    await tab.verdict()
    titles = [fix.title for fix in await tab.quick_fixes(first(tab, "possible-cycle"))]
    assert titles.index("Show a rival") < min(n for n, t in enumerate(titles) if "Require" in t)


async def test_no_fix_is_applied_on_save_or_in_bulk(editor):
    tab = editor.open(CHAIN)
    await tab.verdict()
    diagnostic, kinds = first(tab, "possible-cycle"), types.CodeActionKind
    automatic = types.CodeActionTriggerKind.Automatic
    offered = await tab.quick_fixes(diagnostic, trigger_kind=automatic)
    assert offered
    assert not any(getattr(fix, "is_preferred", None) for fix in offered)
    assert not await tab.quick_fixes(diagnostic, only=[kinds.QuickFix], trigger_kind=automatic)
    assert not await tab.quick_fixes(diagnostic, only=[kinds.SourceFixAll])
