"""Tabled resolution, for what joins cannot do: cuts, partly known terms, and ground negation.

Calls are coroutines on a stack of their own, so deep recursion needs no deep Python stack.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import count
from typing import NamedTuple, Protocol

from causelog.diagnostics import UNSUPPORTED
from causelog.facts.relations import Positions, Relation
from causelog.grounding.bindings import Bindings
from causelog.grounding.failures import UNSTRATIFIED, GoalFailed, OpenTerm
from causelog.grounding.fixpoint import measure
from causelog.grounding.open_builtins import Evaluator, solve_builtin
from causelog.grounding.planning import known_positions
from causelog.limits import Budget, OverBudget
from causelog.program.builtins import CUT
from causelog.program.clauses import CUTTING, FIRST_PROOF, GROUPS, Clause, Literal
from causelog.program.patterns import are_ground, is_ground, list_pattern
from causelog.program.unification import (
    Arguments,
    Substitution,
    applied,
    composed,
    fresh_variable,
    numbering,
    renaming,
    unify,
)
from causelog.values import EMPTY_LIST, Predicate, Row, standard_order


class Logic(Evaluator, Protocol):
    """What resolution needs from `Conditions`, which in turn needs it."""

    bindings: Bindings

    def is_stored(self, predicate: Predicate) -> bool: ...

    def relation(self, predicate: Predicate) -> Relation: ...

    def in_order(self, predicate: Predicate, known: Positions, values: Row) -> list[Row]: ...


class _Call(NamedTuple):
    predicate: Predicate
    arguments: Arguments
    """With numbered variables, so that calls of one shape are equal."""
    is_ordered: bool
    """Its answers come in Prolog's order, one for each proof."""


class _Table:
    def __init__(self) -> None:
        self.answers: list[Arguments] = []
        self.was_cut = self.is_complete = False
        self.depth: int | None = None
        """Its place on the stack, while it is there."""
        self.waits_for: _Table | None = None
        """The earliest call that it needs and that is still being answered."""
        self.round = -1


type _Work[T] = Generator[_Call, _Table, T]


