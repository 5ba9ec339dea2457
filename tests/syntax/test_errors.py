import pytest

from causelog.syntax.files import MAX_ERRORS
from syntax.trees import covered, messages, parsed

FOLLOWING = ["0.5::x('it').", "y :- x(_).", ':- z("s").']


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize(
    ("broken", "place", "message"),
    [
        ("a(1)", ")", "expected a full stop after )"),
        ("a :- b", "b", "expected a full stop after b"),
        ("a :- b\n  c.", "c", "expected a comma, an operator or a full stop before c"),
        ("a :- b,\nc :- d :- e.", ":-", "a clause has only one :-"),
        ("a :- (b, .", ",", "expected a term after ,"),
        ("a :-.", ":-", "expected a term after :-"),
        ("a(b.", "(", "this ( is never closed: expected )"),
        ("a([b", "[", "this [ is never closed: expected ]"),
        ("a(b,", ",", "expected a term after ,"),
        ("a(1 200).", "200", "expected a comma"),
        ("a('b'[c]).", "[", "expected a comma"),
        ('a("b"{c}).', "{", "expected a comma"),
        ("a(b]).", "]", "expected ) before ]"),
        ("a).", ")", ") has no opening bracket"),
        ("a('b).", "'", "this quote is never closed"),
        ('a("b).', '"', "this quote is never closed"),
        ("a(o'brien).", "'", "this quote is never closed"),
        ("/* some\nmore words", "/*", "this comment is never closed"),
        ("a :- b,,c.", ",", "expected a term between , and ,"),
        ("0.5:: :- b.", ":-", "expected a term between :: and :-"),
        ("::a.", "::", "expected a clause"),
        ("a..", "..", "not an operator"),
        ("a = b = c.", "=", "expected parentheses"),
        ("[a|b,c].", ",", "expected ] before ,"),
        ("a (b).", " ", "expected no space between a and its ("),
        ("Rain(b).", "Rain", "Rain is a variable"),
        ("a(b.c).", ".", "expected quotes"),
        ("a :- 1 <= 2.", "<=", "is written =<"),
        ("a :- 1 != 2.", "!=", "is written \\="),
        ("// a note", "//", "a comment starts with %"),
        ("a(1e999).", "1e999", "too large"),
        ("a(2'9).", "2'9", "not a number in base 2"),
        (r"a('\x110000\').", r"'\x110000\'", "no character"),
        ("a(\u2018b\u2019).", "\u2018", "curly quote"),
        ("a(\u200bb).", "\u200b", "zero width space"),
        ("caf\ufffd.", "\ufffd", "not UTF-8"),
        ("a('caf\ufffd').", "\ufffd", "not UTF-8"),
    ],
)
def test_one_error_at_its_cause_spares_the_rest(broken, place, message, indent, newline):
    text = newline.join(indent + line for line in ["w.", *broken.split("\n"), *FOLLOWING])
    result = parsed(text)
    [diagnostic] = result.diagnostics
    assert message in messages(result)[0]
    assert (diagnostic.code, covered(text, diagnostic.span)) == ("syntax-error", place)
    assert [statement.text for statement in result.statements] == ["w.", *FOLLOWING]


def test_a_comma_for_a_full_stop_is_blamed_and_not_the_next_rule():
    result = parsed("a :- b,\nc :- d.")
    assert messages(result) == ["expected a term after ,"]
    assert [statement.text for statement in result.statements] == ["c :- d."]


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("a(1) % one\nb.", "a(1). % one\nb."),
        ("a :- b", "a :- b."),
        ("a(1).a(2).", "a(1). a(2)."),
        ("a :- 1 <= 2.", "a :- 1 =< 2."),
    ],
)
def test_a_fix_mends_the_clause(text, mended):
    [diagnostic] = parsed(text).diagnostics
    [(span, replacement)] = diagnostic.fixes[0].edits
    assert text[: span.start] + replacement + text[span.end :] == mended


def test_utf16_gets_one_error():
    [message] = messages(parsed("a.\nb.\n".encode("utf-16").decode("utf-8-sig", "replace")))
    assert "UTF-16" in message


def test_reading_stops_after_many_errors():
    codes = [each.code for each in parsed("a b.\n" * 2 * MAX_ERRORS).diagnostics]
    assert codes == ["syntax-error"] * MAX_ERRORS + ["limit-exceeded"]
