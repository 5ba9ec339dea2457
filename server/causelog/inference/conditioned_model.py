"""Ground evidence and interventions on one compiled, and the probabilities that follow."""

from collections.abc import Iterator, Sequence
from itertools import islice

from causelog.diagnostics import LIMIT_EXCEEDED, Diagnostic, Label
from causelog.inference.circuit_building import World
from causelog.inference.circuits import (
    FALSE,
    Mixture,
    Problem,
    Sampler,
    UnknownCoin,
    Wire,
    gate_of,
)
from causelog.inference.compiled_model import CompiledModel, Conjunction
from causelog.inference.conflicts import smallest_conflict
from causelog.inference.errors import IMPOSSIBLE_EVIDENCE, TYPED, UNANSWERABLE, QueryError
from causelog.inference.estimates import Estimate, Method, Strategy
from causelog.inference.exact import exact_answers
from causelog.inference.log_probabilities import NEVER
from causelog.inference.scenarios import shown
from causelog.inference.simplification import Impossible, conditioned, folded
from causelog.inference.variables import fixed_step
from causelog.limits import Budget, OverBudget, over_budget
from causelog.program.clauses import Literal
from causelog.program.continuous.measures import token_pattern
from causelog.prose import Prose, code, listed


class ConditionedModel:
    """Raises `QueryError` if the evidence is at fault, since no query then has an answer."""

    def __init__(
        self,
        compiled: CompiledModel,
        budget: Budget,
        given: Sequence[Literal] = (),
        interventions: Sequence[Literal] = (),
        observed: Sequence[Literal] = (),
        *,
        narrows_conflicts: bool = True,
    ) -> None:
        self._narrows_conflicts = narrows_conflicts
        self.compiled, self._budget = compiled, budget
        self.given, self.interventions, self.observed = given, interventions, observed
        self._before, self._after = compiled.worlds(interventions)
        self._circuit = self._after.circuit
        self._evidence = [*observed, *given]
        self._required = [
            *compiled.wires(observed, self._before, budget),
            *compiled.wires(given, self._after, budget),
        ]
        self._doubts = [self._doubt([literal], self._before) for literal in observed]
        self._doubts += [self._doubt([literal], self._after) for literal in given]

    def estimates(
        self, queries: Sequence[Conjunction], strategy: Strategy
    ) -> list[Estimate | Diagnostic]:
        problem, faults = self.problem(queries)
        targets = [wire for number, wire in enumerate(problem.targets) if number not in faults]
        found: dict[Wire, Estimate] = {}
        time_out = None
        try:
            if strategy.method is not Method.SAMPLED:
                for wire, value in self._exact(problem._replace(targets=targets)):
                    found[wire] = Estimate(value)
            rest = [wire for wire in dict.fromkeys(targets) if wire not in found]
            if rest and strategy.method is not Method.EXACT:
                found.update(self._sampled(problem._replace(targets=rest), strategy))
        except OverBudget as error:
            time_out = over_budget(error, queries[0][0].span if queries else TYPED, "inference")
        continuous = problem.behind(Mixture)
        if not continuous.keys().isdisjoint(map(gate_of, problem.required)):
            continuous = dict.fromkeys(map(gate_of, problem.targets), 0)
        return [
            faults.get(number)
            or found.get(wire)
            or time_out
            or _out_of_reach(queries[number], strategy, gate_of(wire) in continuous)
            for number, wire in enumerate(problem.targets)
        ]

    def problem(
        self, queries: Sequence[Conjunction], values: Sequence[Wire] = ()
    ) -> tuple[Problem, dict[int, Diagnostic]]:
        """With a target for each query, and by position, the faults of those without a meaning.

        The wires of `values` become the last targets.
        """
        literals = [literal for query in queries for literal in query]
        wires = iter(self.compiled.wires(literals, self._after, self._budget.renewed()))
        targets = [self._circuit.all_of(islice(wires, len(query))) for query in queries]
        try:
            problem = conditioned(Problem(self._circuit.gates, [*targets, *values], self._required))
        except Impossible:
            raise self._conflict() from None
        if self.observed and self.interventions and problem.behind(Mixture):
            message = "Causelog answers no counterfactual that involves a continuous variable"
            raise QueryError(UNANSWERABLE.at(self.observed[0].span, message))
        faults = self._unsound(queries)
        unknown = problem.behind(UnknownCoin)
        for coin in filter(None, (unknown.get(gate_of(wire)) for wire in problem.required)):
            raise QueryError(self._unknown("the evidence", problem, coin))
        for number, wire in enumerate(problem.targets if unknown else ()):
            if coin := unknown.get(gate_of(wire), 0):
                name = code(shown(queries[number])) if number < len(queries) else "a value"
                faults[number] = self._unknown(name, problem, coin)
        return problem, faults

    def value(self, name: str, literals: Sequence[Literal], position: int | None) -> Wire:
        """Of a continuous variable, or of whichever atom holds, which has it at that position."""
        atoms, options = self.compiled.ground.atoms, []
        for literal in literals:
            if (atom := self.compiled.atom(literal)) is not None:
                own = token_pattern(literal.predicate, literal.arguments)
                formula = own if position is None else literal.arguments[position]
                options.append((atom, fixed_step(atoms, formula, name, literal.span)))
        wire = self._after.value(options, self._budget)
        for fault in self._unsound([(literal,) for literal in literals]).values():
            raise QueryError(fault)
        return wire

    def runs(self, problem: Problem) -> tuple[Problem, Sampler | None]:
        """A problem to run forwards. If the evidence is within exact reach, no run is rejected."""
        from causelog.inference.sampling import from_posterior

        try:
            problem, sampler = from_posterior(problem, self._budget.renewed()) or (problem, None)
        except Impossible:
            raise self._conflict() from None
        return folded(problem), sampler

    def _exact(self, problem: Problem) -> Iterator[tuple[Wire, float]]:
        try:
            yield from exact_answers(problem, self._budget)
        except Impossible:
            raise self._conflict() from None

    def _sampled(self, problem: Problem, strategy: Strategy) -> Iterator[tuple[Wire, Estimate]]:
        from causelog.inference.weighting import weighted_estimates

        if strategy.method and problem.required:  # Otherwise the exact engines have seen it.
            next(self._exact(problem._replace(targets=())), None)
        strategy.progress("Sampling")
        return weighted_estimates(problem, strategy, self.compiled.coin_name, self._budget)

    def _doubt(self, literals: Sequence[Literal], world: World) -> Wire:
        if not world.doubts:
            return FALSE
        atoms = (atom for atom in map(self.compiled.atom, literals) if atom is not None)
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
        chances = dict(self._exact(problem))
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
                    self.compiled.program.clauses[clause].span,
                    f"{code(shown(queries[number]))} has no probability: a cycle through negation "
                    f"{outcome} some atoms neither true nor false",
                )
        return faults

    def _unknown(self, asked: Prose, problem: Problem, coin: int) -> Diagnostic:
        gate = problem.gates[coin]
        assert isinstance(gate, UnknownCoin)
        return UNANSWERABLE.at(
            self.compiled.program.clauses[gate.clause].span,
            f"{asked} depends on a probability that is not known",
            notes=["Write the probability, or fix its atoms by evidence or by an intervention."],
        )

    def _conflict(self) -> QueryError:
        budget = self._budget.renewed()

        def is_impossible(chosen: Sequence[int]) -> bool:
            budget.check()
            problem = Problem(self._circuit.gates, (), [self._required[n] for n in chosen])
            try:
                if not list(exact_answers(conditioned(problem.with_any_chances()), budget)):
                    raise OverBudget("it is too large")
            except Impossible:
                return True
            return False

        chosen, is_smallest = list(range(len(self._evidence))), False
        if self._narrows_conflicts:
            chosen, is_smallest = smallest_conflict(len(chosen), is_impossible)
        literals = [self._evidence[number] for number in chosen]
        names = listed((code(shown([literal])) for literal in literals), most=12)
        message = f"{names} cannot {'hold together' if literals[1:] else 'hold'}"
        if self.interventions and max(chosen) >= len(self.observed):
            message += f" under {listed(code(f'do({shown([do])})') for do in self.interventions)}"
        notes = []
        if len(literals) < len(self._evidence):
            size = "is smaller" if is_smallest else "that is smaller was found"
            notes.append(f"No conflict among the {len(self._evidence):,} literals {size}.")
        spans = [literal.span for literal in literals if literal.span != TYPED]
        return QueryError(
            IMPOSSIBLE_EVIDENCE.at(
                spans[-1] if spans else TYPED,
                f"the evidence is impossible: {message}",
                labels=[Label(span, "") for span in dict.fromkeys(spans[:12])],
                notes=notes,
            )
        )


def _out_of_reach(query: Conjunction, strategy: Strategy, is_continuous: bool) -> Diagnostic:
    reasons = {
        Method.EXACT: "it is too large for exact inference",
        Method.SAMPLED: "the evidence is too rare for samples to bound it",
    }
    if is_continuous:
        reasons[Method.EXACT] = "it depends on a continuous value, which can only be sampled"
    reason = reasons[strategy.method] if strategy.method else ", and ".join(reasons.values())
    return LIMIT_EXCEEDED.at(
        query[0].span,
        f"{code(shown(query))} has no answer: {reason}",
        notes=[
            f"Raising {code('limits.inference_megabytes')} or {code('limits.seconds')} may help."
        ],
    )
