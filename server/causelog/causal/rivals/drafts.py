"""Ways to write a rival as text, the most readable first. None is trusted before its recheck."""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from string import digits
from typing import NamedTuple

from causelog.causal.rivals.edits import Guard, Guards, edited_texts
from causelog.causal.rivals.ground_clauses import GroundClause, clauses_without, new_clauses
from causelog.causal.rivals.lifting import Family, conditions_for
from causelog.causal.rivals.reversal import Reversal
from causelog.causal.verification import Verification
from causelog.model.atoms import Atom, atom_of
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.patterns import Var, are_ground, match_all, show_pattern
from causelog.source import Source
from causelog.values import show_atom


class Draft(NamedTuple):
    text: str
    replaced: set[Atom]
    added: list[GroundClause]
    """What it should ground to, in place of the instances of the replaced atoms."""
    is_whole: bool = False
    """It is the whole ground program, and needs no other file."""


class Drafts:
    def __init__(
        self,
        verification: Verification,
        source: Source,
        clause: int,
        reversal: Reversal,
        comment: str,
    ) -> None:
        self._model = model = verification.model
        self._source, self._clause, self._comment = source, clause, comment
        self._replaced = {atom: None for node in reversal.tables for atom in model.atoms_of(node)}
        self._added = list(new_clauses(verification, reversal))
        taken = {predicate.name.rstrip(digits) for predicate in model.program.roles}
        names = ("reversed" + "_" * length for length in count())
        self.helper = next(name for name in names if name not in taken)
        """A name that the program does not use, with or without digits after it."""

    def with_variables(self, family: Family) -> Iterator[Draft]:
        members = family.members.values()
        replaced = {images[atom] for images in members for atom in self._replaced}
        added = [clause.renamed(images) for images in members for clause in self._added]

        def helper(arguments: Iterable[str]) -> str:
            return f"{self.helper}({','.join(arguments)})"

        def guards(head: Literal) -> Iterator[Guard]:
            for template in map(family.templates.__getitem__, self._replaced):
                found: dict[Var, object] = {}
                is_same = template.predicate == head.predicate
                if is_same and match_all(template.arguments, head.arguments, found):
                    arguments = (show_pattern(found.get(v, Var("_"))) for v in family.variables)
                    yield Guard("\\+" + helper(arguments))

        def choices() -> Iterator[list[str]]:
            if goals := conditions_for(self._model, self._clause, family):
                yield [f"{call} :- {', '.join(goals)}."]
            yield [show_atom(self.helper, row) + "." for row in family.members]

        call = helper(map(str, family.variables))
        rules = [c.text(lambda atom: family.templates[atom].show({}), call) for c in self._added]
        for choice in choices():
            for text in self._edited(replaced, guards, rules + choice):
                yield Draft(text, replaced, added)

    def ground(self) -> Iterator[Draft]:
        atoms, replaced = self._model.atoms, set(self._replaced)

        def guards(head: Literal) -> Iterator[Guard]:
            for atom in self._replaced:
                is_same = atoms.predicates[atom] == head.predicate
                is_open = not are_ground(head.arguments)
                if is_same and is_open and match_all(head.arguments, atoms.arguments[atom], {}):
                    general, own = head._replace(negated=False).show({}), atoms.show(atom)
                    yield Guard(f"{general} \\= {own}", f"{general} \\== {own}")

        for text in self._edited(replaced, guards, [c.text(atoms.show) for c in self._added]):
            yield Draft(text, replaced, self._added)

    def whole(self) -> Iterator[Draft]:
        """For clauses that cannot be edited in place: in another file, or in a learner's list."""
        model, replaced = self._model, set(self._replaced)

        def name(atom: Atom) -> str:
            if is_auxiliary(predicate := model.atoms.predicates[atom]):
                return show_atom(self.helper + predicate.name[1:], model.atoms.arguments[atom])
            return model.atoms.show(atom)

        # A definition with only certain atoms needs a weight, or it would turn into a database.
        predicates = model.atoms.predicates
        defined = {predicates[atom] for atom in model.definitions - model.constants.keys()}
        lines = [
            clause.text(name, is_random=predicates[atom_of(clause.heads[0][0])] not in defined)
            for clause in chain(self._added, clauses_without(model, replaced))
        ]
        noise = {model.atoms.predicates[atom]: None for atom in sorted(model.noise)}
        pragmas = [f"% causelog: noise {predicate}" for predicate in noise]
        yield Draft("\n".join([self._comment, *pragmas, *lines, ""]), replaced, self._added, True)

    def _edited(self, replaced: set[Atom], guards: Guards, lines: list[str]) -> Iterator[str]:
        block = [self._comment, *lines]
        return edited_texts(self._model, self._source, self._clause, replaced, guards, block)
