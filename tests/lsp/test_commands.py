"""The command line's commands, as the editor asks for them."""

from itertools import product

import pytest
from markdown_it import MarkdownIt

PROGRAM = "% causelog: observations runs.csv\n0.5::rain.\n0.5::wet :- rain.\n"
RUNS = "rain,wet\n" + "1,1\n" * 3 + "1,0\n" + "0,0\n" * 12
COLLIDER = """\
% causelog: observations runs.csv
0.5::a.
0.5::b.
0.1::c.
0.6::c :- a.
0.6::c :- b.
"""


def collider_rows(header):
    """8,000 rows in exactly the shares of `COLLIDER`."""
    rows = [header + "\n"]
    for a, b in product((0, 1), repeat=2):
        false = round(2000 * 0.9 * 0.4 ** (a + b))
        rows += [f"{a},{b},0\n"] * false + [f"{a},{b},1\n"] * (2000 - false)
    return "".join(rows)


async def edge_statuses(tab):
    return {edge.status for edge in (await tab.ask("graph")).answer.edges}


async def test_fitting_gives_edits_and_a_table(editor):
    (editor.folder / "runs.csv").write_text(RUNS)
    tab = editor.open(PROGRAM)
    fitted = (await tab.ask("fit")).answer
    [edits] = fitted.edit.changes
    assert [(e.range.start.line, float(e.newText)) for e in edits] == [(1, 0.25), (2, 0.75)]
    assert MarkdownIt().enable("table").render(fitted.markdown).count("<tr>") == 3


async def test_fitting_without_observations_says_so(trade):
    assert "observations" in (await trade.ask("fit")).failure


@pytest.mark.parametrize(("form", "opening"), [("bif", "network"), ("dagitty", "dag")])
async def test_an_export_is_of_the_unsaved_text(editor, form, opening):
    tab = editor.open("0.5::rain.\n")
    tab.append("0.5::wet :- rain.\n")
    text = (await tab.ask("export", format=form)).answer
    assert text.startswith(opening)
    assert "wet" in text


async def test_a_table_of_a_variable_has_one_hint_and_one_lens(editor):
    rows = "0.9::b :- a, c.\n0.6::b :- a, \\+c.\n0.3::b :- \\+a, c.\n0.1::b :- \\+a, \\+c.\n"
    tab = editor.open("0.3::a.\n0.4::c.\n" + rows + "0.5::d :- b.\n")
    await tab.verdict()
    assert list(await tab.labels()) == [5, 6]
    assert [lens.range.start.line for lens in await tab.lenses()] == [0, 2, 6]


async def test_a_change_of_the_table_changes_verdicts_hints_and_graph(editor):
    table = editor.folder / "runs.csv"
    table.write_text(collider_rows("a,b,c"))
    tab = editor.open(COLLIDER)
    await tab.answers()
    assert (await tab.verdict(), await edge_statuses(tab)) == ("verified", {"forced"})
    assert "supported" in await tab.hover(4, 0)

    table.write_text("a,b,c\n0,0,0\n1,0,1\n0,1,1\n")
    await tab.reaches("inconclusive")
    await tab.answers()
    assert set((await tab.labels()).values()) == await edge_statuses(tab) == {"inconclusive"}

    table.write_text(collider_rows("c,b,a"))
    await tab.reaches("contradicted")
    await tab.answers()
    assert "contradicted" in await edge_statuses(tab)
    assert (await tab.labels())[5] == "contradicted"
    assert "8,000" in str((await tab.ask("edgeReasons", cause="b", effect="c")).answer)


async def test_a_reversed_clause_has_its_own_fix_first(editor):
    rows = "0,1,drug\n1,1,drug\n0,0,drug\n1,1,drug\n" + "0,0,drug\n1,1,drug\n" * 3
    (editor.folder / "trial.csv").write_text("drug,relief,do\n" + rows * 100)
    backwards = "0.5::relief.\n0.8::drug :- relief.\n0.1::drug :- \\+relief.\n"
    tab = editor.open("% causelog: observations trial.csv\n" + backwards)
    assert await tab.verdict() == "contradicted"
    [fix, *_] = await tab.quick_fixes_at(3)
    assert fix.title.startswith("Reverse")


async def test_a_belief_is_offered_first_and_then_named_in_the_hint(editor):
    tab = editor.open("0.3::old.\n0.5::quit :- old.\n")
    await tab.verdict()
    [belief, *_] = await tab.quick_fixes_at(1)
    [edit] = belief.edit.changes[tab.uri]
    tab.edit((0, 0), (0, 0), edit.new_text)
    await tab.shows(2, "verified, given line 1")


async def test_an_effect_is_a_page_and_a_misspelt_cause_is_refused(editor):
    tab = editor.open("0.3::sky(blue); 0.7::sky(grey).\n0.5::wet :- sky(grey).\n0.2::mud :- wet.\n")
    assert list((await tab.ask("atoms", text="SKY")).answer) == ["sky(blue)", "sky(grey)"]
    assert list((await tab.ask("otherValues", atom="sky(grey)")).answer) == ["sky(blue)"]
    assert (
        "0.1,"
        in (await tab.ask("effect", cause="sky(grey)", versus="sky(blue)", effect="mud")).answer
    )
    assert "0.2" in (await tab.ask("effect", cause="wet", effect="mud")).answer
    assert "wte" in (await tab.ask("effect", cause="wte", effect="mud")).failure


async def test_a_default_coin_is_marked(editor):
    tab = editor.open("0.1::theft.\n0.9::p1.\nalarm :- theft, p1.\nevidence(theft).\n")
    await tab.verdict()
    marks = [
        (h.position.line, h.position.character) for h in await tab.hints() if h.label == "noise"
    ]
    assert marks == [(2, 18)]
