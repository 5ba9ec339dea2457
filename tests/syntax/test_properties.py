"""Seeded random inputs: the short cuts agree with the long way, and nothing raises."""

import os
from random import Random

import pytest

from causelog.program.patterns import pattern_of
from causelog.syntax import Compound, Constant, Fact, GroundRule, TermError, parse_term, subterms
from causelog.syntax.fact_reader import FactReader
from causelog.syntax.statement_table import StatementTable
from causelog.values import Predicate
from support import snapshot
from syntax.trees import parsed

SEEDS = range(int(os.environ.get("CAUSELOG_FUZZ_SEEDS", "5")))
CLAUSES = [
    *("a.\n", "e(a,1). ", "0.3::e('b, c',2.5).\n", "e(a):0.3.\r\n", "a likes b.\n"),
    *("p(X) :-\n  q(X), % why\n  \\+ r([X|_]).\n", "s('one.\ntwo').\n", "/* a.\nb. */"),
    *(":- op(700,xfx,likes).\n", ":- op(0,xfx,likes).\n", "% causelog: data d.pl\n"),
]
FRAGMENTS = [
    *"()[]{},|.'\"`%;!\\-+*/:<>=?#~_aX019e \n\r\t\ufeff\ufffd\u2019\u2264é",
    *(". ", ".\n", ":-", "::", "\\+", "/*", "*/", "0'", "0x", "<-", "#!", "<X>", "f("),
    *("not ", " mod ", "dynamic ", "likes", "'\\", "\\x", "1e", ":- op(9,yf,a). "),
]
ATOMICS = [
    *("a", "mod", "dynamic", "aB_1", "aé", "'a'", "'B c'", "','", "')'", "''", "'%'", "'. '"),
    *("0", "007", "-3", "1.0", "-0.25", "1e5", "2.5E-105", "1e+2", "9" * 50),
    *("f(a)", "mod( 1 , -2.0 )", "table('),(', b)"),
    *('"a"', '""', '"it\'s, ]"', "'\"'", 'f("a b")', "[]", "[a]", "[ mod , -1,'],[',\"b\" ]"),
]
NEAR_MISSES = ["X", "'a''b'", r"'\n'", "0x1", "0'a", "1_0", "1e999", "- 1", "1.", "", "a b"]
NEAR_MISSES += ["f(g(a))", "f()", "f (a)", "f(a,)", "'f'(a)", "f(X)", "1(a)"]
NEAR_MISSES += ["[ ]", "[a,]", "[a|b]", "[[a]]", "[f(a)]", "f([a])", "[X]", '"a""b"', '"\\n"']


def contents(result):
    statements = [(each.text, each.fact, each.term) for each in result.statements]
    notes = result.pragmas, list(result.comments())
    return result.starts, statements, result.diagnostics, result.skipped, notes


def edited(text, random):
    start = random.randint(0, len(text))
    end = start + random.choice([0, 0, 1, 2, 20])
    return text[:start] + random.choice(random.choice([[""], CLAUSES, FRAGMENTS])) + text[end:]


@pytest.mark.parametrize("seed", SEEDS)
def test_parsing_after_edits_equals_parsing_from_scratch(seed):
    random = Random(seed)
    for _ in range(15):
        result = parsed("".join(random.choices(CLAUSES, k=12)))
        for _ in range(12):
            text = edited(result.source.text, random)
            result = parsed(text, result)
            assert contents(result) == contents(parsed(text)), text


