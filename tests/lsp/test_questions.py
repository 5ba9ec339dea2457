"""The graph, the rival and the probabilities, as an editor asks for them."""

import asyncio
import json
import signal
from pathlib import Path

import pytest
from lsprotocol import types
from problog import get_evaluatable
from problog.program import PrologString
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from lsp.editor import FACTS, RULES, SECOND_PRODUCER, TRADE, until


def statuses(reply):
    return {(edge.cause, edge.effect): edge.status for edge in reply.answer.edges}


def words(paragraphs):
    return " ".join("".join(run.text for run in paragraph) for paragraph in paragraphs)


async def pending(tab, request):
    """Sends a request, and waits until the server has it."""
    task = asyncio.ensure_future(request)
    await asyncio.sleep(0)
    await tab.labels()
    return task


def by_problog(text):
    found = get_evaluatable().create_from(PrologString(text)).evaluate()
    return {str(atom): probability for atom, probability in found.items()}


async def test_the_graph_is_that_of_the_latest_text(trade):
    assert statuses(await trade.ask("graph"))["need(c1,p)", "imp(c1,c2)"] == "reversible"
    trade.append(SECOND_PRODUCER)
    reply = await trade.ask("graph")
    assert set(statuses(reply).values()) == {"forced"}
    assert reply.revision == trade.statuses[-1].revision


async def test_an_edge_leads_to_its_clause_in_another_file(editor, tmp_path):
    (tmp_path / "rules.pl").write_text(RULES)
    tab = editor.open(":- consult(rules).\n" + FACTS)
    edges = (await tab.ask("graph")).answer.edges
    [[place]] = [edge.clauses for edge in edges if edge.cause == "need(c1,p)"]
    assert (place.uri, place.range.start.line) == ((tmp_path / "rules.pl").as_uri(), 2)
    reasons = await tab.ask("edgeReasons", cause="need(c1,p)", effect="imp(c1,c2)")
    assert "gives the same distribution" in words(reasons.answer)


async def test_an_intervention_gives_probabilities_with_their_trust(trade):
    async def chance(**scenario):
        [found] = (await trade.ask("marginals", atoms=["imp(c1,c2)"], **scenario)).answer.chances
        return found.figure, found.trust

    assert await chance() == ("0.18", "observational")
    assert await chance(do=["need(c1,p)"]) == ("0.6", "unverified")
    assert await chance(do=["grows(c2)"]) == ("0.18", "verified")
    impossible = await trade.ask(
        "marginals", atoms=["grows(c2)"], given=["imp(c1,c2)", "\\+need(c1,p)"]
    )
    assert impossible.answer.chances == []
    assert "need(c1,p)" in words(impossible.answer.problems)


async def test_each_mega_example_has_its_own_probabilities(editor):
    tab = editor.open(
        "0.5::a(X) :- t(X).\nb :- a(_).\n0.5::c :- b.\n"
        "begin(model(one)). t(1). end(model(one)).\n"
        "begin(model(two)). t(1). t(2). end(model(two)).\n"
    )
    for example, figure in ("one", "0.25"), ("two", "0.375"):
        [found] = (await tab.ask("marginals", atoms=["c"], example=example)).answer.chances
        assert found.figure == figure
    gone = await tab.ask("marginals", atoms=["c"], example="three")
    assert "no mega-example" in words(gone.answer.problems)


@pytest.mark.parametrize(
    "trouble",
    [
        "x(X):gaussian(X,0,1). 0.5::hot :- x(X), X > 1.",
        "x(X):gaussian(X,0,1). x(X):gaussian(X,0,2) :- a. 0.5::hot :- x(X), X > 1.",
        "t(_)::x. 0.5::hot :- x.",
    ],
)
async def test_an_atom_without_a_probability_spares_the_others(editor, trouble):
    tab = editor.open(f"0.5::a. 0.3::b :- a. {trouble}")
    found = (await tab.ask("marginals", atoms=["a", "x", "hot", "(", "b"])).answer
    figures = {chance.atom: chance.figure for chance in found.chances}
    assert (figures["a"], figures["b"]) == ("0.5", "0.15")
    assert found.problems


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("query(wet(mondya)).", ["unknown-atom"]),
        ("query(rian).", ["undefined-predicate"]),
        ("evidence(wet(monday)). evidence(rain,false).", ["impossible-evidence"]),
        ("query(wet(mondya)). % causelog: ignore unknown-atom", []),
        ("query(wet(.", ["syntax-error"]),
    ],
)
async def test_a_mistake_in_a_query_is_marked_once_until_it_is_mended(editor, line, codes):
    text = "0.5::rain. wet(monday) :- rain. query(rain). query(wet(monday)).\n"
    tab = editor.open(text + line)
    await tab.answers()
    assert [(d.code, d.range.start.line) for d in tab.diagnostics] == [(c, 1) for c in codes]
    tab.replace_all(text)
    await tab.answers()
    assert tab.codes == []


