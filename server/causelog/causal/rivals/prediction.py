"""One intervention on which a program and its rival disagree."""

from fractions import Fraction
from typing import NamedTuple

from causelog.causal.rivals.reversal import NoRival, Reversal, exact_rows
from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.model.evaluation import Distribution
from causelog.prose import Prose, code


class Prediction(NamedTuple):
    atom: str
    interventions: tuple[str, ...]
    """Literals: `a` sets an atom to true, and `\\+a` to false."""
    own: float
    rival: float

    def describe(self) -> Prose:
        digits = 3
        while f"{self.own:.{digits}g}" == f"{self.rival:.{digits}g}" and digits < 17:
            digits += 1
        action = code(", ".join(f"do({literal})" for literal in self.interventions))
        return (
            f"The rival predicts {self.rival:.{digits}g} for {code(self.atom)} under {action}, "
            f"where this program predicts {self.own:.{digits}g}."
        )


def differing_prediction(
    verification: Verification, reversal: Reversal, effort: Effort
) -> Prediction:
    """Setting all the effect's parents makes both answers a table entry, in a graph of any size.

    The rival's effect has only some of these parents, and not the cause, which makes a difference.
    """
    model, effect = verification.model, reversal.edge[1]
    parents = model.parents[effect]
    answers = []
    for setting, own in exact_rows(model, effect, effort).items():
        rival = reversal.tables[effect].row(dict(zip(parents, setting, strict=True)))
        for bit, atom in enumerate(model.atoms_of(effect)):
            answers.append((setting, atom, _chance(own, bit), _chance(rival, bit)))
    setting, atom, own_chance, rival_chance = max(
        answers,
        key=lambda answer: (answer[2] != answer[3], 0 not in answer[0], abs(answer[2] - answer[3])),
    )
    if own_chance == rival_chance:
        raise NoRival("it differs only in how the heads of a disjunction go together")
    interventions = tuple(
        model.atoms.show(member if state >> bit & 1 else ~member)
        for parent, state in zip(parents, setting, strict=True)
        for bit, member in enumerate(model.atoms_of(parent))
    )
    return Prediction(model.atoms.show(atom), interventions, float(own_chance), float(rival_chance))


def _chance(distribution: Distribution[Fraction], bit: int) -> Fraction:
    return sum((p for state, p in distribution.items() if state >> bit & 1), Fraction())