def test_an_edit_rereads_only_its_neighbours():
    facts = "".join(f"e({number}).\n" for number in range(1000))
    before = parsed(f"broken('.\n{facts}:- op(700,xfx,likes).\n{facts}")
    kept = set(before.statements)
    after = parsed(before.source.text.replace("e(500)", "e(x, y)", 1), before)
    assert len(after.statements) == 2001
    assert len(set(after.statements) - kept) <= 3


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_gives_statements_that_stand_alone_and_errors_inside_it(seed):
    random = Random(seed)
    for _ in range(600):
        text = "".join(random.choices(FRAGMENTS, k=random.randint(1, 14)))
        result = parsed(text)
        for start, statement in zip(result.starts, result.statements, strict=True):
            assert text.startswith(statement.text, start)
            for part in subterms(statement.term):
                assert 0 <= part.start < part.end < len(statement.text), text
        for diagnostic, skipped in zip(result.diagnostics, result.skipped, strict=True):
            assert skipped.start <= diagnostic.span.start < diagnostic.span.end <= skipped.end, text
        try:
            assert parse_term(text).end <= len(text)
        except TermError as error:
            assert str(error)


def fact_of(term):
    match term:
        case Compound("::", (Constant(number), head)) | Compound(":", (head, Constant(number))):
            return fact_of(head)._replace(probability=float(number))
        case Compound(name, arguments):
            row = tuple(map(pattern_of, arguments))
            return Fact(Predicate(name, len(row)), row, None)
    return Fact(Predicate(term.value, 0), (), None)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fast_path_agrees_with_the_grammar(seed):
    random = Random(seed)
    for _ in range(500):
        is_plain = random.random() < 0.6
        choices = ATOMICS if is_plain else ATOMICS + NEAR_MISSES
        gap = random.choice(["", " ", "\t"])
        arguments = f"{gap},{gap}".join(random.choices(choices, k=random.randint(0, 3)))
        head = random.choice(["e", "table", "is", "not", "e5"])
        head += f"({gap}{arguments}{gap})" if arguments else ""
        number = random.choice(["0.3", "1", "1e-105"] if is_plain else choices)
        text = random.choice([head, f"{number}{gap}::{gap}{head}", f"{head}{gap}:{gap}{number}"])
        table = StatementTable(f"{text}{gap}.")
        FactReader(table).read(0, 0)
        statements = table.all()
        assert statements or not is_plain, text
        for statement in statements:
            assert statement.fact == fact_of(parse_term(statement.text)), text
            assert statement.term == parse_term(statement.text), text


@pytest.mark.parametrize("seed", SEEDS)
def test_ground_rules_and_requests_mean_the_same_without_the_grammar(seed):
    random = Random(seed)

    def gap():
        return random.choice(["", "", " ", "\n ", "\r\n"])

    def atom():
        name = random.choice(["a", "b1", "'Sky'", "e", "e", "mod", "once", "true", "max", "'a b'"])
        arguments = random.choices(ATOMICS + NEAR_MISSES[:3], k=random.choice([0, 0, 1, 2]))
        return f"{name}({','.join(arguments)})" if arguments else name

    def statement():
        if random.random() < 0.2:
            form = random.choice(
                ["query({})", "evidence({} )", "evidence({}, false)", "query({},true)"]
            )
            return form.format(atom()) + ". "
        form = random.choice(["{0}{1}::{1}{2}", "{2}{1}:{1}{0}"])
        weights = random.choices(["0.25", "1e-3", "0", "1", "0.50"], k=random.choice([1, 1, 3]))
        heads = f"{gap()};".join(form.format(weight, gap(), atom()) for weight in weights)
        body = [random.choice(["", "\\+", "\\+ "]) + atom() for _ in range(random.randint(1, 3))]
        return f"{heads} :- {gap()}{(',' + gap()).join(body)}{gap()}.\n"

    def meaning(text):
        program = snapshot(text).program
        return program.clauses, program.requests, sorted(program.diagnostics)

    # Under a condition, every statement goes the long way. The comment keeps the offsets.
    opening, text = ":- if(true).\n", "".join(statement() for _ in range(60))
    assert sum(isinstance(each.plain, GroundRule) for each in parsed(text).statements) > 3
    assert meaning("%" * (len(opening) - 1) + "\n" + text) == meaning(opening + text)
