"""Random Boolean programs with definitions, noise, disjunctions and negated heads."""

import random
from typing import NamedTuple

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

    @property
    def strata(self):
        return [rules for *_, rules in self.groups]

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
