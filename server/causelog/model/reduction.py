"""Reduces the graph to the edges that make a difference."""

from collections.abc import Iterable
from itertools import compress, repeat
from operator import eq
from typing import TYPE_CHECKING, NamedTuple

from causelog.limits import Budget, OverBudget
from causelog.model.atoms import atom_of
from causelog.model.mechanisms import Mechanism
from causelog.model.wiring import NO_PARENTS, Incoming, Node, bypass, effects_of, without_causes
from causelog.prose import Prose

if TYPE_CHECKING:
    from causelog.model.causal_model import CausalModel


class Reduction(NamedTuple):
    """The graph between variables, hidden ones included, and what was taken out of it."""

    parents: Incoming
    written_parents: Incoming
    """Before idle causes are dropped and certain mechanisms are passed through."""
    fed_by_noise: dict[Node, list[Node]]
    idle: Incoming
    certain: set[Node]
    """The variables that are functions of their parents."""
    passed_through: set[Node]
    """Those of them that had a child. They are leaves now."""
    intricate: set[Node]
    """All but the noisy-ors of Boolean variables that read each with one sign."""
    firm: set[Node]
    """Those with a certain, shared or inhibiting coin. Any other variable can always be false."""
    cycles: list[list[Node]]
    undecided: dict[Node, Prose]
    """Why it is unknown whether some cause of a variable is idle."""


def reduce(model: CausalModel, budget: Budget) -> Reduction:
    written = bypass(model.wiring, model.definitions, budget)
    fed_by_noise = effects_of(written, model.noise)
    private = {coin for coin, effects in fed_by_noise.items() if len(effects) == 1}
    written = without_causes(written, private) if private else written
    parts = ([v for v in part if v not in model.definitions] for part in model.wiring_cycles)
    cycles = list(filter(None, parts))
    simple_noise = _read_once(model, private)
    firm = _firm(model, simple_noise)
    odd = (model.definitions | model.noise | model.members.keys()) - simple_noise
    readers = (n for n, causes in model.wiring.items() if not odd.isdisjoint(causes)) if odd else ()
    intricate = firm.union(readers, _read_both_ways(model)) - model.definitions - model.noise
    found = Reduction(written, written, fed_by_noise, {}, set(), set(), intricate, firm, cycles, {})
    return _Reducer(model, found, model.definitions | private, budget).run() if intricate else found


class _Reducer:
    """Fills in a reduction. Cycles and continuous values have no table, and stay as they are."""

    def __init__(self, model: CausalModel, found: Reduction, inner: set[Node], budget: Budget):
        self._model, self._found, self._inner, self._budget = model, found, inner, budget
        self._parents = dict(found.parents)
        continuous = model.continuous
        self._skipped = continuous.union(
            *found.cycles, *effects_of(found.parents, continuous).values()
        )

    def run(self) -> Reduction:
        found = self._found
        suspects = sorted(found.intricate - self._skipped)
        for node in suspects:
            if idle := self._drop_idle_causes(node):
                found.idle[node] = idle
        while certain := set(filter(self._is_certain, suspects)) - found.certain:
            suspects = self._pass_through(certain)
        return found._replace(parents=self._parents)

    def _pass_through(self, certain: set[Node]) -> list[Node]:
        """Return their children, which may have become certain in turn."""
        found, read_by = self._found, effects_of(self._parents, certain)
        found.certain.update(certain)
        found.passed_through.update(read_by)
        self._inner |= read_by.keys()
        self._parents = bypass(self._parents, set(read_by), self._budget, keep=True)
        children = set[Node]().union(*read_by.values())
        found.intricate.update(children)
        changed = sorted(children - self._skipped)
        for node in changed:
            self._drop_idle_causes(node)
        return changed

    def _drop_idle_causes(self, node: Node) -> dict[Node, tuple[int, ...]]:
        self._budget.check()
        if not (causes := self._parents.get(node)):
            return NO_PARENTS
        try:
            idle = set(map(list(causes).__getitem__, self._mechanism(node).idle_parents))
        except OverBudget as error:
            self._found.undecided[node] = error.reason
            return NO_PARENTS
        if len(idle) == len(causes):
            del self._parents[node]
        elif idle:
            self._parents[node] = {c: clauses for c, clauses in causes.items() if c not in idle}
        return {cause: clauses for cause, clauses in causes.items() if cause in idle}

    def _is_certain(self, node: Node) -> bool:
        """One that can always be false is certain only if it always is, and then has no parent."""
        self._budget.check()
        try:
            is_candidate = node in self._found.firm or node not in self._parents
            return is_candidate and self._mechanism(node).is_certain
        except OverBudget as error:
            self._found.undecided[node] = error.reason
            return False

    def _mechanism(self, node: Node) -> Mechanism:
        variables, parents = self._model.variables, self._parents.get(node, ())
        return variables.mechanism(variables.atoms_of(node), parents, self._inner.__contains__)


def _read_once(model: CausalModel, noise: set[Node]) -> set[Node]:
    """The Boolean noise that is just the weight of one instance of one variable."""
    simple = noise - model.members.keys()
    seen: set[Node] = set()
    for head, causes in (
        zip(model.instances.heads, model.instances.causes, strict=True) if simple else ()
    ):
        for atom in map(atom_of, causes):
            if atom in simple and (atom in seen or head in model.definitions):
                simple.remove(atom)
            elif atom in simple:
                seen.add(atom)
    return simple


def _firm(model: CausalModel, simple_noise: set[Node]) -> set[Node]:
    instances = model.instances
    choices: Iterable[bool] = map(eq, instances.probabilities, repeat(1), strict=False)
    if instances.has_inhibitors or instances.has_shared_coins or simple_noise:
        choices = (
            head < 0
            or coin is not None
            or (chance == 1 and simple_noise.isdisjoint(map(atom_of, causes)))
            for _, head, causes, chance, coin, _ in instances
        )
    heads = set(compress(instances.heads, choices))
    return {model.node_of(atom_of(head)) for head in heads}.union(model.members) - model.definitions


def _read_both_ways(model: CausalModel) -> Iterable[Node]:
    """The variables of predicates whose clauses use one random predicate with both signs."""
    program = model.program

    def is_mixed(indexes: list[int]) -> bool:
        body = [literal for index in indexes for literal in program.clauses[index].body]
        denied = {lit.predicate for lit in body if lit.negated}
        shared = (lit.predicate for lit in body if not lit.negated and lit.predicate in denied)
        return bool(denied) and any(map(program.can_vary, shared))

    atoms = model.atoms.of(p for p, own in program.clauses_of.items() if is_mixed(own))
    return filter(model.wiring.__contains__, map(model.node_of, atoms))
