"""Whether some run of a ground program makes given literals true together."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from itertools import combinations
from math import inf
from typing import NamedTuple

from causelog.effort import Effort
from causelog.graphs import strongly_connected
from causelog.limits import OverBudget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.program.arithmetic import MIRROR, SIGNS
from causelog.program.continuous.formulas import CHANCE, tokens_in
from causelog.program.continuous.measures import LAW, TEST
from causelog.program.heads import SUM_TOLERANCE
from causelog.values import Value, is_number

_SHALLOW, _DEEP = (1, 4), 24
"""Most contradictions are near, and a deep search would wander before it met them."""
_SHORT_SEARCH = 200
_STEPS_PER_DISJUNCTION = 20_000


class Outcome(Enum):
    NEVER = auto()
    SOMETIMES = auto()
    UNKNOWN = auto()


class _Toss(NamedTuple):
    """That the coin of a disjunction picks this head, or that it does not."""

    coin: int
    head: GroundLiteral
    is_picked: bool


type _Fact = GroundLiteral | _Toss
type _Demand = list[tuple[_Fact, ...]]
"""Ways, of which one must hold."""


class Runs:
    """It explains each literal by its causes. A cycle may explain itself, which is safe."""

    def __init__(self, model: CausalModel) -> None:
        self._model = model
        self.always: set[Atom] = set()
        """Atoms that are known to hold in every run."""
        self._studied: set[Node] = set()
        self._exclusive: set[Node] = set()
        self._exhaustive: set[Node] = set()
        self._demands: dict[GroundLiteral, list[_Demand] | None] = {}

    def outcome(self, literals: Iterable[GroundLiteral], effort: Effort) -> Outcome:
        wanted = tuple(literals)
        if (found := self._nearby(wanted, effort)) is not Outcome.UNKNOWN:
            return found
        self._study(map(atom_of, wanted))
        found = self._nearby(wanted, effort)
        return self._search(wanted, _DEEP, effort) if found is Outcome.UNKNOWN else found

    def exclude(self, first: GroundLiteral, second: GroundLiteral) -> bool:
        """Whether a short search shows that the two never hold together."""
        with suppress(OverBudget):
            return self.outcome((first, second), Effort(_SHORT_SEARCH)) is Outcome.NEVER
        return False

    def test_of(self, atom: Atom) -> Value | None:
        atoms = self._model.atoms
        return atoms.arguments[atom][0] if atoms.predicates[atom].name.startswith(TEST) else None

    def _nearby(self, wanted: tuple[_Fact, ...], effort: Effort) -> Outcome:
        outcomes = (self._search(wanted, depth, effort) for depth in _SHALLOW)
        return next((found for found in outcomes if found is not Outcome.UNKNOWN), Outcome.UNKNOWN)

    def _study(self, atoms: Iterable[Atom]) -> None:
        """Proves, causes first, which disjunctions have at most one true head, and at least one.

        In a Markov chain, each such proof needs only the one before it.
        """
        model, behind = self._model, dict[Node, Collection[Node]]()
        queue = list(map(model.node_of, atoms)) if model.members else []
        for node in queue:
            if node not in self._studied:
                self._studied.add(node)
                behind[node] = model.wiring.get(node, ())
                queue += behind[node]
        for node in (v for part in strongly_connected(behind) for v in part if v in model.members):
            heads, effort = model.members[node], Effort(_STEPS_PER_DISJUNCTION)
            with suppress(OverBudget):
                if all(self._nearby(p, effort) is Outcome.NEVER for p in combinations(heads, 2)):
                    self._exclusive.add(node)
                if self._nearby(tuple(~head for head in heads), effort) is Outcome.NEVER:
                    self._exhaustive.add(node)

    def _search(self, wanted: tuple[_Fact, ...], deepest: int, effort: Effort) -> Outcome:
        stack: list[tuple[frozenset[_Fact], list[tuple[_Demand, int]], bool]]
        stack = [(frozenset(), [([wanted], 0)], True)]
        while stack:
            facts, demands, is_exact = stack.pop()
            effort.spend(1 + len(facts) // 8 + sum(len(ways) for ways, _ in demands))
            unmet = [
                ([way for way in ways if not any(_opposite(f) in facts for f in way)], depth)
                for ways, depth in demands
                if not any(map(facts.issuperset, ways))
            ]
            if not unmet:
                is_sure = is_exact and self._are_independent(facts)
                return Outcome.SOMETIMES if is_sure else Outcome.UNKNOWN
            unmet.sort(key=lambda demand: (len(demand[0]) > 1, demand[1], len(demand[0])))
            (ways, depth), *others = unmet
            for way in reversed(ways):
                new, more = [fact for fact in way if fact not in facts], facts.union(way)
                effort.spend(len(way) + len(facts) // 8)
                if any(self._clashes(fact, more) for fact in new):
                    continue
                asked = [self._demands_of(fact) for fact in new if isinstance(fact, int)]
                further = [(demand, depth + 1) for own in asked for demand in own or ()]
                is_cut = bool(further) and depth == deepest
                still_exact = is_exact and not is_cut and None not in asked
                stack.append((more, others if is_cut else others + further, still_exact))
        return Outcome.NEVER

    def _demands_of(self, literal: GroundLiteral) -> list[_Demand] | None:
        """`None` if they are not worked out."""
        if literal not in self._demands:
            self._demands[literal] = self._worked_out(literal)
        return self._demands[literal]

    def _worked_out(self, literal: GroundLiteral) -> list[_Demand] | None:
        model, atom = self._model, atom_of(literal)
        if model.atoms.predicates[atom].name.startswith(LAW) or atom in self.always:
            return [] if literal >= 0 else [[]]
        if self.test_of(atom):
            return []
        instances = model.instances_of(atom)
        if any(instance.head < 0 for instance in instances):
            return None
        ways: _Demand = [
            causes if coin is None else (*causes, _Toss(coin, head, True))
            for _, head, causes, _, coin in instances
        ]
        if literal >= 0:
            return [] if () in ways else [ways]
        return [
            [(_opposite(fact),) for fact in way]
            for way, instance in zip(ways, instances, strict=True)
            if instance.probability == 1 or instance.coin is not None
        ]

    def _clashes(self, fact: _Fact, facts: frozenset[_Fact]) -> bool:
        if _opposite(fact) in facts:
            return True
        if isinstance(fact, _Toss):
            tosses = [f for f in facts if isinstance(f, _Toss) and f.coin == fact.coin]
            picked = sum(toss.is_picked for toss in tosses)
            return picked > 1 or (not picked and len(tosses) == self._full_coins.get(fact.coin))
        node = self._model.node_of(atom_of(fact))
        if fact >= 0 and node in self._exclusive:
            return len(facts.intersection(self._model.members[node])) > 1
        if fact < 0 and node in self._exhaustive:
            return all(~head in facts for head in self._model.members[node])
        if not self.test_of(atom_of(fact)):
            return False
        return not all(map(_is_satisfiable, self._bounds(facts).values()))

    def _bounds(self, facts: Iterable[_Fact]) -> dict[Value, list[tuple[str, float]]]:
        """For each formula, how it may compare with each number."""
        bounds: dict[Value, list[tuple[str, float]]] = {}
        for (name, left, right), holds in self._tests(facts):
            if name == CHANCE:
                continue
            signs = "".join(sign for sign in "<=>" if (sign in SIGNS[name]) == holds)
            if is_number(left) or (not is_number(right) and repr(left) > repr(right)):
                left, right, signs = right, left, signs.translate(MIRROR)
            subject, bound = (left, right + 0) if is_number(right) else (("-", left, right), 0)
            bounds.setdefault(subject, []).append((signs, bound))
        return bounds

    def _are_independent(self, facts: Iterable[_Fact]) -> bool:
        tokens = [token for subject in self._bounds(facts) for token in set(tokens_in(subject))]
        return len(set(tokens)) == len(tokens)

    def _tests(self, facts: Iterable[_Fact]) -> Iterator[tuple[Value, bool]]:
        for fact in facts:
            if isinstance(fact, int) and (test := self.test_of(atom_of(fact))):
                yield test, fact >= 0

    @cached_property
    def _full_coins(self) -> dict[int, int]:
        """The number of heads of each disjunction that always picks one."""
        weights: dict[int, list[float]] = {}
        instances = self._model.instances
        for probability, coin in zip(instances.probabilities, instances.coins, strict=True):
            if coin is not None:
                weights.setdefault(coin, []).append(probability or 0)
        return {c: len(own) for c, own in weights.items() if sum(own) > 1 - SUM_TOLERANCE**2}


def _opposite(fact: _Fact) -> _Fact:
    return ~fact if isinstance(fact, int) else fact._replace(is_picked=not fact.is_picked)


def _is_satisfiable(bounds: list[tuple[str, float]]) -> bool:
    low = max((bound for signs, bound in bounds if "<" not in signs), default=-inf)
    high = min((bound for signs, bound in bounds if ">" not in signs), default=inf)
    return low < high or (low == high and all("=" in s for s, bound in bounds if bound == low))
