"""A model under ground evidence and interventions, and the probabilities that follow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from causelog.diagnostics import LIMIT_EXCEEDED, Diagnostic, Label
from causelog.inference.circuit_queries import CircuitQueries
from causelog.inference.circuits import Mixture, Problem, Sampler, Wire, gate_of
from causelog.inference.compiled_model import CompiledModel, Conjunction
from causelog.inference.conflicts import smallest_conflict
from causelog.inference.errors import IMPOSSIBLE_EVIDENCE, TYPED, QueryError
from causelog.inference.estimates import Estimate, Method, Strategy
from causelog.inference.exact import exact_answers
from causelog.inference.scenarios import ANY_OF, shown
from causelog.inference.simplification import Impossible, folded
from causelog.limits import Budget, OverBudget, over_budget
from causelog.model.causal_model import Node
from causelog.program.clauses import Literal
from causelog.prose import code, listed

if TYPE_CHECKING:
    from causelog.inference.network import Event, Network

type _Results = Iterator[tuple[int, Estimate | Diagnostic]]


class ConditionedModel:
    """A compiled model with evidence and interventions. It gives each query to an engine that fits.

    Its methods raise `QueryError` if the evidence is at fault, since no query then has an answer.
    """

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
        self.compiled, self._budget, self._narrows_conflicts = compiled, budget, narrows_conflicts
        self.given, self.interventions, self.observed = given, interventions, observed
        self._evidence = [*observed, *given]
        compiled.require_boolean(self._evidence)

    @cached_property
    def _circuit(self) -> CircuitQueries:
        budget = self._budget.renewed()
        return CircuitQueries(self.compiled, budget, self.given, self.interventions, self.observed)

    def estimates(
        self, queries: Sequence[Conjunction], strategy: Strategy
    ) -> list[Estimate | Diagnostic]:
        """A time-out leaves the remaining queries without an answer, and picks no other method."""
        found: dict[int, Estimate | Diagnostic] = {}
        try:
            with self._explaining_conflicts():
                if strategy.method is not Method.SAMPLED:
                    found.update(self._by_tables(queries))
                rest = [number for number in range(len(queries)) if number not in found]
                if rest or not queries:
                    results = self._by_circuit([queries[number] for number in rest], strategy)
                    found.update((rest[position], result) for position, result in results)
        except OverBudget as error:
            time_out = over_budget(
                error, next((q[0].span for q in queries if q), TYPED), "inference"
            )
            return [found.get(number, time_out) for number in range(len(queries))]
        return [found[number] for number in range(len(queries))]

    def exact_logs(self, queries: Sequence[Conjunction]) -> list[float | None]:
        """The logarithm of each probability that is within exact reach."""
        found = self.estimates(queries, Strategy(Method.EXACT))
        return [one.log_probability if isinstance(one, Estimate) else None for one in found]

    def value(self, name: str, literals: Sequence[Literal], position: int | None) -> Wire:
        """Of a continuous variable, or of whichever atom holds, which has it at that position."""
        with self._explaining_conflicts():
            return self._circuit.value(name, literals, position)

    def marginals(self) -> dict[Node, list[float]] | None:
        """The distribution of each variable, if nothing is set and one plan covers them."""
        with self._explaining_conflicts():
            if self.interventions or any(lit.predicate == ANY_OF for lit in self._evidence):
                return None
            return self.compiled.network(()).marginals(self._event(self._evidence), self._budget)

    def runs(
        self, queries: Sequence[Conjunction], values: Sequence[Wire]
    ) -> tuple[Problem, Sampler | None]:
        """A problem to run forwards. If the evidence is within exact reach, no run is rejected."""
        from causelog.inference.sampling import from_posterior

        with self._explaining_conflicts():
            network = self._network_for([self._evidence])
            found = network and network.posterior(self._event(self._evidence), self._budget)
            drawn, sampler = found or ((), None)
            problem, faults = self._circuit.problem(queries, values, drawn)
            for fault in faults.values():
                raise QueryError(fault)
            problem, sampler = from_posterior(problem, self._budget.renewed()) or (problem, sampler)
            return folded(problem), sampler

    def _network_for(self, queries: Sequence[Sequence[Literal]]) -> Network | None:
        """A counterfactual has none: it depends on the coins, and not just on the tables."""
        is_counterfactual = self.observed and self.interventions
        literals = list(chain(*queries))
        has_disjunction = any(literal.predicate == ANY_OF for literal in literals)
        if is_counterfactual or has_disjunction or not self.compiled.is_tabular(literals):
            return None
        return self.compiled.network(self.interventions)

    def _event(self, literals: Sequence[Literal]) -> Event:
        return self.compiled.event(literals, self._budget)

    def _by_tables(self, queries: Sequence[Conjunction]) -> _Results:
        if network := self._network_for([*queries, self._evidence]):
            events = list(map(self._event, queries))
            found = network.log_probabilities(events, self._event(self._evidence), self._budget)
            yield from ((number, Estimate(value)) for number, value in found)

    def _by_circuit(self, queries: Sequence[Conjunction], strategy: Strategy) -> _Results:
        problem, faults = self._circuit.problem(queries)
        yield from faults.items()
        waiting: dict[Wire, list[int]] = {}
        for number, wire in enumerate(problem.targets):
            if number not in faults:
                waiting.setdefault(wire, []).append(number)
        # Even if asked to sample, it lets the exact engines tell impossible evidence from rare.
        exactly = [] if strategy.method is Method.SAMPLED else list(waiting)
        if problem.required or strategy.method is not Method.SAMPLED:
            for wire, value in exact_answers(problem._replace(targets=exactly), self._budget):
                if strategy.method is not Method.SAMPLED:
                    yield from ((number, Estimate(value)) for number in waiting.pop(wire, ()))
        if waiting and strategy.method is not Method.EXACT:
            from causelog.inference.weighting import weighted_estimates

            strategy.progress("Sampling")
            rest, names = problem._replace(targets=list(waiting)), self.compiled.coin_name
            for wire, estimate in weighted_estimates(rest, strategy, names, self._budget):
                yield from ((number, estimate) for number in waiting.pop(wire))
        continuous = problem.behind(Mixture).keys() if waiting else set()
        for wire, numbers in waiting.items():
            is_continuous = not continuous.isdisjoint(map(gate_of, [wire, *problem.required]))
            yield from ((n, _out_of_reach(queries[n], strategy, is_continuous)) for n in numbers)

    @contextmanager
    def _explaining_conflicts(self) -> Iterator[None]:
        try:
            yield
        except Impossible:
            raise self._conflict() from None

    def _conflict(self) -> QueryError:
        budget = self._budget.renewed()

        def is_impossible(chosen: Sequence[int]) -> bool:
            budget.check()
            literals, is_possible = [self._evidence[number] for number in chosen], None
            if network := self._network_for([literals]):
                is_possible = network.is_possible(self._event(literals), budget)
            if is_possible is None:
                is_possible = self._circuit.is_possible(chosen, budget)
            if is_possible is None:
                raise OverBudget("it is too large")
            return not is_possible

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
        query[0].span if query else TYPED,
        f"{code(shown(query))} has no answer: {reason}",
        notes=[
            f"Raising {code('limits.inference_megabytes')} or {code('limits.seconds')} may help."
        ],
    )
