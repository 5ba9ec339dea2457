"""The continuous variables of a ground graph: which edges their values give, and their faults."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from causelog.causal.blocks import Block
from causelog.causal.comparisons import are_unrelated, test_of
from causelog.causal.satisfiability import Satisfiability
from causelog.effort import Effort
from causelog.graphs import reachable, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.continuous import atom_named, law_in
from causelog.model.instances import Instance, Instances
from causelog.program.arithmetic import EvaluationError
from causelog.program.builtins import BUILTINS, HOLDS
from causelog.program.continuous.distributions import CONSTANT, FAMILIES
from causelog.program.continuous.formulas import (
    CHANCE,
    formula_of,
    is_symbolic,
    token_parts,
    tokens_in,
)
from causelog.program.continuous.measures import READS, is_measure
from causelog.prose import Prose, code
from causelog.values import Value, without

_STEPS_PER_QUESTION = 50_000
_MOST_ANCESTORS = 1000


class Overlap(NamedTuple):
    """Two instances that can give one variable a value in the same run."""

    first: Instance
    second: Instance


class ContinuousPart(NamedTuple):
    """What the continuous variables and the draws from lists mean for a verdict."""

    model: CausalModel
    """The same model without the edges from values that nothing uses."""
    overlaps: list[Overlap]
    obstacles: list[tuple[Node, Block]]
    affected: set[Node]
    """The variables that are connected to a continuous one."""


def continuous_part(model: CausalModel, budget: Budget) -> ContinuousPart:
    if not (model.continuous or model.program.finite_positions):
        return ContinuousPart(model, [], [], set())
    return _Examination(model, budget).result()


class _Examination:
    def __init__(self, model: CausalModel, budget: Budget) -> None:
        self.model, self._atoms, self._budget = model, model.atoms, budget
        self.overlaps: list[Overlap] = []
        self._obstacles: dict[Node, Block] = {}
        self._variables = model.continuous
        self._fixed: dict[Atom, Value] = {}
        """The variables that have one value in every run."""
        self._always: set[Atom] = set()
        """Those that have a value in every run."""
        self._unconditional: set[Atom] = set()
        """Those that have one law in every run, whichever clause states it."""
        self._runs = Satisfiability(model, always=self._always)

    def result(self) -> ContinuousPart:
        self._examine_finite()
        if self._variables:
            roots = sorted(self._variables.difference(self.model.wiring))
            inner = (atom for part in strongly_connected(self.model.wiring) for atom in part)
            for atom in (*roots, *filter(self._variables.__contains__, inner)):
                self._examine(atom)
            free = set(filter(self._is_gaussian, self._always))
            self.model = self._simplified()
            for node, obstacle in self._idle_edges():
                self._obstruct(node, obstacle)
            blocked = set(self._obstacles)
            if not self._variables <= blocked:
                from causelog.causal.assumptions.shown_causes import unshown_causes

                for found in unshown_causes(self.model, self._fixed, free, blocked, self._budget):
                    self._obstruct(*found)
        affected = set[Node]().union(*self.model.components.around(self.model.continuous))
        return ContinuousPart(self.model, self.overlaps, list(self._obstacles.items()), affected)

    def _can_hold(self, *literals: GroundLiteral) -> bool | None:
        """`None` if that is not shown either way."""
        with suppress(OverBudget):
            self._budget.check()
            if not self._runs.can_hold(literals, Effort(_STEPS_PER_QUESTION)):
                return False
            behind = reachable(self.model.atom_wiring, map(atom_of, literals), _MOST_ANCESTORS)
            return (len(behind) < _MOST_ANCESTORS and are_unrelated(self.model, behind)) or None
        return None

    def _overlap(self, first: Instance, second: Instance) -> bool:
        """Whether the two may give one variable a value in the same run."""
        if (can_hold := self._can_hold(*first.causes, *second.causes)) is not False:
            self.overlaps += [Overlap(first, second)] * bool(can_hold)
            atom = self.model.node_of(first.head)
            subject = "two" if can_hold else "it is unknown whether two"
            self._obstruct(
                atom, f"{subject} clauses can give {self._name(atom)} a value in the same run"
            )
        return can_hold is not False

    def _examine_finite(self) -> None:
        model, positions = self.model, self.model.program.finite_positions
        draws: dict[Hashable, dict[Hashable, Instance]] = {}
        for instance in model.instances:
            head = instance.head
            if head >= 0 and (place := positions.get(model.atoms.predicates[head])) is not None:
                row = model.atoms.arguments[head]
                own = draws.setdefault((model.atoms.predicates[head], without(row, place)), {})
                own.setdefault((head,) if instance.coin is None else instance.coin, instance)
        for own in draws.values():
            any(self._overlap(*pair) for pair in combinations(own.values(), 2))

    def _examine(self, atom: Atom) -> None:
        instances = self.model.instances_of(atom)
        draws = [(law_in(self._atoms, instance), instance) for instance in instances]
        for (law, first), (other_law, second) in combinations(draws, 2):
            is_one_draw = law == other_law and (first.clause == second.clause or law[0] == CONSTANT)
            if not is_one_draw and self._overlap(first, second):
                break
        if self._can_hold(~atom) is False:
            self._always.add(atom)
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
            simplified = model.with_instances(kept)
            _ = simplified.parents
            return simplified
        except OverBudget as error:
            for atom in self._variables:
                self._obstruct(atom, f"verification stopped: {error.reason}")
            return model

    def _simpler(self, instance: Instance) -> Instance | None:
        """That a variable has a value is no cause if it always has one."""
        atoms, always, head = self._atoms, self._always, atom_of(instance.head)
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
        tests = [cause for cause in instance.causes if test_of(self.model, atom_of(cause))]
        if tests[1:] and self._can_hold(*tests) is False:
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
        if not (test := test_of(self.model, atom)) or test[0] == CHANCE:
            return None
        name, *sides = test
        values = list(map(self._value, sides))
        if None not in values:
            return bool(BUILTINS[HOLDS].modes[0].solve((name, *values)))
        if name in ("=:=", "=\\=") and any(map(self._has_density, sides)):
            is_apart = set(tokens_in(sides[0])).isdisjoint(tokens_in(sides[1]))
            return name != "=:=" if is_apart else None
        return None

    def _is_gaussian(self, atom: Atom) -> bool:
        return all(law_in(self._atoms, i)[0] == "gaussian" for i in self.model.instances_of(atom))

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
            if self._variables.isdisjoint(causes) or effect not in model.wiring:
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
        self._obstacles.setdefault(node, Block(reason, self.model.clauses_of(node)[-1].span))

    def _name(self, node: Node) -> Prose:
        return code(self.model.show(node))
