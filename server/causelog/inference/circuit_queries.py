"""Queries on a circuit, which can hold what tables cannot: twin worlds, cycles and real numbers."""

from collections.abc import Sequence
from itertools import islice

from causelog.diagnostics import Diagnostic
from causelog.inference.circuit_building import World
from causelog.inference.circuits import FALSE, Mixture, Problem, UnknownCoin, Wire, gate_of
from causelog.inference.compiled_model import CompiledModel, Conjunction
from causelog.inference.errors import UNANSWERABLE, QueryError
from causelog.inference.exact import exact_answers
from causelog.inference.log_probabilities import NEVER
from causelog.inference.scenarios import alternatives, shown
from causelog.inference.simplification import Impossible, conditioned
from causelog.inference.variables import fixed_step
from causelog.limits import Budget
from causelog.model.atoms import Atom
from causelog.program.clauses import Literal
from causelog.program.continuous.measures import token_pattern
from causelog.prose import Prose, code


class CircuitQueries:
    """The worlds before and after some interventions, with the evidence about each as wires."""

    def __init__(
        self,
        compiled: CompiledModel,
        budget: Budget,
        given: Sequence[Literal],
        interventions: Sequence[Literal],
        observed: Sequence[Literal],
    ) -> None:
        self._compiled, self._budget = compiled, budget
        self._twinned = observed[0].span if observed and interventions else None
        self._before, self._after = compiled.worlds(interventions)
        self._circuit = self._after.circuit
        self._required = [
            *compiled.wires(observed, self._before, budget),
            *compiled.wires(given, self._after, budget),
        ]
        self._doubts = [self._doubt([literal], self._before) for literal in observed]
        self._doubts += [self._doubt([literal], self._after) for literal in given]

    def problem(
        self,
        queries: Sequence[Conjunction],
        values: Sequence[Wire] = (),
        drawn: Sequence[Atom] = (),
    ) -> tuple[Problem, dict[int, Diagnostic]]:
        """With a target for each query, and by position, the faults of those without a meaning.

        The wires of `values` become the last targets. If atoms are `drawn` from the posterior
        elsewhere, they become inputs and replace the evidence. Raises `Impossible`.
        """
        literals, budget = (
            [literal for query in queries for literal in query],
            self._budget.renewed(),
        )
        wires = iter(self._compiled.wires(literals, self._after, budget))
        targets = [self._circuit.all_of(islice(wires, len(query))) for query in queries]
        problem = Problem(self._circuit.gates, [*targets, *values], self._required)
        if drawn:
            problem = problem.with_inputs(self._after.wires(drawn, budget))._replace(required=())
        undecided = self._undecided(problem, queries)
        problem = conditioned(problem)
        if self._twinned and problem.behind(Mixture):
            message = "Causelog answers no counterfactual that involves a continuous variable"
            raise QueryError(UNANSWERABLE.at(self._twinned, message))
        faults = self._unsound(queries)
        unknown = problem.behind(UnknownCoin)
        for coin in filter(None, (unknown.get(gate_of(wire)) for wire in problem.required)):
            raise QueryError(self._unknown("the evidence", problem, coin))
        for number, wire in enumerate(problem.targets if unknown else ()):
            if coin := unknown.get(gate_of(wire), 0):
                faults[number] = self._unknown(_name(queries, number), problem, coin)
        return problem, faults | undecided

    def is_possible(self, chosen: Sequence[int], budget: Budget) -> bool | None:
        """Whether these literals of the evidence can hold together, if that is within reach."""
        problem = Problem(self._circuit.gates, (), [self._required[n] for n in chosen])
        try:
            return (
                bool(list(exact_answers(conditioned(problem.with_any_chances()), budget))) or None
            )
        except Impossible:
            return False

    def value(self, name: str, literals: Sequence[Literal], position: int | None) -> Wire:
        atoms, options = self._compiled.model.atoms, []
        for literal in literals:
            if (atom := self._compiled.atom(literal)) is not None:
                own = token_pattern(literal.predicate, literal.arguments)
                formula = own if position is None else literal.arguments[position]
                options.append((atom, fixed_step(atoms, formula, name, literal.span)))
        wire = self._after.value(options, self._budget)
        for fault in self._unsound([(literal,) for literal in literals]).values():
            raise QueryError(fault)
        return wire

    def _doubt(self, literals: Sequence[Literal], world: World) -> Wire:
        if not world.doubts:
            return FALSE
        atoms = (
            atom for atom in map(self._compiled.atom, alternatives(literals)) if atom is not None
        )
        return self._circuit.any_of(world.doubts.get(atom, FALSE) for atom in atoms)

    def _unsound(self, queries: Sequence[Conjunction]) -> dict[int, Diagnostic]:
        """The queries for which a cycle through negation may leave some world without a model."""
        in_evidence = self._circuit.any_of(self._doubts)
        doubts = {
            number: doubt
            for number, query in enumerate(queries)
            if (doubt := self._circuit.any_of([in_evidence, self._doubt(query, self._after)]))
            != FALSE
        }
        if not doubts:
            return {}
        sound = [w for w, doubt in zip(self._required, self._doubts, strict=True) if doubt == FALSE]
        asked = Problem(self._circuit.gates, list(doubts.values()), sound)
        problem = conditioned(asked.with_any_chances())
        chances = dict(exact_answers(problem, self._budget))
        loops = self._before.negative_loops | self._after.negative_loops
        faults = {}
        for (number, doubt), wire in zip(doubts.items(), problem.targets, strict=True):
            if chances.get(wire) != NEVER:
                behind = Problem(self._circuit.gates, [doubt], ()).uses()
                clause = next(
                    (c for w, c in loops.items() if gate_of(w) in behind), min(loops.values())
                )
                outcome = "leaves" if wire in chances else "is too large to check, and may leave"
                faults[number] = UNANSWERABLE.at(
                    self._compiled.program.clauses[clause].span,
                    f"{code(shown(queries[number]))} has no probability: a cycle through negation "
                    f"{outcome} some atoms neither true nor false",
                )
        return faults

    def _undecided(self, problem: Problem, queries: Sequence[Conjunction]) -> dict[int, Diagnostic]:
        """The targets that depend on a decision that no intervention makes."""
        program, atoms = self._compiled.program, self._compiled.model.atoms
        decisions = {
            number: gate
            for number, gate in enumerate(problem.gates if program.decisions else ())
            if type(gate) is UnknownCoin and atoms.predicates[gate.atom] in program.decisions
        }
        behind = problem.dependants(decisions)

        def fault(asked: Prose, wire: Wire) -> Diagnostic:
            gate = decisions[behind[gate_of(wire)]]
            name = atoms.show(gate.atom)
            return UNANSWERABLE.at(
                program.clauses[gate.clause].span,
                f"{asked} depends on the decision {code(name)}, which is not made",
                notes=[f"Set it with {code(f'do({name})')} or {code(f'do(\\+{name})')}."],
            )

        for wire in (wire for wire in problem.required if gate_of(wire) in behind):
            raise QueryError(fault("the evidence", wire))
        targets = enumerate(problem.targets)
        return {n: fault(_name(queries, n), wire) for n, wire in targets if gate_of(wire) in behind}

    def _unknown(self, asked: Prose, problem: Problem, coin: int) -> Diagnostic:
        gate = problem.gates[coin]
        assert isinstance(gate, UnknownCoin)
        return UNANSWERABLE.at(
            self._compiled.program.clauses[gate.clause].span,
            f"{asked} depends on a probability that is not known",
            notes=["Write the probability, or fix its atoms by evidence or by an intervention."],
        )


def _name(queries: Sequence[Conjunction], target: int) -> Prose:
    return code(shown(queries[target])) if target < len(queries) else "a value"
