"""`causelog compare`, and the editor's way to it."""

import pickle
from itertools import product
from pathlib import Path

import networkx as nx
import pytest

from causelog.analysis.questions import comparing
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.comparing import compare, comparison, default_intervention
from causelog.analysis.refusal import Refusal
from causelog.limits import Cancelled, Watcher
from causelog.prose import plain
from support import causelog, seeds, snapshot

EXAMPLES = Path(__file__).parents[2] / "examples"
COIN = (Path(__file__).parents[1] / "cases/branching/direction_depends_on_a_coin.pl").read_text()
FIRST, SECOND = (EXAMPLES / f"algorithm{n}.pl" for n in (1, 2))


def lens(program):
    (found,) = (d for d in program.report.diagnostics if d.code == "branch-dependent-direction")
    return default_intervention(program, found.span)


@pytest.mark.pgmpy
def test_a_graph_predicts_the_plain_program():
    found = compare(Groundings(snapshot(FIRST.read_text())), ["a(5)"], samples=2000, plots=False)
    assert len(found.graphs) == 3
    assert (("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")) in found.graphs
    assert found.before.worst.distances[0] < 0.1 and found.after.worst.distances[0] < 0.15
    assert "linear trend" in found.notes[0] and "predicts do(a(5))" in plain(found.conclusion())


@pytest.mark.pgmpy
def test_forests_alone_do_not_extrapolate(tmp_path):
    (tmp_path / "main.pl").write_text("x(X):gaussian(X,0,1). y(Y):gaussian(Y,X,1) :- x(X).")
    options = "--do", "x(9)", "-n", 500, "--plots", tmp_path, "--regressor", "forest"
    last = causelog("compare", tmp_path / "main.pl", *options).out.splitlines()[-1]
    assert last.endswith("matches the observations but misses do(x(9)) by 1.00 for y.")


@pytest.mark.pgmpy
def test_the_forest_learns_what_the_trend_leaves():
    curved = "x(X):uniform(X,0,3). y(Y):gaussian(Y,M,1) :- x(X), M is 3*X*X."
    found = compare(Groundings(snapshot(curved)), ["x(1.5)"], samples=2000, plots=False)
    assert found.after.worst.distances[0] < 0.2  # A line is off by over two deviations here.


@pytest.mark.pgmpy
def test_no_graph_predicts_the_branching_program(tmp_path):
    options = "--do", "a(5)", "-n", 1000, "--plots", tmp_path / "new", "--format", "json"
    found = causelog("compare", SECOND, *options).json()
    before, after = ({v["variable"]: v for v in found[s]["variables"]} for s in ("before", "after"))
    assert list(before) == ["a", "c", "b", "d"] and "a" not in after
    assert max(before["c"]["distances"]) < 0.15 and min(after["c"]["distances"]) > 0.25
    assert after["c"]["components"] == [2, 1] and "a mixture of 2" in found["conclusion"]
    assert Path(found["after"]["plot"]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.pgmpy
def test_the_editor_gets_plain_data_under_its_watcher():
    stages = []
    program = snapshot(COIN, watcher=Watcher(stages.append))
    found = pickle.loads(pickle.dumps(comparison(program, lens(program))))
    assert found.intervention == "a" and "Learning a graph" in stages
    assert found.before.plot.startswith(b"\x89PNG") and "branch" in plain(found.notes[0])
    program.watcher = Watcher(stages.append, lambda: stages[-1] == "Learning a graph")
    with pytest.raises(Cancelled):
        comparison(program, "a")


def test_the_default_value_is_high_but_seen():
    setting = lens(snapshot(SECOND.read_text()))
    assert setting.startswith("a(") and 2 < float(setting[2:-1]) < 4


@pytest.mark.pgmpy
def test_mixed_variables_and_odd_names(tmp_path):
    (tmp_path / "main.pl").write_text(
        """'$\\\\x$'(X):discrete(X,[lo:0.3,mid:0.4,'$^$':0.3]).
        mean(lo,0). mean(mid,3). mean('$^$',0).
        y(Y):gaussian(Y,M,1) :- '$\\\\x$'(X), mean(X,M). z:0.9 :- y(Y), Y > 1.
        part(P):gaussian(P,0,1) :- z."""
    )
    run = causelog("compare", tmp_path / "main.pl", "--do", "y(2)", "-n", 500, "--plots", tmp_path)
    assert run.status == 0, run.err
    assert "y → z" in run.out and "part was left out" in run.out and "Pillai" in run.out


@pytest.mark.pgmpy
def test_a_variable_has_its_own_name_and_a_hidden_one_is_withheld():
    program = snapshot(
        """% causelog: hidden u/0
        0.5::u. 0.5::wet. 0.2::wet :- u. 0.1::sky(blue); 0.7::sky(grey) :- wet."""
    )
    found = compare(Groundings(program), ["wet"], samples=500, plots=False)
    assert {fit.variable for fit in found.before.fits} == {"sky", "wet"}
    assert "did not see u" in plain(found.notes[0]) and found.after.worst.is_close


@pytest.mark.pgmpy
def test_counts_get_no_mixture():
    found = comparison(snapshot("x(X):poisson(X,2). y(Y):binomial(Y,X,0.5) :- x(X)."), "x(3)")
    assert [fit.components for fit in found.before.fits] == [None, None]


@pytest.mark.pgmpy
def test_refusals():
    wide = "0.5::a. 0.5::b(N) :- between(1,20,N), a."
    assert "12 variables" in comparison(snapshot(wide), "a").reason
    assert "no node" in comparison(snapshot("0.5::a. b :- a."), "b").reason
    assert isinstance(comparison(snapshot("0.5::a."), "a"), Refusal)


def test_missing_libraries_are_named(monkeypatch):
    monkeypatch.setattr(comparing, "find_spec", lambda name: None)
    run = causelog("compare", FIRST, "--do", "a(1)")
    assert run.status == 2 and ".[compare]" in run.err


@pytest.mark.parametrize("seed", seeds(10))
@pytest.mark.pgmpy
def test_the_class_is_every_graph_with_the_same_colliders(seed):
    from causelog.fitting.comparison.structure_learning import equivalent_graphs

    edges = list(nx.gnp_random_graph(5, 0.5, seed).edges)

    def parents(flips):
        arrows = [edge[::-1] if flip else edge for edge, flip in zip(edges, flips, strict=True)]
        return nx.DiGraph(arrows), tuple(
            tuple(sorted(u for u, v in arrows if v == n)) for n in range(5)
        )

    def colliders(graph):
        return {(frozenset((a, b)), middle) for a, middle, b in nx.dag.v_structures(graph)}

    (first, start), *_ = options = list(map(parents, product([0, 1], repeat=len(edges))))
    expected = {
        own
        for graph, own in options
        if nx.is_directed_acyclic_graph(graph) and colliders(graph) == colliders(first)
    }
    assert set(equivalent_graphs(start, 1000)) == expected
