"""The fast paths for ground facts and rules, which make up nearly all of a large file."""

from causelog.syntax.facts import ARGUMENT, ATOMIC, FACT, Fact
from causelog.syntax.ground_rules import GROUND_RULE, GroundRuleReader
from causelog.syntax.literals import decimal_or_prefixed
from causelog.syntax.statements import Statement
from causelog.values import LIST, STRING, Predicate, Value


class _Values(dict[str, Value]):
    """Converts each spelling once, which also lets equal atoms share one string."""

    def __missing__(self, spelling: str) -> Value:
        text = spelling.strip(" \t")
        if text[0] == "'":
            value: Value = text[1:-1]
        elif text[0] == '"':
            value = STRING, text[1:-1]
        elif text[0] == "[":
            value = LIST, *map(self.__getitem__, ATOMIC.findall(text))
        elif text[-1] == ")":
            value = tuple(map(self.__getitem__, ATOMIC.findall(text)))
        else:
            value = text if text[0].isalpha() else decimal_or_prefixed(text)
        self[spelling] = value
        return value


class FactReader:
    """Appends facts to the two parallel lists of a file."""

    def __init__(self, text: str, starts: list[int], statements: list[Statement]) -> None:
        self._text = text
        self._starts = starts
        self._statements = statements
        self._values = _Values()
        self._rules = GroundRuleReader(self._values)
        self._predicates: dict[tuple[str, int], Predicate] = {}

    def read(self, offset: int, until: int) -> int:
        """Read the adjacent facts that start from `offset` up to `until`, and return their end."""
        text, predicates, value_of = self._text, self._predicates, self._values.__getitem__
        add_start, add_statement = self._starts.append, self._statements.append
        # A named tuple's own constructor is written in Python, and takes twice as long.
        match_fact, new_tuple = FACT.match, tuple.__new__
        name, arity, predicate = "", 0, None
        while offset <= until and (match := match_fact(text, offset)):
            whole, before, functor, arguments, after = match.groups()
            if arguments is None:
                row: tuple[Value, ...] = ()
            elif "'" in (inner := arguments[1:-1]) or "(" in inner or "[" in inner or '"' in inner:
                row = tuple(map(value_of, ARGUMENT.findall(inner)))
            else:
                row = tuple(map(value_of, inner.split(",")))
            if functor != name or len(row) != arity:
                key = name, arity = functor, len(row)
                predicate = predicates.get(key) or predicates.setdefault(key, Predicate(*key))
            probability = float(before or after) if before or after else None
            add_start(offset)
            add_statement(Statement(whole, new_tuple(Fact, (predicate, row, probability))))
            offset = match.end()
        return offset

    def read_rule(self, offset: int) -> int:
        """Read the ground rule that starts here, if there is one, and return its end."""
        match = GROUND_RULE.match(self._text, offset)
        if not match or not (rule := self._rules.read(match[1])):
            return offset
        self._starts.append(offset)
        self._statements.append(Statement(match[1], rule))
        return match.end()
