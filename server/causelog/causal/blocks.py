"""The parts of a ground graph that get no verdict, and why."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from causelog.causal.cycles import Loop, LoopKind
from causelog.graphs import reachable
from causelog.grounding.grounder import Grounding
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.program.clauses import Role, is_auxiliary
from causelog.program.program import Gap, Program
from causelog.prose import Prose, code, listed
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, subterms
from causelog.values import Predicate

_ON_A_LOOP = {
    LoopKind.POSITIVE: "the effect lies on this cycle, which needs a time index to have an order",
    LoopKind.BRANCHING: "the effect lies on this cycle, whose direction depends on a random branch",
}


class Block(NamedTuple):
    """Why something gets no verdict."""

    reason: Prose
    """Completes "There is no verdict: ..."."""
    span: Span | None = None


class Blocks(NamedTuple):
    """What gets no verdict on one database, each part with the reason."""

    gaps: list[Gap]
    everything: Block | None
    predicates: dict[Predicate, Block]
    """Those that a gap could change."""
    components: dict[Node, Block]
    """The variables of each connected component that is blocked whole."""
    nodes: dict[Node, Block]
    """Those, and the variables on cycles. No edge into one has a verdict."""
    edges: dict[Edge, Block]
    """Further edges, each out of a cycle."""
    definitions: dict[int, Block]
    """The defining clauses that lie on a negative cycle."""

    def of(self, node: Node) -> Block | None:
        return self.everything or self.nodes.get(node)

    def of_edge(self, edge: Edge) -> Block | None:
        return self.of(edge[1]) or self.edges.get(edge)

    def adding(
        self,
        model: CausalModel,
        blocked: Iterable[tuple[Node, Block]],
        edges: Mapping[Edge, Block] | None = None,
    ) -> Blocks:
        """With the connected components of these nodes, and these edges. An older reason stays."""
        new: dict[Node, Block] = {}
        # An edge at a hidden variable is part of others, and any of those could lack its effect.
        unseen = {e: own for e, own in (edges or {}).items() if not model.hidden.isdisjoint(e)}
        edges = {edge: own for edge, own in (edges or {}).items() if edge not in unseen}
        for node, block in chain(blocked, ((edge[1], own) for edge, own in unseen.items())):
            if node not in self.components and node not in new:
                new |= dict.fromkeys(model.components.of(node), block)
        if not (new or edges):
            return self
        return self._replace(
            components=self.components | new,
            nodes=new | self.nodes,
            edges=edges | self.edges,
        )


def find_blocks(grounding: Grounding, loops: list[Loop]) -> Blocks:
    """Those that gaps, constraints, cycles and shared coins call for."""
    model, program, failures = (
        grounding.model,
        grounding.model.program,
        grounding.conditions.failures,
    )
    gaps = [*program.gaps, *failures.gaps, *failures.unasked]
    predicates = {predicate: _block(gap) for predicate, gap in program.reach_of(gaps).items()}
    total = [_block(gap) for gap in gaps if gap.predicates is None]
    total += (Block("the database violates a constraint", c.span) for c, _ in grounding.violations)
    total += (
        Block("a constraint cannot be checked", constraint.span)
        for constraint in program.constraints
        if any(literal.predicate in predicates for literal in constraint.body)
    )
    blocks = Blocks(gaps, next(iter(total), None), predicates, {}, {}, {}, {})
    blocks = blocks.adding(model, _around_gaps(model, predicates))
    on_cycles: dict[Node, Block] = {}
    whole: list[tuple[Node, Block]] = []
    for loop in (loop for loop in loops if loop.kind is not LoopKind.DEFINITIONS):
        span = program.clauses[min(loop.clauses)].span
        if loop.kind is LoopKind.NEGATIVE:
            block = Block(f"its part of the graph has {loop.kind.value}, so no causal order", span)
            blocks.definitions.update(dict.fromkeys(loop.clauses, block))
            whole += ((node, block) for node in _users(model, loop.vertices))
        else:
            on_cycles |= dict.fromkeys(loop.vertices, Block(_ON_A_LOOP[loop.kind], span))
    blocks = blocks.adding(model, whole)
    blocks = blocks._replace(nodes=on_cycles | blocks.nodes)
    return blocks.adding(model, _behind_shared_coins(model))


def _around_gaps(
    model: CausalModel, predicates: dict[Predicate, Block]
) -> Iterator[tuple[Node, Block]]:
    """A mechanism without instances has no edges, but still belongs with its causes."""
    if not predicates:
        return
    program = model.program
    for predicate, block in predicates.items():
        yield from ((model.node_of(atom), block) for atom in model.atoms.of([predicate]))
    unknown = [p for p in predicates if program.roles.get(p) is Role.RANDOM]
    definitions = [p for p, role in program.roles.items() if role is Role.DEFINITION]
    calls = {p: [*program.dependencies.get(p, ())] for p in (*predicates, *definitions)}
    for caller, named in _named_in_clauses(program, predicates):
        calls[caller].append(named)
    for cause, effect in reachable(calls, unknown).items():
        reason, span = predicates[effect]
        block = Block(f"{reason}, so {code(effect)} is unknown in this part of the graph", span)
        for node in map(model.node_of, model.atoms.of([cause]) - model.definitions):
            yield from ((own, block) for own in model.reduction.fed_by_noise.get(node) or [node])


def _users(model: CausalModel, vertices: list[Node]) -> set[Node]:
    """The variables among the vertices, and those that read their definitions."""
    if model.definitions.isdisjoint(vertices):
        return set(vertices)
    return reachable(model.readers_of_definitions, vertices).keys() - model.definitions


def _behind_shared_coins(model: CausalModel) -> Iterator[tuple[Node, Block]]:
    """A shared coin is judged as a hidden cause only where its heads are plain, observed nodes."""
    if not model.variables.shared_coins:
        return
    cyclic = (node for cycle in model.reduction.cycles for node in cycle)
    odd = model.noise_atoms.union(
        model.hidden, model.reduction.certain, *model.components.around(cyclic)
    )

    def names(nodes: Iterable[Node]) -> Prose:
        return listed((code(model.show(node)) for node in nodes), most=3)

    for group in model.variables.shared_coins:
        if odd.isdisjoint(group):
            continue
        reason = (
            f"{names(group)} share a coin and are no values of one variable, so the coin is a "
            "hidden common cause"
        )
        span = next(c.span for c in model.clauses_of(group[0]) if c.heads[1:])
        fed = (model.reduction.fed_by_noise.get(atom) or [atom] for atom in group)
        yield from ((node, Block(reason, span)) for nodes in fed for node in nodes)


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
