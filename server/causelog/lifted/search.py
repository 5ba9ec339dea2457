"""Looks for a smallest database with a fault: fewest individuals first, then fewest facts."""

from collections.abc import Iterable, Iterator
from itertools import islice

from causelog.graphs import reachable
from causelog.grounding.bindings import Bindings
from causelog.lifted.encoding import Encoding, TooLarge
from causelog.lifted.theory import Theory
from causelog.lifted.universe import Universe
from causelog.lifted.witnesses import Facts, Fault, WitnessDatabase, replay
from causelog.limits import Budget
from causelog.program.clauses import Clause
from causelog.values import Predicate

_CONFLICTS = 5_000
_SECONDS_BETWEEN_CHECKS = 0.02
_REPLAYS_FOR_EACH_SIZE = 4

_COMMON = """
wire(U,V) :- counts(U,V).
same(U,V) :- same(V,U).
#minimize { 1,N : fact(N) }.
#show fact/1.
"""
# Both grow in step with the graph, as neither closes a binary relation.
_FAULTS = {
    Fault.CYCLE: """
        1 { closing(U,V) : counts(U,V) } 1.
        reached(V) :- closing(_,V).
        reached(V) :- reached(U), wire(U,V).
        reached(V) :- reached(U), same(U,V).
        :- closing(U,_), not reached(U).
    """,
    Fault.TRIANGLE: """
        1 { corner(I,V) : node(V) } 1 :- I = 1..3.
        part(I,V) :- corner(I,V).
        part(I,V) :- part(I,U), same(U,V).
        :- part(I,V), part(J,V), I < J.
        feeds(I,V) :- part(I,U), wire(U,V).
        feeds(I,V) :- feeds(I,U), defined(U), wire(U,V).
        edge(I,J) :- feeds(I,V), part(J,V).
        :- not edge(1,2).
        :- not edge(2,3).
        :- not edge(1,3), not edge(3,1).
    """,
}


class Search:
    """A bounded search for a witness."""

    def __init__(
        self, theory: Theory, bindings: Bindings, suspects: Iterable[Predicate], budget: Budget
    ) -> None:
        self._program, self._bindings, self._budget = theory.program, bindings, budget
        self._clauses = self._clauses_behind(suspects)
        self._stored = self._stored_for(theory)
        self._is_complete = True
        self.covered = 0
        """The most individuals of each sort for which the search ran to its end."""

    def witness(self, fault: Fault, most_individuals: int = 6) -> WitnessDatabase | None:
        program, budget = self._program, self._budget
        has_individuals = any(predicate.arity for predicate in self._stored)
        for size in range(1, most_individuals + 1 if has_individuals else 2):
            universe = Universe(program, self._clauses, size)
            try:
                encoding = Encoding(program, self._clauses, self._stored, universe, budget)
            except TooLarge:
                break
            for facts in islice(self._candidates(encoding, fault), _REPLAYS_FOR_EACH_SIZE):
                if found := replay(fault, facts, program, self._bindings, budget):
                    return found._replace(is_smallest=self._is_complete and not universe.is_partial)
                self._is_complete = False
            if self._is_complete:
                self.covered = size
        return None

    def _candidates(self, encoding: Encoding, fault: Fault) -> Iterator[Facts]:
        from clingo import Control, Function, Model, Number

        found: list[set[int]] = []

        def record(model: Model) -> bool:
            found.append({symbol.arguments[0].number for symbol in model.symbols(shown=True)})
            return bool(found[-1])  # Nothing is smaller than the empty database.

        control = Control(["--warn=none", f"--solve-limit={_CONFLICTS}", "--models=0"])
        control.add("\n".join([*encoding.lines, _COMMON, _FAULTS[fault]]))
        control.ground()
        while True:
            found.clear()
            with control.solve(on_model=record, async_=True) as solving:
                while not solving.wait(_SECONDS_BETWEEN_CHECKS):
                    self._budget.check()
                self._is_complete &= solving.get().exhausted or set() in found
            if not found:
                return
            best = found[-1]
            yield [encoding.facts[number] for number in sorted(best)]
            with control.backend() as backend:
                facts = (Function("fact", [Number(n)]) for n in range(len(encoding.facts)))
                atoms = enumerate(map(backend.add_atom, facts))
                backend.add_rule([], [atom if n in best else -atom for n, atom in atoms])

    def _clauses_behind(self, suspects: Iterable[Predicate]) -> list[Clause]:
        program = self._program
        needs = {predicate: dict(called) for predicate, called in program.dependencies.items()}
        for clause in program.clauses:
            for other in clause.heads[1:]:
                needs[clause.heads[0].predicate][other.predicate] = None
                needs[other.predicate][clause.heads[0].predicate] = None
        constrained = (literal.predicate for c in program.constraints for literal in c.body)
        needed = reachable(needs, [*suspects, *constrained])
        return [c for c in program.clauses if c.heads[0].predicate in needed] + program.constraints

    def _stored_for(self, theory: Theory) -> list[Predicate]:
        """Those that the clauses read, and for each sort one that can bring individuals in."""
        program = self._program
        named = {
            lit.predicate: None for clause in self._clauses for lit in clause.heads + clause.body
        }
        stored = {predicate: None for predicate in named if predicate in theory.stored}
        for predicate in filter(self._bindings.is_open, named):
            for position in range(predicate.arity):
                owners = [slot.predicate for slot in program.sorts.of((predicate, position)).slots]
                if sources := [p for p in owners if p in theory.stored or p in program.observed]:
                    stored[min(sources, key=lambda source: source.arity)] = None
        return list(stored)
