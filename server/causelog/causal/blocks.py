"""The parts of a ground graph that get no verdict, and why."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from causelog.causal.cycles import Loop, LoopKind
from causelog.graphs import reachable, reverse
from causelog.grounding.grounder import Grounding
from causelog.model.causal_model import Node
from causelog.program.clauses import Role, is_auxiliary
from causelog.program.program import Gap, Program
from causelog.prose import Prose, code, listed
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, subterms
from causelog.values import Predicate


class Block(NamedTuple):
    reason: Prose
    """Completes "There is no verdict: ..."."""
    span: Span | None = None


class Blocks:
    def __init__(self, grounding: Grounding, loops: list[Loop]) -> None:
        self._model = model = grounding.model
        program = model.program
        failures = grounding.conditions.failures
        self.gaps = [*program.gaps, *failures.gaps, *failures.unasked, *program.unstratified_gaps]
        self.everything = next((_block(gap) for gap in self.gaps if gap.predicates is None), None)
        self.nodes: dict[Node, Block] = {}
        self.definitions: dict[int, Block] = {}
        """The defining clauses that lie on a negative cycle."""

        self.predicates = {p: _block(gap) for p, gap in program.reach_of(self.gaps).items()}
        for violation in grounding.violations[:1]:
            broken = Block("the database violates a constraint", violation.constraint.span)
            self.everything = self.everything or broken
        for constraint in program.constraints:
            if any(literal.predicate in self.predicates for literal in constraint.body):
                unchecked = Block("a constraint cannot be checked", constraint.span)
                self.everything = self.everything or unchecked
        for predicate, block in self.predicates.items():
            self.spread(map(model.node_of, model.atoms.of([predicate])), block)
        if self.predicates:
            self._block_causes_of_unknown()
        for loop in loops:
            self._block_loop(loop)
        for coin, effects in model.fed_by_noise.items():
            if len(effects) > 1:
                shared = listed((code(model.show(effect)) for effect in effects), most=3)
                reason = f"the noise {code(model.show(coin))} is a hidden common cause of {shared}"
                self.spread(effects, Block(reason, program.noise[model.atoms.predicates[coin]]))

    def of(self, node: Node) -> Block | None:
        return self.everything or self.nodes.get(node)

    def spread(self, nodes: Iterable[Node], block: Block) -> None:
        """Block the connected components of these nodes. An earlier reason stays."""
        for node in nodes:
            if node not in self.nodes:
                self.nodes |= dict.fromkeys(self._model.components.of(node), block)

    def _block_causes_of_unknown(self) -> None:
        """A mechanism without instances has no edges, but still belongs with its causes."""
        model, program = self._model, self._model.program
        unknown = [p for p in self.predicates if program.roles.get(p) is Role.RANDOM]
        definitions = [p for p, role in program.roles.items() if role is Role.DEFINITION]
        calls = {p: [*program.dependencies.get(p, ())] for p in (*self.predicates, *definitions)}
        for caller, named in _named_in_clauses(program, self.predicates):
            calls[caller].append(named)
        for cause, effect in reachable(calls, unknown).items():
            reason, span = self.predicates[effect]
            block = Block(f"{reason}, so {code(effect)} is unknown in this part of the graph", span)
            for node in map(model.node_of, model.atoms.of([cause])):
                if node not in model.definitions:
                    self.spread(model.fed_by_noise.get(node) or [node], block)

    def _block_loop(self, loop: Loop) -> None:
        model = self._model
        if loop.kind is LoopKind.DEFINITIONS:
            return
        span = model.program.clauses[min(loop.clauses)].span
        block = Block(f"its part of the graph has {loop.kind.value}, so no causal order", span)
        if loop.kind is LoopKind.NEGATIVE:
            self.definitions |= dict.fromkeys(loop.clauses, block)
        vertices = reachable(self._users_of_definitions, loop.vertices)
        self.spread((vertex for vertex in vertices if vertex not in model.definitions), block)

    @cached_property
    def _users_of_definitions(self) -> dict[Node, list[Node]]:
        definitions = self._model.definitions
        users = reverse(self._model.wiring) if definitions else {}
        return {vertex: using for vertex, using in users.items() if vertex in definitions}


def _named_in_clauses(
    program: Program, callers: Iterable[Predicate]
) -> Iterator[tuple[Predicate, Predicate]]:
    """An unread goal may call whatever its text or its caller's names, as `once(rain)` does."""
    terms = {written.span: written.term for written in program.written}
    namesakes: dict[object, list[Predicate]] = {}
    for predicate in program.clauses_of:
        namesakes.setdefault(predicate.name, []).append(predicate)
    for caller in callers:
        for index in () if is_auxiliary(caller) else program.clauses_of.get(caller, ()):
            term = terms.get(program.clauses[index].span)
            for part in subterms(term) if term else ():
                match part:
                    case Constant(name) | Compound(name):
                        yield from ((caller, named) for named in namesakes.get(name, ()))


def _block(gap: Gap) -> Block:
    return Block(gap.reason, gap.span)
