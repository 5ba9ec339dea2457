"""Lowers the body of one statement to a conjunction of literals, plus auxiliary clauses."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.builtins import FAIL, IS, REDUCERS, UNIFY
from causelog.program.clauses import AUXILIARY, GROUPS, Clause, Literal
from causelog.program.patterns import (
    ListPattern,
    Pattern,
    Structure,
    Var,
    parts,
    pattern_of,
    variables_in,
)
from causelog.program.sections import Written
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, Term, Variable, operands, subterms
from causelog.values import EMPTY_LIST, Predicate

Variables = dict[Var, None]

NO_VALUE = "_"
"""What a variable of one branch of a disjunction holds in the other branches."""

COLLECTORS = {"findall", "aggregate_all", "bagof", "setof"}

_NEGATED_TESTS = {"\\=": "=", "dif": "=", "\\==": "=="}
_OUTPUT_ONLY = {"write", "writeln", "writenl", "writeq", "print", "debugprint"}
_EVERYDAY_NAMES = {*_OUTPUT_ONLY, "format", "nl", "db", "dif", "otherwise"}
"""A program may define these for itself, as in `format(report,pdf)`."""
_AGGREGATES = {"sum": "sum_list", "max": "max_list", "min": "min_list", "set": "sort"}
_TESTS = {*ARITHMETIC_COMPARISONS, *_NEGATED_TESTS, "==", "@<", "@>", "@=<", "@>=", "\\+"}


class NotUnderstood(Exception):
    def __init__(self, term: Term, reason: Prose) -> None:
        super().__init__(reason)
        self.term = term
        self.reason = reason


def variables_of(*terms: Term) -> Variables:
    return {
        pattern_of(part): None
        for term in terms
        for part in subterms(term)
        if isinstance(part, Variable)
    }


def predicate_of(atom: Term) -> Predicate | None:
    match atom:
        case Constant(str(name)):
            return Predicate(name, 0)
        case Compound(name, arguments) if name != ":":
            return Predicate(name, len(arguments))
    return None


def without_negation(term: Term) -> tuple[Term, bool]:
    """The term under `\\+` or `not`, and whether there was one."""
    match term:
        case Compound("\\+" | "not", (inner,)):
            return inner, True
    return term, False


class Lowering:
    """Lowers the terms of one statement. Auxiliary clauses collect in `auxiliaries`."""

    def __init__(
        self,
        written: Written,
        names: Iterator[int],
        is_defined: Callable[[Predicate], bool] = lambda predicate: False,
    ) -> None:
        self.span = written.span
        self.place = written.place
        self.auxiliaries: list[Clause] = []
        self.problems: list[NotUnderstood] = []
        self.prints = False
        """Some goal only writes output, and was left out."""
        self._names, self._is_defined = names, is_defined
        self._earlier: list[Variables] = []
        """Those of each goal before the present one, in its own conjunction or an outer one."""

    def literal(self, term: Term) -> Literal:
        """An atom or a negated one."""
        atom, negated = without_negation(term)
        match atom:
            case Constant(str(name)):
                return Literal(Predicate(name, 0), (), self.place(term), negated)
            case Compound(":", (Constant("user" | "system" | "lists" | "apply"), inner)):
                return self.literal(inner)._replace(span=self.place(term), negated=negated)
            case Compound(":", (scope, inner)) if not variables_of(scope):
                scoped = self.literal(inner)
                name = f"{self.literal(scope).show({})}:{scoped.predicate.name}"
                predicate = Predicate(name, scoped.predicate.arity)
                return Literal(predicate, scoped.arguments, self.place(term), negated)
            case Compound(name, arguments) if name not in (",", ";", ":", ":-", "::"):
                patterns = tuple(map(pattern_of, arguments))
                return Literal(Predicate(name, len(patterns)), patterns, self.place(term), negated)
            case Variable(name):
                raise NotUnderstood(term, f"the goal {code(name)} is only known at run time")
        raise NotUnderstood(
            term, f"expected an atom here, such as {code('rain')} or {code('wet(X)')}"
        )

    def body(self, term: Term, outer: Variables, *, has_coin: bool = False) -> tuple[Literal, ...]:
        """`outer` are the variables of the head. With a coin, each solution is an instance."""
        goals = operands(term, ",")
        written = [variables_of(goal) for goal in goals]
        shown = [_shown_variables(goal) for goal in goals]
        mentions = Counter(chain(outer, *written))
        visible = set(chain(outer, *shown))
        literals: list[Literal] = []
        seen, depth = set(outer), len(self._earlier)
        for goal, variables, own in zip(goals, written, shown, strict=True):
            shared = {v: None for v in variables if v in visible and mentions[v] > 1}
            if isinstance(goal, Compound) and goal.name in COLLECTORS:
                shared = {v: None for v in shared if v in seen}  # A later goal starts afresh.
            seen.update(own)
            try:
                literals += self._goal(goal, shared, has_coin)
            except NotUnderstood as problem:
                self.problems.append(problem)
            self._earlier.append(own)
        del self._earlier[depth:]
        return tuple(literals)

    def _goal(self, goal: Term, shared: Variables, has_coin: bool) -> Iterable[Literal]:
        """`shared` are the goal's variables that have a meaning outside it."""
        match goal:
            case Constant(name) | Compound(name) if name in _EVERYDAY_NAMES and self._is_own(goal):
                pass
            case Constant("true" | "otherwise"):
                return ()
            case Constant("nl") | Compound("format", (_,) | (_, _)):
                self.prints = True
                return ()
            case Compound(name, (_,)) if name in _OUTPUT_ONLY:
                self.prints = True
                return ()
            case Constant("false"):
                return [Literal(FAIL, (), self.place(goal))]
            case Compound("\\+" | "not", (inner,)):
                return [self._negation(goal, inner, shared)]
            case Compound(name, (_, _)) if name in _NEGATED_TESTS:
                return [self._negation(goal, goal._replace(name=_NEGATED_TESTS[name]), shared)]
            case Compound("forall", (condition, action)):
                counterexample = _both(condition, _negated(action))
                return [self._negation(goal, counterexample, shared)]
            case Compound(";" | "->", (_, _)):
                branches = _branches(goal, {v: None for own in self._earlier for v in own})
                return [self._disjunction(goal, branches, shared, has_coin)]
            case Compound("=", (left, right)):
                return self._equations(pattern_of(left), pattern_of(right), self.place(goal))
            case Compound("call" | "db", (Constant(str(name)) | Compound(name) as called, *extra)):
                arguments = (*called.arguments, *extra) if isinstance(called, Compound) else extra
                if arguments:
                    called = Compound(name, tuple(arguments), goal.start, goal.end)
                return self.body(called, shared, has_coin=has_coin)
            case Compound(name, (_, _, _)) if name in COLLECTORS:
                return self._aggregate(goal, shared)
        return [self.literal(goal)]

    def _is_own(self, goal: Term) -> bool:
        predicate = predicate_of(goal)
        return predicate is not None and self._is_defined(predicate)

    def _define(
        self,
        origin: Term,
        branches: Iterable[tuple[tuple[Pattern, ...], tuple[Literal, ...]]],
        prefix: str = AUXILIARY,
    ) -> Predicate:
        """A new predicate with one clause for each pair of head arguments and body."""
        name = f"{prefix}{next(self._names)}"
        for arguments, body in branches:
            head = Literal(Predicate(name, len(arguments)), arguments, self.place(origin))
            self.auxiliaries.append(Clause((head,), body, self.span))
        return head.predicate

    def _projection(
        self, origin: Term, body: tuple[Literal, ...], kept: Variables, prefix: str = AUXILIARY
    ) -> Literal:
        predicate = self._define(origin, [(tuple(kept), body)], prefix)
        return Literal(predicate, tuple(kept), self.place(origin))

    def _negation(self, origin: Term, inner: Term, shared: Variables) -> Literal:
        match self.body(inner, shared):
            case (only,) if not (only.negated or only.collects) and (
                variables_in(only.arguments).keys() <= shared.keys()
            ):
                positive = only
            case body:
                positive = self._projection(origin, body, shared)
        return positive._replace(negated=True, span=self.place(origin))

    def _disjunction(
        self, origin: Term, branches: list[Term], shared: Variables, has_coin: bool
    ) -> Literal:
        bodies = [self.body(branch, shared, has_coin=has_coin) for branch in branches]
        own = [shared | variables_in(a for lit in body for a in lit.arguments) for body in bodies]
        kept = tuple({v: None for found in own for v in found} if has_coin else shared)
        heads = [tuple(v if v in found else NO_VALUE for v in kept) for found in own]
        predicate = self._define(origin, zip(heads, bodies, strict=True))
        return Literal(predicate, kept, self.place(origin))

    def _equations(self, left: Pattern, right: Pattern, span: Span) -> list[Literal]:
        """Take like terms apart, since each side may bind some variables of the other."""
        alike = (
            type(left) is type(right)
            and len(parts(left)) == len(parts(right))
            and (type(left) is ListPattern or (type(left) is Structure and left[0] == right[0]))
        )
        if not alike:
            return [Literal(UNIFY, (left, right), span)]
        pairs = zip(parts(left), parts(right), strict=True)
        return [literal for pair in pairs for literal in self._equations(*pair, span)]

    def _aggregate(self, goal: Compound, shared: Variables) -> list[Literal]:
        template, inner, result = goal.arguments
        span, found = self.place(goal), Var(f"_#found{goal.start}")
        item, outcome = pattern_of(template), pattern_of(result)
        local = variables_of(template)
        while isinstance(inner, Compound) and inner.name == "^" and len(inner.arguments) == 2:
            local |= variables_of(inner.arguments[0])
            inner = inner.arguments[1]

        def finish(name: str) -> Literal:
            return Literal(Predicate(REDUCERS.get(name, name), 2), (found, outcome), span)

        inputs = {v: None for v in variables_of(inner, template) if v in shared}
        match goal.name, template:
            case "findall", _:
                after = [finish("=")]
            case "bagof" | "setof", _:
                # These give one answer for each value of the free variables, and none is empty.
                free = {v: None for v in variables_of(inner) if v not in local}
                inputs |= free
                is_empty = Literal(UNIFY, (found, EMPTY_LIST), span, negated=True)
                after = [is_empty, finish("sort" if goal.name == "setof" else "=")]
            case _, Constant("count"):
                item, after = 1, [finish("length")]
            case _, Compound("bag", (argument,)):
                item, after = pattern_of(argument), [finish("=")]
            case _, Compound(name, (argument,)) if name in _AGGREGATES:
                item, after = pattern_of(argument), [finish(_AGGREGATES[name])]
            case _:
                raise NotUnderstood(template, "Causelog does not know this aggregate")
        body = self.body(inner, inputs | variables_in([item]))
        before = []
        if goal.name in ("bagof", "setof"):
            before.append(self._projection(goal, body, inputs, GROUPS))
        elif goal.name == "aggregate_all" and template[0] in ("max", "min"):
            value = Var(f"_#value{goal.start}")
            item, body = value, (*body, Literal(IS, (value, item), span))
        solutions = self._define(goal, [((*inputs, item), body)])
        return [*before, Literal(solutions, (*inputs, found), span, collects=True), *after]


