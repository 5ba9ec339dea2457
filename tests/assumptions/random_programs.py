"""Random ground programs with many values, copies, parities, certain rows, coins and cycles.

Their distributions and rivals are found by brute force. Nothing of the product is imported.
"""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import lcm

import networkx

from assumptions.reference import Rule

CHANCES = ["0.5", "0.2", "0.75", "1/3", "0.1", "0.6", "0.3"]
ROWS = [("0.2", "0.3", "0.5"), ("0.6", "0.1", "0.3"), ("0.5", "0.5", "0"), ("0", "0.25", "0.75")]
CERTAIN_ROWS = [("1.0", "0", "0"), ("0", "1.0", "0"), ("0", "0", "1.0")]


class Generator:
    """`strata` hold the rules of one variable each, or of one cycle, causes first."""

    def __init__(self, seed, size=5, cycles=False, coins=False):
        self.draw, self.strata, self.variables = random.Random(seed), [], []
        self.coins = []
        kinds = [self.noisy_or] * 4 + [self.table] * 2 + [self.certain_table, self.parity]
        kinds += [self.cycle] * 3 * cycles + [self.with_coins] * 4 * coins
        for kind in [self.root, self.root, self.cycle] * (cycles and self.draw.random() < 0.5):
            self.strata.append(kind(f"x{len(self.variables)}"))
        while len(self.variables) < size:
            kind = self.draw.choice(kinds if self.variables[1:] else kinds[:6])
            self.strata.append(kind(f"x{len(self.variables)}"))

    def __str__(self):
        rules = [rule for stratum in self.strata for rule in stratum]
        names = {own[0].partition("(")[0] + ("/1" if own[1:] else "/0") for own in self.variables}
        names &= {f"{rule.heads[0][1][:2]}/{n}" for rule in rules if rule.heads[0][0] for n in "01"}
        return "\n".join([f"% causelog: observed {', '.join(sorted(names))}", *map(str, rules), ""])

    def parents(self, *counts):
        return self.draw.sample(self.variables, min(len(self.variables), self.draw.choice(counts)))

    def bodies(self):
        pool, draw = self.parents(1, 2, 2, 3), self.draw
        chosen = [draw.sample(pool, draw.randint(1, min(2, len(pool)))) for _ in pool]
        found = [[(draw.choice(own), draw.random() < 0.8) for own in body] for body in chosen]
        return found + [[]] * (not found or draw.random() < 0.6)

    def settings(self, parents):
        values = (
            [(a, True) for a in own] if own[1:] else [(*own, True), (*own, False)]
            for own in parents
        )
        return map(list, product(*values))

    def root(self, name):
        self.variables.append([name])
        return [Rule([(self.draw.choice(CHANCES), name, True)], [])]

    def noisy_or(self, name):
        rules = [Rule([(self.draw.choice(CHANCES), name, True)], body) for body in self.bodies()]
        self.variables.append([name])
        return rules

    def with_coins(self, name):
        rules = []
        for body in self.bodies():
            self.coins.append(coin := f"coin{len(self.coins)}")
            self.strata.append([Rule([(self.draw.choice(CHANCES), coin, True)], [])])
            rules.append(Rule([(None, name, True)], [*body, (coin, True)]))
        self.variables.append([name])
        return rules

    def table(self, name, rows=ROWS + CERTAIN_ROWS[:1]):
        atoms, parents = [f"{name}({value})" for value in "abc"], self.parents(0, 1, 1, 2)
        rules = []
        for body in self.settings(parents):
            row = zip(self.draw.choice(rows if parents else ROWS[:2]), atoms, strict=True)
            rules.append(Rule([(p, atom, True) for p, atom in row if p != "0"], body))
        self.variables.append(atoms)
        return rules

    def certain_table(self, name):
        return self.table(name, CERTAIN_ROWS)

    def parity(self, name):
        """A copy, an exclusive or, or any other certain function."""
        parents, is_parity = self.parents(1, 2, 2), self.draw.random() < 0.5
        bodies = [
            body
            for body in self.settings(parents)
            if (sum(sign for _, sign in body) % 2 if is_parity else self.draw.random() < 0.5)
        ]
        self.variables.append([name])
        return [Rule([("1.0", name, True)], body) for body in bodies] or [
            Rule([("0.5", name, True)], [])
        ]

    def cycle(self, name):
        pair, draw = (name, f"x{len(self.variables) + 1}"), self.draw
        rules = [
            Rule([(draw.choice(CHANCES), a, True)], body)
            for a in pair
            for body in self.bodies()[:2]
        ]
        for head, cause in pair, pair[::-1]:
            guard = self.bodies()[0][:1] * (draw.random() < 0.3)
            rules.append(
                Rule([(draw.choice([*CHANCES, "1.0"]), head, True)], [(cause, True), *guard])
            )
        self.variables += [[atom] for atom in pair]
        return rules


