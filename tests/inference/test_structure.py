"""Trust, the range of rivals, independence and adjustment."""

import random
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

import causelog
import support

CHAIN = "0.3::a.\n0.2::b.\n0.5::b :- a.\n0.1::c.\n0.5::c :- b.\n"
COLLIDER = "0.3::a. 0.4::b. 0.1::c. 0.5::c :- a. 0.6::c :- b.\n"


def random_network(draw):
    graph = nx.DiGraph(e for e in combinations("abcdef", 2) if draw.random() < 0.35)
    graph.add_nodes_from("abcdef")
    text = "".join(f"0.{draw.randint(11, 49)}::{node}.\n" for node in graph)
    text += "".join(f"0.{draw.randint(31, 89)}::{v} :- {u}.\n" for u, v in graph.edges)
    return graph, causelog.loads(text)


def adjusted(model, cause, effect, atoms):
    total = 0
    for values in product([True, False], repeat=len(atoms)):
        z = dict(zip(atoms, values, strict=True))
        weight = (
            model.probability(",".join(["\\+" * (not v) + a for a, v in z.items()])) if z else 1
        )
        total += weight * model.probability(effect, given={**z, cause: True})
    return total


@pytest.mark.parametrize(
    ("text", "action", "reason"),
    [
        (COLLIDER, "a", None),
        (CHAIN, "b", "does not show that a causes b"),
        (COLLIDER + "0.5::c :- z. 0.5::z :- off(1). off(2).", "z", "z is impossible"),
        (COLLIDER + "0.5::c :- d. d :- a, b.", "d", "is a definition"),
        (COLLIDER + "0.5::c :- d. 0.5::d; 0.2::e.", "d", None),
        (COLLIDER + "0.5::c :- d. 0.5::d; 0.2::e.", "\\+d", "without a value"),
        (COLLIDER + "0.5::c :- d. 1.0::d :- u, v. 0.5::u. 0.5::v.", "d", "follows from its causes"),
        (COLLIDER + "0.5::a :- u. 0.2::u.", "a", None),
        (COLLIDER + "0.5::d :- c, u. 0.5::u. 0.5::d :- e. 0.5::e :- d.", "a", None),
        (COLLIDER + "c :- n. 0.5::n.\n% causelog: noise n/0", "n", "is noise"),
        (COLLIDER + "0.5::c :- on. on.", "\\+on", "is not random"),
        (COLLIDER + "0.5::d :- c. 0.5::c :- d.", "a", "cycle"),
        (COLLIDER + "0.5::u. 0.5::v :- u. 0.3::c :- u. 0.4::c :- v.", "a", "may never occur"),
    ],
)
def test_trust(text, action, reason):
    (answer,) = causelog.loads(text).query("c", do=action)
    assert answer.trust == ("unverified" if reason else "verified")
    assert (
        any(reason in causelog.plain(d.reason) for d in answer.doubts)
        if reason
        else not answer.doubts
    )


@pytest.mark.parametrize(("query", "given"), [("n", "c"), ("c, n", []), ("c", "\\+n")])
def test_no_answer_about_noise_is_verified(query, given):
    model = causelog.loads(COLLIDER + "c :- a, n. 0.5::n.\n% causelog: noise n/0")
    assert model.query("c", do="a")[0].trust == "verified"
    (answer,) = model.query(query, given=given, do="a")
    assert answer.trust == "unverified"
    assert "n is noise" in causelog.plain(answer.doubts[0].reason)


@pytest.mark.parametrize("weight", ["0.0", "1.0"])
def test_nor_is_one_about_noise_that_cannot_vary(weight):
    model = causelog.loads(COLLIDER + f"{weight}::n.\n% causelog: noise n/0")
    assert model.query("n", do="a")[0].trust == "unverified"


def test_the_range_is_that_of_the_equivalent_graphs():
    for seed in support.seeds(25):
        graph, model = random_network(draw := random.Random(seed))
        cause, effect = draw.sample("abcdef", 2)
        flips = product(*(((u, v), (v, u)) for u, v in graph.edges))
        colliders = lambda g: {(c, frozenset((a, b))) for a, c, b in nx.dag.v_structures(g)}  # noqa: E731
        rivals = [
            g
            for g in map(nx.DiGraph, flips)
            if nx.is_directed_acyclic_graph(g) and colliders(g) == colliders(graph)
        ]
        parent_sets = {tuple(sorted(g.pred[cause])) if cause in g else () for g in rivals}
        predictions = [adjusted(model, cause, effect, parents) for parents in parent_sets]
        (answer,) = model.query(effect, do=cause)
        assert answer.conditional.probability == pytest.approx(
            model.probability(effect, given=cause)
        )
        assert (answer.trust == "verified") == (np.ptp(predictions) < 1e-9), seed
        expected = answer.rival_range or (answer.probability,) * 2
        assert (min(predictions), max(predictions)) == pytest.approx(expected), seed


def test_independence_agrees_with_networkx():
    for seed in support.seeds(60):
        graph, model = random_network(draw := random.Random(seed))
        first, second, *given = draw.sample("abcdef", draw.randint(2, 5))
        independent, path = model.independence(first, second, given=given)
        assert independent == nx.is_d_separator(graph, first, second, set(given)), seed
        if not independent:
            assert (path[0], path[-1]) == (first, second)
            for (u, v), arrow in zip(pairwise(path[::2]), path[1::2], strict=True):
                assert graph.has_edge(*((u, v) if arrow == "->" else (v, u)))


def test_adjusting_gives_the_effect_of_the_intervention():
    checked = 0
    for seed in support.seeds(30):
        _, model = random_network(draw := random.Random(seed))
        cause, effect = sorted(draw.sample("abcdef", 2))
        for atoms in model.adjustment(cause, effect).sets:
            assert adjusted(model, cause, effect, atoms) == pytest.approx(
                model.probability(effect, do=cause)
            )
            checked += bool(atoms)
    assert checked


def test_one_head_does_not_screen_off_the_others():
    model = causelog.loads("0.3::a; 0.3::b; 0.3::c. 0.5::x :- b. 0.5::y :- c.")
    assert not model.independence("x", "y", given="a").independent


def test_noise_cannot_be_adjusted_for():
    model = causelog.loads("% causelog: noise n/0\n0.5::n. a :- n. b :- n. 0.5::b :- a.")
    assert model.adjustment("a", "b").sets == ()


def test_a_cycle_is_refused():
    with pytest.raises(causelog.QueryError, match="cycle"):
        causelog.loads(CHAIN + "0.5::a :- b.").independence("a", "c", given="b")


def test_commands(tmp_path):
    (path := tmp_path / "main.pl").write_text(CHAIN + "0.5::c :- a.")
    assert "a -> c" in support.causelog("independent", path, "a", "c", "--given", "b").out
    assert "Adjust for a." in support.causelog("adjust", path, "b", "c").out
    found = support.causelog("adjust", path, "b", "c", "--format", "json").json()
    assert (found["sets"], found["trust"]) == ([["a"]], "unverified")
    assert support.causelog("independent", path, "a", "a").status == 2
