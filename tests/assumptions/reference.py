"""Random ground programs, and their verdicts by brute force. It imports nothing of the product."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import NamedTuple

import networkx

_CHANCES = ["0.5", "0.5", "0.2", "0.75", "1/3", "0.1", "0.6", "0.3", "1.0"]
_SPLITS = [("0.5", "0.5"), ("0.2", "0.3"), ("1/3", "2/3"), ("0.1", "0.6"), ("0.3", "0.7")]


class Rule(NamedTuple):
    heads: list
    """Each a chance, an atom and whether it is caused or inhibited. A definition has no chance."""
    body: list

    def __str__(self):
        def literal(atom, sign):
            return atom if sign else "\\+" + atom

        head = "; ".join((f"{p}::" if p else "") + literal(a, s) for p, a, s in self.heads)
        return head + " :- " * bool(self.body) + ", ".join(literal(*b) for b in self.body) + "."


class Model(NamedTuple):
    groups: list
    """In causal order: the kind, the atoms and the rules of a node, definition or noise."""

    def __str__(self):
        noise = [f"% causelog: noise {a[0]}/0" for kind, a, _ in self.groups if kind == "noise"]
        nodes = (atom for kind, atoms, _ in self.groups if kind == "node" for atom in atoms)
        noise += (f"% causelog: observed {atom}/0" for atom in nodes)
        return "\n".join([*noise, *(str(rule) for *_, rules in self.groups for rule in rules), ""])


def random_model(seed, most=7):
    draw = random.Random(seed)
    is_plain, leak, reach = draw.random() < 0.3, draw.random(), draw.choice([2, 3, 9])
    groups, known = [], []

    def body(pool):
        chosen = draw.sample(pool, min(len(pool), draw.choice([1, 1, 2])))
        return [(atom, draw.random() < 0.75) for atom in chosen]

    def sometimes(chance):
        return not is_plain and draw.random() < chance

    for number in range(draw.randint(2, most)):
        if known and sometimes(0.2):
            rules = [
                Rule([(None, f"d{number}", True)], body(known)) for _ in range(draw.randint(1, 2))
            ]
            groups.append(("definition", [f"d{number}"], rules))
            known.append(f"d{number}")
        atoms = [f"x{number}", f"y{number}"] if sometimes(0.15) else [f"x{number}"]
        pool = draw.sample(known, min(len(known), reach))
        bodies = [body(pool) for _ in range(draw.choice([0, 1, 1, 2, 3]) if pool else 0)]
        if bodies and sometimes(0.1):
            groups.append(("noise", [f"n{number}"], [Rule([("0.4", f"n{number}", True)], [])]))
            for own in bodies[:2]:
                own.append((f"n{number}", draw.random() < 0.7))
        if not bodies or draw.random() < leak:
            bodies.append([])
        rules = []
        for own in bodies:
            chances = (
                draw.choice(_SPLITS) if atoms[1:] else [draw.choice(_CHANCES[: 8 + bool(own)])]
            )
            rules.append(Rule([(p, a, True) for p, a in zip(chances, atoms, strict=True)], own))
        if pool and sometimes(0.1):
            rules.append(Rule([(draw.choice(_CHANCES), atoms[0], False)], body(pool)))
        groups.append(("node", atoms, rules))
        known += atoms
    return Model(groups)


class Reference:
    def __init__(self, model):
        self.worlds = _worlds(model)
        self.model = _model(model)
        self.nodes = list(self.model)
        self._margins = {}

    def margin(self, nodes):
        atoms = frozenset(atom for node in nodes for atom in node)
        if atoms not in self._margins:
            self._margins[atoms] = margin = Counter()
            for world, weight in self.worlds.items():
                margin[world & atoms] += weight
        return self._margins[atoms]

    def are_independent(self, first, second, given):
        return all(
            self.margin([first, second, *given])[a | b | c] * weight
            == self.margin([first, *given])[a | c] * self.margin([second, *given])[b | c]
            for c, weight in self.margin(given).items()
            for a, b in product(self.margin([first]), self.margin([second]))
        )

    def is_faithful(self):
        return not any(
            self.are_independent(first, second, given)
            and not networkx.is_d_separator(self.model, {first}, {second}, set(given))
            for size in range(len(self.nodes))
            for given in combinations(self.nodes, size)
            for first, second in combinations([n for n in self.nodes if n not in given], 2)
        )

    def has_local_fault(self):
        """A cause that makes no difference, or one that its own parents fix."""
        parents = self.model.pred
        return any(
            self.are_independent(cause, effect, set(parents[effect]) - {cause})
            or len(self.margin([cause, *parents[cause]])) == len(self.margin(parents[cause]))
            for cause, effect in self.model.edges
        )

    def is_positive(self, node):
        parents = list(self.model.pred[node])
        return len(self.margin(parents)) == len(list(product(*(self.margin([p]) for p in parents))))

    def equivalent_graphs(self):
        edges = list(self.model.edges)
        orders = permutations({node for edge in edges for node in edge})
        graphs = {
            frozenset((a, b) if order.index(a) < order.index(b) else (b, a) for a, b in edges)
            for order in orders
        }
        return [model for model in graphs if self._colliders(model) == self._colliders(edges)]

    def verdict(self):
        if not self.model.edges:
            return "no-causal-claims"
        if not self.is_faithful():
            return "blocked"
        if len(self.equivalent_graphs()) > 1:
            return "undetermined"
        return "verified" if all(map(self.is_positive, self.nodes)) else "directions-verified"

    def _colliders(self, edges):
        return {
            (frozenset([a, b]), effect)
            for (a, effect), (b, other) in combinations(edges, 2)
            if effect == other and not self.model.has_edge(a, b) and not self.model.has_edge(b, a)
        }


def _worlds(model):
    worlds = {frozenset(): Fraction(1)}
    for _, _, rules in model.groups:
        extended = Counter()
        for world, weight in worlds.items():
            coins = [
                [(Fraction(p or 1), (atom, sign)) for p, atom, sign in rule.heads]
                for rule in rules
                if all((atom in world) == sign for atom, sign in rule.body)
            ]
            for faces in product(*([*c, (1 - sum(p for p, _ in c), None)] for c in coins)):
                chance, shown = weight, {face for _, face in faces if face}
                for p, _ in faces:
                    chance *= p
                if chance:
                    extended[world | {a for a, _ in shown if (a, False) not in shown}] += chance
        worlds = extended
    return worlds


def _model(model):
    """Prunes as the documentation says, and then bypasses definitions and noise."""
    model, constants, sources = networkx.DiGraph(), {}, {}
    for kind, atoms, rules in model.groups:
        live = [
            Rule(rule.heads, [(a, s) for a, s in rule.body if a not in constants])
            for rule in rules
            if all(constants.get(atom, sign) == sign for atom, sign in rule.body)
        ]
        for atom in atoms:
            own = [(p, s, rule.body) for rule in live for p, a, s in rule.heads if a == atom]
            signs = {sign for _, sign, _ in own}
            certain = {sign for p, sign, body in own if Fraction(p or 1) == 1 and not body}
            if False in certain or True not in signs:
                constants[atom] = False
            elif True in certain and False not in signs:
                constants[atom] = True
        node = tuple(atom for atom in atoms if atom not in constants)
        live = [rule for rule in live if any(atom in node for _, atom, _ in rule.heads)]
        causes = {source for rule in live for atom, _ in rule.body for source in sources[atom]}
        sources |= dict.fromkeys(node, {node} if kind == "node" else causes)
        if node and kind == "node":
            model.add_node(node)
            model.add_edges_from((cause, node) for cause in causes)
    return model
