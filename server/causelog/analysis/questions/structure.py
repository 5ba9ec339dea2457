"""Independence and adjustment sets, read from the program's own graph."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import batched, pairwise
from typing import NamedTuple

from causelog.analysis.questions.asking import Groundings
from causelog.causal import separation
from causelog.causal.rival_ranges import count_strata, strata
from causelog.causal.trust import Doubt, Trust
from causelog.graphs import reachable, reverse
from causelog.inference.compiled_model import CompiledModel
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import TYPED, UNANSWERABLE, QueryError, misuse
from causelog.inference.log_probabilities import NEVER
from causelog.inference.scenarios import Goal, alternatives, shown, typed
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atom
from causelog.model.causal_model import CausalModel, Node
from causelog.program.clauses import is_auxiliary
from causelog.prose import code, listed

_MOST_CASES = 4096


class Independence(NamedTuple):
    """Whether the graph separates two variables."""

    independent: bool
    """d-separated. Otherwise they are dependent, unless effects cancel or a rule is certain."""
    path: tuple[str, ...]
    """If they are not: variables with the arrows between them, as in `("a", "<-", "b")`."""


class Adjustment(NamedTuple):
    """The sets of variables that close every back door."""

    sets: tuple[tuple[str, ...], ...]
    """Minimal back-door sets. One may be empty, and there may be none."""
    trust: Trust
    doubts: tuple[Doubt, ...]


def independence(
    groundings: Groundings, first: str, second: str, given: Sequence[str]
) -> Independence:
    view = _Ancestry(groundings, first, second, given)
    start, end = view.ends
    path = separation.connecting_path(view.parents, start, end, view.known, view.partly_known) or []
    words = [view.name(start)] if path else []
    for left, right in pairwise(path):
        words += "->" if left in view.parents[right] else "<-", view.name(right)
    return Independence(not path, tuple(words))


def adjustment(groundings: Groundings, cause: str, effect: str) -> Adjustment:
    view = _Ancestry(groundings, cause, effect, ())
    model, (start, end), parents = view.verification.model, view.ends, view.parents
    unseen = model.noise | model.hidden
    definitions = {v: causes for v, causes in parents.items() if v in model.definitions}
    unseen |= reachable(reverse(definitions), unseen).keys()
    unseen |= model.atoms.of(filter(is_auxiliary, model.program.roles))
    action, outcome = (model.atoms.literal(vertex, TYPED) for vertex in view.ends)
    doubts = list(groundings.doubts(view.verification, [action], ()).about([outcome]))
    sets, rejected = [], []
    for chosen in separation.adjustment_sets(parents, start, end, unseen):
        names = tuple(map(view.name, chosen))
        overlaps = has_overlap(view.compiled, start, chosen, groundings.budget())
        where = f" in some stratum of {listed(map(code, names))}" if names else ""
        if overlaps is False:
            rejected.append(Doubt(f"{code(view.name(start))} never takes some value{where}"))
            continue
        sets.append(names)
        if overlaps is None:
            doubts.append(Doubt(f"{code(view.name(start))} may never take some value{where}"))
    doubts += [] if sets else rejected
    return Adjustment(tuple(sets), Trust.UNVERIFIED if doubts else Trust.VERIFIED, tuple(doubts))


def has_overlap(
    compiled: CompiledModel, cause: Node, adjusted: Sequence[Node], budget: Budget
) -> bool | None:
    """Whether the cause takes each value in each stratum that occurs, if that can be decided."""
    model = compiled.model
    values = strata(model, [cause])
    if cause in model.continuous:
        return None if adjusted else True
    if _is_always_free(model, cause):
        return True
    is_discrete = model.continuous.isdisjoint(adjusted)
    if is_discrete and count_strata(model, [cause, *adjusted]) <= _MOST_CASES:
        with suppress(OverBudget, QueryError):
            events = [z + value for z in strata(model, adjusted) for value in values]
            logs = ConditionedModel(compiled, budget).exact_logs(events)
            if None not in logs:
                rows = batched(logs, len(values), strict=True)
                return all(len({log == NEVER for log in row}) == 1 for row in rows)
    return None


def _is_always_free(model: CausalModel, node: Node) -> bool:
    """Whether its own coins can give it any state, whatever its parents are."""
    if node in model.definitions or any(node in atoms for atoms in model.variables.shared_coins):
        return False
    with suppress(OverBudget):
        supports = model.full_mechanism(node).supports
        return all(len(own) == len(model.states(node)) for own in supports)
    return False


class _Ancestry:
    """Some variables and their ancestors. Raises `QueryError` where d-separation is not sound."""

    def __init__(
        self, groundings: Groundings, first: str, second: str, given: Sequence[str]
    ) -> None:
        scenario = typed([first, second], given)
        self.compiled, verification = groundings.compiled(scenario, judged=True)
        assert verification
        self.verification, self._model = verification, verification.model
        budget = groundings.budget()
        self.ends = [self._one_variable(goal, budget) for goal in scenario.queries]
        atoms = {atom for goal in scenario.given for atom in self._atoms(goal, budget)}
        nodes = set(map(self._model.node_of, atoms))
        self.known = {node for node in nodes if self._tell_all_states(node, atoms)}
        self.partly_known = nodes - self.known
        """One value's truth leaves the variable's other values open, so it blocks no path."""
        for end in self.ends:
            if end in self.known or self.ends.count(end) > 1:
                raise misuse(f"{code(self.name(end))} is named twice")
        self.parents = separation.ancestry(self._model, [*self.ends, *nodes])
        if (node := separation.on_a_cycle(self.parents)) is not None:
            span = self._model.clauses_of(node)[-1].span
            message = f"{code(self.name(node))} is on a cycle, where d-separation does not apply"
            raise QueryError(UNANSWERABLE.at(span, message))

    def name(self, vertex: separation.Vertex) -> str:
        if vertex < 0:
            return "(the choice of a head)"
        is_compound = is_auxiliary(self._model.atoms.predicates[vertex])
        return "(a compound goal)" if is_compound else self._model.show(vertex)

    def _tell_all_states(self, node: Node, atoms: set[Atom]) -> bool:
        mask = sum((atom in atoms) << bit for bit, atom in enumerate(self._model.atoms_of(node)))
        states = self._model.states(node)
        return len({state & mask for state in states}) == len(states)

    def _one_variable(self, goal: Goal, budget: Budget) -> Node:
        """A value stands for its variable."""
        if len(nodes := set(map(self._model.node_of, self._atoms(goal, budget)))) != 1:
            raise _invalid(goal, f"stands for {len(nodes):,} variables, and not for one")
        return nodes.pop()

    def _atoms(self, goal: Goal, budget: Budget) -> list[Atom]:
        """Those that can vary."""
        model, literals = self._model, self.compiled.expand_each([goal], budget)
        if not model.atoms and (block := self.verification.blocks.everything):
            raise QueryError(UNANSWERABLE.at(block.span or TYPED, block.reason))
        found = map(model.atoms.find, alternatives(literals))
        if atoms := [atom for atom in found if atom is not None and atom not in model.constants]:
            return atoms
        raise _invalid(goal, "cannot vary, so it is not in the graph")


def _invalid(goal: Goal, fault: str) -> QueryError:
    return misuse(f"{code(shown(goal.literals))} {fault}")
