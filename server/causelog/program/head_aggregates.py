"""ProbLog's `total(D, sum<S>) :- Body`, which collects `S` for each `D`."""

from causelog.program.bodies import NotUnderstood
from causelog.program.builtins import REDUCERS
from causelog.prose import code
from causelog.syntax.terms import Compound, ListTerm, Term, Variable, subterms

_FUNCTIONS = {"sum": "sum_list", "min": "min_list", "max": "max_list"}


def without_head_aggregate(head: Term, body: Term) -> tuple[Term, Term]:
    """The same rule, written with `bagof`."""
    found = [part for part in subterms(head) if isinstance(part, Compound) and part.name == "<>"]
    if not found:
        return head, body
    aggregate = found[0]
    function, item = aggregate.arguments

    def goal(name: str, *arguments: Term) -> Term:
        return Compound(REDUCERS.get(name, name), arguments, aggregate.start, aggregate.end)

    result, items, total, size = (
        Variable(f"_#{name}", aggregate.start, aggregate.end)
        for name in ("result", "items", "total", "size")
    )
    if found[1:] or function[0] not in ("avg", *_FUNCTIONS):
        known = code("sum, avg, min or max")
        raise NotUnderstood(found[-1], f"a head may have one aggregate, which is {known}")
    if function[0] == "avg":
        mean = goal("is", result, goal("/", goal("float", total), size))
        steps = goal(",", goal("sum_list", items, total), goal("length", items, size))
        reduction = goal(",", steps, mean)
    else:
        reduction = goal(_FUNCTIONS[str(function[0])], items, result)
    head = _replaced(head, aggregate, result)
    groups = {part.name for part in subterms(head) if isinstance(part, Variable)} - {"_"}
    others = tuple(v for v in subterms(body) if isinstance(v, Variable) and v.name not in groups)
    hidden = goal("^", ListTerm(others, None, body.start, body.start), body)
    return head, goal(",", goal("bagof", item, hidden, items), reduction)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    if isinstance(term, Compound):
        return term._replace(arguments=tuple(_replaced(a, old, new) for a in term.arguments))
    return term
