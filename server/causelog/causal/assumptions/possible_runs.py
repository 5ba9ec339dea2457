"""Runs of a model with continuous variables that can occur, and steps from one to another."""

from collections import ChainMap
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cache
from heapq import heappop, heappush
from math import inf
from random import Random

from causelog.causal.assumptions.conditionals import Conditionals
from causelog.causal.assumptions.laws import Law, Mixture, allows
from causelog.causal.comparisons import test_of
from causelog.effort import Effort
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.program.arithmetic import EvaluationError
from causelog.program.continuous.formulas import tokens_in
from causelog.values import Value

type Changes = dict[Node, float | None]
type Variant = ChainMap[Node, float | None]
"""The changes to a run, on top of that run."""

_TRIES_PER_TEST = 12
_DEPTH = 4
_ANY_NUMBER: Mixture = {Law(0, 1, -inf, inf): 1}


class PossibleRuns:
    """One run that grows from causes to effects, and variants of it.

    Each value in them lies in the support that the values of its causes give it. How likely it is
    does not matter.
    """

    def __init__(
        self,
        model: CausalModel,
        conditionals: Conditionals,
        free: Container[Node],
        landmarks: dict[Node, list[float]],
        effort: Effort,
    ) -> None:
        """A free variable can have any number in every run. Its tests name its landmarks."""
        self.run: Changes = {}
        self.random = Random(0)
        self._model, self._conditionals, self._effort = model, conditionals, effort
        self._free, self._landmarks = free, landmarks
        self._parents = model.reduction.written_parents
        self._parts: list[list[Node]] = []
        self._place: dict[Node, int] = {}
        """Of each variable's part. Free ones need none."""
        self._bound: dict[Node, list[int]] = {}
        """For each variable, the places of the parts whose support may depend on it."""
        self._spare: dict[Node, tuple[float | None, int]] = {}
        """A second value, and how many of those parts allow it. So a common cause stays cheap."""
        self._read_by = cache(self._variables_in)

    def mixture(self, node: Node, run: Variant) -> Mixture:
        self._effort.spend(1 + len(self._parents.get(node, ())))
        return self._conditionals.of(node, run)

    def extend(self, part: list[Node], tries: int) -> bool:
        """Adds one variable or a cycle. With a value if it can, since none rules effects out."""
        if all(node in self._free for node in part):
            self.run |= {node: self.random.gauss() for node in part}
            return True
        fallback: Variant | None = None
        for run in self.variants(part[0], tries):
            with suppress(EvaluationError):
                wanted = {node: self.draw(self.mixture(node, run), node, False) for node in part}
                if self._settle(part, wanted, run):
                    fallback = fallback or run
                    if run[part[0]] is not None or part[1:]:
                        fallback = run
                        break
        if fallback is None:
            return False
        if len(fallback.maps[0]) > len(part):
            self._spare.clear()
        self.run |= fallback.maps[0]
        self._place |= dict.fromkeys(part, len(self._parts))
        for cause in {cause for node in part for cause in self._parents.get(node, ())}:
            self._bound.setdefault(cause, []).append(len(self._parts))
        self._parts.append(part)
        return True

    def variants(self, node: Node, count: int, cause: Node = -1) -> Iterator[Variant]:
        """The run itself, and then some that aim for one clause of the variable, or for none."""
        yield ChainMap({}, self.run)
        model, random = self._model, self.random
        bodies = [i.causes for atom in model.atoms_of(node) for i in model.instances_of(atom)]
        near = [body for body in bodies if cause in map(self._variable_of, body)] or bodies
        for _ in range(count - 1):
            run: Variant = ChainMap({}, self.run)
            if random.random() < 0.4:
                self._deny(run, bodies, _DEPTH)
            else:
                for parent in self._parents.get(node, ()) if random.random() < 0.6 else ():
                    self._shift(run, self._above(parent))
            self._pursue(run, random.choice(near) if random.random() < 0.7 else (), _DEPTH)
            yield run

    def moves(self, run: Variant, node: Node, count: int) -> Iterator[Changes]:
        """Each has another value for the variable, and for those that then cannot keep theirs."""
        is_plain = not run.maps[0]
        for attempt in range(count):
            if is_plain and not attempt and node in self._spare:
                changes = self._consequences(run, node, *self._spare[node])
            else:
                changes = self._moved(run, node)
            if is_plain and changes.keys() == {node}:
                self._spare[node] = changes[node], len(self._bound.get(node, ()))
            yield changes

    def _moved(self, run: Variant, node: Node, wanted: GroundLiteral | None = None) -> Changes:
        holds = self._conditionals.holds
        if node not in self.run:
            return {}
        with suppress(EvaluationError):
            mixture = self.mixture(node, run) if node in self._place else _ANY_NUMBER
            for _ in range(6 * len(mixture)):
                value = self.draw(mixture, node, near=run[node])
                fits = wanted is None or holds(atom_of(wanted), {node: value}) == (wanted >= 0)
                if fits and value != run[node]:
                    return self._consequences(run, node, value)
        return {}

    def _consequences(
        self, run: Variant, node: Node, value: float | None, skip: int = 0
    ) -> Changes:
        """`skip` counts the effects that are known to keep their values."""
        changed, done = run.new_child({node: value}), -1
        place = self._place.get(node)
        own = [place] if place is not None and self._parts[place][1:] else []
        pending = own + self._bound.get(node, [])[skip:]
        try:
            while pending:
                if (place := heappop(pending)) > done:
                    done, part = place, self._parts[place]
                    if not self._settle(
                        part, {member: changed[member] for member in part}, changed
                    ):
                        return {}
                    for member in (member for member in part if changed[member] != run[member]):
                        for later in self._bound.get(member, ()):
                            heappush(pending, later)
        except EvaluationError:
            return {}
        return {own: value for own, value in changed.maps[0].items() if value != run[own]}

    def draw(
        self, mixture: Mixture, node: Node, is_wide: bool = True, near: float | None = None
    ) -> float | None:
        laws: list[Law | None] = [law for law in mixture if law or is_wide] or [None]
        landmarks = [*self._landmarks.get(node, ()), near or 0] if is_wide else []
        law = self.random.choice(laws)
        return law.draw(self.random, landmarks) if law else None

    def _settle(self, part: list[Node], wanted: Changes, run: Variant) -> bool:
        """Gives each the wanted value if it can. A cycle gets its values as a least model does."""
        run.update(dict.fromkeys(part))
        is_growing = True
        while is_growing:
            is_growing = False
            for node in (node for node in part if run[node] is None):
                if allows(mixture := self.mixture(node, run), wanted[node]):
                    run[node] = wanted[node]
                elif None not in mixture:
                    run[node] = self.draw(mixture, node, False)
                is_growing |= len(part) > 1 and run[node] is not None
        return len(part) == 1 or all(allows(self.mixture(n, run), run[n]) for n in part)

    def _pursue(self, run: Variant, literals: Iterable[GroundLiteral], depth: int) -> None:
        """Tries to make the literals hold, one after another."""
        model, random, holds = self._model, self.random, self._conditionals.holds
        for literal in literals:
            atom, node, is_wanted = atom_of(literal), self._variable_of(literal), literal >= 0
            self._effort.spend(1)
            if test := test_of(model, atom):
                for _ in range(_TRIES_PER_TEST if (read := self._read_by(test)) else 0):
                    if holds(atom, run) in (is_wanted, None):
                        break
                    self._shift(run, self._above(random.choice(read)))
            elif holds(atom, run) != is_wanted and not self._shift(run, node, literal) and depth:
                bodies = [i.causes for i in model.instances_of(atom) if i.causes] or [()]
                if is_wanted:
                    self._pursue(run, random.choice(bodies), depth - 1)
                else:
                    self._deny(run, bodies, depth - 1)
                self._shift(run, node, literal)

    def _deny(self, run: Variant, bodies: list[tuple[GroundLiteral, ...]], depth: int) -> None:
        """Tries to make one literal of each body fail."""
        for body in bodies:
            for literal in self.random.sample(body, len(body)):
                if atom_of(literal) not in self._free:
                    self._pursue(run, [~literal], depth)
                    if self._conditionals.holds(atom_of(literal), run) == (literal < 0):
                        break

    def _shift(self, run: Variant, node: Node, wanted: GroundLiteral | None = None) -> bool:
        run.update(changes := self._moved(run, node, wanted))
        return bool(changes)

    def _above(self, node: Node) -> Node:
        """The variable, or now and then an ancestor that may shift its support to a landmark."""
        while node not in self._free and node in self._parents and self.random.random() < 0.3:
            own = self._landmarks.get(node, [])
            node = self.random.choice(list(self._parents[node]))
            self._landmarks[node] = sorted({*self._landmarks.get(node, ()), *own})
        return node

    def _variable_of(self, literal: GroundLiteral) -> Node:
        return self._model.node_of(atom_of(literal))

    def _variables_in(self, term: Value) -> list[Node]:
        return list(map(self._conditionals.variable_named, tokens_in(term)))
