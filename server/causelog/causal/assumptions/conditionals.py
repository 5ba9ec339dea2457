"""The distribution of a variable at or near a continuous one, given values for its causes."""

from collections.abc import Container, Hashable, Mapping
from contextlib import suppress
from functools import cache
from math import isclose

from causelog.causal.assumptions.laws import ROUNDING, Law, Mixture, laws_of, point
from causelog.causal.comparisons import test_of
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.continuous import atom_named, law_in
from causelog.model.instances import Instance
from causelog.model.mechanisms import mechanism_of
from causelog.model.shapes import shape_of
from causelog.program.arithmetic import ARITHMETIC_COMPARISONS, EvaluationError, as_value, evaluate
from causelog.program.continuous.formulas import CHANCE, token_parts
from causelog.program.continuous.measures import is_measure
from causelog.values import Value

_LARGEST = 1e150

type Run = Mapping[Node, float | None]
"""A number or a state for some variables. `None` is no value, or the state of no atom."""


class Conditionals:
    """The model's mechanisms, with numbers put into their laws and tests."""

    def __init__(self, model: CausalModel, fixed: Mapping[Atom, Value]) -> None:
        """`fixed` are the continuous variables that have one value in every run."""
        self._model, self._fixed = model, fixed
        self._measures = model.atoms.of(filter(is_measure, model.atoms.ranges))
        self._inner = model.definitions | (model.noise - model.hidden)
        self.variable_named = cache(self._variable_named)

    def of(self, node: Node, run: Run) -> Mixture:
        """Raises `EvaluationError` where an engine would."""
        model = self._model
        if node not in model.continuous:
            states = self._distribution(model.atoms_of(node), {}, run)
            return {point(state) if state else None: p for state, p in states.items()}
        first, *others = instances = model.instances_of(node)
        if not others and all(cause >= 0 and self.holds(cause, run) for cause in first.causes):
            return self._mixed([(law_in(model.atoms, first), 1)], run)
        draws: dict[Value, list[Instance]] = {}
        for instance in instances:
            draws.setdefault(law_in(model.atoms, instance), []).append(instance)
        # Each law stands in as an atom of its own, which holds when a clause picks that law.
        picks = {
            pick: [instance._replace(head=pick) for instance in own]
            for pick, own in enumerate(draws.values(), len(model.atoms))
        }
        laws, states = [None, *draws], self._distribution(list(picks), picks, run)
        return self._mixed([(laws[state.bit_length()], p) for state, p in states.items()], run)

    def pattern(self, node: Node, free: Container[Node]) -> Hashable:
        """Equal for variables with like clauses on free variables. `None` if it reads any other."""
        model = self._model
        causes = model.reduction.written_parents.get(node, ())
        numbers = {cause: number for number, cause in enumerate(causes)}

        def term(part: Value) -> Hashable:
            if token_parts(part):
                atom = self.variable_named(part)
                return (numbers[atom],) if atom in numbers else (None, part)
            if type(part) is not tuple:
                return None, part
            return part[0], *map(term, part[1:2] if part[0] == CHANCE else part[1:])

        pattern: list[Hashable] = []
        for instance in () if node in model.members else model.instances_of(node):
            pattern.append((instance.head < 0, instance.probability))
            for literal in instance.causes:
                if (atom := atom_of(literal)) in self._measures:
                    pattern.append((literal < 0, term(model.atoms.arguments[atom][0])))
                elif atom in free and atom in numbers:
                    pattern.append((literal < 0, (numbers[atom],)))
                else:
                    return None
        return tuple(pattern) or None

    def holds(self, atom: Atom, run: Run) -> bool | None:
        """`None` for a definition or a coin, which a run does not list."""
        model, node = self._model, self._model.node_of(atom)
        if atom in self._measures:
            if not (test := test_of(model, atom)):
                return True
            return None if test[0] == CHANCE else self._passes(test, run)
        if node in self._inner:
            return None
        if (value := run.get(node)) is None or node in model.continuous:
            return value is not None
        return bool(int(value) >> model.atoms_of(node).index(atom) & 1)

    def _variable_named(self, token: Value) -> Atom:
        """One that nothing gives a value has a number that no run lists."""
        return -1 if (atom := atom_named(self._model.atoms, token)) is None else atom

    def _mixed(self, laws: list[tuple[Value | None, float]], run: Run) -> Mixture:
        mixture: dict[Law | None, float] = {}
        for law, chance in laws:
            parameters = [self._number(formula, run) for formula in law[1:]] if law else []
            for own, share in laws_of(law[0], parameters) if law else [(None, 1)]:
                mixture[own] = mixture.get(own, 0) + chance * share
        return mixture

    def _distribution(
        self, atoms: list[Atom], picks: dict[Atom, list[Instance]], run: Run
    ) -> dict[int, float]:
        model = self._model

        def instances_of(atom: Atom) -> list[Instance]:
            if atom not in self._measures:
                return picks.get(atom) or model.instances_of(atom)
            chance = self._chance(test_of(model, atom), run)
            return [Instance(0, atom, (), chance, None)] if chance else []

        def siblings(atom: Atom) -> list[Atom]:
            return model.atoms_of(model.node_of(atom))

        shape = shape_of(atoms, (), instances_of, cache(lambda a: self.holds(a, run)), siblings)
        (distribution,) = mechanism_of(shape).table()
        return distribution

    def _passes(self, test: Value, run: Run) -> bool:
        """A test without a value fails, since a goal before it must guard it."""
        with suppress(EvaluationError):
            left, right = self._number(test[1], run), self._number(test[2], run)
            is_tie = isclose(left, right, rel_tol=ROUNDING, abs_tol=ROUNDING)
            return bool(ARITHMETIC_COMPARISONS[test[0]](left, left if is_tie else right))
        return False

    def _chance(self, test: Value, run: Run) -> float:
        with suppress(EvaluationError):
            chance = self._number(test[1], run)
            return chance if ROUNDING < chance < 1 - ROUNDING else float(chance > 0.5)
        return 0

    def _number(self, formula: Value, run: Run) -> float:
        if token_parts(formula):
            atom = self.variable_named(formula)
            number = evaluate(self._fixed[atom]) if atom in self._fixed else run.get(atom)
        elif type(formula) is tuple:
            operands = [as_value(self._number(operand, run)) for operand in formula[1:]]
            number = evaluate((formula[0], *operands))
        else:
            number = evaluate(formula)
        if number is None or not abs(number) < _LARGEST:
            raise EvaluationError("a variable has no value")
        return number
