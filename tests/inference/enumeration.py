"""Random ground programs, and their meaning by running through every outcome of their coins."""

import math
from itertools import product
from typing import NamedTuple


class Rule(NamedTuple):
    heads: list[tuple[str, float]]
    """A head that starts with a negation inhibits."""
    body: list[str]

    def __str__(self):
        heads = "; ".join(f"{weight}::{head}" for head, weight in self.heads)
        return f"{heads} :- {', '.join(self.body)}.\n" if self.body else f"{heads}.\n"


def random_rules(draw, cycles, negative_cycles=False, inhibitors=True):
    """Atoms are `a0`, `a1` and so on. Only a negative cycle lets a negation look forward."""
    count = draw.randint(3, 8)
    cut = draw.randint(0, 2) if cycles else count
    rules = []
    for number in [*range(count), *(draw.randrange(count) for _ in range(draw.randint(1, 4)))]:
        body = []
        for _ in range(draw.randint(0, 2) if number < cut or len(rules) >= count else 1):
            other = draw.randrange(count if number >= cut else max(number, 1))
            if number < cut and other >= number:
                continue
            if number >= cut and len(rules) < count and draw.random() < 0.8:
                other = number + 1 if number + 1 < count else cut
            may_negate = other < cut or negative_cycles
            body.append(("\\+" if may_negate and draw.random() < 0.3 else "") + f"a{other}")
        heads = [(f"a{number}", draw.choice([0.1, 0.3, 0.5, 0.5, 0.7, 1.0, 1.0, 0.0]))]
        if draw.random() < 0.25 and heads[0][1] < 1 and number + 1 < count:
            rest = round(1 - heads[0][1], 1)
            heads.append((f"a{draw.randrange(number + 1, count)}", draw.choice([rest, 0.2])))
        elif inhibitors and len(rules) >= count and draw.random() < 0.3:
            body = [b for b in body if negative_cycles or int(b[-1]) < min(cut, number)]
            heads = [(f"\\+a{number}", 0.4)]
        rules.append(Rule(heads, body))
    return [f"a{number}" for number in range(count)], rules


def random_literals(draw, atoms, most):
    return {atom: draw.random() < 0.6 for atom in draw.sample(atoms, draw.randint(0, most))}


def random_settings(draw, atoms, rules, most):
    """Setting a head of a disjunction may set the others, which `test_variables.py` covers."""
    heads = {head for rule in rules if rule.heads[1:] for head, _ in rule.heads}
    free = [atom for atom in atoms if atom not in heads]
    return random_literals(draw, free, min(most, len(free)))


def worlds(rules):
    """Each choice of heads, as plain rules, with its probability."""
    options = [
        [
            (head, weight)
            for head, weight in [*heads, (None, 1 - sum(w for _, w in heads))]
            if weight > 1e-9
        ]
        for heads, _ in rules
    ]
    for chosen in product(*options):
        plain = [(head, rule.body) for (head, _), rule in zip(chosen, rules, strict=True) if head]
        yield plain, math.prod(weight for _, weight in chosen)


def model(plain, do):
    """The true atoms and the undefined ones, by the well-founded semantics."""
    plain = [(head, body) for head, body in plain if head not in do]

    def least(assumed):
        true = {atom for atom, value in do.items() if value}
        while new := {
            head
            for head, body in plain
            if head not in true
            and "\\+" + head not in assumed
            and all(b[2:] not in assumed if b[0] == "\\" else b in true for b in body)
        }:
            true |= new
        return true

    surely = set()
    while (better := least(possibly := least(surely))) != surely:
        surely = better
    return surely, possibly - surely


def marginals(atoms, rules, given, do, observed):
    """`None` if the evidence is impossible, and for each atom that some world leaves undefined."""
    total, sums, undefined = 0, dict.fromkeys(atoms, 0), set()
    for plain, weight in worlds(rules):
        before, after = model(plain, {}), model(plain, do)
        pairs = (before, observed), (after, given)
        if all(
            a in unsure or (a in true) == v for (true, unsure), e in pairs for a, v in e.items()
        ):
            total += weight
            is_unsure = any(atom in unsure for (_, unsure), evidence in pairs for atom in evidence)
            undefined |= set(atoms) if is_unsure else after[1]
            for atom in after[0] & sums.keys():
                sums[atom] += weight
    return {a: None if a in undefined else sums[a] / total for a in atoms} if total else None
