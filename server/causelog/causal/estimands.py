"""Formulas over the distribution of the observed variables: how to build, write and compute one."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from causelog.model.causal_model import Node

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

type JointTable = NDArray[float64]


@dataclass(frozen=True)
class Conditional:
    """P(node | given)."""

    node: Node
    given: frozenset[Node] = frozenset()

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.given | {self.node}


@dataclass(frozen=True, eq=False)
class Sum:
    """Its variables hide those of the same name outside it."""

    over: frozenset[Node]
    body: Estimand

    @cached_property
    def free(self) -> frozenset[Node]:
        return self.body.free - self.over


@dataclass(frozen=True, eq=False)
class Product:
    """Factors over divisors."""

    factors: tuple[Estimand, ...]
    divisors: tuple[Estimand, ...] = ()

    @cached_property
    def free(self) -> frozenset[Node]:
        return frozenset().union(*(part.free for part in self.factors + self.divisors))


type Estimand = Conditional | Sum | Product


def product(factors: Iterable[Estimand], divisors: Iterable[Estimand] = ()) -> Estimand:
    """Flat, and with what cancels left out."""
    above: list[Estimand] = []
    below: list[Estimand] = []
    for parts, same, opposite in (factors, above, below), (divisors, below, above):
        for part in parts:
            flat = _as_product(part)
            same += flat.factors
            opposite += flat.divisors
    for divisor in list(below):
        if divisor in above:
            above.remove(divisor)
            below.remove(divisor)
    return above[0] if len(above) == 1 and not below else Product(tuple(above), tuple(below))


def summed(over: Iterable[Node], body: Estimand) -> Estimand:
    """Conditionals that sum to one are left out, and constant factors stand outside the sum."""
    remaining, flat = set(over), _as_product(body)
    factors = list(flat.factors)

    def sums_to_one(factor: Estimand) -> bool:
        if not isinstance(factor, Conditional) or factor.node not in remaining:
            return False
        return sum(factor.node in part.free for part in (*factors, *flat.divisors)) == 1

    while isinstance(last := next(filter(sums_to_one, factors), None), Conditional):
        factors.remove(last)
        remaining.remove(last.node)
    above = [part for part in factors if not remaining.isdisjoint(part.free)]
    below = [part for part in flat.divisors if not remaining.isdisjoint(part.free)]
    inner = [Sum(frozenset(remaining), product(above, below))] if remaining else []
    return product([*factors, *inner, *below], [*flat.divisors, *above])


def joint(nodes: Sequence[Node], given: Collection[Node] = ()) -> Estimand:
    """P(nodes | given), by the chain rule."""
    return product(Conditional(v, frozenset([*given, *nodes[:i]])) for i, v in enumerate(nodes))


def variables_of(estimand: Estimand) -> list[Node]:
    @cache
    def named(part: Estimand) -> frozenset[Node]:
        match part:
            case Conditional():
                return part.free
            case Sum(_, body):
                return named(body)
            case Product(factors, divisors):
                return frozenset().union(*map(named, factors + divisors))

    return sorted(named(estimand))


def evaluate(estimand: Estimand, joints: JointTable, variables: Sequence[Node]) -> JointTable:
    """Its value in each of several distributions, for each value of its free variables.

    The first axis of `joints` counts the distributions, and the others are those of `variables`.
    The result has the same axes, and NaN where it needs a condition that never occurs.
    """
    import numpy as np

    axes = {node: axis for axis, node in enumerate(variables, 1)}

    def total(table: JointTable, over: Iterable[Node]) -> JointTable:
        return table.sum(tuple(map(axes.__getitem__, over)), keepdims=True)

    @cache
    def value(part: Estimand) -> JointTable:
        match part:
            case Conditional(node):
                marginal = total(joints, axes.keys() - part.free)
                return marginal / total(marginal, [node])
            case Sum(over, body):
                return total(value(body), over)
            case Product(factors, divisors):
                result = np.ones((1,) * joints.ndim)
                for factor in map(value, factors):
                    # A stratum that never occurs weighs nothing, even if its rate is undefined.
                    result = np.where((result == 0) | (factor == 0), 0, result * factor)
                for divisor in map(value, divisors):
                    result = np.where(divisor > 0, result / divisor, np.nan)
                return result

    with np.errstate(divide="ignore", invalid="ignore"):
        return value(estimand)


def show_estimand(estimand: Estimand, name: Callable[[Node], str], fixed: Iterable[Node]) -> str:
    """A variable that is summed over gets a prime if its name is taken, as those in `fixed` are."""

    def show(part: Estimand, names: dict[Node, str]) -> str:
        match part:
            case Conditional(node, given):
                condition = ", ".join(names[other] for other in sorted(given))
                return f"P({names[node]} | {condition})" if given else f"P({names[node]})"
            case Sum(over, body):
                bound = {v: names[v] + "'" if v in names else name(v) for v in sorted(over)}
                return f"Σ[{', '.join(bound.values())}] {show(body, names | bound)}"
            case Product(factors, ()):
                *others, last = sorted(factors, key=lambda factor: isinstance(factor, Sum))
                return " ".join([*(closed(factor, names) for factor in others), show(last, names)])
            case Product(factors, divisors):
                above, below = (closed(product(side), names) for side in (factors, divisors))
                return f"{above} / {below}"

    def closed(part: Estimand, names: dict[Node, str]) -> str:
        return show(part, names) if isinstance(part, Conditional) else f"({show(part, names)})"

    return show(estimand, {node: name(node) for node in (*fixed, *estimand.free)})


def _as_product(estimand: Estimand) -> Product:
    return estimand if isinstance(estimand, Product) else Product((estimand,))
