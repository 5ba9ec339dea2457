"""Ground clauses with exact probabilities: those of tables, and those that a rival keeps."""

from collections.abc import Callable, Collection, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from causelog.causal.rivals.reversal import ExactTable
from causelog.graphs import reachable
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.instances import by_coin
from causelog.model.rationals import as_prolog, rational
from causelog.program.clauses import is_auxiliary


class GroundClause(NamedTuple):
    """One coin, with its heads and its causes."""

    heads: tuple[tuple[GroundLiteral, Fraction | None], ...]
    body: tuple[GroundLiteral, ...]

    def renamed(self, images: Mapping[Atom, Atom]) -> GroundClause:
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


def clauses_of_tables(
    model: CausalModel, tables: Mapping[Node, ExactTable]
) -> Iterator[GroundClause]:
    """One for each row. Their bodies exclude each other."""
    for node, (parents, rows) in tables.items():
        atoms = model.atoms_of(node)
        for setting, row in reversed(list(rows.items())):
            pairs = zip(parents, setting, strict=True)
            body = tuple(literal for pair in pairs for literal in model.literals(*pair))
            if heads := [(atoms[s.bit_length() - 1], p) for s, p in sorted(row.items()) if s]:
                yield GroundClause(tuple(heads), body)


def clauses_kept(model: CausalModel, replaced: Collection[Atom] = ()) -> Iterator[GroundClause]:
    """Those of the other atoms, without any noise or part of a body that no variable then reads."""
    inner = model.noise_atoms | model.atoms.of(filter(is_auxiliary, model.atoms.ranges))
    aliases = {a for a in model.definitions - inner if reads_noise(model, a)}
    wiring = model.atom_wiring if inner else {}
    readers = (
        atom for atom in wiring if not (atom in inner or atom in aliases or atom in replaced)
    )
    behind = {atom: wiring[atom] for atom in inner if atom in wiring}
    read = reachable(behind, (cause for atom in readers for cause in wiring[atom]))
    skipped = (inner - read.keys()).union(aliases, replaced)
    for tosses in by_coin(i for i in model.instances if atom_of(i.head) not in skipped):
        heads = (
            (i.head, None if i.probability is None else rational(i.probability)) for i in tosses
        )
        yield GroundClause(tuple(heads), tosses[0].causes)
    for atom, is_true in model.constants.items():
        if is_true and atom not in skipped:
            yield GroundClause(((atom, Fraction(1)),), ())


def reads_noise(model: CausalModel, atom: Atom) -> bool:
    return not model.noise_atoms.isdisjoint(model.atom_wiring.get(atom, ()))
