"""A causal model as questions see it: which atoms a goal means, and which are out of reach."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from causelog.grounding.conditions import Conditions
from causelog.grounding.failures import FAILURES, Failures
from causelog.grounding.ground_program import GroundProgram
from causelog.grounding.solutions import solutions
from causelog.inference.circuit_building import Coins, World
from causelog.inference.circuits import FALSE, TRUE, Wire
from causelog.inference.errors import UNANSWERABLE, QueryError, misuse
from causelog.inference.scenarios import ANY_OF, Goal, alternatives, shown
from causelog.inference.spelling import Vocabulary
from causelog.inference.variables import (
    as_variable,
    fixed_step,
    not_boolean,
    require_discrete,
    with_steps,
)
from causelog.limits import Budget
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.interventions import whole_settings
from causelog.program.clauses import Clause, Literal, is_auxiliary
from causelog.program.continuous.formulas import Quantity
from causelog.program.patterns import Var, are_ground, substitute
from causelog.program.program import Gap
from causelog.prose import code
from causelog.values import Predicate, Value

if TYPE_CHECKING:
    from causelog.inference.network import Event, Network

_NETWORKS_KEPT = 8
_MANY = 3
"""Of values, or of causes that several rows read."""
_MOST_INSTANCES_OF_A_SMALL_CASE = 30
"""So few are answered before NumPy could be imported."""

type Conjunction = tuple[Literal, ...]
"""Of ground literals."""


def compile_program(
    conditions: Conditions, vocabulary: Vocabulary, imposed: Iterable[Literal] = ()
) -> CompiledModel:
    """Grounds the random clauses. `imposed` are atoms that an intervention makes true."""
    ground = GroundProgram(conditions, imposed)
    model = CausalModel(conditions.program, ground.atoms, ground.instances, conditions.budget)
    return CompiledModel(conditions, model, vocabulary)


class CompiledModel:
    """A causal model compiled for queries. Its gates, tables and plans are shared between them."""

    def __init__(self, conditions: Conditions, model: CausalModel, vocabulary: Vocabulary) -> None:
        self.conditions, self.model, self.program = conditions, model, conditions.program
        self.vocabulary = vocabulary
        self._networks: dict[frozenset[tuple[Atom, bool]], Network] = {}

    def atom(self, literal: Literal) -> Atom | None:
        return self.model.atoms.find(self.program.without_value(literal))

    def variable_named(self, literal: Literal) -> Node | None:
        """The many-valued variable that a literal such as `sky` stands for."""
        predicate = literal.predicate
        longer = Predicate(predicate.name, predicate.arity + 1)
        if self.vocabulary.is_defined(predicate) or longer not in self.model.atoms.ranges:
            return None
        return self._variables_by_name.get(shown([literal]))

    @cached_property
    def state_names(self) -> dict[Node, tuple[str, list[str]]]:
        """For each discrete variable, its name and those of its states."""
        model = self.model
        return {
            node: (
                model.show(node),
                [model.show_state(node, state) for state in model.states(node)],
            )
            for node in model.nodes
            if node not in model.continuous and not is_auxiliary(model.atoms.predicates[node])
        }

    def require_whole(self) -> None:
        """For a question about all variables, which any gap could change."""
        for gap in self._gaps.values():
            message = f"something was not read or computed: {gap.reason}"
            raise QueryError(UNANSWERABLE.at(gap.span, message))

    @cached_property
    def _variables_by_name(self) -> dict[str, Node]:
        return {self.model.show(node): node for node in self.model.members}

    @cached_property
    def _coins(self) -> Coins:
        return Coins(*with_steps(self.program, self.model.atoms, self.model.unpruned))

    @cached_property
    def _untouched(self) -> World:
        return World(self._coins, {})

    def expand(self, goal: Goal, budget: Budget, takes_values: bool = False) -> list[Conjunction]:
        """A variable takes the values for which the goal may hold.

        With `takes_values`, those may be formulas over continuous variables.
        """
        first, *others = goal.literals
        if any(literal.predicate == ANY_OF for literal in goal.literals):
            for literal in alternatives(goal.literals):
                if self.expand(goal._replace(literals=(literal,)), budget) != [(literal,)]:
                    raise misuse(f"beside a disjunction, {code(shown([literal]))} must be one atom")
            return [goal.literals]
        if not (others or goal.body) and (node := self.variable_named(first)) is not None:
            values = self.model.atoms_of(node)
            return [(self.model.atoms.literal(atom, first.span),) for atom in values]
        goal = goal._replace(literals=tuple(as_variable(self.program, g) for g in goal.literals))
        for literal in goal.literals:
            if not takes_values:
                require_discrete(self.program, literal)
            self._require_known(literal)
        found = self.bound_by_body(goal, budget)
        if not all(_is_ground(literal) for literals in found for literal in literals):
            return self._instantiate(goal, budget)
        for literal in () if goal.body else goal.literals:
            if self.atom(literal) is None and not self._holds(literal, budget):
                self.vocabulary.require_constants(literal)
        return list(dict.fromkeys(found))

    def bound_by_body(self, goal: Goal, budget: Budget) -> list[Conjunction]:
        """The goal's literals, for each solution of its body."""
        if not goal.body:
            return [goal.literals]
        for literal in goal.body:
            require_discrete(self.program, literal)
            self._require_known(literal)
        solved = self._solve(Clause((), goal.body, goal.span), budget)
        return [_bound(goal.literals, bindings) for bindings in solved]

    def expand_each(self, goals: Iterable[Goal], budget: Budget) -> list[Literal]:
        return [lit for goal in goals for found in self.expand(goal, budget) for lit in found]

    def settings(self, interventions: Sequence[Literal]) -> dict[Atom, bool]:
        """The atoms that the interventions set, with the other values of their variables."""
        named = {a: not lit.negated for lit in interventions if (a := self.atom(lit)) is not None}
        return whole_settings(self.model, named) if named else {}

    def network(self, interventions: Sequence[Literal]) -> Network:
        """That of the intervened model."""
        from causelog.inference.network import Network

        settings = self.settings(interventions)
        if (key := frozenset(settings.items())) not in self._networks:
            if len(self._networks) == _NETWORKS_KEPT:
                del self._networks[next(filter(None, self._networks))]
            self._networks[key] = Network(self.model.intervene(settings) if key else self.model)
        return self._networks[key]

    def is_tabular(self, literals: Iterable[Literal]) -> bool:
        """Whether some ancestor has many values or rows. Anything else does better as gates."""
        if not self._has_rows:
            return False
        coins, instances = self._coins, self._coins.instances
        queue = list({atom for atom in map(self.atom, literals) if atom is not None})
        seen, size, has_table = set(queue), 0, False
        for atom in queue:
            own = coins.by_head.get(atom, ())
            reads = [atom_of(cause) for number in own for cause in instances.causes[number]]
            causes, size = set(reads), size + len(own)
            has_table = (
                has_table
                or 2 * _MANY <= 2 * len(causes) <= len(reads)
                or any(coins.count_heads(number) >= _MANY for number in own)
            )
            if has_table and size > _MOST_INSTANCES_OF_A_SMALL_CASE:
                return True
            queue += causes - seen
            seen |= causes
        return False

    @cached_property
    def _has_rows(self) -> bool:
        instances = self.model.unpruned
        widest = max(map(len, instances.causes), default=0)
        return widest >= _MANY or instances.has_shared_coins

    def event(self, literals: Iterable[Literal], budget: Budget) -> Event:
        event = []
        for literal in literals:
            if (atom := self.atom(literal)) is not None:
                event.append(~atom if literal.negated else atom)
            elif self._holds(literal, budget) == literal.negated:
                return None
        return event

    def worlds(self, interventions: Sequence[Literal]) -> tuple[World, World]:
        """Before and after the interventions."""
        atoms, program = self.model.atoms, self.program
        if not (settings := self.settings(interventions)):
            return self._untouched, self._untouched
        after = World(self._coins, settings)
        for literal in interventions:
            position, atom = program.value_positions.get(literal.predicate), self.atom(literal)
            if position is not None and atom is not None:
                value = literal.arguments[position]
                after.impose(atom, fixed_step(atoms, value, atoms.show(atom), literal.span))
        return self._untouched, after

    def wires(self, literals: Sequence[Literal], world: World, budget: Budget) -> list[Wire]:
        self.require_boolean(literals)
        atoms = list(map(self.atom, literals))
        random = iter(world.wires((atom for atom in atoms if atom is not None), budget))
        wires = []
        for literal, atom in zip(literals, atoms, strict=True):
            if atom is not None:
                wire = next(random)
            elif literal.predicate == ANY_OF:
                wire = world.circuit.any_of(self.wires(literal.arguments, world, budget))
            else:
                wire = TRUE if self._holds(literal, budget) else FALSE
            wires.append(~wire if literal.negated else wire)
        return wires

    def coin_name(self, number: int) -> str:
        """That of an instance. Unlike its number, it stays the same if more atoms are grounded."""
        clause, head, causes, *_ = self._coins.instances[number]
        return " ".join([str(clause), *map(self.model.atoms.show, (head, *causes))])

    def require_boolean(self, literals: Iterable[Literal]) -> None:
        for literal in literals if self.program.valued else ():
            require_discrete(self.program, literal)
            if type(literal.predicate) is Quantity:
                raise not_boolean(literal)

    def undefined_behind(self, predicate: Predicate) -> Predicate | None:
        """A predicate without clauses or facts that this one calls, or is."""
        return self._undefined.get(predicate)

    def _instantiate(self, goal: Goal, budget: Budget) -> list[Conjunction]:
        # As for grounding, a lone negation asks about the atoms that could be true.
        goals = goal.literals if goal.literals[1:] else (goal.literals[0]._replace(negated=False),)
        found = self._solve(Clause((), goal.body + goals, goal.span), budget)
        for literal in () if found or goal.body else goal.literals:
            self.vocabulary.require_constants(literal)
        return list(dict.fromkeys(_bound(goal.literals, bindings) for bindings in found))

    def _holds(self, literal: Literal, budget: Budget) -> bool:
        """For an atom without a number."""
        if self.program.can_vary(literal.predicate):
            return False
        return bool(
            self._solve(Clause((), (literal._replace(negated=False),), literal.span), budget)
        )

    def _solve(self, call: Clause, budget: Budget) -> list[dict[Var, Value]]:
        try:
            return solutions(call, self.conditions, self.model.atoms, budget)
        except FAILURES as error:
            failures = Failures()
            failures.record(error, call, None)
            raise _unanswerable(call.body[-1], failures.gaps[0]) from None

    def _require_known(self, literal: Literal) -> None:
        if gap := self._gaps.get(literal.predicate):
            raise _unanswerable(literal, gap)
        self.vocabulary.require_predicate(literal)

    @cached_property
    def _gaps(self) -> dict[Predicate, Gap]:
        """For each predicate, a gap that could change it."""
        program = self.program
        gaps = [*program.gaps, *self.conditions.failures.gaps]
        for gap in (gap for gap in gaps if gap.predicates is None):
            return dict.fromkeys(program.roles, gap)
        return program.reach_of(gaps)

    @cached_property
    def _undefined(self) -> dict[Predicate, Predicate]:
        is_defined = self.vocabulary.is_defined
        return self.program.dependants(p for p in self.program.roles if not is_defined(p))


def _unanswerable(literal: Literal, gap: Gap) -> QueryError:
    subject = "this" if is_auxiliary(literal.predicate) else code(shown([literal]))
    message = f"{subject} depends on something that was not read or computed: {gap.reason}"
    return QueryError(UNANSWERABLE.at(gap.span, message))


def _is_ground(literal: Literal) -> bool:
    return are_ground(literal.arguments)


def _bound(literals: Conjunction, bindings: dict[Var, Value]) -> Conjunction:
    return tuple(
        literal._replace(arguments=tuple([substitute(a, bindings) for a in literal.arguments]))
        for literal in literals
    )