class Resolver:
    """A top-down solver that remembers the answers to each call."""

    def __init__(
        self, logic: Logic, budget: Budget, possible: Mapping[Predicate, Relation]
    ) -> None:
        """A random goal counts as solved if it may hold. `possible` lists those already known."""
        self._logic, self._program, self._budget = logic, logic.program, budget
        self._possible = possible
        self._tables: dict[_Call, _Table] = {}
        self._indexes: dict[tuple[Predicate, int], tuple[dict[object, list[int]], list[int]]] = {}
        self._unfinished: list[_Table] = []
        self._round = self._answer_count = 0

    def answers(
        self, predicate: Predicate, arguments: Arguments, in_order: bool
    ) -> list[Arguments]:
        """Raises one of `FAILURES`, as all public methods do."""
        return self._run(self._ask(predicate, arguments, in_order)).answers

    def proofs(self, clause: Clause, start: Substitution) -> list[Substitution]:
        """The solutions of a clause's body."""
        return self._run(self._body(clause, start, is_ordered=False))[0]

    def fitting(
        self, predicate: Predicate, arguments: Arguments
    ) -> Iterator[tuple[int, Literal, Substitution]]:
        """Each clause with a head that unifies with the call, in order."""
        for index in self._candidates(predicate, arguments):
            clause = self._program.clauses[index]
            for head in clause.heads if clause.is_understood else ():
                fit = unify(head.arguments, arguments) if head.predicate == predicate else None
                if fit is not None:
                    yield index, head, fit

    def _candidates(self, predicate: Predicate, arguments: Arguments) -> Iterable[int]:
        own = self._program.clauses_of.get(predicate, ())
        position = next((i for i, argument in enumerate(arguments) if is_ground(argument)), None)
        if position is None or len(own) < 8:
            return own
        if (predicate, position) not in self._indexes:
            by_value, general = self._indexes[predicate, position] = {}, []
            for index in own:
                head, *others = self._program.clauses[index].heads
                is_plain = not others and is_ground(value := head.arguments[position])
                (by_value.setdefault(value, []) if is_plain else general).append(index)
        by_value, general = self._indexes[predicate, position]
        return merge(by_value.get(arguments[position], ()), general)

    def _run[T](self, work: _Work[T]) -> T:
        stack: list[tuple[_Work[object], _Table]] = [(work, _Table())]
        reply: _Table | None = None
        try:
            for step in count():
                if not step % 256:
                    self._budget.check()
                running, asker = stack[-1]
                try:
                    call = running.send(reply) if reply else next(running)
                except StopIteration as end:
                    reply = stack.pop()[1]
                    reply.depth = None
                    if not stack:
                        result: T = end.value
                        return result
                    _note_wait(stack[-1][1], reply)
                    continue
                table = self._tables.get(call) or self._tables.setdefault(call, _Table())
                if table.is_complete or table.depth is not None or table.round == self._round:
                    _note_wait(asker, reply := table)
                    continue
                if len(stack) > (limit := self._budget.limits.rounds):
                    raise OverBudget(
                        f"its recursion goes on for more than {limit:,} steps", "rounds"
                    )
                self._budget.grow(1 + measure(call.arguments))
                table.depth, reply = len(stack), None
                stack.append((self._complete(call, table), table))
        except BaseException:
            self._tables = {call: own for call, own in self._tables.items() if own.is_complete}
            self._unfinished.clear()
            raise
        raise AssertionError

    def _complete(self, call: _Call, table: _Table) -> _Work[None]:
        """The first call of a loop repeats it until no call in it has a new answer."""
        mark = len(self._unfinished)
        while True:
            before, table.round, table.waits_for = self._answer_count, self._round, None
            found = yield from self._by_clauses(call, table)
            if table.waits_for or table.answers or not call.is_ordered:
                found = list(dict.fromkeys(table.answers + found))
            self._budget.grow(len(found) - len(table.answers))
            if table.waits_for:
                self._answer_count += len(found) - len(table.answers)
            table.answers = found
            if table.waits_for not in (None, table):
                self._unfinished.append(table)
                return
            if table.waits_for is None or self._answer_count == before:
                break
            self._round += 1
        for finished in (table, *self._unfinished[mark:]):
            finished.is_complete = True
        del self._unfinished[mark:]

    def _by_clauses(self, call: _Call, table: _Table) -> _Work[list[Arguments]]:
        predicate, arguments, is_ordered = call
        is_ordered |= predicate in self._program.procedural
        facts = self._logic.database.facts.get(predicate, ())
        found = [row for row in facts if unify(row, arguments) is not None]
        for index, head, fit in self.fitting(predicate, arguments):
            if head.negated:
                continue
            clause = self._program.clauses[index]
            proofs, table.was_cut = yield from self._body(clause, fit, is_ordered)
            for proof in proofs:
                answer = applied(head.arguments, proof)
                measure(answer)
                if clause.probabilities and not are_ground(answer):
                    raise unbound_coin(clause)
                found.append(answer if are_ground(answer) else applied(answer, numbering(answer)))
            if table.was_cut:
                break
        return found

    def _body(
        self, clause: Clause, start: Substitution, is_ordered: bool
    ) -> _Work[tuple[list[Substitution], bool]]:
        """The solutions, and whether a cut was passed."""
        found: list[Substitution] = []
        was_cut = False
        is_ordered |= any(map(self._program.is_procedural, clause.body))
        choices: list[tuple[Iterator[Substitution], Sequence[Literal]]] = []
        choices.append((iter([start]), clause.body))
        for step in count(1):
            if not step % 1024:
                self._budget.require(len(found))
                self._budget.check()
            while choices and (current := next(choices[-1][0], None)) is None:
                choices.pop()
            if not choices or current is None:
                break
            if not (goals := choices[-1][1]):
                found.append(current)
                continue
            place = 0 if is_ordered else self._first_ready(goals, current)
            goal, rest = goals[place], [*goals[:place], *goals[place + 1 :]]
            extended, cuts = yield from self._solve(clause, goal, current, is_ordered)
            if cuts:
                was_cut, choices = True, []
            choices.append((iter(extended), rest))
        return found, was_cut

    def _first_ready(self, goals: Sequence[Literal], current: Substitution) -> int:
        """As in the joins, a negation or a test waits until later goals have bound it."""
        for place, goal in enumerate(goals):
            is_builtin = self._program.is_builtin(goal.predicate)
            builtin = self._program.builtins[goal.predicate] if is_builtin else None
            if not goal.negated and (
                not builtin or builtin.builds_terms or goal.predicate.name == "="
            ):
                return place
            known = set(known_positions(applied(goal.arguments, current), set()))
            inputs = [mode.inputs for mode in builtin.modes] if builtin and not goal.negated else []
            if len(known) == len(goal.arguments) or any(map(known.issuperset, inputs)):
                return place
        return 0

    def _solve(
        self, clause: Clause, goal: Literal, current: Substitution, is_ordered: bool
    ) -> _Work[tuple[Iterable[Substitution], bool]]:
        program, predicate = self._program, goal.predicate
        arguments = applied(goal.arguments, current)
        if predicate == CUT:
            return [current], True
        if goal.collects:
            inputs = (*arguments[:-1], fresh_variable())
            table = yield from self._ask(predicate, inputs, is_ordered=True)
            _require_complete(table, goal)
            rows = (applied(answer, renaming(answer)) for answer in table.answers)
            whole = list_pattern(tuple(row[-1] for row in rows), EMPTY_LIST)
            return _fitted(arguments[-1:], [(whole,)], current), False
        if goal.negated and program.can_vary(predicate):
            if not are_ground(arguments):
                raise _open(goal)
            return [current], False
        is_random = bool(clause.heads) and program.can_vary(clause.heads[0].predicate)
        answers: Iterable[Arguments]
        was_cut = False
        if program.is_builtin(predicate):
            answers = solve_builtin(self._logic, goal, arguments, is_random)
        else:
            table = yield from self._ask(predicate, arguments, is_ordered and not goal.negated)
            if goal.negated:
                _require_complete(table, goal)
            answers, was_cut = table.answers, table.was_cut and predicate.name.startswith(CUTTING)
            answers = (a if are_ground(a) else applied(a, renaming(a)) for a in answers)
        extended = _fitted(arguments, answers, current)
        if not goal.negated:
            return extended, was_cut
        holds = next(extended, None) is not None
        if holds and is_random and not are_ground(arguments):
            raise _open(goal)  # One random atom would mean different things to different callers.
        return [] if holds else [current], False

    def _ask(self, predicate: Predicate, arguments: Arguments, is_ordered: bool) -> _Work[_Table]:
        if predicate not in self._possible and not self._logic.is_stored(predicate):
            is_ordered &= not self._program.can_vary(predicate)
            table = yield _Call(predicate, applied(arguments, numbering(arguments)), is_ordered)
            if is_ordered and predicate.name.startswith(GROUPS) and table.is_complete:
                table.answers = sorted(set(table.answers), key=_in_standard_order)
            elif is_ordered and predicate.name.startswith(FIRST_PROOF) and table.is_complete:
                del table.answers[1:]
            return table
        known = known_positions(arguments, set())
        values = tuple(arguments[position] for position in known)
        table = _Table()
        table.is_complete = True
        if predicate in self._possible:
            table.answers = self._possible[predicate].matching(known, values)
        elif is_ordered:
            table.answers = self._logic.in_order(predicate, known, values)
        else:
            table.answers = self._logic.relation(predicate).matching(known, values)
        return table