async def test_the_rival_has_the_same_distribution_in_problog(editor, trade):
    [lens] = [lens.command for lens in await trade.lenses() if "rival" in lens.command.title]
    rival = (await trade.ask("rival", clause=lens.arguments[1])).answer
    assert rival.original == TRADE != rival.text
    asked = "\nevidence(grows(c2)). query(need(c1,p)). query(imp(c1,c2))."
    assert by_problog(rival.text + asked) == pytest.approx(by_problog(TRADE + asked))

    await editor.client.workspace_execute_command_async(
        types.ExecuteCommandParams(lens.command, lens.arguments)
    )
    assert [shown.message for shown in editor.client.messages] == [rival.text]
    assert "undetermined" in (await trade.ask("rival", clause=1)).failure


async def test_a_query_shows_its_probability_and_follows_edits(trade):
    trade.append("query(imp(c1,c2)).\n")
    await trade.shows(7, "0.18")
    trade.append("do(need(c1,p)).\n")
    await trade.shows(7, "0.6, unverified")
    assert "P(imp(c1,c2) | do(need(c1,p)))" in await trade.hover(7, 2)


async def test_an_old_probability_is_marked_and_a_cancelled_one_is_gone(editor, trade):
    trade.append("query(imp(c1,c2)).\n")
    await trade.shows(7, "0.18")
    editor.signal_worker(signal.SIGSTOP)
    trade.edit((0, 0), (0, 3), "0.9")
    await trade.shows(7, "0.18 (out of date)")
    assert (await trade.hover(7, 2)).startswith("**Out of date")
    editor.client.protocol.notify("causelog/cancel", {})
    await trade.shows(7, "unknown")
    assert "0.18" not in await trade.hover(7, 2)


async def test_a_question_about_older_text_gets_no_answer(editor, trade):
    editor.signal_worker(signal.SIGSTOP)
    asked = await pending(trade, trade.ask("graph"))
    trade.append(SECOND_PRODUCER)
    assert "the program has changed" in (await asked).failure
    assert set(statuses(await trade.ask("graph")).values()) == {"forced"}


async def test_a_cancelled_question_frees_the_worker_and_keeps_the_verdict(editor, trade):
    editor.signal_worker(signal.SIGSTOP)
    protocol = editor.client.protocol
    request = protocol.send_request_async("causelog/graph", {"uri": trade.uri}, msg_id="slow")
    asked = await pending(trade, request)
    protocol.notify(types.CANCEL_REQUEST, types.CancelParams("slow"))
    with pytest.raises(JsonRpcException, match="cancel"):
        await asked
    # The stopped worker is replaced, so this answer comes from a new snapshot.
    assert len((await trade.ask("graph")).answer.edges) == 6
    assert await trade.verdict() == "undetermined"


async def test_slow_probabilities_give_way_and_are_answered_afterwards(editor, trade):
    await trade.ask("marginals", atoms=[])
    editor.signal_worker(signal.SIGSTOP)
    slow = await pending(trade, trade.ask("marginals", atoms=["imp(c1,c2)"]))
    assert (await trade.ask("search", text="live")).answer.names == ["live(c2)"]
    assert [chance.figure for chance in (await slow).answer.chances] == ["0.18"]


async def test_a_view_gets_its_probabilities_before_the_slow_queries_of_the_file(editor):
    people = "".join(f"person(p{n}). " for n in range(30))
    rules = "0.3::ill(X) :- person(X). 0.2::ill(X) :- person(X), ill(Y), X \\= Y. 0.5::rain."
    tab = editor.open(f"{people}\n{rules}\nquery(ill(X)).\n")
    await tab.verdict()
    (chance,) = (await tab.ask("marginals", atoms=["rain"])).answer.chances
    assert chance.figure == "0.5"
    assert 2 not in await tab.labels()


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("textDocument/hover", {"position": "here"}),
        ("causelog/graph", {"uri": 3}),
        ("causelog/marginals", {"uri": "untitled:a", "atoms": [1]}),
        ("causelog/explanation", None),
    ],
)
async def test_a_malformed_request_gets_an_error(editor, method, params):
    reply = editor.client.protocol._request_futures["bad"] = asyncio.Future()
    body = json.dumps({"jsonrpc": "2.0", "id": "bad", "method": method, "params": params})
    editor.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
    await until(reply.done)
    assert reply.exception().code == types.ErrorCodes.InvalidParams


async def test_a_diagnostic_links_to_its_manual_page(editor):
    tab = editor.open("1.5::a.")
    await tab.verdict()
    [found] = [d for d in tab.diagnostics if d.code == "invalid-probability"]
    page = Path(to_fs_path(found.code_description.href))
    assert page.read_text().startswith("# invalid-probability")
