import pickle
import random

import networkx as nx
import pytest

from causelog.analysis.picture.graph_view import Viewpoint, edge_reasons, graph_view, search
from causelog.analysis.picture.neighbourhood import MOST_EDGES, MOST_NODES
from causelog.ide.jobs import MOST_DIAGNOSTICS, stage
from causelog.prose import plain
from lsp.editor import RULES, TRADE
from support import named_edges, seeds, snapshot

ATOMS, PREDICATES = Viewpoint(), Viewpoint(by_predicate=True)
LARGE = RULES + "product(p). prod(c0,p).\n" + "".join(f"country(c{i}).\n" for i in range(500))


def random_network(seed, size, density):
    chance = random.Random(seed)
    pairs = [(u, v) for u in range(size) for v in range(size) if u != v]
    edges = [(u, v) for u, v in pairs if chance.random() < density * (1 if u < v else 0.05)]
    facts = "".join(f"0.3::n{node}.\n" for node in range(size))
    return snapshot(facts + "".join(f"0.4::n{v} :- n{u}.\n" for u, v in edges))


def test_predicates_count_their_edges():
    view = graph_view(snapshot(TRADE), PREDICATES)
    assert {(e.cause, e.effect): (e.status, e.forced, e.size) for e in view.edges} == {
        ("need/2", "imp/2"): ("reversible", 0, 2),
        ("imp/2", "grows/1"): ("forced", 2, 2),
        ("grows/1", "live/1"): ("forced", 1, 1),
        ("corrupt/1", "live/1"): ("forced", 1, 1),
    }
    [reason] = edge_reasons(snapshot(TRADE), PREDICATES, "imp/2", "grows/1")
    assert "collider" in reason


@pytest.mark.parametrize("seed", seeds(25))
def test_marks_agree_with_networkx(seed):
    view = graph_view(random_network(seed, 7, 0.35), ATOMS)
    directed = nx.DiGraph((edge.cause, edge.effect) for edge in view.edges)
    for edge in view.edges:
        shapes = {mark.shape for mark in edge.marks}
        common = nx.common_neighbors(directed.to_undirected(), edge.cause, edge.effect)
        assert ("triangle" in shapes) == bool(common)
        assert ("loop" in shapes) == nx.has_path(directed, edge.effect, edge.cause)
        assert "loop" not in shapes or edge.status == "blocked"


@pytest.mark.parametrize(("size", "density"), [(90, 0.02), (70, 0.2), (25, 0.9)])
def test_a_part_hides_no_edge_among_its_nodes_and_counts_the_rest(size, density):
    program = random_network(0, size, density)
    everything = named_edges(program.examination.examined[0].verification.model)
    view = graph_view(program, Viewpoint(focus="n5"))
    names, drawn = {n.name for n in view.nodes}, {(e.cause, e.effect) for e in view.edges}
    assert "n5" in names
    assert len(names) <= MOST_NODES
    assert len(drawn) <= MOST_EDGES
    assert drawn == {edge for edge in everything if names.issuperset(edge)}
    for node in view.nodes:
        assert node.undrawn == sum(node.name in edge for edge in everything - drawn)
    assert f"{len(drawn)} of {len(everything)} edges" in view.notes[-1]


def test_a_first_look_at_a_large_graph_has_an_edge_of_each_clause():
    view = graph_view(snapshot(LARGE), ATOMS)
    assert view.is_partial
    assert len({span for edge in view.edges for span in edge.clauses}) == 3


def test_search_finds_what_is_not_shown():
    assert search(snapshot(LARGE), ATOMS, "IMP(c499, ") == (["imp(c499,c0)"], 1)
    assert search(snapshot(LARGE), ATOMS, "need").total == 500


def test_a_syntax_error_takes_the_verdict_from_every_edge():
    view = graph_view(snapshot(TRADE + "prod("), ATOMS)
    assert {edge.status for edge in view.edges} == {"blocked"}
    assert plain(view.notes[0]).startswith("No edge has a verdict")


