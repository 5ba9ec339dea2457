import pytest

from causelog.source import Source
from causelog.syntax import parse
from causelog.syntax.layout import formatted
from support import causelog, codes


def tidy(text):
    return formatted(parse(Source("main.pl", text)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("0.3 :: a( X , Y ):-b(X),\\+ c(Y) .", "0.3::a(X,Y) :- b(X), \\+c(Y)."),
        ("0.5::a;0.5::b:-c;d.", "0.5::a; 0.5::b :- c ; d."),
        ("a : 0.5 ; '' : 0.5.", "a:0.5; '':0.5."),
        ("a(X):-X is Y*2 +1,X>=0,L=[ H | T ].", "a(X) :- X is Y*2 + 1, X >= 0, L = [H|T]."),
        ("a:-findall(X,(b(X),c(X)),L).", "a :- findall(X, (b(X), c(X)), L)."),
        (":-dynamic a/1,b/2.", ":- dynamic a/1, b/2."),
        ("a( 'x  y' ,\"z\").   b(1 , 2).", "a('x  y',\"z\"). b(1,2)."),
        (
            "a:- \\+ (b,c), \\+ \\+d, X = - 1, Y = -1.",
            "a :- \\+ (b, c), \\+ \\+d, X = - 1, Y = -1.",
        ),
        ("0.5 :: \\+a. b : -1. c(X):-X = + .", "0.5:: \\+a. b: -1. c(X) :- X = + ."),
        ("modeb(*, a(+t, -#t)).", "modeb(*,a(+t,-#t))."),
        ("a:-\n\tb,\n  c.", "a :-\n    b,\n    c."),
        ("0.5::a;\n  0.5::b:-\nc.", "0.5::a;\n0.5::b :-\n    c."),
        ("a:-\n(b\n->c\n;d,\ne\n).", "a :-\n    (   b\n    ->  c\n    ;   d,\n        e\n    )."),
        ("a:-\nb(1,\n2),\nX is 1+\n2.", "a :-\n    b(1,\n      2),\n    X is 1 +\n        2."),
        ("a([\n1,\n2\n]).", "a([\n    1,\n    2\n])."),
        ("\n\n  % one\n  a.% two\n\n\n\n\nb.\n\n", "% one\na. % two\n\n\nb."),
        ("a:-% one\n% two\nb,/* three */c.", "a :- % one\n    % two\n    b, /* three */ c."),
        ("a( 1 ).   % one\nbcd(2).   % two", "a(1).     % one\nbcd(2).   % two"),
        ("a.\n  /* one\n     two */", "a.\n  /* one\n     two */"),
        (":- op(700,xfx,likes).\na  likes  b.", ":- op(700,xfx,likes).\na likes b."),
        ("\ufeffa( 1 ).", "\ufeffa(1)."),
    ],
)
def test_layout(before, after):
    assert tidy(before) == after + "\n"
    assert tidy(after + "\n") == after + "\n"


def test_line_endings_stay():
    assert tidy("a:-\r\n b.  \r\n% c\r\nd.") == "a :-\r\n    b.\r\n% c\r\nd.\r\n"
    assert tidy("a.\rb.\nc.\r\n") == "a.\rb.\nc.\r\n"
    assert tidy(" \n") == ""


LONG = "0.5::a(X) :- " + ", ".join(f"condition_{number}(X)" for number in range(7)) + "."


def test_an_overlong_rule_gets_a_line_for_each_goal():
    assert tidy(LONG + "\r\n") == LONG.replace(" cond", "\r\n    cond") + "\r\n"


def test_an_ignore_pragma_keeps_working():
    text = LONG + "  % causelog: ignore undefined-predicate\n"
    assert tidy(text) == text
    assert "undefined-predicate" in codes(tidy(LONG))
    assert "undefined-predicate" not in codes(tidy(text.replace(" :- ", ":-")))


def test_a_broken_clause_is_untouched():
    assert tidy("a( 1 ).\nb( X ):-c( X  d.  \ne( 1 ).") == "a(1).\nb( X ):-c( X  d.  \ne(1).\n"


def test_the_command_checks_and_formats(tmp_path):
    path = tmp_path / "a.pl"
    path.write_bytes(before := b"\xef\xbb\xbfa:-b. % caf\xe9\r\n")
    assert causelog("format", "--check", tmp_path) == (1, f"would format {path}\n", "")
    assert path.read_bytes() == before
    assert causelog("format", path) == (0, f"formatted {path}\n", "")
    assert path.read_bytes() == before.replace(b":-", b" :- ")
    assert causelog("format", "--check", path) == (0, "", "")


def test_the_command_reports_what_it_cannot_format(tmp_path):
    (path := tmp_path / "a.pl").write_text("a( 1 ).\nb(.\n")
    status, _, err = causelog("format", tmp_path / "missing.pl", path)
    assert status == 2
    assert f"{path}:2: left as it is" in err
    assert path.read_text() == "a( 1 ).\nb(.\n"
    assert causelog("format", path).status == 1
