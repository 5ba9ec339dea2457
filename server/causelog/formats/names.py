"""Turns another tool's names into atoms of a program, and back without loss."""

import re

from causelog.program.builtins import BUILTINS
from causelog.program.engine_predicates import why_unsupported
from causelog.syntax.operators import STANDARD
from causelog.values import Predicate, show

BOOLEAN_STATES = ("false", "true")
"""A variable with just these states is a plain atom."""

# What an engine, a learner or Causelog reads in its own way, whatever the arguments.
_SPECIAL = {
    *("true", "false", "fail", "otherwise", "query", "evidence", "do", "utility", "decision"),
    *("neg", "begin", "end", "model", "input", "input_cw", "output", "in", "bg", "learn"),
    *("write", "writeln", "writenl", "print", "format", "nl", "debugprint", "dbg_printdb", "error"),
    *(
        "trace",
        "notrace",
        "unknown",
        "condition",
        "print_state",
        "end_of_file",
        "consult",
        "",
        "[]",
    ),
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def functor_for(name: str) -> str:
    """As text. A name that means something in Prolog gets one more `_` at its end."""
    return _atom_text(name + "_" * _is_taken(name.rstrip("_")))


def name_for(functor: str) -> str:
    return functor.removesuffix("_") if _is_taken(functor.rstrip("_")) else functor


def literal_for(name: str, states: tuple[str, ...], state: str) -> str:
    """The text that says that a variable is in this state."""
    if is_boolean(states):
        return "\\+" * (state == "false") + functor_for(name)
    return value_literal(name, state)


def value_literal(name: str, state: str) -> str:
    value = state if _INTEGER.fullmatch(state) else _atom_text(state)
    return f"{functor_for(name)}({value})"


def is_boolean(states: tuple[str, ...]) -> bool:
    return tuple(sorted(states)) == BOOLEAN_STATES


def _atom_text(name: str) -> str:
    """Quoted wherever ProbLog's parser needs that."""
    text = show(name)
    if name.endswith("\\"):  # ProbLog would take the closing quote for an escaped one.
        return text[:-3] + "\\u005c'"
    return f"'{name}'" if text == name and (name in STANDARD.names or not name.isascii()) else text


def _is_taken(name: str) -> bool:
    predicates = Predicate(name, 0), Predicate(name, 1)
    is_special = name in _SPECIAL or name in STANDARD.names
    return is_special or any(each in BUILTINS or why_unsupported(each) for each in predicates)
