"""What Causelog prints for a term is what ProbLog and Causelog itself read it as."""

from random import Random

import pytest
from problog.logic import Term

from causelog.program.patterns import pattern_of, show_pattern
from causelog.syntax import parse_term
from support import seeds


def bracketed(draw, depth):
    if not depth or draw.random() < 0.2:
        return draw.choice(["a", "X", "1", "-2", "0.5", "[a,b]", "[Y|Z]", "'A b'"])
    left, right = bracketed(draw, depth - 1), bracketed(draw, depth - 1)
    return draw.choice([f"f({left},{right})", *(f"(({left}){op}({right}))" for op in ",,-+*/")])


def test_a_printed_term_reads_back_alike():
    for seed in seeds(300):
        text = f"p({bracketed(Random(seed), 3)})"
        shown = show_pattern(pattern := pattern_of(parse_term(text)))
        assert pattern_of(parse_term(shown)) == pattern
        assert Term.from_string(shown) == Term.from_string(text), shown


@pytest.mark.parametrize("text", ["at((1,2,X))", "f(a-b-c,a-(b-c))", "[60-a,n/2]", "f(1-(-1))"])
def test_pairs_and_tuples_look_as_they_are_written(text):
    assert show_pattern(pattern_of(parse_term(text))) == text
