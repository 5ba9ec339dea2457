"""Networks and diagrams go to a program and back, and other tools read both ends."""

import json
import random
from itertools import product
from pathlib import Path

import pyagrum
import pytest
from problog import get_evaluatable
from problog.program import PrologString

from causelog.formats.bif.reading import read_bif
from causelog.formats.dagitty.reading import read_dagitty
from causelog.source import Source
from support import causelog, seeds

NAMES = [
    *("sky", "Sky", "blood pressure", "<7.5", ">=7.5", "12+", "0-3_days", "Asy/Patch", "été", "Ω"),
    *("number", "number_", "query", "do", "write", "true", "is", "not", "table", "mod", "dynamic"),
    *("0", "-1", "007", "1.5", "_x", "it's", "100%", "a,b", "f(x)", "[]", "a\\b", "a:b", "t", "e"),
]


@pytest.fixture
def through(tmp_path):
    def run(text, *command, name="main.pl"):
        (tmp_path / name).write_text(text, "utf-8")
        status, out, err = causelog(command[0], tmp_path / name, *command[1:])
        assert status == 0, text + err
        return out

    return run


def random_bif(rng, size):
    def quoted(names):
        return ", ".join(f'"{name}"' for name in names)

    states = {
        name: rng.choice([["false", "true"], *(rng.sample(NAMES, n) for n in (2, 3, 4))])
        for name in rng.sample(NAMES, size)
    }
    text = ""
    for index, (name, own) in enumerate(states.items()):
        parents = rng.sample(list(states)[:index], rng.randint(0, min(index, 3)))
        text += f'variable "{name}" {{ type discrete [{len(own)}] {{ {quoted(own)} }}; }}\n'
        text += f'probability ("{name}" | {quoted(parents)}) {{\n'
        usual = [1] * (len(own) - 1) + [2]
        for condition in product(*map(states.get, parents)):
            counts = [rng.choice([0, 0, 1, 3]) for _ in own]
            counts = counts if any(counts) and rng.random() < 0.6 else usual
            row = ", ".join(f"{count / sum(counts):.7f}" for count in counts)
            text += f"({quoted(condition)}) {row};\n"
        text += "}\n"
    return text


def cells(text):
    network = read_bif(Source("network.bif", text))
    return {
        (name, state, frozenset(zip(parents, condition, strict=True))): p
        for name, (states, parents, rows) in network.items()
        for condition, row in zip(product(*(network[p].states for p in parents)), rows, strict=True)
        for state, p in zip(states, row, strict=True)
    }


def marginals_in_pyagrum(text, folder):
    (folder / "exported.bif").write_text(text)
    network = pyagrum.loadBN(str(folder / "exported.bif"))
    engine = pyagrum.LazyPropagation(network)
    return {name: engine.posterior(name).tolist() for name in network.names()}


@pytest.mark.parametrize("seed", seeds(40))
def test_a_network_comes_back_with_its_names_and_tables(seed, through, tmp_path):
    original = random_bif(random.Random(seed), 5)
    program = through(original, "import", name="network.bif")
    exported = through(program, "graph", "--format", "bif")
    assert cells(exported) == pytest.approx(cells(original), abs=1e-12)
    assert len(marginals_in_pyagrum(exported, tmp_path)) == 5


@pytest.mark.parametrize("seed", seeds(20))
def test_problog_on_the_program_agrees_with_pyagrum_on_the_export(seed, through, tmp_path):
    program = through(random_bif(random.Random(seed), 2), "import", name="network.bif")
    exported = through(program, "graph", "--format", "bif")
    heads = {str(head) for clause in PrologString(program) for head in _heads(clause)}
    asked = program + "".join(f"query({head}).\n" for head in heads)
    answers = get_evaluatable().create_from(PrologString(asked)).evaluate().values()
    known = [p for own in marginals_in_pyagrum(exported, tmp_path).values() for p in own]
    assert len(answers) >= 2
    assert all(min(abs(answer - p) for p in known) < 1e-6 for answer in answers)


