"""An intervention on which a program and its rival disagree."""

from typing import NamedTuple

from causelog.causal.rivals.reversal import Reversal, table_of
from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.prose import Prose, code

_DIGITS = range(4, 18)


class Prediction(NamedTuple):
    """The probability of an atom under some interventions, by the program and by its rival."""

    atom: str
    interventions: tuple[str, ...]
    """Literals: `a` sets an atom to true, and `\\+a` to false."""
    own: float
    rival: float

    def describe(self) -> Prose:
        """With more than four significant digits only if the numbers would look the same."""
        shown = [(f"{self.own:.{digits}g}", f"{self.rival:.{digits}g}") for digits in _DIGITS]
        own, rival = next((pair for pair in shown if pair[0] != pair[1]), shown[0])
        action = code(", ".join(f"do({literal})" for literal in self.interventions))
        return (
            f"The rival predicts {rival} for {code(self.atom)} under {action}, "
            f"where this program predicts {own}."
        )


def differing_prediction(
    verification: Verification, reversal: Reversal, effort: Effort
) -> Prediction:
    """Setting all the effect's parents makes both answers a table entry, in a graph of any size.

    The rival's effect has only some of these parents, and not the cause, which makes a difference.
    """
    model, effect = verification.model, reversal.edge[1]
    parents, rows = table_of(verification, effect, effort)
    answers = []
    for setting, row in rows.items():
        theirs = reversal.tables[effect].row(dict(zip(parents, setting, strict=True)))
        for bit, atom in enumerate(model.atoms_of(effect)):
            answers.append((row.get(1 << bit, 0), theirs.get(1 << bit, 0), setting, atom))
    own, rival, setting, atom = max(
        answers, key=lambda a: (a[0] != a[1], 0 not in a[2], abs(a[0] - a[1]))
    )
    literals = verification.assumptions.support.literals(zip(parents, setting, strict=True))
    interventions = tuple(map(model.atoms.show, literals))
    return Prediction(model.atoms.show(atom), interventions, float(own), float(rival))
