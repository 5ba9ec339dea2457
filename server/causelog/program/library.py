"""Library predicates that are written in ProbLog.

Each call gets a copy of its own, with the goal that it passes written in. So a call that reaches
nothing random stays part of the database's logic, whatever the other calls do.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from causelog.program.clauses import AUXILIARY, Clause, Literal
from causelog.program.patterns import Structure, Var
from causelog.source import Source, Span
from causelog.syntax import parse
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable
from causelog.values import Predicate

CHOICE = Predicate(AUXILIARY + "choice", 1)
"""The coin that decides whether a weighted selection stops at an item. It is always noise."""

# `Goal` stands for the goal that a call passes. `lists:first` needs its list, where a pattern in
# the head would let a grounder enumerate every list. No variable may be anonymous.
_ALWAYS = r"""
maplist(Goal, []).
maplist(Goal, Xs) :- 'lists:first'(Xs, X, Xr), call(Goal, X), maplist(Goal, Xr).
maplist(Goal, [], []).
maplist(Goal, Xs, [Y|Yr]) :- 'lists:first'(Xs, X, Xr), call(Goal, X, Y), maplist(Goal, Xr, Yr).
maplist(Goal, [], [], []).
maplist(Goal, Xs, [Y|Yr], [Z|Zr]) :-
    'lists:first'(Xs, X, Xr), call(Goal, X, Y, Z), maplist(Goal, Xr, Yr, Zr).
maplist(Goal, [], [], [], []).
maplist(Goal, Xs, [Y|Yr], [Z|Zr], [W|Wr]) :-
    'lists:first'(Xs, X, Xr), call(Goal, X, Y, Z, W), maplist(Goal, Xr, Yr, Zr, Wr).

foldl(Goal, [], Sum, Sum).
foldl(Goal, Xs, Before, Sum) :-
    'lists:first'(Xs, X, Xr), call(Goal, X, Before, After), foldl(Goal, Xr, After, Sum).
foldl(Goal, [], [], Sum, Sum).
foldl(Goal, Xs, [Y|Yr], Before, Sum) :-
    'lists:first'(Xs, X, Xr), call(Goal, X, Y, Before, After), foldl(Goal, Xr, Yr, After, Sum).

partition(Goal, [], [], []).
partition(Goal, Xs, [X|In], Out) :-
    'lists:first'(Xs, X, Xr), call(Goal, X), partition(Goal, Xr, In, Out).
partition(Goal, Xs, In, [X|Out]) :-
    'lists:first'(Xs, X, Xr), \+call(Goal, X), partition(Goal, Xr, In, Out).
include(Goal, Xs, In) :- partition(Goal, Xs, In, Out).
exclude(Goal, Xs, Out) :- partition(Goal, Xs, In, Out).

convlist(Goal, [], []).
convlist(Goal, Xs, [Y|Yr]) :- 'lists:first'(Xs, X, Xr), call(Goal, X, Y), convlist(Goal, Xr, Yr).
convlist(Goal, Xs, Ys) :- 'lists:first'(Xs, X, Xr), \+call(Goal, X, Y), convlist(Goal, Xr, Ys).

select_uniform(Id, Items, Item, Rest) :-
    'lists:length'(Items, Count), Count > 0, Share is 1/Count,
    findall(Share, 'lists:member'(Any, Items), Shares),
    select_weighted(Id, Shares, Items, Item, Rest).
select_weighted(Id, Pairs, Item, Rest) :-
    findall(W, 'lists:member'((W,X), Pairs), Weights),
    findall(Y, 'lists:member'((V,Y), Pairs), Items),
    select_weighted(Id, Weights, Items, Item, Rest).
select_weighted(Id, Weights, Items, Item, Rest) :-
    'lists:sum_list'(Weights, Total), Total > 0,
    'lists:draw'(Id, Total, Weights, Items, Item, Rest).

'lists:draw'(Id, Left, Weights, [X], X, []).
'lists:draw'(Id, Left, Weights, Items, X, Others) :-
    'lists:first'(Weights, W, Later), 'lists:first'(Items, X, Others), Others \= [],
    P is min(1, W/Left), 'lists:choice'(item(Id, P, Later, Items)).
