"""ProbLog and SWI-Prolog as references for what parses, and into which tree."""

import shutil
import subprocess
from random import Random

import pytest
from problog.parser import Factory, PrologParser

from corpus import corpus_files, needs_corpus
from syntax.trees import messages, parsed, trees

# Its last clause really lacks a full stop.
INVALID = {"dp_chinese.pl"}

DRAW_EACH_TERM = """
main :- read_term(T, [variable_names(Names)]), T \\== end_of_file, !,
    maplist([Name=Name]>>true, Names), draw(T), nl, main.
main.
draw(T) :- is_list(T), !, write('['), spaced(T), write(']').
draw(T) :- compound(T), !,
    T =.. [Name|Arguments], format('~w(', [Name]), spaced(Arguments), write(')').
draw(T) :- write(T).
spaced([]).
spaced([T|Rest]) :- draw(T), (Rest == [] -> true ; write(' ')), spaced(Rest).
"""


def random_term(random, depth, prefixes, infixes, brackets):
    def inner():
        return random_term(random, depth - 1, prefixes, infixes, brackets)

    choice = random.random()
    if depth == 0 or choice < 0.15:
        return random.choice(["a", "X", "2", "0.5"])
    if choice < 0.25:
        return f"({random.choice(prefixes)} {inner()})"
    if choice < 0.5:
        return random.choice(brackets).format(inner(), inner())
    return f"{inner()} {random.choice(infixes)} {inner()}"


@pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")
def test_trees_equal_those_of_swi_prolog(tmp_path):
    random = Random(0)
    infixes = [",", ";", "->", "*->", ":", "+", "-", "*", "/", "//", "mod", "^", "/\\"]
    brackets = ["f({}, {})", "[{}, {}]", "{{{}}}", "({})", "(({}) = ({}))", "({} :- {})", "-3"]
    terms = [random_term(random, 4, ["\\+", "-", "\\"], infixes, brackets) for _ in range(600)]
    text = "".join(f"t(({term})).\n" for term in terms)
    (tmp_path / "draw.pl").write_text(DRAW_EACH_TERM)
    command = ["swipl", "-q", "-g", "prompt(_,''),main", "-t", "halt", tmp_path / "draw.pl"]
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    assert trees(text) == output.splitlines()


class Drawing(Factory):
    """Makes ProbLog's parser write trees as `drawn` does."""

    def build_function(self, functor, arguments, **_):
        return f"{functor}({' '.join(arguments)})" if arguments else functor

    def build_binop(self, functor, operand1, operand2, **_):
        return f"{functor}({operand1} {operand2})"

    def build_unop(self, functor, operand, **_):
        return f"{functor}({operand})"

    def build_constant(self, value, **_):
        return str(value)

    build_variable = build_constant
    build_conjunction = build_disjunction = build_probabilistic = build_binop
    build_not = build_unop


@pytest.mark.parametrize("probability", ["0.5", "1/3", "1-P", "P*Q+0.1", "t(_)", "t(0.5,X)", "?"])
@pytest.mark.parametrize("head", ["h", r"\+h(X)", "not h", "m:h", "a;0.2::b"])
def test_annotations_bind_as_in_problog(probability, head):
    text = f"{probability}::{head}."
    assert trees(text) == [PrologParser(Drawing()).parseString(text)]


@needs_corpus
def test_no_valid_program_of_the_corpus_has_an_error():
    folders = "problog", "cplint", "liftcover", "whatif", "learned"
    paths = corpus_files(*(f"{folder}/**/*.*pl" for folder in folders))
    errors = {
        path.name: found
        for path in paths
        if (found := messages(parsed(path.read_bytes().decode("utf-8-sig", "replace"))))
    }
    assert errors.keys() == INVALID, errors
