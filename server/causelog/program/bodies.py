"""Lowers the body of one statement to a conjunction of literals, plus auxiliary clauses."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.builtins import COPY, CUT, FAIL, IS, REDUCERS, SUBQUERY, UNIFY
from causelog.program.clauses import AUXILIARY, CALL, CUTTING, FIRST_PROOF, GROUPS, Clause, Literal
from causelog.program.library import copy_for, library_clauses
from causelog.program.patterns import (
    ListPattern,
    Pattern,
    Structure,
    Var,
    parts,
    pattern_of,
    variables_in,
)
from causelog.program.plain_statements import COLLECTORS, EVERYDAY_NAMES, OUTPUT_NAMES
from causelog.program.sections import Written
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable, operands, subterms
from causelog.values import EMPTY_LIST, Predicate

Variables = dict[Var, None]

NO_VALUE = "_"
"""What a variable of one branch of a disjunction holds in the other branches."""

CONTROL = {
    *(Predicate(name, 0) for name in ("true", "false")),
    *(Predicate(name, 1) for name in ("\\+", "not", "once", "call")),
    *(Predicate(name, 2) for name in (",", ";", "\\=", "\\==", "dif", "forall")),
}
"""Goals that lowering turns into others, and that a program may also pass around as terms."""

_NEGATED_TESTS = {"\\=": "=", "dif": "=", "\\==": "=="}
_AGGREGATES = {"sum": "sum_list", "max": "max_list", "min": "min_list", "set": "sort"}
_TESTS = {*ARITHMETIC_COMPARISONS, *_NEGATED_TESTS, "==", "@<", "@>", "@=<", "@>=", "\\+"}


class NotUnderstood(Exception):
    """A goal that cannot be lowered."""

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
        libraries: frozenset[str] = frozenset(),
    ) -> None:
        self.span = written.span
        self.place = written.place
        self.auxiliaries: list[Clause] = []
        self.problems: list[NotUnderstood] = []
        self.prints = False
        """Some goal only writes output, and was left out."""
        self._names, self._is_defined, self._libraries = names, is_defined, libraries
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
            case Constant(name) | Compound(name) if name in EVERYDAY_NAMES and self._is_own(goal):
                pass
            case Constant("true" | "otherwise"):
                return ()
            case Constant("nl") | Compound("format", (_,) | (_, _)):
                self.prints = True
                return ()
            case Compound(name) if name in OUTPUT_NAMES:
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
                return [self._disjunction(goal, shared, has_coin)]
            case Compound(name, (inner,)) if name == FIRST_PROOF:
                kept = _shown_variables(inner) | shared
                return [self._projection(goal, self.body(inner, kept), kept, FIRST_PROOF)]
            case Compound("once", (inner,)):
                return self._goal(_infix("->", inner, _atom("true", goal)), shared, has_coin)
            case Compound("ignore", (inner,)):
                first = _infix("->", inner, nothing := _atom("true", goal))
                return self._goal(_infix(";", first, nothing), shared, has_coin)
            case Variable():
                return [Literal(Predicate(CALL, 1), (pattern_of(goal),), self.place(goal))]
            case Compound("call", (Variable(), *_)):
                return self._goal(goal._replace(name=CALL), shared, has_coin)
            case Compound("=>", (code_block, collector)) if "collect" in self._libraries:
                return self._goal(_collection(code_block, collector), shared, has_coin)
            case Compound("cut", (Constant(str()) | Compound() as ranked, *rank)) if not rank[1:]:
                steps, kept = _best_ranked(ranked, rank, next(self._names)), variables_of(goal)
                return [self._projection(goal, self.body(steps, kept), kept)]
            case Compound("subquery", (asked, result, *rest)) if len(rest) in (0, 1, 3):
                return [self._subquery(goal, asked, rest[:1], result)]
            case Compound("prob", (asked, *given, result)) if not given[1:]:
                evidence = [ListTerm(tuple(operands(g, ",")), None, g.start, g.end) for g in given]
                return [self._subquery(goal, asked, evidence, result)]
            case Compound("=", (left, right)):
                return self._equations(pattern_of(left), pattern_of(right), self.place(goal))
            case Compound("call" | "db", (Constant(str(name)) | Compound(name) as called, *extra)):
                arguments = (*called.arguments, *extra) if isinstance(called, Compound) else extra
                if arguments and extra:
                    called = Compound(name, tuple(arguments), goal.start, goal.end)
                return self.body(called, shared, has_coin=has_coin)
            case Compound(name, (_, _, _)) if name in COLLECTORS:
                return self._aggregate(goal, shared)
            case Compound(name, arguments) if clauses := library_clauses(
                Predicate(name, len(arguments)), self._libraries
            ):
                return [self.literal(goal) if self._is_own(goal) else self._copied(goal, clauses)]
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

    def _disjunction(self, origin: Term, shared: Variables, has_coin: bool) -> Literal:
        bound = {v: None for own in self._earlier for v in own}
        has_cut = _has_cut(origin)
        branches = _guarded_branches(origin, bound)
        if branches is None and has_cut:
            raise NotUnderstood(origin, "Causelog does not read a cut inside this if-then-else")
        branches = branches or [_with_cut(branch) for branch in _alternatives(origin)]
        bodies = [self.body(branch, shared, has_coin=has_coin) for branch in branches]
        own = [shared | variables_in(a for lit in body for a in lit.arguments) for body in bodies]
        kept = tuple({v: None for found in own for v in found} if has_coin else shared)
        heads = [tuple(v if v in found else NO_VALUE for v in kept) for found in own]
        predicate = self._define(
            origin, zip(heads, bodies, strict=True), CUTTING if has_cut else AUXILIARY
        )
        return Literal(predicate, kept, self.place(origin))

    def _copied(self, call: Compound, clauses: list[Term]) -> Literal:
        """A call of a library predicate, as one of a copy that is made for it."""
        name, earlier, self._earlier = f"{AUXILIARY}{next(self._names)}", self._earlier, []
        for clause in clauses:
            match copy_for(call, clause, name):
                case Compound(":-", (head, body)):
                    goals = self.body(body, variables_of(head))
                case head:
                    goals = ()
            self.auxiliaries.append(Clause((self.literal(head),), goals, self.span))
        self._earlier = earlier
        return self.literal(call._replace(name=name))

    def _subquery(
        self, origin: Term, goal: Term, evidence: Sequence[Term], result: Term
    ) -> Literal:
        given = pattern_of(evidence[0]) if evidence else EMPTY_LIST
        asking = Literal(
            SUBQUERY, (pattern_of(goal), given, pattern_of(result)), self.place(origin)
        )
        return self._projection(origin, (asking,), variables_in(asking.arguments))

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
        span, found = self.place(goal), Var(f"_#found{next(self._names)}")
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
            case "all" | "all_or_none", _:
                after = [finish("list_to_set")]
                if goal.name == "all":
                    after.append(Literal(UNIFY, (found, EMPTY_LIST), span, negated=True))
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
        case Compound("findall" | "aggregate_all" | "all" | "all_or_none", (_, _, result)):
            return variables_of(result)
        case Compound("bagof" | "setof", (template, inner, result)):
            local = variables_of(template)
            return {v: None for v in variables_of(inner, result) if v not in local}
        case Compound("," | ";" | "->" as name, (_, _)):
            return {v: None for part in operands(goal, name) for v in _shown_variables(part)}
    return variables_of(goal)


def _guarded_branches(disjunction: Term, bound: Variables) -> list[Term] | None:
    """The alternatives, with each if-then-else condition negated in the later ones.

    It is `None` if a condition may have several solutions, of which only the first counts.
    """
    branches: list[Term] = []
    refused: list[Term] = []
    for branch in _alternatives(disjunction):
        guards = list(refused)
        if isinstance(branch, Compound) and branch.name == "->" and len(branch.arguments) == 2:
            condition, branch = branch.arguments
            if not _has_one_outcome(condition, bound):
                return None
            is_test = all(map(_is_test, operands(condition, ",")))
            guards.append(condition if is_test else _negated(condition)._replace(name=FIRST_PROOF))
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


def _has_one_outcome(condition: Term, bound: Variables) -> bool:
    return all(
        _is_test(goal) or variables_of(goal).keys() <= bound.keys()
        for goal in operands(condition, ",")
    )


def _is_test(goal: Term) -> bool:
    return isinstance(goal, Compound) and goal.name in _TESTS


def _with_cut(branch: Term) -> Term:
    match branch:
        case Compound("->", (condition, action)):
            return _both(_both(condition, _atom(CUT.name, condition)), action)
    return branch


def _has_cut(goal: Term) -> bool:
    pending = [goal]
    for part in pending:
        match part:
            case Constant(CUT.name):
                return True
            case Compound("," | ";" | "->", (_, _) as sides):
                pending += sides
    return False


def _best_ranked(goal: Compound | Constant, rank: Sequence[Term], serial: int) -> Term:
    """ProbLog's `cut(r(X))`: the solutions of `r(I,X)` for the least `I` that has any."""
    name, arguments = goal[:2] if isinstance(goal, Compound) else (goal.value, ())
    place = goal.start, goal.end
    best, other, *copies = (Variable(f"_#{serial}#{n}", *place) for n in range(len(arguments) + 2))
    chosen = rank[0] if rank else best
    lists = ListTerm(arguments, None, *place), ListTerm(tuple(copies), None, *place)
    found = _both(Compound(COPY.name, lists, *place), Compound(name, (chosen, *arguments), *place))
    better = _both(Compound(name, (other, *copies), *place), Compound("<", (other, chosen), *place))
    return _both(found, _negated(better))


def _collection(code_block: Term, collector: Term) -> Term:
    """ProbLog's `Goal => Group/avg(X,Mean)` calls `collect_avg(Goal,Group,X,Mean)`."""
    group = _atom("none", collector)
    if isinstance(collector, Compound) and collector.name == "/" and collector.arguments[1:]:
        group, collector = collector.arguments[:2]
    if not isinstance(collector, Compound):
        raise NotUnderstood(collector, f"expected a collector, such as {code('list(X,Xs)')}")
    arguments = code_block, group, *collector.arguments
    return collector._replace(name=f"collect_{collector.name}", arguments=arguments)


def _atom(name: str, place: Term) -> Term:
    return Constant(name, place.start, place.end)


def _infix(operator: str, left: Term, right: Term) -> Term:
    return Compound(operator, (left, right), left.start, right.end)


def _both(left: Term, right: Term) -> Term:
    return _infix(",", left, right)


def _negated(term: Term) -> Compound:
    return Compound("\\+", (term,), term.start, term.end)
