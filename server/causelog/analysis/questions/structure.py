"""Independence and adjustment sets, read from the program's own graph."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from causelog.analysis.questions.asking import Groundings
from causelog.causal import separation
from causelog.causal.trust import Doubt, Doubts, Trust
from causelog.inference.errors import TYPED, UNANSWERABLE, QueryError, misuse
from causelog.inference.scenarios import shown, typed
from causelog.program.clauses import Literal, is_auxiliary
from causelog.prose import code


class Independence(NamedTuple):
    independent: bool
    """d-separated. Otherwise they are dependent, unless effects cancel or a rule is certain."""
    path: tuple[str, ...]
    """If they are not: atoms with the arrows between them, as in `("a", "<-", "b")`."""


class Adjustment(NamedTuple):
    sets: tuple[tuple[str, ...], ...]
    """Minimal back-door sets. One may be empty, and there may be none."""
    trust: Trust
    doubts: tuple[Doubt, ...]


def independence(
    groundings: Groundings, first: str, second: str, given: Sequence[str]
) -> Independence:
    view = _Ancestry(groundings, first, second, given)
    start, end, *known = view.vertices
    path = separation.connecting_path(view.parents, start, end, set(known)) or []
    words = [view.name(start)] if path else []
    for left, right in pairwise(path):
        words += "->" if left in view.parents[right] else "<-", view.name(right)
    return Independence(not path, tuple(words))


def adjustment(groundings: Groundings, cause: str, effect: str) -> Adjustment:
    view = _Ancestry(groundings, cause, effect, ())
    model = view.verification.model
    hidden = model.atoms.of(
        p for p in model.program.roles if p in model.program.noise or is_auxiliary(p)
    )
    start, end = view.vertices
    sets = separation.adjustment_sets(view.parents, start, end, hidden)
    doubts = Doubts(view.verification, view.literals[:1], ()).about(view.literals[1:])
    names = tuple(tuple(map(view.name, one)) for one in sets)
    return Adjustment(names, Trust.UNVERIFIED if doubts else Trust.VERIFIED, doubts)


class _Ancestry:
    """Some atoms and their ancestors. Raises `QueryError` where d-separation would not be sound."""

    def __init__(
        self, groundings: Groundings, first: str, second: str, given: Sequence[str]
    ) -> None:
        scenario = typed([first, second], given)
        compiled, verification = groundings.compiled(scenario, judged=True)
        assert verification
        self.verification, budget = verification, groundings.budget()
        self.literals: list[Literal] = []
        for goal in scenario.queries:
            if len(found := compiled.expand_each([goal], budget)) != 1:
                raise _invalid(goal.literals, f"stands for {len(found):,} atoms, and not for one")
            self.literals += found
        self.literals += compiled.expand_each(scenario.given, budget)
        self.vertices = list(map(self._vertex, self.literals))
        for literal, vertex in zip(self.literals[:2], self.vertices, strict=False):
            if self.vertices.count(vertex) > 1:
                raise _invalid([literal], "is named twice")
        self.parents = separation.ancestry(verification.model, self.vertices)
        if (atom := separation.on_a_cycle(self.parents)) is not None:
            span = verification.model.clauses_of(atom)[-1].span
            message = f"{code(self.name(atom))} is on a cycle, where d-separation does not apply"
            raise QueryError(UNANSWERABLE.at(span, message))

    def name(self, vertex: separation.Vertex) -> str:
        atoms = self.verification.model.atoms
        if vertex < 0:
            return "(the choice of a head)"
        return "(a compound goal)" if is_auxiliary(atoms.predicates[vertex]) else atoms.show(vertex)

    def _vertex(self, literal: Literal) -> separation.Vertex:
        model = self.verification.model
        if not model.atoms and (block := self.verification.blocks.everything):
            raise QueryError(UNANSWERABLE.at(block.span or TYPED, block.reason))
        atom = model.atoms.find(literal)
        if atom is None or atom in model.constants:
            raise _invalid([literal], "cannot vary, so it is not in the graph")
        return atom


def _invalid(literals: Sequence[Literal], fault: str) -> QueryError:
    return misuse(f"{code(shown(literals))} {fault}")
