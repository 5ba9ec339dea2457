"""Chooses one argument of each predicate, so that linked predicates have matching ones."""

from collections.abc import Iterable, Iterator
from itertools import product

from causelog.graphs import reachable
from causelog.program.unification import Arguments
from causelog.values import Predicate

type ArgumentChoice = dict[Predicate, int]
type Pairs = set[tuple[int, int]]

_TRIES_FOR_EACH_LINK = 200


def equal_positions(first: Arguments, second: Arguments) -> Pairs:
    return {(i, j) for (i, a), (j, b) in product(enumerate(first), enumerate(second)) if a == b}


def columns(links: Iterable[tuple[Predicate, Predicate, Pairs]]) -> Iterator[ArgumentChoice]:
    """Each choice that every link allows, as far as a bounded search finds. Links are connected."""
    allowed: dict[tuple[Predicate, Predicate], Pairs] = {}
    neighbours: dict[Predicate, list[Predicate]] = {}
    for first, second, pairs in links:
        allowed[first, second] = allowed.get((first, second), pairs) & pairs
        if not allowed[first, second]:
            return
    for first, second in allowed:
        neighbours.setdefault(first, []).append(second)
        neighbours.setdefault(second, []).append(first)
    rank = {p: n for n, p in enumerate(reachable(neighbours, list(neighbours)[:1]))}
    order = sorted(allowed, key=lambda link: max(map(rank.__getitem__, link)))
    stack: list[tuple[int, ArgumentChoice]] = [(0, {})]
    for _ in range(_TRIES_FOR_EACH_LINK * len(order)):
        if not stack:
            return
        done, column = stack.pop()
        if done == len(order):
            yield column
            continue
        first, second = order[done]
        for i, j in sorted(allowed[first, second], reverse=True):
            fits = column.get(first, i) == i and column.get(second, j) == j
            if fits and (first != second or i == j):
                stack.append((done + 1, column | {first: i, second: j}))
