"""Whole programs against every rival that their pragmas and experiments allow."""

import random
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod

import pytest

from causelog.causal.verification import with_experiments
from causelog.limits import Budget, Limits, Watcher
from knowledge.diagrams import (
    diagram_of,
    edges_of,
    equivalence_classes,
    independences,
    paths,
    subsets,
)
from support import named_edges, seeds, verification

KINDS = ["order", "time", "randomized", "same-direction", "experiment"]


def program_of(draw, atoms, edges):
    """With weights that are unlikely to cancel."""
    bodies = [*((atom, "") for atom in atoms), *((b, f" :- {a}") for a, b in edges)]
    return "".join(f"0.{draw.randint(101, 899)}::{head}{body}.\n" for head, body in bodies)


def random_knowledge(draw, kind, atoms):
    """A pragma, and a test of a graph's edges and directed paths. An atom reads like `p(2)`."""
    names = sorted({atom[0] for atom in atoms})
    chosen = draw.sample(names, min(len(names), draw.randint(1 + (kind == "order"), 3)))
    if kind == "randomized":
        return f"randomized {chosen[0]}/1", lambda edges, _: all(
            b[0] != chosen[0] for _, b in edges
        )
    if kind == "same-direction":
        return (
            kind,
            lambda edges, _: (
                not any(
                    (a[0], b[0]) == (d[0], c[0]) and a[0] != b[0]
                    for a, b in edges
                    for c, d in edges
                )
            ),
        )
    if kind == "order":
        text = " < ".join(f"{name}/1" for name in chosen)
        ranks = {atom: chosen.index(atom[0]) for atom in atoms if atom[0] in chosen}
    else:
        text = ", ".join(f"{name}(T)" for name in chosen)
        ranks = {atom: atom[2] for atom in atoms if atom[0] in chosen}
    return f"{kind} {text}", lambda _, joined: all(
        ranks[a] <= ranks[b] for a, b in joined if a in ranks and b in ranks
    )


def equivalent_graphs(edges):
    skeleton = {*edges, *((b, a) for a, b in edges)}

    def colliders(graph):
        pairs = ((a, c, b) for a, c in graph for b, d in graph if c == d and a < b)
        return {(a, c, b) for a, c, b in pairs if (a, b) not in skeleton}

    wanted = colliders(edges)
    for flips in product([1, -1], repeat=len(edges)):
        rival = {edge[::flip] for edge, flip in zip(edges, flips, strict=True)}
        if colliders(rival) == wanted and all(a != b for a, b in paths(rival)):
            yield rival


@pytest.mark.parametrize("kind", KINDS)
def test_forced_edges_are_in_every_rival(kind):
    gained = missed = violations = 0
    for seed in seeds(120):
        draw = random.Random(f"{kind} {seed}")
        atoms = draw.sample(
            [f"{name}({n})" for name in "pqr" for n in (1, 2, 3)], draw.randint(4, 6)
        )
        if seed % 3:
            atoms.sort(key=lambda atom: atom[2] if kind == "time" else atom[0])
        edges = draw.sample(list(combinations(atoms, 2)), draw.randint(3, 6))
        kinds = [kind, *draw.sample(KINDS, seed % 4 == 0)]
        knowledge = [random_knowledge(draw, k, atoms) for k in kinds if k != "experiment"]
        text = "".join(f"% causelog: {pragma}\n" for pragma, _ in knowledge)
        found = verification(text := text + program_of(draw, atoms, edges))
        model, rivals = found.model, list(equivalent_graphs(edges))
        is_kept = all(allows(edges, paths(edges)) for _, allows in knowledge)
        if not is_kept:
            violations += 1
            assert found.blocks.components, text
            continue
        assert not found.breaches, text
        if found.blocks.components:
            continue
        before = set.intersection(*rivals)
        if "experiment" in kinds:
            targets = draw.sample(atoms, 2)
            nodes = frozenset(node for node in model.nodes if model.show(node) in targets)
            found = with_experiments(found, [nodes], Budget(Limits(), Watcher()))
            cut = {(a, b) for a, b in edges if (a in targets) != (b in targets)}
            rivals = [rival for rival in rivals if cut <= rival]
        allowed = [r for r in rivals if all(allows(r, paths(r)) for _, allows in knowledge)]
        shared = set.intersection(*allowed)
        forced = named_edges(model, filter(found.is_forced, model.edges()))
        assert before <= forced <= shared, text
        gained, missed = gained + len(forced - before), missed + len(shared - forced)
    assert gained >= 10 and missed <= gained / 5, (gained, missed)
    assert violations or kind == "experiment"


