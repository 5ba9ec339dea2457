import pytest

from causelog.limits import MAX_DIGITS, MAX_NESTING
from causelog.syntax import TermError, operands, parse_term, subterms
from causelog.values import STRING, Real
from syntax.trees import covered, drawn, messages, parsed, trees


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("h:30/40", ":(h /(30 40))"),
        ("h:1-P", ":(h -(1 P))"),
        ("h: -0.25", ":(h -0.25)"),
        ("1/3::h", "::(/(1 3) h)"),
        ("1-P::h", "::(-(1 P) h)"),
        (r"0.5::\+h", r"::(0.5 \+(h))"),
        (r"\+h:0.5", r"\+(:(h 0.5))"),
        ("t(_)::h", "::(t(_) h)"),
        ("?::d; ? :: e", ";(::(? d) ::(? e))"),
        ("a:0.3; b:0.7 :- c", ":-(;(:(a 0.3) :(b 0.7)) c)"),
        (r"a:-\+b,not c,\+(d),\+(e,f)", r":-(a ,(\+(b) ,(not(c) ,(\+(d) \+(,(e f))))))"),
        ("a :- (b | c)", ":-(a ;(b c))"),
        ("a:-(b,c)", ":-(a ,(b c))"),
        ("?- a", "?-(a)"),
        (":-[file]", ":-([file])"),
        ("0.5::a <- b, c", "<-(::(0.5 a) ,(b c))"),
        ("a :- x <- b, c", ":-(a ,(<-(x b) c))"),
        ("x ~ val(A) := b, y ~= A", ":=(~(x val(A)) ,(b ~=(y A)))"),
        ("umbrella => -2", "=>(umbrella -2)"),
        ("map_query 0.6::a :- b", "map_query(:-(::(0.6 a) b))"),
        (":- action a/1, b/0", ":-(action(,(/(a 1) /(b 0))))"),
        (":- dynamic mod/2", ":-(dynamic(/(mod 2)))"),
        ("0.5::action :- table, dynamic", ":-(::(0.5 action) ,(table dynamic))"),
        ("modeb(*,f(+a,-b,#c,-#d,+))", "modeb(* f(+(a) -(b) #(c) -#(d) +))"),
        (
            "f(table-1, a-1, a- -1, - 1, -(1), X=-1)",
            "f(-(table 1) -(a 1) -(a -1) -(1) -(1) =(X -1))",
        ),
        ("f([], [a,b|T], {}, {x,y}, g(), a:-b)", "f([] [a b|T] {} {}(,(x y)) g() :-(a b))"),
        ("f({}(x), [](y), 't'{a:1})", "f({}(x) [](y) dict(t {}(:(a 1))))"),
        ("X = _{a:1}.put(b).c", "=(X .(.(dict(_ {}(:(a 1))) put(b)) c))"),
        ("f(sum<X>, pc[1])", "f(<>(sum X) [](pc [1]))"),
        ("X =.. Y", "=..(X Y)"),
        ("f(été, Été, 東京)", "f(été Été 東京)"),
    ],
)
def test_tree(text, tree):
    assert trees(text + ".") == [tree]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("'a'", "a"),
        ("'it''s'", "it's"),
        (r"'\x41\\101\\n\u00e9\q'", "AA\né\\q"),
        ("'a\\\nb'", "ab"),
        ("'a\r\nb'", "a\nb"),
        ('"s"', (STRING, "s")),
        ("-3", -3),
        ("-0.25", Real(-0.25)),
        ("1e3", Real(1000)),
        (".5", Real(0.5)),
        ("1.0Inf", Real("inf")),
        ("1_000", 1000),
        ("12 500 000", 12_500_000),
        ("0xe", 14),
        ("16'ff", 255),
        ("0'a", 97),
        ("0'''", 39),
        (r"0'\n", 10),
    ],
)
def test_constant(text, value):
    found = parse_term(text).value
    assert (type(found), found) == (type(value), value)


def test_a_span_holds_inner_parentheses_but_not_its_own():
    text = r"(a, b) :- \+ (c), [-1]."
    assert [covered(text, part) for part in subterms(parse_term(text))] == [
        *(text[:-1], "a, b", "a", "b"),
        *(r"\+ (c), [-1]", r"\+ (c)", "c", "[-1]", "-1"),
    ]


def test_a_declared_operator_applies_from_the_next_clause_until_it_is_removed():
    result = parsed(
        "a likes b.\n:- op(700, xfx, [likes]).\nc likes d.\n:- op(0, xfx, likes).\ne likes f."
    )
    assert [drawn(each.term) for each in result.statements][1] == "likes(c d)"
    assert [result.source.position(each.span.start).line for each in result.diagnostics] == [0, 4]


def test_modules_and_libraries_bring_operators():
    assert (
        trees(":- module(m, [op(200, yf, squared)]). f(2 squared + 1).")[1] == "f(+(squared(2) 1))"
    )
    assert trees(":- use_module(library(clpfd)). X in 1..3.")[1] == "in(X ..(1 3))"


@pytest.mark.parametrize("separator", ",;")
def test_a_long_chain_is_not_nesting(separator):
    assert len(operands(parse_term(separator.join("a" * 10_000)), separator)) == 10_000


def test_a_long_list_is_not_nesting():
    assert len(parse_term(f"[{','.join('a' * 10_000)}]").items) == 10_000


@pytest.mark.parametrize(
    ("opening", "closing"), [("f(", ")"), ("[", "]"), ("\\+ ", ""), ("", "+1"), ("", "+1-1")]
)
def test_nesting_is_limited(opening, closing):
    def nested(depth):
        return f"{opening * depth}a{closing * depth}.\nb."

    assert messages(parsed(nested(MAX_NESTING // 2))) == []
    for depth in MAX_NESTING + 1, 5000:
        result = parsed(nested(depth))
        assert [each.code for each in result.diagnostics] == ["limit-exceeded"]
        assert [each.text for each in result.statements] == ["b."]


def test_digits_are_limited():
    assert parse_term("9" * MAX_DIGITS).value == 10**MAX_DIGITS - 1
    assert [each.code for each in parsed(f"f({'9' * 5000}).").diagnostics] == ["limit-exceeded"]


def test_a_lone_term_may_have_a_full_stop():
    assert parse_term(r"\+a(1).") == parse_term(r"\+a(1)")


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "expected a term"), ("a(", "never closed"), ("a. b", "one term"), ("a,", "after ,")],
)
def test_a_bad_lone_term_says_why(text, message):
    with pytest.raises(TermError, match=message):
        parse_term(text)
