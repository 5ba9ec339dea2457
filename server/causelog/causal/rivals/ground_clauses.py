"""Ground clauses with exact probabilities: those of a reversal, and those of a whole graph."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from causelog.causal.rivals.reversal import Reversal
from causelog.causal.verification import Verification
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel
from causelog.model.evaluation import Distribution
from causelog.model.instances import by_coin
from causelog.model.rationals import as_prolog, rational
from causelog.model.shapes import State


class GroundClause(NamedTuple):
    heads: tuple[tuple[GroundLiteral, Fraction | None], ...]
    body: tuple[GroundLiteral, ...]

    def renamed(self, images: dict[Atom, Atom]) -> GroundClause:
        heads = tuple((images[head], chance) for head, chance in self.heads)
        return GroundClause(heads, tuple(images[c] if c >= 0 else ~images[~c] for c in self.body))

    def text(self, name: Callable[[Atom], str], *conditions: str, is_random: bool = True) -> str:
        def literal(ground: GroundLiteral) -> str:
            return name(ground) if ground >= 0 else "\\+" + name(~ground)

        def weight(chance: Fraction | None) -> str:
            return f"{'t(_)' if chance is None else as_prolog(chance)}::" if is_random else ""

        heads = "; ".join(weight(chance) + literal(head) for head, chance in self.heads)
        body = ", ".join([*conditions, *map(literal, self.body)])
        return f"{heads} :- {body}." if body else f"{heads}."


def new_clauses(verification: Verification, reversal: Reversal) -> Iterator[GroundClause]:
    """One for each row of each table. Their bodies exclude each other."""
    model, literals = verification.model, verification.model.literals
    for node, (parents, rows) in reversal.tables.items():
        atoms = model.atoms_of(node)
        is_exclusive = all(state.bit_count() <= 1 for row in rows.values() for state in row)
        for setting, row in reversed(rows.items()):
            pairs = zip(parents, setting, strict=True)
            body = tuple(literal for pair in pairs for literal in literals(*pair))
            if not is_exclusive:
                yield from _atom_by_atom(atoms, row, body)
            elif heads := [(atoms[s.bit_length() - 1], p) for s, p in sorted(row.items()) if s]:
                yield GroundClause(tuple(heads), body)


def _atom_by_atom(
    atoms: list[Atom], row: Distribution[Fraction], body: tuple[GroundLiteral, ...]
) -> Iterator[GroundClause]:
    """The chain rule, for atoms that can hold together, which no disjunction can say."""
    for bit, atom in enumerate(atoms):
        weights: dict[State, list[Fraction]] = {}
        for state, chance in row.items():
            before = state % (1 << bit)
            weights.setdefault(before, [Fraction(), Fraction()])[state >> bit & 1] += chance
        for before, (false, true) in weights.items():
            if true:
                earlier = (a if before >> b & 1 else ~a for b, a in enumerate(atoms[:bit]))
                yield GroundClause(((atom, true / (false + true)),), (*body, *earlier))


def clauses_without(model: CausalModel, replaced: set[Atom]) -> Iterator[GroundClause]:
    for tosses in by_coin(i for i in model.instances if atom_of(i.head) not in replaced):
        heads = (
            (i.head, None if i.probability is None else rational(i.probability)) for i in tosses
        )
        yield GroundClause(tuple(heads), tosses[0].causes)
    for atom, is_true in model.constants.items():
        if is_true:
            yield GroundClause(((atom, Fraction(1)),), ())
