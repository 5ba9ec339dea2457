"""Reading the pragmas of knowledge, and what they forbid between variables."""

import pytest

from causelog.causal.knowledge.pragmas import read_knowledge
from causelog.causal.knowledge.restrictions import restrictions_of
from causelog.prose import plain
from causelog.source import text_at
from support import snapshot, verification

PROGRAM = """
0.5::old. 0.5::'a<b'.
0.3::smokes :- old.
0.1::dies :- smokes.
0.2::rain(T) :- day(T).
0.2::wet(P,T) :- place(P), rain(T).
0.5::sky(blue,T); 0.5::sky(grey,T) :- day(T).
0.5::die(1); 0.5::die(2).
0.5::heads; 0.5::tails.
sad :- dies.
day(1). day(2). place(here).
"""


def with_pragmas(*pragmas):
    return "".join(f"% causelog: {pragma}\n" for pragma in pragmas) + PROGRAM


@pytest.mark.parametrize(
    ("pragma", "message"),
    [
        ("order old/0 < smoke/0", "did you mean smokes/0?"),
        ("randomized rain/0", "did you mean rain/1?"),
        ("time rian(T)", "did you mean rain/1?"),
        ("order old/0, dies/0", "two or more groups"),
        ("order old < dies", "names with their arities"),
        ("order old/0 <", "names with their arities"),
        ("order old/0 > dies/0", "names with their arities"),
        ("randomized", "names with their arities"),
        ("randomized day/1", "is not random"),
        ("order old/0 < sad/0", "is a definition"),
        ("time rain/1", "share one variable"),
        ("time rain(_)", "share one variable"),
        ("time wet(P,D)", "share one variable"),
        ("time rain(T), wet(_,S)", "share one variable"),
        ("time rain(T", "share one variable"),
        ("same-direction old/0", "takes no argument"),
    ],
)
def test_a_faulty_pragma_is_reported_and_left_out(pragma, message):
    (diagnostic,) = read_knowledge(snapshot(with_pragmas(pragma)).program).diagnostics
    assert diagnostic.code == "invalid-pragma" and message in plain(diagnostic.message)
    assert not restrictions_of(verification(with_pragmas(pragma)).model)


def test_orders_that_contradict_each_other_name_their_lines():
    pragmas = ["order old/0 < smokes/0", "order smokes/0 < dies/0", "order dies/0 < old/0"]
    program = snapshot(with_pragmas(*pragmas, "order old/0 < rain/1"))
    (diagnostic,) = read_knowledge(program.program).diagnostics
    assert diagnostic.code == "knowledge-violated"
    marked = {text_at(program.sources, label.span) for label in diagnostic.labels}
    assert marked == {f"% causelog: {pragma}" for pragma in pragmas}


@pytest.mark.parametrize(
    ("pragma", "forbidden"),
    [
        ("order old/0, 'a<b'/0<dies/0", {"dies old", "dies 'a<b'"}),
        ("order old/0 < smokes/0 < dies/0", {"dies old", "dies smokes", "smokes old"}),
        ("time rain(Day)", {"rain(2) rain(1)"}),
        ("time wet(P,T)", {"wet(here,2) wet(here,1)"}),
        ("time sky(_,T)", {"sky(blue,2) sky(blue,1)"}),
        ("order heads/0, tails/0 < old/0", {"old heads"}),
        # These say different things of one variable's values.
        ("time sky(blue,T)", set()),
        ("time die(T), rain(T)", {"rain(2) rain(1)"}),
        ("order heads/0 < old/0", set()),
    ],
)
def test_forbidden_paths(pragma, forbidden):
    model = verification(with_pragmas(pragma)).model
    known = restrictions_of(model)
    names = {node: min(map(model.atoms.show, model.atoms_of(node))) for node in model.nodes}
    pairs = [(a, b) for a in names for b in names if known.forbids_path(a, b)]
    assert {f"{names[a]} {names[b]}" for a, b in pairs} == forbidden


@pytest.mark.parametrize(
    ("pragma", "edges", "is_allowed"),
    [
        ("order old/0 < dies/0", ["dies smokes", "smokes old"], False),
        ("order old/0 < dies/0", ["smokes dies", "smokes old"], True),
        ("randomized smokes/0", ["old smokes"], False),
        ("randomized smokes/0", ["smokes old"], True),
        ("same-direction", ["old rain(1)", "rain(2) old"], False),
        ("same-direction", ["old rain(1)", "rain(1) rain(2)", "rain(2) dies"], True),
    ],
)
def test_whole_graphs(pragma, edges, is_allowed):
    model = verification(with_pragmas(pragma)).model
    nodes = {model.show(node): node for node in model.nodes}
    parents = {}
    for cause, effect in map(str.split, edges):
        parents.setdefault(nodes[effect], []).append(nodes[cause])
    assert restrictions_of(model).allows(parents) == is_allowed