def hidden_program(draw):
    atoms = draw.sample([f"{name}({n})" for name in "pqr" for n in (1, 2)], 4)
    everything = [*atoms, *(f"h({n})" for n in range(draw.randint(0, 2)))]
    order = sorted(everything, key=lambda atom: draw.random() - (atom[0] == "h") / 2)
    edges = [pair for pair in combinations(order, 2) if draw.random() < 0.45]
    return atoms, everything, edges, program_of(draw, everything, edges)


def coin_program(draw):
    """Two variables share a coin, which the reference draws as the hidden `c`."""
    atoms = draw.sample([f"{name}({n})" for name in "pqr" for n in (1, 2)], 4)
    edges = [pair for pair in combinations(atoms, 2) if draw.random() < 0.45]
    first, second = draw.sample(atoms, 2)
    text = program_of(draw, atoms, edges) + f"0.31::{first}; 0.43::{second}.\n"
    return atoms, [*atoms, "c"], [*edges, ("c", first), ("c", second)], text


RULES = [
    *("v(X) :- n(X), u", "w :- v(X)", "w :- u", "u :- w", "v(X) :- h(X)", "u :- h(X)"),
    *("w :- h(X)", "v(X) :- n(X), g", "w :- g", "u :- g", "v(X) :- n(X), w"),
]


def symmetric_program(draw):
    rules = draw.sample(RULES, draw.randint(2, 4))
    rules += ["u", "w", "g", "v(X) :- n(X)", "h(X) :- n(X)"]
    pairs = [(rule.split(" :- ")[0], rule.split()[-1]) for rule in rules if rule[-4:] != "n(X)"]
    edges = {(b.replace("X", x), a.replace("X", x)) for a, b in pairs if a != b for x in "ab"}
    text = "".join(f"0.{draw.randint(101, 899)}::{rule}.\n" for rule in rules)
    atoms = ["v(a)", "v(b)", "u", "w"]
    return (
        atoms,
        [*atoms, "g", "h(a)", "h(b)"],
        edges,
        f"% causelog: hidden g/0\nn(a). n(b).\n{text}",
    )


@pytest.mark.parametrize("generate", [hidden_program, coin_program, symmetric_program])
def test_robust_edges_are_in_every_rival_with_hidden_variables(generate):
    found_count = due = 0
    for seed in seeds(100):
        draw = random.Random(seed)
        atoms, everything, edges, text = generate(draw)
        if any(a == b for a, b in paths(edges)):
            continue
        kind = draw.choice(["order", "time", "randomized", None]) if "(" in atoms[-1] else None
        pragma, allows = random_knowledge(draw, kind, atoms) if kind else (None, lambda *_: True)
        pragmas = filter(None, [pragma, "h(" in text and "hidden h/1"])
        found = verification(text := "".join(f"% causelog: {p}\n" for p in pragmas) + text)
        if found.blocks.components:
            continue
        number = everything.index
        whole = diagram_of(len(everything), [(number(a), number(b)) for a, b in edges], [])
        shared = set(product(atoms, repeat=2))
        for rival, joined in equivalence_classes(4)[independences(whole, 4)]:
            links = [
                (atoms[a], atoms[b])
                for fed in rival.confounders.values()
                for a, b in (fed, fed[::-1])
            ]
            arrows = {*links, *((atoms[a], atoms[b]) for a, b in edges_of(rival))}
            named = {(atoms[a], atoms[b]) for a, b in joined}
            if allows(arrows, named) and {tuple(map(swapped, e)) for e in named} == named:
                shared &= named
        model = found.model
        robust = named_edges(model, filter(found.is_robust, model.edges()))
        assert robust <= shared, text
        for edge in model.edges():
            assert not found.is_confounded(edge[1]) or found.is_forced(edge) == found.is_robust(
                edge
            )
        found_count, due = found_count + len(robust), due + len(shared & named_edges(model))
    assert due >= 5 and found_count >= 0.9 * due, (found_count, due)


