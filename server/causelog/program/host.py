"""The Prolog around a cplint program. Only the rules that the program calls are read."""

from collections.abc import Iterable, Iterator

from causelog.program.heads import split_clause
from causelog.program.sections import Written
from causelog.syntax.terms import Compound, Constant, Term, Variable, subterms
from causelog.values import Predicate


class HostRules:
    """The Prolog rules that have not been called yet."""

    def __init__(self, statements: Iterable[Written], are_keyed: bool) -> None:
        """A learner passes the mega-example to keyed rules as an extra first argument."""
        self.for_one_example: list[tuple[Written, Predicate]] = []
        """Keyed rules that are called but name their mega-example, and so cannot be read."""
        self._are_keyed = are_keyed
        self._rules: dict[Predicate, list[Written]] = {}
        for written in statements:
            match split_clause(written.term)[0]:
                case Constant(str(name)):
                    self._rules.setdefault(Predicate(name, 0), []).append(written)
                case Compound(name, arguments):
                    self._rules.setdefault(Predicate(name, len(arguments)), []).append(written)

    def take(self, called: Predicate) -> Iterator[Written]:
        """The rules for a predicate, the first time that it is asked for."""
        if called in self._rules or not self._are_keyed:
            yield from self._rules.pop(called, ())
            return
        for written in self._rules.pop(Predicate(called.name, called.arity + 1), ()):
            match split_clause(written.term)[0]:
                case Compound(_, (Variable(key), *_)):
                    yield written._replace(term=_without_key(written.term, key))
                case _:
                    self.for_one_example.append((written, called))


def is_fact(term: Term) -> bool:
    """Called or not, it belongs to the database, where it may tell two individuals apart."""
    match term:
        case Constant(str(name)) | Compound(name) if name[:1].isalnum():
            return not any(isinstance(part, Variable) for part in subterms(term))
    return False


def _without_key(term: Term, key: str) -> Term:
    match term:
        case Compound(":-" | "," | ";" | "->" | "\\+", goals):
            return term._replace(arguments=tuple(_without_key(goal, key) for goal in goals))
        case Compound(name, (Variable(first), *rest), start, end) if first == key:
            return Compound(name, tuple(rest), start, end) if rest else Constant(name, start, end)
    return term
