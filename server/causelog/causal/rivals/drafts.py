"""Ways to write a rival as one file, the most readable first."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from string import digits
from typing import NamedTuple

from causelog.causal.rivals.edits import Guard, Guards, edited_texts
from causelog.causal.rivals.ground_clauses import (
    GroundClause,
    clauses_kept,
    clauses_of_tables,
    reads_noise,
)
from causelog.causal.rivals.lifting import LikeInstances, conditions_for, family_of
from causelog.causal.rivals.reversal import ExactTable, Reversal, table_of
from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.graphs import reachable, strongly_connected
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import Edge, Node
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.patterns import Var, are_ground, match_all, show_pattern
from causelog.source import Sources
from causelog.values import show_atom


class Draft(NamedTuple):
    """A text, and the clauses that it should ground to in place of those of some atoms."""

    text: str
    replaced: frozenset[Atom]
    added: tuple[GroundClause, ...]


class Drafts:
    """The texts for one reversal. The comment goes before its new clauses."""

    def __init__(
        self, verification: Verification, sources: Sources, clause: int, comment: str
    ) -> None:
        self._verification, self._model = verification, verification.model
        self._sources, self._clause, self._comment = sources, clause, comment
        taken = {predicate.name.rstrip(digits) for predicate in self._model.program.roles}
        names = ("reversed" + "_" * length for length in count())
        self.helper = next(name for name in names if name not in taken)
        """A name that the program does not use, with or without digits after it."""

    def of(self, reversal: Reversal, edges: list[Edge], effort: Effort) -> Iterator[Draft]:
        """`edges` are the clause's open ones, which a draft with variables turns too."""
        verification, model = self._verification, self._model
        tables = self._with_own_tables(reversal.tables, self._closing_cycles(reversal), effort)
        near = set(model.components.of(reversal.edge[1]))
        example = Reversal(reversal.edge, {n: table for n, table in tables.items() if n in near})
        family = family_of(verification, self._clause, example, edges)
        if family and len(family.members) >= min(len(edges), 2):
            yield from self._with_variables(example, family)
        yield from self._ground(tables)
        # Once it is declared, noise would make a variable of the part of a body that reads it.
        parts = (atom for atom in model.definitions if reads_noise(model, atom))
        readers = reachable(model.readers_of_definitions, parts).keys() - model.definitions
        yield self._whole(self._with_own_tables(tables, readers, effort))

    def _closing_cycles(self, reversal: Reversal) -> Iterator[Node]:
        """The variables whose clauses name an idle cause that the rival makes their effect."""
        model = self._model
        wiring = model.wiring | {node: table.parents for node, table in reversal.tables.items()}
        above = {vertex: wiring.get(vertex, ()) for vertex in reachable(wiring, reversal.tables)}
        for part in strongly_connected(above):
            if not reversal.tables.keys().isdisjoint(part):
                variables = (
                    v for v in part if v not in model.definitions and v not in model.hidden
                )
                yield from variables

    def _with_own_tables(
        self, tables: Mapping[Node, ExactTable], nodes: Iterable[Node], effort: Effort
    ) -> Mapping[Node, ExactTable]:
        others = sorted(set(nodes).difference(tables))
        return {**tables, **{node: table_of(self._verification, node, effort) for node in others}}

    def _with_variables(self, example: Reversal, family: LikeInstances) -> Iterator[Draft]:
        _, atoms, clauses = self._draft_of(example.tables)
        members = family.members.values()
        replaced = frozenset(images[atom] for images in members for atom in atoms)
        added = tuple(clause.renamed(images) for images in members for clause in clauses)

        def helper(arguments: Iterable[str]) -> str:
            return f"{self.helper}({','.join(arguments)})"

        def guards(head: Literal) -> Iterator[Guard]:
            for template in map(family.templates.__getitem__, sorted(atoms)):
                found: dict[Var, object] = {}
                is_same = template.predicate == head.predicate
                if is_same and match_all(template.arguments, head.arguments, found):
                    arguments = (show_pattern(found.get(v, Var("_"))) for v in family.variables)
                    yield Guard("\\+" + helper(arguments))

        call = helper(map(str, family.variables))
        rules = [c.text(lambda atom: family.templates[atom].show({}), call) for c in clauses]
        goals = conditions_for(self._model, self._clause, family)
        listing = [show_atom(self.helper, row) + "." for row in family.members]
        for choice in ([f"{call} :- {', '.join(goals)}."], listing) if goals else (listing,):
            yield from self._edited(Draft("", replaced, added), guards, rules + choice)

    def _ground(self, tables: Mapping[Node, ExactTable]) -> Iterator[Draft]:
        atoms, draft = self._model.atoms, self._draft_of(tables)

        def guards(head: Literal) -> Iterator[Guard]:
            for atom in () if are_ground(head.arguments) else sorted(draft.replaced):
                is_same = atoms.predicates[atom] == head.predicate
                if is_same and match_all(head.arguments, atoms.arguments[atom], {}):
                    general, own = head._replace(negated=False).show({}), atoms.show(atom)
                    yield Guard(f"{general} \\= {own}", f"{general} \\== {own}")

        return self._edited(draft, guards, [clause.text(atoms.show) for clause in draft.added])

    def _whole(self, tables: Mapping[Node, ExactTable]) -> Draft:
        """The ground program, for a text that cannot be edited or that ProbLog would not run."""
        model, draft = self._model, self._draft_of(tables)
        predicates = model.atoms.predicates

        def name(atom: Atom) -> str:
            if is_auxiliary(predicates[atom]):
                return show_atom(
                    self.helper + predicates[atom].name[1:], model.atoms.arguments[atom]
                )
            return model.atoms.show(atom)

        # A definition with only certain atoms needs a weight, or it would turn into a database.
        defined = {predicates[atom] for atom in model.definitions - model.constants.keys()}
        lines = [
            clause.text(name, is_random=predicates[atom_of(clause.heads[0][0])] not in defined)
            for clause in chain(draft.added, clauses_kept(model, draft.replaced))
        ]
        return draft._replace(text="\n".join([self._comment, *lines, ""]))

    def _draft_of(self, tables: Mapping[Node, ExactTable]) -> Draft:
        replaced = frozenset(atom for node in tables for atom in self._model.atoms_of(node))
        return Draft("", replaced, tuple(clauses_of_tables(self._model, tables)))

    def _edited(self, draft: Draft, guards: Guards, lines: list[str]) -> Iterator[Draft]:
        block = "\n".join([self._comment, *lines])
        texts = edited_texts(
            self._model, self._sources, self._clause, draft.replaced, guards, block
        )
        return (draft._replace(text=text) for text in texts)
