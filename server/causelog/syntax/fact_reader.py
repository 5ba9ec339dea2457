"""The fast paths for ground facts and rules, which make up nearly all of a large file."""

import re
from itertools import repeat

from causelog.syntax.facts import ARGUMENT, ATOMIC, FACT
from causelog.syntax.ground_rules import GROUND_RULE, GroundRuleReader
from causelog.syntax.literals import decimal_or_prefixed
from causelog.syntax.statement_table import StatementTable
from causelog.syntax.statements import Statement
from causelog.values import LIST, STRING, Predicate, Value

_LONGEST_KEPT_NUMBER = 5
_UNQUOTED_ARGUMENT = re.compile(r"[^,(]++(?:\([^)]*+\)[ \t]*+)?+")


class _Values(dict[str, Value]):
    """Converts each spelling of an atom once, which also lets equal atoms share one string."""

    def __missing__(self, spelling: str) -> Value:
        text = spelling.strip(" \t")
        if text[-1] == ")":  # Such terms are seldom repeated.
            is_bare = "'" not in text and '"' not in text
            parts = text[:-1].replace("(", ",").split(",") if is_bare else ATOMIC.findall(text)
            return tuple(map(self.__getitem__, parts))
        if text[0].isalpha():
            value: Value = text
        elif text[0] == "'":
            value = text[1:-1]
        elif text[0] == '"':
            value = STRING, text[1:-1]
        elif text[0] == "[":
            value = LIST, *map(self.__getitem__, ATOMIC.findall(text))
        else:
            value = decimal_or_prefixed(text)
            if len(text) > _LONGEST_KEPT_NUMBER:
                return value
        self[spelling] = value
        return value


class FactReader:
    """Appends facts to the table of a file."""

    def __init__(self, table: StatementTable) -> None:
        self._table = table
        self._values = _Values()
        self._rules = GroundRuleReader(self._values)
        self._predicates: dict[tuple[str, int], Predicate] = {}

    def read(self, offset: int, until: int) -> int:
        """Read the adjacent facts that start from `offset` up to `until`, and return their end."""
        table, value_of, match_fact = self._table, self._values.__getitem__, FACT.match
        text, starts, lengths, rows = table.text, table.starts, table.lengths, table.rows
        predicates, probabilities, known = table.predicates, table.probabilities, self._predicates
        name, arity, predicate = "", 0, None
        while offset <= until and (match := match_fact(text, offset)):
            whole, before, functor, arguments, after = match.groups()
            if arguments is None:
                row: tuple[Value, ...] = ()
            elif "'" in (inner := arguments[1:-1]) or "[" in inner or '"' in inner:
                row = tuple(map(value_of, ARGUMENT.findall(inner)))
            elif "(" in inner:
                row = tuple(map(value_of, _UNQUOTED_ARGUMENT.findall(inner)))
            else:
                row = tuple(map(value_of, inner.split(",")))
            if functor != name or len(row) != arity:
                key = name, arity = functor, len(row)
                predicate = known.get(key) or known.setdefault(key, Predicate(*key))
            starts.append(offset)
            lengths.append(len(whole))
            predicates.append(predicate)
            rows.append(row)
            probabilities.append(float(before or after) if before or after else None)
            offset = match.end()
        table.made += repeat(None, len(table) - len(table.made))
        return offset

    def read_rule(self, offset: int) -> int:
        """Read the ground rule that starts here, if there is one, and return its end."""
        match = GROUND_RULE.match(self._table.text, offset)
        if not match or not (rule := self._rules.read(match[1])):
            return offset
        self._table.add(offset, Statement(match[1], rule))
        return match.end()
