"""Compact views of what the parser returns."""

from causelog.prose import plain
from causelog.source import Source
from causelog.syntax import Compound, Constant, ListTerm, Variable, parse
from causelog.values import show


def parsed(text, previous=None):
    return parse(Source("test.pl", text), previous)


def drawn(term):
    """A term without operators, quotes around names, or positions."""
    match term:
        case Variable(name) | Constant(str(name)):
            return name
        case Constant(value):
            return show(value)
        case Compound(name, arguments):
            return f"{name}({' '.join(map(drawn, arguments))})"
        case ListTerm(items, tail):
            return f"[{' '.join(map(drawn, items))}{'|' + drawn(tail) if tail else ''}]"


def trees(text):
    result = parsed(text)
    assert messages(result) == []
    return [drawn(statement.term) for statement in result.statements]


def messages(result):
    return [plain(diagnostic.message) for diagnostic in result.diagnostics]


def covered(text, place):
    return text[place.start : place.end]
