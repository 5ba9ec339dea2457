"""Random programs are grounded by clingo too, then pruned by the definition, step by step."""

import random

import clingo
import pytest

from causelog.limits import Budget, Limits, Watcher
from causelog.model.wiring import bypass
from support import seeds, verification

DOMAIN = range(4)
EXTERNAL = {"e": 2, "f": 1}
STRATA = [{"i": 2, "j": 1}, {"k": 1, "l": 2}]
RANDOM = {"a": 0, "b": 1, "c": 1, "r": 2}
DEFINED = {"g": 1, "h": 0}
ARITY = EXTERNAL | STRATA[0] | STRATA[1] | RANDOM | DEFINED


class Rule:
    """One rule in both languages. Variables that nothing binds range over the whole domain."""

    def __init__(self, draw, head, positive, negative):
        self.draw, self.prolog, self.condition, self.causes = draw, [], [], []
        self.variables = set()
        self.head = self.atom(head)
        for _ in range(draw.choice([0, 1, 1, 2, 2, 3])):
            self.both(draw.choice(positive), negated=False)
        if draw.random() < 0.3:
            self.arithmetic()
        if self.variables and draw.random() < 0.5:
            self.both(draw.choice(negative), negated=True)
        draw.shuffle(self.prolog)

    def atom(self, name, pool="XYZ"):
        arguments = [self.draw.choice([*pool * 3, "1"]) for _ in range(ARITY[name])]
        self.variables |= set(arguments) & set("XYZ")
        return f"{name}({','.join(arguments)})" if arguments else name

    def both(self, name, negated):
        is_random = name in RANDOM | DEFINED
        pool = sorted(self.variables) + ["_"] * (not is_random) if negated else "XYZ"
        atom = self.atom(name, pool)
        self.prolog.append("\\+" * negated + atom)
        if is_random:
            self.causes.append(f"{'no' if negated else 'yes'}({atom})")
        else:
            self.condition.append("not " * negated + atom)

    def arithmetic(self):
        x, y = self.draw.sample("XYZ", 2)
        self.variables |= {x, y}
        prolog, asp = self.draw.choice(
            [
                (f"{x} < {y}", f"{x} < {y}"),
                (f"{x} \\= {y}", f"{x} != {y}"),
                (f"{x} = {y}", f"{x} = {y}"),
                (f"{x} is ({y}+1) mod 4", f"{x} = ({y}+1) \\ 4"),
                (f"between({y},2,{x})", f"{x} = {y}..2"),
            ]
        )
        self.prolog += [prolog, f"d({y})"] + [f"d({x})"] * ("<" in prolog or "\\=" in prolog)
        self.condition.append(asp)

    def as_prolog(self, prefix=""):
        return f"{prefix}{self.head} :- {', '.join(self.prolog) or 'true'}."

    def as_asp(self, head):
        guards = [f"d({variable})" for variable in sorted(self.variables)]
        return f"{head} :- {', '.join(self.condition + guards) or '#true'}."


def random_program(draw):
    facts = [f"d({n})." for n in DOMAIN] + [f"f({n})." for n in draw.sample(DOMAIN, 2)]
    facts += [f"e({draw.choice(DOMAIN)},{draw.choice(DOMAIN)})." for _ in range(5)]
    prolog = facts + [f"base({p}({','.join('d' * n)}))." for p, n in ARITY.items() if n]
    asp, lower = list(facts), list(EXTERNAL)
    for stratum in STRATA:
        for head in [*stratum, draw.choice(list(stratum))]:
            rule = Rule(draw, head, [*lower, *stratum], lower)
            prolog.append(rule.as_prolog())
            asp.append(rule.as_asp(rule.head))
        lower += stratum
    callable_ = [*lower, *list(RANDOM) * 2, *DEFINED]
    for head in [*RANDOM, *DEFINED, *draw.choices([*RANDOM, *DEFINED], k=4)]:
        rule = Rule(draw, head, callable_, callable_)
        if head in DEFINED:
            rule.both(draw.choice(list(RANDOM)), negated=False)
        weight = "1.0" if head in DEFINED else draw.choice(["0.5"] * 6 + ["1.0", "0.0"])
        prolog.append(rule.as_prolog("" if head in DEFINED else f"{weight}::"))
        asp.append(rule.as_asp(f'instance({rule.head},"{weight}",body({",".join(rule.causes)}))'))
    prolog.append("% causelog: observed " + ", ".join(f"{p}/{n}" for p, n in RANDOM.items()))
    return "\n".join(prolog), "\n".join(asp)


def instances_by_clingo(asp):
    control = clingo.Control(["--warn=none"])
    control.add(asp)
    control.ground()
    with control.solve(yield_=True) as models:
        atoms = [
            s.arguments for s in next(iter(models)).symbols(atoms=True) if s.name == "instance"
        ]
    return [
        (str(head), float(weight.string), *(causes(body, sign) for sign in ("yes", "no")))
        for head, weight, body in atoms
    ]


def causes(body, sign):
    return {str(literal.arguments[0]) for literal in body.arguments if literal.name == sign}


def least_model(instances, applies):
    model = set()
    while new := {h for h, p, yes, no in instances if yes <= model and applies(p, no)} - model:
        model |= new
    return model


def reference_graph(instances):
    instances = [(head, p, yes, no) for head, p, yes, no in instances if p and not yes & no]
    certain = set()
    while True:
        possible = least_model(instances, lambda p, no, known=certain: not no & known)
        now = least_model(instances, lambda p, no, could=possible: p == 1 and not no & could)
        if now == certain:
            break
        certain = now
    varying = possible - certain
    uses = {atom: set() for atom in varying}
    for head, _, yes, no in instances:
        if head in varying and yes <= possible and not no & certain:
            uses[head] |= (yes | no) & varying
    nodes = {atom for atom in varying if atom[0] in RANDOM}
    edges = set()
    for node in nodes:
        behind = set(uses[node])
        while further := {cause for atom in behind - nodes for cause in uses[atom]} - behind:
            behind |= further
        edges |= {(cause, node) for cause in behind & nodes}
    return nodes, edges


@pytest.mark.parametrize("batch", seeds(8))
def test_the_ground_graph_is_the_one_that_clingo_gives(batch):
    edge_count = 0
    for seed in range(batch * 40, batch * 40 + 40):
        prolog, asp = random_program(random.Random(seed))
        found = verification(prolog)
        model = found.model
        assert not found.blocks.gaps, prolog
        nodes, edges = reference_graph(instances_by_clingo(asp))
        show = model.atoms.show
        causes = bypass(model.atom_wiring, model.definitions, Budget(Limits(), Watcher()))
        assert {show(atom) for n in model.nodes for atom in model.atoms_of(n)} == nodes, prolog
        assert {(show(c), show(e)) for e, own in causes.items() for c in own} == edges, prolog
        edge_count += len(edges)
    assert edge_count > 50
