"""Tells from the rules alone which predicates may have no finite grounding."""

from collections.abc import Collection, Iterable, Iterator

from causelog.program.builtins import IS, UNIFY, bound_by
from causelog.program.clauses import Clause, Literal, is_auxiliary
from causelog.program.patterns import ListPattern, Pattern, Var, leaves, parts, variables_in
from causelog.program.program import Program
from causelog.values import Predicate

_TERM_BUILDERS = {Predicate("append", 3), Predicate("=..", 2), Predicate("select", 3)}
_COUNTERS = {IS, Predicate("succ", 2), Predicate("plus", 3)}


def endless_predicates(program: Program) -> set[Predicate]:
    """A random predicate only counts if the file has a request to ground it from."""
    # A library predicate recurses over a list that it is given.
    written = (own for own in program.recursive_strata if not all(map(is_auxiliary, own)))
    growing = [p for own in written if _grows(program, own) for p in own]
    logical = program.dependants(p for p in growing if not program.can_vary(p))
    random: set[Predicate] = set()
    if program.calls:
        random.update(filter(program.can_vary, growing), _self_feeding(program))
    reached = program.dependants(random)
    for stratum in (s for s in program.strata if s[0] in reached):
        if any(_leaves_open(program, clause, random) for clause in program.own_clauses(*stratum)):
            random.update(stratum)
    return {p for p in logical if not program.can_vary(p)} | random


def _grows(program: Program, stratum: list[Predicate]) -> bool:
    """Whether the recursion can build ever larger terms."""
    inside = set(stratum)
    for clause in program.own_clauses(*stratum):
        recursive = [literal for literal in clause.body if literal.predicate in inside]
        if not recursive:
            continue
        depths: dict[Var, int] = {}
        for literal in (*clause.heads, *recursive):
            for variable, depth in _depths(literal.arguments):
                if depths.setdefault(variable, depth) != depth:
                    return True
        if any(_builds_terms(program, literal) for literal in clause.body):
            return True
    return False


def _depths(patterns: Iterable[Pattern], depth: int = 0) -> Iterator[tuple[Var, int]]:
    """Each variable with the number of terms around it, where each cell of a list is one."""
    for pattern in patterns:
        if type(pattern) is Var:
            yield pattern, depth
        elif type(pattern) is ListPattern:
            yield from _depths(pattern.items, depth + 1)
            yield from _depths([pattern.tail], depth + len(pattern.items))
        else:
            yield from _depths(parts(pattern), depth + 1)


def _builds_terms(program: Program, literal: Literal) -> bool:
    if literal.negated or not program.is_builtin(literal.predicate):
        return False
    if literal.predicate == UNIFY:
        return any(depth for _, depth in leaves(literal.arguments))
    return literal.predicate in _TERM_BUILDERS


def _self_feeding(program: Program) -> Iterator[Predicate]:
    """Each call makes an atom of `coin(N)`, so `coin(N), M is N+1, coin(M)` has no last one."""
    others = (c for c in program.clauses if c.heads[0].predicate not in program.propositional)
    rules = [c for c in others if program.can_vary(c.heads[0].predicate) and c.variables()]
    fed = program.dependants(h.predicate for c in rules if _is_loose(program, c) for h in c.heads)
    stepping = (c for c in rules if fed and _steps_on(program, c, fed))
    for predicate in program.dependants(head.predicate for c in stepping for head in c.heads):
        if any(_leaves_open(program, clause, fed) for clause in program.own_clauses(predicate)):
            yield predicate


def _is_loose(program: Program, clause: Clause) -> bool:
    """Whether its body leaves a variable of the head to the caller."""
    wanted = variables_in(argument for head in clause.heads for argument in head.arguments)
    bound: set[Var] = set()
    for literal in sorted(clause.body, key=lambda goal: program.is_builtin(goal.predicate)):
        bound |= _binds(program, literal, bound)
    return not bound.issuperset(wanted)


def _steps_on(program: Program, clause: Clause, fed: Collection[Predicate]) -> bool:
    """Whether it calls one of them with a new value, which no condition keeps within bounds."""
    counters = [
        g for g in clause.body if g.predicate in _COUNTERS and program.is_builtin(g.predicate)
    ]
    conditions = (g for g in clause.body if not program.can_vary(g.predicate) and g not in counters)
    limited = variables_in(a for g in conditions if not g.negated for a in g.arguments).keys()
    counted = (variables_in(counter.arguments) for counter in counters)
    computed = {variable for own in counted if limited.isdisjoint(own) for variable in own}
    return any(
        type(leaf) is Var and (leaf in computed or (depth > 0 and leaf not in limited))
        for literal in clause.body
        if literal.predicate in fed
        for leaf, depth in leaves(literal.arguments)
    )


def _leaves_open(program: Program, clause: Clause, callees: Collection[Predicate]) -> bool:
    """Whether it calls one of them with a variable that no earlier goal has bound."""
    bound: set[Var] = set()
    for literal in clause.body:
        if literal.predicate in callees and not bound.issuperset(variables_in(literal.arguments)):
            return True
        bound |= _binds(program, literal, bound)
    return False


def _binds(program: Program, literal: Literal, bound: set[Var]) -> set[Var]:
    if literal.negated:
        return set()
    if program.is_builtin(literal.predicate):
        return bound_by(literal, bound)
    return set(variables_in(literal.arguments))