def _shown_variables(goal: Term) -> Variables:
    """The variables that a goal shares with its neighbours. Negation and `findall` hide theirs."""
    match goal:
        case Compound("\\+" | "not" | "forall" | "\\=", _):
            return {}
        case Compound("findall" | "aggregate_all", (_, _, result)):
            return variables_of(result)
        case Compound("bagof" | "setof", (template, inner, result)):
            local = variables_of(template)
            return {v: None for v in variables_of(inner, result) if v not in local}
        case Compound("," | ";" | "->" as name, (_, _)):
            return {v: None for part in operands(goal, name) for v in _shown_variables(part)}
    return variables_of(goal)


def _branches(disjunction: Term, bound: Variables) -> list[Term]:
    """The alternatives, with each if-then-else condition negated in the later ones."""
    branches: list[Term] = []
    refused: list[Term] = []
    for branch in _alternatives(disjunction):
        guards = list(refused)
        if isinstance(branch, Compound) and branch.name == "->" and len(branch.arguments) == 2:
            condition, branch = branch.arguments
            _require_one_outcome(condition, bound)
            guards.append(condition)
            refused.append(_negated(condition))
        for guard in reversed(guards):
            branch = _both(guard, branch)
        branches.append(branch)
    return branches


def _alternatives(term: Term) -> Iterator[Term]:
    """Brackets count, since the condition in `((If -> Then ; Else) ; Other)` spares `Other`."""
    while isinstance(term, Compound) and term.name == ";" and len(term.arguments) == 2:
        first, term = term.arguments
        yield first
    yield term


def _require_one_outcome(condition: Term, bound: Variables) -> None:
    for goal in operands(condition, ","):
        is_test = isinstance(goal, Compound) and goal.name in _TESTS
        if not is_test and not variables_of(goal).keys() <= bound.keys():
            raise NotUnderstood(goal, "only the first proof of this condition would count")


def _both(left: Term, right: Term) -> Term:
    return Compound(",", (left, right), left.start, right.end)


def _negated(term: Term) -> Term:
    return Compound("\\+", (term,), term.start, term.end)
