"""Which combinations of states can occur at all, whatever their probability."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, compress, filterfalse, repeat
from operator import eq, not_

from causelog.causal.assumptions.mechanisms import Mechanism, Mechanisms
from causelog.causal.assumptions.probes import Probes
from causelog.causal.assumptions.shapes import State
from causelog.effort import Effort
from causelog.graphs import strongly_connected
from causelog.model.atoms import atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.instances import Instances

type Combination = dict[Node, State]

_ANCESTORS_PER_PARENT = 30
_SEARCH_STEPS = 8


class Support:
    """An answer about some nodes is right once their ancestors have passed the local checks."""

    def __init__(self, model: CausalModel) -> None:
        self.model, self.mechanisms = model, Mechanisms(model)
        instances = model.instances
        self.firm = model.effects(_are_firm(instances)) - model.definitions
        """Those with a certain, shared or inhibiting coin. Any other node can always be false."""
        leaky = compress(instances.heads, map(not_, instances.causes))
        self.bound = set(model.parents)
        self.bound.difference_update(filterfalse(self.firm.__contains__, leaky))
        """Those whose parents may rule a state out. Any other node is as free as a root."""
        odd = model.definitions | model.noise | model.members.keys()
        odd |= set(filterfalse(model.parents.__contains__, chain(self.firm, model.wiring)))
        readers = model.wiring.items() if odd else ()
        self.indirect = self.firm.union(n for n, causes in readers if not odd.isdisjoint(causes))
        """All but the noisy-ors of Boolean nodes."""
        self._probes: dict[Mechanism, Probes] = {}

    @cached_property
    def ranks(self) -> dict[Node, int]:
        """The longest path into each node with parents, causes first."""
        parents = self.model.parents
        ranks: dict[Node, int] = {}
        for node in chain.from_iterable(strongly_connected(parents)):
            ranks[node] = 1 + max(map(ranks.get, parents[node], repeat(0)))
        return ranks

    @cached_property
    def crowded(self) -> list[Node]:
        """The nodes that may have tied parents."""
        bound = self.bound
        return [
            node
            for node, causes in self.model.parents.items()
            if len(causes) > 1
            and not bound.isdisjoint(causes)
            and len(self._below_forks.intersection(causes)) > 1
        ]

    def probes(self, mechanism: Mechanism) -> Probes:
        return self._probes.get(mechanism) or self._probes.setdefault(mechanism, Probes(mechanism))

    def tied_parents(self, node: Node) -> list[Node]:
        """Those that may restrict each other. The rest can take any state, whatever the others."""
        parents, bound = self.model.parents, self.bound
        if len(parents[node]) < 2 or bound.isdisjoint(parents[node]):
            return []
        suspects = [cause for cause in parents[node] if cause in self._below_forks]
        if len(suspects) < 2 or self._are_peers(suspects):
            return []
        owners = {cause: cause for cause in suspects}
        queue, tied = list(suspects), set()
        for ancestor in queue:
            owner = owners[ancestor]
            for cause in parents[ancestor] if ancestor in bound else ():
                if cause not in owners:
                    owners[cause] = owner
                    queue.append(cause)
                elif owners[cause] != owner:
                    tied |= {owner, owners[cause]}
            if len(tied) == len(suspects) or len(queue) > _ANCESTORS_PER_PARENT * len(suspects):
                return suspects
        return [cause for cause in suspects if cause in tied]

    def allows(self, combination: Combination, effort: Effort) -> bool:
        """Explains the latest node by states of its parents, until nothing is left in doubt."""
        ranks, bound = self.ranks, self.bound
        stack, seen = [iter([combination])], set()
        while stack:
            if (wanted := next(stack[-1], None)) is None:
                stack.pop()
                continue
            effort.spend(_SEARCH_STEPS + len(wanted))
            demanding = [n for n, s in wanted.items() if n in bound and (s or n in self.firm)]
            if not demanding:
                return True
            latest = max(demanding, key=ranks.__getitem__)
            rest = {n: s for n, s in wanted.items() if ranks.get(n, 0) <= ranks[latest]}
            del rest[latest]
            if not rest or (all(wanted.values()) and self._true_together.issuperset(wanted)):
                return True
            if (key := frozenset(wanted.items())) not in seen:
                seen.add(key)
                stack.append(self._explanations(latest, wanted[latest], rest, effort))
        return False

    def _are_peers(self, nodes: list[Node]) -> bool:
        """They can all hold and none causes another, so any of them can fail to."""
        is_level = len(set(map(self.ranks.get, nodes))) == 1
        return is_level and self._true_together.issuperset(nodes)

    def _explanations(
        self, node: Node, state: State, rest: Combination, effort: Effort
    ) -> Iterator[Combination]:
        for way in self._ways(node, state, effort):
            effort.spend(len(way))
            if all(rest.get(cause, own) == own for cause, own in way.items()):
                yield rest | way

    def _ways(self, node: Node, state: State, effort: Effort) -> Iterator[Combination]:
        if node not in self.indirect:
            for instance in self.model.instances_of(node):
                yield {atom_of(cause): int(cause >= 0) for cause in instance.causes}
            return
        mechanism = self.mechanisms.of(node)
        for setting in self.probes(mechanism).settings():
            if state in mechanism.distribution(setting, effort):
                yield dict(zip(self.model.parents[node], setting, strict=True))

    @cached_property
    def _true_together(self) -> set[Node]:
        """The noisy-ors that hold in one possible world, which spares walking up long chains."""
        true: set[Node] = set()
        roots = filterfalse(self.model.parents.__contains__, self.model.children)
        for node in chain(roots, self.ranks):
            bodies = (instance.causes for instance in self.model.instances_of(node))
            if node not in self.indirect and any(map(true.issuperset, bodies)):
                true.add(node)
        return true

    @cached_property
    def _below_forks(self) -> set[Node]:
        """Two parents can only share an ancestor that has several children."""
        children = self.model.children
        queue = [node for node, size in enumerate(children.sizes) if size > 1]
        found = set(queue)
        for node in queue:
            new = self.bound.intersection(children.get(node, ())) - found
            found |= new
            queue += new
        return found


def _are_firm(instances: Instances) -> Iterator[bool]:
    if not (instances.has_inhibitors or instances.has_shared_coins):
        return map(eq, instances.probabilities, repeat(1))
    fields = zip(instances.heads, instances.probabilities, instances.coins, strict=True)
    return (chance == 1 or head < 0 or coin is not None for head, chance, coin in fields)
