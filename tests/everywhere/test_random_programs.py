"""Proofs and witnesses on random rules, against the ordinary analysis of concrete databases."""

import random
from collections import Counter
from itertools import product

from causelog.lifted.search import Search
from causelog.lifted.theory import Theory
from causelog.lifted.witnesses import Fault
from causelog.limits import Budget, Limits, Watcher
from every_database import (
    PROPERTIES,
    completed,
    diagnostic,
    fixed,
    random_facts,
    random_rules,
    witness_of,
    written,
)
from support import seeds, snapshot


def legal_snapshot(rules, facts):
    taken = snapshot(rules + facts)
    return None if taken.examination.examined[0].verification.grounding.violations else taken


def test_no_database_refutes_a_proof_and_every_witness_replays():
    seen = Counter()
    for seed in seeds(70):
        draw = random.Random(seed)
        rules = random_rules(draw)
        report = completed(rules)
        drawn = (written(random_facts(draw, range(1, draw.randint(3, 5)))) for _ in range(8))
        legal = list(filter(None, (legal_snapshot(rules, facts) for facts in drawn)))
        for fault, name in PROPERTIES.items():
            answer = report.properties[f"{name}_everywhere"]
            seen[fault, answer] += 1
            if answer == "holds":
                assert all(next(taken.reports()).properties[name] != "fails" for taken in legal), (
                    rules
                )
            elif found := diagnostic(report, fault):
                pasted = legal_snapshot(rules, witness_of(found))
                assert next(pasted.reports()).properties[name] == "fails", rules
                for fix in found.fixes:
                    after = completed(fixed(rules, fix))
                    assert after.properties[f"{name}_everywhere"] == "holds", rules
    assert all(seen[pair] >= 5 for pair in product(PROPERTIES, ("holds", "fails"))), seen


def test_the_solver_finds_no_database_that_refutes_a_proof():
    proofs = 0
    for seed in seeds(30):
        rules = random_rules(random.Random(-seed - 1))
        properties, taken = completed(rules).properties, snapshot(rules)
        everything = [p for p, role in taken.program.roles.items() if role.can_vary]
        for fault in Fault:
            if properties[f"{PROPERTIES[fault.value]}_everywhere"] == "holds":
                proofs += 1
                budget = Budget(Limits(seconds=600), Watcher())
                search = Search(Theory(taken.program), taken.bindings, everything, budget)
                assert search.witness(fault, most_individuals=3) is None, rules
    assert proofs >= 15


def tripled(facts):
    return [
        (name, copy)
        for name, row in facts
        for copy in product(*([f"{value}_{n}" for n in range(3)] for value in row))
    ]


def test_a_clause_that_is_verified_everywhere_is_verified_on_any_tripled_database():
    checked = 0
    for seed in seeds(120):
        draw = random.Random(seed)
        rules = random_rules(draw, plain=True)
        drawn = (tripled(random_facts(draw, "uv")) for _ in range(5))
        legal = [facts for facts in map(written, drawn) if legal_snapshot(rules, facts)]
        for first in legal[:1]:
            clauses = completed(rules + first).clauses
            raised = [n for n, c in enumerate(clauses) if c.status == "verified-everywhere"]
            for other in legal[1:] if raised else ():
                taken = snapshot(rules + other)
                (examined,) = taken.examination.examined
                model, orientation = examined.verification.model, examined.verification.orientation
                spans = {clauses[n].span for n in raised}
                for cause, effect in model.edges():
                    if any(
                        model.program.clauses[i].span in spans for i in model.parents[effect][cause]
                    ):
                        checked += 1
                        assert orientation.is_forced((cause, effect)), rules + other
    assert checked >= 50
