import pytest

from syntax.trees import covered, parsed, trees

PROGRAM = "% caf\ufffd\n0.5::a(x).\nb(X) :- % why\n  a(X), /* . */ c('%', 0'%).\n"


@pytest.mark.parametrize(
    "text",
    [
        PROGRAM.replace("\n", "\r\n"),
        PROGRAM.replace("\n", "\r"),
        PROGRAM.replace("\n", "\n\f"),
        PROGRAM.replace(" ", "\t"),
        PROGRAM.replace(" ", "\xa0"),
        PROGRAM.rstrip(),
        "\ufeff" + PROGRAM,
        "#!/usr/bin/env problog\n" + PROGRAM,
    ],
)
def test_how_a_file_is_saved_changes_nothing(text):
    assert trees(text) == ["::(0.5 a(x))", ":-(b(X) ,(a(X) c(% 37)))"]


def test_a_statement_runs_from_its_first_token_through_its_full_stop():
    result = parsed(" /* a */ b .% c\nd :- 'e. f'./**/")
    assert list(result.starts) == [9, 16]
    assert [statement.text for statement in result.statements] == ["b .", "d :- 'e. f'."]


def test_comments_are_found_between_inside_and_after_broken_clauses():
    text = PROGRAM + "broken('x.\n% kept\nd. /** <examples> */"
    comments = list(parsed(text).comments())
    expected = ["% caf\ufffd", "% why", "/* . */", "% kept", "/** <examples> */"]
    assert [comment.text for comment in comments] == expected
    assert [covered(text, comment.span) for comment in comments] == expected


def test_pragmas():
    text = (
        "% causelog: data my file.pl \r\n"
        "a :- %causelog: ignore triangle % on purpose\n  b.\n"
        "c('% causelog: quoted'). /* % causelog: enclosed */\n"
        "% d. % causelog: commented out\n"
        "% causelog: bare"
    )
    assert [
        (name, argument, covered(text, span)) for name, argument, span in parsed(text).pragmas
    ] == [
        ("data", "my file.pl", "% causelog: data my file.pl"),
        ("ignore", "triangle", "%causelog: ignore triangle"),
        ("bare", "", "% causelog: bare"),
    ]
