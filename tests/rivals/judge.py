"""Judges a rival by what ProbLog computes from its text alone."""

import re
from itertools import combinations, product

import networkx
import numpy
import pytest
from problog import get_evaluatable
from problog.logic import AnnotatedDisjunction, Clause, Or, Term
from problog.program import PrologString, SimpleProgram

from support import named_edges, verification


def confirm(text, rival, files=None):
    model, again = verification(text, files=files).model, verification(rival.text).model
    assert variables(again) == variables(model)
    assert not re.search(r"\n\s*\n\s*\n|[ \t]\n|\r|\A\s", rival.text)
    pasted = re.sub(r":- consult\(\w+\)\.", "", text)
    pasted += "".join(f"\n{own}" for name, own in (files or {}).items() if name.endswith(".pl"))
    nodes = [node for node in model.nodes if node not in model.hidden]
    table = joint(rival.text, model, nodes)
    assert table == pytest.approx(joint(pasted, model, nodes), abs=1e-9)
    effect = next(node for node in nodes if model.show(node) == rival.effect)
    edges = named_edges(again)
    assert {frozenset(edge) for edge in edges} == set(map(frozenset, named_edges(model)))
    assert (rival.effect, rival.cause) in edges
    judged = set(model.components.of(effect)) - model.passed_through
    graph = networkx.DiGraph(edges).subgraph(map(model.show, judged))
    if networkx.is_directed_acyclic_graph(graph) and not model.confounders:
        assert_faithful(table, list(map(model.show, nodes)), graph)
    prediction = rival.prediction
    assert intervened(pasted, model, prediction) == pytest.approx(prediction.own)
    assert intervened(rival.text, model, prediction) == pytest.approx(prediction.rival)
    assert prediction.own != pytest.approx(prediction.rival, abs=1e-9)


def variables(model):
    return {
        (frozenset(map(model.atoms.show, model.atoms_of(node))), node in model.hidden)
        for node in model.nodes
    }


def answers(program):
    found = get_evaluatable().create_from(program).evaluate()
    return {str(atom): value for atom, value in found.items()}


def joint(text, model, nodes):
    """An array with an axis for each variable."""
    bodies = [
        [", ".join(map(model.atoms.show, model.literals(node, s))) for s in model.states(node)]
        for node in nodes
    ]
    rules = [f"world({n}) :- {', '.join(own)}." for n, own in enumerate(product(*bodies))]
    found = answers(PrologString("\n".join([text, *rules, "query(world(_))."])))
    table = numpy.array([found.get(f"world({n})", 0) for n in range(len(rules))])
    assert table.sum() == pytest.approx(1)
    return table.reshape(list(map(len, bodies)))


def assert_faithful(table, names, graph):
    def margin(*kept):
        return table.sum(
            tuple(n for n, name in enumerate(names) if name not in kept), keepdims=True
        )

    for first, second in combinations(graph, 2):
        others = [name for name in graph if name not in (first, second)]
        for given in (own for size in range(len(graph)) for own in combinations(others, size)):
            together = margin(first, second, *given) * margin(*given)
            apart = margin(first, *given) * margin(second, *given)
            is_separated = networkx.is_d_separator(graph, {first}, {second}, set(given))
            assert numpy.allclose(together, apart, 1e-9, 1e-15) == is_separated, (
                first,
                second,
                given,
            )


def intervened(text, model, prediction):
    """Renames the heads of each predicate that is set, and passes its other atoms on."""
    named = {literal.removeprefix("\\+") for literal in prediction.interventions}
    groups = ([model.atoms.show(a) for a in model.atoms_of(node)] for node in model.nodes)
    cut = [Term.from_string(atom) for group in groups if named & {*group} for atom in group]
    signatures = {atom.signature: atom for atom in cut}

    def renamed(head):
        if isinstance(head, Or):
            return Or(renamed(head.op1), renamed(head.op2))
        if head.signature not in signatures:
            return head
        return Term(f"was_{head.functor}", *head.args, p=head.probability)

    program = SimpleProgram()
    for clause in PrologString(text):
        if isinstance(clause, AnnotatedDisjunction):
            program += AnnotatedDisjunction(list(map(renamed, clause.heads)), clause.body)
        elif isinstance(clause, Clause):
            program += Clause(renamed(clause.head), clause.body)
        else:
            program += renamed(clause)
    lines = [f"{literal}." for literal in prediction.interventions if literal in named]
    for atom in signatures.values():
        general = str(atom.with_args(*map(Term, [f"V{n}" for n in range(atom.arity)])))
        guards = "".join(f", {general} \\= {other}" for other in cut)
        lines.append(f"{general} :- was_{general}{guards}.")
    for clause in PrologString("\n".join([*lines, f"query({prediction.atom})."])):
        program += clause
    return answers(program)[prediction.atom]
