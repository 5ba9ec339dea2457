"""Compiles an ordered join to a Python generator of nested loops.

The generated text holds only numbered names. Constants, indexes and functions are passed in as
arguments, so no user text is ever compiled, and joins of the same shape share their code.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from causelog.grounding.goals import Compute, JoinGoal, Match
from causelog.grounding.planning import known_positions, patterns_of
from causelog.limits import Budget
from causelog.program.patterns import (
    ListPattern,
    Pattern,
    Structure,
    Var,
    is_ground,
    leaves,
    parts,
    variables_in,
)
from causelog.values import Row, cons, uncons

type Join = Callable[[Iterable[Row]], Iterator[Row]]
"""From rows that match the seed to output rows, with repeats."""

_GOALS_PER_FUNCTION = 16  # Python allows 20 nested loops.
_STEPS_BETWEEN_CHECKS = 10_000


def compile_join(
    seed: Sequence[Pattern], goals: Sequence[JoinGoal], output: Sequence[Pattern], budget: Budget
) -> Join:
    stages = []
    while len(goals) > _GOALS_PER_FUNCTION:
        first, goals = goals[:_GOALS_PER_FUNCTION], goals[_GOALS_PER_FUNCTION:]
        carried = tuple(variables_in([*seed, *(p for goal in first for p in patterns_of(goal))]))
        stages.append(_Writer(seed, first, carried).join(budget))
        seed = carried
    last = _Writer(seed, goals, output).join(budget)
    return partial(_pipeline, [*stages, last]) if stages else last


def _pipeline(stages: list[Join], rows: Iterable[Row]) -> Iterator[Row]:
    for stage in stages:
        rows = stage(rows)
    return iter(rows)


@lru_cache(maxsize=4096)
def _function(source: str) -> Callable[..., Iterator[Row]]:
    namespace: dict[str, Any] = {"cons": cons, "uncons": uncons}
    exec(source, namespace)
    function: Callable[..., Iterator[Row]] = namespace["join"]
    return function


def _tuple(items: Iterable[str]) -> str:
    return "(" + "".join(item + ", " for item in items) + ")"


class _Writer:
    def __init__(
        self, seed: Sequence[Pattern], goals: Sequence[JoinGoal], output: Sequence[Pattern]
    ) -> None:
        everything = [*seed, *output, *(p for goal in goals for p in patterns_of(goal))]
        self._uses = Counter(leaf for leaf, _ in leaves(everything) if type(leaf) is Var)
        self._names: dict[Var, str] = {}
        self._passed: list[object] = []
        self._lines: list[str] = []
        self._depth = 1
        self._temporaries = 0
        self._loop("seeds", seed)
        for goal in goals:
            if isinstance(goal, Match):
                self._match(goal)
            else:
                self._compute(goal)
        self._write(f"yield {_tuple(map(self._value, output))}")

    def join(self, budget: Budget) -> Join:
        parameters = "".join(f"p{number}, " for number in range(len(self._passed)))
        header = f"def join({parameters}check, seeds):\n steps = {_STEPS_BETWEEN_CHECKS}\n"
        return partial(_function(header + "\n".join(self._lines)), *self._passed, budget.check)

    def _match(self, goal: Match) -> None:
        relation, arguments, negated = goal
        known = known_positions(arguments, set(self._names))
        if len(known) == len(arguments):
            row = _tuple(map(self._value, arguments))
            self._require(f"{row} in {self._pass(relation.rows)}", negated)
        elif not known:
            self._search(self._pass(relation.rows), arguments)
        else:
            values = [self._value(arguments[position]) for position in known]
            key = values[0] if len(known) == 1 else _tuple(values)
            rows = f"{self._pass(relation.index(known).get)}({key}, ())"
            self._search(rows, [None if i in known else a for i, a in enumerate(arguments)])

    def _compute(self, goal: Compute) -> None:
        call = self._pass(goal.function) + _tuple(map(self._value, goal.inputs))
        if not goal.outputs:
            self._require(call, goal.negated)
        elif goal.negated:
            self._require(f"{_tuple(map(self._value, goal.outputs))} in {call}", negated=True)
        else:
            self._loop(call, goal.outputs)

    def _search(self, rows: str, patterns: Sequence[Pattern | None]) -> None:
        if all(map(self._is_ignored, patterns)):
            self._require(rows)
        else:
            self._loop(rows, patterns)

    def _loop(self, rows: str, patterns: Sequence[Pattern | None]) -> None:
        targets, rest = self._targets(patterns)
        self._write(f"for {_tuple(targets)} in {rows}:")
        self._depth += 1
        self._write("steps -= 1")
        self._write(f"if not steps: check(); steps = {_STEPS_BETWEEN_CHECKS}")
        self._match_rest(rest)

    def _targets(
        self, patterns: Sequence[Pattern | None]
    ) -> tuple[list[str], list[tuple[str, Pattern]]]:
        """Names to unpack into, and the patterns that some of them must then match."""
        targets, rest = [], []
        for pattern in patterns:
            if self._is_ignored(pattern):
                targets.append("_")
            elif type(pattern) is Var and pattern not in self._names:
                self._names[pattern] = f"v{len(self._names)}"
                targets.append(self._names[pattern])
            else:
                self._temporaries += 1
                targets.append(f"t{self._temporaries}")
                rest.append((targets[-1], pattern))
        return targets, rest

    def _match_rest(self, rest: list[tuple[str, Pattern]]) -> None:
        for name, pattern in rest:
            if variables_in([pattern]).keys() <= self._names.keys():
                self._require(f"{name} == {self._value(pattern)}")
            elif type(pattern) is Structure:
                size, functor = len(pattern.arguments) + 1, self._pass(pattern.functor)
                shape = f"len({name}) == {size} and {name}[0] == {functor}"
                self._require(f"type({name}) is tuple and {shape}")
                self._unpack(name, [None, *pattern.arguments])
            else:
                self._require(f"cells := uncons({name}, {len(pattern.items)})")
                self._unpack("cells", parts(pattern))

    def _unpack(self, row: str, patterns: Sequence[Pattern | None]) -> None:
        targets, rest = self._targets(patterns)
        self._write(f"{_tuple(targets)} = {row}")
        self._match_rest(rest)

    def _value(self, pattern: Pattern) -> str:
        if is_ground(pattern):
            return self._pass(pattern)
        if type(pattern) is Structure:
            return _tuple([self._pass(pattern.functor), *map(self._value, pattern.arguments)])
        if type(pattern) is ListPattern:
            return f"cons({_tuple(map(self._value, pattern.items))}, {self._value(pattern.tail)})"
        return self._names[pattern]

    def _is_ignored(self, pattern: Pattern | None) -> bool:
        return pattern is None or (type(pattern) is Var and self._uses[pattern] == 1)

    def _require(self, condition: str, negated: bool = False) -> None:
        self._write(f"if {'' if negated else 'not '}({condition}): continue")

    def _pass(self, value: object) -> str:
        self._passed.append(value)
        return f"p{len(self._passed) - 1}"

    def _write(self, line: str) -> None:
        self._lines.append(" " * self._depth + line)