def test_each_kind_of_loop_has_a_mark_of_its_own():
    program = snapshot(
        "0.5::a. 0.5::a :- b. 0.5::b :- a.\n"
        "0.5::c. 0.3::x. 0.3::y. 0.5::x :- y, c. 0.5::y :- x, \\+c.\n"
    )
    edges = graph_view(program, ATOMS).edges
    marks = {e.cause: mark for e in edges for mark in e.marks if mark.shape == "loop"}
    assert marks["a"].label == "cycle"
    assert "branch" in marks["x"].label
    assert marks["a"].tone != marks["x"].tone


def test_a_disjunction_is_one_node_with_several_atoms():
    view = graph_view(snapshot("0.3::a; 0.4::b. 0.5::c :- a."), ATOMS)
    assert {node.name: node.atoms for node in view.nodes} == {"a;b": ["a", "b"], "c": ["c"]}


def test_a_many_valued_variable_has_its_own_name_and_values():
    [sky] = graph_view(snapshot("0.3::sky(blue); 0.7::sky(grey)."), ATOMS).nodes
    assert (sky.name, sky.values) == ("sky", ["blue", "grey"])


def test_an_arrow_from_a_definition_stands_for_the_edges_through_it():
    text = "0.3::a. 0.4::b. 0.5::a :- z. 0.1::z. d :- a ; b. 0.5::c :- d. e :- c."
    program = snapshot("% causelog: observed b/0\n" + text)
    view = graph_view(program, ATOMS)
    assert {node.name for node in view.nodes if node.kind == "derived"} == {"d", "e"}
    assert {(e.cause, e.effect): (e.status, e.size) for e in view.edges} == {
        ("z", "a"): ("reversible", 1),
        ("a", "d"): ("given", 0),
        ("b", "d"): ("given", 0),
        ("d", "c"): ("forced", 2),
        ("c", "e"): ("given", 0),
    }
    assert edge_reasons(program, ATOMS, "a", "d")


def test_a_hidden_cause_is_drawn_and_a_private_coin_is_not():
    text = "% causelog: hidden u/0\n0.3::u. 0.2::coin. 0.5::a :- u. 0.5::b :- u."
    view = graph_view(snapshot(text + " 0.1::c. c2 :- c, coin. evidence(c)."), ATOMS)
    kinds = {node.name: node.kind for node in view.nodes}
    assert (kinds["u"], "coin" in kinds) == ("hidden", False)
    assert {(e.cause, e.effect) for e in view.edges} == {("u", "a"), ("u", "b"), ("c", "c2")}


def test_only_the_edge_after_a_collider_is_robust():
    view = graph_view(snapshot("0.3::a. 0.4::b. 0.5::c :- a. 0.6::c :- b. 0.7::d :- c."), ATOMS)
    assert {(e.cause, e.effect) for e in view.edges if e.is_robust} == {("c", "d")}


def test_pages_lead_through_all_neighbours_of_a_hub():
    program, seen = snapshot(LARGE), set()
    for page in range(42):
        seen |= {n.name for n in graph_view(program, Viewpoint(focus="grows(c0)", page=page)).nodes}
    assert {f"imp(c{i},c0)" for i in range(1, 500)} <= seen


def test_each_mega_example_has_a_graph_of_its_own():
    models = "".join(
        f"begin(model({name})). {facts} end(model({name})).\n"
        for name, facts in [("one", "t(x)."), ("two", "t(y). t(z).")]
    )
    program = snapshot("0.5::a(X) :- t(X).\n0.5::b :- a(_).\n" + models)
    views = [graph_view(program, Viewpoint(example=name)) for name in (None, "two", "gone")]
    assert [(view.example, len(view.edges)) for view in views] == [
        ("one", 1),
        ("two", 2),
        ("one", 1),
    ]


def test_a_stage_stays_small_however_many_facts_and_faults_there_are():
    count = 3000
    program = snapshot(
        "".join(f"0.5::a({i}).\n0.5::b({i}) :- t{i}.\n" for i in range(count)) + "1.5::c."
    )
    sent = stage(program, program.report, {})
    assert len(sent.diagnostics) == MOST_DIAGNOSTICS
    assert sent.diagnostics[0].code == "invalid-probability"
    assert len(pickle.dumps(sent.clauses)) < 25 * 2 * count