'lists:draw'(Id, Left, Weights, Items, Item, [X|Rest]) :-
    'lists:first'(Weights, W, Later), 'lists:first'(Items, X, Others), Others \= [],
    P is min(1, W/Left), \+'lists:choice'(item(Id, P, Later, Items)),
    Less is Left-W, Less > 0, 'lists:draw'(Id, Less, Later, Others, Item, Rest).
"""
# These have everyday names, so only a program that loads the library gets them.
_BY_LIBRARY = {
    "aggregate": r"""
sum(Xs, Sum) :- 'lists:sum_list'(Xs, Sum).
min(Xs, Least) :- 'lists:min_list'(Xs, Least).
max(Xs, Most) :- 'lists:max_list'(Xs, Most).
avg(Xs, Mean) :- 'lists:sum_list'(Xs, Sum), 'lists:length'(Xs, Count), Mean is Sum/Count.
aggregate(Goal, Value, Group, Body, (Group,Result)) :-
    all(Group-(Body-Value), Body, Proofs), 'lists:pairs_keys'(Proofs, Keys),
    'lists:list_to_set'(Keys, Groups), 'lists:member'(Key, Groups),
    findall(V, 'lists:member'(Key-(B-V), Proofs), Values), Group = Key, call(Goal, Values, Result).
""",
    "collect": r"""
collectgroup(Body, Value, Group, Values) :-
    all(Group-Value, Body, Pairs), 'lists:pairs_keys'(Pairs, Keys),
    'lists:list_to_set'(Keys, Groups), 'lists:member'(Key, Groups),
    findall(V, 'lists:member'(Key-V, Pairs), Values), Group = Key.
collect_list(Body, Value, Values) :- collectgroup(Body, Value, none, Values).
collect_list(Body, Group, Value, Values) :- collectgroup(Body, Value, Group, Values).
""",
}
LIBRARY_NAMES = frozenset(_BY_LIBRARY)
LIBRARY_WORDS = frozenset(
    line.partition("(")[0].strip("'")
    for text in (_ALWAYS, *_BY_LIBRARY.values())
    for line in text.split("\n")
    if line[:1].strip()
)
"""The names of their predicates."""

type Library = Mapping[Predicate, list[Term]]


def library_clauses(predicate: Predicate, loaded: frozenset[str]) -> list[Term]:
    """Its clauses, if it is a library predicate. Most programs never make the library be parsed."""
    if predicate.name not in LIBRARY_WORDS:
        return []
    return library(loaded & LIBRARY_NAMES).get(predicate, [])


@cache
def library(loaded: frozenset[str]) -> Library:
    text = "".join([_ALWAYS, *(_BY_LIBRARY[name] for name in sorted(loaded))])
    clauses: dict[Predicate, list[Term]] = {}
    for statement in parse(Source("", text)).statements:
        head = statement.term
        while isinstance(head, Compound) and head.name == ":-":
            head = head.arguments[0]
        assert isinstance(head, Compound)
        clauses.setdefault(Predicate(head.name, len(head.arguments)), []).append(statement.term)
    return clauses


def copy_for(call: Compound, clause: Term, name: str) -> Term:
    """The clause as if it stood in place of the call, and defined a predicate of that name."""
    place = call.start, call.end
    goal = call.arguments[0]
    is_written = isinstance(goal, Compound | Constant)

    def copy(term: Term) -> Term:
        match term:
            case Variable("Goal") if is_written:
                return goal
            case Variable(own):
                return Variable(f"{own}#{name}", *place)
            case Constant(value):
                return Constant(value, *place)
            case ListTerm(items, tail):
                return ListTerm(tuple(map(copy, items)), tail and copy(tail), *place)
        is_recursive = term.name == call.name and len(term.arguments) == len(call.arguments)
        functor = (
            name if is_recursive else CHOICE.name if term.name == "lists:choice" else term.name
        )
        return Compound(functor, tuple(map(copy, term.arguments)), *place)

    return copy(clause)


def choice_clauses(clauses: list[Clause]) -> Iterator[Clause]:
    """The clause of the coins behind weighted selections, which all calls share."""
    calls: Iterator[Span] = (c.span for c in clauses for g in c.body if g.predicate == CHOICE)
    if span := next(calls, None):
        item = Structure("item", (Var("Id"), Var("P"), Var("Weights"), Var("Items")))
        yield Clause((Literal(CHOICE, (item,), span),), (), span, (Var("P"),))