def swapped(atom):
    return re.sub(r"\(([ab])\)", lambda found: "(b)" if found[1] == "a" else "(a)", atom)


def joint_distribution(order, rules, observed):
    """Exactly. A rule is a weight, a head, and the value that it needs of each cause."""
    joint = Counter()
    for values in product([False, True], repeat=len(order)):
        world, chance = dict(zip(order, values, strict=True)), Fraction(1)
        for atom in order:
            fired = (w for w, head, body in rules if head == atom and body.items() <= world.items())
            failure = prod(1 - Fraction(weight) for weight in fired)
            chance *= 1 - failure if world[atom] else failure
        joint[tuple(world[atom] for atom in observed)] += chance
    return joint


def independences_in(joint, size):
    def margin(nodes):
        sums = Counter()
        for world, chance in joint.items():
            sums[tuple(world[node] for node in nodes)] += chance
        return lambda world: sums[tuple(world[node] for node in nodes)]

    def holds(a, b, given):
        both, first, second, rest = (margin([*own, *given]) for own in ([a, b], [a], [b], []))
        return all(both(w) * rest(w) == first(w) * second(w) for w in joint)

    pairs = combinations(range(size), 2)
    claims = ((a, b, tuple(s)) for a, b in pairs for s in subsets(sorted({*range(size)} - {a, b})))
    return frozenset(claim for claim in claims if holds(*claim))


def test_certain_rows_and_parities_make_no_edge_falsely_robust():
    """Here the rivals come from the program's distribution, whatever its graph suggests."""
    count = 0
    for seed in seeds(150):
        draw = random.Random(seed)
        order = ["a", *draw.sample("bcdgh", 5)]
        rules = [(draw.choice(["0.5", "0.2"]), atom, {}) for atom in order if draw.random() < 0.7]
        for place, atom in enumerate(order[1:], 1):
            causes = draw.sample(order[:place], min(place, draw.randint(1, 2)))
            for _ in range(draw.randint(1, 2)):
                body = {cause: draw.random() < 0.7 for cause in causes}
                rules.append((draw.choice(["1.0", "0.5", "0.3", "0.8"]), atom, body))
        rules.append(("0.5", "a", {}))
        text = "% causelog: hidden g/0, h/0\n% causelog: randomized a/0\n"
        for weight, head, body in rules:
            goals = [cause if value else f"\\+{cause}" for cause, value in body.items()]
            text += f"{weight}::{head} :- {', '.join(goals) or 'true'}.\n"
        found = verification(text)
        model = found.model
        if not (robust := named_edges(model, filter(found.is_robust, model.edges()))):
            continue
        varying = (node for node in model.nodes if node not in model.hidden | model.passed_through)
        atoms = sorted(map(model.show, varying))
        shown = independences_in(joint_distribution(order, rules, atoms), len(atoms))
        for rival, joined in equivalence_classes(len(atoms))[shown]:
            if "a" not in atoms or not rival.with_hidden()[0]:
                assert robust <= {(atoms[u], atoms[v]) for u, v in joined}, text
        count += len(robust)
    assert count >= 50
