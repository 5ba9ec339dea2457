"""The graphs that count as rivals: those that knowledge allows and that keep the symmetries."""

from dataclasses import dataclass
from functools import cached_property

from causelog.fitting.structure.masks import Dag, Mask, mask_of, members, union
from causelog.graphs import Partition


@dataclass(frozen=True)
class GraphSpace:
    """The graphs that a search may consider."""

    forbidden: tuple[Mask, ...]
    """For each variable, those that cannot be its parents."""
    earlier: tuple[Mask, ...]
    """For each variable, those that come before it in some causal order."""
    symmetries: tuple[tuple[int, ...], ...] = ()
    """Permutations of the variables that map each rival onto itself."""

    @staticmethod
    def unrestricted(size: int) -> GraphSpace:
        return GraphSpace((0,) * size, (0,) * size)

    def __len__(self) -> int:
        return len(self.forbidden)

    @cached_property
    def orbits(self) -> list[list[int]]:
        """Symmetric variables. They choose their parents together, so the first stands for all."""
        partition: Partition[int] = Partition()
        for permutation in self.symmetries:
            for variable, image in enumerate(permutation):
                partition.join(variable, image)
        orbits: dict[int, list[int]] = {}
        for variable in range(len(self)):
            orbits.setdefault(partition.find(variable), []).append(variable)
        return list(orbits.values())

    @cached_property
    def orbit_of(self) -> list[int]:
        numbers = {v: number for number, orbit in enumerate(self.orbits) for v in orbit}
        return [numbers[variable] for variable in range(len(self))]

    def allowed(self, child: int) -> Mask:
        """An edge inside an orbit would be part of a cycle."""
        own = mask_of(self.orbits[self.orbit_of[child]])
        return (1 << len(self)) - 1 & ~own & ~self.forbidden[child]

    def carried(self, parents: Mask, child: int, twin: int) -> Mask:
        """The parents that `twin` must have, if `child` in the same orbit has these."""
        if not self.symmetries:
            return parents
        images = self._images
        return union(images[parent, child].get(twin, 0) for parent in members(parents))

    def expanded(self, families: tuple[Mask, ...]) -> Dag:
        """The graph in which the first variable of each orbit has these parents."""
        if not self.symmetries:
            return families
        return tuple(
            self.carried(families[orbit], self.orbits[orbit][0], variable)
            for variable, orbit in enumerate(self.orbit_of)
        )

    def is_one_way(self, cause: int, effect: int) -> bool:
        """Whether no graph with the same independences can reverse this edge."""
        if self.forbidden[cause] >> effect & 1:
            return True
        return self.carried(1 << effect, cause, cause).bit_count() > 1

    @cached_property
    def _images(self) -> dict[tuple[int, int], dict[int, Mask]]:
        """For each edge, all the edges that symmetries map it to, as the parents of each child."""
        images: dict[tuple[int, int], dict[int, Mask]] = {}
        moving = [
            [p for p in self.symmetries if p[variable] != variable] for variable in range(len(self))
        ]
        for start in ((u, v) for u in range(len(self)) for v in range(len(self))):
            if start not in images:
                parents = images[start] = {}
                queue = [start]
                for cause, effect in queue:
                    parents[effect] = parents.get(effect, 0) | 1 << cause
                    for permutation in moving[cause] + moving[effect]:
                        if (image := (permutation[cause], permutation[effect])) not in images:
                            images[image] = parents
                            queue.append(image)
        return images
