"""The field's standard networks and diagrams, against pyAgrum and ProbLog."""

import gzip
import re

import numpy as np
import pyagrum
import pytest
from problog.program import PrologString

from causelog.analysis.exporting import exported, judged_graph
from causelog.formats.bif.spelling import identifiers
from causelog.formats.dagitty.reading import read_dagitty
from causelog.source import Source
from corpus import corpus_files, needs_corpus
from support import causelog, snapshot

pytestmark = [needs_corpus, pytest.mark.filterwarnings("ignore::DeprecationWarning:pyagrum")]


def in_pyagrum(text, path):
    path.write_text(text)
    return pyagrum.loadBN(str(path))


def with_legal_states(text):
    """pyAgrum cannot read states such as `<5`, so they are spelt as an export spells them."""
    for listed in set(re.findall(r"\] \{ (.*) \};", text)):
        states = listed.split(", ")
        for old, new in zip(states, identifiers(states, are_states=True), strict=True):
            if old != new:
                text = re.sub(rf"(?<=[ (]){re.escape(old)}(?=[ ,)])", new, text)
    return text


def table(network, name, order, labels):
    """With an axis for each of `order`, and its states as in the network `labels`."""
    cpt = network.cpt(name)
    values = cpt.toarray().transpose([cpt.names[::-1].index(each) for each in order])
    ranks = ([*map(network[each].index, labels[each].labels())] for each in order)
    return values[np.ix_(*ranks)]


def are_independent(network, first, second, given):
    engine = pyagrum.LazyPropagation(network)
    engine.addJointTarget({first, second, *given})
    joint = engine.jointPosterior({first, second, *given})
    factored = joint.sumOut([first]) * joint.sumOut([second])
    return (joint * joint.sumIn(given) - factored).abs().max() < 1e-8


@pytest.mark.parametrize("path", corpus_files("networks/*.bif.gz"), ids=lambda path: path.name)
def test_a_network_imports_is_judged_and_exports(path, tmp_path):
    text = causelog("import", path).out
    assert len(list(PrologString(text))) == text.count(".\n")
    program = snapshot(text)
    verification = program.examination.of_example(None)

    source = with_legal_states(gzip.decompress(path.read_bytes()).decode())
    original = in_pyagrum(source, tmp_path / "original.bif")
    copy = in_pyagrum(exported(program, verification, "bif"), tmp_path / "copy.bif")
    assert copy.names() == original.names()
    for name in original.names():
        order = original.cpt(name).names
        assert set(copy.cpt(name).names) == set(order)
        assert copy[name].domainSize() == original[name].domainSize()
        tables = (table(network, name, order, original) for network in (copy, original))
        np.testing.assert_allclose(*tables, atol=1e-6)

    edges = judged_graph(program, verification).edges
    if path.name == "pathfinder.bif.gz" and any(edge.blocked for edge in edges):
        assert "F97" in original.cpt("F3").names
        assert are_independent(original, "F3", "F97", given=["Fault", "F78"])
        return
    assert edges and not any(edge.blocked for edge in edges)

    def named(arcs):
        return {(original[u].name(), original[v].name()) for u, v in arcs}

    forced = {(edge.cause.strip("'"), edge.effect.strip("'")): edge.forced for edge in edges}
    if set(forced) == named(original.arcs()):
        essential = named(pyagrum.EssentialGraph(original).arcs())
        assert set(filter(forced.get, forced)) == essential
    else:
        assert verification.model.passed_through or verification.model.reduction.idle


@pytest.mark.parametrize("path", corpus_files("networks/*.dag"), ids=lambda path: path.name)
def test_a_diagram_imports_is_judged_and_exports(path):
    def parts(text):
        parents, confounded, roles = read_dagitty(Source("model.dag", text))
        arcs = {(cause, effect) for effect, causes in parents.items() for cause in causes}
        return set(parents), arcs, set(map(frozenset, confounded)), set(roles.get("latent", ()))

    text = causelog("import", path).out
    assert len(list(PrologString(text))) == text.count("t(_)::")
    program = snapshot(text)
    verification = program.examination.of_example(None)
    edges = judged_graph(program, verification).edges
    assert not any(edge.blocked for edge in edges)
    assert parts(exported(program, verification, "dagitty")) == parts(path.read_text())