def _heads(clause):
    head = getattr(clause, "heads", None) or getattr(clause, "head", clause)
    parts = head if isinstance(head, list) else head.to_list() if head.functor == ";" else [head]
    return [part.with_probability() for part in parts]


@pytest.mark.parametrize("seed", seeds(30))
def test_a_diagram_comes_back(seed, through):
    def parts(text):
        parents, confounded, roles = read_dagitty(Source("model.dag", text))
        own = {name: set(causes) for name, causes in parents.items()}
        return own, set(map(frozenset, confounded)), set(roles.get("latent", ()))

    rng = random.Random(seed)
    names = ['"' + name.replace('"', '\\"') + '"' for name in rng.sample([*NAMES, 'a"b'], 7)]
    lines = [name + " [latent]" * (rng.random() < 0.2) for name in names]
    for later, effect in enumerate(names):
        for cause, (arrow, chance) in product(names[:later], [("->", 0.5), ("<->", 0.1)]):
            lines += [f"{cause} {arrow} {effect}"] * (rng.random() < chance)
    original = "dag {\n" + "\n".join(lines) + "\n}"
    program = through(original, "import", name="model.dag")
    assert len(list(PrologString(program))) == program.count("t(_)::")
    assert parts(through(program, "graph", "--format", "dagitty")) == parts(original)


def test_rules_definitions_and_noise_become_tables(through, tmp_path):
    program = """0.3::a(1). 0.4::a(2). 0.2::n. 0.5::k(x); 0.3::k(y).
    % causelog: noise n/0
    any :- a(_). b :- any, n. 0.5::b :- k(x). c :- n, \\+k(y). 0.3::\\+c :- b."""
    marginals = marginals_in_pyagrum(through(program, "graph", "--format", "bif"), tmp_path)
    asked = PrologString(program + " query(b). query(c).")
    for atom, expected in get_evaluatable().create_from(asked).evaluate().items():
        assert marginals[str(atom)][1] == pytest.approx(expected, abs=1e-6)
    assert marginals["k"] == pytest.approx([0.5, 0.3, 0.2])


def test_a_shared_coin_is_a_two_headed_edge(through):
    program = "0.5::x. 0.5::y. 0.3::a; 0.3::b :- x. 0.4::b :- y."
    assert "a <-> b" in through(program, "graph", "--format", "dagitty").splitlines()


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("t(_)::a. 0.5::b :- a.", "a weight of a is not known"),
        ("0.1::a. 0.5::a :- b. 0.5::b :- a.", "a cycle runs through"),
        ("x(X):gaussian(X,0,1). y:0.5 :- x(X), X > 0.", "is continuous"),
        ("0.5::x. 0.5::y. 0.3::a; 0.3::b :- x. 0.4::b :- y.", "share a coin"),
        ("0.5::a(N) :- between(1,60,N). 0.5::b :- a(_).", "that of b is the largest"),
        ("0.5::a. 0.5::b :- a, assert(c).", "was not read"),
        ("a.", "no random variable"),
    ],
)
def test_what_no_network_can_say_is_refused(program, reason, tmp_path):
    (tmp_path / "main.pl").write_text(program)
    status, out, err = causelog("graph", tmp_path / "main.pl", "--format", "bif")
    assert (status, out) == (1, "") and reason in err


def test_samples_of_an_import_support_its_edges(through, tmp_path):
    network = (Path(__file__).parents[2] / "examples/garden.bif").read_text()
    program = through(network.replace("grey", '"Very, grey"'), "import", name="network.bif")
    (table := tmp_path / "table.csv").write_text(
        through(program, "sample", "-n", 3000, "--seed", 1)
    )
    graph = json.loads(through(program, "graph", "--observations", table, "--format", "json"))
    assert graph["nodes"] == ["sky", "'Sprinkler'", "wet"]
    assert [edge["evidence"] for edge in graph["edges"]] == ["supported"] * 2
