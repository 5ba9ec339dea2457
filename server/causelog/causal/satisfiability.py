"""Whether literals can hold together in some run, or in two runs that agree elsewhere.

Each question becomes an answer set program over the ancestors of its atoms, which clingo solves.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from causelog.causal.comparisons import comparison_groups, conflicts
from causelog.effort import Effort
from causelog.graphs import strongly_connected
from causelog.limits import OverBudget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.instances import by_coin
from causelog.model.rationals import is_exhaustive
from causelog.model.settings import TOO_MANY
from causelog.model.shapes import BOOLEAN, State, weights_of
from causelog.program.continuous.measures import LAW

_MOST_CONFLICTS = 20_000
_FEW_VERTICES = 40
"""A question about so few is solved by itself, and all that are built alike share the answer."""
_STEPS_PER_QUESTION = 100


class _Rule(NamedTuple):
    """Without heads it is a constraint. With `at_least`, that many of its body must hold."""

    heads: tuple[int, ...]
    body: tuple[GroundLiteral, ...] = ()
    is_choice: bool = False
    at_least: int = 0


class _Question(NamedTuple):
    runs: tuple[tuple[GroundLiteral, ...], ...]
    agreeing: tuple[Atom, ...]


class _Ancestry(NamedTuple):
    """All that the rules for one question depend on."""

    units: list[tuple[Node, bool]]
    """Each with whether it is free, which later checks may find out."""
    link: Node | None
    """The whole variable that stands for all further ancestors."""


class Satisfiability:
    """Questions about the runs of one model. Each raises `OverBudget` if it is too hard."""

    def __init__(
        self,
        model: CausalModel,
        is_free: Callable[[Node], bool] = lambda _: False,
        is_whole: Callable[[Node], bool] = lambda _: False,
        always: Collection[Atom] = (),
    ) -> None:
        """These let a search stop early.

        A free variable can take each of its states whatever its parents are, a whole one takes each
        in some run, and the atoms in `always` hold in every run.
        """
        self._model, self._is_free, self._is_whole, self._always = model, is_free, is_whole, always
        self._auxiliaries: dict[Hashable, int] = {}
        self._shared: dict[int, tuple[_Solver, set[Node]]] = {}
        self._last: tuple[_Ancestry, tuple[_Rule, ...], dict[int, int]] | None = None

    def can_hold(self, literals: Iterable[GroundLiteral], effort: Effort) -> bool:
        return self._answer(_Question((tuple(literals),), ()), effort)

    def can_differ(
        self,
        first: Iterable[GroundLiteral],
        second: Iterable[GroundLiteral],
        agreeing: Iterable[Node],
        effort: Effort,
    ) -> bool:
        """Whether there are two runs with these literals that agree on those variables."""
        atoms = (atom for node in agreeing for atom in self._model.atoms_of(node))
        return self._answer(_Question((tuple(first), tuple(second)), tuple(atoms)), effort)

    def _answer(self, question: _Question, effort: Effort) -> bool:
        literals = (literal for own in (*question.runs, question.agreeing) for literal in own)
        asked = dict.fromkeys(self._unit_of(atom_of(literal)) for literal in literals)
        effort.spend(_STEPS_PER_QUESTION + len(asked))
        if not asked:
            return True
        if (ancestry := self._few_ancestors(asked)) is not None:
            program, numbers = self._encoded(ancestry)
            effort.spend(len(program))
            own = tuple(_renumbered(run, numbers) for run in question.runs)
            return _solved(program, _Question(own, _renumbered(question.agreeing, numbers)))
        runs = len(question.runs)
        solver, known = self._shared.get(runs) or self._shared.setdefault(
            runs, (_Solver(runs), set())
        )
        queue, rules = list(asked), []
        for unit in queue:
            if unit not in known:
                known.add(unit)
                rules += self._rules(unit)
                queue += self._causes(unit)
        solver.add(rules)
        effort.spend(solver.size // 20)
        return solver.solve(question)

    def _few_ancestors(self, asked: Iterable[Node]) -> _Ancestry | None:
        """From the latest on, until one whole variable is all that links them to the rest."""
        seen, ranks = set[Node](), self._ranks
        heap: list[tuple[int, Node]] = []
        units: list[tuple[Node, bool]] = []
        while True:
            for unit in asked:
                if unit not in seen:
                    seen.add(unit)
                    heappush(heap, (-ranks.get(unit, -1), unit))
            if len(seen) > _FEW_VERTICES:
                return None
            if not heap:
                return _Ancestry(units, None)
            _, unit = heappop(heap)
            if not heap and unit not in self._groups and self._is_whole(unit):
                return _Ancestry(units, unit)
            units.append((unit, self._is_free(unit)))
            asked = self._causes(unit)

    def _encoded(self, ancestry: _Ancestry) -> tuple[tuple[_Rule, ...], dict[int, int]]:
        """Its rules, with the atoms numbered anew. A table asks about one ancestry row by row."""
        if self._last is None or self._last[0] != ancestry:
            rules = [rule for unit, _ in ancestry.units for rule in self._rules(unit)]
            rules += () if ancestry.link is None else self._any_state(ancestry.link)
            numbers: dict[int, int] = {}
            program = tuple(
                _Rule(_renumbered(heads, numbers), _renumbered(body, numbers), is_choice, at_least)
                for heads, body, is_choice, at_least in rules
            )
            self._last = ancestry, program, numbers
        return self._last[1:]

    def _causes(self, unit: Node) -> Iterable[Node]:
        model = self._model
        if self._fixed_rules(unit) is not None:
            return ()
        nodes = self._groups.get(unit) or [unit]
        return [self._unit_of(cause) for node in nodes for cause in model.wiring.get(node, ())]

    def _fixed_rules(self, unit: Node) -> list[_Rule] | None:
        """Those of a vertex whose causes need not be looked at."""
        model = self._model
        if unit in self._always or model.atoms.predicates[unit].name.startswith(LAW):
            return [_Rule((unit,))]
        if tests := self._comparisons.get(unit):
            return [_Rule(tuple(tests), (), True), *(_Rule((), c) for c in conflicts(model, tests))]
        is_free = unit in self._paradoxical or (unit not in self._groups and self._is_free(unit))
        return list(self._any_state(unit)) if is_free else None

    def _any_state(self, unit: Node) -> Iterator[_Rule]:
        atoms = tuple(self._groups.get(unit) or self._model.atoms_of(unit))
        states: tuple[State, ...] = BOOLEAN if unit in self._groups else self._model.states(unit)
        yield _Rule(atoms, (), True)
        if states != BOOLEAN and all(state.bit_count() <= 1 for state in states):
            yield _Rule((), atoms, at_least=2)
            yield from (_Rule((), (a,)) for bit, a in enumerate(atoms) if 1 << bit not in states)
            yield from () if 0 in states else [_Rule((), tuple(~atom for atom in atoms))]

    def _rules(self, unit: Node) -> list[_Rule]:
        if (rules := self._fixed_rules(unit)) is not None:
            return rules
        model, rules = self._model, []
        atoms = self._groups.get(unit) or model.atoms_of(unit)
        instances = [instance for atom in atoms for instance in model.instances_of(atom)]
        targets = {instance.head: instance.head for instance in instances}
        for inhibitor in [head for head in targets if head < 0]:
            cause, bar = self._auxiliary(~inhibitor), self._auxiliary(inhibitor)
            targets[~inhibitor], targets[inhibitor] = cause, bar
            rules.append(_Rule((~inhibitor,), (cause, ~bar)))
        is_exclusive = not rules and unit in model.members
        is_exclusive &= all(state.bit_count() <= 1 for state in model.states(unit))
        rules += [_Rule((), tuple(atoms), at_least=2)] * is_exclusive
        for tosses in by_coin(instances):
            body, picks = tosses[0].causes, tuple([targets[toss.head] for toss in tosses])
            is_sure = is_exhaustive(weights_of(tosses))
            if not tosses[1:]:
                rules.append(_Rule(picks, body, not is_sure))
                continue
            if not is_exclusive:  # Another coin may make one of these heads true.
                heads, picks = picks, tuple([self._auxiliary((t.coin, t.head)) for t in tosses])
                rules += (_Rule((head,), (pick,)) for head, pick in zip(heads, picks, strict=True))
                rules.append(_Rule((), picks, at_least=2))
            rules.append(_Rule(picks, body, True))
            rules += [_Rule((), (*body, *(~pick for pick in picks)))] * is_sure
        return rules

    def _auxiliary(self, key: Hashable) -> int:
        return self._auxiliaries.setdefault(key, len(self._model.atoms) + len(self._auxiliaries))

    def _unit_of(self, atom: Atom) -> Node:
        """Atoms that share a coin, or that compare the same values, are encoded together."""
        group = self._groups.get(atom)
        return group[0] if group else self._model.node_of(atom)

    @cached_property
    def _comparisons(self) -> dict[Atom, list[Atom]]:
        return {group[0]: group for group in comparison_groups(self._model)}

    @cached_property
    def _groups(self) -> dict[Atom, list[Atom]]:
        groups = *self._model.variables.shared_coins, *self._comparisons.values()
        return {atom: group for group in groups for atom in group}

    @cached_property
    def _ranks(self) -> dict[Node, int]:
        """Causes first. The members of a cycle share one, and a group has that of its last."""
        parts = strongly_connected(self._model.wiring)
        ranks = {vertex: rank for rank, part in enumerate(parts) for vertex in part}
        return ranks | {unit: len(parts) for unit in self._groups}

    @cached_property
    def _paradoxical(self) -> set[Node]:
        """Those that negate a member of their cycle could rule out a run, so they are left open."""
        model, found = self._model, set[Node]()
        for inside in map(set, model.wiring_cycles):
            for instance in (
                i for v in inside for a in model.atoms_of(v) for i in model.instances_of(a)
            ):
                denied = (atom_of(c) for c in instance.causes if c < 0 or instance.head < 0)
                if not inside.isdisjoint(map(model.node_of, denied)):
                    found.add(self._unit_of(atom_of(instance.head)))
        return found


def _renumbered(literals: Sequence[GroundLiteral], numbers: dict[int, int]) -> tuple[int, ...]:
    new = numbers.setdefault
    return tuple([new(a, len(numbers)) if a >= 0 else ~new(~a, len(numbers)) for a in literals])


@lru_cache(maxsize=4096)
def _solved(rules: tuple[_Rule, ...], question: _Question) -> bool:
    return _solver_of(rules, len(question.runs)).solve(question)


@lru_cache(maxsize=8)
def _solver_of(rules: tuple[_Rule, ...], runs: int) -> _Solver:
    solver = _Solver(runs)
    solver.add(rules)
    return solver


class _Solver:
    """One or two copies of a program that can grow. A third atom says that two copies agree."""

    def __init__(self, runs: int) -> None:
        from clingo import Control

        self.size = 0
        self._runs, self._control = runs, Control([f"--solve-limit={_MOST_CONFLICTS}"])
        self._atoms: dict[int, list[int]] = {}

    def add(self, rules: Sequence[_Rule]) -> None:
        if not rules:
            return
        self.size += len(rules) * self._runs
        with self._control.backend() as backend:
            for atom in {atom_of(a): None for rule in rules for a in rule.heads + rule.body}:
                if atom not in self._atoms:
                    own = self._atoms[atom] = [
                        backend.add_atom() for _ in range(2 * self._runs - 1)
                    ]
                    if own[1:]:
                        backend.add_rule([own[2]], [own[0], own[1]])
                        backend.add_rule([own[2]], [-own[0], -own[1]])
            for run in range(self._runs):
                for heads, body, is_choice, at_least in rules:
                    ends = self._literals(heads, run), self._literals(body, run)
                    if at_least:
                        backend.add_weight_rule(ends[0], at_least, [(own, 1) for own in ends[1]])
                    else:
                        backend.add_rule(*ends, is_choice)

    def solve(self, question: _Question) -> bool:
        assumed = self._literals(question.agreeing, 2)
        for run, literals in enumerate(question.runs):
            assumed += self._literals(literals, run)
        if (is_possible := self._control.solve(assumed).satisfiable) is None:
            raise OverBudget(TOO_MANY)
        return is_possible

    def _literals(self, literals: Iterable[GroundLiteral], copy: int) -> list[int]:
        atoms = self._atoms
        return [atoms[own][copy] if own >= 0 else -atoms[~own][copy] for own in literals]