def worlds_of(strata):
    """Each coin is tossed once its body holds, which gives the least model."""
    worlds = {frozenset(): Fraction(1)}
    for rules in strata:
        done, pending = Counter(), [(world, tuple(rules), p) for world, p in worlds.items()]
        for world, untossed, weight in pending:
            ready = (r for r in untossed if all((atom in world) == sign for atom, sign in r.body))
            if (rule := next(ready, None)) is None:
                done[frozenset(a for a in world if "-" not in a and f"-{a}" not in world)] += weight
                continue
            rest = tuple(other for other in untossed if other is not rule)
            faces = [
                (world | {"-" * (not s) + atom}, Fraction(p or 1)) for p, atom, s in rule.heads
            ]
            faces.append((world, 1 - sum(p for _, p in faces)))
            pending += [(after, rest, weight * p) for after, p in faces if p]
        worlds = done
    scale = lcm(*(weight.denominator for weight in worlds.values()))
    return {world: int(weight * scale) for world, weight in worlds.items()}


class Distribution:
    """Over some variables, each a tuple of atoms."""

    def __init__(self, worlds, variables):
        self.worlds, self.variables = worlds, variables
        self.margin, self.are_independent = cache(self.margin), cache(self.are_independent)

    def margin(self, variables):
        atoms, margin = {atom for own in variables for atom in own}, Counter()
        for world, weight in self.worlds.items():
            margin[world & atoms] += weight
        return margin

    def are_independent(self, first, second, given):
        both = self.margin(given | {first, second})
        one, other = self.margin(given | {first}), self.margin(given | {second})
        return all(
            both[a | b | c] * weight == one[a | c] * other[b | c]
            for c, weight in self.margin(given).items()
            for a, b in product(self.margin(frozenset([first])), self.margin(frozenset([second])))
        )

    def claims(self):
        for first, second in combinations(self.variables, 2):
            others = [own for own in self.variables if own not in (first, second)]
            for size in range(len(others) + 1):
                yield from ((first, second, frozenset(own)) for own in combinations(others, size))

    def is_faithful_to(self, edges):
        graph = networkx.DiGraph(list(edges))
        graph.add_nodes_from(self.variables)
        return all(
            self.are_independent(a, b, given) == networkx.is_d_separator(graph, {a}, {b}, given)
            for a, b, given in self.claims()
        )

    def inseparable_pairs(self):
        separable = {(a, b) for a, b, given in self.claims() if self.are_independent(a, b, given)}
        return set(combinations(self.variables, 2)) - separable

    def faithful_graphs(self):
        """Each has an edge for just the pairs that nothing separates."""
        pairs = self.inseparable_pairs()
        graphs = {
            frozenset((a, b) if order.index(a) < order.index(b) else (b, a) for a, b in pairs)
            for order in permutations(self.variables)
        }
        classes = {}
        for graph in graphs:
            meeting = ((a, b, c) for (a, c), (b, d) in permutations(graph, 2) if c == d)
            colliders = {own for own in meeting if not {own[:2], own[1::-1]} & pairs}
            classes.setdefault(frozenset(colliders), []).append(graph)
        return next((own for own in classes.values() if self.is_faithful_to(own[0])), [])
