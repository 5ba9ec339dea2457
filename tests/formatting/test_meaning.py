"""Formatting changes nothing that Causelog, ProbLog or SWI-Prolog reads."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest
from problog.errors import ProbLogError
from problog.program import PrologString

from causelog.source import Source
from causelog.syntax import Compound, Constant, Variable, parse, subterms
from causelog.syntax.layout import formatted
from causelog.syntax.tokens import scan
from corpus import corpus_files, needs_corpus
from support import seeds

ROOT = Path(__file__).parents[2]
OWN = sorted([*ROOT.glob("examples/**/*.pl"), *ROOT.glob("tests/cases/**/*.pl")])
PUBLIC = corpus_files("**/*.pl", "**/*.cpl", "**/*.ev", "**/*.lp", "**/*.log")


def read(text):
    return parse(Source("main.pl", text))


def shape(statement):
    def part(term):
        match term:
            case Compound(name, arguments):
                return name, len(arguments)
            case Constant(value) | Variable(value):
                return type(term), repr(value)
        return len(term.items), term.tail is None

    return [part(term) for term in subterms(statement.term)]


def comments(parsed):
    """Each with whether it follows code, which decides how far a pragma reaches."""
    source = parsed.source
    return [
        (text, bool(source.line(line)[:column].strip("\ufeff \t")))
        for text, span in parsed.comments()
        for line, column in [source.position(span.start)]
    ]


def check(text):
    before = read(text)
    after = read(formatted(before))
    assert comments(after) == comments(before)
    assert all(text[start:end] in after.source.text for _, start, end in before.skipped)
    assert bool(after.skipped) == bool(before.skipped)
    if before.skipped:  # Where reading resumes after an error depends on the indents.
        return
    assert formatted(after) == after.source.text
    for old, new in zip(before.statements, after.statements, strict=True):
        if old.text != new.text:
            assert (old.fact and old.fact == new.fact) or shape(old) == shape(new), old.text


@pytest.fixture(scope="module")
def changed():
    """Each public program that formatting changes, before and after."""
    texts = (path.read_text(errors="replace") for path in PUBLIC if path.stat().st_size < 30_000)
    return [(text, tidy) for text in texts if (tidy := formatted(read(text))) != text]


@needs_corpus
def test_public_programs_keep_their_clauses_and_comments():
    for path in PUBLIC:
        check(path.read_bytes().decode(errors="replace"))


def test_the_examples_and_cases_keep_their_clauses_and_comments():
    for path in OWN:
        check(path.read_text())


AWKWARD = """\
a(X) :- \\+ (b, c), \\+(d), X = - 1, Y is - - 2 - -3, Z = [-, + | T], f(- (1), -(1), a- (b)).
0.5:: \\+ a ; 0.1::b <- c. a : -0.5. t(_)::a. ?::d. s(sum<X>) :- a(X), X = {a, b}, X = 0'a.
n(1 000, {}(a), [](b), 't'{a:1}).
:- dynamic a/1, b/2. a --> b, [c] | d. a :- ( b -> c ; d *-> e ), !, X = (:-), Y = 'a b'.
"""
LAYOUT = [" ", "  ", "\t", "\n", "\r\n  ", "\n\n\n", " % c\n", " /* c */ ", "\n /* c\n d */\n"]


@pytest.mark.parametrize("seed", seeds(60))
def test_any_layout_keeps_its_clauses_and_comments(seed):
    chance = random.Random(seed)
    text = AWKWARD + chance.choice(OWN).read_text()[:1000]
    for token in reversed(list(scan(text, 0))):
        if chance.random() < 0.15 and not text.startswith("(", token.end):
            text = text[: token.end] + chance.choice(LAYOUT) + text[token.end :]
    check(text)


def as_problog_reads(text):
    try:
        return [repr(clause) for clause in PrologString(text)]
    except ProbLogError, AttributeError, IndexError:
        return None


@needs_corpus
def test_problog_reads_public_programs_alike(changed):
    readable = [(clauses, tidy) for text, tidy in changed if (clauses := as_problog_reads(text))]
    assert len(readable) > 100
    for clauses, tidy in readable:
        assert as_problog_reads(tidy) == clauses


READER = """
:- op(700,xfx,::), op(1080,xfx,~), op(1200,xfx,:=), op(700,xfx,~=), op(1200,fy,map_query),
   op(1200,fy,abducible), op(1150,fx,action), op(1150,fx,mcaction), op(500,fx,#), op(500,fx,-#).
terms(Stream, Terms) :-
    catch(read_term(Stream, Term, []), error(syntax_error(_),_), Term = '$unread'),
    ( Term == end_of_file -> Terms = [] ; Terms = [Term|Rest], terms(Stream, Rest) ).
file(Name, Terms) :- open(Name, read, Stream), terms(Stream, Terms), close(Stream).
compare_files(Name) :-
    file(Name, Before), atom_concat(Name, '.new', New), file(New, After),
    ( maplist([Old,Now]>>(Old == '$unread' ; Old =@= Now), Before, After)
    -> writeln(same) ; writeln(Name) ).
"""


@needs_corpus
@pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not installed")
def test_swipl_reads_public_programs_alike(changed, tmp_path):
    (tmp_path / "reader.pl").write_text(READER)
    for number, (text, tidy) in enumerate(changed):
        (tmp_path / f"{number}").write_text(text)
        (tmp_path / f"{number}.new").write_text(tidy)
    goal = f"forall(between(0,{len(changed) - 1},N), (atom_number(A,N), compare_files(A)))"
    command = ["swipl", "-q", "-g", goal, "-t", "halt", "reader.pl"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60)
    assert output.split() == ["same"] * len(changed)
