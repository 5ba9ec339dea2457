"""The continuous variables of a ground graph: which edges their values give, and their faults."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from causelog.causal.runs import Outcome, Runs
from causelog.effort import Effort
from causelog.graphs import reachable, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.continuous import atom_named, law_in
from causelog.model.instances import Instance, Instances
from causelog.model.pruning import Pruned, prune
from causelog.program.arithmetic import EvaluationError
from causelog.program.builtins import BUILTINS, HOLDS
from causelog.program.continuous.distributions import CONSTANT, FAMILIES
from causelog.program.continuous.formulas import (
    CHANCE,
    Quantity,
    formula_of,
    is_symbolic,
    token_parts,
    tokens_in,
)
from causelog.program.continuous.measures import READS, is_measure
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.values import Value, without

_STEPS_PER_QUESTION = 50_000


class Overlap(NamedTuple):
    """Two instances that can give one variable a value in the same run."""

    first: Instance
    second: Instance


class Quantities:
    def __init__(self, model: CausalModel, budget: Budget) -> None:
        """`graph` becomes the same graph without the edges from values that nothing uses."""
        self.model, self._budget = model, budget
        self.overlaps: list[Overlap] = []
        self.obstacles: dict[Node, tuple[Prose, Span]] = {}
        """Why the verdicts around a node cannot stand."""
        self._atoms = atoms = model.atoms
        self._variables = atoms.of(p for p in atoms.ranges if type(p) is Quantity)
        self._variables -= model.constants.keys()
        if not (self._variables or model.program.finite_positions):
            return
        self._runs = Runs(model)
        self._examine_finite()
        if not self._variables:
            return
        self._fixed: dict[Atom, Value] = {}
        """The variables that have one value in every run."""
        self._unconditional: set[Atom] = set()
        """Those that have one law in every run, whichever clause states it."""
        wiring = model.wiring
        for atom in (
            a for part in strongly_connected(wiring) for a in part if a in self._variables
        ):
            self._examine(atom)
        self.model = self._simplified()
        for node, obstacle in self._idle_edges():
            self._obstruct(node, obstacle)

    @cached_property
    def affected(self) -> set[Node]:
        """The nodes that are connected to a continuous one."""
        model = self.model
        starts = self._variables - model.constants.keys()
        return set().union(*model.components.around(starts)) if starts else set()

    def _outcome(self, *literals: GroundLiteral) -> Outcome:
        with suppress(OverBudget):
            self._budget.check()
            return self._runs.outcome(literals, Effort(_STEPS_PER_QUESTION))
        return Outcome.UNKNOWN

    def _examine_finite(self) -> None:
        """These are disjunctions too, whose verdicts an overlap leaves intact."""
        model, positions = self.model, self.model.program.finite_positions
        draws: dict[Hashable, dict[Hashable, Instance]] = {}
        for instance in model.instances:
            head = instance.head
            if head >= 0 and (place := positions.get(model.atoms.predicates[head])) is not None:
                row = model.atoms.arguments[head]
                own = draws.setdefault((model.atoms.predicates[head], without(row, place)), {})
                own.setdefault((head,) if instance.coin is None else instance.coin, instance)
        for own in draws.values():
            for first, second in combinations(own.values(), 2):
                if (outcome := self._outcome(*first.causes, *second.causes)) is not Outcome.NEVER:
                    self.overlaps += [Overlap(first, second)] * (outcome is Outcome.SOMETIMES)
                    break

    def _examine(self, atom: Atom) -> None:
        instances = self.model.instances_of(atom)
        draws = [(law_in(self._atoms, instance), instance) for instance in instances]
        for (law, first), (other_law, second) in combinations(draws, 2):
            is_one_draw = law == other_law and (first.clause == second.clause or law[0] == CONSTANT)
            outcome = Outcome.NEVER if is_one_draw else self._outcome(*first.causes, *second.causes)
            if outcome is not Outcome.NEVER:
                is_sure = outcome is Outcome.SOMETIMES
                self.overlaps += [Overlap(first, second)] * is_sure
                reason = (
                    f"{'two' if is_sure else 'it is unknown whether two'} clauses can give "
                    f"{self._name(atom)} a value in the same run"
                )
                self._obstruct(atom, reason)
                break
        if self._outcome(~atom) is Outcome.NEVER:
            self._runs.always.add(atom)
            if len({law for law, _ in draws}) == 1:
                self._unconditional.add(atom)
            if all(law[0] == CONSTANT for law, _ in draws):
                values = {self._value(law[1]) for law, _ in draws}
                if len(values) == 1 and None not in values:
                    self._fixed[atom] = values.pop()

    def _value(self, formula: Value) -> Value | None:
        """The number, if every variable in the formula is fixed."""

        def filled(term: Value) -> Value:
            if token_parts(term):
                return self._fixed.get(atom_named(self._atoms, term), term)  # type: ignore[arg-type]
            return (term[0], *map(filled, term[1:])) if type(term) is tuple else term

        with suppress(EvaluationError, OverBudget):
            return None if is_symbolic(known := formula_of(filled(formula))) else known
        return None

    def _simplified(self) -> CausalModel:
        model = self.model
        kept = Instances(filter(None, map(self._simpler, model.instances)))
        try:
            instances, constants = prune(kept, len(model.atoms), True, self._budget)
            pruned = Pruned(instances, constants | model.constants)
            return CausalModel(model.program, model.atoms, pruned, self._budget)
        except OverBudget as error:
            for atom in self._variables:
                self._obstruct(atom, f"verification stopped: {error.reason}")
            return model

    def _simpler(self, instance: Instance) -> Instance | None:
        """That a variable has a value is no cause if it always has one."""
        atoms, always, head = self._atoms, self._runs.always, atom_of(instance.head)
        if head in self._fixed:
            return instance._replace(causes=(), probability=1.0)
        if (truth := self._truth(head)) is not None:
            return instance._replace(causes=(), probability=float(truth))
        if atoms.predicates[head].name.startswith(READS):
            return None if instance.causes[0] in self._fixed else instance
        if is_measure(atoms.predicates[head]) and self._read_by([head]) <= self._fixed.keys():
            return instance._replace(causes=())
        if any(~cause in always for cause in instance.causes):
            return None
        tests = [cause for cause in instance.causes if self._runs.test_of(atom_of(cause))]
        if tests[1:] and self._outcome(*tests) is Outcome.NEVER:
            return None
        used = self._read_by(instance.causes)
        causes = [cause for cause in instance.causes if cause not in always or cause in used]
        if head in self._unconditional:  # Its law is always its last cause.
            causes = [
                cause for cause in causes[:-1] if cause in self._read_by(causes[-1:])
            ] + causes[-1:]
        return instance._replace(causes=tuple(causes))

    def _truth(self, atom: Atom) -> bool | None:
        """Of a test that comes out the same in almost every run."""
        if not (test := self._runs.test_of(atom)) or test[0] == CHANCE:
            return None
        name, *sides = test
        values = list(map(self._value, sides))
        if None not in values:
            return bool(BUILTINS[HOLDS].modes[0].solve((name, *values)))
        if name in ("=:=", "=\\=") and any(map(self._has_density, sides)):
            is_apart = set(tokens_in(sides[0])).isdisjoint(tokens_in(sides[1]))
            return name != "=:=" if is_apart else None
        return None

    def _has_density(self, term: Value) -> bool:
        atom = atom_named(self._atoms, term)
        own = [] if atom is None else self.model.instances_of(atom)
        families = [FAMILIES.get(law_in(self._atoms, instance)[0]) for instance in own]
        return bool(families) and all(family and not family.is_counted for family in families)

    def _read_by(self, causes: Iterable[GroundLiteral]) -> set[Atom | None]:
        atoms = self._atoms
        measures = (a for a in map(atom_of, causes) if is_measure(atoms.predicates[a]))
        return {atom_named(atoms, t) for a in measures for t in tokens_in(atoms.arguments[a][0])}

    def _idle_edges(self) -> Iterator[tuple[Node, Prose]]:
        """The plain ways in which an edge from a continuous variable is unfaithful."""
        model, atoms = self.model, self._atoms
        behind = {v: causes for v, causes in model.wiring.items() if v in model.definitions}
        for effect, causes in model.parents.items():
            if self._variables.isdisjoint(causes):
                continue
            passed = reachable(behind, (v for v in model.wiring[effect] if v in behind))
            readers = (v for v in passed if atoms.predicates[v].name.startswith(READS))
            read = {source for reader in readers for source in behind[reader]}
            for cause in self._variables.intersection(causes):
                name = self._name(cause)
                if cause not in read:
                    yield (
                        effect,
                        (
                            f"{self._name(effect)} only asks whether {name} has a value, "
                            "so that edge may be unfaithful to the distribution"
                        ),
                    )
                elif all(law_in(atoms, i)[0] == CONSTANT for i in model.instances_of(cause)):
                    yield (
                        effect,
                        (
                            f"{name} is fixed by its causes, so the graph is unfaithful "
                            "to the distribution"
                        ),
                    )

    def _obstruct(self, node: Node, reason: Prose) -> None:
        self.obstacles.setdefault(node, (reason, self.model.clauses_of(node)[-1].span))

    def _name(self, node: Node) -> Prose:
        return code(self.model.show(node))