def _note_wait(asker: _Table, asked: _Table) -> None:
    if asked.is_complete:
        return
    while asked.depth is None and asked.waits_for:
        asked = asked.waits_for
    earlier = asker.waits_for
    if earlier is None or (asked.depth or 0) < (earlier.depth or 0):
        asker.waits_for = asked


def _fitted(
    arguments: Arguments, answers: Iterable[Arguments], current: Substitution
) -> Iterator[Substitution]:
    for answer in answers:
        if (fit := unify(arguments, answer)) is not None:
            yield composed(current, fit) if fit else current


def _require_complete(table: _Table, goal: Literal) -> None:
    if not table.is_complete:
        way = "collects its own solutions" if goal.collects else "depends on its own negation"
        raise GoalFailed(UNSTRATIFIED.at(goal.span, f"a ground atom {way}"))


def unbound_coin(clause: Clause) -> GoalFailed:
    message = "a variable of this random clause stays unbound, so it could be any term"
    return OpenTerm(UNSUPPORTED.at(clause.span, message))


def _open(goal: Literal) -> GoalFailed:
    return OpenTerm(UNSUPPORTED.at(goal.span, "this negation is reached with an unbound variable"))


def _in_standard_order(answer: Arguments) -> list[object]:
    return [standard_order(value) for value in answer if is_ground(value)]
